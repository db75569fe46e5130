//! `shellscope doctor`: which policies are in force, and whether each installed hook holds here.

mod agent;
mod rules;

use std::fmt::{self, Display};
use std::process::ExitCode;

use serde::Serialize;

use self::agent::AgentReport;
use self::rules::RulesReport;
use super::options::LocationArgs;
use crate::failure::Outcome;
use crate::hosts::install::program::Program;
use crate::hosts::layout::HookLevel;
use crate::{hosts, output};

const EXAMPLES: &str = "\
It reports on an agent started in the current directory.
Exit status: 0 when at least one agent is protected and nothing is wrong, else 1.

Examples:
  shellscope doctor
  shellscope doctor --json";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Report {
    ok: bool,
    /// Those of the policies and of all agents.
    problems: Vec<String>,
    #[serde(flatten)]
    rules: RulesReport,
    agents: Vec<AgentReport>,
}

pub(super) fn run(args: &Args) -> Outcome {
    let context = LocationArgs::default().context()?;
    let program = Program::locate(HookLevel::User)?.path;
    let rules = RulesReport::new(&context);
    let agents = hosts::ALL.map(|host| AgentReport::new(host, &context, &program));
    let of_agents =
        agents.iter().flat_map(|it| it.problems.iter().map(|text| format!("{}: {text}", it.name)));
    let problems: Vec<_> = rules.problems.iter().cloned().chain(of_agents).collect();
    let ok = problems.is_empty() && agents.iter().any(|agent| agent.protected);
    let report = Report { ok, problems, rules, agents: agents.into() };
    output::print(&if args.json { output::json_line(&report)? } else { report.to_string() })?;
    Ok(ExitCode::from(u8::from(!ok)))
}

impl Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}\nAgents\n", self.rules)?;
        let (shown, absent): (Vec<_>, Vec<_>) = self.agents.iter().partition(|agent| agent.is_worth_a_line());
        shown.iter().try_for_each(|agent| agent.fmt(f))?;
        if !absent.is_empty() {
            line(f, "not found", names(&absent))?;
        }
        let bare: Vec<_> = shown.into_iter().filter(|agent| !agent.protected).collect();
        match self.problems.len() {
            0 if !self.ok => writeln!(f, "\nNo agent is protected yet: run `shellscope install`."),
            0 if bare.is_empty() => writeln!(f, "\nNo problems found."),
            0 => writeln!(f, "\nEach hook works. Not protected: {}; run `shellscope install`.", names(&bare)),
            1 => writeln!(f, "\n1 problem found."),
            problems => writeln!(f, "\n{problems} problems found."),
        }
    }
}

fn names(agents: &[&AgentReport]) -> String {
    agents.iter().map(|agent| agent.name).collect::<Vec<_>>().join(", ")
}

fn line(f: &mut fmt::Formatter<'_>, label: &str, text: impl Display) -> fmt::Result {
    writeln!(f, "  {label:<10} {}", output::escape(&text.to_string()))
}

fn remarks(f: &mut fmt::Formatter<'_>, notes: &[String], problems: &[String]) -> fmt::Result {
    notes.iter().try_for_each(|note| line(f, "", note))?;
    problems.iter().try_for_each(|problem| line(f, "", format_args!("PROBLEM: {problem}")))
}
