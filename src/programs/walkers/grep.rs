//! grep and its kin.

use super::filters::{has_count, has_only, searched};
use super::names::terminator;
use super::pattern::{Expression, Flavor, Wildcard, tails};
use super::reach::{Start, contents, exclude, quoted_pattern, starts_or};
use crate::fs::Kind;
use crate::fs::walk::{Admit, Descent, Links, WalkEntry};
use crate::programs::entry::{Purpose, entry, table};
use crate::programs::flows::sought;
use crate::programs::{Reading, Role};
use crate::text::{Text, TextBuf, text};

table! {
    "grep" | "egrep" | "fgrep" | "zgrep" => entry("+gnu +vouched <text>/--regexp,--file <read>...", OPTIONS)
        .then(grep),
    "rgrep" | "ggrep" | "zegrep" | "zfgrep" | "bzgrep" | "xzgrep" | "zstdgrep" =>
        entry("+gnu <text>/--regexp,--file <read>...", OPTIONS).then(grep),
}

const OPTIONS: &str = "-e|--regexp= -f|--file=read -r|--recursive -R|--dereference-recursive \
    -d|--directories= -D|--devices= --include= --exclude= --exclude-dir= --exclude-from=read --include-dir= \
    -i|-y|--ignore-case --no-ignore-case -v|--invert-match -w|--word-regexp -x|--line-regexp \
    -E|--extended-regexp -F|--fixed-strings -G|--basic-regexp -P|--perl-regexp -l|--files-with-matches \
    -L|--files-without-match -c|--count -o|--only-matching -q|--quiet|--silent -s|--no-messages \
    -n|--line-number -b|--byte-offset -H|--with-filename -h|--no-filename -m|--max-count= \
    -A|--after-context= -B|--before-context= -C|--context= -a|--text -I -U|--binary --binary-files= \
    -Z|--null -z|--null-data -T|--initial-tab --label= --color|--colour=? --line-buffered --group-separator= \
    --no-group-separator -S -V|--version --help -#";

fn grep(reading: &mut Reading) {
    let files = reading.operands_for(Purpose::Read);
    let directories = reading.value("--directories").map(|action| action.text);
    let is_recursive = reading.has_any(&["--recursive", "--dereference-recursive"])
        || directories.is_some_and(|action| action.starts_with("rec") || !action.is_known())
        || reading.line.name == "rgrep";
    let lists = reading.has_any(&["--files-with-matches", "--files-without-match"]);
    let end = terminator(reading.has("--null"));
    if is_recursive {
        let descent = descent(reading);
        let mut starts = starts_or(files, "");
        starts.retain(|start| start.path != "-");
        starts.iter().for_each(|start| reading.descend(*start, Role::Read, &descent));
        reading.repurpose(Purpose::Read, Purpose::Text);
        if lists {
            reading.print_listed(&starts, &Descent { holding: sought(reading), ..descent }, end);
        } else {
            reading.print(|it| matches(it, &starts, Some(&descent)));
        }
    } else if files.iter().all(|file| file.text == "-") {
        reading.print(|it| filter(it).or_else(|| matches(it, &[], None)));
    } else if lists {
        reading.print(|it| Some(it.some_of(files.iter().map(|file| file.text), end)));
    } else {
        reading.print(|it| matches(it, &starts_or(files, ""), None));
    }
    if reading.has("--quiet") {
        reading.meaning.output = Some(TextBuf::default());
    }
}

fn descent(reading: &Reading) -> Descent {
    let (mut files, mut directories) = (Vec::new(), Vec::new());
    for option in &reading.line.options {
        let Some(value) = option.value.map(|value| value.text) else { continue };
        match &*option.name {
            "--include" => files.push((true, Wildcard::new(value))),
            "--exclude" => files.push((false, Wildcard::new(value))),
            "--exclude-dir" => directories.push(Wildcard::new(value.trim_end_matches('/'))),
            "--exclude-from" => {
                let patterns = reading.patterns_in(value).unwrap_or_else(|| vec![Text::ANY.to_owned()]);
                files.extend(patterns.iter().map(|pattern| (false, Wildcard::new(pattern))));
            }
            _ => {}
        }
    }
    let links = if reading.has_any(&["--dereference-recursive", "-S"]) { Links::Always } else { Links::Root };
    Descent::new(links).avoided_by(avoid).with(contents).with(move |entry| {
        // An operand is tried with each of its ends, and what is found below it by its name alone.
        // A file that is an operand is opened before any pattern is tried.
        let names = || tails(if entry.depth == 0 { entry.spelled.coded() } else { entry.name().coded() });
        let excludes = |pattern: &Wildcard| names().any(|name| !name.is_empty() && pattern.must_match(name));
        if entry.is_directory() {
            return Admit::both(!directories.iter().any(excludes));
        }
        if entry.depth == 0 {
            return Admit::ALL;
        }
        let decides = |(includes, pattern): &&(bool, Wildcard)| match includes {
            true => names().any(|name| pattern.may_match(name)),
            false => excludes(pattern),
        };
        // The last match decides. With none, a file is read unless the first option includes.
        let otherwise = files.first().is_none_or(|(includes, _)| !includes);
        Admit::take(files.iter().rev().find(decides).map_or(otherwise, |(includes, _)| *includes))
    })
}

