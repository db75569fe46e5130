//! Arithmetic. A value is `None` when it is known only at run time.

use super::is_name_character;
use super::parameter::Held;
use crate::limits::{self, Limit};
use crate::shell::Shell;
use crate::shell::state::State;
use crate::syntax::Word;
use crate::text::unknown::{self, NUMBER};

type Number = Option<i64>;

/// The binary operators, from the loosest binding to the tightest.
const LEVELS: [&[&str]; 11] = [
    &["||"],
    &["&&"],
    &["|"],
    &["^"],
    &["&"],
    &["==", "!="],
    &["<=", ">=", "<", ">"],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
    &["**"],
];
const ASSIGNMENTS: [&str; 11] = ["=", "+=", "-=", "*=", "/=", "%=", "<<=", ">>=", "&=", "^=", "|="];

impl Shell<'_> {
    pub(in crate::shell) fn arithmetic_word(&mut self, word: &Word, state: &mut State) -> Number {
        let text = self.text(word, state);
        self.arithmetic(&text, state)
    }

    pub(in crate::shell) fn arithmetic(&mut self, text: &str, state: &mut State) -> Number {
        let text = text.trim();
        if text.is_empty() {
            return Some(0);
        }
        if text.bytes().all(|byte| byte.is_ascii_digit()) {
            return literal(text);
        }
        self.budget.steps += 1;
        if self.is_exhausted() {
            return None;
        }
        let mut reader = Reader { shell: self, state, rest: text, runs: Some(true) };
        let value = reader.sequence();
        value.filter(|_| reader.rest.trim().is_empty())
    }
}

struct Reader<'a, 'b> {
    shell: &'a mut Shell<'b>,
    state: &'a mut State,
    rest: &'a str,
    /// Whether the part being read is evaluated, or skipped by `&&`, `||` or `?:`.
    runs: Option<bool>,
}

