//! `shellscope check`: the verdict, for scripts and programs.

use std::io::{self, Write};
use std::process::ExitCode;

use shellscope::{Context, Decision, Policy};

use super::input::{self, Answer};
use super::lines::{Damage, InputLine, Lines, RequestLine};
use super::options::{LocationArgs, PolicyArgs};
use crate::failure::Outcome;
use crate::output;

const EXAMPLES: &str = r#"Exit status: 0 allow, 1 deny, 3 ask, 2 error. With --batch: 0, or 2 for an error.

Examples:
  shellscope check 'cd secret && cat key.txt'
  shellscope check --json --edit src/main.rs
  shellscope check --policy opencode.json - < script.sh
  echo '{"command": "ls", "workdir": "src"}' | shellscope check --batch"#;

/// The most characters of one finding.
const WIDTH: usize = 600;

#[derive(Debug, clap::Args)]
#[group(skip)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    #[command(flatten)]
    request: input::Args,

    /// Answer JSON requests from standard input, one a line
    #[arg(long, group = "request")]
    batch: bool,

    /// Print the verdict as JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    policies: PolicyArgs,

    #[command(flatten)]
    location: LocationArgs,
}

pub(super) fn run(args: &Args) -> Outcome {
    let context = args.location.context()?;
    let policy = args.policies.load(&context)?;
    if args.batch {
        return batch(&policy, &context);
    }
    let answer = args.request.input()?.check(&policy, &context);
    output::print(&if args.json { output::json_line(&answer)? } else { summary(&answer) })?;
    Ok(ExitCode::from(match answer.decision() {
        Decision::Allow => 0,
        Decision::Deny => 1,
        Decision::Ask => 3,
    }))
}

/// `allow`, or a line for each reason to stop, strictest first. Then what is only observed.
fn summary(answer: &Answer) -> String {
    let allow = (answer.decision() == Decision::Allow).then(|| "allow".to_owned());
    let stops = answer.stops().map(|finding| format!("{}: {finding}", finding.decision()));
    let errors = answer.error.iter().map(|error| format!("ask: {error}"));
    let observed = answer.verdict.observed().iter().map(|it| format!("observed {}: {it}", it.decision()));
    let lines = allow.into_iter().chain(stops).chain(errors).chain(observed);
    output::distinct(lines.map(|line| output::shorten(&line, WIDTH) + "\n")).collect()
}

fn batch(policy: &Policy, context: &Context) -> Outcome {
    let mut lines = Lines::new(io::stdin().lock());
    let mut out = io::stdout().lock();
    while let Some(line) = lines.next()? {
        let answer = check_line(&line, policy, context).unwrap_or_else(Answer::unreadable);
        out.write_all(output::json_line(&answer)?.as_bytes())?;
        out.flush()?;
    }
    Ok(ExitCode::SUCCESS)
}

fn check_line(line: &InputLine, policy: &Policy, context: &Context) -> Result<Answer, Damage> {
    Ok(match line.parse::<RequestLine>()?.into_parts()? {
        (input, Some(workdir)) => input.check(policy, &context.clone().with_workdir(workdir)),
        (input, None) => input.check(policy, context),
    })
}
