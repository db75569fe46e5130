//! A project's tasks, followed as its shell scripts are: only definite findings count.

mod git;
mod make;
mod packages;

pub(super) use git::{note_alias, run_alias};
pub(super) use make::run_recipes;
pub(super) use packages::{run_all, run_scripts};

use super::{Inner, Reading, quoted};
use crate::text::{Text, TextBuf};

/// Commands that one call is followed into. The rest are out of sight.
const COMMANDS: usize = 256;

/// Runs one command of a task in a shell.
fn run_task<'r>(reading: &'r mut Reading, script: &Text, directory: &Text) -> Option<&'r mut Inner> {
    let inner = (reading.meaning.inner.len() < COMMANDS).then(|| reading.run_shell(script))?;
    inner.directory = (!directory.is_surely_empty()).then(|| directory.to_owned());
    inner.from_disk = true;
    Some(inner)
}

/// A command with more words, as the shell would be given them.
fn with_arguments<'w>(command: &Text, arguments: impl IntoIterator<Item = &'w Text>) -> TextBuf {
    arguments.into_iter().fold(command.to_owned(), |line, word| line + " " + quoted([word]))
}
