//! The opt-in log of hook decisions: JSON lines, in a file and its one predecessor.

use std::fs::{self, DirBuilder, File, OpenOptions, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt, PermissionsExt};
use std::path::Path;
use std::time::{SystemTime, UNIX_EPOCH};

use serde::Serialize;

use super::call::Call;
use super::stop::Stop;
use super::{Action, Kind};
use crate::Decision;
use crate::cli::json;
use crate::policy::load::Log;

pub(crate) const VERSION: u32 = 1;
const OWNER_ONLY: u32 = 0o600;

/// One line of the log. It is also a request as `check --batch` takes it.
#[derive(Debug, Serialize)]
pub(crate) struct Entry<'a> {
    version: u32,
    time: u64,
    host: &'a str,
    tool: &'a str,
    workspace: &'a str,
    workdir: &'a str,
    #[serde(flatten)]
    request: Request<'a>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    files_only: bool,
    decision: Decision,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'a str>,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "lowercase")]
enum Request<'a> {
    Command(&'a str),
    Read(&'a str),
    Edit(&'a str),
}

impl<'a> Entry<'a> {
    pub fn new(call: &'a Call, workspace: &'a str, action: &'a Action, stop: Option<&'a Stop>) -> Self {
        Self {
            version: VERSION,
            time: SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |time| time.as_secs()),
            host: call.host.name(),
            tool: &call.tool,
            workspace,
            workdir: &call.workdir,
            request: match action.kind {
                Kind::Command | Kind::FilesOf => Request::Command(&action.text),
                Kind::Read => Request::Read(&action.text),
                Kind::Edit => Request::Edit(&action.text),
            },
            files_only: action.kind == Kind::FilesOf,
            decision: stop.map_or(Decision::Allow, |stop| stop.decision),
            reason: stop.and_then(|stop| stop.reason.lines().next()),
        }
    }
}

/// Adds entries with one write, so that they stay whole among those of other hooks.
pub(crate) fn append<'a>(log: &Log, entries: impl Iterator<Item = Entry<'a>>) -> io::Result<()> {
    let lines = entries.map(|entry| json::line(&entry)).collect::<io::Result<String>>()?;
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
