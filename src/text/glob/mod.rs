//! One pattern engine for rule wildcards, path globs and shell patterns.
//!
//! It costs nothing to compile, and it can tell whether a partly known text must match or may match.

mod overlap;
mod parse;

use std::borrow::Cow;

pub(crate) use parse::{Syntax, escape, has_wildcards, unescape};

use crate::text::unknown;

#[derive(Debug, Clone, Default)]
pub(crate) struct Glob {
    tokens: Vec<Token>,
    ignores_case: bool,
}

#[derive(Debug, Clone)]
enum Token {
    Literal(String),
    One(Set),
    Run(Set),
    /// The next so many tokens may be left out.
    Optional(usize),
    /// An extended pattern such as `+(a|b)`, by its first character.
    Group(char, Vec<Glob>),
}

#[derive(Debug, Clone)]
enum Set {
    Any,
    NoSlash,
    Ranges {
        negated: bool,
        ranges: Vec<(char, char)>,
    },
    /// What an unknown mark may hold.
    Behind(char),
}

impl Set {
    fn holds(&self, c: char) -> bool {
        match self {
            Self::Any => true,
            Self::NoSlash => c != '/' && !unknown::may_leave(c),
            Self::Ranges { negated, ranges } => {
                ranges.iter().any(|(low, high)| (low..=high).contains(&&c)) != *negated
            }
            Self::Behind(mark) => unknown::may_hold(*mark, c),
        }
    }
}

impl Glob {
    /// The same pattern in any letter case.
    pub fn ignoring_case(mut self) -> Self {
        self.ignores_case = true;
        for token in &mut self.tokens {
            match token {
                Token::Literal(text) => *text = text.to_lowercase(),
                Token::One(Set::Ranges { ranges, .. }) => {
                    let upper = ranges
                        .iter()
                        .filter(|(low, high)| low.is_ascii_uppercase() && high.is_ascii_uppercase());
                    let lower: Vec<_> = upper
                        .map(|(low, high)| (low.to_ascii_lowercase(), high.to_ascii_lowercase()))
                        .collect();
                    ranges.extend(lower);
                }
                Token::Group(_, choices) => *choices = choices.drain(..).map(Self::ignoring_case).collect(),
                _ => {}
            }
        }
        self
    }

    /// The text that every match starts with; in lower case when case is ignored.
    pub fn prefix(&self) -> &str {
        match self.tokens.first() {
            Some(Token::Literal(text)) => text,
            _ => "",
        }
    }

    /// Whether the whole text matches, whatever its unknown marks stand for.
    pub fn matches(&self, text: &str) -> bool {
        let text = self.fold(text);
        if !self.has_its_literals(&text) {
            return false;
        }
        match self.tokens.as_slice() {
            [Token::Run(Set::Any)] | [Token::Literal(_), Token::Run(Set::Any)] => true,
            tokens => advance(tokens, &text, vec![0]).last() == Some(&text.len()),
        }
    }

    /// The lengths of the text's prefixes that match, shortest first. Letter case counts.
    pub fn prefix_lengths(&self, text: &str) -> Vec<usize> {
        advance(&self.tokens, text, vec![0])
    }

    fn fold<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let differs =
            self.ignores_case && text.bytes().any(|byte| byte.is_ascii_uppercase() || !byte.is_ascii());
        if differs { Cow::Owned(text.to_lowercase()) } else { Cow::Borrowed(text) }
    }

    /// A quick test that turns away nearly every text that does not match.
    fn has_its_literals(&self, text: &str) -> bool {
        let mut at = 0;
        while let Some(token) = self.tokens.get(at) {
            match token {
                Token::Literal(literal) if at == 0 && !text.starts_with(literal) => return false,
                Token::Literal(literal) if at + 1 == self.tokens.len() => return text.ends_with(literal),
                Token::Literal(literal) if at > 0 && !text.contains(literal) => return false,
                Token::Optional(count) => at += count,
                _ => {}
            }
            at += 1;
        }
        true
    }
}

