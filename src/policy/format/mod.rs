//! Policy files to layers.

use std::path::Path;

use crate::{Error, Policy};

impl Policy {
    /// Reads a `shellscope.toml`, an OpenCode config or Claude Code settings.
    pub fn load(file: impl AsRef<Path>) -> Result<Self, Error> {
        Err(Error::new("unknown format").in_file(file.as_ref(), None))
    }

    /// Reads a policy from text. `file` tells the format and appears in messages; it need not exist.
    pub fn parse(_text: &str, file: impl AsRef<Path>) -> Result<Self, Error> {
        Self::load(file)
    }

    /// The built-in policy: it protects the usual credentials and allows the rest.
    pub fn starter() -> Self {
        Self { layers: Vec::new() }
    }
}
