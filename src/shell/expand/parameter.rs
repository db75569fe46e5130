//! `$name` and `${..}`: what a parameter holds, and the operators that choose between values.

use super::origins::after_operator;
use super::{
    Binding, Bound, Element, Expander, Fragment, Quoting, Subscript, Target, Tildes, is_name,
    is_name_character, joined,
};
use crate::effects::Cause;
use crate::shell::state::{Jump, Status};
use crate::shell::value::{Array, Key, Value, Variable};
use crate::syntax::{Expansion, Fallback, Operator, Parameter, Part, Word};
use crate::text::{Text, TextBuf};

/// What a parameter holds.
pub(super) enum Held {
    Unset,
    One {
        text: TextBuf,
        may_be_unset: bool,
    },
    /// The elements of `$@`, or of `$*` when `joined`.
    Many {
        array: Array,
        joined: bool,
    },
}

impl Held {
    pub fn one(text: impl Into<TextBuf>) -> Self {
        Self::One { text: text.into(), may_be_unset: false }
    }

    fn may_be_unset(&self) -> bool {
        matches!(self, Self::Unset | Self::One { may_be_unset: true, .. })
    }

    /// Whether it counts as set; with a `colon`, an empty value does not.
    fn is_set(&self, colon: bool) -> Option<bool> {
        match self {
            Self::Unset => Some(false),
            Self::One { text, may_be_unset } => {
                if colon { text.is_filled() } else { Some(true) }.filter(|set| !set || !may_be_unset)
            }
            Self::Many { array, .. } if array.loose => None,
            // Several empty elements may or may not have something between them.
            Self::Many { array, joined: true } if colon && array.elements.size() > 1 => {
                array.elements.values().collect::<TextBuf>().is_filled().filter(|filled| *filled)
            }
            Self::Many { array, .. } if colon => TextBuf::join(array.elements.values(), " ").is_filled(),
            Self::Many { array, .. } => Some(!array.elements.is_empty()),
        }
    }
}

impl Expander<'_, '_> {
    pub(super) fn parameter(&mut self, parameter: &Parameter, quoted: bool, to: &mut Vec<Fragment>) {
        let (Parameter { name, index, indirect, operator, modes }, is_zsh) = (parameter, self.state.is_zsh());
        if is_zsh && self.refuses(parameter) {
            return;
        }
        let index = index.as_ref().map(|index| self.index_text(index));
        let mut target = Target { name: name.as_str().into(), index, is_raw: false };
        if *indirect && !matches!(operator, Operator::Keys | Operator::Names) {
            if self.state.variables.own(name).is_some_and(|found| found.attributes.reference) {
                let is_plain = matches!(operator, Operator::Value);
                let text = self.variable(name).scalar().filter(|_| is_plain).unwrap_or(Text::ANY.into());
                return self.emit(Held::one(text), quoted, to);
            }
            let named = if let Held::One { text, .. } = self.held(&target) { text } else { Text::ANY.into() };
            target = Target::parse(&named);
            let is_valid =
                |name: &str| name.len() == 1 || !name.is_empty() && name.chars().all(is_name_character);
            if !target.name.known().is_some_and(is_valid) {
                self.may_discard();
            }
        }
        let (held, origins) = self.with_origins(|expander| expander.held(&target));
        self.carried.add(&after_operator(origins, operator));
        if self.state.options.nounset && !matches!(operator, Operator::Fallback { .. }) && held.may_be_unset()
        {
            self.may_exit();
        }
        let held = if is_zsh { self.before_operator(held, parameter, quoted) } else { held };
        let held = match (operator, held) {
            (Operator::Fallback { kind, colon, word }, held) => {
                match self.fallback(&target, held, (*kind, *colon), word) {
                    Ok(held) => held,
                    Err(replacement) if is_zsh && !quoted && !self.splits(modes, quoted) => {
                        return to.extend(replacement);
                    }
                    Err(replacement) => return to.extend(requoted(replacement, quoted)),
                }
            }
            (Operator::Keys, held) => keys(held),
            (Operator::Names, _) => {
                Held::Many { array: Array::of_any(&(target.name + Text::NAME)), joined: false }
            }
            (Operator::Slice { offset, length }, Held::Many { array, joined }) => {
                let held = match target.name.known() {
                    Some("@" | "*") => {
                        let all = std::iter::once((*self.shell.scope.name).to_owned()).chain(array.values());
                        Held::Many { array: Array::new(all, array.loose), joined }
                    }
                    // Of a variable that is no array, `[@]` slices the text.
                    Some(name) if matches!(self.variable(name).value, Value::Text(_)) => {
                        self.held(&Target { index: None, ..target })
                    }
                    _ => Held::Many { array, joined },
                };
                self.slice(held, offset, length.as_ref())
            }
            (other, held) => self.operate(other, held),
        };
        if is_zsh { self.emit_in_zsh(held, modes, quoted, to) } else { self.emit(held, quoted, to) }
    }

