//! Which files are work.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use gix::ObjectId;
use gix::objs::Exists;

use super::LossKind;
use crate::Context;
use crate::fs::git::{Checkout, Stamp};
use crate::fs::{AbsPath, Disk, Kind, Last, Moment};

/// What lies below these is temporary, or no file at all.
const TEMPORARY: &str = "/tmp /var/tmp /var/cache /var/lib/apt/lists /run /dev /proc /sys /var/folders \
    /private/tmp /private/var/tmp /private/var/folders";
/// Below home.
const CACHES: &str = ".cache .npm .pnpm-store .local/share/pnpm/store .yarn/cache .bun/install/cache \
    .cargo/registry .cargo/git .gradle/caches .m2/repository .ivy2/cache .nuget/packages .ccache go/pkg \
    Library/Caches Library/Developer/Xcode/DerivedData";
/// Only tools write into folders of these names, whether git ignores them or not.
const TOOL_FOLDERS: &str = "node_modules __pycache__ .pytest_cache .mypy_cache .ruff_cache .hypothesis .tox \
    .nox .venv .cache .next .nuxt .svelte-kit .turbo .parcel-cache .gradle .nyc_output htmlcov dist";
/// Tools mark their folders with these files.
const TOOL_MARKS: [&str; 3] = ["CACHEDIR.TAG", "pyvenv.cfg", "CMakeCache.txt"];
/// The ends of the names of files that only tools write.
const LITTER: &str = ".pyc .pyo .o .class .log .tmp .swp .pid .tsbuildinfo .DS_Store .coverage nohup.out";
/// The ends of the names of secrets and databases, which are work even if git ignores them.
const PRECIOUS: &str = ".env .envrc .dev.vars .npmrc .pypirc .netrc .pem .key .p12 .pfx .jks .keystore .kdbx \
    .tfvars .tfstate .tfstate.backup .db .db-wal .sqlite .sqlite3 .sqlite-wal .sqlite3-wal .duckdb .rdb .aof \
    .mdb .ibd .wt .realm PG_VERSION";
const PRECIOUS_STARTS: &str =
    ".env. .env- .secret secret credentials service-account id_rsa id_ecdsa id_ed25519";
/// The parts of `.git` that hold history or staged work.
const VITAL: [&str; 8] = ["objects", "refs", "packed-refs", "logs", "HEAD", "index", "modules", "reftable"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Worth {
    Work(LossKind, Option<Stamp>),
    /// Git has it, or it has no contents.
    Replaceable,
    Nothing,
}

pub(super) struct Appraiser<'a> {
    pub disk: &'a Disk,
    pub workspace: &'a Path,
    home: Option<&'a Path>,
    scratch: Vec<PathBuf>,
    worktrees: OnceCell<Vec<PathBuf>>,
    /// By the tops of their work trees.
    objects: RefCell<HashMap<PathBuf, Option<gix::odb::Handle>>>,
}

impl<'a> Appraiser<'a> {
    pub fn new(context: &'a Context, disk: &'a Disk) -> Self {
        let home = context.home.as_ref().map(|home| disk.real(home).as_path());
        let caches = home.iter().flat_map(|home| CACHES.split_whitespace().map(|cache| home.join(cache)));
        let named = ["TMPDIR", "XDG_CACHE_HOME"].iter().filter_map(|name| context.variables.get(*name));
        let named = named.filter(|path| path.starts_with('/') && path.len() > 1);
        let named =
            named.flat_map(|path| disk.at(Moment::START).resolve(&AbsPath::root(), path, Last::Follow));
        let scratch = TEMPORARY.split_whitespace().map(PathBuf::from).chain(caches);
        let scratch = scratch.chain(named.map(|path| path.as_path().to_owned())).collect();
        Self {
            disk,
            workspace: disk.real(&context.workspace).as_path(),
            home,
            scratch,
            worktrees: OnceCell::new(),
            objects: RefCell::default(),
        }
    }

    /// Whether a path lies in a temporary folder or a cache. A workspace or a home there is not temporary.
    fn is_scratch(&self, path: &Path) -> bool {
        self.scratch.iter().filter(|scratch| path.starts_with(scratch)).any(|scratch| {
            let find = || self.disk.checkout(self.workspace).map(|it| it.worktrees()).unwrap_or_default();
            let worktrees = self.workspace.starts_with(scratch).then(|| self.worktrees.get_or_init(find));
            let roots = worktrees
                .into_iter()
                .flatten()
                .map(PathBuf::as_path)
                .chain([self.workspace])
                .chain(self.home);
            let mut roots = roots.filter(|root| root.starts_with(scratch));
            !roots.any(|root| path.starts_with(root) || root.starts_with(path))
        })
    }

