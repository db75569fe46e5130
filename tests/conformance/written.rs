//! Cases in a short notation, one a line: the right decision, then the command. `stop` is ask or deny,
//! `in DIR:` gives a working directory, `⏎` is a newline, and `rules JSON` sets the rules from there on.

use serde_json::json;

use crate::cases;

fn check(suite: &str) {
    let mut rules = None;
    let mut lines = Vec::new();
    for line in suite.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        let (word, rest) = line.split_once(' ').unwrap();
        let rest = rest.trim_start();
        if word == "rules" {
            rules = Some(rest);
            continue;
        }
        let (workdir, command) =
            rest.strip_prefix("in ").and_then(|rest| rest.split_once(": ")).unwrap_or(("", rest));
        let expect = if word == "stop" { vec!["ask", "deny"] } else { vec![word] };
        let case =
            json!({"command": command.replace('⏎', "\n"), "workdir": workdir, "expect": expect}).to_string();
        lines.push(rules.map_or(case.clone(), |rules| format!(r#"{{"permission": {rules}, {}"#, &case[1..])));
    }
    cases::check(&lines.join("\n"));
}

#[test]
fn the_shell_is_followed() {
    check(include_str!("shell.txt"));
}

#[test]
fn programs_use_their_arguments() {
    check(include_str!("programs.txt"));
}

#[test]
fn rules_meet_every_spelling() {
    check(include_str!("matching.txt"));
}
