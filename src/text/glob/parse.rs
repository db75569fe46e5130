//! Pattern text to tokens.

use super::{Glob, Set, Token};
use crate::text::unknown;

/// Deeper extended patterns are widened to `*`.
const GROUP_DEPTH: usize = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Syntax {
    /// Rules: only `*` and `?` are special, and a final ` *` also matches nothing.
    Wildcard,
    /// `case` and fnmatch: brackets, backslashes and extended patterns; `*` crosses slashes.
    Shell,
    /// gitignore: brackets and backslashes; only `**` crosses slashes.
    Path,
}

impl Glob {
    /// Never fails: a bracket without its end stands for itself, as in bash.
    /// An unknown mark in the pattern matches whatever it may stand for.
    pub fn new(pattern: &str, syntax: Syntax) -> Self {
        match pattern.strip_suffix(" *") {
            Some(start) if syntax == Syntax::Wildcard => Self::parse(start, syntax, 0).or_followed_by(' '),
            _ => Self::parse(pattern, syntax, 0),
        }
    }

    /// Matches what a partly known text may turn out to be.
    pub fn of_text(text: &str) -> Self {
        let mut glob = Self::default();
        text.chars().for_each(|c| glob.push_char(c));
        glob
    }

    /// Also matches when the separator and anything else follow.
    pub fn or_followed_by(mut self, separator: char) -> Self {
        self.tokens.extend([Token::Optional(2), Token::One(Set::just(separator)), Token::Run(Set::Any)]);
        self
    }

    pub fn followed_by_anything(mut self) -> Self {
        self.tokens.push(Token::Run(Set::Any));
        self
    }

    fn parse(pattern: &str, syntax: Syntax, depth: usize) -> Self {
        let mut glob = Self::default();
        let set = if syntax == Syntax::Path { Set::NoSlash } else { Set::Any };
        // Remembering a failed search for an end keeps a run of `[` or `@(` linear.
        let (mut brackets, mut groups) = (syntax != Syntax::Wildcard, syntax == Syntax::Shell);
        let mut rest = pattern;
        loop {
            let plain =
                rest.bytes().take_while(|byte| byte.is_ascii() && !b"*?[\\+@!".contains(byte)).count();
            glob.push_literal(&rest[..plain]);
            rest = &rest[plain..];
            let starts_name =
                pattern[..pattern.len() - rest.len()].chars().next_back().is_none_or(|c| c == '/');
            let Some(c) = take(&mut rest) else { return glob };
            if groups && "*?+@!".contains(c) && rest.starts_with('(') {
                if let Some(choices) = choices(&mut rest) {
                    let parsed = choices.into_iter().map(|choice| Self::parse(choice, syntax, depth + 1));
                    glob.tokens.push(if depth < GROUP_DEPTH {
                        Token::Group(c, parsed.collect())
                    } else {
                        Token::Run(Set::Any)
                    });
                    continue;
                }
                groups = false;
            }
            match c {
                '*' if syntax == Syntax::Path && starts_name && rest == "*" => {
                    glob.tokens.extend([Token::One(Set::NoSlash), Token::Run(Set::Any)]);
                    rest = "";
                }
                '*' if syntax == Syntax::Path && starts_name && rest.starts_with("*/") => {
                    glob.tokens.extend([
                        Token::Optional(2),
                        Token::Run(Set::Any),
                        Token::One(Set::just('/')),
                    ]);
                    rest = &rest[2..];
                }
                '*' => glob.tokens.push(Token::Run(set.clone())),
                '?' => glob.tokens.push(Token::One(set.clone())),
                '[' if brackets => match bracket(&mut rest, syntax) {
                    Some(set) => glob.tokens.push(Token::One(set)),
                    None => {
                        brackets = false;
                        glob.push_char(c);
                    }
                },
                '\\' if syntax != Syntax::Wildcard => glob.push_char(take(&mut rest).unwrap_or(c)),
                _ => glob.push_char(c),
            }
        }
    }

    fn push_char(&mut self, c: char) {
        if !unknown::is_mark(c) {
            return self.push_literal(c.encode_utf8(&mut [0; 4]));
        }
        if !unknown::may_be_code(c) {
            self.tokens.push(Token::One(Set::Behind(c)));
        }
        self.tokens.push(Token::Run(Set::Behind(c)));
    }

    fn push_literal(&mut self, text: &str) {
        match self.tokens.last_mut() {
            Some(Token::Literal(literal)) => literal.push_str(text),
            _ if text.is_empty() => {}
            _ => self.tokens.push(Token::Literal(text.to_owned())),
        }
    }
}

