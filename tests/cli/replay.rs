use std::fs;

use serde_json::{Value, json};

use crate::project::Project;

const REQUESTS: &str = r#"{"command": "cargo test"}
{"command": "git push"}
{"command": "cat key.txt", "workdir": "secret"}
{"command": "git push"}
{"command": "git -C src push origin main"}
{"command": "ls src
{"read": "links/key"}

{"command": "echo start\nhead \"$FILE\" \u001b[2J"}
{"note": "no request"}
{"command": "touch ran"}
"#;

fn with_requests() -> Project {
    let project = Project::new();
    project.workspace.write("/ws/past.jsonl", REQUESTS);
    project
}

fn lines(records: &[Value]) -> String {
    records.iter().map(|record| format!("{record}\n")).collect()
}

#[test]
fn report() {
    let project = with_requests();
    snapshot!(project.session(&[&["replay", "past.jsonl"]]));
    assert!(!project.workspace.path("/ws/ran").exists());
}

#[test]
fn json() {
    snapshot!(with_requests().run(&["replay", "--json", "past.jsonl"]).pretty());
}

#[test]
fn against() {
    let project = with_requests();
    let rules = "[[rule]]\naction = \"deny\"\npaths = [\"secret/\"]\n[[rule]]\naction = \"ask\"\nbash = [\"cargo *\"]\n";
    project.workspace.write("/ws/new.toml", &format!("default = \"allow\"\n{rules}"));
    project.workspace.write("/ws/one.jsonl", r#"{"command": "git push"}"#);
    snapshot!(project.session(&[
        &["replay", "--policy", "new.toml", "--against", "shellscope.toml", "past.jsonl"],
        &["replay", "--against", "shellscope.toml", "one.jsonl"],
    ]));
}

#[test]
fn errors() {
    snapshot!(with_requests().session(&[
        &["replay", "past.jsonl", "missing.jsonl"],
        &["replay", "src"],
        &["replay", "README.md"],
        &["replay", "--against", "missing.toml", "past.jsonl"],
    ]));
}

#[test]
fn claude_code_transcripts() {
    let call = |cwd, name, input: Value| {
        let content =
            json!([{"type": "text", "text": "cat .env"}, {"type": "tool_use", "name": name, "input": input}]);
        json!({"type": "assistant", "version": "2.1.0", "cwd": cwd, "message": {"content": content}})
    };
    let mut echo = call("/ws", "Bash", json!({"command": "cat .env"}));
    echo["type"] = "api-request-blob".into();
    let transcript = lines(&[
        json!({"type": "user", "cwd": "/ws", "message": {"content": "cat .env"}}),
        echo,
        call("/ws", "Bash", json!({"command": "cat key.txt"})),
        call("/ws/secret", "Bash", json!({"command": "cat ./key.txt"})),
        call("/ws", "Write", json!({"file_path": "links/dangling", "content": ""})),
        call("/ws", "Grep", json!({"pattern": "x", "path": "secret"})),
        call("/ws", "WebFetch", json!({"url": "https://example.com"})),
        call("/ws", "Bash", json!({})),
    ]);
    let project = Project::new();
    project.workspace.write("/home/dev/.claude/projects/project/session.jsonl", &transcript);
    project.workspace.write("/home/dev/.claude/projects/project/notes.md", "no transcript");
    snapshot!(project.session(&[&["replay", "/home/dev/.claude/projects"]]));
}

#[test]
fn codex_transcripts() {
    let item = |payload: Value| json!({"type": "response_item", "payload": payload});
    let call = |name, arguments: Value| {
        item(json!({"type": "function_call", "name": name, "arguments": arguments.to_string()}))
    };
    let patch = "*** Begin Patch\n*** Add File: new.env\n+A=1\n*** Delete File: ../README.md\n*** End Patch";
    let transcript = lines(&[
        json!({"type": "session_meta", "payload": {"cwd": "/ws"}}),
        call("exec_command", json!({"cmd": "cat key.txt", "workdir": "secret"})),
        call("exec_command", json!({"cmd": "cat 2024"})),
        call("update_plan", json!({"plan": []})),
        json!({"type": "turn_context", "payload": {"cwd": "/ws/secret"}}),
        call("shell", json!({"command": ["bash", "-lc", "wc 2024"]})),
        call("shell_command", json!({"command": "head 2024"})),
        item(
            json!({"type": "local_shell_call", "action": {"command": ["cat", "my notes.txt"], "working_directory": null}}),
        ),
        item(json!({"type": "function_call_output", "output": "cat .env"})),
        json!({"type": "turn_context", "payload": {"cwd": "/ws/src"}}),
        item(json!({"type": "custom_tool_call", "name": "apply_patch", "input": patch})),
    ]);
    let project = Project::new();
    project.workspace.write("/ws/plain/rollout.jsonl", &transcript);
    let report = project.run(&["replay", "--all", "plain"]);
    snapshot!(report);

    let compressed = zstd::encode_all(project.workspace.relocate(&transcript).as_bytes(), 0).unwrap();
    for folder in ["plain", "out"] {
        fs::write(project.workspace.path("/ws").join(folder).join("rollout.jsonl.zst"), &compressed).unwrap();
        assert_eq!(project.run(&["replay", "--all", folder]), report);
    }
    fs::write(project.workspace.path("/ws/cut.jsonl.zst"), &compressed[..compressed.len() / 2]).unwrap();
    let report = &project.run(&["replay", "--json", "cut.jsonl.zst", "out"]).json_lines()[0];
    assert_eq!((&report["requests"], &report["damaged"]["count"]), (&json!(8), &json!(1)));
}

#[test]
fn the_log_replays_as_the_hook_decided_from_any_directory() {
    let project = Project::without_policy();
    let policy = "default = \"allow\"\n[log]\nfile = \"~/log.jsonl\"\n\
                  [[rule]]\naction = \"deny\"\npaths = [\"./secret/\"]\n[[rule]]\naction = \"ask\"\nbash = [\"rg *\"]\n";
    project.workspace.write("/home/dev/.config/shellscope/policy.toml", policy);
    for (tool, input) in [
        ("Bash", json!({"command": "cat ../secret/2024"})),
        ("Bash", json!({"command": "rg x"})),
        ("Grep", json!({"pattern": "x"})),
    ] {
        let payload = json!({"cwd": "/ws/src", "tool_name": tool, "tool_input": input}).to_string();
        assert_eq!(project.feed(&["hook", "claude"], project.workspace.relocate(&payload)).status, 0);
    }
    let mut replay = project.command(&["replay", "log.jsonl", "-"]);
    let ran = project
        .finish(replay.current_dir(project.workspace.path("/home/dev")), br#"{"version": 2, "read": "a"}"#);
    assert!(ran.out.starts_with("3 requests: allow 1 (33.3%), ask 1 (33.3%), deny 1 (33.3%)\n"), "{ran}");
    assert!(ran.out.ends_with("-:1: the line was logged by a newer release of shellscope\n"), "{ran}");
}

#[test]
fn many_groups_fit_a_screen_and_keep_their_first_samples() {
    let project = Project::without_policy();
    let patterns: Vec<_> = (0..30).map(|index| format!("tool{index} *")).collect();
    project
        .workspace
        .write("/ws/shellscope.toml", &format!("[[rule]]\naction = \"deny\"\nbash = {patterns:?}\n"));
    let requests: Vec<_> =
        (0..3_000).map(|index| json!({"command": format!("tool{} {index}", index % 30)})).collect();
    let text = project.feed(&["replay", "-"], lines(&requests)).out;
    assert!(
        text.lines().count() <= 24 && text.contains("2,300  in 23 other groups (--all shows them)\n"),
        "{text}"
    );
    let group = &project.feed(&["replay", "--json", "-"], lines(&requests)).json_lines()[0]["groups"][0];
    let samples = group["samples"].as_array().unwrap().iter().map(|sample| sample["line"].as_u64().unwrap());
    assert_eq!(group["count"], 100);
    assert_eq!(samples.collect::<Vec<_>>(), (0..10).map(|round| 1 + 30 * round).collect::<Vec<_>>());
}
