//! Verdicts, counted and grouped. Its size depends on the policy, not on the number of requests.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::PathBuf;

use serde::Serialize;
use shellscope::{Decision, Finding, Permission, Policy, Rule};

use super::approval::Approvable;
use super::queue::{Job, Position};
use crate::cli::excerpt::Excerpt;
use crate::cli::input::Answer;

const SAMPLES: usize = 10;
/// The most characters that are kept of a sample.
const SAMPLE_WIDTH: usize = 2_000;
/// The characters of a sample that are shown in a line of the report.
const EXCERPT_WIDTH: usize = 80;

#[derive(Debug, Default)]
pub(super) struct Tally {
    pub totals: Totals,
    pub groups: BTreeMap<Key, Group>,
    pub approvable: Approvable,
}

#[derive(Debug, Default, Clone, Copy, Serialize)]
pub(super) struct Totals {
    pub allow: u64,
    pub ask: u64,
    pub deny: u64,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Key {
    pub decision: Decision,
    /// The old policy's decision, when there is one to compare with.
    pub was: Option<Decision>,
    pub cause: Cause,
}

/// What stops the requests of a group.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Cause {
    /// The file of a rule, and its offset there.
    Rule(PathBuf, usize),
    Unresolved {
        kind: &'static str,
        message: String,
    },
    NoRule,
    Flaw(String),
}

#[derive(Debug, Default)]
pub(super) struct Group {
    pub count: u64,
    pub rule: Option<Rule>,
    /// The first requests that differ from each other, in order.
    pub samples: Vec<Sample>,
}

#[derive(Debug, Serialize)]
pub(super) struct Sample {
    #[serde(skip)]
    order: u64,
    #[serde(flatten)]
    position: Position,
    pub permission: Permission,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub files_only: bool,
    text: String,
    message: String,
    /// The part of the text around the finding, escaped.
    #[serde(skip)]
    pub excerpt: String,
}

impl Tally {
    /// Counts a request, and groups it if it is stopped or, given an old policy, if its verdict changes.
    pub fn judge(&mut self, job: &Job, policy: &Policy, old: Option<&Policy>) {
        let check = |policy| job.record.input.check(policy, &job.record.context);
        let (answer, old) = (check(policy), old.map(check));
        let (decision, was) = (answer.decision(), old.as_ref().map(Answer::decision));
        match decision {
            Decision::Allow => self.totals.allow += 1,
            Decision::Ask => self.totals.ask += 1,
            Decision::Deny => self.totals.deny += 1,
        }
        if job.record.input.permission == Permission::Bash && !job.record.input.files_only {
            self.approvable.count(&answer);
        }
        if decision == was.unwrap_or(Decision::Allow) {
            return;
        }
        let stricter = old.as_ref().filter(|old| old.decision() > decision).unwrap_or(&answer);
        let stop = stricter.stops().next();
        let cause = stop.map_or_else(|| Cause::Flaw(stricter.error.clone().unwrap_or_default()), Cause::of);
        let rule = stop.and_then(Finding::rule).filter(|_| matches!(cause, Cause::Rule(..)));
        let group = self.groups.entry(Key { decision, was, cause }).or_default();
        group.count += 1;
        group.rule = rule.cloned();
        // A worker meets its requests in order, so a later one cannot displace a sample.
        if group.samples.len() < SAMPLES {
            let message = stop.map(Finding::to_string).or(stricter.error.clone()).unwrap_or_default();
            group.add(Sample::new(job, stop.map_or(0..0, Finding::span), &message));
        }
    }

    pub fn merge(mut self, other: Self) -> Self {
        self.totals.allow += other.totals.allow;
        self.totals.ask += other.totals.ask;
        self.totals.deny += other.totals.deny;
        self.approvable.merge(other.approvable);
        for (key, other) in other.groups {
            let group = self.groups.entry(key).or_default();
            group.count += other.count;
            group.rule = other.rule;
            let mut samples: Vec<_> = group.samples.drain(..).chain(other.samples).collect();
            samples.sort_by_key(|sample| sample.order);
            samples.into_iter().for_each(|sample| group.add(sample));
        }
        self
    }
}

impl Cause {
    fn of(stop: &Finding) -> Self {
        match (stop.unresolved(), stop.rule()) {
            (Some(unresolved), _) => {
                Self::Unresolved { kind: unresolved.kind(), message: unresolved.to_string() }
            }
            (None, Some(rule)) => Self::Rule(rule.file().to_owned(), rule.citation().span().start),
            (None, None) => Self::NoRule,
        }
    }
}

impl Group {
    fn add(&mut self, sample: Sample) {
        if self.samples.len() < SAMPLES && self.samples.iter().all(|known| known.text != sample.text) {
            self.samples.push(sample);
        }
    }
}

impl Sample {
    fn new(job: &Job, span: Range<usize>, message: &str) -> Self {
        let text = job.record.input.request().text();
        Self {
            order: job.order,
            position: job.position.clone(),
            permission: job.record.input.permission,
            files_only: job.record.input.files_only,
            text: text.chars().take(SAMPLE_WIDTH).collect(),
            message: message.chars().take(SAMPLE_WIDTH).collect(),
            excerpt: Excerpt::new(text, span, EXCERPT_WIDTH).map(|excerpt| excerpt.text).unwrap_or_default(),
        }
    }
}
