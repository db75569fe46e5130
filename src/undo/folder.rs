//! The store's folder: `saves/TIME-ID-BYTES/`, `objects/HASH`, and `drafts/` for saves in the making.

use std::collections::HashSet;
use std::fs::{self, DirBuilder, File, Permissions};
use std::io::{self, BufRead, BufReader, ErrorKind};
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use serde::Deserialize;
use serde_json::Value;
use tempfile::TempDir;

use super::manifest::{self, Manifest, OsText};
use super::{Save, failed, objects};
use crate::Error;

const KEPT_TIME: Duration = Duration::from_secs(14 * 24 * 60 * 60);
const KEPT_BYTES: u64 = 2_000_000_000;
/// A draft this old was left by a process that was killed.
const DRAFT_TIME: Duration = Duration::from_secs(60 * 60);
const OWNER_ALONE: u32 = 0o700;

#[derive(Debug, Clone)]
pub(super) struct Folder(pub PathBuf);

/// What the name of a save's folder tells.
struct Shelved {
    place: PathBuf,
    time: SystemTime,
    id: String,
    bytes: u64,
}

impl Shelved {
    fn at(place: PathBuf) -> Option<Self> {
        let mut parts = place.file_name()?.to_str()?.splitn(3, '-');
        let time = SystemTime::UNIX_EPOCH.checked_add(Duration::from_nanos(parts.next()?.parse().ok()?))?;
        let (id, bytes) = (parts.next()?.to_owned(), parts.next()?.parse().ok()?);
        Some(Self { place, time, id, bytes })
    }
}

impl Folder {
    pub fn objects(&self) -> PathBuf {
        self.0.join("objects")
    }

    /// An empty folder, which goes away unless it is published.
    pub fn draft(&self) -> Result<TempDir, Error> {
        let make = || {
            for name in ["objects", "saves", "drafts"] {
                DirBuilder::new().recursive(true).mode(OWNER_ALONE).create(self.0.join(name))?;
            }
            // This fails if the store is someone else's.
            fs::set_permissions(&self.0, Permissions::from_mode(OWNER_ALONE))?;
            let mut draft = tempfile::Builder::new();
            draft.permissions(Permissions::from_mode(OWNER_ALONE)).tempdir_in(self.0.join("drafts"))
        };
        make().map_err(failed::<io::Error>(&self.0))
    }

    /// Makes a draft a save.
    pub fn publish(&self, mut draft: TempDir, manifest: Manifest, bytes: u64) -> Result<Save, Error> {
        let time = SystemTime::now();
        let nanoseconds = time.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().as_nanos();
        let mut id = objects::hash(format!("{nanoseconds}{}", draft.path().display()).as_bytes())?;
        id.truncate(8);
        let saves = self.0.join("saves");
        let place = saves.join(format!("{nanoseconds}-{id}-{bytes}"));
        let sync = |folder: &Path| File::open(folder)?.sync_all();
        sync(draft.path()).and_then(|()| fs::rename(draft.path(), &place)).map_err(failed(&self.0))?;
        draft.disable_cleanup(true);
        sync(&saves).map_err(failed(&self.0))?;
        // Only now, so that a save that fails leaves nothing behind. Without its link, an object is only not shared.
        for object in
            fs::read_dir(&place).into_iter().flatten().flatten().filter(|it| it.file_name() != manifest::FILE)
        {
            _ = fs::hard_link(object.path(), self.objects().join(object.file_name()));
        }
        self.prune(time, &place);
        Ok(Save { id, time, place, workspace: manifest.workspace.path().to_owned(), manifest: Ok(manifest) })
    }

    /// The latest first.
    fn shelved(&self) -> io::Result<Vec<Shelved>> {
        let entries = match fs::read_dir(self.0.join("saves")) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries?,
        };
        let mut shelved: Vec<_> = entries.flatten().filter_map(|entry| Shelved::at(entry.path())).collect();
        shelved.sort_by_key(|save| std::cmp::Reverse(save.time));
        Ok(shelved)
    }

    /// A save that does not tell its workspace may be one of `asking`.
    pub fn saves(&self, asking: &Path) -> Result<Vec<Save>, Error> {
        let read = |Shelved { place, time, id, .. }| {
            let mut line = String::new();
            let read =
                File::open(place.join(manifest::FILE)).and_then(|it| BufReader::new(it).read_line(&mut line));
            // It has just been pruned.
            if read.is_err() && !place.exists() {
                return None;
            }
            let head: Value = serde_json::from_str(&line).unwrap_or_default();
            let workspace =
                OsText::deserialize(&head["workspace"]).map_or(asking.to_owned(), |it| it.path().to_owned());
            let manifest = match head["version"].as_u64().is_some_and(|it| it > manifest::VERSION.into()) {
                true => Err("a later release of shellscope has written this save"),
                false => Manifest::deserialize(&head).map_err(|_| objects::DAMAGED),
            };
            Some(Save { id, time, place, workspace, manifest })
        };
        Ok(self.shelved().map_err(failed(&self.0))?.into_iter().filter_map(read).collect())
    }

    /// Whether removals in or of a real directory may reach the store.
    pub fn is_reached_by(&self, swept: &[PathBuf]) -> bool {
        let real = |above: &Path| Some(above.canonicalize().ok()?.join(self.0.strip_prefix(above).ok()?));
        let store = self.0.ancestors().find_map(real).unwrap_or_else(|| self.0.clone());
        swept.iter().any(|directory| store.starts_with(directory) || directory.starts_with(&store))
    }

    /// Drops what is too old or too much, but never the save that was just made. What fails is left for next time.
    fn prune(&self, now: SystemTime, newest: &Path) {
        let is_older = |time: SystemTime, limit| now.duration_since(time).is_ok_and(|age| age > limit);
        let shelved = self.shelved().unwrap_or_default();
        let may_be_full =
            shelved.iter().fold(0, |sum: u64, save| sum.saturating_add(save.bytes)) > KEPT_BYTES;
        let (mut bytes, mut counted, mut has_dropped) = (0, HashSet::new(), false);
        for save in shelved {
            let files = may_be_full.then(|| statuses(&save.place)).into_iter().flatten();
            bytes += files.filter(|(_, it)| counted.insert(it.ino())).map(|(_, it)| it.len()).sum::<u64>();
            if save.place != newest && (is_older(save.time, KEPT_TIME) || bytes > KEPT_BYTES) {
                // Nobody may find half a save.
                let doomed = self.0.join("drafts").join(&save.id);
                has_dropped |=
                    fs::rename(&save.place, &doomed).and_then(|()| fs::remove_dir_all(&doomed)).is_ok();
            }
        }
        for (draft, status) in statuses(&self.0.join("drafts")) {
            let is_stale = status.modified().is_ok_and(|time| is_older(time, DRAFT_TIME));
            has_dropped |= is_stale && fs::remove_dir_all(draft).is_ok();
        }
        let objects = has_dropped.then(|| statuses(&self.objects())).into_iter().flatten();
        objects.filter(|(_, status)| status.nlink() == 1).for_each(|(object, _)| _ = fs::remove_file(object));
    }
}

fn statuses(folder: &Path) -> impl Iterator<Item = (PathBuf, fs::Metadata)> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter_map(|entry| Some((entry.path(), entry.metadata().ok()?)))
}
