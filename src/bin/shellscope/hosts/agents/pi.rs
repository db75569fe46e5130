//! pi.

use super::*;

pub(super) static HOST: Host = Host {
    name: "pi",
    protocol: Protocol {
        title: "pi",
        tools: &[
            ("bash", Shell),
            ("read", Read),
            ("write", Edit),
            ("edit", Edit),
            ("grep", Grep),
            ("find", Glob),
            ("ls", List),
        ],
        paths: PathHabits { drops_at_sign: true, ..PathHabits::PLAIN },
        ..Protocol::PLUGIN
    },
    guests: &[],
    layout: Layout {
        // Other programs are called `pi` too.
        programs: &[],
        folder: ".pi/agent",
        moved_by: Some(("PI_CODING_AGENT_DIR", "")),
        user: &["extensions/shellscope.js", "extensions/", "settings.json", "trust.json"],
        project: &[".pi/extensions/shellscope.js", ".pi/extensions/", ".pi/settings.json"],
        ..Layout::NONE
    },
    format: Format::Plugin(include_str!("../plugins/pi.js")),
    dormancy: |site, level, _| (level == HookLevel::Project && !is_trusted(site)).then(|| site.untrusted()),
    caveat: None,
};

fn is_trusted(site: &Site<'_>) -> bool {
    let list = site.user_file("trust.json").unwrap_or_default();
    let answers = list.as_object().into_iter().flatten();
    let answer =
        site.nearest(answers.filter_map(|(folder, answer)| Some((folder.into(), answer.as_bool()?))));
    let is_default =
        || site.user_file("settings.json").is_some_and(|it| it["defaultProjectTrust"] == "always");
    answer.unwrap_or_else(is_default)
}
