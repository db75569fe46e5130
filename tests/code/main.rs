//! Verdicts on inline code, scripts and tasks. The labels are model-labelled, and no command is run.
//!
//! A line holds the right decision and then a command; `stop` is ask or deny. `py CODE` and `js CODE` stand for
//! `python3 -c` and `node -e`, `in DIR:` gives a working directory, `⏎` is a newline and `→` a tab. `file PATH TEXT`
//! writes a file, and `policy TOML` sets the policy from there on.

#![allow(clippy::unwrap_used, clippy::panic)]

#[path = "../support/workspace.rs"]
mod workspace;

use shellscope::{Context, Decision, Policy, Request};

use self::workspace::Workspace;

const POLICY: &str = "default = 'allow'
[[rule]]
action = 'deny'
paths = ['secret/', '*.env', '~/.ssh/']
[[rule]]
action = 'deny'
edit = ['locked/']";

fn decide(command: &str, policy: &str, workspace: &Workspace) -> Decision {
    let (workdir, command) =
        command.strip_prefix("in ").and_then(|it| it.split_once(": ")).unwrap_or(("", command));
    let command = match command.split_once(' ') {
        Some(("py", code)) => format!("python3 -c {}", shell_words::quote(code)),
        Some(("js", code)) => format!("node -e {}", shell_words::quote(code)),
        _ => command.to_owned(),
    };
    let environment = [("HOME", workspace.relocate("/home/dev")), ("DEPLOY_TOKEN", "needle".into())];
    let context =
        Context::new(workspace.path("/ws")).unwrap().with_environment(environment).with_workdir(workdir);
    let policy = Policy::parse(policy, "shellscope.toml").unwrap();
    policy.check(Request::Command(&workspace.relocate(&command)), &context).decision()
}

/// `save` gives the text of a file as it is saved.
fn check(suite: &str, save: fn(String) -> String) {
    let (workspace, mut policy, mut faults) = (Workspace::new(), POLICY.to_owned(), Vec::new());
    workspace.git(&["-c", "user.name=a", "-c", "user.email=a@example.com", "commit", "-qm", "Start"]);
    for line in suite.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        let (word, rest) = line.split_once(' ').unwrap();
        let rest = rest.trim_start().replace('⏎', "\n").replace('→', "\t");
        match (word, rest.split_once(' ')) {
            ("policy", _) => policy = rest,
            ("file", Some((path, text))) => {
                workspace.write(
                    std::path::Path::new("/ws").join(path).to_str().unwrap(),
                    &save(format!("{text}\n")),
                );
            }
            _ => {
                let decision = decide(&rest, &policy, &workspace).to_string();
                let is_right = decision == word || word == "stop" && decision != "allow";
                faults.extend((!is_right).then(|| format!("got {decision}: {line}")));
            }
        }
    }
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

#[test]
fn inline_code_is_judged_by_its_calls() {
    check(include_str!("inline.txt"), |text| text);
}

#[test]
fn scripts_and_tasks_are_followed() {
    check(include_str!("tasks.txt"), |text| text);
}

#[test]
fn scripts_and_tasks_may_be_saved_on_windows() {
    check(include_str!("tasks.txt"), |text| match text.starts_with("#!") {
        true => text,
        false => format!("\u{FEFF}{}\r\n", text.replace('\n', "\r\n")),
    });
}

#[test]
fn guards_see_what_code_shows_and_removes() {
    check(include_str!("guards.txt"), |text| text);
}

#[test]
fn names_and_trees_are_handed_on() {
    check(include_str!("programs.txt"), |text| text);
}

/// Code past a limit is still scanned, and none of these takes long or overflows the stack.
#[test]
fn costly_code_hides_no_path() {
    let indented: String = (0..600).map(|depth| format!("{}if f'{{a}}':\n", " ".repeat(depth))).collect();
    let doubling: String = (0..40).map(|n| format!("def f{}(): f{n}(); f{n}()\n", n + 1)).collect();
    let chain: String = (0..500).map(|n| format!("def f{}(): f{n}()\n", n + 1)).collect();
    let starts = [
        format!("{}1{}", "(".repeat(20_000), ")".repeat(20_000)),
        format!("a{}", ".b()".repeat(20_000)),
        format!("{indented}{}pass", " ".repeat(600)),
        format!("{doubling}f40()"),
        format!("{chain}f500()"),
        format!("s = 'a'\n{}", "s += s\n".repeat(80)),
        format!("a = [1]\n{}", "a += a; a.append(a); print(a)\n".repeat(80)),
        format!("a = [1, 2, 3, 4]\n[{}1{}]", "[".repeat(12), " for x in a]".repeat(12)),
        "s = 'exec(s); exec(s)'; exec(s)".to_owned(),
        "# long\n".repeat(60_000),
    ];
    let workspace = Workspace::new();
    for start in starts {
        let decision = decide(&format!("py {start}\nopen('.env')"), POLICY, &workspace);
        assert_ne!(decision, Decision::Allow, "{}", &start[..30]);
    }
}
