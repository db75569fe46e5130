//! Where a value or a stream may come from.

use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::Arc;

use crate::effects::flow::Sieve;

/// Sieves that are followed on one way, and ways that are told apart. More are scrambled, so that loops come to rest.
const SIEVES: usize = 10;
const STRANDS: usize = 256;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Spring {
    /// An index in the contents of the analysis.
    Content(usize),
    /// A variable that the request has not set.
    Variable(Arc<str>),
    /// Any text that is no secret.
    Other,
}

/// One spring, and what has happened to it since.
pub(super) type Strand = (Spring, Arc<[Sieve]>);

/// Most values have none, which costs nothing.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(in crate::shell) struct Origins(Option<Rc<BTreeSet<Strand>>>);

impl Origins {
    pub(super) fn of(spring: Spring) -> Self {
        Self(Some(Rc::new(BTreeSet::from([(spring, Arc::default())]))))
    }

    pub fn other() -> Self {
        Self::of(Spring::Other)
    }

    /// The value of a variable that the request has not set.
    pub fn inherited(name: &str) -> Self {
        Self::of(Spring::Variable(name.into())).value_of(name)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    pub(super) fn strands(&self) -> impl Iterator<Item = &Strand> {
        self.0.iter().flat_map(|strands| strands.iter())
    }

    pub(super) fn len(&self) -> usize {
        self.0.as_ref().map_or(0, |strands| strands.len())
    }

    pub fn add(&mut self, other: &Self) {
        match (&mut self.0, &other.0) {
            (_, None) => {}
            (None, _) => self.0.clone_from(&other.0),
            (Some(ours), Some(theirs)) if theirs.is_subset(ours) => {}
            (Some(ours), Some(theirs)) => Rc::make_mut(ours).extend(theirs.iter().cloned()),
        }
    }

    #[must_use]
    pub fn and(mut self, other: &Self) -> Self {
        self.add(other);
        self
    }

    pub fn all<'o>(each: impl IntoIterator<Item = &'o Self>) -> Self {
        each.into_iter().fold(Self::default(), Self::and)
    }

    /// Other text matters only where it is mixed with something else.
    #[must_use]
    pub fn unless_other(self) -> Self {
        if self.strands().all(|(spring, _)| *spring == Spring::Other) { Self::default() } else { self }
    }

    #[must_use]
    pub fn through(&self, sieves: &[Sieve]) -> Self {
        if sieves.is_empty() {
            return self.clone();
        }
        let is_crowded = self.len() > STRANDS && self.strands().any(|(_, before)| before.len() > 2);
        self.map(|before| if is_crowded { Arc::new([Sieve::Scramble]) } else { extended(before, sieves) })
    }

    #[must_use]
    pub fn scrambled(&self) -> Self {
        self.through(&[Sieve::Scramble])
    }

    /// The value in the line `NAME=value`.
    #[must_use]
    pub fn value_of(&self, name: &str) -> Self {
        if self.is_empty() { Self::default() } else { self.through(&[Sieve::Setting(name.into())]) }
    }

    /// The line `NAME=value` for this value.
    #[must_use]
    pub fn named(&self, name: &str) -> Self {
        if self.is_empty() {
            Self::default()
        } else {
            self.through(&[Sieve::Prefix(format!("{name}=").into())])
        }
    }

    /// After word splitting, which joins lines. One setting's value is taken for one line.
    #[must_use]
    pub fn split(&self) -> Self {
        self.map(|before| match before.last() {
            Some(Sieve::Setting(_)) => before.clone(),
            _ => extended(before, &[Sieve::Join]),
        })
    }

    /// The lines as they were before a last join.
    pub(super) fn unjoined(&self) -> Self {
        self.map(|sieves| sieves.strip_suffix(&[Sieve::Join]).map_or_else(|| sieves.clone(), Into::into))
    }

    fn map(&self, change: impl Fn(&Arc<[Sieve]>) -> Arc<[Sieve]>) -> Self {
        let changed = |(spring, sieves): &Strand| match spring {
            Spring::Other => (Spring::Other, sieves.clone()),
            _ => (spring.clone(), change(sieves)),
        };
        Self(self.0.as_ref().map(|strands| Rc::new(strands.iter().map(changed).collect())))
    }
}

/// Nothing is known after a scramble, nor after a join except that it is one.
fn extended(before: &[Sieve], more: &[Sieve]) -> Arc<[Sieve]> {
    let mut sieves = before.to_vec();
    for sieve in more {
        match (sieves.last(), sieve) {
            // These two do not depend on the form that the lines have by now.
            (Some(Sieve::Join | Sieve::Pack | Sieve::Scramble), Sieve::Credential | Sieve::Bulk) => {
                if !sieves.contains(sieve) {
                    sieves.insert(sieves.len() - 1, sieve.clone());
                }
            }
            (Some(Sieve::Pack), Sieve::Unpack) => _ = sieves.pop(),
            (Some(Sieve::Scramble), _) | (Some(Sieve::Join), Sieve::Join) => {}
            (Some(Sieve::Join | Sieve::Pack), _) => {
                sieves.iter_mut().last().into_iter().for_each(|last| *last = Sieve::Scramble)
            }
            (Some(Sieve::Prefix(prefix)), Sieve::Setting(name)) if prefix.strip_suffix('=') == Some(name) => {
                _ = sieves.pop()
            }
            _ if sieves.len() >= SIEVES || sieves.contains(sieve) => sieves.push(Sieve::Scramble),
            _ => sieves.push(sieve.clone()),
        }
    }
    sieves.into()
}
