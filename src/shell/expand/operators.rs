//! The `${..}` operators that cut and rewrite values.

use super::parameter::Held;
use super::{Quoting, Tildes};
use crate::limits;
use crate::shell::Shell;
use crate::shell::state::State;
use crate::shell::variables::{Array, Key};
use crate::syntax::{Occurrence, Operator, Word};
use crate::text::glob::{self, Glob, Syntax};
use crate::text::unknown::{self, ANY, NAME, NUMBER};

/// Searching for a pattern tries each start, so a longer value is widened instead.
const SEARCHED_BYTES: usize = 4096;

impl Shell<'_> {
    pub(super) fn operate(&mut self, operator: &Operator, held: Held, state: &mut State) -> Held {
        match operator {
            Operator::Value | Operator::Keys | Operator::Names | Operator::Fallback { .. } => held,
            Operator::Length => Held::one(match held {
                Held::Unset => "0".to_owned(),
                Held::One { text, .. } if unknown::is_known(&text) => text.chars().count().to_string(),
                Held::Many { array, .. } if !array.loose => array.elements.size().to_string(),
                _ => NUMBER.into(),
            }),
            Operator::Trim { suffix, longest, pattern } => {
                let pattern = self.pattern(pattern, state);
                self.map(held, |_, text| trim(text, &pattern, *suffix, *longest))
            }
            Operator::Replace { place, pattern, with } => {
                let (pattern, with) = (self.pattern(pattern, state), self.replacement(with, state));
                self.map(held, |_, text| replace(text, &pattern, &with, *place))
            }
            Operator::Slice { offset, length } => self.slice(held, offset, length.as_ref(), state),
            Operator::Case { upper, all, pattern } => {
                let pattern = self.pattern(pattern, state);
                self.map(held, |_, text| change_case(text, &pattern, *upper, *all))
            }
            Operator::Transform(letter) => self.map(held, |shell, text| match letter {
                'U' | 'u' | 'L' => change_case(text, "", *letter != 'L', *letter != 'u'),
                'Q' if unknown::is_known(text) => quoted(text),
                'P' if text.contains(unknown::may_be_code) => {
                    shell.unresolved(crate::effects::Cause::Code);
                    ANY.into()
                }
                'P' => shell.expand_again(text, state),
                _ => ANY.into(),
            }),
        }
    }

    fn map(&mut self, held: Held, mut change: impl FnMut(&mut Self, &str) -> String) -> Held {
        match held {
            Held::Unset => Held::Unset,
            Held::One { text, may_be_unset } => {
                let text = self.pin(text);
                Held::One { text: change(self, &text), may_be_unset }
            }
            Held::Many { mut array, joined } => {
                for (key, text) in &array.elements.clone() {
                    let pinned = self.pin(text.clone());
                    array.elements.insert_mut(key.clone(), change(self, &pinned));
                }
                Held::Many { array, joined }
            }
        }
    }

    /// The parts of a replacement, between which an unquoted `&` puts the match.
    fn replacement(&mut self, word: &Word, state: &mut State) -> Vec<String> {
        let (mut parts, mut current) = (Vec::new(), String::new());
        for piece in self.pieces(&word.parts, Tildes::Start, state) {
            for c in piece.text.chars() {
                match c {
                    '&' if piece.quoting != Quoting::Quoted => parts.push(std::mem::take(&mut current)),
                    _ => current.push(c),
                }
            }
        }
        parts.push(current);
        parts
    }

    pub(super) fn slice(
        &mut self,
        held: Held,
        offset: &Word,
        length: Option<&Word>,
        state: &mut State,
    ) -> Held {
        let offset = self.arithmetic_word(offset, state);
        let bounds = offset.zip(length.map_or(Some(i64::MAX), |length| self.arithmetic_word(length, state)));
        match (held, bounds) {
            (Held::Many { array, joined }, Some((offset, length))) if !array.loose => {
                let first = Key::Index(if offset < 0 { array.next_index() + offset } else { offset });
                let taken = array.elements.range(first..).take(usize::try_from(length).unwrap_or(0));
                Held::Many { array: Array::new(taken.map(|(_, text)| text.clone()), false), joined }
            }
            (Held::Many { array, joined }, _) => Held::Many { array: Array { loose: true, ..array }, joined },
            (held, bounds) => self.map(held, |_, text| match bounds.filter(|_| unknown::is_known(text)) {
                Some((offset, length)) => substring(text, offset, length),
                None => unknown::part_of(text),
            }),
        }
    }
}

