//! Pieces of work, and the files that hold them as the request goes on.

use std::collections::{BTreeMap, HashMap};
use std::ops::Bound;
use std::path::{Path, PathBuf};

use gix::ObjectId;

use super::worth::{Appraiser, Worth};
use super::{Blame, Item, Loss, LossKind, Stakes};
use crate::effects::Cause;
use crate::limits;

/// A piece, as an index.
pub(super) type PieceId = usize;

/// The contents of one file, in one version.
pub(super) struct WorkPiece {
    pub kind: LossKind,
    pub path: PathBuf,
    /// What it takes to bring it back. The pieces of one stash or branch share it.
    pub item: std::rc::Rc<Item>,
    /// Known for what comes from git.
    pub id: Option<ObjectId>,
    /// The last command that destroyed a place where it was held, or had been.
    pub threat: Option<Blame>,
}

pub(super) struct Ledger<'a> {
    pub appraiser: Appraiser<'a>,
    /// The effect that is being played.
    pub blame: Blame,
    pub pieces: Vec<WorkPiece>,
    /// What the paths hold that have been looked at. The others hold what they do on disk.
    pub files: BTreeMap<PathBuf, Option<PieceId>>,
    /// What each file held before the request.
    originals: HashMap<PathBuf, PieceId>,
    threatened: usize,
    pub stakes: Stakes,
}

impl<'a> Ledger<'a> {
    pub fn new(appraiser: Appraiser<'a>) -> Self {
        Self {
            appraiser,
            blame: Blame::default(),
            pieces: Vec::new(),
            files: BTreeMap::new(),
            originals: HashMap::new(),
            threatened: 0,
            stakes: Stakes::default(),
        }
    }

    pub fn add(
        &mut self,
        kind: LossKind,
        path: &Path,
        item: std::rc::Rc<Item>,
        id: Option<ObjectId>,
    ) -> PieceId {
        self.pieces.push(WorkPiece { kind, path: path.to_owned(), item, id, threat: None });
        self.pieces.len() - 1
    }

    /// The piece that a file holds now.
    pub fn held_at(&mut self, path: &Path) -> Option<PieceId> {
        self.look_at(path).0
    }

    /// The same, and whether it is a file from before the request that is no work, but no waste either.
    fn look_at(&mut self, path: &Path) -> (Option<PieceId>, bool) {
        if let Some(known) = self.files.get(path) {
            return (*known, false);
        }
        match self.appraiser.of_file(path) {
            Worth::Work(kind, stamp) => {
                let piece = self.add(kind, path, Item::File { path: path.to_owned(), stamp }.into(), None);
                self.originals.insert(path.to_owned(), piece);
                self.hold(path, Some(piece));
                (Some(piece), false)
            }
            worth => (None, worth == Worth::Replaceable),
        }
    }

    pub fn hold(&mut self, path: &Path, piece: Option<PieceId>) {
        self.files.insert(path.to_owned(), piece);
    }

    pub fn threaten(&mut self, piece: Option<PieceId>) {
        if let Some(piece) = piece.and_then(|piece| self.pieces.get_mut(piece)) {
            self.threatened += usize::from(piece.threat.replace(self.blame.clone()).is_none());
        }
    }

    /// Destroys what a file holds. Returns whether it was a replaceable one.
    pub fn destroy(&mut self, path: &Path) -> bool {
        let (piece, is_replaceable) = self.look_at(path);
        self.threaten(piece);
        // If the command that took it away fails, it is still there.
        self.threaten(self.originals.get(path).copied());
        if piece.is_some() || is_replaceable {
            self.hold(path, None);
        }
        is_replaceable
    }

    /// The paths at or below one that are known to hold a piece.
    pub fn holders_below(&self, root: &Path) -> Vec<PathBuf> {
        let from = self.files.range::<Path, _>((Bound::Included(root), Bound::Unbounded));
        let below = from.take_while(|(path, _)| path.starts_with(root));
        below.filter(|(_, piece)| piece.is_some()).map(|(path, _)| path.clone()).collect()
    }

    pub fn note_companion(&mut self, path: &Path) {
        if self.stakes.companions.len() < limits::LOST_FILES {
            self.stakes.companions.push(path.to_owned());
        }
    }

    /// Whether there is more at stake than is worth counting.
    pub fn is_full(&self) -> bool {
        self.threatened > limits::LOST_FILES
    }

    pub fn lose_history(&mut self, git: &Path) {
        self.lose_outright(LossKind::Repository, git, None);
    }

    pub fn lose_unknown(&mut self, path: &Path, cause: Cause) {
        if !self.blame.from_disk || self.is_full() {
            self.lose_outright(LossKind::Unknown, path, Some(cause));
        }
    }

    fn lose_outright(&mut self, kind: LossKind, path: &Path, cause: Option<Cause>) {
        let losses = &mut self.stakes.losses;
        if losses.last().is_none_or(|last| last.kind != kind || last.path != path) {
            losses.push(Loss { kind, path: path.to_owned(), item: None, cause, blame: self.blame.clone() });
        }
    }
}
