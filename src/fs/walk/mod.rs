//! Walks a directory as a recursive program would.

mod children;
mod ignores;
mod index;
#[cfg(test)]
pub(crate) mod tests;
mod walker;

use std::fmt;
use std::path::Path;
use std::sync::Arc;

pub(crate) use ignores::{GitFiles, IgnoreFiles, matcher};
pub(crate) use index::Tracked;

use super::system::{FileStatus, FileSystem};
use super::{AbsPath, Kind, View};
use crate::effects::Cause;
use crate::text::{Expression, Text, TextBuf};

/// How a program descends: which links it follows and which entries it takes.
#[derive(Debug, Clone, Default)]
pub(crate) struct Descent {
    pub links: Links,
    /// An entry is taken, or entered, only if every filter agrees.
    pub filters: Vec<Arc<dyn Filter>>,
    /// The files that `WalkEntry::ignored` and `WalkEntry::tracked` come from. Filters draw the conclusions.
    pub ignore_files: Option<Arc<IgnoreFiles>>,
    /// The option that would keep the program away from an entry, such as `--exclude=.env`.
    pub avoid: Option<fn(&WalkEntry) -> String>,
    /// The program takes only the files in which a line matches. A walk opens no file, and so does not heed that.
    pub holding: Option<Expression>,
}

impl Descent {
    pub fn new(links: Links) -> Self {
        Self { links, ..Self::default() }
    }

    #[must_use]
    pub fn with(mut self, filter: impl Fn(&WalkEntry) -> Admit + Send + Sync + 'static) -> Self {
        self.filters.push(Arc::new(filter));
        self
    }

    #[must_use]
    pub fn avoided_by(self, avoid: fn(&WalkEntry) -> String) -> Self {
        Self { avoid: Some(avoid), ..self }
    }

    #[must_use]
    pub fn reading(self, files: IgnoreFiles) -> Self {
        Self { ignore_files: Some(Arc::new(files)), ..self }
    }

    fn admit(&self, entry: &WalkEntry) -> Admit {
        self.filters.iter().fold(Admit::ALL, |so_far, filter| {
            let admit = if so_far == Admit::NONE { so_far } else { filter.admit(entry) };
            Admit { take: so_far.take && admit.take, enter: so_far.enter && admit.enter }
        })
    }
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
pub(crate) trait Filter: Send + Sync {
    fn admit(&self, entry: &WalkEntry) -> Admit;
}

impl<F: Fn(&WalkEntry) -> Admit + Send + Sync> Filter for F {
    fn admit(&self, entry: &WalkEntry) -> Admit {
        self(entry)
    }
}

impl fmt::Debug for dyn Filter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Filter")
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Admit {
    /// The program may act on the entry.
    pub take: bool,
    /// The program may look inside it.
    pub enter: bool,
}

impl Admit {
    pub const ALL: Self = Self::both(true);
    pub const NONE: Self = Self::both(false);

    pub const fn both(admitted: bool) -> Self {
        Self { take: admitted, enter: admitted }
    }

    /// For a test that does not keep the program out of directories.
    pub const fn take(take: bool) -> Self {
        Self { take, enter: true }
    }
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct WalkEntry<'a> {
    /// As the program would print it: the root as spelled, then the way down.
    pub spelled: &'a Text,
    /// The way down from the root; empty for the root itself.
    pub below: &'a Text,
    /// Absolute, with every link resolved that the walk followed.
    pub real: &'a Text,
    /// `Link` only for a link that was not followed.
    pub kind: Kind,
    pub depth: usize,
    /// What the ignore files say, if anything: `Some(false)` is an exception made with `!`.
    pub ignored: Option<bool>,
    pub tracked: Tracked,
    /// The command itself may have made or changed it.
    pub changed: bool,
    pub system: &'a dyn FileSystem,
    /// The real path as the system spells it, where that is not `real`: some name in it is not UTF-8.
    pub bytes: Option<&'a Path>,
}

impl WalkEntry<'_> {
    pub fn name(&self) -> &Text {
        self.spelled.base_name()
    }

    pub fn system_path(&self) -> &Path {
        self.bytes.unwrap_or(self.real.as_path())
    }

    pub fn is_directory(&self) -> bool {
        self.kind == Kind::Directory
    }

    /// Its size, times and mode, unless the command may have changed them. Costs a system call.
    pub fn status(&self) -> Option<FileStatus> {
        (!self.changed).then(|| self.system.status(self.real.as_path()).ok())?
    }

    /// Whether it is an empty file or directory, if that is known.
    pub fn is_empty(&self) -> Option<bool> {
        match self.kind {
            Kind::Directory if !self.changed => {
                Some(self.system.entries(self.real.as_path()).ok()?.next().is_none())
            }
            _ => self.status().map(|status| Kind::from(status.kind) == Kind::File && status.bytes == 0),
        }
    }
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
    /// As spelled, without holes. Empty for the directory itself, printed without `./`.
    pub root: TextBuf,
    pub descent: Descent,
}

impl Listing {
    /// Visits the root and what lies below it, shallow entries first. `visit` gets each entry that is
    /// taken or about to be entered, with whether it is taken. A missing root has no entries.
    ///
    /// Fails when the disk cannot say: past a limit, or in text-only mode.
    pub fn walk(&self, view: View, visit: &mut dyn FnMut(&WalkEntry, bool) -> Visit) -> Result<(), Cause> {
        walker::walk(self, view, visit)
    }

    /// Whether the root is there, and the filters keep the program from acting on it.
    pub fn spares_root(&self, view: View) -> bool {
        let is_taken = |listing: &Self| {
            let mut is_taken = false;
            let mut visit = |_: &WalkEntry, taken: bool| {
                is_taken |= taken;
                Visit::Skip
            };
            listing.walk(view, &mut visit).map(|()| is_taken)
        };
        let unfiltered = || Self { descent: Descent::new(self.descent.links), ..self.clone() };
        is_taken(self) == Ok(false) && is_taken(&unfiltered()) == Ok(true)
    }
}
