//! `check`, `explain`, `aliases`, `replay` and the manual, through the built program.

#![cfg(feature = "cli")]
#![allow(clippy::unwrap_used)]

/// Compares with the snapshot that is named after the test.
macro_rules! snapshot {
    ($text:expr) => {
        insta::with_settings!({snapshot_path => "../../snapshots", omit_expression => true}, {
            insta::assert_snapshot!($text)
        })
    };
}

mod aliases;
mod batch;
mod check;
mod explain;
mod manual;
mod project;
mod replay;
#[path = "../support/workspace.rs"]
mod workspace;
