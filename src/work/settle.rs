//! What is lost once all effects are played.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use gix::ObjectId;

use super::ledger::{Ledger, WorkPiece};
use super::refs::Tip;
use super::repository::{Dropped, Repositories, Repository};
use super::{Item, Loss, LossKind, Stakes};
use crate::effects::Cause;
use crate::fs::git::{Checkout, History, Holdings};

/// Once so many files are lost, the others are not looked for in the history.
const SEARCHED: usize = 64;
/// Nor is a larger file, which would have to be hashed.
const SEARCHED_BYTES: u64 = 1 << 20;

/// What a repository holds at the end of the request.
struct Remains<'a> {
    history: &'a History,
    tips: Vec<ObjectId>,
    holdings: Holdings<'a>,
}

impl<'a> Remains<'a> {
    fn new(history: &'a History, tips: Vec<ObjectId>) -> Self {
        Self { history, holdings: Holdings::new(history, tips.clone()), tips }
    }
}

pub(super) fn settle(mut ledger: Ledger, repositories: &Repositories) -> Stakes {
    let is_threatened = ledger.pieces.iter().any(|piece| piece.threat.is_some());
    let mut held: HashSet<_> = ledger.files.values().flatten().copied().collect();
    let mut staged = HashSet::new();
    // The repositories that no git command has opened.
    let mut others = BTreeMap::<PathBuf, Option<History>>::new();
    let mut remains = BTreeMap::new();
    for repository in repositories.0.values().flatten().filter(|it| is_threatened || !it.dropped.is_empty()) {
        let top = repository.checkout.top();
        // Refs that cannot be read hold nothing.
        let tips = final_tips(repository);
        let (commits, pieces) = repository.refs.reached(tips.iter().flatten().copied());
        staged.extend(repository.staged.values().flatten().copied());
        held.extend(pieces);
        let mut remaining = Remains::new(&repository.history, commits);
        let mut counted = HashSet::new();
        for dropped in &repository.dropped {
            if drop_commits(dropped, repository, &mut remaining, &mut counted, &mut ledger).is_none() {
                ledger.blame = dropped.blame.clone();
                ledger.lose_unknown(top, Cause::Disk);
            }
        }
        remains.insert(top.to_owned(), remaining);
    }

    held.extend(&staged);
    let disk = ledger.appraiser.disk;
    let checkout_of = |piece: &WorkPiece| disk.checkout(piece.path.parent()?);
    let threatened = || ledger.pieces.iter().enumerate().filter(|(_, piece)| piece.threat.is_some());
    for checkout in threatened().filter(|(id, _)| !held.contains(id)).filter_map(|(_, it)| checkout_of(it)) {
        if !remains.contains_key(checkout.top()) && !others.contains_key(checkout.top()) {
            others.insert(checkout.top().to_owned(), checkout.history());
        }
    }
    for (top, history) in &others {
        remains.extend(history.as_ref().map(|history| (top.clone(), Remains::new(history, history.tips()))));
    }

    let (mut losses, mut precautions, mut named) = (Vec::new(), Vec::<&Rc<Item>>::new(), HashSet::new());
    let mut heeded = HashSet::new();
    for (id, piece) in threatened() {
        let is_in_git = |checkout: &Checkout, remains: &mut BTreeMap<_, Remains>| {
            let repository = repositories.0.get(checkout.top()).and_then(Option::as_ref);
            let is_small = matches!(*piece.item, Item::File { stamp: Some(stamp), .. } if stamp.bytes() <= SEARCHED_BYTES);
            let id = piece.id.or_else(|| is_small.then(|| checkout.id_of(&piece.path))?)?;
            let is_in_place = piece.kind == LossKind::Stash
                && repository.is_some_and(|it| is_in_place(&piece.path, id, it, &ledger));
            Some(is_in_place || remains.get_mut(checkout.top())?.holdings.has(id))
        };
        let is_in_file = ledger.files.get(&piece.path) == Some(&Some(id));
        let has_stayed = match *piece.item {
            Item::File { .. } => is_in_file,
            Item::Staged { .. } | Item::Ref { .. } => is_in_file || staged.contains(&id),
            Item::Stash { .. } => false,
        };
        if has_stayed || named.contains(&Rc::as_ptr(&piece.item)) {
            continue;
        }
        let is_kept = held.contains(&id)
            || losses.len() < SEARCHED
                && checkout_of(piece).and_then(|it| is_in_git(&it, &mut remains)) == Some(true);
        if !is_kept {
            named.insert(Rc::as_ptr(&piece.item));
            losses.push(loss_of(piece));
        } else if heeded.insert(Rc::as_ptr(&piece.item)) {
            precautions.push(&piece.item);
        }
    }
    precautions.retain(|item| !named.contains(&Rc::as_ptr(item)));
    let precautions: Vec<_> = precautions.into_iter().map(|item| Item::clone(item)).collect();
    let mut stakes = ledger.stakes;
    stakes.losses.extend(losses);
    stakes.precautions.extend(precautions);
    stakes
}

