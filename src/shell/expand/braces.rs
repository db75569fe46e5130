//! Brace expansion.

use std::ops::Range;
use std::sync::Arc;

use super::is_name_character;
use crate::Dialect;
use crate::limits::{self, Limit};
use crate::syntax::{Expansion, Parameter, Part};
use crate::text::Text;

/// Characters of the longest `{first..last..step}`.
const SEQUENCE_LENGTH: usize = 64;

#[derive(Clone, Copy)]
enum Unit<'a> {
    Bare(char),
    Other(&'a Part),
}

type Words<'a> = Vec<Vec<Unit<'a>>>;

struct Braces<'a> {
    dialect: Dialect,
    items: Vec<Unit<'a>>,
    /// For each `{`, the commas at its own level and then its `}`; empty if it is never closed.
    stops: Vec<Vec<usize>>,
}

/// The words that a word's braces give; `None` if it has no braces.
pub(super) fn expand(parts: &[Part], dialect: Dialect) -> Result<Option<Vec<Vec<Part>>>, Limit> {
    if !parts.iter().any(|part| matches!(part, Part::Bare(text) if text.contains('{'))) {
        return Ok(None);
    }
    let braces = Braces::new(parts, dialect);
    let words = braces.words(0..braces.items.len(), 0)?;
    Ok(Some(words.iter().map(|word| to_parts(word, dialect)).collect()))
}

/// Whether a word is like `{a}b,c}`, where bash passes over the first `}`.
pub(super) fn closes_twice(parts: &[Part]) -> bool {
    let bare =
        parts.iter().flat_map(|part| if let Part::Bare(text) = part { text.chars() } else { "".chars() });
    let (mut depth, mut has_closed, mut has_comma) = (0usize, false, false);
    for c in bare {
        match c {
            '{' => depth += 1,
            '}' if depth > 0 => (depth, has_closed) = (depth - 1, true),
            '}' if has_comma => return true,
            ',' => has_comma |= depth == 0 && has_closed,
            _ => {}
        }
    }
    false
}

impl<'a> Braces<'a> {
    fn new(parts: &'a [Part], dialect: Dialect) -> Self {
        let mut items = Vec::new();
        for part in parts {
            match part {
                Part::Bare(text) => items.extend(text.chars().map(Unit::Bare)),
                other => items.push(Unit::Other(other)),
            }
        }
        let (mut stops, mut open) = (vec![Vec::new(); items.len()], Vec::new());
        for (at, item) in items.iter().enumerate() {
            match item {
                Unit::Bare('{') => open.push(at),
                Unit::Bare(',') => open.last().into_iter().for_each(|start| stops[*start].push(at)),
                Unit::Bare('}') => open.pop().into_iter().for_each(|start| stops[start].push(at)),
                _ => {}
            }
        }
        open.into_iter().for_each(|start| stops[start].clear());
        Self { dialect, items, stops }
    }

    fn words(&self, range: Range<usize>, depth: usize) -> Result<Words<'a>, Limit> {
        if depth > limits::NESTING {
            return Err(Limit::Nesting);
        }
        let (mut words, mut at, mut plain) = (vec![Vec::new()], range.start, range.start);
        while at < range.end {
            if let Some((choices, close)) = self.choices(at, depth)? {
                words = product(words, &[self.items[plain..at].to_vec()])?;
                words = product(words, &choices)?;
                (at, plain) = (close, close + 1);
            }
            at += 1;
        }
        product(words, &[self.items[plain..range.end].to_vec()])
    }

    /// What the braces that open here stand for, and where they close.
    fn choices(&self, open: usize, depth: usize) -> Result<Option<(Words<'a>, usize)>, Limit> {
        match *self.stops[open] {
            [] => Ok(None),
            [close] => Ok(sequence(&self.items[open + 1..close], self.dialect).map(|texts| {
                (texts.iter().map(|text| text.chars().map(Unit::Bare).collect()).collect(), close)
            })),
            [.., close] => {
                let (mut choices, mut start) = (Words::new(), open + 1);
                for stop in &self.stops[open] {
                    choices.extend(self.words(start..*stop, depth + 1)?);
                    start = stop + 1;
                    if choices.len() > limits::EXPANSION {
                        return Err(Limit::Expansion);
                    }
                }
                Ok(Some((choices, close)))
            }
        }
    }
}

