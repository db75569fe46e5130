//! From the dialects of other programs to that of the `regex` crate.

use super::{Fit, Flavor};
use crate::text::{Hole, Piece, Text};

/// A pattern that matches at least what this one does.
pub(super) fn to_rust(pattern: &Text, flavor: Flavor) -> Option<(String, Fit)> {
    if !pattern.is_known() {
        return with_holes(pattern, flavor);
    }
    let mut translation = Translation { rest: pattern.known()?, result: String::new(), fit: Fit::Exact };
    match flavor {
        Flavor::Fixed => return Some((regex::escape(translation.rest), Fit::Exact)),
        Flavor::Modern => return Some((translation.rest.to_owned(), Fit::Exact)),
        Flavor::Perl => translation.perl()?,
        Flavor::Basic => translation.posix("(){}|+?")?,
        Flavor::Emacs => translation.posix("(){}|")?,
        Flavor::Extended => translation.posix("")?,
    }
    Some((translation.result, translation.fit))
}

/// A hole that holds no operator only makes a match longer, so what a plain start spells is in every match.
fn with_holes(pattern: &Text, flavor: Flavor) -> Option<(String, Fit)> {
    let is_plain = |piece: Piece| match piece {
        Piece::Known(c) => flavor == Flavor::Fixed || !"|\\[({*?".contains(c),
        Piece::Unknown(hole) => [Hole::LETTERS, Hole::HEX, Hole::NUMBER].contains(&hole),
    };
    let start = pattern.pieces().all(is_plain).then(|| pattern.known_start())?;
    to_rust(Text::new(start), flavor).map(|(start, _)| (start, Fit::Loose))
}

/// What was read last.
#[derive(Clone, Copy, PartialEq, Eq)]
enum After {
    /// The start of the pattern, of a group or of an alternative.
    Start,
    Anchor,
    Atom,
    Repetition,
}

struct Translation<'a> {
    rest: &'a str,
    result: String,
    fit: Fit,
}

