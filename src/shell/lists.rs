//! Lists, pipelines and subshells.

use std::mem;
use std::rc::Rc;

use super::Shell;
use super::expand::Fields;
use super::flows::{Route, Stream};
use super::net;
use super::record::Line;
use super::state::{Input, Jump, State, States, Status, split};
use super::value::Variable;
use crate::effects::Span;
use crate::syntax::{Command, CommandKind, Connector, Pipeline, Statement};
use crate::text::Text;

impl Shell<'_> {
    /// Runs a whole text, where an error ends only its line.
    pub(super) fn script(&mut self, list: &[Statement], states: States) -> States {
        let mut ends = self.statements(list, states, true);
        ends.iter_mut().for_each(|end| end.jump = end.jump.filter(|jump| *jump != Jump::Discard));
        ends
    }

    pub(super) fn list(&mut self, list: &[Statement], states: States) -> States {
        self.statements(list, states, false)
    }

    fn statements(&mut self, list: &[Statement], mut states: States, is_script: bool) -> States {
        let mut left = States::new();
        let mut jobs = Vec::new();
        let (mut is_settled, mut is_passed_over) = (false, false);
        for (index, statement) in list.iter().enumerate() {
            if states.iter().any(|state| state.jump.is_some()) {
                left.extend(states.extract_if(.., |state| state.jump.is_some()));
                left = self.tidy(left);
            }
            let starts_line = |first: &Command| self.scope.source.starts_line(first.span.start);
            if is_script && !left.is_empty() && statement.first.stages.first().is_some_and(starts_line) {
                let resumed =
                    left.extract_if(.., |state| state.jump == Some(Jump::Discard) && !state.is_zsh());
                states.extend(resumed.map(|state| State { jump: None, ..state }));
            }
            if states.is_empty() {
                if !std::mem::replace(&mut is_passed_over, true) {
                    self.pass_over_list(&list[index..], is_settled, &left);
                }
                continue;
            }
            (states, is_settled) = self.settles(|shell| {
                if !statement.background || is_split_job(statement, &states) {
                    return shell.statement(statement, states);
                }
                jobs.push((statement, states.clone(), shell.disk.links_made()));
                shell.each(states, |shell, state| shell.job(&state, |shell, it| shell.statement(statement, vec![it])))
            });
        }
        // A job may still be running when a later command makes a link.
        for (statement, states, links) in jobs {
            if self.disk.links_made() > links && !self.is_exhausted() {
                states.iter().for_each(|state| drop(self.job(state, |shell, it| shell.statement(statement, vec![it]))));
            }
        }
        states.extend(left);
        states
    }

    /// Runs `run` on each state that is not skipping ahead.
    pub(super) fn each(&mut self, states: States, mut run: impl FnMut(&mut Self, State) -> States) -> States {
        let mut ends = States::new();
        for state in states {
            match state.jump {
                Some(_) => ends.push(state),
                None if ends.is_empty() => ends = run(self, state),
                None => ends.extend(run(self, state)),
            }
        }
        self.tidy(ends)
    }

    /// Runs `run` where a failure is tested for.
    pub(super) fn testing<T>(&mut self, tested: bool, run: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.scope.tested;
        self.scope.tested |= tested;
        let ends = run(self);
        self.scope.tested = outer;
        ends
    }

    fn job(&mut self, state: &State, run: impl FnOnce(&mut Self, State) -> States) -> States {
        let ends = self.subshell(state, run);
        let mut after = state.clone().ending(Status::SUCCESS);
        after.variables.insert("!", Variable::text(Text::NUMBER));
        ends.iter().for_each(|end| after.past.join(&end.past));
        ends.into_iter().map(|end| State { output: end.output, input: if end.input == state.input { end.input } else { Some(Input::new(Text::ANY)) }, ..after.clone() }).collect()
    }

    fn statement(&mut self, statement: &Statement, states: States) -> States {
        let Statement { first, rest, .. } = statement;
        let ends_in_job = is_split_job(statement, &states);
        let run = |shell: &mut Self, pipeline, is_last: bool, states| {
            if is_last && ends_in_job {
                let job = |shell: &mut Self, state: State| shell.job(&state, |shell, it| shell.pipeline(pipeline, vec![it]));
                return (shell.each(states, job), false);
            }
            shell.settles(|shell| shell.testing(!is_last, |shell| shell.pipeline(pipeline, states)))
        };
        let (mut states, mut is_settled) = run(self, first, rest.is_empty(), states);
        let mut entered = States::new();
        for (index, (connector, pipeline)) in rest.iter().enumerate() {
            let (taken, mut others) = split(states, *connector == Connector::And);
            if !taken.is_empty() {
                let ends;
                (ends, is_settled) = run(self, pipeline, index + 1 == rest.len(), taken);
                others.extend(ends);
                entered.clear();
            } else {
                let from = if entered.is_empty() { &others } else { &entered };
                entered = self.pass_over(net::span_of(pipeline), is_settled, from, |shell, it| {
                    run(shell, pipeline, false, it).0
                });
            }
            states = self.tidy(others);
        }
        states
    }

    fn pipeline(&mut self, pipeline: &Pipeline, states: States) -> States {
        if self.scope.depth == 0 {
            self.budget.start_command();
        }
        net::span_of(pipeline).into_iter().for_each(|span| self.reach(span.start));
        let mut ends = self.testing(pipeline.negated, |shell| {
            shell.each(states, |shell, state| match &pipeline.time {
                Some(time) => shell.scoped(|shell| shell.timed(time, &pipeline.stages, state)),
                None => shell.stages(&pipeline.stages, state),
            })
        });
        if pipeline.negated {
            for end in ends.iter_mut().filter(|end| end.jump.is_none()) {
                end.status = Status::of(end.status.succeeds().map(|succeeds| !succeeds));
            }
            return ends;
        }
        // A compound command's own parts have had their turn with `set -e`.
        let is_compound = matches!(&*pipeline.stages, [only] if !matches!(
            only.kind,
            CommandKind::Simple { .. } | CommandKind::Subshell(_) | CommandKind::Test(_) | CommandKind::Arithmetic(_)
        ));
        if self.scope.tested || is_compound { ends } else { self.on_error(ends) }
    }

    /// The keyword counts as a wrapper, so that a rule can name it.
    fn timed(&mut self, time: &Span, stages: &[Command], state: State) -> States {
        let span = time.start..stages.first().map_or(time.end, |first| first.span.end);
        let fields = Fields::of(vec!["time".into()], time);
        let line = Line { text: self.scope.source.slice(&span).into(), span, fields };
        self.scope.outer = Some(self.record_invocation(&line, &state.directory, true));
        self.stages(stages, state)
    }

    fn on_error(&mut self, states: States) -> States {
        if !states.iter().any(|state| state.options.errexit || state.definitions.traps.contains_key("ERR")) {
            return states;
        }
        let (failed, mut others) = split(states, false);
        let mut failed = self.each(failed, |shell, state| shell.trap("ERR", state));
        others.extend(failed.iter().filter(|_| self.scope.may_be_tested).cloned());
        for state in failed.iter_mut().filter(|state| state.options.errexit) {
            state.jump = Some(Jump::Exit);
        }
        others.extend(failed);
        self.tidy(others)
    }

    fn stages(&mut self, stages: &[Command], state: State) -> States {
        let Some((last, earlier)) = stages.split_last() else { return vec![state.ending(Status::SUCCESS)] };
        if earlier.is_empty() {
            return self.command(last, state);
        }
        let start = || vec![state.clone().ending(Status::SUCCESS)];
        let first = self.flows.new_pipes(earlier.len());
        let pipe = |index: usize| Route::To(Stream::Pipe(first + index));
        let routes = |index: usize| {
            index.checked_sub(1).map(|before| (0, pipe(before))).into_iter().chain([(1, pipe(index))])
        };
        let earlier: Vec<_> =
            earlier.iter().enumerate().map(|(index, stage)| (stage, routes(index).collect())).collect();
        let input = [(0, pipe(earlier.len() - 1))];
        let reads_before = self.recorder.inputs_read;
        let flows = self.feed(&earlier[..1], start(), &state);
        let has_read = self.recorder.inputs_read > reads_before;
        let input_after = state.input.clone().map(|input| if has_read { Input::new(Text::ANY) } else { input });
        let links = self.disk.links_made();
        let flows = self.feed(&earlier[1..], flows, &state);
        let ends = self.each(flows, |shell, flow| {
            let start = flow.clone().ending(state.status);
            let mut ends = shell.routed(&input, |shell| {
                if state.options.lastpipe && !state.options.monitor {
                    shell.stage(last, &[0], start)
                } else {
                    shell.subshell(&start, |shell, start| shell.stage(last, &[0], start))
                }
            });
            for end in &mut ends {
                (end.input, end.status) = (input_after.clone(), pipeline_status(&flow, end.status));
            }
            ends
        });
        // The stages run side by side, so one may use a link that a later one makes.
        if self.disk.links_made() > links && !self.is_exhausted() {
            self.feed(&earlier, start(), &state);
        }
        ends
    }

    /// Runs stages of the pipeline that starts in `state`, each into a pipe. Between stages, a status is
    /// what `pipefail` makes of those so far.
    fn feed(&mut self, stages: &[(&Command, Vec<(u32, Route)>)], flows: States, state: &State) -> States {
        stages.iter().fold(flows, |flows, (stage, routes)| {
            self.routed(routes, |shell| {
                shell.each(flows, |shell, flow| shell.writer(stage, routes.len() > 1, &flow, state))
            })
        })
    }

    fn stage(&mut self, command: &Command, pipes: &'static [u32], state: State) -> States {
        self.scoped(|shell| {
            shell.scope.stage = Some((command.span.clone(), pipes));
            shell.command(command, state)
        })
    }

    fn writer(&mut self, stage: &Command, reads: bool, flow: &State, state: &State) -> States {
        let start = State { output: Some(Rc::default()), status: state.status, ..flow.clone() };
        let commands_before = self.recorder.commands_run;
        self.copied = None;
        let mut ends = self
            .subshell(&start, |shell, start| shell.stage(stage, if reads { &[0, 1] } else { &[1] }, start));
        let file = self.copied.take().filter(|_| self.recorder.commands_run == commands_before + 1);
        for end in &mut ends {
            self.recorder.inputs_read += usize::from(!reads && end.input != flow.input);
            let printed = mem::replace(&mut end.output, state.output.clone());
            // It may also die of a closed pipe.
            if printed.as_ref().is_some_and(|text| !text.is_surely_empty()) {
                end.status = end.status.join(Status::Failure);
            }
            end.input = printed.map(|text| Input { text, at: 0, file: file.clone() });
            end.status = pipeline_status(flow, end.status);
        }
        ends
    }

    /// Runs `run` in a copy of the shell, whose changes stay there.
    pub(super) fn subshell(&mut self, state: &State, run: impl FnOnce(&mut Self, State) -> States) -> States {
        let mut start = state.clone();
        if !start.definitions.traps.is_empty() {
            Rc::make_mut(&mut start.definitions).traps.clear();
        }
        // In zsh, a `break` ends the subshell.
        let loops = self.scope.loops;
        self.scope.loops = if state.is_zsh() { loops } else { 0 };
        let ends = run(self, start);
        self.scope.loops = loops;
        let ends = self.exit(ends).into_iter().map(|end| state.after_child(end)).collect();
        self.tidy(ends)
    }
}

/// Of `a && b &`, zsh runs only `b` in the background.
fn is_split_job(statement: &Statement, states: &[State]) -> bool {
    statement.background && !statement.rest.is_empty() && states.iter().any(State::is_zsh)
}

fn pipeline_status(before: &State, last: Status) -> Status {
    match last.succeeds() {
        _ if !before.options.pipefail => last,
        Some(false) => last,
        Some(true) => before.status,
        None if before.status.succeeds() == Some(false) => Status::Failure,
        None => Status::Either,
    }
}