fn product<'a>(mut starts: Words<'a>, ends: &[Vec<Unit<'a>>]) -> Result<Words<'a>, Limit> {
    let longest = |words: &[Vec<Unit>]| words.iter().map(Vec::len).max().unwrap_or(0);
    let count = starts.len().saturating_mul(ends.len());
    if count > limits::EXPANSION
        || count.saturating_mul(longest(&starts) + longest(ends)) > 4 * limits::TEXT_BYTES
    {
        return Err(Limit::Expansion);
    }
    if let [end] = ends {
        starts.iter_mut().for_each(|start| start.extend(end));
        return Ok(starts);
    }
    Ok(starts.iter().flat_map(|start| ends.iter().map(move |end| [start.as_slice(), end].concat())).collect())
}

/// `1..9`, `a..e` or `01..10..3`. Too many numbers are one mark.
fn sequence(items: &[Unit], dialect: Dialect) -> Option<Vec<String>> {
    let bare = |item: &Unit| if let Unit::Bare(c) = item { Some(*c) } else { None };
    let text =
        (items.len() <= SEQUENCE_LENGTH).then_some(items)?.iter().map(bare).collect::<Option<String>>()?;
    let (first, last, step) = match *text.split("..").collect::<Vec<_>>() {
        [first, last] => (first, last, 1),
        [first, last, step] => (first, last, step.parse::<i64>().ok()?.unsigned_abs().max(1)),
        _ => return None,
    };
    let is_letter = |c: &char| c.is_ascii_alphabetic() || dialect.is_zsh() && c.is_ascii();
    let letter = |text: &str| text.parse::<char>().ok().filter(is_letter).map(|c| c as i64);
    let letters =
        letter(first).zip(letter(last)).filter(|_| first.parse::<u8>().and(last.parse::<u8>()).is_err());
    let (from, to) = letters.or_else(|| first.parse().ok().zip(last.parse().ok()))?;
    // Zsh takes no step between letters, and turns the order round for a negative one.
    let third = text.split("..").nth(2).filter(|_| dialect.is_zsh());
    if third.is_some() && letters.is_some() {
        return None;
    }
    let is_reversed = third.is_some_and(|step| step.starts_with('-'));
    // Between the two cases lie characters that bash goes on to expand.
    if !dialect.is_zsh() && letters.is_some_and(|(a, b)| (a < i64::from(b'a')) != (b < i64::from(b'a'))) {
        return Some(vec![Text::ANY.coded().to_owned()]);
    }
    let steps = from.abs_diff(to) / step;
    if steps >= limits::EXPANSION as u64 {
        return Some(vec![Text::NUMBER.coded().to_owned()]);
    }
    let is_padded =
        |text: &&str| text.trim_start_matches('-').len() > 1 && text.trim_start_matches('-').starts_with('0');
    let width = if [first, last].iter().any(is_padded) { first.len().max(last.len()) } else { 0 };
    let values = (0..=steps).map(|n| if is_reversed { steps - n } else { n }).map(|n| {
        if from <= to { from.wrapping_add_unsigned(n * step) } else { from.wrapping_sub_unsigned(n * step) }
    });
    Some(
        values
            .map(|n| if letters.is_some() { char::from(n as u8).into() } else { format!("{n:0width$}") })
            .collect(),
    )
}

fn to_parts(items: &[Unit], dialect: Dialect) -> Vec<Part> {
    let mut parts = Vec::new();
    for item in items {
        match (*item, parts.last_mut()) {
            (Unit::Other(part), _) => parts.push(part.clone()),
            (Unit::Bare(c), Some(Part::Bare(text))) => text.push(c),
            (Unit::Bare(c), last) => {
                if dialect.is_zsh() || !last.is_some_and(|last| lengthen_name(last, c)) {
                    parts.push(Part::Bare(c.into()));
                }
            }
        }
    }
    parts
}

/// Braces are expanded before names are read, so `$a{b,c}` is `$ab $ac`.
fn lengthen_name(part: &mut Part, c: char) -> bool {
    let Part::Expansion { kind, quoted: false, span } = part else { return false };
    let Expansion::Parameter(Parameter { name, .. }) = &**kind else { return false };
    let goes_on = span.len() == name.len() + 1 && super::is_name(name) && is_name_character(c);
    if goes_on {
        let name = format!("{name}{c}");
        *kind = Arc::new(Expansion::Parameter(Parameter::plain(name)));
        span.end += 1;
    }
    goes_on
}
