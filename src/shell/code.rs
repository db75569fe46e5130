//! Code that a command runs: `eval`, traps, scripts and nested shells.

use std::rc::Rc;
use std::sync::Arc;

use super::files::Contents;
use super::flows::{Route, script_on_disk};
use super::options::Switched;
use super::source::Source;
use super::state::{Definitions, Input, Jump, State, States, Status};
use super::value::{Array, Variable};
use super::variables::Variables;
use super::{Scope, Shell, lists, program, synonyms};
use crate::effects::opaque::Opaque;
use crate::effects::{Cause, Directory, Role};
use crate::fs::{AbsPath, Kind, Last};
use crate::limits::Limit;
use crate::programs::Script;
use crate::text::{Text, TextBuf};
use crate::{Dialect, syntax};

/// Bytes of code that cost one step to parse, and to copy.
const PARSED_BYTES: usize = 64;
const COPIED_BYTES: usize = 4_096;

/// A script's text, and whether it was on disk before the command.
pub(super) struct Code {
    pub text: TextBuf,
    pub from_disk: bool,
}

/// Something runs that may do anything. The state stays a possibility too, so that a deny in the
/// rest of the text is still found.
pub(super) fn run_anything(shell: &mut Shell, cause: Cause, mut state: State) -> States {
    shell.unresolved(cause);
    if cause == Cause::Code {
        synonyms::note_unknown_code(shell);
    }
    state.print(Text::ANY);
    state.status = Status::Either;
    if shell.scope.source.from_disk {
        return vec![state];
    }
    let anywhere = AbsPath::unknown();
    let forgotten = State {
        directory: Arc::new(Directory::physical(anywhere)),
        variables: Variables::forgotten(),
        arguments: Rc::new(Array::of_any(Text::ANY)),
        ..state.clone()
    };
    vec![state, forgotten]
}

/// Runs `run` on another text. A script on disk has a budget of its own, and past it is out of sight.
pub(super) fn within<'a>(
    shell: &mut Shell<'a>,
    (source, is_script): (&Rc<Source>, bool),
    state: &State,
    run: impl FnOnce(&mut Shell<'a>) -> States,
) -> States {
    let run = |shell: &mut Shell<'a>| {
        shell.scoped(|shell| {
            (shell.scope.source, shell.scope.span) = (source.clone(), 0..source.text.len());
            run(shell)
        })
    };
    if !source.from_disk || shell.scope.source.from_disk && !is_script {
        return run(shell);
    }
    if shell.budget.is_spent() {
        shell.give_up(Limit::Steps);
        return vec![state.clone().ending(Status::Either)];
    }
    let outer = shell.budget.start_script();
    let mut ends = run(shell);
    if shell.budget.end_script(outer) || ends.is_empty() {
        ends.push(state.clone().ending(Status::Either));
    }
    ends
}

/// Runs text in the current shell.
pub(super) fn evaluate(shell: &mut Shell, text: &Text, state: State) -> States {
    let text = shell.choices.pin(text, shell.disk);
    run_code(shell, &Code { text, from_disk: false }, state)
}

pub(super) fn run_code(shell: &mut Shell, code: &Code, state: State) -> States {
    let source = shell.scope.source.nested(&code.text, &shell.scope.span, code.from_disk);
    run_source(shell, &source, code.from_disk, state)
}

fn run_source(shell: &mut Shell, source: &Rc<Source>, is_script: bool, state: State) -> States {
    if shell.is_exhausted() {
        return vec![state.ending(Status::Either)];
    }
    let script = parsed(shell, &source.text, state.options.dialect);
    within(shell, (source, is_script), &state.clone(), |shell| {
        let mut states = vec![if script.is_empty() { state.ending(Status::SUCCESS) } else { state }];
        if Text::new(&source.text).may_be_code() && !source.from_disk {
            states = shell.each(states, |shell, state| run_anything(shell, Cause::Code, state));
        }
        lists::run_lines(shell, &script, states)
    })
}

fn parsed(shell: &mut Shell, text: &str, dialect: Dialect) -> Rc<syntax::List> {
    shell.budget.charge(text.len() / COPIED_BYTES);
    if let Some(script) = shell.parsed.get(&dialect).and_then(|parsed| parsed.get(text)) {
        return script.clone();
    }
    shell.budget.charge(syntax::readable(text).len() / PARSED_BYTES);
    shell.tracks_last_argument |= text.contains("$_") || text.contains("${_");
    let script = Rc::new(syntax::parse(text, dialect));
    shell.parsed.entry(dialect).or_default().insert(text.to_owned(), script.clone());
    script
}

