//! The variables of one state, with their scopes.
//!
//! A variable may have several alternatives, each as likely with any alternative of another. So two states
//! that differ in one variable are one state, and `n` independent choices cost `n` instead of `2^n`.

use std::rc::Rc;

use super::flows::Origins;
use super::table::Table;
use super::value::{Array, Attributes, Value, Variable};
use crate::text::{Hole, Text};
use crate::{Context, Dialect, limits};

/// Alternatives that a variable keeps from one round of a loop to the next.
const LOOP_ALTERNATIVES: usize = 3;

/// Bash works these out anew, whatever is assigned to them.
pub(super) const COUNTERS: [&str; 7] =
    ["RANDOM", "SRANDOM", "SECONDS", "EPOCHSECONDS", "LINENO", "BASHPID", "BASH_SUBSHELL"];

/// Every environment has these, and none is a secret.
const STANDARD: [&str; 9] = ["HOME", "PATH", "SHELL", "TERM", "LANG", "TMPDIR", "EDITOR", "PAGER", "OLDPWD"];

/// The shell itself goes by these, without choosing among alternatives.
const SETTINGS: [&str; 10] =
    ["IFS", "HOME", "PWD", "OLDPWD", "CDPATH", "PATH", "GLOBIGNORE", "BASH_ENV", "PS4", "LC_ALL"];

/// What the text has made of a variable; `None` where it has not touched it.
pub(super) type Own = Option<Rc<Variable>>;

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
struct Slot {
    /// Covers all the alternatives.
    cover: Own,
    /// Empty unless there are several.
    alternatives: Vec<Own>,
    /// What a local or temporary variable hides, with the depth of the command that it ends with.
    hides: Option<Rc<(usize, Slot)>>,
}

impl Slot {
    fn all(&self) -> &[Own] {
        if self.alternatives.is_empty() { std::slice::from_ref(&self.cover) } else { &self.alternatives }
    }

    fn with_outermost(&self, outermost: Self) -> Self {
        let Some((depth, hidden)) = self.hides.as_deref() else { return outermost };
        Self { hides: Some(Rc::new((*depth, hidden.with_outermost(outermost)))), ..self.clone() }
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

/// How much a join may give up.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Joining {
    /// Only which values go together.
    Branches,
    /// Also values, so that repeating it comes to rest.
    Rounds,
}

#[derive(Debug, Clone, Default)]
pub(super) struct Variables {
    slots: Table<Slot>,
    rest: Rest,
    /// What may have been assigned to variables of unknown names.
    unnamed: Origins,
}

impl PartialEq for Variables {
    fn eq(&self, other: &Self) -> bool {
        (self.rest, &self.unnamed) == (other.rest, &other.unnamed)
            && self.slots.differences(&other.slots, 0).is_empty()
    }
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

    /// Some variable gets a value with these origins, and any may be the one.
    pub fn forget(&mut self, origins: &Origins) {
        let held = self.names().into_iter().filter_map(|name| Some(self.own(&name)?.origins.named(&name)));
        let unnamed = held.fold(self.unnamed.clone().and(origins), |all, origins| all.and(&origins));
        *self = Self { unnamed, ..Self::forgotten() };
    }

    pub fn add_unnamed(&mut self, origins: &Origins) {
        self.unnamed.add(origins);
    }

    pub fn unnamed(&self) -> &Origins {
        &self.unnamed
    }

    /// Those that the text may have set.
    pub fn names(&self) -> Vec<Rc<str>> {
        self.slots.names()
    }

    /// Covers all the alternatives of a variable.
    pub fn get(&self, name: &str, context: &Context) -> Rc<Variable> {
        self.or_inherited(self.slots.get(name).map_or(&None, |slot| &slot.cover), name, context)
    }

    /// The variable, if the text may have set it.
    pub fn own(&self, name: &str) -> Option<&Variable> {
        self.slots.get(name)?.cover.as_deref()
    }

    /// Empty unless there are several.
    pub fn alternatives(&self, name: &str) -> &[Own] {
        self.slots.get(name).map_or(&[], |slot| &slot.alternatives)
    }

    fn slot(&self, name: &str) -> Slot {
        self.slots.get(name).cloned().unwrap_or_default()
    }

    fn or_inherited(&self, own: &Own, name: &str, context: &Context) -> Rc<Variable> {
        own.clone().unwrap_or_else(|| Rc::new(self.inherited(name, context)))
    }

