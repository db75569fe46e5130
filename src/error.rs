//! The library's one error type.

use std::path::{Path, PathBuf};

/// A policy, approval list or context that cannot be used. It displays as `file:line: cause`.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{}{cause}", self.place())]
pub struct Error {
    file: Option<PathBuf>,
    line: Option<usize>,
    cause: String,
}

impl Error {
    pub(crate) fn new(cause: impl Into<String>) -> Self {
        Self { file: None, line: None, cause: cause.into() }
    }

    pub(crate) fn in_file(self, file: &Path, line: Option<usize>) -> Self {
        Self { file: Some(file.to_owned()), line, ..self }
    }

    /// The file at fault, if there is one.
    pub fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }

    /// The line at fault, counted from 1.
    pub fn line(&self) -> Option<usize> {
        self.line
    }

    fn place(&self) -> String {
        match (&self.file, self.line) {
            (Some(file), Some(line)) => format!("{}:{line}: ", file.display()),
            (Some(file), None) => format!("{}: ", file.display()),
            (None, _) => String::new(),
        }
    }
}
