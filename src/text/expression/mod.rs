//! The regular expressions of other programs. A test gives `None` when it cannot tell.

mod translate;

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::sync::OnceLock;

use regex::{Regex, RegexBuilder};

use super::Text;

/// A larger regular expression is not worth compiling.
const REGEX_BYTES: usize = 4 << 20;
/// In a longer line, the longest of several alternatives is not looked for.
const LINE_BYTES: usize = 512;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Flavor {
    Fixed,
    Basic,
    Extended,
    Emacs,
    /// Rust's, and Perl's as far as they agree.
    Modern,
    Perl,
}

/// How close a translation is. Each matches at least the texts that the original does.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Fit {
    #[default]
    Exact,
    /// Its matches hold those of the original.
    Wider,
    Loose,
}

/// A regular expression, compiled when it is first tried.
#[derive(Debug, Clone, Default)]
pub(crate) struct Expression {
    /// For the `regex` crate; `None` if it may match anything.
    source: Option<String>,
    fit: Fit,
    ignores_case: bool,
    /// Of alternatives, POSIX takes the longest and `regex` the first.
    takes_longest: bool,
    compiled: OnceLock<Option<Regex>>,
}

impl Expression {
    /// Matches where any of the patterns does.
    pub fn new<'a>(patterns: impl IntoIterator<Item = &'a Text>, flavor: Flavor, ignores_case: bool) -> Self {
        let translate = |pattern: &Text| {
            (pattern.size() <= REGEX_BYTES >> 8).then(|| translate::to_rust(pattern, flavor))?
        };
        let choices: Option<Vec<_>> = patterns.into_iter().map(translate).collect();
        let fit = choices.iter().flatten().map(|(_, fit)| *fit).max().unwrap_or_default();
        let grouped = |choices: Vec<(String, Fit)>| {
            choices.iter().map(|(choice, _)| format!("(?:{choice})")).collect::<Vec<_>>().join("|")
        };
        let source = choices.map(grouped);
        let takes_longest = !matches!(flavor, Flavor::Modern | Flavor::Perl)
            && source.as_ref().is_some_and(|source| source.contains('|'));
        Self { source, fit, ignores_case, takes_longest, compiled: OnceLock::new() }
    }

    /// Matches only the whole text.
    pub fn whole(self) -> Self {
        self.between("^", "$")
    }

    /// Matches only whole words.
    pub fn words(self) -> Self {
        self.between(r"\b{start-half}", r"\b{end-half}")
    }

    fn between(self, before: &str, after: &str) -> Self {
        if self.fit != Fit::Exact {
            return Self { fit: Fit::Loose, ..self };
        }
        let source = self.source.map(|source| format!("{before}(?:{source}){after}"));
        Self { source, compiled: OnceLock::new(), ..self }
    }

    /// On one line.
    pub fn test(&self, text: impl AsRef<Text>) -> Option<bool> {
        let text = text.as_ref().known().filter(|text| !text.contains('\n'))?;
        Some(self.regex()?.is_match(text)).filter(|matches| !matches || self.fit == Fit::Exact)
    }

    /// Whether it may tell one digit from another.
    pub fn minds_digits(&self) -> bool {
        self.source
            .as_ref()
            .is_none_or(|source| source.replace("0-9", "").contains(|c: char| c.is_ascii_digit()))
    }

    /// Whether it may match anywhere in some lines, or across them.
    pub fn may_match(&self, text: &str) -> bool {
        self.regex().is_none_or(|regex| regex.is_match(text))
    }

    /// Parts of a line that hold all of its matches, and whether they are exactly those.
    pub fn matches_in(&self, line: &str) -> Option<(Vec<Range<usize>>, bool)> {
        let regex = self.regex().filter(|_| self.fit < Fit::Loose)?;
        let mut found: Vec<_> = regex.find_iter(line).map(|found| found.range()).collect();
        if self.takes_longest && !found.is_empty() {
            let ending = self.clone().between("", r"\z");
            let ending = ending.regex().filter(|_| line.len() <= LINE_BYTES)?;
            let reaches = |start: usize, end: usize| {
                let found = line.get(..end).and_then(|part| ending.find_at(part, start));
                found.is_some_and(|found| found.start() == start)
            };
            for range in &mut found {
                range.end =
                    (range.end..=line.len()).rfind(|end| reaches(range.start, *end)).unwrap_or(range.end);
            }
        }
        Some((found, self.fit == Fit::Exact))
    }

    /// The text with its first match, or every one, replaced.
    pub fn replace(&self, text: &str, template: &str, every: bool) -> Option<String> {
        let regex = self.exactly().filter(|_| !text.contains('\n'))?;
        Some(regex.replacen(text, usize::from(!every), template).into_owned())
    }

    /// The compiled expression, if it matches just what the original does.
    pub fn exactly(&self) -> Option<&Regex> {
        self.regex().filter(|_| self.fit == Fit::Exact)
    }

    fn regex(&self) -> Option<&Regex> {
        let compile = || {
            let mut builder = RegexBuilder::new(self.source.as_ref()?);
            builder.case_insensitive(self.ignores_case).multi_line(true).dot_matches_new_line(true);
            builder.size_limit(REGEX_BYTES).build().ok()
        };
        self.compiled.get_or_init(compile).as_ref()
    }

    fn key(&self) -> impl Ord + Hash {
        (&self.source, self.fit, self.ignores_case, self.takes_longest)
    }
}

