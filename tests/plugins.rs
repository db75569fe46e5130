//! The plugins, driven by Node.js in the way that each host drives them.
//!
//! They need `node`, so plain `cargo test` leaves them to `cargo test --test plugins`.

#![allow(clippy::unwrap_used, clippy::panic)]

#[expect(dead_code, reason = "the tests of the hosts use the rest")]
#[path = "hosts/machine.rs"]
mod machine;

use std::env;

use serde_json::{Value, json};

use crate::machine::Machine;

const DRIVER: &str = r#"
import plugin from "./plugin.mjs";

const directory = process.cwd();
const v1 = await plugin.server({ directory });
const v2 = {};
const hook = (name, run) => { v2[name] = run; };
await plugin.setup({ location: { directory }, tool: { hook }, permission: { hook } });

async function viaV1(command) {
  await v1["tool.execute.before"]({ tool: "bash", sessionID: "s" }, { args: { command } });
  return "allow";
}
async function viaV2(command) {
  await v2["execute.before"]({ tool: "shell", id: "call", agent: "build", input: { command } });
  const event = { source: { id: "call" }, effect: "allow" };
  await v2.evaluate(event);
  return event.effect;
}
const outcomes = [];
for (const via of [viaV1, viaV2]) outcomes.push(await via(process.argv[2]).catch((error) => error.message));
console.log(JSON.stringify(outcomes));
"#;

const APPROVAL_DRIVER: &str = r#"
import plugin from "./plugin.mjs";

const hooks = {};
const hook = (name, run) => { hooks[name] = run; };
await plugin.setup({ location: { directory: process.cwd() }, tool: { hook }, permission: { hook } });

const outcomes = [];
for (const given of [{}, { action: "external_directory" }, { effect: "deny" }, { message: "Another plugin asks" }]) {
  await hooks["execute.before"]({ tool: "shell", id: "call", agent: "build", input: { command: process.argv[2] } });
  const event = { action: "shell", source: { id: "call" }, effect: "ask", ...given };
  await hooks.evaluate(event);
  outcomes.push(event.effect);
}
console.log(JSON.stringify(outcomes));
"#;

const PI_DRIVER: &str = r#"
import plugin from "./plugin.mjs";

let beforeCall;
plugin({ on: (_, run) => { beforeCall = run; } });
const outcomes = [];
for (const [hasUI, answer] of [[false, true], [true, true], [true, false]]) {
  const context = { cwd: process.cwd(), hasUI, ui: { confirm: async () => answer } };
  const result = await beforeCall({ toolName: "bash", input: { command: process.argv[2] } }, context);
  outcomes.push(result?.block ? "block" : "run");
}
console.log(JSON.stringify(outcomes));
"#;

/// What becomes of a command in OpenCode 1 and in OpenCode 2.
fn outcomes(machine: &Machine, command: &str) -> Value {
    machine.run(&["install", "opencode"]);
    drive(machine, "home/.config/opencode/plugins/shellscope.js", DRIVER, command)
}

fn drive(machine: &Machine, plugin: &str, driver: &str, command: &str) -> Value {
    machine.write("ws/plugin.mjs", machine.read(plugin));
    machine.write("ws/driver.mjs", driver);
    let mut node = machine.command("node");
    let ran = machine.feed(node.args(["driver.mjs", command]).env("PATH", env::var("PATH").unwrap()), "");
    serde_json::from_str(&ran.out).unwrap_or_else(|_| panic!("{ran:?}"))
}

fn has(outcome: &Value, text: &str) -> bool {
    outcome.as_str().unwrap().contains(text)
}

#[test]
fn it_throws_on_a_deny_and_prompts_in_version_2() {
    let machine = Machine::new();
    assert_eq!(outcomes(&machine, "ls"), json!(["allow", "allow"]));
    let denied = outcomes(&machine, "cat secret/key.txt");
    assert!(has(&denied[0], "Keys stay private") && has(&denied[1], "Keys stay private"), "{denied}");
    let asked = outcomes(&machine, "git push");
    assert!(has(&asked[0], "needs approval") && asked[1] == "ask", "{asked}");
}

#[test]
fn version_2_skips_only_the_prompt_of_the_catch_all() {
    let machine = Machine::new();
    machine.run(&["install", "opencode", "--approve", "read"]);
    machine.write("ws/opencode.json", r#"{"permission": {"bash": "ask"}}"#);
    let outcomes =
        |command| drive(&machine, "home/.config/opencode/plugins/shellscope.js", APPROVAL_DRIVER, command);
    assert_eq!(outcomes("ls public"), json!(["allow", "ask", "deny", "ask"]));
    assert_eq!(outcomes("frobnicate"), json!(["ask", "ask", "deny", "ask"]));
}

#[test]
fn it_throws_when_the_hook_fails() {
    let machine = Machine::new();
    machine.write("ws/shellscope.toml", "[");
    let failed = outcomes(&machine, "ls");
    assert!(has(&failed[0], "shellscope.toml:1") && has(&failed[1], "shellscope.toml:1"), "{failed}");
}

#[test]
fn pi_blocks_a_deny_or_a_failure_and_asks_a_user_who_is_there() {
    let machine = Machine::new();
    machine.run(&["install", "pi"]);
    let outcomes = |command| drive(&machine, "home/.pi/agent/extensions/shellscope.js", PI_DRIVER, command);
    assert_eq!(outcomes("ls"), json!(["run", "run", "run"]));
    assert_eq!(outcomes("cat secret/key.txt"), json!(["block", "block", "block"]));
    assert_eq!(outcomes("git push"), json!(["block", "run", "block"]));
    machine.write("ws/shellscope.toml", "[");
    assert_eq!(outcomes("ls"), json!(["block", "block", "block"]));
}
