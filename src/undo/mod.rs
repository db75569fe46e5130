//! Saving what a request would lose, and bringing it back.
//!
//! A save is a folder with a manifest and the objects that it names. It is filled under a temporary name,
//! synced, and renamed, so it is whole or absent. Equal objects are hard links to one file, which makes
//! locks needless: whoever has a link keeps the contents.

mod collect;
mod folder;
mod git;
mod manifest;
mod objects;
mod plan;
mod restore;

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use self::collect::Collector;
use self::folder::Folder;
use self::manifest::Manifest;
pub use self::restore::{Restoration, Restored};
use crate::fs::git::Checkouts;
use crate::work::{self, Item, Stakes};
use crate::{Context, Error, Verdict, mask_secrets};

/// The characters of a request that are kept to tell its save by.
const LABEL_CHARACTERS: usize = 200;

/// Where work is saved before a request destroys it. Any number of processes may share one store.
///
/// ```no_run
/// use shellscope::{Context, Policy, Request, UndoStore};
///
/// let (context, store) = (Context::new("/ws")?, UndoStore::at("/home/dev/.local/state/shellscope/undo"));
/// let policy = Policy::parse("default = 'allow'\nguards = ['work']", "policy.toml")?;
/// let request = Request::Command("git reset --hard");
/// if let Some(save) = store.save(request, &policy.check(request, &context), &context)? {
///     // The command may run now. To take it back:
///     store.restore(&save)?.restored().iter().for_each(|restored| println!("{restored}"));
/// }
/// # Ok::<(), shellscope::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct UndoStore {
    folder: Folder,
}

/// What was saved before one request.
#[derive(Debug, Clone)]
pub struct Save {
    id: String,
    time: SystemTime,
    place: PathBuf,
    workspace: PathBuf,
    /// Or why it cannot be read.
    manifest: Result<Manifest, &'static str>,
}

impl UndoStore {
    /// The store in a folder, which is made with the first save.
    pub fn at(folder: impl Into<PathBuf>) -> Self {
        Self { folder: Folder(folder.into()) }
    }

    /// Saves all of a verdict's [losses](Verdict::losses), and the files that the request writes anew. `None`
    /// when nothing needs saving. It writes nothing outside the store.
    ///
    /// # Errors
    /// When undo cannot take the place of a prompt: a loss lies outside the workspace, is all of it or a
    /// repository, is not known in full or over 100 MB, or saving fails.
    pub fn save(
        &self,
        request: crate::Request<'_>,
        verdict: &Verdict,
        context: &Context,
    ) -> Result<Option<Save>, Error> {
        let Some(stakes) = verdict.stakes.as_deref() else { return Ok(None) };
        let Stakes { losses, precautions, overwritten, .. } = stakes;
        if !context.workspace.system.is_local() {
            return Err(Error::new("the workspace is not on this machine"));
        }
        let workspace = real(context.workspace())?;
        let needed = needed(stakes, &workspace)?;
        if self.folder.is_reached_by(&stakes.swept) {
            return Err(Error::new("it may remove the saves too"));
        }
        let mut collector = Collector::new(&self.folder, &workspace);
        collector.add_all(&needed)?;
        // These are no loss, so the request does not depend on them.
        precautions.iter().for_each(|item| _ = collector.add(item));
        let checkouts = Checkouts::new(context.home.as_ref().map(|home| home.path.as_path().to_owned()));
        overwritten.iter().for_each(|path| _ = collector.add_unless_in_git(path, &checkouts));
        if collector.is_empty() {
            return Ok(None);
        }
        stakes.companions.iter().for_each(|path| collector.add_companion(path));
        let label = mask_secrets(request.text()).chars().take(LABEL_CHARACTERS).collect();
        let summary = (!losses.is_empty()).then(|| work::summary(losses));
        collector.finish(label, summary, false).map(Some)
    }

    /// The saves of a workspace and of those around or inside it, the latest first. One that is damaged, or that
    /// a later release has written, is listed too, and says so in its summary.
    ///
    /// # Errors
    /// When the store cannot be read.
    pub fn saves(&self, workspace: impl AsRef<Path>) -> Result<Vec<Save>, Error> {
        let workspace = real(workspace.as_ref())?;
        let is_near =
            |save: &Save| save.workspace.starts_with(&workspace) || workspace.starts_with(&save.workspace);
        Ok(self.folder.saves(&workspace)?.into_iter().filter(is_near).collect())
    }

    /// Brings a save back, and first saves what that would replace. It goes on past what fails.
    ///
    /// # Errors
    /// When the save is damaged, or what it would replace cannot be saved. Nothing is changed then.
    pub fn restore(&self, save: &Save) -> Result<Restoration, Error> {
        restore::run(&self.folder, save, true)
    }

    /// What [`Self::restore`] would do.
    ///
    /// # Errors
    /// When the save is damaged.
    pub fn preview(&self, save: &Save) -> Result<Restoration, Error> {
        restore::run(&self.folder, save, false)
    }
}

impl Save {
    /// A short name for it.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// When it was made.
    pub fn time(&self) -> SystemTime {
        self.time
    }

    /// The real path of its workspace.
    pub fn workspace(&self) -> &Path {
        &self.workspace
    }

    /// The start of the request that it was made for, with secrets masked.
    pub fn request(&self) -> &str {
        self.manifest.as_ref().map_or("", |manifest| &manifest.request)
    }

    /// What it holds: "1 changed and 2 untracked files".
    pub fn summary(&self) -> &str {
        self.manifest.as_ref().map_or_else(|flaw| *flaw, |manifest| manifest.summary.as_str())
    }

    /// Whether it holds what a restore replaced.
    pub fn is_of_restore(&self) -> bool {
        self.manifest.as_ref().is_ok_and(|manifest| manifest.of_restore)
    }
}

fn real(workspace: &Path) -> Result<PathBuf, Error> {
    workspace.canonicalize().map_err(failed(workspace))
}

/// The items behind the losses, if undo may stand in for a prompt.
fn needed<'a>(stakes: &'a Stakes, workspace: &Path) -> Result<Vec<&'a Item>, Error> {
    if stakes.empties_workspace {
        return Err(Error::new("it empties the workspace"));
    }
    let item = |loss: &'a crate::Loss| match &loss.item {
        None if loss.cause.is_some() => Err(Error::new("the loss is not known in full")),
        None => Err(Error::new("it removes a repository")),
        Some(_) if !loss.path.starts_with(workspace) => Err(Error::new("the loss is outside the workspace")),
        Some(item) => Ok(item),
    };
    stakes.losses.iter().map(item).collect()
}

fn failed<E: std::fmt::Display>(path: &Path) -> impl Fn(E) -> Error {
    move |cause| Error::new(cause.to_string()).in_file(path, None)
}
