//! The subcommands that are not about hosts, through the built program.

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
mod formats;
mod init;
mod lint;
mod manual;
mod project;
mod replay;
mod test;
#[path = "../support/workspace.rs"]
mod workspace;
