//! Questions about a text that its holes may leave open. `None` is "may go either way".

use super::glob::{self, Glob, Syntax};
use super::{Hole, Piece, Text};

impl Text {
    /// Whether it has any character. No hole proves that: what printed it may have printed nothing.
    pub fn is_filled(&self) -> Option<bool> {
        let has_character = self.pieces().any(|piece| matches!(piece, Piece::Known(_)));
        if has_character { Some(true) } else { self.is_surely_empty().then_some(false) }
    }

    pub fn equals(&self, other: &Self) -> Option<bool> {
        if let Some((ours, theirs)) = self.known().zip(other.known()) {
            return Some(ours == theirs);
        }
        let open = |text: &Self| text.fill(|_| Some(Self::ANY));
        (!Glob::of_text(open(self).coded()).may_match(open(other).coded())).then_some(false)
    }

    /// Whether it matches a shell pattern.
    pub fn fits(&self, pattern: &Self, ignores_case: bool) -> Option<bool> {
        // What is unknown in a pattern may be a wildcard.
        let pattern = pattern.known()?;
        let glob = Glob::new(pattern, Syntax::Shell);
        let glob = if ignores_case { glob.ignoring_case() } else { glob };
        match self.known() {
            Some(text) => Some(glob.matches(text)),
            None if is_negated(pattern) => None,
            None if glob.matches(self.coded()) => Some(true),
            None if ignores_case => None,
            None => (!glob.may_match(self.fill(|_| Some(Self::ANY)).coded())).then_some(false),
        }
    }

    /// Whether it has the same line with a hole twice in a row, which stands for any number of such lines.
    pub fn has_open_lines(&self) -> bool {
        self.lines().zip(self.lines().skip(1)).any(|(line, next)| line == next && !line.is_known())
    }

    /// Whether it has the hole of a listing twice with a space between, which stands for its names on one line.
    pub fn joins_names(&self) -> bool {
        let mut triples = self.pieces().zip(self.pieces().skip(1)).zip(self.pieces().skip(2));
        let is_listed = |piece| matches!(piece, Piece::Unknown(hole) if hole.listing().is_some());
        self.first_listing().is_some()
            && triples.any(|((one, gap), other)| one == other && gap == Piece::Known(' ') && is_listed(one))
    }

    /// Whether a shell pattern holds an unescaped wildcard.
    pub fn has_wildcards(&self) -> bool {
        glob::has_wildcards(self.coded())
    }
}

impl Hole {
    /// Whether a separator of words may be in it. Only [`Hole::ANY`] is taken to hold blanks.
    pub fn may_split_at(self, separator: char) -> bool {
        if separator.is_ascii_whitespace() { self == Self::ANY } else { self.may_hold(separator) }
    }
}

/// A hole that fails to match one pattern does not thereby match its opposite.
pub(super) fn is_negated(pattern: &str) -> bool {
    pattern.contains("!(")
}
