//! Requests as JSON lines.

use std::io::{self, BufRead, Read};

use serde::Deserialize;
use serde::de::DeserializeOwned;
use shellscope::{Permission, Request};

use super::input::Input;

/// Room for the longest request with every byte escaped, as in `\u001b`.
const LINE_BYTES: usize = 8 * Request::MOST_BYTES;

/// Why a line gives no request.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Damage {
    #[error("the line goes past the limit of {} MiB", LINE_BYTES >> 20)]
    TooLong,
    #[error("the line is not valid UTF-8")]
    NotUtf8,
    #[error("the line is not a JSON object")]
    NotAnObject,
    #[error("the line is not a valid request: {}", .0.to_string().replace(" at line 1 column", " at column"))]
    Json(#[from] serde_json::Error),
    #[error(r#"the line needs exactly one of "command", "read" and "edit""#)]
    NotOneRequest,
    #[error("the line was logged by a newer release of shellscope")]
    Newer,
    #[error(transparent)]
    Unusable(#[from] crate::failure::Failure),
}

/// A line that is not blank. Of one that is too long, only the start is kept.
#[derive(Debug)]
pub(crate) struct InputLine {
    /// Counted from 1.
    pub number: u64,
    pub bytes: Vec<u8>,
}

impl InputLine {
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, Damage> {
        if self.bytes.len() > LINE_BYTES {
            return Err(Damage::TooLong);
        }
        let text = str::from_utf8(self.content()).map_err(|_| Damage::NotUtf8)?;
        // serde would read a struct from an array too.
        if text.starts_with('{') { Ok(serde_json::from_str(text)?) } else { Err(Damage::NotAnObject) }
    }

    fn content(&self) -> &[u8] {
        self.bytes.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(&self.bytes).trim_ascii()
    }
}

/// The lines of a reader, in bounded memory however long they are.
pub(crate) struct Lines<R> {
    reader: R,
    number: u64,
}

impl<R: BufRead> Lines<R> {
    pub fn new(reader: R) -> Self {
        Self { reader, number: 0 }
    }

    pub fn next(&mut self) -> io::Result<Option<InputLine>> {
        loop {
            self.number += 1;
            let mut line = InputLine { number: self.number, bytes: Vec::new() };
            let length = (&mut self.reader).take(LINE_BYTES as u64 + 1).read_until(b'\n', &mut line.bytes)?;
            if length == 0 {
                return Ok(None);
            }
            if length > LINE_BYTES && !line.bytes.ends_with(b"\n") {
                self.reader.skip_until(b'\n')?;
            }
            if length > LINE_BYTES || !line.content().is_empty() {
                return Ok(Some(line));
            }
        }
    }
}

/// A line of `check --batch`. Other fields are ignored.
#[derive(Debug, Default, Deserialize)]
pub(crate) struct RequestLine {
    pub command: Option<String>,
    pub read: Option<String>,
    pub edit: Option<String>,
    pub workdir: Option<String>,
}

impl RequestLine {
    /// The request, and the directory that it starts in.
    pub fn into_parts(self) -> Result<(Input, Option<String>), Damage> {
        let input = match (self.command, self.read, self.edit) {
            (Some(command), None, None) => Input::new(Permission::Bash, command),
            (None, Some(path), None) => Input::new(Permission::Read, path),
            (None, None, Some(path)) => Input::new(Permission::Edit, path),
            _ => return Err(Damage::NotOneRequest),
        };
        Ok((input, self.workdir))
    }
}
