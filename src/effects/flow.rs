//! Where the contents of files and variables go.
//!
//! The analysis does not know what is protected, so it follows everything: a [`Content`] passes through
//! [`Sieve`]s into a [`Sink`]. What is only used, counted or hashed makes no flow.

use std::sync::Arc;

use super::FileAccess;
use crate::text::{Expression, TextBuf};

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Flow {
    /// An index in [`super::Effects::contents`].
    pub content: usize,
    pub sieves: Arc<[Sieve]>,
    pub sink: Sink,
}

/// Something that may be secret.
#[derive(Debug, Clone)]
pub(crate) enum Content {
    /// What a file holds, or each file that the access reaches.
    File(Box<FileAccess>),
    /// A variable that the request has not set, as the line `NAME=value`.
    Variable(Arc<str>),
    /// The output of a command that prints credentials, or that merely may.
    Credentials { command: Arc<str>, is_sure: bool },
}

/// Paths are as seen from the directory of the effect.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) enum Sink {
    /// The request's standard output or error, or the result of a file tool.
    Agent,
    File(TextBuf),
    /// The path becomes a copy, in which each file keeps its place below the root.
    Copy(TextBuf),
    Network,
    Commit,
    /// Code that is out of sight gets it.
    Unknown,
}

/// One thing that happens to some lines on their way. Dropping or reordering whole lines needs none.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Sieve {
    Search(Arc<Search>),
    Columns(Arc<Columns>),
    Replace(Arc<Replacement>),
    /// The value in the line `NAME=value`.
    Setting(Arc<str>),
    /// Only the values that are plainly credentials, and so no path or name of a program.
    Credential,
    /// Only a whole file of settings, a whole private key or a whole environment, and so no single token.
    Bulk,
    /// The text is put before the first line.
    Prefix(Arc<str>),
    /// Each line gets its file's name and a colon in front.
    FileName,
    /// Each line gets its number in front, padded to a width.
    Number {
        width: usize,
        separator: char,
    },
    /// The lines end in NUL bytes, or again in newlines.
    Pack,
    Unpack,
    /// The lines stay whole, but are joined to each other or to other text.
    Join,
    /// Anything else. Whatever is left may come out of any later sieve.
    Scramble,
}

/// Picks lines by a pattern.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Search {
    pub pattern: Expression,
    pub inverts: bool,
    pub only_matching: bool,
    /// A match may span lines.
    pub is_multiline: bool,
    /// Lines of context.
    pub before: usize,
    pub after: usize,
}

/// Picks parts of each line.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Columns {
    pub separator: Separator,
    /// The first and the last of each run of parts, counted from 1.
    pub kept: Vec<(usize, usize)>,
    /// A line without a separator is kept whole, as `cut` does.
    pub keeps_undivided: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Separator {
    /// Each character is a part.
    Nothing,
    Blanks,
    Character(char),
}

/// Replaces matches of a pattern.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Replacement {
    /// The lines that it is for.
    pub address: Option<Search>,
    pub pattern: Expression,
    /// `${1}` stands for a group and `$$` for a dollar sign.
    pub template: String,
    pub is_global: bool,
}

impl Search {
    /// Whether what it prints of one line depends on the lines around it.
    pub fn sees_neighbours(&self) -> bool {
        self.is_multiline || self.before > 0 || self.after > 0
    }
}

impl Sieve {
    pub fn lines(pattern: Expression, inverts: bool) -> Self {
        Self::Search(Search { pattern, inverts, ..Search::default() }.into())
    }

    /// Replaces the first match in each line, or every one.
    pub fn replacing(pattern: Expression, template: impl Into<String>, is_global: bool) -> Self {
        Self::Replace(Replacement { address: None, pattern, template: template.into(), is_global }.into())
    }

    /// The fields from `first` to `last`.
    pub fn fields(separator: Separator, first: usize, last: usize) -> Self {
        Self::Columns(Columns { separator, kept: vec![(first, last)], keeps_undivided: false }.into())
    }
}
