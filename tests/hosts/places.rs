//! Whose rules hold in a subfolder or a worktree.

use serde_json::json;

use crate::machine::{Machine, PROGRAM};

/// Claude Code's decision, in a session that began in one folder and has moved to another.
fn decision(machine: &Machine, start: &str, cwd: &str, command: &str) -> String {
    let mut payload = machine.shell_payload("claude", command);
    payload["cwd"] = json!(machine.path(cwd));
    let mut hook = machine.command(PROGRAM);
    hook.args(["hook", "claude"]).env("CLAUDE_PROJECT_DIR", machine.path(start));
    machine.feed(&mut hook, payload.to_string()).decision()
}

#[test]
fn a_new_repository_in_a_subfolder_sheds_no_rule() {
    let machine = Machine::new();
    machine.write("ws/public/.git/HEAD", "");
    assert_eq!(decision(&machine, "ws/public", "ws/public", "cat ../secret/key.txt"), "deny");
    assert_eq!(decision(&machine, "ws/public", "ws/public", "cat a.md"), "silent");
}

#[test]
fn a_subfolders_policy_holds_for_an_agent_that_starts_or_works_there() {
    let machine = Machine::new();
    machine.write("ws/public/shellscope.toml", "[[rule]]\naction = 'deny'\nbash = ['make *']");
    for (start, cwd) in
        [("ws/public", "ws/public"), ("ws", "ws/public"), ("ws/public", "ws"), ("ws/secret", "ws/public")]
    {
        assert_eq!(decision(&machine, start, cwd, "make"), "deny", "{start} {cwd}");
    }
    assert_eq!(decision(&machine, "ws", "ws", "make"), "silent");
}

#[test]
fn a_policy_holds_for_a_worktree_and_its_main_checkout() {
    const TREE: &str = "ws/.claude/worktrees/w";
    for is_committed in [false, true] {
        let machine = Machine::new();
        machine.write("ws/.git/worktrees/w/HEAD", "");
        machine.write(
            &format!("{TREE}/.git"),
            format!("gitdir: {}", machine.path("ws/.git/worktrees/w").display()),
        );
        machine.write(&format!("{TREE}/secret/key.txt"), "");
        if is_committed {
            machine.write(&format!("{TREE}/shellscope.toml"), machine.read("ws/shellscope.toml"));
        }
        for start in ["ws", TREE] {
            let decide = |command| decision(&machine, start, TREE, command);
            let commands = ["cat secret/key.txt", "cat ../../../secret/key.txt", "touch new.txt"];
            assert_eq!(commands.map(decide), ["deny", "deny", "silent"], "{start} {is_committed}");
        }
    }
}
