//! `[[ ]]`, a small language of its own in which `<`, `&&` and parentheses are not the shell's.

use super::Scanner;
use super::word::{Parts, Quoting, plain};
use crate::effects::Cause;
use crate::syntax::ir::{CommandKind, Test, Word};

const UNARY_LETTERS: &[u8] = b"abcdefghknoprstuvwxzGLNORS";
const BINARY: [&str; 13] =
    ["==", "=", "!=", "=~", "-eq", "-ne", "-lt", "-le", "-gt", "-ge", "-nt", "-ot", "-ef"];

impl Scanner<'_> {
    /// Reads what follows `[[`.
    pub(super) fn test_command(&mut self) -> CommandKind {
        match self.alternatives() {
            Some(test) if self.eat_word("]]") => CommandKind::Test(test),
            _ => {
                self.reject();
                CommandKind::Unparsed(self.fault.unwrap_or(Cause::Syntax))
            }
        }
    }

    fn alternatives(&mut self) -> Option<Test> {
        self.joined("||", Test::Any, |scanner| scanner.joined("&&", Test::All, Self::negated_term))
    }

    fn joined(
        &mut self,
        operator: &str,
        join: fn(Vec<Test>) -> Test,
        read: fn(&mut Self) -> Option<Test>,
    ) -> Option<Test> {
        let mut tests = vec![read(self)?];
        while self.eat(operator) {
            tests.push(read(self)?);
        }
        if tests.len() == 1 { tests.pop() } else { Some(join(tests)) }
    }

    fn negated_term(&mut self) -> Option<Test> {
        let mut negated = false;
        while self.skip_lines().is_some() && self.eat_word("!") {
            negated ^= true;
        }
        let test = self.term()?;
        self.skip_lines();
        Some(if negated { Test::Not(test.into()) } else { test })
    }

    fn term(&mut self) -> Option<Test> {
        if self.eat("(") {
            return self.nested(Self::alternatives)?.filter(|_| self.eat(")"));
        }
        let first = self.test_word()?;
        if let Some(operator) = plain(&first).filter(|text| is_unary(text)) {
            return Some(Test::Unary(operator.to_owned(), self.test_word()?));
        }
        self.skip_blanks();
        if self.sees_word("]]") || self.sees("&&") || self.sees("||") || self.sees(")") {
            return Some(Test::Unary("-n".into(), first));
        }
        let operator = BINARY.into_iter().find(|operator| self.eat_word(operator));
        let operator = operator
            .or_else(|| ["<", ">"].into_iter().find(|sign| !self.sees_process() && self.eat(sign)))?;
        let second = match operator {
            "=~" => self.pattern(true),
            "==" | "=" | "!=" => self.pattern(false),
            _ => self.test_word(),
        };
        Some(Test::Binary(first, operator.to_owned(), second?))
    }

    fn test_word(&mut self) -> Option<Word> {
        self.skip_blanks();
        (self.sees_any_word() && !self.sees_word("]]")).then(|| self.required_word())
    }

    /// Reads a `regular` expression, or a pattern, for which `extglob` is always set.
    fn pattern(&mut self, regular: bool) -> Option<Word> {
        self.skip_blanks();
        if self.sees_word("]]") {
            return None;
        }
        let (start, mut parts) = (self.position, Parts::default());
        loop {
            if self.sees("(") && (regular || self.is_zsh() || parts.ends_in_pattern_operator()) {
                self.pattern_group(&mut parts);
            } else if regular && self.sees("|") || self.sees_any_word() {
                self.piece(&mut parts, Quoting::Bare);
            } else {
                return (self.position > start).then(|| parts.into_word(self.span_from(start)));
            }
        }
    }
}

fn is_unary(text: &str) -> bool {
    matches!(text.as_bytes(), [b'-', letter] if UNARY_LETTERS.contains(letter))
}
