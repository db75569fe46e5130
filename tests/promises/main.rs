//! What was released keeps working. The folder of each version holds files that it wrote: never edit them.
#![allow(clippy::unwrap_used, reason = "a test")]

mod library;
#[cfg(feature = "cli")]
mod program;

const WRITTEN: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/promises/0.1.0");
