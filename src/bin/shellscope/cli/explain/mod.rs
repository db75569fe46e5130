//! `shellscope explain`: the verdict drawn on the command, then all that the command would do.

mod draw;
mod steps;

use std::process::ExitCode;

use serde::Serialize;

pub(super) use self::draw::draw;

use shellscope::analyze;

use self::steps::Steps;
use super::input;
use super::input::Answer;
use super::options::{LocationArgs, PolicyArgs};
use crate::failure::Outcome;
use crate::output;

const EXAMPLES: &str = "\
Exit status: 0 whatever the verdict, 2 for an error.

Examples:
  shellscope explain 'cd ~/.ssh && cat id_ed25519'
  shellscope explain --workdir src 'grep -r TOKEN ..'
  shellscope explain --policy .claude/settings.json --read .env";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    #[command(flatten)]
    request: input::Args,

    /// Print the verdict, the invocations, their files and all effects as JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    policies: PolicyArgs,

    #[command(flatten)]
    location: LocationArgs,
}

#[derive(Serialize)]
struct Explanation<'a> {
    #[serde(flatten)]
    answer: &'a Answer,
    #[serde(flatten)]
    steps: Steps<'a>,
}

pub(super) fn run(args: &Args) -> Outcome {
    let context = args.location.context()?;
    let policy = args.policies.load(&context)?;
    let input = args.request.input()?;
    let analysis = analyze(input.request(), &context);
    let answer = input.answer(policy.judge(input.request(), &analysis, &context));
    let steps = Steps::new(&analysis, &answer.verdict);
    output::print(&if args.json {
        output::json_line(&Explanation { answer: &answer, steps })?
    } else {
        format!("{}{steps}", draw(input.request(), &answer))
    })?;
    Ok(ExitCode::SUCCESS)
}
