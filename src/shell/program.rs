//! Runs a program by what the table says of it.

use std::sync::Arc;

use super::code::{Code, NewShell};
use super::flows::Handover;
use super::output::Output;
use super::record::{Line, plain_use};
use super::state::{Input, State, States, Status};
use super::{Shell, code, inner, listed, synonyms};
use crate::Dialect;
use crate::effects::{Cause, Directory, Role};
use crate::fs::{Change, Kind, Last};
use crate::programs::{
    self, Call, FileUse, Inner, Making, Meaning, Passage, Reliance, Run, Script, is_shell_script,
};
use crate::text::{Text, TextBuf};

/// Scripts in these places belong to installed programs, which the table speaks for.
const SYSTEM_DIRECTORIES: [&str; 6] = ["/bin/", "/sbin/", "/usr/", "/opt/", "/nix/", "/snap/"];

pub(super) fn run_program(shell: &mut Shell, line: &Line, invocation: usize, mut state: State) -> States {
    let Some(name) = line.fields.words.first() else { return vec![state] };
    if let Some(chosen) = shell.choices.name_in(name, shell.disk) {
        let words = line.fields.words.iter().map(|word| chosen.put_into(word)).collect();
        return inner::run_inner_program(shell, line, words, None, invocation, state);
    }
    if !name.base_name().is_known() {
        shell.unresolved(Cause::Program);
    }
    shell.recorder.programs_run = true;
    synonyms::add_synonyms(shell, &line.fields, invocation, &state);
    let local = locate(shell, name, &state);
    let scripts =
        local.as_ref().map(|path| run_if_script(shell, path, line, invocation, &state)).unwrap_or_default();
    let local = local.filter(|_| scripts.is_empty());
    local.iter().for_each(|path| run_if_renamed(shell, path, line, invocation, &state));
    let meaning = describe(shell, &line.fields.words, local.as_deref(), &state);
    let Meaning { directory, mut files, changes, inner, effects, output, copies, .. } = meaning;
    let Meaning { passes_status, reliance, takes_fresh_name, leaves_input, makes, passages, .. } = meaning;
    state.past.fresh_names += usize::from(takes_fresh_name);
    shell.copied = copies.as_ref().map(|file| state.directory.real.text().join_path(file).into());
    let output = output.map(|shape| listed::as_printed(shell, line, &state, shape, meaning.printing));
    files.extend(inner.iter().filter_map(|command| script_operand(command, &line.fields.words)));
    let directories =
        directory.map_or(vec![state.directory.clone()], |to| entered(shell, &state.directory, &to));
    let mut handover = Handover::default();
    if inner.is_empty() && !passages.iter().any(Passage::passes_lines) {
        shell.tracer(&state, Some(invocation)).write_other();
    }
    for directory in &directories {
        shell.tracer(&state, Some(invocation)).program(line, directory, (&files, &passages), &mut handover);
        shell.record_arguments(line, invocation, directory, files.iter().cloned());
        for kind in &effects {
            shell.record_effect(kind.clone(), directory, &line.span, Some(invocation));
        }
        for (path, change) in &changes {
            let surely = match change {
                Change::Directory => makes,
                Change::Written(_) | Change::Appended(_) => Some(Making::Alone),
                _ => None,
            }
            .is_some_and(|making| {
                shell.files(&state).can_make(&directory.real, path, making == Making::WithParents)
            });
            state.change(shell.disk, &directory.real, path, change.clone(), surely);
        }
    }
    if !scripts.is_empty() {
        return scripts;
    }
    let copy = copies.filter(|_| output.is_none() && state.output.is_some());
    // An error message may quote an argument, whose parts then are words of their own.
    let has_parts = |word: &TextBuf| word.may_hold('[') || word.contains(char::is_whitespace);
    let output = match copy {
        _ if state.options.errors_join_output && line.fields.words.iter().any(has_parts) => {
            Output::new(None, reliance)
        }
        Some(file) => Output::new(Some(shell.read_value(&file, &state)), Reliance::Sure),
        None => Output::new(output, reliance),
    };
    // A wrapper may fail before it runs anything, and a search path may lead to no program at all.
    let is_lost = state.output.is_some()
        && !name.is_one_of(&["echo", "printf"])
        && (!inner.is_empty() || lacks_system_path(&state));
    let failed = is_lost.then(|| state.clone().ending(Status::Failure));
    let status = if inner.is_empty() { Status::success_if(name == "echo") } else { state.status };
    let mut states = output.print(state.ending(status));
    for command in &inner {
        states = shell.each(states, |shell, state| {
            inner::run_for_program(shell, line, invocation, (command, &handover), passes_status, &state)
        });
    }
    let reads_no_file = files.iter().all(|file| file.role != Role::Read);
    for state in &mut states {
        if !passes_status && !inner.is_empty() {
            state.status = Status::Either;
        }
        if leaves_input && reads_no_file && state.input.is_some() {
            state.input = Some(Input::new(Text::ANY));
        }
    }
    // A filter may have used up an input that later commands share.
    let is_own_input = shell
        .scope
        .stage
        .as_ref()
        .is_some_and(|(span, pipes)| *span == shell.scope.span && pipes.contains(&0));
    if reads_no_file && !is_own_input && !leaves_input && passages.iter().any(Passage::passes_lines) {
        let drained =
            |state: &State| Some(State { input: Some(state.input.as_ref()?.drained()), ..state.clone() });
        states.extend(states.iter().filter_map(drained).collect::<States>());
    }
    states.extend(failed);
    states
}

