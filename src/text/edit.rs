//! What the `${..}` operators make of a text. Where holes leave that open, each gives several outcomes, of
//! which one covers the real result. An empty result is an outcome of its own: most holes are never empty.

use super::compare::is_negated;
use super::glob::{self, Glob, Syntax};
use super::{Hole, NamePart, Piece, Text, TextBuf};
use crate::limits;

/// Searching for a pattern tries each start, so a longer text is widened instead.
const SEARCHED_BYTES: usize = 4096;
/// The same for a text with holes, where each try costs more.
const SEARCHED_OPEN_BYTES: usize = 256;

pub(crate) type Outcomes = Vec<TextBuf>;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Occurrence {
    First,
    All,
    Start,
    End,
}

/// What `#`, `##`, `%` or `%%` cuts off.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Trim {
    pub suffix: bool,
    pub longest: bool,
}

impl Text {
    /// Any part of it, or none.
    pub fn parts(&self) -> Outcomes {
        let part = if self.is_surely_empty() { TextBuf::default() } else { self.any_part() };
        if part.may_be_empty() { vec![part] } else { vec![part, TextBuf::default()] }
    }

    pub fn length(&self) -> TextBuf {
        self.known().map_or(Self::NUMBER.into(), |text| text.chars().count().to_string().into())
    }

    /// `${text:offset:length}`. A negative number counts from the end.
    pub fn substring(&self, offset: i64, length: Option<i64>) -> Outcomes {
        let count = |text: &str| text.chars().count() as i64;
        let (start, end) = (self.known_start(), self.known_end());
        match (self.known(), length) {
            (Some(text), _) => vec![substring(text, offset, length).into()],
            (_, Some(0..)) if offset >= 0 && offset.saturating_add(length.unwrap_or(0)) <= count(start) => {
                vec![substring(start, offset, length).into()]
            }
            (_, None) if (0..=count(start)).contains(&offset) => {
                vec![self.pieces().skip(offset as usize).collect()]
            }
            _ if (-count(end)..0).contains(&offset) => vec![substring(end, offset, length).into()],
            (_, Some(1..)) if offset == 0 && !self.may_be_empty() => vec![self.any_part()],
            _ => self.parts(),
        }
    }

    pub fn trimmed(&self, pattern: &Self, trim: Trim) -> Outcomes {
        let Some(pattern) = pattern.known() else { return self.parts() };
        let glob = Glob::new(pattern, Syntax::Shell);
        match self.known() {
            Some(text) if !trim.suffix => {
                let lengths = glob.prefix_lengths(text);
                let cut = if trim.longest { lengths.last() } else { lengths.first() };
                vec![text[cut.copied().unwrap_or(0)..].into()]
            }
            Some(text) if text.len() <= SEARCHED_BYTES => {
                let mut ends = starts(text).filter(|at| glob.matches(&text[*at..]));
                let end = if trim.longest { ends.next() } else { ends.next_back() };
                vec![text[..end.unwrap_or(text.len())].into()]
            }
            None if pattern == "*/" && trim == (Trim { suffix: false, longest: true }) => {
                vec![self.last_name()]
            }
            None if self.size() <= SEARCHED_OPEN_BYTES && !is_negated(pattern) => self.cuts(&glob, trim),
            _ => self.parts(),
        }
    }

    /// What follows the last slash.
    fn last_name(&self) -> TextBuf {
        let pieces: Vec<_> = self.after_last('/').pieces().collect();
        let may_leave = |piece: &Piece| matches!(piece, Piece::Unknown(hole) if hole.may_leave());
        let Some(last) = pieces.iter().rposition(may_leave) else { return pieces.into_iter().collect() };
        let start = if self.holes().any(|hole| hole == Hole::ANY) { Self::ANY } else { Self::NAME };
        start.to_owned() + pieces[last + 1..].iter().copied().collect::<TextBuf>()
    }

