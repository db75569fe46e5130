//! Programs that pass on some of what they read, depending on their options.

use super::{Handed, Inlet, Outlet, open_words, rewrite};
use crate::effects::flow::{Columns, Replacement, Search, Separator, Sieve};
use crate::fs::Kind;
use crate::programs::entry::Purpose;
use crate::programs::walkers::has_only;
use crate::programs::{Reach, Reading, Role};
use crate::text::{Dialect, Expression, Text};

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
const RESHAPING: [&str; 14] = [
    "--replace",
    "--json",
    "--vimgrep",
    "--column",
    "--byte-offset",
    "--null",
    "--heading",
    "--pretty",
    "--color",
    "--trim",
    "--initial-tab",
    "--label",
    "--max-columns",
    "--field-match-separator",
];

/// `cat`, `head`, `tail` and `uniq` leave lines whole unless they number them or count bytes.
pub(super) fn whole_lines(reading: &mut Reading, handed: &Handed) {
    let is_plain =
        has_only(reading, &["--lines", "--quiet", "--follow", "-f", "-F", "-u", "--repeated", "--unique"]);
    let sieves = if is_plain { &[][..] } else { &[Sieve::Scramble] };
    reading.flow_through(handed.data(reading), sieves, &handed.results());
}

pub(super) fn tee(reading: &mut Reading, handed: &Handed) {
    reading.flow_through(handed.input.clone(), &[], &[&handed.written[..], &[Outlet::Output]].concat());
}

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
    let picked = picked(reading).map_or(Sieve::Scramble, |search| Sieve::Search(search.into()));
    let sieves: Vec<_> = [picked].into_iter().chain(label(reading, &files)).collect();
    let input = handed.input.clone().filter(|_| reads_input);
    reading.flow_through(files.into_iter().chain(input), &sieves, &[Outlet::Output]);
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
    let pattern = Expression::new(patterns, dialect(reading), ignores_case);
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

fn dialect(reading: &Reading) -> Dialect {
    let options = ["--extended-regexp", "--basic-regexp", "--perl-regexp", "--fixed-strings", "--literal"];
    match reading.last_of(&options).unwrap_or(&reading.line.name) {
        "--extended-regexp" | "egrep" => Dialect::Extended,
        "--fixed-strings" | "--literal" | "fgrep" => Dialect::Fixed,
        "rg" if !reading.has_any(&["--pcre2", "--engine", "--auto-hybrid-regex"]) => Dialect::Modern,
        "--perl-regexp" | "rg" | "ag" | "ack" | "ack-grep" => Dialect::Perl,
        _ => Dialect::Basic,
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
fn label(reading: &Reading, files: &[Inlet]) -> Option<Sieve> {
    let has_context = context(reading, "--before") != Some(0) || context(reading, "--after") != Some(0);
    if reading.has_any(&RESHAPING) || has_context || reading.line.name.starts_with('a') {
        return Some(Sieve::Scramble);
    }
    let name = match (reading.last_of(&["--with-filename", "--no-filename", "-H", "-h"]), files) {
        (Some("--no-filename" | "-h"), _) | (None, []) => false,
        (None, [Inlet::File(only)]) if reading.line.name != "git grep" => match &reading.meaning.files[*only]
        {
            file if !file.path.is_known() => return Some(Sieve::Scramble),
            file => !matches!(file.reach, Reach::Itself) && reading.kind(&file.path) == Kind::Directory,
        },
        _ => true,
    };
    let number = reading.last_of(&["--line-number", "--no-line-number"]) == Some("--line-number");
    (name || number).then_some(Sieve::Label { name, number })
}

pub(super) fn cut(reading: &mut Reading, handed: &Handed) {
    let sieves = match columns(reading) {
        Some(columns) => {
            let divided = reading.value("--delimiter").filter(|_| reading.has("--only-delimited"));
            let divided =
                divided.map(|it| Sieve::lines(Expression::new([it.text], Dialect::Fixed, false), false));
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
        [set]
            if has_only(reading, &["--delete"])
                && set.replace("\\r", "").chars().all(|c| "\"' \r".contains(c)) =>
        {
            let pattern = Expression::new([Text::new(&format!("[{set}]"))], Dialect::Modern, false);
            Sieve::Replace(
                Replacement { address: None, pattern, template: String::new(), is_global: true }.into(),
            )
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
    let outlets = |word: Option<usize>| {
        let own = written.iter().filter(|file| word.is_none() || file.word == word);
        own.map(|file| Outlet::File(file.path.clone())).collect::<Vec<_>>()
    };
    let everywhere = Some(outlets(None)).filter(|all| !all.is_empty()).unwrap_or(vec![Outlet::Output]);
    for inlet in data.iter().chain(words) {
        let own = match inlet {
            Inlet::File(index) => reading.meaning.files[*index].word.map(|word| outlets(Some(word))),
            _ => None,
        };
        let outlets = own.filter(|own| !own.is_empty()).unwrap_or_else(|| everywhere.clone());
        reading.flow_through([inlet.clone()], &[Sieve::Scramble], &outlets);
    }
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
