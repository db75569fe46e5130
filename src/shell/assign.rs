//! Assignments, with all that a variable's attributes do to them.

use super::Shell;
use super::expand::Fields;
use super::state::State;
use super::variables::{Array, Attributes, Key, Value, Variable, Variables};
use crate::effects::Cause;
use crate::limits::{self, Limit};
use crate::syntax::{Assigned, Assignment};
use crate::text::unknown::{self, ANY, NUMBER};

/// Bash follows this many references before it calls them circular.
const REFERENCES: usize = 8;

/// An assignment with its words expanded.
#[derive(Debug, Clone)]
pub(super) struct Binding {
    /// A name, perhaps with a subscript.
    pub target: String,
    pub append: bool,
    pub value: Bound,
}

#[derive(Debug, Clone)]
pub(super) enum Bound {
    Text(String),
    /// Each element with its subscript, if it has one, and whether their number is unknown.
    List(Vec<(Option<String>, String)>, bool),
}

impl Binding {
    /// Reads `name=value` as `declare` does when it gets it as one word.
    pub fn parse(word: &str) -> Option<Self> {
        let (target, value) = word.split_once('=')?;
        let value = Bound::Text(value.to_owned());
        Some(Self { target: target.trim_end_matches('+').to_owned(), append: target.ends_with('+'), value })
    }

    pub fn to_word(&self) -> String {
        let operator = if self.append { "+=" } else { "=" };
        match &self.value {
            Bound::Text(text) => format!("{}{operator}{text}", self.target),
            Bound::List(elements, _) => {
                let elements: Vec<_> = elements.iter().map(|(_, text)| text.as_str()).collect();
                format!("{}{operator}({})", self.target, elements.join(" "))
            }
        }
    }
}

/// A variable, or one element of it.
pub(super) struct Place {
    pub name: String,
    pub subscript: Subscript,
}

pub(super) enum Subscript {
    None,
    /// `[@]`, or `[*]` when `joined`.
    All {
        joined: bool,
    },
    Key(Key),
    Unknown,
}

