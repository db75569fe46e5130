//! `shellscope hook`: the answer to a host's tool call.
//!
//! Exit status 2 with text on standard error is the one failure that blocks the call in every host,
//! so every failure must end that way.

use std::fmt::Display;
use std::io::{self, Write};
use std::process::{self, ExitCode};
use std::sync::atomic::{AtomicBool, Ordering};
use std::{env, panic, thread};

use super::options::Policies;
use super::{Failure, Outcome, output};
use crate::hosts::Host;
use crate::hosts::call::Call;
use crate::hosts::log::{self, Entry};
use crate::hosts::scope::Scope;
use crate::hosts::stop::Stop;
use crate::limits::HOOK_TIME;

const EXAMPLES: &str = r#"Reads the host's JSON payload from standard input. Prints nothing unless a rule stops the call.
Exit status: 0, or 2 when the call is blocked because it could not be judged.

Examples:
  echo '{"cwd": "/ws", "tool_name": "Bash", "tool_input": {"command": "cat .env"}}' | shellscope hook claude
  shellscope hook codex --policy team.toml < payload.json"#;

/// Once the host has its answer, nothing that goes wrong may change it.
static ANSWERED: AtomicBool = AtomicBool::new(false);

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// The agent that calls
    host: Host,

    #[command(flatten)]
    policies: Policies,
}

pub(super) fn run(args: &Args) -> Outcome {
    match fail_closed().map_err(Failure::from).and_then(|()| answer(args)) {
        Ok(()) => Ok(ExitCode::SUCCESS),
        Err(failure) => block(failure),
    }
}

/// Makes a panic or a hang block the call.
fn fail_closed() -> io::Result<()> {
    panic::set_hook(Box::new(|panic| block(panic)));
    let watchdog = || {
        thread::sleep(HOOK_TIME);
        block(format_args!("no answer within the limit of {} s", HOOK_TIME.as_secs()))
    };
    thread::Builder::new().stack_size(64 << 10).spawn(watchdog).map(drop)
}

fn block(cause: impl Display) -> ! {
    if ANSWERED.load(Ordering::SeqCst) {
        process::exit(0);
    }
    output::tell("shellscope blocks this call", cause);
    process::exit(2)
}

fn answer(args: &Args) -> Result<(), Failure> {
    let home = env::var("HOME").ok();
    let Some(call) = Call::read(args.host, io::stdin().lock(), home.as_deref())? else { return Ok(()) };
    // The process is about to end, so freeing the rules would be wasted time.
    let scopes = Scope::of(&call, &args.policies.files)?.leak();
    let stop_of = |action| Stop::strictest(scopes.iter().filter_map(|scope| scope.stop(&call, action)));
    let stops: Vec<_> = call.actions.iter().map(stop_of).collect();
    if let Some(stop) = Stop::strictest(stops.iter().flatten()) {
        // A closed pipe counts: a stop that is not delivered must still block.
        writeln!(io::stdout(), "{}", stop.reply(&call))?;
    }
    ANSWERED.store(true, Ordering::SeqCst);

    if let Some(Scope { context, policies }) = scopes.first()
        && let Some(log) = &policies.log
    {
        let entries = call.actions.iter().zip(&stops);
        let workspace = &context.workspace.path;
        // `doctor` reports a log that cannot be written; a host may take any output here for an error.
        log::append(log, entries.map(|(action, stop)| Entry::new(&call, workspace, action, stop.as_ref())))
            .ok();
    }
    Ok(())
}
