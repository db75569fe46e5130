//! What awk prints, if its program is one rule that picks lines or prints one field.

use super::Token::{self, Name, Pattern, Symbol};
use super::tokens;
use crate::programs::Reading;
use crate::programs::entry::Purpose;
use crate::programs::walkers::{Dialect, Expression, fields, has_only};
use crate::text::unknown::{self, NUMBER};

pub(super) fn output(reading: &Reading) -> Option<String> {
    let program = reading.operands_for(Purpose::Text).first()?.text;
    let tokens = tokens(program);
    let (condition, action) =
        tokens.split_at(tokens.iter().position(|it| *it == Symbol('{')).unwrap_or(tokens.len()));
    if !has_only(reading, &["--field-separator"]) || !unknown::is_known(program) || !is_pure(condition) {
        return None;
    }
    let field = match action {
        [] | [Symbol('{'), Name("print"), Symbol('}')] => "0",
        [Symbol('{'), Name("print"), Symbol('$'), Name(field), Symbol('}')] => field,
        [Symbol('{'), Name("print"), Name("NR" | "FNR" | "NF"), rest @ ..] => {
            let is_last = matches!(rest, [Symbol('}')] | [Symbol(';'), Name("exit"), Symbol('}')]);
            return is_last.then(|| format!("{NUMBER}\n"));
        }
        _ => return None,
    };
    let separator = match reading.value("--field-separator").map_or(" ", |separator| separator.text) {
        "\\t" => '\t',
        text => text.parse().ok().filter(|c| !unknown::is_mark(*c))?,
    };
    let search = match condition {
        [Pattern(pattern)] | [Symbol('!'), Pattern(pattern)] => {
            Some((Expression::new([*pattern], Dialect::Extended, false), condition.len() == 1))
        }
        _ => None,
    };
    let lines = reading.each_line(|line| match &search {
        Some((pattern, wanted)) if unknown::is_known(line) && pattern.test(line)? != *wanted => {
            Some(String::new())
        }
        _ => Some(pick(line, separator, field)? + "\n"),
    });
    let lines = lines.filter(|_| reading.line.operands.len() == 1)?;
    let is_settled = condition.is_empty() || search.is_some() || !unknown::is_known(&lines);
    Some(if is_settled { lines } else { reading.any_lines(&lines) })
}

/// Whether a condition leaves the line as it is: it calls nothing, reads nothing and assigns nothing.
fn is_pure(condition: &[Token]) -> bool {
    condition.iter().enumerate().all(|(at, token)| {
        let (before, after) = (condition[..at].last(), condition.get(at + 1));
        match token {
            Name("getline" | "BEGIN") | Symbol(';' | '\n') => false,
            Name(_) => after != Some(&Symbol('(')),
            Symbol('=') => matches!(before, Some(Symbol('=' | '<' | '>' | '!'))) || after == Some(token),
            Symbol('+' | '-') => after != Some(token) || before == Some(&Symbol(']')),
            _ => true,
        }
    })
}

/// The value of `$field`.
fn pick(line: &str, separator: char, field: &str) -> Option<String> {
    let spaced = if separator == ' ' { line.replace('\t', " ") } else { line.to_owned() };
    let (mut fields, are_all) = fields(&spaced, separator);
    fields.retain(|field| separator != ' ' || !field.is_empty());
    let index = match field {
        "0" => return Some(line.to_owned()),
        "NF" => fields.len().checked_sub(1).filter(|_| are_all)?,
        number => number.parse::<usize>().ok()?.checked_sub(1)?,
    };
    fields.get(index).copied().or(are_all.then_some("")).map(str::to_owned)
}

#[cfg(test)]
mod tests {
    use crate::programs::testing::{Bench, check_filter};
    use crate::text::unknown::NUMBER;

    #[test]
    fn output_is_what_awk_prints() {
        check_filter(
            " a\tb/c  d\ne/f\n",
            &["awk '{print $2}'", "awk -F/ '{ print $NF }'", r"awk -F'\t' '/d$/{print $1}'", "awk '!/a/'"],
        );
    }

    #[test]
    fn unknown_text_ends_the_fields() {
        Bench::new().with_input(&format!("{NUMBER}:a:…\n")).check_output(&[
            ("awk -F: '{print $2}'", "a\n"),
            ("awk -F: '{print $3}'", "?"),
            ("awk -F: '{print $NF}'", "?"),
            ("awk -F: 'NR <= 2 {print $1}'", "…\n"),
            (r#"awk -F: '$1 = "b" {print $1}'"#, "?"),
            ("awk '/a/ {print NR; exit}' b", "…\n"),
        ]);
        Bench::new().with_input("a …\n").check_output(&[("awk '{print $1}'", "?")]);
    }
}