/// The offsets that `tokens` can reach from any of `starts`. Both are in ascending order.
fn advance(mut tokens: &[Token], text: &str, mut starts: Vec<usize>) -> Vec<usize> {
    while let (Some((token, rest)), false) = (tokens.split_first(), starts.is_empty()) {
        tokens = rest;
        match token {
            Token::Literal(literal) => starts.retain_mut(|at| {
                let found = text[*at..].starts_with(literal);
                *at += literal.len();
                found
            }),
            Token::One(set) => starts.retain_mut(|at| {
                let next = text[*at..].chars().next().filter(|c| set.holds(*c) && !unknown::is_mark(*c));
                next.inspect(|c| *at += c.len_utf8()).is_some()
            }),
            Token::Run(set) => starts = run(set, text, &starts),
            Token::Optional(count) => {
                let (optional, rest) = tokens.split_at((*count).min(tokens.len()));
                tokens = rest;
                starts = union([advance(optional, text, starts.clone()), starts]);
            }
            Token::Group(kind, choices) => starts = group(*kind, choices, text, starts),
        }
    }
    starts
}

fn run(set: &Set, text: &str, starts: &[usize]) -> Vec<usize> {
    let mut ends = Vec::with_capacity(text.len() + 1);
    for &start in starts {
        if ends.last().is_none_or(|last| *last < start) {
            ends.push(start);
            let taken = text[start..].char_indices().take_while(|(_, c)| set.holds(*c));
            ends.extend(taken.map(|(at, c)| start + at + c.len_utf8()));
        }
    }
    ends
}

fn group(kind: char, choices: &[Glob], text: &str, starts: Vec<usize>) -> Vec<usize> {
    let once =
        |from: &[usize]| union(choices.iter().map(|choice| advance(&choice.tokens, text, from.to_vec())));
    match kind {
        '@' => once(&starts),
        '?' => union([once(&starts), starts]),
        '!' => union(starts.iter().map(|&start| {
            let matched = once(&[start]);
            let mut ends = run(&Set::Any, text, &[start]);
            ends.retain(|end| matched.binary_search(end).is_err());
            ends
        })),
        _ => {
            let mut reached = if kind == '*' { starts } else { once(&starts) };
            let mut fresh = reached.clone();
            while !fresh.is_empty() {
                fresh = once(&fresh);
                fresh.retain(|end| reached.binary_search(end).is_err());
                reached = union([reached, fresh.clone()]);
            }
            reached
        }
    }
}

fn union(sets: impl IntoIterator<Item = Vec<usize>>) -> Vec<usize> {
    let mut all = sets
        .into_iter()
        .reduce(|mut all, set| {
            all.extend(set);
            all
        })
        .unwrap_or_default();
    all.sort();
    all.dedup();
    all
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::unknown::{ANY, NAME, NUMBER};

    #[test]
    fn each_syntax_matches_as_documented() {
        let cases = [
            (Syntax::Wildcard, "git status *", "git status", true),
            (Syntax::Wildcard, "git status *", "git statusx", false),
            (Syntax::Wildcard, "cat */[a]?", "cat x/y/[a]é", true),
            (Syntax::Shell, "[!a-c]*.r[[:lower:]]", "d/e.rs", true),
            (Syntax::Shell, "a\\*", "ab", false),
            (Syntax::Shell, "[]x]", "]", true),
            (Syntax::Shell, "[a", "[a", true),
            (Syntax::Shell, "!(a|b).txt", "a.txt", false),
            (Syntax::Shell, "+(ab|c)d", "abcabd", true),
            (Syntax::Path, "src/*.rs", "src/a/b.rs", false),
            (Syntax::Path, "src/**/*.rs", "src/b.rs", true),
            (Syntax::Path, "**/b", "a/ab", false),
            (Syntax::Path, "a/**", "a/b/c", true),
        ];
        for (syntax, pattern, text, expected) in cases {
            assert_eq!(Glob::new(pattern, syntax).matches(text), expected, "{pattern} on {text}");
        }
        assert!(Glob::new("É[A-C]*", Syntax::Shell).ignoring_case().matches("ébZ"));
    }

    #[test]
    fn partly_known_text_must_or_may_match() {
        let env = Glob::new("*.env", Syntax::Wildcard);
        assert!(env.matches(&format!("{ANY}/.env")));
        assert!(!env.matches(&format!("a/{NAME}")));
        assert!(env.may_match(&format!("a/{NAME}")));
        assert!(!env.may_match(&format!("a/{NUMBER}")));
        assert!(!Glob::new("a/b/*", Syntax::Path).may_match(&format!("a/{NAME}")));
        assert!(Glob::new("rm *", Syntax::Wildcard).may_match(&format!("r{NAME}")));
    }
}
