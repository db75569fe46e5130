//! The `${..}` operators that cut and rewrite values.

use super::parameter::Held;
use super::{Expander, Quoting, Tildes};
use crate::effects::Cause;
use crate::shell::value::{Array, Key};
use crate::shell::{choices, listed};
use crate::syntax::{self, Operator, Word};
use crate::text::{Occurrence, Outcomes, Text, TextBuf, Trim};

/// How the locale divides a text into characters.
type Reading = fn(&Text) -> TextBuf;

impl Expander<'_, '_> {
    pub(super) fn operate(&mut self, operator: &Operator, held: Held) -> Held {
        match operator {
            Operator::Value | Operator::Keys | Operator::Names | Operator::Fallback { .. } => held,
            Operator::Length => match held {
                Held::Unset => Held::one("0"),
                Held::One { ref text, .. } if text.is_known() => {
                    self.edit(held, |text, _| vec![text.length()])
                }
                Held::Many { array, .. } if !array.loose => Held::one(array.elements.size().to_string()),
                _ => Held::one(Text::NUMBER),
            },
            Operator::Trim { suffix, longest, pattern } => {
                let (pattern, trim) =
                    (self.operand_pattern(pattern), Trim { suffix: *suffix, longest: *longest });
                self.edit(held, |text, read| text.trimmed(&read(&pattern), trim))
            }
            Operator::Replace { place, pattern, with } => self.replace(held, *place, pattern, with),
            Operator::Slice { offset, length } => self.slice(held, offset, length.as_ref()),
            Operator::Case { upper, all, pattern } => {
                let pattern = self.pattern(pattern);
                self.map(held, |_, text| text.in_case(*upper, *all, &pattern))
            }
            Operator::Modify(letters) => {
                let held = if let Held::Unset = held { Held::one("") } else { held };
                letters
                    .chars()
                    .fold(held, |held, letter| self.map(held, |it, text| it.modified(text, letter)))
            }
            Operator::Transform(letter) => self.map(held, |expander, text| match letter {
                'U' | 'u' | 'L' => text.in_case(*letter != 'L', *letter != 'u', Text::EMPTY),
                'Q' => vec![text.quoted()],
                'P' => vec![expander.prompt(text)],
                _ => vec![Text::ANY.into()],
            }),
        }
    }

    /// Unless the text has set `extglob`, a group may be one or stand for itself.
    fn operand_pattern(&mut self, word: &Word) -> TextBuf {
        let pattern = self.pattern(word);
        let is_open =
            !self.state.options.extglob && !self.state.is_zsh() && pattern.replace(r"\(", "").contains('(');
        if is_open { Text::ANY.into() } else { pattern }
    }

    /// A backslash in a prompt stands for much, also for a character that is then expanded.
    fn prompt(&mut self, text: &Text) -> TextBuf {
        self.shell.note_evaluation(Text::ANY, self.state);
        if text.may_be_code() || text.contains("\\0") || text.contains("\\1") {
            self.shell.unresolved(Cause::Code);
        }
        let expanded = self.again(text);
        if text.may_hold('\\') { Text::ANY.into() } else { expanded }
    }

    fn map(&mut self, held: Held, mut change: impl FnMut(&mut Self, &Text) -> Outcomes) -> Held {
        match held {
            Held::Unset => Held::Unset,
            Held::One { text, may_be_unset } => {
                let pinned = self.shell.choices.pin(&text, self.shell.disk);
                let mut outcomes = change(self, &pinned);
                // An operator takes several lines as one text, and their order is not known.
                outcomes.extend(listed::is_list(self.shell, &text).then(|| Text::ANY.into()));
                Held::One { text: self.shell.choices.pick(outcomes), may_be_unset }
            }
            Held::Many { array, joined } if array.loose => {
                let spelled = |text: TextBuf| match choices::few_names(&text, self.shell.disk) {
                    Some(_) if listed::is_list(self.shell, &text) => vec![text, Text::ANY.into()],
                    Some(names) => names.iter().map(|name| name.put_into(&text)).collect(),
                    None => vec![text],
                };
                let texts: Vec<_> = array.values().into_iter().flat_map(spelled).collect();
                let changed = texts.iter().flat_map(|text| change(self, text));
                Held::Many { array: Array::new(changed, true), joined }
            }
            Held::Many { mut array, joined } => {
                for (key, text) in &array.elements.clone() {
                    let pinned = self.shell.choices.pin(text, self.shell.disk);
                    let outcomes = change(self, &pinned);
                    array.elements.insert_mut(key.clone(), self.shell.choices.pick(outcomes));
                }
                Held::Many { array, joined }
            }
        }
    }