    /// Whether all that is at or below a path is worth nothing, by the directories above it too.
    pub fn lies_in_waste(&self, path: &Path) -> bool {
        let is_root = |above: &Path| self.workspace.starts_with(above) || Some(above) == self.home;
        self.is_scratch(path) || path.ancestors().take_while(|it| !is_root(it)).any(|it| self.is_waste(it))
    }

    /// Whether a directory is a cache, or holds dependencies or build output.
    pub fn is_waste(&self, directory: &Path) -> bool {
        let is_tools = is_tool_folder(directory);
        if self.workspace.starts_with(directory) {
            return false;
        } else if !is_tools && !crate::fs::git::is_generated_folder(directory) {
            return self.scratch.iter().any(|scratch| scratch == directory) && self.is_scratch(directory);
        }
        let has = |mark: &&str| self.kind(&directory.join(mark)) == Kind::File;
        let is_tools = || is_tools || TOOL_MARKS.iter().any(has);
        match self.disk.checkout(directory.parent().unwrap_or(directory)) {
            Some(checkout) => {
                checkout.is_generated(directory) || is_tools() && checkout.is_tracked(directory) != Some(true)
            }
            None => is_tools(),
        }
    }

    /// What is at a real path before the request runs.
    pub fn kind(&self, path: &Path) -> Kind {
        self.disk.kind_of(path)
    }

    /// In a damaged repository, the index may name contents that are gone.
    fn is_stored(&self, id: ObjectId, checkout: &Checkout) -> bool {
        let mut opened = self.objects.borrow_mut();
        let objects = opened.entry(checkout.top().to_owned()).or_insert_with(|| checkout.objects());
        objects.as_ref().is_some_and(|objects| objects.exists(&id))
    }

    /// The worth of a file that does not lie in waste.
    pub fn of_file(&self, path: &Path) -> Worth {
        let status = self.disk.is_local().then(|| fs::symlink_metadata(path).ok()).flatten();
        match &status {
            Some(status) if status.is_file() && status.len() > 0 => {}
            Some(status) if status.is_file() || status.is_symlink() => return Worth::Replaceable,
            None if matches!(self.kind(path), Kind::File | Kind::Unknown) => {}
            _ => return Worth::Nothing,
        }
        if path.components().any(|part| part.as_os_str() == ".git") {
            return Worth::Nothing;
        }
        let work = |kind| Worth::Work(kind, status.as_ref().map(Stamp::of));
        let unless_litter = |kind| if is_litter(path) { Worth::Nothing } else { work(kind) };
        let checkout = path.parent().and_then(|parent| self.disk.checkout(parent));
        let Some(checkout) = checkout else { return unless_litter(LossKind::Unversioned) };
        let (Some(index), Some(status)) = (checkout.index(), &status) else {
            return unless_litter(LossKind::Unversioned);
        };
        match checkout.name_of(path).and_then(|name| index.get(name)) {
            Some(indexed) if index.is_unchanged(indexed, path, status) => {
                match self.is_stored(indexed.version().id, &checkout) {
                    true => Worth::Replaceable,
                    false => unless_litter(LossKind::Unversioned),
                }
            }
            Some(_) => work(LossKind::Changed),
            None if !checkout.is_ignored(path, false) => unless_litter(LossKind::Untracked),
            // A repository of dotfiles ignores all of home, and none of that is waste.
            None if Some(checkout.top()) == self.home => unless_litter(LossKind::Unversioned),
            None if is_precious(path) => work(LossKind::Ignored),
            None => Worth::Nothing,
        }
    }
}

fn name(path: &Path) -> &[u8] {
    path.file_name().unwrap_or_default().as_encoded_bytes()
}

pub(super) fn is_tool_folder(path: &Path) -> bool {
    TOOL_FOLDERS.split_whitespace().any(|known| name(path) == known.as_bytes())
        || name(path).ends_with(b".egg-info")
}

pub(super) fn is_litter(path: &Path) -> bool {
    LITTER.split(' ').any(|end| name(path).ends_with(end.as_bytes()))
}

fn is_precious(path: &Path) -> bool {
    let name = name(path);
    str::from_utf8(name).is_ok_and(crate::secrets::is_credentials_file)
        || name != b"Thumbs.db"
            && (PRECIOUS.split_whitespace().any(|end| name.ends_with(end.as_bytes()))
                || PRECIOUS_STARTS.split(' ').any(|start| name.starts_with(start.as_bytes())))
}

/// The `.git` that a path is, or is a vital part of.
pub(super) fn history_at(path: &Path) -> Option<&Path> {
    let git = path.ancestors().find(|above| above.ends_with(".git"))?;
    let is_vital =
        path.strip_prefix(git).ok()?.iter().next().is_none_or(|part| VITAL.iter().any(|it| part == *it));
    (is_vital && !name(path).ends_with(b".lock") && !name(path).starts_with(b"tmp_")).then_some(git)
}
