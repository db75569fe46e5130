//! Programs that print an environment, load one from a file, or run code in one.

use super::filters::{edit_in_place, substitution};
use super::{Handed, Inlet, Outlet, open_words, settings_words, verb};
use crate::effects::flow::Sieve;
use crate::fs::{Kind, Last};
use crate::programs::entry::Purpose;
use crate::programs::walkers::has_only;
use crate::programs::{Reading, Role};
use crate::secrets::{is_credentials_file, is_secret_name};
use crate::text::{Expression, Flavor, Text, TextBuf, text};

fn is_in_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// `env` without a command, and `printenv`.
pub(super) fn print(reading: &mut Reading, _: &Handed) {
    if !reading.meaning.inner.is_empty() || reading.has_any(&["--help", "--version"]) {
        return;
    }
    let operands = reading.operands();
    if reading.line.name == "printenv" && !operands.is_empty() {
        let names = operands.iter().map(|name| Inlet::Variable(name.text.to_owned()));
        return reading.flow_through(names, &[], &[Outlet::Output]);
    }
    reading.flow_through(open_words(reading), &[Sieve::Scramble], &[Outlet::Output]);
    if reading.has("--ignore-environment") || verb(reading) == "-" {
        return;
    }
    let replaced = reading.values("--unset").into_iter().chain(operands).map(|word| word.text.before('='));
    let lines: Vec<_> = replaced.filter(|name| name.is_known()).map(|name| text!("^{name}=")).collect();
    let without = Expression::new(lines.iter().map(|line| &**line), Flavor::Basic, false);
    let without = (!lines.is_empty()).then(|| Sieve::lines(without, true));
    let sieves: Vec<_> = without.into_iter().chain(reading.has("--null").then_some(Sieve::Pack)).collect();
    reading.flow_through([Inlet::Environment], &sieves, &[Outlet::Output]);
}

/// `envsubst` fills in the variables that its operand names, or else those of its input.
pub(super) fn substitute(reading: &mut Reading, handed: &Handed) {
    let view = reading.call.view;
    let on_disk = || {
        let real = view.resolve(reading.call.directory, reading.call.input_file?, Last::Follow).pop()?;
        view.read(&real, |_| true).map(TextBuf::from)
    };
    let given = reading.line.operands.first().map(|format| format.text).or(reading.call.input);
    let template = given.filter(|text| text.is_known()).map(Text::to_owned).or_else(on_disk);
    let named = |text: TextBuf| {
        let names =
            text.split('$').skip(1).map(|rest| rest.trim_start_matches('{').before(|c| !is_in_name(c)));
        names.map(|name| Inlet::Variable(name.to_owned())).collect()
    };
    let inlets: Vec<_> = template.map_or(vec![Inlet::Environment], named);
    reading.flow_through(
        inlets.into_iter().chain(handed.input.clone()),
        &[Sieve::Scramble],
        &[Outlet::Output],
    );
}

/// `ps e`, and `ps -E` on macOS.
pub(super) fn of_processes(reading: &mut Reading, _: &Handed) {
    let is_first = reading.line.operands.first().is_some_and(|first| first.word == 1);
    if is_first && verb(reading).contains('e') && verb(reading).chars().all(|c| "auxwef".contains(c))
        || reading.has("-E")
    {
        reading.flow(Inlet::Environment, Outlet::Output);
    }
}

/// `make -p` prints every variable, and so all that it has read.
pub(super) fn of_make(reading: &mut Reading, handed: &Handed) {
    if reading.has_any(&["-p", "--print-data-base"]) {
        let inlets = handed.files.iter().cloned().chain([Inlet::Environment]);
        reading.flow_through(inlets, &[Sieve::Scramble], &[Outlet::Output]);
    }
}

/// Files that an option loads as settings, which a command that the program runs then inherits.
pub(super) fn load(reading: &mut Reading) {
    let settings = settings_words(reading);
    let is_loaded = |word: usize| settings.get(&word).is_some_and(|option| option.contains("env"));
    let files = reading.meaning.files.iter().enumerate().filter(|(_, file)| file.word.is_some_and(is_loaded));
    let mut inlets: Vec<_> = files.map(|(index, _)| Inlet::File(index)).collect();
    if matches!(&*reading.line.name, "pipenv run" | "bun" | "bun run" | "honcho" | "foreman") {
        inlets.extend(existing(reading, ".env"));
    }
    reading.flow_through(inlets, &[], &[Outlet::Environment]);
}

