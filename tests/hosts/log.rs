use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::thread;

use serde_json::{Value, json};

use crate::machine::{Machine, PROGRAM};

const LOG: &str = "home/state/log.jsonl";
const SETTING: &str = "[log]\nfile = \"~/state/log.jsonl\"\n";

fn logging(more: &str) -> Machine {
    let machine = Machine::new();
    machine.write("home/.config/shellscope/policy.toml", format!("{SETTING}{more}"));
    machine
}

fn lines(machine: &Machine, file: &str) -> Vec<Value> {
    machine.read(file).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn in_parallel(machine: &Machine, command: &str) {
    thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| {
                (0..5).for_each(|_| assert_eq!(machine.shell("claude", command).decision(), "silent"))
            });
        }
    });
}

#[test]
fn it_holds_a_line_for_each_request() {
    let machine = logging("");
    machine.shell("claude", "ls");
    machine.shell("codex", "git push");
    machine.tool("claude", "Write", json!({"file_path": "secret/new", "content": "not logged"}));
    machine.tool("gemini", "list_directory", json!({"dir_path": "public"}));
    let mut lines = lines(&machine, LOG);
    for line in &mut lines {
        let line = line.as_object_mut().unwrap();
        assert!(line.remove("time").unwrap().is_u64());
        assert_eq!(line.remove("version"), Some(json!(1)));
        assert_eq!(line.remove("workspace"), Some(json!(machine.path("ws"))));
        assert_eq!(line.remove("workdir"), Some(json!(machine.path("ws"))));
        assert_eq!(line.remove("session"), Some(json!("s")));
        assert_eq!(
            line.remove("rule").is_some_and(|rule| rule["line"].is_u64()),
            line["decision"] != "allow"
        );
        assert_eq!(line.remove("reason").is_some(), line["decision"] != "allow");
    }
    let expected = [
        json!({"host": "claude", "tool": "Bash", "command": "ls", "decision": "allow"}),
        json!({"host": "codex", "tool": "Bash", "command": "git push", "decision": "ask"}),
        json!({"host": "claude", "tool": "Write", "edit": "secret/new", "decision": "deny"}),
        json!({"host": "gemini", "tool": "list_directory", "command": "ls -- public", "files_only": true, "decision": "allow"}),
    ];
    assert_eq!(lines, expected);
}

#[test]
fn only_the_owner_can_read_it() {
    let machine = logging("");
    let mode_after_a_call = || {
        machine.shell("claude", "ls");
        fs::metadata(machine.path(LOG)).unwrap().permissions().mode() & 0o777
    };
    assert_eq!(mode_after_a_call(), 0o600);
    fs::set_permissions(machine.path(LOG), fs::Permissions::from_mode(0o644)).unwrap();
    assert_eq!(mode_after_a_call(), 0o600);
}

#[test]
fn a_project_cannot_turn_it_on() {
    let machine = Machine::new();
    machine.write("ws/shellscope.toml", SETTING);
    assert_eq!(machine.shell("claude", "ls").decision(), "silent");
    assert!(!machine.path(LOG).exists());
}

#[test]
fn lines_stay_whole_and_none_is_lost_when_hooks_write_at_once() {
    let machine = logging("max_bytes = 600000");
    in_parallel(&machine, &format!("echo {}", "x".repeat(20_000)));
    assert_eq!(lines(&machine, LOG).len() + lines(&machine, &format!("{LOG}.1")).len(), 40);
}

#[test]
fn it_stays_within_its_size() {
    let machine = logging("max_bytes = 1000");
    in_parallel(&machine, "ls");
    machine.shell("claude", &format!("echo {}", "x".repeat(2000)));
    assert_eq!(fs::read_dir(machine.path("home/state")).unwrap().count(), 2);
    for file in [LOG, &format!("{LOG}.1")] {
        assert!(machine.read(file).len() <= 1000 && !lines(&machine, file).is_empty());
    }
}

#[test]
fn a_log_that_cannot_be_written_changes_no_answer() {
    let machine = logging("");
    machine.write("home/state", "a file, not a directory");
    assert_eq!(machine.shell("claude", "ls").decision(), "silent");
    assert_eq!(machine.shell("claude", "git push").decision(), "ask");
    assert!(machine.run(&["doctor"]).out.contains("PROBLEM: cannot write"));
}

#[test]
fn it_holds_no_token() {
    let machine = logging("");
    let padding = "x".repeat(60);
    for command in [
        "API_TOKEN=CANARY123 git push https://me:CANARY456@example.com/a.git",
        "API_TOKEN=CANARY123; git -C . push origin -o $API_TOKEN",
        &format!("env git push {padding} --token CANARY{padding}CANARY"),
    ] {
        assert_eq!(machine.shell("claude", command).decision(), "ask");
    }
    assert!(
        lines(&machine, LOG).len() == 3 && !machine.read(LOG).contains("CANARY"),
        "{}",
        machine.read(LOG)
    );
}

#[test]
fn in_observe_mode_a_stop_is_logged_and_passes() {
    let machine = Machine::new();
    let policy = format!("mode = 'observe'\n{SETTING}[[rule]]\naction = 'deny'\nbash = ['make *']");
    machine.write("home/.config/shellscope/policy.toml", policy);
    let decisions =
        ["make", "rm shellscope.toml", "git push"].map(|it| machine.shell("claude", it).decision());
    assert_eq!(decisions, ["silent", "silent", "ask"]);
    let fields = |line: &Value| json!([line["decision"], line["observed"], line["rule"]["action"]]);
    let expected = json!([["allow", "deny", "deny"], ["allow", "ask", "ask"], ["ask", null, "ask"]]);
    assert_eq!(lines(&machine, LOG).iter().map(fields).collect::<Value>(), expected);
}

#[test]
fn a_limit_on_file_size_changes_no_answer() {
    let machine = logging("");
    let mut shell = machine.command("/bin/sh");
    shell.args(["-c", "ulimit -f 0; exec \"$0\" hook codex", PROGRAM]);
    assert_eq!(
        machine.feed(&mut shell, machine.shell_payload("codex", "git push").to_string()).decision(),
        "deny"
    );
}
