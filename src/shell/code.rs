//! Code that a command runs: `eval`, traps, scripts and nested shells.

use std::rc::Rc;
use std::sync::Arc;

use super::contents::Contents;
use super::source::Source;
use super::state::{Definitions, Input, Jump, State, States, Status};
use super::variables::{Array, Variable, Variables};
use super::{Scope, Shell};
use crate::effects::{Cause, Directory, Role};
use crate::fs;
use crate::fs::{AbsPath, Kind, Last, base_name};
use crate::limits::{self, Limit};
use crate::programs::Script;
use crate::syntax;
use crate::text::unknown::{self, ANY, PATH};

/// A script's text, and whether it was on disk before the command.
pub(super) struct Code {
    pub text: String,
    pub from_disk: bool,
}

impl Shell<'_> {
    /// Something runs that may do anything. The state stays a possibility too, so that a deny in the
    /// rest of the text is still found.
    pub(super) fn anything(&mut self, cause: Cause, mut state: State) -> States {
        self.unresolved(cause);
        state.print(&ANY.to_string());
        state.status = Status::Either;
        if self.scope.source.from_disk {
            return vec![state];
        }
        let anywhere = AbsPath::root().join(&PATH.to_string());
        let forgotten = State {
            directory: Arc::new(Directory::physical(anywhere)),
            variables: Variables::forgotten(),
            arguments: Rc::new(Array::new([ANY.into()], true)),
            ..state.clone()
        };
        vec![state, forgotten]
    }

    /// Runs `run` on another text. A script on disk has a budget of its own, and past it is out of sight.
    pub(super) fn within(
        &mut self,
        source: &Rc<Source>,
        state: &State,
        run: impl FnOnce(&mut Self) -> States,
    ) -> States {
        let enters_disk = source.from_disk && !self.scope.source.from_disk;
        let before = self.budget;
        if enters_disk {
            self.budget.steps = before.steps.max(limits::STEPS - limits::SCRIPT_STEPS);
        }
        let first_step = self.budget.steps;
        let mut ends = self.scoped(|shell| {
            (shell.scope.source, shell.scope.span) = (source.clone(), 0..source.text.len());
            run(shell)
        });
        if enters_disk {
            if self.budget.exhausted || ends.is_empty() {
                ends.push(state.clone().ending(Status::Either));
            }
            self.budget = before.after(self.budget.steps - first_step);
        }
        ends
    }

    /// Runs text in the current shell.
    pub(super) fn evaluate(&mut self, text: &str, state: State) -> States {
        let text = self.pin(text.to_owned());
        self.run_code(&Code { text, from_disk: false }, state)
    }

    pub(super) fn run_code(&mut self, code: &Code, state: State) -> States {
        let source = self.scope.source.nested(&code.text, &self.scope.span, code.from_disk);
        self.run_source(&source, state)
    }

    fn run_source(&mut self, source: &Rc<Source>, state: State) -> States {
        if self.is_exhausted() {
            return vec![state.ending(Status::Either)];
        }
        self.within(source, &state.clone(), |shell| {
            if source.text.len() > limits::TEXT_BYTES {
                return shell.anything(Cause::Limit(Limit::Text), state);
            }
            // Parsing costs about as much as following a command for each few bytes.
            shell.budget.steps += source.text.len() / 64;
            shell.tracks_last_argument |= source.text.contains("$_");
            let script = syntax::parse(&source.text, shell.deadline);
            let mut states = vec![if script.is_empty() { state.ending(Status::SUCCESS) } else { state }];
            if source.text.contains(unknown::may_be_code) {
                states = shell.each(states, |shell, state| shell.anything(Cause::Code, state));
            }
            shell.list(&script, states)
        })
    }

    /// Runs the trap on a signal, if there is one.
    pub(super) fn trap(&mut self, signal: &str, state: State) -> States {
        let Some(source) = state.definitions.traps.get(signal).filter(|_| !self.scope.in_trap).cloned()
        else {
            return vec![state];
        };
        let status = state.status;
        let ends = self.scoped(|shell| {
            shell.scope.in_trap = true;
            shell.run_source(&source, state)
        });
        self.each(ends, |_, end| vec![end.ending(status)])
    }

    /// Ends a shell. Its traps on signals could have run at any time, and are followed here.
    pub(super) fn exit(&mut self, mut states: States) -> States {
        states.iter_mut().for_each(|state| state.jump = None);
        if states.iter().all(|state| state.definitions.traps.is_empty()) {
            return states;
        }
        self.each(states, |shell, state| {
            let signals = state
                .definitions
                .traps
                .keys()
                .filter(|name| !matches!(name.as_str(), "EXIT" | "ERR" | "DEBUG" | "RETURN"));
            signals.for_each(|signal| drop(shell.trap(signal, state.clone())));
            shell.trap("EXIT", state)
        })
    }

    /// The texts that a script file may have. `wanted` tells by its start whether a file on disk is one.
    pub(super) fn code_in(&mut self, path: &str, wanted: fn(&str) -> bool, state: &State) -> Vec<Code> {
        if matches!(path, "/dev/stdin" | "/dev/fd/0") {
            let text = state.input.as_ref().map_or("", Input::rest).to_owned();
            return vec![Code { text, from_disk: false }];
        }
        let path = self.pin(path.to_owned());
        let codes = self.contents(&path, state).into_iter().filter_map(|contents| match contents {
            Contents::Written(text) => Some(Code { text, from_disk: false }),
            Contents::OnDisk(real) => {
                self.disk.now().read(&real, wanted).map(|text| Code { text, from_disk: true })
            }
        });
        codes.collect()
    }

    /// Runs a file in the current shell. One that is missing is out of sight.
    pub(super) fn source(&mut self, path: &str, state: State) -> States {
        let codes = self.code_in(path, is_text, &state);
        self.run_script(path, &codes, state)
    }

    fn run_script(&mut self, path: &str, codes: &[Code], mut state: State) -> States {
        if codes.is_empty() {
            // Anything may come out of a FIFO or a device.
            let is_special =
                path != "/dev/null" && self.kind(&state.directory.real, path, &state) == Kind::Special;
            if is_special || path.starts_with("/dev/fd/") || base_name(path).contains(unknown::may_leave) {
                return self.anything(Cause::Code, state);
            }
            state.print(&ANY.to_string());
            return vec![state.ending(Status::Either)];
        }
        let shadowed = state.variables.insert("BASH_SOURCE", Variable::text(path));
        let mut ends = self.scoped(|shell| {
            codes.iter().flat_map(|code| shell.run_code(code, state.clone())).collect::<States>()
        });
        for end in &mut ends {
            end.jump = end.jump.filter(|jump| *jump != Jump::Return);
            end.variables.restore(shadowed.clone());
        }
        ends
    }

    /// Starts a new shell from `parent`, and returns how it may end.
    pub(super) fn new_shell(&mut self, start: &NewShell, parent: &State) -> States {
        let mut state =
            State { input: parent.input.clone(), output: parent.output.clone(), ..inherited(parent) };
        state.arguments = Rc::new(start.arguments.clone());
        let passed =
            ["SHELLOPTS", "BASHOPTS"].map(|name| parent.variables.own(name).and_then(Variable::scalar));
        for option in passed
            .iter()
            .flatten()
            .flat_map(|names| names.split(':'))
            .chain(start.options.iter().map(String::as_str))
        {
            state.options.set(option, true);
        }
        // The way that the parent took may lead elsewhere by now.
        let Directory { logical, real } = &*state.directory;
        let is_stale =
            logical != real && self.disk.now().resolve(real, logical, Last::Follow) != [real.clone()];
        let lost =
            is_stale.then(|| State { directory: Directory::physical(real.clone()).into(), ..state.clone() });
        self.scoped(|shell| {
            shell.scope = Scope {
                name: start.name.into(),
                loops: 0,
                tested: false,
                may_be_tested: false,
                in_trap: false,
                may_return: false,
                ..shell.scope.clone()
            };
            let mut states: States = std::iter::once(state).chain(lost).collect();
            if let Some(file) = parent.variables.own("BASH_ENV").and_then(Variable::scalar) {
                shell.record_path(&parent.directory, &file, Role::Read, &shell.scope.span.clone());
                states = shell.each(states, |shell, state| shell.source(&file, state));
            }
            let ends = shell.each(states, |shell, state| shell.run_start(start, state));
            shell.exit(ends)
        })
    }

    fn run_start(&mut self, start: &NewShell, mut state: State) -> States {
        match (start.script, start.codes) {
            (Script::File(path), Some(codes)) => self.run_script(path, codes, state),
            (Script::File(path), None) => self.source(path, state),
            (Script::Text(text), _) => self.evaluate(text, state),
            (Script::StandardInput, _) => match state.input.replace(Input::new(ANY)) {
                Some(Input { file: Some(path), at: 0, .. }) => self.source(&path, state),
                input => self.evaluate(input.as_ref().map_or("", Input::rest), state),
            },
        }
    }
}

