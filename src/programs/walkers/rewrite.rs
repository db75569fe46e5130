//! `tr`, `cut`, `rev` and `head -c`, on known text and on marks whose characters are known.

use super::filters::has_only;
use super::lines::fields;
use crate::programs::Reading;
use crate::text::unknown::{self, HEX, LETTERS, NAME, NUMBER};

/// The marks that stand for a few ASCII characters, narrowest first.
const NARROW: [char; 3] = [NUMBER, HEX, LETTERS];
/// The digits of the shortest hash that a program prints in full.
const HASH_LENGTH: usize = 32;

/// The characters that one character of a text may stand for, unless it is a wider mark.
fn behind(c: char) -> Option<Vec<char>> {
    match unknown::is_mark(c) {
        true => NARROW.contains(&c).then(|| (' '..='~').filter(|it| unknown::may_hold(c, *it)).collect()),
        false => Some(vec![c]),
    }
}

/// The narrowest mark for a text of these characters.
fn mark_for(characters: &[char]) -> Option<char> {
    NARROW.into_iter().find(|mark| characters.iter().all(|c| unknown::may_hold(*mark, *c)))
}

/// The first characters of a text.
pub(super) fn start_of(text: &str, count: usize) -> Option<String> {
    let start: String = text.chars().take(count).collect();
    match start.chars().next() {
        _ if start.is_ascii() => Some(start),
        Some(HEX) if count <= HASH_LENGTH => Some(HEX.into()),
        _ => {
            let line = start.strip_suffix('\n').unwrap_or(&start);
            let marks: Option<Vec<_>> = line.chars().map(|c| mark_for(&behind(c)?)).collect();
            marks?.into_iter().min().map(String::from)
        }
    }
}

/// `cut -c1-8`, and `cut -d: -f2`, `-f2-` or `-f1-3`.
pub(super) fn cut(reading: &Reading) -> Option<String> {
    let counted = reading.value("--characters").or(reading.value("--bytes"));
    let range = counted.or(reading.value("--fields"))?.text;
    let (first, last) = range.split_once('-').unwrap_or((range, range));
    let bound = |text: &str, open: usize| if text.is_empty() { Some(open) } else { text.parse().ok() };
    let (skipped, last) = (bound(first, 1)?.checked_sub(1)?, bound(last, usize::MAX)?);
    let delimiter: char = reading.value("--delimiter").map_or("\t", |it| it.text).parse().ok()?;
    let cut = |line: &str| match counted {
        Some(_) if skipped == 0 || line.is_ascii() => {
            Some(start_of(line, last)?.chars().skip(skipped).collect())
        }
        Some(_) => None,
        None => some_fields(line, delimiter, skipped, last),
    };
    let is_plain = has_only(reading, &["--characters", "--bytes", "--fields", "--delimiter"]);
    (is_plain && delimiter.is_ascii())
        .then(|| reading.each_line(|line| Some(cut(line).unwrap_or_else(|| unknown::part_of(line)) + "\n")))?
}

fn some_fields(line: &str, delimiter: char, skipped: usize, last: usize) -> Option<String> {
    let (mut fields, are_all) = fields(line, delimiter);
    if !are_all && fields.len() < last {
        return None;
    }
    fields.truncate(last);
    let skipped = if line.contains(delimiter) { skipped } else { 0 };
    Some(fields.get(skipped..).unwrap_or_default().join(&delimiter.to_string()))
}

pub(super) fn reversed(line: &str) -> Option<String> {
    line.chars()
        .all(|c| c.is_ascii() || NARROW.contains(&c))
        .then(|| line.chars().rev().chain(['\n']).collect())
}

pub(super) fn translate(reading: &Reading, input: &str) -> Option<String> {
    let sets: Vec<_> = reading.operands().iter().map(|set| characters(set.text)).collect::<Option<_>>()?;
    let (from, to) = match &sets[..] {
        [kept] if reading.has("--delete") && reading.has("--complement") => {
            return mark_for(kept).map(String::from);
        }
        [from] if reading.has("--delete") && has_only(reading, &["--delete"]) => (from, &Vec::new()),
        [from, to] if has_only(reading, &[]) && !to.is_empty() => (from, to),
        _ => return None,
    };
    let replace = |c: char| match from.iter().rposition(|member| *member == c) {
        Some(index) => to.get(index).or(to.last()).copied(),
        None => Some(c),
    };
    let marks =
        NARROW.map(|mark| mark_for(&behind(mark)?.into_iter().filter_map(replace).collect::<Vec<_>>()));
    // A name behind a wider mark is left alone only if nothing is changed but what ends names.
    let keeps_names = !to.is_empty() && from.iter().all(|c| matches!(c, '\n' | '\0'));
    let mut output = String::new();
    for c in input.chars() {
        match NARROW.iter().position(|mark| *mark == c) {
            Some(index) => output.push(marks[index]?),
            None if c == NAME && !to.iter().any(|c| c.is_whitespace() || "/*?[".contains(*c)) => {
                output.push(NAME)
            }
            None if unknown::is_mark(c) && !keeps_names => return None,
            None => output.extend(replace(c)),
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
