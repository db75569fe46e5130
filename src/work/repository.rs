//! Changes to branches. [`super::staging`] has those to the index and the files, [`super::stashes`] the rest.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use gix::ObjectId;
use gix::bstr::BString;

use super::ledger::{Ledger, PieceId};
use super::refs::{Refs, Tip};
use super::scope::PathScope;
use super::{Blame, Item};
use crate::effects::repository::{Manner, REBASED, RepositoryChange};
use crate::effects::{Cause, Effect, EffectKind};
use crate::fs::git::{Checkout, History};
use crate::fs::{AbsPath, Change, Disk, Kind, Last, Moment};
use crate::text::Text;

/// Whether a change may destroy anything. It opens no repository. `may_stray` tells that earlier commands may
/// have left commits to a detached HEAD alone.
pub(super) fn destroys(change: &RepositoryChange, effect: &Effect, may_stray: bool, disk: &Disk) -> bool {
    let is_detached = || checkout_of(effect, disk).ok().flatten().is_some_and(|it| it.branch().is_none());
    change.discards() || matches!(change, RepositoryChange::Switch { .. }) && (may_stray || is_detached())
}

/// The first commit or discard after a switch that may detach HEAD.
pub(super) fn first_stray(effects: &[Effect]) -> Option<usize> {
    let changes = effects.iter().enumerate().filter_map(|(position, effect)| match &effect.kind {
        EffectKind::Repository(change) => Some((position, change)),
        _ => None,
    });
    let mut later = changes.skip_while(|(_, it)| !matches!(it, RepositoryChange::Switch { start: None, .. }));
    later
        .find(|(_, it)| matches!(it, RepositoryChange::Commit(_)) || it.discards())
        .map(|(position, _)| position)
}

/// The work tree that an effect acts on, unless there is none or the request makes it.
pub(super) fn checkout_of(effect: &Effect, disk: &Disk) -> Result<Option<Arc<Checkout>>, Cause> {
    let (directory, view) = (&effect.directory.real, disk.at(effect.moment));
    if !directory.is_known() {
        return Err(Cause::Directory);
    } else if !disk.is_local() {
        return Err(Cause::Disk);
    }
    let is_new_top = |top: AbsPath| {
        let is_filled = |(_, change): &(Moment, Change)| matches!(change, Change::Built | Change::CopyOf(_));
        let is_missing = |path: &AbsPath| disk.at(Moment::START).kind(path) == Kind::Missing;
        let git = top.join(".git");
        view.changes_at(&top).iter().any(is_filled) && is_missing(&top)
            || view.changes_at(&git).iter().any(|(_, change)| *change == Change::Directory)
                && is_missing(&git)
    };
    let checkout = disk.checkout(directory.as_path());
    let inner =
        directory.as_path().ancestors().take_while(|it| checkout.as_ref().is_some_and(|c| c.top() != *it));
    let is_new = inner.filter_map(|it| AbsPath::new(it.to_str()?)).any(is_new_top);
    Ok(checkout.filter(|_| !is_new))
}

/// The repositories that the request has touched, by their tops. `None` for one that cannot be read.
#[derive(Default)]
pub(super) struct Repositories(pub BTreeMap<PathBuf, Option<Repository>>);

impl Repositories {
    pub fn play(&mut self, change: &RepositoryChange, effect: &Effect, ledger: &mut Ledger) {
        let (disk, directory) = (ledger.appraiser.disk, &effect.directory.real);
        let known = if directory.is_known() { directory.clone() } else { directory.known_directory() };
        if ledger.appraiser.lies_in_waste(&known.as_path().join("…")) {
            return;
        }
        let played = match checkout_of(effect, disk) {
            _ if *change == RepositoryChange::Elsewhere => Err(Cause::Directory),
            Ok(Some(checkout)) => self.play_in(&checkout, change, effect, ledger).ok_or(Cause::Disk),
            other => other.map(drop),
        };
        if let (Err(cause), true) = (played, change.discards()) {
            ledger.lose_unknown(Path::new(&*directory.display()), cause);
        }
    }

