use std::os::unix::fs::symlink;

use serde_json::json;

use crate::machine::{Machine, Ran};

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