    /// An error may end the shell. Stopping early adds a possibility only where the output or the status is used.
    fn may_exit(&mut self) {
        let is_noticed = self.state.output.is_some() || self.shell.scope.in_subshell;
        if is_noticed && self.shell.choices.either("exit") == Some(false) {
            self.state.abort(Jump::Exit);
        }
    }

    /// What a name, a position or an element holds.
    pub(super) fn held(&mut self, target: &Target) -> Held {
        if let Some(held) = self.state.is_zsh().then(|| self.held_in_zsh(target)).flatten() {
            return held;
        }
        let arguments = self.state.arguments.clone();
        let Some(name) = target.name.known() else {
            self.shell.note_evaluation(Text::ANY, self.state);
            return self.any_variable();
        };
        if matches!(name, "@" | "*") || name.parse().is_ok_and(|position: usize| position > 0) {
            self.shell.is_list = false;
            self.carried.add(&arguments.origins_at(name.parse().ok().map(|position: usize| position - 1)));
        }
        match (name, name.parse::<i64>(), self.state.status) {
            ("@" | "*", ..) => Held::Many { array: Array::clone(&arguments), joined: name == "*" },
            ("#", ..) if !arguments.loose => Held::one(arguments.elements.size().to_string()),
            ("?", _, Status::Code(code)) => Held::one(code.to_string()),
            ("?" | "#" | "$", ..) => Held::one(Text::NUMBER),
            ("-", ..) => Held::one(Text::LETTERS),
            (_, Ok(0), _) => Held::one(&*self.shell.scope.name),
            (_, Ok(position), _) => self.one_of(&arguments, Some(&Key::Index(position.saturating_sub(1)))),
            _ => {
                let Some(Element { name, subscript }) = self.element(target) else {
                    return self.any_variable();
                };
                let variable = self.variable(&name);
                self.carried.add(&variable.origins);
                if !matches!(&variable.value, Value::Text(text) if text.first_listing().is_none()) {
                    self.shell.is_list = variable.is_list;
                }
                self.part_of(&variable, subscript)
            }
        }
    }

    fn any_variable(&mut self) -> Held {
        self.carried.add(&self.shell.tracer(self.state, None).variables(false).scrambled());
        Held::One { text: Text::ANY.into(), may_be_unset: true }
    }

    fn part_of(&mut self, variable: &Variable, subscript: Subscript) -> Held {
        match (&variable.value, subscript) {
            (value, Subscript::All { joined }) => {
                let array = value.clone().into_array();
                Held::Many { array: Array { loose: array.loose || variable.may_be_unset, ..array }, joined }
            }
            (Value::Unset, _) => Held::Unset,
            (Value::Array(array), Subscript::None) if self.state.is_zsh() => {
                Held::Many { array: array.clone(), joined: true }
            }
            (Value::Text(text), Subscript::None | Subscript::Key(Key::Index(0))) => {
                let may_be_unset = variable.may_be_unset;
                let blank = (may_be_unset && !text.may_be_empty()).then(TextBuf::default);
                let text = self.shell.choices.pick(blank.into_iter().chain([text.clone()]).collect());
                Held::One { text, may_be_unset }
            }
            // It may be an array of the user's shell.
            (Value::Text(text), _) if variable.may_be_unset && text.may_be_empty() => {
                Held::One { text: text.clone(), may_be_unset: true }
            }
            (value, Subscript::Unknown) => self.one_of(&value.clone().into_array(), None),
            (Value::Array(array), Subscript::Key(key)) => self.one_of(array, Some(&key)),
            (Value::Array(array), Subscript::None) => self.one_of(array, Some(&variable.first_key())),
            (Value::Text(_), Subscript::Key(_)) => Held::Unset,
        }
    }

    pub(super) fn one_of(&mut self, array: &Array, key: Option<&Key>) -> Held {
        match key.filter(|_| !array.loose) {
            Some(key) => array.elements.get(key).cloned().map_or(Held::Unset, Held::one),
            None => {
                let text = self.shell.choices.pick([array.values(), vec![TextBuf::default()]].concat());
                Held::One { text, may_be_unset: true }
            }
        }
    }

