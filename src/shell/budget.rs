//! What one request may cost, counted in steps. Each command of the request and each script on disk has a
//! share of its own, so that a costly one hides nothing that follows it.

use super::Shell;
use crate::effects::Cause;
use crate::limits::{self, Limit};

/// Words of a command and bytes of a word, once a limit on size has been hit.
const FEW: usize = 1_024;
/// What a word costs besides its text.
const WORD_BYTES: usize = 128;
/// States followed side by side, once the steps are used up.
const FEW_STATES: usize = 4;

#[derive(Default)]
pub(super) struct Budget {
    /// The steps that were charged for looks at the disk's changes.
    for_changes: usize,
    steps: usize,
    share: Share,
    bytes: usize,
    /// From here on, nothing large is expanded.
    overflowed: Option<Limit>,
}

#[derive(Default, Clone, Copy)]
pub(super) struct Share {
    spent: usize,
    size: usize,
    /// From here on, nothing is repeated or called.
    exhausted: bool,
}

impl Budget {
    pub fn charge(&mut self, steps: usize) {
        self.steps += steps;
        self.share.spent += steps;
    }

    /// Whether so much is spent that no further share is handed out.
    pub fn is_spent(&self) -> bool {
        self.steps > 2 * limits::STEPS
    }

    /// Gives the next command of the request half of what is left.
    pub fn start_command(&mut self) {
        let half = limits::STEPS.saturating_sub(self.steps) / 2;
        self.share = Share {
            size: if self.is_spent() { 0 } else { half.max(limits::LEAST_STEPS) },
            ..Share::default()
        };
    }

    /// Gives a script on disk its share. Returns the caller's, for [`Self::end_script`].
    pub fn start_script(&mut self) -> Share {
        std::mem::replace(&mut self.share, Share { size: limits::SCRIPT_STEPS, ..Share::default() })
    }

    /// Returns whether the script was cut short.
    pub fn end_script(&mut self, outer: Share) -> bool {
        std::mem::replace(&mut self.share, outer).is_over()
    }

    pub fn is_over(&self) -> bool {
        self.share.is_over()
    }

    /// Whether loops are still followed round by round.
    pub fn may_unroll(&self) -> bool {
        self.share.spent < limits::UNROLLED_STEPS.min(self.share.size / 4)
    }

    pub fn states(&self) -> usize {
        if self.steps > limits::STEPS { FEW_STATES } else { limits::STATES }
    }

    /// A limit on size as it stands now.
    pub fn allowed(&self, limit: usize) -> usize {
        if self.overflowed.is_some() || self.bytes > limits::EXPANDED_BYTES { FEW } else { limit }
    }
}

impl Share {
    fn is_over(self) -> bool {
        self.exhausted || self.spent > self.size
    }
}

impl Shell<'_> {
    pub(super) fn give_up(&mut self, limit: Limit) {
        self.budget.share.exhausted = true;
        self.unresolved(Cause::Limit(limit));
    }

    /// Whether work that repeats must stop. If so, the request is unresolved.
    pub(super) fn is_exhausted(&mut self) -> bool {
        if !self.budget.share.exhausted && self.budget.is_over() {
            self.give_up(Limit::Steps);
        }
        self.budget.share.exhausted
    }

    /// Goes one level deeper for the rest of the scope. Returns whether the limits allow that.
    pub(super) fn descend(&mut self) -> bool {
        let for_changes = self.disk.looks() / limits::LOOKS_PER_STEP;
        let paid = std::mem::replace(&mut self.budget.for_changes, for_changes);
        self.budget.charge(1 + for_changes - paid);
        self.scope.depth += 1;
        if self.scope.depth > limits::NESTING + 1 {
            self.give_up(Limit::Nesting);
        }
        self.scope.depth <= limits::NESTING + 1
    }

    pub(super) fn spend(&mut self, words: usize, bytes: usize) {
        let cost = words * WORD_BYTES + bytes;
        self.budget.bytes += cost;
        self.budget.charge(cost / (16 * WORD_BYTES));
        if self.budget.bytes > limits::EXPANDED_BYTES && self.budget.overflowed.is_none() {
            self.overflow(Limit::ExpandedText);
            self.give_up(Limit::ExpandedText);
        }
    }

    pub(super) fn overflow(&mut self, limit: Limit) {
        let first = *self.budget.overflowed.get_or_insert(limit);
        self.unresolved(Cause::Limit(first));
    }
}
