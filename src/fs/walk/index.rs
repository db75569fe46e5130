//! Git's index: which files of a repository are tracked. See gitformat-index(5).

use std::fs;
use std::os::unix::fs::MetadataExt;

use super::{WalkEntry, children};
use crate::fs::{AbsPath, Kind, Last, View};

/// A larger index is not read. It has room for about half a million files.
const INDEX_BYTES: u64 = 64 << 20;
/// The bytes of an entry before its hash: times, device, inode, mode, owner and size.
const STATUS_BYTES: usize = 40;

/// Whether git tracks a file, or anything below a directory.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Tracked {
    No,
    Maybe,
    /// With the file's time of change and size when git last looked.
    Yes(Stamp),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Stamp([u32; 3]);

impl WalkEntry<'_> {
    /// Whether git would find it as it left it, and so have no need to read it.
    pub fn is_clean(&self) -> bool {
        // The index keeps the low 32 bits of each.
        let stamp =
            |now: fs::Metadata| Stamp([now.mtime() as u32, now.mtime_nsec() as u32, now.len() as u32]);
        matches!(self.tracked, Tracked::Yes(then) if self.status().map(stamp) == Some(then))
    }
}

pub(super) struct Index {
    /// Sorted by path; `None` if the index cannot be understood.
    files: Option<Vec<(Vec<u8>, Stamp)>>,
    /// The command may have added files.
    may_grow: bool,
}

impl Index {
    pub fn fresh() -> Self {
        Self { files: Some(Vec::new()), may_grow: true }
    }

    pub fn read(view: View, repository: &AbsPath) -> Self {
        let git = repository.join(".git");
        // In a linked worktree or a submodule, `.git` is a file that names the directory.
        let pointer = view.disk.read(&git, 4_096);
        let directory =
            pointer.as_deref().and_then(|text| text.strip_prefix("gitdir:")).map_or(".git", str::trim);
        let paths = view.resolve(repository, &format!("{directory}/index"), Last::Follow);
        let files = match paths.as_slice() {
            [path] if view.disk.kind(path) == Kind::Missing => Some(Vec::new()),
            [path] if view.disk.kind(path) == Kind::File => bytes_of(path).and_then(|bytes| {
                // Nothing in the index says whether its hashes are SHA-1 or SHA-256.
                parse(&bytes, 20).or_else(|| parse(&bytes, 32))
            }),
            _ => None,
        };
        Self { files, may_grow: children::is_changed(view, &git) }
    }

    /// `path` leads from the top of the repository to the entry.
    pub fn find(&self, path: &str, entry: &WalkEntry, ignored: Option<bool>) -> Tracked {
        let Some(files) = self.files.as_ref().filter(|_| !path.is_empty()) else { return Tracked::Maybe };
        let first_from = |path: &str| files.get(files.partition_point(|(file, _)| **file < *path.as_bytes()));
        let found = if entry.is_directory() {
            let start = format!("{path}/");
            first_from(&start).filter(|(file, _)| file.starts_with(start.as_bytes()))
        } else {
            first_from(path).filter(|(file, _)| file == path.as_bytes())
        };
        match found {
            Some((_, stamp)) => Tracked::Yes(*stamp),
            None if self.may_grow && ignored != Some(true) || !crate::text::unknown::is_known(path) => {
                Tracked::Maybe
            }
            None => Tracked::No,
        }
    }
}

fn bytes_of(path: &str) -> Option<Vec<u8>> {
    (fs::metadata(path).ok()?.len() <= INDEX_BYTES).then(|| fs::read(path).ok())?
}

fn parse(bytes: &[u8], hash_bytes: usize) -> Option<Vec<(Vec<u8>, Stamp)>> {
    let mut rest = bytes.strip_prefix(b"DIRC")?;
    let header = rest.split_off(..8)?;
    let version = number(header, 0).filter(|version| (2..=4).contains(version))?;
    let mut files: Vec<(Vec<u8>, Stamp)> = Vec::new();
    let mut path_bytes = 0;
    for _ in 0..number(header, 4)? {
        let before = rest.len();
        let status = rest.split_off(..STATUS_BYTES + hash_bytes)?;
        let flags = u16::from_be_bytes(rest.split_off(..2)?.try_into().ok()?);
        if flags & 0x4000 != 0 {
            rest.split_off(..2)?;
        }
        let mut path = Vec::new();
        if version == 4 {
            let previous = files.last().map_or(&[][..], |(path, _)| path);
            path.extend(&previous[..previous.len().checked_sub(variable_number(&mut rest)?)?]);
        }
        path.extend(rest.split_off(..rest.iter().position(|byte| *byte == 0)?)?);
        rest.split_off(..if version == 4 { 1 } else { 8 - (before - rest.len()) % 8 })?;
        path_bytes += path.len() as u64;
        if usize::from(flags & 0xFFF) != path.len().min(0xFFF) || path_bytes > INDEX_BYTES {
            return None;
        }
        files.push((path, Stamp([number(status, 8)?, number(status, 12)?, number(status, 36)?])));
    }
    // A split index keeps most of its entries in another file.
    while rest.len() > hash_bytes {
        let extension = rest.split_off(..8).filter(|header| !header.starts_with(b"link"))?;
        rest.split_off(..number(extension, 4)? as usize)?;
    }
    (rest.len() == hash_bytes).then_some(files)
}

fn number(bytes: &[u8], at: usize) -> Option<u32> {
    Some(u32::from_be_bytes(*bytes.get(at..)?.first_chunk()?))
}

fn variable_number(rest: &mut &[u8]) -> Option<usize> {
    let mut value = 0_usize;
    loop {
        let byte = *rest.split_off_first()?;
        value = value.checked_add(usize::from(byte & 0x7F))?;
        if byte & 0x80 == 0 {
            return Some(value);
        }
        value = value.checked_add(1)?.checked_mul(128)?;
    }
}
