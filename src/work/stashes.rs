//! Applying and dropping stashes.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::rc::Rc;

use super::ledger::{Ledger, PieceId};
use super::refs::Tip;
use super::repository::{Dropped, Repository};
use super::{Item, LossKind};
use crate::text::Text;

impl Repository {
    /// The stashes that a name may stand for, by their places. No name stands for all.
    fn stashes_named(&self, name: Option<&Text>) -> Vec<usize> {
        let place = name.and_then(|name| {
            let name = name.trim_start_matches("refs/").trim_start_matches("stash");
            if name.is_surely_empty() {
                Some(0)
            } else {
                name.trim_start_matches("@{").trim_end_matches('}').parse()
            }
        });
        (0..self.stashes.len()).filter(|at| place.is_none_or(|place| place == *at)).collect()
    }

    /// The pieces that a stash holds. Of two for one file, the later is the one in the work tree.
    fn stash_pieces(&mut self, stash: Tip, ledger: &mut Ledger) -> Option<Vec<(PathBuf, PieceId)>> {
        let commit = match stash {
            Tip::Made(index) => return Some(self.refs.made.get(index)?.pieces.clone()),
            Tip::Real(commit) if self.opened.contains_key(&commit) => {
                return self.opened.get(&commit).cloned();
            }
            Tip::Real(commit) => commit,
        };
        let item = Rc::new(
            self.stash_items().find(|it| matches!(it, Item::Stash { commit: it, .. } if *it == commit))?,
        );
        let parents = self.history.parents(commit)?;
        let (base, parts) = parents.split_first()?;
        let mut pieces = Vec::new();
        for part in parts.iter().chain([&commit]) {
            for (name, version) in self.history.added(Some(*base), *part, &|_| true)? {
                let path = self.checkout.path_of(name.as_ref());
                let is_noted = |(_, piece): &(PathBuf, PieceId)| ledger.pieces[*piece].id == Some(version.id);
                if version.has_contents() && !pieces.iter().rev().take(256).any(is_noted) {
                    let piece = ledger.add(LossKind::Stash, &path, item.clone(), Some(version.id));
                    pieces.push((path, piece));
                }
            }
        }
        self.opened.insert(commit, pieces.clone());
        Some(pieces)
    }

    /// The stashes from before the request.
    fn stash_items(&self) -> impl Iterator<Item = Item> {
        self.first_stashes.iter().enumerate().map(|(place, (commit, message))| Item::Stash {
            top: self.checkout.top().to_owned(),
            name: format!("stash@{{{place}}}"),
            commit: *commit,
            message: message.clone(),
        })
    }

    pub(super) fn apply_stash(&mut self, name: &Text, pops: bool, ledger: &mut Ledger) -> Option<()> {
        let [place] = self.stashes_named(Some(name))[..] else { return Some(()) };
        let pieces: BTreeMap<_, _> = self.stash_pieces(self.stashes[place], ledger)?.into_iter().collect();
        // Git refuses to apply it over changes.
        if pieces.keys().all(|path| ledger.held_at(path).is_none()) {
            pieces.iter().for_each(|(path, piece)| ledger.hold(path, Some(*piece)));
            if pops {
                self.stashes.remove(place);
            }
        }
        Some(())
    }

    pub(super) fn drop_stash(&mut self, name: Option<&Text>, ledger: &mut Ledger) -> Option<()> {
        for place in self.stashes_named(name).into_iter().rev() {
            let stash = self.stashes.remove(place);
            self.stash_pieces(stash, ledger)?.into_iter().for_each(|(_, piece)| ledger.threaten(Some(piece)));
            // It may have been the last to reach the commit that it was made on.
            if let Tip::Real(commit) = stash {
                let base = *self.history.parents(commit)?.first()?;
                self.dropped.push(Dropped {
                    name: "HEAD".to_owned(),
                    tip: base,
                    blame: ledger.blame.clone(),
                });
            }
        }
        Some(())
    }
}
