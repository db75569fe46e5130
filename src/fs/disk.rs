//! The disk as one request sees it: looked at once, within a budget.

use std::collections::HashMap;
use std::ffi::OsString;
use std::io::{self, ErrorKind, Read};
use std::iter;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, OnceLock, PoisonError};

use super::changes::Changes;
use super::git::{Checkout, Checkouts};
use super::system::{FileKind, FileSystem, LocalFileSystem, MemoryFileSystem};
use super::walk::{Admit, Listing, WalkEntry};
use super::{AbsPath, Change, Moment, View};
use crate::effects::Cause;
use crate::limits::{self, Limit};
use crate::text::{Hole, NamePart, Text, TextBuf};

/// Entries read between two looks at the budget.
const BATCH: usize = 4_096;
/// Most files that are read fit into one system call.
const FIRST_READ: usize = 4_096;
/// Enough to tell what kind of file it is.
const START_BYTES: usize = 256;

/// The workspace or home, with what the disk says of it, asked once.
#[derive(Debug, Clone)]
pub(crate) struct Root {
    pub path: AbsPath,
    pub system: Arc<dyn FileSystem>,
    facts: Arc<OnceLock<Facts>>,
}

// A file system is only read, so no panic leaves it half changed.
impl UnwindSafe for Root {}
impl RefUnwindSafe for Root {}

#[derive(Debug)]
struct Facts {
    real: Option<AbsPath>,
    ignores_case: bool,
}

impl Root {
    pub fn new(path: AbsPath) -> Self {
        Self::on(Arc::new(LocalFileSystem), path)
    }

    pub fn on(system: Arc<dyn FileSystem>, path: AbsPath) -> Self {
        Self { path, system, facts: Arc::default() }
    }

    /// A root on a file system that ignores letter case, whatever this machine has.
    #[cfg(test)]
    pub fn ignoring_case(path: AbsPath) -> Self {
        Self {
            facts: Arc::new(Facts { real: Some(path.clone()), ignores_case: true }.into()),
            ..Self::new(path)
        }
    }

    fn facts(&self) -> &Facts {
        self.facts.get_or_init(|| {
            let real = self.system.real_path(self.path.as_path()).ok();
            let ignores_case = real.as_ref().is_some_and(|real| self.system.ignores_case(real));
            let real = real.and_then(|real| AbsPath::new(real.to_str()?));
            Facts { real, ignores_case }
        })
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    File,
    Directory,
    Link,
    /// A device, a socket or a FIFO.
    Special,
    Missing,
    /// Not looked at, or changed by the command.
    Unknown,
}

impl From<FileKind> for Kind {
    fn from(kind: FileKind) -> Self {
        match kind {
            FileKind::File => Self::File,
            FileKind::Directory => Self::Directory,
            FileKind::Link => Self::Link,
            FileKind::Special => Self::Special,
        }
    }
}

#[derive(Debug)]
pub(crate) struct Disk {
    /// `None` in text-only mode.
    roots: Option<(Root, Option<Root>)>,
    kinds: Mutex<HashMap<TextBuf, Kind>>,
    changes: Mutex<Changes>,
    listings: Mutex<Vec<(Arc<Listing>, Moment)>>,
    checkouts: OnceLock<Checkouts>,
    /// What each script has cost so far.
    shares: Mutex<HashMap<String, usize>>,
    entries: AtomicUsize,
    /// How far `entries` may go.
    allowance: AtomicUsize,
}

/// Whether an error shows that no file is there, as for a name that is too long. The system's error for a
/// loop of links has no stable kind.
fn is_absent(error: &io::Error) -> bool {
    const LOOP: i32 = if cfg!(target_os = "linux") { 40 } else { 62 };
    use ErrorKind::{InvalidFilename, InvalidInput, NotADirectory, NotFound};
    matches!(error.kind(), NotFound | NotADirectory | InvalidFilename | InvalidInput)
        || error.raw_os_error() == Some(LOOP)
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Disk {
    /// With the workspace and home; without them, it touches nothing.
    pub fn new(roots: Option<(Root, Option<Root>)>) -> Self {
        Self {
            roots,
            kinds: Mutex::new(HashMap::with_capacity(48)),
            changes: Mutex::default(),
            listings: Mutex::default(),
            checkouts: OnceLock::new(),
            shares: Mutex::default(),
            entries: AtomicUsize::new(0),
            allowance: AtomicUsize::new(limits::DISK_ENTRIES),
        }
    }

    pub fn is_used(&self) -> bool {
        self.roots.is_some()
    }

    /// In text-only mode, an empty one.
    pub fn system(&self) -> &dyn FileSystem {
        static EMPTY: LazyLock<MemoryFileSystem> = LazyLock::new(MemoryFileSystem::new);
        self.roots.as_ref().map_or_else(|| &*EMPTY as &dyn FileSystem, |(workspace, _)| &*workspace.system)
    }

    pub fn ignores_case(&self) -> bool {
        self.roots.as_ref().is_some_and(|(workspace, _)| workspace.facts().ignores_case)
    }

    /// Where a root really is.
    pub fn real<'a>(&self, root: &'a Root) -> &'a AbsPath {
        self.roots.as_ref().and_then(|_| root.facts().real.as_ref()).unwrap_or(&root.path)
    }

