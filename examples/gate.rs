//! Runs a command in bash, but only if the policy lets it.
//!
//! ```text
//! cargo run --example gate -- 'ls src' [POLICY]
//! cargo run --example gate -- 'cd ~/.ssh && cat id_ed25519'
//! ```

use std::error::Error;
use std::process::{Command, ExitCode};
use std::{env, io};

use shellscope::{Context, Decision, Policy, Request};

/// What a shell exits with for a command that it may not run.
const REFUSED: u8 = 126;

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let mut arguments = env::args().skip(1);
    let command = arguments.next().ok_or("usage: gate COMMAND [POLICY]")?;
    let policy = arguments.next().map_or_else(|| Ok(Policy::starter()), Policy::load)?;
    let context = Context::new(env::current_dir()?)?.with_variable("HOME", env::var("HOME")?);

    let verdict = policy.check(Request::Command(&command), &context);
    for finding in verdict.findings().iter().filter(|finding| finding.decision() != Decision::Allow) {
        // A finding quotes the command, which may hold control characters.
        eprintln!("{}: {}", finding.decision(), finding.to_string().escape_debug());
    }
    let may_run = match verdict.decision() {
        Decision::Allow => true,
        Decision::Ask => user_agrees()?,
        Decision::Deny => false,
    };
    if !may_run {
        return Ok(ExitCode::from(REFUSED));
    }
    let status = Command::new("bash").args(["-c", "--", &command]).status()?;
    Ok(status.code().and_then(|code| u8::try_from(code).ok()).map_or(ExitCode::FAILURE, ExitCode::from))
}

fn user_agrees() -> io::Result<bool> {
    eprint!("Run it? [y/N] ");
    let mut reply = String::new();
    io::stdin().read_line(&mut reply)?;
    Ok(reply.trim().eq_ignore_ascii_case("y"))
}