fn avoid(entry: &WalkEntry) -> String {
    if entry.is_directory() {
        format!("--exclude-dir={}", quoted_pattern("", entry.name().coded(), ""))
    } else {
        exclude(entry)
    }
}

/// Options of grep and ripgrep that change nothing at the start of a line, or only what [`matches`] knows.
const PLAIN: [&str; 37] = [
    "--sort",
    "--sortr",
    "--type-not",
    "--iglob",
    "--no-ignore",
    "--max-depth",
    "--follow",
    "--case-sensitive",
    "--binary-files",
    "--regexp",
    "--file",
    "--recursive",
    "--dereference-recursive",
    "--include",
    "--exclude",
    "--exclude-dir",
    "--ignore-case",
    "--smart-case",
    "--invert-match",
    "--word-regexp",
    "--line-regexp",
    "--extended-regexp",
    "--fixed-strings",
    "--perl-regexp",
    "--count",
    "--only-matching",
    "--no-messages",
    "--line-number",
    "--with-filename",
    "--no-filename",
    "--max-count",
    "--text",
    "-I",
    "--glob",
    "--type",
    "--hidden",
    "--no-heading",
];

/// The shape of the lines that a search prints: `NAME:NUMBER:TEXT`, or a count. No starts is standard input.
pub(super) fn matches(reading: &Reading, starts: &[Start], descent: Option<&Descent>) -> Option<TextBuf> {
    if !has_only(reading, &PLAIN) || has_count(reading) {
        return None;
    }
    let end = match (reading.has("--count"), reading.has("--line-number")) {
        (true, _) => Text::NUMBER.line(),
        (_, true) => text!("{}:{}\n", Text::NUMBER, Text::ANY),
        _ => Text::ANY.line(),
    };
    let shows_names = match (reading.last_of(&["--with-filename", "--no-filename"]), starts) {
        (Some("--no-filename"), _) | (None, []) => false,
        (_, []) => return None,
        (None, [only]) if !only.path.is_known() => return None,
        (None, [only]) => match descent.map(|_| reading.kind(only.openable())) {
            Some(Kind::Unknown) => return None,
            kind => kind == Some(Kind::Directory),
        },
        _ => true,
    };
    let name = |start: &Start| descent.map_or(start.path.to_owned(), |it| reading.listed(start.path, it));
    Some(if shows_names { starts.iter().map(|start| text!("{}:{end}", name(start))).collect() } else { end })
}

fn filter(reading: &Reading) -> Option<TextBuf> {
    let dialects = ["--extended-regexp", "--fixed-strings", "--basic-regexp", "--perl-regexp"];
    let flavor = match reading.last_of(&dialects).unwrap_or(&reading.line.name) {
        "--extended-regexp" | "egrep" => Flavor::Extended,
        "--fixed-strings" | "fgrep" => Flavor::Fixed,
        "--perl-regexp" => Flavor::Modern,
        _ => Flavor::Basic,
    };
    picked_lines(reading, flavor, &dialects)
}

/// What a search prints for its standard input, if it only picks lines. `understood` names the options
/// that the caller has taken into account.
pub(super) fn picked_lines(reading: &Reading, flavor: Flavor, understood: &[&str]) -> Option<TextBuf> {
    let picking = ["--regexp", "--ignore-case", "--invert-match", "--word-regexp", "--line-regexp"];
    let harmless = ["--null-data", "--no-messages", "--text", "--line-buffered", "--no-filename"];
    let input = reading.call.input.filter(|input| !has_count(reading) && !input.joins_names())?;
    if !has_only(reading, &[&picking, &harmless, understood].concat()) {
        let keeps_lines =
            has_only(reading, &[&picking, &harmless, understood, &["--file", "--max-count"]].concat());
        return (keeps_lines && !input.is_known()).then(|| input.to_owned());
    }
    let patterns = [reading.values("--regexp"), reading.operands_for(Purpose::Text)].concat();
    let patterns = patterns.iter().flat_map(|pattern| pattern.text.split('\n'));
    let search = Expression::new(patterns, flavor, reading.has("--ignore-case"));
    let search = match (reading.has("--line-regexp"), reading.has("--word-regexp")) {
        (true, _) => search.whole(),
        (_, true) => search.words(),
        _ => search,
    };
    searched(reading, &search, !reading.has("--invert-match"), terminator(reading.has("--null-data")))
}
