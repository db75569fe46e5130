//! Search tools that descend by default: ripgrep, ag and ack.

use std::sync::LazyLock;

use ignore::Match;
use ignore::types::{Types, TypesBuilder};

use super::grep::{matches, picked_lines};
use super::names::terminator;
use super::pattern::{Expression, Flavor, Wildcard};
use super::reach::{Start, contents, down_to, quoted_pattern, starts_or};
use crate::fs::walk::{Admit, Descent, GitFiles, IgnoreFiles, Links, WalkEntry, matcher};
use crate::programs::entry::{Purpose, entry, table};
use crate::programs::flows::sought;
use crate::programs::{Reach, Reading, Role, Run};
use crate::text::Text;

table! {
    "rg" => entry("+vouched <text>/--regexp,--file,--files <tree>...", RG).then(rg),
    "rga" => entry("<text>/--regexp,--file,--files <tree>...", RG).then(rg),
    "ag" => entry("+vouched <text>/-g <tree>...", AG).then(ag),
    "ack" | "ack-grep" => entry("<text>/-f,-g,--match <tree>...", ACK).then(ack),
}

const RG: &str = "-e|--regexp= -f|--file=read -g|--glob= --iglob= --glob-case-insensitive -t|--type= \
    -T|--type-not= --type-add= --type-clear= --type-list -u|--unrestricted -.|--hidden --no-hidden \
    --no-ignore --ignore --no-ignore-vcs --no-ignore-dot --no-ignore-parent --no-ignore-exclude \
    --no-ignore-files --no-require-git --ignore-file=read --ignore-file-case-insensitive -L|--follow \
    --no-follow -d|--max-depth|--maxdepth= --files -l|--files-with-matches --files-without-match -0|--null \
    --null-data ^--pre= --pre-glob= --hostname-bin=shell -i|--ignore-case -s|--case-sensitive \
    -S|--smart-case -v|--invert-match -w|--word-regexp -x|--line-regexp -F|--fixed-strings -P|--pcre2 \
    -U|--multiline -a|--text ^-z|--search-zip -c|--count -o|--only-matching -q|--quiet -n|--line-number \
    -N|--no-line-number -H|--with-filename -I|--no-filename -p|--pretty -b|--byte-offset -A|--after-context= \
    -B|--before-context= -C|--context= -m|--max-count= -M|--max-columns= -r|--replace= -j|--threads= \
    -E|--encoding= --engine= --color= --colors= --sort= --sortr= --max-filesize= --path-separator= \
    --context-separator= --field-context-separator= --field-match-separator= --hyperlink-format= --generate= \
    --dfa-size-limit= --regex-size-limit= --no-config -h|--help -V|--version --pcre2-version --heading \
    --no-heading --column --vimgrep --json --stats --trim --count-matches --no-messages --multiline-dotall \
    --max-columns-preview --passthru --crlf --binary --line-buffered --one-file-system --include-zero";

const AG: &str = "-g= -G|--file-search-regex= --ignore|--ignore-dir= -p|--path-to-ignore=read --hidden
    -u|--unrestricted -U|--skip-vcs-ignores -a|--all-types -t|--all-text -f|--follow --depth= -n|--norecurse
    -l|--files-with-matches -L|--files-without-matches -0|--null|--print0 -i|--ignore-case -s|--case-sensitive
    -Q|-F|--literal -w|--word-regexp -v|--invert-match -c|--count -o|--only-matching -A|--after= -B|--before=
    -C|--context=? -m|--max-count= -W|--width= --pager=shell --workers= -h|--help --version";

const ACK: &str = "-f -g= --match= --ignore-dir|--ignore-directory= --ignore-file= --follow -n|--no-recurse
    -l|--files-with-matches -L|--files-without-matches --print0|--null -i|--ignore-case -w|--word-regexp
    -v|--invert-match -Q|--literal -c|--count -t|--type= -T= -A|--after-context= -B|--before-context=
    -C|--context=? -m|--max-count= --output= --pager=shell --files-from=read -x --ackrc=read --help --version";

fn rg(reading: &mut Reading) {
    if reading.has_any(&["--type-list", "--generate", "--pcre2-version"]) {
        return reading.repurpose(Purpose::Tree, Purpose::Text);
    }
    let descent = rg_descent(reading);
    let starts = search(reading, &descent, reading.has("--files"));
    if starts.is_empty() {
        let flavor = if reading.has("--fixed-strings") { Flavor::Fixed } else { Flavor::Modern };
        let understood = ["--fixed-strings", "--no-line-number", "--pcre2"];
        reading.print(|it| picked_lines(it, flavor, &understood).or_else(|| matches(it, &[], None)));
    } else if reading.meaning.output.is_none() {
        reading.print(|it| matches(it, &starts, Some(&descent)));
    }
    if let Some(program) = reading.value("--pre") {
        for start in starts {
            let words = vec![program.text.to_owned(), reading.listed(start.path, &descent)];
            reading.run(Run::Program { words, spelled_by: None }).inherits_input = false;
        }
    }
}

