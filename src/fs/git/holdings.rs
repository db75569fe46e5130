//! The contents that the recent history holds, under any name.

use std::collections::HashSet;

use gix::ObjectId;

use super::History;

/// What lies further back than this many commits is not found.
const COMMITS: usize = 500;
/// Nor is what takes more trees than this to reach.
const TREES: usize = 20_000;

/// A search that goes only as far as the questions so far have needed.
pub(crate) struct Holdings<'a> {
    history: &'a History,
    tips: Vec<ObjectId>,
    commits: Option<Box<dyn Iterator<Item = ObjectId> + 'a>>,
    waiting: Vec<ObjectId>,
    seen: HashSet<ObjectId>,
    trees: usize,
}

impl<'a> Holdings<'a> {
    /// The first tip is searched first.
    pub fn new(history: &'a History, tips: Vec<ObjectId>) -> Self {
        let waiting = tips.first().copied().into_iter().collect();
        Self { history, tips, commits: None, waiting, seen: HashSet::new(), trees: 0 }
    }

    pub fn has(&mut self, blob: ObjectId) -> bool {
        let may_have = self.history.repository.has_object(blob);
        while may_have && !self.seen.contains(&blob) && self.trees < TREES {
            let (history, tips) = (self.history, &self.tips);
            let commits = || -> Box<dyn Iterator<Item = _>> { Box::new(history.recent(tips).take(COMMITS)) };
            let Some(tree) = self.waiting.pop().or_else(|| self.commits.get_or_insert_with(commits).next())
            else {
                break;
            };
            self.trees += 1;
            for version in history.tree(tree).iter().flat_map(|entries| entries.values()) {
                if self.seen.insert(version.id) && version.is_tree() {
                    self.waiting.push(version.id);
                }
            }
        }
        self.seen.contains(&blob)
    }
}
