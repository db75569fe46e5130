//! Inside `if name.endswith(".py")`, a name from a listing is a name from a shorter listing.

use std::sync::Arc;

use crate::fs::walk::{Admit, Listing, WalkEntry};
use crate::programs::Reading;
use crate::programs::code::condition::Condition;
use crate::programs::code::value::{Shape, Value};
use crate::text::{Hole, NamePart, Piece, Text};

/// Listings that one piece of code may make by narrowing.
const LISTINGS: usize = 128;

#[derive(Default)]
pub(super) struct Narrowing {
    /// Each listing that stands for another at this point of the code, after that other.
    active: Vec<(usize, usize)>,
    /// The same pairs, for all the code so far.
    made: Vec<(usize, usize)>,
}

impl Narrowing {
    pub fn mark(&self) -> usize {
        self.active.len()
    }

    pub fn reset(&mut self, mark: usize) {
        self.active.truncate(mark);
    }

    /// From here on, the listing that a condition tests has only the names for which it may hold.
    pub fn assume(&mut self, condition: &Condition, reading: &Reading) {
        let Some((tested, _)) = condition.listing().and_then(Hole::listing) else { return };
        let mut family = vec![tested];
        for (from, to) in &self.made {
            family.extend(family.contains(from).then_some(*to));
        }
        let (from, condition) = (self.current(tested), condition.clone());
        let admit = move |entry: &WalkEntry| Admit::take(condition.admits(&family, entry));
        let narrow = |listing: Listing| Listing { descent: listing.descent.with(admit), ..listing };
        if let Some(to) = (self.made.len() < LISTINGS).then(|| copy(from, reading, narrow)).flatten() {
            self.active.push((from, to));
            self.made.push((from, to));
        }
    }

    fn current(&self, listing: usize) -> usize {
        self.active.iter().fold(listing, |listing, (from, to)| if listing == *from { *to } else { listing })
    }

    /// The listing that another was narrowed from, or else itself.
    pub fn source(&self, listing: usize) -> usize {
        self.made
            .iter()
            .rev()
            .fold(listing, |listing, (from, to)| if listing == *to { *from } else { listing })
    }

    pub fn apply(&self, value: Value) -> Value {
        if self.active.is_empty() { value } else { relisted(value, &|listing| self.current(listing)) }
    }
}

/// The same value from listings of its own, for a loop inside a loop over the same names.
pub(super) fn apart(value: &Value, reading: &Reading) -> Value {
    relisted(value.clone(), &|listing| copy(listing, reading, |same| same).unwrap_or(listing))
}

fn copy(listing: usize, reading: &Reading, change: impl FnOnce(Listing) -> Listing) -> Option<usize> {
    let listing = change(Listing::clone(&*listing_at(listing, reading)?));
    Some(reading.call.view.disk.add_listing(listing).listing()?.0)
}

pub(in crate::programs::code) fn listing_at(index: usize, reading: &Reading) -> Option<Arc<Listing>> {
    Some(reading.call.view.disk.listing(Hole::listed(index, NamePart::Whole))?.0)
}

fn relisted(mut value: Value, change: &dyn Fn(usize) -> usize) -> Value {
    let piece = |piece| match piece {
        Piece::Unknown(hole) => {
            Piece::Unknown(hole.listing().map_or(hole, |(listing, part)| Hole::listed(change(listing), part)))
        }
        known => known,
    };
    for shape in &mut value.shapes {
        if let Shape::Text(text) | Shape::Path(text) | Shape::Suffix(text) = shape
            && Text::first_listing(text).is_some()
        {
            *text = text.pieces().map(piece).collect();
        }
    }
    value
}

impl super::Machine<'_> {
    /// A value as it is where a condition holds.
    pub fn narrowed(&mut self, value: &Value, condition: &Condition) -> Value {
        self.maybe(|machine| {
            machine.narrowing.assume(condition, machine.reading);
            machine.narrowing.apply(value.clone())
        })
    }
}