/// How a new shell starts.
pub(super) struct NewShell<'a> {
    pub script: &'a Script,
    /// What the script file holds, if that was looked up already.
    pub codes: Option<&'a [Code]>,
    pub name: &'a str,
    pub arguments: Array,
    pub options: &'a [String],
}

fn inherited(parent: &State) -> State {
    let functions = parent.definitions.functions.iter().filter(|(_, function)| function.exported);
    let functions = functions.map(|(name, function)| (name.clone(), function.clone())).collect();
    let (mut variables, mut directory) = (parent.variables.exported(), parent.directory.clone());
    // A shell believes the `PWD` that it inherits only if that is where it is.
    if variables.own("PWD").is_some_and(|pwd| pwd.scalar().as_deref() != Some(&directory.logical)) {
        directory = Arc::new(Directory::physical(directory.real.clone()));
    }
    variables.restore(("PWD".into(), None));
    State {
        definitions: Rc::new(Definitions { functions, ..Definitions::default() }),
        certain: parent.certain.clone(),
        ..State::new(directory, variables)
    }
}

fn is_text(start: &str) -> bool {
    !start.contains('\0')
}

/// The program that a script's first line names, without its directory or `env`.
pub(super) fn interpreter(text: &str) -> Option<&str> {
    let words = text.strip_prefix("#!")?.lines().next()?.split_whitespace();
    words.map(fs::base_name).find(|word| *word != "env" && !word.starts_with('-') && !word.contains('='))
}

/// Whether a shell would run a file that starts like this.
pub(super) fn is_shell_script(start: &str) -> bool {
    is_text(start)
        && interpreter(start)
            .is_none_or(|name| matches!(name, "sh" | "bash" | "dash" | "ash" | "ksh" | "zsh"))
}
