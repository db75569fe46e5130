//! Redirections: the files that they open, and where standard input and output then lead.

use std::rc::Rc;

use super::Shell;
use super::expand::Fields;
use super::record::{Line, plain_use};
use super::state::{Input, State, States, Status};
use crate::effects::{Role, Span};
use crate::fs::{self, AbsPath, Change, Kind, is_stream};
use crate::syntax::{Descriptor, Redirect, RedirectOperator as Operator};
use crate::text::unknown::{self, ANY, NUMBER};

/// The redirections of one command, with their words expanded.
#[derive(Default)]
pub(super) struct Streams {
    files: Vec<(String, Role, Span)>,
    input: Option<Input>,
    output: Option<Sink>,
    /// Whether standard error goes where the output goes, if that changes.
    errors_join_output: Option<bool>,
    /// Another descriptor leads to the output as well.
    output_is_shared: bool,
    /// A descriptor is used that may not be open.
    may_be_closed: bool,
}

enum Sink {
    Elsewhere,
    File { path: String, appends: bool },
}

impl Streams {
    pub fn writes(&self) -> bool {
        self.files.iter().any(|(_, role, _)| *role == Role::Edit)
    }

    pub fn opens_files(&self) -> bool {
        !self.files.is_empty()
    }

    pub fn first_path(&self) -> Option<&str> {
        self.files.first().map(|(path, ..)| path.as_str())
    }
}

