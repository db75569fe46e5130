//! Factory Droid.

use super::*;

pub(super) static HOST: Host = Host {
    name: "droid",
    // It runs a call that the hook asks about.
    protocol: Protocol {
        title: "Factory Droid",
        tools: &[
            ("Execute", Shell),
            ("Read", Read),
            ("Edit", Edit),
            ("MultiEdit", Edit),
            ("Create", Edit),
            ("ApplyPatch", Patch),
            ("Grep", Grep),
            ("Glob", Glob),
            ("LS", List),
        ],
        start: Start::Variable("FACTORY_PROJECT_DIR"),
        shell: ShellChoice::LOGIN,
        notice: Some("systemMessage"),
        ..Protocol::USUAL
    },
    guests: &[],
    layout: Layout {
        programs: &["droid"],
        folder: ".factory",
        moved_by: Some(("FACTORY_HOME_OVERRIDE", ".factory")),
        user: &["settings.json", "settings.local.json", "hooks.json"],
        project: &[".factory/settings.json", ".factory/settings.local.json", ".factory/hooks.json"],
        looks_up: true,
        machine: ["/etc/factory", "/Library/Application Support/Factory"],
        system: &["settings.json"],
    },
    format: Format::Json(JsonShape { reads_comments: true, rival: Some("hooks.json"), ..JsonShape::USUAL }),
    dormancy: |site, level, _| {
        let is_bare = |it: &HostSetting<'_>| it.file.ends_with("hooks.json");
        let bare = || site.values("hooksDisabled").find(is_bare)?.says("hooksDisabled", true);
        match level {
            HookLevel::System => site.system_switch("hooks.hooksDisabled", true),
            _ => (site.switch("hooks.hooksDisabled", true).or_else(bare))
                .or_else(|| site.system_switch("allowManagedHooksOnly", true)),
        }
    },
    caveat: None,
};
