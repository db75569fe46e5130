//! What awk prints, if its program is one rule that picks lines or prints one field.

use super::Token::{self, Name, Pattern, Symbol};
use super::tokens;
use crate::programs::Reading;
use crate::programs::entry::Purpose;
use crate::programs::walkers::{Expression, Flavor, fields, has_only};
use crate::text::{Text, TextBuf};

pub(super) fn output(reading: &Reading) -> Option<TextBuf> {
    let program = reading.operands_for(Purpose::Text).first()?.text.known()?;
    let tokens = tokens(program);
    let (condition, action) =
        tokens.split_at(tokens.iter().position(|it| *it == Symbol('{')).unwrap_or(tokens.len()));
    if !has_only(reading, &["--field-separator"]) || !is_pure(condition) {
        return None;
    }
    let field = match action {
        [] | [Symbol('{'), Name("print"), Symbol('}')] => "0",
        [Symbol('{'), Name("print"), Symbol('$'), Name(field), Symbol('}')] => field,
        [Symbol('{'), Name("print"), Name("NR" | "FNR" | "NF"), rest @ ..] => {
            let is_last = matches!(rest, [Symbol('}')] | [Symbol(';'), Name("exit"), Symbol('}')]);
            return is_last.then(|| Text::NUMBER.line());
        }
        _ => return None,
    };
    let separator =
        match reading.value("--field-separator").map_or(Some(" "), |separator| separator.text.known())? {
            "\\t" => '\t',
            text => text.parse().ok()?,
        };
    let search = match condition {
        [Pattern(pattern)] | [Symbol('!'), Pattern(pattern)] => {
            Some((Expression::new([Text::new(pattern)], Flavor::Extended, false), condition.len() == 1))
        }
        _ => None,
    };
    let lines = reading.each_line(|line| match &search {
        Some((pattern, wanted)) if line.is_known() && pattern.test(line)? != *wanted => {
            Some(TextBuf::default())
        }
        _ => Some(pick(line, separator, field)? + "\n"),
    });
    let lines = lines.filter(|_| reading.line.operands.len() == 1)?;
    let is_settled = condition.is_empty() || search.is_some() || !lines.is_known();
    // Given twice, even a lone line is one that may be left out.
    Some(if is_settled { lines } else { reading.any_lines(&(lines.clone() + &lines)) })
}

/// Whether a condition leaves the line as it is: it calls nothing, reads nothing and assigns nothing.
pub(super) fn is_pure(condition: &[Token]) -> bool {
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
fn pick(line: &Text, separator: char, field: &str) -> Option<TextBuf> {
    let spaced = if separator == ' ' { line.replace('\t', " ") } else { line.to_owned() };
    let (mut fields, are_all) = fields(&spaced, separator);
    fields.retain(|field| separator != ' ' || !field.is_surely_empty());
    let index = match field {
        "0" => return Some(line.to_owned()),
        "NF" => fields.len().checked_sub(1).filter(|_| are_all)?,
        number => number.parse::<usize>().ok()?.checked_sub(1)?,
    };
    fields.get(index).copied().or(are_all.then_some(Text::EMPTY)).map(ToOwned::to_owned)
}

#[cfg(test)]
mod tests {
    use crate::programs::testing::{Bench, check_filter};
    use crate::text::Text;

    const NUMBER: &Text = Text::NUMBER;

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
