//! `$name` and `${..}`: what a parameter holds, and the operators that choose between values.

use std::rc::Rc;

use super::fields::{Piece, Quoting};
use super::{Tildes, joined};
use crate::shell::Shell;
use crate::shell::assign::{Place, Subscript};
use crate::shell::condition::is_filled;
use crate::shell::state::{State, Status};
use crate::shell::variables::{Array, Key, Value, Variable};
use crate::syntax::{Fallback, Operator, Parameter, Word};
use crate::text::unknown::{self, ANY, LETTERS, NUMBER, PATH};

/// What a parameter holds.
pub(super) enum Held {
    Unset,
    One {
        text: String,
        may_be_unset: bool,
    },
    /// The elements of `$@`, or of `$*` when `joined`.
    Many {
        array: Array,
        joined: bool,
    },
}

impl Held {
    pub fn one(text: impl Into<String>) -> Self {
        Self::One { text: text.into(), may_be_unset: false }
    }

    /// Whether it counts as set; with a `colon`, an empty value does not.
    fn is_set(&self, colon: bool) -> Option<bool> {
        match self {
            Self::Unset => Some(false),
            Self::One { text, may_be_unset } => {
                if colon { is_filled(text) } else { Some(true) }.filter(|set| !set || !may_be_unset)
            }
            Self::Many { array, .. } if array.loose => None,
            Self::Many { array, .. } if colon => is_filled(&array.values().join(" ")),
            Self::Many { array, .. } => Some(!array.elements.is_empty()),
        }
    }
}

