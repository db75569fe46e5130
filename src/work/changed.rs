//! The files that git changes when it puts other versions in their place.

use std::fs;
use std::path::{Path, PathBuf};

use super::repository::checkout_of;
use super::scope::PathScope;
use crate::effects::repository::{Only, RepositoryChange};
use crate::effects::{Cause, Effect};
use crate::fs::Disk;
use crate::fs::git::{Checkout, Version, Versions};
use crate::text::{Text, TextBuf};

/// The files that a change would rewrite, make or remove, each with whether it goes away. Only those that
/// `matters` accepts are compared.
pub(crate) fn changed_files(
    change: &RepositoryChange,
    effect: &Effect,
    disk: &Disk,
    matters: &dyn Fn(&Path) -> bool,
) -> Result<Vec<(PathBuf, bool)>, Cause> {
    let (source, paths, overlays, only) = match change {
        RepositoryChange::Restore(it) if it.files => (it.source.as_deref(), &it.paths, it.overlays, &it.only),
        RepositoryChange::Stash { paths, .. } => (Some(Text::new("HEAD")), paths, false, &Only::Always),
        _ => return Ok(Vec::new()),
    };
    let Some(checkout) = checkout_of(effect, disk)? else { return Ok(Vec::new()) };
    let restoring = Restoring { source, paths, overlays, only };
    restoring.changed(&checkout, effect, disk, matters).ok_or(Cause::Disk)
}

struct Restoring<'a> {
    source: Option<&'a Text>,
    paths: &'a [TextBuf],
    overlays: bool,
    only: &'a Only,
}

impl Restoring<'_> {
    fn changed(
        &self,
        checkout: &Checkout,
        effect: &Effect,
        disk: &Disk,
        matters: &dyn Fn(&Path) -> bool,
    ) -> Option<Vec<(PathBuf, bool)>> {
        let (index, mut scope) = (checkout.index()?, PathScope::new(self.paths, effect, checkout, disk));
        let mut names = scope.indexed(checkout)?;
        let mut source = None;
        if self.source.is_some() || *self.only != Only::Always {
            let history = checkout.history()?;
            let commit = |revision: &Text| history.commit(revision.known().filter(|it| !it.contains(':'))?);
            match self.only {
                Only::NoRevision(word) if commit(word).is_some() => return Some(Vec::new()),
                Only::Aborting { .. } if history.repository.state().is_none() => return Some(Vec::new()),
                _ => {}
            }
            // What a revision that is not known yet would bring is out of sight, unlike what it would discard.
            source = match self.source.map(|source| commit(source).or(history.head()?)) {
                Some(Some(commit)) => Some(scope.committed(commit, &history)?),
                Some(None) => Some(Versions::new()),
                None => None,
            };
        }
        names.extend(source.iter().flatten().filter(|(_, it)| !it.is_tree()).map(|(name, _)| name.clone()));
        disk.spend(names.len()).ok()?;
        let only_merged = matches!(self.only, Only::Merged | Only::Aborting { whole: false });
        let changed = names.iter().filter_map(|name| {
            let path = Some(checkout.path_of(name.as_ref())).filter(|path| matters(path))?;
            let indexed = index.get(name.as_ref());
            let old = indexed.map(|it| it.version());
            let new = source.as_ref().map_or(old, |source| source.get(name).copied());
            let is_unchanged = || {
                let status = fs::symlink_metadata(&path).ok();
                indexed.zip(status).is_some_and(|(it, status)| index.is_unchanged(it, &path, &status))
                    && disk.at(effect.moment).changes_at(&path.to_string_lossy()).is_empty()
            };
            let stays = new.is_none() && self.overlays
                || new.or(old).is_some_and(Version::is_submodule)
                || new == old
                    && !indexed.is_some_and(|it| it.is_in_conflict())
                    && (only_merged || is_unchanged());
            (!stays).then(|| (path, new.is_none()))
        });
        Some(changed.collect())
    }
}
