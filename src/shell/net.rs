//! The net under the interpreter: code of the request's own that no state reached is still judged.
//!
//! A slip in some rare feature can make a live branch look dead. So a first run notes what it passes over,
//! and if any of that is never reached, a second run enters it. Only a test that the disk settles rules
//! a branch out.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::state::{State, States};
use super::{Shell, lists};
use crate::effects::Span;
use crate::syntax::{Pipeline, Statement};

/// States from which code that was passed over is entered.
const ENTERED_STATES: usize = 4;

/// Where a command starts: in the request, and in its own text.
type Spot = (usize, usize);

#[derive(Default)]
pub(crate) struct Net {
    reached: HashSet<Spot>,
    /// With its bytes in the request, and whether the disk has ruled it out each time.
    passed_over: HashMap<Spot, (Span, bool)>,
    /// In the second run, what has been entered.
    entered: Option<HashSet<Spot>>,
    /// How many tests the disk has settled.
    pub(super) settled: usize,
}

impl Net {
    fn dead(&self) -> impl Iterator<Item = &(Span, bool)> {
        self.passed_over.iter().filter(|(spot, _)| !self.reached.contains(spot)).map(|(_, code)| code)
    }

    pub(super) fn unreached(&self) -> Vec<Span> {
        let mut spans: Vec<_> = self.dead().map(|(span, _)| span.clone()).collect();
        spans.sort_by_key(|span| (span.start, span.end));
        spans.dedup();
        spans
    }

    /// The net for a second run, if one is needed.
    pub(super) fn cast(self) -> Option<Self> {
        let is_needed = self.dead().any(|(_, is_settled)| !is_settled);
        is_needed.then(|| Self { entered: Some(HashSet::new()), ..self })
    }
}

impl Shell<'_> {
    fn spot(&self, start: usize) -> Option<Spot> {
        let source = &self.scope.source;
        (!source.from_disk).then(|| (source.in_request(&(start..start)).start, start))
    }

    pub(super) fn reach(&mut self, start: usize) {
        if self.net.entered.is_none() {
            self.net.reached.extend(self.spot(start));
        }
    }

    /// Notes that these states go past some code, perhaps because the disk has settled a test. Returns how the
    /// code ends if it is entered all the same, on which nothing that is really reached may depend.
    pub(super) fn pass_over(
        &mut self,
        code: Option<Span>,
        is_settled: bool,
        states: &[State],
        enter: impl FnOnce(&mut Self, States) -> States,
    ) -> States {
        let found = code.and_then(|code| Some((self.spot(code.start)?, self.scope.source.in_request(&code))));
        let Some((spot, span)) =
            found.filter(|(spot, _)| !states.is_empty() && !self.net.reached.contains(spot))
        else {
            return States::new();
        };
        self.net.passed_over.entry(spot).or_insert((span, true)).1 &= is_settled;
        if is_settled || !self.net.entered.as_mut().is_some_and(|entered| entered.insert(spot)) {
            return States::new();
        }
        let going = |state: &State| State { jump: None, ..state.clone() };
        enter(self, states.iter().take(ENTERED_STATES).map(going).collect())
    }

    pub(super) fn pass_over_list(&mut self, list: &[Arc<Statement>], is_settled: bool, states: &[State]) {
        let first = list.first().and_then(|statement| span_of(&statement.first));
        let last = list.last().and_then(|last| span_of(last.last()));
        let code = first.map(|first| first.start..last.map_or(first.end, |last| last.end));
        self.pass_over(code, is_settled, states, |shell, states| lists::run_list(shell, list, states));
    }

    /// Runs `run`, and tells whether the disk settled a test in it.
    pub(super) fn settles<T>(&mut self, run: impl FnOnce(&mut Self) -> T) -> (T, bool) {
        let before = self.net.settled;
        let result = run(self);
        (result, self.net.settled != before)
    }
}

pub(super) fn span_of(pipeline: &Pipeline) -> Option<Span> {
    Some(pipeline.stages.first()?.span.start..pipeline.stages.last()?.span.end)
}