    fn inherited(&self, name: &str, context: &Context) -> Variable {
        let of_users = |shape: &Text| {
            let origins = Origins::inherited(name).and(&self.unnamed.value_of(name));
            Variable { origins, ..Variable::unknown(shape) }
        };
        let is_standard =
            || context.variables.contains_key(name) || STANDARD.contains(&name) || name == "PWD";
        match (name, self.rest, context.variables.get(name)) {
            (_, Rest::Anything, _) if !is_standard() => of_users(Text::ANY).exported(),
            (_, Rest::Anything, _) => Variable::unknown(Text::ANY).exported(),
            ("IFS", ..) => Variable::text(" \t\n"),
            _ if COUNTERS.contains(&name) => Variable::text(Text::NUMBER),
            ("SHLVL" | "OPTIND", ..) => Variable::text(Text::NUMBER),
            ("PPID" | "UID" | "EUID", ..) => Variable {
                attributes: Attributes { readonly: true, ..Attributes::default() },
                ..Variable::text(Text::NUMBER)
            },
            ("!", ..) => Variable::unknown(Text::NUMBER),
            ("EPOCHREALTIME", ..) => Variable::text(Text::NUMBER.to_owned() + "." + Text::NUMBER),
            ("PIPESTATUS", ..) => Variable::array(Array::of_any(Text::NUMBER)),
            ("_" | "BASH_COMMAND" | "BASH_EXECUTION_STRING", ..) => Variable::text(Text::ANY),
            ("BASH_ARGV" | "BASH_ALIASES" | "BASH_CMDS", ..) => Variable::array(Array::of_any(Text::ANY)),
            ("FUNCNAME", ..) => Variable::array(Array::of_any(Text::PATH)),
            (_, Rest::Unset, _) => Variable::default(),
            (_, _, Some(value)) => Variable::text(&*Text::from_outside(value)).exported(),
            ("CDPATH" | "BASH_ENV" | "GLOBIGNORE" | "BASH_SOURCE", ..) => Variable::default(),
            ("USER" | "LOGNAME" | "HOSTNAME" | "OSTYPE" | "BASH_VERSION", ..) => {
                Variable::unknown(Text::NAME).exported()
            }
            // Assigning to one of these keeps it in the environment.
            _ if STANDARD.contains(&name) => Variable::unknown(Text::PATH).exported(),
            _ if context.secrets.contains_key(name) => of_users(Text::PATH).exported(),
            _ => of_users(Text::PATH),
        }
    }

    pub fn insert(&mut self, name: &str, variable: Variable) {
        self.settle(name, Some(Rc::new(variable)));
    }

    /// Leaves a variable with just this alternative.
    pub fn settle(&mut self, name: &str, cover: Own) {
        let hides = self.slots.get(name).and_then(|slot| slot.hides.clone());
        self.slots.set(name, Slot { cover, alternatives: Vec::new(), hides });
    }

    /// Hides a variable until the command at this depth ends.
    pub fn hide(&mut self, name: &str, depth: usize, variable: Variable) {
        if self.depth_of(name) == Some(depth) {
            return self.insert(name, variable);
        }
        let hides = Some(Rc::new((depth, self.slot(name))));
        self.slots.set(name, Slot { cover: Some(Rc::new(variable)), alternatives: Vec::new(), hides });
    }

    /// The depth of the command that a variable ends with; `None` for a global one.
    pub fn depth_of(&self, name: &str) -> Option<usize> {
        self.slots.get(name)?.hides.as_deref().map(|(depth, _)| *depth)
    }

    /// Brings back what a variable of this depth hides.
    pub fn uncover(&mut self, name: &str, depth: usize) {
        if let Some((_, hidden)) = self.slot(name).hides.as_deref().filter(|(at, _)| *at == depth) {
            self.slots.set(name, hidden.clone());
        }
    }

    /// Lets a variable of this depth take the place of the one that it hides.
    pub fn outlast(&mut self, name: &str, depth: usize) {
        let slot = self.slot(name);
        if let Some((_, hidden)) = slot.hides.as_deref().filter(|(at, _)| *at == depth) {
            self.slots.set(name, Slot { hides: hidden.hides.clone(), ..slot.clone() });
        }
    }

    /// Brings the global variable of a name into view. Returns what [`Self::leave_global`] needs.
    pub fn enter_global(&mut self, name: &str) -> Self {
        let (before, slot) = (self.clone(), self.slot(name));
        let chain =
            std::iter::successors(Some(&slot), |slot| slot.hides.as_deref().map(|(_, hidden)| hidden));
        self.slots.set(name, chain.last().cloned().unwrap_or_default());
        before
    }

    pub fn leave_global(&mut self, name: &str, before: &Self) {
        self.slots.set(name, before.slot(name).with_outermost(self.slot(name)));
    }

