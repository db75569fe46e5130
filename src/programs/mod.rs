//! What each program's arguments mean. Knows nothing of the IR or of rules.
//!
//! [`catalogue`] and [`walkers`] declare the programs in the notation of [`entry`]. [`line`] parses a command
//! line by an entry, and [`reading`] turns the result into a [`Meaning`].
//!
//! Every word, path and stream here is a [`Text`], which may have holes.

mod catalogue;
mod code;
mod entry;
mod escapes;
mod fates;
mod flows;
mod line;
mod meaning;
mod mention;
mod reading;
mod scripts;
mod setup;
mod shebang;
mod synonyms;
mod tasks;
#[cfg(test)]
mod testing;
mod traits;
mod vouch;
mod walkers;

pub(crate) use catalogue::patched_paths;
use entry::Entry;
pub(crate) use flows::{Inlet, Outlet, Passage};
use line::Line;
pub(crate) use meaning::*;
use reading::Reading;
pub(crate) use shebang::{interpreter, interpreter_words, is_shell_script};
pub(crate) use synonyms::{Earlier, RemoteCommand, Synonyms, synonyms, usual_pattern, whole_input};
pub(crate) use traits::*;
pub(crate) use vouch::{reading_variable, setting_variable};

use crate::effects::{Reach, Role};
use crate::text::{Text, TextBuf, text};

/// What a call of a program would do. `call.words` is not empty, and the program is looked up by the
/// base name of its first word.
pub(crate) fn describe(call: &Call) -> Meaning {
    let reading = Reading::new(call);
    let set_up = call.wants_output.then(|| setup::output(&reading.line)).flatten();
    let meaning = reading.finish();
    Meaning { output: set_up.or(meaning.output), ..meaning }
}

/// The same for a program that is the local file at `path`, and so may be a script in another language.
pub(crate) fn describe_local(call: &Call, path: &Text) -> Meaning {
    let mut reading = Reading::new(call);
    code::run_by_name(&mut reading, path);
    reading.finish()
}

/// How a command line divides into subcommand, options and operands. Also reads the words of rule
/// patterns, so it touches no disk.
pub(crate) fn form(words: &[TextBuf]) -> Form {
    Line::parse(words).into_form()
}

/// Words as a shell must be given them.
fn quoted<'a>(words: impl IntoIterator<Item = &'a Text>) -> TextBuf {
    let quoted = |word: &Text| match word.known() {
        Some(known) => shell_words::quote(known).as_ref().into(),
        None => text!("'{}'", word.replace('\'', r"'\''")),
    };
    TextBuf::join(words.into_iter().map(quoted), " ")
}

/// The entry of a program, or of a subcommand such as `git push`.
fn find(name: &str) -> Option<Entry> {
    catalogue::find(name).or_else(|| walkers::find(name))
}
