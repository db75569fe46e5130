//! One possibility for what the shell is like at a point in the text.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::sync::Arc;

use rpds::RedBlackTreeMap;

use super::options::Options;
use super::source::Source;
use super::value::{Array, Variable};
use super::variables::Variables;
use crate::effects::Directory;
use crate::fs::Moment;
use crate::syntax::Command;
use crate::text::{SharedText, Text, TextBuf};
use crate::{Context, Dialect, limits};

/// Changes that a state remembers as certain. Forgetting one only adds possibilities.
const CERTAIN_CHANGES: usize = 64;

pub(super) type States = Vec<State>;

#[derive(Debug, Clone)]
pub(super) struct State {
    pub directory: Arc<Directory>,
    /// What `pushd` has put below the current directory, the latest first.
    pub stack: Rc<Array>,
    pub variables: Variables,
    /// The names that are local to the innermost function.
    pub locals: Rc<BTreeSet<String>>,
    /// `$1` and on.
    pub arguments: Rc<Array>,
    pub definitions: Rc<Definitions>,
    pub options: Options,
    /// `None` when nothing is piped or redirected in.
    pub input: Option<Input>,
    /// What was printed so far; `None` when nothing reads it.
    pub output: Option<Rc<TextBuf>>,
    pub status: Status,
    pub jump: Option<Jump>,
    pub past: Past,
}

/// What has happened to the disk on the way to a state. It outlasts subshells and child processes.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(super) struct Past {
    /// The changes that surely happened.
    pub certain: Rc<Vec<Moment>>,
    /// How many fresh names were made up, so that the next one differs from them all.
    pub fresh_names: usize,
}

impl Past {
    pub fn be_certain_of(&mut self, change: Moment) {
        if !self.certain.contains(&change) {
            let kept = &self.certain[self.certain.len().saturating_sub(CERTAIN_CHANGES)..];
            self.certain = Rc::new([kept, &[change]].concat());
        }
    }

    /// Covers the other's past as well.
    pub fn join(&mut self, other: &Self) {
        self.fresh_names = self.fresh_names.max(other.fresh_names);
        if self.certain != other.certain {
            Rc::make_mut(&mut self.certain).retain(|change| other.certain.contains(change));
        }
    }
}

/// Code that runs later.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(super) struct Definitions {
    pub functions: RedBlackTreeMap<String, Function>,
    pub aliases: BTreeMap<String, TextBuf>,
    /// By the name of the signal.
    pub traps: BTreeMap<String, Rc<Source>>,
}

#[derive(Debug, Clone)]
pub(super) struct Function {
    pub body: Arc<Command>,
    pub source: Rc<Source>,
    /// What `BASH_SOURCE` was where it was defined.
    pub file: Rc<Variable>,
    pub exported: bool,
}

impl PartialEq for Function {
    fn eq(&self, other: &Self) -> bool {
        (&self.body.span, self.exported) == (&other.body.span, other.exported) && self.source == other.source
    }
}

impl Eq for Function {}

/// Standard input, and how much of it is used up.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Input {
    pub text: Rc<TextBuf>,
    pub at: usize,
    /// The absolute path of the file that it comes from.
    pub file: Option<SharedText>,
}

impl Input {
    pub fn new(text: impl Into<TextBuf>) -> Self {
        Self { text: Rc::new(text.into()), at: 0, file: None }
    }

    pub fn drained(&self) -> Self {
        Self { at: self.text.size(), ..self.clone() }
    }