    /// What a new shell inherits from one of this dialect.
    pub fn exported(&self, dialect: Dialect) -> Self {
        let passed = |own: &Own| {
            let variable = own.as_deref()?;
            let passes = variable.attributes.exported && !matches!(variable.value, Value::Array(_));
            let plain = || Variable { attributes: Attributes::default(), ..variable.clone() }.exported();
            Some(Rc::new(if passes { plain() } else { Variable::default() }))
        };
        let mut slots = Table::default();
        for name in self.slots.names().iter().filter(|name| !matches!(&***name, "IFS" | "_")) {
            let mut slot = self.slot(name);
            // In bash, a variable that is not exported, or has no value, lets the one beneath it through.
            while let Some(hidden) =
                slot.hides.clone().filter(|_| !dialect.is_zsh() && passed(&slot.cover).is_none_or(is_unset))
            {
                slot = hidden.1.clone();
            }
            let alternatives = slot.alternatives.iter().map(passed).collect();
            slots.set(name, Slot { cover: passed(&slot.cover), alternatives, hides: None });
        }
        Self { slots, rest: self.rest, unnamed: self.unnamed.clone() }
    }

    /// Takes in the other's possibilities if that adds no further ones. Returns whether it did.
    pub fn unite(&mut self, other: &Self, context: &Context) -> bool {
        let [name] = &self.slots.differences(&other.slots, 1)[..] else { return false };
        let (ours, theirs) = (self.slot(name), other.slot(name));
        let attributes = self.get(name, context).attributes;
        let is_exact = (self.rest, &self.unnamed) == (other.rest, &other.unnamed)
            && ours.hides == theirs.hides
            && ours.all().len() + theirs.all().len() <= limits::ALTERNATIVES
            && attributes == other.get(name, context).attributes
            && !(attributes.exported || attributes.reference || SETTINGS.contains(&&**name));
        if is_exact {
            *self = self.join(other, Joining::Branches, context);
        }
        is_exact
    }

    /// Variables that cover both.
    pub fn join(&self, other: &Self, joining: Joining, context: &Context) -> Self {
        let unnamed = self.unnamed.clone().and(&other.unnamed);
        let mut joined = Self { slots: self.slots.clone(), rest: self.rest.max(other.rest), unnamed };
        for name in self.slots.differences(&other.slots, usize::MAX) {
            let slot = joined.join_slots(&self.slot(&name), &other.slot(&name), &name, joining, context);
            joined.slots.set(&name, slot);
        }
        joined
    }

    fn join_slots(
        &self,
        ours: &Slot,
        theirs: &Slot,
        name: &str,
        joining: Joining,
        context: &Context,
    ) -> Slot {
        let full = |own: &Own| self.or_inherited(own, name, context);
        let join = |a: &Own, b: &Own| if a == b { a.clone() } else { Some(Rc::new(full(a).join(&full(b)))) };
        let hides = match (ours.hides.as_deref(), theirs.hides.as_deref()) {
            (a, b) if a == b => ours.hides.clone(),
            (Some((depth, a)), Some((other, b))) if depth == other => {
                Some(Rc::new((*depth, self.join_slots(a, b, name, joining, context))))
            }
            _ => {
                let origins = full(&ours.cover).origins.clone().and(&full(&theirs.cover).origins);
                return Slot {
                    cover: Some(Rc::new(Variable { origins, ..Variable::unknown(Text::ANY).exported() })),
                    ..Slot::default()
                };
            }
        };
        let cover = join(&ours.cover, &theirs.cover);
        if !full(&ours.cover).attributes.are_like(full(&theirs.cover).attributes) {
            return Slot { cover, alternatives: Vec::new(), hides };
        }
        let is_covered = |new: &Own| {
            ours.all().iter().any(|old| old == new || joining == Joining::Rounds && join(old, new) == *old)
        };
        let all = ours.all().iter().chain(theirs.all().iter().filter(|new| !is_covered(new))).cloned();
        if all.clone().count() == ours.all().len() {
            return Slot { hides, ..ours.clone() };
        }
        // Widening an empty value with the others would leave nothing of their shape.
        let is_blank =
            |own: &Own| own.as_ref().and_then(|it| it.scalar()).is_none_or(|it| it.is_surely_empty());
        let (mut alternatives, mut filled): (Vec<_>, Vec<_>) = all.partition(is_blank);
        let most = if joining == Joining::Rounds { LOOP_ALTERNATIVES } else { limits::ALTERNATIVES };
        if filled.len() > most || joining == Joining::Rounds && filled.iter().all(is_number) {
            filled = filled.into_iter().reduce(|a, b| join(&a, &b)).into_iter().collect();
        }
        alternatives.extend(filled);
        if alternatives.len() == 1 || alternatives.len() > 2 * most {
            alternatives.clear();
        }
        Slot { cover, alternatives, hides }
    }
}

fn is_unset(variable: Rc<Variable>) -> bool {
    variable.value == Value::Unset
}

fn is_number(own: &Own) -> bool {
    own.as_ref()
        .and_then(|it| it.scalar())
        .is_some_and(|text| text.any_part().as_hole() == Some(Hole::NUMBER))
}
