//! The origins of what a word expands to.

use std::mem;

use super::{Expander, Fields};
use crate::effects::flow::{Replacement, Sieve};
use crate::shell::flows::Origins;
use crate::syntax::{Expansion, Fallback, Occurrence, Operator, Part, Word};
use crate::text::{Expression, Flavor, Text, TextBuf, text};

impl Expander<'_, '_> {
    /// What it assigns has these origins.
    #[must_use]
    pub fn carrying(self, carried: Origins) -> Self {
        Self { carried, ..self }
    }

    pub fn carried(&self) -> &Origins {
        &self.carried
    }

    /// The result of `expand`, with its origins.
    pub(super) fn with_origins<T>(&mut self, expand: impl FnOnce(&mut Self) -> T) -> (T, Origins) {
        let outer = mem::take(&mut self.carried);
        (expand(self), mem::replace(&mut self.carried, outer))
    }

    pub(super) fn expand_traced(&mut self, word: &Word, fields: &mut Fields) {
        let first = fields.words.len();
        let ((), origins) = self.with_origins(|expander| expander.expand_parts(word, fields));
        self.carried.add(&origins);
        let is_split = word.parts.iter().any(|part| matches!(part, Part::Expansion { quoted: false, .. }));
        if origins.is_empty() || !is_split {
            return fields.set_origins(first, &origins);
        }
        // `$(cat .env)` is words that assign to names which are known.
        let is_unknown = fields
            .words
            .get(first..)
            .is_some_and(|words| !words.is_empty() && words.iter().all(|it| it == Text::ANY));
        let settings =
            is_unknown.then(|| self.shell.tracer(self.state, None).only_settings(origins.clone())).flatten();
        let Some((names, lines)) =
            settings.and_then(|it| Some((it.names.filter(|names| !names.is_empty())?, it.origins)))
        else {
            return fields.set_origins(first, &origins.split());
        };
        fields.words.truncate(first);
        fields.spans.truncate(first);
        for (name, _) in names {
            fields.push(text!("{name}={}", Text::PATH), &word.span);
            fields.set_origins(fields.words.len() - 1, &lines.value_of(&name).named(&name));
        }
    }

    /// Ends the expansion of some parts. `outer` is what was carried before them.
    pub(super) fn carry_word(&mut self, outer: Origins, parts: &[Part]) {
        let (mut literals, mut expansions) = (0, 0);
        for part in parts {
            match part {
                Part::Bare(text) | Part::Quoted(text) if !Text::new(text).is_known() => {
                    self.carried.add(&self.shell.scope.embedded);
                    literals += usize::from(Text::new(text).as_hole().is_none());
                    expansions += Text::new(text).holes().count();
                }
                Part::Bare(text) | Part::Quoted(text) => literals += usize::from(!text.is_empty()),
                Part::Expansion { kind, .. } if matches!(**kind, Expansion::Process { .. }) => {}
                Part::Expansion { .. } => expansions += 1,
            }
        }
        let own = match (mem::take(&mut self.carried).unless_other(), literals, expansions) {
            (own, 0, 1) => own,
            (own, _, 1) => own.through(&[Sieve::Join]),
            (own, ..) => own.scrambled(),
        };
        self.shell.tracer(self.state, None).trace(&own);
        self.carried = outer.and(&own);
    }
}

/// What an operator leaves of a parameter's value.
pub(super) fn after_operator(origins: Origins, operator: &Operator) -> Origins {
    let literal = |word: &Word| {
        let texts = word.parts.iter().map(|part| match part {
            Part::Bare(text) | Part::Quoted(text) => Some(text.as_str()),
            Part::Expansion { .. } => None,
        });
        texts.collect::<Option<String>>().filter(|_| !origins.is_empty()).unwrap_or_default()
    };
    let is_plain = |text: &&str| !text.is_empty() && !text.contains(['*', '?', '[', '\\', '(']);
    let removed: Option<TextBuf> = match operator {
        Operator::Length | Operator::Names | Operator::Fallback { kind: Fallback::Alternative, .. } => {
            return Origins::default();
        }
        Operator::Value | Operator::Fallback { .. } => return origins,
        Operator::Replace { pattern, .. } if literal(pattern) == "*" => return Origins::default(),
        Operator::Replace { pattern, place, .. } if literal(pattern) == "?" && *place == Occurrence::All => {
            return Origins::default();
        }
        Operator::Trim { suffix: true, longest: true, pattern } => literal(pattern)
            .strip_suffix('*')
            .filter(is_plain)
            .map(|start| text!("{}.*", regex::escape(start))),
        Operator::Trim { suffix: false, longest: true, pattern } => {
            literal(pattern).strip_prefix('*').filter(is_plain).map(|end| text!("^.*{}", regex::escape(end)))
        }
        _ => None,
    };
    let replacement = |pattern: TextBuf| {
        let pattern = Expression::new([&*pattern], Flavor::Modern, false);
        Sieve::Replace(
            Replacement { address: None, pattern, template: String::new(), is_global: false }.into(),
        )
    };
    origins.through(&[removed.map_or(Sieve::Scramble, replacement)])
}
