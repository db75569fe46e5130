//! Which lines grep, ripgrep and their kin print.

use super::filters::template;
use super::{Handed, Inlet, Outlet};
use crate::effects::flow::{Search, Sieve};
use crate::fs::Kind;
use crate::programs::{Reach, Reading};
use crate::text::{Expression, Flavor, Text};

/// With these, a search prints no line.
const SILENCING: [&str; 9] = [
    "--files-with-matches",
    "--files-without-match",
    "--files-without-matches",
    "--count",
    "--count-matches",
    "--quiet",
    "--files",
    "-g",
    "-f",
];
/// With these, it prints lines that do not match, or matches what the file does not hold as it is.
const WIDENING: [&str; 11] = [
    "--passthru",
    "--passthrough",
    "--pre",
    "--search-zip",
    "--encoding",
    "--function-context",
    "--show-function",
    "--not",
    "--file",
    "--output",
    "--open-files-in-pager",
];
/// With these, what it prints is not just the lines and their labels.
const RESHAPING: [&str; 13] = [
    "--replace",
    "--json",
    "--vimgrep",
    "--column",
    "--byte-offset",
    "--null",
    "--heading",
    "--pretty",
    "--trim",
    "--initial-tab",
    "--label",
    "--max-columns",
    "--field-match-separator",
];

pub(super) fn search(reading: &mut Reading, handed: &Handed) {
    if reading.has_any(&SILENCING) && reading.line.name != "git grep" || reading.has_any(&SILENCING[..7]) {
        return;
    }
    // A file of patterns is only used.
    let patterns: Vec<_> =
        [reading.values("--file"), reading.values("-f")].concat().iter().map(|it| it.word).collect();
    let is_searched = |inlet: &&Inlet| match inlet {
        Inlet::File(index) => reading.meaning.files[*index].word.is_none_or(|word| !patterns.contains(&word)),
        _ => true,
    };
    let files: Vec<_> = handed.files.iter().filter(is_searched).cloned().collect();
    let reads_input = files.is_empty() || reading.call.words.iter().any(|word| word == "-");
    let sieves = picked(reading).map_or(vec![Sieve::Scramble], |search| {
        let replaced = replaced(reading, &search);
        [Sieve::Search(search.into())].into_iter().chain(replaced).chain(labels(reading, &files)).collect()
    });
    let input = handed.input.clone().filter(|_| reads_input);
    reading.flow_through(files.into_iter().chain(input), &sieves, &[Outlet::Output]);
}

/// What each file holds that the search lists by its name, if that can be told.
pub(in crate::programs) fn sought(reading: &Reading) -> Option<Expression> {
    let lists_others = reading.has_any(&["--files-without-match", "--files-without-matches", "--files"]);
    let search = picked(reading).filter(|_| reading.has("--files-with-matches") && !lists_others)?;
    (!search.inverts && !search.is_multiline).then_some(search.pattern)
}

/// What ripgrep's `--replace` makes of the lines.
fn replaced(reading: &Reading, search: &Search) -> Option<Sieve> {
    let is_exact = !search.is_multiline && !reading.has_any(&["--smart-case", "--json"]);
    let text = reading.value("--replace").filter(|_| is_exact)?.text.known()?;
    Some(Sieve::replacing(search.pattern.clone(), template(text)?, true))
}

