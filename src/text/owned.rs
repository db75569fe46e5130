//! [`TextBuf`], and the ways to build one.

use std::borrow::{Borrow, Cow};
use std::fmt;
use std::ops::{Add, Deref};
use std::sync::Arc;

use super::{Piece, Text};

/// Like `format!`, for a [`TextBuf`].
macro_rules! text {
    ($($format:tt)*) => {
        $crate::text::TextBuf::from(format!($($format)*))
    };
}
pub(crate) use text;

/// Text with holes, owned. It is to [`Text`] what `String` is to `str`.
#[derive(Clone, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct TextBuf(String);

impl TextBuf {
    pub fn with_capacity(size: usize) -> Self {
        Self(String::with_capacity(size))
    }

    /// Keeps its start, as far as [`Text::size`] once said.
    pub fn truncate(&mut self, size: usize) {
        self.0.truncate(size);
    }

    pub fn join<T: AsRef<Text>>(parts: impl IntoIterator<Item = T>, separator: impl AsRef<Text>) -> Self {
        let mut joined = Self::default();
        for (index, part) in parts.into_iter().enumerate() {
            joined.extend((index > 0).then_some(separator.as_ref()));
            joined.push(part);
        }
        joined
    }

    pub fn push(&mut self, text: impl AsRef<Text>) {
        self.0.push_str(text.as_ref().coded());
    }

    pub fn push_piece(&mut self, piece: Piece) {
        self.0.push(piece.code());
    }

    pub fn into_coded(self) -> String {
        self.0
    }
}

impl Deref for TextBuf {
    type Target = Text;

    fn deref(&self) -> &Text {
        Text::new(&self.0)
    }
}

impl AsRef<Text> for TextBuf {
    fn as_ref(&self) -> &Text {
        self
    }
}

impl Borrow<Text> for TextBuf {
    fn borrow(&self) -> &Text {
        self
    }
}

impl ToOwned for Text {
    type Owned = TextBuf;

    fn to_owned(&self) -> TextBuf {
        TextBuf(self.coded().to_owned())
    }
}

/// From a coded string, as for [`Text::new`].
impl From<String> for TextBuf {
    fn from(coded: String) -> Self {
        Self(coded)
    }
}

impl From<&str> for TextBuf {
    fn from(coded: &str) -> Self {
        Self(coded.to_owned())
    }
}

impl From<&Text> for TextBuf {
    fn from(text: &Text) -> Self {
        text.to_owned()
    }
}

impl<'a> From<&'a Text> for Cow<'a, Text> {
    fn from(text: &'a Text) -> Self {
        Self::Borrowed(text)
    }
}

impl From<TextBuf> for Cow<'_, Text> {
    fn from(text: TextBuf) -> Self {
        Self::Owned(text)
    }
}

impl<T: AsRef<Text>> Add<T> for TextBuf {
    type Output = Self;

    fn add(mut self, more: T) -> Self {
        self.push(more);
        self
    }
}

impl<T: AsRef<Text>> Extend<T> for TextBuf {
    fn extend<I: IntoIterator<Item = T>>(&mut self, parts: I) {
        parts.into_iter().for_each(|part| self.push(part));
    }
}

impl<T: AsRef<Text>> FromIterator<T> for TextBuf {
    fn from_iter<I: IntoIterator<Item = T>>(parts: I) -> Self {
        parts.into_iter().fold(Self::default(), Add::add)
    }
}

impl FromIterator<Piece> for TextBuf {
    fn from_iter<I: IntoIterator<Item = Piece>>(pieces: I) -> Self {
        Self(pieces.into_iter().map(Piece::code).collect())
    }
}

impl PartialEq<str> for TextBuf {
    fn eq(&self, other: &str) -> bool {
        self.0 == other
    }
}

impl PartialEq<&str> for TextBuf {
    fn eq(&self, other: &&str) -> bool {
        self.0 == *other
    }
}

impl PartialEq<Text> for TextBuf {
    fn eq(&self, other: &Text) -> bool {
        **self == *other
    }
}

impl PartialEq<&Text> for TextBuf {
    fn eq(&self, other: &&Text) -> bool {
        **self == **other
    }
}

impl fmt::Display for TextBuf {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&**self, f)
    }
}

impl fmt::Debug for TextBuf {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&**self, f)
    }
}

/// Text with holes that is cheap to clone.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct SharedText(Arc<str>);

impl Deref for SharedText {
    type Target = Text;

    fn deref(&self) -> &Text {
        Text::new(&self.0)
    }
}

impl AsRef<Text> for SharedText {
    fn as_ref(&self) -> &Text {
        self
    }
}

impl fmt::Display for SharedText {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&**self, f)
    }
}

impl From<&Text> for SharedText {
    fn from(text: &Text) -> Self {
        Self(text.coded().into())
    }
}

impl From<&str> for SharedText {
    fn from(coded: &str) -> Self {
        Self(coded.into())
    }
}

impl From<TextBuf> for SharedText {
    fn from(text: TextBuf) -> Self {
        Self(text.0.into())
    }
}
