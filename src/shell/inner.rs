//! Commands that a wrapper runs.

use std::ops::Range;
use std::rc::Rc;

use super::code::NewShell;
use super::expand::Fields;
use super::flows::{Handover, Origins, Route, Stream};
use super::record::{Line, plain_use};
use super::state::{Input, State, States, Status};
use super::value::{Array, Variable};
use super::variables::Variables;
use super::{Shell, code, program};
use crate::Dialect;
use crate::effects::{Cause, Role};
use crate::programs::{Inner, Run, Script};
use crate::text::{Text, TextBuf, text};

/// Runs a command that a program runs. It `is_sure` to run exactly once, and to give its status.
pub(super) fn run_for_program(
    shell: &mut Shell,
    line: &Line,
    invocation: usize,
    (inner, handover): (&Inner, &Handover),
    is_sure: bool,
    state: &State,
) -> States {
    let ends = shell.each_way(state, |shell, mut start| {
        let mut inner = inner.clone();
        if let Some(name) =
            inner.directory.as_ref().and_then(|directory| shell.choices.name_in(directory, shell.disk))
        {
            texts_of(&mut inner).for_each(|text| *text = name.put_into(text));
        }
        if inner.clears_environment {
            start.variables = Variables::empty();
        }
        handover.settings.iter().for_each(|settings| settings.apply(&mut start, true, shell.context));
        let embedded = line.fields.all_origins().and(&handover.arguments).scrambled();
        for (name, value) in &inner.environment {
            if !inner.from_disk {
                shell.note_assignment(Text::new(name), value.as_deref().unwrap_or_default(), true, state);
            }
            if name.starts_with("BASH_FUNC_") {
                shell.unresolved(Cause::Code);
            }
            let variable = |text: &TextBuf| {
                let word = line.fields.words.iter().position(|word| *word == text!("{name}={text}"));
                let origins =
                    word.map_or(embedded.clone(), |word| line.fields.origins_of(word).value_of(name));
                Variable { origins, ..Variable::text(text.clone()).exported() }
            };
            start.variables.insert(name, value.as_ref().map_or(Variable::default(), variable));
        }
        start.input = start.input.filter(|_| inner.inherits_input);
        let directories = match &inner.directory {
            Some(to) => program::entered(shell, &state.directory, to),
            None => vec![state.directory.clone()],
        };
        let starts = directories.into_iter().map(|directory| State { directory, ..start.clone() });
        let closed = (!inner.inherits_input).then_some((0, Route::To(Stream::Closed)));
        shell.scoped(|shell| {
            shell.scope.embedded = embedded;
            shell.routed(closed.as_slice(), |shell| {
                let run = |start: State| match inner.from_disk {
                    true => {
                        let source = shell.scope.source.nested(Text::EMPTY, &line.span, true);
                        code::within(shell, (&source, true), &start.clone(), |shell| {
                            run_inner(shell, line, invocation, &inner, start)
                        })
                    }
                    false => run_inner(shell, line, invocation, &inner, start),
                };
                starts.flat_map(run).collect()
            })
        })
    });
    // What runs any number of times, or not at all, leaves nothing certain.
    let has_read = inner.inherits_input && ends.iter().any(|end| end.input != state.input);
    let state = &State {
        input: if has_read { Some(Input::new(Text::ANY)) } else { state.input.clone() },
        ..state.clone()
    };
    let after = |end: State| match &end.output {
        _ if is_sure => State { input: state.input.clone(), ..state.after_child(end) },
        Some(text) if end.output != state.output && text.is_known() => {
            State { output: Some(Rc::new(Text::ANY.into())), ..state.clone() }
        }
        _ => State { output: end.output, ..state.clone() },
    };
    if ends.is_empty() {
        vec![state.clone().ending(Status::Either)]
    } else {
        ends.into_iter().map(after).collect()
    }
}

fn run_inner(shell: &mut Shell, line: &Line, invocation: usize, inner: &Inner, state: State) -> States {
    let (script, arguments, options, zsh) = match &inner.run {
        Run::Program { words, spelled_by } => {
            return run_inner_program(shell, line, words.clone(), spelled_by.clone(), invocation, state);
        }
        Run::Shell { script, arguments, options, zsh } => (script, arguments, options, *zsh),
    };
    let dialect = if zsh { Dialect::Zsh } else { Dialect::Bash };
    if let (Script::File(path), Some(_)) = (script, &inner.directory) {
        shell.record_file(&state.directory, plain_use(path, None, Role::Read), &line.span, Some(invocation));
    }
    let name = arguments.first().map_or(Text::new("bash"), |name| name);
    let rest = arguments.get(1..).unwrap_or_default();
    let loose = line.fields.loose_from.is_some() || rest.iter().any(|word| word.contains(Text::ANY));
    let origins = rest.iter().map(|word| origins_of_copy(shell, line, word, None)).collect();
    let arguments = Array { origins, ..Array::new(rest.iter().cloned(), loose) };
    shell.scoped(|shell| {
        shell.scope.outer = Some(invocation);
        code::new_shell(shell, &NewShell { dialect, script, codes: None, name, arguments, options }, &state)
    })
}

