//! Simple commands: expansion, then a function, a builtin or a program.

use std::rc::Rc;

use super::builtins;
use super::expand::{self, Binding, Bound, Fields, Target};
use super::flows::Route;
use super::record::Line;
use super::redirect::Streams;
use super::state::{Function, Jump, State, States, Status};
use super::value::{Array, Attributes, Lifetime, Variable};
use super::{Shell, code, compound, program, redirect};
use crate::effects::Cause;
use crate::syntax::{Argument, Assignment, Part, Redirect};
use crate::text::{Text, TextBuf};

/// In POSIX mode, an assignment in front of one of these stays.
const SPECIAL_BUILTINS: [&str; 15] = [
    ":", ".", "break", "continue", "eval", "exec", "export", "readonly", "return", "set", "shift", "source",
    "times", "trap", "unset",
];

pub(super) fn run_simple(
    shell: &mut Shell,
    assignments: &[Assignment],
    arguments: &[Argument],
    redirects: &[Redirect],
    state: State,
) -> States {
    if !state.definitions.traps.contains_key("DEBUG") {
        return expand_and_run(shell, assignments, arguments, redirects, state);
    }
    let states = code::run_trap(shell, "DEBUG", state);
    shell.each(states, |shell, state| {
        shell.each_way(&state, |shell, state| expand_and_run(shell, assignments, arguments, redirects, state))
    })
}

fn expand_and_run(
    shell: &mut Shell,
    assignments: &[Assignment],
    arguments: &[Argument],
    redirects: &[Redirect],
    mut state: State,
) -> States {
    let mut ends = as_alias(shell, arguments, &state);
    shell.substituted = None;
    let fields = expand_arguments(shell, arguments, &mut state);
    let span = shell.scope.span.clone();
    let line = Line { text: shell.scope.source.slice(&span).into(), span, fields };
    let depth = shell.scope.depth;
    let ran = if line.fields.words.is_empty() {
        without_command(shell, &line, assignments, redirects, state)
    } else {
        // What these assign to such a variable may outlast them.
        let is_named = |it: &Assignment| line.fields.words.iter().any(|word| word.starts_with(&*it.name));
        if line.fields.words[0].is_one_of(&["let", "printf"]) && assignments.iter().any(is_named) {
            shell.unresolved(Cause::Code);
        }
        let streams = redirect::expand_streams(shell, redirects, &mut state);
        assignments.iter().for_each(|assignment| assign_for_now(shell, assignment, &mut state));
        run_line(shell, &line, &streams, true, state)
    };
    for mut end in ran {
        for Assignment { name, .. } in assignments.iter().rev() {
            if outlasts(name, &line.fields.words, &end) {
                end.variables.outlast(name, depth);
            } else {
                end.variables.uncover(name, depth);
            }
        }
        if shell.tracks_last_argument {
            // Zsh empties it after a compound command.
            let may_be_unset = end.is_zsh();
            let origins = line.fields.origins_of(line.fields.words.len().saturating_sub(1));
            end.variables.insert(
                "_",
                Variable {
                    origins,
                    may_be_unset,
                    ..Variable::text(last_argument(&line.fields, end.is_zsh()))
                },
            );
        }
        ends.push(end);
    }
    ends
}

fn expand_arguments(shell: &mut Shell, arguments: &[Argument], state: &mut State) -> Fields {
    let (mut fields, noglob) = (Fields::default(), state.options.noglob);
    for argument in arguments {
        state.options.noglob |= state.is_zsh() && fields.words.first().is_some_and(|it| it == "noglob");
        match argument {
            Argument::Word(word) => shell.expander(state).fields(word, &mut fields),
            Argument::Assignment(assignment) => {
                if let Some(word) = expand::with_braces(assignment).filter(|_| !state.is_zsh()) {
                    shell.expander(state).fields(&word, &mut fields);
                    continue;
                }
                let binding = shell.expander(state).binding(assignment);
                fields.push(binding.to_word(), &assignment.span);
                fields.set_origins(fields.words.len() - 1, &binding.origins.named(&assignment.name));
                fields.bindings.push((fields.words.len() - 1, binding));
            }
        }
    }
    state.options.noglob = noglob;
    fields
}

