//! Make's variables, and the few functions that plain Makefiles use. Any other gives unknown text.

use super::Makefile;
use crate::fs::Kind;
use crate::programs::{Reading, walkers};
use crate::text::{Text, TextBuf, text};

/// References inside one another.
const DEPTH: usize = 24;

#[derive(Clone)]
pub(super) struct Variable {
    text: TextBuf,
    /// It is expanded at each use.
    is_lazy: bool,
    /// It comes from the command line, and so outlasts any assignment but an `override`.
    is_final: bool,
}

impl Variable {
    pub fn fixed(text: TextBuf) -> Self {
        Self { text, is_lazy: false, is_final: false }
    }

    pub fn lazy(text: TextBuf) -> Self {
        Self { text, is_lazy: true, is_final: false }
    }
}

/// Divides a text at the first such character that no brackets enclose.
pub(super) fn outside_references(text: &Text, wanted: char) -> Option<(&Text, &Text)> {
    let mut depth = 0_usize;
    let (at, _) = text.coded().char_indices().find(|(_, c)| {
        let is_found = *c == wanted && depth == 0;
        depth = match c {
            '(' | '{' => depth + 1,
            ')' | '}' => depth.saturating_sub(1),
            _ => depth,
        };
        is_found
    })?;
    Some((Text::new(&text.coded()[..at]), Text::new(&text.coded()[at + wanted.len_utf8()..])))
}

impl Makefile {
    /// Carries out a line if it is an assignment, and returns whether it is.
    pub(super) fn assign(&mut self, reading: &Reading, line: &Text) -> bool {
        let Some((left, value)) = outside_references(line, '=') else { return false };
        let head = left.trim_end_matches([':', '?', '+', '!']);
        let Some(name) = head.split_whitespace().last().filter(|_| outside_references(head, ':').is_none())
        else {
            return false;
        };
        let (name, value) = (self.expand(reading, name), value.trim());
        let old = self.variables.get(&name).cloned();
        if old.as_ref().is_some_and(|old| old.is_final) && !head.trim().starts_with("override ") {
            return true;
        }
        let new = match (left.strip_prefix(head).unwrap_or_default().coded(), old) {
            ("?", old) if old.is_some() || reading.variable(name.coded()).is_some() => return true,
            ("+", Some(old)) if old.is_lazy => Variable::lazy(old.text + " " + value),
            ("+", Some(old)) => Variable::fixed(old.text + " " + self.expand(reading, value)),
            ("" | "?" | "+", _) => Variable::lazy(value.to_owned()),
            ("!", _) => Variable::fixed(self.expand(reading, &text!("$(shell {value})"))),
            _ => Variable::fixed(self.expand(reading, value)),
        };
        if self.has_steps_left(new.text.size() / 8) {
            self.variables.insert(name, new);
        }
        true
    }

    pub(super) fn assign_for_good(&mut self, reading: &Reading, word: &Text) {
        self.assign(reading, word);
        if let Some(variable) = self.variables.get_mut(word.before([':', '+', '='])) {
            variable.is_final = true;
        }
    }

    pub(super) fn expand(&mut self, reading: &Reading, text: &Text) -> TextBuf {
        self.expand_at(reading, text, 0)
    }

    fn expand_at(&mut self, reading: &Reading, mut rest: &Text, depth: usize) -> TextBuf {
        if depth > DEPTH || !self.has_steps_left(rest.size()) {
            return Text::PATH.to_owned();
        }
        let mut expanded = TextBuf::default();
        while let Some((before, after)) = rest.split_once('$') {
            let (reference, after) = match after.coded().chars().next() {
                Some(open @ ('(' | '{')) => {
                    let inside = after.strip_prefix(open).unwrap_or_default();
                    outside_references(inside, if open == '(' { ')' } else { '}' })
                        .unwrap_or((inside, Text::EMPTY))
                }
                first => {
                    let (name, after) = after.coded().split_at(first.map_or(0, char::len_utf8));
                    (Text::new(name), Text::new(after))
                }
            };
            expanded.push(before);
            expanded.push(if reference == "$" {
                reference.to_owned()
            } else {
                self.reference(reading, reference, depth + 1)
            });
            rest = after;
        }
        expanded + rest
    }

