//! `shellscope replay`: what a policy would have done to past requests. It never runs them.

mod approval;
mod files;
mod queue;
mod records;
mod report;
mod tally;
mod transcript;

use std::num::NonZero;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::{Mutex, PoisonError};
use std::{panic, thread};

use clap::ValueHint;
use shellscope::{Level, Policy};

use self::queue::Queue;
use self::report::Report;
use self::tally::Tally;
use super::options::{LocationArgs, PolicyArgs};
use crate::failure::{Failure, Outcome};
use crate::output;

const EXAMPLES: &str = "\
Requests are judged against the disk as it is today.
Exit status: 0 whatever the verdicts, 2 for an error.

Examples:
  shellscope replay ~/.claude/projects ~/.codex/sessions
  shellscope replay --policy new.toml --against shellscope.toml log.jsonl
  shellscope replay --json requests.jsonl";

/// As much as the main thread has, where `check` does the same work.
const STACK_BYTES: usize = 8 << 20;

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// Request lines, our log, Claude Code or Codex transcripts, or folders of them; `-` is standard input
    #[arg(required = true, value_name = "FILE", value_hint = ValueHint::AnyPath)]
    paths: Vec<PathBuf>,

    /// Show only the verdicts that differ from those of this older policy
    #[arg(long, value_name = "OLD", value_hint = ValueHint::FilePath)]
    against: Vec<PathBuf>,

    /// Show every group and more samples, instead of one screen
    #[arg(long)]
    all: bool,

    /// Print the whole report as JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    policies: PolicyArgs,

    #[command(flatten)]
    location: LocationArgs,
}

pub(super) fn run(args: &Args) -> Outcome {
    let context = args.location.context()?;
    let policy = args.policies.load(&context)?.enforcing().approving(Level::Project);
    let old = PolicyArgs { files: args.against.clone() };
    let old = (!old.files.is_empty()).then(|| old.load(&context)).transpose()?.map(Policy::enforcing);

    let queue =
        Mutex::new(Queue::new(files::below(&args.paths)?, context, args.location.workspace.is_some()));
    let tally = judge_on_all_cores(&queue, &policy, old.as_ref())?;
    let damaged = queue.into_inner().unwrap_or_else(PoisonError::into_inner).finish();

    let report = Report::new(&tally, &damaged, old.is_some());
    if let (0, Some(first)) = (report.requests, damaged.samples.first()) {
        return Err(Failure::new(format!("found no request; {first}")));
    }
    output::print(&if args.json { output::json_line(&report)? } else { report.to_text(args.all) })?;
    Ok(ExitCode::SUCCESS)
}

fn judge_on_all_cores(queue: &Mutex<Queue>, policy: &Policy, old: Option<&Policy>) -> Result<Tally, Failure> {
    let work = || {
        let mut tally = Tally::default();
        loop {
            let batch = queue.lock().unwrap_or_else(PoisonError::into_inner).next_batch();
            if batch.is_empty() {
                return tally;
            }
            batch.iter().for_each(|job| tally.judge(job, policy, old));
        }
    };
    thread::scope(|scope| {
        let cores = thread::available_parallelism().map_or(1, NonZero::get);
        let spawn = |_| thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
        let workers = (0..cores).map(spawn).collect::<Result<Vec<_>, _>>()?;
        let tallies =
            workers.into_iter().map(|worker| worker.join().unwrap_or_else(|it| panic::resume_unwind(it)));
        Ok(tallies.fold(Tally::default(), Tally::merge))
    })
}
