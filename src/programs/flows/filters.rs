//! Programs that pass on some of what they read, depending on their options.

use std::collections::HashSet;

use super::{Handed, Inlet, Outlet, open_words, rewrite};
use crate::effects::flow::{Columns, Separator, Sieve};
use crate::programs::entry::Purpose;
use crate::programs::walkers::has_only;
use crate::programs::{Reading, Role};
use crate::text::{Expression, Flavor, Text};

/// `cat`, `nl`, `head`, `tail` and `uniq` leave lines whole unless they mark them or count bytes.
pub(super) fn whole_lines(reading: &mut Reading, handed: &Handed) {
    let plain =
        ["--lines", "--quiet", "--follow", "-f", "-F", "-u", "--repeated", "--unique", "--squeeze-blank"];
    let numbers = reading.line.name == "nl" || reading.has("--number");
    let sieve = match numbers {
        true if has_only(reading, &["--number", "--body-numbering"]) => {
            Some(Sieve::Number { width: 6, separator: '\t' })
        }
        false if has_only(reading, &plain) => None,
        _ => Some(Sieve::Scramble),
    };
    reading.flow_through(handed.data(reading), sieve.as_slice(), &handed.results());
}

pub(super) fn tee(reading: &mut Reading, handed: &Handed) {
    reading.flow_through(handed.input.clone(), &[], &[&handed.written[..], &[Outlet::Output]].concat());
}

pub(super) fn cut(reading: &mut Reading, handed: &Handed) {
    let sieves = match columns(reading) {
        Some(columns) => {
            let divided = reading.value("--delimiter").filter(|_| reading.has("--only-delimited"));
            let divided =
                divided.map(|it| Sieve::lines(Expression::new([it.text], Flavor::Fixed, false), false));
            divided.into_iter().chain([Sieve::Columns(columns.into())]).collect()
        }
        None => vec![Sieve::Scramble],
    };
    reading.flow_through(handed.data(reading), &sieves, &[Outlet::Output]);
}

fn columns(reading: &Reading) -> Option<Columns> {
    let option = reading.last_of(&["--fields", "--characters", "--bytes"])?;
    let separator = match (option, reading.value("--delimiter")) {
        _ if !has_only(reading, &[option, "--delimiter", "--only-delimited"]) => return None,
        ("--fields", Some(delimiter)) => Separator::Character(delimiter.text.parse()?),
        ("--fields", None) => Separator::Character('\t'),
        _ => Separator::Nothing,
    };
    let run = |run: &str| {
        let (first, last) = run.split_once('-').unwrap_or((run, run));
        let number = |text: &str, open| if text.is_empty() { Some(open) } else { text.parse().ok() };
        Some((number(first, 1)?, number(last, usize::MAX)?))
    };
    let kept = reading.value(option)?.text.known()?.split(',').map(run).collect::<Option<_>>()?;
    Some(Columns { separator, kept, keeps_undivided: true })
}

/// `tr` is followed where it drops quotes and blanks, or joins lines.
pub(super) fn translate(reading: &mut Reading, handed: &Handed) {
    let sets: Vec<_> = reading.line.operands.iter().map(|set| set.text.known().unwrap_or("?")).collect();
    let sieve = match sets[..] {
        ["\\n" | "\n", " "] if has_only(reading, &[]) => Sieve::Join,
        ["\\0" | "\\000", "\\n" | "\n"] if has_only(reading, &[]) => Sieve::Unpack,
        [set]
            if has_only(reading, &["--delete"])
                && set.replace("\\r", "").chars().all(|c| "\"' \r".contains(c)) =>
        {
            let pattern = Expression::new([Text::new(&format!("[{set}]"))], Flavor::Modern, false);
            Sieve::replacing(pattern, "", true)
        }
        _ => Sieve::Scramble,
    };
    reading.flow_through(handed.input.clone(), &[sieve], &[Outlet::Output]);
}

