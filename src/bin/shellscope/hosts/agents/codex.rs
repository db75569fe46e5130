//! Codex CLI.

use super::*;

pub(crate) static HOST: Host = Host {
    name: "codex",
    protocol: Protocol {
        title: "Codex",
        tools: &[("Bash", Shell), ("apply_patch", Patch), ("view_image", Read)],
        start: Start::Process,
        // Its agent picks a shell for each call.
        shell: ShellChoice::Any,
        notice: Some("systemMessage"),
        ..Protocol::USUAL
    },
    guests: &[],
    layout: Layout {
        programs: &["codex"],
        folder: ".codex",
        moved_by: Some(("CODEX_HOME", "")),
        user: &["hooks.json", "config.toml"],
        project: &[".codex/hooks.json", ".codex/config.toml"],
        looks_up: true,
        machine: ["/etc/codex"; 2],
        system: &["hooks.json", "config.toml", "managed_config.toml", "requirements.toml"],
    },
    format: Format::Json(JsonShape::USUAL),
    dormancy,
    caveat: Some(
        "Codex skips a new or changed hook until you trust it: start Codex and approve it under /hooks",
    ),
};

fn dormancy(site: &Site<'_>, level: HookLevel, file: &Path) -> Option<String> {
    let feature = site.switch("features.hooks", false).or_else(|| site.switch("features.codex_hooks", false));
    if feature.is_some() || level == HookLevel::System {
        return feature;
    }
    // The user's answers under /hooks, each keyed by the hook's file, event and position.
    let start = format!("{}:pre_tool_use:", file.display());
    let states = site.values("hooks.state").filter(|it| it.level == HookLevel::User);
    let is_trusted = states.filter_map(|it| it.value.as_object()).flatten().any(|(key, state)| {
        key.starts_with(&start) && state["trusted_hash"].is_string() && state["enabled"] != false
    });
    site.system_switch("allow_managed_hooks_only", true)
        .or_else(|| (!is_trusted).then(|| "you have not trusted the hook yet, so Codex skips it".to_owned()))
}
