//! Where a host keeps its settings.

use std::env;
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::process;

/// Whom a file of settings holds for, from the lowest precedence to the highest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Level {
    User,
    Project,
    System,
}

/// Each list of files starts with the one that takes the hook. The others can turn it off, and come
/// in rising precedence. A final `/` marks a folder.
#[derive(Debug)]
pub(crate) struct Layout {
    /// The host's names on `PATH`.
    pub(super) programs: &'static [&'static str],
    /// The user's folder, below home.
    pub(super) folder: &'static str,
    /// The variable that moves it, and the way from its value to the folder.
    pub(super) moved_by: Option<(&'static str, &'static str)>,
    /// In the user's folder.
    pub(super) user: &'static [&'static str],
    /// In a project.
    pub(super) project: &'static [&'static str],
    /// Whether a project's files still count when the host starts in a folder below them.
    pub(super) looks_up: bool,
    /// The machine's folder on Linux, and on macOS.
    pub(super) machine: [&'static str; 2],
    /// In the machine's folder.
    pub(super) system: &'static [&'static str],
}

impl Layout {
    pub(super) const NONE: Self = Self {
        programs: &[],
        folder: "",
        moved_by: None,
        user: &[],
        project: &[],
        looks_up: false,
        machine: ["", ""],
        system: &[],
    };

    pub fn has(&self, level: Level) -> bool {
        !self.names(level).is_empty()
    }

    /// Whether the user has the host: its program is on `PATH`, or its folder is there.
    pub fn is_present(&self) -> bool {
        let is_on_path = |name| process::on_path(name).any(|program| program.is_file());
        self.user_folder().is_some_and(|it| it.is_dir()) || self.programs.iter().copied().any(is_on_path)
    }

    /// The files of a level. The user has none when nothing says where home is.
    pub(super) fn files(&self, level: Level, project: &Path) -> Vec<PathBuf> {
        let folder = match level {
            Level::User => self.user_folder(),
            Level::Project => Some(project.to_owned()),
            Level::System => Some(self.machine[usize::from(cfg!(target_os = "macos"))].into()),
        };
        folder.iter().flat_map(|folder| self.names(level).iter().map(|name| folder.join(name))).collect()
    }

    pub(super) fn user_folder(&self) -> Option<PathBuf> {
        let moved = self.moved_by.and_then(|(name, below)| Some(process::directory(name)?.join(below)));
        moved.or_else(|| Some(process::directory("HOME")?.join(self.folder)))
    }

    fn names(&self, level: Level) -> &'static [&'static str] {
        match level {
            Level::User => self.user,
            Level::Project => self.project,
            Level::System => self.system,
        }
    }

    /// Path patterns for every file, also where the host would look without its variable.
    fn patterns(&self) -> impl Iterator<Item = String> {
        let placed = [Level::User, Level::System].map(|level| self.files(level, Path::new("")));
        let usual = self.user.iter().map(|name| format!("~/{}/{name}", self.folder));
        let project = self.project.iter().map(|name| format!("**/{name}"));
        placed.into_iter().flatten().flat_map(literal_patterns).chain(usual).chain(project)
    }
}

/// Path patterns for what the guard `self` cannot know by itself: this program, and every host's settings.
pub(crate) fn protected() -> Vec<String> {
    let programs = env::current_exe().into_iter().chain(env::args_os().next().map(PathBuf::from));
    let programs = programs.chain(process::on_path("shellscope").filter(|program| program.exists()));
    let settings = super::ALL.iter().flat_map(|host| host.layout.patterns());
    let mut patterns: Vec<_> = programs.flat_map(literal_patterns).chain(settings).collect();
    patterns.sort_unstable();
    patterns.dedup();
    patterns
}

/// Patterns for just this absolute path, and for where its links lead.
fn literal_patterns(path: PathBuf) -> impl Iterator<Item = String> {
    let real = path.is_absolute().then(|| path.canonicalize().ok()).flatten();
    [path].into_iter().chain(real).filter(|path| path.is_absolute()).map(|path| {
        let escape = |c: char| "\\*?[]{}".contains(c).then_some('\\').into_iter().chain([c]);
        path.to_string_lossy().chars().flat_map(escape).collect()
    })
}
