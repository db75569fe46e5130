//! Which parts of its lines awk prints.

use super::Token::{self, Name, Pattern, Symbol};
use super::tokens;
use crate::effects::flow::{Columns, Separator, Sieve};
use crate::programs::entry::Purpose;
use crate::programs::walkers::has_only;
use crate::programs::{Inlet, Outlet, Reading};
use crate::text::{Dialect, Expression, Text};

/// With these, a field is no longer what `-F` says, or a line comes from elsewhere.
const UNFOLLOWED: [&str; 11] = [
    "getline",
    "FS",
    "RS",
    "FPAT",
    "FIELDWIDTHS",
    "IGNORECASE",
    "sub",
    "gsub",
    "gensub",
    "match",
    "function",
];

/// For each rule, the sieves that its lines go through. A field counts as printed wherever an action uses
/// it, except for its length.
pub(in crate::programs) fn sieves(reading: &mut Reading) -> Option<Vec<Vec<Sieve>>> {
    let program = reading.operands_for(Purpose::Text).first()?.text;
    let tokens = tokens(program.coded());
    for (at, _) in tokens.iter().enumerate().filter(|(_, token)| **token == Name("ENVIRON")) {
        let inlet = match tokens[at + 1..] {
            [Symbol('['), Token::String(name), Symbol(']'), ..] => Inlet::Variable(name.into()),
            _ => Inlet::Environment,
        };
        reading.flow(inlet, Outlet::Output);
    }
    let is_followed = program.is_known()
        && has_only(reading, &["--field-separator"])
        && reading.operands_for(Purpose::Text).len() == 1
        && !tokens.iter().any(|token| matches!(token, Name(name) if UNFOLLOWED.contains(name)));
    let separator = match reading.value("--field-separator").map_or(Some(" "), |it| it.text.known())? {
        " " => Separator::Blanks,
        "\\t" => Separator::Character('\t'),
        text => Separator::Character(text.parse().ok()?),
    };
    let (mut rest, mut ways) = (Some(&tokens[..]).filter(|_| is_followed)?, Vec::new());
    while let [first, after @ ..] = rest {
        if matches!(first, Symbol(';' | '\n')) {
            rest = after;
            continue;
        }
        let (condition, action, after) = rule(rest)?;
        ways.extend(way(condition, action, separator)?);
        rest = after;
    }
    Some(ways)
}

type Tokens<'t> = &'t [Token<'t>];

/// The first rule's condition, its action if it has one, and what follows.
fn rule<'t>(tokens: Tokens<'t>) -> Option<(Tokens<'t>, Option<Tokens<'t>>, Tokens<'t>)> {
    let end =
        tokens.iter().position(|token| matches!(token, Symbol('{' | ';' | '\n'))).unwrap_or(tokens.len());
    let (condition, rest) = tokens.split_at(end);
    if rest.first() != Some(&Symbol('{')) {
        return Some((condition, None, rest));
    }
    let mut depth = 0;
    let close = rest.iter().position(|token| {
        depth += i32::from(*token == Symbol('{')) - i32::from(*token == Symbol('}'));
        depth == 0
    })?;
    Some((condition, Some(&rest[1..=close]), &rest[close + 1..]))
}

/// `Some(None)` for a rule that prints nothing of a line.
fn way(condition: Tokens, action: Option<Tokens>, separator: Separator) -> Option<Option<Vec<Sieve>>> {
    let picked = match condition {
        [Pattern(pattern)] | [Symbol('!'), Pattern(pattern)] => Some(Sieve::lines(
            Expression::new([Text::new(pattern)], Dialect::Extended, false),
            condition.len() > 1,
        )),
        _ if !super::output::is_pure(condition) && !matches!(condition, [Name("BEGIN")]) => return None,
        _ => None,
    };
    let mut sieves = Vec::from_iter(picked);
    let Some(action) = action.filter(|action| !matches!(action, [Name("print"), Symbol('}')])) else {
        return Some(Some(sieves));
    };
    let mut kept = Vec::new();
    for (at, token) in action.iter().enumerate() {
        let is_measured = action[..at].ends_with(&[Name("length"), Symbol('(')]);
        match (token, &action[at + 1..]) {
            // A test of a field tells one bit.
            (
                Symbol('$'),
                [Name(_), Symbol('='), Symbol('='), ..] | [Name(_), Symbol('!'), Symbol('='), ..],
            ) => {}
            (Symbol('$'), [Name(_), Symbol(')'), ..]) if is_measured => {}
            (Symbol('$'), [Name(field), ..]) if *field != "0" => {
                kept.push(field.parse().ok().map(|field| (field, field))?)
            }
            (Symbol('$'), _) | (Name("print"), [Symbol('}' | ';' | '\n' | '>' | '|'), ..]) => return None,
            _ => {}
        }
    }
    let is_plain = matches!(action, [Name("print"), Symbol('$'), Name(_), Symbol('}')]);
    let prints = !kept.is_empty();
    sieves.push(Sieve::Columns(Columns { separator, kept, keeps_undivided: false }.into()));
    sieves.extend((!is_plain).then_some(Sieve::Scramble));
    Some(prints.then_some(sieves))
}
