//! `tr`, `cut`, `rev` and `head -c`, on known text and on holes whose characters are known.

use super::filters::has_only;
use super::lines::fields;
use crate::programs::Reading;
use crate::text::{Hole, Piece, Text, TextBuf};

/// The holes that stand for a few ASCII characters, narrowest first.
const NARROW: [Hole; 3] = [Hole::NUMBER, Hole::HEX, Hole::LETTERS];
/// The digits of the shortest hash that a program prints in full.
const HASH_LENGTH: usize = 32;

/// The characters that a piece may stand for, unless it is a wider hole.
fn behind(piece: Piece) -> Option<Vec<char>> {
    match piece {
        Piece::Unknown(hole) => {
            NARROW.contains(&hole).then(|| (' '..='~').filter(|c| hole.may_hold(*c)).collect())
        }
        Piece::Known(c) => Some(vec![c]),
    }
}

/// The narrowest hole for a text of these characters.
fn hole_for(characters: &[char]) -> Option<Hole> {
    NARROW.into_iter().find(|hole| characters.iter().all(|c| hole.may_hold(*c)))
}

/// The first characters of a text.
pub(super) fn start_of(text: &Text, count: usize) -> Option<TextBuf> {
    let start: TextBuf = text.pieces().take(count).collect();
    if is_ascii(&start) {
        return Some(start);
    }
    if start.starts_with(Text::HEX) && count <= HASH_LENGTH {
        return Some(Text::HEX.to_owned());
    }
    let line = start.strip_suffix('\n').unwrap_or(&start);
    let holes: Option<Vec<_>> = line.pieces().map(|piece| hole_for(&behind(piece)?)).collect();
    holes?.into_iter().min().map(Hole::to_text)
}

fn is_ascii(text: &Text) -> bool {
    text.known().is_some_and(str::is_ascii)
}

/// `cut -c1-8`, and `cut -d: -f2`, `-f2-` or `-f1-3`.
pub(super) fn cut(reading: &Reading) -> Option<TextBuf> {
    let counted = reading.value("--characters").or(reading.value("--bytes"));
    let range = counted.or(reading.value("--fields"))?.text.known()?;
    let (first, last) = range.split_once('-').unwrap_or((range, range));
    let bound = |text: &str, open: usize| if text.is_empty() { Some(open) } else { text.parse().ok() };
    let (skipped, last) = (bound(first, 1)?.checked_sub(1)?, bound(last, usize::MAX)?);
    let delimiter: char = reading.value("--delimiter").map_or(Text::new("\t"), |it| it.text).parse()?;
    let cut = |line: &Text| match counted {
        Some(_) if skipped == 0 || is_ascii(line) => {
            Some(start_of(line, last)?.pieces().skip(skipped).collect())
        }
        Some(_) => None,
        None => some_fields(line, delimiter, skipped, last),
    };
    let is_plain = has_only(reading, &["--characters", "--bytes", "--fields", "--delimiter"]);
    (is_plain && delimiter.is_ascii())
        .then(|| reading.each_line(|line| Some(cut(line).unwrap_or_else(|| line.any_part()) + "\n")))?
}

fn some_fields(line: &Text, delimiter: char, skipped: usize, last: usize) -> Option<TextBuf> {
    let (mut fields, are_all) = fields(line, delimiter);
    if !are_all && fields.len() < last {
        return None;
    }
    fields.truncate(last);
    let skipped = if line.contains(delimiter) { skipped } else { 0 };
    Some(TextBuf::join(fields.get(skipped..).unwrap_or_default(), delimiter.to_string()))
}

pub(super) fn reversed(line: &Text) -> Option<TextBuf> {
    let is_plain = |piece| behind(piece).is_some_and(|characters| characters.iter().all(char::is_ascii));
    line.pieces().all(is_plain).then(|| line.pieces().rev().collect::<TextBuf>().line())
}

pub(super) fn translate(reading: &Reading, input: &Text) -> Option<TextBuf> {
    let sets: Vec<_> =
        reading.operands().iter().map(|set| characters(set.text.known()?)).collect::<Option<_>>()?;
    let (from, to) = match &sets[..] {
        [kept] if reading.has("--delete") && reading.has("--complement") => {
            return hole_for(kept).map(Hole::to_text);
        }
        [from] if reading.has("--delete") && has_only(reading, &["--delete"]) => (from, &Vec::new()),
        [from, to] if has_only(reading, &[]) && !to.is_empty() => (from, to),
        _ => return None,
    };
    let replace = |c: char| match from.iter().rposition(|member| *member == c) {
        Some(index) => to.get(index).or(to.last()).copied(),
        None => Some(c),
    };
    let holes = NARROW.map(|hole| {
        hole_for(&behind(Piece::Unknown(hole))?.into_iter().filter_map(replace).collect::<Vec<_>>())
    });
    // A name behind a wider hole is left alone only if nothing is changed but what ends names.
    let keeps_names = !to.is_empty() && from.iter().all(|c| matches!(c, '\n' | '\0'));
    let stays_a_name = !to.iter().any(|c| c.is_whitespace() || "/*?[".contains(*c));
    let mut output = TextBuf::default();
    for piece in input.pieces() {
        match piece {
            Piece::Known(c) => replace(c).into_iter().for_each(|c| output.push_piece(Piece::Known(c))),
            Piece::Unknown(hole) => match NARROW.iter().position(|narrow| *narrow == hole) {
                // Nothing of it may be left.
                Some(_) if to.is_empty() && from.iter().any(char::is_ascii_alphanumeric) => {
                    output.push(Text::NAME)
                }
                Some(index) => output.push_piece(Piece::Unknown(holes[index]?)),
                None if keeps_names || hole == Hole::NAME && stays_a_name => output.push_piece(piece),
                None => return None,
            },
        }
    }
    Some(output)
}

/// The members of one of `tr`'s sets.
fn characters(set: &str) -> Option<Vec<char>> {
    let escapes = [
        ("[:lower:]", "a-z"),
        ("[:upper:]", "A-Z"),
        ("[:digit:]", "0-9"),
        ("[:alpha:]", "A-Za-z"),
        ("[:alnum:]", "0-9A-Za-z"),
        ("[:space:]", "\t-\r "),
        ("\\n", "\n"),
        ("\\t", "\t"),
        ("\\r", "\r"),
    ];
    let escapes = escapes.into_iter().chain([("\\000", "\0"), ("\\012", "\n")]);
    let set = if set == "\\0" { "\0" } else { set };
    let set = escapes.fold(set.to_owned(), |set, (escape, text)| set.replace(escape, text));
    if set.contains(['[', '\\']) || !set.is_ascii() || set.len() > 128 {
        return None;
    }
    let (mut members, mut rest) = (Vec::new(), set.as_bytes());
    while let [low, after @ ..] = rest {
        let high;
        (high, rest) = if let [b'-', high, after @ ..] = after { (high, after) } else { (low, after) };
        members.extend((*low..=*high).map(char::from));
    }
    Some(members)
}
