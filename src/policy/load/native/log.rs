//! `[log]`: where the hook records its decisions.

use std::path::{Path, PathBuf};

use super::Table;
use crate::policy::load::tree::{Fault, Node, Value};

const DEFAULT_BYTES: u64 = 10_000_000;

/// Where a policy wants decisions recorded.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Log {
    /// An absolute path.
    pub file: PathBuf,
    /// The size at which a new file is begun.
    pub max_bytes: u64,
}

/// A log whose path may start with `~/`.
pub(in crate::policy::load) struct WrittenLog(Log);

impl WrittenLog {
    pub(super) fn read(node: &Node) -> Result<Self, Fault> {
        let file = Table::of(node, &["file", "max_bytes"])?.required("file")?;
        let path = file.text()?;
        if !path.starts_with('/') && !path.starts_with("~/") {
            return Err(Fault::new(&file.span, "the log's path must start with `/` or `~/`"));
        }
        let max_bytes = match node.get("max_bytes") {
            None => DEFAULT_BYTES,
            Some(Node { value: Value::Count(bytes @ 1..), .. }) => *bytes,
            Some(node) => return Err(Fault::new(&node.span, "`max_bytes` must be a whole number above 0")),
        };
        Ok(Self(Log { file: path.into(), max_bytes }))
    }

    pub fn resolve(self, home: Option<&Path>) -> Option<Log> {
        match self.0.file.strip_prefix("~") {
            Ok(below) => Some(Log { file: home?.join(below), ..self.0 }),
            Err(_) => Some(self.0),
        }
    }
}
