//! What each program's arguments mean. Knows nothing of the IR or of rules.
//!
//! Every word, path and stream here may hold the marks of [`crate::unknown`].

mod meaning;

pub(crate) use meaning::*;

/// What a call of a program would do. `call.words` is not empty, and the program is looked up by the
/// base name of its first word.
pub(crate) fn describe(_call: &Call) -> Meaning {
    Meaning::default()
}

/// How a command line divides into subcommand, options and operands. Also reads the words of rule
/// patterns, so it touches no disk.
pub(crate) fn form(words: &[String]) -> Form {
    Form { operands: (1..words.len()).collect(), ..Form::default() }
}