/// Runs the trap on a signal, if there is one.
pub(super) fn run_trap(shell: &mut Shell, signal: &str, state: State) -> States {
    let Some(source) = state.definitions.traps.get(signal).filter(|_| !shell.scope.in_trap).cloned() else {
        return vec![state];
    };
    let status = state.status;
    // Whether a function inherits these depends on more than is followed.
    let may_skip = signal == "RETURN" || matches!(signal, "ERR" | "DEBUG") && shell.scope.function.is_some();
    let skipped = may_skip.then(|| state.clone());
    let mut ends = shell.scoped(|shell| {
        shell.scope.in_trap = true;
        run_source(shell, &source, false, state)
    });
    ends.extend(skipped);
    shell.each(ends, |_, end| vec![end.ending(status)])
}

/// Runs each trap on a signal that another process can send, and returns how they may end.
pub(super) fn interrupt(shell: &mut Shell, state: &State) -> States {
    let signals = state.definitions.traps.keys();
    let signals = signals.filter(|name| !matches!(name.as_str(), "EXIT" | "ERR" | "DEBUG" | "RETURN"));
    signals.flat_map(|signal| run_trap(shell, signal, state.clone())).collect()
}

/// Ends a shell. Its traps on signals could have run at any time, and are followed here.
pub(super) fn end_shell(shell: &mut Shell, mut states: States) -> States {
    states.iter_mut().for_each(|state| state.jump = None);
    if states.iter().all(|state| state.definitions.traps.is_empty()) {
        return states;
    }
    shell.each(states, |shell, state| {
        interrupt(shell, &state);
        run_trap(shell, "EXIT", state)
    })
}

/// The texts that a script file may have. `wanted` tells by its start whether a file on disk is one.
pub(super) fn code_in(shell: &mut Shell, path: &Text, wanted: fn(&str) -> bool, state: &State) -> Vec<Code> {
    if matches!(path.known(), Some("/dev/stdin" | "/dev/fd/0")) {
        let text = state.input.as_ref().map_or(Text::EMPTY, Input::rest).to_owned();
        return vec![Code { text, from_disk: false }];
    }
    let path = shell.choices.pin(path, shell.disk);
    let codes = shell.files(state).contents(&path).into_iter().filter_map(|contents| match contents {
        Contents::Written(text) => Some(Code { text, from_disk: false }),
        Contents::OnDisk(real) => {
            script_on_disk(&real, shell.disk.now(), wanted).map(|text| Code { text, from_disk: true })
        }
    });
    codes.collect()
}

/// Runs a file in the current shell. One that is missing is out of sight.
pub(super) fn source_file(shell: &mut Shell, path: &Text, state: State) -> States {
    let codes = code_in(shell, path, is_text, &state);
    run_script(shell, path, &codes, state)
}

fn run_script(shell: &mut Shell, path: &Text, codes: &[Code], mut state: State) -> States {
    let loaded = shell.tracer(&state, shell.scope.outer).sourced(path);
    if loaded.names.is_some() || codes.is_empty() && shell.files(&state).kind_here(path) == Kind::Unknown {
        loaded.apply(&mut state, false, shell.context);
    }
    if loaded.names.is_some() && path.is_stream() {
        shell.note(Some(Opaque::Project), &state);
        return vec![state.ending(Status::Either)];
    }
    shell.note_script(path, &state);
    if codes.is_empty() {
        // Anything may come out of a FIFO or a device.
        let is_special = path != "/dev/null" && shell.files(&state).kind_here(path) == Kind::Special;
        if is_special || path.starts_with("/dev/fd/") || path.base_name().may_leave() {
            return run_anything(shell, Cause::Code, state);
        }
        state.print(Text::ANY);
        return vec![state.ending(Status::Either)];
    }
    let depth = shell.scope.depth;
    if !state.is_zsh() {
        state.variables.hide("BASH_SOURCE", depth, Variable::text(path));
    }
    let mut ends = shell.scoped(|shell| {
        shell.scope.embedded = loaded.origins;
        if state.is_zsh() {
            shell.scope.name = path.into();
        }
        codes.iter().flat_map(|code| run_code(shell, code, state.clone())).collect::<States>()
    });
    for end in &mut ends {
        end.jump = end.jump.filter(|jump| *jump != Jump::Return);
        end.variables.uncover("BASH_SOURCE", depth);
    }
    ends
}

