//! Keeps the set of states small without dropping a possibility.

use std::rc::Rc;
use std::sync::Arc;

use super::Shell;
use super::state::{Input, State, States};
use super::variables::Joining;
use crate::Context;
use crate::effects::{Cause, Directory};
use crate::fs::AbsPath;
use crate::limits::Limit;
use crate::text::Text;

/// Comparisons of two states that cost as much as one step.
const COMPARISONS: usize = 32;

impl State {
    /// The same, except for how the last command ended and what is certain of the disk.
    pub fn is_like(&self, other: &Self) -> bool {
        self.is_like_but_for_variables(other) && self.variables == other.variables
    }

    fn is_like_but_for_variables(&self, other: &Self) -> bool {
        self.directory == other.directory
            && self.can_join(other)
            && (&self.arguments, &self.stack) == (&other.arguments, &other.stack)
            && (&self.input, &self.output) == (&other.input, &other.output)
    }

    /// Whether the two agree on all that cannot be widened.
    pub fn can_join(&self, other: &Self) -> bool {
        (self.jump, self.options) == (other.jump, other.options)
            && (&self.definitions, &self.locals) == (&other.definitions, &other.locals)
    }

    fn absorb(&mut self, other: &Self) {
        self.status = self.status.join(other.status);
        self.past.join(&other.past);
    }

    /// Takes in the other state if the two are alike, or differ in just one variable. Returns whether it did.
    fn unite(&mut self, other: &Self, context: &Context) -> bool {
        let is_united = self.is_like_but_for_variables(other)
            && (self.variables == other.variables
                || (self.status, &self.past) == (other.status, &other.past)
                    && self.variables.unite(&other.variables, context));
        if is_united {
            self.absorb(other);
        }
        is_united
    }

    /// A state that covers both.
    pub fn join(&self, other: &Self, joining: Joining, context: &Context) -> Self {
        let path = |a: &AbsPath, b: &AbsPath| AbsPath::root().join(a.text().either(b.text()));
        let directory = Directory {
            logical: path(&self.directory.logical, &other.directory.logical),
            real: path(&self.directory.real, &other.directory.real),
        };
        let outputs = self.output.as_ref().zip(other.output.as_ref());
        let mut joined = Self {
            directory: Arc::new(directory),
            stack: Rc::new(self.stack.join(&other.stack)),
            variables: self.variables.join(&other.variables, joining, context),
            arguments: Rc::new(self.arguments.join(&other.arguments)),
            input: if self.input == other.input { self.input.clone() } else { Some(Input::new(Text::ANY)) },
            output: outputs.map(|(a, b)| if a == b { a.clone() } else { Rc::new(Text::ANY.into()) }),
            ..self.clone()
        };
        joined.absorb(other);
        joined
    }
}

impl Shell<'_> {
    /// Merges states that are alike, and widens some when there are too many.
    pub(super) fn tidy(&mut self, states: States) -> States {
        if states.len() < 2 {
            return states;
        }
        let (mut kept, most) = (States::new(), self.budget.states());
        let mut comparisons = 0;
        for state in states {
            comparisons += kept.len();
            if !kept.iter_mut().any(|other| other.unite(&state, self.context)) {
                kept.push(state);
            }
            if kept.len() > 4 * most {
                kept = self.widen(kept, most);
            }
        }
        self.budget.charge(comparisons / COMPARISONS);
        if kept.len() > most { self.widen(kept, most) } else { kept }
    }

    /// First forgets which values of variables go together. If that is not enough, keeps the states that took
    /// the fewest turns exact, so that what they find stays definite.
    fn widen(&mut self, states: States, most: usize) -> States {
        self.budget.charge(states.len());
        let is_near = |a: &State, b: &State| a.status == b.status && a.is_like_but_for_variables(b);
        let mut states = join_where(states, is_near, self.context);
        if states.len() <= most {
            return states;
        }
        states
            .sort_by_key(|state| (state.jump.is_some(), state.directory.logical.starts_before('/').count()));
        let rest = states.split_off(most / 2);
        let mut rest = join_where(rest, |a, b| a.can_join(b) && a.directory == b.directory, self.context);
        if rest.len() > most / 2 {
            rest = join_where(rest, State::can_join, self.context);
        }
        if rest.len() > most / 2 {
            self.unresolved(Cause::Limit(Limit::States));
            rest.truncate(most / 2);
        }
        states.extend(rest);
        states
    }
}

fn join_where(states: States, belong_together: impl Fn(&State, &State) -> bool, context: &Context) -> States {
    let mut joined = States::new();
    for state in states {
        match joined.iter_mut().find(|other| belong_together(other, &state)) {
            Some(other) => *other = other.join(&state, Joining::Branches, context),
            None => joined.push(state),
        }
    }
    joined
}