impl PartialEq for Expression {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl Eq for Expression {}

impl PartialOrd for Expression {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Expression {
    fn cmp(&self, other: &Self) -> Ordering {
        self.key().cmp(&other.key())
    }
}

impl Hash for Expression {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key().hash(state);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn expression(pattern: &str, flavor: Flavor) -> Expression {
        Expression::new([Text::new(pattern)], flavor, false)
    }

    #[test]
    fn each_dialect_keeps_its_meaning_or_cannot_tell() {
        let cases = [
            (Flavor::Basic, r"\.\(rs\|md\)$", "a.md", Some(true)),
            (Flavor::Basic, "a|b", "a", Some(false)),
            (Flavor::Basic, r"[\]x", r"\x", Some(true)),
            (Flavor::Basic, r"\(a\)\1", "aa", None),
            (Flavor::Basic, r"\(a\)\1", "b", Some(false)),
            (Flavor::Basic, "*.rs", "a.rs", Some(false)),
            (Flavor::Basic, "a(*$b^", "a$b^", Some(true)),
            (Flavor::Basic, r"v\d", "v1", None),
            (Flavor::Extended, "^(a|[[:digit:]]{2})+$", "a12", Some(true)),
            (Flavor::Extended, "fn .*?{", "fn a {", Some(true)),
            (Flavor::Extended, "ba+?c", "bc", Some(true)),
            (Flavor::Emacs, r"a+\(b\)", "aab", Some(true)),
            (Flavor::Fixed, "a.c", "abc", Some(false)),
            (Flavor::Modern, "a(?=b)", "ab", None),
            (Flavor::Perl, r"a(?!b)\<{", "a<{", None),
            (Flavor::Perl, r"a(?!b)\<{", "a", Some(false)),
        ];
        for (flavor, pattern, text, expected) in cases {
            assert_eq!(expression(pattern, flavor).test(text), expected, "{pattern}");
        }
    }

    #[test]
    fn the_parts_that_match_hold_what_the_program_would_print() {
        let parts = |pattern, flavor| {
            let (parts, _) = expression(pattern, flavor).matches_in("KEY=abc")?;
            Some(parts.into_iter().map(|part| &"KEY=abc"[part]).collect::<String>())
        };
        assert_eq!(parts("K|K.*b", Flavor::Extended).as_deref(), Some("KEY=ab"));
        assert_eq!(parts("K|K.*b", Flavor::Modern).as_deref(), Some("K"));
        assert_eq!(parts(r"^\w+(?==)", Flavor::Perl).as_deref(), Some("KEY="));
        assert_eq!(parts(r"=\K.*", Flavor::Perl).as_deref(), Some("=abc"));
        assert_eq!(parts(r".+?(?!.)", Flavor::Perl), None);
    }
}
