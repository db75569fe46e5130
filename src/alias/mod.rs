//! Equivalent spellings of an invocation or a path. Knows nothing of rules.

mod command;
mod operand;
mod path;

pub(crate) use self::command::{Alias, Speller, Wording};
pub(crate) use self::path::{Detour, Location, Roots, Spelling, detoured};