/// sed and awk. `sieves` tells the ways in which the script prints a line, if it can.
pub(super) fn script(
    reading: &mut Reading,
    handed: &Handed,
    sieves: fn(&mut Reading) -> Option<Vec<Vec<Sieve>>>,
) {
    let (data, ways) = (handed.data(reading), sieves(reading));
    let words: Vec<_> = open_words(reading).collect();
    if reading.has("--in-place")
        || reading.values("--include").iter().any(|it| it.text.starts_with("inplace"))
    {
        return edit_in_place(reading, &data, &words);
    }
    // Unless the script is understood, it may pipe a line into a command.
    let piped = (!reading.meaning.inner.is_empty()).then_some(Outlet::Unknown);
    let outlets: Vec<_> = handed.written.iter().cloned().chain(piped).chain([Outlet::Output]).collect();
    for sieves in ways.unwrap_or_else(|| vec![vec![Sieve::Scramble]]) {
        reading.flow_through(data.clone(), &sieves, &outlets);
    }
    reading.flow_through(words, &[Sieve::Scramble], &outlets);
}

/// Each file goes to itself and to the files that are named after it; all else to every file that is written.
pub(super) fn edit_in_place(reading: &mut Reading, data: &[Inlet], words: &[Inlet]) {
    let files = &reading.meaning.files;
    let written: Vec<_> = files.iter().filter(|file| matches!(file.role, Role::Edit)).cloned().collect();
    let read =
        |inlet: &Inlet| if let Inlet::File(index) = inlet { Some(files[*index].clone()) } else { None };
    let sources: Vec<_> = data.iter().chain(words).map(|inlet| (inlet.clone(), read(inlet))).collect();
    let read_words: HashSet<_> = sources.iter().filter_map(|(_, file)| file.as_ref()?.word).collect();
    let (edited, others): (Vec<_>, Vec<_>) =
        written.iter().partition(|file| file.word.is_some_and(|word| read_words.contains(&word)));
    for (inlet, source) in sources {
        let own: Vec<_> = edited
            .iter()
            .copied()
            .filter(|it| source.as_ref().is_some_and(|file| file.word == it.word))
            .collect();
        let targets = if own.is_empty() { &edited } else { &own }.iter().chain(&others);
        let elsewhere = targets.filter(|it| source.as_ref().is_none_or(|file| file.path != it.path));
        let printed = written.is_empty().then_some(Outlet::Output);
        let outlets: Vec<_> = elsewhere.map(|it| Outlet::File(it.path.clone())).chain(printed).collect();
        reading.flow_through([inlet], &[Sieve::Scramble], &outlets);
    }
}

/// What `perl -pe 's/PATTERN/TEXT/'` does to each line.
pub(super) fn substitution(code: &str) -> Option<Sieve> {
    let delimiter = code.strip_prefix('s')?.chars().next().filter(|c| "/#|!".contains(*c))?;
    let [_, pattern, text, flags] = code.trim_end_matches(';').split(delimiter).collect::<Vec<_>>()[..]
    else {
        return None;
    };
    // Perl would fill in its variables, and a line's end is part of the line.
    let is_plain = !pattern.trim_end_matches('$').contains(['$', '@']) && !pattern.ends_with('\\');
    (is_plain && !text.contains(['\\', '@']) && flags.chars().all(|c| "gi".contains(c))).then_some(())?;
    let pattern = Expression::new([Text::new(pattern)], Flavor::Perl, flags.contains('i'));
    Some(Sieve::replacing(pattern, template(text)?, flags.contains('g')))
}

/// A replacement in which `$1` is a group, unless it has other dollar signs.
pub(super) fn template(text: &str) -> Option<String> {
    let mut parts = text.split('$');
    let start = parts.next()?.to_owned();
    parts.try_fold(start, |template, part| {
        let (group, rest) = part.split_at_checked(1).filter(|(group, _)| group.parse::<u8>().is_ok())?;
        (!rest.starts_with(char::is_numeric)).then(|| format!("{template}${{{group}}}{rest}"))
    })
}