pub(super) fn run_inner_program(
    shell: &mut Shell,
    line: &Line,
    words: Vec<TextBuf>,
    spelled_by: Option<Range<usize>>,
    outer: usize,
    state: State,
) -> States {
    let inner = inner_line(shell, line, words, spelled_by);
    wrapped(shell, outer, state, |shell, state| {
        let invocation = shell.record_invocation(&inner, &state.directory, false);
        program::run_program(shell, &inner, invocation, state)
    })
}

/// Runs the command inside a wrapper.
pub(super) fn wrapped<'a>(
    shell: &mut Shell<'a>,
    outer: usize,
    state: State,
    run: impl FnOnce(&mut Shell<'a>, State) -> States,
) -> States {
    shell.scoped(|shell| {
        shell.scope.outer = Some(outer);
        if !shell.descend() || shell.budget.allowed(usize::MAX) < shell.scope.span.len() {
            return vec![state.ending(Status::Either)];
        }
        run(shell, state)
    })
}

/// The command that `line` runs. Its authored spelling is the part of the line that spells it.
pub(super) fn inner_line(
    shell: &Shell,
    line: &Line,
    words: Vec<TextBuf>,
    spelled_by: Option<Range<usize>>,
) -> Line {
    let spans = &line.fields.spans;
    let starts_a_word =
        |range: &Range<usize>| range.start == 0 || spans.get(range.start - 1) != spans.get(range.start);
    let spelled =
        spelled_by.clone().filter(starts_a_word).and_then(|range| spans.get(range)).unwrap_or_default();
    let (text, span) = match (spelled.first(), spelled.last()) {
        (Some(first), Some(last)) => {
            (shell.scope.source.slice(&(first.start..last.end)).into(), first.start..last.end)
        }
        _ => (shell_words::join(words.iter().map(|word| word.coded())).into(), line.span.clone()),
    };
    let is_spelled = spelled_by.is_some();
    let skipped = spelled_by.map_or(0, |range| range.start);
    let mut fields = Fields::of(words, &span);
    fields.spans.iter_mut().zip(spelled).for_each(|(span, spelled)| span.clone_from(spelled));
    fields.loose_from = line.fields.loose_from.map(|loose| loose.saturating_sub(skipped));
    fields.unordered = unordered_inside(&line.fields, skipped, &fields.words);
    let origins: Vec<_> = (skipped..)
        .zip(&fields.words)
        .map(|(at, word)| origins_of_copy(shell, line, word, is_spelled.then_some(at)))
        .collect();
    fields.origins = if origins.iter().all(Origins::is_empty) { Vec::new() } else { origins };
    Line { text, span, fields }
}

/// Which words of an inner command are unordered. It starts at the word `skipped` of the outer one.
fn unordered_inside(outer: &Fields, skipped: usize, words: &[TextBuf]) -> Option<Range<usize>> {
    // `xargs` adds words at the end, and `find` puts them in place of its last.
    let own = outer.words.len().saturating_sub(skipped).min(words.len().saturating_sub(1));
    let is_added = |word: &TextBuf| !word.is_known() && !outer.words.contains(word);
    let shifted = |index: usize| index.saturating_sub(skipped).min(words.len());
    let passed_on = outer.unordered.as_ref().map(|range| shifted(range.start)..shifted(range.end));
    words[own..].iter().any(is_added).then_some(own..words.len()).or(passed_on)
}

/// The origins of a word that a program passes on, perhaps as the one at this index in its own line.
fn origins_of_copy(shell: &Shell, line: &Line, word: &Text, index: Option<usize>) -> Origins {
    match index.filter(|index| line.fields.words.get(*index).is_some_and(|own| own == word)) {
        Some(index) => line.fields.origins_of(index),
        None if word.is_known() => Origins::default(),
        None => shell.scope.embedded.clone(),
    }
}

fn texts_of(inner: &mut Inner) -> impl Iterator<Item = &mut TextBuf> {
    let (script, words) = match &mut inner.run {
        Run::Program { words, .. } => (None, words),
        Run::Shell { script: Script::Text(text) | Script::File(text), arguments, .. } => {
            (Some(text), arguments)
        }
        Run::Shell { arguments, .. } => (None, arguments),
    };
    inner.directory.iter_mut().chain(script).chain(words)
}
