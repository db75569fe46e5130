//! Builtins that jump, test, or run other commands.

use std::rc::Rc;

use super::Call;
use crate::effects::Role;
use crate::shell::expand::is_name;
use crate::shell::flows::Loaded;
use crate::shell::record::plain_use;
use crate::shell::redirect::Streams;
use crate::shell::state::{Jump, State, States, Status};
use crate::shell::{Shell, code, inner, program, simple};
use crate::text::{Text, TextBuf};

pub(super) fn leave_loop(shell: &mut Shell, call: &Call, mut state: State) -> States {
    let loops = shell.scope.loops;
    if loops == 0 && state.is_zsh() {
        state.abort(Jump::Discard);
        return vec![state];
    }
    let counts = match call.arguments().first().map(|word| word.parse::<usize>()) {
        _ if loops == 0 => return vec![state.ending(Status::SUCCESS)],
        None => 1..=1,
        Some(Some(count)) if count > 0 => count.min(loops)..=count.min(loops),
        Some(_) => 1..=loops,
    };
    // A count below one leaves every loop.
    let is_refused =
        call.arguments().first().is_some_and(|word| word.parse::<i64>().is_some_and(|count| count < 1));
    let jump = if call.name() == "break" || is_refused { Jump::Break } else { Jump::Continue };
    counts.map(|count| State { jump: Some(jump(count)), ..state.clone() }.ending(Status::SUCCESS)).collect()
}

pub(super) fn leave(shell: &mut Shell, call: &Call, mut state: State) -> States {
    let exits = call.name() == "exit" || !shell.scope.may_return;
    if call.name() == "return" && exits && !state.is_zsh() {
        return vec![state.ending(Status::Code(2))];
    }
    if let Some(word) = call.arguments().first() {
        state.status = word.parse::<i64>().map_or(Status::Either, |code| Status::Code(code as u8));
    }
    state.jump = Some(if exits { Jump::Exit } else { Jump::Return });
    vec![state]
}

pub(super) fn eval(shell: &mut Shell, call: &Call, mut state: State) -> States {
    let words = call.arguments();
    let text = TextBuf::join(words.strip_prefix(&["--".into()]).unwrap_or(words), " ");
    if let Some(settings) = only_settings(shell, call, &state) {
        let exports = text.starts_with("export ");
        settings.iter().for_each(|settings| settings.apply(&mut state, exports, shell.context));
        return vec![state.ending(Status::Either)];
    }
    inner::wrapped(shell, call.invocation, state, |shell, state| {
        shell.scope.embedded = call.line.fields.all_origins().scrambled();
        code::evaluate(shell, &text, state)
    })
}

/// What `eval "$(cat .env)"` and its like assign, if their words are nothing but settings from a file.
fn only_settings(shell: &mut Shell, call: &Call, state: &State) -> Option<Vec<Loaded>> {
    let words = (1..).zip(call.arguments()).filter(|(at, word)| *at > 1 || *word != "export");
    let settings = words.map(|(at, word)| {
        let origins = call.line.fields.origins_of(at);
        let (name, value) = word.split_once('=').unwrap_or((Text::EMPTY, word.trim_start_matches("export ")));
        let is_whole = value == Text::ANY && name.is_surely_empty()
            || value == Text::PATH && name.known().is_some_and(is_name);
        // The word must be the line itself, and not a value that another name is put before.
        shell.tracer(state, None).only_settings(origins).filter(|loaded| {
            is_whole
                && loaded.names.as_ref().is_some_and(|names| {
                    name.is_surely_empty()
                        || names.iter().all(|(own, _)| name == own.as_str()) && !names.is_empty()
                })
        })
    });
    settings.collect::<Option<Vec<_>>>().filter(|settings| !settings.is_empty())
}

