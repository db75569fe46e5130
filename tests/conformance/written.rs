//! Cases in a short notation, one a line: the right decision, then the command. `stop` is ask or deny,
//! `in DIR:` gives a working directory, `⏎` is a newline, and from there on `rules JSON` or `guards NAME`
//! sets the rules, and `shell NAME` the shell.

use serde_json::json;
use shellscope::{Context, Policy, Request, Rule};

use crate::cases;

fn check(suite: &str) {
    let (mut rules, mut shell) = (None, "bash");
    let mut lines = Vec::new();
    for line in suite.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        let (word, rest) = line.split_once(' ').unwrap();
        let rest = rest.trim_start();
        if word == "rules" {
            rules = Some(format!(r#""permission": {rest}"#));
            continue;
        }
        if word == "shell" {
            shell = rest;
            continue;
        }
        if word == "guards" {
            rules = Some(format!(r#""policy": "default = 'allow'\nguards = ['{rest}']""#));
            continue;
        }
        let (workdir, command) =
            rest.strip_prefix("in ").and_then(|rest| rest.split_once(": ")).unwrap_or(("", rest));
        let expect = if word == "stop" { vec!["ask", "deny"] } else { vec![word] };
        let case =
            json!({"command": command.replace('⏎', "\n"), "workdir": workdir, "shell": shell, "expect": expect}).to_string();
        lines.push(rules.as_ref().map_or(case.clone(), |rules| format!("{{{rules}, {}", &case[1..])));
    }
    cases::check(&lines.join("\n"));
}

#[test]
fn the_shell_is_followed() {
    check(include_str!("shell.txt"));
}

#[test]
fn zsh_is_followed() {
    check(include_str!("zsh.txt"));
}

#[test]
fn programs_use_their_arguments() {
    check(include_str!("programs.txt"));
}

#[test]
fn rules_meet_every_spelling() {
    check(include_str!("matching.txt"));
}

#[test]
fn rules_meet_other_names_and_other_machines() {
    check(include_str!("synonyms.txt"));
}

#[test]
fn the_guard_infra_asks_before_what_cannot_be_undone() {
    check(include_str!("infra.txt"));
}

#[test]
fn an_unresolved_ask_cites_a_rule_that_bears_on_it() {
    let rules =
        r#"{"permission": {"bash": {"*": "allow", "rm *": "deny", "git push *": "deny", "sudo *": "deny"}}}"#;
    let policy = Policy::parse(rules, "opencode.json").unwrap();
    for command in ["$(cat tool) push origin", r#"eval "git $(cat list.txt)""#] {
        let verdict = policy.check(Request::Command(command), &Context::new("/ws").unwrap().text_only());
        assert_eq!(verdict.findings()[0].rule().map(Rule::pattern), Some("git push *"), "{command}");
    }
}