/// What the command does if its name is an alias by now. Bash decides that a line at a time, so the
/// caller follows the plain command as well.
fn as_alias(shell: &mut Shell, arguments: &[Argument], state: &State) -> States {
    let alias = |argument: &Argument| {
        let Argument::Word(word) = argument else { return None };
        let [Part::Bare(name)] = &*word.parts else { return None };
        Some((name.clone(), state.definitions.aliases.get(name)?, word.span.clone()))
    };
    let Some((name, value, _)) = arguments.first().filter(|_| state.options.expand_aliases).and_then(alias)
    else {
        return States::new();
    };
    let (source, span) = (shell.scope.source.clone(), shell.scope.span.clone());
    let (mut text, mut done) = (TextBuf::default(), span.start);
    for (_, value, word) in arguments.iter().map_while(alias) {
        (text, done) = (text + source.slice(&(done..word.start)) + value, word.end);
        // After a value that ends in a blank, the next word may be an alias too.
        if !value.ends_with([' ', '\t']) {
            break;
        }
    }
    let mut inside = state.clone();
    Rc::make_mut(&mut inside.definitions).aliases.remove(&name);
    let mut ends = code::evaluate(shell, &(text + source.slice(&(done..span.end))), inside);
    for end in &mut ends {
        Rc::make_mut(&mut end.definitions).aliases.entry(name.clone()).or_insert(value.clone());
    }
    ends
}

fn without_command(
    shell: &mut Shell,
    line: &Line,
    assignments: &[Assignment],
    redirects: &[Redirect],
    mut state: State,
) -> States {
    if assignments.iter().any(|assignment| assignment.append) && shell.expander(&mut state).may_be_dash() {
        return vec![state.ending(Status::Failure)];
    }
    let mut assigned = true;
    for assignment in assignments {
        let mut expander = shell.expander(&mut state);
        let binding = expander.binding(assignment);
        if !expander.assign(binding) {
            assigned = false;
            expander.may_discard();
        }
    }
    let streams = redirect::expand_streams(shell, redirects, &mut state);
    let status = if assigned { shell.substituted.unwrap_or(Status::SUCCESS) } else { Status::ERROR };
    let invocation = streams.opens_files().then(|| shell.record_invocation(line, &state.directory, false));
    redirect::with_streams(shell, &streams, invocation, true, state, |shell, mut state| {
        // Zsh copies the input to the output. In both shells, `$(< file)` is the file's text.
        let text = if state.is_zsh() && assignments.is_empty() && !redirects.is_empty() {
            state.input.as_ref().map(|input| input.rest().to_owned())
        } else {
            let path = streams.first_path().filter(|_| state.output.is_some() && !streams.writes());
            path.map(|path| shell.read_value(path, &state))
        };
        if let Some(text) = text {
            state.print(text);
            let origins = shell.flows.behind(&Route::Like(0));
            shell.tracer(&state, invocation).write(&origins, 1);
        }
        vec![state.ending(status)]
    })
}

/// An assignment in front of a command, which is exported to it and undone after it.
fn assign_for_now(shell: &mut Shell, assignment: &Assignment, state: &mut State) {
    let binding = shell.expander(state).binding(assignment);
    let old = state.variable(&assignment.name, shell.context);
    // In front of a command, a list is text, an element is refused, and a reference may be followed.
    if old.attributes.reference || assignment.index.is_some() || matches!(binding.value, Bound::List(..)) {
        shell.unresolved(Cause::Code);
    }
    let (readonly, lifetime) = (old.attributes.readonly, Lifetime::Temporary);
    let attributes = Attributes { exported: true, readonly, lifetime, ..Attributes::default() };
    state.variables.hide(
        &assignment.name,
        shell.scope.depth,
        Variable { attributes, ..Variable::clone(&old) },
    );
    shell.expander(state).assign(Binding { target: Target { index: None, ..binding.target }, ..binding });
}

/// Records an expanded command and runs it.
pub(super) fn run_line(
    shell: &mut Shell,
    line: &Line,
    streams: &Streams,
    with_functions: bool,
    state: State,
) -> States {
    let Some(name) = line.fields.words.first().filter(|_| state.jump.is_none()) else {
        return vec![state];
    };
    let name = name.known().unwrap_or_default();
    let function = state.definitions.functions.get(name).filter(|_| with_functions).cloned();
    if function.is_some() {
        shell.note_function(name, &state);
    }
    let may_decode =
        state.options.may_be_dash && name == "echo" && line.fields.words.iter().any(|it| it.contains('\\'));
    let decodes = state.is_zsh() || may_decode && shell.choices.either("dash") == Some(false);
    let printing = decodes.then(|| builtins::as_in_bash(line)).flatten();
    let builtin = builtins::find(name, state.options.dialect).filter(|_| printing.is_none());
    let is_free = function.is_some() || matches!(name, "cd" | "pushd" | "popd");
    let invocation = shell.record_invocation(line, &state.directory, is_free && !streams.writes());
    let in_shell = function.is_some() || builtin.is_some() || printing.is_some() || name == "echo";
    let mut ends =
        redirect::with_streams(shell, streams, Some(invocation), in_shell, state, |shell, state| {
            match (&function, builtin) {
                (Some(function), _) => call_function(shell, function, line.fields.array_from(1), state),
                (None, Some(builtin)) => {
                    shell.tracer(&state, Some(invocation)).write_other();
                    builtins::Call { line, invocation }.run(builtin, shell, state)
                }
                (None, None) => {
                    program::run_program(shell, printing.as_ref().unwrap_or(line), invocation, state)
                }
            }
        });
    // The shell may have signalled itself.
    if name == "kill" {
        let interrupted: States = ends.iter().flat_map(|end| code::interrupt(shell, end)).collect();
        ends.extend(interrupted);
    }
    if *line.fields.words == ["exec"] {
        shell.flows.keep(streams.routes());
        ends.iter_mut().for_each(|end| redirect::keep_streams(shell, streams, end));
    }
    ends
}