pub(super) fn describe(shell: &Shell, words: &[TextBuf], local: Option<&Text>, state: &State) -> Meaning {
    let input = state.input.as_ref();
    let variable = |name: &str| {
        let variable = state.variable(name, shell.context);
        let is_set =
            variable.attributes.exported && (!variable.may_be_unset || state.variables.own(name).is_some());
        variable.scalar().filter(|_| is_set)
    };
    let (directory, view) = (&state.directory.real, shell.disk.now());
    let wants_output = state.output.is_some();
    let (input, input_file) = (input.map(Input::rest), input.and_then(|input| input.file.as_deref()));
    let call = Call {
        words,
        input,
        input_file,
        directory,
        view,
        certain: &state.past.certain,
        variable: &variable,
        wants_output,
        fresh_names: state.past.fresh_names,
    };
    local.map_or_else(|| programs::describe(&call), |path| programs::describe_local(&call, path))
}

/// Where a program is after it has changed directory.
pub(super) fn entered(shell: &mut Shell, from: &Directory, to: &Text) -> Vec<Arc<Directory>> {
    let to = shell.choices.pin(to, shell.disk);
    let view = shell.disk.now();
    let reals = view.resolve(&from.real, &*view.anchored(&to), Last::Follow).into_iter();
    reals.map(|real| Arc::new(Directory::physical(real))).collect()
}

/// Follows a program that is a local script. Returns no state for any other.
fn run_if_script(shell: &mut Shell, path: &TextBuf, line: &Line, invocation: usize, state: &State) -> States {
    let span = line.fields.spans.first().unwrap_or(&line.span);
    shell.record_file(&state.directory, plain_use(path, None, Role::Read), span, Some(invocation));
    let mut codes = code::code_in(shell, path, is_shell_script, state);
    codes.retain(|code| is_shell_script(code.text.coded()));
    if codes.is_empty() {
        return States::new();
    }
    let (script, arguments) = (&Script::File(path.clone()), line.fields.array_from(1));
    let is_zsh = codes.iter().any(|code| programs::interpreter(code.text.coded()) == Some("zsh"));
    let dialect = if is_zsh { Dialect::Zsh } else { Dialect::Bash };
    let options = &options_in_first_line(shell, &codes, path, state);
    let ends = shell.scoped(|shell| {
        shell.scope.outer = Some(invocation);
        code::new_shell(
            shell,
            &NewShell { dialect, script, codes: Some(&codes), name: path, arguments, options },
            state,
        )
    });
    // The file may not be executable.
    let refused = state.clone().ending(Status::Failure);
    ends.into_iter().map(|end| state.after_child(end)).chain([refused]).collect()
}

/// Follows a program of the system that the text has linked or copied to another name.
fn run_if_renamed(shell: &mut Shell, path: &Text, line: &Line, invocation: usize, state: &State) {
    for original in shell.files(state).originals(path) {
        if locate(shell, &original, state).is_none() {
            let words = [&[original], &line.fields.words[1..]].concat();
            inner::run_inner_program(shell, line, words, None, invocation, state.clone());
        }
    }
}

/// The options with which the first line of a script starts its shell, as in `#!/bin/bash -f`.
fn options_in_first_line(shell: &Shell, codes: &[Code], path: &Text, state: &State) -> Vec<String> {
    let [only] = codes else { return Vec::new() };
    let words = programs::interpreter_words(only.text.coded()).map(TextBuf::from);
    let words: Vec<_> = words.chain([path.to_owned()]).collect();
    let inner = (words.len() > 1).then(|| describe(shell, &words, None, state).inner.pop()).flatten();
    if let Some(Inner { run: Run::Shell { options, .. }, .. }) = inner { options } else { Vec::new() }
}

/// The path of a local program: one that is named by path, or found in a `PATH` that the text has set.
pub(super) fn locate(shell: &Shell, name: &Text, state: &State) -> Option<TextBuf> {
    let is_local = |path: &TextBuf| {
        shell.context.workspace.path.leads_to(path).is_some()
            || !SYSTEM_DIRECTORIES.iter().any(|directory| path.starts_with(directory))
    };
    if name.contains('/') {
        return Some(name.to_owned()).filter(is_local);
    }
    let search = state.variables.own("PATH")?.scalar()?;
    let paths = search.split(':').filter(|directory| directory.is_known());
    let mut paths = paths.map(|directory| directory.join_path(name)).filter(is_local);
    paths.find(|path| shell.files(state).kind_here(path) != Kind::Missing)
}

fn lacks_system_path(state: &State) -> bool {
    let search = state.variables.own("PATH").and_then(|path| path.scalar());
    search.is_some_and(|search| search.is_known() && !search.contains("/usr/bin"))
}

/// The script file that a shell is given, if it is read from the shell's own directory.
fn script_operand(inner: &Inner, words: &[TextBuf]) -> Option<FileUse> {
    let (Run::Shell { script: Script::File(path), .. }, None) = (&inner.run, &inner.directory) else {
        return None;
    };
    Some(plain_use(path, words.iter().position(|word| word == path), Role::Read))
}
