//! What it takes to bring a save back, as things are now.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use gix::ObjectId;
use gix::bstr::BString;

use super::Save;
use super::manifest::{OsText, Record};
use super::objects::{ObjectReader, damaged};
use crate::Error;
use crate::fs::git::{Checkout, Checkouts, History, Version};
use crate::work::Item;

/// What is put at a path.
pub(super) enum Replacement {
    File { contents: Vec<u8>, mode: u32, modified: Option<(u64, u32)> },
    Link(PathBuf),
    Directory { mode: u32 },
    Nothing,
}

pub(super) struct Placing {
    pub node: Replacement,
    /// It was work, and is worth a line of its own.
    pub is_work: bool,
    /// Where it belongs, if something else is in the way there.
    pub displaced_from: Option<PathBuf>,
}

pub(super) struct RefMove {
    pub name: String,
    pub from: Option<ObjectId>,
    pub to: ObjectId,
    /// The name that it had, if that has moved on.
    pub renamed_from: Option<String>,
}

pub(super) struct RepositoryPlan {
    pub checkout: Checkout,
    pub history: History,
    pub refs: Vec<RefMove>,
    /// With their messages.
    pub stashes: Vec<(ObjectId, String)>,
    /// Each with whether it was work.
    pub index: BTreeMap<BString, (Option<Version>, bool)>,
}

pub(super) struct Plan<'a> {
    save: &'a Save,
    checkouts: Checkouts,
    pub files: BTreeMap<PathBuf, Placing>,
    /// `None` where there is no repository any more.
    pub repositories: BTreeMap<PathBuf, Option<RepositoryPlan>>,
    /// The paths that the save has work for.
    own: HashSet<PathBuf>,
    /// The newer work that is in the way.
    pub replaced: Vec<Item>,
}

impl<'a> Plan<'a> {
    /// With `writes`, git gets back the objects that it has pruned, which changes nothing that anyone sees.
    pub fn new(
        save: &'a Save,
        records: &[Record],
        objects: &ObjectReader,
        writes: bool,
    ) -> Result<Self, Error> {
        let own = records.iter().filter_map(|record| match record {
            Record::File { path, spare: false, .. } => path.below(&save.workspace),
            _ => None,
        });
        let (files, repositories) = Default::default();
        let checkouts = Checkouts::default();
        let mut plan =
            Self { save, checkouts, files, repositories, own: own.collect(), replaced: Vec::new() };
        // Branches come first, as they bring files that the work then goes on top of.
        let stage = |record: &&Record| match record {
            Record::Object { .. } => 0,
            Record::Ref { .. } => 1,
            _ => 2,
        };
        let mut records: Vec<_> = records.iter().collect();
        records.sort_by_key(stage);
        records.into_iter().try_for_each(|record| plan.add(record, objects, writes))?;
        Ok(plan)
    }

    fn add(&mut self, record: &Record, objects: &ObjectReader, writes: bool) -> Result<(), Error> {
        let save = self.save;
        let real = |path: &OsText| path.below(&save.workspace).ok_or_else(|| damaged(&save.place));
        let id = |hex: &str| ObjectId::from_hex(hex.as_bytes()).map_err(|_| damaged(&save.place));
        match record {
            Record::File { path, mode, modified, contents, spare } => {
                let node = Replacement::File {
                    contents: objects.get(contents)?,
                    mode: *mode,
                    modified: Some(*modified),
                };
                self.place(real(path)?, node, !spare);
            }
            Record::Link { path, target, spare } => {
                self.place(real(path)?, Replacement::Link(target.path().into()), !spare)
            }
            Record::Directory { path, mode } => {
                self.place(real(path)?, Replacement::Directory { mode: *mode }, false)
            }
            Record::Object { top, kind, contents } => {
                if let Some(repository) = self.repository(&real(top)?).filter(|_| writes) {
                    super::git::write_object(&repository.history, kind, &objects.get(contents)?)?;
                }
            }
            Record::Staged { top, name, mode, id: hex } => {
                let top = real(top)?;
                name.below(&top).ok_or_else(|| damaged(&save.place))?;
                self.stage(&top, name.bytes().into(), Version { id: id(hex)?, mode: *mode });
            }
            Record::Stash { top, commit, message } => {
                let commit = id(commit)?;
                if let Some(repository) = self.repository(&real(top)?)
                    && !repository.history.stashes().unwrap_or_default().iter().any(|(it, _)| *it == commit)
                {
                    repository.stashes.push((commit, message.clone()));
                }
            }
            Record::Ref { top, name, tip } => _ = self.bring_ref(&real(top)?, name, id(tip)?),
        }
        Ok(())
    }

