//! Splits expanded text into words.

use std::mem;

use crate::effects::Span;
use crate::shell::Shell;
use crate::shell::assign::Binding;
use crate::shell::state::State;
use crate::shell::variables::Array;
use crate::text::glob;
use crate::text::unknown::{self, ANY};

/// The words of a command.
#[derive(Default)]
pub(in crate::shell) struct Fields {
    pub words: Vec<String>,
    /// For each word, the source that it comes from.
    pub spans: Vec<Span>,
    /// The first word that may turn out to be any number of words, or none.
    pub loose_from: Option<usize>,
    /// The words that are assignments of `declare` and its kin.
    pub bindings: Vec<(usize, Binding)>,
    pub bytes: usize,
    /// Bash refuses more than one word here, so what is unknown is not split.
    is_single: bool,
}

impl Fields {
    pub fn of(words: Vec<String>, span: &Span) -> Self {
        Self { spans: vec![span.clone(); words.len()], words, ..Self::default() }
    }

    pub fn single() -> Self {
        Self { is_single: true, ..Self::default() }
    }

    pub fn push(&mut self, word: String, span: &Span) {
        // Two unknown words stand for any number, so that doubling them comes to rest.
        let is_unknown = |word: &String| word.chars().eq([ANY]);
        if self.loose_from.is_some()
            && is_unknown(&word)
            && self.words.last_chunk::<2>().is_some_and(|last| last.iter().all(is_unknown))
        {
            return;
        }
        self.bytes += word.len();
        self.words.push(word);
        self.spans.push(span.clone());
    }

    /// The number of words is uncertain from here on.
    pub fn loosen(&mut self) {
        self.loose_from.get_or_insert(self.words.len());
    }

    pub fn array_from(&self, first: usize) -> Array {
        Array::new(self.words.iter().skip(first).cloned(), self.loose_from.is_some())
    }

    /// Puts unknown words in place of those that come from `span`, and of all but the first `most`.
    pub(super) fn forget(&mut self, span: &Span, most: usize) {
        let kept = self.spans.iter().rposition(|other| other != span).map_or(0, |last| last + 1).min(most);
        self.bytes -= self.words.drain(kept..).map(|word| word.len()).sum::<usize>().min(self.bytes);
        self.spans.truncate(kept);
        self.loose_from = Some(self.loose_from.map_or(kept, |loose| loose.min(kept)));
        (0..2).for_each(|_| self.push(ANY.into(), span));
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Quoting {
    /// Globbed, but not split.
    Bare,
    Quoted,
    /// The unquoted result of an expansion: split and globbed.
    Split,
    /// Ends a word, as between the elements of `"$@"`. Its text joins them where nothing is split.
    Break,
    /// No text: the number of words is uncertain from here on.
    Loose,
}

impl Quoting {
    pub fn of_expansion(quoted: bool) -> Self {
        if quoted { Self::Quoted } else { Self::Split }
    }
}

#[derive(Debug)]
pub(super) struct Piece {
    pub text: String,
    pub quoting: Quoting,
}

impl Piece {
    pub fn new(text: impl Into<String>, quoting: Quoting) -> Self {
        Self { text: text.into(), quoting }
    }
}

/// A word in the making.
#[derive(Default)]
struct Field {
    text: String,
    pattern: String,
    /// It is a word even if it stays empty.
    exists: bool,
    is_loose: bool,
}

#[derive(Default)]
struct Splitter {
    done: Vec<Field>,
    field: Field,
    /// The last word ended at white space, so one more separator adds no empty word.
    after_space: bool,
    keeps_marks_whole: bool,
}

impl Splitter {
    fn add(&mut self, text: &str, pattern: &str) {
        self.field.text.push_str(text);
        self.field.pattern.push_str(pattern);
        (self.field.exists, self.after_space) = (true, false);
    }

    fn end(&mut self) {
        if self.field.exists {
            self.done.push(mem::take(&mut self.field));
        }
    }

    fn split(&mut self, text: &str, separators: &str) {
        if !text.is_empty()
            && text.is_ascii()
            && !separators.chars().any(|separator| text.contains(separator))
        {
            return self.add(text, text);
        }
        for c in text.chars() {
            let mut buffer = [0; 4];
            let one = &*c.encode_utf8(&mut buffer);
            if unknown::is_mark(c) {
                self.add_mark(one, c, separators);
            } else if !separators.contains(c) {
                self.add(one, one);
            } else if c.is_ascii_whitespace() {
                self.after_space |= self.field.exists;
                self.end();
            } else {
                self.field.exists |= !mem::take(&mut self.after_space);
                self.end();
            }
        }
    }

    /// What may hold a separator ends one word and starts another.
    fn add_mark(&mut self, text: &str, mark: char, separators: &str) {
        let is_listing = unknown::listing_of(mark).is_some();
        let holds = |c: char| if c.is_ascii_whitespace() { mark == ANY } else { unknown::may_hold(mark, c) };
        self.add(text, text);
        self.field.is_loose |= is_listing;
        if !self.keeps_marks_whole && separators.chars().any(holds) {
            self.field.is_loose = true;
            self.end();
            let rest = if is_listing { unknown::PATH.to_string() } else { text.to_owned() };
            self.add(&rest, &rest);
        }
    }
}

impl Shell<'_> {
    pub(super) fn add_fields(&mut self, pieces: Vec<Piece>, span: &Span, state: &State, fields: &mut Fields) {
        let mut splitter = Splitter { keeps_marks_whole: fields.is_single, ..Splitter::default() };
        let globs = !state.options.noglob
            && pieces
                .iter()
                .any(|piece| piece.quoting != Quoting::Quoted && piece.text.contains(['*', '?', '[', '(']));
        for Piece { text, quoting } in pieces {
            match quoting {
                Quoting::Bare if text.is_empty() => {}
                Quoting::Bare => splitter.add(&text, &text),
                Quoting::Quoted => {
                    let text = self.lines_present(text);
                    splitter.add(&text, &if globs { glob::escape(&text) } else { String::new() })
                }
                Quoting::Split => {
                    let separators = self.separators(state);
                    if unknown::is_known(&separators) {
                        splitter.split(&text, &separators);
                    } else {
                        splitter.split(&text, " \t\n");
                        splitter.split(&format!(" {ANY}"), " ");
                    }
                }
                Quoting::Break => splitter.end(),
                Quoting::Loose => splitter.field.is_loose = true,
            }
        }
        let ends_loose = splitter.field.is_loose;
        splitter.end();
        for Field { text, pattern, is_loose, .. } in splitter.done {
            if is_loose {
                fields.loosen();
            }
            if globs && glob::has_wildcards(&pattern) {
                self.add_paths(&pattern, text, span, state, fields);
            } else {
                fields.push(text, span);
            }
        }
        if ends_loose {
            fields.loosen();
        }
    }

    /// A listing may be empty, so `"$(find a b -name c)"` may be any one of its lines.
    fn lines_present(&mut self, text: String) -> String {
        if unknown::first_listing(&text).is_none() || !text.contains('\n') {
            return text;
        }
        let (listed, sure): (Vec<_>, Vec<_>) =
            text.lines().map(str::to_owned).partition(|line| unknown::first_listing(line).is_some());
        match sure.len() {
            0 => self.pick([listed, vec![text]].concat()),
            1 => self.pick([sure, vec![text]].concat()),
            _ => text,
        }
    }

    pub(in crate::shell) fn separators(&self, state: &State) -> String {
        self.variable("IFS", state).scalar().unwrap_or_else(|| " \t\n".to_owned())
    }
}
