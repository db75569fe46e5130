//! Claude Code.

use shellscope::HostRules;

use super::*;
use crate::hosts::approving::Approving;
use crate::hosts::fields::Fields;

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
        approving: Some(Approving { is_safe: may_approve, only_for_catch_all: false }),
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

/// Copilot runs a project's Claude Code hooks without a `permission_mode`, and there a yes lifts its denies. A yes
/// to the event `PermissionRequest` lifts ask rules and the sandbox.
fn may_approve(payload: &Fields<'_>, input: &Fields<'_>) -> bool {
    let text = |name| payload.optional::<String>(&[name]).ok().flatten();
    let keeps_sandbox = matches!(input.optional(&["dangerouslyDisableSandbox"]), Ok(None | Some(false)));
    keeps_sandbox
        && text("permission_mode").is_some()
        && text("hook_event_name").is_some_and(|it| it == "PreToolUse")
}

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