    fn open(&mut self, checkout: &Arc<Checkout>) -> Option<&mut Repository> {
        self.0.entry(checkout.top().to_owned()).or_insert_with(|| Repository::open(checkout)).as_mut()
    }

    fn play_in(
        &mut self,
        checkout: &Arc<Checkout>,
        change: &RepositoryChange,
        effect: &Effect,
        ledger: &mut Ledger,
    ) -> Option<()> {
        let disk = ledger.appraiser.disk;
        let scope = |paths| PathScope::new(paths, effect, checkout, disk);
        let repository = self.open(checkout)?;
        match change {
            RepositoryChange::Stage { paths, takes } => repository.stage(scope(paths), *takes, ledger),
            RepositoryChange::Commit(paths) => repository.commit(scope(paths), ledger),
            RepositoryChange::Merge(revision) => {
                repository.advance(repository.resolve(revision), Vec::new());
                Some(())
            }
            RepositoryChange::Transplant { onto, upstream } => {
                repository.transplant(onto, upstream, ledger);
                Some(())
            }
            RepositoryChange::Rewrite => {
                if let Some(Tip::Made(index)) = repository.head() {
                    repository.refs.made[index].rewrites = true;
                }
                Some(())
            }
            RepositoryChange::Restore(restore) => {
                let mut submodules = repository.restore(restore, scope(&restore.paths), ledger)?;
                while let Some(top) = submodules.pop() {
                    let Some(inner) = disk.checkout(&top).filter(|inner| inner.top() == top) else {
                        continue;
                    };
                    submodules.extend(self.open(&inner)?.restore_whole(ledger)?);
                }
                Some(())
            }
            RepositoryChange::Clean(paths) => repository.clean(scope(paths), ledger),
            // Git refuses before the first commit.
            RepositoryChange::Stash { .. } if repository.head().is_none() => Some(()),
            RepositoryChange::Stash { paths, takes, keeps_index } => {
                let pieces = repository.take_changes(scope(paths), *takes, *keeps_index, ledger)?;
                // With nothing to save, git makes no stash.
                if !pieces.is_empty() || disk.at(effect.moment).has_changes() {
                    let head = repository.head();
                    let stash = repository.refs.make(head.into_iter().collect(), pieces);
                    repository.stashes.insert(0, stash);
                }
                Some(())
            }
            RepositoryChange::ApplyStash { stash, pops } => repository.apply_stash(stash, *pops, ledger),
            RepositoryChange::DropStash(stash) => repository.drop_stash(stash.as_deref(), ledger),
            RepositoryChange::SetRef { name, to, manner } => {
                repository.set_refs(name, to.as_deref(), *manner, ledger)
            }
            RepositoryChange::Rename { from, to } => {
                repository.rename(from, to);
                Some(())
            }
            RepositoryChange::Switch { to, detaches, start } => {
                repository.switch(to, *detaches, start.as_ref().map(|(start, it)| (&**start, *it)), ledger)
            }
            RepositoryChange::RemoveWorktree { path, is_forced } => {
                let reals = disk.at(effect.moment).resolve(&effect.directory.real, path, Last::Follow);
                let linked = reals
                    .iter()
                    .filter_map(|real| disk.checkout(real.as_path()).filter(|it| it.top() == real.as_path()));
                linked
                    .filter(|it| it.top() != checkout.top())
                    .try_for_each(|it| repository.remove_worktree(Repository::open(&it)?, *is_forced, ledger))
            }
            RepositoryChange::Elsewhere => None,
        }
    }
}

/// A ref that has left a commit behind.
pub(super) struct Dropped {
    pub name: String,
    pub tip: ObjectId,
    pub blame: Blame,
}

