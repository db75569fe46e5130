//! Equivalent spellings of an invocation or a path. Knows nothing of rules.

mod command;
mod path;

pub(crate) use self::command::{Alias, Speller};
pub(crate) use self::path::{Detour, Location, Roots, Spelling, detoured};
