//! The evaluator. It has one state, in which each variable holds all that it may be.

mod acts;
mod calls;
mod narrowing;
mod objects;
mod variables;

use std::collections::{HashMap, HashSet};

use acts::Link;
pub(super) use acts::{Act, Destination};
pub(super) use calls::Arguments;
use calls::Closure;
use narrowing::Narrowing;
pub(super) use narrowing::listing_at;
use variables::Variables;

use super::condition::Condition;
use super::form::{Binding, Expr, Loop, Symbol};
use super::value::{Object, Origin, SHAPES, Shape, Value};
use super::{Code, Language};
use crate::limits;
use crate::programs::Reading;
use crate::text::Text;

/// Expressions inside one another, across calls.
const DEPTH: usize = 2 * limits::NESTING;
/// Loops inside one another that get a second round, in which they see what the first has changed.
const REPEATED_LOOPS: usize = 2;

/// What a run has found.
pub(super) struct Outcome {
    pub acts: Vec<Act>,
    /// It met no limit.
    pub is_complete: bool,
    /// The code took its arguments itself, so that what it does with them is among the acts.
    pub took_arguments: bool,
    pub steps: usize,
}

pub(super) struct Machine<'a> {
    pub reading: &'a Reading<'a>,
    pub code: &'a Code<'a>,
    pub language: Language,
    pub outcome: Outcome,
    /// Listings that stand for all the levels of a walk which the code makes itself.
    pub walks: Vec<usize>,
    variables: Variables,
    objects: Vec<Object>,
    /// The objects that were added to.
    changed: HashSet<usize>,
    closures: Vec<Closure>,
    /// The members of the code's own instances, by name alone.
    members: HashMap<Symbol, Value>,
    /// The modules whose names were all imported.
    imported: Vec<Symbol>,
    links: Vec<Link>,
    narrowing: Narrowing,
    /// What the function that is running may return.
    returned: Value,
    /// The sources of the loops that are running.
    loops: Vec<Value>,
    depth: usize,
}

impl<'a> Machine<'a> {
    pub fn run(reading: &'a Reading<'a>, code: &'a Code<'a>, language: Language, program: &Expr) -> Outcome {
        let mut machine = Self {
            reading,
            code,
            language,
            outcome: Outcome { acts: Vec::new(), is_complete: true, took_arguments: false, steps: 0 },
            walks: Vec::new(),
            variables: Variables::new(),
            objects: Vec::new(),
            changed: HashSet::new(),
            closures: Vec::new(),
            members: HashMap::new(),
            imported: Vec::new(),
            links: Vec::new(),
            narrowing: Narrowing::default(),
            returned: Value::default(),
            loops: Vec::new(),
            depth: 0,
        };
        let last = machine.evaluate(program);
        if code.prints_result {
            machine.flow(&last, &Destination::Output);
        }
        machine.call_the_uncalled();
        machine.outcome
    }

    /// Counts some steps. Returns whether there are any left.
    pub fn spend(&mut self, steps: usize) -> bool {
        self.outcome.steps = self.outcome.steps.saturating_add(steps);
        self.outcome.is_complete &= self.outcome.steps <= limits::CODE_STEPS;
        self.outcome.steps <= limits::CODE_STEPS
    }

    pub fn evaluate(&mut self, expr: &Expr) -> Value {
        self.deeper(|machine| machine.evaluate_inner(expr))
    }

    fn deeper(&mut self, run: impl FnOnce(&mut Self) -> Value) -> Value {
        self.outcome.is_complete &= self.depth < DEPTH;
        if self.depth >= DEPTH || !self.spend(1) {
            return Shape::Data.into();
        }
        self.depth += 1;
        let value = run(self);
        self.depth -= 1;
        self.spend(value.weight());
        value
    }

    fn evaluate_inner(&mut self, expr: &Expr) -> Value {
        match expr {
            Expr::Nothing => Shape::Nothing.into(),
            Expr::Unknown => Shape::Data.into(),
            Expr::Truth(holds) => Condition::Settled(*holds).into(),
            Expr::Number(number) => Shape::Number(*number).into(),
            Expr::Text(text) => Value::text(text).made_from((!text.is_known()).then_some(Origin::Shell)),
            Expr::Pattern(source) => Shape::Pattern(source.clone()).into(),
            Expr::Instance => Shape::Instance.into(),
            Expr::Name(name) if !Text::new(name).is_known() => Value::data([Origin::Shell]),
            Expr::Name(name) => self.named(name),
            Expr::Library(name) => self.library(name),
            Expr::Member(owner, name) => {
                let owner = self.evaluate(owner);
                self.member(&owner, name)
            }
            Expr::Index(owner, key) => {
                let (owner, key) = (self.evaluate(owner), self.evaluate(key));
                self.index(&owner, &key)
            }
            Expr::Call(callee, items) => self.call(callee, items),
            Expr::List(items) => self.collection(items, false),
            Expr::Mapping(items) => self.collection(items, true),
            Expr::Function(function) => self.closure(function),
            Expr::And(first, second) => self.both(first, second),
            Expr::If(arms) => self.branch(arms),
            Expr::Maybe(body) => self.maybe(|machine| machine.evaluate(body)),
            Expr::Each(each) => self.each(each),
            Expr::Block(statements) => statements.iter().fold(Value::default(), |_, it| self.evaluate(it)),
            Expr::Assign(binding, target, value) => {
                let value = self.evaluate(value);
                self.assign(*binding, target, &value);
                value
            }
            Expr::Return(value) => {
                let value = self.evaluate(value);
                self.returned = std::mem::take(&mut self.returned).or(value);
                Value::default()
            }
            Expr::Outer(name) => {
                self.variables.reach_out(name);
                Value::default()
            }
            Expr::ImportAll(module) => {
                self.imported.push(module.clone());
                Value::default()
            }
            Expr::Skip | Expr::Default(..) => Value::default(),
        }
    }