fn existing(reading: &Reading, path: &str) -> Option<Inlet> {
    (reading.kind(path) != Kind::Missing).then(|| Inlet::Path(path.into()))
}

/// dotenv and direnv find their file by themselves.
pub(super) fn of_project(reading: &mut Reading, handed: &Handed) {
    let is_direnv = reading.line.name.starts_with("direnv");
    let mut files = [&handed.files[..], &handed.mentions].concat();
    files.retain(|file| matches!(file, Inlet::File(at) if is_credentials_file(reading.meaning.files[*at].path.base_name().coded())));
    if files.is_empty() {
        files.extend(is_direnv.then(|| existing(reading, ".envrc")).flatten());
        files.extend(existing(reading, ".env"));
    }
    let command = reading.line.name.split_once(' ').map_or(verb(reading), |(_, command)| command);
    let prints = matches!(command, "list" | "get" | "export" | "dump" | "keypair")
        || reading.has_any(&["-p", "--debug"]);
    let named = reading.line.operands.last().and_then(|name| name.text.known());
    let sieves = match named.filter(|name| command == "get" && *name != "get" && name.chars().all(is_in_name))
    {
        Some(name) => vec![Sieve::Setting(name.into())],
        None if prints && !reading.line.options.is_empty() => vec![Sieve::Scramble],
        None => Vec::new(),
    };
    reading.flow_through(files, &sieves, &[if prints { Outlet::Output } else { Outlet::Environment }]);
}

/// What a container or a cluster is handed is used there. A command inside may print it again.
pub(super) fn of_containers(reading: &mut Reading, handed: &Handed) {
    let name = reading.line.name.clone();
    let is_composed = name.starts_with("docker compose");
    let has_settings = is_composed || name.ends_with("exec") || reading.has_any(&["--env-file", "--env"]);
    if name.ends_with(" exec") || name.ends_with(" run") {
        reading.flow_through(handed.mentions.iter().chain(&handed.input).cloned(), &[], &[Outlet::Unknown]);
        if has_settings {
            print_remotely(reading);
        }
    } else if name.ends_with(" inspect") && reading.call.words.iter().any(|word| word.contains(".Env")) {
        reading.flow_through([Inlet::Credentials(false)], &[Sieve::Scramble], &[Outlet::Output]);
    } else if is_composed && (name.ends_with(" config") || name.ends_with(" convert")) {
        let summaries =
            ["--services", "--volumes", "--networks", "--images", "--profiles", "--quiet", "--hash"];
        if !reading.has_any(&summaries) {
            let named =
                reading.values("--env-file").into_iter().map(|file| Inlet::Path(file.text.to_owned()));
            let files: Vec<_> = named.chain(existing(reading, ".env")).collect();
            reading.flow_through(files, &[Sieve::Scramble], &[Outlet::Output]);
        }
    } else if reading.has("--dry-run") && reading.has("--output") || name == "helm template" {
        let files = reading.meaning.files.iter().enumerate().filter(|(_, file)| !file.path.contains("kube"));
        let inlets: Vec<_> = files.map(|(index, _)| Inlet::File(index)).chain(open_words(reading)).collect();
        reading.flow_through(inlets, &[Sieve::Scramble], &[Outlet::Output]);
    }
}

/// A command that runs in a container or on another machine may print the environment there, or a file of it.
pub(super) fn print_remotely(reading: &mut Reading) {
    if prints_settings(reading) {
        reading.flow_through([Inlet::Credentials(false)], &[], &[Outlet::Output]);
    }
}

