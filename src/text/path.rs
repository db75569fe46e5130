//! Text that spells a path. Nothing here resolves one.

use std::borrow::Cow;
use std::ffi::OsStr;
use std::path::Path;

use super::{Hole, Piece, Text, TextBuf, unknown};

impl Text {
    /// A name from the system. Bytes that are not UTF-8 become unknown.
    pub fn from_os(name: &(impl AsRef<OsStr> + ?Sized)) -> Cow<'_, Self> {
        match name.as_ref().to_string_lossy() {
            Cow::Borrowed(name) if unknown::is_known(name) => Cow::Borrowed(Self::new(name)),
            name => {
                let is_odd = |c: char| c == char::REPLACEMENT_CHARACTER || unknown::is_mark(c);
                Cow::Owned(name.replace(is_odd, Self::NAME.coded()).into())
            }
        }
    }

    /// For the system, which finds nothing under a path with holes.
    pub fn as_path(&self) -> &Path {
        Path::new(self.coded())
    }

    /// A directory's path, ready for a name to be added.
    pub fn with_slash(&self) -> Cow<'_, Self> {
        if self.is_surely_empty() || self.ends_with('/') {
            self.into()
        } else {
            (self.to_owned() + "/").into()
        }
    }

    /// Whether a word is unknown at a place where a dash would make it an option. A number or a hash spells
    /// no option that acts, but it may be missing. The names of a listing are for the caller to look at.
    pub fn may_be_option(&self) -> bool {
        let is_number = |piece: &Piece| matches!(piece, Piece::Unknown(Hole::NUMBER | Hole::HEX));
        match self.pieces().find(|piece| !is_number(piece)) {
            Some(Piece::Unknown(hole)) => hole.listing().is_none(),
            Some(Piece::Known(first)) => first == '-' && !self.starts_with('-'),
            None => false,
        }
    }

    /// `path` as seen from this directory.
    pub fn join_path(&self, path: impl AsRef<Self>) -> TextBuf {
        let path = path.as_ref();
        if path.starts_with('/') || self.is_surely_empty() {
            return path.to_owned();
        }
        self.to_owned() + if self.ends_with('/') || path.is_surely_empty() { "" } else { "/" } + path
    }

    /// The last component as spelled, without trailing slashes.
    pub fn base_name(&self) -> &Self {
        self.trim_end_matches('/').after_last('/')
    }

    /// Whether it is shaped like a path, and not like prose, a pattern or a URL.
    pub fn looks_like_path(&self) -> bool {
        (self.contains('/') || self.starts_with('.'))
            && !self.contains("://")
            && !self.contains([' ', '\n', '*', '\\', '(', '|'])
    }

    /// Whether it names `/dev/null`, a terminal or an open descriptor, which are no files.
    pub fn is_stream(&self) -> bool {
        self.strip_prefix("/dev/").and_then(Self::known).is_some_and(|name| {
            matches!(name, "null" | "zero" | "tty" | "stdin" | "stdout" | "stderr")
                || name.strip_prefix("fd/").is_some_and(|number| number.parse::<u32>().is_ok())
        })
    }
}
