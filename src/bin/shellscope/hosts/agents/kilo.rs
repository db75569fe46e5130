//! Kilo, which is built on OpenCode 1.

use shellscope::HostRules;

use super::*;

pub(super) static HOST: Host = Host {
    name: "kilo",
    protocol: Protocol {
        title: "Kilo",
        tools: &[
            ("bash", Shell),
            ("background_process", Monitor),
            ("read", Read),
            ("write", Edit),
            ("edit", Edit),
            ("apply_patch", Patch),
            ("grep", Grep),
            ("glob", Glob),
            ("list", List),
            ("task", Prompt),
        ],
        workdir: &["workdir"],
        shell: ShellChoice::LOGIN,
        own_rules: |call| Some(HostRules::Kilo { agent: call.agent.as_deref() }),
        ..Protocol::PLUGIN
    },
    guests: &[],
    layout: Layout {
        programs: &["kilo", "kilocode"],
        folder: ".config/kilo",
        moved_by: Some(("XDG_CONFIG_HOME", "kilo")),
        user: &["plugins/shellscope.js", "plugins/", "config.json", "kilo.json", "kilo.jsonc"],
        project: &[".kilo/plugins/shellscope.js", ".kilo/plugins/", "kilo.json", "kilo.jsonc"],
        looks_up: true,
        ..Layout::NONE
    },
    format: opencode::PLUGIN,
    dormancy: |_, level, _| opencode::plugins_off("KILO", level),
    caveat: None,
};
