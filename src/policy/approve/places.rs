//! Where a path lies, as far as approval cares.

use std::cell::OnceCell;
use std::path::PathBuf;
use std::sync::LazyLock;

use crate::Context;
use crate::fs::{AbsPath, Disk, Kind, Last, Moment};
use crate::text::{Hole, Text};

const TEMPORARY: [&str; 4] = ["/tmp", "/var/tmp", "/private/tmp", "/private/var/tmp"];
const TOOLCHAINS: &str = include_str!("toolchains.txt");
const SELF_RUNNING: &str = include_str!("self_running.txt");

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Zone {
    Workspace,
    /// Another work tree of the workspace's repository.
    Worktree,
    Temporary,
    /// Installed programs, libraries, and the system's public state.
    Toolchain,
    Elsewhere,
}

/// Its methods take real paths, which may be partly unknown.
pub(super) struct Places<'a> {
    context: &'a Context,
    disk: &'a Disk,
    pub workspace: &'a AbsPath,
    pub home: Option<&'a AbsPath>,
    worktrees: OnceCell<Vec<PathBuf>>,
    /// The repository's folders of hooks, and what the links in them lead to.
    hooks: OnceCell<Vec<AbsPath>>,
}

fn items(list: &str) -> impl Iterator<Item = &str> {
    list.lines().filter(|line| !line.starts_with('#')).flat_map(str::split_ascii_whitespace)
}

fn holds(folder: &AbsPath, path: &AbsPath) -> bool {
    folder.leads_to(path).is_some()
}

