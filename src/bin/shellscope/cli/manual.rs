//! `shellscope completions` and `shellscope man`, both made from the definition of the command line.

use std::fs;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, ValueHint};
use clap_complete::Shell;
use clap_mangen::Man;

use super::Cli;
use crate::failure::{Failure, Outcome};
use crate::output;

const COMPLETIONS_EXAMPLES: &str = "\
Examples:
  shellscope completions bash > ~/.local/share/bash-completion/completions/shellscope
  shellscope completions zsh > ~/.zfunc/_shellscope
  shellscope completions fish > ~/.config/fish/completions/shellscope.fish";

const MAN_EXAMPLES: &str = "\
Examples:
  shellscope man | man -l -
  shellscope man --into ~/.local/share/man/man1";

#[derive(Debug, clap::Args)]
#[command(after_help = COMPLETIONS_EXAMPLES)]
pub(super) struct CompletionsArgs {
    /// The shell that is to complete
    shell: Shell,
}

#[derive(Debug, clap::Args)]
#[command(after_help = MAN_EXAMPLES)]
pub(super) struct ManArgs {
    /// Write it, and a page for each subcommand, into this folder
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    into: Option<PathBuf>,
}

pub(super) fn completions(args: &CompletionsArgs) -> Outcome {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut definition(), "shellscope", &mut script);
    output::print(&String::from_utf8_lossy(&script))?;
    Ok(ExitCode::SUCCESS)
}

pub(super) fn man(args: &ManArgs) -> Outcome {
    if let Some(folder) = &args.into {
        let written =
            fs::create_dir_all(folder).and_then(|()| clap_mangen::generate_to(definition(), folder));
        written.map_err(|error| Failure::in_file(folder, error))?;
    } else {
        let mut page = Vec::new();
        Man::new(definition()).render(&mut page)?;
        output::print(&String::from_utf8_lossy(&page))?;
    }
    Ok(ExitCode::SUCCESS)
}

/// The whole command line, with the options that a normal run defers.
fn definition() -> clap::Command {
    let mut command = Cli::command().disable_help_subcommand(true);
    command.build();
    command
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_subcommand_is_well_defined_and_has_examples() {
        let definition = super::definition();
        for command in definition.get_subcommands() {
            let examples = command.get_after_help().map(ToString::to_string).unwrap_or_default();
            assert!(examples.contains(&format!("shellscope {}", command.get_name())), "{command}");
        }
        definition.debug_assert();
    }
}
