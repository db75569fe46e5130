//! Qwen Code.

use super::*;

pub(super) static HOST: Host = Host {
    name: "qwen",
    protocol: Protocol {
        title: "Qwen Code",
        tools: &[
            ("run_shell_command", Shell),
            ("monitor", Monitor),
            ("read_file", Read),
            ("zoom_image", Read),
            ("write_file", Edit),
            ("edit", Edit),
            ("notebook_edit", Edit),
            ("grep_search", Grep),
            ("glob", Glob),
            ("list_directory", List),
        ],
        workdir: &["directory"],
        start: Start::Variable("QWEN_PROJECT_DIR"),
        search: SearchHabits { ignores_case: true, ..SearchHabits::RIPGREP },
        can_ask: |_| true,
        notice: Some("systemMessage"),
        ..Protocol::USUAL
    },
    guests: &[],
    layout: Layout {
        programs: &["qwen"],
        folder: ".qwen",
        moved_by: Some(("QWEN_HOME", "")),
        user: &["settings.json", "trustedFolders.json"],
        project: &[".qwen/settings.json"],
        looks_up: false,
        machine: ["/etc/qwen-code", "/Library/Application Support/QwenCode"],
        system: &["settings.json"],
    },
    format: Format::Json(JsonShape { reads_comments: true, reads_bom: true, ..JsonShape::USUAL }),
    dormancy: |site, level, _| {
        let needs_trust = level == HookLevel::Project && site.switch(gemini::TRUST, true).is_some();
        let untrusted = (needs_trust && gemini::is_distrusted(site)).then(|| site.untrusted());
        site.switch("disableAllHooks", true).or(untrusted)
    },
    caveat: None,
};
