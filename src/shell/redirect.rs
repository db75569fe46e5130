//! Redirections: the files that they open, and where standard input and output then lead.

use std::rc::Rc;

use super::Shell;
use super::expand::Fields;
use super::flows::{Origins, PICKED, Route, Stream};
use super::record::{Line, plain_use};
use super::state::{Input, State, States, Status};
use crate::effects::opaque::Opaque;
use crate::effects::{Fate, Role, Span};
use crate::fs::{AbsPath, Change, Kind};
use crate::programs::FileUse;
use crate::syntax::{Descriptor, Redirect, RedirectOperator as Operator};
use crate::text::{Hole, Piece, Text, TextBuf};

/// Bytes of input that are kept when zsh adds more to them.
const JOINED_BYTES: usize = 4_096;

/// The redirections of one command, with their words expanded.
#[derive(Default)]
pub(super) struct Streams {
    files: Vec<(TextBuf, Role, Fate, Span)>,
    input: Option<Input>,
    output: Option<Sink>,
    /// Whether standard error goes where the output goes, if that changes.
    errors_join_output: Option<bool>,
    /// Another descriptor leads to the output as well.
    output_is_shared: bool,
    /// Zsh sends the output to several places, perhaps also where it went before.
    is_teed: bool,
    /// A descriptor may not be open, or a word may not be one word.
    may_be_refused: bool,
    /// Where each descriptor leads, in order.
    routes: Vec<(u32, Route)>,
}

enum Sink {
    Elsewhere,
    File { path: TextBuf, appends: bool },
}

impl Streams {
    pub fn writes(&self) -> bool {
        self.files.iter().any(|(_, role, ..)| *role == Role::Edit)
    }

    pub fn opens_files(&self) -> bool {
        !self.files.is_empty()
    }

    pub fn routes(&self) -> &[(u32, Route)] {
        &self.routes
    }

    /// Where bash keeps the last redirection of a descriptor, zsh joins them all. Looks at the routes from
    /// `first` on; `input` is what there was to read before them.
    fn join_repeats(&mut self, first: usize, redirected: &mut Vec<u32>, input: Option<&Input>) {
        for (descriptor, route) in &mut self.routes[first..] {
            if !redirected.contains(descriptor) {
                redirected.push(*descriptor);
                continue;
            }
            *route = Route::Also(*descriptor, route.clone().into());
            self.is_teed |= *descriptor == 1;
            if *descriptor == 0 {
                let [first, next] = [input, self.input.as_ref()].map(|it| it.map_or(Text::ANY, Input::rest));
                let first = if first.size() > JOINED_BYTES { Text::ANY } else { first };
                self.input = Some(Input::new(first.to_owned() + next));
            }
        }
    }

    pub fn first_path(&self) -> Option<&Text> {
        self.files.first().map(|(path, ..)| &**path)
    }
}

/// Runs a compound command with its redirections.
pub(super) fn redirected<'a>(
    shell: &mut Shell<'a>,
    redirects: &[Redirect],
    mut state: State,
    run: impl FnOnce(&mut Shell<'a>, State) -> States,
) -> States {
    if redirects.is_empty() {
        return run(shell, state);
    }
    let streams = expand_streams(shell, redirects, &mut state);
    let (directory, commands_before) = (state.directory.clone(), shell.recorder.commands_run);
    let ends = with_streams(shell, &streams, None, true, state, run);
    // Around nothing that needs an allow, a write is as good as a bare `> file`.
    if let (true, [first, ..], [.., last]) = (streams.writes(), redirects, redirects)
        && shell.recorder.commands_run == commands_before
    {
        let span = first.span.start..last.span.end;
        let line = Line { text: shell.scope.source.slice(&span).into(), span, fields: Fields::default() };
        shell.record_invocation(&line, &directory, false);
    }
    ends
}

pub(super) fn expand_streams(shell: &mut Shell, redirects: &[Redirect], state: &mut State) -> Streams {
    let mut streams = Streams::default();
    let stage = shell.scope.stage.as_ref().filter(|(span, _)| *span == shell.scope.span);
    let mut redirected = stage.map_or(Vec::new(), |(_, pipes)| pipes.to_vec());
    let names_descriptor = redirects.iter().any(|it| matches!(it.descriptor, Descriptor::Variable(_)));
    let before = (!redirects.is_empty() && !names_descriptor).then(|| state.variables.clone());
    let assignments = shell.assignments;
    for redirect in redirects {
        let (first, input) = (streams.routes.len(), streams.input.clone());
        add_stream(shell, redirect, &mut streams, state);
        if state.is_zsh() {
            streams.join_repeats(first, &mut redirected, input.as_ref().or(state.input.as_ref()));
        }
    }
    // For a program, a child expands them, and what that assigns is lost.
    if let Some(before) =
        before.filter(|before| shell.assignments > assignments && *before != state.variables)
        && shell.choices.either("child") == Some(true)
    {
        state.variables = before;
    }
    streams
}

