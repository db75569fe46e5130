//! find's expression, in three-valued logic: `None` is a test that may go either way.

use std::cmp::Ordering;
use std::ops::{Range, RangeInclusive};
use std::time::Duration;

use crate::fs::Kind;
use crate::fs::walk::{Admit, Links, WalkEntry};
use crate::programs::walkers::pattern::{Expression, Wildcard};
use crate::text::TextBuf;

/// How long after the check a command is taken to run, at most.
const DELAY: Duration = Duration::from_secs(3_600);

#[derive(Debug)]
pub(super) enum Action {
    /// With its format, as for `-printf`.
    Print(TextBuf),
    Delete,
    Run {
        words: Range<usize>,
        in_directory: bool,
        /// It ends in `+`, and so gets many names at once.
        takes_many: bool,
    },
}

#[derive(Debug)]
pub(super) enum Term {
    Constant(Option<bool>),
    /// With the text that every match ends in.
    Name(Wildcard, String),
    Path(Wildcard),
    Regex(Expression),
    Kinds(Vec<Kind>),
    Empty,
    /// In units of so many bytes, rounded up.
    Size(Ordering, u64, u64),
    /// Its mode has any of these bits.
    AnyMode(u32),
    /// The bits of its mode under the first mask are the second.
    Mode(u32, u32),
    /// Last changed at least this long ago.
    Older(Duration),
    Prune,
    /// An action by its index, and its value.
    Action(usize, Option<bool>),
    Not(Box<Term>),
    All(Vec<Term>),
    Any(Vec<Term>),
    /// Joined by commas.
    Each(Vec<Term>),
}

#[derive(Debug)]
pub(super) struct Query {
    pub root: Term,
    pub links: Links,
    pub depths: RangeInclusive<usize>,
    /// Contents come before their directory, so `-prune` does nothing.
    pub bottom_up: bool,
    /// Some of the expression is not understood, so any entry may reach any action.
    pub is_loose: bool,
}

/// One entry on its way through the expression.
struct Trial<'a> {
    entry: &'a WalkEntry<'a>,
    action: usize,
    may_act: bool,
    is_pruned: bool,
}

impl Query {
    pub fn admit(&self, entry: &WalkEntry, action: usize) -> Admit {
        let mut trial = Trial { entry, action, may_act: self.is_loose, is_pruned: false };
        if !self.is_loose && self.depths.contains(&entry.depth) {
            trial.evaluate(&self.root, true);
        }
        Admit {
            take: trial.may_act,
            enter: entry.depth < *self.depths.end() && (self.bottom_up || !trial.is_pruned),
        }
    }

    /// Texts that every name which reaches an action ends in one of, if the expression has such.
    pub fn endings(&self, action: usize) -> Option<Vec<&str>> {
        self.root.endings_at(action).filter(|_| !self.is_loose)
    }
}

impl Term {
    fn endings_at(&self, action: usize) -> Option<Vec<&str>> {
        let (Self::All(parts) | Self::Any(parts) | Self::Each(parts)) = self else { return None };
        let at = parts.iter().position(|part| part.holds(action))?;
        let before = if matches!(self, Self::All(_)) { &parts[..at] } else { &[] };
        before.iter().find_map(Self::endings).or_else(|| parts[at].endings_at(action))
    }

    fn holds(&self, action: usize) -> bool {
        match self {
            Self::Action(index, _) => *index == action,
            Self::Not(inner) => inner.holds(action),
            Self::All(parts) | Self::Any(parts) | Self::Each(parts) => {
                parts.iter().any(|it| it.holds(action))
            }
            _ => false,
        }
    }

    /// The endings of the names for which it may be true.
    fn endings(&self) -> Option<Vec<&str>> {
        match self {
            Self::Name(_, ending) if !ending.is_empty() => Some(vec![ending]),
            Self::All(parts) => parts.iter().find_map(Self::endings),
            Self::Any(parts) => {
                parts.iter().map(Self::endings).collect::<Option<Vec<_>>>().map(|all| all.concat())
            }
            _ => None,
        }
    }
}

impl Trial<'_> {
    /// `is_sure` tells whether find surely gets as far as this node.
    fn evaluate(&mut self, node: &Term, is_sure: bool) -> Option<bool> {
        let entry = self.entry;
        match node {
            Term::Constant(value) => *value,
            Term::Name(pattern, _) => pattern.test(entry.name().coded()),
            Term::Path(pattern) => pattern.test(entry.spelled.coded()),
            Term::Regex(regex) => regex.test(entry.spelled),
            Term::Kinds(_) if entry.kind == Kind::Unknown => None,
            // Not every special file is of the kind asked for.
            Term::Kinds(kinds) if kinds.contains(&entry.kind) => {
                (entry.kind != Kind::Special).then_some(true)
            }
            Term::Kinds(_) => Some(false),
            Term::Empty => entry.is_empty(),
            Term::Size(order, count, unit) => {
                Some(entry.status()?.bytes.div_ceil(*unit).cmp(count) == *order)
            }
            Term::AnyMode(bits) => Some(entry.status()?.mode & bits != 0),
            Term::Mode(mask, bits) => Some(entry.status()?.mode & mask == *bits),
            Term::Older(least) => {
                let age = entry.status()?.modified?.elapsed().ok()?;
                (age >= *least || age + DELAY < *least).then_some(age >= *least)
            }
            Term::Prune => {
                self.is_pruned |= is_sure;
                Some(true)
            }
            Term::Action(index, value) => {
                self.may_act |= *index == self.action;
                *value
            }
            Term::Not(inner) => self.evaluate(inner, is_sure).map(|value| !value),
            Term::All(parts) => self.until(false, parts, is_sure),
            Term::Any(parts) => self.until(true, parts, is_sure),
            Term::Each(parts) => parts.iter().fold(None, |_, part| self.evaluate(part, is_sure)),
        }
    }

    /// Evaluates nodes in turn until one gives `decisive`.
    fn until(&mut self, decisive: bool, parts: &[Term], is_sure: bool) -> Option<bool> {
        let mut value = Some(!decisive);
        for part in parts {
            match self.evaluate(part, is_sure && value.is_some()) {
                Some(found) if found == decisive => return Some(decisive),
                Some(_) => {}
                None => value = None,
            }
        }
        value
    }
}