fn substring(text: &str, offset: i64, length: i64) -> String {
    let count = text.chars().count() as i64;
    let start = if offset < 0 { count + offset } else { offset };
    let end = if length < 0 { count + length } else { start.saturating_add(length).min(count) };
    match (usize::try_from(start), usize::try_from(end.saturating_sub(start))) {
        (Ok(start), Ok(length)) => text.chars().skip(start).take(length).collect(),
        _ => String::new(),
    }
}

fn starts(text: &str) -> impl DoubleEndedIterator<Item = usize> {
    text.char_indices().map(|(at, _)| at).chain([text.len()])
}

fn trim(text: &str, pattern: &str, suffix: bool, longest: bool) -> String {
    if !unknown::is_known(pattern) || suffix && text.len() > SEARCHED_BYTES {
        return unknown::part_of(text);
    }
    let glob = Glob::new(pattern, Syntax::Shell);
    let kept = if suffix {
        let mut ends = starts(text).filter(|at| glob.matches(&text[*at..]));
        if longest { ends.next() } else { ends.next_back() }.map(|end| 0..end)
    } else {
        let lengths = glob.prefix_lengths(text);
        if longest { lengths.last() } else { lengths.first() }.map(|start| *start..text.len())
    };
    let (before, after) = kept.as_ref().map_or(("", ""), |kept| (&text[..kept.start], &text[kept.end..]));
    let is_exact = !longest || !glob::has_wildcards(pattern);
    match kept {
        Some(kept)
            if unknown::is_known(text)
                || is_exact && unknown::is_known(before) && unknown::is_known(after) =>
        {
            text[kept].to_owned()
        }
        None if unknown::is_known(text) => text.to_owned(),
        _ => trim_unknown(text, pattern, suffix, longest),
    }
}

/// What is left of a partly known text, where the cut may fall inside a mark.
fn trim_unknown(text: &str, pattern: &str, suffix: bool, longest: bool) -> String {
    if !suffix && longest && pattern == "*/" {
        let name = text.rsplit('/').next().unwrap_or_default();
        return name.rfind(unknown::may_leave).map_or(name.to_owned(), |at| {
            format!("{NAME}{}", name[at..].chars().skip(1).collect::<String>())
        });
    }
    // A pattern without a slash or a wildcard that could reach one cuts only within the last name.
    let keeps_directory =
        suffix && !longest && !pattern.contains('/') && !pattern.starts_with(['*', '?', '[']);
    match text.rsplit_once('/').filter(|(directory, _)| keeps_directory && !directory.contains('.')) {
        Some((directory, name)) if unknown::is_known(directory) => {
            format!("{directory}/{}", unknown::part_of(name))
        }
        _ => unknown::part_of(text),
    }
}

fn replace(text: &str, pattern: &str, with: &[String], place: Occurrence) -> String {
    if !unknown::is_known(text) || !unknown::is_known(pattern) || text.len() > SEARCHED_BYTES {
        return unknown::part_of(&[text, &with.concat()].concat());
    }
    let glob = Glob::new(pattern, Syntax::Shell);
    let (mut result, mut done) = (String::new(), 0);
    for at in starts(text) {
        let longest = (at >= done).then(|| glob.prefix_lengths(&text[at..]).pop()).flatten();
        let fits = |length: &usize| match place {
            Occurrence::Start => at == 0,
            Occurrence::End => at + length == text.len(),
            Occurrence::First | Occurrence::All => *length > 0 || text.is_empty() && !pattern.is_empty(),
        };
        if let Some(length) = longest.filter(fits) {
            result.extend([&text[done..at], &with.join(&text[at..at + length])]);
            done = at + length;
            if result.len() > limits::TEXT_BYTES {
                return ANY.into();
            }
            if place != Occurrence::All {
                break;
            }
        }
    }
    result + &text[done..]
}

/// `${name@Q}`.
fn quoted(text: &str) -> String {
    if !text.contains(char::is_control) {
        return format!("'{}'", text.replace('\'', r"'\''"));
    }
    let spelled = |c: char| match c {
        '\t' | '\n' | '\r' | '\\' | '\'' => c.escape_default().to_string(),
        _ if c.is_control() => ANY.into(),
        _ => c.into(),
    };
    format!("$'{}'", text.chars().map(spelled).collect::<String>())
}

fn change_case(text: &str, pattern: &str, upper: bool, all: bool) -> String {
    let glob = Glob::new(if pattern.is_empty() { "?" } else { pattern }, Syntax::Shell);
    let mut changed = String::new();
    for (index, c) in text.chars().enumerate() {
        match (all || index == 0) && glob.matches(&c.to_string()) {
            true if upper => changed.extend(c.to_uppercase()),
            true => changed.extend(c.to_lowercase()),
            false => changed.push(c),
        }
    }
    if unknown::is_known(pattern) { changed } else { unknown::part_of(text) }
}
