use std::os::unix::fs::symlink;

use serde_json::{Value, json};

use crate::machine::{Machine, PROGRAM, Ran};

fn register(machine: &Machine, file: &str, command: &str) {
    let hooks = json!([{"hooks": [{"type": "command", "command": command}]}]);
    machine.write(file, json!({"hooks": {"PreToolUse": hooks}}).to_string());
}

#[track_caller]
fn assert_problem(ran: &Ran, cause: &str) {
    let is_problem = |line: &str| line.contains("PROBLEM") && line.contains(cause);
    assert!(ran.status == 1 && ran.out.lines().any(is_problem), "{}", ran.out);
}

#[test]
fn it_lists_policies_and_tries_each_hook() {
    let machine = Machine::new();
    machine.write("home/.config/shellscope/policy.toml", "default = \"allow\"");
    machine.write("home/.claude/settings.json", r#"{"permissions": {"deny": ["Bash(rm *)"]}}"#);
    machine.run(&["install", "claude"]);
    machine.run(&["install", "codex"]);
    machine.trust_codex_hook();
    machine.write("home/.gemini/settings.json", "{}");
    machine.run(&["install", "opencode", "--project"]);
    let ran = machine.run(&["doctor"]);
    assert_eq!(ran.status, 0);
    insta::with_settings!({snapshot_path => "../../snapshots"}, { insta::assert_snapshot!(ran.out) });
}

#[test]
fn without_a_hook_it_says_what_to_do() {
    let ran = Machine::new().run(&["doctor"]);
    assert!(ran.status == 1 && ran.out.contains("shellscope install"), "{ran:?}");
}

#[test]
fn a_hook_that_is_gone_or_lets_the_call_through_is_a_problem() {
    let machine = Machine::new();
    let program = machine.path("elsewhere/shellscope");
    register(&machine, "home/.codex/hooks.json", &format!("{} hook codex", program.display()));
    assert_problem(&machine.run(&["doctor"]), "the hook failed");
    symlink("/bin/echo", program).unwrap();
    assert_problem(&machine.run(&["doctor"]), "let through");
}

#[test]
fn broken_and_disabled_files_are_problems() {
    let machine = Machine::new();
    machine.write("home/.claude/settings.json", r#"{"disableAllHooks": true}"#);
    machine.run(&["install", "claude"]);
    machine.run(&["install", "opencode"]);
    let plugin = "home/.config/opencode/plugins/shellscope.js";
    machine.write(plugin, machine.read(plugin).replace("throw", "void"));
    machine.write("home/.gemini/settings.json", "{");
    machine.write("ws/shellscope.toml", "defualt = 1");
    let ran = machine.run(&["doctor"]);
    for cause in ["disableAllHooks", "was edited", ".gemini/settings.json:1", "shellscope.toml:1"] {
        assert_problem(&ran, cause);
    }
}

#[test]
fn it_runs_no_code_that_a_project_brings() {
    let machine = Machine::new();
    for command in ["./shellscope hook codex", "shellscope hook codex; echo > ran"] {
        register(&machine, "ws/.codex/hooks.json", command);
        assert!(machine.run(&["doctor"]).out.contains("not tried"));
        assert!(!machine.path("ws/ran").exists());
    }
}

#[test]
fn a_switch_in_any_of_a_hosts_files_is_a_problem() {
    let cases = [
        ("claude", "ws/.claude/settings.local.json", r#"{"disableAllHooks": true}"#, "disableAllHooks"),
        ("claude", "ws/.claude/settings.json", "\u{FEFF}{\"disableAllHooks\": true}\r\n", "disableAllHooks"),
        ("qwen", "ws/.qwen/settings.json", r#"{"disableAllHooks": true /* why */}"#, "disableAllHooks"),
        ("copilot", "home/.copilot/config.json", r#"{"trustedFolders": ["/"]}"#, "disableAllHooks"),
        ("droid", "home/.factory/hooks.json", r#"{"hooksDisabled": true}"#, "hooksDisabled"),
        ("gemini", "ws/.gemini/settings.json", r#"{"hooksConfig": {"enabled": false}}"#, "hooksConfig"),
        ("gemini", "home/.gemini/trustedFolders.json", r#"{"/": "DO_NOT_TRUST"}"#, "does not trust"),
        ("codex", "ws/.codex/config.toml", "[features]\nhooks = false", "features.hooks"),
        ("codex", "home/.codex/config.toml", "", "not trusted the hook"),
    ];
    for (host, file, text, cause) in cases {
        let machine = Machine::new();
        machine.run(&["install", host]);
        match host {
            "codex" => machine.trust_codex_hook(),
            // It has no effect until the folder is trusted.
            "copilot" => machine.write("ws/.claude/settings.json", r#"{"disableAllHooks": true}"#),
            _ => {}
        }
        assert_eq!(machine.run(&["doctor"]).status, 0, "{host}");
        machine.write(file, text);
        assert_problem(&machine.run(&["doctor"]), cause);
    }
}

#[test]
fn a_projects_hook_does_not_hold_in_a_subfolder() {
    let machine = Machine::new();
    let below =
        || machine.feed(machine.command(PROGRAM).arg("doctor").current_dir(machine.path("ws/public")), "");
    machine.run(&["install", "claude", "--project"]);
    assert_eq!(machine.run(&["doctor"]).status, 0);
    assert_problem(&below(), "only when it starts in the project's root");
    machine.run(&["install", "claude"]);
    assert_eq!(below().status, 0);
    machine.write("ws/public/.claude/settings.json", r#"{"disableAllHooks": true}"#);
    assert_problem(&below(), "/ws/public/.claude/settings.json");
    machine.write("ws/public/.claude/settings.json", r#"{"disableAllHooks": false}"#);
    machine.write("ws/.claude/settings.local.json", r#"{"disableAllHooks": true}"#);
    assert_problem(&below(), "/ws/.claude/settings.local.json");
}

#[test]
fn a_projects_hook_does_not_hold_in_a_folder_that_is_not_trusted() {
    let machine = Machine::new();
    let trusts = [
        ("copilot", "home/.copilot/config.json", json!({"trustedFolders": [machine.path("")]})),
        ("pi", "home/.pi/agent/trust.json", json!({machine.path("ws").to_str().unwrap(): true})),
    ];
    for (host, file, trust) in trusts {
        machine.run(&["install", host, "--project"]);
        assert_problem(&machine.run(&["doctor"]), "does not trust this folder");
        machine.write(file, trust.to_string());
        assert_eq!(machine.run(&["doctor"]).status, 0);
    }
}

#[test]
fn its_json_says_the_same() {
    let machine = Machine::new();
    machine.write(
        "home/.config/shellscope/policy.toml",
        "guards = ['self']\napprove = 'write'\nmode = 'observe'",
    );
    machine.run(&["install", "claude"]);
    let ran = machine.run(&["doctor", "--json"]);
    let report: Value = serde_json::from_str(&ran.out).unwrap();
    assert_eq!(
        (ran.status, &report["problems"]),
        (1, &json!(["observe mode records nothing without a `[log]`"]))
    );
    let fields = ["ok", "guards", "approve", "observe"].map(|name| &report[name]);
    assert_eq!(json!(fields), json!([false, ["self"], "write", true]));
    let hook = json!({"level": "user", "file": "/home/.claude/settings.json",
                      "command": "/bin/shellscope hook claude", "works": true, "holds": true});
    assert_eq!(
        json!([report["agents"][0]["protected"], report["agents"][0]["hooks"]]),
        json!([true, [hook]])
    );
}

#[test]
fn a_file_that_its_host_cannot_read_is_a_problem() {
    let cases = [
        ("copilot", "home/.copilot/hooks/shellscope.json", "\u{FEFF}{}", Some("byte order mark")),
        ("claude", "home/.claude/settings.json", "\u{FEFF}{}", None),
        ("claude", "home/.claude/settings.json", "// Mine\n{}", Some("comments")),
        ("droid", "home/.factory/settings.json", "// Mine\n{}", None),
        ("droid", "home/.factory/settings.json", r#"{"a": [1,]}"#, Some("trailing commas")),
    ];
    for (host, file, text, cause) in cases {
        let machine = Machine::new();
        machine.write(file, text);
        machine.run(&["install", host]);
        let ran = machine.run(&["doctor"]);
        cause.map_or_else(|| assert_eq!(ran.status, 0, "{ran:?}"), |cause| assert_problem(&ran, cause));
    }
}
