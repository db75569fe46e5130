//! Programs that pass lines on: they keep or narrow a list of names, or work out known text.

use super::pattern::Expression;
use crate::commands::Reading;
use crate::commands::entry::Purpose;
use crate::path::walk::{Admit, Entry, Listing};
use crate::unknown::{self, NamePart};

/// What a filter prints for its standard input, if that can be told.
pub(in crate::commands) fn filtered(reading: &Reading) -> Option<String> {
    let input = reading.call.input?;
    if reading.operands_for(Purpose::Read).iter().any(|operand| operand.text != "-") {
        return None;
    }
    let is_open = !unknown::is_known(input);
    let only = |names: &[&str]| has_only(reading, names);
    match &*reading.line.name {
        "tr" => translate(reading, input),
        "head" | "tail" if !only(&["--lines", "--quiet", "--zero-terminated"]) => None,
        "uniq" if reading.has("--count") || reading.has("-c") => None,
        "sort" | "shuf" if reading.has_any(&["--output", "--echo", "--input-range", "--files0-from"]) => None,
        "sed" if !only_picks_lines(reading) => None,
        "head" | "tail" | "sort" | "uniq" | "shuf" | "tac" | "sed" if is_open => Some(input.to_owned()),
        _ if is_open || input.contains('\0') || reading.has("--zero-terminated") => None,
        "head" | "tail" => ends(reading, input),
        "sort" => Some(sorted(reading, input).unwrap_or_else(|| any_of(input))),
        "shuf" | "sed" => Some(any_of(input)),
        "uniq" if only(&[]) => {
            let mut lines: Vec<_> = input.lines().collect();
            lines.dedup();
            Some(joined(lines))
        }
        "tac" if only(&[]) => Some(input.split_inclusive('\n').rev().collect()),
        "cut" if only(&["--delimiter", "--fields"]) => cut(reading, input),
        _ => None,
    }
}

/// Whether no option is given but these and counts such as `-5`.
pub(super) fn has_only(reading: &Reading, names: &[&str]) -> bool {
    reading.line.options.iter().all(|it| names.contains(&&*it.name) || bare_count(&it.name).is_some())
}

fn bare_count(option: &str) -> Option<&str> {
    option
        .strip_prefix('-')
        .filter(|rest| rest.starts_with(|c: char| c.is_ascii_digit() || c == unknown::NUMBER))
}

fn joined<'a>(lines: impl IntoIterator<Item = &'a str>) -> String {
    lines.into_iter().flat_map(|line| [line, "\n"]).collect()
}

/// A line that stands for any of the lines.
fn any_of(input: &str) -> String {
    let line = input.lines().map(str::to_owned).reduce(|all, line| unknown::either(&all, &line));
    joined(line.as_deref())
}

/// `sed -n 1,20p`, `sed 1d` and `sed 5q` do what `head` and `tail` do.
fn only_picks_lines(reading: &Reading) -> bool {
    let scripts = [reading.values("--expression"), reading.operands()].concat();
    let picks = |script: &str| {
        let range = script.strip_suffix(['p', 'd', 'q']);
        range.is_some_and(|range| range.chars().all(|c| c.is_ascii_digit() || ",$".contains(c)))
    };
    has_only(reading, &["--quiet", "--expression"]) && scripts.iter().all(|script| picks(script.text))
}

fn ends(reading: &Reading, input: &str) -> Option<String> {
    let mut counts =
        reading.line.options.iter().filter_map(|it| it.value.map(|it| it.text).or(bare_count(&it.name)));
    let count = counts.next_back().unwrap_or("10");
    let lines: Vec<_> = input.split_inclusive('\n').collect();
    let number = count.trim_start_matches(['+', '-']).parse::<usize>().ok()?;
    let kept = match &*reading.line.name {
        "head" if count.starts_with('-') => 0..lines.len().saturating_sub(number),
        "head" => 0..number.min(lines.len()),
        _ if count.starts_with('+') => number.saturating_sub(1).min(lines.len())..lines.len(),
        _ => lines.len().saturating_sub(number)..lines.len(),
    };
    Some(lines[kept].concat())
}

