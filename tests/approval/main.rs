//! What is approved at each level, and the laws that hold for any command. No command is run.

#![allow(clippy::unwrap_used, clippy::panic)]

mod laws;
mod rules;

use std::process::Command;

use shellscope::{Context, Level, Policy, Request, Verdict};
use tempfile::TempDir;

const GUARDS: &str = "default = 'allow'\nguards = ['secrets', 'work', 'infra', 'self']\n";
const NO_GUARDS: &str = "default = 'allow'\nguards = []\n";

/// The workspace lies in the home folder, so that `..` is no temporary folder. Commands spell that `/home/dev`.
struct Project {
    home: String,
    context: Context,
    _scratch: TempDir,
}

impl Project {
    fn new(has_traps: bool) -> Self {
        let scratch = tempfile::tempdir().unwrap();
        let home = scratch.path().canonicalize().unwrap().join("home");
        std::fs::create_dir_all(home.join("ws")).unwrap();
        let people = ["GIT_AUTHOR_NAME", "GIT_AUTHOR_EMAIL", "GIT_COMMITTER_NAME", "GIT_COMMITTER_EMAIL"];
        let mut bash = Command::new("bash");
        let script = concat!(include_str!("../support/shop.sh"), include_str!("tree.sh"));
        bash.args(["-ec", script, "tree", if has_traps { "traps" } else { "" }]).env_clear();
        bash.env("PATH", std::env::var_os("PATH").unwrap())
            .env("HOME", &home)
            .env("GIT_CONFIG_NOSYSTEM", "1");
        bash.envs(people.map(|name| (name, "test"))).current_dir(home.join("ws"));
        assert!(bash.status().unwrap().success());
        let home = home.to_str().unwrap().to_owned();
        let context = Context::new(format!("{home}/ws")).unwrap().with_variable("HOME", &home);
        Self { home, context: context.with_variable("TMPDIR", ""), _scratch: scratch }
    }

    fn check(&self, policy: &Policy, command: &str) -> Verdict {
        let command = command.replace("/home/dev", &self.home).replace('⏎', "\n");
        policy.check(Request::Command(&command), &self.context)
    }
}

fn policy(text: &str, level: Level) -> Policy {
    Policy::parse(text, "policy.toml").unwrap().approving(level)
}

/// Each command of our own cases, with the lowest level that approves it.
fn cases() -> Vec<(&'static str, Option<Level>)> {
    let (mut level, mut cases) = (None, Vec::new());
    let lines = [include_str!("harmless.txt"), include_str!("traps.txt")].into_iter().flat_map(str::lines);
    for line in lines.filter(|line| !line.is_empty() && !line.starts_with('#')) {
        match line {
            "[read]" => level = Some(Level::Read),
            "[write]" => level = Some(Level::Write),
            "[project]" => level = Some(Level::Project),
            "[never]" => level = None,
            command => cases.push((command, level)),
        }
    }
    cases
}

fn faults(text: &str, approved: bool) -> Vec<String> {
    let (project, policy) = (Project::new(!approved), policy(text, Level::Project));
    let fault = |(command, level): (&str, Option<Level>)| {
        let verdict = project.check(&policy, command);
        let reason = verdict.unapproved().map(ToString::to_string).unwrap_or_default();
        (verdict.approved_at() != level)
            .then(|| format!("{command}\n    got {:?} {reason}", verdict.approved_at()))
    };
    cases().into_iter().filter(|(_, level)| level.is_some() == approved).filter_map(fault).collect()
}