pub(super) fn source(shell: &mut Shell, call: &Call, state: State) -> States {
    let flags = call.flags();
    let Some((name, arguments)) = flags.operands.split_first() else {
        return vec![state.ending(Status::Code(2))];
    };
    let path = program::locate(shell, name, &state).unwrap_or_else(|| name.clone());
    shell.record_arguments(
        call.line,
        call.invocation,
        &state.directory,
        [plain_use(&path, Some(flags.first), Role::Read)],
    );
    let mut start = state.clone();
    if !arguments.is_empty() {
        start.arguments = Rc::new(call.line.fields.array_from(flags.first + 1));
    }
    let mut ends = inner::wrapped(shell, call.invocation, start, |shell, start| {
        shell.scope.may_return = true;
        code::source_file(shell, &path, start)
    });
    if !arguments.is_empty() {
        // Arguments that the file sets itself may stay.
        let given = Rc::new(call.line.fields.array_from(flags.first + 1));
        let kept: States = ends.iter().filter(|end| end.arguments != given).cloned().collect();
        ends.iter_mut().for_each(|end| end.arguments = state.arguments.clone());
        ends.extend(kept);
    }
    // These look in `PATH` alone.
    let may_miss = (state.is_zsh() && call.name() == "." || state.options.posix) && !name.contains('/');
    ends.extend(may_miss.then(|| state.ending(Status::Failure)));
    ends
}

/// `command`, `builtin` and `exec`.
pub(super) fn run_through(shell: &mut Shell, call: &Call, mut state: State) -> States {
    let flags = call.flags();
    if flags.has('v') || flags.has('V') {
        let missing = state.clone().ending(Status::Failure);
        for name in flags.operands {
            let is_ours = name.known().is_none_or(|name| {
                super::find(name, state.options.dialect).is_some()
                    || state.definitions.functions.contains_key(name)
            });
            let is_path = !is_ours && !flags.has('V') && !name.contains('/');
            state.print(if is_path { Text::PATH.to_owned() + "/" + name + "\n" } else { Text::ANY.into() });
        }
        return vec![state.ending(Status::Either), missing];
    }
    if flags.operands.is_empty() {
        return vec![state.ending(Status::SUCCESS)];
    }
    // In zsh, `command` passes over the builtins too.
    if state.is_zsh() && call.name() == "command" {
        let words = Some(flags.first..call.words().len());
        return inner::run_inner_program(
            shell,
            call.line,
            flags.operands.to_vec(),
            words,
            call.invocation,
            state,
        );
    }
    let line =
        inner::inner_line(shell, call.line, flags.operands.to_vec(), Some(flags.first..call.words().len()));
    let mut ends = inner::wrapped(shell, call.invocation, state, |shell, state| {
        simple::run_line(shell, &line, &Streams::default(), false, state)
    });
    // With `execfail`, a failed `exec` is not the end.
    if call.name() == "exec" {
        let survivors = ends.iter().filter(|end| end.options.execfail).cloned().collect::<States>();
        ends.iter_mut().for_each(|end| end.jump = Some(Jump::Exit));
        ends.extend(survivors);
    }
    ends
}

pub(super) fn test(shell: &mut Shell, call: &Call, mut state: State) -> States {
    let mut arguments = call.arguments();
    if call.name() == "[" {
        let Some(inside) = arguments.strip_suffix(&["]".into()]) else {
            return vec![state.ending(Status::Either)];
        };
        arguments = inside;
    }
    let is_file_test = |word: &Text| {
        word.strip_prefix('-')
            .and_then(Text::known)
            .is_some_and(|it| it.len() == 1 && "defhLrswx".contains(it))
    };
    let operands = (2..).zip(arguments.windows(2)).filter(|(_, pair)| is_file_test(&pair[0]));
    let uses = operands.map(|(word, pair)| plain_use(&pair[1], Some(word), Role::Metadata));
    shell.record_arguments(call.line, call.invocation, &state.directory, uses);
    // An unquoted unknown word may vanish, which changes how the rest is read.
    let may_shift =
        call.line.fields.loose_from.is_some() || arguments.iter().any(|word| word.is_filled().is_none());
    let truth = shell.expander(&mut state).test_arguments(arguments).filter(|_| !may_shift);
    vec![state.ending(Status::of(truth))]
}
