//! GitHub Copilot CLI.

use super::*;

pub(super) static HOST: Host = Host {
    name: "copilot",
    protocol: PROTOCOL,
    // It uses Claude Code's names for its tools when the event is registered as `PreToolUse`.
    guests: &[&Protocol { tools: claude::TOOLS, ..PROTOCOL }, &vscode::PROTOCOL],
    layout: Layout {
        programs: &["copilot"],
        folder: ".copilot",
        moved_by: Some(("COPILOT_HOME", "")),
        user: &["hooks/shellscope.json", "config.json", "settings.json"],
        project: &[
            ".github/hooks/shellscope.json",
            ".claude/settings.json",
            ".claude/settings.local.json",
            ".github/copilot/settings.json",
            ".github/copilot/settings.local.json",
        ],
        looks_up: true,
        machine: ["/etc/github-copilot"; 2],
        system: &["policy.d/shellscope.json"],
    },
    format: Format::Json(JsonShape {
        event: "preToolUse",
        is_grouped: false,
        command: "bash",
        timeout: ("timeoutSec", 1),
        ..JsonShape::USUAL
    }),
    dormancy,
    caveat: None,
};

const PROTOCOL: Protocol = Protocol {
    title: "Copilot CLI",
    tools: &[
        ("bash", Shell),
        ("view", Read),
        ("create", Edit),
        ("edit", Edit),
        ("apply_patch", Patch),
        ("grep", Grep),
        ("rg", Grep),
        ("glob", Glob),
    ],
    start: Start::Variable("CLAUDE_PROJECT_DIR"),
    can_ask: |_| true,
    reply: |decision, reason| json!({ "permissionDecision": decision, "permissionDecisionReason": reason }),
    ..Protocol::USUAL
};

fn dormancy(site: &Site<'_>, level: HookLevel, file: &Path) -> Option<String> {
    const SWITCH: &str = "disableAllHooks";
    if level == HookLevel::System {
        return None;
    }
    let lists = site.values("trustedFolders").chain(site.values("trusted_folders"));
    let lists = lists.filter(|it| it.level == HookLevel::User).filter_map(|it| it.value.as_array());
    let folders = lists.flatten().filter_map(|folder| Some((PathBuf::from(folder.as_str()?), ())));
    let is_trusted = site.nearest(folders).is_some();
    // The switch works in the hook's own file and in a trusted project's settings, but not in the user's.
    let counts = |it: &HostSetting<'_>| {
        it.file == file
            || is_trusted && it.level == HookLevel::Project && it.file.file_name() != file.file_name()
    };
    let switch = site.values(SWITCH).filter(counts).find_map(|it| it.says(SWITCH, true));
    switch.or_else(|| (level == HookLevel::Project && !is_trusted).then(|| site.untrusted()))
}
