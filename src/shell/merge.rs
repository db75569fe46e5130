//! Keeps the set of states small without dropping a possibility.

use std::rc::Rc;
use std::sync::Arc;

use super::Shell;
use super::state::{Input, State, States};
use crate::effects::{Cause, Directory};
use crate::fs::AbsPath;
use crate::limits::{self, Limit};
use crate::text::unknown::{self, ANY};

impl State {
    /// The same, except for how the last command ended and what is certain of the disk.
    pub fn is_like(&self, other: &Self) -> bool {
        self.directory == other.directory
            && self.can_join(other)
            && (&self.variables, &self.arguments, &self.stack)
                == (&other.variables, &other.arguments, &other.stack)
            && (&self.input, &self.output) == (&other.input, &other.output)
    }

    /// Whether the two agree on all that cannot be widened.
    pub fn can_join(&self, other: &Self) -> bool {
        (self.jump, self.options) == (other.jump, other.options)
            && (&self.definitions, &self.locals) == (&other.definitions, &other.locals)
    }

    fn absorb(&mut self, other: &Self) {
        self.status = self.status.join(other.status);
        if self.certain != other.certain {
            Rc::make_mut(&mut self.certain).retain(|change| other.certain.contains(change));
        }
    }
}

impl Shell<'_> {
    /// A state that covers both.
    pub(super) fn join(&self, one: &State, other: &State) -> State {
        let path = |a: &AbsPath, b: &AbsPath| AbsPath::root().join(&unknown::either(a, b));
        let directory = Directory {
            logical: path(&one.directory.logical, &other.directory.logical),
            real: path(&one.directory.real, &other.directory.real),
        };
        let outputs = one.output.as_ref().zip(other.output.as_ref());
        let mut joined = State {
            directory: Arc::new(directory),
            stack: Rc::new(one.stack.join(&other.stack)),
            variables: one.variables.join(&other.variables, self.context),
            arguments: Rc::new(one.arguments.join(&other.arguments)),
            input: if one.input == other.input { one.input.clone() } else { Some(Input::new(ANY)) },
            output: outputs.map(|(a, b)| if a == b { a.clone() } else { Rc::new(ANY.into()) }),
            ..one.clone()
        };
        joined.absorb(other);
        joined
    }

    /// Merges states that are alike, and widens some when there are too many.
    pub(super) fn tidy(&mut self, states: States) -> States {
        if states.len() < 2 {
            return states;
        }
        let mut kept = States::new();
        for state in states {
            match kept.iter_mut().find(|other| other.is_like(&state)) {
                Some(like) => like.absorb(&state),
                None => kept.push(state),
            }
            if kept.len() > 4 * limits::STATES {
                kept = self.widen(kept);
            }
        }
        if kept.len() > limits::STATES { self.widen(kept) } else { kept }
    }

    /// Keeps the states that took the fewest turns exact, so that what they find stays definite.
    fn widen(&mut self, mut states: States) -> States {
        states.sort_by_key(|state| (state.jump.is_some(), state.directory.logical.matches('/').count()));
        let rest = states.split_off(limits::STATES / 2);
        let mut rest = self.join_where(rest, |a, b| a.can_join(b) && a.directory == b.directory);
        if rest.len() > limits::STATES / 2 {
            rest = self.join_where(rest, State::can_join);
        }
        if rest.len() > limits::STATES / 2 {
            self.unresolved(Cause::Limit(Limit::States));
            rest.truncate(limits::STATES / 2);
        }
        states.extend(rest);
        states
    }

    fn join_where(&self, states: States, belong_together: impl Fn(&State, &State) -> bool) -> States {
        let mut joined = States::new();
        for state in states {
            match joined.iter_mut().find(|other| belong_together(other, &state)) {
                Some(other) => *other = self.join(other, &state),
                None => joined.push(state),
            }
        }
        joined
    }
}
