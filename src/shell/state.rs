//! One possibility for what the shell is like at a point in the text.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use rpds::RedBlackTreeMap;

use super::source::Source;
use super::variables::{Array, Shadowed, Variables};
use crate::effects::Directory;
use crate::fs::Moment;
use crate::limits;
use crate::syntax::Command;
use crate::text::unknown::{self, ANY};

/// Changes that a state remembers as certain. Forgetting one only adds possibilities.
const CERTAIN_CHANGES: usize = 64;

pub(super) type States = Vec<State>;

#[derive(Debug, Clone)]
pub(super) struct State {
    pub directory: Arc<Directory>,
    /// What `pushd` has put below the current directory, the latest first.
    pub stack: Rc<Array>,
    pub variables: Variables,
    /// What `local` has shadowed in the innermost function; `None` outside functions.
    pub locals: Option<Rc<Vec<Shadowed>>>,
    /// `$1` and on.
    pub arguments: Rc<Array>,
    pub definitions: Rc<Definitions>,
    pub options: Options,
    /// `None` when nothing is piped or redirected in.
    pub input: Option<Input>,
    /// What was printed so far; `None` when nothing reads it.
    pub output: Option<Rc<String>>,
    pub status: Status,
    pub jump: Option<Jump>,
    /// The changes to the disk that surely happened on the way here.
    pub certain: Rc<Vec<Moment>>,
}

/// Code that runs later.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(super) struct Definitions {
    pub functions: RedBlackTreeMap<String, Function>,
    pub aliases: BTreeMap<String, String>,
    /// By the name of the signal.
    pub traps: BTreeMap<String, Rc<Source>>,
}

#[derive(Debug, Clone)]
pub(super) struct Function {
    pub body: Arc<Command>,
    pub source: Rc<Source>,
    pub exported: bool,
}

impl PartialEq for Function {
    fn eq(&self, other: &Self) -> bool {
        (&self.body.span, self.exported) == (&other.body.span, other.exported) && self.source == other.source
    }
}

impl Eq for Function {}

/// The options of `set` and `shopt` that change what runs.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Options {
    pub allexport: bool,
    pub cdable_vars: bool,
    pub dotglob: bool,
    pub errexit: bool,
    pub execfail: bool,
    pub expand_aliases: bool,
    pub globstar: bool,
    pub inherit_errexit: bool,
    pub lastpipe: bool,
    pub nobraces: bool,
    pub nocaseglob: bool,
    pub nocasematch: bool,
    pub noclobber: bool,
    pub noglob: bool,
    pub nullglob: bool,
    pub physical: bool,
    pub pipefail: bool,
    /// Not an option of the shell's: standard error goes where the output goes.
    pub errors_join_output: bool,
}

impl Options {
    /// Returns whether bash surely knows the option.
    pub fn set(&mut self, name: &str, on: bool) -> bool {
        match name {
            "allexport" => self.allexport = on,
            "braceexpand" => self.nobraces = !on,
            "cdable_vars" => self.cdable_vars = on,
            "dotglob" => self.dotglob = on,
            "errexit" => self.errexit = on,
            "execfail" => self.execfail = on,
            "expand_aliases" | "posix" => self.expand_aliases = on,
            "globstar" => self.globstar = on,
            "inherit_errexit" => self.inherit_errexit = on,
            "lastpipe" => self.lastpipe = on,
            "nocaseglob" => self.nocaseglob = on,
            "nocasematch" => self.nocasematch = on,
            "noclobber" => self.noclobber = on,
            "noglob" => self.noglob = on,
            "nullglob" => self.nullglob = on,
            "physical" => self.physical = on,
            "pipefail" => self.pipefail = on,
            _ => return matches!(name, "extglob" | "nounset" | "xtrace"),
        }
        true
    }
}

/// Standard input, and how much of it is used up.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Input {
    pub text: Rc<String>,
    pub at: usize,
    /// The absolute path of the file that it comes from.
    pub file: Option<Rc<str>>,
}

impl Input {
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: Rc::new(text.into()), at: 0, file: None }
    }

    pub fn rest(&self) -> &str {
        self.text.get(self.at..).unwrap_or_default()
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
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
    Exit,
}

impl State {
    pub fn new(directory: Arc<Directory>, variables: Variables) -> Self {
        Self {
            directory,
            stack: Rc::default(),
            variables,
            locals: None,
            arguments: Rc::default(),
            definitions: Rc::default(),
            options: Options::default(),
            input: None,
            output: None,
            status: Status::SUCCESS,
            jump: None,
            certain: Rc::default(),
        }
    }

    pub fn ending(mut self, status: Status) -> Self {
        self.status = status;
        self
    }

    /// The shell gives up, as it does on a bad expansion.
    pub fn abort(&mut self) {
        (self.status, self.jump) = (Status::ERROR, Some(Jump::Exit));
    }

    /// This state, once a child process that started from it has ended like `child`.
    pub fn after_child(&self, child: Self) -> Self {
        let Self { input, output, status, certain, .. } = child;
        Self { input, output, status, certain, ..self.clone() }
    }

    pub fn print(&mut self, text: &str) {
        let Some(output) = &mut self.output else { return };
        // A line with a mark stands for any number of them, so a second one adds nothing.
        let repeats = !unknown::is_known(text)
            && (text.ends_with(['\n', '\0']) || text.chars().all(|c| c == ANY))
            && output
                .strip_suffix(text)
                .is_some_and(|rest| rest.is_empty() || rest.ends_with(['\n', '\0', ANY]));
        if output.len() + text.len() > limits::TEXT_BYTES {
            *output = Rc::new(ANY.into());
        } else if !repeats {
            Rc::make_mut(output).push_str(text);
        }
    }

    pub fn be_certain_of(&mut self, change: Moment) {
        if !self.certain.contains(&change) {
            let kept = &self.certain[self.certain.len().saturating_sub(CERTAIN_CHANGES)..];
            self.certain = Rc::new([kept, &[change]].concat());
        }
    }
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
