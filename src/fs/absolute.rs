//! Paths as text.

use std::fmt;
use std::ops::Deref;

use crate::text::{Text, TextBuf};

/// An absolute path without `.`, `..` or spare slashes. It may have holes.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct AbsPath(TextBuf);

impl AbsPath {
    pub fn root() -> Self {
        Self("/".into())
    }

    /// Any path at all.
    pub fn unknown() -> Self {
        Self::root().join(Text::PATH)
    }

    /// `None` for a relative path.
    pub fn new(path: impl AsRef<Text>) -> Option<Self> {
        path.as_ref().starts_with('/').then(|| Self::root().join(path))
    }

    pub fn text(&self) -> &Text {
        &self.0
    }

    pub fn is_root(&self) -> bool {
        self.0 == "/"
    }

    /// Resolves `path` from here by its text alone, without regard to links.
    pub fn join(&self, path: impl AsRef<Text>) -> Self {
        let path = path.as_ref();
        let mut joined = Self(TextBuf::with_capacity(self.size() + path.size() + 1));
        joined.0.push(if path.starts_with('/') { Text::new("/") } else { self });
        path.split('/').for_each(|name| joined.push(name));
        joined
    }

    pub fn push(&mut self, name: impl AsRef<Text>) {
        match name.as_ref().coded() {
            "" | "." => {}
            // The parent of an unknown path is no better known.
            ".." if self.name().may_leave() => {}
            ".." => *self = Self::directory_of(&self.0),
            _ => {
                self.0.extend((!self.is_root()).then_some("/"));
                self.0.push(name);
            }
        }
    }

    pub fn parent(&self) -> Self {
        self.join("..")
    }

    /// The path and each directory above it, as far as they are known.
    pub fn upwards(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |path| (!path.is_root() && path.is_known()).then(|| path.parent()))
    }

    /// The deepest directory on the way that is known in full.
    pub fn known_directory(&self) -> Self {
        Self::directory_of(Text::new(self.known_start()))
    }

    fn directory_of(start: &Text) -> Self {
        let above = start.rsplit_once('/').map(|(above, _)| above).filter(|above| !above.is_surely_empty());
        above.map_or_else(Self::root, |above| Self(above.to_owned()))
    }

    /// The last component; empty for the root.
    pub fn name(&self) -> &Text {
        self.after_last('/')
    }

    /// What leads from here down to `path`; empty for this path itself.
    pub fn leads_to<'a>(&self, path: &'a Text) -> Option<&'a Text> {
        self.leads_in_any_case_to(path, false)
    }

    /// The same, with letter case ignored if `folds`.
    pub fn leads_in_any_case_to<'a>(&self, path: &'a Text, folds: bool) -> Option<&'a Text> {
        let rest =
            path.strip_prefix(self.text()).or_else(|| folds.then(|| path.strip_in_any_case(self))?)?;
        if rest.is_surely_empty() || self.is_root() { Some(rest) } else { rest.strip_prefix('/') }
    }
}

impl Deref for AbsPath {
    type Target = Text;

    fn deref(&self) -> &Text {
        &self.0
    }
}

impl AsRef<Text> for AbsPath {
    fn as_ref(&self) -> &Text {
        self
    }
}

impl fmt::Display for AbsPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
