//! The programs that walk directories or pass names of files on.
//!
//! Each turns its options into a [`Descent`](crate::path::walk::Descent); nothing is walked until a rule
//! needs it. What is not understood, or not known, never narrows a descent.

mod alter;
mod archive;
mod copy;
mod diff;
mod fd;
mod filters;
mod find;
mod git;
mod grep;
mod list;
mod names;
mod pattern;
mod reach;
mod rsync;
mod search;
mod tar;
#[cfg(test)]
mod tests;
mod xargs;

pub(super) use filters::filtered;

use super::Entry;

macro_rules! tables {
    ($($module:ident)*) => {
        pub(super) fn find(name: &str) -> Option<Entry> {
            None$(.or_else(|| $module::find(name)))*
        }

        #[cfg(test)]
        pub(super) fn names() -> impl Iterator<Item = &'static str> {
            [$($module::NAMES),*].into_iter().flatten().copied()
        }
    };
}

tables!(grep search list find git alter copy diff xargs fd tar archive rsync);