impl Set {
    pub(super) fn just(c: char) -> Self {
        Self::Ranges { negated: false, ranges: vec![(c, c)] }
    }
}

fn take(text: &mut &str) -> Option<char> {
    let c = text.chars().next()?;
    *text = &text[c.len_utf8()..];
    Some(c)
}

/// Takes `(a|b)` off the text.
fn choices<'a>(text: &mut &'a str) -> Option<Vec<&'a str>> {
    let (mut choices, mut start, mut depth) = (Vec::new(), 1, 0);
    let mut chars = text.char_indices();
    while let Some((at, c)) = chars.next() {
        match c {
            '\\' => _ = chars.next(),
            '(' => depth += 1,
            '|' | ')' if depth == 1 => {
                choices.push(&text[start..at]);
                start = at + 1;
                if c == ')' {
                    *text = &text[start..];
                    return Some(choices);
                }
            }
            ')' => depth -= 1,
            _ => {}
        }
    }
    None
}

/// Takes what follows a `[` off the text, up to its `]`.
fn bracket(text: &mut &str, syntax: Syntax) -> Option<Set> {
    let negated = text.starts_with(['!', '^']);
    let mut rest = &text[usize::from(negated)..];
    let mut ranges = Vec::new();
    let member = |rest: &mut &str| take(rest).and_then(|c| if c == '\\' { take(rest) } else { Some(c) });
    while ranges.is_empty() || !rest.starts_with(']') {
        if let Some((members, after)) = named_class(rest) {
            ranges.extend(members);
            rest = after;
            continue;
        }
        let low = member(&mut rest)?;
        let is_range = rest.starts_with('-') && !rest.starts_with("-]");
        rest = &rest[usize::from(is_range)..];
        ranges.push((low, if is_range { member(&mut rest)? } else { low }));
    }
    *text = &rest[1..];
    if ranges.iter().any(|(low, high)| unknown::is_mark(*low) || unknown::is_mark(*high)) {
        return Some(Set::Any);
    }
    if negated && syntax == Syntax::Path {
        ranges.push(('/', '/'));
    }
    Some(Set::Ranges { negated, ranges })
}

/// `[:alpha:]`, `[=a=]` or `[.a.]` at the start of the text, and what follows it.
fn named_class(text: &str) -> Option<(Vec<(char, char)>, &str)> {
    let kind = text.strip_prefix('[')?.chars().next().filter(|c| ":=.".contains(*c))?;
    let length = text.as_bytes()[2..].windows(2).take(16).position(|pair| pair == [kind as u8, b']'])?;
    let (name, after) = (&text[2..2 + length], &text[4 + length..]);
    let bounds = match name {
        _ if kind != ':' => return name.chars().next().map(|c| (vec![(c, c)], after)),
        "alpha" => "azAZ\u{AA}\u{D7FF}",
        "alnum" => "azAZ09\u{AA}\u{D7FF}",
        "word" => "azAZ09__\u{AA}\u{D7FF}",
        "lower" => "azßÿ",
        "upper" => "AZÀÞ",
        "digit" => "09",
        "xdigit" => "09afAF",
        "space" => "\t\r  ",
        "blank" => "\t\t  ",
        "punct" => "!/:@[`{~",
        "graph" => "!~\u{A1}\u{D7FF}",
        "print" => " ~\u{A0}\u{D7FF}",
        "ascii" => "\0\x7f",
        _ => "\0\x1f",
    };
    Some((bounds.chars().step_by(2).zip(bounds.chars().skip(1).step_by(2)).collect(), after))
}

/// The shell or path pattern that matches just this text.
pub(crate) fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        if "\\*?[]()|!^-+@".contains(c) {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}

/// The text of a shell or path pattern without its backslashes.
pub(crate) fn unescape(mut pattern: &str) -> String {
    let mut text = String::with_capacity(pattern.len());
    while let Some(c) = take(&mut pattern) {
        text.push(if c == '\\' { take(&mut pattern).unwrap_or(c) } else { c });
    }
    text
}

/// Whether a shell or path pattern holds an unescaped wildcard.
pub(crate) fn has_wildcards(mut pattern: &str) -> bool {
    let mut open = false;
    while let Some(c) = take(&mut pattern) {
        match c {
            '\\' => _ = take(&mut pattern),
            '*' | '?' => return true,
            '+' | '@' | '!' if pattern.starts_with('(') => return true,
            '[' => open = true,
            ']' if open => return true,
            _ => {}
        }
    }
    false
}
