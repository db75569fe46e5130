//! The programs that walk directories or pass names of files on.
//!
//! Each turns its options into a [`Descent`](crate::fs::walk::Descent); nothing is walked until a rule
//! needs it. What is not understood, or not known, never narrows a descent.

mod alter;
mod archive;
mod copy;
mod diff;
mod fd;
mod filters;
mod find;
mod grep;
mod lines;
mod list;
pub(super) mod names;
pub(super) mod pattern;
pub(super) mod reach;
mod rewrite;
mod rsync;
mod search;
mod tar;
#[cfg(test)]
mod tests;
mod upload;
mod xargs;

pub(super) use alter::remove_trees;
pub(super) use filters::{filtered, has_only, keeps_one_line, only_picks_lines};
pub(super) use lines::fields;
pub(super) use names::{base, directory};
pub(super) use pattern::{Expression, Flavor};

use super::entry::tables;

tables!(grep, search, list, find, alter, copy, diff, xargs, fd, tar, archive, rsync, upload);
