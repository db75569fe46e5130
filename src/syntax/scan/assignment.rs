//! Assignments, which bash reads differently according to where they stand.

use super::bracket::Pair;
use super::word::{Parts, Quoting};
use super::{Scanner, continues_name, is_separator, starts_name};
use crate::effects::Cause;
use crate::syntax::ir::{Argument, Assigned, Assignment, Expansion, Part, Word};
use crate::text::Text;

/// A place in a simple command where `name=value` is more than a word.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Placement {
    /// Before the program. Only here may a subscript hold blanks and operators.
    Leading,
    /// Before the program, after both an assignment and a redirection. It takes no `( )`.
    Late,
    /// After `declare` and its kin.
    Declared,
    /// The same after a redirection. It takes no `( )`.
    DeclaredLate,
    /// After `eval` and its kin, which get `name=( )` as text.
    Evaluated,
}

impl Placement {
    pub fn after_program(program: &str) -> Option<Self> {
        match program {
            "declare" | "typeset" | "local" | "export" | "readonly" => Some(Self::Declared),
            "eval" | "let" | "alias" => Some(Self::Evaluated),
            _ => None,
        }
    }

    pub fn after_redirect(self) -> Option<Self> {
        match self {
            Self::Leading | Self::Late => Some(Self::Late),
            Self::Declared | Self::DeclaredLate => Some(Self::DeclaredLate),
            Self::Evaluated => None,
        }
    }
}

type Elements = Vec<(Option<Word>, Word)>;

impl Scanner<'_> {
    pub(super) fn assignment_or_word(&mut self, setting: Placement) -> Argument {
        let start = self.position;
        let name =
            if self.peek().is_some_and(starts_name) { self.eat_while(continues_name) } else { String::new() };
        if name.is_empty() || !matches!(self.peek(), Some(b'[' | b'+' | b'=')) {
            self.position = start;
            return Argument::Word(self.word());
        }
        let (index, operator) = self.target(setting == Placement::Leading);
        let Some(append) = operator.append() else {
            let parts = operator.spell(&name, index);
            return Argument::Word(self.finish_word(parts, start));
        };
        let takes_array = !matches!(setting, Placement::Late | Placement::DeclaredLate);
        let value = self.value(takes_array);
        if setting == Placement::Evaluated {
            let mut parts = operator.spell(&name, index);
            match value {
                Assigned::Scalar(word) => parts.extend(word),
                Assigned::Array(elements) => spell_array(&mut parts, elements),
            }
            return Argument::Word(parts.into_word(self.span_from(start)));
        }
        Argument::Assignment(Assignment { name, index, append, value, span: self.span_from(start) })
    }

    /// Reads a subscript, if there is one, and the operator after it.
    fn target(&mut self, spaced: bool) -> (Option<Word>, Sign) {
        let index = self.eat("[").then(|| self.subscript(|byte| !spaced && is_separator(byte)));
        if index.is_some() && !self.eat("]") {
            if spaced || self.sees_process() {
                self.reject();
            }
            return (index, Sign::Unclosed);
        }
        (index, self.eat_any(&[("=", Sign::Set), ("+=", Sign::Append)]).unwrap_or(Sign::Missing))
    }

    /// Reads up to the `]` that matches one just taken, or to a byte that `stops` it.
    pub(super) fn subscript(&mut self, stops: impl Fn(u8) -> bool) -> Word {
        let (start, mut parts) = (self.position, Parts::default());
        self.balanced(&mut parts, Pair::Square, Quoting::Subscript, stops);
        let index = parts.into_word(self.span_from(start));
        if self.is_zsh() { self.as_zsh_subscript(index, self.slice(start..self.position)) } else { index }
    }

    fn value(&mut self, takes_array: bool) -> Assigned {
        let start = self.position;
        if !takes_array || !self.eat("(") {
            return Assigned::Scalar(self.word());
        }
        let elements = self.elements();
        if !self.sees_any_word() {
            return Assigned::Array(elements);
        }
        if self.is_zsh() {
            self.reject();
        }
        // With more text after the parenthesis, the whole is a string.
        let mut parts = Parts::default();
        spell_array(&mut parts, elements);
        Assigned::Scalar(self.finish_word(parts, start))
    }

    fn elements(&mut self) -> Elements {
        let mut elements = Vec::new();
        loop {
            if self.skip_blanks() == Some(b'\n') && !self.line.documents.are_awaited() {
                self.newline();
            } else if self.sees_any_word() {
                let (index, word) = self.element();
                // Without `extglob`, bash drops a line with such a pattern here, and goes on with the next.
                let is_pattern = |part: &Part| matches!(part, Part::Bare(text) if text.contains('('));
                if !self.has_extglob && !self.is_zsh() && word.parts.iter().any(is_pattern) {
                    self.reject();
                }
                elements.push((index, word));
            } else {
                self.expect(")");
                return elements;
            }
        }
    }

    fn element(&mut self) -> (Option<Word>, Word) {
        let start = self.position;
        if self.peek() != Some(b'[') {
            return (None, self.word());
        }
        let (index, sign) = self.target(true);
        let Some(append) = sign.append() else {
            return (None, self.finish_word(sign.spell("", index), start));
        };
        let mut parts = Parts::default();
        // The IR has no form for `+=` here, so what the element held before counts as any text.
        if append {
            parts.quoted(Text::ANY.coded());
        }
        // Nor has it one for the second expansion that this subscript gets.
        if index.iter().flat_map(|index| &index.parts).any(holds_expansion_sign) {
            parts.expansion(Expansion::Unparsed(Cause::Syntax), Quoting::Double, self.span_from(start));
        }
        (index, self.finish_word(parts, self.position))
    }
}

/// What follows a name and its subscript.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Sign {
    Set,
    Append,
    Missing,
    /// Not even the subscript's `]`.
    Unclosed,
}

impl Sign {
    fn append(self) -> Option<bool> {
        matches!(self, Self::Set | Self::Append).then_some(self == Self::Append)
    }

    /// What was read up to here, as the start of an ordinary word.
    fn spell(self, name: &str, index: Option<Word>) -> Parts {
        let mut parts = Parts::default();
        parts.bare(name);
        if let Some(index) = index {
            parts.bare("[");
            parts.extend(index);
            parts.bare(if self == Self::Unclosed { "" } else { "]" });
        }
        parts.bare(self.append().map_or("", |append| if append { "+=" } else { "=" }));
        parts
    }
}

fn holds_expansion_sign(part: &Part) -> bool {
    matches!(part, Part::Bare(text) | Part::Quoted(text) if text.contains(['$', '`']))
}

fn spell_array(parts: &mut Parts, elements: Elements) {
    parts.bare("(");
    for (position, (index, value)) in elements.into_iter().enumerate() {
        if position > 0 {
            parts.quoted(" ");
        }
        if index.is_some() {
            parts.extend(Sign::Set.spell("", index).into_word(value.span.clone()));
        }
        parts.extend(value);
    }
    parts.bare(")");
}
