//! Here-documents. The body starts after the next newline, so it is filled in when the line is complete.

use std::mem;

use super::word::Parts;
use super::{Excerpt, Scanner};
use crate::effects::Span;
use crate::syntax::ir::{Part, RedirectOperator, Word};
use crate::syntax::token::Token;

/// The here-documents of one line.
#[derive(Default)]
pub(super) struct Documents {
    awaited: Vec<Delimiter>,
    bodies: Vec<Word>,
}

struct Delimiter {
    text: String,
    /// Nothing in the body is expanded.
    quoted: bool,
    /// `<<-`.
    strips_tabs: bool,
}

impl Documents {
    pub fn are_awaited(&self) -> bool {
        !self.awaited.is_empty()
    }

    /// Gives each here-document its body. One that the text ends before stays empty.
    pub fn fill(self, tokens: &mut [Token]) {
        let redirects = tokens.iter_mut().flat_map(|token| token.kind.redirects_mut());
        let documents = redirects.filter(|redirect| redirect.operator == RedirectOperator::HereDocument);
        for (body, document) in self.bodies.into_iter().zip(documents) {
            document.target = body;
        }
    }
}

impl Scanner<'_> {
    /// Reads what follows `<<`, and returns an empty body.
    pub(super) fn announce_document(&mut self) -> Word {
        let strips_tabs = self.eat("-");
        self.skip_blanks();
        let start = self.position;
        let word = self.required_word();
        let source = self.slice(start..self.position);
        let (text, quoted) = literal(&word).unwrap_or_else(|| {
            // A delimiter is not expanded, but bash respells some expansions in it.
            if source.contains(['(', '{', '[', '`', '\\', '\'']) || source.contains("$\"") {
                self.reject();
            }
            (source.replace('"', ""), source.contains('"'))
        });
        self.line.documents.awaited.push(Delimiter { text, quoted, strips_tabs });
        Parts::default().into_word(self.span_from(self.position))
    }

    /// Takes a newline, and the bodies that follow it.
    pub(super) fn newline(&mut self) {
        self.position += 1;
        for delimiter in mem::take(&mut self.line.documents.awaited) {
            let start = self.position;
            let pieces = self.body_pieces(&delimiter);
            self.spend(self.position - start);
            let resume = mem::replace(&mut self.position, start);
            let body = self.body(&pieces, delimiter.quoted);
            self.line.documents.bodies.push(body);
            self.line.after_document = true;
            self.position = resume;
        }
    }

    /// Moves past a body and its delimiter. Returns the body without its indentation and continuations.
    fn body_pieces(&mut self, delimiter: &Delimiter) -> Vec<Span> {
        let mut pieces: Vec<Span> = Vec::new();
        let mut line = Vec::new();
        while self.position < self.text.len() {
            self.body_line(delimiter, &mut line);
            if self.ends_body(delimiter, &line) {
                break;
            }
            for piece in line.drain(..) {
                match pieces.last_mut() {
                    Some(last) if last.end == piece.start => last.end = piece.end,
                    _ => pieces.push(piece),
                }
            }
        }
        pieces
    }

    /// Takes one line with its newline. It has several pieces if backslashes continue it.
    fn body_line(&mut self, delimiter: &Delimiter, line: &mut Vec<Span>) {
        loop {
            while delimiter.strips_tabs && line.is_empty() && self.byte(self.position) == Some(b'\t') {
                self.position += 1;
            }
            let (start, end) = (self.position, self.line_end(self.position));
            self.position = self.text.len().min(end + 1);
            let backslashes = self.slice(start..end).bytes().rev().take_while(|byte| *byte == b'\\').count();
            if delimiter.quoted || backslashes % 2 == 0 || end == self.text.len() {
                return line.push(start..self.position);
            }
            line.extend((start < end - 1).then_some(start..end - 1));
        }
    }

    fn ends_body(&mut self, delimiter: &Delimiter, line: &[Span]) -> bool {
        let text = self.text.as_bytes();
        let mut bytes = line.iter().flat_map(Span::clone).map(|at| (at, text[at]));
        if !delimiter.text.bytes().all(|expected| bytes.next().is_some_and(|(_, byte)| byte == expected)) {
            return false;
        }
        let mut rest = bytes.peekable();
        let Some((after, _)) = rest.peek().copied().filter(|(_, byte)| *byte != b'\n') else { return true };
        // Inside `$( )`, the closing parenthesis may follow on the delimiter's line.
        let closes = self.line.in_substitution && rest.any(|(_, byte)| byte == b')');
        if closes {
            self.position = after;
        }
        closes
    }

    fn body(&mut self, pieces: &[Span], quoted: bool) -> Word {
        let (Some(first), Some(last)) = (pieces.first(), pieces.last()) else {
            return Parts::default().into_word(self.span_from(self.position));
        };
        self.position = last.end;
        let span = self.span_from(first.start);
        let mut parts = Parts::default();
        if quoted {
            pieces.iter().for_each(|piece| parts.quoted(self.slice(piece.clone())));
        } else if pieces.len() == 1 {
            self.position = first.start;
            parts.extend(self.up_to(first.end, Self::expanded_text));
        } else {
            let mut excerpt = Excerpt::default();
            pieces.iter().for_each(|piece| excerpt.push(self, piece.clone()));
            parts.extend(self.enter(&excerpt).expanded_text());
        }
        // The text ended in the middle of a line.
        if !last.is_empty() && !self.slice(last.clone()).ends_with('\n') {
            parts.quoted("\n");
        }
        parts.into_word(span)
    }
}

/// The text of a word without expansions, and whether any of it is quoted.
fn literal(word: &Word) -> Option<(String, bool)> {
    word.parts.iter().try_fold((String::new(), false), |(text, quoted), part| match part {
        Part::Bare(more) => Some((text + more, quoted)),
        Part::Quoted(more) => Some((text + more, true)),
        Part::Expansion { .. } => None,
    })
}
