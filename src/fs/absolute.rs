//! Paths as text.

use std::borrow::Cow;
use std::ffi::OsStr;
use std::fmt;
use std::ops::Deref;

use crate::text::{Text, unknown};

/// An absolute path without `.`, `..` or spare slashes. It may hold unknown marks.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct AbsPath(String);

impl AbsPath {
    pub fn root() -> Self {
        Self("/".to_owned())
    }

    /// Any path at all.
    pub fn unknown() -> Self {
        Self::root().join(Text::PATH)
    }

    pub fn text(&self) -> &Text {
        Text::new(&self.0)
    }

    pub fn is_known(&self) -> bool {
        self.text().is_known()
    }

    /// `None` for a relative path.
    pub fn new(path: &str) -> Option<Self> {
        path.starts_with('/').then(|| Self::root().join(path))
    }

    /// Resolves `path` from here by its text alone, without regard to links.
    pub fn join(&self, path: impl AsRef<Text>) -> Self {
        let path = path.as_ref().coded();
        let mut joined = Self(String::with_capacity(self.len() + path.len() + 1));
        joined.0.push_str(if path.starts_with('/') { "/" } else { self });
        path.split('/').for_each(|name| joined.push(name));
        joined
    }

    pub fn push(&mut self, name: &str) {
        match name {
            "" | "." => {}
            // The parent of an unknown path is no better known.
            ".." if self.name().contains(unknown::may_leave) => {}
            ".." => self.0.truncate(self.0.rfind('/').unwrap_or(0).max(1)),
            _ => {
                if self.0.len() > 1 {
                    self.0.push('/');
                }
                self.0.push_str(name);
            }
        }
    }

    pub fn parent(&self) -> Self {
        self.join("..")
    }

    /// The deepest directory on the way that is known in full.
    pub fn known_directory(&self) -> Self {
        let known = self.0.find(unknown::is_mark).map_or(&*self.0, |mark| &self.0[..mark]);
        Self(known[..known.rfind('/').unwrap_or(0).max(1)].to_owned())
    }

    /// The last component; empty for the root.
    pub fn name(&self) -> &str {
        self.0.rsplit('/').next().unwrap_or_default()
    }

    /// What leads from here down to `path`; empty for this path itself.
    pub fn leads_to<'a>(&self, path: &'a str) -> Option<&'a str> {
        self.leads_in_any_case_to(path, false)
    }

    /// The same, with letter case ignored if `folds`.
    pub fn leads_in_any_case_to<'a>(&self, path: &'a str, folds: bool) -> Option<&'a str> {
        let (start, rest) = path.split_at_checked(self.len())?;
        if start != self.0 && !(folds && start.to_lowercase() == self.to_lowercase()) {
            return None;
        }
        if rest.is_empty() || self.0.len() == 1 { Some(rest) } else { rest.strip_prefix('/') }
    }
}

impl Deref for AbsPath {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for AbsPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// `path` as seen from `directory`, with nothing resolved.
pub(crate) fn join(directory: &str, path: &str) -> String {
    if path.starts_with('/') || directory.is_empty() {
        return path.to_owned();
    }
    [directory, if directory.ends_with('/') || path.is_empty() { "" } else { "/" }, path].concat()
}

/// The last component of a path as spelled, without trailing slashes.
pub(crate) fn base_name(path: &str) -> &str {
    path.trim_end_matches('/').rsplit('/').next().unwrap_or_default()
}

/// Whether a word is shaped like a path, and not like prose, a pattern or a URL.
pub(crate) fn looks_like_path(word: &str) -> bool {
    (word.contains('/') || word.starts_with('.'))
        && !word.contains("://")
        && !word.contains([' ', '\n', '*', '\\', '(', '|'])
}

/// Whether a path names `/dev/null`, a terminal or an open descriptor, which are no files.
pub(crate) fn is_stream(path: &str) -> bool {
    path.strip_prefix("/dev/").is_some_and(|name| {
        matches!(name, "null" | "zero" | "tty" | "stdin" | "stdout" | "stderr")
            || name.strip_prefix("fd/").is_some_and(|number| number.parse::<u32>().is_ok())
    })
}

/// A name from the system. Bytes that are not UTF-8 become unknown.
pub(crate) fn from_os(name: &OsStr) -> Cow<'_, str> {
    match name.to_string_lossy() {
        Cow::Borrowed(name) if unknown::is_known(name) => Cow::Borrowed(name),
        name => {
            let odd = |c: char| c == char::REPLACEMENT_CHARACTER || unknown::is_mark(c);
            name.chars().map(|c| if odd(c) { unknown::NAME } else { c }).collect()
        }
    }
}

impl AsRef<Text> for AbsPath {
    fn as_ref(&self) -> &Text {
        Text::new(&self.0)
    }
}
