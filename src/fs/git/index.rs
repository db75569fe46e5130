//! The index, and whether a file on disk is as the index has it.

use std::fs::{self, Metadata};
use std::io::ErrorKind;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;

use gix::ObjectId;
use gix::bstr::{BStr, ByteSlice};
use gix::index::entry::{Flags, Stage};
use gix::index::extension::Tree;
use gix::index::{Entry, decode};
use gix::objs::Kind;

use super::Version;

/// A larger index is not read. It has room for about half a million files.
const INDEX_BYTES: usize = 64 << 20;
/// A larger file is not hashed, and so counts as changed once it is touched.
const HASHED_BYTES: u64 = 64 << 20;

/// A file's time of change and size. The index keeps the low 32 bits of each.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Stamp([u32; 3]);

impl Stamp {
    pub fn of(status: &Metadata) -> Self {
        Self([status.mtime() as u32, status.mtime_nsec() as u32, status.len() as u32])
    }

    pub fn bytes(self) -> u64 {
        self.0[2].into()
    }

    fn noted(entry: &Entry) -> Self {
        Self([entry.stat.mtime.secs, entry.stat.mtime.nsecs, entry.stat.size])
    }
}

#[derive(Debug)]
pub(crate) struct Index {
    file: gix::index::File,
    /// For each entry, whether its file differs, once someone has asked.
    touched: OnceLock<Vec<OnceLock<bool>>>,
}

/// One path of the index.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Indexed<'a> {
    pub name: &'a BStr,
    entry: &'a Entry,
    place: usize,
}

impl Indexed<'_> {
    pub fn version(&self) -> Version {
        Version { id: self.entry.id, mode: self.entry.mode.bits() }
    }

    /// The file when git last looked.
    pub fn stamp(&self) -> Stamp {
        Stamp::noted(self.entry)
    }

    /// A merge has left several versions of it.
    pub fn is_in_conflict(&self) -> bool {
        self.entry.stage() != Stage::Unconflicted
    }

    /// Git leaves the file alone, as outside a sparse checkout.
    pub fn is_skipped(&self) -> bool {
        self.entry.flags.contains(Flags::SKIP_WORKTREE)
    }
}

impl Index {
    /// A repository without the file has nothing staged yet.
    pub(super) fn read(file: &Path, hash: gix::hash::Kind) -> Option<Self> {
        let is_readable = match fs::metadata(file) {
            Ok(status) => status.is_file() && status.len() <= INDEX_BYTES as u64,
            Err(error) => error.kind() == ErrorKind::NotFound,
        };
        let options = decode::Options { alloc_limit_bytes: Some(4 * INDEX_BYTES), ..Default::default() };
        // Git does not verify the checksum either, which takes longer than all the rest.
        let file = is_readable.then(|| gix::index::File::at_or_default(file, hash, true, options))?.ok()?;
        Some(Self { file, touched: OnceLock::new() })
    }

    pub fn get(&self, name: &BStr) -> Option<Indexed<'_>> {
        self.from(name).next().filter(|found| found.name == name)
    }

    pub fn version(&self, name: &BStr) -> Option<Version> {
        self.get(name).map(|found| found.version())
    }

    /// What is staged under a name, or was until a conflict arose there. The other sides come from commits.
    pub fn ours(&self, name: &BStr) -> Option<Indexed<'_>> {
        let mut sides = self.from(name).take_while(|found| found.name == name);
        sides.find(|side| matches!(side.entry.stage(), Stage::Unconflicted | Stage::Ours))
    }

    /// Whether these contents are staged under a name, or are one side of a conflict there.
    pub fn holds(&self, name: &BStr, id: ObjectId) -> bool {
        self.from(name).take_while(|found| found.name == name).any(|found| found.entry.id == id)
    }

    /// The entries below a directory; all of them for the empty name.
    pub fn below(&self, directory: &BStr) -> impl Iterator<Item = Indexed<'_>> + use<'_> {
        let start = if directory.is_empty() { Vec::new() } else { [directory.as_bytes(), b"/"].concat() };
        self.from(start.as_bstr()).take_while(move |found| found.name.starts_with(&start))
    }

    fn from(&self, name: &BStr) -> impl Iterator<Item = Indexed<'_>> + use<'_> {
        let entries = self.file.entries();
        let first = entries.partition_point(|entry| entry.path(&self.file) < name);
        entries.iter().enumerate().skip(first).map(|(place, entry)| Indexed {
            name: entry.path(&self.file),
            entry,
            place,
        })
    }

    /// The names directly after `start`, which is empty or ends in a slash. Those of directories have no entry.
    pub(super) fn children<'a>(&'a self, start: &BStr) -> Vec<(&'a BStr, Option<Indexed<'a>>)> {
        let (mut children, mut entries) = (Vec::new(), self.from(start));
        while let Some(found) = entries.next().filter(|found| found.name.starts_with(start)) {
            let name: &'a BStr = found.name;
            let rest = &name[start.len()..];
            let end = rest.find_byte(b'/');
            children.push(end.map_or((rest, Some(found)), |end| (&rest[..end], None)));
            if let Some(end) = end {
                let inside = &name[..=start.len() + end];
                let later = &self.file.entries()[found.place + 1..];
                let count = later.partition_point(|entry| entry.path(&self.file).starts_with(inside));
                _ = count.checked_sub(1).map(|last| entries.nth(last));
            }
        }
        children
    }

    /// The trees that git would make of the index, as far as it has noted them.
    pub(super) fn noted_tree(&self) -> Option<&Tree> {
        self.file.tree()
    }

    pub(super) fn touched(&self, indexed: Indexed) -> &OnceLock<bool> {
        &self.touched.get_or_init(|| vec![OnceLock::new(); self.file.entries().len()])[indexed.place]
    }

    /// Whether the file at `path` has the contents of its entry. No filter is run, so a file that needs one
    /// counts as changed from when it is touched until git looks at it again.
    pub fn is_unchanged(&self, indexed: Indexed, path: &Path, status: &Metadata) -> bool {
        let (noted, written) = (indexed.entry.stat, self.file.timestamp());
        // A change in the instant in which the index was written leaves the stamp as it is.
        let is_racy = (i64::from(noted.mtime.secs), noted.mtime.nsecs)
            >= (written.unix_seconds(), written.nanoseconds());
        let is_untouched = indexed.stamp() == Stamp::of(status)
            && (noted.ctime.secs, noted.ctime.nsecs) == (status.ctime() as u32, status.ctime_nsec() as u32);
        let may_be_equal = noted.size == 0 || noted.size == status.len() as u32;
        is_untouched && !is_racy || may_be_equal && self.id_of(path, status) == Some(indexed.entry.id)
    }

    /// The id that git would give the bytes of a file, or the target of a link.
    pub(super) fn id_of(&self, path: &Path, status: &Metadata) -> Option<ObjectId> {
        let hash = self.file.object_hash();
        if status.is_symlink() {
            let target = fs::read_link(path).ok()?;
            return gix::objs::compute_hash(hash, Kind::Blob, target.as_os_str().as_bytes()).ok();
        }
        let mut file =
            (status.is_file() && status.len() <= HASHED_BYTES).then(|| fs::File::open(path))?.ok()?;
        let (progress, stop) = (&mut gix::progress::Discard, &AtomicBool::new(false));
        gix::objs::compute_stream_hash(hash, Kind::Blob, &mut file, status.len(), progress, stop).ok()
    }
}
