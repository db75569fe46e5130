//! Changes to a repository's index and files.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use gix::ObjectId;
use gix::bstr::{BStr, BString};

use super::ledger::{Ledger, PieceId};
use super::refs::Tip;
use super::repository::Repository;
use super::scope::PathScope;
use super::{Item, LossKind, reach};
use crate::effects::repository::{Only, Restore, Takes};
use crate::fs::walk::{Descent, Links, Listing, Visit};
use crate::fs::{AbsPath, Kind, Moment};

impl Repository {
    /// The piece that the index holds under a name now.
    fn staged_at(&mut self, name: &BStr, ledger: &mut Ledger) -> Option<Option<PieceId>> {
        if let Some(known) = self.staged.get(name) {
            return Some(*known);
        }
        let index = self.checkout.index()?;
        let indexed = index.ours(name).filter(|it| it.version().has_contents());
        let Some(indexed) = indexed else { return Some(None) };
        let version = indexed.version();
        if self.history.file(self.first_head, name)?.is_some_and(|committed| committed.id == version.id) {
            return Some(None);
        }
        let (path, top) = (self.checkout.path_of(name), self.checkout.top().to_owned());
        let item = Item::Staged { top, name: name.to_owned(), version };
        let piece = ledger.add(LossKind::Staged, &path, item.into(), Some(version.id));
        self.staged.insert(name.to_owned(), Some(piece));
        let is_on_disk = fs::symlink_metadata(&path).is_ok_and(|it| index.is_unchanged(indexed, &path, &it));
        if is_on_disk && !ledger.files.contains_key(&path) {
            ledger.hold(&path, Some(piece));
        }
        Some(Some(piece))
    }

    /// The names in a scope under which the index may hold work.
    fn staged_names(&self, scope: &mut PathScope) -> Option<BTreeSet<BString>> {
        let (index, mut names) =
            (self.checkout.index()?, scope.differences(&self.checkout, self.first_head, &self.history)?);
        names.retain(|name| index.get(name.as_ref()).is_some());
        names.extend(self.staged.keys().filter(|name| scope.has(name.as_ref(), false)).cloned());
        names.retain(|name| !self.released.contains(name));
        Some(names)
    }

    /// The same, and the tracked files that may hold work or that the request has changed.
    fn tracked(&self, scope: &mut PathScope, ledger: &Ledger) -> Option<BTreeSet<BString>> {
        let mut names = scope.touched(&self.checkout)?;
        names.extend(scope.indexed(&self.checkout, ledger.files.keys().map(PathBuf::as_path))?);
        names.retain(|name| !self.released.contains(name));
        names.extend(self.staged_names(scope)?);
        ledger.appraiser.disk.spend(names.len()).ok().map(|()| names)
    }

    /// The names in a scope that a command takes, among which is all the work.
    fn taken(&self, scope: &mut PathScope, takes: Takes, ledger: &mut Ledger) -> Option<BTreeSet<BString>> {
        let mut names = self.tracked(scope, ledger)?;
        if takes == Takes::Tracked {
            return Some(names);
        }
        let (checkout, view) = (&self.checkout, ledger.appraiser.disk.at(Moment::START));
        let is_passed =
            |path: &Path, is_directory| takes != Takes::Ignored && checkout.is_ignored(path, is_directory);
        let root = checkout.top().to_str()?.into();
        let listing = Listing { directory: AbsPath::root(), root, descent: Descent::new(Links::Never) };
        let mut files = ledger.holders_below(checkout.top());
        let walked = reach::walk(&listing, view, ledger, &mut |ledger, found| {
            if !found.entry.is_directory() {
                files.push(found.path.to_owned());
            } else if found.entry.depth > 0
                && (!checkout.name_of(found.path).is_some_and(|name| scope.may_enter(name))
                    || is_passed(found.path, true)
                    || ledger.appraiser.kind(&found.path.join(".git")) != Kind::Missing)
            {
                return Visit::Skip;
            }
            Visit::Continue
        });
        let index = checkout.index()?;
        for (path, name) in files.iter().filter_map(|path| Some((path, checkout.name_of(path)?))) {
            let is_untracked = index.get(name).is_none() || self.released.contains(name);
            if is_untracked && !is_passed(path, false) && scope.has(name, false) {
                names.insert(name.to_owned());
            }
        }
        walked.ok().map(|()| names)
    }

    pub(super) fn stage(&mut self, mut scope: PathScope, takes: Takes, ledger: &mut Ledger) -> Option<()> {
        for name in self.taken(&mut scope, takes, ledger)? {
            let old = self.staged_at(name.as_ref(), ledger)?;
            let path = self.checkout.path_of(name.as_ref());
            let new = if takes == Takes::Names { old } else { ledger.held_at(&path) };
            // A later version carries a staged one on, but a removal does not.
            if new.is_none() && ledger.files.contains_key(&path) {
                ledger.threaten(old);
            }
            self.released.remove(&name);
            if old != new || takes == Takes::Names {
                self.staged.insert(name, new);
            }
        }
        Some(())
    }

