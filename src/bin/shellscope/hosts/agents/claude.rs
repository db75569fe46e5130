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
    dormancy: |site, level, _| match level {
        HookLevel::System => site.system_switch("disableAllHooks", true),
        _ => {
            site.switch("disableAllHooks", true).or_else(|| site.system_switch("allowManagedHooksOnly", true))
        }
    },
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
