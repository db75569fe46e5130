//! The programs that do not walk directories, by family.

mod text;

use super::Entry;

pub(super) fn find(name: &str) -> Option<Entry> {
    text::find(name)
}

#[cfg(test)]
pub(super) fn names() -> impl Iterator<Item = &'static str> {
    [text::NAMES].into_iter().flatten().copied()
}
