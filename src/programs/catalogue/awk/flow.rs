//! Which parts of its lines awk prints.

use super::Token::{self, Name, Pattern, Symbol};
use super::tokens;
use crate::effects::flow::{Columns, Separator, Sieve};
use crate::programs::entry::Purpose;
use crate::programs::walkers::has_only;
use crate::programs::{Inlet, Outlet, Reading};
use crate::text::{Expression, Flavor, Text};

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
        && has_only(reading, &["--field-separator", "--assign"])
        && reading.operands_for(Purpose::Text).len() == 1;
    let mut separator = reading.value("--field-separator").map_or(Some(" "), |it| it.text.known())?;
    for assignment in reading.values("--assign") {
        match assignment.text.split_once('=')? {
            (name, value) if name == "FS" => separator = value.known()?,
            (name, _) if UNFOLLOWED.contains(&name.known()?) => return None,
            _ => {}
        }
    }
    let mut rest = Some(&tokens[..]).filter(|_| is_followed)?;
    if let ([Name("BEGIN")], Some([Name("FS"), Symbol('='), value @ ..]), after) = rule(rest)?
        && let [Token::String(text), end @ ..] =
            value.strip_prefix(&[Name("OFS"), Symbol('=')]).unwrap_or(value)
        && matches!(end, [Symbol('}')] | [Symbol(';'), Symbol('}')])
    {
        (separator, rest) = (text, after);
    }
    let separator = match separator {
        " " => Separator::Blanks,
        "\\t" => Separator::Character('\t'),
        text => Separator::Character(text.parse().ok()?),
    };
    let (mut so_far, mut ways) = (Vec::new(), Vec::new());
    while let [first, after @ ..] = rest {
        if matches!(first, Symbol(';' | '\n')) {
            rest = after;
            continue;
        }
        let (condition, mut action, after) = rule(rest)?;
        let mut own = Vec::from_iter(picked(condition)?);
        while let Some((sieve, more)) = action.and_then(substitution) {
            // The rules that follow see the changed line, and here it is not told which lines those are.
            if condition.is_empty() { &mut so_far } else { after.is_empty().then_some(&mut own)? }
                .push(sieve);
            action = Some(more);
        }
        let is_unfollowed = |token: &Token| matches!(token, Name(name) if UNFOLLOWED.contains(name));
        (!condition.iter().chain(action.unwrap_or_default()).any(is_unfollowed)).then_some(())?;
        ways.extend(printed(action, separator)?.map(|printed| [so_far.clone(), own, printed].concat()));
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

/// `Some(None)` for a condition that may pick any line.
fn picked(condition: Tokens) -> Option<Option<Sieve>> {
    match condition {
        [Pattern(pattern)] | [Symbol('!'), Pattern(pattern)] => {
            Some(Some(Sieve::lines(expression(pattern), condition.len() > 1)))
        }
        _ => (super::output::is_pure(condition) || matches!(condition, [Name("BEGIN")])).then_some(None),
    }
}

fn expression(pattern: &str) -> Expression {
    Expression::new([Text::new(pattern)], Flavor::Extended, false)
}

/// A `sub(/PATTERN/, "TEXT")` that an action starts with, and the rest of the action.
fn substitution<'t>(action: Tokens<'t>) -> Option<(Sieve, Tokens<'t>)> {
    let (call, rest) = action.split_at_checked(6)?;
    let [
        Name(name @ ("sub" | "gsub")),
        Symbol('('),
        Pattern(pattern),
        Symbol(','),
        Token::String(text),
        Symbol(')'),
    ] = call
    else {
        return None;
    };
    let sieve = Sieve::replacing(expression(pattern), *text, *name == "gsub");
    (!text.contains(['&', '\\', '$'])).then(|| (sieve, rest.strip_prefix(&[Symbol(';')]).unwrap_or(rest)))
}

/// The sieves for what an action prints of a line; `Some(None)` if that is nothing.
fn printed(action: Option<Tokens>, separator: Separator) -> Option<Option<Vec<Sieve>>> {
    let Some(action) = action.filter(|action| !matches!(action, [Name("print"), Symbol('}')])) else {
        return Some(Some(Vec::new()));
    };
    let mut kept = Vec::new();
    for (at, token) in action.iter().enumerate() {
        let is_measured = action[..at].ends_with(&[Name("length"), Symbol('(')]);
        match (token, &action[at + 1..]) {
            // A test of a field tells one bit.
            (
                Symbol('$'),
                [Name(_), Symbol('=' | '!'), Symbol('='), ..] | [Name(_), Symbol('?' | '~'), ..],
            ) => {}
            (Symbol('$'), [Name(_), Symbol(')'), ..]) if is_measured => {}
            (Symbol('$'), [Name("NF"), ..]) => kept.push((2, usize::MAX)),
            (Symbol('$'), [Name(field), ..]) if *field != "0" => {
                kept.push(field.parse().ok().map(|field| (field, field))?)
            }
            (Symbol('$'), _) | (Name("print"), [Symbol('}' | ';' | '\n' | '>' | '|'), ..]) => return None,
            _ => {}
        }
    }
    let takes_last = kept.contains(&(2, usize::MAX));
    let is_plain = matches!(action, [Name("print"), Symbol('$'), Name(_), Symbol('}')]) && !takes_last;
    if takes_last && !matches!(separator, Separator::Character(_)) {
        return None;
    }
    let columns = (!kept.is_empty()).then_some(Columns { separator, kept, keeps_undivided: takes_last });
    let sieves = |columns: Columns| {
        [Sieve::Columns(columns.into())].into_iter().chain((!is_plain).then_some(Sieve::Scramble))
    };
    Some(columns.map(|columns| sieves(columns).collect()))
}
