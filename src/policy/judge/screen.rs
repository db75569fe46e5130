//! A quick test that a path matches none of many patterns, for long walks.

use std::cell::{Cell, OnceCell};

use aho_corasick::{AhoCorasick, AhoCorasickKind};

use super::paths::Stop;
use crate::text::Text;

/// Up to so many tests of one pattern on one path, building the screen would cost more than it saves.
const UNSCREENED: usize = 8_192;

/// Looks for the literal parts of all patterns in one pass.
#[derive(Default)]
pub(super) struct Screen {
    tests: Cell<usize>,
    literals: OnceCell<Option<AhoCorasick>>,
}

impl Screen {
    /// Whether none of the stops can match an absolute path. They must be the same on every call.
    pub fn rules_out(&self, stops: &[Stop], path: &Text) -> bool {
        self.tests.set(self.tests.get().saturating_add(stops.len()));
        let build = || {
            let mut builder = AhoCorasick::builder();
            builder.ascii_case_insensitive(true).kind(Some(AhoCorasickKind::ContiguousNFA));
            builder.build(stops.iter().map(|stop| stop.rule.pattern.literal())).ok()
        };
        // Another letter may fold to one of ASCII.
        self.tests.get() > UNSCREENED
            && path.coded().is_ascii()
            && self
                .literals
                .get_or_init(build)
                .as_ref()
                .is_some_and(|literals| !literals.is_match(path.coded()))
    }
}
