use std::fs;

use super::Machine;
use crate::policy::load::{Log, Origin};
use crate::policy::settings::{Level, Settings};
use crate::{Decision, Request};

const MACHINE: &str = "etc/shellscope/policy.toml";
const USER: &str = "home/.config/shellscope/policy.toml";
const WORKSPACE: &str = "ws/shellscope.toml";
const ALLOW_ALL: &str = "default = 'allow'\nunresolved = 'allow'\nrecursive = 'allow'\n\
                         [[rule]]\naction = 'allow'\npaths = ['/', '~/.ssh/']\nbash = ['*']";

fn origins(machine: &Machine, named: &[&str]) -> Vec<Origin> {
    machine
        .read(named, None)
        .unwrap()
        .files
        .iter()
        .map(|(origin, _)| *origin)
        .filter(|it| *it != Origin::Starter)
        .collect()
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
fn a_workspace_lifts_secrets_for_its_own_files_only() {
    let lifts = format!("guards = []\n{ALLOW_ALL}\nread = ['./link/', './link/id', '.env']");
    let machine = Machine::with(&[(WORKSPACE, &lifts), ("home/.ssh/id", ""), ("ws/.env", "x")]);
    std::os::unix::fs::symlink(machine.path("home/.ssh"), machine.path("ws/link")).unwrap();
    for command in ["cat ~/.ssh/id", "cat link/id", "cat ../other/.env"] {
        assert_eq!(decide(&machine, command), Decision::Deny, "{command}");
    }
    for command in ["cat .env", "grep -r x .", "cat \"$PWD/.env\""] {
        assert_eq!(decide(&machine, command), Decision::Allow, "{command}");
    }
    assert_eq!(decide(&machine, "echo > shellscope.toml"), Decision::Ask);
    let policies = machine.read(&[], None).unwrap();
    assert!(!policies.is_starter() && policies.tests.is_empty());
    assert_eq!(decide(&Machine::with(&[(WORKSPACE, "")]), "ls"), Decision::Ask);
}

#[test]
fn guards_hold_until_the_user_or_the_machine_chooses() {
    use Decision::{Allow, Ask, Deny};
    let lift = |action| format!("[[rule]]\naction = '{action}'\nread = ['.env']\nbash = ['cat *']");
    let cases = [
        (USER, "[log]\nfile = '/log'".to_owned(), [Deny, Allow]),
        (MACHINE, "undo = false".to_owned(), [Deny, Allow]),
        (USER, "default = 'allow'".to_owned(), [Allow, Allow]),
        (MACHINE, "guards = ['work']".to_owned(), [Allow, Allow]),
        (USER, "default = 'ask'\nguards = ['secrets']".to_owned(), [Deny, Ask]),
        (USER, lift("allow"), [Allow, Ask]),
        (USER, format!("approve = 'read'\n{}", lift("ask")), [Ask, Allow]),
        (WORKSPACE, "default = 'allow'\nguards = []".to_owned(), [Deny, Allow]),
    ];
    for (file, text, expected) in cases {
        let machine = Machine::with(&[(file, &text), ("ws/.env", "A=b")]);
        assert_eq!(["cat .env", "ls"].map(|command| decide(&machine, command)), expected, "{file}: {text}");
    }
    let named = Machine::with(&[(USER, "guards = ['secrets']"), (WORKSPACE, ALLOW_ALL)]);
    assert_eq!(decide(&named, "cat .env"), Deny);
}

#[test]
fn a_workspace_sets_neither_approve_nor_undo_nor_mode() {
    let text = "approve = 'project'\nundo = false\nmode = 'observe'";
    let found = Machine::with(&[(WORKSPACE, text)]).read(&[], None).unwrap();
    assert_eq!((found.policy.settings, found.unused.len()), (Settings::default(), 3));
    assert!(found.policy.layers.iter().all(|layer| !layer.observes));

    let found = Machine::with(&[(MACHINE, "approve = 'write'"), (USER, text)]).read(&[], None).unwrap();
    assert_eq!(found.policy.settings, Settings { approve: Some(Level::Write), undo: false });
    let found = Machine::with(&[(MACHINE, "approve = 'off'"), (USER, text)]).read(&[], None).unwrap();
    assert_eq!(found.policy.settings.approve, None);
}

#[test]
fn an_observing_file_and_its_guards_stop_nothing() {
    let user = "mode = 'observe'\n[[rule]]\naction = 'deny'\nbash = ['cat *']";
    let workspace = "[[rule]]\naction = 'ask'\nbash = ['cat b']";
    let machine = Machine::with(&[(USER, user), (WORKSPACE, workspace), ("ws/.env", "A=b")]);
    let policy = machine.read(&[], None).unwrap().policy;
    let verdict = policy.check(Request::Command("cat .env"), &machine.context());
    let observed: Vec<_> = verdict.observed().iter().map(|it| (it.decision(), it.guard())).collect();
    assert_eq!(observed, [(Decision::Deny, None), (Decision::Deny, Some(crate::Guard::Secrets))]);
    assert_eq!([verdict.decision(), decide(&machine, "cat b")], [Decision::Allow, Decision::Ask]);
}

#[test]
fn the_caller_adds_places_to_the_guard_self() {
    let machine = Machine::with(&[(USER, "[[rule]]\naction = 'allow'\nedit = ['/opt/b']")]);
    let mut policies = machine.read(&[], None).unwrap();
    policies.protect(|| vec!["/opt/a".into(), "/opt/b".into()]);
    let guard = |path| policies.policy.check(Request::Edit(path), &machine.context()).findings()[0].guard();
    assert_eq!([guard("/opt/a"), guard("/opt/b")], [Some(crate::Guard::Itself), None]);
}

#[test]
fn every_policy_on_the_way_up_holds_from_its_own_directory() {
    let deny = |path| format!("default = 'allow'\n[[rule]]\naction = 'deny'\npaths = ['{path}']");
    let files = [("shellscope.toml", &*deny("./ws/a")), ("ws/sub/shellscope.toml", &deny("./b"))];
    let mut machine = Machine::with(&files);
    assert_eq!(["cat a", "cat sub/b"].map(|it| decide(&machine, it)), [Decision::Deny, Decision::Allow]);
    machine.start = "ws/sub";
    assert_eq!(["cat b", "cat sub/b"].map(|it| decide(&machine, it)), [Decision::Allow, Decision::Deny]);
    assert_eq!(decide(&machine.set("HOME", "$ROOT/ws"), "cat a"), Decision::Allow);
}

#[test]
fn the_main_checkouts_policy_holds_in_a_worktree() {
    let machine = Machine::with(&[
        ("main/shellscope.toml", "[[rule]]\naction = 'deny'\npaths = ['./a']"),
        ("main/.git/worktrees/ws/HEAD", ""),
    ]);
    fs::remove_dir_all(machine.path("ws/.git")).unwrap();
    fs::write(machine.path("ws/.git"), "gitdir: ../main/.git/worktrees/ws\n").unwrap();
    assert_eq!(["cat a", "cat ../main/a"].map(|it| decide(&machine, it)), [Decision::Deny; 2]);
}

#[test]
fn only_the_users_or_machines_policy_sets_the_log() {
    let log = "[log]\nfile = '~/log'\nmax_bytes = 1_000";
    let machine = Machine::with(&[(USER, log)]);
    let expected = Some(Log { file: machine.path("home/log"), max_bytes: 1_000 });
    assert_eq!(machine.read(&[], None).unwrap().log, expected);
    assert_eq!(machine.read(&[USER], None).unwrap().log, expected);

    let both = Machine::with(&[(MACHINE, "log.file = '/all'"), (USER, log)]);
    assert_eq!(both.read(&[], None).unwrap().log.unwrap().file, std::path::Path::new("/all"));

    let dotted = Machine::with(&[(USER, "log.file = '/log'\nlog.max_bytes = 7")]);
    assert_eq!(dotted.read(&[], None).unwrap().log, Some(Log { file: "/log".into(), max_bytes: 7 }));

    for (file, named) in [(WORKSPACE, &[][..]), (WORKSPACE, &[WORKSPACE])] {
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
    fs::remove_file(machine.path("ws/gone")).unwrap();
    assert!(std::process::Command::new("mkfifo").arg(machine.path("ws/gone")).status().unwrap().success());
    assert!(cause().contains("not a regular file"));
}