    fn repository(&mut self, top: &Path) -> Option<&mut RepositoryPlan> {
        let open = || {
            let checkout = Checkout::at(top, None)?;
            let (history, (refs, stashes, index)) = (checkout.history()?, Default::default());
            Some(RepositoryPlan { checkout, history, refs, stashes, index })
        };
        self.repositories.entry(top.to_owned()).or_insert_with(open).as_mut()
    }

    fn place(&mut self, path: PathBuf, node: Replacement, is_work: bool) {
        // Nothing is written through a link, or in place of a directory.
        let is_odd = |above: &&Path| fs::symlink_metadata(above).is_ok_and(|it| !it.is_dir());
        let blocker = path.ancestors().skip(1).take_while(|above| *above != self.save.workspace).find(is_odd);
        let status = fs::symlink_metadata(&path).ok().filter(|_| blocker.is_none());
        let blocker =
            blocker.or(status.as_ref().filter(|it| !it.is_file() && !it.is_symlink()).map(|_| &*path));
        if !is_work && (status.is_some() || blocker.is_some()) {
            return;
        } else if let Some(blocker) = blocker {
            let mut beside = blocker.as_os_str().to_owned();
            beside.push(format!(".undo-{}", self.save.id));
            let beside: PathBuf = Path::new(&beside)
                .components()
                .chain(path.components().skip(blocker.components().count()))
                .collect();
            if fs::symlink_metadata(&beside).is_err() {
                self.files.insert(beside, Placing { node, is_work, displaced_from: Some(path) });
            }
            return;
        }
        if let Some(status) = status {
            if node.is_at(&path, &status) {
                self.files.remove(&path);
                return;
            } else if !path
                .parent()
                .and_then(|it| self.checkouts.around(it))
                .is_some_and(|it| it.is_clean(&path))
            {
                self.replaced.push(Item::File { path: path.clone(), stamp: None });
            }
        }
        self.files.insert(path, Placing { node, is_work, displaced_from: None });
    }

    /// A staged version goes into the index, and into a file that git has put back or removed.
    fn stage(&mut self, top: &Path, name: BString, version: Version) -> Option<()> {
        let RepositoryPlan { checkout, history, index, .. } = self.repository(top)?;
        let (path, current) = (checkout.path_of(name.as_ref()), checkout.index()?.version(name.as_ref()));
        if current == Some(version) {
            return None;
        }
        let committed = history.file(history.head()?, name.as_ref()).flatten();
        let newer = current.filter(|it| Some(*it) != committed && it.has_contents());
        let is_vacant = checkout.is_clean(&path) && newer.is_none() || fs::symlink_metadata(&path).is_err();
        let node = Replacement::of(Some(version), history).filter(|_| is_vacant);
        index.insert(name.clone(), (Some(version), true));
        self.replaced.extend(newer.map(|version| Item::Staged { top: top.to_owned(), name, version }));
        if !self.own.contains(&path) {
            self.place(path.clone(), node?, true);
            self.files.get_mut(&path)?.is_work = false;
        }
        Some(())
    }

