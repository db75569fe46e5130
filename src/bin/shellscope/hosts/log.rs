//! The opt-in log of hook decisions: JSON lines, in a file and its one predecessor.

use std::borrow::Cow;
use std::fs::{self, DirBuilder, File, OpenOptions, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt, PermissionsExt};
use std::path::Path;
use std::time::{SystemTime, UNIX_EPOCH};

use serde::Serialize;
use shellscope::{Decision, Guard, Log, Rule, mask_secrets};

use super::ActionKind;
use super::call::ToolCall;
use super::ruling::Judged;
use crate::output;

pub(crate) const VERSION: u32 = 1;
const OWNER_ONLY: u32 = 0o600;

/// One line of the log. It is also a request as `check --batch` takes it.
#[derive(Debug, Serialize)]
struct LogLine<'a> {
    version: u32,
    time: u64,
    host: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    session: Option<&'a str>,
    tool: &'a str,
    workspace: Cow<'a, str>,
    workdir: Cow<'a, str>,
    #[serde(flatten)]
    request: Logged<'a>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    files_only: bool,
    decision: Decision,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    approved: bool,
    /// What a policy in observe mode would have decided, if that is stricter.
    #[serde(skip_serializing_if = "Option::is_none")]
    observed: Option<Decision>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rule: Option<&'a Rule>,
    #[serde(skip_serializing_if = "Option::is_none")]
    guard: Option<&'static str>,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "lowercase")]
enum Logged<'a> {
    Command(Cow<'a, str>),
    Read(&'a str),
    Edit(&'a str),
}

impl<'a> LogLine<'a> {
    fn new(call: &'a ToolCall, workspace: &'a Path, judged: &'a Judged<'a>) -> Self {
        let Judged { action, stop, observed, .. } = judged;
        let decision = stop.as_ref().map_or(Decision::Allow, |stop| stop.decision());
        let observed = observed.as_ref().filter(|observed| observed.decision() > decision);
        let cause = observed.or(stop.as_ref());
        let masked = mask_secrets(&action.text);
        // A finding may quote the secret where a variable has put it, and nothing marks it.
        let quotable = cause.filter(|_| masked == action.text);
        Self {
            version: VERSION,
            time: SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |time| time.as_secs()),
            host: call.host.name,
            session: call.session.as_deref(),
            tool: &call.tool,
            workspace: workspace.to_string_lossy(),
            workdir: call.workdir.to_string_lossy(),
            request: match action.kind {
                ActionKind::Command | ActionKind::FilesOf => Logged::Command(masked),
                ActionKind::Read => Logged::Read(&action.text),
                ActionKind::Edit => Logged::Edit(&action.text),
            },
            files_only: action.kind == ActionKind::FilesOf,
            decision,
            approved: judged.approved.is_some(),
            observed: observed.map(|observed| observed.decision()),
            reason: quotable.map(|stop| stop.cause(call, |text| mask_secrets(text).into_owned())),
            rule: cause.and_then(|stop| stop.finding.rule()),
            guard: cause.and_then(|stop| stop.finding.guard()).map(Guard::name),
        }
    }
}

/// Adds a line for each action with one write, so that they stay whole among those of other hooks.
pub(crate) fn append(log: &Log, call: &ToolCall, workspace: &Path, actions: &[Judged<'_>]) -> io::Result<()> {
    let line = |judged| output::json_line(&LogLine::new(call, workspace, judged));
    let lines = actions.iter().map(line).collect::<io::Result<String>>()?;
    let path = &log.file;
    let length = lines.len() as u64;
    if length > log.max_bytes {
        return Err(io::ErrorKind::FileTooLarge.into());
    }
    loop {
        let mut file = open(path)?;
        file.lock()?;
        let status = file.metadata()?;
        // Another hook may have set this file aside while we waited for the lock.
        if !fs::metadata(path).is_ok_and(|current| current.ino() == status.ino()) {
            continue;
        }
        if status.len() + length <= log.max_bytes {
            // A full disk must not leave half a line for the next one to run into.
            return file
                .write_all(lines.as_bytes())
                .or_else(|error| file.set_len(status.len()).and(Err(error)));
        }
        let mut previous = path.as_os_str().to_owned();
        previous.push(".1");
        fs::rename(path, previous)?;
    }
}

/// Opens the log for appending, and makes sure that only its owner can read it.
pub(crate) fn open(path: &Path) -> io::Result<File> {
    match fs::metadata(path) {
        Ok(status) if !status.is_file() => return Err(io::Error::other("not a regular file")),
        Ok(status) if status.mode() & 0o077 != 0 => {
            fs::set_permissions(path, Permissions::from_mode(OWNER_ONLY))?;
        }
        Ok(_) => {}
        Err(_) => DirBuilder::new().recursive(true).mode(0o700).create(path.parent().unwrap_or(path))?,
    }
    OpenOptions::new().append(true).create(true).mode(OWNER_ONLY).open(path)
}