    pub fn rest(&self) -> &Text {
        self.text.past(self.at)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Status {
    Code(u8),
    Failure,
    Either,
}

impl Status {
    pub const SUCCESS: Self = Self::Code(0);
    pub const ERROR: Self = Self::Code(1);

    pub fn of(truth: Option<bool>) -> Self {
        truth.map_or(Self::Either, |truth| Self::Code(u8::from(!truth)))
    }

    /// For a builtin that may refuse arguments which are not checked here.
    pub fn success_if(is_sure: bool) -> Self {
        if is_sure { Self::SUCCESS } else { Self::Either }
    }

    pub fn succeeds(self) -> Option<bool> {
        (self != Self::Either).then_some(self == Self::SUCCESS)
    }

    pub fn join(self, other: Self) -> Self {
        match (self.succeeds(), other.succeeds()) {
            _ if self == other => self,
            (Some(false), Some(false)) => Self::Failure,
            _ => Self::Either,
        }
    }
}

/// Why the commands that follow are skipped.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Jump {
    Break(usize),
    Continue(usize),
    Return,
    /// An error has ended the line. Bash goes on with the next, while zsh leaves the text.
    Discard,
    Exit,
}

impl State {
    pub fn new(directory: Arc<Directory>, variables: Variables) -> Self {
        Self {
            directory,
            stack: Rc::default(),
            variables,
            locals: Rc::default(),
            arguments: Rc::default(),
            definitions: Rc::default(),
            options: Options::default(),
            input: None,
            output: None,
            status: Status::SUCCESS,
            jump: None,
            past: Past::default(),
        }
    }

    /// Sets what a shell of this kind starts with.
    pub fn start_as(&mut self, dialect: Dialect) {
        self.options = Options::of(dialect);
        if dialect.is_zsh() {
            self.variables.insert("OLDPWD", Variable::text(&*self.directory.logical).exported());
        }
    }

    pub fn is_zsh(&self) -> bool {
        self.options.dialect.is_zsh()
    }

    /// Hides a variable until the function that was called at this depth returns.
    pub fn make_local(&mut self, name: &str, depth: usize, variable: Variable) {
        self.variables.hide(name, depth, variable);
        Rc::make_mut(&mut self.locals).insert(name.to_owned());
    }

    pub fn ending(mut self, status: Status) -> Self {
        self.status = status;
        self
    }

    /// An error ends the line or the shell.
    pub fn abort(&mut self, jump: Jump) {
        (self.status, self.jump) = (Status::ERROR, Some(jump));
    }

    /// This state, once a child process that started from it has ended like `child`.
    pub fn after_child(&self, child: Self) -> Self {
        let Self { input, output, status, past, .. } = child;
        Self { input, output, status, past, ..self.clone() }
    }

    /// A variable as the text sees it, without following references. It covers all the alternatives.
    pub fn variable(&self, name: &str, context: &Context) -> Rc<Variable> {
        match name {
            "PWD" if self.variables.own(name).is_none() => {
                Rc::new(Variable::text(&*self.directory.logical).exported())
            }
            "DIRSTACK" => Rc::new(Variable::array(Array::new(self.directories(), self.stack.loose))),
            _ => self.variables.get(name, context),
        }
    }

    pub fn print(&mut self, text: impl AsRef<Text>) {
        let text = if self.options.may_print_elsewhere { Text::ANY } else { text.as_ref() };
        let Some(output) = &mut self.output else { return };
        // Two equal lines with a hole stand for any number of them.
        let repeats = match without_line(output, text) {
            _ if text == Text::ANY => output.ends_with(Text::ANY),
            Some(_) if text.is_known() || !text.ends_with(['\n', '\0']) => false,
            Some(_) if text.contains(Text::ANY) => true,
            Some(rest) => without_line(rest, text).is_some(),
            None => false,
        };
        if output.size() + text.size() > limits::TEXT_BYTES {
            *output = Rc::new(Text::ANY.into());
        } else if !repeats {
            Rc::make_mut(output).push(text);
        }
    }
}

fn without_line<'a>(output: &'a Text, line: &Text) -> Option<&'a Text> {
    let is_whole =
        |rest: &&Text| rest.is_surely_empty() || rest.ends_with(['\n', '\0']) || rest.ends_with(Text::ANY);
    output.strip_suffix(line).filter(is_whole)
}

/// The states in which the last command ended as wanted, and all the others.
pub(super) fn split(states: States, on_success: bool) -> (States, States) {
    let (mut taken, mut others) = (Vec::new(), Vec::new());
    let statuses =
        if on_success { [Status::SUCCESS, Status::Failure] } else { [Status::Failure, Status::SUCCESS] };
    for state in states {
        match state.status.succeeds() {
            _ if state.jump.is_some() => others.push(state),
            Some(succeeds) if succeeds == on_success => taken.push(state),
            Some(_) => others.push(state),
            None => {
                taken.push(state.clone().ending(statuses[0]));
                others.push(state.ending(statuses[1]));
            }
        }
    }
    (taken, others)
}
