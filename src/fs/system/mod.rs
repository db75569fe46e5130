//! The file system that requests are judged against.

mod local;
mod memory;

use std::ffi::OsString;
use std::fmt::Debug;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};
use std::time::SystemTime;

pub use self::local::LocalFileSystem;
pub use self::memory::MemoryFileSystem;

/// Links followed in one path, as on Linux.
const LINKS: usize = 40;

/// The names in a directory with their kinds, in any order and without `.` and `..`.
pub type DirectoryEntries<'a> = Box<dyn Iterator<Item = io::Result<(OsString, FileKind)>> + 'a>;

/// Read access to the files that a request would meet, such as those of a container or a remote machine.
///
/// Paths are absolute. [`io::ErrorKind::NotFound`] means that nothing is there, and
/// [`io::ErrorKind::PermissionDenied`] that the agent could not look either. After any other error,
/// what is there counts as unknown.
#[allow(clippy::missing_errors_doc, reason = "the trait says what each error means")]
pub trait FileSystem: Debug + Send + Sync {
    /// What is at a path. A final link is not followed.
    fn status(&self, path: &Path) -> io::Result<FileStatus>;

    /// The target of a link, as written.
    fn link_target(&self, path: &Path) -> io::Result<PathBuf>;

    /// Lists a directory.
    fn entries(&self, directory: &Path) -> io::Result<DirectoryEntries<'_>>;

    /// Opens a regular file.
    fn open(&self, file: &Path) -> io::Result<Box<dyn Read + '_>>;

    /// The path of something that exists, with every link resolved.
    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        let real = follow(path, &|path| self.link_target(path).ok())?;
        self.status(&real).map(|_| real)
    }

    /// Whether names that differ in letter case are one file, around this real directory.
    fn ignores_case(&self, _directory: &Path) -> bool {
        false
    }

    /// Whether this process finds the same files under the same paths. Only then are git repositories
    /// read; otherwise no file counts as committed.
    fn is_local(&self) -> bool {
        false
    }
}

/// What a directory entry is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FileKind {
    /// A regular file.
    File,
    /// A directory.
    Directory,
    /// A symbolic link.
    Link,
    /// A device, a socket or a named pipe. It is never opened.
    Special,
}

/// What a [`FileSystem`] knows of one entry.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct FileStatus {
    pub(crate) kind: FileKind,
    pub(crate) bytes: u64,
    pub(crate) mode: u32,
    pub(crate) modified: Option<SystemTime>,
}

impl FileStatus {
    /// An entry of this kind and size, with the usual mode and an unknown time.
    pub fn new(kind: FileKind, bytes: u64) -> Self {
        Self { kind, bytes, mode: if kind == FileKind::File { 0o644 } else { 0o755 }, modified: None }
    }

    /// Sets the permission bits, such as `0o644`.
    #[must_use]
    pub fn with_mode(self, mode: u32) -> Self {
        Self { mode, ..self }
    }

    /// Sets the time of the last change.
    #[must_use]
    pub fn with_modified(self, time: SystemTime) -> Self {
        Self { modified: Some(time), ..self }
    }

    /// What the entry is.
    pub fn kind(&self) -> FileKind {
        self.kind
    }
}

/// Resolves the links in a path, whether or not it exists. `link` gives the target of a real path, if any.
fn follow(path: &Path, link: &dyn Fn(&Path) -> Option<PathBuf>) -> io::Result<PathBuf> {
    let (mut real, mut rest, mut links) = (PathBuf::from("/"), path.to_owned(), 0);
    loop {
        let mut names = rest.components();
        let Some(name) = names.next() else { return Ok(real) };
        let mut after = names.as_path().to_owned();
        match name {
            Component::ParentDir => drop(real.pop()),
            Component::CurDir => {}
            _ => real.push(name),
        }
        if let Some(target) = link(&real) {
            real.pop();
            (after, links) = (target.join(after), links + 1);
        }
        if links > LINKS {
            return Err(io::Error::new(io::ErrorKind::InvalidInput, "too many levels of links"));
        }
        rest = after;
    }
}
