//! Making a save.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File, Metadata};
use std::io::Read;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use gix::ObjectId;

use super::folder::Folder;
use super::manifest::{self, Manifest, OsText, Record};
use super::objects::{self, ObjectWriter};
use super::{Save, failed};
use crate::Error;
use crate::fs::git::{Checkout, Checkouts, History, Stamp};
use crate::work::Item;

const SAVE_BYTES: u64 = 100_000_000;
/// What is no work is saved only while the save is smaller than this.
const COMPANION_BYTES: u64 = 16_000_000;

pub(super) struct Collector<'a> {
    folder: &'a Folder,
    workspace: &'a Path,
    objects: ObjectWriter<'a>,
    records: Vec<Record>,
    paths: HashSet<PathBuf>,
    /// With the objects that are saved of each.
    histories: HashMap<PathBuf, (History, HashSet<ObjectId>)>,
    /// Of all that is read, equal or not.
    bytes: u64,
    items: usize,
}

impl<'a> Collector<'a> {
    pub fn new(folder: &'a Folder, workspace: &'a Path) -> Self {
        let (objects, paths, histories) = (ObjectWriter::new(folder), HashSet::new(), HashMap::new());
        Self { folder, workspace, objects, records: Vec::new(), paths, histories, bytes: 0, items: 0 }
    }

    pub fn is_empty(&self) -> bool {
        self.items == 0
    }

    /// Fails before anything is copied if the files alone are too much.
    pub fn add_all(&mut self, items: &[&Item]) -> Result<(), Error> {
        let sizes = items.iter().map(|item| match item {
            Item::File { stamp: Some(stamp), .. } => stamp.bytes(),
            _ => 0,
        });
        check_size(sizes.sum())?;
        items.iter().try_for_each(|item| self.add(item))
    }

    pub fn add(&mut self, item: &Item) -> Result<(), Error> {
        let record = match item {
            Item::File { path, .. } if self.paths.contains(path) => return Ok(()),
            Item::File { path, stamp } => self.file(path, *stamp, false)?,
            Item::Staged { top, name, version } => {
                let top = self.add_objects(top, |_| Some(vec![version.id]))?;
                Record::Staged {
                    top,
                    name: OsText::new(name),
                    mode: version.mode,
                    id: version.id.to_string(),
                }
            }
            Item::Stash { top, commit, message, .. } => {
                let top = self.add_objects(top, |history| {
                    let mut parts = history.parents(*commit)?;
                    *parts.first_mut()? = *commit;
                    objects_of(&parts, history)
                })?;
                Record::Stash { top, commit: commit.to_string(), message: message.clone() }
            }
            Item::Ref { top, name, tip, commits } => {
                let top = self.add_objects(top, |history| objects_of(commits, history))?;
                Record::Ref { top, name: name.clone(), tip: tip.to_string() }
            }
        };
        self.records.push(record);
        self.items += 1;
        Ok(())
    }

    /// Adds a file that has contents, unless git has them or ignores its folder as generated.
    pub fn add_unless_in_git(&mut self, path: &Path, checkouts: &Checkouts) -> Result<(), Error> {
        let checkout = path.parent().and_then(|parent| checkouts.around(parent));
        let is_generated = |checkout: &Checkout| path.ancestors().skip(1).any(|it| checkout.is_generated(it));
        let is_needless = fs::symlink_metadata(path).map_err(failed(path))?.len() == 0
            || checkout.is_some_and(|checkout| checkout.is_clean(path) || is_generated(&checkout));
        if is_needless { Ok(()) } else { self.add(&Item::File { path: path.to_owned(), stamp: None }) }
    }

    pub fn add_companion(&mut self, path: &Path) {
        let fits = |status: Metadata| !status.is_file() || self.bytes + status.len() <= COMPANION_BYTES;
        if !self.paths.contains(path)
            && fs::symlink_metadata(path).is_ok_and(fits)
            && let Ok(record) = self.file(path, None, true)
        {
            self.records.push(record);
        }
    }

    fn relative(&self, path: &Path) -> Result<OsText, Error> {
        path.strip_prefix(self.workspace)
            .map(OsText::of)
            .map_err(|_| failed(path)("it is outside the workspace"))
    }

    fn spend(&mut self, bytes: u64) -> Result<(), Error> {
        check_size(self.bytes.saturating_add(bytes))?;
        self.bytes += bytes;
        Ok(())
    }

    /// `judged` is the stamp that the file must still have.
    fn file(&mut self, real: &Path, judged: Option<Stamp>, spare: bool) -> Result<Record, Error> {
        let (path, status) = (self.relative(real)?, fs::symlink_metadata(real).map_err(failed(real))?);
        let mode = status.mode() & 0o7777;
        let record = if status.is_dir() {
            Record::Directory { path, mode }
        } else if status.is_symlink() {
            Record::Link { path, target: OsText::of(&fs::read_link(real).map_err(failed(real))?), spare }
        } else {
            self.spend(status.len())?;
            let contents = self.objects.put(&read_steady(real, &status, judged)?)?;
            let modified = (status.mtime().try_into().unwrap_or(0), status.mtime_nsec() as u32);
            Record::File { path, mode, modified, contents, spare }
        };
        self.paths.insert(real.to_owned());
        Ok(record)
    }

