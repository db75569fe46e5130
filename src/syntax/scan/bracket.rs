//! Text between brackets: arithmetic, subscripts and the groups of patterns.
//!
//! Bash finds the end of these by counting brackets, blind to a `${..}` in between, and later expands
//! them in the usual way. Text on which the two readings differ could hide a command, and is rejected.

use std::mem;

use super::word::{Parts, Quoting};
use super::{CONTINUATION, Scanner, holds};

#[derive(Clone, Copy)]
pub(super) enum Pair {
    Round,
    Square,
}

impl Pair {
    fn bytes(self) -> [u8; 2] {
        match self {
            Self::Round => *b"()",
            Self::Square => *b"[]",
        }
    }
}

/// For each [`Pair`], how many unquoted brackets are open; `None` once too many were closed.
#[derive(Default)]
pub(super) struct Brackets([Option<usize>; 2]);

impl Brackets {
    pub fn count(&mut self, byte: u8) {
        let (pair, change) = match byte {
            b'(' => (Pair::Round, 1),
            b')' => (Pair::Round, -1),
            b'[' => (Pair::Square, 1),
            b']' => (Pair::Square, -1),
            _ => return,
        };
        let open = &mut self.0[pair as usize];
        *open = open.and_then(|open| open.checked_add_signed(change));
    }
}

impl Scanner<'_> {
    /// Reads up to a closing bracket that nothing here opened, or to a byte that `stops` it.
    pub(super) fn balanced(
        &mut self,
        parts: &mut Parts,
        pair: Pair,
        quoting: Quoting,
        stops: impl Fn(u8) -> bool,
    ) {
        let [open, close] = pair.bytes();
        let mut level = 0;
        while let Some(byte) = self.peek().filter(|byte| !stops(*byte) && (level > 0 || *byte != close)) {
            level = level + usize::from(byte == open) - usize::from(byte == close);
            if byte != b'$' {
                self.piece(parts, quoting);
                continue;
            }
            let outer = self.brackets.0[pair as usize].replace(0);
            self.piece(parts, quoting);
            if mem::replace(&mut self.brackets.0[pair as usize], outer) != Some(0) {
                self.reject();
            }
        }
    }

    /// Reads something whose brackets bash does not count.
    pub(super) fn uncounted<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = mem::take(&mut self.brackets);
        let result = read(self);
        self.brackets = outer;
        result
    }

    /// Reads the `( )` of an extended pattern, since `extglob` may be set.
    pub(super) fn extended_pattern(&mut self, parts: &mut Parts) {
        // If it is not, bash may report an error and run the next line.
        if self.pattern_group(parts).contains('\n') {
            self.reject();
        }
    }

    /// Reads the `( )` of a pattern or regular expression, in which separators are text, and returns it.
    pub(super) fn pattern_group(&mut self, parts: &mut Parts) -> String {
        let start = self.position;
        self.expect("(");
        parts.bare("(");
        self.balanced(parts, Pair::Round, Quoting::Bare, |_| false);
        self.expect(")");
        parts.bare(")");
        // Here bash counts even the parentheses in a substitution, where these may stand unmatched.
        let source = self.slice(start..self.position).replace(CONTINUATION, "");
        if holds(&source, &["$(", "<(", ">("]) && holds(&source, &["\n", "case", "${", "$["]) {
            self.reject();
        }
        source
    }
}

/// Whether `$((text))` is surely arithmetic. Bash runs it as a command unless its parentheses match, and
/// counts them even in backticks, comments and `case` patterns.
pub(super) fn stays_arithmetic(text: &str) -> bool {
    let mut brackets = Brackets([Some(0), None]);
    // A substitution between double quotes may hold more of them, and so mislead this count.
    let (mut quote, mut misled) = (None, false);
    let mut bytes = text.bytes().peekable();
    while let Some(byte) = bytes.next() {
        match (quote, byte) {
            (Some(open), _) if open == byte => quote = None,
            (None | Some(b'"'), b'\\') => _ = bytes.next(),
            (None, b'"' | b'\'') => quote = Some(byte),
            (None, _) => brackets.count(byte),
            (Some(b'"'), b'`') => misled = true,
            (Some(b'"'), b'$') => misled |= matches!(bytes.peek(), Some(b'(' | b'{')),
            _ => {}
        }
    }
    let commented = text.starts_with('#') || holds(text, &[" #", "\t#", "\n#"]);
    let unsure = misled && holds(text, &["`", "\n", "case"]);
    brackets.0[Pair::Round as usize] == Some(0) && !commented && !unsure
}
