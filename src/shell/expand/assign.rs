//! Assignments, with all that a variable's attributes do to them.

use super::arithmetic::spelled;
use super::{Element, Expander, Fields, Subscript, Target};
use crate::effects::Cause;
use crate::limits::{self, Limit};
use crate::secrets::is_secret_name;
use crate::shell::flows::Origins;
use crate::shell::state::Jump;
use crate::shell::value::{Array, Attributes, Key, Value, Variable};
use crate::shell::variables::COUNTERS;
use crate::syntax::{Assigned, Assignment};
use crate::text::{Text, TextBuf};

/// Assigning to one of these changes the shell in a way that is not followed.
const UNFOLLOWED: [&str; 8] = [
    "BASH_ALIASES",
    "BASH_CMDS",
    "BASH_ARGV0",
    "BASH_COMPAT",
    "POSIXLY_CORRECT",
    "DIRSTACK",
    "FUNCNEST",
    "BASH_XTRACEFD",
];

/// Empty elements that are put before one which is assigned far past an array's end.
const FILLED_GAP: i64 = 64;

/// An assignment with its words expanded.
#[derive(Debug, Clone)]
pub(in crate::shell) struct Binding {
    pub target: Target,
    pub append: bool,
    pub value: Bound,
    pub origins: Origins,
}

#[derive(Debug, Clone)]
pub(in crate::shell) enum Bound {
    Text(TextBuf),
    /// Each element with its subscript, if it has one, and whether their number is unknown.
    List(Vec<(Option<TextBuf>, TextBuf)>, bool),
}

impl Binding {
    /// Reads `name=value` as `declare` does when it gets it as one word.
    pub fn parse(word: &Text, origins: &Origins) -> Option<Self> {
        let (mut target, mut value) = word.split_once('=')?;
        if target.contains('[') && !target.contains(']') {
            value = word.split_once("]=")?.1;
            target = word.strip_suffix(value)?.strip_suffix('=')?;
        }
        let (append, target) = (target.ends_with('+'), Target::parse(target.trim_end_matches('+')));
        let origins = target.name.known().map_or_else(|| origins.clone(), |name| origins.value_of(name));
        Some(Self { target, append, value: Bound::Text(value.into()), origins })
    }

    pub fn to_word(&self) -> TextBuf {
        let start = self.target.to_word() + if self.append { "+=" } else { "=" };
        match &self.value {
            Bound::Text(text) => start + text,
            Bound::List(elements, _) => {
                start + "(" + TextBuf::join(elements.iter().map(|it| &it.1), " ") + ")"
            }
        }
    }
}

impl Expander<'_, '_> {
    pub fn binding(&mut self, assignment: &Assignment) -> Binding {
        let (value, mut origins) = self.with_origins(|expander| expander.bound(&assignment.value));
        // A script on disk has a hole where it spells out a secret.
        let is_hidden = matches!(&assignment.value, Assigned::Scalar(word) if self.shell.scope.source.from_disk
            && !Text::new(self.shell.scope.source.slice(&word.span)).is_known());
        if is_hidden {
            origins = origins.value_of(&assignment.name);
            origins.add(&if is_secret_name(&assignment.name) {
                Origins::inherited(&assignment.name)
            } else {
                Origins::default()
            });
        }
        let index = assignment.index.as_ref().map(|index| self.index_text(index));
        let target = Target { name: assignment.name.as_str().into(), index, is_raw: false };
        Binding { target, append: assignment.append, value, origins }
    }

    fn bound(&mut self, value: &Assigned) -> Bound {
        match value {
            Assigned::Scalar(word) => Bound::Text(self.assigned_text(word)),
            Assigned::Array(words) => {
                let (mut elements, mut loose) = (Vec::new(), false);
                for (index, word) in words {
                    if let Some(index) = index {
                        elements.push((Some(self.index_text(index)), self.assigned_text(word)));
                        // Only an associative array takes the braces as they are.
                        let words = super::braces::expand(&word.parts, self.state.options.dialect);
                        if words.map_or(true, |words| words.is_some_and(|words| words.len() > 1)) {
                            loose = true;
                            elements.push((None, Text::ANY.into()));
                        }
                        continue;
                    }
                    let mut fields = Fields::default();
                    self.fields(word, &mut fields);
                    loose |= fields.loose_from.is_some();
                    elements.extend(fields.words.into_iter().map(|word| (None, word)));
                }
                self.carried = self.carried.scrambled();
                Bound::List(elements, loose)
            }
        }
    }

