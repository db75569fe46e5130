//! Reads text by bash's lexical rules, or by zsh's.
//!
//! What a character means depends on where it stands, and a word can hold a whole script, so the parts
//! of the scanner call one another. None of them fails: each notes a fault and returns what it has read.

mod ansi;
mod assignment;
mod bracket;
mod condition;
mod document;
mod expansion;
mod keyword;
mod line;
mod parameter;
mod simple;
mod word;
mod zsh;

use std::cell::Cell;
use std::collections::BTreeMap;
use std::mem;
use std::rc::Rc;

use crate::Dialect;
use crate::effects::{Cause, Span};
use crate::limits::{self, Limit};
use bracket::Brackets;
use line::Tokens;
pub(super) use zsh::is_zsh_keyword;

const CONTINUATION: &str = "\\\n";
/// Steps for each byte of a text, and for any text. Reading it once takes at most two for a byte.
const STEPS_PER_BYTE: usize = 8;
const LEAST_STEPS: usize = 1 << 16;

pub(super) struct Scanner<'a> {
    text: &'a str,
    dialect: Dialect,
    position: usize,
    /// For an [`Excerpt`], the offset of each byte in the original text.
    origins: Option<&'a [usize]>,
    line: Tokens,
    /// Why the current line cannot be trusted.
    fault: Option<Cause>,
    depth: usize,
    brackets: Brackets,
    /// Inside a `${..}` that is itself quoted.
    in_quoted_parameter: bool,
    /// The text names that option, so it is taken to set it.
    has_extglob: bool,
    /// The start and end of each `((` that proved to be no arithmetic. Trying one again at each level of
    /// nesting would take exponential time.
    not_arithmetic: BTreeMap<usize, usize>,
    /// The steps that are left, which its excerpts draw on too.
    steps: Rc<Cell<usize>>,
}

/// A copy of some text without the characters that bash removes before it reads it.
#[derive(Default)]
pub(super) struct Excerpt {
    text: String,
    origins: Vec<usize>,
}

