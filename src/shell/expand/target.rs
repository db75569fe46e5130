//! What a name such as `a`, `a[i+1]` or a reference stands for.

use std::rc::Rc;

use super::Expander;
use crate::effects::opaque::Opaque;
use crate::programs;
use crate::shell::value::{Key, Value, Variable};
use crate::text::{Text, TextBuf};

/// Bash follows this many references before it calls them circular.
const REFERENCES: usize = 8;

/// A name, perhaps with a subscript, as it is written.
#[derive(Debug, Clone, Hash)]
pub(in crate::shell) struct Target {
    pub name: TextBuf,
    pub index: Option<TextBuf>,
    /// The subscript came in a value, so it still has its quotes and expansions.
    pub is_raw: bool,
}

impl Target {
    pub fn parse(text: &Text) -> Self {
        let parts = text.strip_suffix(']').and_then(|start| start.split_once('['));
        let (name, index) = parts.map_or((text, None), |(name, index)| (name, Some(index.into())));
        Self { name: name.into(), index, is_raw: true }
    }

    /// Whether evaluating its subscript assigns, so that it matters how often that is done.
    pub fn has_side_effects(&self) -> bool {
        self.index.as_ref().is_some_and(|index| ["++", "--", "="].iter().any(|sign| index.contains(*sign)))
    }

    pub fn to_word(&self) -> TextBuf {
        self.index.iter().fold(self.name.clone(), |name, index| name + "[" + index + "]")
    }
}

/// A variable, or some of its elements.
pub(in crate::shell) struct Element {
    pub name: String,
    pub subscript: Subscript,
}

pub(in crate::shell) enum Subscript {
    None,
    /// `[@]`, or `[*]` when `joined`.
    All {
        joined: bool,
    },
    Key(Key),
    Unknown,
}

impl Expander<'_, '_> {
    /// A variable, without following references. Of several alternatives, it is left with one.
    pub fn variable(&mut self, name: &str) -> Rc<Variable> {
        let alternatives = self.state.variables.alternatives(name);
        if let Some(chosen) = self.shell.choices.choose(alternatives.len(), alternatives) {
            let own = alternatives[chosen].clone();
            self.state.variables.settle(name, own);
        }
        let variable = self.state.variable(name, self.shell.context);
        if variable.may_be_unset {
            self.shell.note(programs::reading_variable(Text::new(name)), self.state);
        }
        variable
    }

    /// Follows references. `None` when the name is known only at run time.
    pub fn element(&mut self, target: &Target) -> Option<Element> {
        self.shell.note((!target.name.is_known()).then_some(Opaque::Evaluation), self.state);
        let mut target = target.clone();
        for _ in 0..REFERENCES {
            let name = target.name.known()?;
            let is_reference = self.state.variables.own(name).is_some_and(|it| it.attributes.reference);
            let Some(next) = is_reference.then(|| self.variable(name).scalar()).flatten() else { break };
            let next = Target::parse(&next);
            target = if next.index.is_some() { next } else { Target { name: next.name, ..target } };
        }
        let name = target.name.known()?.to_owned();
        let subscript =
            target.index.map_or(Subscript::None, |index| self.subscript(&name, &index, target.is_raw));
        Some(Element { name, subscript })
    }

    pub(super) fn subscript(&mut self, name: &str, text: &Text, is_raw: bool) -> Subscript {
        if text == "@" || text == "*" {
            return Subscript::All { joined: text == "*" };
        }
        let is_associative = self.state.variable(name, self.shell.context).attributes.associative;
        let expands = text.contains(['$', '`']) && (is_raw || !is_associative);
        let expanded = if expands { self.again(text) } else { text.to_owned() };
        if is_associative {
            let is_quoted = is_raw && text.contains(['"', '\'', '\\']);
            let key = if is_quoted && !self.state.is_zsh() { unquoted(text) } else { expanded.known() };
            return key.map_or(Subscript::Unknown, |key| Subscript::Key(Key::Name(key.to_owned())));
        }
        match self.required_number(&expanded) {
            Some(index) if self.state.is_zsh() && (index == 0 || expanded.contains(',')) => {
                Subscript::Unknown
            }
            Some(index @ 1..) if self.state.is_zsh() => Subscript::Key(Key::Index(index - 1)),
            Some(index @ 0..) => Subscript::Key(Key::Index(index)),
            Some(index) => match &self.variable(name).value {
                Value::Array(array) if array.next_index() + index >= 0 => {
                    Subscript::Key(Key::Index(array.next_index() + index))
                }
                _ => Subscript::Unknown,
            },
            None => Subscript::Unknown,
        }
    }
}

/// What is inside one pair of quotes, if nothing in there is special.
fn unquoted(text: &Text) -> Option<&str> {
    let inside = ['"', '\''].into_iter().find_map(|quote| text.strip_prefix(quote)?.strip_suffix(quote))?;
    inside.known().filter(|inside| !inside.contains(['"', '\'', '\\', '$', '`']))
}