    /// Assigns to a name that came in a value. Returns whether it worked.
    pub fn set(&mut self, target: &Text, text: TextBuf) -> bool {
        let (target, origins) = (Target::parse(target), self.carried.clone());
        self.assign(Binding { target, append: false, value: Bound::Text(text), origins })
    }

    /// The same, for one item of a list.
    pub fn set_item(&mut self, target: &Text, text: TextBuf) -> bool {
        let is_listed = text.first_listing().is_some();
        let worked = self.set(target, text);
        let own = target
            .known()
            .filter(|_| is_listed && worked)
            .and_then(|it| Some((it, self.state.variables.own(it)?)));
        if let Some((name, variable)) = own {
            self.state
                .variables
                .insert(name, Variable { is_one_item: true, is_list: false, ..variable.clone() });
        }
        worked
    }

    /// An error that ends the line. Other shells and versions of bash go on, so that is followed too.
    pub fn may_discard(&mut self) {
        if self.shell.choices.either("error") == Some(false) {
            self.state.abort(Jump::Discard);
        }
    }

    /// Returns whether it worked: a read-only variable keeps its value.
    pub fn assign(&mut self, binding: Binding) -> bool {
        let Some(Element { name, subscript }) = self.element(&binding.target) else {
            self.state.variables.forget(&binding.origins.scrambled());
            return true;
        };
        self.shell.assignments += 1;
        let keeps_some = binding.append || !matches!(subscript, Subscript::None);
        let mut old = self.state.variable(&name, self.shell.context);
        if keeps_some || matches!((&old.value, &binding.value), (Value::Array(_), Bound::Text(_))) {
            old = self.variable(&name);
        }
        let attributes = old.attributes;
        if attributes.readonly || self.state.jump.is_some() {
            return false;
        }
        // A variable that only the environment may have set is taken to start out as an empty array.
        let is_ours = !old.may_be_unset || self.state.variables.own(&name).is_some();
        let kept = || {
            let array = if is_ours { old.value.clone().into_array() } else { Array::default() };
            Array { loose: array.loose || is_ours && old.may_be_unset, ..array }
        };
        let origins =
            if keeps_some { binding.origins.and(&old.origins).scrambled() } else { binding.origins };
        let (is_zsh, is_whole) = (self.state.is_zsh(), matches!(subscript, Subscript::None));
        let is_counter = COUNTERS.contains(&&*name);
        let value = match (binding.value, subscript, &old.value) {
            // In zsh, a text replaces an array or is one more element, and a subscript of a text is a character.
            (Bound::Text(text), Subscript::None, Value::Array(_)) if is_zsh && !binding.append => {
                Value::Text(text)
            }
            (Bound::Text(text), Subscript::None, Value::Array(array)) if is_zsh => {
                let (mut array, next) = (array.clone(), Key::Index(array.next_index()));
                self.put(&mut array, Subscript::Key(next), text, false, attributes);
                Value::Array(array)
            }
            (_, _, Value::Text(_)) if is_zsh && !is_whole && is_ours => {
                self.may_discard();
                Value::Text(Text::ANY.into())
            }
            (Bound::List(elements, _), ..) if is_zsh && !is_whole => {
                let added = Array::new(elements.into_iter().map(|(_, text)| text), true);
                Value::Array(Array { loose: true, ..kept().join(&added) })
            }
            // These hold numbers, so a subscript in the text is evaluated.
            (Bound::Text(text), Subscript::None, _)
                if (is_counter || name == "OPTIND") && text.contains('[') =>
            {
                self.required_number(&text);
                Value::Text(Text::NUMBER.into())
            }
            (Bound::Text(_), Subscript::None, _) if is_counter => Value::Text(Text::NUMBER.into()),
            (Bound::Text(text), Subscript::None, Value::Unset | Value::Text(_)) => {
                let start = binding.append.then(|| self.start_of(&old)).flatten();
                Value::Text(self.converted(start, text, attributes))
            }
            (Bound::Text(text), subscript, _) => {
                let mut array = kept();
                let key =
                    if let Subscript::None = subscript { Subscript::Key(old.first_key()) } else { subscript };
                self.put(&mut array, key, text, binding.append, attributes);
                Value::Array(array)
            }
            (Bound::List(elements, loose), ..) => {
                let mut array = if binding.append { kept() } else { Array::default() };
                self.fill(&name, &mut array, elements, attributes);
                Value::Array(Array { loose: array.loose || loose, ..array })
            }
        };
        // In zsh, a text that becomes an array is a new variable, and the other way round.
        let is_new = is_zsh
            && matches!(
                (&old.value, &value),
                (Value::Text(_), Value::Array(_)) | (Value::Array(_), Value::Text(_))
            );
        let exported = attributes.exported && !is_new || self.state.options.allexport;
        let attributes = Attributes { exported, ..attributes };
        let text = if let Value::Text(text) = &value { text } else { Text::ANY };
        self.shell.note_assignment(Text::new(&name), text, attributes.exported, self.state);
        let is_list = self.shell.is_list && text.first_listing().is_some();
        let variable = Variable { value, attributes, origins, is_list, ..Variable::default() };
        self.state.variables.insert(&name, variable);
        if is_zsh {
            self.assigned_in_zsh(&name);
        } else if UNFOLLOWED.contains(&&*name) {
            self.shell.unresolved(Cause::Code);
        } else if name == "PS4" && self.state.options.xtrace {
            self.trace_prompt();
        }
        true
    }

