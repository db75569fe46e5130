//! Which entries of a walk git tracks.

use std::path::PathBuf;
use std::sync::Arc;

use super::{WalkEntry, children};
use crate::fs::git::{Checkout, Stamp};
use crate::fs::{AbsPath, View};
use crate::text::Text;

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
        let now = || std::fs::symlink_metadata(self.system_path()).ok().map(|status| Stamp::of(&status));
        matches!(self.tracked, Tracked::Yes(then) if !self.changed && now() == Some(then))
    }
}

/// The index of a repository, which the command may have added to.
pub(super) struct Index {
    /// `None` for one that the command makes.
    checkout: Option<Arc<Checkout>>,
    may_grow: bool,
    /// The command leaves the ignore rules of the repository as a whole and of the user as they are.
    keeps_excludes: bool,
}

impl Index {
    pub fn fresh() -> Self {
        Self { checkout: None, may_grow: true, keeps_excludes: false }
    }

    pub fn read(view: View, repository: &AbsPath) -> Self {
        let checkout = view.disk.checkout(repository.as_path());
        let may_grow = checkout.is_none() || children::is_changed(view, &repository.join(".git"));
        let is_changed = |file: &PathBuf| {
            let file = Text::from_os(file);
            !view.changes_at(&file).is_empty() || view.last_removal(&file).is_some()
        };
        let keeps_excludes = checkout.as_ref().is_some_and(|it| !it.exclude_files().iter().any(is_changed));
        Self { checkout, may_grow, keeps_excludes }
    }

    /// What those rules say of a path that leads from the top of the repository, or of a directory above it.
    pub fn excludes(&self, path: &str, is_directory: bool, is_root: bool) -> Option<bool> {
        let checkout = self.checkout.as_ref().filter(|_| self.keeps_excludes && !path.is_empty())?;
        let mut above = path.match_indices('/').filter(|_| is_root).map(|(end, _)| &path[..end]);
        let is_inside = above.any(|directory| {
            checkout.is_ignored(&checkout.path_of(directory.into()), true)
                && checkout.excludes_name(directory.into(), true) == Some(true)
        });
        is_inside.then_some(true).or_else(|| checkout.excludes_name(path.into(), is_directory))
    }

    /// `path` leads from the top of the repository to the entry. `None` if the index does not have it.
    pub fn find(&self, path: &str, entry: &WalkEntry) -> Option<Tracked> {
        if path.is_empty() {
            return Some(Tracked::Maybe);
        }
        let Some(index) = self.checkout.as_ref()?.index() else { return Some(Tracked::Maybe) };
        let below = entry.is_directory().then(|| index.below(path.into()).next()).flatten();
        let indexed = below.or_else(|| index.get(path.into()))?;
        let is_submodule = indexed.name == path && indexed.version().is_submodule();
        Some(if is_submodule { Tracked::Submodule } else { Tracked::Yes(indexed.stamp()) })
    }

    /// Whether a path that the index does not have may be tracked by then.
    pub fn unlisted(&self, path: &str, ignored: Option<bool>) -> Tracked {
        let may_be = self.may_grow && ignored != Some(true) || !Text::new(path).is_known();
        if may_be { Tracked::Maybe } else { Tracked::No }
    }
}
