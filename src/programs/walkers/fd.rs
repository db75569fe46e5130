//! fd, which Debian calls fdfind.

use std::sync::LazyLock;

use super::names::terminator;
use super::pattern::{Expression, Flavor, Wildcard};
use super::reach::{Start, down_to, exclude, starts_or};
use super::search::{ignore_files, is_shown};
use super::xargs::{filled, placeholders};
use crate::fs::Kind;
use crate::fs::walk::{Admit, Descent, Links, WalkEntry, matcher};
use crate::programs::entry::{entry, table};
use crate::programs::line::Line;
use crate::programs::{Reading, Role, Run};
use crate::text::{Text, TextBuf, text};

table! {
    "fd" | "fdfind" => entry("+vouched <text>...", OPTIONS).then(fd),
}

const OPTIONS: &str = "-H|--hidden -I|--no-ignore --no-ignore-vcs --no-ignore-parent --no-require-git \
    -u|--unrestricted -s|--case-sensitive -i|--ignore-case -g|--glob --regex -F|--fixed-strings --and= \
    -a|--absolute-path -l|--list-details ^-L|--follow -p|--full-path -0|--print0 -d|--max-depth|--maxdepth= \
    --min-depth= --exact-depth= -E|--exclude= -t|--type= -e|--extension= -S|--size= \
    --changed-within|--newer|--changed-after= --changed-before|--older= -o|--owner= --format= -x|--exec=! \
    -X|--exec-batch=! --batch-size= --ignore-file=read -c|--color= -j|--threads= --max-results= -q|--quiet \
    -C|--base-directory= --path-separator= --search-path= --strip-cwd-prefix=? -h|--help -V|--version \
    --prune -1";

/// Commands after this many are taken for part of the one before.
const COMMANDS: usize = 8;

fn fd(reading: &mut Reading) {
    // A command ends at `;`, and more options may follow, so the line is read again without commands.
    let mut words = reading.call.words.to_vec();
    let mut commands = Vec::new();
    while let Some((start, program)) = first_command(&words).filter(|_| commands.len() < COMMANDS) {
        let end = (start..words.len()).find(|index| words[*index] == ";").unwrap_or(words.len());
        commands
            .push(std::iter::once(program).chain(words[start + 1..end].iter().cloned()).collect::<Vec<_>>());
        // Keeps the places of the other words, and the flags of a cluster such as `-Hx`.
        let flags = words[start - 1].strip_suffix(['x', 'X']).filter(|it| *it != "-" && it.starts_with('-'));
        words[start - 1] = match flags {
            Some(flags) => flags.to_owned(),
            None if words[start - 1].is_one_of(&["-x", "-X", "--exec", "--exec-batch"]) => {
                "--show-errors".into()
            }
            None => words[start - 1].clone(),
        };
        words.iter_mut().take(end + 1).skip(start).for_each(|word| *word = "--show-errors".into());
    }
    let mut search = Reading { line: Line::parse(&words), ..Reading::new(reading.call) };
    list(&mut search, &commands);
    reading.meaning = search.meaning;
    reading.line.operands.clear();
}

/// The word at which the first command starts, and its program.
fn first_command(words: &[TextBuf]) -> Option<(usize, TextBuf)> {
    let line = Line::parse(words);
    let program = line.options.iter().find(|option| option.name.starts_with("--exec"))?.value?;
    Some((program.word, program.text.to_owned()))
}

fn list(reading: &mut Reading, commands: &[Vec<TextBuf>]) {
    if let Some(directory) = reading.value("--base-directory") {
        reading.enter(directory.text);
    }
    let descent = descent(reading);
    let paths = reading.operands().into_iter().skip(1).chain(reading.values("--search-path"));
    let has_dot = reading.has("--print0") || !commands.is_empty();
    let starts = starts_or(paths, if has_dot && !reading.has("--strip-cwd-prefix") { "." } else { "" });
    starts.iter().for_each(|start| reading.file(start.openable(), start.word, Role::List));
    let base = if reading.has("--absolute-path") {
        reading.directory().text().to_owned()
    } else {
        TextBuf::default()
    };
    let roots: Vec<_> = starts.iter().map(|start| base.join_path(start.path)).collect();
    if !commands.is_empty() {
        reading.meaning.output = Some(TextBuf::default());
    } else if !reading.has_any(&["--list-details", "--format", "--path-separator", "--help", "--version"]) {
        let starts: Vec<_> = roots.iter().map(Start::implied).collect();
        reading.print_listed(&starts, &descent, terminator(reading.has("--print0")));
    }
    for root in roots.iter().filter(|_| !commands.is_empty()) {
        let name = reading.listed(root, &descent);
        let values = placeholders(&name, "");
        for command in commands {
            let mut words: Vec<_> = command.iter().map(|word| filled(word, &values)).collect();
            if words == *command {
                words.push(name.clone());
            }
            reading.run(Run::Program { words, spelled_by: None }).inherits_input = false;
        }
    }
}

