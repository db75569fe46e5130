//! Shell variables, as far as they are known.

use std::rc::Rc;

use rpds::RedBlackTreeMap;

use crate::Context;
use crate::text::unknown::{self, ANY, NAME, NUMBER, PATH};

/// Different elements that a loose array remembers before they are widened into one.
const LOOSE_ELEMENTS: usize = 64;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Key {
    Index(i64),
    Name(String),
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(super) struct Array {
    /// Persistent, so that adding one does not copy the others.
    pub elements: RedBlackTreeMap<Key, String>,
    /// The keys and the length are unknown: any element may stand anywhere, any number of times.
    pub loose: bool,
}

impl Array {
    pub fn new(elements: impl IntoIterator<Item = String>, loose: bool) -> Self {
        Self { elements: (0..).map(Key::Index).zip(elements).collect(), loose }
    }

    pub fn values(&self) -> Vec<String> {
        self.elements.values().cloned().collect()
    }

    pub fn next_index(&self) -> i64 {
        match self.elements.last() {
            Some((Key::Index(last), _)) => last.saturating_add(1),
            _ => 0,
        }
    }

    /// An array that covers both.
    pub fn join(&self, other: &Self) -> Self {
        if self == other {
            return self.clone();
        }
        let mut values = [self.values(), other.values()].concat();
        values.sort();
        values.dedup();
        if values.len() > LOOSE_ELEMENTS {
            values = vec![unknown::any_of(&values)];
        }
        Self::new(values, true)
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(super) enum Value {
    #[default]
    Unset,
    Text(String),
    Array(Array),
}

impl Value {
    pub fn into_array(self) -> Array {
        match self {
            Self::Unset => Array::default(),
            Self::Text(text) => Array::new([text], false),
            Self::Array(array) => array,
        }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Attributes {
    pub exported: bool,
    pub readonly: bool,
    pub integer: bool,
    pub associative: bool,
    pub reference: bool,
    pub lower: bool,
    pub upper: bool,
    pub lifetime: Lifetime,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Lifetime {
    #[default]
    Usual,
    /// Assigned in front of a command, and to be undone after it.
    Temporary,
    /// It was temporary until that command exported it.
    Kept,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(super) struct Variable {
    pub value: Value,
    pub may_be_unset: bool,
    pub attributes: Attributes,
}

impl Variable {
    pub fn text(text: impl Into<String>) -> Self {
        Self { value: Value::Text(text.into()), ..Self::default() }
    }

    pub fn exported(mut self) -> Self {
        self.attributes.exported = true;
        self
    }

    fn unknown(mark: char) -> Self {
        Self { may_be_unset: true, ..Self::text(mark) }
    }

    /// The one text that `$name` gives, widened if need be; `None` when it is surely unset.
    pub fn scalar(&self) -> Option<String> {
        match &self.value {
            Value::Unset => None,
            Value::Text(text) => Some(text.clone()),
            Value::Array(array) if array.loose => Some(unknown::any_of(&array.values())),
            Value::Array(array) => array.elements.get(&Key::Index(0)).cloned(),
        }
    }

    fn join(&self, other: &Self) -> Self {
        let same_kind = |one: Attributes| Attributes { exported: false, lifetime: Lifetime::Usual, ..one };
        if same_kind(self.attributes) != same_kind(other.attributes) {
            return Self::unknown(ANY).exported();
        }
        let value = match (&self.value, &other.value) {
            (Value::Text(a), Value::Text(b)) => Value::Text(unknown::either(a, b)),
            (Value::Unset, Value::Unset) => Value::Unset,
            (Value::Unset, text @ Value::Text(_)) | (text @ Value::Text(_), Value::Unset) => text.clone(),
            (a, b) => Value::Array(a.clone().into_array().join(&b.clone().into_array())),
        };
        let may_be_unset = [self, other].iter().any(|one| one.may_be_unset || one.value == Value::Unset);
        let exported = self.attributes.exported || other.attributes.exported;
        Self { value, may_be_unset, attributes: Attributes { exported, ..self.attributes } }
    }
}

/// What the variables that the text has not set are like.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Rest {
    Unset,
    #[default]
    Environment,
    Anything,
}

/// A variable's entry before something shadowed it.
pub(super) type Shadowed = (Rc<str>, Option<Rc<Variable>>);

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(super) struct Variables {
    /// Persistent, as states are copied at every command.
    set: RedBlackTreeMap<Rc<str>, Rc<Variable>>,
    rest: Rest,
}

impl Variables {
    /// No variable is set, as after `env -i`.
    pub fn empty() -> Self {
        Self { rest: Rest::Unset, ..Self::default() }
    }

    /// Every variable may hold anything.
    pub fn forgotten() -> Self {
        Self { rest: Rest::Anything, ..Self::default() }
    }

    pub fn get(&self, name: &str, context: &Context) -> Rc<Variable> {
        self.set.get(name).cloned().unwrap_or_else(|| Rc::new(self.inherited(name, context)))
    }

    /// The variable, if the text has set it.
    pub fn own(&self, name: &str) -> Option<&Variable> {
        self.set.get(name).map(Rc::as_ref)
    }

    fn inherited(&self, name: &str, context: &Context) -> Variable {
        match (name, self.rest, context.variables.get(name)) {
            (_, Rest::Anything, _) => Variable::unknown(ANY).exported(),
            ("IFS", ..) => Variable::text(" \t\n"),
            ("RANDOM" | "SRANDOM" | "SECONDS" | "EPOCHSECONDS" | "LINENO" | "SHLVL" | "OPTIND", ..)
            | ("BASHPID" | "PPID" | "UID" | "EUID" | "BASH_SUBSHELL", ..) => Variable::text(NUMBER),
            ("EPOCHREALTIME", ..) => Variable::text(format!("{NUMBER}.{NUMBER}")),
            ("PIPESTATUS", ..) => {
                Variable { value: Value::Array(Array::new([NUMBER.into()], true)), ..Variable::default() }
            }
            ("_" | "BASH_COMMAND" | "BASH_EXECUTION_STRING", ..) => Variable::text(ANY),
            (_, Rest::Unset, _) => Variable::default(),
            (_, _, Some(value)) => Variable::text(unknown::disarm(value)).exported(),
            ("CDPATH" | "BASH_ENV" | "GLOBIGNORE" | "BASH_SOURCE", ..) => Variable::default(),
            ("USER" | "LOGNAME" | "HOSTNAME" | "OSTYPE" | "BASH_VERSION", ..) => {
                Variable::unknown(NAME).exported()
            }
            // Assigning to one of these keeps it in the environment.
            ("HOME" | "PATH" | "SHELL" | "TERM" | "LANG" | "TMPDIR" | "EDITOR" | "PAGER" | "OLDPWD", ..) => {
                Variable::unknown(PATH).exported()
            }
            _ => Variable::unknown(PATH),
        }
    }

    /// Returns what [`Self::restore`] needs to undo it.
    pub fn insert(&mut self, name: &str, variable: Variable) -> Shadowed {
        let shadowed = (Rc::<str>::from(name), self.set.get(name).cloned());
        self.set.insert_mut(shadowed.0.clone(), Rc::new(variable));
        shadowed
    }

    pub fn restore(&mut self, (name, variable): Shadowed) {
        match variable {
            Some(variable) => self.set.insert_mut(name, variable),
            None => _ = self.set.remove_mut(&name),
        }
    }

    /// What a new shell inherits.
    pub fn exported(&self) -> Self {
        let inherited = self.set.iter().filter(|(name, _)| &***name != "IFS").map(|(name, variable)| {
            let passes = variable.attributes.exported && !matches!(variable.value, Value::Array(_));
            let plain =
                Variable { attributes: Attributes::default(), ..Variable::clone(variable) }.exported();
            (name.clone(), Rc::new(if passes { plain } else { Variable::default() }))
        });
        Self { set: inherited.collect(), rest: self.rest }
    }

    /// Variables that cover both.
    pub fn join(&self, other: &Self, context: &Context) -> Self {
        let mut joined = Self { set: self.set.clone(), rest: self.rest.max(other.rest) };
        for name in self.set.keys().chain(other.set.keys()) {
            let (ours, theirs) = (self.get(name, context), other.get(name, context));
            if ours != theirs {
                joined.insert(name, ours.join(&theirs));
            }
        }
        joined
    }
}