impl Translation<'_> {
    fn next(&mut self) -> Option<char> {
        let mut chars = self.rest.chars();
        let next = chars.next();
        self.rest = chars.as_str();
        next
    }

    fn literal(&mut self, c: char) -> After {
        self.result += &regex::escape(c.encode_utf8(&mut [0; 4]));
        After::Atom
    }

    fn loosely(&mut self, wider: &str) -> After {
        self.result += wider;
        self.fit = Fit::Loose;
        After::Atom
    }

    /// `escaped` are the operators that take a backslash; without one they stand for themselves.
    fn posix(&mut self, escaped: &str) -> Option<()> {
        let mut after = After::Start;
        while let Some(c) = self.next() {
            let ends = self.rest.is_empty() || self.rest.starts_with("\\)") || self.rest.starts_with("\\|");
            after = match c {
                '\\' => match self.next()? {
                    c if escaped.contains(c) => self.operator(c, after, escaped)?,
                    c => self.posix_escape(c)?,
                },
                '[' => self.bracket(false)?,
                '^' if after != After::Start && !escaped.is_empty() => self.literal(c),
                '$' if !ends && !escaped.is_empty() => self.literal(c),
                c if escaped.contains(c) => self.literal(c),
                c => self.operator(c, after, escaped)?,
            };
        }
        Some(())
    }

    fn operator(&mut self, c: char, after: After, escaped: &str) -> Option<After> {
        let now = match (c, after) {
            ('*', After::Start | After::Anchor) if !escaped.is_empty() => return Some(self.literal(c)),
            ('*' | '+' | '?', After::Start | After::Anchor) => {
                self.loosely("");
                return Some(after);
            }
            // There is no lazy repetition: `a+?` is `(a+)?`.
            ('?', After::Repetition) => {
                self.result
                    .pop()
                    .filter(|last| *last != '}')
                    .map(|last| self.result.push(if last == '+' { '*' } else { last }))?;
                return Some(after);
            }
            ('{', _) => return self.interval(if escaped.is_empty() { "}" } else { "\\}" }, after),
            ('*' | '+' | '?', _) => After::Repetition,
            ('(' | '|', _) => After::Start,
            ('^', _) => After::Anchor,
            _ => After::Atom,
        };
        self.result.push(c);
        Some(now)
    }

    /// What follows a `{`, which stands for itself unless counts do.
    fn interval(&mut self, close: &str, after: After) -> Option<After> {
        let is_count =
            |counts: &str| !counts.is_empty() && counts.chars().all(|c| c.is_ascii_digit() || c == ',');
        match self.rest.split_once(close).filter(|(counts, _)| is_count(counts)) {
            Some(_) if after != After::Atom => None,
            Some((counts, rest)) => {
                self.result.extend(["{", if counts.starts_with(',') { "0" } else { "" }, counts, "}"]);
                self.rest = rest;
                Some(After::Repetition)
            }
            None => Some(self.literal('{')),
        }
    }

    /// The programs differ in what a backslash makes of a letter.
    fn posix_escape(&mut self, c: char) -> Option<After> {
        Some(match c {
            'w' | 'W' | 's' | 'S' | 'b' | 'B' | '<' | '>' => {
                self.result.extend(['\\', c]);
                After::Atom
            }
            '1'..='9' => self.loosely("(?:.*)"),
            'd' => self.loosely("[d0-9]"),
            'n' | 'r' | 't' => self.loosely(&format!("[{c}\\{c}]")),
            'x' | 'o' | 'c' | 'u' | '`' | '\'' => return None,
            c if c.is_alphanumeric() => self.loosely("."),
            c => self.literal(c),
        })
    }

    /// What follows a `[`. In POSIX, a backslash is an ordinary member.
    fn bracket(&mut self, has_escapes: bool) -> Option<After> {
        let mut class = String::from("[");
        loop {
            if self.rest.starts_with("[:") {
                let (name, rest) = self.rest.split_at(self.rest.find(":]")? + 2);
                class += name;
                self.rest = rest;
                continue;
            }
            match self.next()? {
                ']' if class != "[" && class != "[^" => break,
                '[' if self.rest.starts_with(['.', '=']) => return None,
                '-' if self.rest.starts_with('-') => return None,
                '\\' if has_escapes => class.extend(['\\', self.next()?]),
                c if "\\[]&~".contains(c) => class.extend(['\\', c]),
                c => class.push(c),
            }
        }
        self.result.extend([&class, "]"]);
        Some(After::Atom)
    }

    fn perl(&mut self) -> Option<()> {
        while let Some(c) = self.next() {
            match c {
                '\\' => match self.next()? {
                    'K' => self.fit = self.fit.max(Fit::Wider),
                    '1'..='9' => _ = self.loosely("(?:.*)"),
                    'h' => self.result += r"[\t\p{Zs}]",
                    c @ ('p' | 'P' | 'x') if self.rest.starts_with('{') => {
                        let (name, rest) = self.rest.split_at(self.rest.find('}')? + 1);
                        self.result.extend(['\\', c].into_iter().chain(name.chars()));
                        self.rest = rest;
                    }
                    c if c.is_alphanumeric() => self.result.extend(['\\', c]),
                    c => _ = self.literal(c),
                },
                '[' => _ = self.bracket(true)?,
                '{' => _ = self.interval("}", After::Atom)?,
                '(' => self.perl_group()?,
                c => self.result.push(c),
            }
        }
        Some(())
    }

    /// A look at what precedes or follows the whole pattern becomes part of the match. Any other is left out.
    fn perl_group(&mut self) -> Option<()> {
        let Some(kind) = ["?=", "?<=", "?!", "?<!"].into_iter().find(|kind| self.rest.starts_with(kind))
        else {
            self.result.push('(');
            return Some(());
        };
        let (inside, mut inner) = (&self.rest[kind.len()..], self.result.is_empty() && kind == "?<=");
        let mut skipped = Translation { rest: inside, result: String::new(), fit: Fit::Exact };
        let mut depth = 1;
        while depth > 0 {
            match skipped.next()? {
                '\\' => _ = skipped.next(),
                '[' => _ = skipped.bracket(true)?,
                c => depth += i32::from(c == '(') - i32::from(c == ')'),
            }
        }
        inner |= skipped.rest.is_empty() && kind == "?=";
        if inner {
            self.result += "(?:";
            (self.rest, self.fit) = (inside, self.fit.max(Fit::Wider));
        } else {
            self.loosely("(?:)");
            self.rest = skipped.rest;
        }
        Some(())
    }
}
