//! Programs that pass lines on: they keep or narrow a list of names, or work out known text.

use std::collections::BTreeSet;

use super::pattern::Expression;
use super::rewrite;
use crate::fs::walk::{Admit, WalkEntry};
use crate::programs::Reading;
use crate::programs::entry::Purpose;
use crate::text::{NamePart, Piece, Text, TextBuf, text};

/// What a filter prints for its standard input, if that can be told.
pub(in crate::programs) fn filtered(reading: &Reading) -> Option<TextBuf> {
    let input = reading.call.input?;
    if reading.operands_for(Purpose::Read).iter().any(|operand| operand.text != "-") {
        return None;
    }
    let is_open = !input.is_known();
    let only = |names: &[&str]| has_only(reading, names);
    match &*reading.line.name {
        "tr" => rewrite::translate(reading, input),
        "cut" => rewrite::cut(reading),
        "rev" if only(&[]) => reading.each_line(rewrite::reversed),
        "head" if reading.has("--bytes") => rewrite::start_of(input, reading.count("--bytes")?),
        "head" | "tail" if !only(&["--lines", "--quiet", "--zero-terminated"]) => None,
        "uniq" if reading.has("--count") || reading.has("-c") => None,
        "sort" | "shuf" if reading.has_any(&["--output", "--echo", "--input-range", "--files0-from"]) => None,
        "sed" if !only_picks_lines(reading) => None,
        "head" | "tail" | "sort" | "uniq" | "shuf" | "tac" | "sed" if is_open => Some(some_lines(input)),
        _ if input.contains('\0') || reading.has("--zero-terminated") => None,
        _ => rearranged(reading, input.known()?),
    }
}

/// What a filter that picks or orders lines prints for known text.
fn rearranged(reading: &Reading, input: &str) -> Option<TextBuf> {
    match &*reading.line.name {
        "head" | "tail" => ends(reading, input),
        "sort" => Some(sorted(reading, input).unwrap_or_else(|| any_of(input))),
        "shuf" | "sed" => Some(any_of(input)),
        "uniq" if has_only(reading, &[]) => {
            let mut lines: Vec<_> = input.lines().collect();
            lines.dedup();
            Some(joined(lines))
        }
        "tac" if has_only(reading, &[]) => Some(input.split_inclusive('\n').rev().collect()),
        _ => None,
    }
}

/// Whether no option is given but these and counts such as `-5`.
pub(in crate::programs) fn has_only(reading: &Reading, names: &[&str]) -> bool {
    reading.line.options.iter().all(|it| names.contains(&&*it.name) || bare_count(&it.name).is_some())
}

/// Whether a count such as `-5` is given.
pub(super) fn has_count(reading: &Reading) -> bool {
    reading.line.options.iter().any(|option| bare_count(&option.name).is_some())
}

fn bare_count(option: &str) -> Option<&str> {
    option.strip_prefix('-').filter(|rest| {
        rest.starts_with(|c: char| c.is_ascii_digit()) || Text::new(rest).starts_with(Text::NUMBER)
    })
}

fn joined<'a>(lines: impl IntoIterator<Item = &'a str>) -> TextBuf {
    lines.into_iter().flat_map(|line| [line, "\n"]).collect()
}

/// A line that stands for any of the lines. Only one with a hole may repeat.
pub(super) fn any_of(input: impl AsRef<Text>) -> TextBuf {
    let lines = || input.as_ref().split_terminator('\n');
    match (Text::any_of(lines().collect::<BTreeSet<_>>()), lines().count()) {
        (_, 0) => TextBuf::default(),
        (same, 2..) if same.is_known() => same.any_part().line(),
        (covering, _) => covering.line(),
    }
}

/// Any of these lines, in any order. Lines that are all alike stand for that already, and so do those of a listing.
fn some_lines(input: &Text) -> TextBuf {
    let are_alike = input.lines().all(|line| Some(line) == input.lines().next());
    if are_alike || input.first_listing().is_some() {
        input.to_owned()
    } else {
        any_of(input) + any_of(input)
    }
}