impl<'a> Reader<'a, '_> {
    fn eat(&mut self, token: &str) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.strip_prefix(token).inspect(|rest| self.rest = rest).is_some()
    }

    fn nested(&mut self, read: impl FnOnce(&mut Self) -> Number) -> Number {
        if self.shell.scope.depth > limits::NESTING {
            self.shell.unresolved(crate::effects::Cause::Limit(Limit::Nesting));
            self.rest = "?";
            return None;
        }
        self.shell.scope.depth += 1;
        let value = read(self);
        self.shell.scope.depth -= 1;
        value
    }

    fn only_if(&mut self, condition: Option<bool>, read: impl FnOnce(&mut Self) -> Number) -> Number {
        let outer = self.runs;
        self.runs =
            if outer == Some(false) || condition == Some(false) { Some(false) } else { outer.and(condition) };
        let value = self.nested(read);
        self.runs = outer;
        value
    }

    fn sequence(&mut self) -> Number {
        let mut value = self.assignment();
        while self.eat(",") {
            value = self.assignment();
        }
        value
    }

    fn assignment(&mut self) -> Number {
        let start = self.rest;
        if let Some(target) = self.operand()
            && !self.rest.trim_start().starts_with("==")
            && let Some(operator) = ASSIGNMENTS.into_iter().find(|operator| self.eat(operator))
        {
            let right = self.nested(Self::assignment);
            let value = match operator.trim_end_matches('=') {
                "" => right,
                operator => apply(self.load(target), operator, right),
            };
            return self.store(target, value);
        }
        self.rest = start;
        let condition = self.binary(0);
        if !self.eat("?") {
            return condition;
        }
        let truth = condition.map(|value| value != 0);
        let yes = self.only_if(truth, Self::sequence);
        self.eat(":");
        let no = self.only_if(truth.map(|truth| !truth), Self::assignment);
        if truth? { yes } else { no }
    }

    fn binary(&mut self, loosest: usize) -> Number {
        let mut left = self.unary();
        loop {
            let rest = self.rest.trim_start();
            let operators =
                LEVELS.iter().enumerate().flat_map(|(level, all)| all.iter().map(move |one| (level, *one)));
            let longest = operators.filter(|(_, one)| rest.starts_with(one)).max_by_key(|(_, one)| one.len());
            let Some((level, operator)) = longest.filter(|(level, _)| *level >= loosest) else { return left };
            self.eat(operator);
            let goes_on = match operator {
                "&&" => left.map(|value| value != 0),
                "||" => left.map(|value| value == 0),
                _ => Some(true),
            };
            let right = self.only_if(goes_on, |reader| reader.binary(level + usize::from(operator != "**")));
            left = if goes_on == Some(false) {
                Some(i64::from(operator == "||"))
            } else {
                apply(left, operator, right)
            };
        }
    }

    fn unary(&mut self) -> Number {
        let start = self.rest;
        if let Some(step) = self.increment() {
            if let Some(target) =
                self.operand().filter(|operand| !operand.starts_with(|c: char| c.is_ascii_digit()))
            {
                let value = apply(self.load(target), "+", Some(step));
                return self.store(target, value);
            }
            self.rest = start;
        }
        if let Some(operator) = ["-", "+", "!", "~"].into_iter().find(|operator| self.eat(operator)) {
            return self.nested(Self::unary).map(|value| match operator {
                "-" => value.wrapping_neg(),
                "!" => i64::from(value == 0),
                "~" => !value,
                _ => value,
            });
        }
        if self.eat("(") {
            let value = self.nested(Self::sequence);
            return value.filter(|_| self.eat(")"));
        }
        let operand = self.operand()?;
        if operand.starts_with(|c: char| c.is_ascii_digit()) {
            return literal(operand);
        }
        let value = self.load(operand);
        if let Some(step) = self.increment() {
            self.store(operand, apply(value, "+", Some(step)));
        }
        value
    }

    fn increment(&mut self) -> Option<i64> {
        if self.eat("++") { Some(1) } else { self.eat("--").then_some(-1) }
    }

    /// A number, or a name with its subscript.
    fn operand(&mut self) -> Option<&'a str> {
        let text = self.rest.trim_start();
        let mut end =
            text.find(|c| !is_name_character(c) && c != '#' && !unknown::is_mark(c)).unwrap_or(text.len());
        if text[end..].starts_with('[') {
            let mut depth = 0;
            let close = text[end..].find(|c| {
                depth += i32::from(c == '[') - i32::from(c == ']');
                depth == 0
            });
            end = close.map_or(text.len(), |close| end + close + 1);
        }
        self.rest = &text[end..];
        Some(&text[..end]).filter(|operand| !operand.is_empty())
    }

    /// A variable's value is itself an expression.
    fn load(&mut self, target: &str) -> Number {
        if self.runs == Some(false) {
            return Some(0);
        }
        self.nested(|reader| match reader.shell.held(target, reader.state) {
            Held::One { text, .. } if text.chars().all(unknown::is_mark) && !text.is_empty() => None,
            Held::One { text, .. } => reader.shell.arithmetic(&text, reader.state),
            Held::Unset => Some(0),
            Held::Many { .. } => None,
        })
    }

    fn store(&mut self, target: &str, value: Number) -> Number {
        if self.runs != Some(false) {
            let text = value.filter(|_| self.runs.is_some()).map_or(NUMBER.into(), |value| value.to_string());
            self.nested(|reader| {
                reader.shell.set_variable(target, text, reader.state);
                None
            });
        }
        value
    }
}

fn literal(text: &str) -> Number {
    let (base, digits) = match text.split_once('#') {
        Some((base, digits)) => (base.parse().ok().filter(|base| (2..=36).contains(base))?, digits),
        None if text.starts_with("0x") || text.starts_with("0X") => (16, &text[2..]),
        None => (if text.starts_with('0') { 8 } else { 10 }, text),
    };
    i64::from_str_radix(digits, base).ok()
}

fn apply(left: Number, operator: &str, right: Number) -> Number {
    let (a, b) = (left?, right?);
    Some(match operator {
        "+" => a.wrapping_add(b),
        "-" => a.wrapping_sub(b),
        "*" => a.wrapping_mul(b),
        "/" => a.checked_div(b)?,
        "%" => a.checked_rem(b)?,
        "**" => a.wrapping_pow(u32::try_from(b).ok()?),
        "<<" => a.wrapping_shl(b as u32),
        ">>" => a.wrapping_shr(b as u32),
        "&" => a & b,
        "|" => a | b,
        "^" => a ^ b,
        "&&" => i64::from(a != 0 && b != 0),
        "||" => i64::from(a != 0 || b != 0),
        "==" => i64::from(a == b),
        "!=" => i64::from(a != b),
        "<" => i64::from(a < b),
        "<=" => i64::from(a <= b),
        ">" => i64::from(a > b),
        ">=" => i64::from(a >= b),
        _ => return None,
    })
}