    fn named(&mut self, name: &Symbol) -> Value {
        if let Some(value) = self.variables.get(name) {
            return self.narrowing.apply(value.clone());
        }
        self.spend(self.imported.len());
        let mut imported = self.imported.iter().map(|module| format!("{module}.{name}"));
        let is_known = |name: &str| self.language.known(name).is_some();
        let imported = if is_known(name) { None } else { imported.find(|name| is_known(name)) };
        self.library(imported.as_deref().unwrap_or(name))
    }

    /// Runs what may not run, so that variables may keep their old values.
    pub fn maybe(&mut self, run: impl FnOnce(&mut Self) -> Value) -> Value {
        let (mark, narrowed) = (self.variables.mark(), self.narrowing.mark());
        let value = run(self);
        let steps = self.variables.keep_old_values(mark);
        self.spend(steps);
        self.narrowing.reset(narrowed);
        value
    }

    /// Only a script on disk keeps its dead branches, and the rounds of a loop are too few to prove one dead.
    fn rules_out(&self, condition: &Condition) -> bool {
        self.code.is_on_disk && self.loops.is_empty() && condition.settled() == Some(false)
    }

    fn run_if(&mut self, condition: &Condition, body: &Expr) -> Value {
        if self.rules_out(condition) {
            return Value::default();
        }
        self.maybe(|machine| {
            machine.narrowing.assume(condition, machine.reading);
            machine.evaluate(body)
        })
    }

    fn both(&mut self, first: &Expr, second: &Expr) -> Value {
        let first = self.evaluate(first).condition();
        let second = self.run_if(&first, second);
        let both = Value::from(first.and(second.condition()));
        let may_matter = |shape: &Shape| shape.text().is_some() || matches!(shape, Shape::Object(_));
        if second.shapes.iter().any(may_matter) {
            second.or(Shape::Nothing.into())
        } else {
            both.made_from(second.origins)
        }
    }

    /// What an arm that leaves has ruled out stays ruled out after it.
    fn branch(&mut self, arms: &[(Expr, Expr)]) -> Value {
        let (mut value, mut kept, mut all_leave) = (Value::default(), self.narrowing.mark(), true);
        for (condition, body) in arms {
            let condition = self.evaluate(condition).condition();
            value = value.or(self.run_if(&condition, body));
            let otherwise = condition.negated();
            if self.rules_out(&otherwise) {
                break;
            }
            self.narrowing.assume(&otherwise, self.reading);
            all_leave &= body.leaves();
            kept = if all_leave { self.narrowing.mark() } else { kept };
        }
        self.narrowing.reset(kept);
        value
    }

    fn each(&mut self, Loop { target, source, body }: &Loop) -> Value {
        let source = self.evaluate(source);
        self.rounds(&source, &mut |machine, element| {
            machine.assign(Binding::Local, target, element);
            machine.evaluate(body)
        })
    }

    /// Runs a round for each element of a short list, or else for all at once. Gives the list of their values.
    pub fn rounds(&mut self, source: &Value, round: &mut dyn FnMut(&mut Self, &Value) -> Value) -> Value {
        let exact = self.items(source).filter(|items| items.len() <= SHAPES);
        let is_exact = exact.is_some();
        let mut elements = exact.unwrap_or_else(|| {
            vec![self.element(source); if self.loops.len() < REPEATED_LOOPS { 2 } else { 1 }]
        });
        if self.loops.contains(source) {
            elements.iter_mut().for_each(|element| *element = narrowing::apart(element, self.reading));
        }
        self.loops.push(source.clone());
        let values: Vec<_> = elements.iter().map(|it| self.maybe(|machine| round(machine, it))).collect();
        self.loops.pop();
        let list = self.list(values.into_iter().filter(|value| !value.shapes.is_empty()), is_exact);
        // A round may have given nothing.
        self.changed.insert(self.objects.len() - 1);
        list
    }
}
