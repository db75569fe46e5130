//! What one request may cost. Past a limit the rest of the text is still read, but cheaply.

use super::Shell;
use crate::effects::Cause;
use crate::limits::{self, Limit};

/// Words of a command and bytes of a word, once a limit on size has been hit.
const FEW: usize = 1_024;
/// What a word costs besides its text.
const WORD_BYTES: usize = 128;

#[derive(Default, Clone, Copy)]
pub(super) struct Budget {
    /// Commands followed so far.
    pub steps: usize,
    /// From here on, nothing is repeated or called.
    pub exhausted: bool,
    bytes: usize,
    /// From here on, nothing large is expanded.
    overflowed: Option<Limit>,
}

impl Budget {
    pub fn after(self, steps: usize) -> Self {
        Self { steps: self.steps + steps, ..self }
    }
}

impl Shell<'_> {
    pub(super) fn give_up(&mut self, limit: Limit) {
        self.budget.exhausted = true;
        self.unresolved(Cause::Limit(limit));
    }

    /// Whether work that repeats must stop. If so, the request is unresolved.
    pub(super) fn is_exhausted(&mut self) -> bool {
        if !self.budget.exhausted && self.budget.steps > limits::STEPS {
            self.give_up(Limit::Steps);
        }
        self.budget.exhausted
    }

    /// Goes one level deeper for the rest of the scope. Returns whether the limits allow that.
    pub(super) fn descend(&mut self) -> bool {
        (self.budget.steps, self.scope.depth) = (self.budget.steps + 1, self.scope.depth + 1);
        if self.scope.depth > limits::NESTING + 1 {
            self.give_up(Limit::Nesting);
        }
        self.scope.depth <= limits::NESTING + 1
    }

    pub(super) fn spend(&mut self, words: usize, bytes: usize) {
        self.budget.bytes += words * WORD_BYTES + bytes;
        if self.budget.bytes > limits::EXPANDED_BYTES && !self.budget.exhausted {
            self.overflow(Limit::ExpandedText);
            self.give_up(Limit::ExpandedText);
        }
    }

    pub(super) fn overflow(&mut self, limit: Limit) {
        let first = *self.budget.overflowed.get_or_insert(limit);
        self.unresolved(Cause::Limit(first));
    }

    /// A limit on size as it stands now.
    pub(super) fn allowed(&self, limit: usize) -> usize {
        if self.budget.overflowed.is_some() || self.budget.bytes > limits::EXPANDED_BYTES {
            FEW
        } else {
            limit
        }
    }
}