    pub(super) fn staged_pieces(
        &mut self,
        mut scope: PathScope,
        ledger: &mut Ledger,
    ) -> Option<Vec<(PathBuf, PieceId)>> {
        let mut pieces = Vec::new();
        for name in self.staged_names(&mut scope)? {
            let piece = self.staged_at(name.as_ref(), ledger)?;
            pieces.extend(piece.map(|piece| (self.checkout.path_of(name.as_ref()), piece)));
        }
        Some(pieces)
    }

    pub(super) fn commit(&mut self, scope: PathScope, ledger: &mut Ledger) -> Option<()> {
        let pieces = self.staged_pieces(scope, ledger)?;
        self.advance(None, pieces);
        Some(())
    }

    /// Puts a new commit on the current branch.
    pub(super) fn advance(&mut self, merged: Option<Tip>, pieces: Vec<(PathBuf, PieceId)>) {
        let commit = self.refs.make(self.head().into_iter().chain(merged).collect(), pieces);
        self.refs.moved.insert(self.refs.head.clone(), Some(commit));
    }

    /// What the request has committed leaves the work tree along with its branch.
    pub(super) fn leave_commits(&mut self, old: Option<Tip>, ledger: &mut Ledger) {
        self.is_disturbed = true;
        let left: BTreeSet<_> = self.refs.reached(old).1.into_iter().collect();
        let holders = self.staged.values_mut().chain(ledger.files.values_mut());
        holders.for_each(|held| _ = held.take_if(|piece| left.contains(piece)));
    }

    /// Takes commits off a branch, and leaves what they brought in the index and the files.
    pub(super) fn uncommit(
        &mut self,
        name: &str,
        old: Tip,
        new: Option<Tip>,
        ledger: &mut Ledger,
    ) -> Option<()> {
        let Some(tip) = self.refs.base(old) else { return Some(()) };
        let base = new.and_then(|new| self.refs.base(new));
        let mut others = self.history.refs()?;
        others.remove(name);
        let commits = self.history.only_in(tip, &others.into_values().chain(base).collect::<Vec<_>>())?;
        if commits.is_empty() {
            return Some(());
        }
        let item =
            Rc::new(Item::Ref { top: self.checkout.top().to_owned(), name: name.to_owned(), tip, commits });
        for (name, version) in self.history.added(base, tip, &|_| true)? {
            let path = self.checkout.path_of(name.as_ref());
            // A version that has been changed since lives on in the change.
            if !version.has_contents()
                || self.staged_at(name.as_ref(), ledger)?.is_some()
                || ledger.held_at(&path).is_some()
            {
                continue;
            }
            let piece = Some(ledger.add(LossKind::Commits, &path, item.clone(), Some(version.id)));
            if !ledger.files.contains_key(&path) && path.exists() {
                ledger.hold(&path, piece);
            }
            self.staged.insert(name, piece);
        }
        Some(())
    }

    /// Moves the changes in a scope out of the work tree, and returns them.
    pub(super) fn take_changes(
        &mut self,
        mut scope: PathScope,
        takes: Takes,
        keeps_index: bool,
        ledger: &mut Ledger,
    ) -> Option<Vec<(PathBuf, PieceId)>> {
        // A stash holds all of the index, whatever it takes away.
        let mut pieces = self.staged_pieces(PathScope::WHOLE, ledger)?;
        let mut takes_any = false;
        for name in self.taken(&mut scope, takes, ledger)? {
            let path = self.checkout.path_of(name.as_ref());
            let (staged, held) = (self.staged_at(name.as_ref(), ledger)?, ledger.held_at(&path));
            if staged.or(held).is_some() {
                takes_any = true;
                pieces.extend(held.map(|piece| (path.clone(), piece)));
                ledger.hold(&path, staged.filter(|_| keeps_index));
                self.staged.extend(staged.filter(|_| !keeps_index).map(|_| (name, None)));
            }
        }
        Some(if takes_any { pieces } else { Vec::new() })
    }

    /// Removes the files that have only just become untracked.
    pub(super) fn clean(&mut self, mut scope: PathScope, ledger: &mut Ledger) -> Option<()> {
        for name in self.released.iter().filter(|name| scope.has(name.as_ref(), false)) {
            ledger.destroy(&self.checkout.path_of(name.as_ref()));
        }
        Some(())
    }

