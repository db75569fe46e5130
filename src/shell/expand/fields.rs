//! Splits expanded text into words.

use std::mem;
use std::ops::Range;

use super::{Binding, Expander};
use crate::effects::{Cause, Span};
use crate::shell::flows::Origins;
use crate::shell::options::Options;
use crate::shell::value::Array;
use crate::text::{Hole, Piece, Text, TextBuf};

/// The words of a command.
#[derive(Default)]
pub(in crate::shell) struct Fields {
    pub words: Vec<TextBuf>,
    /// For each word, the source that it comes from.
    pub spans: Vec<Span>,
    /// For each word up to the last that has any.
    pub origins: Vec<Origins>,
    /// The first word that may turn out to be any number of words, or none.
    pub loose_from: Option<usize>,
    /// The words from the first to the last whose number or order is uncertain.
    pub unordered: Option<Range<usize>>,
    /// How many words there were after the last glob of zsh's.
    pub globbed: usize,
    /// The words that are being added are such words.
    is_loosening: bool,
    /// The words that are assignments of `declare` and its kin.
    pub bindings: Vec<(usize, Binding)>,
    pub bytes: usize,
    /// Bash refuses more than one word here, so what is unknown is not split.
    is_single: bool,
}

impl Fields {
    pub fn of(words: Vec<TextBuf>, span: &Span) -> Self {
        Self { spans: vec![span.clone(); words.len()], words, ..Self::default() }
    }

    pub fn single() -> Self {
        Self { is_single: true, ..Self::default() }
    }

    pub fn push(&mut self, word: TextBuf, span: &Span) {
        // Two unknown words stand for any number, so that doubling them comes to rest.
        let is_unknown = |word: &TextBuf| word == Text::ANY;
        if self.loose_from.is_some()
            && is_unknown(&word)
            && self.words.last_chunk::<2>().is_some_and(|last| last.iter().all(is_unknown))
        {
            return;
        }
        self.bytes += word.size();
        if self.is_loosening {
            self.unorder(self.words.len()..self.words.len() + 1);
        }
        self.words.push(word);
        self.spans.push(span.clone());
    }

    /// The number of words is uncertain from here on.
    pub fn loosen(&mut self) {
        self.loosen_from(self.words.len());
    }

    pub fn loosen_from(&mut self, word: usize) {
        self.loose_from = Some(self.loose_from.map_or(word, |first| first.min(word)));
        self.is_loosening = true;
        self.unorder(word..self.words.len());
    }

    fn unorder(&mut self, words: Range<usize>) {
        let first = self.unordered.as_ref().map_or(words.start, |earlier| earlier.start.min(words.start));
        self.unordered = Some(first..words.end);
    }

    /// What is added next comes from another word of the source.
    pub fn end_word(&mut self) {
        self.is_loosening = false;
    }

    pub fn array_from(&self, first: usize) -> Array {
        let origins = self.origins.iter().skip(first).cloned().collect();
        Array { origins, ..Array::new(self.words.iter().skip(first).cloned(), self.loose_from.is_some()) }
    }

    /// Gives origins to the words from `first` on; to the last if they were left out as repeats of it.
    pub fn set_origins(&mut self, first: usize, origins: &Origins) {
        if !origins.is_empty() && !self.words.is_empty() {
            self.origins.resize(self.words.len(), Origins::default());
            let is_repeat = first >= self.words.len() && self.loose_from.is_some();
            let first = if is_repeat { self.words.len() - 1 } else { first };
            self.origins.iter_mut().skip(first).for_each(|word| word.add(origins));
        }
    }

    pub fn origins_of(&self, word: usize) -> Origins {
        self.origins.get(word).cloned().unwrap_or_default()
    }

    pub fn all_origins(&self) -> Origins {
        Origins::all(&self.origins)
    }