fn prints_settings(reading: &Reading) -> bool {
    let words = reading.line.operands.iter().skip(1).filter_map(|operand| operand.text.known());
    let text = words.collect::<Vec<_>>().join(" ");
    text.split([';', '|', '&', '\n']).any(|command| {
        let is_shell = |word: &&str| word.starts_with('-') || word.ends_with("sh");
        let words: Vec<_> =
            command.split([' ', '"', '\'']).filter(|word| !word.is_empty()).skip_while(is_shell).collect();
        match words[..] {
            ["env" | "printenv" | "set" | "export"] => true,
            ["printenv", ref names @ ..] => {
                names.iter().any(|name| is_secret_name(name) || name.ends_with("_URL"))
            }
            ["echo" | "printf", ..] => command.split('$').skip(1).any(|rest| {
                rest.trim_start_matches('{').split(|c| !is_in_name(c)).next().is_some_and(is_secret_name)
            }),
            ["cat" | "head" | "tail", ref files @ ..] => files.iter().any(|file| {
                is_credentials_file(Text::new(file).base_name().coded()) || file.ends_with("/environ")
            }),
            _ => false,
        }
    })
}

/// A script is run and not shown, unless it is no script: the complaint then quotes it.
pub(super) fn interpret(reading: &mut Reading, handed: &Handed) {
    if reading.value("-m").is_some_and(|module| module.text == "dotenv") {
        return of_project(reading, handed);
    }
    let is_filter =
        matches!(&*reading.line.name, "perl" | "ruby") && reading.has_any(&["-n", "-p", "-a", "-F", "-i"]);
    let words: Vec<_> = open_words(reading).collect();
    let only_substitutes =
        reading.line.name == "perl" && reading.has("-p") && has_only(reading, &["-p", "-e", "-l"]);
    let sieve = match reading.values("-e")[..] {
        [code] if only_substitutes && handed.written.is_empty() => code.text.known().and_then(substitution),
        _ => None,
    };
    if let Some(sieve) = sieve {
        reading.flow_through(handed.data(reading), &[sieve], &[Outlet::Output]);
    } else if is_filter || reading.has("-m") && !handed.files.is_empty() {
        edit_in_place(reading, &handed.data(reading), &words);
    } else {
        let is_data = |inlet: &&Inlet| matches!(inlet, Inlet::File(at) if is_credentials_file(reading.meaning.files[*at].path.base_name().coded()));
        let data: Vec<_> = handed.files.iter().filter(is_data).cloned().collect();
        reading.flow_through(data, &[], &[Outlet::Errors]);
        let is_inline = reading.has_any(&["-c", "-e", "--eval", "--print"]);
        let script = reading.line.operands.first().filter(|it| it.purpose == Purpose::Input && !is_inline);
        let script = script.map(|it| it.word);
        let is_handed = |inlet: &&Inlet| match inlet {
            Inlet::File(at) => {
                let file = &reading.meaning.files[*at];
                script.is_none() || file.word != script || file.role != (Role::Mention { may_edit: false })
            }
            _ => true,
        };
        let handed: Vec<_> = handed.mentions.iter().chain(&handed.input).filter(is_handed).cloned().collect();
        reading.flow_through(handed, &[], &[Outlet::Unknown]);
    }
    let values = reading.line.options.iter().filter_map(|option| option.value).chain(reading.operands());
    let codes: Vec<_> = values.filter(|value| value.purpose == Purpose::Code).collect();
    for code in codes {
        reading.flow(Inlet::Word(code.word), Outlet::Unknown);
        variables_in(code.text).into_iter().for_each(|inlet| reading.flow(inlet, Outlet::Unknown));
    }
}

/// What Perl, Ruby, PHP or Lua takes from the environment.
fn variables_in(code: &Text) -> Vec<Inlet> {
    let uses = ["ENV", "getenv"].into_iter().flat_map(|name| code.split(name).zip(code.split(name).skip(1)));
    let own = |(before, after): &(&Text, &Text)| {
        !before.ends_with(|c: char| c.is_alphanumeric() || "_'\"".contains(c) && !before.ends_with("$_"))
            && !before.ends_with("os.")
            && !before.ends_with("env.")
            && !after.starts_with(is_in_name)
            && !["keys %", "exists $", "defined $", "length $"].iter().any(|test| before.ends_with(*test))
    };
    let inlet = |(_, after): (&Text, &Text)| {
        let key = after
            .trim_start_matches(".fetch")
            .strip_prefix(['{', '[', '('])
            .map(|key| key.trim_start_matches(['"', '\'']));
        let name = key.map(|key| key.before(|c| !is_in_name(c))).filter(|name| !name.is_surely_empty());
        name.map_or(Inlet::Environment, |name| Inlet::Variable(name.to_owned()))
    };
    uses.filter(own).map(inlet).collect()
}
