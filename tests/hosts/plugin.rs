//! The OpenCode plugin, driven by Node.js in the way that each version of the host drives it.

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

/// What becomes of a command in version 1 and in version 2.
fn outcomes(machine: &Machine, command: &str) -> Value {
    machine.run(&["install", "opencode"]);
    machine.write("ws/plugin.mjs", machine.read("home/.config/opencode/plugins/shellscope.js"));
    machine.write("ws/driver.mjs", DRIVER);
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
fn it_throws_when_the_hook_fails() {
    let machine = Machine::new();
    machine.write("ws/shellscope.toml", "[");
    let failed = outcomes(&machine, "ls");
    assert!(has(&failed[0], "shellscope.toml:1") && has(&failed[1], "shellscope.toml:1"), "{failed}");
}
