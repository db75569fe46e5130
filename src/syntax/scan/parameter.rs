//! `${..}`.

use super::word::{Parts, Quoting, plain};
use super::{Scanner, continues_name, is_name, starts_name};
use crate::effects::Cause;
use crate::syntax::ir::{Expansion, Fallback, Occurrence, Operator, Parameter, Word};

const SPECIAL_NAMES: &[u8] = b"@*#?-$!";
const FALLBACKS: [(&str, Fallback); 4] =
    [("-", Fallback::Default), ("=", Fallback::Assign), ("?", Fallback::Error), ("+", Fallback::Alternative)];
const TRIMS: [(&str, (bool, bool)); 4] =
    [("##", (false, true)), ("#", (false, false)), ("%%", (true, true)), ("%", (true, false))];
const PLACES: [(&str, Occurrence); 4] =
    [("//", Occurrence::All), ("/#", Occurrence::Start), ("/%", Occurrence::End), ("/", Occurrence::First)];
const CASES: [(&str, (bool, bool)); 4] =
    [("^^", (true, true)), ("^", (true, false)), (",,", (false, true)), (",", (false, false))];

impl Scanner<'_> {
    /// Without braces, a position has one digit.
    pub(super) fn parameter_name(&mut self, braced: bool) -> Option<String> {
        match self.peek()? {
            byte if starts_name(byte) => Some(self.eat_while(continues_name)),
            b'0'..=b'9' if braced => Some(self.eat_while(|byte| byte.is_ascii_digit())),
            b'$' if braced && matches!(self.peek_second(), Some(b'(' | b'{' | b'[' | b'\'' | b'$')) => None,
            byte if byte.is_ascii_digit() || SPECIAL_NAMES.contains(&byte) => {
                self.position += 1;
                Some(char::from(byte).into())
            }
            _ => None,
        }
    }

    pub(super) fn braced_parameter(&mut self, outer: Quoting) -> Expansion {
        self.expect("{");
        let start = self.position;
        let quoting = if outer.is_quoted() { Quoting::Embedded } else { outer };
        // Since bash 5.3, `${ list; }` and `${| list; }` run commands.
        let mut understood = !matches!(self.peek(), Some(b' ' | b'\t' | b'\n' | b'|'));
        let mut inside = Parts::default();
        let (modes, has_known_modes) = self.modes();
        understood &= has_known_modes;
        let (length, indirect) = (self.length_sign(), self.indirection_sign());
        if let Some(name) = if self.is_zsh() { self.zsh_name(true) } else { self.parameter_name(true) } {
            let indexed = (is_name(&name) || self.is_zsh()) && self.eat("[");
            let index = indexed.then(|| self.subscript(|byte| byte == b'}'));
            // Bash's parser ends the expansion at a `}` in the subscript, but its expander does not.
            understood &= !indexed || self.eat("]");
            let mut parameter = Parameter { name, index, indirect, operator: Operator::Value, modes };
            let own = self.zsh_operator();
            understood &= own.is_ok();
            let operator = match (length, indirect) {
                (true, _) if matches!(own, Ok(Some(_))) => None,
                (true, _) => (!indirect).then_some(Operator::Length),
                (_, true) => self.listing(&mut parameter).or_else(|| self.operator_of_parameter(quoting)),
                _ => own.ok().flatten().or_else(|| self.operator_of_parameter(quoting)),
            };
            understood &= !self.is_zsh() || operator.as_ref().is_none_or(Self::has_plain_operands);
            // The IR has no form for `${name~pattern}`.
            understood &= !matches!(operator, Some(Operator::Transform('~'))) || self.sees("}");
            if let Some(operator) = operator.filter(|_| understood && self.eat("}")) {
                return Expansion::Parameter(Parameter { operator, ..parameter });
            }
            inside.quoted(&parameter.name);
            parameter.index.into_iter().for_each(|index| inside.extend(index));
        }
        inside.extend(self.operand(quoting));
        self.expect("}");
        if !understood {
            return Expansion::Unparsed(Cause::Syntax);
        }
        Expansion::Invalid(inside.into_word(self.span_from(start)))
    }

    /// Takes a `#` that is not itself the parameter.
    fn length_sign(&mut self) -> bool {
        let before = self.position;
        if !self.eat("#") {
            return false;
        }
        let next = self.peek().unwrap_or_default();
        let found = continues_name(next) || SPECIAL_NAMES.contains(&next) && self.peek_second() == Some(b'}');
        if !found {
            self.position = before;
        }
        found
    }

    /// Takes a `!` that is not itself the parameter.
    fn indirection_sign(&mut self) -> bool {
        self.peek_second().is_some_and(|next| continues_name(next) || b"#?@*".contains(&next))
            && self.eat("!")
    }

    /// `${!name[@]}` and `${!prefix*}`, in which the `!` is no indirection.
    fn listing(&mut self, parameter: &mut Parameter) -> Option<Operator> {
        let operator = match &parameter.index {
            Some(index) if matches!(plain(index), Some("@" | "*")) && self.sees("}") => Operator::Keys,
            None if is_name(&parameter.name) && (self.sees("*}") || self.sees("@}")) => {
                self.position += 1;
                Operator::Names
            }
            _ => return None,
        };
        parameter.indirect = false;
        Some(operator)
    }

    fn operator_of_parameter(&mut self, quoting: Quoting) -> Option<Operator> {
        if self.sees("}") {
            return Some(Operator::Value);
        }
        let colon = self.eat(":");
        if let Some(kind) = self.eat_any(&FALLBACKS) {
            // An error message is expanded as if outside any quotes.
            let quoting = if kind == Fallback::Error { Quoting::Bare } else { quoting };
            Some(Operator::Fallback { kind, colon, word: self.operand(quoting) })
        } else if colon {
            (!self.sees("}")).then(|| self.slice_bounds())
        } else if let Some((suffix, longest)) = self.eat_any(&TRIMS) {
            Some(Operator::Trim { suffix, longest, pattern: self.operand(Quoting::Bare) })
        } else if let Some(place) = self.eat_any(&PLACES) {
            let pattern = self.replaced_pattern(place);
            self.eat("/");
            Some(Operator::Replace {
                place,
                pattern,
                with: self.operand(if self.is_zsh() { quoting } else { Quoting::Bare }),
            })
        } else if let Some((upper, all)) = self.eat_any(&CASES) {
            Some(Operator::Case { upper, all, pattern: self.operand(Quoting::Bare) })
        } else if self.eat("~~") || self.eat("~") {
            Some(Operator::Transform('~'))
        } else if self.eat("@") {
            let letter = self.peek().filter(|letter| b"UuLQEPAKak".contains(letter))?;
            self.position += 1;
            Some(Operator::Transform(letter.into()))
        } else {
            None
        }
    }

    /// Reads up to the closing brace. A bare `{` opens nothing.
    fn operand(&mut self, quoting: Quoting) -> Word {
        let (start, mut parts) = (self.position, Parts::default());
        while self.peek().is_some_and(|byte| byte != b'}') {
            // Between quotes, bash parses a process substitution here, but only sometimes runs it.
            if quoting == Quoting::Embedded && self.sees_process() {
                self.reject();
            }
            self.piece(&mut parts, quoting);
        }
        parts.into_word(self.span_from(start))
    }

    fn replaced_pattern(&mut self, place: Occurrence) -> Word {
        let (start, mut parts) = (self.position, Parts::default());
        // In `${name///}`, the third slash is the pattern.
        if place == Occurrence::All && self.eat("/") {
            parts.bare("/");
        }
        while self.peek().is_some_and(|byte| !matches!(byte, b'}' | b'/')) {
            self.piece(&mut parts, Quoting::Bare);
        }
        parts.into_word(self.span_from(start))
    }

    fn slice_bounds(&mut self) -> Operator {
        let (start, mut parts) = (self.position, Parts::default());
        // Each `?` of a conditional expression claims one colon.
        let mut claimed = 0;
        loop {
            match self.peek() {
                Some(b'?') => claimed += 1,
                Some(b':') if claimed > 0 => claimed -= 1,
                None | Some(b':' | b'}') => break,
                Some(_) => {}
            }
            self.piece(&mut parts, Quoting::Embedded);
        }
        let offset = parts.into_word(self.span_from(start));
        Operator::Slice { offset, length: self.eat(":").then(|| self.operand(Quoting::Embedded)) }
    }
}
