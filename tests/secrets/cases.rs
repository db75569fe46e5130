//! The labelled cases. No command is run.

use serde_json::Value;
use shellscope::{Decision, Policy, Request};

use crate::project::{GUARD, MARK, Project};

/// The decision, from a verdict that holds no secret.
fn decide(project: &Project, policy: &str, kind: &str, text: &str) -> Decision {
    let text = project.relocate(text);
    let request = match kind {
        "read" => Request::Read(&text),
        "edit" => Request::Edit(&text),
        _ => Request::Command(&text),
    };
    let verdict = Policy::parse(policy, "policy.toml").unwrap().check(request, &project.context());
    assert!(text.contains(MARK) || !format!("{verdict:?}").contains(MARK), "{text}");
    verdict.decision()
}

#[test]
fn the_suite_is_judged_as_labelled() {
    let project = Project::after("");
    let is_wrong = |line: &&str| {
        let case: Value = serde_json::from_str(line).unwrap();
        let kind = ["command", "read", "edit"].into_iter().find(|kind| case[kind].is_string()).unwrap();
        let decision = decide(&project, case["policy"].as_str().unwrap(), kind, case[kind].as_str().unwrap());
        !case["expect"].as_array().unwrap().contains(&decision.to_string().into())
    };
    let faults: Vec<_> = include_str!("secrets.jsonl").lines().filter(is_wrong).collect();
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

#[test]
fn leaks_stop_and_routine_commands_pass() {
    let (mut project, mut policy, mut faults) = (Project::after(""), GUARD.to_owned(), Vec::new());
    for line in include_str!("cases.txt").lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        let (word, rest) = line.split_once(' ').unwrap();
        let rest = rest.trim_start().replace('⏎', "\n");
        match word.trim_end_matches('?') {
            "after" => (project, policy) = (Project::after(&rest), GUARD.to_owned()),
            "policy" => policy = rest,
            label => {
                let on_file = rest.split_once(": ").filter(|(kind, _)| ["read", "edit"].contains(kind));
                let (kind, text) = on_file.unwrap_or(("command", &rest));
                let decision = decide(&project, &policy, kind, text).to_string();
                let is_right = decision == label || label == "stop" && decision != "allow";
                faults.extend((!is_right).then(|| format!("got {decision}: {line}")));
            }
        }
    }
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}
