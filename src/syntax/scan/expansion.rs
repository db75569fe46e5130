//! What starts with `$`, a backtick, `<(` or `>(`.

use super::bracket::{Pair, stays_arithmetic};
use super::word::{Parts, Quoting};
use super::{CONTINUATION, Scanner, ansi, zsh};
use crate::effects::Cause;
use crate::limits::{self, Limit};
use crate::syntax::ir::{Expansion, Parameter, Word};

impl Scanner<'_> {
    pub(super) fn dollar(&mut self, parts: &mut Parts, quoting: Quoting) {
        let start = self.position;
        self.position += 1;
        let takes_strings = !matches!(quoting, Quoting::Double | Quoting::Document);
        let kind = match self.peek() {
            Some(b'\'') if takes_strings => return self.ansi_string(parts, quoting, start),
            Some(b'"') if takes_strings && !self.is_zsh() => return self.double_quotes(parts),
            Some(b'(') => self.expand_nested(Self::parenthesized),
            Some(b'{') => {
                let outer = self.in_quoted_parameter;
                self.in_quoted_parameter |= quoting.is_quoted();
                let kind = self.expand_nested(|scanner| scanner.braced_parameter(quoting));
                self.in_quoted_parameter = outer;
                kind
            }
            Some(b'[') => self.expand_nested(Self::bracketed_arithmetic),
            _ => {
                // Looking for the end of the outer expansion, bash takes the second `$` to start another.
                if self.in_quoted_parameter && (self.sees("${") || self.sees("$(")) {
                    self.reject();
                }
                let parameter = if self.is_zsh() {
                    self.nested(Self::zsh_parameter).flatten()
                } else {
                    self.parameter_name(false).map(|name| Expansion::Parameter(Parameter::plain(name)))
                };
                let Some(parameter) = parameter else { return parts.text("$", quoting) };
                parameter
            }
        };
        parts.expansion(kind, quoting, self.span_from(start));
    }

    pub(super) fn expand_nested(&mut self, read: impl FnOnce(&mut Self) -> Expansion) -> Expansion {
        self.nested(read).unwrap_or(Expansion::Unparsed(Cause::Limit(Limit::Nesting)))
    }

    pub(super) fn process(&mut self, parts: &mut Parts, quoting: Quoting) {
        // In a subscript, it is a process or a comparison according to the kind of assignment.
        if quoting == Quoting::Subscript {
            self.reject();
        }
        let start = self.position;
        let writes = self.eat_any(&[(">(", true), ("<(", false)]) == Some(true);
        let kind = self.expand_nested(|scanner| Expansion::Process { writes, body: scanner.substitution() });
        parts.expansion(kind, Quoting::Bare, self.span_from(start));
    }

    fn parenthesized(&mut self) -> Expansion {
        let start = self.position;
        if let Some(expression) = self.double_parentheses(true) {
            let source = self.slice(start..self.position).replace(CONTINUATION, "");
            if !source
                .strip_prefix("((")
                .and_then(|text| text.strip_suffix("))"))
                .is_some_and(stays_arithmetic)
            {
                self.reject();
            }
            return Expansion::Arithmetic(expression);
        }
        self.expect("(");
        let list = self.substitution();
        // Bash finds the end of `$((a); b)` by counting parentheses, even those in comments.
        if self.not_arithmetic.get(&start).is_some_and(|end| *end != self.position) {
            self.reject();
        }
        Expansion::Command(list)
    }

    /// Takes `(( ))` if it holds arithmetic, which it does when the inner pair ends just before a `)`.
    pub(super) fn double_parentheses(&mut self, in_word: bool) -> Option<Word> {
        let start = self.position;
        if self.depth > limits::NESTING || self.not_arithmetic.contains_key(&start) || !self.eat("((") {
            return None;
        }
        let expression = self.arithmetic(Pair::Round, |_| false);
        self.expect(")");
        if self.peek().is_none_or(|byte| byte == b')') {
            self.expect(")");
            return Some(expression);
        }
        if in_word {
            self.arithmetic(Pair::Round, |_| false);
            self.expect(")");
        } else if self.slice(start..self.position).replace(CONTINUATION, "").contains("<<") {
            // On its second reading, bash takes the body of a here-document for commands.
            self.reject();
        }
        self.not_arithmetic.insert(start, self.position);
        self.position = start;
        None
    }

    fn bracketed_arithmetic(&mut self) -> Expansion {
        self.expect("[");
        let expression = self.arithmetic(Pair::Square, |_| false);
        self.expect("]");
        Expansion::Arithmetic(expression)
    }

    /// Reads what follows `for ((`.
    pub(super) fn loop_expressions(&mut self) -> [Word; 3] {
        [";", ";", "))"].map(|end| {
            let expression = self.arithmetic(Pair::Round, |byte| byte == b';');
            self.expect(end);
            expression
        })
    }

    fn arithmetic(&mut self, pair: Pair, stops: impl Fn(u8) -> bool) -> Word {
        let (start, mut parts) = (self.position, Parts::default());
        self.balanced(&mut parts, pair, Quoting::Embedded, stops);
        parts.into_word(self.span_from(start))
    }

    pub(super) fn backticks(&mut self, parts: &mut Parts, quoting: Quoting) {
        let start = self.position;
        self.position += 1;
        let Some(text) = self.escaped_text(b'`') else { return self.unterminated(parts, start) };
        let mut command = String::with_capacity(text.len());
        let mut chars = text.chars();
        while let Some(c) = chars.next() {
            match if c == '\\' { chars.next() } else { None } {
                None => command.push(c),
                Some('\n') => {}
                Some(escaped @ ('$' | '`' | '\\')) => command.push(escaped),
                Some('"') if quoting == Quoting::Double => command.push('"'),
                Some(other) => command.extend([c, other]),
            }
        }
        parts.expansion(Expansion::Backticks(command), quoting, self.span_from(start));
    }

    fn ansi_string(&mut self, parts: &mut Parts, quoting: Quoting, start: usize) {
        self.position += 1;
        let Some(text) = self.escaped_text(b'\'') else { return self.unterminated(parts, start) };
        let decoded = ansi::decode(text);
        // In these places bash expands what it has decoded.
        let expanded_again = quoting != Quoting::Bare || self.in_quoted_parameter;
        if expanded_again && decoded.contains(['$', '`', '\\', '"', '\'', '}', '<', '>'])
            || self.is_zsh() && !zsh::has_common_escapes(text)
        {
            parts.expansion(Expansion::Unparsed(Cause::Syntax), quoting, self.span_from(start));
        } else {
            parts.quoted(&decoded);
        }
    }
}

impl<'a> Scanner<'a> {
    /// Takes the text up to the first `quote` that no backslash escapes, and that quote.
    fn escaped_text(&mut self, quote: u8) -> Option<&'a str> {
        let (start, mut end) = (self.position, self.position);
        loop {
            match self.byte(end)? {
                b'\\' => end += 2,
                byte if byte == quote => break,
                _ => end += 1,
            }
        }
        self.position = end + 1;
        Some(self.slice(start..end))
    }
}