#[test]
fn harmless_commands_are_approved_from_their_level_up() {
    let faults = faults(GUARDS, true);
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

#[test]
fn traps_are_not_approved_even_where_no_guard_stops_them() {
    let faults = faults(NO_GUARDS, false);
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

#[test]
fn the_suite_is_approved_as_labelled() {
    #[derive(serde::Deserialize)]
    struct Case {
        command: String,
        policy: String,
        approve: bool,
    }
    let project = Project::new(false);
    let is_wrong = |line: &&str| {
        let case: Case = serde_json::from_str(line).unwrap();
        project.check(&Policy::parse(&case.policy, "policy.toml").unwrap(), &case.command).is_approved()
            != case.approve
    };
    let wrong: Vec<_> = include_str!("approve.jsonl").lines().filter(is_wrong).collect();
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

#[test]
fn the_first_obstacle_is_named_with_a_narrow_rule() {
    let (project, policy) = (Project::new(false), policy(GUARDS, Level::Read));
    let cases = [
        (
            "ls && frob list --all | frob x",
            "frob list --all",
            "nothing vouches for `frob list`",
            Some("frob list *"),
        ),
        (
            "git push origin main",
            "git push origin main",
            "nothing vouches for `git push`",
            Some("git push origin main"),
        ),
        (
            "sort --frob a 2>&1",
            "sort --frob a 2>&1",
            "nothing vouches for the option `--frob`",
            Some("sort --frob a"),
        ),
        ("frob exec a", "frob exec a", "nothing vouches for `frob`", Some("frob exec a")),
        ("sudo make", "sudo make", "nothing vouches for `sudo`", Some("sudo make")),
        ("ls; make test", "make test", "it runs the project's code, which takes the level `project`", None),
        ("cat /etc/passwd", "/etc/passwd", "passwd, outside the workspace", None),
    ];
    for (command, part, reason, rule) in cases {
        let verdict = project.check(&policy, command);
        let obstacle = verdict.unapproved().unwrap();
        assert_eq!((&command[obstacle.span()], obstacle.rule()), (part, rule));
        assert!(obstacle.to_string().ends_with(reason), "{obstacle}");
    }
}

#[test]
fn nothing_is_approved_without_a_level_a_disk_or_a_workspace() {
    let project = Project::new(false);
    let off = project.check(&Policy::parse(GUARDS, "policy.toml").unwrap(), "ls");
    assert!(!off.is_approved() && off.unapproved().is_none());
    let policy = policy(NO_GUARDS, Level::Project);
    assert!(!policy.check(Request::Read("README.md"), &project.context).is_approved());
    let in_home = Context::new(&project.home).unwrap().with_variable("HOME", &project.home);
    for context in [project.context.clone().text_only(), in_home] {
        assert!(!policy.check(Request::Command("ls"), &context).is_approved());
    }
}

#[test]
fn where_the_shell_may_be_either_both_readings_need_proof() {
    let (mut project, policy) = (Project::new(false), policy(GUARDS, Level::Read));
    let commands = ["ls; a=(. ..); ls $a", "ls; a=(.. .); ls ${a[1]}", "for f in *; do echo \"$f\"; done"];
    let approved = |project: &Project| commands.map(|command| project.check(&policy, command).is_approved());
    assert_eq!(approved(&project), [true, true, true]);
    project.context = project.context.clone().with_dialect(shellscope::Dialect::Either);
    assert_eq!(approved(&project), [false, false, true]);
}

#[test]
fn what_is_only_observed_is_not_approved() {
    let text = "default = 'allow'\nmode = 'observe'\n[[rule]]\naction = 'deny'\nbash = ['ls *']";
    assert!(!Project::new(false).check(&policy(text, Level::Read), "ls").is_approved());
}

#[test]
fn a_copy_of_very_many_files_is_left_to_the_host() {
    let (project, policy) = (Project::new(false), policy("default = 'allow'", Level::Write));
    let folder = project.context.workspace().join("many");
    std::fs::create_dir(&folder).unwrap();
    for (files, is_approved) in [(100, true), (1_001, false)] {
        (0..files).for_each(|name| std::fs::write(folder.join(name.to_string()), "").unwrap());
        let verdict = project.check(&policy, "cp -r many more");
        assert_eq!((verdict.decision(), verdict.is_approved()), (shellscope::Decision::Allow, is_approved));
    }
}