    /// The real directory of the root that an absolute path starts with, and the rest of the path.
    pub(super) fn shortcut<'a>(&self, path: &'a Text) -> Option<(&AbsPath, &'a Text)> {
        let (workspace, home) = self.roots.as_ref()?;
        std::iter::once(workspace).chain(home).find_map(|root| {
            let rest = root.path.leads_to(path)?;
            Some((root.facts().real.as_ref()?, rest))
        })
    }

    /// A quick test that no link leads to a directory below a root, before the command runs. The path
    /// ends in a slash. `false` may also mean that it takes a resolution to tell.
    pub fn has_no_links(&self, directory: &Text) -> bool {
        let Some((real, rest)) = self.shortcut(directory) else { return false };
        if real.leads_to(directory) != Some(rest) || rest.contains("..") {
            return false;
        }
        let below_root = directory.starts_before('/').filter(|above| above.size() > real.size());
        let mut kinds = below_root.map(|above| self.kind(above));
        matches!(kinds.find(|kind| *kind != Kind::Directory), None | Some(Kind::Missing | Kind::File))
    }

    /// The git work tree that a real directory lies in before the command runs.
    pub fn checkout(&self, directory: &Path) -> Option<Arc<Checkout>> {
        let (_, home) = self.roots.as_ref().filter(|_| self.system().is_local())?;
        let checkouts = || Checkouts::new(home.as_ref().map(|home| home.path.as_path().to_owned()));
        self.checkouts.get_or_init(checkouts).around(directory)
    }

    /// The disk with every change recorded so far.
    pub fn now(&self) -> View<'_> {
        self.at(self.changes().now())
    }

    pub fn at(&self, moment: Moment) -> View<'_> {
        View { disk: self, moment }
    }

    /// `path` and the source of a copy are real paths.
    pub fn record(&self, path: &AbsPath, change: Change) -> Moment {
        self.changes().record(path, change)
    }

    /// Takes steps off the share of a script. Returns whether any were left.
    pub fn draw(&self, script: &str, steps: usize) -> bool {
        let mut shares = lock(&self.shares);
        let spent = shares.entry(script.to_owned()).or_default();
        std::mem::replace(spent, spent.saturating_add(steps)) < limits::SCRIPT_SHARE
    }

    pub fn links_made(&self) -> usize {
        self.changes().links
    }

    /// Notes that the text of a real file, or the names in a real directory, have been relied on.
    pub fn watch(&self, path: &Text) {
        self.changes().watched.insert(path.to_owned());
    }

    /// Counts the changes after which the same command may do something else: links, and what was watched.
    pub fn surprises(&self) -> usize {
        self.changes().surprises
    }

    /// Measures the work that the changes have cost so far.
    pub fn looks(&self) -> usize {
        self.changes().looks
    }

    pub(super) fn changes(&self) -> MutexGuard<'_, Changes> {
        lock(&self.changes)
    }

    /// The hole that stands for any one name of a listing. Nothing is walked until someone asks.
    pub fn add_listing(&self, listing: Listing) -> Hole {
        let mut listings = lock(&self.listings);
        let hole = Hole::listed(listings.len(), NamePart::Whole);
        if hole != Hole::PATH {
            listings.push((Arc::new(listing), self.changes().now()));
        }
        hole
    }

    /// The hole for those names of a listing that a filter takes.
    pub fn narrowed(
        &self,
        hole: Hole,
        filter: impl Fn(&WalkEntry) -> Admit + Send + Sync + 'static,
    ) -> Option<Hole> {
        let (listing, part) = self.listing(hole)?;
        let narrow = Listing { descent: listing.descent.clone().with(filter), ..Listing::clone(&listing) };
        Some(Hole::listed(self.add_listing(narrow).listing()?.0, part))
    }

    pub fn listing(&self, hole: Hole) -> Option<(Arc<Listing>, NamePart)> {
        let (index, part) = hole.listing()?;
        Some((lock(&self.listings).get(index)?.0.clone(), part))
    }

    /// The disk as it was when a listing was printed.
    pub fn when_listed(&self, listing: usize) -> View<'_> {
        self.at(lock(&self.listings).get(listing).map_or(Moment::START, |(_, moment)| *moment))
    }

    /// Gives a walk a share of its own, so that a costly one hides nothing that follows it.
    pub fn start_walk(&self) {
        let wanted = self.entries.load(Ordering::Relaxed) + limits::LEAST_DISK_ENTRIES;
        self.allowance.fetch_max(wanted.min(2 * limits::DISK_ENTRIES), Ordering::Relaxed);
    }

    /// Takes directory entries off the budget. Fails past a limit, and in text-only mode.
    pub fn spend(&self, entries: usize) -> Result<(), Cause> {
        if self.entries.fetch_add(entries, Ordering::Relaxed) + entries
            > self.allowance.load(Ordering::Relaxed)
        {
            Err(Cause::Limit(Limit::DiskEntries))
        } else if self.is_used() {
            Ok(())
        } else {
            Err(Cause::Disk)
        }
    }

    /// What is at a real path before the command runs. A final link is not followed.
    pub(super) fn kind(&self, path: &Text) -> Kind {
        if !self.is_used() || !path.is_known() {
            return Kind::Unknown;
        }
        let mut kinds = lock(&self.kinds);
        if let Some(kind) = kinds.get(path) {
            return *kind;
        }
        let kind = match self.system().status(path.as_path()) {
            Ok(found) => found.kind.into(),
            Err(error) if is_absent(&error) => Kind::Missing,
            Err(_) => Kind::Unknown,
        };
        kinds.insert(path.to_owned(), kind);
        kind
    }

    pub(super) fn link_target(&self, path: &Text) -> TextBuf {
        self.system()
            .link_target(path.as_path())
            .map_or(Text::PATH.into(), |target| Text::from_os(&target).into_owned())
    }

    /// The names in a real directory, unsorted.
    pub(super) fn names(&self, directory: &Text) -> Result<Vec<TextBuf>, Cause> {
        let entries = self.entries(directory.as_path())?;
        Ok(entries.iter().map(|(name, _)| Text::from_os(name).into_owned()).collect())
    }

    /// What a real directory holds, unsorted. One that the agent cannot list holds nothing for it.
    pub(super) fn entries(&self, directory: &Path) -> Result<Vec<(OsString, FileKind)>, Cause> {
        self.spend(1)?;
        let is_empty = |error: &io::Error| is_absent(error) || error.kind() == ErrorKind::PermissionDenied;
        let listed =
            self.system().entries(directory).unwrap_or_else(|error| Box::new(iter::once(Err(error))));
        let mut entries = Vec::new();
        for entry in listed.filter(|entry| !entry.as_ref().is_err_and(is_empty)) {
            entries.push(entry.map_err(|_| Cause::Disk)?);
            if entries.len() % BATCH == 0 {
                self.spend(BATCH)?;
            }
        }
        self.spend(entries.len() % BATCH).map(|()| entries)
    }

    /// Up to `limit` bytes of a regular file. A FIFO or a device is never opened.
    pub(super) fn read(&self, path: &Text, limit: usize) -> Option<String> {
        self.read_if(path, limit, |_| true)
    }

    /// The same, if `wanted` accepts the file's start.
    pub(super) fn read_if(&self, path: &Text, limit: usize, wanted: impl Fn(&str) -> bool) -> Option<String> {
        let text =
            |bytes: &[u8]| Text::from_outside(&String::from_utf8_lossy(bytes)).into_owned().into_coded();
        let file = (self.kind(path) == Kind::File).then(|| self.system().open(path.as_path()))?.ok()?;
        let (mut file, mut bytes) = (file.take(limit as u64), Vec::with_capacity(FIRST_READ));
        let is_long = file.by_ref().take(FIRST_READ as u64).read_to_end(&mut bytes).ok()? == FIRST_READ;
        wanted(&text(&bytes[..bytes.len().min(START_BYTES)])).then_some(())?;
        if is_long {
            file.read_to_end(&mut bytes).ok()?;
        }
        Some(text(&bytes))
    }

    /// Whether this user may not enter a directory.
    pub fn is_closed(&self, directory: &AbsPath) -> bool {
        self.kind(&directory.join_path(".")) == Kind::Unknown
    }
}
