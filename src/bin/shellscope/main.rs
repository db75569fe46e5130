//! The `shellscope` program: a client of the library's public API like any other.
//!
//! `cli` has the subcommands, and uses `hosts`, which has the agents' protocols and settings. Both use
//! the small modules beside them.

mod cli;
mod failure;
mod hosts;
mod output;
mod process;
mod watchdog;

fn main() -> std::process::ExitCode {
    cli::run()
}
