//! Each line of the two suites is a request with the decisions that are right for it.

use serde::Deserialize;
use serde_json::value::RawValue;
use shellscope::{Decision, Dialect, Policy, Request};

use crate::workspace::Workspace;

/// For a case without rules of its own.
pub const PERMISSION: &str = r#"{
    "bash": {"*": "allow"},
    "read": {"*": "allow", "/ws/secret/*": "deny", "*.env": "deny", "~/.ssh/*": "deny"},
    "edit": {"*": "allow", "/ws/secret/*": "deny", "*.env": "deny", "~/.ssh/*": "deny", "/ws/locked/*": "deny"}
}"#;

#[derive(Deserialize)]
struct Case {
    command: Option<String>,
    read: Option<String>,
    edit: Option<String>,
    #[serde(default)]
    workdir: String,
    /// An OpenCode `permission` block, kept as text because its order counts.
    permission: Option<Box<RawValue>>,
    /// A `shellscope.toml`, in its place.
    policy: Option<String>,
    shell: Option<String>,
    expect: Vec<Decision>,
}

fn fault(line: &str, workspace: &Workspace) -> Option<String> {
    let case: Case = serde_json::from_str(line).unwrap();
    let permission = case.permission.as_deref().map_or(PERMISSION, RawValue::get);
    let config = workspace.relocate(&format!(r#"{{"permission": {permission}}}"#));
    let (text, file) = case.policy.map_or((config, "opencode.json"), |text| (text, "shellscope.toml"));
    let policy = Policy::parse(&text, file).unwrap();
    let texts = [case.command, case.read, case.edit].map(|text| text.map(|text| workspace.relocate(&text)));
    let request = match &texts {
        [Some(command), None, None] => Request::Command(command),
        [None, Some(path), None] => Request::Read(path),
        [None, None, Some(path)] => Request::Edit(path),
        _ => panic!("not one request: {line}"),
    };
    let context = crate::context(workspace).with_workdir(workspace.relocate(&case.workdir));
    let context = context.with_dialect(match case.shell.as_deref() {
        Some("zsh") => Dialect::Zsh,
        Some("either") => Dialect::Either,
        _ => Dialect::Bash,
    });
    let decision = policy.check(request, &context).decision();
    (!case.expect.contains(&decision)).then(|| format!("got {decision}: {line}"))
}

pub fn check(suite: &str) {
    let workspace = Workspace::new();
    let faults: Vec<_> = suite.lines().filter_map(|line| fault(line, &workspace)).collect();
    assert!(faults.is_empty(), "{} of {} wrong:\n{}", faults.len(), suite.lines().count(), faults.join("\n"));
}

#[test]
fn rules_decide_as_labelled() {
    check(include_str!("rules.jsonl"));
}

#[test]
fn only_commands_that_touch_a_protected_file_are_stopped() {
    check(include_str!("files.jsonl"));
}
