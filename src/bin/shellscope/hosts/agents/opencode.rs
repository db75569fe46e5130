//! OpenCode, versions 1 and 2.

use std::env;

use shellscope::HostRules;

use super::*;
use crate::hosts::approving::Approving;

pub(super) static HOST: Host = Host {
    name: "opencode",
    protocol: Protocol {
        title: "OpenCode",
        tools: &[
            ("bash", Shell),
            ("shell", Shell),
            ("read", Read),
            ("write", Edit),
            ("edit", Edit),
            ("apply_patch", Patch),
            ("patch", Patch),
            ("grep", Grep),
            ("glob", Glob),
            ("list", List),
            ("task", Prompt),
        ],
        workdir: &["workdir"],
        shell: ShellChoice::LOGIN,
        // Only version 2 lets a plugin ask.
        own_rules: |call| Some(HostRules::OpenCode { agent: call.agent.as_deref(), v2: call.can_ask }),
        // Version 1 cannot approve, and a plugin of an earlier release would take the answer for a deny.
        approving: Some(Approving {
            is_safe: |payload, _| payload.is_true(&["can_approve"]),
            only_for_catch_all: true,
        }),
        ..Protocol::PLUGIN
    },
    guests: &[],
    layout: Layout {
        programs: &["opencode"],
        folder: ".config/opencode",
        moved_by: Some(("XDG_CONFIG_HOME", "opencode")),
        // Another plugin can rewrite a call after ours has judged it.
        user: &["plugins/shellscope.js", "plugins/", "config.json", "opencode.json", "opencode.jsonc"],
        project: &[
            ".opencode/plugins/shellscope.js",
            ".opencode/plugins/",
            "opencode.json",
            "opencode.jsonc",
        ],
        looks_up: true,
        ..Layout::NONE
    },
    format: PLUGIN,
    dormancy: |_, level, _| plugins_off("OPENCODE", level),
    caveat: None,
};

pub(super) const PLUGIN: Format = Format::Plugin(include_str!("../plugins/opencode.js"));

/// Says so if one of the host's variables, which start with `prefix`, keeps a plugin from loading.
pub(super) fn plugins_off(prefix: &str, level: HookLevel) -> Option<String> {
    let switches: &[_] =
        if level == HookLevel::Project { &["PURE", "DISABLE_PROJECT_CONFIG"] } else { &["PURE"] };
    let is_on = |name: &String| env::var(name).is_ok_and(|it| it == "1" || it.eq_ignore_ascii_case("true"));
    let name = switches.iter().map(|switch| format!("{prefix}_{switch}")).find(is_on)?;
    Some(format!("{name} is set, so the plugin is not loaded"))
}
