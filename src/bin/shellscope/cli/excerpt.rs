//! The part of a request that is shown around a span.

use std::ops::Range;

use crate::output::escape;

/// What leaves room for a margin and a label.
pub(crate) const WIDTH: usize = 90;

/// The line on which a span starts: escaped, and cut around the span to about `width` characters.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Excerpt {
    /// Counted from 1.
    pub line: usize,
    pub text: String,
    pub span: Range<usize>,
}

impl Excerpt {
    /// `None` if the span is not one of this text.
    pub fn new(source: &str, span: Range<usize>, width: usize) -> Option<Self> {
        let (before, rest) = source.split_at_checked(span.start)?;
        let rest = rest.split('\n').next()?;
        let (marked, after) = rest.split_at_checked(span.len().min(rest.len()))?;
        let line_start = before.rsplit('\n').next()?;
        // The span comes first; each side then gets half of what is left, or what the other leaves.
        let length = |text: &str| text.chars().take(width).count();
        let most_marked = width - (length(line_start) + length(after)).min(width / 2);
        let left = width - length(marked).min(most_marked);
        let most_before = length(line_start).min(left - length(after).min(left / 2));
        let mut text = end_of(line_start, most_before);
        let start = text.len();
        text += &start_of(marked, most_marked);
        let span = start..text.len();
        text += &start_of(after, left - most_before);
        Some(Self { line: before.matches('\n').count() + 1, text, span })
    }
}

fn start_of(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((cut, _)) => format!("{}...", escape(&text[..cut])),
        None => escape(text).into_owned(),
    }
}

fn end_of(text: &str, most: usize) -> String {
    match text.char_indices().nth_back(most) {
        Some((cut, c)) => format!("...{}", escape(&text[cut + c.len_utf8()..])),
        None => escape(text).into_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn show(source: &str, marked: &str) -> String {
        let start = source.find(marked).unwrap();
        let Excerpt { line, text, span } = Excerpt::new(source, start..start + marked.len(), 21).unwrap();
        format!("{line}: {}[{}]{}", &text[..span.start], &text[span.clone()], &text[span.end..])
    }

    #[test]
    fn the_mark_stays_on_its_text() {
        assert_eq!(show("a\n\x1bé key\u{202E} b\nc", "key\u{202E}"), r"2: \u{1b}é [key\u{202e}] b");
        assert_eq!(show("cat <<E\nbody\nE", "<<E\nbody\nE"), "1: cat [<<E]");
    }

    #[test]
    fn a_long_line_is_cut_around_the_mark() {
        let source = format!("{0}key{0}", "é".repeat(1_000));
        assert_eq!(show(&source, "key"), format!("1: ...{}[key]{}...", "é".repeat(9), "é".repeat(9)));
    }
}
