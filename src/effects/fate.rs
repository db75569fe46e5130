//! What becomes of a file's contents.

use super::Role;
use crate::text::TextBuf;

/// What an access does to what the file held before.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) enum Fate {
    /// It stays, or is changed in place.
    Kept,
    /// The file is written anew, as by `>`.
    Overwritten,
    /// The file is emptied, or a copy of the path `by` takes its place. Of a tree, what has no counterpart
    /// below `by` is removed.
    Replaced {
        by: Option<TextBuf>,
    },
    /// The path goes away and nothing is lost: it is moved or packed, or the program spares an only copy.
    Moved,
    Removed,
}

impl Fate {
    pub const EMPTIED: Self = Self::Replaced { by: None };

    /// The fate that a role has unless the program says otherwise.
    pub fn of(role: Role) -> Self {
        if role == Role::Remove { Self::Removed } else { Self::Kept }
    }
}
