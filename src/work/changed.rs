//! The files that git changes when it puts other versions in their place.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::repository::checkout_of;
use super::scope::PathScope;
use crate::effects::repository::{Only, RepositoryChange};
use crate::effects::{Cause, Effect};
use crate::fs::git::{Checkout, Version};
use crate::fs::{AbsPath, Disk};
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
    let needs_commit = matches!(change, RepositoryChange::Stash { .. });
    let restoring = Restoring { source, paths, overlays, only, needs_commit };
    restoring.changed(&checkout, effect, disk, matters).ok_or(Cause::Disk)
}

struct Restoring<'a> {
    source: Option<&'a Text>,
    paths: &'a [TextBuf],
    overlays: bool,
    only: &'a Only,
    /// Git refuses until there is a commit, and that one would hold what is staged now.
    needs_commit: bool,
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
        let (mut names, mut source) = (BTreeSet::new(), None);
        if self.source.is_some() || *self.only != Only::Always {
            let history = checkout.history()?;
            let commit = |revision: &Text| history.commit(revision.known().filter(|it| !it.contains(':'))?);
            match self.only {
                Only::NoRevision(word) if commit(word).is_some() => return Some(Vec::new()),
                Only::Aborting { .. } if history.repository.state().is_none() => return Some(Vec::new()),
                _ => {}
            }
            // What a revision that is not known yet would bring is out of sight, unlike what it would discard.
            let is_too_early = self.needs_commit && history.head()?.is_none();
            if let Some(revision) = self.source.filter(|_| !is_too_early) {
                let commit = commit(revision).or(history.head()?);
                names = scope.differences(checkout, commit, &history)?;
                source = Some((commit, history));
            }
        }
        let written = disk.at(effect.moment).changed_below(&AbsPath::new(checkout.top().to_str()?)?);
        names.extend(scope.indexed(checkout, written.iter().map(|path| path.as_path()))?);
        names.extend(scope.touched(checkout)?);
        disk.spend(names.len()).ok()?;
        let only_merged = matches!(self.only, Only::Merged | Only::Aborting { whole: false });
        let mut changed = Vec::new();
        for name in &names {
            let (path, indexed) = (checkout.path_of(name.as_ref()), index.get(name.as_ref()));
            if !matters(&path) || indexed.is_some_and(|it| it.is_skipped()) {
                continue;
            }
            let old = indexed.map(|it| it.version());
            let new = source
                .as_ref()
                .map_or(Some(old), |(commit, history)| history.file(*commit, name.as_ref()))?;
            let stays = new.is_none() && self.overlays
                || new.or(old).is_some_and(Version::is_submodule)
                || new == old && only_merged && !indexed.is_some_and(|it| it.is_in_conflict());
            changed.extend((!stays).then(|| (path, new.is_none())));
        }
        Some(changed)
    }
}
