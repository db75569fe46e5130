//! A repository's refs as the request moves them.

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;

use gix::ObjectId;

use super::ledger::PieceId;
use crate::fs::git::History;

const HEAD: &str = "HEAD";

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Tip {
    Real(ObjectId),
    /// A commit or a stash that the request makes, as an index.
    Made(usize),
}

pub(super) struct MadeCommit {
    pub parents: Vec<Tip>,
    /// It takes the place of its first parent, so it is no generation of its own.
    pub rewrites: bool,
    /// The work that it holds, each piece with its file.
    pub pieces: Vec<(PathBuf, PieceId)>,
}

pub(super) struct Refs {
    /// The refs that no longer are what the repository says. `None` for one that is gone, or unknown.
    pub moved: BTreeMap<String, Option<Tip>>,
    /// The full name of the current branch, or `HEAD` if it is detached.
    pub head: String,
    /// What `head` was before the last switch.
    pub previous: Option<String>,
    pub made: Vec<MadeCommit>,
}

impl Refs {
    pub fn new(branch: Option<String>) -> Self {
        let head = branch.map_or(HEAD.to_owned(), |branch| format!("refs/heads/{branch}"));
        Self { moved: BTreeMap::new(), head, previous: None, made: Vec::new() }
    }

    pub fn is_detached(&self) -> bool {
        self.head == HEAD
    }

    /// Where a ref is now, by its full name.
    pub fn get(&self, name: &str, history: &History) -> Option<Tip> {
        self.moved.get(name).copied().unwrap_or_else(|| history.commit(name).map(Tip::Real))
    }

    /// What a revision names now, if that can be told.
    pub fn resolve(&self, revision: &str, history: &History) -> Option<Tip> {
        let (base, way) = revision.split_at(revision.find(['~', '^']).unwrap_or(revision.len()));
        let base = if matches!(base, HEAD | "@") { &self.head } else { base };
        let folders = ["", "refs/", "refs/tags/", "refs/heads/", "refs/remotes/"];
        let Some(moved) = folders.iter().find_map(|folder| self.moved.get(&format!("{folder}{base}"))) else {
            // A search of the messages could take any time.
            return history
                .commit(&format!("{base}{way}"))
                .filter(|_| !revision.contains(':'))
                .map(Tip::Real);
        };
        let (mut tip, mut steps) = ((*moved)?, generations(way)?);
        while let (Tip::Made(index), 1..) = (tip, steps) {
            let made = self.made.get(index)?;
            (tip, steps) = (*made.parents.first()?, steps - usize::from(!made.rewrites));
        }
        match tip {
            Tip::Real(id) => history.commit(&format!("{id}~{steps}")).map(Tip::Real),
            made => Some(made),
        }
    }

    pub fn make(&mut self, parents: Vec<Tip>, pieces: Vec<(PathBuf, PieceId)>) -> Tip {
        self.made.push(MadeCommit { parents, rewrites: false, pieces });
        Tip::Made(self.made.len() - 1)
    }

    /// The real commits that some tips are or build on, first parents first, and the pieces on the way there.
    pub fn reached(&self, tips: impl IntoIterator<Item = Tip>) -> (Vec<ObjectId>, Vec<PieceId>) {
        let (mut commits, mut pieces, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
        let mut waiting: Vec<_> = tips.into_iter().collect();
        waiting.reverse();
        while let Some(tip) = waiting.pop() {
            match tip {
                _ if !seen.insert(tip) => {}
                Tip::Real(id) => commits.push(id),
                Tip::Made(index) => {
                    waiting.extend(self.made[index].parents.iter().rev());
                    pieces.extend(self.made[index].pieces.iter().map(|(_, piece)| piece));
                }
            }
        }
        (commits, pieces)
    }

    /// The real commit that a tip is or builds on.
    pub fn base(&self, tip: Tip) -> Option<ObjectId> {
        self.reached([tip]).0.first().copied()
    }
}

/// How far `~2^` goes back along first parents.
fn generations(way: &str) -> Option<usize> {
    let starts = way.match_indices(['~', '^']).map(|(_, sign)| sign);
    starts.zip(way.split(['~', '^']).skip(1)).try_fold(0_usize, |sum, (sign, number)| {
        let count = if number.is_empty() { 1 } else { number.parse().ok()? };
        sum.checked_add(count).filter(|_| sign == "~" || count <= 1)
    })
}
