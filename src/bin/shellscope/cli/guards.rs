//! `shellscope guards`: the built-in rules, as the policy files that they are.

use std::process::ExitCode;

use shellscope::Guard;

use crate::failure::Outcome;
use crate::output;

const EXAMPLES: &str = "\
A policy turns guards on with `guards = [\"secrets\", \"work\"]`. `shellscope doctor` shows which hold.

Examples:
  shellscope guards
  shellscope guards secrets";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// Print this guard's rules and tests
    name: Option<Guard>,
}

pub(super) fn run(args: &Args) -> Outcome {
    let list = || Guard::all().map(|guard| format!("{guard:<8} {}\n", summary(guard))).collect();
    output::print(&args.name.map_or_else(list, |guard| guard.text().to_owned()))?;
    Ok(ExitCode::SUCCESS)
}

/// The first sentence of its file, after its name.
fn summary(guard: Guard) -> String {
    let comment: Vec<_> = guard.text().lines().map_while(|line| line.strip_prefix("# ")).collect();
    let comment = comment.join(" ");
    let text = comment.split_once("`: ").map_or(comment.as_str(), |(_, text)| text);
    text.split(". ").next().unwrap_or_default().trim_end_matches('.').to_owned()
}
