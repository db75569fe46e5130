//! `shellscope init`: writes the starter policy, for the user to edit.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::Path;
use std::process::ExitCode;

use shellscope::Policy;

use super::options::WorkspaceArgs;
use crate::failure::{Failure, Outcome};
use crate::output;
use crate::process;

const EXAMPLES: &str = "\
It never overwrites a file. Exit status: 0, or 2 for an error.

Examples:
  shellscope init           # shellscope.toml, for this project
  shellscope init --user    # for all projects; none of them can loosen it";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// Write the user's policy instead of the workspace's
    #[arg(long, conflicts_with = "workspace")]
    user: bool,

    #[command(flatten)]
    root: WorkspaceArgs,
}

pub(super) fn run(args: &Args) -> Outcome {
    let context = args.root.context()?;
    let discovery = process::discovery(&context);
    let file = if args.user {
        let file =
            discovery.user_policy().ok_or_else(|| Failure::new("set HOME or XDG_CONFIG_HOME first"))?;
        file.parent().map_or(Ok(()), fs::create_dir_all).map_err(|error| Failure::in_file(&file, error))?;
        file
    } else {
        discovery.workspace_policy()
    };
    write_new(&file).map_err(|error| match error.kind() {
        ErrorKind::AlreadyExists => Failure::in_file(&file, "exists already; edit it, or remove it first"),
        _ => Failure::in_file(&file, error),
    })?;
    output::print(&format!(
        "Wrote {}\nEdit it, check it with `shellscope lint` and `shellscope test`, \
         and put it to work with `shellscope install`.\n",
        output::escape(&file.to_string_lossy())
    ))?;
    Ok(ExitCode::SUCCESS)
}

/// Leaves no half-written file, which would be in force with rules missing.
fn write_new(file: &Path) -> io::Result<()> {
    File::create_new(file)?
        .write_all(Policy::STARTER_TEXT.as_bytes())
        .inspect_err(|_| drop(fs::remove_file(file)))
}