    /// What is left after each cut that may be the one, which may fall inside a hole.
    fn cuts(&self, glob: &Glob, Trim { suffix, longest }: Trim) -> Outcomes {
        let pieces: Vec<_> = self.pieces().collect();
        let divide = |taken: usize| {
            let (start, end) = pieces.split_at(if suffix { pieces.len() - taken } else { taken });
            let (start, end): (TextBuf, TextBuf) =
                (start.iter().copied().collect(), end.iter().copied().collect());
            if suffix { (end, start) } else { (start, end) }
        };
        let mut order: Vec<_> = (0..=pieces.len()).collect();
        if longest {
            order.reverse();
        }
        let mut outcomes = Outcomes::new();
        for taken in order {
            let (cut, kept) = divide(taken);
            let is_sure = glob.matches(cut.coded());
            if glob.may_match(cut.coded()) {
                let last =
                    taken.checked_sub(1).map(|last| pieces[if suffix { pieces.len() - taken } else { last }]);
                if let Some(Piece::Unknown(hole)) = last.filter(|_| !(is_sure && longest)) {
                    let rest = hole.part().to_text();
                    outcomes.push(if suffix { kept.clone() + rest } else { rest + &kept });
                }
                outcomes.push(kept);
            }
            if is_sure {
                return distinct(outcomes);
            }
        }
        outcomes.push(self.to_owned());
        distinct(outcomes)
    }

    /// `with` holds the parts of the replacement, between which the match is put.
    pub fn replaced(&self, pattern: &Self, with: &[TextBuf], place: Occurrence) -> Outcomes {
        let widened = || (self.to_owned() + TextBuf::join(with, "")).parts();
        let Some(pattern) = pattern.known() else { return widened() };
        let Some(text) = self.known().filter(|text| text.len() <= SEARCHED_BYTES) else {
            let is_plain = !glob::has_wildcards(pattern) && !pattern.is_empty();
            let is_absent = is_plain && glob::unescape(pattern).chars().any(|c| !self.may_hold(c));
            return if is_absent { vec![self.to_owned()] } else { widened() };
        };
        let glob = Glob::new(pattern, Syntax::Shell);
        let (mut result, mut done) = (TextBuf::default(), 0);
        for at in starts(text) {
            let longest = (at >= done).then(|| glob.prefix_lengths(&text[at..]).pop()).flatten();
            let fits = |length: &usize| match place {
                Occurrence::Start => at == 0,
                Occurrence::End => at + length == text.len(),
                Occurrence::First | Occurrence::All => *length > 0 || text.is_empty() && !pattern.is_empty(),
            };
            if let Some(length) = longest.filter(fits) {
                result = result + &text[done..at] + TextBuf::join(with, &text[at..at + length]);
                done = at + length;
                if result.size() > limits::TEXT_BYTES {
                    return vec![Self::ANY.into()];
                }
                if place != Occurrence::All {
                    break;
                }
            } else if longest == Some(0) && !pattern.is_empty() && place != Occurrence::End {
                // Versions of bash differ on a pattern that matches no characters.
                return widened();
            }
        }
        vec![result + &text[done..]]
    }

    /// Changes the first character or `all` of them, where the pattern matches. An empty one matches any.
    pub fn in_case(&self, upper: bool, all: bool, pattern: &Self) -> Outcomes {
        let glob = pattern.known().map(|it| Glob::new(if it.is_empty() { "?" } else { it }, Syntax::Shell));
        let changed = |all: bool, applies: &dyn Fn(char) -> bool| -> TextBuf {
            let change = |(index, piece)| match piece {
                Piece::Known(c) if (all || index == 0) && applies(c) => Piece::Known(in_case(c, upper)),
                Piece::Unknown(hole) if all || index == 0 => Piece::Unknown(hole.part()),
                _ => piece,
            };
            self.pieces().enumerate().map(change).collect()
        };
        let may_skip = matches!(self.pieces().next(), Some(Piece::Unknown(hole)) if hole.may_be_empty());
        match glob.filter(|_| all || !may_skip) {
            Some(glob) => vec![changed(all, &|c| glob.matches(c.encode_utf8(&mut [0; 4])))],
            None => vec![(changed(true, &|_| true) + self).any_part()],
        }
    }

