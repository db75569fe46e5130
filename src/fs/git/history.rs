//! Refs, commits and trees.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::rc::Rc;

use gix::ObjectId;
use gix::bstr::{BStr, BString, ByteSlice};
use gix::revision::walk::Sorting;

use crate::limits;

/// What a tree or the index has at one path.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Version {
    pub id: ObjectId,
    pub mode: u32,
}

impl Version {
    pub fn is_tree(self) -> bool {
        self.mode == 0o040_000
    }

    pub fn is_submodule(self) -> bool {
        self.mode == 0o160_000
    }

    pub fn is_link(self) -> bool {
        self.mode == 0o120_000
    }

    /// Whether it is a file with something in it.
    pub fn has_contents(self) -> bool {
        self.mode & 0o170_000 == 0o100_000 && !self.id.is_empty_blob()
    }
}

/// By name.
pub(crate) type Versions = BTreeMap<BString, Version>;

/// An open repository, as seen from one of its work trees.
pub(crate) struct History {
    pub repository: gix::Repository,
    /// By the id of a tree, or of a commit for its top tree.
    trees: RefCell<HashMap<ObjectId, Rc<Versions>>>,
}

impl History {
    pub(super) fn open(top: &Path) -> Option<Self> {
        let options = gix::open::Options::isolated().with(gix::sec::Trust::Full);
        let mut repository = gix::open_opts(top, options).ok()?;
        // An object that is not found would otherwise make it list the packs again.
        repository.objects.refresh_never();
        let storage = repository.config_snapshot().string("extensions.refStorage");
        storage.is_none_or(|kind| kind == "files").then(|| Self { repository, trees: RefCell::default() })
    }

    /// The commit that is checked out, unless the branch is unborn.
    pub fn head(&self) -> Option<Option<ObjectId>> {
        Some(self.repository.head().ok()?.id().map(gix::Id::detach))
    }

    /// The commit that a revision such as `main~2` names.
    pub fn commit(&self, revision: &str) -> Option<ObjectId> {
        let object = self.repository.rev_parse_single(revision).ok()?.object().ok()?;
        Some(object.peel_to_commit().ok()?.id)
    }

    pub fn tree_of(&self, commit: ObjectId) -> Option<ObjectId> {
        Some(self.repository.find_commit(commit).ok()?.tree_id().ok()?.detach())
    }

    /// The tree that a ref such as `AUTO_MERGE` names.
    pub fn tree_named(&self, name: &str) -> Option<ObjectId> {
        Some(self.repository.try_find_reference(name).ok()??.try_id()?.detach())
    }

    /// The full name of the branch that was checked out before this one.
    pub fn previous_branch(&self) -> Option<String> {
        Some(self.repository.rev_parse("@{-1}").ok()?.first_reference()?.name.as_bstr().to_string())
    }

    /// The full name of the branch that a rebase is under way for.
    pub fn rebased_branch(&self) -> Option<String> {
        let read = |folder: &str| super::read(&self.repository.git_dir().join(folder).join("head-name"));
        let name = String::from_utf8(read("rebase-merge").or_else(|| read("rebase-apply"))?).ok()?;
        name.starts_with("refs/heads/").then(|| name.trim_end().to_owned())
    }

    /// The commits of HEAD, the stashes and all other refs, as far as they can be read.
    pub fn tips(&self) -> Vec<ObjectId> {
        let stashes = self.stashes().into_iter().flatten().map(|(id, _)| id);
        let refs = self.refs().unwrap_or_default().into_values();
        self.head().flatten().into_iter().chain(stashes).chain(refs).collect()
    }

    /// Every ref that is no other name of another, with the commit that it leads to. The HEADs of other work
    /// trees are among them, and this one's is not.
    pub fn refs(&self) -> Option<BTreeMap<String, ObjectId>> {
        let mut refs = BTreeMap::new();
        for found in self.repository.references().ok()?.all().ok()? {
            let Some(mut found) = found.ok().filter(|found| found.try_id().is_some()) else { continue };
            let name = found.name().as_bstr().to_string();
            refs.extend(found.peel_to_commit().ok().map(|commit| (name, commit.id)));
        }
        let own = self.repository.git_dir().canonicalize().ok()?;
        let linked = self.repository.worktrees().ok()?.into_iter().map(|other| other.git_dir().to_owned());
        for folder in linked.chain([self.repository.common_dir().to_owned()]) {
            let detached =
                super::read(&folder.join("HEAD")).and_then(|it| ObjectId::from_hex(it.trim()).ok());
            let detached = detached.filter(|_| folder.canonicalize().is_ok_and(|it| it != own));
            refs.extend(detached.map(|id| (format!("{}/HEAD", folder.display()), id)));
        }
        Some(refs)
    }