impl Shell<'_> {
    /// Runs a compound command with its redirections.
    pub(super) fn redirected(
        &mut self,
        redirects: &[Redirect],
        mut state: State,
        run: impl FnOnce(&mut Self, State) -> States,
    ) -> States {
        if redirects.is_empty() {
            return run(self, state);
        }
        let streams = self.streams(redirects, &mut state);
        let (directory, commands_before) = (state.directory.clone(), self.recorder.commands_run);
        let ends = self.with_streams(&streams, None, true, state, run);
        // Around nothing that needs an allow, a write is as good as a bare `> file`.
        if let (true, [first, ..], [.., last]) = (streams.writes(), redirects, redirects)
            && self.recorder.commands_run == commands_before
        {
            let span = first.span.start..last.span.end;
            let line = Line { text: self.scope.source.slice(&span).into(), span, fields: Fields::default() };
            self.record_invocation(&line, &directory, false);
        }
        ends
    }

    pub(super) fn streams(&mut self, redirects: &[Redirect], state: &mut State) -> Streams {
        let mut streams = Streams::default();
        for redirect in redirects {
            let reads = matches!(
                redirect.operator,
                Operator::Read
                    | Operator::ReadWrite
                    | Operator::DuplicateInput
                    | Operator::HereDocument
                    | Operator::HereString
            );
            let descriptor = match &redirect.descriptor {
                Descriptor::Default => u32::from(!reads),
                Descriptor::Number(number) => *number,
                Descriptor::Variable(name) => {
                    self.set_variable(name, NUMBER.into(), state);
                    u32::MAX
                }
            };
            if matches!(redirect.operator, Operator::HereDocument | Operator::HereString) {
                let mut text = self.text(&redirect.target, state);
                text.extend((redirect.operator == Operator::HereString).then_some('\n'));
                streams.input = (descriptor == 0).then(|| Input::new(text)).or(streams.input);
                continue;
            }
            let mut fields = Fields::single();
            self.expand(&redirect.target, state, &mut fields);
            for target in fields.words {
                self.open(redirect, descriptor, target, &mut streams, state);
            }
        }
        streams
    }

    fn open(
        &mut self,
        redirect: &Redirect,
        descriptor: u32,
        target: String,
        streams: &mut Streams,
        state: &State,
    ) {
        let operator = redirect.operator;
        let is_descriptor = target.chars().all(|c| c.is_ascii_digit() || c == '-' || c == NUMBER);
        let duplicated = match (operator, target.as_str()) {
            (Operator::DuplicateInput, _) => Some(target.as_str()),
            (Operator::DuplicateOutput, _) if is_descriptor => Some(target.as_str()),
            (_, "/dev/stdin" | "/dev/fd/0") => Some("0"),
            (_, "/dev/stdout" | "/dev/fd/1") => Some("1"),
            (_, "/dev/stderr" | "/dev/fd/2") => Some("2"),
            _ => None,
        };
        let joined = streams.errors_join_output.unwrap_or(state.options.errors_join_output);
        streams.may_be_closed |= duplicated.is_some_and(|other| !matches!(other, "0" | "1" | "2"));
        match (descriptor, duplicated) {
            (0, Some("0")) | (1, Some("1")) => {}
            (0, Some(_)) => streams.input = Some(Input::new(ANY)),
            (1, Some("2")) if joined => {}
            (1, Some(_)) => streams.output = Some(Sink::Elsewhere),
            (2, Some(other)) => streams.errors_join_output = Some(other == "1"),
            (_, Some(other)) => streams.output_is_shared |= other == "1",
            (_, None) => self.open_file(redirect, descriptor, target, streams, state),
        }
    }

    fn open_file(
        &mut self,
        redirect: &Redirect,
        descriptor: u32,
        path: String,
        streams: &mut Streams,
        state: &State,
    ) {
        let operator = redirect.operator;
        let reads = matches!(operator, Operator::Read | Operator::ReadWrite);
        // A high descriptor may lead to a file that was opened for another use.
        let is_file = !is_stream(&path) || path.starts_with("/dev/fd/");
        let from = &state.directory.real;
        if reads && (descriptor > 2 || self.kind(from, &path, state) == Kind::Directory) {
            self.disk.record(
                &AbsPath::root().join(&format!("dev/fd/{descriptor}")),
                Change::Link(fs::join(from, &path)),
            );
        }
        for (role, applies) in [(Role::Read, reads), (Role::Edit, operator != Operator::Read)] {
            if applies && is_file {
                streams.files.push((path.clone(), role, redirect.span.clone()));
            }
        }
        match descriptor {
            0 => {
                let file = unknown::is_known(&path).then(|| fs::join(&state.directory.real, &path).into());
                streams.input = Some(Input { file, ..Input::new(self.read_value(&path, state)) });
            }
            1 if is_file => {
                let appends = matches!(operator, Operator::Append | Operator::AppendBoth);
                streams.output = Some(Sink::File { path, appends });
            }
            1 => streams.output = Some(Sink::Elsewhere),
            2 => streams.errors_join_output = Some(false),
            _ => {}
        }
    }

    /// Opens the files, runs `run`, and puts the streams back. `in_shell` tells that it matters whether
    /// the command is skipped because a file cannot be opened.
    pub(super) fn with_streams(
        &mut self,
        streams: &Streams,
        invocation: Option<usize>,
        in_shell: bool,
        mut state: State,
        run: impl FnOnce(&mut Self, State) -> States,
    ) -> States {
        let before = state.clone();
        for (path, role, span) in &streams.files {
            self.record_file(&state.directory, plain_use(path, None, *role), span, invocation);
        }
        let may_fail = in_shell
            && (streams.may_be_closed
                || !streams.files.iter().all(|(path, role, _)| self.can_open(path, *role, &state)));
        let from = &before.directory.real;
        let written = if let Some(Sink::File { path, .. }) = &streams.output { Some(path) } else { None };
        for (path, ..) in
            streams.files.iter().filter(|(path, role, _)| *role == Role::Edit && Some(path) != written)
        {
            self.change(from, path, Change::Written(ANY.to_string().into()), false, &mut state);
        }
        // A new file is there, and empty, while the command runs.
        if let Some(path) = written.filter(|path| in_shell && self.kind(from, path, &state) == Kind::Missing)
        {
            self.change(from, path, Change::Written("".into()), false, &mut state);
        }
        state.input = streams.input.clone().or(state.input);
        if let Some(sink) = &streams.output {
            state.output = matches!(sink, Sink::File { .. }).then(Rc::default);
            state.options.errors_join_output = false;
        }
        state.options.errors_join_output =
            streams.errors_join_output.unwrap_or(state.options.errors_join_output);
        let mut ends = if state.jump.is_none() { run(self, state) } else { vec![state] };
        for end in &mut ends {
            self.close(streams, from, &before, end);
        }
        ends.extend(may_fail.then(|| before.ending(Status::ERROR)));
        ends
    }

    /// Makes redirections the shell's own, as `exec` does. What is then printed is not followed.
    pub(super) fn keep(&self, streams: &Streams, state: &mut State) {
        state.input = streams.input.clone().or(state.input.take());
        if let Some(Sink::File { path, .. }) = &streams.output {
            self.change(
                &state.directory.real.clone(),
                path,
                Change::Written(ANY.to_string().into()),
                false,
                state,
            );
        }
        if streams.output.is_some() || streams.output_is_shared {
            state.print(&ANY.to_string());
        }
    }

    fn close(&self, streams: &Streams, from: &AbsPath, before: &State, end: &mut State) {
        if streams.input.is_some() {
            end.input = before.input.clone();
        }
        if streams.output_is_shared {
            end.print(&ANY.to_string());
        }
        end.options.errors_join_output = before.options.errors_join_output;
        let Some(sink) = &streams.output else { return };
        let printed = std::mem::replace(&mut end.output, before.output.clone());
        if let (Sink::File { path, appends }, Some(text)) = (sink, printed) {
            let text = text.as_str().into();
            let change = if *appends { Change::Appended(text) } else { Change::Written(text) };
            self.change(from, path, change, unknown::is_known(path) && !before.options.noclobber, end);
        }
    }

    fn can_open(&self, path: &str, role: Role, state: &State) -> bool {
        let from = &state.directory.real;
        match self.kind(from, path, state) {
            _ if is_stream(path) => self.scope.pipes > 0,
            Kind::File => role == Role::Read || !state.options.noclobber,
            Kind::Directory => false,
            _ => role == Role::Edit && self.can_make(from, path, false, state),
        }
    }
}
