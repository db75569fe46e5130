//! Kimi Code.

use super::*;

pub(super) static HOST: Host = Host {
    name: "kimi",
    // It runs a call that the hook asks about.
    protocol: Protocol {
        title: "Kimi Code",
        tools: &[
            ("Bash", Shell),
            ("Read", Read),
            ("ReadMediaFile", Read),
            ("Write", Edit),
            ("Edit", Edit),
            ("Grep", Grep),
            ("Glob", Glob),
        ],
        workdir: &["cwd"],
        ..Protocol::USUAL
    },
    guests: &[],
    layout: Layout {
        programs: &["kimi"],
        folder: ".kimi-code",
        moved_by: Some(("KIMI_CODE_HOME", "")),
        user: &["config.toml"],
        ..Layout::NONE
    },
    format: Format::Toml,
    dormancy: |_, _, _| None,
    caveat: None,
};
