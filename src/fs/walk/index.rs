//! Which entries of a walk git tracks.

use std::path::Path;
use std::sync::Arc;

use super::{WalkEntry, children};
use crate::fs::git::{Checkout, Stamp};
use crate::fs::{AbsPath, View};

/// Whether git tracks a file, or anything below a directory.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Tracked {
    No,
    Maybe,
    /// It is the top of a submodule.
    Submodule,
    /// With the file's stamp when git last looked.
    Yes(Stamp),
}

impl WalkEntry<'_> {
    /// Whether git would find it as it left it, and so have no need to read it.
    pub fn is_clean(&self) -> bool {
        // Only a repository on this machine tracks anything.
        let now = || std::fs::symlink_metadata(self.real).ok().map(|status| Stamp::of(&status));
        matches!(self.tracked, Tracked::Yes(then) if !self.changed && now() == Some(then))
    }
}

/// The index of a repository, which the command may have added to.
pub(super) struct Index {
    /// `None` for one that the command makes.
    checkout: Option<Arc<Checkout>>,
    may_grow: bool,
}

impl Index {
    pub fn fresh() -> Self {
        Self { checkout: None, may_grow: true }
    }

    pub fn read(view: View, repository: &AbsPath) -> Self {
        let checkout = view.disk.checkout(Path::new(&**repository));
        let may_grow = checkout.is_none() || children::is_changed(view, &repository.join(".git"));
        Self { checkout, may_grow }
    }

    /// `path` leads from the top of the repository to the entry.
    pub fn find(&self, path: &str, entry: &WalkEntry, ignored: Option<bool>) -> Tracked {
        let found = match self.checkout.as_ref().map(|checkout| checkout.index()) {
            _ if path.is_empty() => return Tracked::Maybe,
            Some(None) => return Tracked::Maybe,
            Some(Some(index)) if entry.is_directory() => {
                index.below(path.into()).next().or(index.get(path.into()))
            }
            Some(Some(index)) => index.get(path.into()),
            None => None,
        };
        match found {
            Some(indexed) if indexed.name == path && indexed.version().is_submodule() => Tracked::Submodule,
            Some(indexed) => Tracked::Yes(indexed.stamp()),
            None if self.may_grow && ignored != Some(true) || !crate::text::unknown::is_known(path) => {
                Tracked::Maybe
            }
            None => Tracked::No,
        }
    }
}
