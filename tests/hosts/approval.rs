//! Where the hook says yes, and where it must not.

use serde_json::{Value, json};

use crate::machine::{HOSTS, Machine};

fn approving(level: &str) -> Machine {
    let machine = Machine::new();
    assert_eq!(machine.run(&["install", "claude", "--approve", level]).status, 0);
    machine
}

/// With the fields by which Claude Code and our plugin in OpenCode 2 are known.
fn payload(machine: &Machine, host: &str, command: &str) -> Value {
    let mut payload = machine.shell_payload(host, command);
    payload["permission_mode"] = "default".into();
    payload["can_ask"] = true.into();
    payload["can_approve"] = true.into();
    payload
}

fn decisions<const N: usize>(machine: &Machine, host: &str, commands: [&str; N]) -> [String; N] {
    commands.map(|command| machine.hook(host, &payload(machine, host, command)).decision())
}

#[test]
fn claude_code_is_told_yes_up_to_the_level() {
    let commands =
        ["ls public | wc -l", "touch new", "make test", "frobnicate", "git push", "cat secret/key.txt"];
    let answers = |level| decisions(&approving(level), "claude", commands).join(" ");
    assert_eq!(answers("off"), "silent silent silent silent ask deny");
    assert_eq!(answers("read"), "allow silent silent silent ask deny");
    assert_eq!(answers("write"), "allow allow silent silent ask deny");
    assert_eq!(answers("project"), "allow allow allow silent ask deny");
}

#[test]
fn no_other_host_is_told_yes() {
    let machine = approving("read");
    machine.write("ws/opencode.json", r#"{"permission": {"bash": "ask"}}"#);
    machine.write("ws/kilo.json", r#"{"permission": {"bash": "ask"}}"#);
    let told: Vec<_> =
        HOSTS.into_iter().filter(|host| decisions(&machine, host, ["ls"]) == ["allow"]).collect();
    assert_eq!(told, ["claude", "opencode"]);
    // Copilot as a guest of Claude Code's hook, and OpenCode 1.
    assert_eq!(
        [machine.shell("claude", "ls").decision(), machine.shell("opencode", "ls").decision()],
        ["silent"; 2]
    );
    assert_eq!(machine.hook("claude", &payload(&machine, "cursor", "ls")).decision(), "silent");
}

#[test]
fn a_call_that_leaves_the_sandbox_is_left_to_the_host() {
    let machine = approving("read");
    let decision = |change: &dyn Fn(&mut Value)| {
        let mut payload = payload(&machine, "claude", "ls");
        change(&mut payload);
        machine.hook("claude", &payload).decision()
    };
    for (value, expected) in [(json!(true), "silent"), (json!("true"), "silent"), (json!(false), "allow")] {
        assert_eq!(decision(&|it| it["tool_input"]["dangerouslyDisableSandbox"] = value.clone()), expected);
    }
    assert_eq!(decision(&|it| it["hook_event_name"] = "PermissionRequest".into()), "silent");
    assert_eq!(decision(&|it| it["tool_name"] = "Monitor".into()), "silent");
}

#[test]
fn claude_codes_allows_vouch_and_its_asks_stay() {
    let machine = approving("read");
    let rules =
        json!({"permissions": {"allow": ["Bash(npm test)", "Bash(frob list:*)"], "ask": ["Bash(wc:*)"]}});
    machine.write("ws/.claude/settings.local.json", rules.to_string());
    let commands =
        ["cd public && npm test | tail", "frob list -a", "npm test > out", "npm run x", "ls | wc -l"];
    assert_eq!(decisions(&machine, "claude", commands), ["allow", "allow", "silent", "silent", "ask"]);
}

#[test]
fn a_workspaces_policy_neither_approves_nor_vouches() {
    let machine = Machine::new();
    machine.write("ws/shellscope.toml", "[[rule]]\naction = 'allow'\nbash = ['frob *']");
    machine.run(&["install", "claude", "--approve", "read"]);
    assert_eq!(decisions(&machine, "claude", ["frob", "ls"]), ["silent", "allow"]);

    let machine = Machine::new();
    machine.write("ws/shellscope.toml", "approve = 'project'");
    assert!(!machine.hook("claude", &payload(&machine, "claude", "ls")).out.contains("allow"));
}

#[test]
fn in_opencode_only_the_catch_all_is_answered() {
    let commands =
        ["ls", "sh -c ls", "wc -l public/a.md", "/usr/bin/wc public/a.md", "frob | head", "ls /tmp"];
    let approved = |permission: &str| {
        let machine = approving("read");
        machine.write("ws/opencode.json", format!(r#"{{"permission": {permission}}}"#));
        decisions(&machine, "opencode", commands).map(|decision| u8::from(decision == "allow"))
    };
    assert_eq!(approved("{}"), [0; 6]);
    assert_eq!(approved(r#"{"bash": "ask"}"#), [1, 1, 1, 1, 0, 1]);
    assert_eq!(approved(r#"{"bash": {"*": "ask", "wc *": "ask", "frob": "allow"}}"#), [1, 1, 0, 0, 1, 1]);
    assert_eq!(approved(r#"{"bash": {"frob": "allow", "*": "ask"}}"#), [1, 1, 1, 1, 0, 1]);
    assert_eq!(approved(r#""ask""#), [1, 1, 1, 1, 0, 1]);
}

#[test]
fn nothing_is_approved_in_another_project() {
    let machine = approving("project");
    machine.write("elsewhere/.git/HEAD", "");
    let mut payload = payload(&machine, "claude", "make test");
    payload["cwd"] = json!(machine.path("elsewhere"));
    let mut hook = machine.command(crate::machine::PROGRAM);
    hook.args(["hook", "claude"]).env("CLAUDE_PROJECT_DIR", machine.path("ws"));
    assert_eq!(machine.feed(&mut hook, payload.to_string()).decision(), "silent");
}

#[test]
fn doctor_shows_the_level() {
    let report: Value = serde_json::from_str(&approving("write").run(&["doctor", "--json"]).out).unwrap();
    assert_eq!(report["approve"], "write");
}
