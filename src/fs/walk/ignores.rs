//! Ignore files, as git reads them and as search tools do.

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::children::{self, Child};
use super::index::Index;
use super::{Listing, Tracked, WalkEntry};
use crate::fs::{AbsPath, Change, Kind, Last, View};
use crate::limits;
use crate::text::Text;

/// The ignore files that a program reads.
#[derive(Debug, Clone, Default)]
pub(crate) struct IgnoreFiles {
    /// Its own kinds, such as `.rgignore`, the strongest first. They all outrank git's.
    pub names: Vec<&'static str>,
    pub git: GitFiles,
    /// `.git/info/exclude` counts along with `.gitignore`.
    pub git_exclude: bool,
    /// Files in the directories above the root count.
    pub parents: bool,
    /// Files named on the command line, the weakest of all.
    pub named: Vec<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum GitFiles {
    #[default]
    Unread,
    InRepository,
    Anywhere,
    /// As git itself: all below an ignored directory is ignored, and the index tells what is tracked.
    AsGit,
}

/// Compiles lines in gitignore syntax, each with whether it ignores case, for relative paths. A faulty
/// line counts for nothing.
pub(crate) fn matcher<'a>(lines: impl IntoIterator<Item = (&'a str, bool)>) -> Option<Gitignore> {
    let mut builder = GitignoreBuilder::new(".");
    for (line, ignores_case) in lines {
        _ = builder.case_insensitive(ignores_case).ok()?.add_line(None, line);
    }
    builder.build().ok()
}

/// The rules in force in one directory.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Ruleset {
    /// The nearest level.
    level: Option<usize>,
    in_repository: bool,
    in_ignored: bool,
}

impl Ruleset {
    pub fn inside(self, directory: &WalkEntry) -> Self {
        Self { in_ignored: directory.ignored == Some(true), ..self }
    }
}

/// The ignore files of one directory.
struct Level {
    /// The length of the directory's path, with its slash.
    start: usize,
    /// Each with its rank; the lowest is the strongest.
    files: Vec<(usize, IgnoreFile)>,
    is_repository: bool,
    outer: Option<usize>,
}

/// The ignore files met on one walk.
pub(super) struct Ignores<'a> {
    wanted: &'a IgnoreFiles,
    view: View<'a>,
    listing: &'a Listing,
    levels: Vec<Level>,
    named: Vec<IgnoreFile>,
    outer: Ruleset,
    /// With the length of the repository's path and its slash.
    index: Option<(usize, Index)>,
    /// The real root and a slash, then the way down to the entry in hand.
    path: String,
    root_length: usize,
}

impl<'a> Ignores<'a> {
    pub fn new(wanted: &'a IgnoreFiles, view: View<'a>, listing: &'a Listing, root: &AbsPath) -> Self {
        let named = wanted.named.iter().rev().map(|name| IgnoreFile::read(view, &listing.directory, name));
        let path = root.with_slash().into_owned().into_coded();
        let mut ignores = Self {
            wanted,
            view,
            listing,
            levels: Vec::new(),
            named: named.collect(),
            outer: Ruleset::default(),
            index: None,
            root_length: path.len(),
            path,
        };
        ignores.descend_to(root);
        ignores
    }

    /// The rules that the root itself falls under.
    pub fn outer_scope(&self) -> Ruleset {
        self.outer
    }

    fn descend_to(&mut self, root: &AbsPath) {
        let view = self.view;
        let (mut directory, mut repository) = (AbsPath::root(), None);
        for name in root.split('/').filter(|name| !name.is_surely_empty()) {
            if self.wanted.git == GitFiles::AsGit {
                self.outer.in_ignored |= self.verdict(self.outer, directory.coded(), true) == Some(true);
            }
            let may_have =
                |name: &str| self.wanted.parents && !children::kinds(view, &directory.join(name)).is_empty();
            let is_repository = is_repository(view, &directory);
            let start = directory.with_slash().size();
            self.outer = self.add_level(self.outer, start, &directory, is_repository, &may_have);
            if is_repository {
                repository = Some(directory.clone());
            }
            directory.push(name);
        }
        if self.wanted.git == GitFiles::AsGit {
            if is_repository(view, root) {
                (repository, self.outer) = (Some(root.clone()), Ruleset::default());
            }
            // Without a repository, git works only if the command has just made one.
            self.outer.in_repository = true;
            self.index = Some(match repository {
                Some(top) => (top.with_slash().size(), Index::read(view, &top)),
                None => (0, Index::fresh()),
            });
        }
    }

    /// The rules in force inside a directory.
    pub fn enter(&mut self, outer: Ruleset, below: &Text, real: &AbsPath, children: &[Child]) -> Ruleset {
        let has =
            |name: &str| children.binary_search_by(|child| child.name.as_os_str().cmp(name.as_ref())).is_ok();
        let is_repository = has(".git") && is_repository(self.view, real);
        self.add_level(outer, self.root_length + below.with_slash().size(), real, is_repository, &has)
    }

    fn add_level(
        &mut self,
        mut scope: Ruleset,
        start: usize,
        real: &AbsPath,
        is_repository: bool,
        has: &dyn Fn(&str) -> bool,
    ) -> Ruleset {
        let wanted = self.wanted;
        scope.in_repository |= is_repository;
        scope.in_ignored &= !is_repository;
        let reads_git = match wanted.git {
            GitFiles::Unread => false,
            GitFiles::InRepository | GitFiles::AsGit => scope.in_repository,
            GitFiles::Anywhere => true,
        };
        let git = [(".gitignore", reads_git), (".git/info/exclude", reads_git && wanted.git_exclude)];
        let names = wanted.names.iter().map(|name| (*name, true)).chain(git).enumerate();
        let files: Vec<_> = names
            .filter(|(_, (name, is_read))| *is_read && name.split('/').next().is_some_and(has))
            .map(|(rank, (name, _))| (rank, IgnoreFile::read(self.view, real, name)))
            .collect();
        if is_repository || !files.is_empty() {
            self.levels.push(Level { start, files, is_repository, outer: scope.level });
            scope.level = Some(self.levels.len() - 1);
        }
        scope
    }

