//! Claude Code.

use shellscope::HostRules;

use super::*;

pub(crate) static HOST: Host = Host {
    name: "claude",
    protocol: Protocol {
        title: "Claude Code",
        tools: TOOLS,
        start: Start::Variable("CLAUDE_PROJECT_DIR"),
        shell: ShellChoice::Named(&["CLAUDE_CODE_SHELL", "SHELL"]),
        search: SearchHabits {
            splits_globs: true,
            lists_names: true,
            skips_denied: true,
            ..SearchHabits::RIPGREP
        },
        can_ask: |_| true,
        notice: Some("systemMessage"),
        own_rules: |_| Some(HostRules::Claude),
        ..Protocol::USUAL
    },
    guests: &[&cursor::PROTOCOL, &vscode::PROTOCOL],
    layout: Layout {
        programs: &["claude"],
        folder: ".claude",
        moved_by: Some(("CLAUDE_CONFIG_DIR", "")),
        user: &["settings.json"],
        project: &[".claude/settings.json", ".claude/settings.local.json"],
        looks_up: false,
        machine: ["/etc/claude-code", "/Library/Application Support/ClaudeCode"],
        system: &["managed-settings.json", "managed-settings.d/"],
    },
    format: Format::Json(JsonShape {
        fail_closed: Some(("onFailure", || "block".into())),
        reads_bom: true,
        ..JsonShape::USUAL
    }),
    dormancy,
    approves: true,
    caveat: None,
};

pub(super) const TOOLS: &[(&str, Tool)] = &[
    ("Bash", Shell),
    ("Monitor", Monitor),
    ("Read", Read),
    ("Edit", Edit),
    ("MultiEdit", Edit),
    ("Write", Edit),
    ("NotebookEdit", Edit),
    ("Grep", Grep),
    ("Glob", Glob),
];

fn dormancy(site: &Site<'_>, level: HookLevel, _: &Path) -> Option<String> {
    const SWITCH: &str = "disableAllHooks";
    if level == HookLevel::System {
        return site.system_switch(SWITCH, true);
    }
    // No file can turn the hooks back on, and the root's local settings count in a subfolder too.
    let root = site.at_root();
    let local = root.values(SWITCH).filter(|it| it.file.ends_with("settings.local.json"));
    let switch = site.values(SWITCH).chain(local).find_map(|it| it.says(SWITCH, true));
    switch.or_else(|| site.system_switch("allowManagedHooksOnly", true))
}
