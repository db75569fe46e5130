//! Finding the native policy files.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fmt, fs};

use super::native;
use super::{Origin, Policies};
use crate::Error;
use crate::policy::rule::Source;

const FILE_NAME: &str = "shellscope.toml";

/// Where [`Policies::find`] looks for policy files. The caller supplies all that comes from the process.
#[derive(Clone, Copy)]
pub struct Discovery<'a> {
    pub(super) workspace: &'a Path,
    /// Where the host was started.
    pub(super) start: &'a Path,
    pub(super) etc: &'a Path,
    variable: &'a dyn Fn(&str) -> Option<String>,
}

impl fmt::Debug for Discovery<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Discovery")
            .field("workspace", &self.workspace)
            .field("start", &self.start)
            .finish_non_exhaustive()
    }
}

impl<'a> Discovery<'a> {
    /// `workspace` is absolute. `variable` looks up `HOME`, `XDG_CONFIG_HOME` and what a host's files depend on.
    pub fn new(workspace: &'a Path, variable: &'a dyn Fn(&str) -> Option<String>) -> Self {
        Self { workspace, start: workspace, etc: Path::new("/etc"), variable }
    }

    /// Says where the host was started, if not in the root of the workspace.
    #[must_use]
    pub fn started_in(self, start: &'a Path) -> Self {
        Self { start, ..self }
    }

    /// Where the machine's policy is, if there is one.
    pub fn machine_policy(&self) -> PathBuf {
        self.etc.join("shellscope/policy.toml")
    }

    /// Where the user's policy is, if there is one. Without a home, there is no such place.
    pub fn user_policy(&self) -> Option<PathBuf> {
        self.config().map(|config| config.join("shellscope/policy.toml"))
    }

    /// Where the workspace's own policy is, if there is one.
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
    ///
    /// # Errors
    /// When a named file is missing, or any file is there and cannot be used.
    pub fn find(named: &[PathBuf], discovery: &Discovery) -> Result<Self, Error> {
        let mut policies = Self::new();
        for file in named {
            policies.add_file(&Source::read(file)?, Origin::Named, Some(discovery))?;
        }
        if named.is_empty() {
            policies.discover(discovery)?;
        }
        Ok(policies)
    }

    /// Whether there is no policy file, so that the built-in policy applies.
    pub fn is_starter(&self) -> bool {
        self.files.iter().all(|(origin, _)| matches!(origin, Origin::Starter | Origin::Host))
    }

    fn discover(&mut self, discovery: &Discovery) -> Result<(), Error> {
        for (origin, file) in
            [(Origin::Machine, Some(discovery.machine_policy())), (Origin::User, discovery.user_policy())]
        {
            if let Some(source) = file.as_deref().map(Source::read_if_present).transpose()?.flatten() {
                self.add_file(&source, origin, Some(discovery))?;
            }
        }
        self.add_projects(discovery)?;
        if self.files.is_empty() {
            return self.add_file(&Source::starter(), Origin::Starter, Some(discovery));
        }
        self.add_defaults()
    }

    /// Every `shellscope.toml` on the way up, so that a new repository in a subfolder sheds no rule.
    fn add_projects(&mut self, discovery: &Discovery) -> Result<(), Error> {
        let checkout = main_checkout(discovery.workspace);
        let mut directories = discovery.project_directories();
        directories.extend(checkout.as_deref().filter(|checkout| !directories.contains(checkout)));
        let (mut own, mut main) = (None, None);
        for directory in directories {
            let Some(source) = Source::read_if_present(&directory.join(FILE_NAME))? else { continue };
            let mut file = native::read(&source)?;
            if directory == discovery.workspace {
                own = Some(Arc::clone(&source));
            } else {
                file.move_to(directory)?;
            }
            if Some(directory) == checkout.as_deref() {
                main = Some(Arc::clone(&source));
                file.tests.clear();
            }
            self.files.push((Origin::Workspace, source.file.clone()));
            self.admit(file, &source, Origin::Workspace, Some(discovery))?;
        }
        // A worktree may be on a branch without the file, or the file may not be committed.
        let Some(main) = main.filter(|main| own.is_none_or(|own| own.text != main.text)) else {
            return Ok(());
        };
        self.admit(native::read(&main)?, &main, Origin::Workspace, Some(discovery))
    }
}

/// The checkout that a linked worktree belongs to. Its `.git` is a file that names `MAIN/.git/worktrees/NAME`.
fn main_checkout(workspace: &Path) -> Option<PathBuf> {
    let link = Source::read(&workspace.join(".git")).ok()?;
    let own = fs::canonicalize(workspace.join(link.text.strip_prefix("gitdir:")?.trim())).ok()?;
    let worktrees = own.parent().filter(|directory| directory.ends_with(".git/worktrees"))?;
    worktrees.ancestors().nth(2).map(Path::to_owned)
}
