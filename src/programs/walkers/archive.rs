//! zip, unzip, 7-Zip and cpio.

use super::copy::mirror;
use super::pattern::{Wildcard, shape};
use super::reach::{Start, contents, down_to, quoted_pattern};
use super::tar::{unpack_into, unpack_member};
use crate::fs::walk::{Admit, Descent, Links, WalkEntry};

use crate::programs::entry::{Purpose, entry, table};
use crate::programs::line::Argument;
use crate::programs::vouch::usual;
use crate::programs::{Reading, Role};
use crate::text::{Text, TextBuf, text};

table! {
    "zip" => entry("<text>...", "-r|--recurse-paths -R|--recurse-patterns -x|--exclude=? -i|--include=? -@|--names-stdin
        -y|--symlinks -m|--move -d|--delete -u|--update -f|--freshen -j|--junk-paths -q|--quiet -v|--verbose
        -e|--encrypt -g|--grow -D -X -T -FS|--filesync -sf|--show-files -ws|--wild-stop-dirs -nw|--no-wild
        -P|--password= -O|--out|--output-file=build -b|--temp-path= -n|--suffixes= -t|--from-date=
        -tt|--before-date= -s|--split-size= -Z|--compression-method= -TT|--unzip-command=shell
        -lf|--logfile-path=write").then(zip),
    "unzip" =>
        entry("+vouched <read> <text>...", "^-d= ^-x=? ^-P= -l -t -p -c -v -z ^-Z ^-o ^-n -q ^-j ^-u ^-f")
        .then(unzip).provided(usual::unzip),
    "7z" | "7za" | "7zr" | "7zz" => entry("+raw <text>...", "").then(seven_zip),
    "cpio" => entry("+gnu <text>...", "-o|--create -i|--extract -p|--pass-through -t|--list -F|--file= -O=build
        -I=read -D|--directory= -E|--pattern-file=read -H|--format= -R|--owner= -C|--io-size= -L|--dereference
        -0|--null -d|--make-directories -m -u -v|--verbose --to-stdout").then(cpio),
}

/// Takes out the operands that follow an option, up to the next option, as its values.
fn take_list<'a>(reading: &mut Reading<'a>, name: &str) -> Vec<Argument<'a>> {
    let (options, mut values) = (&reading.line.options, reading.values(name));
    reading.line.operands.retain(|operand| {
        let before = options[..options.partition_point(|option| option.words.start < operand.word)].last();
        let is_value = before.is_some_and(|option| option.name == name && option.value.is_none());
        values.extend(is_value.then_some(*operand));
        !is_value
    });
    values
}

fn zip(reading: &mut Reading) {
    let (excluded, mut included) = (take_list(reading, "--exclude"), take_list(reading, "--include"));
    let operands = reading.operands();
    let Some((archive, operands)) = operands.split_first() else { return };
    let suffix = if archive.text.base_name().contains('.') || archive.text == "-" { "" } else { ".zip" };
    let only_shows = reading.has("--show-files");
    reading.apply_to(
        archive.text.to_owned() + suffix,
        *archive,
        if only_shows { Purpose::Read } else { Purpose::Build },
    );
    if only_shows || reading.has("--delete") {
        return;
    }
    let listed = if reading.has("--names-stdin") { reading.names_from("-") } else { Vec::new() };
    let mut starts: Vec<_> =
        operands.iter().filter(|it| !it.text.is_one_of(&["", "-"])).map(|it| Start::from(*it)).collect();
    if reading.has("--recurse-patterns") {
        included.extend(operands);
        starts = vec![Start::implied(".")];
    }
    starts.extend(listed.iter().map(Start::implied));
    let descent = zip_descent(reading, &excluded, &included);
    for start in starts {
        reading.descend(start, Role::Read, &descent.clone().with(contents));
        if reading.has("--move") {
            reading.remove_some(start, &descent);
        }
    }
}

fn zip_descent(reading: &mut Reading, excluded: &[Argument], included: &[Argument]) -> Descent {
    let at_any_depth = reading.has("--recurse-patterns");
    let is_recursive = at_any_depth || reading.has("--recurse-paths");
    let is_plain = !reading.has_any(&["--wild-stop-dirs", "--no-wild"]);
    let mut patterns = |arguments: &[Argument], start: &str| -> Vec<Wildcard> {
        let mut texts = Vec::new();
        for argument in arguments {
            match argument.text.strip_prefix('@') {
                Some(file) => {
                    reading.apply_to(file, *argument, Purpose::Read);
                    texts.extend(reading.patterns_in(file).unwrap_or(vec![Text::ANY.to_owned()]));
                }
                None => texts.push(argument.text.to_owned()),
            }
        }
        texts.iter().map(|text| Wildcard::new(text!("{start}{}", stored(text.coded())))).collect()
    };
    let (excluded, included) =
        (patterns(excluded, ""), patterns(included, if at_any_depth { "*" } else { "" }));
    Descent::new(if reading.has("--symlinks") { Links::Never } else { Links::Always })
        .avoided_by(|it| {
            format!(
                "-x {}",
                quoted_pattern("", stored(it.spelled.coded()), if it.is_directory() { "/*" } else { "" })
            )
        })
        .with(down_to(if is_recursive { usize::MAX } else { 0 }))
        .with(move |entry| {
            // Leaving out a directory does not leave out what is in it, unless the pattern says so.
            let name = stored(entry.spelled.coded());
            let excludes = |name: &str| is_plain && excluded.iter().any(|pattern| pattern.must_match(name));
            Admit {
                take: !excludes(name)
                    && (included.is_empty() || included.iter().any(|it| it.may_match(name))),
                enter: !entry.is_directory() || !excludes(&format!("{name}/{}", Text::ANY)),
            }
        })
}