    /// Follows the commands in the prompt that `set -x` prints.
    pub fn trace_prompt(&mut self) {
        if let Some(prompt) = self.state.variables.own("PS4").and_then(Variable::scalar) {
            self.again(&prompt);
        }
    }

    /// The text that is appended to.
    fn start_of(&mut self, old: &Variable) -> Option<TextBuf> {
        let text = old.scalar()?;
        Some(if old.may_be_unset && !text.may_be_empty() {
            self.shell.choices.pick(vec![text, TextBuf::default()])
        } else {
            text
        })
    }

    fn fill(
        &mut self,
        name: &str,
        array: &mut Array,
        elements: Vec<(Option<TextBuf>, TextBuf)>,
        attributes: Attributes,
    ) {
        let mut next = array.next_index();
        for (index, text) in elements {
            // Keys and values in turn are not split into words.
            let is_paired = index.is_none() && attributes.associative && !self.state.is_zsh();
            let text = if is_paired { Text::ANY.into() } else { text };
            let subscript = match index {
                Some(index) => self.subscript(name, &index, false),
                None if attributes.associative => Subscript::Unknown,
                None => Subscript::Key(Key::Index(next)),
            };
            if let Subscript::Key(Key::Index(index)) = subscript {
                next = index.saturating_add(1);
            }
            self.put(array, subscript, text, false, attributes);
        }
    }

    fn put(&mut self, array: &mut Array, at: Subscript, text: TextBuf, append: bool, attributes: Attributes) {
        // With `@` as a key, a subscript that expands to it means one element.
        if matches!(at, Subscript::All { .. }) {
            self.shell.unresolved(Cause::Code);
        }
        let key = match at {
            Subscript::Key(key) if !array.loose => Some(key),
            _ => None,
        };
        // Zsh's arrays have no gaps.
        let gap = match key {
            Some(Key::Index(index)) if self.state.is_zsh() => array.next_index()..index,
            _ => 0..0,
        };
        let key = key.filter(|_| gap.end.saturating_sub(gap.start) <= FILLED_GAP);
        gap.take(FILLED_GAP as usize)
            .for_each(|index| array.elements.insert_mut(Key::Index(index), TextBuf::default()));
        let old = key.as_ref().map_or(Some(Text::ANY.into()), |key| array.elements.get(key).cloned());
        // Zsh converts no element of an array.
        let attributes = if self.state.is_zsh() { Attributes::default() } else { attributes };
        let text = self.converted(old.filter(|_| append), text, attributes);
        match key {
            Some(key) => array.elements.insert_mut(key, text),
            None => *array = Array { loose: true, ..array.join(&Array::new([text], true)) },
        }
    }

    /// The text that is stored when `text` is assigned, or appended to `old`.
    fn converted(&mut self, old: Option<TextBuf>, text: TextBuf, attributes: Attributes) -> TextBuf {
        if attributes.integer {
            let expression = old.map_or(text.clone(), |old| old + "+(" + text + ")");
            return spelled(self.required_number(&expression));
        }
        let text = if let Some(old) = old { old + text } else { text };
        if text.size() > limits::TEXT_BYTES {
            self.shell.unresolved(Cause::Limit(Limit::Text));
            return Text::ANY.into();
        }
        if attributes.lower || attributes.upper {
            return self.shell.choices.pick(text.in_case(attributes.upper, true, Text::EMPTY));
        }
        text
    }
}
