//! The flags, exit codes, JSON and log of 0.1.0.

use std::fs;
use std::process::{Command, Output};

use serde_json::{Value, json};

use crate::WRITTEN;

fn run(line: &str) -> Output {
    let home = tempfile::tempdir().unwrap();
    let mut program = Command::new(env!("CARGO_BIN_EXE_shellscope"));
    program.args(shell_words::split(line).unwrap()).current_dir(WRITTEN).env_clear().env("HOME", home.path());
    program.output().unwrap()
}

fn json_of(line: &str) -> Value {
    serde_json::from_slice(&run(line).stdout).unwrap()
}

/// Fields may be added, and sentences reworded.
#[track_caller]
fn assert_holds(now: &Value, then: &Value) {
    match (now, then) {
        (_, Value::Object(fields)) => {
            for (key, value) in fields {
                assert_holds(
                    &now[key],
                    if key == "message" && now[key].is_string() { &now[key] } else { value },
                );
            }
        }
        (Value::Array(now), Value::Array(then)) if now.len() == then.len() => {
            now.iter().zip(then).for_each(|(now, then)| assert_holds(now, then));
        }
        _ => assert_eq!(now, then),
    }
}

#[test]
fn every_flag_is_still_there() {
    let request = "--read --edit --json --workspace --workdir";
    let flags = [
        ("check", &*format!("{request} --batch --policy")),
        ("explain", &format!("{request} --policy")),
        ("aliases", request),
        ("replay", "--against --all --json --policy --workspace --workdir"),
        ("lint", "--json --policy --workspace"),
        ("test", "--json --policy --workspace"),
        ("init", "--user --workspace"),
        ("install", "--project --dry-run"),
        ("uninstall", "--project --dry-run"),
        ("hook", "--policy"),
        ("doctor", "--help"),
        ("completions", "--help"),
        ("man", "--help"),
    ];
    for (subcommand, flags) in flags {
        let help = String::from_utf8(run(&format!("{subcommand} --help")).stdout).unwrap();
        flags.split(' ').for_each(|flag| assert!(help.contains(flag), "{subcommand} {flag}"));
    }
}

#[test]
fn the_same_calls_give_the_same_status_and_json() {
    for line in fs::read_to_string(format!("{WRITTEN}/calls.jsonl")).unwrap().lines() {
        let then: Value = serde_json::from_str(line).unwrap();
        let output = run(then["arguments"].as_str().unwrap());
        let printed = serde_json::from_slice::<Value>(&output.stdout).unwrap_or_default();
        assert_holds(
            &json!({ "arguments": then["arguments"], "status": output.status.code(), "output": printed }),
            &then,
        );
    }
}

#[test]
fn the_log_opens_whole() {
    let report = json_of("replay --json --policy shellscope.toml log.jsonl");
    assert_holds(
        &report,
        &json!({ "requests": 6, "allow": 1, "ask": 1, "deny": 4, "damaged": { "count": 0 } }),
    );
}