/// A name as zip stores it.
fn stored(name: &str) -> &str {
    name.trim_start_matches('/').trim_start_matches("./")
}

fn unzip(reading: &mut Reading) {
    take_list(reading, "-x");
    if reading.has_any(&["-l", "-t", "-p", "-c", "-v", "-z", "-Z"]) || reading.operands().is_empty() {
        return;
    }
    let directory = reading.value("-d").map_or(Start::implied(""), Start::from);
    let members = reading.operands_for(Purpose::Text);
    if members.is_empty() {
        unpack_into(reading, directory);
    }
    for member in members {
        let name = if reading.has("-j") { member.text.base_name() } else { member.text };
        unpack_member(reading, directory.path, name, member);
    }
}

fn seven_zip(reading: &mut Reading) {
    let (switches, operands): (Vec<_>, Vec<_>) =
        reading.operands().into_iter().partition(|it| it.text.starts_with('-'));
    let [command, archive, names @ ..] = &operands[..] else { return };
    let valued =
        |name: &'static str| switches.iter().filter_map(move |it| Some((it.text.strip_prefix(name)?, *it)));
    match &*command.text.coded().to_lowercase() {
        "a" | "u" => reading.apply(*archive, Purpose::Build),
        "d" | "rn" => return reading.apply(*archive, Purpose::Update),
        "h" => return operands[1..].iter().for_each(|name| reading.apply(*name, Purpose::Tree)),
        command => {
            reading.apply(*archive, Purpose::Read);
            if matches!(command, "x" | "e") && valued("-so").next().is_none() {
                let directory =
                    valued("-o").next_back().map(|(path, it)| Start { path, word: Some(it.word) });
                unpack_into(reading, directory.unwrap_or(Start::implied("")));
            }
            return;
        }
    }
    let excluded: Vec<_> = valued("-xr!").map(|(pattern, _)| Wildcard::new(pattern)).collect();
    let descent = Descent::new(if valued("-snl").next().is_some() { Links::Never } else { Links::Always })
        .avoided_by(|entry| quoted_pattern("-xr!", entry.name().coded(), ""))
        .with(contents)
        .with(move |entry: &WalkEntry| {
            Admit::both(!excluded.iter().any(|pattern| pattern.must_match(entry.name().coded())))
        });
    // 7-Zip expands wildcards itself; with `-r` it looks for each name at every depth.
    let anywhere = if switches.iter().any(|it| it.text.is_one_of(&["-r", "-r0"])) {
        Text::PATH.to_owned()
    } else {
        TextBuf::default()
    };
    let included = valued("-i").map(|(rule, it)| (rule.trim_start_matches(['r', '-', '0', '!']), it));
    let mut paths: Vec<_> = names.iter().map(|it| (it.text, *it)).chain(included).collect();
    paths.extend(paths.is_empty().then_some((Text::new("."), *command)));
    for (name, argument) in paths {
        let path = match name.strip_prefix('@') {
            Some(list) => (reading.apply_to(list, argument, Purpose::Read), Text::PATH.to_owned()).1,
            None if name.contains(['*', '?']) => anywhere.clone() + shape(name, Text::NAME),
            None => name.to_owned(),
        };
        let start = Start { path: &path, word: Some(argument.word) };
        reading.descend(start, Role::Read, &descent);
        if valued("-sdel").next().is_some() {
            reading.remove_some(start, &descent);
        }
    }
}

fn cpio(reading: &mut Reading) {
    let creates = reading.has("--create");
    if let Some(archive) = reading.value("--file") {
        reading.apply(archive, if creates { Purpose::Build } else { Purpose::Read });
    }
    let directory = reading.value("--directory").map_or(Start::implied(""), Start::from);
    if reading.has("--extract") && !reading.has_any(&["--list", "--to-stdout"]) {
        unpack_into(reading, directory);
    }
    if !creates && !reading.has("--pass-through") {
        return;
    }
    let descent = Descent::new(if reading.has("--dereference") { Links::Always } else { Links::Never })
        .with(down_to(0));
    for name in reading.names_from("-") {
        let source = directory.path.join_path(&name);
        reading.descend(Start::implied(&source), Role::Read, &descent.clone().with(contents));
        if let Some(destination) = reading.operands().first().filter(|_| !creates) {
            let path = destination.text.join_path(name.trim_start_matches('/'));
            mirror(reading, &source, Start { path: &path, word: Some(destination.word) }, &descent);
        }
    }
}
