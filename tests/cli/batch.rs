use std::io::{BufRead, BufReader, Write};

use crate::project::Project;

/// The decision and the error of each reply.
fn replies(input: impl AsRef<[u8]>) -> Vec<String> {
    let ran = Project::new().feed(&["check", "--batch"], input);
    assert_eq!((ran.status, ran.err.as_str()), (0, ""));
    let text = |field: &serde_json::Value| field.as_str().unwrap_or_default().to_owned();
    let reply = |reply: &serde_json::Value| format!("{} {}", text(&reply["decision"]), text(&reply["error"]));
    ran.json_lines().iter().map(|line| reply(line).trim_end().to_owned()).collect()
}

#[test]
fn each_request_gets_a_reply_in_its_own_directory() {
    let input = r#"{"command": "cat key.txt", "workdir": "secret"}
{"command": "cat key.txt", "note": {"any": ["thing"]}}
{"read": "key.txt", "workdir": "links/hidden"}
{"edit": ".env", "command": null}
{"command": "git push"}"#;
    assert_eq!(replies(input), ["deny", "allow", "deny", "deny", "ask"]);
}

#[test]
fn a_mark_of_byte_order_carriage_returns_and_blank_lines_change_nothing() {
    assert_eq!(
        replies("\u{FEFF}{\"read\": \".env\"}\r\n\r\n \n  {\"read\": \"a\"} \r\n\n"),
        ["deny", "allow"]
    );
}

#[test]
fn bad_lines() {
    let too_long = format!(r#"{{"command": "ls {}"}}"#, "x".repeat(1 << 20));
    let far_too_long = too_long.repeat(9);
    let too_deep = format!(r#"{{"command": {}"#, "[".repeat(100_000));
    let lines: [&[u8]; 13] = [
        b"cat .env",
        br#"["ls", null, null, null]"#,
        br#"{"command": "ls""#,
        b"{}",
        br#"{"command": "ls", "read": "a"}"#,
        br#"{"command": "cat .env", "command": "ls"}"#,
        br#"{"command": "ls", "workdir": 1}"#,
        b"{\"command\": \"ls \xff\"}",
        br#"{"read": "a\u0000"}"#,
        too_long.as_bytes(),
        far_too_long.as_bytes(),
        too_deep.as_bytes(),
        br#"{"command": "cat .env"}"#,
    ];
    snapshot!(replies(lines.join(&b'\n')).join("\n"));
}

#[test]
fn a_reply_comes_before_the_next_request() {
    let project = Project::new();
    let mut child = project.command(&["check", "--batch"]).spawn().unwrap();
    let mut replies = BufReader::new(child.stdout.take().unwrap()).lines();
    for (path, start) in [(".env", r#"{"decision":"deny""#), ("README.md", r#"{"decision":"allow""#)] {
        writeln!(child.stdin.as_ref().unwrap(), r#"{{"read": "{path}"}}"#).unwrap();
        assert!(replies.next().unwrap().unwrap().starts_with(start));
    }
    assert!(child.wait().unwrap().success());
}
