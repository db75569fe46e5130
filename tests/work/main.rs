//! Losses and undo, against the real shell and the real git in temporary trees.

#![allow(clippy::unwrap_used, clippy::panic)]

mod cases;
#[cfg(feature = "cli")]
mod hook;
mod property;
mod rules;
mod scene;
mod undo;
