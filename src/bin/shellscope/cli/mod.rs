//! The command line.
//!
//! A subcommand is a variant of `Verb` and a file with its `Args` and its `run`.

mod aliases;
mod approval_setting;
mod check;
mod doctor;
mod excerpt;
mod explain;
mod guards;
mod hook;
mod init;
mod input;
mod install;
mod lines;
mod lint;
mod manual;
mod options;
mod replay;
mod test;
mod undo;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::failure::Failure;

/// Decides whether a coding agent may run a bash command or open a file.
///
/// It works out what the text would do, without running it, and judges that by your rules. It is not
/// a sandbox: what a program does on its own is out of its sight.
#[derive(Parser)]
#[command(name = "shellscope", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    verb: Verb,
}

const EXAMPLES: &str = "\
Examples:
  shellscope explain 'cd ~/.ssh && cat id_ed25519'
  shellscope init
  shellscope install";

// Deferred, so that a run builds the options of its own subcommand only.
#[derive(Subcommand)]
#[command(defer = true)]
enum Verb {
    /// Judge a command or a file: allow, ask or deny
    Check(check::Args),
    /// Draw the verdict on the command, with each invocation's directory and files
    Explain(explain::Args),
    /// List the spellings of each invocation or path that rules are matched against
    Aliases(aliases::Args),
    /// Bring back the work that the hook saved before a command destroyed it
    Undo(undo::Args),
    /// Write a commented starter policy
    Init(init::Args),
    /// List the guards, or print the rules of one
    Guards(guards::Args),
    /// Find rules that do not do what they seem to
    Lint(lint::Args),
    /// Run the tests written in a policy
    Test(test::Args),
    /// Show what a policy would have done to past requests
    Replay(replay::Args),
    /// Make an agent call shellscope before each command and file access
    Install(install::Args),
    /// Take the hook out of an agent's settings
    Uninstall(install::UninstallArgs),
    /// Show which policies are in force, and try each installed hook
    Doctor(doctor::Args),
    /// Answer an agent's hook call (`install` sets this up)
    Hook(hook::Args),
    /// Print a script that completes this command line in a shell
    Completions(manual::CompletionsArgs),
    /// Print the man page
    Man(manual::ManArgs),
}

/// Runs the program.
pub(crate) fn run() -> ExitCode {
    let outcome = match Cli::parse().verb {
        Verb::Check(args) => check::run(&args),
        Verb::Explain(args) => explain::run(&args),
        Verb::Aliases(args) => aliases::run(&args),
        Verb::Undo(args) => undo::run(&args),
        Verb::Init(args) => init::run(&args),
        Verb::Guards(args) => guards::run(&args),
        Verb::Lint(args) => lint::run(&args),
        Verb::Test(args) => test::run(&args),
        Verb::Replay(args) => replay::run(&args),
        Verb::Install(args) => install::run(&args),
        Verb::Uninstall(args) => install::uninstall(&args),
        Verb::Doctor(args) => doctor::run(&args),
        Verb::Hook(args) => hook::run(&args),
        Verb::Completions(args) => manual::completions(&args),
        Verb::Man(args) => manual::man(&args),
    };
    outcome.unwrap_or_else(Failure::report)
}
