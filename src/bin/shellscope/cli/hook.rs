//! `shellscope hook`: the answer to a host's tool call.

use std::io::{self, Write};
use std::process::ExitCode;

use super::options::PolicyArgs;
use crate::failure::{Failure, Outcome};
use crate::hosts::call::ToolCall;
use crate::hosts::ruling::{self, Judged, Ruling};
use crate::hosts::scope::Scope;
use crate::hosts::{Host, log};
use crate::watchdog;

const EXAMPLES: &str = r#"Reads the host's JSON payload from standard input. Prints nothing to leave the call to the host.
Exit status: 0, or 2 when the call is blocked because it could not be judged.

Examples:
  echo '{"cwd": "/ws", "tool_name": "Bash", "tool_input": {"command": "cat .env"}}' | shellscope hook claude
  shellscope hook codex --policy team.toml < payload.json"#;

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// The agent that calls
    host: &'static Host,

    #[command(flatten)]
    policies: PolicyArgs,
}

pub(super) fn run(args: &Args) -> Outcome {
    match watchdog::start().map_err(Failure::from).and_then(|()| answer(args)) {
        Ok(()) => Ok(ExitCode::SUCCESS),
        Err(failure) => watchdog::block(failure),
    }
}

fn answer(args: &Args) -> Result<(), Failure> {
    let Some(call) = ToolCall::read(args.host, io::stdin().lock())? else {
        return send(ruling::pass(args.host));
    };
    // The process is about to end, so freeing the rules would be wasted time.
    let scopes = Scope::of(&call, &args.policies.files)?.leak();
    let actions: Vec<_> = call.actions.iter().map(|action| Judged::new(action, &call, scopes)).collect();
    send(Ruling::on(&call, &actions).reply(&call))?;

    if let Some(Scope { context, policies }) = scopes.first()
        && let Some(log) = policies.log()
    {
        // `doctor` reports a log that cannot be written; a host may take any output here for an error.
        log::append(log, &call, context.workspace(), &actions).ok();
    }
    Ok(())
}

/// A closed pipe counts: a stop that is not delivered must still block.
fn send(reply: Option<String>) -> Result<(), Failure> {
    reply.map_or(Ok(()), |reply| writeln!(io::stdout(), "{reply}"))?;
    watchdog::answered();
    Ok(())
}