/// Searches the operands, or else standard input if that is a pipe, or else the directory. Returns
/// where it starts on disk.
fn search<'a>(reading: &mut Reading<'a>, descent: &Descent, only_names: bool) -> Vec<Start<'a>> {
    let paths = reading.operands_for(Purpose::Tree);
    reading.line.operands.retain(|operand| operand.purpose != Purpose::Tree);
    // Empty input may be `/dev/null`, which is passed over.
    let is_piped = !only_names && reading.call.input.is_some_and(|input| !input.is_surely_empty());
    if paths.is_empty() && is_piped
        || reading.has_any(&["--help", "--version"])
        || reading.call.words.len() == 1
    {
        return Vec::new();
    }
    let mut starts = starts_or(paths, "");
    starts.retain(|start| start.path != "-");
    for start in &starts {
        let (role, reach) =
            if only_names { (Role::List, Reach::Itself) } else { (Role::Read, Reach::Tree(descent.clone())) };
        reading.reach(start.openable(), start.word, role, reach);
    }
    let lists = ["--files-with-matches", "--files-without-match", "--files-without-matches"];
    if (only_names || reading.has_any(&lists)) && !reading.has("--path-separator") {
        let descent = Descent { holding: sought(reading), ..descent.clone() };
        reading.print_listed(&starts, &descent, terminator(reading.has_any(&["--null", "--print0"])));
    }
    starts
}

fn rg_descent(reading: &Reading) -> Descent {
    // A file of further options may lift any default.
    let is_configured =
        (reading.call.variable)("RIPGREP_CONFIG_PATH").is_some() && !reading.has("--no-config");
    let lifted = if is_configured {
        2
    } else {
        reading.line.options.iter().filter(|it| it.name == "--unrestricted").count()
    };
    let is_on = |on: &str, off: &str| reading.last_of(&[on, off]) == Some(on);
    let shows_hidden = lifted > 1 || is_on("--hidden", "--no-hidden");
    let links = if is_on("--follow", "--no-follow") { Links::Always } else { Links::Root };
    let mut descent = Descent::new(links).with(contents).with(rg_filter(reading, shows_hidden));
    if let Some(depth) = reading.count("--max-depth") {
        descent = descent.with(down_to(depth));
    }
    if lifted == 0 && !is_on("--no-ignore", "--ignore") {
        descent = descent.reading(ignore_files(reading, ".rgignore"));
    }
    descent.avoided_by(|entry| format!("-g {}", quoted_pattern("!", entry.name().coded(), "")))
}

/// The ignore files of ripgrep and fd, whose options are alike. `own` is the program's own kind.
pub(super) fn ignore_files(reading: &Reading, own: &'static str) -> IgnoreFiles {
    let named = reading.values("--ignore-file").into_iter().filter(|_| !reading.has("--no-ignore-files"));
    IgnoreFiles {
        names: if reading.has("--no-ignore-dot") { Vec::new() } else { vec![own, ".ignore"] },
        git: match (reading.has("--no-ignore-vcs"), reading.has("--no-require-git")) {
            (true, _) => GitFiles::Unread,
            (_, true) => GitFiles::Anywhere,
            _ => GitFiles::InRepository,
        },
        git_exclude: !reading.has("--no-ignore-exclude"),
        parents: !reading.has("--no-ignore-parent"),
        named: named.map(|file| file.text.to_string()).collect(),
    }
}

/// Whether ignore files, and the habit of skipping hidden files, let an entry through.
pub(super) fn is_shown(entry: &WalkEntry, shows_hidden: bool) -> bool {
    entry.depth == 0
        || entry.ignored.map_or(shows_hidden || !entry.name().starts_with('.'), |ignored| !ignored)
}

/// Globs outrank ignore files, which outrank types, which outrank the skipping of hidden files.
fn rg_filter(reading: &Reading, shows_hidden: bool) -> impl Fn(&WalkEntry) -> Admit + use<> {
    let (globs, types) = (rg_globs(reading), rg_types(reading));
    move |entry| {
        let by_type = || match types
            .as_ref()
            .map(|types| types.matched(entry.name().as_path(), entry.is_directory()))
        {
            _ if entry.ignored == Some(true) => false,
            Some(Match::Ignore(_)) => false,
            Some(Match::Whitelist(_)) => true,
            None => is_shown(entry, shows_hidden || !entry.is_directory()),
            Some(Match::None) => is_shown(entry, shows_hidden),
        };
        Admit::both(entry.depth == 0 || globs(entry).unwrap_or_else(by_type))
    }
}

