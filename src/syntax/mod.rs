//! Bash or zsh text to an owned IR. Knows nothing of paths or rules.
//!
//! tree-sitter-bash nests compound commands well, but it misreads words, here-documents and
//! redirections in one real command in ten, mostly without reporting an error, and some characters crash
//! it. So it never sees the user's text. Each line, as bash would read it, takes three steps:
//!
//! 1. [`scan`] cuts it into tokens by bash's rules. A simple command, with its words, is one token.
//! 2. [`grammar`] has tree-sitter parse a skeleton of the tokens, such as `if x ; then x && x ; fi`,
//!    and checks the tree against it.
//! 3. [`lower`] puts the tokens into the constructs that the tree names.
//!
//! A line that bash rejects, that bash reads in two ways, or that goes past a limit ends in an `Unparsed`
//! command. What could be read of it stands before that, in a subshell, so that a deny is still found there.

#[cfg(fuzzing)]
pub(crate) mod fuzzing;
mod grammar;
mod ir;
mod lower;
mod portable;
mod scan;
#[cfg(test)]
mod tests;
mod token;

pub(crate) use ir::*;
pub(crate) use portable::{PlainCommand, plain_commands};

use crate::Dialect;
use crate::effects::Cause;
use crate::limits::{self, Limit};
use scan::{Excerpt, Scanner};

/// Lowers a script. Total: what cannot be lowered becomes an `Unparsed` node beside the rest.
pub(crate) fn parse(text: &str, dialect: Dialect) -> List {
    let whole = 0..text.len();
    if text.len() > limits::TEXT_BYTES {
        return lower::broken(parse(readable(text), dialect), Cause::Limit(Limit::Text), whole);
    }
    let mut scanner = Scanner::new(text, dialect);
    if !text.contains('\0') {
        return scanner.script();
    }
    // Bash drops a NUL from a script, while an argument ends at one.
    let mut visible = Excerpt::default();
    for (at, c) in text.char_indices().filter(|(_, c)| *c != '\0') {
        visible.push(&scanner, at..at + c.len_utf8());
    }
    lower::broken(scanner.enter(&visible).script(), Cause::Syntax, whole)
}

/// The text, or of one that is too long, the whole words at its start.
pub(crate) fn readable(text: &str) -> &str {
    if text.len() <= limits::TEXT_BYTES {
        return text;
    }
    let end = text.as_bytes()[..limits::HEAD_BYTES].iter().rposition(|byte| b" \t\n;#".contains(byte));
    &text[..end.unwrap_or(0)]
}

/// Reads text as bash reads an array subscript or a prompt at run time: as if in double quotes.
pub(crate) fn parse_quoted(text: &str, dialect: Dialect) -> Word {
    if text.len() > limits::TEXT_BYTES {
        let span = 0..text.len();
        let kind = Expansion::Unparsed(Cause::Limit(Limit::Text)).into();
        return Word { parts: vec![Part::Expansion { kind, quoted: true, span: span.clone() }], span };
    }
    Scanner::new(text, dialect).expanded_text()
}
