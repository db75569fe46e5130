//! `shellscope explain`: the verdict drawn on the command, then all that the command would do.

mod draw;
mod steps;

use std::process::ExitCode;

use serde::Serialize;

pub(super) use self::draw::draw;
use self::steps::Steps;
use super::json::{self, Reply};
use super::options::{Place, Policies};
use super::{Outcome, input, output};
use crate::analyze;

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

    /// Print the verdict, the invocations and their files as JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    policies: Policies,

    #[command(flatten)]
    place: Place,
}

#[derive(Serialize)]
struct Explanation<'a> {
    #[serde(flatten)]
    reply: Reply<'a>,
    #[serde(flatten)]
    steps: Steps<'a>,
}

pub(super) fn run(args: &Args) -> Outcome {
    let context = args.place.context()?;
    let policy = args.policies.load(&context)?;
    let input = args.request.input()?;
    let analysis = analyze(input.request(), &context);
    let answer = input.answer(policy.judge(input.request(), &analysis, &context));
    let steps = Steps::new(&analysis, answer.findings());
    output::print(&if args.json {
        json::line(&Explanation { reply: Reply::from(&answer), steps })?
    } else {
        format!("{}{steps}", draw(input.request(), &answer))
    })?;
    Ok(ExitCode::SUCCESS)
}