fn add_stream(shell: &mut Shell, redirect: &Redirect, streams: &mut Streams, state: &mut State) {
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
            shell.expander(state).set(Text::new(name), Text::NUMBER.into());
            PICKED
        }
    };
    if matches!(redirect.operator, Operator::HereDocument | Operator::HereString) {
        let mut expander = shell.expander(state);
        let mut text = expander.text(&redirect.target);
        let held = Origins::other().and(expander.carried());
        streams.routes.push((descriptor, Route::To(Stream::Holding(held))));
        text.extend((redirect.operator == Operator::HereString).then_some("\n"));
        streams.input = (descriptor == 0).then(|| Input::new(text)).or(streams.input.take());
        return;
    }
    let mut fields = Fields::single();
    shell.expander(state).fields(&redirect.target, &mut fields);
    streams.may_be_refused |= fields.words.len() != 1 || fields.loose_from.is_some();
    for target in fields.words {
        open_target(shell, redirect, descriptor, target, streams, state);
    }
}

fn open_target(
    shell: &mut Shell,
    redirect: &Redirect,
    descriptor: u32,
    target: TextBuf,
    streams: &mut Streams,
    state: &State,
) {
    let operator = redirect.operator;
    let is_digit = |piece| matches!(piece, Piece::Known('0'..='9' | '-') | Piece::Unknown(Hole::NUMBER));
    let known = target.known().unwrap_or_default();
    let duplicated = match (operator, known) {
        (Operator::DuplicateInput, _) => Some(known),
        (Operator::DuplicateOutput, _) if target.pieces().all(is_digit) => Some(known),
        (_, "/dev/stdin" | "/dev/fd/0") => Some("0"),
        (_, "/dev/stdout" | "/dev/fd/1") => Some("1"),
        (_, "/dev/stderr" | "/dev/fd/2") => Some("2"),
        _ => None,
    };
    let route = match duplicated.filter(|_| !target.starts_with('/')) {
        Some(_) => Route::of_number(&target),
        None => Route::of_device(&target).unwrap_or_else(|| route_to(shell, &target, redirect, state)),
    };
    streams.routes.push((descriptor, route));
    if matches!(operator, Operator::WriteBoth | Operator::AppendBoth)
        || operator == Operator::DuplicateOutput && duplicated.is_none()
    {
        streams.routes.push((2, Route::Like(descriptor)));
    }
    // Writing to `/dev/stdout` opens anew whatever file that descriptor has, even one that it only reads.
    let is_input = matches!(operator, Operator::Read | Operator::DuplicateInput) || duplicated == Some("0");
    let is_reopened =
        duplicated == Some("0") && !matches!(operator, Operator::Read | Operator::DuplicateInput);
    shell.note((is_input && descriptor != 0 || is_reopened).then_some(Opaque::Descriptor), state);
    let joined = streams.errors_join_output.unwrap_or(state.options.errors_join_output);
    streams.may_be_refused |= duplicated.is_some_and(|other| !matches!(other, "0" | "1" | "2"));
    match (descriptor, duplicated) {
        (0, Some("0")) | (1, Some("1")) => {}
        (0, Some(_)) => streams.input = Some(Input::new(Text::ANY)),
        (1, Some("2")) if joined => {}
        (1, Some(_)) => streams.output = Some(Sink::Elsewhere),
        (2, Some(other)) => streams.errors_join_output = Some(other == "1"),
        (_, Some(other)) => streams.output_is_shared |= other == "1",
        (_, None) => open_file(shell, redirect, descriptor, target, streams, state),
    }
}

fn route_to(shell: &mut Shell, path: &Text, redirect: &Redirect, state: &State) -> Route {
    let reads = redirect.operator == Operator::Read
        || redirect.operator == Operator::ReadWrite
            && !matches!(redirect.descriptor, Descriptor::Number(1 | 2));
    Route::To(match reads {
        true => Stream::Holding(shell.tracer(state, None).path(path, &redirect.span)),
        false => Stream::File(state.directory.clone(), path.to_owned()),
    })
}