/// Whether the globs take an entry, if they have a say.
fn rg_globs(reading: &Reading) -> impl Fn(&WalkEntry) -> Option<bool> + use<> {
    let mut globs = Vec::new();
    for (name, ignores_case) in [("--glob", reading.has("--glob-case-insensitive")), ("--iglob", true)] {
        globs.extend(reading.values(name).iter().filter_map(|glob| Some((widest(glob.text)?, ignores_case))));
    }
    let directory = reading.directory();
    let globs = LazyLock::new(move || matcher(globs.iter().map(|(glob, case)| (glob.as_str(), *case))));
    move |entry| {
        let Some(globs) = &*globs else { return Some(true) };
        // They are written as in an ignore file, with the opposite meaning.
        match globs.matched(
            directory.leads_to(entry.spelled).unwrap_or(entry.spelled).as_path(),
            entry.is_directory(),
        ) {
            Match::None => (globs.num_ignores() > 0 && !entry.is_directory()).then_some(false),
            found => Some(found.is_ignore()),
        }
    }
}

/// The glob that takes all that a partly known one may take.
fn widest(glob: &Text) -> Option<String> {
    match (glob.is_known(), glob.starts_with('!')) {
        (true, _) => Some(glob.to_string()),
        (false, true) => None,
        (false, false) if glob.contains(['/', '[', '{']) => Some("*".to_owned()),
        (false, false) => Some(glob.filled_with("*")),
    }
}

/// `None` if a type is not known here.
fn rg_types(reading: &Reading) -> LazyLock<Option<Types>, impl FnOnce() -> Option<Types> + use<>> {
    let given = reading.line.options.iter().filter(|option| option.name.starts_with("--type"));
    let given: Vec<_> = given.filter_map(|it| Some((it.name.clone(), it.value?.text.to_owned()))).collect();
    LazyLock::new(move || {
        if given.is_empty() {
            return Some(Types::empty());
        }
        let mut builder = TypesBuilder::new();
        builder.add_defaults();
        for (name, value) in &given {
            let value = value.known()?;
            match &**name {
                "--type" => _ = builder.select(value),
                "--type-not" => _ = builder.negate(value),
                "--type-clear" => _ = builder.clear(value),
                _ => builder.add_def(value).ok()?,
            }
        }
        builder.build().ok()
    })
}

fn ag(reading: &mut Reading) {
    let shows_hidden = reading.has_any(&["--hidden", "--unrestricted"]);
    let paths =
        reading.value("--file-search-regex").map(|it| Expression::new([it.text], Flavor::Modern, true));
    let mut descent = by_names(reading, "--ignore", "--norecurse").with(move |entry| Admit {
        take: is_shown(entry, shows_hidden)
            && paths.as_ref().is_none_or(|paths| {
                [entry.spelled.coded(), &format!("./{}", entry.spelled)]
                    .iter()
                    .any(|path| paths.test(path) != Some(false))
            }),
        enter: is_shown(entry, shows_hidden),
    });
    if !reading.has_any(&["--unrestricted", "--all-types", "--all-text"]) {
        let git = if reading.has("--skip-vcs-ignores") { GitFiles::Unread } else { GitFiles::Anywhere };
        descent = descent.reading(IgnoreFiles { names: vec![".ignore"], git, ..IgnoreFiles::default() });
    }
    let descent =
        descent.avoided_by(|entry| format!("--ignore {}", quoted_pattern("", entry.name().coded(), "")));
    search(reading, &descent, reading.has("-g"));
}

fn ack(reading: &mut Reading) {
    let files: Vec<_> = reading.values("--ignore-file").iter().map(|filter| filter.text.to_owned()).collect();
    let descent = by_names(reading, "--ignore-dir", "--no-recurse").with(move |entry| {
        let is_named = files.iter().any(|filter| filter.strip_prefix("is:") == Some(entry.name()));
        Admit {
            take: entry.depth == 0 || !is_named,
            enter: !entry.name().is_one_of(&[".git", "node_modules"]),
        }
    });
    let descent = descent.avoided_by(|entry| {
        let option = if entry.is_directory() { "--ignore-dir=" } else { "--ignore-file=is:" };
        format!("{option}{}", quoted_pattern("", entry.name().coded(), ""))
    });
    let list = if reading.has("-x") {
        Some(Text::new("-"))
    } else {
        reading.value("--files-from").map(|list| list.text)
    };
    for name in list.map(|list| reading.names_from(list)).unwrap_or_default() {
        reading.file(&name, None, Role::Read);
    }
    search(reading, &descent, reading.has_any(&["-f", "-g"]));
}

/// A descent that leaves out what the option `ignore` names, and stays at the top with `flat`.
fn by_names(reading: &Reading, ignore: &str, flat: &str) -> Descent {
    let only_directories = ignore == "--ignore-dir";
    let names: Vec<_> = reading.values(ignore).iter().map(|name| Wildcard::new(name.text)).collect();
    let links = if reading.has("--follow") { Links::Always } else { Links::Root };
    Descent::new(links).with(contents).with(down_to(if reading.has(flat) { 1 } else { usize::MAX })).with(
        move |entry| {
            let applies = entry.depth > 0 && (entry.is_directory() || !only_directories);
            Admit::both(!applies || !names.iter().any(|name| name.must_match(entry.name().coded())))
        },
    )
}
