//! The report of a replay, as JSON or as one screen of text.

use std::cmp::Reverse;

use indicatif::HumanCount;
use serde::Serialize;
use shellscope::{Decision, Permission, Rule};

use super::approval::ApprovalReport;
use super::queue::Damaged;
use super::tally::{Cause, Group, Key, Sample, Tally, Totals};
use crate::output::{cite, paint, shorten};

/// The lines of a screen that are left for groups and their samples.
const GROUP_LINES: usize = 14;
const SCREEN_SAMPLES: usize = 3;
/// The most characters of a cause.
const WIDTH: usize = 140;

#[derive(Debug, Serialize)]
pub(super) struct Report<'a> {
    pub requests: u64,
    #[serde(flatten)]
    totals: Totals,
    #[serde(skip_serializing_if = "Option::is_none")]
    changed: Option<u64>,
    /// Most frequent first.
    groups: Vec<GroupReport<'a>>,
    approval: ApprovalReport<'a>,
    damaged: &'a Damaged,
}

#[derive(Debug, Serialize)]
struct GroupReport<'a> {
    count: u64,
    decision: Decision,
    #[serde(skip_serializing_if = "Option::is_none")]
    was: Option<Decision>,
    cause: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    rule: Option<&'a Rule>,
    #[serde(skip_serializing_if = "Option::is_none")]
    unresolved: Option<&'static str>,
    samples: &'a [Sample],
}

impl<'a> Report<'a> {
    pub fn new(tally: &'a Tally, damaged: &'a Damaged, compares: bool) -> Self {
        let mut groups: Vec<_> = tally.groups.iter().map(GroupReport::new).collect();
        groups.sort_by_key(|group| Reverse((group.count, group.decision)));
        let totals = tally.totals;
        let changed = compares.then(|| groups.iter().map(|group| group.count).sum());
        Self {
            requests: totals.allow + totals.ask + totals.deny,
            totals,
            changed,
            groups,
            approval: tally.approvable.report(),
            damaged,
        }
    }

    pub fn to_text(&self, all: bool) -> String {
        let mut lines = vec![self.headline()];
        let shown = if all { self.groups.len() } else { self.groups.len().min(GROUP_LINES / 2) };
        let samples = if all { usize::MAX } else { (GROUP_LINES / shown.max(1) - 1).min(SCREEN_SAMPLES) };
        let (shown, rest) = self.groups.split_at(shown);
        lines.extend((!shown.is_empty()).then(String::new));
        lines.extend(shown.iter().flat_map(|group| group.lines(samples)));
        if !rest.is_empty() {
            let count = number(rest.iter().map(|group| group.count).sum());
            lines.push(format!(
                "{count:>7}  in {} (--all shows them)",
                counted(rest.len() as u64, "other group")
            ));
        }
        if self.changed.is_none() {
            lines.extend(self.approval.lines(all));
        }
        if self.damaged.count > 0 {
            lines.push(format!("\n{} left out:", counted(self.damaged.count, "damaged line")));
            let samples = self.damaged.samples.iter().take(if all { usize::MAX } else { SCREEN_SAMPLES });
            lines.extend(samples.map(|line| format!("  {}", shorten(&line.to_string(), 2 * WIDTH))));
        }
        lines.join("\n") + "\n"
    }

    fn headline(&self) -> String {
        let share = |count: u64| {
            format!("{} ({:.1}%)", number(count), 100.0 * count as f64 / self.requests.max(1) as f64)
        };
        let Totals { allow, ask, deny } = self.totals;
        let requests = counted(self.requests, "request");
        let totals = format!("{requests}: allow {}, ask {}, deny {}", share(allow), share(ask), share(deny));
        match self.changed {
            Some(changed) => format!("{totals}; {} changed", counted(changed, "verdict")),
            None => totals,
        }
    }
}

impl<'a> GroupReport<'a> {
    fn new((key, group): (&Key, &'a Group)) -> Self {
        let (cause, unresolved) = match &key.cause {
            Cause::Rule(..) => {
                (format!("the rule {}", group.rule.as_ref().map(cite).unwrap_or_default()), None)
            }
            Cause::Unresolved { kind, message } => (message.clone(), Some(*kind)),
            Cause::NoRule => ("no rule matches".to_owned(), None),
            Cause::Flaw(message) => (message.clone(), None),
        };
        let rule = group.rule.as_ref();
        let Key { decision, was, .. } = *key;
        Self { count: group.count, decision, was, cause, rule, unresolved, samples: &group.samples }
    }

    fn lines(&self, samples: usize) -> impl Iterator<Item = String> {
        let was = self.was.map(|was| format!("{} -> ", paint(was))).unwrap_or_default();
        let whose = if self.was > Some(self.decision) { "was: " } else { "" };
        let (count, cause) = (number(self.count), shorten(&self.cause, WIDTH));
        let title = format!("{count:>7}  {was}{}  {whose}{cause}", paint(self.decision));
        [title].into_iter().chain(self.samples.iter().take(samples).map(|sample| {
            let prefix = match sample.permission {
                Permission::Bash if sample.files_only => "a tool like",
                Permission::Bash => "$",
                Permission::Read => "read",
                other => other.name(),
            };
            format!("{:9}{prefix} {}", "", sample.excerpt)
        }))
    }
}

pub(super) fn number(count: u64) -> String {
    HumanCount(count).to_string()
}

pub(super) fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", number(count), if count == 1 { "" } else { "s" })
}