/// One work tree as the request changes it. Its methods return `None` when git's state cannot be read.
pub(super) struct Repository {
    pub checkout: Arc<Checkout>,
    pub history: History,
    pub refs: Refs,
    /// The commit that is checked out before the request.
    pub first_head: Option<ObjectId>,
    /// The latest first.
    pub stashes: Vec<Tip>,
    pub first_stashes: Vec<(ObjectId, String)>,
    /// The pieces of the real stashes that have been looked into.
    pub opened: BTreeMap<ObjectId, Vec<(PathBuf, PieceId)>>,
    pub dropped: Vec<Dropped>,
    /// What the index holds under the names that have been looked at.
    pub staged: BTreeMap<BString, Option<PieceId>>,
    /// Names that have been taken out of the index.
    pub released: BTreeSet<BString>,
    /// Git has changed files that are clean, so the disk no longer says what they hold.
    pub is_disturbed: bool,
}

impl Repository {
    fn open(checkout: &Arc<Checkout>) -> Option<Self> {
        let history = checkout.history()?;
        let first_stashes = history.stashes()?;
        Some(Self {
            checkout: checkout.clone(),
            refs: Refs::new(checkout.branch()),
            first_head: history.head()?,
            stashes: first_stashes.iter().map(|(id, _)| Tip::Real(*id)).collect(),
            first_stashes,
            opened: BTreeMap::new(),
            dropped: Vec::new(),
            staged: BTreeMap::new(),
            released: BTreeSet::new(),
            is_disturbed: false,
            history,
        })
    }

    pub fn head(&self) -> Option<Tip> {
        self.refs.get(&self.refs.head, &self.history)
    }

    pub fn resolve(&self, revision: &Text) -> Option<Tip> {
        self.refs.resolve(revision.known()?, &self.history)
    }

    /// A partly known name stands for every ref that it may be.
    fn set_refs(
        &mut self,
        name: &Text,
        to: Option<&Text>,
        manner: Manner,
        ledger: &mut Ledger,
    ) -> Option<()> {
        let tip = to.and_then(|to| self.resolve(to));
        if name == "HEAD" {
            return self.set_ref(self.refs.head.clone(), tip, manner, ledger);
        }
        let names = match name.known() {
            Some(name) => vec![name.to_owned()],
            None if manner != Manner::Forced => Vec::new(),
            None => {
                let fits = |it: &String| it.starts_with(name.known_start()) && it.ends_with(name.known_end());
                self.history.refs()?.into_keys().filter(fits).collect()
            }
        };
        // Git refuses to move the current branch by name, or else leaves its files as they are.
        let head = self.refs.head.clone();
        names
            .into_iter()
            .filter(|name| *name != head)
            .try_for_each(|name| self.set_ref(name, tip, manner, ledger))
    }

    fn set_ref(&mut self, name: String, tip: Option<Tip>, manner: Manner, ledger: &mut Ledger) -> Option<()> {
        match (self.refs.get(&name, &self.history), manner) {
            (old, _) if old == tip => return Some(()),
            (None, _) => {}
            (Some(_), Manner::New) => return Some(()),
            (Some(old), Manner::Soft) => self.uncommit(&name, old, tip, ledger)?,
            (Some(old), Manner::Forced) => {
                self.is_disturbed |= name == self.refs.head;
                let (commits, pieces) = self.refs.reached([old]);
                pieces.into_iter().for_each(|piece| ledger.threaten(Some(piece)));
                let dropped = |tip| Dropped { name: name.clone(), tip, blame: ledger.blame.clone() };
                self.dropped.extend(commits.into_iter().map(dropped));
            }
        }
        self.refs.moved.insert(name, tip);
        Some(())
    }

