//! Words and quoting.

use std::mem;

use super::{Scanner, holds, is_separator};
use crate::effects::{Cause, Span};
use crate::syntax::ir::{Expansion, Part, Word};

/// The rules in force for quotes and backslashes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Quoting {
    Bare,
    /// Bare, but single quotes protect a substitution only if the array proves to be associative.
    Subscript,
    Double,
    /// A here-document's body, in which quotes are ordinary characters.
    Document,
    /// Arithmetic, and the word of `"${name:-word}"`. Double quotes nest. Single quotes hide a closing
    /// bracket, but they stay in the text and protect nothing.
    Embedded,
}

impl Quoting {
    pub fn is_quoted(self) -> bool {
        !matches!(self, Self::Bare | Self::Subscript)
    }

    fn escapes(self, c: char) -> bool {
        match self {
            Self::Bare | Self::Subscript => true,
            Self::Document => matches!(c, '$' | '`' | '\\'),
            Self::Double => matches!(c, '$' | '`' | '\\' | '"'),
            Self::Embedded => matches!(c, '$' | '`' | '\\' | '"' | '}'),
        }
    }

    /// Whether a byte may be more than text, to the scanner or to one of its callers.
    fn interrupts(self, byte: u8) -> bool {
        match self {
            Self::Document => matches!(byte, b'$' | b'`' | b'\\'),
            Self::Double => matches!(byte, b'$' | b'`' | b'\\' | b'"'),
            Self::Bare | Self::Subscript | Self::Embedded => {
                is_separator(byte)
                    || matches!(byte, b'$' | b'`' | b'\\' | b'"' | b'\'' | b'[' | b']' | b'}' | b'/')
                    || self == Self::Embedded && matches!(byte, b'?' | b':')
            }
        }
    }
}

/// The parts of a word, with neighbouring text of one kind joined.
#[derive(Default)]
pub(super) struct Parts(Vec<Part>);

impl Parts {
    fn push(&mut self, part: Part) {
        // Most words have one part.
        if self.0.is_empty() {
            self.0.reserve_exact(1);
        }
        self.0.push(part);
    }

    pub fn bare(&mut self, text: &str) {
        match self.0.last_mut() {
            Some(Part::Bare(last)) => last.push_str(text),
            _ if text.is_empty() => {}
            _ => self.push(Part::Bare(text.to_owned())),
        }
    }

    pub fn quoted(&mut self, text: &str) {
        match self.0.last_mut() {
            Some(Part::Quoted(last)) => last.push_str(text),
            _ => self.push(Part::Quoted(text.to_owned())),
        }
    }

    pub fn text(&mut self, text: &str, quoting: Quoting) {
        if quoting.is_quoted() { self.quoted(text) } else { self.bare(text) }
    }

    pub fn expansion(&mut self, kind: Expansion, quoting: Quoting, span: Span) {
        self.push(Part::Expansion { kind: kind.into(), quoted: quoting.is_quoted(), span });
    }