    /// A ref comes back under its name if that loses nothing, and otherwise as a new branch.
    fn bring_ref(&mut self, top: &Path, name: &str, tip: ObjectId) -> Option<()> {
        self.repository(top)?;
        let (id, own, repository) = (&self.save.id, &self.own, self.repositories.get_mut(top)?.as_mut()?);
        let RepositoryPlan { checkout, history, .. } = &*repository;
        let from = history.commit(name).filter(|_| name != "HEAD");
        let reaches = |from, to| history.only_in(to, &[from]).is_some_and(|missing| missing.is_empty());
        let short = name.trim_start_matches("refs/heads/").trim_start_matches("refs/");
        let other = format!(
            "refs/heads/{}undo-{id}",
            if name == "HEAD" { String::new() } else { format!("{short}-") }
        );
        let is_back = from.is_some_and(|from| reaches(from, tip))
            || history.commit(&other) == Some(tip)
            || repository.refs.iter().any(|planned| planned.name == name && reaches(planned.to, tip));
        let is_on = |checkout: &Checkout| checkout.branch().is_some_and(|it| it == short);
        let is_elsewhere = || {
            checkout
                .worktrees()
                .iter()
                .any(|it| it != top && Checkout::at(it, None).is_some_and(|it| is_on(&it)))
        };
        let changes = match from {
            _ if name == "HEAD" || repository.refs.iter().any(|planned| planned.name == name) => None,
            None => Some(Vec::new()),
            Some(from) if !name.starts_with("refs/heads/") || !reaches(tip, from) || is_elsewhere() => None,
            Some(from) if is_on(checkout) => forward(checkout, history, (from, tip), own),
            Some(_) => Some(Vec::new()),
        };
        let mut files = Vec::new();
        if !is_back {
            repository.refs.push(match changes {
                Some(_) => RefMove { name: name.to_owned(), from, to: tip, renamed_from: None },
                None => RefMove { name: other, from: None, to: tip, renamed_from: Some(short.to_owned()) },
            });
            for (name, version, node) in changes.into_iter().flatten() {
                files.extend(node.map(|node| (repository.checkout.path_of(name.as_ref()), node)));
                repository.index.insert(name, (version, false));
            }
        }
        let placing = |(path, node)| (path, Placing { node, is_work: false, displaced_from: None });
        self.files.extend(files.into_iter().filter(|(path, _)| !own.contains(path)).map(placing));
        Some(())
    }
}

/// A name, with its new version in the index and, unless that is there already, on disk.
type Update = (BString, Option<Version>, Option<Replacement>);

/// What changes in the index and the files when the current branch moves forward, unless newer work is in
/// the way. The paths in `own` are restored anyway.
fn forward(
    checkout: &Checkout,
    history: &History,
    (from, to): (ObjectId, ObjectId),
    own: &HashSet<PathBuf>,
) -> Option<Vec<Update>> {
    let (index, mut changes) =
        (checkout.index().filter(|_| history.repository.state().is_none())?, Vec::new());
    let mut names = history.added(Some(to), from, &|_| true)?;
    names.extend(history.added(Some(from), to, &|_| true)?);
    for name in names.into_keys() {
        let file_in = |commit| history.file(Some(commit), name.as_ref());
        let (old, new, path) = (file_in(from)?, file_in(to)?, checkout.path_of(name.as_ref()));
        if old == new {
            continue;
        }
        // Bytes that are just as git has them also show that no filter applies.
        let on_disk = fs::symlink_metadata(&path).is_ok().then(|| checkout.id_of(&path));
        let is_as = |version: Option<Version>| on_disk == version.map(|it| Some(it.id));
        let is_submodule = old.or(new).is_some_and(Version::is_submodule);
        let is_plain = path.parent()?.ancestors().all(|above| !above.is_symlink() && !above.is_file());
        let is_free = is_submodule || is_as(old) || is_as(new) || own.contains(&path);
        if !is_plain || !is_free || ![old, new].contains(&index.version(name.as_ref())) {
            return None;
        }
        let node = if is_submodule || is_as(new) { None } else { Some(Replacement::of(new, history)?) };
        changes.push((name, new, node));
    }
    Some(changes)
}

impl Replacement {
    fn of(version: Option<Version>, history: &History) -> Option<Self> {
        let Some(version) = version else { return Some(Self::Nothing) };
        let contents = history.repository.find_blob(version.id).ok()?.take_data();
        Some(match version.is_link() {
            true => Self::Link(std::ffi::OsStr::from_bytes(&contents).into()),
            false => Self::File { contents, mode: version.mode & 0o777, modified: None },
        })
    }

    fn is_at(&self, path: &Path, status: &fs::Metadata) -> bool {
        match self {
            Self::File { contents, mode, .. } => {
                (status.is_file(), status.len(), status.mode() & 0o7777)
                    == (true, contents.len() as u64, *mode)
                    && fs::read(path).is_ok_and(|found| found == *contents)
            }
            Self::Link(target) => fs::read_link(path).is_ok_and(|found| found == *target),
            Self::Directory { .. } | Self::Nothing => false,
        }
    }
}
