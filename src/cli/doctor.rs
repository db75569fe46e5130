//! `shellscope doctor`: which policies are in force, and whether each installed hook works.

use std::env;
use std::fmt::{Display, Write};
use std::path::Path;
use std::process::ExitCode;

use super::{Outcome, options, output, process};
use crate::Error;
use crate::hosts::install::{self, Registration};
use crate::hosts::{Host, log, probe};
use crate::policy::load::{HostRules, Origin, Places, Policies};

const EXAMPLES: &str = "\
Exit status: 0 when at least one agent is protected and nothing is wrong, else 1.

Examples:
  shellscope doctor";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {}

pub(super) fn run(_: &Args) -> Outcome {
    let directory = env::current_dir()?;
    let workspace = process::workspace_of(&directory);
    let context = process::context(workspace)?;
    let mut doctor = Doctor {
        places: options::places(&context).started_in(&directory),
        workspace,
        program: install::program()?,
        report: String::new(),
        hooks: 0,
        problems: 0,
    };
    doctor.policies();
    doctor.report.push_str("\nAgents\n");
    Host::ALL.into_iter().for_each(|host| doctor.host(host));
    let (summary, status) = match (doctor.problems, doctor.hooks) {
        (0, 0) => ("No agent is protected yet: run `shellscope install HOST`.".to_owned(), 1),
        (0, _) => ("No problems found.".to_owned(), 0),
        (1, _) => ("1 problem found.".to_owned(), 1),
        (problems, _) => (format!("{problems} problems found."), 1),
    };
    output::print(&format!("{}\n{summary}\n", doctor.report))?;
    Ok(ExitCode::from(status))
}

struct Doctor<'a> {
    places: Places<'a>,
    workspace: &'a Path,
    program: String,
    report: String,
    hooks: usize,
    problems: usize,
}

impl Doctor<'_> {
    fn line(&mut self, label: &str, text: impl Display) {
        // Writing to a string cannot fail.
        writeln!(self.report, "  {label:<10} {}", output::escape(&text.to_string())).ok();
    }

    fn problem(&mut self, text: impl Display) {
        self.problems += 1;
        self.line("", format_args!("PROBLEM: {text}"));
    }

    fn policies(&mut self) {
        self.report = format!("Policies in {}\n", output::escape(&self.workspace.to_string_lossy()));
        let policies = match Policies::find(&[], &self.places) {
            Ok(policies) => policies,
            Err(error) => {
                return self.problem(format_args!("hooks block every call until this is mended: {error}"));
            }
        };
        for (origin, file) in &policies.files {
            self.line(&format!("{origin:?}").to_lowercase(), file.display());
        }
        if policies.is_starter() {
            self.line("", options::STARTER_NOTE);
        } else if policies.files.iter().any(|(origin, _)| *origin == Origin::Starter) {
            self.line(
                "",
                "holds outside the workspace until you write a policy with `shellscope init --user`",
            );
        }
        if let Some(log) = &policies.log {
            self.line("log", log.file.display());
            log::open(&log.file)
                .map(drop)
                .unwrap_or_else(|error| self.problem(format_args!("cannot write: {error}")));
        }
    }

    fn host(&mut self, host: Host) {
        let before = (self.hooks, self.problems);
        let user = Registration::of_user(host);
        // In the home directory, the project's settings are the user's.
        let is_user = |file: &Registration| user.as_ref().is_ok_and(|user| user.path == file.path);
        let project = Some(Registration::of_project(host, self.workspace))
            .filter(|file| !file.as_ref().is_ok_and(is_user));
        for (file, is_project) in [(user, false)].into_iter().chain(project.map(|file| (file, true))) {
            if let Err(error) = file.and_then(|file| self.registration(host, &file, is_project)) {
                self.line(host.name(), "cannot tell whether the hook is installed");
                self.problem(error);
            }
        }
        if before == (self.hooks, self.problems) {
            self.line(host.name(), "not installed");
        } else if self.hooks > before.0 {
            self.own_rules(host);
        }
    }

    fn registration(&mut self, host: Host, file: &Registration, is_project: bool) -> Result<(), Error> {
        let Some(hook) = file.command(&self.program)? else { return Ok(()) };
        self.hooks += 1;
        self.line(host.name(), format_args!("installed in {}", file.path.display()));
        if let Some(obstacle) = file.obstacle(&self.program) {
            self.problem(obstacle);
        }
        if is_project && !self.is_safe_to_run(&hook) {
            self.line("", format_args!("not tried, because it may run the project's own code: {hook}"));
            return Ok(());
        }
        match probe::run(host, &hook, self.workspace) {
            Ok(()) => self.line("", format_args!("ok: `{hook}` denied the test call")),
            Err(error) => self.problem(error),
        }
        if host == Host::Codex {
            self.line("", "Codex calls the hook only once you trust it, which cannot be seen from here");
        }
        Ok(())
    }

    /// A project's settings may come from a clone that nobody has read.
    fn is_safe_to_run(&self, hook: &str) -> bool {
        let words = shell_words::split(hook).unwrap_or_default();
        let is_plain =
            !hook.contains(['$', '`', ';', '&', '|', '<', '>', '\n']) || shell_words::join(&words) == hook;
        let is_elsewhere = |program: &Path| {
            let real = program.canonicalize().unwrap_or_else(|_| program.to_owned());
            program.is_absolute() && !real.starts_with(self.workspace) && !hook.contains(['*', '?', '[', '{'])
        };
        let is_known = |program: &String| *program == self.program || program == "shellscope";
        is_plain && words.first().is_some_and(|program| is_known(program) || is_elsewhere(program.as_ref()))
    }

    /// Lists the host's own rule files, which its hook adds as a layer.
    fn own_rules(&mut self, host: Host) {
        let rules = match host {
            Host::Claude => HostRules::Claude,
            Host::Opencode => HostRules::OpenCode { agent: None, v2: true },
            Host::Codex | Host::Gemini | Host::Copilot => return,
        };
        let Ok(mut policies) = Policies::find(&[], &self.places) else { return };
        if let Err(error) = policies.add_host(rules, &self.places) {
            return self.problem(error);
        }
        for (_, file) in policies.files.iter().filter(|(origin, _)| *origin == Origin::Host) {
            self.line("", format_args!("also enforces the rules in {}", file.display()));
        }
    }
}