    /// The parameter's value, or as the error the fragments of the word that stands in for it.
    fn fallback(
        &mut self,
        target: &Target,
        held: Held,
        (kind, colon): (Fallback, bool),
        word: &Word,
    ) -> Result<Held, Vec<Fragment>> {
        // To zsh, an array is set without any element, and filled with an empty one.
        let is_set = match &held {
            Held::Many { array, .. } if self.state.is_zsh() && !array.loose && target.name != "@" => {
                Some(!colon || !array.elements.is_empty())
            }
            held => held.is_set(colon),
        };
        let is_set = match is_set {
            None if kind == Fallback::Error => {
                self.text(word);
                self.may_exit();
                Some(true)
            }
            None => self.shell.choices.either(target),
            known => known,
        };
        let replaces = is_set.map(|is_set| is_set == (kind == Fallback::Alternative));
        if replaces == Some(false) {
            for part in &word.parts {
                if let Part::Expansion { kind, .. } = part
                    && let Expansion::Command(list) = &**kind
                {
                    self.shell.pass_over_list(list, false, std::slice::from_ref(self.state));
                }
            }
            return Ok(match held {
                _ if kind != Fallback::Alternative => held,
                Held::Many { array, joined } if array.elements.is_empty() || array.loose => {
                    Held::Many { array: Array::new([], array.loose), joined }
                }
                _ => Held::Unset,
            });
        }
        let mut fragments = self.fragments(&word.parts, Tildes::Start);
        if replaces.is_none() {
            let is_one_word =
                |text: &Text| matches!(text.any_part().as_hole(), Some(hole) if hole.to_text() != Text::ANY);
            let is_plain = fragments.iter().all(|fragment| is_one_word(&fragment.text))
                && matches!(&held, Held::One { text, .. } if is_one_word(text));
            fragments = vec![Fragment::new(if is_plain { Text::PATH } else { Text::ANY }, Quoting::Split)];
        }
        match kind {
            Fallback::Assign => {
                if target.has_side_effects() {
                    self.shell.unresolved(Cause::Code);
                }
                if !target.name.known().is_some_and(is_name) {
                    self.may_discard();
                }
                let value = Bound::Text(joined(fragments));
                if !self.assign(Binding {
                    target: target.clone(),
                    append: false,
                    value,
                    origins: self.carried.clone(),
                }) {
                    self.may_discard();
                }
                Ok(self.held(target))
            }
            Fallback::Error => {
                self.state.abort(Jump::Exit);
                Ok(Held::Unset)
            }
            Fallback::Default | Fallback::Alternative => Err(fragments),
        }
    }

    fn emit(&self, held: Held, quoted: bool, to: &mut Vec<Fragment>) {
        let quoting = Quoting::of_expansion(quoted);
        match held {
            Held::Unset => to.push(Fragment::new("", quoting)),
            Held::One { text, .. } => to.push(Fragment::new(text, quoting)),
            Held::Many { array, joined } => {
                let separator = if joined { self.first_separator() } else { " ".into() };
                let is_ordered = array.is_ordered();
                if joined && quoted {
                    let text = if is_ordered {
                        TextBuf::join(array.elements.values(), separator)
                    } else {
                        Text::ANY.into()
                    };
                    return to.push(Fragment::new(text, quoting));
                }
                to.extend((!is_ordered).then(|| Fragment::new("", Quoting::Loose)));
                let gap = if quoted { Quoting::Break } else { Quoting::Gap };
                for (index, text) in array.elements.values().enumerate() {
                    to.extend((index > 0).then(|| Fragment::new(separator.clone(), gap)));
                    to.push(Fragment::new(text.clone(), quoting));
                }
            }
        }
    }
}

/// The fragments of an operator's word as the result of the expansion.
fn requoted(fragments: Vec<Fragment>, quoted: bool) -> impl Iterator<Item = Fragment> {
    let quoting = Quoting::of_expansion(quoted);
    let requote = move |fragment: Fragment| match fragment.quoting {
        Quoting::Bare | Quoting::Split => Fragment { quoting, ..fragment },
        Quoting::Gap if quoted => Fragment { quoting: Quoting::Break, ..fragment },
        _ => fragment,
    };
    fragments.into_iter().map(requote).chain([Fragment::new("", quoting)])
}

fn keys(held: Held) -> Held {
    let Held::Many { array, joined } = held else { return Held::Unset };
    if array.loose {
        return Held::Many { array: Array::of_any(Text::PATH), joined };
    }
    let keys = array.elements.keys().map(|key| match key {
        Key::Index(index) => index.to_string().into(),
        Key::Name(name) => name.as_str().into(),
    });
    Held::Many { array: Array::new(keys, !array.is_ordered()), joined }
}