impl Shell<'_> {
    pub(super) fn binding(&mut self, assignment: &Assignment, state: &mut State) -> Binding {
        let target = match &assignment.index {
            Some(index) => format!("{}[{}]", assignment.name, self.text(index, state)),
            None => assignment.name.clone(),
        };
        let value = match &assignment.value {
            Assigned::Scalar(word) => Bound::Text(self.assigned_text(word, state)),
            Assigned::Array(words) => {
                let (mut elements, mut loose) = (Vec::new(), false);
                for (index, word) in words {
                    if let Some(index) = index {
                        elements.push((Some(self.text(index, state)), self.assigned_text(word, state)));
                        continue;
                    }
                    let mut fields = Fields::default();
                    self.expand(word, state, &mut fields);
                    loose |= fields.loose_from.is_some();
                    elements.extend(fields.words.into_iter().map(|word| (None, word)));
                }
                Bound::List(elements, loose)
            }
        };
        Binding { target, append: assignment.append, value }
    }

    /// What a name such as `a`, `a[i+1]` or a reference stands for.
    pub(super) fn place(&mut self, target: &str, state: &mut State) -> Place {
        let mut target = target.to_owned();
        let mut subscript = None;
        for _ in 0..REFERENCES {
            if let Some((name, inside)) = target.strip_suffix(']').and_then(|start| start.split_once('[')) {
                (target, subscript) = (name.to_owned(), Some(inside.to_owned()));
            }
            match state
                .variables
                .own(&target)
                .filter(|found| found.attributes.reference)
                .and_then(Variable::scalar)
            {
                Some(next) => target = next,
                None => break,
            }
        }
        let subscript = subscript.map_or(Subscript::None, |text| self.subscript(&target, &text, state));
        Place { name: target, subscript }
    }

    fn subscript(&mut self, name: &str, text: &str, state: &mut State) -> Subscript {
        if matches!(text, "@" | "*") {
            return Subscript::All { joined: text == "*" };
        }
        let variable = state.variables.get(name, self.context);
        let text = if text.contains(['$', '`']) { self.expand_again(text, state) } else { text.to_owned() };
        if variable.attributes.associative {
            return if unknown::is_known(&text) {
                Subscript::Key(Key::Name(text))
            } else {
                Subscript::Unknown
            };
        }
        match (self.arithmetic(&text, state), &variable.value) {
            (Some(index), Value::Array(array)) if index < 0 => {
                Subscript::Key(Key::Index(array.next_index() + index))
            }
            (Some(index), _) => Subscript::Key(Key::Index(index)),
            (None, _) => Subscript::Unknown,
        }
    }

    pub(super) fn set_variable(&mut self, target: &str, text: String, state: &mut State) {
        self.assign(Binding { target: target.to_owned(), append: false, value: Bound::Text(text) }, state);
    }

    /// Returns whether it worked: a read-only variable keeps its value.
    pub(super) fn assign(&mut self, binding: Binding, state: &mut State) -> bool {
        let Place { name, subscript } = self.place(&binding.target, state);
        if !unknown::is_known(&name) {
            state.variables = Variables::forgotten();
            return true;
        }
        let old = self.variable(&name, state);
        let attributes = old.attributes;
        if attributes.readonly {
            return false;
        }
        let value = match (binding.value, subscript, &old.value) {
            (Bound::Text(text), Subscript::None, Value::Unset | Value::Text(_)) => {
                Value::Text(self.converted(old.scalar().filter(|_| binding.append), text, attributes, state))
            }
            (Bound::Text(text), subscript, _) => {
                let mut array = old.value.clone().into_array();
                self.put(&mut array, subscript, text, binding.append, attributes, state);
                Value::Array(array)
            }
            (Bound::List(elements, loose), ..) => {
                // A variable that only the environment may have set is taken to start out empty.
                let is_kept = binding.append && (!old.may_be_unset || state.variables.own(&name).is_some());
                let mut array = if is_kept { old.value.clone().into_array() } else { Array::default() };
                self.fill(&name, &mut array, elements, attributes, state);
                Value::Array(Array { loose: array.loose || loose, ..array })
            }
        };
        let attributes =
            Attributes { exported: attributes.exported || state.options.allexport, ..attributes };
        state.options.dotglob |= name == "GLOBIGNORE";
        state.variables.insert(&name, Variable { value, may_be_unset: false, attributes });
        true
    }

    fn fill(
        &mut self,
        name: &str,
        array: &mut Array,
        elements: Vec<(Option<String>, String)>,
        attributes: Attributes,
        state: &mut State,
    ) {
        let mut next = array.next_index();
        for (index, text) in elements {
            let subscript = match index {
                Some(index) => self.subscript(name, &index, state),
                None if attributes.associative => Subscript::Unknown,
                None => Subscript::Key(Key::Index(next)),
            };
            if let Subscript::Key(Key::Index(index)) = subscript {
                next = index.saturating_add(1);
            }
            self.put(array, subscript, text, false, attributes, state);
        }
    }

    fn put(
        &mut self,
        array: &mut Array,
        at: Subscript,
        text: String,
        append: bool,
        attributes: Attributes,
        state: &mut State,
    ) {
        let key = match at {
            _ if array.loose => None,
            Subscript::None => Some(Key::Index(0)),
            Subscript::Key(key) => Some(key),
            Subscript::All { .. } | Subscript::Unknown => None,
        };
        let old = key.as_ref().map_or(Some(ANY.into()), |key| array.elements.get(key).cloned());
        let text = self.converted(old.filter(|_| append), text, attributes, state);
        match key {
            Some(key) => array.elements.insert_mut(key, text),
            None => *array = Array { loose: true, ..array.join(&Array::new([text], true)) },
        }
    }

    /// The text that is stored when `text` is assigned, or appended to `old`.
    fn converted(
        &mut self,
        old: Option<String>,
        text: String,
        attributes: Attributes,
        state: &mut State,
    ) -> String {
        if attributes.integer {
            let expression = old.map_or(text.clone(), |old| format!("{old}+({text})"));
            return self.arithmetic(&expression, state).map_or(NUMBER.into(), |value| value.to_string());
        }
        let text = if let Some(old) = old { old + &text } else { text };
        match attributes {
            _ if text.len() > limits::TEXT_BYTES => {
                self.unresolved(Cause::Limit(Limit::Text));
                ANY.into()
            }
            Attributes { lower: true, .. } => text.to_lowercase(),
            Attributes { upper: true, .. } => text.to_uppercase(),
            _ => text,
        }
    }
}