    fn add_objects(
        &mut self,
        top: &Path,
        wanted: impl FnOnce(&History) -> Option<Vec<ObjectId>>,
    ) -> Result<OsText, Error> {
        let (relative, unreadable) = (self.relative(top)?, || failed(top)("the repository cannot be read"));
        let opened = || Some((Checkout::at(top, None)?.history()?, HashSet::new()));
        let (history, mut saved) = self.histories.remove(top).or_else(opened).ok_or_else(unreadable)?;
        for id in wanted(&history).ok_or_else(unreadable)?.into_iter().filter(|id| saved.insert(*id)) {
            self.spend(history.repository.find_header(id).map_err(failed(top))?.size())?;
            let object = history.repository.find_object(id).map_err(failed(top))?;
            let (kind, contents) = (object.kind.to_string(), self.objects.put(&object.data)?);
            self.records.push(Record::Object { top: relative.clone(), kind, contents });
        }
        self.histories.insert(top.to_owned(), (history, saved));
        Ok(relative)
    }

    pub fn finish(self, request: String, summary: Option<String>, of_restore: bool) -> Result<Save, Error> {
        let (summary, bytes) = (summary.unwrap_or_else(|| counted(&self.records)), self.objects.bytes);
        let (draft, bundle) = self.objects.finish()?;
        let workspace = OsText::of(self.workspace);
        let listed = serde_json::to_string(&self.records).map_err(failed(&self.folder.0))?;
        let (version, records) = (manifest::VERSION, objects::hash(listed.as_bytes())?);
        let manifest = Manifest { version, workspace, request, summary, of_restore, bundle, records };
        let text =
            format!("{}\n{listed}\n", serde_json::to_string(&manifest).map_err(failed(&self.folder.0))?);
        objects::write_through(&draft.path().join(manifest::FILE), text.as_bytes())
            .map_err(failed(&self.folder.0))?;
        self.folder.publish(draft, manifest, bytes + text.len() as u64)
    }
}

/// "2 files and 1 stash"
fn counted(records: &[Record]) -> String {
    let mut counts = [(0, "file", "files"), (0, "stash", "stashes"), (0, "branch", "branches")];
    for record in records {
        match record {
            Record::File { spare: false, .. } | Record::Link { spare: false, .. } | Record::Staged { .. } => {
                counts[0].0 += 1
            }
            Record::Stash { .. } => counts[1].0 += 1,
            Record::Ref { .. } => counts[2].0 += 1,
            _ => {}
        }
    }
    let phrase = |(count, one, many): &(usize, &str, &str)| {
        format!("{count} {}", if *count == 1 { one } else { many })
    };
    counts.iter().filter(|(count, ..)| *count > 0).map(phrase).collect::<Vec<_>>().join(" and ")
}

fn check_size(bytes: u64) -> Result<(), Error> {
    if bytes > SAVE_BYTES {
        Err(Error::new(format!("it is over {} MB", SAVE_BYTES / 1_000_000)))
    } else {
        Ok(())
    }
}

/// The contents of a regular file, unless it changes before they are read.
fn read_steady(path: &Path, status: &Metadata, judged: Option<Stamp>) -> Result<Vec<u8>, Error> {
    let changed = || failed(path)("it has changed meanwhile");
    if !status.is_file() || judged.is_some_and(|judged| judged != Stamp::of(status)) {
        return Err(changed());
    }
    let file = File::open(path).map_err(failed(path))?;
    let mut contents = Vec::with_capacity(status.len() as usize + 1);
    (&file).take(status.len() + 1).read_to_end(&mut contents).map_err(failed(path))?;
    let mark = |it: &Metadata| (it.ino(), it.len(), it.ctime(), it.ctime_nsec());
    let is_steady = mark(&file.metadata().map_err(failed(path))?) == mark(status);
    if is_steady && contents.len() as u64 == status.len() { Ok(contents) } else { Err(changed()) }
}

/// Some commits, and all in them that their first parents do not have.
fn objects_of(commits: &[ObjectId], history: &History) -> Option<Vec<ObjectId>> {
    let mut objects = Vec::new();
    for commit in commits {
        let added = history.added(history.parents(*commit)?.first().copied(), *commit, &|_| true)?;
        objects.extend(added.values().filter(|it| !it.is_submodule()).map(|it| it.id));
        objects.extend([history.tree_of(*commit)?, *commit]);
    }
    Some(objects)
}
