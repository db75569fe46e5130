//! Reading a policy file's text.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::Path;
use std::sync::Arc;

use super::STARTER;
use super::tree::Fault;
use crate::Error;
use crate::limits::POLICY_BYTES;
use crate::policy::rule::Source;

impl Source {
    pub(crate) fn new(file: impl AsRef<Path>, mut text: String) -> Arc<Self> {
        if text.starts_with('\u{FEFF}') {
            text.remove(0);
        }
        Arc::new(Self { file: file.as_ref().to_owned(), text })
    }

    pub(crate) fn starter() -> Arc<Self> {
        Self::new("<starter>", STARTER.to_owned())
    }

    pub(super) fn read(file: &Path) -> Result<Arc<Self>, Error> {
        let failed = |cause: String| Error::new(cause).in_file(file, None);
        let mut bytes = Vec::new();
        let read = fs::metadata(file).and_then(|status| {
            // Opening a named pipe waits for a writer. What the shell hands over, as for `<(...)`, has one.
            let is_handed_over =
                ["/dev/fd", "/dev/stdin", "/dev/null", "/proc/self/fd"].iter().any(|it| file.starts_with(it));
            if !status.is_file() && !is_handed_over {
                return Err(io::Error::other("it is not a regular file"));
            }
            bytes.reserve(status.len().min(POLICY_BYTES as u64) as usize);
            File::open(file)?.take(POLICY_BYTES as u64 + 1).read_to_end(&mut bytes)
        });
        if read.map_err(|error| failed(format!("cannot be read: {error}")))? > POLICY_BYTES {
            return Err(failed(format!("is larger than the limit of {} MiB", POLICY_BYTES >> 20)));
        }
        let text = String::from_utf8(bytes).map_err(|_| failed("is not UTF-8; save it as UTF-8".into()))?;
        Ok(Self::new(file, text))
    }

    /// Only a file that is not there is passed over: a broken link or an unreadable file is an error.
    pub(super) fn read_if_present(file: &Path) -> Result<Option<Arc<Self>>, Error> {
        match fs::symlink_metadata(file).map_err(|error| error.kind()) {
            Err(ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(None),
            _ => Self::read(file).map(Some),
        }
    }

    pub(super) fn is_json(&self) -> bool {
        let extension = self.file.extension().unwrap_or_default().to_ascii_lowercase();
        match extension.to_str() {
            Some("json" | "jsonc") => true,
            Some("toml") => false,
            _ => self.text.trim_start().starts_with(['{', '/']),
        }
    }

    pub(super) fn error(&self, fault: Fault) -> Error {
        Error::new(fault.cause).in_file(&self.file, Some(self.line(fault.offset)))
    }
}