impl Excerpt {
    pub fn push(&mut self, from: &Scanner<'_>, range: Span) {
        self.text.push_str(from.slice(range.clone()));
        self.origins.extend(range.map(|at| from.origin(at)));
    }
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str, dialect: Dialect) -> Self {
        Self {
            text,
            dialect,
            position: 0,
            origins: None,
            line: Tokens::default(),
            fault: None,
            depth: 0,
            brackets: Brackets::default(),
            in_quoted_parameter: false,
            has_extglob: text.contains("extglob"),
            not_arithmetic: BTreeMap::new(),
            steps: Rc::new(Cell::new(LEAST_STEPS + STEPS_PER_BYTE * text.len())),
        }
    }

    /// A scanner for an excerpt, whose spans are still those of the original text.
    pub fn enter<'b>(&mut self, excerpt: &'b Excerpt) -> Scanner<'b> {
        let (origins, depth) = (Some(excerpt.origins.as_slice()), self.depth);
        self.spend(excerpt.text.len());
        Scanner { origins, depth, steps: self.steps.clone(), ..Scanner::new(&excerpt.text, self.dialect) }
    }

    fn slice(&self, range: Span) -> &'a str {
        self.text.get(range).unwrap_or_default()
    }

    fn rest(&self) -> &'a str {
        self.slice(self.position..self.text.len())
    }

    fn byte(&self, at: usize) -> Option<u8> {
        self.text.as_bytes().get(at).copied()
    }

    /// Bash removes a backslash and newline almost anywhere, even inside an operator.
    fn past_continuations(&self, mut at: usize) -> usize {
        while self.byte(at) == Some(b'\\') && self.byte(at + 1) == Some(b'\n') {
            at += CONTINUATION.len();
        }
        at
    }

    fn peek(&mut self) -> Option<u8> {
        self.position = self.past_continuations(self.position);
        self.byte(self.position)
    }

    fn peek_second(&mut self) -> Option<u8> {
        self.peek()?;
        self.byte(self.past_continuations(self.position + 1))
    }

    /// Where `expected` ends, if it comes next.
    fn end_of(&mut self, expected: &str) -> Option<usize> {
        self.peek();
        expected.bytes().try_fold(self.position, |at, byte| {
            let at = self.past_continuations(at);
            (self.byte(at) == Some(byte)).then_some(at + 1)
        })
    }

    fn sees(&mut self, expected: &str) -> bool {
        self.end_of(expected).is_some()
    }

    fn eat(&mut self, expected: &str) -> bool {
        self.end_of(expected).map(|end| self.position = end).is_some()
    }

    /// The value of the first of these spellings that comes next.
    fn eat_any<T: Copy>(&mut self, choices: &[(&str, T)]) -> Option<T> {
        choices.iter().find(|(spelling, _)| self.eat(spelling)).map(|(_, value)| *value)
    }

    /// Takes a run of ASCII characters.
    fn eat_while(&mut self, wanted: impl Fn(u8) -> bool) -> String {
        let mut run = String::new();
        while let Some(byte) = self.peek().filter(|byte| wanted(*byte)) {
            run.push(byte.into());
            self.position += 1;
        }
        run
    }

    fn expect(&mut self, expected: &str) {
        if !self.eat(expected) {
            self.reject();
        }
    }

    /// Skips blanks and a comment, and returns the byte after them.
    fn skip_blanks(&mut self) -> Option<u8> {
        loop {
            match self.peek()? {
                b' ' | b'\t' => self.position += 1,
                b'#' => self.position = self.line_end(self.position),
                byte => return Some(byte),
            }
        }
    }

    fn line_end(&self, from: usize) -> usize {
        self.slice(from..self.text.len()).find('\n').map_or(self.text.len(), |length| from + length)
    }

    fn origin(&self, at: usize) -> usize {
        let Some(origins) = self.origins else { return at };
        origins.get(at).copied().unwrap_or_else(|| origins.last().map_or(0, |last| last + 1))
    }

    /// The span in the original text of what was read since `start`.
    fn span_from(&self, start: usize) -> Span {
        let mut read = self.slice(start..self.position);
        while let Some(shorter) = read.strip_suffix(CONTINUATION) {
            read = shorter;
        }
        let origin = self.origin(start);
        origin..read.len().checked_sub(1).map_or(origin, |last| self.origin(start + last) + 1)
    }

    /// Notes that bash would not accept the line, or might not read it as we do.
    fn reject(&mut self) {
        self.note(Cause::Syntax);
    }

    /// A limit outranks a syntax error, which may only be its consequence.
    fn note(&mut self, cause: Cause) {
        if !matches!(self.fault, Some(Cause::Limit(_))) {
            self.fault = Some(cause);
        }
    }

    fn give_up(&mut self, limit: Limit) {
        self.note(Cause::Limit(limit));
        self.position = self.text.len();
    }

    /// Counts steps of work, and gives up when none are left.
    fn spend(&mut self, steps: usize) {
        self.steps.set(self.steps.get().saturating_sub(steps));
        if self.steps.get() == 0 {
            self.give_up(Limit::Parsing);
        }
    }

    /// Reads one level deeper. All recursion passes through here.
    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if self.depth >= limits::NESTING {
            self.give_up(Limit::Nesting);
            return None;
        }
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        Some(result)
    }

    /// Reads as if the text stopped at `end`, and goes on from there.
    fn up_to<T>(&mut self, end: usize, read: impl FnOnce(&mut Self) -> T) -> T {
        let shorter = self.slice(0..end);
        let whole = mem::replace(&mut self.text, shorter);
        let result = read(self);
        (self.text, self.position) = (whole, end);
        result
    }
}

/// Whether an unquoted byte ends a word.
fn is_separator(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\n' | b';' | b'&' | b'|' | b'(' | b')' | b'<' | b'>')
}

fn starts_name(byte: u8) -> bool {
    byte.is_ascii_alphabetic() || byte == b'_'
}

fn continues_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

fn is_name(text: &str) -> bool {
    text.bytes().next().is_some_and(starts_name) && text.bytes().all(continues_name)
}

fn holds(text: &str, pieces: &[&str]) -> bool {
    pieces.iter().any(|piece| text.contains(piece))
}