    /// What only its index and its HEAD hold cannot go back there, and so comes back as files and a branch.
    fn remove_worktree(&mut self, mut linked: Self, is_forced: bool, ledger: &mut Ledger) -> Option<()> {
        let staged = if is_forced { linked.staged_pieces(PathScope::WHOLE, ledger)? } else { Vec::new() };
        for (path, piece) in staged.into_iter().filter(|(path, _)| linked.checkout.is_clean(path)) {
            ledger.pieces[piece].item = Rc::new(Item::File { path, stamp: None });
            ledger.threaten(Some(piece));
        }
        if let Some(tip) = linked.first_head.filter(|_| linked.refs.is_detached()) {
            let mut refs = self.history.refs()?.into_iter();
            let own = refs.find(|(name, id)| *id == tip && !name.starts_with("refs/"));
            self.refs.moved.extend(own.map(|(name, _)| (name, None)));
            self.dropped.push(Dropped { name: "HEAD".to_owned(), tip, blame: ledger.blame.clone() });
        }
        Some(())
    }

    fn transplant(&mut self, onto: &Text, upstream: &Text, ledger: &Ledger) {
        let Some((onto, Tip::Real(tip))) = self.resolve(onto).zip(self.resolve(upstream)) else { return };
        let name = self.refs.head.clone();
        let kept =
            self.refs.reached(self.head()).1.into_iter().map(|it| (ledger.pieces[it].path.clone(), it));
        let moved = self.refs.make(vec![onto], kept.collect());
        self.refs.moved.insert(name.clone(), Some(moved));
        self.dropped.push(Dropped { name, tip, blame: ledger.blame.clone() });
        self.is_disturbed = true;
    }

    fn rename(&mut self, from: &Text, to: &Text) {
        let Some((from, to)) = from.known().zip(to.known()) else { return };
        let from = if from == "HEAD" { self.refs.head.clone() } else { from.to_owned() };
        if from != to && self.refs.get(&from, &self.history) == self.refs.get(to, &self.history) {
            if self.refs.head == from {
                self.refs.head = to.to_owned();
            }
            self.refs.moved.insert(from, None);
        }
    }

    fn switch(
        &mut self,
        to: &Text,
        detaches: bool,
        start: Option<(&Text, Manner)>,
        ledger: &mut Ledger,
    ) -> Option<()> {
        let named = match to.known() {
            Some("-" | "@{-1}") => self.refs.previous.clone().or_else(|| self.history.previous_branch()),
            Some(REBASED) => self.history.rebased_branch(),
            Some("HEAD" | "@") => Some(self.refs.head.clone()),
            other => other.map(|name| format!("refs/heads/{name}")),
        };
        let old = self.head();
        if let (Some(name), Some((start, manner))) = (&named, start) {
            self.set_ref(name.clone(), self.resolve(start), manner, ledger)?;
        }
        let branch = named.clone().filter(|name| self.refs.get(name, &self.history).is_some());
        let tip =
            branch.as_ref().and_then(|name| self.refs.get(name, &self.history)).or_else(|| self.resolve(to));
        let head = match (branch.filter(|_| !detaches), tip) {
            (Some(branch), _) => branch,
            (None, Some(_)) => "HEAD".to_owned(),
            // A name that is no revision may still be a remote's branch, or a file.
            (None, None) => {
                let remote =
                    to.known().and_then(|name| self.history.commit(&format!("refs/remotes/origin/{name}")));
                let Some(name) = named.filter(|_| remote.is_some() || start.is_some()) else {
                    return Some(());
                };
                self.refs.moved.insert(name.clone(), remote.map(Tip::Real));
                name
            }
        };
        if head == "HEAD" && !self.refs.is_detached() {
            self.refs.moved.insert(head.clone(), tip);
        } else if self.refs.is_detached() {
            self.set_ref("HEAD".to_owned(), tip.filter(|_| head == "HEAD"), Manner::Forced, ledger)?;
        }
        self.refs.previous = Some(std::mem::replace(&mut self.refs.head, head));
        if self.head() != old {
            self.leave_commits(old, ledger);
        }
        Some(())
    }
}
