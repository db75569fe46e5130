//! Finding the native policy files.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::native::{self, NativeFile};
use super::{Origin, Policies};
use crate::Error;
use crate::policy::rule::Source;

const FILE_NAME: &str = "shellscope.toml";

/// Where policy files are looked for. The caller supplies all that comes from the process.
#[derive(Clone, Copy)]
pub(crate) struct Places<'a> {
    pub(super) workspace: &'a Path,
    /// Where the host was started.
    pub(super) start: &'a Path,
    pub(super) etc: &'a Path,
    variable: &'a dyn Fn(&str) -> Option<String>,
}

impl<'a> Places<'a> {
    /// `workspace` is absolute.
    pub fn new(workspace: &'a Path, variable: &'a dyn Fn(&str) -> Option<String>) -> Self {
        Self { workspace, start: workspace, etc: Path::new("/etc"), variable }
    }

    /// Says where the host was started, if not in the root of the workspace.
    #[must_use]
    pub fn started_in(self, start: &'a Path) -> Self {
        Self { start, ..self }
    }

    pub fn machine_policy(&self) -> PathBuf {
        self.etc.join("shellscope/policy.toml")
    }

    pub fn user_policy(&self) -> Option<PathBuf> {
        self.config().map(|config| config.join("shellscope/policy.toml"))
    }

    pub fn workspace_policy(&self) -> PathBuf {
        self.workspace.join(FILE_NAME)
    }

    /// The directories from home or the root down to the workspace, and down to the start.
    fn project_directories(&self) -> Vec<&'a Path> {
        let home = self.home();
        let up_to_home = |from: &'a Path| {
            let count = from.ancestors().position(|directory| Some(directory) == home.as_deref());
            from.ancestors().take(count.map_or(usize::MAX, |count| count + 1))
        };
        let mut directories: Vec<_> = up_to_home(self.workspace).chain(up_to_home(self.start)).collect();
        directories.sort();
        directories.dedup();
        directories
    }

    /// Whether it is the user's or the machine's policy, by any name.
    pub(super) fn is_owners_policy(&self, file: &Path) -> bool {
        let owners = self.user_policy().into_iter().chain([self.machine_policy()]);
        let mut owners = owners.filter_map(|own| fs::canonicalize(own).ok());
        fs::canonicalize(file).is_ok_and(|file| owners.any(|own| own == file))
    }

    /// An empty variable counts as unset.
    pub(super) fn variable(&self, name: &str) -> Option<String> {
        (self.variable)(name).filter(|value| !value.is_empty())
    }

    /// A relative directory counts as unset, as XDG has it.
    pub(super) fn directory(&self, name: &str) -> Option<PathBuf> {
        self.variable(name).map(PathBuf::from).filter(|path| path.is_absolute())
    }

    pub(super) fn home(&self) -> Option<PathBuf> {
        self.directory("HOME")
    }

    pub(super) fn config(&self) -> Option<PathBuf> {
        self.directory("XDG_CONFIG_HOME").or_else(|| Some(self.home()?.join(".config")))
    }

    /// A host's directory of settings for the whole machine.
    pub(super) fn managed(&self, on_macos: &str, elsewhere: &str) -> PathBuf {
        if cfg!(target_os = "macos") {
            Path::new("/Library/Application Support").join(on_macos)
        } else {
            self.etc.join(elsewhere)
        }
    }
}

impl Policies {
    /// Reads the named files or, without any, the machine's, the user's and the workspace's policy.
    pub fn find(named: &[PathBuf], places: &Places) -> Result<Self, Error> {
        let mut policies = Self::new();
        for file in named {
            policies.add_file(&Source::read(file)?, Origin::Named, Some(places))?;
        }
        if named.is_empty() {
            policies.discover(places)?;
        }
        Ok(policies)
    }

    /// Whether there is no policy file, so that the built-in policy applies.
    pub fn is_starter(&self) -> bool {
        self.files.iter().all(|(origin, _)| matches!(origin, Origin::Starter | Origin::Host))
    }

    fn discover(&mut self, places: &Places) -> Result<(), Error> {
        for (origin, file) in
            [(Origin::Machine, Some(places.machine_policy())), (Origin::User, places.user_policy())]
        {
            if let Some(source) = file.as_deref().map(Source::read_if_present).transpose()?.flatten() {
                self.add_file(&source, origin, Some(places))?;
            }
        }
        self.add_projects(places)?;
        if self.files.is_empty() {
            return self.add_file(&Source::starter(), Origin::Starter, Some(places));
        }
        self.add_defaults()
    }

    /// Every `shellscope.toml` on the way up, so that a new repository in a subfolder sheds no rule.
    fn add_projects(&mut self, places: &Places) -> Result<(), Error> {
        let mut own = None;
        for directory in places.project_directories() {
            let Some(source) = Source::read_if_present(&directory.join(FILE_NAME))? else { continue };
            let mut file = native::read(&source)?;
            if directory == places.workspace {
                own = Some(Arc::clone(&source));
            } else {
                file.move_to(directory)?;
            }
            self.files.push((Origin::Workspace, source.file.clone()));
            self.admit(file, &source, Origin::Workspace, Some(places))?;
        }
        // A worktree may be on a branch without the file, or the file may not be committed.
        let Some(checkout) = main_checkout(places.workspace) else { return Ok(()) };
        let source = Source::read_if_present(&checkout.join(FILE_NAME))?;
        if let Some(source) = source.filter(|source| own.is_none_or(|own| own.text != source.text)) {
            if !self.files.iter().any(|(_, file)| *file == source.file) {
                self.files.push((Origin::Workspace, source.file.clone()));
            }
            let file = NativeFile { tests: Vec::new(), ..native::read(&source)? };
            self.admit(file, &source, Origin::Workspace, Some(places))?;
        }
        Ok(())
    }
}

/// The checkout that a linked worktree belongs to. Its `.git` is a file that names `MAIN/.git/worktrees/NAME`.
fn main_checkout(workspace: &Path) -> Option<PathBuf> {
    let link = Source::read(&workspace.join(".git")).ok()?;
    let own = fs::canonicalize(workspace.join(link.text.strip_prefix("gitdir:")?.trim())).ok()?;
    let worktrees = own.parent().filter(|directory| directory.ends_with(".git/worktrees"))?;
    worktrees.ancestors().nth(2).map(Path::to_owned)
}