    /// Puts unknown words in place of those that come from `span`, and of all but the first `most`.
    pub(super) fn forget(&mut self, span: &Span, most: usize) {
        let kept = self.spans.iter().rposition(|other| other != span).map_or(0, |last| last + 1).min(most);
        self.bytes -= self.words.drain(kept..).map(|word| word.size()).sum::<usize>().min(self.bytes);
        self.spans.truncate(kept);
        self.loosen_from(kept);
        (0..2).for_each(|_| self.push(Text::ANY.into(), span));
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Quoting {
    /// Globbed, but not split.
    Bare,
    Quoted,
    /// The unquoted result of an expansion: split and globbed.
    Split,
    /// The same in zsh: neither split nor globbed, but no word if it is empty.
    Unsplit,
    /// Ends a word, as between the elements of `"$@"`. Its text joins them where nothing is split.
    Break,
    /// The same between the elements of an unquoted `$@`, which bash first joins with a separator.
    Gap,
    /// No text: the number of words is uncertain from here on.
    Loose,
}

impl Quoting {
    pub fn of_expansion(quoted: bool) -> Self {
        if quoted { Self::Quoted } else { Self::Split }
    }
}

/// What one part of a word expands to.
#[derive(Debug)]
pub(super) struct Fragment {
    pub text: TextBuf,
    pub quoting: Quoting,
}

impl Fragment {
    pub fn new(text: impl Into<TextBuf>, quoting: Quoting) -> Self {
        Self { text: text.into(), quoting }
    }

    /// Whether wildcards in it stand for themselves.
    pub fn is_literal(&self, options: Options) -> bool {
        self.quoting == Quoting::Quoted || options.dialect.is_zsh() && self.quoting != Quoting::Bare
    }

    /// Whether it has those operators of zsh's `extendedglob` that are not followed.
    pub fn has_extended_operators(&self, options: Options) -> bool {
        options.extendedglob && self.quoting == Quoting::Bare && self.text.contains(['~', '#'])
    }
}

/// A word in the making.
#[derive(Default)]
struct Field {
    text: TextBuf,
    pattern: TextBuf,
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
    keeps_holes_whole: bool,
    /// There, what is split is not globbed.
    is_zsh: bool,
}

impl Splitter {
    fn add(&mut self, text: &Text, pattern: &Text) {
        self.field.text.push(text);
        self.field.pattern.push(pattern);
        (self.field.exists, self.after_space) = (true, false);
    }

    fn add_piece(&mut self, piece: Piece) {
        self.field.text.push_piece(piece);
        if self.is_zsh && matches!(piece, Piece::Known(c) if c.is_ascii_punctuation() && !"/.".contains(c)) {
            self.field.pattern.push("\\");
        }
        self.field.pattern.push_piece(piece);
        (self.field.exists, self.after_space) = (true, false);
    }

    fn end(&mut self) {
        if self.field.exists {
            self.done.push(mem::take(&mut self.field));
        }
    }

    fn split(&mut self, text: &Text, separators: &str) {
        if text.known().is_some_and(|text| !text.is_empty() && !text.contains(|c| separators.contains(c))) {
            return if self.is_zsh { self.add(text, &text.escaped()) } else { self.add(text, text) };
        }
        self.field.is_loose |= text.has_open_lines() || text.first_listing().is_some();
        for piece in text.pieces() {
            match piece {
                Piece::Unknown(hole) => self.add_hole(hole, separators),
                Piece::Known(c) if !separators.contains(c) => self.add_piece(piece),
                Piece::Known(c) if c.is_ascii_whitespace() => {
                    self.after_space |= self.field.exists;
                    self.end();
                }
                Piece::Known(_) => {
                    self.field.exists |= !mem::take(&mut self.after_space);
                    self.end();
                }
            }
        }
        // In zsh, a last separator is followed by an empty word.
        self.field.exists |=
            self.is_zsh && text.ends_with(|c: char| separators.contains(c) && !c.is_ascii_whitespace());
    }

    /// What may hold a separator ends one word and starts another.
    fn add_hole(&mut self, hole: Hole, separators: &str) {
        let is_listing = hole.listing().is_some();
        self.add_piece(Piece::Unknown(hole));
        if !self.keeps_holes_whole && separators.chars().any(|c| hole.may_split_at(c)) {
            self.field.is_loose = true;
            self.end();
            self.add_piece(Piece::Unknown(if is_listing || !hole.may_be_empty() {
                Hole::PATH
            } else {
                hole
            }));
        }
    }
}

impl Expander<'_, '_> {
    pub(super) fn add_fields(&mut self, fragments: Vec<Fragment>, span: &Span, fields: &mut Fields) {
        let (options, is_zsh) = (self.state.options, self.state.is_zsh());
        let mut splitter = Splitter { keeps_holes_whole: fields.is_single, is_zsh, ..Splitter::default() };
        let may_glob =
            |it: &Fragment| !it.is_literal(options) && it.text.contains(['*', '?', '[', '(', '<', '^']);
        let globs = !options.noglob && fragments.iter().any(may_glob);
        if !options.noglob && fragments.iter().any(|it| it.has_extended_operators(options)) {
            self.shell.unresolved(Cause::Syntax);
        }
        let is_unquoted = fragments.iter().all(|it| it.quoting != Quoting::Quoted);
        for Fragment { text, quoting } in fragments {
            match quoting {
                Quoting::Bare | Quoting::Unsplit if text.is_surely_empty() => {}
                Quoting::Bare => {
                    let text = self.lines_present(text);
                    splitter.add(&text, &text)
                }
                Quoting::Quoted | Quoting::Unsplit => {
                    splitter.field.is_loose |= quoting == Quoting::Unsplit && text == Text::ANY;
                    let text = self.lines_present(text);
                    splitter.add(&text, &if globs { text.escaped() } else { TextBuf::default() })
                }
                Quoting::Split => self.split(text, &mut splitter),
                Quoting::Gap if !self.first_separator().is_surely_empty() => {
                    self.split(self.first_separator(), &mut splitter);
                }
                Quoting::Break | Quoting::Gap => splitter.end(),
                Quoting::Loose => splitter.field.is_loose = true,
            }
        }
        let ends_loose = splitter.field.is_loose;
        splitter.end();
        for Field { text, pattern, is_loose, .. } in splitter.done {
            if is_loose {
                fields.loosen();
            }
            // An empty value makes no word.
            if is_unquoted && !text.is_known() && text.may_be_empty() {
                fields.unorder(fields.words.len()..fields.words.len() + 1);
            }
            if globs && is_zsh {
                self.add_paths_in_zsh(&pattern, text, span, fields);
            } else if globs && pattern.has_wildcards() {
                self.add_paths(&pattern, text, span, fields);
            } else {
                fields.push(text, span);
            }
        }
        if ends_loose {
            fields.loosen();
        }
    }

    fn split(&mut self, text: TextBuf, splitter: &mut Splitter) {
        let separators = self.separators();
        let text =
            self.shell.choices.before_splitting(text, self.shell.is_list, &separators, self.shell.disk);
        match separators.known() {
            Some(separators) => splitter.split(&text, separators),
            None => {
                splitter.split(&text, " \t\n");
                splitter.split(&(TextBuf::from(" ") + Text::ANY), " ");
            }
        }
    }

    /// A listing may be empty, and a filter may have dropped lines, so `"$(find a b -name c)"` may be any one.
    fn lines_present(&mut self, text: TextBuf) -> TextBuf {
        if text.first_listing().is_none() || !text.contains('\n') {
            return text;
        }
        let lines = text.lines().map(Text::to_owned);
        self.shell.choices.pick(lines.chain([text.clone()]).collect())
    }

    pub fn separators(&self) -> TextBuf {
        let variable = self.state.variable("IFS", self.shell.context);
        if variable.may_be_unset { Text::ANY.into() } else { variable.scalar().unwrap_or(" \t\n".into()) }
    }

    /// What `$*` joins its elements with.
    pub(super) fn first_separator(&self) -> TextBuf {
        self.separators().pieces().take(1).collect()
    }
}
