//! Arithmetic. A value is `None` when it is known only at run time.

use super::parameter::Held;
use super::{Expander, Target, is_name_character};
use crate::effects::Cause;
use crate::effects::opaque::Opaque;
use crate::limits::{self, Limit};
use crate::syntax::Word;
use crate::text::{Hole, Piece, Text, TextBuf};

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
/// These bind more tightly in zsh.
const REORDERED_IN_ZSH: [&str; 6] = ["|", "^", "&", "<<", ">>", "**"];
const ASSIGNMENTS: [&str; 11] = ["=", "+=", "-=", "*=", "/=", "%=", "<<=", ">>=", "&=", "^=", "|="];

pub(super) fn spelled(value: Number) -> TextBuf {
    value.map_or(Text::NUMBER.into(), |value| value.to_string().into())
}

impl Expander<'_, '_> {
    pub fn arithmetic_word(&mut self, word: &Word) -> Number {
        let text = self.text(word);
        self.arithmetic(&text)
    }

    /// For a command, which merely fails on an error.
    pub fn arithmetic(&mut self, text: &Text) -> Number {
        self.calculate(text).0
    }

    /// For an expansion, where an error ends the line.
    pub(super) fn required_number(&mut self, text: &Text) -> Number {
        let (value, is_faulty) = self.calculate(text);
        if is_faulty {
            self.may_discard();
        }
        value
    }

    /// Zsh has no octal numbers.
    fn literal(&self, text: &str) -> Number {
        self.state.is_zsh().then(|| text.parse().ok()).flatten().or_else(|| literal(text))
    }

    /// The value, and whether the expression has an error.
    fn calculate(&mut self, text: &Text) -> (Number, bool) {
        self.shell.note_evaluation(text, self.state);
        let text = text.trim();
        if text.is_surely_empty() {
            return (Some(0), false);
        }
        if let Some(digits) = text.known().filter(|text| text.bytes().all(|byte| byte.is_ascii_digit())) {
            return (self.literal(digits), self.literal(digits).is_none());
        }
        self.shell.budget.charge(1 + text.size() / 16);
        if self.shell.is_exhausted() {
            return (None, false);
        }
        let mut reader =
            Reader { expander: self, rest: text.coded(), runs: Some(true), is_faulty: false, stores: 0 };
        let value = reader.sequence();
        let is_faulty = reader.is_faulty || !reader.rest.trim().is_empty();
        // Bash reads one operand past an error, and evaluates its subscript.
        let may_go_on = reader.rest.contains('[');
        self.shell.note(may_go_on.then_some(Opaque::Evaluation), self.state);
        (value.filter(|_| !is_faulty), is_faulty)
    }
}

struct Reader<'r, 's, 'a> {
    expander: &'r mut Expander<'s, 'a>,
    /// Coded: a hole is read as part of an operand.
    rest: &'r str,
    /// Whether the part being read is evaluated, or skipped by `&&`, `||` or `?:`.
    runs: Option<bool>,
    is_faulty: bool,
    /// Counts the assignments so far.
    stores: usize,
}

