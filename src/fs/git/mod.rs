//! What git holds, read through gix. Nothing is read before it is asked for, no program is run, and no
//! setting comes from the environment. `None` stands for state that cannot be read.
//!
//! A [`Checkout`] answers from the index and a few small files. [`History`] opens the objects and refs.

mod excludes;
mod history;
mod holdings;
mod index;
mod status;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use gix::bstr::BStr;
use gix::discover::path as pointers;

use self::excludes::Excludes;
pub(crate) use self::excludes::is_generated_folder;
pub(crate) use self::history::{History, Version, Versions};
pub(crate) use self::holdings::Holdings;
pub(crate) use self::index::{Index, Stamp};

/// The work trees that one request has met.
#[derive(Debug, Default)]
pub(crate) struct Checkouts {
    /// Holds the user's own ignore rules.
    home: Option<PathBuf>,
    by_directory: Mutex<HashMap<PathBuf, Option<Arc<Checkout>>>>,
}

impl Checkouts {
    pub fn new(home: Option<PathBuf>) -> Self {
        Self { home, by_directory: Mutex::default() }
    }

    /// The innermost work tree that a real directory lies in, or is the top of.
    pub fn around(&self, directory: &Path) -> Option<Arc<Checkout>> {
        let mut known = self.by_directory.lock().unwrap_or_else(PoisonError::into_inner);
        let mut passed = Vec::new();
        let found = directory.ancestors().find_map(|top| {
            known.get(top).cloned().or_else(|| {
                passed.push(top);
                Checkout::at(top, self.home.as_deref()).map(|checkout| Some(Arc::new(checkout)))
            })
        });
        let found = found.flatten();
        known.extend(passed.into_iter().map(|directory| (directory.to_owned(), found.clone())));
        found
    }
}

/// One work tree: a repository's own, a linked one, or a submodule's. Its methods take real absolute paths.
#[derive(Debug)]
pub(crate) struct Checkout {
    top: PathBuf,
    /// Holds its index and HEAD.
    own: PathBuf,
    /// Holds what all work trees of the repository share.
    common: PathBuf,
    home: Option<PathBuf>,
    index: OnceLock<Option<Index>>,
    excludes: OnceLock<Excludes>,
}

impl Checkout {
    /// The work tree that has this top.
    pub fn at(top: &Path, home: Option<&Path>) -> Option<Self> {
        let marker = top.join(".git");
        let own = match fs::metadata(&marker).ok()?.is_file() {
            true => pointers::from_gitdir_file(&marker).unwrap_or(marker),
            false => marker,
        };
        let common = pointed_to(&own.join("commondir")).unwrap_or_else(|| own.clone());
        let (top, home) = (top.to_owned(), home.map(Path::to_owned));
        Some(Self { top, own, common, home, index: OnceLock::new(), excludes: OnceLock::new() })
    }

    pub fn top(&self) -> &Path {
        &self.top
    }

