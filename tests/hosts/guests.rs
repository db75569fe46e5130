//! Editors that run another host's hook, and send it payloads of their own.

use serde_json::{Value, json};

use crate::machine::Machine;

#[test]
fn claudes_hook_understands_cursor() {
    let machine = Machine::new();
    let ran = |tool, input| machine.hook("claude", &machine.payload("cursor", tool, input));
    assert_eq!(ran("Read", json!({"file_path": "public/a.md"})).out, "");
    assert_eq!(ran("Read", json!({"file_path": "secret/key.txt"})).decision(), "deny");
    assert_eq!(ran("Shell", json!({"command": "cat key.txt", "cwd": "secret"})).decision(), "deny");
    assert_eq!(ran("Shell", json!({"command": "git push"})).decision(), "deny", "Cursor would not ask");
}

#[test]
fn vs_code_is_understood_by_the_hooks_that_it_runs() {
    let machine = Machine::new();
    let cases = [
        ("run_in_terminal", json!({"command": "cat secret/key.txt", "isBackground": false}), "deny"),
        ("run_in_terminal", json!({"command": "git push"}), "ask"),
        ("run_in_terminal", json!({"command": "ls"}), "silent"),
        ("read_file", json!({"filePath": machine.path("ws/secret/key.txt")}), "deny"),
        ("multi_replace_string_in_file", json!({"replacements": [{"filePath": "secret/key.txt"}]}), "deny"),
        ("grep_search", json!({"query": "t", "isRegexp": false, "includePattern": "*.md"}), "silent"),
    ];
    for (tool, input, expected) in cases {
        let payload = json!({"hookEventName": "PreToolUse", "tool_name": tool, "tool_input": input});
        for host in ["claude", "copilot"] {
            assert_eq!(machine.hook(host, &payload).decision(), expected, "{host} {payload}");
        }
    }
}

#[test]
fn cursors_own_hook_is_never_silent() {
    let machine = Machine::new();
    for ran in [machine.shell("cursor", "ls"), machine.tool("cursor", "Task", json!({}))] {
        assert_eq!(serde_json::from_str::<Value>(&ran.out).unwrap(), json!({"permission": "allow"}));
    }
}

#[test]
fn cursor_can_ask_before_a_shell_command_and_has_several_roots() {
    let machine = Machine::new();
    let roots = [machine.path("elsewhere"), machine.path("ws")];
    let payload =
        json!({"hook_event_name": "beforeShellExecution", "workspace_roots": roots, "command": "git push"});
    assert_eq!(machine.hook("cursor", &payload).decision(), "ask");
}
