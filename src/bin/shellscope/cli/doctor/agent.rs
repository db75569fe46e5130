//! The part of the report about one agent: its hooks, and whether one of them holds here.

use std::fmt;
use std::path::Path;

use serde::Serialize;
use shellscope::{Context, Origin};

use super::{line, remarks};
use crate::failure::Failure;
use crate::hosts::install::Registration;
use crate::hosts::install::program::is_stale_copy;
use crate::hosts::layout::HookLevel;
use crate::hosts::site::Site;
use crate::hosts::{Host, probe, scope};

#[derive(Default, Serialize)]
pub(super) struct AgentReport {
    pub name: &'static str,
    /// Its program or its folder is there.
    found: bool,
    /// One of its hooks holds.
    pub protected: bool,
    hooks: Vec<HookReport>,
    /// Its own files whose rules the hook enforces too.
    rule_files: Vec<String>,
    notes: Vec<String>,
    pub problems: Vec<String>,
}

#[derive(Serialize)]
struct HookReport {
    level: HookLevel,
    file: String,
    command: String,
    /// Whether it denied the test call. `None` if it was not tried.
    works: Option<bool>,
    holds: bool,
    /// Why the agent would not call it here.
    #[serde(skip_serializing_if = "Option::is_none")]
    skipped: Option<String>,
}

impl AgentReport {
    pub fn new(host: &'static Host, context: &Context, program: &str) -> Self {
        let mut report = Self { name: host.name, found: host.layout.is_present(), ..Self::default() };
        let site = Site::new(host, context.workdir());
        let (root, here) = (context.workspace(), context.workdir());
        let places = [
            (HookLevel::System, root),
            (HookLevel::User, root),
            (HookLevel::Project, root),
            (HookLevel::Project, here),
        ];
        let mut seen = Vec::new();
        for (level, project) in places.into_iter().filter(|(level, _)| host.layout.has(*level)) {
            let examined = Registration::read(host, level, project).and_then(|file| {
                // In the home directory, the project's settings are the user's.
                if seen.contains(&file.path) {
                    return Ok(());
                }
                seen.push(file.path.clone());
                report.examine(&file, &site, root, program)
            });
            report.problems.extend(examined.err().map(|error| error.to_string()));
        }
        report.problems.dedup();
        report.protected = report.hooks.iter().any(|hook| hook.holds);
        // A hook that is skipped does no harm beside one that holds.
        let skipped = report.hooks.iter().filter_map(|hook| hook.skipped.clone());
        if report.protected { &mut report.notes } else { &mut report.problems }.extend(skipped);
        if !report.hooks.is_empty() {
            report.notes.extend(host.caveat.map(str::to_owned));
            report.add_rule_files(host, context);
        }
        report
    }

    pub fn is_worth_a_line(&self) -> bool {
        self.found || !self.hooks.is_empty() || !self.problems.is_empty()
    }

    fn examine(
        &mut self,
        file: &Registration,
        site: &Site<'_>,
        root: &Path,
        program: &str,
    ) -> Result<(), Failure> {
        let Some(command) = file.command(program)? else { return Ok(()) };
        let may_run = file.level != HookLevel::Project || is_safe_to_run(&command, root, program);
        let tried = may_run.then(|| probe::run(file.host, &command, root));
        let works = tried.as_ref().map(Result::is_ok);
        let faults = file.fault(program).map(str::to_owned).into_iter();
        let faults: Vec<_> =
            faults.chain(tried.and_then(Result::err).map(|error| error.to_string())).collect();
        let skipped = site.dormancy(file);
        let holds = faults.is_empty() && skipped.is_none();
        self.problems.extend(faults);
        if is_stale_copy(&command, file.level) {
            self.notes.push("the hook calls a copy of another release; install it again".to_owned());
        }
        let (level, file) = (file.level, file.path.display().to_string());
        self.hooks.push(HookReport { level, file, command, works, holds, skipped });
        Ok(())
    }

    fn add_rule_files(&mut self, host: &'static Host, context: &Context) {
        let Ok(mut policies) = scope::policies(&[], context) else { return };
        self.problems
            .extend(scope::add_own_rules(&mut policies, host, context).err().map(|it| it.to_string()));
        let files = policies.files().filter(|(origin, _)| *origin == Origin::Host);
        self.rule_files.extend(files.map(|(_, file)| file.display().to_string()));
    }
}

/// A project's settings may come from a clone that nobody has read.
fn is_safe_to_run(hook: &str, workspace: &Path, this_program: &str) -> bool {
    let words = shell_words::split(hook).unwrap_or_default();
    let is_plain =
        !hook.contains(['$', '`', ';', '&', '|', '<', '>', '\n']) || shell_words::join(&words) == hook;
    let is_elsewhere = |program: &Path| {
        let real = program.canonicalize().unwrap_or_else(|_| program.to_owned());
        program.is_absolute() && !real.starts_with(workspace) && !hook.contains(['*', '?', '[', '{'])
    };
    let is_known = |program: &String| program == this_program || program == "shellscope";
    is_plain && words.first().is_some_and(|program| is_known(program) || is_elsewhere(program.as_ref()))
}

impl fmt::Display for AgentReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.hooks.is_empty(), self.problems.is_empty()) {
            (true, true) => line(f, self.name, "not installed")?,
            (true, false) => line(f, self.name, "cannot tell whether the hook is installed")?,
            (false, _) => {}
        }
        for HookReport { file, command, works, .. } in &self.hooks {
            line(f, self.name, format_args!("installed in {file}"))?;
            match works {
                Some(true) => line(f, "", format_args!("`{command}` denied the test call"))?,
                Some(false) => {}
                None => line(
                    f,
                    "",
                    format_args!("not tried, because it may run the project's own code: {command}"),
                )?,
            }
        }
        self.rule_files
            .iter()
            .try_for_each(|file| line(f, "", format_args!("also enforces the rules in {file}")))?;
        remarks(f, &self.notes, &self.problems)
    }
}