fn is_at_or_below(folder: &str, path: &str) -> bool {
    path.strip_prefix(folder).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

impl<'a> Places<'a> {
    pub fn new(context: &'a Context, disk: &'a Disk) -> Self {
        let (workspace, home) =
            (disk.real(&context.workspace), context.home.as_ref().map(|it| disk.real(it)));
        Self { context, disk, workspace, home, worktrees: OnceCell::new(), hooks: OnceCell::new() }
    }

    pub fn zone(&self, path: &AbsPath) -> Zone {
        // Such a part may be `..`, or more than one name.
        let is_open = |hole: Hole| hole.may_hold('.');
        if !self.disk.is_used() || self.workspace_is_too_wide() || path.holes().any(is_open) {
            return Zone::Elsewhere;
        }
        let in_home = self.home.and_then(|home| home.leads_to(path));
        let is_toolchain = |item: &str| match (item.strip_prefix("~/"), in_home) {
            (Some(folder), Some(rest)) => is_at_or_below(folder, rest.coded()),
            (None, None) => is_at_or_below(item, path.coded()),
            _ => false,
        };
        match () {
            () if holds(self.workspace, path) => Zone::Workspace,
            () if self.temporary_folder_of(path).is_some() => Zone::Temporary,
            () if items(TOOLCHAINS).any(is_toolchain) => Zone::Toolchain,
            () if self.worktrees().iter().any(|top| path.as_path().starts_with(top)) => Zone::Worktree,
            () => Zone::Elsewhere,
        }
    }

    /// An agent that was started in the home folder has no workspace to speak of.
    fn workspace_is_too_wide(&self) -> bool {
        self.workspace.is_root() || self.home.is_some_and(|home| holds(self.workspace, home))
    }

    fn temporary_folder_of(&self, path: &AbsPath) -> Option<AbsPath> {
        let named = self.context.variables.get("TMPDIR").filter(|folder| folder.starts_with('/'));
        let named = named
            .into_iter()
            .flat_map(|it| self.disk.at(Moment::START).resolve(self.workspace, it, Last::Follow));
        let mut folders = TEMPORARY.into_iter().filter_map(AbsPath::new).chain(named);
        // A home in a temporary folder is still a home.
        let is_home =
            |folder: &AbsPath| self.home.is_some_and(|home| holds(folder, home) && holds(home, path));
        folders.find(|folder| !folder.is_root() && holds(folder, path) && !is_home(folder))
    }

    /// Whether a path is the top of its zone, or has the workspace or home below it.
    pub fn is_top(&self, path: &AbsPath) -> bool {
        holds(path, self.workspace)
            || self.is_above_home(path)
            || self.temporary_folder_of(path).as_ref() == Some(path)
    }

    pub fn is_above_home(&self, path: &AbsPath) -> bool {
        self.home.is_some_and(|home| holds(path, home))
    }

    /// Whether a directory is on the way to a toolchain, as `/` and `/usr` are.
    pub fn is_system_directory(&self, path: &AbsPath) -> bool {
        items(TOOLCHAINS).any(|item| path.leads_to(Text::new(item)).is_some())
    }

    fn worktrees(&self) -> &[PathBuf] {
        self.worktrees.get_or_init(|| {
            let own = self.disk.checkout(self.workspace.as_path());
            let mut tops = own.as_ref().map(|own| own.worktrees()).unwrap_or_default();
            // A repository of dotfiles has the home folder for a work tree.
            tops.retain(|top| self.home.is_none_or(|home| !home.as_path().starts_with(top)));
            tops
        })
    }

    pub fn outside(&self, verb: &str, path: &AbsPath) -> String {
        match () {
            () if !self.disk.is_used() => "it depends on files that were not looked at".to_owned(),
            () if self.workspace_is_too_wide() => "the workspace holds the whole home folder".to_owned(),
            () if !path.is_known() => format!("{verb} a path that is known only at run time"),
            () => format!("{verb} {path}, outside the workspace"),
        }
    }

    pub fn require_workspace(&self, directory: &AbsPath) -> Result<(), String> {
        let is_inside = self.zone(directory) == Zone::Workspace && directory.is_known();
        if is_inside { Ok(()) } else { Err(self.outside("it runs in", directory)) }
    }

    /// A repository's settings can name programs, so only the workspace's own are trusted.
    pub fn trust_repository(&self, directory: &AbsPath, moment: Moment) -> Result<(), String> {
        if self.zone(directory) == Zone::Elsewhere || !directory.is_known() {
            return Err(self.outside("it uses the repository in", directory));
        }
        let view = self.disk.at(moment);
        let mut top = directory.clone();
        // A folder with a HEAD may be a bare repository, which a clone can bring along.
        let is_there = |top: &AbsPath, name| view.kind(&top.join(name)) != Kind::Missing;
        while !is_there(&top, ".git") && !is_there(&top, "HEAD") {
            if top.is_root() {
                return Ok(());
            }
            top = top.parent();
        }
        let is_submodule = || {
            let own = self.disk.checkout(self.workspace.as_path());
            view.kind(&top.join(".git")) == Kind::File
                && own.is_some_and(|own| own.is_tracked(top.as_path()) == Some(true))
        };
        let is_own = is_there(&top, ".git")
            && (top == *self.workspace
                || self.worktrees().iter().any(|it| it == top.as_path())
                || is_submodule());
        if is_own { Ok(()) } else { Err(format!("the settings of the repository in {top} may run programs")) }
    }

    /// Whether tools run a file, or obey it, without being asked to. Programs that are only installed may go.
    pub fn runs_by_itself(&self, path: &AbsPath, is_removed: bool) -> bool {
        static ITEMS: LazyLock<Vec<&str>> = LazyLock::new(|| items(SELF_RUNNING).collect());
        let is_listed = |below: &str| {
            let names = format!("/{}/", below.to_ascii_lowercase());
            let mut starts = names.match_indices('/').map(|(slash, _)| &names[slash + 1..]);
            starts.any(|rest| {
                let name = rest.split('/').next().unwrap_or_default();
                ITEMS.iter().any(|item| match (item.strip_prefix('*'), item.strip_suffix('*')) {
                    (Some(end), _) => name.ends_with(end),
                    (_, Some(start)) => !is_removed && rest.starts_with(start),
                    _ => is_at_or_below(item, rest),
                })
            })
        };
        // An agent's worktree may lie among its settings.
        let below_worktree = || {
            let inner = self.worktrees().iter().filter(|top| top.starts_with(self.workspace.as_path()));
            inner.filter_map(|top| path.as_path().strip_prefix(top).ok()?.to_str()).min_by_key(|it| it.len())
        };
        is_listed(self.workspace.leads_to(path).unwrap_or(path).coded())
            && below_worktree().is_none_or(is_listed)
            || self.is_hook(path)
    }

    fn is_hook(&self, path: &AbsPath) -> bool {
        let hooks = self.hooks.get_or_init(|| {
            let view = self.disk.at(Moment::START);
            let own = self.disk.checkout(self.workspace.as_path());
            let named = own.and_then(|own| Some(own.top().join(own.setting("core.hooksPath")?)));
            let folders = named.iter().filter_map(|it| it.to_str()).chain([".git/hooks"]);
            let mut hooks: Vec<_> =
                folders.flat_map(|it| view.resolve(self.workspace, it, Last::Follow)).collect();
            for folder in hooks.clone() {
                let names =
                    view.names(&folder).unwrap_or_default().into_iter().filter(|name| !name.contains('.'));
                hooks.extend(names.flat_map(|name| view.resolve(&folder, &*name, Last::Follow)));
            }
            hooks
        });
        hooks.iter().any(|hook| holds(hook, path))
    }
}
