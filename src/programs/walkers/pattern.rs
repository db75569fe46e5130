//! The patterns that programs test names with. A test gives `None` when it cannot tell.

use std::sync::OnceLock;

use regex::{Regex, RegexBuilder};

use crate::text::glob::{Glob, Syntax};
use crate::text::{Text, TextBuf};

/// A larger regular expression is not worth compiling to narrow a list of files.
const REGEX_BYTES: usize = 1 << 20;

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

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(in crate::programs) enum Dialect {
    Fixed,
    Basic,
    Extended,
    Emacs,
    /// Rust's, and Perl's as far as they agree.
    Modern,
}

/// A regular expression, compiled when it is first tried.
#[derive(Debug, Clone)]
pub(in crate::programs) struct Expression {
    source: Option<String>,
    ignores_case: bool,
    compiled: OnceLock<Option<Regex>>,
}

impl Expression {
    /// Matches where any of the patterns does.
    pub fn new<'a>(
        patterns: impl IntoIterator<Item = &'a Text>,
        dialect: Dialect,
        ignores_case: bool,
    ) -> Self {
        let choices: Option<Vec<_>> = patterns
            .into_iter()
            .map(|pattern| Some(format!("(?:{})", translate(pattern.known()?, dialect)?)))
            .collect();
        Self { source: choices.map(|choices| choices.join("|")), ignores_case, compiled: OnceLock::new() }
    }

    /// Matches only the whole text.
    pub fn whole(self) -> Self {
        self.between("^", "$")
    }

    /// Matches only whole words.
    pub fn words(self) -> Self {
        self.between(r"(?:^|\W)", r"(?:\W|$)")
    }

    fn between(self, before: &str, after: &str) -> Self {
        Self { source: self.source.map(|source| format!("{before}(?:{source}){after}")), ..self }
    }

    pub fn test(&self, text: impl AsRef<Text>) -> Option<bool> {
        let text = text.as_ref().known()?;
        Some(self.for_text(text)?.is_match(text))
    }

    /// The text with its first match, or every one, replaced.
    pub fn replace(&self, text: &str, template: &str, every: bool) -> Option<String> {
        Some(self.for_text(text)?.replacen(text, usize::from(!every), template).into_owned())
    }

    fn for_text(&self, text: &str) -> Option<&Regex> {
        let compiled = self.compiled.get_or_init(|| {
            let mut builder = RegexBuilder::new(self.source.as_ref()?);
            builder.case_insensitive(self.ignores_case).size_limit(REGEX_BYTES).build().ok()
        });
        compiled.as_ref().filter(|_| !text.contains('\n'))
    }
}

/// The same pattern for the `regex` crate, if it surely means the same there.
fn translate(pattern: &str, dialect: Dialect) -> Option<String> {
    if pattern.len() > REGEX_BYTES >> 6 {
        return None;
    }
    // The operators that take a backslash; without one they stand for themselves.
    let escaped = match dialect {
        Dialect::Fixed => return Some(regex::escape(pattern)),
        Dialect::Modern => return Some(pattern.to_owned()),
        Dialect::Basic => "(){}|+?",
        Dialect::Emacs => "(){}|",
        Dialect::Extended => "",
    };
    let mut result = String::new();
    let mut chars = pattern.chars();
    while let Some(c) = chars.next() {
        let rest = chars.as_str();
        let starts = result.is_empty() || result.ends_with(['(', '|']);
        let ends = rest.is_empty() || rest.starts_with("\\)") || rest.starts_with("\\|");
        match c {
            '\\' => match chars.next()? {
                c if escaped.contains(c) => result.push(c),
                c if "wWsSbB<>".contains(c) => result.extend(['\\', c]),
                c if c.is_alphanumeric() || "`'".contains(c) => return None,
                c => result += &regex::escape(&c.to_string()),
            },
            '[' => result += &bracket(&mut chars)?,
            '*' | '?' | '+' if !escaped.contains(c) && (starts || result.ends_with('^')) => return None,
            '^' if !starts && dialect != Dialect::Extended => return None,
            '$' if !ends && dialect != Dialect::Extended => return None,
            c if escaped.contains(c) => result.extend(['\\', c]),
            c => result.push(c),
        }
    }
    Some(result)
}

/// Takes what follows a `[`. In POSIX, a backslash is an ordinary member.
fn bracket(chars: &mut std::str::Chars) -> Option<String> {
    let mut result = String::from("[");
    loop {
        let rest = chars.as_str();
        if rest.starts_with("[:") {
            let (class, after) = rest.split_at(rest.find(":]")? + 2);
            result += class;
            *chars = after.chars();
            continue;
        }
        match chars.next()? {
            ']' if result != "[" && result != "[^" => return Some(result + "]"),
            '[' | '-' if rest[1..].starts_with(['.', '=', '-']) => return None,
            c if "\\[]&~".contains(c) => result.extend(['\\', c]),
            c => result.push(c),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_dialect_keeps_its_meaning_or_cannot_tell() {
        let cases = [
            (Dialect::Basic, r"\.\(rs\|md\)$", "a.md", Some(true)),
            (Dialect::Basic, "a|b", "a", Some(false)),
            (Dialect::Basic, r"[\]x", r"\x", Some(true)),
            (Dialect::Basic, r"\(a\)\1", "aa", None),
            (Dialect::Basic, "*.rs", "a.rs", None),
            (Dialect::Extended, "^(a|[[:digit:]]{2})+$", "a12", Some(true)),
            (Dialect::Emacs, r"a+\(b\)", "aab", Some(true)),
            (Dialect::Fixed, "a.c", "abc", Some(false)),
            (Dialect::Modern, "a(?=b)", "ab", None),
        ];
        for (dialect, pattern, text, expected) in cases {
            assert_eq!(
                Expression::new([Text::new(pattern)], dialect, false).test(text),
                expected,
                "{pattern}"
            );
        }
    }

    #[test]
    fn an_unknown_wildcard_only_may_match() {
        let pattern = Wildcard::new(format!("{}.rs", Text::ANY));
        assert_eq!((pattern.test("a.rs"), pattern.test("a.md")), (None, Some(false)));
        assert_eq!(Wildcard::new("*(1)").test("a(1)"), Some(true));
    }
}
