//! How a subcommand ends.

use std::io;
use std::path::Path;
use std::process::ExitCode;

use crate::output;

/// The exit code of a subcommand that did its job, or why it could not.
pub(crate) type Outcome = Result<ExitCode, Failure>;

/// Why a subcommand could not do its job.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Failure {
    #[error("{0}")]
    Message(String),
    #[error(transparent)]
    Library(#[from] shellscope::Error),
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl Failure {
    pub fn new(message: impl Into<String>) -> Self {
        Self::Message(message.into())
    }

    pub fn in_file(file: &Path, cause: impl std::fmt::Display) -> Self {
        Self::new(format!("{}: {cause}", file.display()))
    }

    /// Tells the user and gives exit code 2. A reader that has left, as `head` does, is no error.
    pub fn report(self) -> ExitCode {
        if matches!(&self, Self::Io(error) if error.kind() == io::ErrorKind::BrokenPipe) {
            return ExitCode::SUCCESS;
        }
        output::tell("error", &self);
        ExitCode::from(2)
    }
}
