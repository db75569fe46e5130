//! Equivalent spellings of an invocation or a path. Knows nothing of rules.

use crate::{Analysis, Context, FileAccess, Invocation};

/// The spellings of an invocation besides the authored one.
pub(crate) fn of_invocation<'a>(
    _invocation: &'a Invocation,
    _analysis: &'a Analysis,
    _context: &'a Context,
) -> impl Iterator<Item = String> + 'a {
    std::iter::empty()
}

/// The authored spelling of a file's path, then its aliases.
pub(crate) fn of_file(file: &FileAccess, _analysis: &Analysis, _context: &Context) -> Vec<String> {
    vec![file.path.to_string()]
}
