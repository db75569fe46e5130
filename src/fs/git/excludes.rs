//! What git ignores on the disk as it is. A walk has ignore files of its own, which the command may change.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use gix::bstr::{BStr, BString};
use gix::glob::pattern::Case;
use gix::ignore::Search;

use super::{Checkout, read};

/// Folders that package managers and build tools fill.
const GENERATED: &str = "node_modules bower_components jspm_packages vendor Pods Carthage deps site-packages \
    .venv venv env .tox .nox .eggs __pypackages__ __pycache__ .pytest_cache .mypy_cache .ruff_cache .hypothesis \
    target build _build .build dist dist-newstyle out bin obj DerivedData coverage htmlcov .nyc_output .cache \
    .next .nuxt .svelte-kit .angular .turbo .parcel-cache .vite .yarn .pnpm-store .gradle .dart_tool \
    .stack-work .zig-cache zig-out .direnv .bundle .terraform";

/// Whether a directory is one for dependencies or build output, by its name.
pub(crate) fn is_generated_folder(directory: &Path) -> bool {
    directory.file_name().and_then(|name| name.to_str()).is_some_and(|name| {
        GENERATED.split_ascii_whitespace().any(|known| known == name)
            || name.ends_with(".egg-info")
            || ["cmake-build-", "bazel-", ".venv"].iter().any(|start| name.starts_with(start))
    })
}

#[derive(Debug)]
pub(super) struct Excludes {
    /// The repository's own list, then the user's.
    pub files: Vec<PathBuf>,
    lists: Vec<Search>,
    directories: Mutex<HashMap<BString, Rules>>,
}

/// What holds inside one directory.
#[derive(Debug)]
enum Rules {
    /// No rule can bring back what lies in an ignored directory.
    AllIgnored,
    Own(Search),
}

impl Excludes {
    pub fn new(checkout: &Checkout) -> Self {
        let files: Vec<_> =
            [checkout.common.join("info/exclude")].into_iter().chain(users_file(checkout)).collect();
        Self { lists: files.iter().map(|file| list(file)).collect(), files, directories: Mutex::default() }
    }

    pub fn listed(&self, name: &BStr, is_directory: bool) -> Option<bool> {
        self.lists.iter().find_map(|list| word(list, name, is_directory))
    }

    pub fn has(&self, checkout: &Checkout, name: &BStr, is_directory: bool) -> bool {
        let mut directories = self.directories.lock().unwrap_or_else(PoisonError::into_inner);
        for directory in directories_above(name) {
            if !directories.contains_key(directory) {
                let rules = match self.matches(&directories, directory, true) {
                    true => Rules::AllIgnored,
                    false => Rules::Own(list(&checkout.path_of(directory).join(".gitignore"))),
                };
                directories.insert(directory.to_owned(), rules);
            }
            if matches!(directories.get(directory), Some(Rules::AllIgnored)) {
                return true;
            }
        }
        self.matches(&directories, name, is_directory)
    }

    /// The word of the nearest list that has one.
    fn matches(&self, directories: &HashMap<BString, Rules>, name: &BStr, is_directory: bool) -> bool {
        let nested = directories_above(name).rev().find_map(|directory| {
            let Rules::Own(list) = directories.get(directory)? else { return None };
            word(list, name.get(directory.len() + usize::from(!directory.is_empty())..)?.into(), is_directory)
        });
        !name.is_empty() && nested.or_else(|| self.listed(name, is_directory)) == Some(true)
    }
}

/// Whether a list ignores a name or makes an exception for it, if it does either.
fn word(list: &Search, name: &BStr, is_directory: bool) -> Option<bool> {
    let found = list.pattern_matching_relative_path(name, Some(is_directory), Case::Sensitive)?;
    Some(!found.pattern.is_negative())
}

/// From the top, which is empty, down to the parent.
fn directories_above(name: &BStr) -> impl DoubleEndedIterator<Item = &BStr> {
    let slashes = (0..name.len()).filter(|at| name[*at] == b'/');
    std::iter::once(0).chain(slashes).map(|end| &name[..end])
}

/// A file that cannot be read ignores nothing.
fn list(file: &Path) -> Search {
    let mut search = Search::default();
    _ = search.add_patterns_buffer(&read(file).unwrap_or_default(), file, None, Default::default());
    search
}

fn users_file(checkout: &Checkout) -> Option<PathBuf> {
    let home = checkout.home.as_deref()?;
    Some(match checkout.setting("core.excludesFile") {
        Some(named) => named.strip_prefix("~/").map_or(checkout.top.join(&named), |rest| home.join(rest)),
        None => home.join(".config/git/ignore"),
    })
}