fn loss_of(piece: &WorkPiece) -> Loss {
    let path = match &*piece.item {
        Item::Stash { top, .. } | Item::Ref { top, .. } => top,
        Item::File { .. } | Item::Staged { .. } => &piece.path,
    };
    let (item, blame) = (Some(Item::clone(&piece.item)), piece.threat.clone().unwrap_or_default());
    Loss { kind: piece.kind, path: path.clone(), item, cause: None, blame }
}

/// Where HEAD, the stashes and all other refs are at the end.
fn final_tips(repository: &Repository) -> Option<Vec<Tip>> {
    let moved = &repository.refs.moved;
    let unmoved = repository.history.refs()?.into_iter();
    let unmoved = unmoved.filter(|(name, _)| !moved.contains_key(name) && name != "refs/stash");
    let tips = repository.head().into_iter().chain(repository.stashes.iter().copied());
    Some(tips.chain(moved.values().flatten().copied()).chain(unmoved.map(|(_, id)| Tip::Real(id))).collect())
}

/// Whether a file or the index has these contents, and the request leaves them there.
fn is_in_place(path: &Path, id: ObjectId, repository: &Repository, ledger: &Ledger) -> bool {
    let checkout = &repository.checkout;
    let is_staged = || {
        let name = checkout.name_of(path).filter(|name| !repository.staged.contains_key(*name))?;
        Some(checkout.index()?.holds(name, id))
    };
    let is_untouched =
        ledger.files.get(path).is_none_or(|held| held.is_some_and(|it| ledger.pieces[it].path == path));
    !repository.is_disturbed
        && (is_untouched && checkout.id_of(path) == Some(id) || is_staged() == Some(true))
}

/// Notes the commits that a ref has left behind, unless all that they brought is still somewhere.
fn drop_commits(
    dropped: &Dropped,
    repository: &Repository,
    remains: &mut Remains,
    counted: &mut HashSet<ObjectId>,
    ledger: &mut Ledger,
) -> Option<()> {
    let (history, top) = (remains.history, repository.checkout.top());
    let item =
        |commits| Item::Ref { top: top.to_owned(), name: dropped.name.clone(), tip: dropped.tip, commits };
    let commits = history.only_in(dropped.tip, &remains.tips)?;
    if commits.is_empty() && repository.refs.moved.len() + repository.refs.made.len() > 1 {
        let mut before = history.refs()?;
        before.retain(|name, _| *name != dropped.name);
        let relying =
            history.only_in(dropped.tip, &before.into_values().collect::<Vec<_>>()).unwrap_or_default();
        ledger.stakes.precautions.extend((!relying.is_empty()).then(|| item(relying)));
    }
    for commit in commits.iter().filter(|commit| counted.insert(**commit)) {
        for (name, version) in history.brought_by(*commit)? {
            let path = repository.checkout.path_of(name.as_ref());
            if version.has_contents()
                && !is_in_place(&path, version.id, repository, ledger)
                && !remains.holdings.has(version.id)
            {
                let (item, blame) = (Some(item(commits.clone())), dropped.blame.clone());
                counted.extend(commits);
                ledger.stakes.losses.push(Loss {
                    kind: LossKind::Commits,
                    path: top.to_owned(),
                    item,
                    cause: None,
                    blame,
                });
                return Some(());
            }
        }
    }
    Some(())
}
