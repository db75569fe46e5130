//! Simple commands: expansion, then a function, a builtin or a program.

use std::rc::Rc;

use super::Shell;
use super::assign::Binding;
use super::builtins;
use super::expand::{self, Fields};
use super::record::Line;
use super::redirect::Streams;
use super::state::{Function, Jump, State, States, Status};
use super::variables::{Array, Attributes, Lifetime, Shadowed, Variable};
use crate::syntax::{Argument, Assignment, Part, Redirect};

impl Shell<'_> {
    pub(super) fn simple(
        &mut self,
        assignments: &[Assignment],
        arguments: &[Argument],
        redirects: &[Redirect],
        state: State,
    ) -> States {
        if !state.definitions.traps.contains_key("DEBUG") {
            return self.expand_and_run(assignments, arguments, redirects, state);
        }
        let states = self.trap("DEBUG", state);
        self.each(states, |shell, state| {
            shell.each_way(&state, |shell, state| {
                shell.expand_and_run(assignments, arguments, redirects, state)
            })
        })
    }

    fn expand_and_run(
        &mut self,
        assignments: &[Assignment],
        arguments: &[Argument],
        redirects: &[Redirect],
        mut state: State,
    ) -> States {
        let mut ends = self.as_alias(arguments, &state);
        self.substituted = None;
        let fields = self.arguments(arguments, &mut state);
        let span = self.scope.span.clone();
        let line = Line { text: self.scope.source.slice(&span).into(), span, fields };
        if line.fields.words.is_empty() {
            ends.extend(self.without_command(&line, assignments, redirects, state));
            return ends;
        }
        let streams = self.streams(redirects, &mut state);
        let shadowed: Vec<_> =
            assignments.iter().map(|assignment| self.assign_for_now(assignment, &mut state)).collect();
        for mut end in self.run_line(&line, &streams, true, state) {
            let is_undone = |(name, _): &&Shadowed| !outlasts(name, &line.fields.words, &end);
            let undone: Vec<_> = shadowed.iter().rev().filter(is_undone).cloned().collect();
            undone.into_iter().for_each(|old| end.variables.restore(old));
            if let Some(last) = line.fields.words.last().filter(|_| self.tracks_last_argument) {
                end.variables.insert("_", Variable::text(last));
            }
            ends.push(end);
        }
        ends
    }

    fn arguments(&mut self, arguments: &[Argument], state: &mut State) -> Fields {
        let mut fields = Fields::default();
        for argument in arguments {
            match argument {
                Argument::Word(word) => self.expand(word, state, &mut fields),
                Argument::Assignment(assignment) => {
                    if let Some(word) = expand::with_braces(assignment) {
                        self.expand(&word, state, &mut fields);
                        continue;
                    }
                    let binding = self.binding(assignment, state);
                    fields.push(binding.to_word(), &assignment.span);
                    fields.bindings.push((fields.words.len() - 1, binding));
                }
            }
        }
        fields
    }

    /// What the command does if its name is an alias by now. Bash decides that a line at a time, so the
    /// caller follows the plain command as well.
    fn as_alias(&mut self, arguments: &[Argument], state: &State) -> States {
        let Some(Argument::Word(word)) = arguments.first().filter(|_| state.options.expand_aliases) else {
            return States::new();
        };
        let [Part::Bare(name)] = &*word.parts else { return States::new() };
        let Some(value) = state.definitions.aliases.get(name) else { return States::new() };
        let (source, span) = (self.scope.source.clone(), self.scope.span.clone());
        let text =
            [source.slice(&(span.start..word.span.start)), value, source.slice(&(word.span.end..span.end))];
        let mut inside = state.clone();
        Rc::make_mut(&mut inside.definitions).aliases.remove(name);
        let mut ends = self.evaluate(&text.concat(), inside);
        for end in &mut ends {
            Rc::make_mut(&mut end.definitions).aliases.entry(name.clone()).or_insert(value.clone());
        }
        ends
    }

    fn without_command(
        &mut self,
        line: &Line,
        assignments: &[Assignment],
        redirects: &[Redirect],
        mut state: State,
    ) -> States {
        let mut assigned = true;
        for assignment in assignments {
            let binding = self.binding(assignment, &mut state);
            assigned &= self.assign(binding, &mut state);
        }
        let streams = self.streams(redirects, &mut state);
        let status = if assigned { self.substituted.unwrap_or(Status::SUCCESS) } else { Status::ERROR };
        let invocation = streams.opens_files().then(|| self.record_invocation(line, &state.directory, false));
        self.with_streams(&streams, invocation, true, state, |shell, mut state| {
            // `$(< file)` is the file's text.
            if let Some(path) = streams.first_path().filter(|_| state.output.is_some() && !streams.writes()) {
                let text = shell.read_value(path, &state);
                state.print(&text);
            }
            vec![state.ending(status)]
        })
    }

    /// An assignment in front of a command, which is exported to it and undone after it.
    fn assign_for_now(&mut self, assignment: &Assignment, state: &mut State) -> Shadowed {
        let binding = self.binding(assignment, state);
        let old = self.variable(&assignment.name, state);
        let (readonly, lifetime) = (old.attributes.readonly, Lifetime::Temporary);
        let attributes = Attributes { exported: true, readonly, lifetime, ..Attributes::default() };
        let shadowed =
            state.variables.insert(&assignment.name, Variable { attributes, ..Variable::clone(&old) });
        self.assign(Binding { target: assignment.name.clone(), ..binding }, state);
        shadowed
    }

    /// Records an expanded command and runs it.
    pub(super) fn run_line(
        &mut self,
        line: &Line,
        streams: &Streams,
        with_functions: bool,
        state: State,
    ) -> States {
        let Some(name) = line.fields.words.first().filter(|_| state.jump.is_none()) else {
            return vec![state];
        };
        let function = state.definitions.functions.get(name).filter(|_| with_functions).cloned();
        let builtin = builtins::find(name);
        let is_free = function.is_some() || matches!(name.as_str(), "cd" | "pushd" | "popd");
        let invocation = self.record_invocation(line, &state.directory, is_free && !streams.writes());
        let in_shell = function.is_some() || builtin.is_some() || name == "echo";
        let mut ends = self.with_streams(streams, Some(invocation), in_shell, state, |shell, state| {
            match (&function, builtin) {
                (Some(function), _) => shell.call_function(function, line.fields.array_from(1), state),
                (None, Some(builtin)) => builtins::Call { line, invocation }.run(builtin, shell, state),
                (None, None) => shell.program(line, invocation, state),
            }
        });
        if *line.fields.words == ["exec"] {
            ends.iter_mut().for_each(|end| self.keep(streams, end));
        }
        ends
    }

    pub(super) fn call_function(&mut self, function: &Function, arguments: Array, state: State) -> States {
        if self.is_exhausted() {
            return vec![state.ending(Status::Either)];
        }
        let start = State { arguments: Rc::new(arguments), locals: Some(Rc::default()), ..state.clone() };
        let mut ends = self.within(&function.source, &start, |shell| {
            (shell.scope.loops, shell.scope.may_return) = (0, true);
            shell.command(&function.body, start.clone())
        });
        for end in &mut ends {
            end.jump = end.jump.filter(|jump| *jump != Jump::Return);
        }
        let mut ends = self.each(ends, |shell, end| shell.trap("RETURN", end));
        for end in &mut ends {
            let locals = std::mem::replace(&mut end.locals, state.locals.clone());
            // An exit trap still sees the locals of the function that exits.
            for shadowed in
                locals.iter().flat_map(|locals| locals.iter().rev()).filter(|_| end.jump.is_none())
            {
                end.variables.restore(shadowed.clone());
            }
            end.arguments = state.arguments.clone();
        }
        ends
    }
}

/// Whether a variable that was assigned in front of a command keeps its value: a change of directory has
/// set it, or the command has exported it for good.
fn outlasts(variable: &str, words: &[String], end: &State) -> bool {
    let is_before_name = |word: &&str| matches!(*word, "command" | "builtin") || word.starts_with('-');
    match words.iter().map(String::as_str).find(|word| !is_before_name(word)).unwrap_or_default() {
        "cd" | "pushd" | "popd" => end.status == Status::SUCCESS && variable.ends_with("PWD"),
        "eval" | "source" | "." => false,
        _ => end.variables.own(variable).is_some_and(|it| it.attributes.lifetime == Lifetime::Kept),
    }
}
