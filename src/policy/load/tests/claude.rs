use serde_json::json;

use super::{Machine, assert_errors, rules};
use crate::policy::load::HostRules;

fn rule(list: &str, rule: &str) -> String {
    rules("/p/.claude/settings.json", &json!({"permissions": {list: [rule]}}).to_string()).join("; ")
}

#[test]
fn each_rule_is_read_as_the_host_reads_it() {
    let cases = [
        ("deny", "Bash", "deny b *"),
        ("deny", "Bash(*)", "deny b *"),
        ("deny", "*", "deny bre *"),
        ("allow", "*", ""),
        ("ask", "Bash(git push:*)", "ask b git push *"),
        ("ask", "Bash(git * main *)", "ask b git * main * (needed)"),
        ("allow", r"Bash(echo \(a\))", "allow b echo (a)"),
        ("allow", r"Bash(ls a? \* *)", r"allow b regex (?s)^ls a\? \*( .*)?$"),
        ("deny", "Read", "deny r *"),
        ("deny", "Read(//etc/shadow)", "deny re </>etc/shadow"),
        ("deny", "Read(~/.ssh/**)", "deny re <Home>.ssh/**"),
        ("deny", "Edit(/docs/**)", "deny e </p>docs/**"),
        ("ask", "Read(./.env)", "ask r <Workspace>**/.env"),
        ("ask", "Read(secrets/**)", "ask r <Workspace>**/secrets/**"),
        ("allow", "Read(src/**)", "allow r <Workspace>src/**"),
        ("deny", "Edit(a/b.txt)", "deny e <Workspace>a/b.txt"),
        ("deny", "Write(a)", ""),
        ("deny", "WebFetch(domain:example.com)", ""),
        ("allow", "Bash(unclosed", ""),
    ];
    for (list, written, expected) in cases {
        assert_eq!(rule(list, written), expected, "{written}");
    }
}

#[test]
fn deny_beats_ask_beats_allow() {
    let text = r#"{"permissions": {"deny": ["Bash(a)"], "allow": ["Bash(c)"], "ask": ["Bash(b)"], "deny": ["Bash(d)"]}}"#;
    assert_eq!(rules("settings.json", text), ["allow b c", "ask b b", "deny b a", "deny b d"]);
}

#[test]
fn a_negation_lifts_only_relative_patterns() {
    let text = r#"{"permissions": {"deny": ["Read(~/x)", "Read(*.env)", "Read(!a.env)"]}}"#;
    let expected = ["deny re <Workspace>**/*.env", "allow re <Workspace>**/a.env", "deny re <Home>x"];
    assert_eq!(rules("settings.json", text), expected);
}

#[test]
fn every_settings_file_counts_from_its_own_anchor() {
    let text = |name| json!({"permissions": {"deny": [format!("Edit(/{name})")]}}).to_string();
    let mut machine = Machine::with(&[
        ("home/.claude/settings.json", &text("user")),
        ("moved/settings.json", &text("moved")),
        ("ws/.claude/settings.local.json", &text("local")),
        ("ws/sub/.claude/settings.json", &text("project")),
    ]);
    machine.start = "ws/sub";
    let expected = ["deny e </home/.claude>user", "deny e <Workspace>local", "deny e </ws/sub>project"];
    assert_eq!(machine.host_rules(HostRules::Claude), expected);
    let moved = machine.set("CLAUDE_CONFIG_DIR", "$ROOT/moved");
    assert_eq!(moved.host_rules(HostRules::Claude)[0], "deny e </moved>moved");
}

#[test]
#[cfg(target_os = "linux")]
fn managed_settings_count() {
    let machine = Machine::with(&[
        ("etc/claude-code/managed-settings.json", r#"{"permissions": {"deny": ["Bash(a)"]}}"#),
        ("etc/claude-code/managed-settings.d/1.json", r#"{"permissions": {"deny": ["Bash(b)"]}}"#),
    ]);
    assert_eq!(machine.host_rules(HostRules::Claude), ["deny b b", "deny b a"]);
}

#[test]
fn a_stop_that_would_be_lost_is_an_error() {
    assert_errors(
        "settings.json",
        &[
            ("{\"permissions\": {\"deny\": [\n\"Bash(rm *\"]}}", "2: `Bash(rm *` is malformed"),
            (r#"{"permissions": {"deny": "Bash"}}"#, "1: expected a list"),
            (r#"{"permissions": {"deny": [1]}}"#, "1: expected a string"),
            (
                r#"{"permissions": {"Deny": []}}"#,
                "1: Claude Code ignores the key `Deny`; did you mean `deny`?",
            ),
            (r#"{"permissions": {"bash": {}}}"#, "1: Claude Code ignores the key `bash`; for OpenCode's"),
            (
                r#"{"permissions": {"deny": ["read(a)"]}}"#,
                "1: Claude Code has no tool `read`; did you mean `Read`?",
            ),
        ],
    );
}
