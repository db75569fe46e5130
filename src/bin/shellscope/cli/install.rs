//! `shellscope install` and `uninstall`.

use std::env;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::approval_setting::{ApprovalSetting, PolicyText};
use crate::failure::{Failure, Outcome};
use crate::hosts::install::program::Program;
use crate::hosts::install::{Registration, file};
use crate::hosts::layout::HookLevel;
use crate::hosts::site::Site;
use crate::hosts::{self, Host};
use crate::{output, process, watchdog};

const EXAMPLES: &str = "\
Everything else in the agent's settings stays as it is.

Examples:
  shellscope install                        # every agent on this machine
  shellscope install claude --approve read  # and no more prompts for commands that only look
  shellscope install opencode --project
  sudo shellscope install --system
  shellscope install gemini --dry-run";

const UNINSTALL_EXAMPLES: &str = "\
Examples:
  shellscope uninstall
  shellscope uninstall opencode --project";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    #[command(flatten)]
    target: Target,

    /// Also skip the agent's prompt for commands that are proved to stay within this level
    #[arg(long, value_name = "LEVEL", value_enum, ignore_case = true)]
    approve: Option<ApprovalSetting>,
}

#[derive(Debug, clap::Args)]
#[command(after_help = UNINSTALL_EXAMPLES)]
pub(super) struct UninstallArgs {
    #[command(flatten)]
    target: Target,
}

#[derive(Debug, clap::Args)]
struct Target {
    /// The agent [default: each one on this machine]
    host: Option<&'static Host>,

    /// Change this project's settings instead of the user's
    #[arg(long)]
    project: bool,

    /// Change the machine's settings, which hold for all its users
    #[arg(long, conflicts_with = "project")]
    system: bool,

    /// Show the file as it would be, and change nothing
    #[arg(long)]
    dry_run: bool,
}

pub(super) fn run(Args { target, approve }: &Args) -> Outcome {
    watchdog::survive_size_limit()?;
    // An administrator sets up the machine before its users bring their agents.
    let hosts = target.hosts(|host| target.system || host.layout.is_present());
    if hosts.is_empty() {
        return Err(Failure::new(
            "found no agent on this machine; name one, as in `shellscope install claude`",
        ));
    }
    let can_approve = hosts.iter().any(|host| host.approves());
    if approve.is_some() && !can_approve {
        let able: Vec<_> =
            hosts::ALL.iter().filter(|host| host.approves()).map(ToString::to_string).collect();
        return Err(Failure::new(format!("a hook can approve safely only in {}", able.join(" and "))));
    }
    let policy = approve.map(|setting| setting.policy(target.level())).transpose()?;
    let program = Program::locate(target.level())?;
    if !target.dry_run && program.settle()? {
        say(&format!("The program is copied to {}, where it lasts.", program.path))?;
    }
    let status = for_each(&hosts, |host| install(target, host, &program.path))?;
    match policy.zip(*approve) {
        Some((PolicyText { path, text }, _)) if target.dry_run => preview(&path, Some(&text))?,
        Some((policy, setting)) => {
            policy.save(target.level())?;
            say(&format!("`approve` is now \"{setting}\" in {}.", policy.path.display()))?;
        }
        None if can_approve && !target.dry_run && approval().is_none() => {
            say(
                "To be asked less, add `--approve read`: commands that are proved harmless then run unprompted.",
            )?;
        }
        None => {}
    }
    if !target.dry_run {
        say("It holds from the agent's next session on. `shellscope doctor` tries the hook.")?;
    }
    Ok(status)
}

