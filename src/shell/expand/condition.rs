//! `[[ ]]`, `test` and the patterns of `case`. `None` is "may go either way".

use super::{Expander, Target};
use crate::fs::{Kind, Last};
use crate::shell::value::{Array, Variable};
use crate::shell::variables::Joining;
use crate::syntax::{Test, Word};
use crate::text::{Text, TextBuf};

impl Expander<'_, '_> {
    pub fn test(&mut self, test: &Test) -> Option<bool> {
        match test {
            Test::Not(test) => self.test(test).map(|truth| !truth),
            Test::All(tests) => self.any_is(false, tests, Self::test),
            Test::Any(tests) => self.any_is(true, tests, Self::test),
            Test::Unary(operator, word) => {
                let operand = self.text(word);
                if !matches!(&**operator, "-n" | "-z" | "-v" | "-o" | "-t" | "-R") {
                    self.shell.note_peek(&operand, self.state);
                }
                self.unary(operator, &operand)
            }
            Test::Binary(left, operator, right) => {
                let is_pattern = matches!(&**operator, "=" | "==" | "!=");
                if let Some(found) =
                    is_pattern.then(|| self.narrow(left, std::slice::from_ref(right))).flatten()
                {
                    return Some(found != (operator == "!="));
                }
                let left = self.text(left);
                self.compare_words(&left, operator, right)
            }
        }
    }

    /// Stops at the first outcome that is surely `decisive`, as `&&` and `||` do. What follows an open one
    /// may not be expanded, and then assigns nothing.
    fn any_is<T>(
        &mut self,
        decisive: bool,
        tests: &[T],
        test: impl Fn(&mut Self, &T) -> Option<bool>,
    ) -> Option<bool> {
        let (mut result, mut unexpanded) = (Some(!decisive), None);
        for (index, one) in tests.iter().enumerate() {
            let is_last = index + 1 == tests.len();
            match test(self, one).or_else(|| (!is_last).then(|| self.shell.choices.either(index)).flatten()) {
                Some(truth) if truth == decisive => result = Some(decisive),
                Some(_) => {}
                None => {
                    unexpanded.get_or_insert_with(|| self.state.variables.clone());
                    result = None;
                }
            }
            if result == Some(decisive) {
                break;
            }
        }
        if let Some(before) = unexpanded {
            self.state.variables = before.join(&self.state.variables, Joining::Branches, self.shell.context);
        }
        result
    }

    fn compare_words(&mut self, left: &Text, operator: &str, right: &Word) -> Option<bool> {
        if matches!(operator, "=" | "==" | "!=") {
            return self
                .matches_any(left, std::slice::from_ref(right))
                .map(|found| found != (operator == "!="));
        }
        let right = self.text(right);
        match operator {
            "=~" => {
                let (parts, is_zsh) = (
                    Variable {
                        origins: self.carried.scrambled(),
                        ..Variable::array(Array::new(left.parts(), true))
                    },
                    self.state.is_zsh(),
                );
                for name in if is_zsh { &["match", "MATCH"][..] } else { &[] } {
                    let old = self.state.variables.own(name).map_or(parts.clone(), |old| old.join(&parts));
                    self.state.variables.insert(name, old);
                }
                self.state.variables.insert("BASH_REMATCH", if is_zsh { Variable::default() } else { parts });
                None
            }
            "-eq" | "-ne" | "-lt" | "-le" | "-gt" | "-ge" => {
                let (left, right) = (self.arithmetic(left), self.arithmetic(&right));
                compare_numbers(left?, operator, right?)
            }
            "-nt" | "-ot" | "-ef" => {
                [left, &right].into_iter().for_each(|path| self.shell.note_peek(path, self.state));
                None
            }
            _ => None,
        }
    }

    pub fn matches_any(&mut self, subject: &Text, patterns: &[Word]) -> Option<bool> {
        self.any_is(true, patterns, |expander, word| {
            let pattern = expander.pattern(word);
            let (subject, pattern) = (without_stand_in(subject), without_stand_in(&pattern));
            let fits =
                |subject: &Text, pattern: &Text| subject.fits(pattern, expander.state.options.nocasematch);
            let outcome = fits(&subject, &pattern);
            let is_settled = !subject.has_wide_characters()
                || expander.knows_characters()
                || fits(&subject.as_single_bytes(), &pattern.as_single_bytes()) == outcome;
            outcome.filter(|_| is_settled)
        })
    }

    /// The `test` builtin, by the rules for up to four arguments.
    pub fn test_arguments(&mut self, arguments: &[TextBuf]) -> Option<bool> {
        let are_equal = |left, right| without_stand_in(left).equals(&without_stand_in(right));
        match arguments {
            [] => Some(false),
            [only] => only.is_filled(),
            [left, operator, right] => match operator.known()? {
                "=" | "==" => are_equal(left, right),
                "!=" => are_equal(left, right).map(|equal| !equal),
                operator @ ("-eq" | "-ne" | "-lt" | "-le" | "-gt" | "-ge") => {
                    compare_numbers(left.trim().parse()?, operator, right.trim().parse()?)
                }
                "-a" | "-o" | "<" | ">" | "-ef" | "-nt" | "-ot" => None,
                _ if left == "!" => self.test_arguments(&arguments[1..]).map(|truth| !truth),
                _ => None,
            },
            [first, rest @ ..] if first == "!" && rest.len() < 4 => {
                self.test_arguments(rest).map(|truth| !truth)
            }
            [operator, operand] => self.unary(operator.known()?, operand),
            _ => None,
        }
    }

    fn unary(&mut self, operator: &str, operand: &Text) -> Option<bool> {
        match operator {
            "-n" => operand.is_filled(),
            "-z" => operand.is_filled().map(|filled| !filled),
            "-v" => {
                // A subscript is evaluated, and may run commands.
                self.element(&Target::parse(operand));
                None
            }
            _ if operand.is_surely_empty() => None,
            _ => self.file_test(operator, operand).inspect(|_| self.shell.net.settled += 1),
        }
    }

    fn file_test(&self, operator: &str, path: &Text) -> Option<bool> {
        match operator {
            // What is missing now may be made by a program before the test.
            "-e" | "-f" | "-d" => match (self.shell.files(self.state).kind_here(path), operator) {
                (Kind::File, "-e" | "-f") | (Kind::Directory, "-e" | "-d") => Some(true),
                (Kind::File | Kind::Directory, _) => Some(false),
                _ => None,
            },
            "-L" | "-h" => {
                let view = self.shell.disk.now();
                let [real] = &view.resolve(&self.state.directory.real, path, Last::Keep)[..] else {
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

/// A name that a program makes up is spelled with its template, so nothing follows from comparing it.
fn without_stand_in(text: &Text) -> TextBuf {
    text.split_once("XXX").map_or(text.into(), |(start, _)| start.to_owned() + Text::ANY)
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
