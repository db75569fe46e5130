//! A host's own rules, as a layer of its hook.

use std::os::unix::fs::symlink;

use serde_json::json;

use crate::machine::Machine;

#[test]
fn a_claude_deny_holds_under_other_spellings() {
    let machine = Machine::new();
    machine.write("home/.claude/settings.json", r#"{"permissions": {"deny": ["Bash(git reset:*)"]}}"#);
    assert_eq!(machine.shell("claude", "bash -c 'git -C . reset'").decision(), "deny");
    assert_eq!(machine.shell("claude", "git status").decision(), "silent");
    assert_eq!(machine.shell("codex", "git reset").decision(), "silent");
}

#[test]
fn a_hosts_read_deny_hides_a_file_that_programs_may_still_use() {
    let machine = Machine::new();
    machine.write("ws/dist/index.js", "console.log(1)\n");
    machine.write("ws/dist/open.js", "\n");
    let claude = r#"{"permissions": {"deny": ["Read(./dist/**)", "Read(!./dist/open.js)"]}}"#;
    machine.write("ws/.claude/settings.json", claude);
    machine.write(
        "ws/opencode.json",
        r#"{"permission": {"read": {"dist/*": "deny", "dist/open.js": "allow"}}}"#,
    );
    let cases = [
        ("node dist/index.js", "silent"),
        ("wc -l dist/*.js", "silent"),
        ("echo > dist/new.js", "silent"),
        ("cat dist/open.js", "silent"),
        ("cat d*/index.js", "deny"),
        ("cp dist/index.js public/", "deny"),
    ];
    for host in ["claude", "opencode"] {
        for (command, expected) in cases {
            assert_eq!(machine.shell(host, command).decision(), expected, "{host}: {command}");
        }
    }
    assert_eq!(machine.tool("claude", "Read", json!({"file_path": "dist/index.js"})).decision(), "deny");
}

#[test]
fn opencodes_later_ask_overrides_its_read_deny() {
    let machine = Machine::new();
    machine.write("ws/opencode.json", r#"{"permission": {"read": {"public/*": "deny", "*.md": "ask"}}}"#);
    for tool in ["read", "edit"] {
        assert_eq!(machine.tool("opencode", tool, json!({"filePath": "public/a.md"})).decision(), "silent");
    }
}

#[test]
fn claude_searches_around_the_files_that_its_own_rules_deny() {
    let machine = Machine::new();
    machine.write("ws/.claude/settings.json", r#"{"permissions": {"deny": ["Read(a.md)"]}}"#);
    assert_eq!(machine.tool("claude", "Grep", json!({"path": "public"})).decision(), "silent");
    assert_eq!(machine.shell("claude", "rg x public").decision(), "deny");
}

#[test]
fn opencode_is_left_the_asks_that_it_raises_itself() {
    let machine = Machine::new();
    let rules = r#"{"permission": {"bash": {"rm *": "ask", "git push *": "ask"}, "edit": "ask"}}"#;
    machine.write("ws/opencode.json", rules);
    let cases = [
        ("rm public/a.md", ["silent", "silent"]),
        ("git push", ["silent", "silent"]),
        ("env rm public/a.md", ["deny", "ask"]),
        ("rm public/a.md; git -C . push", ["deny", "ask"]),
        ("rm secret/key.txt", ["deny", "deny"]),
    ];
    for (command, expected) in cases {
        let decisions = [false, true].map(|can_ask| {
            let mut payload = machine.shell_payload("opencode", command);
            payload["can_ask"] = json!(can_ask);
            machine.hook("opencode", &payload).decision()
        });
        assert_eq!(decisions, expected, "{command}");
    }
    for path in ["public/a.md", "../elsewhere/file"] {
        assert_eq!(
            machine.tool("opencode", "edit", json!({"filePath": path})).decision(),
            "silent",
            "{path}"
        );
    }
}

#[test]
fn opencode_misses_an_ask_on_an_absolute_path() {
    let machine = Machine::new();
    machine.write("ws/opencode.json", r#"{"permission": {"read": {"~/notes/*": "ask"}}}"#);
    let input = json!({"filePath": machine.path("home/notes/a")});
    assert_eq!(machine.tool("opencode", "read", input).decision(), "deny");
}

#[test]
fn an_opencode_agent_has_rules_of_its_own() {
    let machine = Machine::new();
    machine.write("ws/opencode.json", r#"{"agent": {"plan": {"permission": {"bash": {"make *": "deny"}}}}}"#);
    let decisions = ["plan", "build"].map(|agent| {
        let mut payload = machine.shell_payload("opencode", "env make");
        payload["agent"] = json!(agent);
        machine.hook("opencode", &payload).decision()
    });
    assert_eq!(decisions, ["deny", "silent"]);
}

#[test]
fn opencode_is_left_to_ask_about_an_external_directory() {
    let machine = Machine::new();
    let outside = machine.path("elsewhere");
    let rules = json!({"permission": {"external_directory": {outside.join("*").to_str().unwrap(): "ask"}}});
    machine.write("ws/opencode.json", rules.to_string());
    symlink(&outside, machine.path("ws/away")).unwrap();
    for tool in ["grep", "glob"] {
        let decision = |path| machine.tool("opencode", tool, json!({"path": path})).decision();
        assert_eq!([decision(outside.clone()), decision("away".into())], ["silent", "deny"], "{tool}");
    }
}
