//! Puts the value of a variable where inline code uses it, if the code plainly gives it one string.

use std::borrow::Cow;
use std::collections::HashMap;

use super::literals::{Literal, literals};
use crate::limits;

/// A longer value is left where it is.
const VALUE_BYTES: usize = 256;

/// After `d = 'a'`, `d + '/b'` becomes `'a' + '/b'`, and `f'{d}/b'` becomes `f'a/b'`.
pub(super) fn with_constants(code: &str) -> Cow<'_, str> {
    let literals = literals(code);
    let mut constants = HashMap::new();
    for (name, value) in literals.iter().filter_map(assignment) {
        constants.entry(name).and_modify(|known| *known = None).or_insert(Some(value));
    }
    if constants.is_empty() {
        return code.into();
    }
    let value = |name: &str| constants.get(name).copied().flatten();
    let (mut result, mut done) = (String::new(), 0);
    for Literal { text, .. } in &literals {
        let start = text.as_ptr().addr() - code.as_ptr().addr();
        fill(&code[done..start], false, &value, &mut result);
        fill(text, true, &value, &mut result);
        done = start + text.len();
    }
    fill(&code[done..], false, &value, &mut result);
    if result.len() > limits::TEXT_BYTES { code.into() } else { result.into() }
}

fn is_in_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// The name and the value of a statement `NAME = 'PATH'`.
fn assignment<'a>(literal: &Literal<'a>) -> Option<(&'a str, &'a str)> {
    let target = literal.before.trim_end_matches(' ').strip_suffix('=')?.trim_end_matches(' ');
    let name = &target[target.trim_end_matches(is_in_name).len()..];
    let ends = literal.after.trim_start_matches(' ').chars().next().is_none_or(|c| matches!(c, ';' | '\n'));
    let is_path = literal.text.chars().all(|c| c.is_alphanumeric() || "._-/~".contains(c));
    (ends && is_path && !name.is_empty() && literal.text.len() <= VALUE_BYTES).then_some((name, literal.text))
}

/// Appends code, or the contents of a string, with values in place of names.
fn fill<'a>(mut rest: &str, is_string: bool, value: &impl Fn(&str) -> Option<&'a str>, result: &mut String) {
    while let Some(start) = rest.find(is_in_name).filter(|_| result.len() <= limits::TEXT_BYTES) {
        let (before, from_name) = rest.split_at(start);
        let (name, after) = from_name.split_at(from_name.find(|c| !is_in_name(c)).unwrap_or(from_name.len()));
        let is_braced = before.ends_with('{') && after.starts_with('}');
        let is_used = match is_string {
            true => is_braced || before.ends_with('$'),
            false => {
                !before.ends_with('.') && !after.trim_start_matches(' ').starts_with(['=', '(', '\'', '"'])
            }
        };
        rest = after;
        match value(name).filter(|_| is_used) {
            Some(value) if is_string => {
                result.extend([before.trim_end_matches(['{', '$', '#']), value]);
                rest = &after[usize::from(is_braced)..];
            }
            Some(value) => result.extend([before.trim_end_matches('$'), "'", value, "'"]),
            None => result.extend([before, name]),
        }
    }
    result.push_str(rest);
}

#[cfg(test)]
mod tests {
    use crate::programs::testing::compare;

    #[test]
    fn a_variable_with_one_value_is_replaced() {
        compare(
            &[
                ("d = 'a'; f(d + '/d', x.d, f'{d}/b')", "d = 'a'; f('a' + '/d', x.d, f'a/b')"),
                (r#"my $d = "a"; f("$d/b", `${d}`, $d)"#, r#"my $d = "a"; f("a/b", `a`, 'a')"#),
                ("d = 'a'; d = 'b'; f(d)", "d = 'a'; d = 'b'; f(d)"),
                ("d = 'a' + x; e == 'b'; f(d, e)", "d = 'a' + x; e == 'b'; f(d, e)"),
            ],
            |code| super::with_constants(code).into_owned(),
        );
    }
}
