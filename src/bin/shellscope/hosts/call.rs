//! A host's request to its hook.

use std::env;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::approving::Approving;
use super::fields::Fields;
use super::protocol::{Protocol, Start};
use super::tool::{self, Caller, Tool};
use super::{Action, Host};
use crate::failure::Failure;
use crate::process;

/// A payload may hold a whole file that is to be written.
const PAYLOAD_BYTES: u64 = 16 << 20;

const NAME: &[&str] = &["tool_name", "toolName"];
const INPUT: &[&str] = &["tool_input", "toolArgs"];
const SESSION: &[&str] = &["session_id", "sessionId", "conversation_id"];

/// A tool call that a host is about to make.
#[derive(Debug)]
pub(crate) struct ToolCall {
    /// The host whose hook is called.
    pub(super) host: &'static Host,
    /// That of the program that calls: the host, or a guest.
    pub(super) protocol: &'static Protocol,
    pub(super) tool: String,
    /// Where the caller says that it is. Absolute.
    pub(super) cwd: PathBuf,
    /// Where the tool works. Absolute.
    pub workdir: PathBuf,
    /// The folders that the caller says it has open.
    roots: Vec<PathBuf>,
    pub(super) session: Option<String>,
    /// The OpenCode agent, which may have rules of its own.
    pub(super) agent: Option<String>,
    /// The hook can make the host prompt the user.
    pub(super) can_ask: bool,
    /// The hook can make the host skip its prompt for this call.
    pub(super) approving: Option<Approving>,
    pub actions: Vec<Action>,
}

impl ToolCall {
    /// Reads a payload. `None` for a tool that neither runs commands nor opens files.
    pub fn read(host: &'static Host, input: impl Read) -> Result<Option<Self>, Failure> {
        let call = read_payload(input).and_then(|payload| Self::parse(host, &Fields::parse(&payload)?));
        call.map_err(|error| Failure::new(format!("cannot use the payload from {host}: {error}")))
    }

    /// A call that does nothing, from the newest version of a host.
    pub(super) fn idle(host: &'static Host, cwd: &Path) -> Self {
        Self {
            host,
            protocol: &host.protocol,
            tool: String::new(),
            cwd: cwd.to_owned(),
            workdir: cwd.to_owned(),
            roots: Vec::new(),
            session: None,
            agent: None,
            can_ask: true,
            approving: None,
            actions: Vec::new(),
        }
    }

    fn parse(host: &'static Host, payload: &Fields<'_>) -> Result<Option<Self>, Failure> {
        let speakers = speakers(host, payload);
        let find = |name: &str| speakers.iter().find_map(|it| Some((*it, it.tool(name)?)));
        // An event that stands for a tool has the tool's fields among its own.
        let event = payload.optional::<String>(&["hook_event_name"])?.filter(|event| find(event).is_some());
        let is_event = event.is_some();
        let name = event.map_or_else(|| payload.required(NAME), Ok)?;
        let Some((protocol, tool)) = find(&name) else { return Ok(None) };

        let roots = match protocol.start {
            Start::Roots(field) => payload.strings(&[field])?.into_iter().map(PathBuf::from).collect(),
            _ => Vec::new(),
        };
        let cwd = match (payload.strings(&["cwd"])?.pop(), protocol.start) {
            (Some(cwd), _) => roots.first().map_or(Path::new(""), PathBuf::as_path).join(cwd),
            (None, Start::Cwd | Start::Variable(_)) => return Err(Failure::new("no `cwd`")),
            (None, _) => roots.first().cloned().map_or_else(env::current_dir, Ok)?,
        };
        if !cwd.is_absolute() {
            return Err(Failure::new("`cwd` is not an absolute path"));
        }

        let mut caller = Caller { protocol, home: process::directory("HOME"), workdir: cwd.clone() };
        let actions = match payload.optional::<String>(INPUT) {
            _ if is_event => tool.actions(payload, &mut caller)?,
            // Copilot hands over text: a bare patch, or the arguments as JSON within JSON.
            Ok(Some(text)) if text.starts_with('{') => {
                tool.actions(&Fields::parse(text.as_bytes())?, &mut caller)?
            }
            Ok(Some(text))
                if matches!(tool, Tool::Patch | Tool::Edit) && text.contains("*** Begin Patch") =>
            {
                tool::on_patch(&text, &caller)
            }
            _ => tool.actions(&payload.required(INPUT)?, &mut caller)?,
        };
        // Hosts differ in whether they drop a NUL, stop at it or fail.
        if actions.iter().any(|action| action.text.contains('\0')) {
            return Err(Failure::new("a command or path holds a NUL character"));
        }
        let is_safe =
            |it: &Approving| payload.required(INPUT).is_ok_and(|input| (it.is_safe)(payload, &input));
        Ok(Some(Self {
            host,
            protocol,
            tool: name,
            cwd,
            workdir: caller.workdir,
            roots,
            // Neither is worth blocking a call for.
            session: payload.optional(SESSION).unwrap_or_default(),
            agent: payload.optional(&["agent"]).unwrap_or_default(),
            can_ask: (protocol.can_ask)(payload),
            approving: protocol.approving.filter(|it| tool == Tool::Shell && is_safe(it)),
            actions,
        }))
    }

    /// Where the user started the host: one folder, or an editor's several.
    pub(super) fn starts(&self) -> Vec<PathBuf> {
        let mut starts = match self.protocol.start {
            Start::Cwd => Vec::new(),
            Start::Variable(name) => Vec::from_iter(process::directory(name)),
            Start::Process => Vec::from_iter(env::current_dir()),
            Start::Roots(_) => self.roots.clone(),
        };
        starts.retain(|start| start.is_absolute());
        if starts.is_empty() { vec![self.cwd.clone()] } else { starts }
    }

    /// Whether the tool itself leaves out the files that the host's own rules deny.
    pub(super) fn skips_denied_files(&self) -> bool {
        self.protocol.search.skips_denied && self.protocol.tool(&self.tool) == Some(Tool::Grep)
    }
}

/// Who may have sent a payload, the likeliest first. A guest with marks is known by them, and any
/// other by the names of its tools.
fn speakers(host: &'static Host, payload: &Fields<'_>) -> Vec<&'static Protocol> {
    let guests = host.guests.iter().copied();
    match guests.clone().find(|guest| guest.marks.iter().any(|mark| payload.has(mark))) {
        Some(guest) => vec![guest],
        None => [&host.protocol].into_iter().chain(guests.filter(|guest| guest.marks.is_empty())).collect(),
    }
}

fn read_payload(mut input: impl Read) -> Result<Vec<u8>, Failure> {
    let mut payload = Vec::with_capacity(8 << 10);
    if input.by_ref().take(PAYLOAD_BYTES + 1).read_to_end(&mut payload)? as u64 > PAYLOAD_BYTES {
        // A host that fails to write its payload may go ahead without waiting for the answer.
        io::copy(&mut input.take(16 * PAYLOAD_BYTES), &mut io::sink()).ok();
        return Err(Failure::new(format!("it goes past the limit of {} MiB", PAYLOAD_BYTES >> 20)));
    }
    Ok(payload)
}
