//! Cursor, as its documentation and published payloads describe it.

use super::*;

pub(super) static HOST: Host = Host {
    name: "cursor",
    // Under `failClosed`, it takes silence for a failure.
    protocol: Protocol { pass: Some(r#"{"permission":"allow"}"#), ..PROTOCOL },
    guests: &[],
    layout: Layout {
        programs: &["cursor", "cursor-agent"],
        folder: ".cursor",
        moved_by: None,
        user: &["hooks.json"],
        project: &[".cursor/hooks.json"],
        looks_up: false,
        machine: ["/etc/cursor", "/Library/Application Support/Cursor"],
        system: &["hooks.json"],
    },
    format: Format::Json(JsonShape {
        event: "preToolUse",
        is_grouped: false,
        fail_closed: Some(("failClosed", || true.into())),
        ..JsonShape::USUAL
    }),
    dormancy: |_, _, _| None,
    caveat: Some("the hook follows Cursor's documentation, and has not been tried in Cursor itself"),
};

pub(super) const PROTOCOL: Protocol = Protocol {
    title: "Cursor",
    marks: &["cursor_version", "workspace_roots"],
    tools: &[
        ("Shell", Shell),
        ("Read", Read),
        ("Write", Edit),
        ("StrReplace", Edit),
        ("Delete", Delete),
        ("Grep", Grep),
        // Events that stand for a tool.
        ("beforeShellExecution", Shell),
        ("beforeReadFile", Read),
    ],
    workdir: &["cwd", "working_directory"],
    start: Start::Roots("workspace_roots"),
    shell: ShellChoice::LOGIN,
    can_ask: |payload| {
        payload.required::<String>(&["hook_event_name"]).is_ok_and(|event| event == "beforeShellExecution")
    },
    reply: |decision, reason| json!({ "permission": decision, "user_message": reason, "agent_message": reason }),
    ..Protocol::USUAL
};