pub(super) fn uninstall(UninstallArgs { target }: &UninstallArgs) -> Outcome {
    const STATES: [&str; 2] = ["is not installed in", "is now removed from"];
    watchdog::survive_size_limit()?;
    let program = Program::locate(target.level())?.path;
    let has_hook =
        |host| !matches!(target.registration(host).and_then(|file| file.command(&program)), Ok(None));
    let hosts = target.hosts(has_hook);
    if hosts.is_empty() {
        say("No agent has the hook there.")?;
    }
    for_each(&hosts, |host| {
        let mut file = target.registration(host)?;
        let text = file.without_hook(&program)?;
        target.change(&mut file, text, STATES)?;
        // With that list gone, the host may fall back on one in another file.
        let mut next = target.registration(host)?;
        if next.path != file.path && next.command(&program)?.is_some() {
            let text = next.without_hook(&program)?;
            target.change(&mut next, text, STATES)?;
        }
        Ok(())
    })
}

fn install(target: &Target, host: &'static Host, program: &str) -> Result<(), Failure> {
    let mut file = target.registration(host)?;
    let text = file.with_hook(program)?;
    target.change(&mut file, Some(text), ["is already installed in", "is now installed in"])?;
    if target.dry_run {
        return Ok(());
    }
    host.caveat.map_or(Ok(()), |caveat| say(&format!("Note: {caveat}.")))?;
    let directory = env::current_dir()?;
    let dormancy = || Site::new(host, &directory).dormancy(&file);
    if let Some(obstacle) = file.fault(program).map(str::to_owned).or_else(dormancy) {
        output::tell("warning", obstacle);
    }
    Ok(())
}

/// One host's failure does not keep the others from their turn. A single host's ends the run.
fn for_each(hosts: &[&'static Host], act: impl Fn(&'static Host) -> Result<(), Failure>) -> Outcome {
    let mut failures = hosts.iter().filter_map(|host| act(host).err());
    match hosts {
        [_] => failures.next().map_or(Ok(ExitCode::SUCCESS), Err),
        _ => Ok(failures.map(Failure::report).fold(ExitCode::SUCCESS, |_, status| status)),
    }
}

/// The level that the policies in force approve.
fn approval() -> Option<shellscope::Level> {
    let context = process::context(process::workspace_of(&env::current_dir().ok()?)).ok()?;
    hosts::scope::policies(&[], &context).ok()?.policy().approval_level()
}

impl Target {
    fn level(&self) -> HookLevel {
        match (self.project, self.system) {
            (true, _) => HookLevel::Project,
            (_, true) => HookLevel::System,
            _ => HookLevel::User,
        }
    }

    /// The host that is named, or else those that have this level and are wanted.
    fn hosts(&self, is_wanted: impl Fn(&'static Host) -> bool) -> Vec<&'static Host> {
        let all = hosts::ALL.into_iter().filter(|host| host.layout.has(self.level()) && is_wanted(host));
        self.host.map_or_else(|| all.collect(), |host| vec![host])
    }

    fn registration(&self, host: &'static Host) -> Result<Registration, Failure> {
        let directory = if self.project { env::current_dir()? } else { PathBuf::new() };
        Registration::read(host, self.level(), process::workspace_of(&directory))
    }

    /// Gives a file its new text, and says how the hook stands without a change or after one.
    fn change(
        &self,
        file: &mut Registration,
        text: Option<String>,
        states: [&str; 2],
    ) -> Result<(), Failure> {
        let differs = text != file.text;
        match (self.dry_run, differs) {
            (true, true) => return preview(&file.path, text.as_deref()),
            (true, false) => {}
            (false, true) => file.save(text)?,
            (false, false) => file::tidy(&file.path),
        }
        say(&format!("The hook for {} {} {}.", file.host, states[usize::from(differs)], file.path.display()))
    }
}

fn say(line: &str) -> Result<(), Failure> {
    Ok(output::print(&format!("{}\n", output::escape(line)))?)
}

fn preview(file: &Path, text: Option<&str>) -> Result<(), Failure> {
    let Some(text) = text else { return say(&format!("Would remove {}.", file.display())) };
    say(&format!("Would write {}:", file.display()))?;
    text.lines().try_for_each(|line| say(&line.replace('\t', "    ")))
}