pub(super) fn call_function(
    shell: &mut Shell,
    function: &Function,
    arguments: Array,
    state: State,
) -> States {
    if shell.is_exhausted() {
        return vec![state.ending(Status::Either)];
    }
    let mut start = State { arguments: Rc::new(arguments), locals: Rc::default(), ..state.clone() };
    start.options.localoptions &= state.is_zsh();
    // One deeper than the variables that were assigned in front of the call.
    let depth = shell.scope.depth + 1;
    if function.file != state.variable("BASH_SOURCE", shell.context) {
        start.make_local("BASH_SOURCE", depth, Variable::clone(&function.file));
    }
    let mut ends = code::within(shell, (&function.source, false), &start, |shell| {
        // In zsh, a `break` reaches the caller's loops.
        let loops = if state.is_zsh() { shell.scope.loops } else { 0 };
        (shell.scope.loops, shell.scope.may_return, shell.scope.function) = (loops, true, Some(depth));
        // There, `$0` is the name of the function.
        if state.is_zsh() {
            shell.scope.name = Text::PATH.into();
        }
        shell.reach(function.body.span.start);
        compound::run_command(shell, &function.body, start.clone())
    });
    for end in &mut ends {
        end.jump = end.jump.filter(|jump| *jump != Jump::Return);
    }
    let mut ends = shell.each(ends, |shell, end| code::run_trap(shell, "RETURN", end));
    for end in &mut ends {
        let locals = std::mem::replace(&mut end.locals, state.locals.clone());
        // An exit trap still sees the locals of the function that exits.
        if end.jump != Some(Jump::Exit) {
            locals.iter().for_each(|name| end.variables.uncover(name, depth));
        }
        end.arguments = state.arguments.clone();
        if end.options.localoptions {
            end.options = state.options;
        }
        end.options.localoptions = state.options.localoptions;
    }
    if !state.is_zsh() {
        return ends;
    }
    // There, an exit trap that a function sets runs when it returns.
    let outer = state.definitions.traps.get("EXIT");
    shell.each(ends, |shell, end| {
        if end.definitions.traps.get("EXIT") == outer {
            return vec![end];
        }
        let mut ends = code::run_trap(shell, "EXIT", end);
        for end in &mut ends {
            let traps = &mut Rc::make_mut(&mut end.definitions).traps;
            traps.remove("EXIT");
            traps.extend(outer.map(|source| ("EXIT".to_owned(), source.clone())));
        }
        ends
    })
}

/// What `$_` is after a command.
fn last_argument(fields: &Fields, is_zsh: bool) -> TextBuf {
    // Zsh keeps what the last command inside has left, and a glob as it is written.
    let runs_more = is_zsh && fields.words.iter().take(2).any(|it| it.is_one_of(&["eval", "source", "."]));
    if runs_more
        || fields.globbed == fields.words.len() && is_zsh
        || fields.loose_from.is_some()
        || !fields.bindings.is_empty()
        || fields.words.first().is_some_and(|name| name == "unset")
    {
        return Text::ANY.into();
    }
    fields.words.last().cloned().unwrap_or_default()
}

/// Whether a variable that was assigned in front of a command keeps its value: a change of directory has
/// set it, or the command has exported it for good.
fn outlasts(variable: &str, words: &[TextBuf], end: &State) -> bool {
    let mut words = words.iter().map(|word| word.known().unwrap_or_default()).peekable();
    if end.options.posix && words.peek().is_some_and(|name| SPECIAL_BUILTINS.contains(name)) {
        return true;
    }
    let is_before_name = |word: &&str| matches!(*word, "command" | "builtin") || word.starts_with('-');
    let is_called = !words.peek().is_some_and(is_before_name);
    match words.find(|word| !is_before_name(word)).unwrap_or_default() {
        _ if end.is_zsh() => false,
        name @ ("cd" | "pushd" | "popd") => {
            end.status == Status::SUCCESS
                && variable.ends_with("PWD")
                && !(is_called && end.definitions.functions.contains_key(name))
        }
        "eval" | "source" | "." => false,
        _ => end.variables.own(variable).is_some_and(|it| it.attributes.lifetime == Lifetime::Kept),
    }
}
