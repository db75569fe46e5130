//! A hook fails closed.

use std::io::Write;

use serde_json::json;

use crate::machine::{HOSTS, Machine, PROGRAM};

#[test]
fn a_bad_payload_blocks() {
    let machine = Machine::new();
    let cases: [(&[u8], &str); 10] = [
        (b"", "not a JSON object"),
        (b"[]", "not a JSON object"),
        (b"{\"tool_name\": \"Bash\"", "not a JSON object"),
        (b"{\"tool_name\": \"B\xff\"}", "not a JSON object"),
        (b"{}", "no `tool_name`"),
        (br#"{"tool_name": "Bash", "cwd": "ws"}"#, "`cwd`"),
        (br#"{"tool_name": "Bash", "cwd": "/"}"#, "no `tool_input`"),
        (br#"{"tool_name": "Bash", "cwd": "/", "tool_input": {"command": ["ls"]}}"#, "bad `command`"),
        (br#"{"tool_name": "Bash", "cwd": "/", "tool_input": {"command": "l\u0000s"}}"#, "NUL"),
        (br#"{"tool_name": "Read", "cwd": "/", "tool_input": {}}"#, "no path"),
    ];
    for (payload, cause) in cases {
        machine.feed(machine.command(PROGRAM).args(["hook", "claude"]), payload).assert_fails(cause);
    }
}

#[test]
fn a_broken_policy_blocks() {
    let machine = Machine::new();
    machine.write("ws/shellscope.toml", "default = \"allow\"\n[[rule]\n");
    for host in HOSTS {
        machine.shell(host, "ls").assert_fails("/ws/shellscope.toml:2");
    }
}

#[test]
fn unknown_tools_and_fields_pass() {
    let machine = Machine::new();
    for host in HOSTS {
        assert_eq!(
            machine.tool(host, "mcp__db__query", json!([{"path": "secret/key.txt"}])).decision(),
            "silent"
        );
    }
    let odd = format!(r#""content": "\ud800", "deep": {}{}"#, "[".repeat(50_000), "]".repeat(50_000));
    let payload = machine.payload("claude", "Write", json!({"file_path": "a", "odd": 0})).to_string();
    let ran =
        machine.feed(machine.command(PROGRAM).args(["hook", "claude"]), payload.replace("\"odd\":0", &odd));
    assert_eq!(ran.decision(), "silent");
}

#[test]
fn a_large_file_may_be_written_but_an_oversized_payload_blocks() {
    let machine = Machine::new();
    let write = |bytes| {
        let payload = machine.payload("claude", "Write", json!({"file_path": "a", "content": "TEXT"}));
        let payload = payload.to_string().replace("TEXT", &"x".repeat(bytes));
        machine.feed(machine.command(PROGRAM).args(["hook", "claude"]), payload)
    };
    assert_eq!(write(2_000_000).decision(), "silent");
    write(50_000_000).assert_fails("limit of 16 MiB");
}

#[test]
fn a_payload_that_never_ends_blocks() {
    let machine = Machine::new();
    let mut hook = machine.command(PROGRAM).args(["hook", "codex"]).spawn().unwrap();
    let _open = hook.stdin.take();
    let output = hook.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8(output.stderr).unwrap().contains("no answer within"));
}

#[test]
fn a_deny_that_cannot_be_delivered_blocks() {
    let machine = Machine::new();
    let mut hook = machine.command(PROGRAM).args(["hook", "codex"]).spawn().unwrap();
    let payload = machine.shell_payload("codex", "git push").to_string();
    drop(hook.stdout.take());
    hook.stdin.take().unwrap().write_all(payload.as_bytes()).unwrap();
    assert_eq!(hook.wait().unwrap().code(), Some(2));
}

#[test]
fn a_signal_blocks() {
    let machine = Machine::new();
    for signal in ["HUP", "TERM", "XCPU"] {
        let mut hook = machine.command(PROGRAM).args(["hook", "codex"]).spawn().unwrap();
        // More than a pipe holds, so the hook is at work once this is written.
        let mut open = hook.stdin.take().unwrap();
        open.write_all(&vec![b' '; 2 << 20]).unwrap();
        machine.feed(machine.command("/bin/sh").args(["-c", &format!("kill -{signal} {}", hook.id())]), "");
        let output = hook.wait_with_output().unwrap();
        assert_eq!(output.status.code(), Some(2), "{signal}");
        assert!(String::from_utf8(output.stderr).unwrap().contains("a signal stopped it"));
    }
}
