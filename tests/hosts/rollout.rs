//! Rolling out: all agents at once, approval, observe mode, and a program that lasts.

use std::fs;
use std::os::unix::fs::symlink;

use crate::machine::{Machine, PROGRAM};

const POLICY: &str = "home/.config/shellscope/policy.toml";

#[test]
fn without_a_host_it_takes_each_agent_that_is_there() {
    let machine = Machine::new();
    machine.run(&["install"]).assert_fails("found no agent");
    machine.write("home/.claude/settings.json", "{");
    machine.write("home/.kimi-code/config.toml", "");
    machine.write("bin/droid", "");
    let ran = machine.feed(machine.command(PROGRAM).arg("install").env("PATH", machine.path("bin")), "");
    assert!(ran.status == 2 && ran.err.contains("settings.json:1"), "{ran:?}");
    assert_eq!(ran.out.matches("is now installed").count(), 2, "{ran:?}");
    machine.write("home/.claude/settings.json", "{}");
    let ran = machine.run(&["uninstall"]);
    assert_eq!((ran.status, ran.out.matches("is now removed").count()), (0, 2), "{ran:?}");
}

#[test]
fn a_level_that_a_host_lacks_is_refused() {
    let machine = Machine::new();
    machine.run(&["install", "kimi", "--project"]).assert_fails("no hook from a project");
    machine.run(&["install", "pi", "--system", "--dry-run"]).assert_fails("no machine-wide place");
}

#[test]
fn approval_is_offered_and_set_in_the_users_policy() {
    let machine = Machine::new();
    assert!(machine.run(&["install", "claude"]).out.contains("--approve read"));
    machine.run(&["install", "codex", "--approve", "read"]).assert_fails("only in Claude Code and OpenCode");
    machine.run(&["install", "claude", "--approve", "read", "--dry-run"]);
    assert!(!machine.path(POLICY).exists());
    machine.run(&["install", "claude", "--approve", "read"]);
    let report = machine.run(&["doctor"]).out;
    assert!(report.contains("approve    read") && report.contains("secrets, work, infra, self"), "{report}");
    assert!(!machine.run(&["install", "claude"]).out.contains("--approve"));

    let own = "# Mine\r\napprove = 'read' # for now\r\n\r\n[[rule]]\r\naction = 'ask'\r\nbash = ['a']\r\n";
    machine.write(POLICY, own);
    machine.run(&["install", "claude", "--approve", "project"]);
    assert_eq!(machine.read(POLICY), own.replace("'read'", "\"project\""));
}

#[test]
fn a_hook_outlives_the_cache_that_it_was_installed_from() {
    for folder in ["cache/_npx/1/node_modules/shellscope/bin", "cache/venv/bin"] {
        let machine = Machine::new();
        machine.write("cache/venv/pyvenv.cfg", "");
        let cached = machine.path(folder).join("shellscope");
        fs::create_dir_all(machine.path(folder)).unwrap();
        // Were this process to write the copy, a child forked meanwhile could keep it busy.
        machine.feed(machine.command("/bin/cp").arg(PROGRAM).arg(&cached), "");
        symlink(&cached, machine.path("elsewhere/shellscope")).unwrap();
        machine.feed(
            machine.command(&cached).args(["install", "claude"]).env("PATH", machine.path("elsewhere")),
            "",
        );
        fs::remove_dir_all(machine.path("cache")).unwrap();
        let ran = machine.run(&["doctor"]);
        assert!(
            ran.status == 0 && ran.out.contains("/home/.local/share/shellscope/bin/shellscope hook"),
            "{ran:?}"
        );
    }
}

#[test]
fn what_a_killed_install_left_is_gone_after_the_next() {
    let machine = Machine::new();
    for verb in ["install", "install", "uninstall"] {
        machine.write("home/.claude/.settings.json.shellscope-draft", "{\"hoo");
        assert_eq!(machine.run(&[verb, "claude"]).status, 0);
        assert_eq!(fs::read_dir(machine.path("home/.claude")).unwrap().count(), 1);
    }
}

#[test]
fn an_install_that_cannot_write_leaves_the_file_as_it_was() {
    let machine = Machine::new();
    machine.write("home/.claude/settings.json", "{}");
    let mut shell = machine.command("/bin/sh");
    machine
        .feed(shell.args(["-c", "ulimit -f 0; exec \"$0\" install claude", PROGRAM]), "")
        .assert_fails("cannot write");
    assert_eq!(machine.read("home/.claude/settings.json"), "{}");
    assert_eq!(fs::read_dir(machine.path("home/.claude")).unwrap().count(), 1);
}

#[test]
fn an_observed_policy_shows_what_it_would_do() {
    let machine = Machine::new();
    let rules = "[[rule]]\naction = 'deny'\nbash = ['make *']\n[[test]]\ncommand = 'make'\nexpect = 'deny'";
    machine.write(POLICY, format!("mode = 'observe'\n{rules}"));
    machine.write("ws/past.jsonl", r#"{"command": "make"}"#);
    let checked = machine.run(&["check", "make"]);
    assert!(
        checked.status == 0 && checked.out.starts_with("allow\nobserved deny: runs `make`"),
        "{checked:?}"
    );
    assert!(machine.run(&["explain", "make"]).out.contains("this would deny"));
    assert_eq!(machine.run(&["test"]).out, "1 passed, 0 failed\n");
    assert!(machine.run(&["replay", "past.jsonl"]).out.contains("deny 1 "));
}
