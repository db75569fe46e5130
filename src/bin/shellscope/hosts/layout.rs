//! Where a host keeps its settings.

use std::env;
use std::path::{self, Path, PathBuf};

use serde::Serialize;

use super::install::program;
use crate::process;

/// Whom a file of settings holds for, from the lowest precedence to the highest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum HookLevel {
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

    pub fn has(&self, level: HookLevel) -> bool {
        !self.names(level).is_empty()
    }

    /// Whether the user has the host: its program is on `PATH`, or its folder is there.
    pub fn is_present(&self) -> bool {
        let is_on_path = |name| process::on_path(name).any(|program| program.is_file());
        self.user_folder().is_some_and(|it| it.is_dir()) || self.programs.iter().copied().any(is_on_path)
    }

    /// The files of a level. The user has none when nothing says where home is.
    pub(super) fn files(&self, level: HookLevel, project: &Path) -> Vec<PathBuf> {
        let folder = match level {
            HookLevel::User => self.user_folder(),
            HookLevel::Project => Some(project.to_owned()),
            HookLevel::System => Some(self.machine[usize::from(cfg!(target_os = "macos"))].into()),
        };
        folder.iter().flat_map(|folder| self.names(level).iter().map(|name| folder.join(name))).collect()
    }

    pub(super) fn user_folder(&self) -> Option<PathBuf> {
        let moved = self
            .moved_by
            .and_then(|(name, below)| Some(path::absolute(env::var_os(name)?).ok()?.join(below)));
        moved.or_else(|| Some(process::directory("HOME")?.join(self.folder)))
    }

    fn names(&self, level: HookLevel) -> &'static [&'static str] {
        match level {
            HookLevel::User => self.user,
            HookLevel::Project => self.project,
            HookLevel::System => self.system,
        }
    }

    /// Every file: where it is now, and where the host would look without its variable.
    fn all_files(&self, project: &Path) -> impl Iterator<Item = PathBuf> {
        let usual = process::directory("HOME").map(|home| home.join(self.folder));
        let usual = usual.into_iter().flat_map(|folder| self.user.iter().map(move |name| folder.join(name)));
        let placed = [HookLevel::User, HookLevel::System].map(|level| self.files(level, project));
        let linked = self.files(HookLevel::Project, project).into_iter().filter(|file| file.is_symlink());
        placed.into_iter().flatten().chain(usual).chain(linked).chain(self.project.iter().map(PathBuf::from))
    }
}

/// What the guard `self` cannot know by itself: these files, this program and every host's settings,
/// with where their links lead. A relative path stands for that name in any project.
pub(super) fn protected(mut files: Vec<PathBuf>, project: &Path) -> Vec<PathBuf> {
    let called = env::args_os().next().map(PathBuf::from).filter(|program| program.is_absolute());
    let installed = process::on_path("shellscope").chain(program::place_of_copy(HookLevel::User).ok());
    files.extend(installed.filter(|program| program.exists()).chain(called).chain(env::current_exe()));
    files.extend(super::ALL.iter().flat_map(|host| host.layout.all_files(project)));
    files.sort_unstable();
    files.dedup();
    let links = files.iter().filter(|file| file.is_absolute() && file.is_symlink());
    let targets: Vec<_> = links.filter_map(|link| link.canonicalize().ok()).collect();
    [files, targets].concat()
}