    pub(super) fn restore_whole(&mut self, ledger: &mut Ledger) -> Option<Vec<PathBuf>> {
        let source = Some("HEAD".into());
        let whole = Restore { source, files: true, index: true, submodules: true, ..Restore::default() };
        self.restore(&whole, PathScope::WHOLE, ledger)
    }

    /// Returns the submodules that are put back too.
    pub(super) fn restore(
        &mut self,
        restore: &Restore,
        mut scope: PathScope,
        ledger: &mut Ledger,
    ) -> Option<Vec<PathBuf>> {
        let only_merged = match &restore.only {
            Only::NoRevision(word) if self.resolve(word).is_some() => return Some(Vec::new()),
            Only::Aborting { .. } if self.history.repository.state().is_none() => return Some(Vec::new()),
            only => matches!(only, Only::Merged | Only::Aborting { whole: false }),
        };
        let tip = restore.source.as_ref().and_then(|source| self.refs.base(self.resolve(source)?));
        let is_empty = restore
            .source
            .as_ref()
            .is_some_and(|it| it.is_surely_empty() || it == "HEAD" && self.head().is_none());
        // A source that is not known may have any of the tracked files.
        let source = (tip.is_some() || is_empty).then_some(tip);
        let mut names = match restore.files || restore.submodules {
            true => self.tracked(&mut scope, ledger)?,
            false => self.staged_names(&mut scope)?,
        };
        if let Some(commit) = source {
            names.extend(scope.differences(&self.checkout, commit, &self.history)?);
        }
        // Conflicts that nobody has touched come back with the merge, but a hard reset does not mean to end it.
        let is_hard = restore.paths.is_empty() && restore.only == Only::Always;
        let merged = self.history.tree_named("AUTO_MERGE").filter(|_| !is_hard);
        let (checkout, mut submodules) = (self.checkout.clone(), Vec::new());
        for name in names {
            let (path, indexed) = (checkout.path_of(name.as_ref()), checkout.index()?.get(name.as_ref()));
            let version = source.map_or(Some(None), |it| self.history.file(it, name.as_ref()).map(Some))?;
            let is_in_conflict = indexed.is_some_and(|it| it.is_in_conflict());
            if indexed.is_some_and(|it| it.version().is_submodule()) {
                submodules.extend(restore.submodules.then_some(path));
                continue;
            } else if version == Some(None) && restore.overlays || indexed.is_some_and(|it| it.is_skipped()) {
                continue;
            }
            let is_of_index = restore.index || only_merged;
            let staged = match is_of_index {
                true => self.staged_at(name.as_ref(), ledger)?,
                false => self.staged.get(&name).copied().flatten(),
            };
            if only_merged && staged.is_none() && !is_in_conflict {
                continue;
            }
            if restore.index && staged.is_some() {
                ledger.threaten(staged);
                self.staged.insert(name.clone(), None);
            }
            if restore.index && version == Some(None) {
                self.released.insert(name.clone());
            }
            if restore.files && is_in_conflict && self.is_as_merged(name.as_ref(), &path, merged) {
                ledger.hold(&path, None);
            } else if restore.files {
                let written = version.unwrap_or(indexed.map(|it| it.version()));
                overwrite(&path, written.is_some_and(|it| !it.is_submodule()), ledger)?;
                if restore.source.is_none() && staged.is_some() {
                    ledger.hold(&path, staged);
                }
            }
        }
        self.is_disturbed |= restore.files;
        Some(submodules)
    }

    /// Whether a file is just as the merge with this tree has left it.
    fn is_as_merged(&self, name: &BStr, path: &Path, merged: Option<ObjectId>) -> bool {
        let left = merged.and_then(|tree| self.history.version(tree, name)?);
        left.is_some_and(|left| self.checkout.id_of(path) == Some(left.id))
    }
}

/// Git removes a directory that is in the way of a file, and a file that is in the way of a directory.
fn overwrite(path: &Path, needs_file: bool, ledger: &mut Ledger) -> Option<()> {
    let mut kinds = path.ancestors().map(|it| (it, ledger.appraiser.kind(it)));
    let found = kinds.find(|(_, kind)| *kind != Kind::Missing).filter(|_| needs_file);
    if found != Some((path, Kind::Directory)) {
        let path = found.filter(|(_, kind)| *kind == Kind::File).map_or(path, |(file, _)| file);
        if ledger.held_at(path).is_some() || ledger.files.contains_key(path) {
            ledger.destroy(path);
        }
        return Some(());
    }
    let descent = Descent::new(Links::Never);
    let listing = Listing { directory: AbsPath::root(), root: path.to_str()?.into(), descent };
    let walked =
        reach::walk(&listing, ledger.appraiser.disk.at(Moment::START), ledger, &mut |ledger, found| {
            ledger.destroy(found.path);
            Visit::Continue
        });
    walked.ok()
}
