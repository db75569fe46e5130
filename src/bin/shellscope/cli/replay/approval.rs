//! What each level would have approved, and the most frequent commands among the rest.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;
use shellscope::Level;

use super::report::{counted, number};
use crate::cli::input::Answer;
use crate::output::shorten;

/// Further kinds of command are not counted, so that memory does not grow with the number of requests.
const KINDS: usize = 20_000;
const SCREEN_LINES: usize = 4;
const REPORTED: usize = 50;
/// The most characters of a rule.
const WIDTH: usize = 100;

#[derive(Debug, Default)]
pub(super) struct Approvable {
    commands: u64,
    /// By the lowest level that approves them.
    approved: BTreeMap<Level, u64>,
    /// By the rule that would vouch for the first call in the way.
    left: BTreeMap<String, u64>,
}

/// Each level counts those below it too.
#[derive(Debug, Serialize)]
pub(super) struct ApprovalReport<'a> {
    commands: u64,
    read: u64,
    write: u64,
    project: u64,
    /// Most frequent first.
    left: Vec<Left<'a>>,
}

#[derive(Debug, Serialize)]
struct Left<'a> {
    count: u64,
    /// The pattern of a `bash` allow rule.
    allow: &'a str,
}

impl Approvable {
    /// Counts a command that was judged at the highest level.
    pub fn count(&mut self, answer: &Answer) {
        self.commands += 1;
        if answer.error.is_some() {
            return;
        }
        if let Some(level) = answer.verdict.approved_at() {
            *self.approved.entry(level).or_default() += 1;
        } else if let Some(rule) = answer.verdict.unapproved().and_then(|obstacle| obstacle.rule())
            && (self.left.len() < KINDS || self.left.contains_key(rule))
        {
            *self.left.entry(rule.to_owned()).or_default() += 1;
        }
    }

    pub fn merge(&mut self, other: Self) {
        self.commands += other.commands;
        other
            .approved
            .into_iter()
            .for_each(|(level, count)| *self.approved.entry(level).or_default() += count);
        other.left.into_iter().for_each(|(rule, count)| *self.left.entry(rule).or_default() += count);
    }

    pub fn report(&self) -> ApprovalReport<'_> {
        let up_to = |level| self.approved.range(..=level).map(|(_, count)| count).sum();
        let mut left: Vec<_> = self.left.iter().map(|(allow, count)| Left { count: *count, allow }).collect();
        left.sort_by_key(|it| Reverse(it.count));
        left.truncate(REPORTED);
        let [read, write, project] = [Level::Read, Level::Write, Level::Project].map(up_to);
        ApprovalReport { commands: self.commands, read, write, project, left }
    }
}

impl ApprovalReport<'_> {
    pub fn lines(&self, all: bool) -> Vec<String> {
        if self.commands == 0 {
            return Vec::new();
        }
        let share = |count: u64| format!("{:.1}%", 100.0 * count as f64 / self.commands as f64);
        let [read, write, project] = [self.read, self.write, self.project].map(share);
        let commands = counted(self.commands, "command");
        let mut lines = vec![
            String::new(),
            format!(
                "Of {commands}, `approve` would pass {read} at read, {write} at write, {project} at project."
            ),
        ];
        if !self.left.is_empty() {
            lines.push(
                "Most frequent among the rest; to approve one, put its line in an allow rule:".to_owned(),
            );
        }
        let line = |it: &Left| format!("{:>7}  bash = ['{}']", number(it.count), shorten(it.allow, WIDTH));
        lines.extend(self.left.iter().take(if all { REPORTED } else { SCREEN_LINES }).map(line));
        lines
    }
}
