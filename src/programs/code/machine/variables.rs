//! Scopes, and what a branch has changed in them.

use std::collections::{HashMap, HashSet};

use crate::programs::code::form::{Binding, Symbol};
use crate::programs::code::value::Value;

pub(super) struct Variables {
    /// Every scope that was ever opened, as closures may outlive theirs.
    scopes: Vec<Namespace>,
    pub current: usize,
    /// The scope, name and old value of each variable that was replaced.
    trail: Vec<(usize, Symbol, Value)>,
}

#[derive(Default)]
struct Namespace {
    parent: Option<usize>,
    values: HashMap<Symbol, Value>,
    /// Names that are not its own, even if it assigns to them.
    outer: HashSet<Symbol>,
}

impl Variables {
    pub fn new() -> Self {
        Self { scopes: vec![Namespace::default()], current: 0, trail: Vec::new() }
    }

    /// Enters a new scope, and returns the one that was current.
    pub fn open(&mut self, parent: usize) -> usize {
        self.scopes.push(Namespace { parent: Some(parent), ..Namespace::default() });
        std::mem::replace(&mut self.current, self.scopes.len() - 1)
    }

    pub fn reach_out(&mut self, name: &Symbol) {
        self.scopes[self.current].outer.insert(name.clone());
    }

    fn owner(&self, name: &str) -> Option<usize> {
        let mut scopes = std::iter::successors(Some(self.current), |scope| self.scopes[*scope].parent);
        scopes.find(|scope| self.scopes[*scope].values.contains_key(name))
    }

    pub fn get(&self, name: &str) -> Option<&Value> {
        self.scopes[self.owner(name)?].values.get(name)
    }

    /// A function may return before it assigns to a variable of another scope, so that keeps its old value too.
    pub fn set(&mut self, binding: Binding, name: &Symbol, value: Value) {
        let is_local = binding == Binding::Local && !self.scopes[self.current].outer.contains(name);
        let scope = if is_local { self.current } else { self.owner(name).unwrap_or(0) };
        let values = &mut self.scopes[scope].values;
        let old = values.remove(name);
        let kept = old.clone().filter(|_| scope != self.current).unwrap_or_default();
        values.insert(name.clone(), kept.or(value));
        self.trail.extend(old.map(|old| (scope, name.clone(), old)));
    }

    pub fn mark(&self) -> usize {
        self.trail.len()
    }

    /// Lets each variable also be what it has been since a mark. Returns the steps that this took.
    pub fn keep_old_values(&mut self, mark: usize) -> usize {
        let mut steps = 0;
        for (scope, name, old) in self.trail.drain(mark..) {
            steps += old.weight();
            let value = self.scopes[scope].values.entry(name).or_default();
            *value = std::mem::take(value).or(old);
        }
        steps
    }
}
