//! The contents of a save: files named by their hashes. Small contents share one, as a sync costs more than
//! a copy.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::failed;
use super::folder::Folder;
use super::manifest::Stored;
use crate::Error;

/// Contents from this size on have an object of their own.
const LARGE_BYTES: usize = 256 << 10;

pub(super) const DAMAGED: &str = "the save is damaged";

pub(super) fn hash(bytes: &[u8]) -> Result<String, Error> {
    let mut hasher = gix::hash::hasher(gix::hash::Kind::Sha1);
    hasher.update(bytes);
    hasher.try_finalize().map(|id| id.to_string()).map_err(|error| Error::new(error.to_string()))
}

/// Writes a new file that only the owner can read, through to the disk.
pub(super) fn write_through(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = File::options().write(true).create_new(true).mode(0o600).open(path)?;
    file.write_all(bytes)?;
    file.sync_all()
}

pub(super) struct ObjectWriter<'a> {
    folder: &'a Folder,
    draft: Option<TempDir>,
    bundle: Vec<u8>,
    known: HashMap<String, Stored>,
    /// Of all contents, each counted once.
    pub bytes: u64,
}

impl<'a> ObjectWriter<'a> {
    pub fn new(folder: &'a Folder) -> Self {
        Self { folder, draft: None, bundle: Vec::new(), known: HashMap::new(), bytes: 0 }
    }

    pub fn put(&mut self, contents: &[u8]) -> Result<Stored, Error> {
        let name = hash(contents)?;
        if let Some(stored) = self.known.get(&name) {
            return Ok(stored.clone());
        }
        let stored = if contents.len() < LARGE_BYTES {
            self.bundle.extend(contents);
            Stored::Bundled(self.bundle.len() - contents.len(), contents.len())
        } else {
            self.write(&name, contents)?;
            Stored::Object(name.clone())
        };
        self.bytes += contents.len() as u64;
        self.known.insert(name, stored.clone());
        Ok(stored)
    }

    fn write(&mut self, name: &str, contents: &[u8]) -> Result<(), Error> {
        let draft = self.take_draft()?;
        let (own, shared) = (self.draft.insert(draft).path().join(name), self.folder.objects().join(name));
        // A damaged object must not spoil a new save.
        let is_stored = fs::read(&shared).is_ok_and(|stored| stored == contents);
        if own.exists() || is_stored && fs::hard_link(&shared, &own).is_ok() {
            return Ok(());
        }
        write_through(&own, contents)
            .inspect_err(|_| _ = fs::remove_file(&own))
            .map_err(failed(&self.folder.0))
    }

    fn take_draft(&mut self) -> Result<TempDir, Error> {
        self.draft.take().map_or_else(|| self.folder.draft(), Ok)
    }

    /// The folder with all objects, and the name of the bundle.
    pub fn finish(mut self) -> Result<(TempDir, String), Error> {
        let bundle = std::mem::take(&mut self.bundle);
        let name = hash(&bundle)?;
        self.write(&name, &bundle)?;
        Ok((self.take_draft()?, name))
    }
}

pub(super) struct ObjectReader {
    place: PathBuf,
    bundle: Vec<u8>,
}

impl ObjectReader {
    pub fn new(place: &Path, bundle: &str) -> Result<Self, Error> {
        Ok(Self { place: place.to_owned(), bundle: verified(place, bundle)? })
    }

    pub fn get(&self, stored: &Stored) -> Result<Vec<u8>, Error> {
        match stored {
            Stored::Object(name) => verified(&self.place, name),
            Stored::Bundled(start, length) => {
                let contents = self.bundle.get(*start..).and_then(|rest| rest.get(..*length));
                contents.map(<[u8]>::to_vec).ok_or_else(|| damaged(&self.place))
            }
        }
    }
}

fn verified(place: &Path, name: &str) -> Result<Vec<u8>, Error> {
    let contents = fs::read(place.join(name)).map_err(|_| damaged(place))?;
    if hash(&contents)? == name { Ok(contents) } else { Err(damaged(place)) }
}

pub(super) fn damaged(place: &Path) -> Error {
    failed(place)(DAMAGED)
}
