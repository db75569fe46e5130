//! Finding the native policy files.

use std::fs;
use std::path::{Path, PathBuf};

use super::{Origin, Policies, build};
use crate::policy::pattern::{Anchor, Pattern};
use crate::policy::rule::{Permissions, Rule, Source};
use crate::{Decision, Error};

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

    pub fn user_policy(&self) -> Option<PathBuf> {
        self.config().map(|config| config.join("shellscope/policy.toml"))
    }

    pub fn workspace_policy(&self) -> PathBuf {
        self.workspace.join("shellscope.toml")
    }

    pub(super) fn is_user_policy(&self, file: &Path) -> bool {
        let own = self.user_policy().and_then(|own| fs::canonicalize(own).ok());
        own.is_some() && own == fs::canonicalize(file).ok()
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
        let files = [
            (Origin::Machine, Some(places.etc.join("shellscope/policy.toml"))),
            (Origin::User, places.user_policy()),
            (Origin::Workspace, Some(places.workspace_policy())),
        ];
        for (origin, file) in files {
            if let Some(source) = file.as_deref().map(Source::read_if_present).transpose()?.flatten() {
                self.add_file(&source, origin, Some(places))?;
            }
        }
        match self.kinds.as_slice() {
            [] => self.add_file(&Source::starter(), Origin::Starter, Some(places)),
            [(Origin::Workspace, _)] => self.add_starter_outside_workspace(),
            _ => Ok(()),
        }
    }

    /// A repository's policy replaces the starter for its own files only. Were it otherwise, cloning one
    /// would expose `~/.ssh` of a user who relies on the starter.
    fn add_starter_outside_workspace(&mut self) -> Result<(), Error> {
        let (source, own_tests) = (Source::starter(), self.tests.len());
        self.add_file(&source, Origin::Starter, None)?;
        self.tests.truncate(own_tests);
        if let Some(starter) = self.policy.layers.last_mut() {
            let workspace = Pattern::new("./", build::path(Anchor::Workspace, ""), false);
            starter.rules.push(Rule::new(Permissions::PATHS, workspace, Decision::Allow, &source, &(0..0)));
            starter.only_tightens = true;
        }
        Ok(())
    }
}
