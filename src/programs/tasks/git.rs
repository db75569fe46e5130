//! Git's aliases, from its settings.

use super::run_task;
use crate::fs::{AbsPath, Change, Kind};
use crate::programs::catalogue::split_words;
use crate::programs::{Inner, Reading, Run, find};
use crate::text::{Text, TextBuf, text};

/// Files of settings that are read for one call, with those that they include.
const FILES: usize = 16;

/// Runs the alias that the subcommand is, if it is one.
pub(in crate::programs) fn run_alias(reading: &mut Reading) {
    let Some(&place) = reading.line.subcommand.first() else { return };
    let Some(name) = reading.call.words[place].known().filter(|name| find(&format!("git {name}")).is_none())
    else {
        return;
    };
    let arguments = &reading.call.words[place + 1..];
    if let Some(alias) = given_definition(reading, name) {
        run_definition(reading, &alias, arguments).into_iter().for_each(|inner| inner.from_disk = false);
        return;
    }
    for alias in definitions(reading, name) {
        run_definition(reading, &alias, arguments);
    }
}

/// After a `!` comes shell text, which runs at the top of the work tree. Otherwise git runs once more.
fn run_definition<'r>(
    reading: &'r mut Reading,
    alias: &Text,
    arguments: &[TextBuf],
) -> Option<&'r mut Inner> {
    let Some(command) = alias.strip_prefix('!') else {
        // It may name another alias that the call is given.
        let own = format!("alias.{}=", reading.line.name.trim_start_matches("git "));
        let others = reading
            .values("-c")
            .into_iter()
            .filter(|it| it.text.starts_with("alias.") && !it.text.starts_with(&*own));
        let others = others.flat_map(|setting| ["-c".into(), setting.text.to_owned()]);
        let words = ["git".into()].into_iter().chain(others).chain(split_words(alias));
        let inner =
            reading.run(Run::Program { words: words.chain(arguments.to_vec()).collect(), spelled_by: None });
        inner.from_disk = true;
        return Some(inner);
    };
    let script = if arguments.is_empty() { command.to_owned() } else { text!("{command} \"$@\"") };
    let top = top(reading).unwrap_or_else(|| reading.directory());
    let inner = run_task(reading, &script, top.text())?;
    if let Run::Shell { arguments: given, .. } = &mut inner.run {
        given.extend_from_slice(arguments);
    }
    Some(inner)
}

/// The last definition that the call itself is given, in its environment or by `-c`.
fn given_definition(reading: &Reading, name: &str) -> Option<TextBuf> {
    let variable = |part: &str, index: usize| reading.variable(&format!("GIT_CONFIG_{part}_{index}"));
    let inherited = (0..FILES).map_while(|index| variable("KEY", index).zip(variable("VALUE", index)));
    let options = reading.values("-c").into_iter().filter_map(|setting| setting.text.split_once('='));
    let settings = inherited.chain(options.map(|(key, value)| (key.to_owned(), value.to_owned())));
    let key = format!("alias.{name}");
    settings.filter(|(other, _)| other.eq_ignore_ascii_case(&key)).map(|(_, value)| value).last()
}

/// Notes for later commands what `git config alias.NAME VALUE` adds to the settings.
pub(in crate::programs) fn note_alias(reading: &mut Reading) {
    let operands = reading.operands();
    let mut words = operands.iter().map(|operand| operand.text).skip_while(|word| *word == "set");
    let (Some(name), Some(value)) = (words.next().and_then(|key| key.strip_prefix("alias.")), words.next())
    else {
        return;
    };
    let value = value.replace('\\', r"\\").replace('"', "\\\"").replace('\n', r"\n");
    let file = if reading.has("--global") { user_files(reading).pop() } else { repository_file(reading) };
    if let Some(file) = file {
        reading.change(file, Change::Appended(text!("[alias]\n{name} = \"{value}\"\n").into()));
    }
}

/// The last definition on disk, and the last that the command may have made.
fn definitions(reading: &Reading, name: &str) -> Vec<TextBuf> {
    let mut pending = user_files(reading);
    pending.extend(repository_file(reading));
    pending.reverse();
    let mut found = [None, None];
    for _ in 0..FILES {
        let Some(file) = pending.pop() else { break };
        for script in reading.script_texts(&file) {
            let Ok(settings) = script.text.coded().parse::<gix::config::File>() else { continue };
            if let Some(alias) = settings.string_by("alias", None, name) {
                found[usize::from(script.is_on_disk)] = Some(TextBuf::from(alias.to_string()));
            }
            let included = settings.strings_by("include", None, "path").unwrap_or_default();
            pending.extend(included.iter().rev().filter_map(|path| match path.to_string() {
                path if path.starts_with("~/") => Some(reading.variable("HOME")?.join_path(&path[2..])),
                path => Some(crate::programs::walkers::directory(&file).join_path(path)),
            }));
        }
    }
    found.into_iter().flatten().collect()
}

fn user_files(reading: &Reading) -> Vec<TextBuf> {
    let home = reading.variable("HOME").unwrap_or_else(|| Text::PATH.to_owned());
    let shared = reading.variable("XDG_CONFIG_HOME").unwrap_or_else(|| home.join_path(".config"));
    let named = reading.variable("GIT_CONFIG_GLOBAL");
    named
        .map_or_else(|| vec![shared.join_path("git/config"), home.join_path(".gitconfig")], |file| vec![file])
}

fn top(reading: &Reading) -> Option<AbsPath> {
    let mut above = reading.directory().upwards().filter(|directory| directory.is_known());
    above.find(|directory| reading.call.view.kind(&directory.join(".git")) != Kind::Missing)
}

/// In a linked work tree, `.git` is a file that leads to a folder two below the repository's own.
fn repository_file(reading: &Reading) -> Option<TextBuf> {
    let top = top(reading)?;
    let marker = top.join(".git");
    let Some(pointer) = reading.call.view.read(&marker, |start| start.starts_with("gitdir:")) else {
        return Some(marker.text().join_path("config"));
    };
    let own = top.join(pointer.trim_start_matches("gitdir:").trim());
    let common = if own.parent().name() == "worktrees" { own.parent().parent() } else { own };
    Some(common.text().join_path("config"))
}
