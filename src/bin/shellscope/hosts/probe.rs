//! Trying an installed hook on a call that it must deny.

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::process::{Command, ExitStatus};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use shellscope::Decision;

use super::Host;
use super::protocol::Start;
use crate::watchdog::HOOK_TIME;

/// Denied by a policy of its own, so that the result does not depend on the user's rules. It is never run.
const COMMAND: &str = "shellscope-doctor-probe";

/// Calls a hook as its host would. The error says what the hook did instead of denying.
pub(crate) fn run(host: &Host, hook: &str, workspace: &Path) -> io::Result<()> {
    let scratch = tempfile::tempdir()?;
    let [policy, payload, out, err] =
        ["probe.toml", "payload", "out", "err"].map(|name| scratch.path().join(name));
    fs::write(&policy, format!("[[rule]]\naction = 'deny'\nbash = ['{COMMAND}']\n"))?;
    let tool = host.protocol.tools.first().map(|(name, _)| name);
    let cwd = workspace.to_string_lossy();
    let call = json!({ "cwd": cwd, "tool_name": tool, "tool_input": { "command": COMMAND } });
    fs::write(&payload, call.to_string())?;
    let script = format!("{hook} --policy {}", shell_words::quote(&policy.to_string_lossy()));
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", &script]).current_dir(workspace);
    if let Start::Variable(name) = host.protocol.start {
        shell.env(name, workspace);
    }
    let status =
        finish(shell.stdin(File::open(payload)?).stdout(File::create(&out)?).stderr(File::create(&err)?))?;
    if !status.success() {
        let message = String::from_utf8_lossy(&fs::read(err)?).into_owned();
        return Err(io::Error::other(format!("the hook failed ({status}): {}", message.trim())));
    }
    let reply = serde_json::from_slice(&fs::read(out)?).unwrap_or_default();
    if !is_like(&reply, &(host.protocol.reply)(Decision::Deny, "")) {
        return Err(io::Error::other("the hook let through a call that it had to deny"));
    }
    Ok(())
}

/// Whether a reply has all the fields of a model, in which empty text stands for any.
fn is_like(reply: &Value, model: &Value) -> bool {
    match model {
        Value::Object(fields) => fields.iter().all(|(name, model)| is_like(&reply[name], model)),
        _ => reply == model || model == "" && reply.is_string(),
    }
}

fn finish(command: &mut Command) -> io::Result<ExitStatus> {
    let mut child = command.spawn()?;
    let deadline = Instant::now() + 2 * HOOK_TIME;
    while Instant::now() < deadline {
        if let Some(status) = child.try_wait()? {
            return Ok(status);
        }
        thread::sleep(Duration::from_millis(2));
    }
    child.kill()?;
    child.wait()?;
    Err(io::Error::other("the hook did not answer in time"))
}