    /// What the ignore files and git's index say of an entry.
    pub fn judge(&mut self, scope: Ruleset, entry: &WalkEntry) -> (Option<bool>, Tracked) {
        self.path.replace_range(self.root_length.., entry.below.coded());
        let path = self.path.trim_end_matches('/');
        let Some((start, index)) = &self.index else {
            return ((entry.depth > 0).then(|| self.searched(scope, entry)).flatten(), Tracked::No);
        };
        let (name, is_directory) = (path.get(*start..).unwrap_or_default(), entry.is_directory());
        let indexed = index.find(name, entry);
        // No rule holds for a file that git tracks, and most files are such.
        if let Some(tracked @ Tracked::Yes(_)) = indexed.filter(|_| !is_directory) {
            return (None, tracked);
        }
        let ignored = scope.in_ignored.then_some(true).or_else(|| self.verdict(scope, path, is_directory));
        let ignored = ignored.or_else(|| index.excludes(name, is_directory, entry.depth == 0));
        (ignored, indexed.unwrap_or_else(|| index.unlisted(name, ignored)))
    }

    fn searched(&self, scope: Ruleset, entry: &WalkEntry) -> Option<bool> {
        let verdict = self.verdict(scope, &self.path, entry.is_directory());
        // Before ripgrep 15, the files above the root were shown the root twice, so that their
        // patterns with a slash missed.
        if verdict == Some(true) && !self.listing.root.is_one_of(&["", ".", "./"]) {
            let doubled =
                [&self.path[..self.root_length], entry.spelled.trim_start_matches("./").coded()].concat();
            let shown = |level: &Level| match level.start < self.root_length {
                true if !entry.spelled.starts_with('/') => doubled.as_str(),
                _ => &self.path,
            };
            return self.strongest(scope, shown, entry.is_directory());
        }
        let relative = entry.spelled.trim_start_matches("./");
        verdict.or_else(|| {
            self.named.iter().find_map(|file| file.verdict(relative.coded(), entry.is_directory()))
        })
    }

    fn verdict(&self, scope: Ruleset, path: &str, is_directory: bool) -> Option<bool> {
        self.strongest(scope, |_| path, is_directory)
    }

    /// The word of the strongest kind of file that has one, and of those the nearest.
    fn strongest<'p>(
        &self,
        scope: Ruleset,
        path: impl Fn(&Level) -> &'p str,
        is_directory: bool,
    ) -> Option<bool> {
        let (mut found, mut rank_to_beat) = (None, usize::MAX);
        let mut next = scope.level;
        while let Some(level) = next.and_then(|index| self.levels.get(index)) {
            let relative = path(level).get(level.start..).unwrap_or_default();
            for (rank, file) in &level.files {
                if *rank < rank_to_beat
                    && let Some(verdict) = file.verdict(relative, is_directory)
                {
                    (found, rank_to_beat) = (Some(verdict), *rank);
                }
            }
            if level.is_repository {
                // Git's files do not reach into another repository.
                rank_to_beat = rank_to_beat.min(self.wanted.names.len());
            }
            next = level.outer;
        }
        found
    }
}

fn is_repository(view: View, directory: &AbsPath) -> bool {
    matches!(view.kind(&directory.join(".git")), Kind::Directory | Kind::File | Kind::Link)
}

/// Each text that one ignore file may have when the program reads it.
struct IgnoreFile(Vec<Option<Gitignore>>);

impl IgnoreFile {
    /// More versions than this count as one unknown text.
    const VERSIONS: usize = 8;

    fn read(view: View, directory: &AbsPath, name: &str) -> Self {
        let mut texts = Vec::new();
        for path in view.resolve(directory, name, Last::Follow) {
            if view.last_removal(&path).is_some() {
                texts.push(String::new());
            }
            for source in view.sources(&path) {
                texts.push(view.disk.read(&source, limits::TEXT_BYTES).unwrap_or_default());
                for (_, change) in view.changes_at(&source).iter().take(Self::VERSIONS) {
                    match change {
                        Change::Written(text) => texts.push(text.to_string()),
                        Change::Appended(text) => {
                            texts.extend(texts.last().map(|old| format!("{old}{text}")))
                        }
                        Change::Built => texts.push(Text::ANY.to_string()),
                        _ => {}
                    }
                }
            }
        }
        if texts.len() > Self::VERSIONS {
            return Self(vec![None]);
        }
        let compile = |text: &String| {
            let is_whole = Text::new(text).is_known() && text.len() < limits::TEXT_BYTES;
            is_whole
                .then(|| matcher(text.trim_start_matches('\u{FEFF}').lines().map(|line| (line, false))))?
        };
        Self(texts.iter().map(compile).collect())
    }

    /// The most lenient word of any version. An unknown text may make an exception for anything.
    fn verdict(&self, path: &str, is_directory: bool) -> Option<bool> {
        let mut ignored = (!self.0.is_empty()).then_some(true);
        for version in &self.0 {
            match version.as_ref().map(|rules| rules.matched(path, is_directory)) {
                Some(ignore::Match::Ignore(_)) => {}
                Some(ignore::Match::None) => ignored = None,
                Some(ignore::Match::Whitelist(_)) | None => return Some(false),
            }
        }
        ignored
    }
}
