//! `[[ ]]`, `test` and the patterns of `case`. `None` is "may go either way".

use super::Shell;
use super::state::State;
use super::variables::{Array, Value, Variable};
use crate::fs::{Kind, Last};
use crate::syntax::{Test, Word};
use crate::text::glob::{self, Glob, Syntax};
use crate::text::unknown::{self, ANY};

impl Shell<'_> {
    pub(super) fn test(&mut self, test: &Test, state: &mut State) -> Option<bool> {
        match test {
            Test::Not(test) => self.test(test, state).map(|truth| !truth),
            Test::All(tests) => any_is(false, tests.iter().map(|test| self.test(test, state))),
            Test::Any(tests) => any_is(true, tests.iter().map(|test| self.test(test, state))),
            Test::Unary(operator, word) => {
                let operand = self.text(word, state);
                self.unary(operator, &operand, state)
            }
            Test::Binary(left, operator, right) => {
                let left = self.text(left, state);
                self.compare_words(&left, operator, right, state)
            }
        }
    }

    fn compare_words(&mut self, left: &str, operator: &str, right: &Word, state: &mut State) -> Option<bool> {
        if matches!(operator, "=" | "==" | "!=") {
            return self
                .matches_any(left, std::slice::from_ref(right), state)
                .map(|found| found != (operator == "!="));
        }
        let right = self.text(right, state);
        match operator {
            "=~" => {
                let value = Value::Array(Array::new([unknown::part_of(left)], true));
                state.variables.insert("BASH_REMATCH", Variable { value, ..Variable::default() });
                None
            }
            "-eq" | "-ne" | "-lt" | "-le" | "-gt" | "-ge" => {
                let (left, right) = (self.arithmetic(left, state), self.arithmetic(&right, state));
                compare_numbers(left?, operator, right?)
            }
            _ => None,
        }
    }

    pub(super) fn matches_any(
        &mut self,
        subject: &str,
        patterns: &[Word],
        state: &mut State,
    ) -> Option<bool> {
        let outcomes = patterns.iter().map(|word| {
            let pattern = self.pattern(word, state);
            let glob = Glob::new(&pattern, Syntax::Shell);
            let glob = if state.options.nocasematch { glob.ignoring_case() } else { glob };
            match () {
                () if glob.matches_everything() && is_exact(&pattern) => Some(true),
                () if is_exact(subject) && is_exact(&pattern) => Some(glob.matches(subject)),
                () if !glob::has_wildcards(&pattern) => are_equal(subject, &glob::unescape(&pattern)),
                () => None,
            }
            .filter(|found| *found || !state.options.nocasematch || is_exact(subject))
        });
        any_is(true, outcomes)
    }

    /// The `test` builtin, by the rules for up to four arguments.
    pub(super) fn test_arguments(&mut self, arguments: &[&str], state: &mut State) -> Option<bool> {
        match *arguments {
            [] => Some(false),
            [only] => is_filled(only),
            [left, "=" | "==", right] => are_equal(left, right),
            [left, "!=", right] => are_equal(left, right).map(|equal| !equal),
            [left, operator @ ("-eq" | "-ne" | "-lt" | "-le" | "-gt" | "-ge"), right] => {
                compare_numbers(left.trim().parse().ok()?, operator, right.trim().parse().ok()?)
            }
            [_, "-a" | "-o" | "<" | ">", _] => None,
            ["!", ref rest @ ..] if rest.len() < 4 => self.test_arguments(rest, state).map(|truth| !truth),
            [operator, operand] => self.unary(operator, operand, state),
            _ => None,
        }
    }

    fn unary(&mut self, operator: &str, operand: &str, state: &mut State) -> Option<bool> {
        match operator {
            "-n" => is_filled(operand),
            "-z" => is_filled(operand).map(|filled| !filled),
            "-v" => {
                // A subscript is evaluated, and may run commands.
                self.place(operand, state);
                None
            }
            // What is missing now may be made by a program before the test.
            "-e" | "-f" | "-d" if !operand.is_empty() => {
                match (self.kind(&state.directory.real, operand, state), operator) {
                    (Kind::File, "-e" | "-f") | (Kind::Directory, "-e" | "-d") => Some(true),
                    (Kind::File | Kind::Directory, _) => Some(false),
                    _ => None,
                }
            }
            "-L" | "-h" if !operand.is_empty() => {
                let view = self.disk.now();
                let [real] = &view.resolve(&state.directory.real, operand, Last::Keep)[..] else {
                    return None;
                };
                let kind = view.kind(real);
                let is_sure = matches!(kind, Kind::Link | Kind::File | Kind::Directory);
                (is_sure && view.changes_at(real).is_empty()).then_some(kind == Kind::Link)
            }
            _ => None,
        }
    }
}

/// Stops at the first outcome that is surely `decisive`, as `&&` and `||` do.
fn any_is(decisive: bool, outcomes: impl Iterator<Item = Option<bool>>) -> Option<bool> {
    let mut result = Some(!decisive);
    for outcome in outcomes {
        match outcome {
            Some(truth) if truth == decisive => return outcome,
            Some(_) => {}
            None => result = None,
        }
    }
    result
}

/// The name that `mktemp` is taken to print is a stand-in, so nothing follows from comparing it.
fn is_exact(text: &str) -> bool {
    unknown::is_known(text) && !text.contains("XXX")
}

pub(super) fn is_filled(text: &str) -> Option<bool> {
    if text.contains(|c| !unknown::is_mark(c)) { Some(true) } else { text.is_empty().then_some(false) }
}

fn are_equal(a: &str, b: &str) -> Option<bool> {
    if is_exact(a) && is_exact(b) {
        return Some(a == b);
    }
    let widen = |text: &str| text.replace(unknown::is_mark, &ANY.to_string()).replace('X', &ANY.to_string());
    (!Glob::of_text(&widen(a)).may_match(&widen(b))).then_some(false)
}

fn compare_numbers(left: i64, operator: &str, right: i64) -> Option<bool> {
    match operator {
        "-eq" => Some(left == right),
        "-ne" => Some(left != right),
        "-lt" => Some(left < right),
        "-le" => Some(left <= right),
        "-gt" => Some(left > right),
        "-ge" => Some(left >= right),
        _ => None,
    }
}