    /// As a command substitution leaves it. An empty hole at the end lays bare the newlines before it.
    pub fn without_last_newlines(&self) -> Outcomes {
        let shorter = |text: &&'_ Self| {
            let before = text.strip_suffix(Self::ANY).or(text.strip_suffix(Self::PATH))?;
            Some(before.strip_suffix('\n')?.trim_end_matches('\n').size())
        };
        let texts = std::iter::successors(Some(self.trim_end_matches('\n')), |text| {
            Some(Self::new(&text.coded()[..shorter(text)?]))
        });
        texts.map(Self::to_owned).collect()
    }

    /// `${text@Q}`.
    pub fn quoted(&self) -> TextBuf {
        let Some(text) = self.known() else { return Self::ANY.into() };
        if !text.contains(char::is_control) {
            return format!("'{}'", text.replace('\'', r"'\''")).into();
        }
        let spelled = |c: char| match c {
            '\t' | '\n' | '\r' | '\\' | '\'' => TextBuf::from(c.escape_default().to_string()),
            _ if c.is_control() => Self::ANY.into(),
            _ => c.to_string().into(),
        };
        TextBuf::from("$'") + text.chars().map(spelled).collect::<TextBuf>() + "'"
    }

    /// The shell pattern that matches just this text.
    pub fn escaped(&self) -> TextBuf {
        glob::escape(self.coded()).into()
    }

    /// The text of a shell pattern, without its backslashes.
    pub fn unescaped(&self) -> TextBuf {
        glob::unescape(self.coded()).into()
    }

    /// With one character for each byte, as a shell in the C locale sees it.
    pub fn as_single_bytes(&self) -> TextBuf {
        let spread = |piece| match piece {
            Piece::Known(c) => c.to_string().bytes().map(|byte| Piece::Known(byte.into())).collect(),
            hole => vec![hole],
        };
        self.pieces().flat_map(spread).collect()
    }

    /// Undoes [`Self::as_single_bytes`]. What is left of a broken character becomes a hole.
    pub fn as_characters(&self) -> TextBuf {
        let mut bytes = Vec::new();
        for piece in self.pieces() {
            match u8::try_from(piece.code()) {
                Ok(byte) => bytes.push(byte),
                Err(_) => bytes.extend(piece.code().to_string().bytes()),
            }
        }
        Self::new(&String::from_utf8_lossy(&bytes)).replace(char::REPLACEMENT_CHARACTER, Self::NAME)
    }

    /// Whether it has a character that takes several bytes.
    pub fn has_wide_characters(&self) -> bool {
        !self.coded().is_ascii() && self.contains(|c: char| !c.is_ascii())
    }

    /// What is left after a start of this [`size`](Self::size).
    pub fn past(&self, size: usize) -> &Self {
        Self::new(self.coded().get(size..).unwrap_or_default())
    }
}

impl Hole {
    /// A hole for any part of this one that is not empty.
    fn part(self) -> Self {
        match self.listing() {
            Some((_, NamePart::Base)) => Self::NAME,
            Some(_) => Self::PATH,
            None => self,
        }
    }
}

fn distinct(mut outcomes: Outcomes) -> Outcomes {
    outcomes.sort();
    outcomes.dedup();
    let all = outcomes.clone();
    outcomes
        .retain(|one| !all.iter().any(|other| other != one && other.may_be_empty() && one.is_surely_empty()));
    outcomes
}

/// Bash changes one character into one, so `ß` stays.
fn in_case(c: char, upper: bool) -> char {
    let changed: String = if upper { c.to_uppercase().collect() } else { c.to_lowercase().collect() };
    changed.parse().unwrap_or(c)
}

fn substring(text: &str, offset: i64, length: Option<i64>) -> String {
    let (count, length) = (text.chars().count() as i64, length.unwrap_or(i64::MAX));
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
