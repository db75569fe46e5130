//! `shellscope install` and `uninstall`.

use std::env;
use std::process::ExitCode;

use super::{Failure, Outcome, output, process};
use crate::hosts::Host;
use crate::hosts::install::{self, Registration};

const EXAMPLES: &str = "\
Everything else in the agent's settings stays as it is.

Examples:
  shellscope install claude
  shellscope install opencode --project
  shellscope install gemini --dry-run";

const UNINSTALL_EXAMPLES: &str = "\
Examples:
  shellscope uninstall claude
  shellscope uninstall opencode --project";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    #[command(flatten)]
    target: Target,
}

#[derive(Debug, clap::Args)]
#[command(after_help = UNINSTALL_EXAMPLES)]
pub(super) struct UninstallArgs {
    #[command(flatten)]
    target: Target,
}

#[derive(Debug, clap::Args)]
struct Target {
    /// The agent
    host: Host,

    /// Change this project's settings instead of the user's
    #[arg(long)]
    project: bool,

    /// Show the file as it would be, and change nothing
    #[arg(long)]
    dry_run: bool,
}

pub(super) fn run(Args { target }: &Args) -> Outcome {
    let (mut file, program) = (target.registration()?, install::program()?);
    let text = Some(file.with_hook(&program)?);
    if text == file.text {
        target.report("is already installed in", &file)?;
    } else if target.dry_run {
        return preview(&file, text.as_deref());
    } else {
        file.save(text)?;
        target.report("is now installed in", &file)?;
    }
    output::print(&format!("{} `shellscope doctor` tries the hook.\n", next_step(target.host)))?;
    if let Some(obstacle) = file.obstacle(&program) {
        output::tell("warning", obstacle);
    }
    Ok(ExitCode::SUCCESS)
}

pub(super) fn undo(UninstallArgs { target }: &UninstallArgs) -> Outcome {
    let mut file = target.registration()?;
    let text = file.without_hook(&install::program()?)?;
    if text == file.text {
        target.report("is not installed in", &file)?;
    } else if target.dry_run {
        return preview(&file, text.as_deref());
    } else {
        file.save(text)?;
        target.report("is now removed from", &file)?;
    }
    Ok(ExitCode::SUCCESS)
}

impl Target {
    fn registration(&self) -> Result<Registration, Failure> {
        if self.project {
            return Ok(Registration::of_project(self.host, process::workspace_of(&env::current_dir()?))?);
        }
        Ok(Registration::of_user(self.host)?)
    }

    fn report(&self, state: &str, file: &Registration) -> std::io::Result<()> {
        let path = file.path.to_string_lossy();
        output::print(&format!("The hook for {} {state} {}.\n", self.host, output::escape(&path)))
    }
}

fn preview(file: &Registration, text: Option<&str>) -> Outcome {
    let path = file.path.to_string_lossy();
    let path = output::escape(&path);
    let line = |line: &str| format!("{}\n", output::escape(&line.replace('\t', "    ")));
    output::print(&match text {
        Some(text) => format!("Would write {path}:\n{}", text.lines().map(line).collect::<String>()),
        None => format!("Would remove {path}.\n"),
    })?;
    Ok(ExitCode::SUCCESS)
}

fn next_step(host: Host) -> &'static str {
    match host {
        Host::Codex => "Codex skips a new hook until you trust it: start Codex and approve it under /hooks.",
        _ => "It holds from the agent's next session on.",
    }
}