fn open_file(
    shell: &mut Shell,
    redirect: &Redirect,
    descriptor: u32,
    path: TextBuf,
    streams: &mut Streams,
    state: &State,
) {
    let operator = redirect.operator;
    let reads = matches!(operator, Operator::Read | Operator::ReadWrite);
    let truncates = !reads && !matches!(operator, Operator::Append | Operator::AppendBoth);
    // A high descriptor may lead to a file that was opened for another use.
    let is_file = !path.is_stream() || path.starts_with("/dev/fd/");
    let from = &state.directory.real;
    if reads && (descriptor > 2 || shell.files(state).kind(from, &path) == Kind::Directory) {
        shell.disk.record(
            &AbsPath::root().join(format!("dev/fd/{descriptor}")),
            Change::Link(from.text().join_path(&path)),
        );
    }
    for (role, applies) in [(Role::Read, reads), (Role::Edit, operator != Operator::Read)] {
        if applies && is_file {
            let fate = if truncates { Fate::Overwritten } else { Fate::Kept };
            streams.files.push((path.clone(), role, fate, redirect.span.clone()));
        }
    }
    match descriptor {
        0 => {
            let file = path.is_known().then(|| from.text().join_path(&path).into());
            streams.input = Some(Input { file, ..Input::new(shell.read_value(&path, state)) });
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
pub(super) fn with_streams<'a>(
    shell: &mut Shell<'a>,
    streams: &Streams,
    invocation: Option<usize>,
    in_shell: bool,
    mut state: State,
    run: impl FnOnce(&mut Shell<'a>, State) -> States,
) -> States {
    let before = state.clone();
    for (path, role, fate, span) in &streams.files {
        shell.record_file(
            &state.directory,
            FileUse { fate: fate.clone(), ..plain_use(path, None, *role) },
            span,
            invocation,
        );
    }
    let may_fail = (in_shell || state.output.is_some())
        && (streams.may_be_refused
            || !streams.files.iter().all(|(path, role, ..)| can_open(shell, path, *role, &state)));
    let from = &before.directory.real;
    let written = if let Some(Sink::File { path, .. }) = &streams.output { Some(path) } else { None };
    for (path, ..) in
        streams.files.iter().filter(|(path, role, ..)| *role == Role::Edit && Some(path) != written)
    {
        state.change(shell.disk, from, path, Change::Written(Text::ANY.into()), false);
    }
    // A new file is there, and empty, while the command runs.
    if let Some(path) =
        written.filter(|path| in_shell && shell.files(&state).kind(from, path) == Kind::Missing)
    {
        state.change(shell.disk, from, path, Change::Written("".into()), false);
    }
    state.input = streams.input.clone().or(state.input);
    if let Some(sink) = &streams.output {
        state.output = matches!(sink, Sink::File { .. }).then(Rc::default);
        state.options.errors_join_output = false;
    }
    state.options.errors_join_output = streams.errors_join_output.unwrap_or(state.options.errors_join_output);
    let mut ends = if state.jump.is_none() {
        shell.routed(&streams.routes, |shell| run(shell, state))
    } else {
        vec![state]
    };
    for end in &mut ends {
        close(shell, streams, from, &before, end);
    }
    if may_fail {
        let mut failed = before.ending(Status::ERROR);
        if failed.options.errors_join_output || streams.errors_join_output == Some(true) {
            failed.print(Text::ANY);
        }
        ends.push(failed);
    }
    ends
}

/// Makes redirections the shell's own, as `exec` does. What is then printed is not followed.
pub(super) fn keep_streams(shell: &Shell, streams: &Streams, state: &mut State) {
    state.input = streams.input.clone().or(state.input.take());
    if let Some(Sink::File { path, .. }) = &streams.output {
        let from = state.directory.real.clone();
        state.change(shell.disk, &from, path, Change::Written(Text::ANY.into()), false);
    }
    if streams.output.is_some() || streams.output_is_shared {
        state.options.may_print_elsewhere = state.output.is_some();
        state.print(Text::ANY);
    }
}

fn close(shell: &Shell, streams: &Streams, from: &AbsPath, before: &State, end: &mut State) {
    if streams.input.is_some() {
        end.input = before.input.clone();
    }
    if streams.output_is_shared {
        end.print(Text::ANY);
    }
    end.options.errors_join_output = before.options.errors_join_output;
    let Some(sink) = &streams.output else { return };
    let printed = std::mem::replace(&mut end.output, before.output.clone());
    if streams.is_teed {
        end.print(Text::ANY);
        // In a pipeline, the status is that of the process which copies the output.
        end.status = end.status.join(Status::SUCCESS);
    }
    if let (Sink::File { path, appends }, Some(text)) = (sink, printed) {
        // The file was emptied before it was read.
        let is_own_copy = shell.copied.as_ref().is_some_and(|file| from.join(&**file) == from.join(path));
        let text = if is_own_copy { Text::ANY } else { &**text }.into();
        let change = if *appends { Change::Appended(text) } else { Change::Written(text) };
        end.change(shell.disk, from, path, change, path.is_known() && !before.options.noclobber);
    }
}

fn can_open(shell: &Shell, path: &Text, role: Role, state: &State) -> bool {
    let from = &state.directory.real;
    match shell.files(state).kind(from, path) {
        _ if path.is_stream() => shell.scope.pipes > 0,
        Kind::File => role == Role::Read || !state.options.noclobber,
        Kind::Directory => false,
        _ => role == Role::Edit && shell.files(state).can_make(from, path, false),
    }
}
