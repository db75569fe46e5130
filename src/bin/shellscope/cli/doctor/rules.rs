//! The part of the report that holds for every agent: policies, guards, approval and the log.

use std::fmt;

use serde::Serialize;
use shellscope::{Context, Guard, Origin, Policies};

use super::{line, remarks};
use crate::cli::options::STARTER_NOTE;
use crate::hosts::{log, scope};
use crate::output;

#[derive(Default, Serialize)]
pub(super) struct RulesReport {
    workspace: String,
    policies: Vec<PolicyFile>,
    guards: Vec<&'static str>,
    /// The level, or `off`.
    approve: String,
    /// Some rules are only observed.
    observe: bool,
    undo: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    log: Option<String>,
    notes: Vec<String>,
    #[serde(skip)]
    pub problems: Vec<String>,
}

#[derive(Serialize)]
struct PolicyFile {
    origin: String,
    file: String,
}

impl RulesReport {
    pub fn new(context: &Context) -> Self {
        let workspace = context.workspace().display().to_string();
        let mut report = Self { workspace, approve: "off".to_owned(), ..Self::default() };
        match scope::policies(&[], context) {
            Ok(policies) => report.describe(&policies),
            Err(error) => {
                report.problems.push(format!("hooks block every call until this is mended: {error}"))
            }
        }
        report
    }

    fn describe(&mut self, policies: &Policies) {
        let policy = policies.policy();
        self.policies.extend(policies.files().map(|(origin, file)| PolicyFile {
            origin: format!("{origin:?}").to_lowercase(),
            file: file.display().to_string(),
        }));
        self.guards = policy.guards().map(Guard::name).collect();
        self.observe = policy.observes();
        self.undo = policy.allows_undo();
        if let Some(level) = policy.approval_level() {
            self.approve = level.to_string();
        }
        if policies.is_starter() {
            self.notes.push(STARTER_NOTE.to_owned());
        }
        self.note_guards(policies);
        if let Some(log) = policies.log() {
            self.log = Some(log.file.display().to_string());
            self.problems
                .extend(log::open(&log.file).err().map(|error| format!("cannot write the log: {error}")));
        }
        if self.observe {
            self.notes
                .push("observe mode is on: what that policy and its guards would stop passes".to_owned());
            if self.log.is_none() {
                self.problems.push("observe mode records nothing without a `[log]`".to_owned());
            }
        }
    }

    /// A policy from before the guards keeps its meaning, and so its owner may never hear of them.
    fn note_guards(&mut self, policies: &Policies) {
        let is_silent = |file: &std::path::Path| {
            let table = std::fs::read_to_string(file).ok().and_then(|text| text.parse::<toml::Table>().ok());
            table.is_some_and(|table| table.contains_key("default") && !table.contains_key("guards"))
        };
        let mut owners =
            policies.files().filter(|(origin, _)| matches!(origin, Origin::User | Origin::Machine));
        if self.guards.len() < Guard::all().count()
            && let Some((_, file)) = owners.find(|(_, file)| is_silent(file))
        {
            let all: Vec<_> = Guard::all().map(Guard::name).collect();
            self.notes.push(format!(
                "{} names no guards. To keep secrets from being shown and work from being lost, put \
                 `guards = {all:?}` at its top; `shellscope guards` tells more",
                file.display()
            ));
        }
        for (_, file) in
            policies.files().filter(|(origin, file)| *origin != Origin::Starter && is_first_starter(file))
        {
            self.notes.push(format!(
                "{} denies every read of `.env` and `~/.ssh`, even by `source` or `ssh -i`. Without those rules, the \
                 guard `secrets` lets programs use such files and keeps them unseen; `shellscope guards` tells more",
                file.display()
            ));
        }
    }
}

/// Whether a file has the rule that `init` wrote before there were guards.
fn is_first_starter(file: &std::path::Path) -> bool {
    std::fs::read_to_string(file).is_ok_and(|text| text.contains(r#"paths = ["*.env", ".env.*"]"#))
}

impl fmt::Display for RulesReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "Policies in {}", output::escape(&self.workspace))?;
        self.policies.iter().try_for_each(|policy| line(f, &policy.origin, &policy.file))?;
        if !self.policies.is_empty() {
            line(
                f,
                "guards",
                if self.guards.is_empty() { "none".to_owned() } else { self.guards.join(", ") },
            )?;
            line(f, "approve", &self.approve)?;
        }
        self.log.iter().try_for_each(|log| line(f, "log", log))?;
        remarks(f, &self.notes, &self.problems)
    }
}
