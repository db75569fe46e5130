//! Files that exist in memory alone.

use std::collections::BTreeMap;
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{DirectoryEntries, FileKind, FileStatus, FileSystem, follow};

/// Files in memory, alone or on top of another file system. The directories above each exist by themselves.
///
/// ```
/// use shellscope::{Context, Decision, MemoryFileSystem, Policy, Request};
///
/// let files = MemoryFileSystem::new().with_file("/ws/.env", "KEY=value").with_link("/ws/notes", ".env");
/// let context = Context::new("/ws")?.with_file_system(files);
/// assert_eq!(Policy::starter().check(Request::Command("cat no*"), &context).decision(), Decision::Deny);
/// # Ok::<(), shellscope::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct MemoryFileSystem {
    /// By real path.
    nodes: BTreeMap<PathBuf, Stored>,
    beneath: Option<Arc<dyn FileSystem>>,
}

#[derive(Debug, Clone)]
enum Stored {
    File(Vec<u8>),
    Directory,
    Link(PathBuf),
}

impl Stored {
    fn status(&self) -> FileStatus {
        match self {
            Self::File(bytes) => FileStatus::new(FileKind::File, bytes.len() as u64),
            Self::Directory => FileStatus::new(FileKind::Directory, 0),
            Self::Link(target) => FileStatus::new(FileKind::Link, target.as_os_str().len() as u64),
        }
    }
}

impl Default for MemoryFileSystem {
    fn default() -> Self {
        Self::new()
    }
}

impl MemoryFileSystem {
    /// An empty root directory.
    pub fn new() -> Self {
        Self { nodes: BTreeMap::from([("/".into(), Stored::Directory)]), beneath: None }
    }

    /// Shows the files of another file system wherever it has none of its own.
    pub fn over(beneath: Arc<dyn FileSystem>) -> Self {
        Self { beneath: Some(beneath), ..Self::new() }
    }

    /// Adds or replaces a file.
    #[must_use]
    pub fn with_file(self, path: impl AsRef<Path>, contents: impl Into<Vec<u8>>) -> Self {
        self.with(path.as_ref(), Stored::File(contents.into()))
    }

    /// Adds a directory.
    #[must_use]
    pub fn with_directory(self, path: impl AsRef<Path>) -> Self {
        self.with(path.as_ref(), Stored::Directory)
    }

    /// Adds a symbolic link.
    #[must_use]
    pub fn with_link(self, path: impl AsRef<Path>, target: impl Into<PathBuf>) -> Self {
        self.with(path.as_ref(), Stored::Link(target.into()))
    }

    fn with(mut self, path: &Path, node: Stored) -> Self {
        let real = self.locate(path).unwrap_or_else(|_| path.to_owned());
        self.nodes.extend(real.ancestors().skip(1).map(|above| (above.to_owned(), Stored::Directory)));
        self.nodes.insert(real, node);
        self
    }

    /// Resolves every link but a final one.
    fn locate(&self, path: &Path) -> io::Result<PathBuf> {
        match path.parent().zip(path.file_name()) {
            Some((parent, name)) => Ok(self.resolve(parent)?.join(name)),
            None => self.resolve(path),
        }
    }

    fn resolve(&self, path: &Path) -> io::Result<PathBuf> {
        follow(path, &|real| self.target_of(real).ok())
    }

    fn target_of(&self, real: &Path) -> io::Result<PathBuf> {
        match self.nodes.get(real) {
            Some(Stored::Link(target)) => Ok(target.clone()),
            Some(_) => Err(ErrorKind::InvalidInput.into()),
            None => self.beneath()?.link_target(real),
        }
    }

    fn beneath(&self) -> io::Result<&dyn FileSystem> {
        self.beneath.as_deref().ok_or_else(|| ErrorKind::NotFound.into())
    }
}

impl FileSystem for MemoryFileSystem {
    fn status(&self, path: &Path) -> io::Result<FileStatus> {
        let real = self.locate(path)?;
        self.nodes.get(&real).map_or_else(|| self.beneath()?.status(&real), |node| Ok(node.status()))
    }

    fn link_target(&self, path: &Path) -> io::Result<PathBuf> {
        self.target_of(&self.locate(path)?)
    }

    fn entries(&self, directory: &Path) -> io::Result<DirectoryEntries<'_>> {
        let real = self.resolve(directory)?;
        let beneath = self.beneath().and_then(|beneath| beneath.entries(&real));
        let beneath = match self.nodes.get(&real) {
            None => return beneath,
            Some(Stored::Directory) => beneath.into_iter().flatten(),
            Some(_) => return Err(ErrorKind::NotADirectory.into()),
        };
        let below = self.nodes.range(real.clone()..).take_while(|(path, _)| path.starts_with(&real));
        let own: BTreeMap<_, _> = below
            .filter(|(path, _)| path.parent() == Some(&real))
            .filter_map(|(path, node)| Some((path.file_name()?.to_owned(), node.status().kind)))
            .collect();
        let others: Vec<_> =
            beneath.filter(|entry| !entry.as_ref().is_ok_and(|(name, _)| own.contains_key(name))).collect();
        Ok(Box::new(own.into_iter().map(Ok).chain(others)))
    }

    fn open(&self, file: &Path) -> io::Result<Box<dyn Read + '_>> {
        let real = self.resolve(file)?;
        match self.nodes.get(&real) {
            Some(Stored::File(bytes)) => Ok(Box::new(bytes.as_slice())),
            Some(_) => Err(ErrorKind::IsADirectory.into()),
            None => self.beneath()?.open(&real),
        }
    }

    fn ignores_case(&self, directory: &Path) -> bool {
        self.beneath().is_ok_and(|beneath| beneath.ignores_case(directory))
    }

    fn is_local(&self) -> bool {
        self.beneath().is_ok_and(FileSystem::is_local)
    }
}