    pub fn extend(&mut self, word: Word) {
        for part in word.parts {
            match part {
                Part::Bare(text) => self.bare(&text),
                Part::Quoted(text) => self.quoted(&text),
                Part::Expansion { .. } => self.push(part),
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn into_word(self, span: Span) -> Word {
        Word { parts: self.0, span }
    }

    fn ends_unparsed(&self) -> bool {
        matches!(self.0.last(), Some(Part::Expansion { kind, .. }) if matches!(**kind, Expansion::Unparsed(_)))
    }

    pub fn ends_in_pattern_operator(&self) -> bool {
        matches!(self.0.last(), Some(Part::Bare(text)) if text.ends_with(['?', '*', '+', '@', '!']))
    }
}

/// The text of a word that has no quotes or expansions.
pub(super) fn plain(word: &Word) -> Option<&str> {
    match word.parts.as_slice() {
        [Part::Bare(text)] => Some(text),
        _ => None,
    }
}

impl Scanner<'_> {
    pub(super) fn sees_any_word(&mut self) -> bool {
        self.peek().is_some_and(|byte| !is_separator(byte))
            || self.sees_process()
            || self.sees_group()
            || self.number_range().is_some()
    }

    pub(super) fn sees_process(&mut self) -> bool {
        matches!(self.peek(), Some(b'<' | b'>')) && self.peek_second() == Some(b'(')
    }

    /// Reads the word that starts here, which may be empty.
    pub(super) fn word(&mut self) -> Word {
        self.finish_word(Parts::default(), self.position)
    }

    pub(super) fn required_word(&mut self) -> Word {
        self.skip_blanks();
        if !self.sees_any_word() || self.descriptor().is_some() {
            self.reject();
        }
        self.word()
    }

    pub(super) fn finish_word(&mut self, mut parts: Parts, start: usize) -> Word {
        loop {
            if self.zsh_piece(&mut parts) {
                self.spend(1);
            } else if self.sees_any_word() {
                self.piece(&mut parts, Quoting::Bare);
            } else if parts.ends_in_pattern_operator() && self.sees("(") && !self.sees("()") {
                self.extended_pattern(&mut parts);
            } else {
                return parts.into_word(self.span_from(start));
            }
        }
    }

    /// Reads the rest of the text as a here-document's body. A fault in it spoils only this word.
    pub fn expanded_text(&mut self) -> Word {
        let (start, outer) = (self.position, self.fault.take());
        let mut parts = Parts::default();
        while self.peek().is_some() {
            self.piece(&mut parts, Quoting::Document);
        }
        let span = self.span_from(start);
        if let Some(cause) = mem::replace(&mut self.fault, outer).filter(|_| !parts.ends_unparsed()) {
            parts.expansion(Expansion::Unparsed(cause), Quoting::Document, span.clone());
        }
        parts.into_word(span)
    }

    /// Reads one escape, string or expansion, or some text. It always moves on.
    pub(super) fn piece(&mut self, parts: &mut Parts, quoting: Quoting) {
        self.spend(1);
        let Some(byte) = self.peek() else { return };
        match (byte, quoting) {
            (b'\\', _) => self.escape(parts, quoting),
            (b'$', _) => self.dollar(parts, quoting),
            (b'`', _) => self.backticks(parts, quoting),
            (b'"', Quoting::Bare | Quoting::Subscript | Quoting::Embedded) => self.double_quotes(parts),
            (b'\'', Quoting::Bare | Quoting::Subscript | Quoting::Embedded) => {
                self.single_quotes(parts, quoting)
            }
            (b'<' | b'>', Quoting::Bare | Quoting::Subscript) if self.sees_process() => {
                self.process(parts, quoting)
            }
            _ => {
                self.brackets.count(byte);
                let rest = self.rest();
                let run = rest.bytes().position(|byte| quoting.interrupts(byte)).unwrap_or(rest.len());
                let end = self.position + run.max(1);
                parts.text(self.slice(self.position..end), quoting);
                self.position = end;
            }
        }
    }

    fn escape(&mut self, parts: &mut Parts, quoting: Quoting) {
        let start = self.position;
        self.position += 1;
        let escaped = self.rest().chars().next();
        self.position += escaped.map_or(0, char::len_utf8);
        let dropped = escaped.is_some_and(|c| quoting.escapes(c));
        parts.quoted(self.slice(start + usize::from(dropped)..self.position));
    }

    pub(super) fn double_quotes(&mut self, parts: &mut Parts) {
        let start = self.position;
        self.position += 1;
        if self.peek() == Some(b'"') {
            parts.quoted("");
        }
        self.uncounted(|scanner| {
            while scanner.peek().is_some_and(|byte| byte != b'"') {
                scanner.piece(parts, Quoting::Double);
            }
        });
        if !self.eat("\"") {
            self.unterminated(parts, start);
        }
    }

    fn single_quotes(&mut self, parts: &mut Parts, quoting: Quoting) {
        let start = self.position;
        self.position += 1;
        let Some((text, _)) = self.rest().split_once('\'') else { return self.unterminated(parts, start) };
        let end = self.position + text.len();
        let quote = if quoting == Quoting::Embedded { "'" } else { "" };
        parts.quoted(quote);
        if quoting == Quoting::Embedded || quoting == Quoting::Subscript && may_run_code(text) {
            parts.extend(self.uncounted(|scanner| scanner.up_to(end, Self::expanded_text)));
            parts.quoted(quote);
        } else {
            parts.quoted(text);
        }
        self.position = end + 1;
    }

    /// Takes the rest of the text as a string that never ends.
    pub(super) fn unterminated(&mut self, parts: &mut Parts, start: usize) {
        self.reject();
        self.position = self.text.len();
        let cause = self.fault.unwrap_or(Cause::Syntax);
        parts.expansion(Expansion::Unparsed(cause), Quoting::Double, self.span_from(start));
    }
}

fn may_run_code(text: &str) -> bool {
    holds(text, &["$(", "${", "$[", "`"])
}
