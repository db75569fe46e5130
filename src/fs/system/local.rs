//! This machine's files.

use std::fs::{self, File, FileType};
use std::io::{self, Read};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use super::{DirectoryEntries, FileKind, FileStatus, FileSystem};

/// The files of this machine, which a [`Context`](crate::Context) starts with.
#[derive(Debug, Clone, Copy, Default)]
pub struct LocalFileSystem;

impl FileSystem for LocalFileSystem {
    fn status(&self, path: &Path) -> io::Result<FileStatus> {
        let found = fs::symlink_metadata(path)?;
        let status = FileStatus::new(kind(found.file_type()), found.len()).with_mode(found.mode());
        Ok(FileStatus { modified: found.modified().ok(), ..status })
    }

    fn link_target(&self, path: &Path) -> io::Result<PathBuf> {
        fs::read_link(path)
    }

    fn entries(&self, directory: &Path) -> io::Result<DirectoryEntries<'_>> {
        let entries = fs::read_dir(directory)?;
        Ok(Box::new(
            entries.map(|entry| entry.and_then(|entry| Ok((entry.file_name(), kind(entry.file_type()?))))),
        ))
    }

    fn open(&self, file: &Path) -> io::Result<Box<dyn Read + '_>> {
        Ok(Box::new(File::open(file)?))
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        fs::canonicalize(path)
    }

    fn ignores_case(&self, directory: &Path) -> bool {
        let swap =
            |c: char| if c.is_ascii_lowercase() { c.to_ascii_uppercase() } else { c.to_ascii_lowercase() };
        let name = directory.file_name().unwrap_or_default().to_string_lossy();
        let swapped = directory.with_file_name(name.chars().map(swap).collect::<String>());
        let identity = |path: &Path| fs::symlink_metadata(path).ok().map(|found| (found.dev(), found.ino()));
        swapped != directory && identity(&swapped).is_some_and(|found| Some(found) == identity(directory))
    }

    fn is_local(&self) -> bool {
        true
    }
}

fn kind(kind: FileType) -> FileKind {
    match (kind.is_file(), kind.is_dir(), kind.is_symlink()) {
        (true, ..) => FileKind::File,
        (_, true, _) => FileKind::Directory,
        (.., true) => FileKind::Link,
        _ => FileKind::Special,
    }
}