/// The lines in order, if that order is the same in every locale.
fn sorted(reading: &Reading, input: &str) -> Option<String> {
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

/// `cut -d: -f2`, `-f2-` or `-f1-3`.
fn cut(reading: &Reading, input: &str) -> Option<String> {
    let delimiter = reading.value("--delimiter").map_or("\t", |it| it.text);
    let fields = reading.value("--fields").filter(|_| delimiter.len() == 1)?.text;
    let (first, last) = fields.split_once('-').unwrap_or((fields, fields));
    let bound = |text: &str, open: usize| if text.is_empty() { Some(open) } else { text.parse().ok() };
    let (skipped, last) = (bound(first, 1)?.checked_sub(1)?, bound(last, usize::MAX)?);
    let line = |line: &str| match line.contains(delimiter) {
        true => line.split(delimiter).take(last).skip(skipped).collect::<Vec<_>>().join(delimiter) + "\n",
        false => format!("{line}\n"),
    };
    Some(input.split_terminator('\n').map(line).collect())
}

fn translate(reading: &Reading, input: &str) -> Option<String> {
    let sets: Vec<_> = reading.operands().iter().map(|set| characters(set.text)).collect::<Option<_>>()?;
    let (from, to) = match &sets[..] {
        [from] if reading.has("--delete") && has_only(reading, &["--delete"]) => (from, &Vec::new()),
        [from, to] if has_only(reading, &[]) && !to.is_empty() => (from, to),
        _ => return None,
    };
    // A name behind a mark would be rewritten too, unless only what ends names is.
    if !unknown::is_known(input) && (to.is_empty() || from.iter().any(|c| !"\n\0".contains(*c))) {
        return None;
    }
    let replace = |c: char| match from.iter().rposition(|member| *member == c) {
        Some(index) => to.get(index).or(to.last()).copied(),
        None => Some(c),
    };
    Some(input.chars().filter_map(replace).collect())
}

/// The members of one of `tr`'s sets.
fn characters(set: &str) -> Option<Vec<char>> {
    let escapes = [("[:lower:]", "a-z"), ("[:upper:]", "A-Z"), ("\\n", "\n"), ("\\t", "\t"), ("\\r", "\r")];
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

/// The lines of standard input for which a search gives `wanted`.
pub(super) fn searched(reading: &Reading, search: &Expression, wanted: bool, end: char) -> Option<String> {
    let mut output = String::new();
    for line in reading.call.input?.split_terminator(end) {
        if !unknown::is_known(line) {
            output += narrowed(reading, line, search, wanted).as_deref().unwrap_or(line);
        } else if search.test(line)? == wanted {
            output += line;
        } else {
            continue;
        }
        output.push(end);
    }
    Some(output)
}

/// A line with one listing in it, with a narrower listing in its place.
fn narrowed(reading: &Reading, line: &str, search: &Expression, wanted: bool) -> Option<String> {
    let disk = reading.call.view.disk;
    let (before, after) = line.split_once(unknown::is_mark).filter(|_| !line.contains(['\n', '\0']))?;
    let (listing, part) = disk.listing(line[before.len()..].chars().next()?)?;
    let (start, end, search) = (before.to_owned(), after.to_owned(), search.clone());
    let descent = listing.descent.clone().with(move |entry: &Entry| {
        let name = match part {
            NamePart::Whole => entry.spelled,
            NamePart::Base => entry.name(),
            NamePart::Directory => return Admit::ALL,
        };
        Admit::take(search.test(&[&start, name, &end].concat()) != Some(!wanted))
    });
    let (index, _) = unknown::listing_of(disk.add_listing(Listing { descent, ..Listing::clone(&listing) }))?;
    Some(format!("{before}{}{after}", unknown::listed(index, part)))
}
