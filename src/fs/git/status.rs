//! Where the index differs from the files, and from a commit. Only the differences cost more than a look.

use std::collections::BTreeSet;
use std::thread;

use gix::ObjectId;
use gix::bstr::{BStr, BString, ByteSlice};
use gix::index::extension::Tree;

use super::index::Indexed;
use super::{Checkout, History, Versions};

/// Fewer files than this are not worth a thread.
const SHARE: usize = 1_000;
const THREADS: usize = 4;

/// A directory to compare, with its tree in the commit and the one that the index has noted for it.
struct Directory<'a> {
    /// Its name and a slash, or nothing for the top.
    start: BString,
    committed: Option<ObjectId>,
    noted: Option<&'a Tree>,
}

impl Checkout {
    /// Those of some entries that are not surely on disk as the index has them.
    pub fn touched<'a>(&self, entries: &[Indexed<'a>]) -> Option<Vec<Indexed<'a>>> {
        let index = self.index()?;
        let is_touched = |it: &Indexed| {
            *index.touched(*it).get_or_init(|| {
                let path = self.path_of(it.name);
                it.is_in_conflict()
                    || it.version().is_submodule()
                    || !path.symlink_metadata().is_ok_and(|status| index.is_unchanged(*it, &path, &status))
            })
        };
        let unseen: Vec<_> = entries.iter().filter(|it| index.touched(**it).get().is_none()).collect();
        thread::scope(|scope| {
            // What a thread does not get to is done here.
            for share in unseen.chunks(SHARE.max(unseen.len().div_ceil(THREADS))).skip(1) {
                let look = move || share.iter().rev().for_each(|it| _ = is_touched(it));
                _ = thread::Builder::new().spawn_scoped(scope, look);
            }
            Some(entries.iter().copied().filter(is_touched).collect())
        })
    }

    /// The files that the index and a commit do not have alike, in the directories that `enters` accepts.
    pub fn differences(
        &self,
        commit: Option<ObjectId>,
        history: &History,
        enters: &dyn Fn(&BStr) -> bool,
    ) -> Option<BTreeSet<BString>> {
        let (index, mut names) = (self.index()?, BTreeSet::new());
        let committed = commit.map_or(Some(None), |commit| history.tree_of(commit).map(Some))?;
        let mut waiting = vec![Directory { start: BString::default(), committed, noted: index.noted_tree() }];
        while let Some(Directory { start, committed, noted }) = waiting.pop() {
            if noted.is_some_and(|noted| noted.num_entries.is_some() && Some(noted.id) == committed) {
                continue;
            }
            let mut rest =
                Versions::clone(&*committed.map_or(Some(Default::default()), |it| history.tree(it))?);
            let mut enter = |part: &BStr, committed| {
                let name = BString::from([start.as_slice(), part].concat());
                let noted = noted.and_then(|noted| noted.children.iter().find(|it| *it.name == **part));
                if enters(name.as_ref()) {
                    waiting.push(Directory {
                        start: [name.as_slice(), b"/"].concat().into(),
                        committed,
                        noted,
                    });
                }
            };
            for (part, indexed) in index.children(start.as_ref()) {
                let old = rest.get(part).copied().filter(|old| old.is_tree() == indexed.is_none());
                match indexed {
                    None => enter(part, old.map(|old| old.id)),
                    // A sparse index has one entry for a whole directory, which git leaves alone.
                    Some(_) if part.is_empty() => rest.clear(),
                    Some(it) if old != Some(it.version()) => _ = names.insert(it.name.to_owned()),
                    Some(_) => {}
                }
                if old.is_some() {
                    rest.remove(part);
                }
            }
            for (part, version) in &rest {
                match version.is_tree() {
                    true => enter(part.as_bstr(), Some(version.id)),
                    false => _ = names.insert([start.as_slice(), part].concat().into()),
                }
            }
            (names.len() + waiting.len() <= crate::limits::DISK_ENTRIES).then_some(())?;
        }
        Some(names)
    }
}
