//! Ways to take a text apart that `str` does not have.

use super::needle::Needle;
use super::{Hole, Piece, Text, TextBuf, unknown};

impl Text {
    /// Whether it surely is one of these.
    pub fn is_one_of(&self, words: &[&str]) -> bool {
        words.contains(&self.coded())
    }

    /// Whether it is known, and every character passes the test.
    pub fn consists_of(&self, test: impl Fn(char) -> bool) -> bool {
        self.known().is_some_and(|known| known.chars().all(test))
    }

    /// Divides it just before the first needle, or else at its end.
    pub fn split_before(&self, needle: impl Needle) -> (&Self, &Self) {
        let (before, rest) = self.coded().split_at(self.before(needle).size());
        (Self::new(before), Self::new(rest))
    }

    /// Divides it just after the last needle, or else at its start.
    pub fn split_after_last(&self, needle: impl Needle) -> (&Self, &Self) {
        let (rest, after) = self.coded().split_at(self.size() - self.after_last(needle).size());
        (Self::new(rest), Self::new(after))
    }

    /// What follows a start that is spelled like `prefix` in some letter case.
    pub fn strip_in_any_case(&self, prefix: &Self) -> Option<&Self> {
        let (start, rest) = self.coded().split_at_checked(prefix.size())?;
        (start.to_lowercase() == prefix.coded().to_lowercase()).then_some(Self::new(rest))
    }

    /// What comes before each needle, shortest first.
    pub fn starts_before(&self, needle: char) -> impl DoubleEndedIterator<Item = &Self> {
        self.coded().match_indices(needle).map(|(end, _)| Self::new(&self.coded()[..end]))
    }

    pub fn split_first(&self) -> Option<(Piece, &Self)> {
        let mut rest = self.coded().chars();
        Some((Piece::new(rest.next()?), Self::new(rest.as_str())))
    }

    /// The first hole, and what lies on either side of it.
    pub fn split_at_hole(&self) -> Option<(&str, Hole, &Self)> {
        let (before, after) = self.coded().split_once(unknown::is_mark)?;
        Some((before, self.holes().next()?, Self::new(after)))
    }

    /// What comes before the first hole that passes a test.
    pub fn before_hole(&self, test: impl Fn(Hole) -> bool) -> Option<&Self> {
        let hole = self.holes().find(|hole| test(*hole))?;
        Some(Self::new(self.coded().split_once(hole.0)?.0))
    }

    /// The last hole that passes a test, and what lies on either side of it.
    pub fn split_at_last_hole(&self, test: impl Fn(Hole) -> bool) -> Option<(&Self, Hole, &Self)> {
        let hole = self.holes().rfind(|hole| test(*hole))?;
        let (before, after) = self.coded().rsplit_once(hole.0)?;
        Some((Self::new(before), hole, Self::new(after)))
    }

    /// With this in place of every hole.
    pub fn filled_with(&self, filling: &str) -> String {
        self.coded().replace(unknown::is_mark, filling)
    }

    /// With a newline added.
    pub fn line(&self) -> TextBuf {
        self.to_owned() + "\n"
    }
}