/// jq and yq.
pub(super) fn query(reading: &mut Reading, handed: &Handed) {
    let filter = reading.operands_for(Purpose::Text).first().map_or(Text::EMPTY, |filter| filter.text);
    let last = filter.after_last('|').trim().trim_end_matches("[]");
    let is_one_result =
        !filter.contains([',', ';', '(']) && !filter.contains("//") && !filter.contains("debug");
    if is_one_result
        && last.is_one_of(&["keys", "keys_unsorted", "length", "type", "empty"])
        && !reading.has("--inplace")
    {
        return;
    }
    for (before, after) in ["$ENV", "env"].into_iter().filter_map(|name| filter.split_once(name)) {
        let is_in_name = |c: char| c.is_alphanumeric() || c == '_';
        if !before.ends_with(|c| is_in_name(c) || ".\"$".contains(c)) && !after.starts_with(is_in_name) {
            let name = after.strip_prefix(['.', '(']).map(|name| name.before(|c| !is_in_name(c)));
            let inlet = name.map_or(Inlet::Environment, |name| Inlet::Variable(name.to_owned()));
            reading.flow_through([inlet], &[Sieve::Scramble], &handed.results());
        }
    }
    let bound = reading.line.options.iter().filter(|it| it.name.ends_with("file")).count();
    reading.flow_through(
        handed.input.clone().filter(|_| bound == handed.files.len()),
        &[Sieve::Scramble],
        &[Outlet::Output],
    );
    rewrite(reading, handed);
}

/// git's subcommands that print changes, unless they only sum them up.
pub(super) fn changes(reading: &mut Reading, handed: &Handed) {
    let summaries = ["--stat", "--numstat", "--shortstat", "--name-only", "--name-status", "--quiet"];
    if reading.has_any(&["--patch", "--unified"]) || !reading.has_any(&summaries) {
        rewrite(reading, handed);
    }
}

/// Without a terminal, an editor prints what it opens.
pub(super) fn editor(reading: &mut Reading, handed: &Handed) {
    reading.flow_through(
        [&handed.files[..], &handed.mentions].concat(),
        &[Sieve::Scramble],
        &[Outlet::Output],
    );
}

pub(super) fn compare(reading: &mut Reading, handed: &Handed) {
    let prints = match &*reading.line.name {
        "cmp" => reading.has_any(&["--verbose", "--print-bytes"]),
        _ => !reading.has("--brief"),
    };
    if prints {
        reading.flow_through(handed.data(reading), &[Sieve::Scramble], &[Outlet::Output]);
    }
}

/// A lone word comes out as it is.
pub(super) fn echo(reading: &mut Reading, _: &Handed) {
    let words = &reading.call.words[1..];
    let is_plain = match (&*reading.line.name, words) {
        ("echo", [_]) => true,
        ("echo", [option, _]) => option == "-n",
        (_, [format, _]) => format.is_one_of(&["%s", "%s\\n", "%s\n"]),
        _ => false,
    };
    let words = (1..=words.len()).map(Inlet::Word).filter(|_| !words.iter().all(|word| word.is_known()));
    reading.flow_through(words, if is_plain { &[] } else { &[Sieve::Scramble] }, &[Outlet::Output]);
}

/// xargs and parallel.
pub(super) fn arguments(reading: &mut Reading, handed: &Handed) {
    let data: Vec<_> = handed.files.iter().chain(&handed.input).cloned().collect();
    if reading.meaning.inner.is_empty() {
        return reading.flow_through(data, &[Sieve::Join], &[Outlet::Output]);
    }
    let traced = reading.has_any(&["--verbose", "--interactive"]).then_some(Outlet::Errors);
    reading.flow_through(
        data,
        &[Sieve::Scramble],
        &Vec::from_iter(traced.into_iter().chain([Outlet::Arguments])),
    );
}