/// `sed -n 1,20p`, `sed 1d` and `sed 5q` do what `head` and `tail` do.
pub(in crate::programs) fn only_picks_lines(reading: &Reading) -> bool {
    let scripts = [reading.values("--expression"), reading.operands()].concat();
    let picks = |script: &Text| {
        let range = script.strip_suffix(['p', 'd', 'q']);
        range.is_some_and(|range| range.consists_of(|c| c.is_ascii_digit() || ",$".contains(c)))
    };
    has_only(reading, &["--quiet", "--expression"]) && scripts.iter().all(|script| picks(script.text))
}

/// Whether it passes on one line of its input at most, as `head -1`, `sed -n 2p` and `grep -m1` do.
pub(in crate::programs) fn keeps_one_line(reading: &Reading) -> bool {
    let is_number = |text: &Text| text.consists_of(|c| c.is_ascii_digit() || c == '$');
    match (&*reading.line.name, &reading.operands()[..]) {
        ("head" | "tail", _) => line_count(reading) == "1",
        ("sed", [script]) if reading.has("--quiet") => script.text.strip_suffix('p').is_some_and(is_number),
        ("sed", [script]) => script.text == "1q",
        ("grep", [_]) => {
            reading.count("--max-count") == Some(1) && reading.meaning.output.as_deref() == reading.call.input
        }
        _ => false,
    }
}

fn ends(reading: &Reading, input: &str) -> Option<TextBuf> {
    let count = line_count(reading);
    let lines: Vec<_> = input.split_inclusive('\n').collect();
    let number = count.trim_start_matches(['+', '-']).parse::<usize>().ok()?;
    let kept = match &*reading.line.name {
        "head" if count.starts_with('-') => 0..lines.len().saturating_sub(number),
        "head" => 0..number.min(lines.len()),
        _ if count.starts_with('+') => number.saturating_sub(1).min(lines.len())..lines.len(),
        _ => lines.len().saturating_sub(number)..lines.len(),
    };
    Some(lines[kept].iter().collect())
}

/// How many lines `head` or `tail` is asked for, with any sign.
fn line_count<'r>(reading: &'r Reading) -> &'r str {
    let options = reading.line.options.iter();
    let mut counts = options.filter_map(|it| it.value.map(|it| it.text.coded()).or(bare_count(&it.name)));
    counts.next_back().unwrap_or("10")
}

/// The lines in order, if that order is the same in every locale.
fn sorted(reading: &Reading, input: &str) -> Option<TextBuf> {
    let mut lines: Vec<_> = input.lines().collect();
    lines.sort_unstable();
    if reading.has("--unique") {
        lines.dedup();
    }
    let letters = |line: &str| line.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    let is_sure = lines.windows(2).all(|pair| pair[0] == pair[1] || letters(pair[0]) < letters(pair[1]));
    if reading.has("--reverse") {
        lines.reverse();
    }
    (is_sure && input.is_ascii() && has_only(reading, &["--unique", "--reverse"])).then(|| joined(lines))
}

/// The lines of standard input for which a search gives `wanted`.
pub(super) fn searched(reading: &Reading, search: &Expression, wanted: bool, end: char) -> Option<TextBuf> {
    let mut output = TextBuf::default();
    for line in reading.call.input?.split_terminator(end) {
        if !line.is_known() {
            output.push(narrowed(reading, line, search, wanted).as_deref().unwrap_or(line));
        } else if search.test(line)? == wanted {
            output.push(line);
        } else {
            continue;
        }
        output.push_piece(Piece::Known(end));
    }
    Some(output)
}

/// A line with one listing in it, with a narrower listing in its place.
fn narrowed(reading: &Reading, line: &Text, search: &Expression, wanted: bool) -> Option<TextBuf> {
    let disk = reading.call.view.disk;
    let (before, hole, after) = line.split_at_hole().filter(|_| !line.contains(['\n', '\0']))?;
    let (_, part) = hole.listing()?;
    let (start, end, search) = (before.to_owned(), after.to_owned(), search.clone());
    let narrow = disk.narrowed(hole, move |entry: &WalkEntry| {
        let name = match part {
            NamePart::Whole => entry.spelled,
            NamePart::Base => entry.name(),
            NamePart::Directory => return Admit::ALL,
        };
        Admit::take(search.test(text!("{start}{name}{end}")) != Some(!wanted))
    })?;
    Some(text!("{before}{}{after}", narrow.to_text()))
}
