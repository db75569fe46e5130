//! Options that several subcommands share.
//!
//! The structs have plain comments: clap would take a doc comment for the subcommand's description.

use std::path::{self, PathBuf};

use clap::ValueHint;
use shellscope::{Context, Dialect, Error, Policies, Policy};

use crate::failure::Failure;
use crate::hosts::scope;
use crate::{output, process};

// Where a request is made.
#[derive(Debug, Default, clap::Args)]
pub(crate) struct LocationArgs {
    /// The root of the project [default: the git root, else the current directory]
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub workspace: Option<PathBuf>,

    /// Where the request starts, from the workspace [default: --workspace, else the current directory]
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub workdir: Option<PathBuf>,

    /// The shell that runs commands
    #[arg(long, value_enum, default_value_t)]
    pub shell: Shell,
}

#[derive(Debug, Clone, Copy, Default, clap::ValueEnum)]
pub(crate) enum Shell {
    #[default]
    Bash,
    Zsh,
}

impl LocationArgs {
    pub fn context(&self) -> Result<Context, Failure> {
        let start = self.workspace.as_deref().unwrap_or(".".as_ref());
        let start = path::absolute(start).map_err(|error| Failure::in_file(start, error))?;
        let workspace = if self.workspace.is_some() { &start } else { process::workspace_of(&start) };
        let context = process::context(workspace)?.with_dialect(match self.shell {
            Shell::Bash => Dialect::Bash,
            Shell::Zsh => Dialect::Zsh,
        });
        Ok(match (&self.workdir, &self.workspace) {
            (Some(workdir), _) => context.with_workdir(workdir),
            (None, Some(_)) => context,
            (None, None) => context.with_workdir(&start),
        })
    }
}

// The workspace, for a subcommand that takes no request.
#[derive(Debug, clap::Args)]
pub(crate) struct WorkspaceArgs {
    /// The root of the project [default: the git root, else the current directory]
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    workspace: Option<PathBuf>,
}

impl WorkspaceArgs {
    /// A context that works in `--workspace`, else in the current directory, whose policies hold too.
    pub fn context(&self) -> Result<Context, Failure> {
        LocationArgs { workspace: self.workspace.clone(), ..LocationArgs::default() }.context()
    }
}

// Which rules apply.
#[derive(Debug, Default, clap::Args)]
pub(crate) struct PolicyArgs {
    /// A shellscope.toml, OpenCode config or Claude Code settings file; of several, the strictest wins
    /// [default: the system's, the user's and the workspace's policy]
    #[arg(long = "policy", value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub files: Vec<PathBuf>,
}

pub(crate) const STARTER_NOTE: &str =
    "no policy file was found, so the built-in starter policy applies (`shellscope init` writes one)";

impl PolicyArgs {
    /// All that the policy files in force hold. If there are none, standard error says so.
    pub fn read(&self, context: &Context) -> Result<Policies, Error> {
        let found = scope::policies(&self.files, context)?;
        if found.is_starter() {
            output::tell("note", STARTER_NOTE);
        }
        Ok(found)
    }

    /// The policy in force.
    pub fn load(&self, context: &Context) -> Result<Policy, Error> {
        self.read(context).map(Policies::into_policy)
    }
}
