//! The text that is being followed, and its place in the request.

use std::rc::Rc;

use crate::effects::Span;
use crate::text::Text;

/// The request, or code that it runs: the argument of `eval`, a trap, a script.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Source {
    /// Coded, as the parser reads it.
    pub text: String,
    /// The bytes of the request that hold it or run it.
    span: Span,
    /// The request holds it byte for byte, so its parts have spans of their own.
    verbatim: bool,
    /// Read from a file that was there before: only definite findings count.
    pub from_disk: bool,
}

impl Source {
    pub fn request(text: &str) -> Rc<Self> {
        Rc::new(Self { text: text.to_owned(), span: 0..text.len(), verbatim: true, from_disk: false })
    }

    /// Code that the command at `span` of this text runs.
    pub fn nested(&self, text: &Text, span: &Span, from_disk: bool) -> Rc<Self> {
        let (text, outer) = (text.coded(), self.in_request(span));
        let start = self
            .slice(span)
            .find(text)
            .filter(|_| self.verbatim && !from_disk)
            .map(|offset| outer.start + offset);
        Rc::new(Self {
            text: text.to_owned(),
            span: start.map_or(outer, |start| start..start + text.len()),
            verbatim: start.is_some(),
            from_disk: from_disk || self.from_disk,
        })
    }

    pub fn slice(&self, span: &Span) -> &str {
        self.text.get(span.clone()).unwrap_or_default()
    }

    /// Whether only blanks come before this offset on its line.
    pub fn starts_line(&self, at: usize) -> bool {
        self.slice(&(0..at)).trim_end_matches([' ', '\t', '!']).ends_with('\n')
    }

    pub fn in_request(&self, span: &Span) -> Span {
        if self.verbatim {
            self.span.start + span.start..self.span.start + span.end
        } else {
            self.span.clone()
        }
    }
}