/// Starts a new shell from `parent`, and returns how it may end.
pub(super) fn new_shell(shell: &mut Shell, start: &NewShell, parent: &State) -> States {
    let mut state = State { input: parent.input.clone(), output: parent.output.clone(), ..inherited(parent) };
    state.arguments = Rc::new(start.arguments.clone());
    state.start_as(start.dialect);
    let own = |name| parent.variables.own(name).and_then(Variable::scalar);
    let (passed, first_file) = if state.is_zsh() {
        state.definitions = Rc::default();
        ([None, None], own("ZDOTDIR").map(|directory| directory.join_path(".zshenv")))
    } else {
        (["SHELLOPTS", "BASHOPTS"].map(own), own("BASH_ENV"))
    };
    let passed = passed.iter().flatten().flat_map(|names| names.split(':')).map(Text::known);
    for option in passed.chain(start.options.iter().map(|name| Text::new(name).known())) {
        if option.is_none_or(|option| state.options.set(option, true) == Switched::Unfollowed) {
            shell.unresolved(Cause::Code);
        }
    }
    // The way that the parent took may lead elsewhere by now.
    let Directory { logical, real } = &*state.directory;
    let is_stale = logical != real && shell.disk.now().resolve(real, logical, Last::Follow) != [real.clone()];
    let lost =
        is_stale.then(|| State { directory: Directory::physical(real.clone()).into(), ..state.clone() });
    // Dash inherits no functions.
    let bare = (state.options.may_be_dash && !state.definitions.functions.is_empty())
        .then(|| State { definitions: Rc::default(), ..state.clone() });
    shell.scoped(|shell| {
        shell.scope = Scope {
            // A new shell takes as much of the stack as three other levels.
            depth: shell.scope.depth + 2,
            name: start.name.into(),
            function: None,
            loops: 0,
            tested: false,
            may_be_tested: false,
            in_subshell: false,
            in_trap: false,
            may_return: false,
            ..shell.scope.clone()
        };
        let mut states: States = std::iter::once(state).chain(lost).chain(bare).collect();
        if let Some(file) = first_file {
            shell.record_path(&parent.directory, &file, Role::Read, &shell.scope.span.clone());
            states = shell.each(states, |shell, state| source_file(shell, &file, state));
        }
        let ends = shell.each(states, |shell, state| run_start(shell, start, state));
        end_shell(shell, ends)
    })
}

fn run_start(shell: &mut Shell, start: &NewShell, mut state: State) -> States {
    match (start.script, start.codes) {
        (Script::File(path), Some(codes)) => run_script(shell, path, codes, state),
        (Script::File(path), None) => {
            let is_missing = shell.files(&state).kind_here(path) == Kind::Missing;
            let found = program::locate(shell, path, &state).filter(|_| is_missing);
            source_file(shell, found.as_ref().unwrap_or(path), state)
        }
        (Script::Text(text), _) => evaluate(shell, text, state),
        (Script::StandardInput, _) => match state.input.replace(Input::new(Text::ANY)) {
            Some(Input { file: Some(path), at: 0, .. }) => source_file(shell, &path, state),
            input => {
                shell.scope.embedded = shell.flows.behind(&Route::Like(0)).scrambled();
                evaluate(shell, input.as_ref().map_or(Text::EMPTY, Input::rest), state)
            }
        },
    }
}

/// How a new shell starts.
pub(super) struct NewShell<'a> {
    pub dialect: Dialect,
    pub script: &'a Script,
    /// What the script file holds, if that was looked up already.
    pub codes: Option<&'a [Code]>,
    pub name: &'a Text,
    pub arguments: Array,
    pub options: &'a [String],
}

fn inherited(parent: &State) -> State {
    let functions = parent.definitions.functions.iter().filter(|(_, function)| function.exported);
    let functions = functions.map(|(name, function)| (name.clone(), function.clone())).collect();
    let (mut variables, mut directory) =
        (parent.variables.exported(parent.options.dialect), parent.directory.clone());
    // A shell believes the `PWD` that it inherits only if that is where it is.
    if variables.own("PWD").is_some_and(|pwd| pwd.scalar().as_deref() != Some(directory.logical.text())) {
        directory = Arc::new(Directory::physical(directory.real.clone()));
    }
    variables.settle("PWD", None);
    State {
        definitions: Rc::new(Definitions { functions, ..Definitions::default() }),
        past: parent.past.clone(),
        ..State::new(directory, variables)
    }
}

fn is_text(start: &str) -> bool {
    !start.contains('\0')
}