impl Shell<'_> {
    /// A variable as the text sees it, without following references.
    pub(in crate::shell) fn variable(&self, name: &str, state: &State) -> Rc<Variable> {
        match name {
            "PWD" if state.variables.own(name).is_none() => {
                Rc::new(Variable::text(&*state.directory.logical).exported())
            }
            "DIRSTACK" => {
                let value = Value::Array(Array::new(state.directories(), state.stack.loose));
                Rc::new(Variable { value, ..Variable::default() })
            }
            _ => state.variables.get(name, self.context),
        }
    }

    pub(super) fn parameter(
        &mut self,
        parameter: &Parameter,
        quoted: bool,
        state: &mut State,
        pieces: &mut Vec<Piece>,
    ) {
        let Parameter { name, index, indirect, operator } = parameter;
        let mut target = match index {
            Some(index) => format!("{name}[{}]", self.text(index, state)),
            None => name.clone(),
        };
        if *indirect && !matches!(operator, Operator::Keys | Operator::Names) {
            let is_reference = state.variables.own(name).is_some_and(|found| found.attributes.reference);
            if is_reference {
                let text = self.variable(name, state).scalar().unwrap_or_default();
                return self.emit(Held::one(text), quoted, state, pieces);
            }
            target = if let Held::One { text, .. } = self.held(&target, state) { text } else { ANY.into() };
        }
        let held = self.held(&target, state);
        let held = match operator {
            Operator::Fallback { kind, colon, word } => {
                match self.fallback(&target, held, (*kind, *colon), word, state) {
                    Ok(held) => held,
                    Err(replacement) => return pieces.extend(requoted(replacement, quoted)),
                }
            }
            Operator::Keys => keys(held),
            Operator::Names => {
                Held::Many { array: Array::new([format!("{name}{LETTERS}")], true), joined: false }
            }
            Operator::Slice { offset, length } if matches!(&*target, "@" | "*") => {
                let all = std::iter::once(self.scope.name.to_string()).chain(state.arguments.values());
                let held =
                    Held::Many { array: Array::new(all, state.arguments.loose), joined: target == "*" };
                self.slice(held, offset, length.as_ref(), state)
            }
            // Of a variable that is no array, `[@]` slices the text.
            Operator::Slice { .. }
                if index.is_some() && matches!(self.variable(name, state).value, Value::Text(_)) =>
            {
                let held = self.held(name, state);
                self.operate(operator, held, state)
            }
            other => self.operate(other, held, state),
        };
        self.emit(held, quoted, state, pieces);
    }

    /// What a name, a position or an element holds.
    pub(super) fn held(&mut self, target: &str, state: &mut State) -> Held {
        let arguments = &state.arguments;
        match (target, target.parse::<i64>()) {
            ("@" | "*", _) => Held::Many { array: Array::clone(arguments), joined: target == "*" },
            ("#", _) if !arguments.loose => Held::one(arguments.elements.size().to_string()),
            ("?", _) => Held::one(if let Status::Code(code) = state.status {
                code.to_string()
            } else {
                NUMBER.into()
            }),
            ("#" | "$" | "!", _) => Held::one(NUMBER),
            ("-", _) => Held::one(LETTERS),
            (_, Ok(0)) => Held::one(&*self.scope.name),
            (_, Ok(position)) => self.element(&arguments.clone(), Some(&Key::Index(position - 1))),
            _ if !unknown::is_known(target.split('[').next().unwrap_or_default()) => {
                Held::One { text: ANY.into(), may_be_unset: true }
            }
            _ => {
                let Place { name, subscript } = self.place(target, state);
                let variable = self.variable(&name, state);
                self.part_of(&variable, subscript)
            }
        }
    }

    fn part_of(&mut self, variable: &Variable, subscript: Subscript) -> Held {
        match (&variable.value, subscript) {
            (value, Subscript::All { joined }) => {
                let array = value.clone().into_array();
                Held::Many { array: Array { loose: array.loose || variable.may_be_unset, ..array }, joined }
            }
            (Value::Unset, _) => Held::Unset,
            (Value::Text(text), Subscript::None | Subscript::Key(Key::Index(0))) => {
                // A mark covers the empty text already.
                let is_unset =
                    variable.may_be_unset && is_filled(text) == Some(true) && self.choose(2) != Some(0);
                if is_unset {
                    Held::One { text: String::new(), may_be_unset: true }
                } else {
                    Held::One { text: text.clone(), may_be_unset: variable.may_be_unset }
                }
            }
            (Value::Text(text), _) if !unknown::is_known(text) => {
                Held::One { text: text.clone(), may_be_unset: true }
            }
            (value, Subscript::Unknown) => self.element(&value.clone().into_array(), None),
            (Value::Array(array), Subscript::Key(key)) => self.element(array, Some(&key)),
            (Value::Array(array), Subscript::None) => self.element(array, Some(&Key::Index(0))),
            (Value::Text(_), Subscript::Key(_)) => Held::Unset,
        }
    }

    fn element(&mut self, array: &Array, key: Option<&Key>) -> Held {
        match key.filter(|_| !array.loose) {
            Some(key) => array.elements.get(key).map_or(Held::Unset, Held::one),
            None => Held::One {
                text: self.pick([array.values(), vec![String::new()]].concat()),
                may_be_unset: true,
            },
        }
    }

    /// The parameter's value, or as the error the pieces of the word that stands in for it.
    fn fallback(
        &mut self,
        target: &str,
        held: Held,
        (kind, colon): (Fallback, bool),
        word: &Word,
        state: &mut State,
    ) -> Result<Held, Vec<Piece>> {
        let is_set = match held.is_set(colon) {
            None if kind == Fallback::Error => {
                self.text(word, state);
                Some(true)
            }
            None => self.choose(2).map(|chosen| chosen == 0),
            known => known,
        };
        let replaces = is_set.map(|is_set| is_set == (kind == Fallback::Alternative));
        if replaces == Some(false) {
            return Ok(if kind == Fallback::Alternative { Held::Unset } else { held });
        }
        let mut pieces = self.pieces(&word.parts, Tildes::Start, state);
        if replaces.is_none() {
            let is_one_word = |text: &str| !text.contains([' ', '\t', '\n', '*', '?', '[', ANY]);
            let is_plain = pieces.iter().all(|piece| is_one_word(&piece.text))
                && matches!(&held, Held::One { text, .. } if is_one_word(text));
            pieces = vec![Piece::new(if is_plain { PATH } else { ANY }, Quoting::Split)];
        }
        match kind {
            Fallback::Assign => {
                let text = joined(pieces);
                self.set_variable(target, text.clone(), state);
                Ok(Held::one(text))
            }
            Fallback::Error => {
                state.abort();
                Ok(Held::Unset)
            }
            Fallback::Default | Fallback::Alternative => Err(pieces),
        }
    }

    fn emit(&self, held: Held, quoted: bool, state: &State, pieces: &mut Vec<Piece>) {
        let quoting = Quoting::of_expansion(quoted);
        match held {
            Held::Unset => pieces.push(Piece::new("", quoting)),
            Held::One { text, .. } => pieces.push(Piece::new(text, quoting)),
            Held::Many { array, joined } => {
                let separator =
                    if joined { self.separators(state).chars().take(1).collect() } else { " ".to_owned() };
                if joined && quoted {
                    let text = if array.loose { ANY.into() } else { array.values().join(&separator) };
                    return pieces.push(Piece::new(text, quoting));
                }
                pieces.extend(array.loose.then(|| Piece::new("", Quoting::Loose)));
                for (index, text) in array.elements.values().enumerate() {
                    let between = if array.loose { ANY.into() } else { separator.clone() };
                    pieces.extend((index > 0).then(|| Piece::new(between, Quoting::Break)));
                    pieces.push(Piece::new(text, quoting));
                }
            }
        }
    }
}

/// The pieces of an operator's word as the result of the expansion.
fn requoted(pieces: Vec<Piece>, quoted: bool) -> impl Iterator<Item = Piece> {
    let quoting = Quoting::of_expansion(quoted);
    let requote = move |piece: Piece| match piece.quoting {
        Quoting::Bare | Quoting::Split => Piece { quoting, ..piece },
        _ => piece,
    };
    pieces.into_iter().map(requote).chain([Piece::new("", quoting)])
}

fn keys(held: Held) -> Held {
    let Held::Many { array, joined } = held else { return Held::Unset };
    if array.loose {
        return Held::Many { array: Array::new([PATH.into()], true), joined };
    }
    let is_unordered =
        array.elements.size() > 1 && array.elements.keys().any(|key| matches!(key, Key::Name(_)));
    let keys = array.elements.keys().map(|key| match key {
        Key::Index(index) => index.to_string(),
        Key::Name(name) => name.clone(),
    });
    Held::Many { array: Array::new(keys, is_unordered), joined }
}
