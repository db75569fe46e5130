//! Options that several subcommands share.
//!
//! The structs have plain comments: clap would take a doc comment for the subcommand's description.

use std::path::{self, PathBuf};

use clap::ValueHint;

use super::{Failure, output, process};
use crate::{Context, Error, Policy};

// Where a request is made.
#[derive(Debug, Default, clap::Args)]
pub(crate) struct Place {
    /// The root of the project [default: the git root, else the current directory]
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub workspace: Option<PathBuf>,

    /// Where the request starts, from the workspace [default: --workspace, else the current directory]
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub workdir: Option<PathBuf>,
}

impl Place {
    pub fn context(&self) -> Result<Context, Failure> {
        let start = self.workspace.as_deref().unwrap_or(".".as_ref());
        let start = path::absolute(start).map_err(|error| Failure::in_file(start, error))?;
        let workspace = if self.workspace.is_some() { &start } else { process::workspace_of(&start) };
        let context = process::context(workspace)?;
        Ok(match (&self.workdir, &self.workspace) {
            (Some(workdir), _) => context.with_workdir(workdir),
            (None, Some(_)) => context,
            (None, None) => context.with_workdir(&start),
        })
    }
}

// Which rules apply.
#[derive(Debug, Default, clap::Args)]
pub(crate) struct Policies {
    /// A shellscope.toml, OpenCode config or Claude Code settings file; of several, the strictest wins
    /// [default: the system's, the user's and the workspace's policy]
    #[arg(long = "policy", value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub files: Vec<PathBuf>,
}

pub(crate) const STARTER_NOTE: &str =
    "no policy file was found, so the built-in starter policy applies (`shellscope init` writes one)";

impl Policies {
    /// The policy that the user named or wrote, if there is one.
    pub fn find(&self, _context: &Context) -> Result<Option<Policy>, Error> {
        let layers = self.files.iter().map(Policy::load).collect::<Result<Vec<_>, _>>()?;
        Ok(layers.into_iter().reduce(Policy::and))
    }

    /// The policy in force. If that is the starter policy, standard error says so.
    pub fn load(&self, context: &Context) -> Result<Policy, Error> {
        Ok(self.find(context)?.unwrap_or_else(|| {
            output::tell("note", STARTER_NOTE);
            Policy::starter()
        }))
    }
}
