//! The parts of a text that are known only at run time.

use super::{NamePart, TextBuf, unknown};

/// Text of a certain shape.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Hole(pub(super) char);

/// One step through a text.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Piece {
    Known(char),
    Unknown(Hole),
}

impl Piece {
    pub(super) fn new(c: char) -> Self {
        if unknown::is_mark(c) { Self::Unknown(Hole(c)) } else { Self::Known(c) }
    }

    pub(super) fn code(self) -> char {
        match self {
            Self::Known(c) | Self::Unknown(Hole(c)) => c,
        }
    }
}

impl Hole {
    /// Any text, even none.
    pub const ANY: Self = Self(unknown::ANY);
    /// Any text, even none, that stays one word: a path, or a variable of the user's environment.
    pub const PATH: Self = Self(unknown::PATH);
    /// One word without a slash, or none.
    pub const NAME: Self = Self(unknown::NAME);
    /// Letters, digits, `_` and `-`.
    pub const LETTERS: Self = Self(unknown::LETTERS);
    /// Hexadecimal digits and `-`: a hash or a UUID.
    pub const HEX: Self = Self(unknown::HEX);
    /// Digits and `-`.
    pub const NUMBER: Self = Self(unknown::NUMBER);

    /// One of the files of a listing; see `Disk::add_listing`.
    pub fn listed(listing: usize, part: NamePart) -> Self {
        Self(unknown::listed(listing, part))
    }

    pub fn listing(self) -> Option<(usize, NamePart)> {
        unknown::listing_of(self.0)
    }

    pub fn may_hold(self, c: char) -> bool {
        unknown::may_hold(self.0, c)
    }

    /// Whether it may hold a slash, and so lead anywhere.
    pub fn may_leave(self) -> bool {
        self.may_hold('/')
    }

    pub fn may_be_empty(self) -> bool {
        matches!(self, Self::ANY | Self::PATH | Self::NAME)
    }

    pub fn to_text(self) -> TextBuf {
        [Piece::Unknown(self)].into_iter().collect()
    }
}