fn descent(reading: &Reading) -> Descent {
    let shows_hidden = reading.has_any(&["--hidden", "--unrestricted"]);
    let excluded = reading.values("--exclude").into_iter().filter_map(|glob| glob.text.known());
    let excluded: Vec<_> = excluded.map(String::from).collect();
    let excluded = LazyLock::new(move || matcher(excluded.iter().map(|glob| (glob.as_str(), false))));
    let depth = |name: &str| reading.count(name).or(reading.count("--exact-depth"));
    let shallowest = depth("--min-depth").unwrap_or(1).max(1);
    let wanted = wanted(reading);
    let descent = Descent::new(if reading.has("--follow") { Links::Always } else { Links::Root })
        .avoided_by(exclude)
        .with(down_to(depth("--max-depth").unwrap_or(usize::MAX)))
        .with(move |entry| {
            let is_excluded = |globs| entry.depth > 0 && is_ignored_by(globs, entry);
            let enter = is_shown(entry, shows_hidden) && !excluded.as_ref().is_some_and(is_excluded);
            Admit { take: enter && entry.depth >= shallowest && wanted(entry), enter }
        });
    match reading.has_any(&["--no-ignore", "--unrestricted"]) {
        true => descent,
        false => descent.reading(ignore_files(reading, ".fdignore")),
    }
}

fn is_ignored_by(globs: &ignore::gitignore::Gitignore, entry: &WalkEntry) -> bool {
    globs.matched(entry.below.as_path(), entry.is_directory()).is_ignore()
}

/// The tests of name, extension and type.
fn wanted(reading: &Reading) -> impl Fn(&WalkEntry) -> bool + use<> {
    let pattern = reading.operands().first().map_or(Text::EMPTY, |pattern| pattern.text);
    let ignores_case = match reading.last_of(&["--ignore-case", "--case-sensitive"]) {
        Some(option) => option == "--ignore-case",
        // `\D` and its like do not count as capitals.
        None => pattern.contains('\\') || !pattern.contains(char::is_uppercase),
    };
    let is_glob = reading.last_of(&["--glob", "--regex"]) == Some("--glob") && pattern != "";
    let glob = if pattern.contains(['{', '/']) { Text::new("*") } else { pattern };
    let glob = is_glob.then(|| Wildcard::new(glob).ignoring_case(ignores_case));
    let flavor = if reading.has("--fixed-strings") { Flavor::Fixed } else { Flavor::Modern };
    let regex = Expression::new([pattern], flavor, ignores_case);
    let (whole_path, directory) = (reading.has("--full-path"), reading.directory());
    let extension =
        |text: &Text| Wildcard::new(text!("*.{}", text.trim_start_matches('.'))).ignoring_case(true);
    let extensions: Vec<_> = reading.values("--extension").iter().map(|it| extension(it.text)).collect();
    let kinds: Option<Vec<_>> =
        reading.values("--type").iter().map(|it| kind_named(it.text.known()?)).collect();
    let kinds = kinds.unwrap_or_default();
    move |entry| {
        let path = whole_path.then(|| directory.join(entry.spelled));
        let text = path.as_deref().unwrap_or(entry.name());
        (kinds.is_empty() || entry.kind == Kind::Unknown || kinds.contains(&entry.kind))
            && (extensions.is_empty() || extensions.iter().any(|it| it.may_match(entry.name().coded())))
            && glob
                .as_ref()
                .map_or_else(|| regex.test(text) != Some(false), |glob| glob.may_match(text.coded()))
    }
}

fn kind_named(name: &str) -> Option<Kind> {
    match name {
        "f" | "file" => Some(Kind::File),
        "d" | "dir" | "directory" => Some(Kind::Directory),
        "l" | "symlink" => Some(Kind::Link),
        _ => None,
    }
}