    /// For a change that counts characters, which in some locales are bytes.
    pub(super) fn edit(&mut self, held: Held, change: impl Fn(&Text, Reading) -> Outcomes) -> Held {
        self.map(held, |expander, text| {
            let mut outcomes = change(text, Text::to_owned);
            if text.has_wide_characters() && !expander.knows_characters() {
                let in_bytes = change(&text.as_single_bytes(), Text::as_single_bytes);
                outcomes.extend(in_bytes.iter().map(|text| text.as_characters()));
            }
            outcomes
        })
    }

    fn replace(&mut self, held: Held, place: syntax::Occurrence, pattern: &Word, with: &Word) -> Held {
        let (mut pattern, with) = (self.operand_pattern(pattern), self.replacement(with));
        let place = match place {
            syntax::Occurrence::First => Occurrence::First,
            syntax::Occurrence::All => Occurrence::All,
            syntax::Occurrence::Start => Occurrence::Start,
            syntax::Occurrence::End => Occurrence::End,
        };
        // An anchor may come out of an expansion, and letter case is not followed here.
        let is_loose = place == Occurrence::First || self.state.is_zsh();
        if self.state.options.nocasematch || is_loose && pattern.starts_with(['#', '%']) {
            pattern = Text::ANY.into();
        }
        // Bash takes a quoted star at the end for a wildcard in a first test, and may then find nothing.
        let may_miss = pattern.starts_with('*') && pattern.ends_with(r"\*");
        self.edit(held, |text, read| {
            let with: Vec<_> = with.iter().map(|part| read(part)).collect();
            let mut outcomes = text.replaced(&read(&pattern), &with, place);
            outcomes.extend(may_miss.then(|| text.to_owned()));
            outcomes
        })
    }

    /// The parts of a replacement, between which an unquoted `&` puts the match.
    fn replacement(&mut self, word: &Word) -> Vec<TextBuf> {
        let (mut parts, mut current) = (Vec::new(), TextBuf::default());
        for fragment in self.fragments(&word.parts, Tildes::Start) {
            if fragment.quoting == Quoting::Quoted || self.state.is_zsh() {
                current.push(fragment.text);
            } else if fragment.text.contains('\\') && fragment.quoting == Quoting::Split {
                current.push(Text::ANY);
            } else {
                for (index, part) in fragment.text.split('&').enumerate() {
                    parts.extend((index > 0).then(|| std::mem::take(&mut current)));
                    current.push(part);
                }
            }
        }
        parts.push(current);
        parts
    }

    pub(super) fn slice(&mut self, held: Held, offset: &Word, length: Option<&Word>) -> Held {
        let mut number = |word: &Word| {
            let expression = self.text(word);
            self.required_number(&expression)
        };
        let offset = number(offset);
        let bounds = offset.zip(length.map_or(Some(None), |length| number(length).map(Some)));
        if let Some((offset, Some(length @ ..0))) = bounds {
            let start = |count: i64| if offset < 0 { count + offset } else { offset };
            let is_within = |text: &str| {
                let count = text.chars().count() as i64;
                count.saturating_add(length) >= start(count)
            };
            if !matches!(&held, Held::One { text, .. } if text.known().is_some_and(is_within)) {
                self.may_discard();
            }
        }
        // An offset before the start gives nothing in bash, and is the start in zsh.
        let is_zsh = self.state.is_zsh();
        match (held, bounds) {
            (Held::Many { array, joined }, Some((offset, length)))
                if array.is_ordered() && !has_names(&array) =>
            {
                let first = if offset < 0 { array.next_index() + offset } else { offset };
                let first = if is_zsh { first.max(0) } else { first };
                // Zsh counts a negative length from the end.
                let length = length
                    .map(|it| if it < 0 { (array.next_index() + it).saturating_sub(first) } else { it });
                let count =
                    if first < 0 { 0 } else { usize::try_from(length.unwrap_or(i64::MAX)).unwrap_or(0) };
                let taken = array.elements.range(Key::Index(first)..).take(count);
                Held::Many { array: Array::new(taken.map(|(_, text)| text.clone()), false), joined }
            }
            (Held::Many { array, joined }, _) => Held::Many { array: Array { loose: true, ..array }, joined },
            (held, Some((offset, length))) => self.edit(held, |text, _| {
                let is_early =
                    is_zsh && text.length().parse::<i64>().is_none_or(|size| size + offset.min(0) < 0);
                let whole = if is_early && offset < 0 { text.substring(0, length) } else { Vec::new() };
                if is_early && text.is_known() {
                    whole
                } else {
                    [text.substring(offset, length), whole].concat()
                }
            }),
            (held, None) => self.map(held, |_, text| text.parts()),
        }
    }
}

fn has_names(array: &Array) -> bool {
    matches!(array.elements.last(), Some((Key::Name(_), _)))
}
