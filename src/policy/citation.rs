//! Where something is written in a policy.

use std::ops::Range;
use std::path::Path;

use super::rule::Source;
use crate::effects::Span;

/// A place in a policy file, with the file's text to quote from.
#[derive(Debug, Clone, Copy)]
pub struct Citation<'a> {
    pub(super) source: &'a Source,
    pub(super) span: &'a Span,
}

impl<'a> Citation<'a> {
    /// The policy file; a name in angle brackets for a policy that has none.
    pub fn file(self) -> &'a Path {
        &self.source.file
    }

    /// The line, counted from 1.
    pub fn line(self) -> usize {
        self.source.line(self.span.start)
    }

    /// The whole text of the file, without a byte order mark.
    pub fn text(self) -> &'a str {
        &self.source.text
    }

    /// The bytes of that text.
    pub fn span(self) -> Range<usize> {
        self.span.clone()
    }
}
