//! The patterns that programs test names with. A test gives `None` when it cannot tell.

use crate::text::glob::{Glob, Syntax};
pub(in crate::programs) use crate::text::{Expression, Flavor};
use crate::text::{Text, TextBuf};

/// A pattern for fnmatch(3).
#[derive(Debug, Clone)]
pub(in crate::programs) struct Wildcard {
    glob: Glob,
    is_known: bool,
}

impl Wildcard {
    /// Its wildcards match slashes too.
    pub fn new(pattern: impl AsRef<Text>) -> Self {
        let pattern = pattern.as_ref();
        // Unlike the shell, fnmatch has no `*(a|b)`.
        let plain = pattern.replace("\\(", "(").replace('(', "\\(");
        Self { glob: Glob::new(plain.coded(), Syntax::Shell), is_known: pattern.is_known() }
    }

    /// Only `**` matches slashes.
    pub fn for_paths(pattern: &Text) -> Self {
        if pattern.may_leave() {
            return Self::new(pattern);
        }
        Self { glob: Glob::new(pattern.coded(), Syntax::Path), is_known: pattern.is_known() }
    }

    pub fn ignoring_case(self, ignores_case: bool) -> Self {
        if ignores_case { Self { glob: self.glob.ignoring_case(), ..self } } else { self }
    }

    pub fn test(&self, text: &str) -> Option<bool> {
        if self.may_match(text) { self.must_match(text).then_some(true) } else { Some(false) }
    }

    pub fn may_match(&self, text: &str) -> bool {
        self.glob.may_match(text)
    }

    pub fn must_match(&self, text: &str) -> bool {
        self.is_known && self.glob.matches(text)
    }
}

/// A path, and each end of it that follows a slash.
pub(in crate::programs) fn tails(path: &str) -> impl Iterator<Item = &str> {
    std::iter::once(path).chain(path.match_indices('/').map(|(at, _)| &path[at + 1..]))
}

/// The partly known text that covers all that a pattern matches; `hole` stands for its wildcards.
pub(in crate::programs) fn shape(pattern: &Text, hole: &Text) -> TextBuf {
    let special = ['*', '?', '[', ']', '\\'];
    if pattern.contains(special) {
        pattern.before(special).to_owned() + hole + pattern.after_last(special)
    } else {
        pattern.to_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_unknown_wildcard_only_may_match() {
        let pattern = Wildcard::new(format!("{}.rs", Text::ANY));
        assert_eq!((pattern.test("a.rs"), pattern.test("a.md")), (None, Some(false)));
        assert_eq!(Wildcard::new("*(1)").test("a(1)"), Some(true));
    }
}