    fn reference(&mut self, reading: &Reading, reference: &Text, depth: usize) -> TextBuf {
        if let Some((name, arguments)) = outside_references(reference, ' ') {
            return self
                .function(reading, name.coded(), arguments, depth)
                .unwrap_or_else(|| Text::PATH.to_owned());
        }
        let reference = self.expand_at(reading, reference, depth);
        let Some((name, (from, to))) =
            reference.split_once(':').and_then(|(name, it)| Some((name, it.split_once('=')?)))
        else {
            return self.value(reading, &reference, depth);
        };
        let stem = if from.contains('%') { "" } else { "%" };
        substituted(&self.value(reading, name, depth), &text!("{stem}{from}"), &text!("{stem}{to}"))
    }

    /// What no line sets comes from the environment, and is left for the shell to look up.
    fn value(&mut self, reading: &Reading, name: &Text, depth: usize) -> TextBuf {
        match (self.variables.get(name).cloned(), name.coded()) {
            (Some(variable), _) if variable.is_lazy => self.expand_at(reading, &variable.text, depth),
            (Some(variable), _) if self.has_steps_left(variable.text.size()) => variable.text,
            (None, "MAKE") => "make".into(),
            (None, "RM") => "rm -f".into(),
            (None, "CC") => "cc".into(),
            (None, "CURDIR" | "PWD") => reading.directory().text().to_owned(),
            (None, "@D") => walkers::directory(&self.value(reading, Text::new("@"), depth)),
            (None, name) if name.starts_with(|c: char| c.is_ascii_digit() || c == '.') => TextBuf::default(),
            (None, name)
                if !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') =>
            {
                reading
                    .variable(name)
                    .filter(|value| value.is_known())
                    .unwrap_or_else(|| text!("${{{name}}}"))
            }
            _ => Text::PATH.to_owned(),
        }
    }