fn picked(reading: &Reading) -> Option<Search> {
    let name = &*reading.line.name;
    let is_configured = name.starts_with("rg") && reading.variable("RIPGREP_CONFIG_PATH").is_some();
    let unpacks = name.starts_with(['z', 'b', 'x']) || name == "rga";
    // An unknown word may be an option.
    let is_open = reading.line.options.iter().any(|option| !Text::new(&option.name).is_known());
    if is_configured || unpacks || is_open || reading.has_any(&WIDENING) || reading.has("-f") {
        return None;
    }
    let named = ["--regexp", "-e", "--match"].map(|option| reading.values(option)).concat();
    let patterns = if named.is_empty() { vec![*reading.line.operands.first()?] } else { named };
    let patterns: Vec<_> = patterns.iter().flat_map(|pattern| pattern.text.split('\n')).collect();
    let inverts = reading.has("--invert-match");
    let case = reading.last_of(&["--ignore-case", "--smart-case", "--no-ignore-case", "--case-sensitive"]);
    let ignores_case = match case.or((name == "ag").then_some("--smart-case")) {
        // Letters in escapes and classes may not count, and ignoring case only finds more.
        Some("--smart-case") if inverts => return None,
        Some("--smart-case") => {
            patterns.iter().all(|it| !it.contains(char::is_uppercase) || it.contains(['\\', '[', '(']))
        }
        case => case == Some("--ignore-case"),
    };
    let pattern = Expression::new(patterns, flavor(reading), ignores_case);
    let pattern = match (reading.has("--line-regexp"), reading.has("--word-regexp")) {
        (true, false) => pattern.whole(),
        (false, true) => pattern.words(),
        (true, true) if inverts => return None,
        _ => pattern,
    };
    let is_multiline = reading.has_any(&["--multiline", "--null-data"]) || name == "ag";
    let only_matching = reading.has("--only-matching") && !reading.has("--replace");
    let (before, after) = (context(reading, "--before")?, context(reading, "--after")?);
    // ripgrep prints whole lines of context around the parts that match.
    let only_matching = only_matching && before.max(after) == 0;
    Some(Search { pattern, inverts, only_matching, is_multiline, before, after })
}

fn flavor(reading: &Reading) -> Flavor {
    let options = ["--extended-regexp", "--basic-regexp", "--perl-regexp", "--fixed-strings", "--literal"];
    match reading.last_of(&options).unwrap_or(&reading.line.name) {
        "--extended-regexp" | "egrep" => Flavor::Extended,
        "--fixed-strings" | "--literal" | "fgrep" => Flavor::Fixed,
        "rg" if !reading.has_any(&["--pcre2", "--engine", "--auto-hybrid-regex"]) => Flavor::Modern,
        "--perl-regexp" | "rg" | "ag" | "ack" | "ack-grep" => Flavor::Perl,
        _ => Flavor::Basic,
    }
}

/// The lines of context on one side, at most.
fn context(reading: &Reading, side: &str) -> Option<usize> {
    reading.line.options.iter().try_fold(0, |most: usize, option| {
        let count = match (option.name.starts_with(side) || option.name == "--context", option.value) {
            (true, Some(count)) => count.text.parse()?,
            (true, None) => usize::MAX,
            // `-3`, also inside a cluster, where each digit is an option of its own.
            _ => match option.name.strip_prefix('-').and_then(|digits| digits.parse::<usize>().ok()) {
                Some(count) if most > 0 => most.saturating_mul(10).saturating_add(count),
                count => count.unwrap_or(0),
            },
        };
        Some(most.max(count))
    })
}

/// What a search puts before each line.
fn labels(reading: &Reading, files: &[Inlet]) -> Vec<Sieve> {
    let has_context = context(reading, "--before") != Some(0) || context(reading, "--after") != Some(0);
    let has_color = reading.value("--color").is_some_and(|when| !when.text.is_one_of(&["auto", "never"]));
    if reading.has_any(&RESHAPING) || has_context || has_color || reading.line.name.starts_with('a') {
        return vec![Sieve::Scramble];
    }
    let name = match (reading.last_of(&["--with-filename", "--no-filename", "-H", "-h"]), files) {
        (Some("--no-filename" | "-h"), _) | (None, []) => false,
        (None, [Inlet::File(only)]) if reading.line.name != "git grep" => match &reading.meaning.files[*only]
        {
            file if !file.path.is_known() => return vec![Sieve::Scramble],
            file => !matches!(file.reach, Reach::Itself) && reading.kind(&file.path) == Kind::Directory,
        },
        _ => true,
    };
    let number = reading.last_of(&["--line-number", "--no-line-number"]) == Some("--line-number");
    let number = number.then_some(Sieve::Number { width: 0, separator: ':' });
    number.into_iter().chain(name.then_some(Sieve::FileName)).collect()
}
