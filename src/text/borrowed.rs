//! [`Text`], and what can be asked of it.

use std::borrow::Cow;
use std::fmt;

use ref_cast::{RefCastCustom, ref_cast_custom};

use super::needle::Needle;
use super::{Hole, Piece, TextBuf, unknown};

/// Text with holes, borrowed. Equal texts are spelled alike; two holes need not be filled alike.
///
/// The methods that `str` has too go by the known characters: `true` or `Some` means that it is surely so,
/// while `false` or `None` proves nothing. To rule something out, use a method that starts with `may_`.
#[derive(PartialEq, Eq, Hash, PartialOrd, Ord, RefCastCustom)]
#[repr(transparent)]
pub(crate) struct Text(str);

impl Text {
    pub const EMPTY: &Self = Self::new("");
    pub const ANY: &Self = Self::new("\u{FDD0}");
    pub const PATH: &Self = Self::new("\u{FDD1}");
    pub const NAME: &Self = Self::new("\u{FDD2}");
    pub const LETTERS: &Self = Self::new("\u{FDD3}");
    pub const HEX: &Self = Self::new("\u{FDD4}");
    pub const NUMBER: &Self = Self::new("\u{FDD5}");

    /// A literal, or what [`Self::coded`] gave. For text from a file or a user, see [`Self::from_outside`].
    #[ref_cast_custom]
    pub const fn new(coded: &str) -> &Self;

