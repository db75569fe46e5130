//! Reading and replacing a file that belongs to the user.

use std::ffi::OsString;
use std::fs::{self, File, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::{MetadataExt, OpenOptionsExt, PermissionsExt, fchown};
use std::path::{Path, PathBuf};

/// As many as the kernel follows.
const LINKS: usize = 40;
const MOST_BYTES: u64 = 16 << 20;

/// `None` when there is no such file.
pub(crate) fn read(path: &Path) -> io::Result<Option<String>> {
    match fs::metadata(path) {
        Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => {
            Ok(None)
        }
        Err(error) => Err(error),
        Ok(status) if !status.is_file() => Err(io::Error::other("not a regular file")),
        Ok(status) if status.len() > MOST_BYTES => Err(io::ErrorKind::FileTooLarge.into()),
        Ok(_) => fs::read_to_string(path).map(Some),
    }
}

/// Replaces a file atomically, keeping its mode, its owner and any link that leads to it. With `shared`,
/// a new file gets that mode and new folders are open to all, whatever the umask.
pub(crate) fn replace(path: &Path, bytes: &[u8], shared: Option<u32>) -> io::Result<()> {
    let path = end_of_links(path);
    let directory = path.parent().unwrap_or(&path);
    let missing: Vec<_> = directory.ancestors().take_while(|above| !above.exists()).collect();
    fs::create_dir_all(directory)?;
    for new in missing.into_iter().filter(|_| shared.is_some()) {
        fs::set_permissions(new, Permissions::from_mode(0o755))?;
    }
    let draft = Draft::beside(&path)?;
    let old = fs::metadata(&path).ok();
    let mode = old.as_ref().map(MetadataExt::mode).or(shared);
    let mut new =
        File::options().write(true).create_new(true).mode(mode.unwrap_or(0o666)).open(&draft.path)?;
    if let Some(old) = old {
        // Only root can give a file away, and only root needs to.
        fchown(&new, Some(old.uid()), Some(old.gid())).ok();
    }
    mode.map_or(Ok(()), |mode| new.set_permissions(Permissions::from_mode(mode)))?;
    new.write_all(bytes)?;
    new.sync_all()?;
    fs::rename(&draft.path, &path)
}

/// Removes what a killed run has left beside a file.
pub(crate) fn tidy(path: &Path) {
    drop(Draft::beside(&end_of_links(path)));
}

/// The place for a file's next text. Its name is fixed, so that each run finds what an earlier one left.
struct Draft {
    path: PathBuf,
    _folder_lock: File,
}

impl Draft {
    fn beside(file: &Path) -> io::Result<Self> {
        let folder = File::open(file.parent().unwrap_or(file))?;
        // Some network file systems have no locks. There, `create_new` fails a second writer.
        folder.lock().ok();
        let name = [".".as_ref(), file.file_name().unwrap_or_default(), ".shellscope-draft".as_ref()];
        let path = file.with_file_name(OsString::from_iter(name));
        fs::remove_file(&path).ok();
        Ok(Self { path, _folder_lock: folder })
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        fs::remove_file(&self.path).ok();
    }
}

/// Where a link leads, also when nothing is there yet.
fn end_of_links(path: &Path) -> PathBuf {
    let follow = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    std::iter::successors(Some(path.to_owned()), follow).take(LINKS + 1).last().unwrap_or_default()
}
