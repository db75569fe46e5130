//! The programs that walk directories or pass names of files on.

use super::entry::{entry, table};

table! {
    "du" => entry("<metadata>...", ""),
}

#[cfg(test)]
pub(super) fn names() -> impl Iterator<Item = &'static str> {
    NAMES.iter().copied()
}
