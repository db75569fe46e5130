//! Finds rules that do not do what they seem to. A sound policy gets no remark.

mod broad;
mod exact;
mod guard;
mod never;
mod report;
mod shadow;
#[cfg(test)]
mod tests;

use std::path::Path;
use std::sync::Arc;

use super::load::{Format, Origin, Policies};
use super::pattern::{Anchor, PatternKind};
use super::rule::{Permissions, Rule, Source};
use crate::effects::Span;
use crate::fs::AbsPath;
use crate::{Citation, Context};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Kind {
    /// Another rule decides all that this one matches, and decides otherwise.
    Shadowed,
    NeverMatches,
    /// An allow that grants far more than it seems.
    TooBroad,
    /// A bash rule that guards a path from one program only.
    OneProgram,
}

impl Kind {
    /// A stable name, for JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Shadowed => "shadowed",
            Self::NeverMatches => "never-matches",
            Self::TooBroad => "too-broad",
            Self::OneProgram => "one-program",
        }
    }
}

/// Something in a policy that does not do what it seems to.
#[derive(Debug, Clone)]
pub struct Problem {
    pub(crate) kind: Kind,
    pub(crate) source: Arc<Source>,
    pub(crate) span: Span,
    pub(crate) cause: String,
    pub(crate) fix: String,
    pub(crate) other: Option<Rule>,
    /// The same for problems of one kind that have one cause.
    topic: String,
}

impl Problem {
    fn new(kind: Kind, rule: &Rule, cause: impl Into<String>, fix: impl Into<String>) -> Self {
        let (source, span) = (Arc::clone(&rule.source), rule.span.clone());
        let cause = cause.into();
        let topic = cause.replacen(&format!("`{}`", rule.pattern()), "", 1);
        Self { kind, source, span, cause, fix: fix.into(), other: None, topic }
    }

    /// `shadowed`, `never-matches`, `too-broad` or `one-program`. Later releases may add more.
    pub fn kind(&self) -> &'static str {
        self.kind.name()
    }

    /// Where it is written.
    pub fn citation(&self) -> Citation<'_> {
        Citation { source: &self.source, span: &self.span }
    }

    /// What is wrong.
    pub fn message(&self) -> &str {
        &self.cause
    }

    /// How to mend it.
    pub fn fix(&self) -> &str {
        &self.fix
    }

    /// The rule that decides in the place of a shadowed one.
    pub fn overridden_by(&self) -> Option<&Rule> {
        self.other.as_ref()
    }
}

impl Policies {
    /// Finds the rules that do not do what they seem to, in the order of their files and lines.
    pub fn lint(&self, context: &Context) -> Vec<Problem> {
        lint(self, context)
    }
}

/// The problems by file and place, at most one for a rule or for many rules with one fault.
pub(crate) fn lint(policies: &Policies, context: &Context) -> Vec<Problem> {
    let unused = policies.unused.iter().map(|unused| Problem {
        kind: Kind::NeverMatches,
        source: Arc::clone(&unused.source),
        span: unused.span.clone(),
        cause: unused.cause.clone(),
        fix: unused.fix.clone(),
        other: None,
        topic: unused.cause.clone(),
    });
    let mut problems: Vec<_> = unused.collect();
    problems.extend(policies.replaced.iter().filter_map(|(lost, winner)| shadow::replaced(lost, winner)));
    for (layer, _, format) in policies.layers().filter(|(_, origin, _)| *origin != Origin::Starter) {
        // What one agent overrides still holds for the others.
        let is_agents =
            |rule: &Rule| policies.agent_rules.iter().any(|it| Arc::ptr_eq(&it.pattern, &rule.pattern));
        let (shared, agents) = layer.rules.split_at(layer.rules.partition_point(|rule| !is_agents(rule)));
        problems.extend([shared, agents].iter().flat_map(|rules| shadow::check(rules, format, context)));
        // These remarks quote what a pattern stands for, and a substituted value may be secret.
        let is_literal = |rule: &&Rule| !["{env:", "{file:"].iter().any(|it| rule.pattern().contains(it));
        problems.extend(layer.rules.iter().filter(is_literal).filter_map(|rule| {
            never::check(rule, format, context)
                .or_else(|| exact::check(rule, layer))
                .or_else(|| broad::check(rule, format, context))
                .or_else(|| guard::check(rule, format, &policies.policy, context))
        }));
    }
    problems.sort_by(|a, b| place(a).cmp(&place(b)).then(a.kind.cmp(&b.kind)));
    problems.dedup_by(|a, b| place(a) == place(b));
    problems.iter_mut().for_each(report::spare_needless_advice);
    report::without_repeats(problems)
}

fn place(problem: &Problem) -> (&Path, usize) {
    (&problem.source.file, problem.span.start)
}

/// The wildcard of a rule that is about commands alone.
fn command_of(rule: &Rule) -> Option<&str> {
    match &rule.pattern.kind {
        PatternKind::Wildcard { text, .. } if rule.permissions == Permissions::BASH => Some(text),
        _ => None,
    }
}

/// A wildcard on commands, as this format writes it, in backticks.
fn as_rule(wildcard: &str, format: Format) -> String {
    match format {
        Format::Claude => format!("`Bash({wildcard})`"),
        Format::Native | Format::OpenCode => format!("`{wildcard}`"),
    }
}

fn directory_of<'a>(anchor: &'a Anchor, context: &'a Context) -> Option<&'a AbsPath> {
    match anchor {
        Anchor::Anywhere => None,
        Anchor::Workspace => Some(&context.workspace.path),
        Anchor::Home => context.home.as_ref().map(|home| &home.path),
        Anchor::Directory(directory) => Some(directory),
    }
}

/// A wildcard with its leading `~` or `$HOME` spelled out.
fn with_home(wildcard: &str, context: &Context) -> String {
    let below = wildcard.strip_prefix("~/").or_else(|| wildcard.strip_prefix("$HOME/"));
    match below.zip(context.home.as_ref()) {
        Some((below, home)) => home.path.join_path(below).into_coded(),
        None => wildcard.to_owned(),
    }
}