impl<'r> Reader<'r, '_, '_> {
    fn eat(&mut self, token: &str) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.strip_prefix(token).inspect(|rest| self.rest = rest).is_some()
    }

    fn nested(&mut self, read: impl FnOnce(&mut Self) -> Number) -> Number {
        if self.expander.shell.scope.depth > limits::NESTING {
            self.expander.shell.unresolved(Cause::Limit(Limit::Nesting));
            self.rest = "?";
            return None;
        }
        self.expander.shell.scope.depth += 1;
        let value = read(self);
        self.expander.shell.scope.depth -= 1;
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
            let operator = operator.trim_end_matches('=');
            let left = if operator.is_empty() { None } else { self.load(target) };
            let stores = self.stores;
            let right = self.nested(Self::assignment);
            let left = self.unless_changed(left, stores);
            let value = if operator.is_empty() { right } else { self.apply(left, operator, right) };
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
            let stores = self.stores;
            let right = self.only_if(goes_on, |reader| reader.binary(level + usize::from(operator != "**")));
            left = if goes_on == Some(false) {
                Some(i64::from(operator == "||"))
            } else if self.expander.state.is_zsh() && REORDERED_IN_ZSH.contains(&operator) {
                None
            } else {
                self.apply(self.unless_changed(left, stores), operator, right)
            };
        }
    }

    /// Zsh may read a variable on the left only after the right side has assigned to it.
    fn unless_changed(&self, left: Number, stores_before: usize) -> Number {
        left.filter(|_| self.stores == stores_before || !self.expander.state.is_zsh())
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
            return if self.eat(")") { value } else { None };
        }
        let operand = self.operand();
        self.is_faulty |= operand.is_none();
        let operand = operand?;
        if operand.starts_with(|c: char| c.is_ascii_digit()) {
            self.is_faulty |= self.expander.literal(operand).is_none() && Text::new(operand).is_known();
            return self.expander.literal(operand);
        }
        if Text::new(operand)
            .pieces()
            .all(|it| matches!(it, Piece::Known('0'..='9') | Piece::Unknown(Hole::NUMBER)))
        {
            return None;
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
    fn operand(&mut self) -> Option<&'r str> {
        let text = self.rest.trim_start();
        let mut end = text
            .find(|c: char| {
                !is_name_character(c) && c != '#' && Text::new(c.encode_utf8(&mut [0; 4])).is_known()
            })
            .unwrap_or(text.len());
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
        self.nested(|reader| match reader.expander.held(&Target::parse(Text::new(target))) {
            Held::One { text, .. } if text.is_filled().is_none() => {
                reader.expander.shell.note_evaluation(&text, reader.expander.state);
                None
            }
            Held::One { text, .. } => {
                let (value, is_faulty) = reader.expander.calculate(&text);
                reader.is_faulty |= is_faulty;
                value
            }
            Held::Unset => Some(0),
            Held::Many { .. } => {
                reader.expander.shell.note_evaluation(Text::ANY, reader.expander.state);
                None
            }
        })
    }

    fn apply(&mut self, left: Number, operator: &str, right: Number) -> Number {
        let value = apply(left, operator, right);
        self.is_faulty |= value.is_none() && apply(left.or(Some(1)), operator, right.or(Some(1))).is_none();
        value
    }

    /// After an error, or where it may be skipped, a variable may also keep its value.
    fn store(&mut self, target: &str, value: Number) -> Number {
        if Target::parse(Text::new(target)).has_side_effects() {
            self.expander.shell.unresolved(Cause::Code);
        }
        self.stores += 1;
        let is_sure = self.runs == Some(true) && !self.is_faulty && self.is_at_an_end();
        if self.runs != Some(false) && (is_sure || self.expander.shell.choices.either(target) != Some(false))
        {
            self.nested(|reader| {
                reader.expander.declare_integer(target);
                reader.is_faulty |= !reader.expander.set(Text::new(target), spelled(value));
                None
            });
        }
        value
    }

    /// Whether an operator or the end comes next, as it must.
    fn is_at_an_end(&self) -> bool {
        self.rest.trim_start().chars().next().is_none_or(|c| ",)]:?+-*/%<>=!&|^".contains(c))
    }
}

fn literal(text: &str) -> Number {
    let (base, digits) = match text.split_once('#') {
        Some((base, digits)) => (base.parse().ok().filter(|base| (2..=36).contains(base))?, digits),
        None if text.starts_with("0x") || text.starts_with("0X") => (16, &text[2..]),
        None => (if text.starts_with('0') { 8 } else { 10 }, text),
    };
    let add = |sum: i64, c: char| Some(sum.wrapping_mul(base.into()).wrapping_add(c.to_digit(base)?.into()));
    digits.chars().try_fold(0, add).filter(|_| !digits.is_empty())
}

fn apply(left: Number, operator: &str, right: Number) -> Number {
    let (a, b) = (left?, right?);
    Some(match operator {
        "+" => a.wrapping_add(b),
        "-" => a.wrapping_sub(b),
        "*" => a.wrapping_mul(b),
        "/" => (b != 0).then(|| a.wrapping_div(b))?,
        "%" => (b != 0).then(|| a.wrapping_rem(b))?,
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
