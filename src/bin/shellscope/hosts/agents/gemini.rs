//! Gemini CLI.

use std::env;

use super::*;

pub(super) static HOST: Host = Host {
    name: "gemini",
    protocol: Protocol {
        title: "Gemini CLI",
        tools: &[
            ("run_shell_command", Shell),
            ("read_file", Read),
            ("write_file", Edit),
            ("replace", Replace),
            ("grep_search", Grep),
            ("glob", Glob),
            ("list_directory", List),
        ],
        workdir: &["dir_path"],
        start: Start::Variable("CLAUDE_PROJECT_DIR"),
        paths: PathHabits { drops_at_sign: true, decodes_percent: true },
        search: SearchHabits { hidden: false, ignores_case: true, ..SearchHabits::RIPGREP },
        // Its undocumented ask replaces even a deny of its own policy, so the hook never asks.
        reply: Protocol::PLUGIN.reply,
        notice: Some("systemMessage"),
        ..Protocol::USUAL
    },
    guests: &[],
    layout: Layout {
        programs: &["gemini"],
        folder: ".gemini",
        moved_by: Some(("GEMINI_CLI_HOME", ".gemini")),
        user: &["settings.json", "trustedFolders.json"],
        project: &[".gemini/settings.json"],
        looks_up: false,
        machine: ["/etc/gemini-cli", "/Library/Application Support/GeminiCli"],
        system: &["settings.json"],
    },
    format: Format::Json(JsonShape {
        event: "BeforeTool",
        timeout: ("timeout", 1000),
        reads_comments: true,
        ..JsonShape::USUAL
    }),
    dormancy: |site, _, _| {
        let is_ours = |name: &Value| name.as_str().is_some_and(|name| name.contains(" hook gemini"));
        let mut lists = site.values("hooksConfig.disabled");
        let list = lists.find(|it| it.value.as_array().is_some_and(|names| names.iter().any(is_ours)));
        let listed = list.map(|it| format!("`hooksConfig.disabled` names the hook in {}", it.file.display()));
        let is_trusted = match env::var("GEMINI_CLI_TRUST_WORKSPACE").as_deref() {
            Ok(given @ ("true" | "false")) => given == "true",
            _ => site.switch(TRUST, false).is_some() || !is_distrusted(site),
        };
        site.switch("hooksConfig.enabled", false)
            .or(listed)
            .or_else(|| (!is_trusted).then(|| site.untrusted()))
    },
    caveat: Some("Gemini CLI calls no hook under --acp, or in a folder that you do not trust"),
};

pub(super) const TRUST: &str = "security.folderTrust.enabled";

/// About a folder that is not on its list, the host asks before it starts.
pub(super) fn is_distrusted(site: &Site<'_>) -> bool {
    let Some(Value::Object(list)) = site.user_file("trustedFolders.json") else { return false };
    let folders = list.into_iter().map(|(folder, trust)| {
        let folder = Path::new(&folder).join(if trust == "TRUST_PARENT" { ".." } else { "" });
        (folder, trust == "DO_NOT_TRUST")
    });
    site.nearest(folders) == Some(true)
}