    /// Any character that would pass for a hole is widened to [`Hole::ANY`].
    pub fn from_outside(text: &str) -> Cow<'_, Self> {
        match unknown::disarm(text) {
            Cow::Borrowed(text) => Cow::Borrowed(Self::new(text)),
            Cow::Owned(text) => Cow::Owned(text.into()),
        }
    }

    /// With one reserved character for each hole. For parsers, which carry holes through as they are.
    pub fn coded(&self) -> &str {
        &self.0
    }

    /// For people, with `…` for each hole.
    pub fn display(&self) -> Cow<'_, str> {
        unknown::display(&self.0)
    }

    pub fn known(&self) -> Option<&str> {
        self.is_known().then_some(&self.0)
    }

    pub fn is_known(&self) -> bool {
        unknown::is_known(&self.0)
    }

    /// What comes before the first hole.
    pub fn known_start(&self) -> &str {
        self.0.split(unknown::is_mark).next().unwrap_or_default()
    }

    /// What comes after the last hole.
    pub fn known_end(&self) -> &str {
        self.0.rsplit(unknown::is_mark).next().unwrap_or_default()
    }

    pub fn pieces(&self) -> impl DoubleEndedIterator<Item = Piece> + Clone + '_ {
        self.0.chars().map(Piece::new)
    }

    pub fn holes(&self) -> impl DoubleEndedIterator<Item = Hole> + '_ {
        let searched = if self.0.is_ascii() { "" } else { &self.0 };
        searched.chars().filter(|c| unknown::is_mark(*c)).map(Hole)
    }

    /// The hole that it consists of.
    pub fn as_hole(&self) -> Option<Hole> {
        self.holes().next().filter(|hole| hole.0.len_utf8() == self.0.len())
    }

    /// The first listing that it mentions, with its hole.
    pub fn first_listing(&self) -> Option<(usize, Hole)> {
        self.holes().find_map(|hole| Some((hole.listing()?.0, hole)))
    }

    /// The bytes that it takes in memory, for limits. It is not the length of the text.
    pub fn size(&self) -> usize {
        self.0.len()
    }

    pub fn is_surely_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn may_be_empty(&self) -> bool {
        self.pieces().all(|piece| matches!(piece, Piece::Unknown(hole) if hole.may_be_empty()))
    }

    pub fn may_hold(&self, c: char) -> bool {
        self.0.contains(c) || self.holes().any(|hole| hole.may_hold(c))
    }

    pub fn may_start_with(&self, c: char) -> bool {
        may_lead(self.pieces(), c)
    }

    /// Whether a hole may hold a slash, and so lead anywhere.
    pub fn may_leave(&self) -> bool {
        self.holes().any(Hole::may_leave)
    }

    /// Whether a hole may hold shell syntax.
    pub fn may_be_code(&self) -> bool {
        self.holes().any(|hole| hole.may_hold(';'))
    }

    /// A text that covers both, keeping what they start and end with.
    pub fn either(&self, other: &Self) -> TextBuf {
        unknown::either(&self.0, &other.0).into()
    }

    /// A text that covers all of these; empty for none.
    pub fn any_of<T: AsRef<Self>>(texts: impl IntoIterator<Item = T>) -> TextBuf {
        let mut texts = texts.into_iter();
        let first = texts.next().map(|first| first.as_ref().to_owned()).unwrap_or_default();
        texts.fold(first, |all, text| all.either(text.as_ref()))
    }

    /// A text that covers any part of this one.
    pub fn any_part(&self) -> TextBuf {
        unknown::part_of(&self.0).into()
    }

    /// Puts a text in place of each hole for which `fill` gives one.
    pub fn fill<'a>(&self, fill: impl Fn(Hole) -> Option<&'a Self>) -> TextBuf {
        let mut filled = TextBuf::default();
        for piece in self.pieces() {
            match piece {
                Piece::Unknown(hole) if fill(hole).is_some() => filled.extend(fill(hole)),
                _ => filled.push_piece(piece),
            }
        }
        filled
    }

    /// `None` unless it is known, and well formed.
    pub fn parse<T: std::str::FromStr>(&self) -> Option<T> {
        self.known()?.parse().ok()
    }

    pub fn starts_with(&self, needle: impl Needle) -> bool {
        needle.at_start(&self.0).is_some()
    }

    pub fn ends_with(&self, needle: impl Needle) -> bool {
        needle.at_end(&self.0).is_some()
    }

    pub fn contains(&self, needle: impl Needle) -> bool {
        needle.first_in(&self.0).is_some()
    }

    pub fn eq_ignore_ascii_case(&self, other: &str) -> bool {
        self.0.eq_ignore_ascii_case(other)
    }

    pub fn strip_prefix(&self, needle: impl Needle) -> Option<&Self> {
        Some(Self::new(&self.0[needle.at_start(&self.0)?..]))
    }

    pub fn strip_suffix(&self, needle: impl Needle) -> Option<&Self> {
        Some(Self::new(&self.0[..self.0.len() - needle.at_end(&self.0)?]))
    }

    pub fn trim_start_matches(&self, needle: impl Needle) -> &Self {
        let shorter = |text: &&'_ Self| needle.at_start(&text.0).filter(|size| *size > 0);
        let steps = std::iter::successors(Some(self), |text| Some(Self::new(&text.0[shorter(text)?..])));
        steps.last().unwrap_or(self)
    }

    pub fn trim_end_matches(&self, needle: impl Needle) -> &Self {
        let shorter = |text: &&'_ Self| Some(text.size() - needle.at_end(&text.0).filter(|size| *size > 0)?);
        let steps = std::iter::successors(Some(self), |text| Some(Self::new(&text.0[..shorter(text)?])));
        steps.last().unwrap_or(self)
    }

    pub fn trim_matches(&self, needle: impl Needle) -> &Self {
        self.trim_start_matches(needle).trim_end_matches(needle)
    }

    pub fn trim(&self) -> &Self {
        Self::new(self.0.trim())
    }

    pub fn split_once(&self, needle: impl Needle) -> Option<(&Self, &Self)> {
        let found = needle.first_in(&self.0)?;
        Some((Self::new(&self.0[..found.start]), Self::new(&self.0[found.end..])))
    }

    pub fn rsplit_once(&self, needle: impl Needle) -> Option<(&Self, &Self)> {
        let found = needle.last_in(&self.0)?;
        Some((Self::new(&self.0[..found.start]), Self::new(&self.0[found.end..])))
    }

    /// What comes before the first needle, or all of it.
    pub fn before(&self, needle: impl Needle) -> &Self {
        self.split_once(needle).map_or(self, |(before, _)| before)
    }

    /// What comes after the last needle, or all of it.
    pub fn after_last(&self, needle: impl Needle) -> &Self {
        self.rsplit_once(needle).map_or(self, |(_, after)| after)
    }

    /// An empty needle divides nothing.
    pub fn split<N: Needle>(&self, needle: N) -> impl Iterator<Item = &Self> + Clone {
        let mut rest = Some(self);
        std::iter::from_fn(move || {
            let text = rest?;
            let parts = text.split_once(needle).filter(|(_, after)| after.size() < text.size());
            rest = parts.map(|(_, after)| after);
            Some(parts.map_or(text, |(before, _)| before))
        })
    }

    /// Like [`Self::split`], but a needle at the very end starts no further part.
    pub fn split_terminator<N: Needle>(&self, needle: N) -> impl Iterator<Item = &Self> + Clone {
        let parts = self.strip_suffix(needle).unwrap_or(self).split(needle);
        parts.skip(usize::from(self.is_surely_empty()))
    }

    pub fn split_whitespace(&self) -> impl Iterator<Item = &Self> + Clone {
        self.0.split_whitespace().map(Self::new)
    }

    pub fn lines(&self) -> impl DoubleEndedIterator<Item = &Self> + Clone {
        self.0.lines().map(Self::new)
    }

    pub fn replace(&self, needle: impl Needle, with: impl AsRef<Self>) -> TextBuf {
        TextBuf::join(self.split(needle), with)
    }

    /// Holes stay as they are: each that holds letters holds both cases.
    pub fn to_ascii_lowercase(&self) -> TextBuf {
        self.0.to_ascii_lowercase().into()
    }
}

/// Whether `c` may be the first character of these pieces.
fn may_lead(mut pieces: impl Iterator<Item = Piece>, c: char) -> bool {
    let settled = pieces.find_map(|piece| match piece {
        Piece::Known(first) => Some(first == c),
        Piece::Unknown(hole) if hole.may_hold(c) => Some(true),
        Piece::Unknown(hole) => (!hole.may_be_empty()).then_some(false),
    });
    settled.unwrap_or(false)
}

/// Writes it coded, for [`text!`](super::text). People get [`Text::display`].
impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl fmt::Debug for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl Default for &Text {
    fn default() -> Self {
        Text::EMPTY
    }
}

impl AsRef<Self> for Text {
    fn as_ref(&self) -> &Self {
        self
    }
}

impl AsRef<Text> for str {
    fn as_ref(&self) -> &Text {
        Text::new(self)
    }
}

impl AsRef<Text> for String {
    fn as_ref(&self) -> &Text {
        Text::new(self)
    }
}

impl PartialEq<str> for Text {
    fn eq(&self, other: &str) -> bool {
        self.0 == *other
    }
}
