//! Reading and replacing a file that belongs to the user.

use std::fs::{self, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
use std::path::{Path, PathBuf};

use crate::limits::PAYLOAD_BYTES;

/// As many as the kernel follows.
const LINKS: usize = 40;

/// `None` when there is no such file.
pub(super) fn read(path: &Path) -> io::Result<Option<String>> {
    match fs::metadata(path) {
        Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => {
            Ok(None)
        }
        Err(error) => Err(error),
        Ok(status) if !status.is_file() => Err(io::Error::other("not a regular file")),
        Ok(status) if status.len() > PAYLOAD_BYTES => Err(io::ErrorKind::FileTooLarge.into()),
        Ok(_) => fs::read_to_string(path).map(Some),
    }
}

/// Replaces a file atomically, keeping its mode, its owner and any link that leads to it.
pub(super) fn replace(path: &Path, text: &str) -> io::Result<()> {
    let path = end_of_links(path);
    let directory = path.parent().unwrap_or(&path);
    fs::create_dir_all(directory)?;
    let old = fs::metadata(&path).ok();
    let mode = old.as_ref().map_or(0o666, MetadataExt::mode);
    let mut new =
        tempfile::Builder::new().permissions(Permissions::from_mode(mode)).tempfile_in(directory)?;
    if let Some(old) = old {
        // Only root can give a file away, and only root needs to.
        fchown(new.as_file(), Some(old.uid()), Some(old.gid())).ok();
        new.as_file().set_permissions(old.permissions())?;
    }
    new.write_all(text.as_bytes())?;
    new.as_file().sync_all()?;
    new.persist(&path)?;
    Ok(())
}

/// Where a link leads, also when nothing is there yet.
fn end_of_links(path: &Path) -> PathBuf {
    let follow = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    std::iter::successors(Some(path.to_owned()), follow).take(LINKS + 1).last().unwrap_or_default()
}
