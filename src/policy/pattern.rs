//! The patterns of rules. None is compiled before a request needs it.

use crate::path::AbsPath;

#[derive(Debug)]
pub(crate) struct Pattern {
    /// For messages.
    pub written: String,
    pub kind: PatternKind,
    /// Holds in any letter case, on every file system.
    pub ignores_case: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum PatternKind {
    /// `*` and `?` on a whole command or path. A leading `~` or `$HOME` is the home directory.
    Wildcard {
        text: String,
        /// A final ` *` also matches nothing.
        optional_tail: bool,
    },
    /// A regular expression of valid syntax, searched for in a command.
    Regex(String),
    /// A gitignore glob below an anchor, without a leading slash. It covers all that lies below what
    /// it matches, and a final slash restricts it to directories. Empty, it is the anchor itself.
    Path { anchor: Anchor, glob: String },
    /// OpenCode's `external_directory`: a wildcard on `DIRECTORY/*`, for paths outside the workspace.
    External(String),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Anchor {
    /// At any depth, inside the workspace or outside it.
    Anywhere,
    Workspace,
    Home,
    Directory(AbsPath),
}

impl Pattern {
    pub fn new(written: impl Into<String>, kind: PatternKind, ignores_case: bool) -> Self {
        Self { written: written.into(), kind, ignores_case }
    }

    pub fn wildcard(text: &str) -> Self {
        Self::new(text, PatternKind::Wildcard { text: text.to_owned(), optional_tail: true }, false)
    }
}
