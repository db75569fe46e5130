//! Tests of text, which settle a branch or narrow the names of a listing.

use std::sync::Arc;

use crate::fs::walk::WalkEntry;
use crate::programs::walkers::pattern::Wildcard;
use crate::text::{Expression, Hole, NamePart, Text, TextBuf};

/// Parts of one condition. A larger one is left open.
const PARTS: usize = 128;

#[derive(Debug, Clone)]
pub(super) enum Condition {
    Settled(bool),
    Open,
    Compare(TextBuf, Relation),
    Not(Box<Condition>),
    Any(Vec<Condition>),
}

#[derive(Debug, Clone)]
pub(super) enum Relation {
    Is(String),
    StartsWith(String),
    EndsWith(String),
    Contains(String),
    HasSuffix(String),
    Like(Wildcard),
    Matches(Arc<Expression>),
}

/// Two tests may come out differently however alike they look.
impl PartialEq for Condition {
    fn eq(&self, other: &Self) -> bool {
        matches!((self, other), (Self::Settled(a), Self::Settled(b)) if a == b)
    }
}

impl Condition {
    pub fn compare(subject: &Text, relation: Relation) -> Self {
        match subject.known() {
            // A regular expression is compiled only for a listing that a rule needs.
            Some(_) if matches!(relation, Relation::Matches(_)) => Self::Open,
            Some(text) => relation.holds(text).map_or(Self::Open, Self::Settled),
            None if subject.first_listing().is_some() => Self::Compare(subject.to_owned(), relation),
            None => Self::Open,
        }
    }

    pub fn negated(self) -> Self {
        match self {
            Self::Settled(holds) => Self::Settled(!holds),
            Self::Open => Self::Open,
            Self::Not(inner) => *inner,
            other => Self::Not(Box::new(other)),
        }
    }

    pub fn any(conditions: impl IntoIterator<Item = Self>) -> Self {
        let any = Self::Any(conditions.into_iter().collect());
        match any.settled() {
            Some(holds) => Self::Settled(holds),
            None if any.parts() > PARTS || any.listing().is_none() => Self::Open,
            None => any,
        }
    }

    pub fn and(self, other: Self) -> Self {
        Self::any([self.negated(), other.negated()]).negated()
    }

    fn parts(&self) -> usize {
        match self {
            Self::Not(inner) => 1 + inner.parts(),
            Self::Any(all) => 1 + all.iter().map(Self::parts).sum::<usize>(),
            _ => 1,
        }
    }

    pub fn settled(&self) -> Option<bool> {
        self.holds(&|_| None)
    }

    /// The hole of the first listing that it tests.
    pub fn listing(&self) -> Option<Hole> {
        match self {
            Self::Compare(subject, _) => subject.first_listing().map(|(_, hole)| hole),
            Self::Not(inner) => inner.listing(),
            Self::Any(all) => all.iter().find_map(Self::listing),
            _ => None,
        }
    }

    /// Whether it may hold for this entry of one of some listings, which are the same but for their filters.
    pub fn admits(&self, listings: &[usize], entry: &WalkEntry) -> bool {
        let whole = entry.spelled;
        let part = |hole: Hole| match hole.listing().filter(|(listing, _)| listings.contains(listing))?.1 {
            NamePart::Whole => Some(whole),
            NamePart::Base => Some(whole.base_name()),
            NamePart::Directory => Some(whole.rsplit_once('/').map_or(Text::new("."), |(start, _)| start)),
        };
        self.holds(&|subject| Some(subject.fill(part))) != Some(false)
    }

    fn holds(&self, fill: &dyn Fn(&Text) -> Option<TextBuf>) -> Option<bool> {
        match self {
            Self::Settled(holds) => Some(*holds),
            Self::Open => None,
            Self::Compare(subject, relation) => relation.holds(fill(subject)?.known()?),
            Self::Not(inner) => inner.holds(fill).map(|holds| !holds),
            Self::Any(all) => {
                let each: Vec<_> = all.iter().map(|it| it.holds(fill)).collect();
                if each.contains(&Some(true)) { Some(true) } else { (!each.contains(&None)).then_some(false) }
            }
        }
    }
}

impl Relation {
    fn holds(&self, text: &str) -> Option<bool> {
        match self {
            Self::Is(other) => Some(text == other),
            Self::StartsWith(start) => Some(text.starts_with(start)),
            Self::EndsWith(end) => Some(text.ends_with(end)),
            Self::Contains(part) => Some(text.contains(part)),
            Self::HasSuffix(wanted) => Some(suffix(text) == wanted),
            Self::Like(pattern) => pattern.test(text),
            Self::Matches(expression) => expression.test(text),
        }
    }
}

/// The extension with its dot. `.env` has none.
pub(super) fn suffix(path: &str) -> &str {
    let name = path.rsplit('/').next().unwrap_or_default().trim_start_matches('.');
    name.rfind('.').map_or("", |dot| &name[dot..])
}
