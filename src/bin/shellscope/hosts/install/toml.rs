//! The hook as a `[[hooks]]` table in a host's TOML settings.

use toml_edit::{Array, ArrayOfTables, DocumentMut, Item, Table, TableLike, value};

use super::toml_file::TomlFile;
use super::{HookCommand, NARROW_MATCHER, Registration, TIMEOUT_SECONDS, covers_tools, hook_command};
use crate::failure::Failure;

const EVENT: &str = "PreToolUse";

pub(super) fn with_hook(file: &Registration, program: &str) -> Result<String, Failure> {
    let mut settings = parse(file)?;
    let mut is_installed = false;
    for entry in entries(&mut settings.document) {
        let Some(command) = ours(entry, file, program) else { continue };
        is_installed = true;
        if let Some(moved) = command.moved_to(file.host, program) {
            entry.insert("command", value(moved));
        }
        if is_narrow(entry, file) {
            entry.remove("matcher");
        }
    }
    if !is_installed {
        let mut entry = Table::new();
        entry["event"] = value(EVENT);
        entry["command"] = value(hook_command(file.host, program));
        entry["timeout"] = value(i64::from(TIMEOUT_SECONDS));
        match settings.document.entry("hooks").or_insert(ArrayOfTables::new().into()) {
            Item::ArrayOfTables(list) => list.push(entry),
            list => {
                list.as_array_mut().into_iter().for_each(|list| list.push(entry.clone().into_inline_table()))
            }
        }
    }
    Ok(settings.text())
}

pub(super) fn without_hook(file: &Registration, program: &str) -> Result<Option<String>, Failure> {
    if command(file, program)?.is_none() {
        return Ok(file.text.clone());
    }
    let mut settings = parse(file)?;
    let stays = |entry: &dyn TableLike| ours(entry, file, program).is_none();
    match settings.document.get_mut("hooks") {
        Some(Item::ArrayOfTables(list)) => list.retain(|entry| stays(entry)),
        Some(Item::Value(toml_edit::Value::Array(list))) => {
            list.retain(|entry| entry.as_inline_table().is_none_or(|entry| stays(entry)));
        }
        _ => {}
    }
    Ok(Some(settings.text()))
}

pub(super) fn command(file: &Registration, program: &str) -> Result<Option<String>, Failure> {
    let mut settings = parse(file)?;
    let installed = entries(&mut settings.document).into_iter().find_map(|entry| ours(entry, file, program));
    Ok(installed.map(|command| command.text))
}

pub(super) fn fault(file: &Registration, program: &str) -> Option<&'static str> {
    let mut settings = parse(file).ok()?;
    let entries = entries(&mut settings.document);
    let mut installed = entries.iter().filter(|entry| ours(**entry, file, program).is_some());
    installed.all(|entry| is_narrow(*entry, file)).then_some(NARROW_MATCHER)
}

/// Refuses a file that has no sure place for the hook.
fn parse(file: &Registration) -> Result<TomlFile, Failure> {
    let settings = TomlFile::parse(&file.path, file.text.as_deref().unwrap_or_default())?;
    match settings.document.get("hooks") {
        Some(hooks) if !hooks.is_array_of_tables() && !hooks.is_array() => {
            Err(file.error("`hooks` is not a list", None))
        }
        _ => Ok(settings),
    }
}

/// The tables of the list, in whichever way it is written.
fn entries(document: &mut DocumentMut) -> Vec<&mut dyn TableLike> {
    match document.get_mut("hooks") {
        Some(Item::ArrayOfTables(list)) => list.iter_mut().map(|entry| entry as _).collect(),
        list => {
            let items = list.and_then(Item::as_array_mut).into_iter().flat_map(Array::iter_mut);
            items.filter_map(|item| Some(item.as_inline_table_mut()? as _)).collect()
        }
    }
}

fn ours(entry: &dyn TableLike, file: &Registration, program: &str) -> Option<HookCommand> {
    let command =
        entry.get("command")?.as_str().filter(|_| entry.get("event").and_then(Item::as_str) == Some(EVENT));
    HookCommand::parse(command?, file.host, program)
}

fn is_narrow(entry: &dyn TableLike, file: &Registration) -> bool {
    entry.get("matcher").and_then(Item::as_str).is_some_and(|matcher| !covers_tools(matcher, file.host))
}
