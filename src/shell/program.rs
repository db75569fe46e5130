//! Runs a program by what the table says of it.

use std::ops::Range;
use std::sync::Arc;

use super::Shell;
use super::code::{Code, NewShell, interpreter, is_shell_script};
use super::expand::Fields;
use super::record::{Line, plain_use};
use super::state::{Input, State, States, Status};
use super::variables::{Array, Variable, Variables};
use crate::analysis::Directory;
use crate::commands::{self, Call, Inner, Meaning, Role, Run, Script};
use crate::path::{self, Change, Kind, Last, base_name};
use crate::unknown::{self, ANY};
use crate::unresolved::Cause;

/// Scripts in these places belong to installed programs, which the table speaks for.
const SYSTEM_DIRECTORIES: [&str; 6] = ["/bin/", "/sbin/", "/usr/", "/opt/", "/nix/", "/snap/"];

impl Shell<'_> {
    pub(super) fn program(&mut self, line: &Line, invocation: usize, mut state: State) -> States {
        let Some(name) = line.fields.words.first() else { return vec![state] };
        if unknown::first_listing(name).is_some()
            && let Some(chosen) = self.choose_name(name)
        {
            let words = line.fields.words.iter().map(|word| chosen.put_into(word)).collect();
            return self.run_inner_program(line, words, None, invocation, state);
        }
        if !unknown::is_known(base_name(name)) {
            self.unresolved(Cause::Program);
        }
        self.recorder.programs_run = true;
        let scripts = self.run_if_script(line, invocation, &state);
        let meaning = self.describe(&line.fields.words, state.input.as_ref().map(Input::rest), &state);
        let Meaning { directory, files, changes, inner, output, passes_status } = meaning;
        let directories =
            directory.map_or(vec![state.directory.clone()], |to| self.entered(&state.directory, &to));
        for directory in &directories {
            self.record_arguments(line, invocation, directory, files.iter().cloned());
            for (path, change) in &changes {
                let surely = self.surely_happens(&line.fields.words, directory, path, change, &state);
                self.change(&directory.real, path, change.clone(), surely, &mut state);
            }
        }
        if !scripts.is_empty() {
            return scripts;
        }
        state.print(output.as_deref().unwrap_or(&ANY.to_string()));
        let mut states = vec![state];
        for command in &inner {
            states = self
                .each(states, |shell, state| shell.inner(line, invocation, command, passes_status, &state));
        }
        let name = base_name(name);
        for state in &mut states {
            if !passes_status || inner.is_empty() {
                state.status = if matches!(name, "echo" | "true") { Status::SUCCESS } else { Status::Either };
            }
            // These can stop in the middle of their input, and leave the rest to the next command.
            if state.input.is_some()
                && files.iter().all(|file| file.role != Role::Read)
                && matches!(name, "head" | "dd")
            {
                state.input = Some(Input::new(ANY));
            }
        }
        states
    }

    pub(super) fn describe(&self, words: &[String], input: Option<&str>, state: &State) -> Meaning {
        let variable = |name: &str| {
            let variable = self.variable(name, state);
            let is_set = variable.attributes.exported
                && (!variable.may_be_unset || state.variables.own(name).is_some());
            variable.scalar().filter(|_| is_set)
        };
        let (directory, view) = (&state.directory.real, self.disk.now());
        let wants_output = state.output.is_some();
        commands::describe(&Call { words, input, directory, view, variable: &variable, wants_output })
    }

    fn surely_happens(
        &self,
        words: &[String],
        directory: &Directory,
        path: &str,
        change: &Change,
        state: &State,
    ) -> bool {
        match change {
            Change::Directory => {
                let with_parents =
                    commands::form(words).options.iter().any(|option| option.name == "--parents");
                let can_fail_late =
                    words.first().is_some_and(|name| !matches!(base_name(name), "mkdir" | "mktemp"));
                !can_fail_late && self.can_make(&directory.real, path, with_parents, state)
            }
            Change::Written(_) | Change::Appended(_) => self.can_make(&directory.real, path, false, state),
            _ => false,
        }
    }

    /// Where a program is after it has changed directory.
    fn entered(&mut self, from: &Directory, to: &str) -> Vec<Arc<Directory>> {
        let to = self.pin(to.to_owned());
        let view = self.disk.now();
        let reals = view.resolve(&from.real, &view.anchored(&to), Last::Follow).into_iter();
        reals.map(|real| Arc::new(Directory { logical: real.clone(), real })).collect()
    }

    /// Follows a program that is a local script. Returns no state for any other.
    fn run_if_script(&mut self, line: &Line, invocation: usize, state: &State) -> States {
        let Some(path) = line.fields.words.first().and_then(|name| self.locate(name, state)) else {
            return States::new();
        };
        let span = line.fields.spans.first().unwrap_or(&line.span);
        self.record_file(&state.directory, plain_use(&path, None, Role::Read), span, Some(invocation));
        let codes = self.code_in(&path, is_shell_script, state).into_iter();
        let (codes, others): (Vec<Code>, _) = codes.partition(|code| is_shell_script(&code.text));
        for Code { text, .. } in &others {
            let words = [interpreter(text).unwrap_or_default().to_owned()];
            for file in self.describe(&words, Some(text), state).files {
                self.record_file(
                    &state.directory,
                    commands::FileUse { word: None, ..file },
                    span,
                    Some(invocation),
                );
            }
        }
        if codes.is_empty() {
            return States::new();
        }
        let (script, arguments) = (&Script::File(path.clone()), line.fields.array_from(1));
        let ends = self.scoped(|shell| {
            shell.scope.outer = Some(invocation);
            shell.new_shell(
                &NewShell { script, codes: Some(&codes), name: &path, arguments, options: &[] },
                state,
            )
        });
        // The file may not be executable.
        let refused = state.clone().ending(Status::Failure);
        ends.into_iter().map(|end| state.after_child(end)).chain([refused]).collect()
    }

    /// The path of a local program: one that is named by path, or found in a `PATH` that the text has set.
    pub(super) fn locate(&self, name: &str, state: &State) -> Option<String> {
        let is_local = |path: &String| {
            self.context.workspace.path.leads_to(path).is_some()
                || !SYSTEM_DIRECTORIES.iter().any(|directory| path.starts_with(directory))
        };
        if name.contains('/') {
            return Some(name.to_owned()).filter(is_local);
        }
        let search = state.variables.own("PATH")?.scalar()?;
        let paths = search.split(':').filter(|directory| unknown::is_known(directory));
        let mut paths = paths.map(|directory| path::join(directory, name)).filter(is_local);
        paths.find(|path| self.kind(&state.directory.real, path, state) != Kind::Missing)
    }

    fn inner(
        &mut self,
        line: &Line,
        invocation: usize,
        inner: &Inner,
        is_sure: bool,
        state: &State,
    ) -> States {
        let ends = self.each_way(state, |shell, mut start| {
            let mut inner = inner.clone();
            if let Some(name) = inner.directory.as_ref().and_then(|directory| shell.choose_name(directory)) {
                texts_of(&mut inner).for_each(|text| *text = name.put_into(text));
            }
            if inner.clears_environment {
                start.variables = Variables::empty();
            }
            for (name, value) in &inner.environment {
                start.variables.insert(
                    name,
                    value.as_ref().map_or(Variable::default(), |text| Variable::text(text).exported()),
                );
            }
            start.input = start.input.filter(|_| inner.inherits_input);
            let directories = match &inner.directory {
                Some(to) => shell.entered(&state.directory, to),
                None => vec![state.directory.clone()],
            };
            let starts = directories.into_iter().map(|directory| State { directory, ..start.clone() });
            starts.flat_map(|start| shell.run_inner(line, invocation, &inner.run, start)).collect()
        });
        // What runs any number of times, or not at all, leaves nothing certain.
        let after = |end: State| match &end.output {
            _ if is_sure => State { input: state.input.clone(), ..state.after_child(end) },
            Some(text) if end.output != state.output && unknown::is_known(text) => {
                State { output: Some(String::from(ANY).into()), ..state.clone() }
            }
            _ => State { output: end.output, ..state.clone() },
        };
        if ends.is_empty() {
            vec![state.clone().ending(Status::Either)]
        } else {
            ends.into_iter().map(after).collect()
        }
    }

    fn run_inner(&mut self, line: &Line, invocation: usize, run: &Run, state: State) -> States {
        let (script, arguments, options, zsh) = match run {
            Run::Program { words, spelled_by } => {
                return self.run_inner_program(line, words.clone(), spelled_by.clone(), invocation, state);
            }
            Run::Shell { script, arguments, options, zsh } => (script, arguments, options, *zsh),
        };
        let mut options = options.clone();
        options.extend(["lastpipe", "globstar"].map(str::to_owned).into_iter().filter(|_| zsh));
        if let Script::File(path) = script {
            self.record_file(
                &state.directory,
                plain_use(path, None, Role::Read),
                &line.span,
                Some(invocation),
            );
        }
        let name = arguments.first().map_or("bash", String::as_str);
        let rest = arguments.get(1..).unwrap_or_default();
        let loose = line.fields.loose_from.is_some() || rest.iter().any(|word| word.contains(ANY));
        let arguments = Array::new(rest.iter().cloned(), loose);
        self.scoped(|shell| {
            shell.scope.outer = Some(invocation);
            shell.new_shell(&NewShell { script, codes: None, name, arguments, options: &options }, &state)
        })
    }

    fn run_inner_program(
        &mut self,
        line: &Line,
        words: Vec<String>,
        spelled_by: Option<Range<usize>>,
        outer: usize,
        state: State,
    ) -> States {
        let inner = self.inner_line(line, words, spelled_by);
        self.wrapped(outer, state, |shell, state| {
            let invocation = shell.record_invocation(&inner, &state.directory, false);
            shell.program(&inner, invocation, state)
        })
    }

    /// Runs the command inside a wrapper.
    pub(super) fn wrapped(
        &mut self,
        outer: usize,
        state: State,
        run: impl FnOnce(&mut Self, State) -> States,
    ) -> States {
        self.scoped(|shell| {
            shell.scope.outer = Some(outer);
            if !shell.descend() || shell.allowed(usize::MAX) < shell.scope.span.len() {
                return vec![state.ending(Status::Either)];
            }
            run(shell, state)
        })
    }

    /// The command that `line` runs. Its authored spelling is the part of the line that spells it.
    pub(super) fn inner_line(
        &self,
        line: &Line,
        words: Vec<String>,
        spelled_by: Option<Range<usize>>,
    ) -> Line {
        let spans = &line.fields.spans;
        let starts_a_word =
            |range: &Range<usize>| range.start == 0 || spans.get(range.start - 1) != spans.get(range.start);
        let spelled =
            spelled_by.clone().filter(starts_a_word).and_then(|range| spans.get(range)).unwrap_or_default();
        let (text, span) = match (spelled.first(), spelled.last()) {
            (Some(first), Some(last)) => {
                (self.scope.source.slice(&(first.start..last.end)).into(), first.start..last.end)
            }
            _ => (shell_words::join(&words).into(), line.span.clone()),
        };
        let skipped = spelled_by.map_or(0, |range| range.start);
        let mut fields = Fields::of(words, &span);
        fields.spans.iter_mut().zip(spelled).for_each(|(span, spelled)| span.clone_from(spelled));
        fields.loose_from = line.fields.loose_from.map(|loose| loose.saturating_sub(skipped));
        Line { text, span, fields }
    }
}

fn texts_of(inner: &mut Inner) -> impl Iterator<Item = &mut String> {
    let (script, words) = match &mut inner.run {
        Run::Program { words, .. } => (None, words),
        Run::Shell { script: Script::Text(text) | Script::File(text), arguments, .. } => {
            (Some(text), arguments)
        }
        Run::Shell { arguments, .. } => (None, arguments),
    };
    inner.directory.iter_mut().chain(script).chain(words)
}