    fn function(&mut self, reading: &Reading, name: &str, arguments: &Text, depth: usize) -> Option<TextBuf> {
        let count = match name {
            "shell" | "wildcard" | "strip" | "sort" | "abspath" | "realpath" | "info" | "warning"
            | "firstword" | "lastword" => 1,
            "addprefix" | "addsuffix" | "filter" | "filter-out" => 2,
            "subst" | "patsubst" | "if" | "foreach" => 3,
            "call" => 10,
            _ => return None,
        };
        let (mut written, mut rest) = (Vec::new(), arguments.trim());
        while let Some((first, others)) = outside_references(rest, ',').filter(|_| written.len() + 1 < count)
        {
            written.push(first);
            rest = others;
        }
        written.push(rest);
        match (name, &written[..]) {
            ("if", [test, branches @ ..]) => {
                let is_empty = tested(&self.expand_at(reading, test, depth))?.is_empty();
                let branch = branches.get(usize::from(is_empty)).copied().unwrap_or_default();
                return Some(self.expand_at(reading, branch, depth));
            }
            ("foreach", [name, words, body]) => {
                let words = self.expand_at(reading, words, depth);
                let round = |word: &Text| {
                    let values = [(name.trim().to_owned(), word.to_owned())];
                    self.with_values(values, |makefile| makefile.expand_at(reading, body, depth))
                };
                return Some(TextBuf::join(words.split_whitespace().map(round), " "));
            }
            _ => {}
        }
        let parts: Vec<_> = written.into_iter().map(|part| self.expand_at(reading, part, depth)).collect();
        let growth =
            parts.iter().rev().take(2).fold(1_usize, |size, part| size.saturating_mul(1 + part.size()));
        self.has_steps_left(growth / 16).then_some(())?;
        Some(match (name, &parts[..]) {
            ("shell", [command]) if command == "pwd" => reading.directory().text().to_owned(),
            ("shell", [command]) => {
                self.commands.push(command.clone());
                Text::PATH.to_owned()
            }
            // The shell expands a pattern just as well.
            ("wildcard", [patterns]) => {
                let may_fit = |it: &&Text| it.contains(['*', '?', '[']) || reading.kind(it) != Kind::Missing;
                TextBuf::join(patterns.split_whitespace().filter(may_fit), " ")
            }
            ("info" | "warning", _) => TextBuf::default(),
            ("firstword", [words]) => words.split_whitespace().next()?.to_owned(),
            ("lastword", [words]) => words.split_whitespace().last()?.to_owned(),
            ("filter" | "filter-out", [patterns, words]) => {
                let (patterns, words) = (Text::new(tested(patterns)?), Text::new(tested(words)?));
                let fits = |word: &Text| patterns.split_whitespace().any(|it| stem(word, it).is_some());
                TextBuf::join(words.split_whitespace().filter(|word| fits(word) == (name == "filter")), " ")
            }
            (_, [words]) if count == 1 => words.trim().to_owned(),
            ("addprefix", [start, words]) => substituted(words, Text::new("%"), &text!("{start}%")),
            ("addsuffix", [end, words]) => substituted(words, Text::new("%"), &text!("%{end}")),
            ("subst", [from, to, text]) => text.replace(from, to),
            ("patsubst", [from, to, words]) => substituted(words, from.trim(), to.trim()),
            ("call", [callee, given @ ..]) => {
                let names = (1..=given.len()).map(|place| TextBuf::from(place.to_string()));
                let values = names.zip(given.iter().cloned());
                self.with_values(values, |makefile| makefile.value(reading, callee.trim(), depth + 1))
            }
            _ => return None,
        })
    }

    /// Expands something while some variables have other values.
    fn with_values(
        &mut self,
        values: impl IntoIterator<Item = (TextBuf, TextBuf)>,
        expand: impl FnOnce(&mut Self) -> TextBuf,
    ) -> TextBuf {
        let set =
            |(name, value): (TextBuf, _)| (name.clone(), self.variables.insert(name, Variable::fixed(value)));
        let outer: Vec<_> = values.into_iter().map(set).collect();
        let expanded = expand(self);
        for (name, old) in outer {
            self.variables.insert(name, old.unwrap_or(Variable::fixed(TextBuf::default())));
        }
        expanded
    }
}

/// Expanded text as a test sees it, if it is known. A variable that nothing sets is taken to be empty.
pub(super) fn tested(text: &Text) -> Option<&str> {
    let text = text.trim();
    let is_unset = text.starts_with("${") && text.before('}').size() + 1 == text.size();
    if is_unset { Some("") } else { text.known().filter(|text| !text.contains('$')) }
}

/// What the `%` of a pattern stands for, if a word fits it.
pub(super) fn stem<'w>(word: &'w Text, pattern: &Text) -> Option<&'w Text> {
    match pattern.split_once('%') {
        Some((start, end)) => word.strip_prefix(start)?.strip_suffix(end),
        None => (word == pattern).then_some(Text::EMPTY),
    }
}

/// Changes each word that fits a pattern with `%`.
fn substituted(words: &Text, from: &Text, to: &Text) -> TextBuf {
    if words.size().saturating_mul(to.size()) > 16 * crate::limits::TEXT_BYTES {
        return Text::PATH.to_owned();
    }
    let changed = |word: &Text| match stem(word, from) {
        Some(stem) => to.split_once('%').map_or(to.to_owned(), |(start, end)| text!("{start}{stem}{end}")),
        None => word.to_owned(),
    };
    TextBuf::join(words.split_whitespace().map(changed), " ")
}
