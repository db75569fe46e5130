//! The guard `secrets` and `show` rules, in a project whose every secret value holds one mark.

#![allow(clippy::unwrap_used, clippy::panic)]

mod cases;
mod hints;
#[cfg(feature = "cli")]
mod hook;
mod project;
mod property;
mod scripts;
mod walks;