    /// With their messages, the latest first.
    pub fn stashes(&self) -> Option<Vec<(ObjectId, String)>> {
        let Some(stash) = self.repository.try_find_reference("refs/stash").ok()? else {
            return Some(Vec::new());
        };
        let mut stashes = Vec::new();
        for line in stash.log_iter().all().ok()?.into_iter().flatten() {
            let line = line.ok()?;
            stashes.push((line.new_oid(), line.message.to_string()));
        }
        stashes.reverse();
        Some(stashes)
    }

    pub fn parents(&self, commit: ObjectId) -> Option<Vec<ObjectId>> {
        Some(self.repository.find_commit(commit).ok()?.parent_ids().map(gix::Id::detach).collect())
    }

    /// The commits that `tip` reaches and none of `others` does, unless they are past counting.
    pub fn only_in(&self, tip: ObjectId, others: &[ObjectId]) -> Option<Vec<ObjectId>> {
        if others.contains(&tip) {
            return Some(Vec::new());
        }
        let walk = self.repository.rev_walk([tip]).with_hidden(others.iter().copied()).all().ok()?;
        let commits: Option<Vec<_>> = walk.take(limits::COMMITS + 1).map(|it| Some(it.ok()?.id)).collect();
        commits.filter(|commits| commits.len() <= limits::COMMITS)
    }

    /// The commits that some tips reach, the latest first.
    pub fn recent(&self, tips: &[ObjectId]) -> impl Iterator<Item = ObjectId> + use<'_> {
        let walk = self.repository.rev_walk(tips.iter().copied());
        let walk = walk.sorting(Sorting::ByCommitTime(Default::default())).all();
        walk.into_iter().flatten().map_while(|found| Some(found.ok()?.id))
    }

    /// The entries of a tree, or of a commit's top tree.
    pub fn tree(&self, id: ObjectId) -> Option<Rc<Versions>> {
        if let Some(known) = self.trees.borrow().get(&id) {
            return Some(known.clone());
        }
        let tree = self.repository.find_object(id).ok()?.peel_to_tree().ok()?;
        let entries = tree.decode().ok()?.entries.into_iter().map(|entry| {
            (entry.filename.to_owned(), Version { id: entry.oid.to_owned(), mode: entry.mode.value().into() })
        });
        let entries = Rc::new(entries.collect::<Versions>());
        self.trees.borrow_mut().insert(id, entries.clone());
        Some(entries)
    }

    /// What a commit or a tree has under a name.
    pub fn version(&self, root: ObjectId, name: &BStr) -> Option<Option<Version>> {
        let mut found = Some(Version { id: root, mode: 0o040_000 });
        for part in name.split_str("/").filter(|part| !part.is_empty()) {
            let Some(tree) = found.filter(|it| it.is_tree()) else { return Some(None) };
            found = self.tree(tree.id)?.get(part.as_bstr()).copied();
        }
        Some(found)
    }

    /// The file, link or submodule that a commit has under a name. Before the first commit there is none.
    pub fn file(&self, commit: Option<ObjectId>, name: &BStr) -> Option<Option<Version>> {
        Some(commit.map_or(Some(None), |commit| self.version(commit, name))?.filter(|it| !it.is_tree()))
    }

    /// What a commit has that none of its parents has in the same place.
    pub fn brought_by(&self, commit: ObjectId) -> Option<Versions> {
        let parents = self.parents(commit)?;
        let mut brought = self.added(parents.first().copied(), commit, &|_| true)?;
        for parent in parents.into_iter().skip(1) {
            brought.retain(|name, version| self.version(parent, name.as_ref()) != Some(Some(*version)));
        }
        Some(brought)
    }

    /// What `new` has, at any depth, that `old` does not have in the same place; trees too. Only the
    /// directories that `enters` accepts are looked into.
    pub fn added(
        &self,
        old: Option<ObjectId>,
        new: ObjectId,
        enters: &dyn Fn(&BStr) -> bool,
    ) -> Option<Versions> {
        let mut added = Versions::new();
        let mut waiting = vec![(BString::default(), old, new)];
        while let Some((start, old, new)) = waiting.pop() {
            let old = old.map_or(Some(Rc::default()), |old| self.tree(old))?;
            for (part, version) in self.tree(new)?.iter().filter(|(part, it)| old.get(*part) != Some(it)) {
                let name = BString::from([start.as_slice(), part].concat());
                if version.is_tree() && enters(name.as_bstr()) {
                    let old = old.get(part).filter(|it| it.is_tree()).map(|it| it.id);
                    waiting.push(([name.as_slice(), b"/"].concat().into(), old, version.id));
                }
                added.insert(name, *version);
            }
            if added.len() > limits::DISK_ENTRIES {
                return None;
            }
        }
        Some(added)
    }
}