    /// A path below the top, as git names it.
    pub fn name_of<'a>(&self, path: &'a Path) -> Option<&'a BStr> {
        Some(BStr::new(path.strip_prefix(&self.top).ok()?.as_os_str().as_bytes()))
    }

    /// The path that git means by a name.
    pub fn path_of(&self, name: &BStr) -> PathBuf {
        self.top.join(OsStr::from_bytes(name))
    }

    pub fn index(&self) -> Option<&Index> {
        self.index.get_or_init(|| Index::read(&self.own.join("index"), self.hash()?)).as_ref()
    }

    /// Opens the objects and refs. Keep the result while it is needed: it is not cached.
    pub fn history(&self) -> Option<History> {
        History::open(&self.top)
    }

    /// Opens the objects alone, which is less work than the history.
    pub fn objects(&self) -> Option<gix::odb::Handle> {
        let mut objects = gix::odb::at(self.common.join("objects"), self.hash()?).ok()?;
        objects.refresh_never();
        Some(objects)
    }

    /// Whether the index has this file, or a file below this directory.
    pub fn is_tracked(&self, path: &Path) -> Option<bool> {
        let (index, name) = (self.index()?, self.name_of(path)?);
        Some(index.version(name).is_some() || index.below(name).next().is_some())
    }

    /// Whether a file surely has the contents that the index has for it.
    pub fn is_clean(&self, path: &Path) -> bool {
        let is_clean = || {
            let index = self.index()?;
            Some(index.is_unchanged(index.get(self.name_of(path)?)?, path, &fs::symlink_metadata(path).ok()?))
        };
        is_clean() == Some(true)
    }

    /// The id that git would give a file's bytes.
    pub fn id_of(&self, path: &Path) -> Option<gix::ObjectId> {
        self.index()?.id_of(path, &fs::symlink_metadata(path).ok()?)
    }

    /// Whether the commit that is checked out has a file at this path. It may have changed since.
    pub fn is_committed(&self, path: &Path) -> Option<bool> {
        if !self.is_tracked(path)? {
            return Some(false);
        }
        let history = self.history()?;
        let Some(head) = history.head()? else { return Some(false) };
        Some(history.version(head, self.name_of(path)?)?.is_some())
    }

    /// Whether ignore rules match the path or a directory above it. A tracked file may match too.
    pub fn is_ignored(&self, path: &Path, is_directory: bool) -> bool {
        self.name_of(path).is_some_and(|name| self.excludes().has(self, name, is_directory))
    }

    /// The files with the ignore rules of the repository as a whole and of the user.
    pub fn exclude_files(&self) -> &[PathBuf] {
        &self.excludes().files
    }

    /// What those files alone say of a name.
    pub fn excludes_name(&self, name: &BStr, is_directory: bool) -> Option<bool> {
        self.excludes().listed(name, is_directory)
    }

    fn excludes(&self) -> &Excludes {
        self.excludes.get_or_init(|| Excludes::new(self))
    }

    /// Whether a directory holds dependencies or build output that git ignores. Guards do not look inside.
    pub fn is_generated(&self, directory: &Path) -> bool {
        is_generated_folder(directory)
            && self.is_ignored(directory, true)
            && self.is_tracked(directory) != Some(true)
    }

    /// The branch that is checked out, born or not. `None` also when HEAD is detached.
    pub fn branch(&self) -> Option<String> {
        // With a reftable, HEAD is a stub.
        symbolic(&self.own.join("HEAD"), "refs/heads/").filter(|name| name != ".invalid")
    }

    /// The default branch of a remote, if the clone has noted it.
    pub fn default_branch(&self, remote: &str) -> Option<String> {
        let folder = format!("refs/remotes/{remote}/");
        gix::validate::reference::name(format!("{folder}HEAD").as_str().into()).ok()?;
        symbolic(&self.common.join(&folder).join("HEAD"), &folder)
    }

    /// The real tops of all work trees of the repository, this one too.
    pub fn worktrees(&self) -> Vec<PathBuf> {
        let linked = fs::read_dir(self.common.join("worktrees")).into_iter().flatten().flatten();
        let markers = linked.filter_map(|entry| pointed_to(&entry.path().join("gitdir")));
        let markers = markers.chain(fs::canonicalize(&self.common)).filter(|it| it.ends_with(".git"));
        let mut tops: Vec<_> = markers.filter_map(|marker| Some(marker.parent()?.to_owned())).collect();
        tops.push(self.top.clone());
        tops.sort();
        tops.dedup();
        tops
    }

    /// The tops of its submodules that are checked out.
    pub fn submodules(&self) -> Vec<PathBuf> {
        let entries = self.index().into_iter().flat_map(|index| index.below("".into()));
        let tops = entries.filter(|it| it.version().is_submodule()).map(|it| self.path_of(it.name));
        tops.filter(|top| top.join(".git").exists() && top.canonicalize().is_ok_and(|real| real == *top))
            .collect()
    }

    /// A setting of the repository, or else of the user.
    pub fn setting(&self, key: &str) -> Option<String> {
        let users =
            self.home.iter().flat_map(|home| [".gitconfig", ".config/git/config"].map(|it| home.join(it)));
        std::iter::once(self.common.join("config")).chain(users).find_map(|file| setting(&file, key))
    }

    fn hash(&self) -> Option<gix::hash::Kind> {
        match setting(&self.common.join("config"), "extensions.objectFormat") {
            Some(name) => name.parse().ok(),
            None => Some(gix::hash::Kind::Sha1),
        }
    }
}

/// A regular file's bytes. A FIFO would never end.
fn read(file: &Path) -> Option<Vec<u8>> {
    let status = fs::metadata(file).ok()?;
    (status.is_file() && status.len() <= crate::limits::TEXT_BYTES as u64).then(|| fs::read(file).ok())?
}

/// The real path that one of git's pointer files names.
fn pointed_to(file: &Path) -> Option<PathBuf> {
    let path = file.is_file().then(|| pointers::from_plain_file_relative_to_file(file))??;
    fs::canonicalize(path.ok()?).ok()
}

/// What a symbolic ref leads to, below `folder`. Such a ref is never packed.
fn symbolic(file: &Path, folder: &str) -> Option<String> {
    let text = String::from_utf8(read(file)?).ok()?;
    Some(text.strip_prefix("ref:")?.trim().strip_prefix(folder)?.to_owned())
}

fn setting(file: &Path, key: &str) -> Option<String> {
    let (text, origin) = (read(file)?, gix::config::file::Metadata::api());
    let settings = gix::config::File::from_bytes_no_includes(&text, origin, Default::default()).ok()?;
    Some(settings.string(key)?.to_string())
}
