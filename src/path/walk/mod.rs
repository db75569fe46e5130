//! Walks a directory as a recursive program would.

use std::fmt::Debug;
use std::sync::Arc;

use super::{AbsPath, Kind, View};
use crate::unresolved::Cause;

/// How a program descends: which links it follows and which entries it takes.
#[derive(Debug, Clone, Default)]
pub(crate) struct Descent {
    pub links: Links,
    /// An entry is taken, or entered, only if every filter agrees.
    pub filters: Vec<Arc<dyn Filter>>,
    /// The option that would keep the program away from an entry, such as `--exclude=.env`.
    pub avoid: Option<fn(&Entry) -> String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Links {
    Never,
    /// Only a link that is named as the root.
    #[default]
    Root,
    Always,
}

/// A program's own test of an entry, such as `--exclude` or an expression of `find`.
pub(crate) trait Filter: Debug + Send + Sync {
    fn admit(&self, entry: &Entry) -> Admit;
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Admit {
    /// The program may act on the entry.
    pub take: bool,
    /// The program may look inside it.
    pub enter: bool,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Entry<'a> {
    /// As the program would print it: the root as spelled, then the way down.
    pub spelled: &'a str,
    /// The way down from the root; empty for the root itself.
    pub below: &'a str,
    /// Absolute, with every link resolved that the walk followed.
    pub real: &'a str,
    /// `Link` only for a link that was not followed.
    pub kind: Kind,
    pub depth: usize,
}

/// What a visitor wants next.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Visit {
    Continue,
    /// Do not look inside this directory.
    Skip,
    Stop,
}

/// The entries that a program would reach from one root.
#[derive(Debug, Clone)]
pub(crate) struct Listing {
    /// The real directory that the program runs in.
    pub directory: AbsPath,
    /// As spelled, without unknown marks. Empty for the directory itself, printed without `./`.
    pub root: String,
    pub descent: Descent,
}

impl Listing {
    /// Visits the root and what lies below it, shallow entries first. `visit` gets each entry that is
    /// taken or about to be entered, with whether it is taken. A missing root has no entries.
    ///
    /// Fails when the disk cannot say: past a limit, or in text-only mode.
    pub fn walk(&self, _view: View, _visit: &mut dyn FnMut(&Entry, bool) -> Visit) -> Result<(), Cause> {
        Err(Cause::Disk)
    }
}
