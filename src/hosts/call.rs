//! A host's request to its hook.

use std::io::{self, Read};

use serde_json::json;

use super::fields::Fields;
use super::tool::{self, Place, Tool};
use super::{Action, Host};
use crate::Error;
use crate::fs::AbsPath;
use crate::limits::PAYLOAD_BYTES;

const INPUT: &[&str] = &["tool_input", "toolArgs"];

/// A tool call that a host is about to make.
#[derive(Debug)]
pub(crate) struct Call {
    pub host: Host,
    pub tool: String,
    /// Where the host says that it is. Absolute.
    pub cwd: String,
    /// Where the tool works. Absolute.
    pub workdir: String,
    /// The OpenCode agent, which may have rules of its own.
    pub agent: Option<String>,
    /// The hook can make the host prompt the user.
    pub can_ask: bool,
    pub actions: Vec<Action>,
}

impl Call {
    /// Reads a payload. `None` for a tool that neither runs commands nor opens files.
    pub fn read(host: Host, input: impl Read, home: Option<&str>) -> Result<Option<Self>, Error> {
        let call = read_payload(input).and_then(|payload| Self::parse(host, &payload, home));
        call.map_err(|error| Error::new(format!("cannot use the payload from {host}: {error}")))
    }

    fn parse(host: Host, payload: &[u8], home: Option<&str>) -> Result<Option<Self>, Error> {
        let payload = Fields::parse(payload)?;
        let name: String = payload.required(&["tool_name", "toolName"])?;
        let Some(tool) = host.tool(&name) else { return Ok(None) };
        let cwd: String = payload.required(&["cwd"])?;
        if !cwd.starts_with('/') {
            return Err(Error::new("`cwd` is not an absolute path"));
        }
        let mut place = Place { host, home: home.and_then(AbsPath::new), workdir: cwd.clone() };
        let actions = match payload.optional::<String>(INPUT) {
            // Copilot hands over text: a bare patch, or the arguments as JSON within JSON.
            Ok(Some(text)) if text.starts_with('{') => {
                tool.actions(&Fields::parse(text.as_bytes())?, &mut place)?
            }
            Ok(Some(text))
                if matches!(tool, Tool::Patch | Tool::Edit) && text.contains("*** Begin Patch") =>
            {
                tool::on_patch(&text, &place)
            }
            _ => tool.actions(&payload.required(INPUT)?, &mut place)?,
        };
        // Hosts differ in whether they drop a NUL, stop at it or fail.
        if actions.iter().any(|action| action.text.contains('\0')) {
            return Err(Error::new("a command or path holds a NUL character"));
        }
        let (agent, can_ask) = match host {
            Host::Claude | Host::Copilot => (None, true),
            Host::Codex | Host::Gemini => (None, false),
            Host::Opencode => (payload.optional(&["agent"])?, payload.optional(&["can_ask"])? == Some(true)),
        };
        Ok(Some(Self { host, tool: name, cwd, workdir: place.workdir, agent, can_ask, actions }))
    }

    /// Whether the tool itself leaves out the files that the host's own rules deny.
    pub(super) fn skips_denied_files(&self) -> bool {
        self.host == Host::Claude && self.host.tool(&self.tool) == Some(Tool::Grep)
    }
}

fn read_payload(mut input: impl Read) -> Result<Vec<u8>, Error> {
    let mut payload = Vec::with_capacity(8 << 10);
    let read = input.by_ref().take(PAYLOAD_BYTES + 1).read_to_end(&mut payload);
    if read.map_err(|error| Error::new(error.to_string()))? as u64 > PAYLOAD_BYTES {
        // A host that fails to write its payload may go ahead without waiting for the answer.
        io::copy(&mut input.take(16 * PAYLOAD_BYTES), &mut io::sink()).ok();
        return Err(Error::new(format!("it goes past the limit of {} MiB", PAYLOAD_BYTES >> 20)));
    }
    Ok(payload)
}

/// The payload with which a host announces a shell command.
pub(crate) fn shell_payload(host: Host, cwd: &str, command: &str) -> String {
    let tool = host.tools().iter().find(|(_, tool)| *tool == Tool::Shell).map(|(name, _)| name);
    let input = json!({ "command": command });
    match host {
        Host::Copilot => json!({ "cwd": cwd, "toolName": tool, "toolArgs": input }),
        _ => json!({ "hook_event_name": host.event(), "cwd": cwd, "tool_name": tool, "tool_input": input }),
    }
    .to_string()
}
