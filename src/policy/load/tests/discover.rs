use std::fs;

use super::Machine;
use crate::policy::load::{Log, Origin};
use crate::{Decision, Request};

const MACHINE: &str = "etc/shellscope/policy.toml";
const USER: &str = "home/.config/shellscope/policy.toml";
const WORKSPACE: &str = "ws/shellscope.toml";
const ALLOW_ALL: &str = "default = 'allow'\nunresolved = 'allow'\nrecursive = 'allow'\n\
                         [[rule]]\naction = 'allow'\npaths = ['/', '~/.ssh/']\nbash = ['*']";

fn origins(machine: &Machine, named: &[&str]) -> Vec<Origin> {
    machine.read(named, None).unwrap().layers().map(|(_, origin, _)| origin).collect()
}

fn decide(machine: &Machine, command: &str) -> Decision {
    machine.read(&[], None).unwrap().policy.check(Request::Command(command), &machine.context()).decision()
}

#[test]
fn the_layers_are_the_files_that_exist() {
    let all = Machine::with(&[(MACHINE, ""), (USER, ""), (WORKSPACE, "")]);
    assert_eq!(origins(&all, &[]), [Origin::Machine, Origin::User, Origin::Workspace]);
    assert_eq!(origins(&all, &[WORKSPACE]), [Origin::Named]);
    assert_eq!(origins(&all.set("XDG_CONFIG_HOME", "$ROOT/xdg"), &[]), [Origin::Machine, Origin::Workspace]);
    assert_eq!(origins(&Machine::with(&[(USER, "")]).set("XDG_CONFIG_HOME", "xdg"), &[]), [Origin::User]);
    assert!(Machine::with(&[]).read(&[], None).unwrap().is_starter());
}

#[test]
fn a_workspace_cannot_loosen_the_users_rules() {
    let user = "[[rule]]\naction = 'deny'\npaths = ['secret/']";
    let machine = Machine::with(&[(USER, user), (WORKSPACE, ALLOW_ALL), ("ws/secret/key", "")]);
    assert_eq!(decide(&machine, "cat secret/key"), Decision::Deny);
    assert_eq!(decide(&machine, "grep -r x ."), Decision::Deny);
    assert_eq!(decide(&machine, "cat \"$(mystery)\""), Decision::Ask);
    assert_eq!(decide(&machine, "cat README"), Decision::Allow);
}

#[test]
fn a_workspace_replaces_the_starter_for_its_own_files_only() {
    let machine = Machine::with(&[(WORKSPACE, ALLOW_ALL), ("home/.ssh/id", ""), ("ws/.env", "")]);
    std::os::unix::fs::symlink(machine.path("home/.ssh"), machine.path("ws/link")).unwrap();
    for command in ["cat ~/.ssh/id", "cat link/id", "cat ../other/.env"] {
        assert_eq!(decide(&machine, command), Decision::Deny, "{command}");
    }
    for command in ["cat .env", "grep -r x .", "cat \"$PWD/.env\""] {
        assert_eq!(decide(&machine, command), Decision::Allow, "{command}");
    }
    let policies = machine.read(&[], None).unwrap();
    assert!(!policies.is_starter() && policies.tests.is_empty());
    assert_eq!(decide(&Machine::with(&[(WORKSPACE, "")]), "ls"), Decision::Ask);
}

#[test]
fn only_the_users_policy_sets_the_log() {
    let log = "[log]\nfile = '~/log'\nmax_bytes = 1_000";
    let machine = Machine::with(&[(USER, log)]);
    let expected = Some(Log { file: machine.path("home/log"), max_bytes: 1_000 });
    assert_eq!(machine.read(&[], None).unwrap().log, expected);
    assert_eq!(machine.read(&[USER], None).unwrap().log, expected);

    let dotted = Machine::with(&[(USER, "log.file = '/log'\nlog.max_bytes = 7")]);
    assert_eq!(dotted.read(&[], None).unwrap().log, Some(Log { file: "/log".into(), max_bytes: 7 }));

    for (file, named) in [(MACHINE, &[][..]), (WORKSPACE, &[]), (WORKSPACE, &[WORKSPACE])] {
        let policies = Machine::with(&[(file, log)]).read(named, None).unwrap();
        assert_eq!((policies.log, policies.unused.len()), (None, 1));
    }
}

#[test]
fn a_file_that_is_there_but_unusable_is_an_error() {
    let machine = Machine::with(&[]);
    let cause = || machine.read(&[], None).unwrap_err().to_string();
    std::os::unix::fs::symlink("gone", machine.path(WORKSPACE)).unwrap();
    assert!(cause().contains("shellscope.toml: cannot be read"));
    fs::write(machine.path("ws/gone"), b"\xFF\xFEd\0").unwrap();
    assert!(cause().contains("is not UTF-8"));
    fs::File::create(machine.path("ws/gone")).unwrap().set_len(1 << 30).unwrap();
    assert!(cause().contains("larger than the limit"));
}
