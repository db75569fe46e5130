//! What is done to a file.

use std::ops::Range;
use std::sync::Arc;

use super::{Directory, Fate, Span};
use crate::fs::walk::Descent;
use crate::fs::{AbsPath, Disk, Last, Moment};
use crate::text::TextBuf;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Role {
    /// Its contents are read. A link is followed; a directory yields nothing unless `reach` descends.
    Read,
    /// It is written, made, or has its mode or times changed. A link is followed.
    Edit,
    /// It is removed, renamed or replaced. A final link is not followed.
    Remove,
    /// Its names are listed, if it is a directory.
    List,
    /// Only its name or status is used.
    Metadata,
    /// It may be a path, handed to an unknown program or quoted in inline code.
    Mention {
        /// The program may change it as well as read it.
        may_edit: bool,
    },
}

/// How far below its path a use goes.
#[derive(Debug, Clone, Default)]
pub(crate) enum Reach {
    #[default]
    Itself,
    /// The path and all that the descent takes below it.
    Tree(Descent),
    /// The path becomes a copy of `source`: each entry taken there is written at its place here.
    Mirror { source: TextBuf, descent: Descent },
    /// Files of unknown names directly or deeper inside this directory, as when an archive is unpacked.
    Inside,
}

/// What is done to a file.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Access {
    /// Its contents are read.
    Read,
    /// It is written, made, changed or removed.
    Edit,
    /// The names in it are listed.
    List,
    /// Only its name or status is used.
    Metadata,
    /// It is handed to an unknown program or quoted in inline code, and may be no path at all.
    Mention,
}

/// One use of a path.
#[derive(Debug, Clone)]
pub struct FileAccess {
    pub(crate) role: Role,
    pub(crate) reach: Reach,
    pub(crate) fate: Fate,
    /// As the program gets it.
    pub(crate) spelled: TextBuf,
    /// `spelled` from the logical directory, by its text alone.
    pub(crate) path: AbsPath,
    pub(crate) directory: Arc<Directory>,
    pub(crate) moment: Moment,
    pub(crate) span: Span,
    /// The word of its invocation that it comes from.
    pub(crate) word: Option<usize>,
    /// The invocation that it belongs to, as an index.
    pub(crate) invocation: Option<usize>,
    pub(crate) from_disk: bool,
}

impl FileAccess {
    /// What is done to the file.
    pub fn access(&self) -> Access {
        match self.role {
            Role::Read => Access::Read,
            Role::Edit | Role::Remove => Access::Edit,
            Role::List => Access::List,
            Role::Metadata => Access::Metadata,
            Role::Mention { .. } => Access::Mention,
        }
    }

    /// The absolute path, if it is known in full. Links are not resolved, except before a `..`.
    pub fn path(&self) -> Option<&str> {
        self.path.known()
    }

    /// Whether the access goes on to files below the path.
    pub fn is_recursive(&self) -> bool {
        !matches!(self.reach, Reach::Itself)
    }

    /// The bytes of the request that it comes from.
    pub fn span(&self) -> Range<usize> {
        self.span.clone()
    }

    /// Where the path may really lead.
    pub(crate) fn targets(&self, disk: &Disk) -> Vec<AbsPath> {
        let view = disk.at(self.moment);
        view.resolve(&self.directory.real, &*view.anchored(&self.spelled), self.last())
    }

    /// The same use of another path.
    pub(crate) fn respelled(&self, spelled: TextBuf, disk: &Disk) -> Self {
        let path = disk.at(self.moment).spell(&self.directory.logical, &self.directory.real, &spelled);
        Self { spelled, path, ..self.clone() }
    }

    /// Whether it removes paths, or moves them away.
    pub(crate) fn goes_away(&self) -> bool {
        matches!(
            (&self.fate, &self.reach),
            (Fate::Removed | Fate::Moved, _) | (Fate::Replaced { .. }, Reach::Tree(_))
        )
    }

    /// Whether judging it may take a search of the disk.
    pub(crate) fn needs_walk(&self) -> bool {
        self.is_recursive() || self.path().is_none()
    }

    pub(crate) fn last(&self) -> Last {
        if self.role == Role::Remove { Last::Keep } else { Last::Follow }
    }
}
