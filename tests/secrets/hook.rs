//! The guard through the built program.

use std::fs;
use std::io::Write;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::project::{MARK, Project};
use crate::scripts::{QUOTING, composed};

const USERS_POLICY: &str = "home/dev/.config/shellscope/policy.toml";
/// As `docs/policy.md` and the starter have it.
const LOG: &str = "mkdir -p ~/.config/shellscope
    printf '%s\\n' '[log]' 'file = \"~/.local/state/shellscope/log.jsonl\"' >~/.config/shellscope/policy.toml";

/// All that the program prints.
fn run(project: &Project, arguments: &[&str], variables: &[(&str, &str)], input: &str) -> String {
    let mut command = project.command(env!("CARGO_BIN_EXE_shellscope"));
    command.args(arguments).envs(variables.iter().map(|(name, value)| (name, project.relocate(value))));
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    // It may have no use for its input.
    _ = child.stdin.take().unwrap().write_all(input.as_bytes());
    let output = child.wait_with_output().unwrap();
    String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
}

fn hook(project: &Project, host: &str, tool: &str, input: Value) -> String {
    let event = if host == "gemini" { "BeforeTool" } else { "PreToolUse" };
    let payload = json!({"session_id": "s", "cwd": project.path("ws"), "hook_event_name": event, "tool_name": tool, "tool_input": input});
    run(project, &["hook", host], &[], &payload.to_string())
}

fn shell(project: &Project, command: &str) -> String {
    hook(project, "claude", "Bash", json!({"command": command}))
}

#[test]
fn no_secret_reaches_an_answer_an_explanation_the_log_or_an_error() {
    let project = Project::after(LOG);
    let mut printed = Vec::new();
    for command in composed("600..620").map(|(command, _)| command).chain(QUOTING.map(String::from)) {
        printed.push(shell(&project, &command));
        printed.extend(
            [["explain", "--"], ["check", "--json"]].map(|[a, b]| run(&project, &[a, b, &command], &[], "")),
        );
    }
    let log = project.relocate("/home/dev/.local/state/shellscope/log.jsonl");
    printed.extend([fs::read_to_string(&log).unwrap(), run(&project, &["replay", &log], &[], "")]);
    let secret = fs::read_to_string(project.path("ws/.env")).unwrap();
    for line in [
        "check --policy .env ls",
        "lint --policy .env",
        "replay .env",
        "check --batch",
        "hook claude",
        "doctor",
    ] {
        printed.push(run(&project, &line.split(' ').collect::<Vec<_>>(), &[], &secret));
    }
    assert!(printed.iter().filter(|text| text.contains("deny")).count() > 30);
    printed.iter().for_each(|text| assert!(!text.contains(MARK), "{text}"));
}

#[test]
fn a_policy_that_only_turns_on_the_log_takes_nothing_away() {
    let project = Project::after(LOG);
    assert!(shell(&project, "cat .env").contains("load it with `source .env`"));
    assert_eq!(shell(&project, "source .env && npm run dev"), "");
}

#[test]
fn a_released_policy_stays_strict_and_doctor_tells_of_the_guards() {
    let project = Project::after(LOG);
    let released = "default = 'allow'\n[[rule]]\naction = 'deny'\npaths = [\"*.env\", \".env.*\"]\n";
    fs::write(project.path(USERS_POLICY), released).unwrap();
    assert!(shell(&project, "source .env").contains("deny"));
    assert_eq!(shell(&project, "printenv"), "");
    assert!(run(&project, &["doctor"], &[], "").contains("policy.toml names no guards"));

    // In a workspace it turns no guard off.
    fs::rename(project.path(USERS_POLICY), project.path("ws/shellscope.toml")).unwrap();
    assert!(shell(&project, "source .env").contains("deny") && shell(&project, "printenv").contains("deny"));
    assert!(run(&project, &["doctor"], &[], "").contains("shellscope.toml denies every read of `.env`"));
}

#[test]
fn a_search_tool_is_settled_on_real_lines_and_told_a_glob_that_passes() {
    let project = Project::after("put a.env A_KEY=CANARY '' B=CANARY; put 'web/b, c.pem' X_KEY=CANARY");
    let tools = [
        ("claude", "Grep", "glob"),
        ("qwen", "grep_search", "glob"),
        ("gemini", "grep_search", "include_pattern"),
        ("kimi", "Grep", "glob"),
        ("droid", "Grep", "glob_pattern"),
        ("opencode", "grep", "include"),
        ("pi", "grep", "glob"),
    ];
    for (host, tool, filter) in tools {
        let search = |mut input: Value| {
            input["output_mode"] = input.get("output_mode").cloned().unwrap_or("content".into());
            hook(&project, host, tool, input)
        };
        assert_eq!(search(json!({"pattern": r"fn\s+main|TODO"})), "", "{host}");
        assert_eq!(search(json!({"pattern": "_KEY", "output_mode": "count"})), "", "{host}");
        assert_eq!(search(json!({"pattern": "^$", "path": "a.env"})), "", "{host}");
        assert!(search(json!({"pattern": "^$", "path": "a.env", "context": 1})).contains("deny"), "{host}");
        let denial = search(json!({"pattern": r"^\w_KEY"}));
        let glob = denial.split_once("with the glob `").unwrap().1.split('`').next().unwrap();
        assert_eq!(search(json!({"pattern": ".", filter: glob})), "", "{host} {glob}");
    }
}

#[test]
fn the_tokens_of_every_host_and_what_undo_saved_are_covered() {
    let project = Project::after("");
    let places = [
        ("CLAUDE_CONFIG_DIR", ".claude", ".credentials.json"),
        ("CODEX_HOME", ".codex", "auth.json"),
        ("GEMINI_CLI_HOME", "", ".gemini/oauth_creds.json"),
        ("COPILOT_HOME", ".copilot", "config.json"),
        ("XDG_DATA_HOME", ".local/share", "opencode/auth.json"),
        ("XDG_CONFIG_HOME", ".config", "cursor/auth.json"),
        ("QWEN_HOME", ".qwen", "oauth_creds.json"),
        ("KIMI_CODE_HOME", ".kimi-code", "credentials/kimi-code.json"),
        ("FACTORY_HOME_OVERRIDE", "", ".factory/auth.json"),
        ("PI_CODING_AGENT_DIR", ".pi/agent", "auth.json"),
        ("XDG_DATA_HOME", ".local/share", "kilo/auth.json"),
        ("XDG_STATE_HOME", ".local/state", "shellscope/undo/saves/a/pack"),
    ];
    for (variable, usual, file) in places {
        for (folder, variables) in
            [(format!("/home/dev/{usual}"), &[][..]), ("/tmp/moved".into(), &[(variable, "/tmp/moved")])]
        {
            let path = project.relocate(&format!("{folder}/{file}"));
            project.run(&format!("mkdir -p \"$(dirname {path})\"; echo '{{\"token\": \"{MARK}\"}}' >{path}"));
            let answer = run(&project, &["check", &format!("cat {path}")], variables, "");
            assert!(answer.starts_with("deny"), "{path}: {answer}");
        }
    }
}
