//! Lists, pipelines and subshells.

use std::mem;
use std::rc::Rc;
use std::sync::Arc;

use super::expand::Fields;
use super::flows::{Route, Stream};
use super::jobs::in_background;
use super::net;
use super::record::Line;
use super::state::{Input, Jump, State, States, Status, split};
use super::{Shell, code, compound};
use crate::effects::Span;
use crate::syntax::{Command, CommandKind, Connector, Pipeline, Statement};
use crate::text::Text;

impl Shell<'_> {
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
}

/// Runs a whole text, where an error ends only its line.
pub(super) fn run_lines(shell: &mut Shell, list: &[Arc<Statement>], states: States) -> States {
    let mut ends = run_statements(shell, list, states, true);
    ends.iter_mut().for_each(|end| end.jump = end.jump.filter(|jump| *jump != Jump::Discard));
    ends
}

pub(super) fn run_list(shell: &mut Shell, list: &[Arc<Statement>], states: States) -> States {
    run_statements(shell, list, states, false)
}

fn run_statements(shell: &mut Shell, list: &[Arc<Statement>], mut states: States, is_script: bool) -> States {
    let mut left = States::new();
    let (mut is_settled, mut is_passed_over) = (false, false);
    for (index, statement) in list.iter().enumerate() {
        if states.iter().any(|state| state.jump.is_some()) {
            left.extend(states.extract_if(.., |state| state.jump.is_some()));
            left = shell.tidy(left);
        }
        let starts_line = |first: &Command| shell.scope.source.starts_line(first.span.start);
        if is_script && !left.is_empty() && statement.first.stages.first().is_some_and(starts_line) {
            let resumed = left.extract_if(.., |state| state.jump == Some(Jump::Discard) && !state.is_zsh());
            states.extend(resumed.map(|state| State { jump: None, ..state }));
        }
        if states.is_empty() {
            if !std::mem::replace(&mut is_passed_over, true) {
                shell.pass_over_list(&list[index..], is_settled, &left);
            }
            continue;
        }
        (states, is_settled) = shell.settles(|shell| {
            if !statement.background || is_split_job(statement, &states) {
                return run_statement(shell, statement, states);
            }
            shell.each(states, |shell, state| {
                let statement = statement.clone();
                in_background(shell, &state, move |shell, it| run_statement(shell, &statement, vec![it]))
            })
        });
    }
    states.extend(left);
    states
}

fn run_statement(shell: &mut Shell, statement: &Arc<Statement>, states: States) -> States {
    let Statement { first, rest, .. } = &**statement;
    let ends_in_job = is_split_job(statement, &states);
    let run = |shell: &mut Shell, pipeline, is_last: bool, states| {
        if is_last && ends_in_job {
            let job = |shell: &mut Shell, state: State| {
                let statement = statement.clone();
                in_background(shell, &state, move |shell, it| run_pipeline(shell, statement.last(), vec![it]))
            };
            return (shell.each(states, job), false);
        }
        shell.settles(|shell| shell.testing(!is_last, |shell| run_pipeline(shell, pipeline, states)))
    };
    let (mut states, mut is_settled) = run(shell, first, rest.is_empty(), states);
    let mut entered = States::new();
    for (index, (connector, pipeline)) in rest.iter().enumerate() {
        let (taken, mut others) = split(states, *connector == Connector::And);
        if !taken.is_empty() {
            let ends;
            (ends, is_settled) = run(shell, pipeline, index + 1 == rest.len(), taken);
            others.extend(ends);
            entered.clear();
        } else {
            let from = if entered.is_empty() { &others } else { &entered };
            entered = shell.pass_over(net::span_of(pipeline), is_settled, from, |shell, it| {
                run(shell, pipeline, false, it).0
            });
        }
        states = shell.tidy(others);
    }
    states
}

fn run_pipeline(shell: &mut Shell, pipeline: &Pipeline, states: States) -> States {
    if shell.scope.depth == 0 {
        shell.budget.start_command();
    }
    net::span_of(pipeline).into_iter().for_each(|span| shell.reach(span.start));
    let mut ends = shell.testing(pipeline.negated, |shell| {
        shell.each(states, |shell, state| match &pipeline.time {
            Some(time) => shell.scoped(|shell| timed(shell, time, &pipeline.stages, state)),
            None => run_stages(shell, &pipeline.stages, state),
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
    if shell.scope.tested || is_compound { ends } else { on_error(shell, ends) }
}

/// The keyword counts as a wrapper, so that a rule can name it.
fn timed(shell: &mut Shell, time: &Span, stages: &[Command], state: State) -> States {
    let span = time.start..stages.first().map_or(time.end, |first| first.span.end);
    let fields = Fields::of(vec!["time".into()], time);
    let line = Line { text: shell.scope.source.slice(&span).into(), span, fields };
    shell.scope.outer = Some(shell.record_invocation(&line, &state.directory, true));
    // Zsh may run what it times in a subshell.
    let mut ends = if state.is_zsh() {
        let ends = subshell(shell, &state, |shell, it| run_stages(shell, stages, it));
        ends.into_iter().map(|end| end.ending(Status::Either)).collect()
    } else {
        States::new()
    };
    ends.extend(run_stages(shell, stages, state));
    ends
}

fn on_error(shell: &mut Shell, states: States) -> States {
    if !states.iter().any(|state| state.options.errexit || state.definitions.traps.contains_key("ERR")) {
        return states;
    }
    let (failed, mut others) = split(states, false);
    let mut failed = shell.each(failed, |shell, state| code::run_trap(shell, "ERR", state));
    // Zsh lets more failures pass, such as that of an `eval` which ends in a test.
    others.extend(failed.iter().filter(|state| shell.scope.may_be_tested || state.is_zsh()).cloned());
    for state in failed.iter_mut().filter(|state| state.options.errexit) {
        state.jump = Some(Jump::Exit);
    }
    others.extend(failed);
    shell.tidy(others)
}

fn run_stages(shell: &mut Shell, stages: &[Command], state: State) -> States {
    let Some((last, earlier)) = stages.split_last() else { return vec![state.ending(Status::SUCCESS)] };
    if earlier.is_empty() {
        return compound::run_command(shell, last, state);
    }
    let start = || vec![state.clone().ending(Status::SUCCESS)];
    let first = shell.flows.new_pipes(earlier.len());
    let pipe = |index: usize| Route::To(Stream::Pipe(first + index));
    let routes = |index: usize| {
        index.checked_sub(1).map(|before| (0, pipe(before))).into_iter().chain([(1, pipe(index))])
    };
    let earlier: Vec<_> =
        earlier.iter().enumerate().map(|(index, stage)| (stage, routes(index).collect())).collect();
    let input = [(0, pipe(earlier.len() - 1))];
    let reads_before = shell.recorder.inputs_read;
    let flows = feed(shell, &earlier[..1], start(), &state);
    let has_read = shell.recorder.inputs_read > reads_before;
    let input_after = state.input.clone().map(|input| if has_read { Input::new(Text::ANY) } else { input });
    let surprises = shell.disk.surprises();
    let flows = feed(shell, &earlier[1..], flows, &state);
    let ends = shell.each(flows, |shell, flow| {
        let start = flow.clone().ending(state.status);
        let mut ends = shell.routed(&input, |shell| {
            if state.options.lastpipe && !state.options.monitor {
                run_stage(shell, last, &[0], start)
            } else {
                subshell(shell, &start, |shell, start| run_stage(shell, last, &[0], start))
            }
        });
        // In zsh, mere assignments may leave the status of the stage before.
        let only_assigns =
            matches!(&last.kind, CommandKind::Simple { arguments, .. } if arguments.is_empty());
        for end in &mut ends {
            let status = if only_assigns && state.is_zsh() { Status::Either } else { end.status };
            (end.input, end.status) = (input_after.clone(), pipeline_status(&flow, status));
        }
        ends
    });
    // The stages run side by side, so one may use a link or a script that a later one makes.
    if shell.disk.surprises() > surprises && !shell.is_exhausted() {
        feed(shell, &earlier, start(), &state);
    }
    ends
}

/// Runs stages of the pipeline that starts in `state`, each into a pipe. Between stages, a status is
/// what `pipefail` makes of those so far.
fn feed(shell: &mut Shell, stages: &[(&Command, Vec<(u32, Route)>)], flows: States, state: &State) -> States {
    stages.iter().fold(flows, |flows, (stage, routes)| {
        shell.routed(routes, |shell| {
            shell.each(flows, |shell, flow| run_writer(shell, stage, routes.len() > 1, &flow, state))
        })
    })
}

fn run_stage(shell: &mut Shell, command: &Command, pipes: &'static [u32], state: State) -> States {
    shell.scoped(|shell| {
        shell.scope.stage = Some((command.span.clone(), pipes));
        compound::run_command(shell, command, state)
    })
}

fn run_writer(shell: &mut Shell, stage: &Command, reads: bool, flow: &State, state: &State) -> States {
    let start = State { output: Some(Rc::default()), status: state.status, ..flow.clone() };
    let commands_before = shell.recorder.commands_run;
    shell.copied = None;
    let mut ends = subshell(shell, &start, |shell, start| {
        run_stage(shell, stage, if reads { &[0, 1] } else { &[1] }, start)
    });
    let file = shell.copied.take().filter(|_| shell.recorder.commands_run == commands_before + 1);
    for end in &mut ends {
        shell.recorder.inputs_read += usize::from(!reads && end.input != flow.input);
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
pub(super) fn subshell<'a>(
    shell: &mut Shell<'a>,
    state: &State,
    run: impl FnOnce(&mut Shell<'a>, State) -> States,
) -> States {
    let mut start = state.clone();
    if !start.definitions.traps.is_empty() {
        Rc::make_mut(&mut start.definitions).traps.retain(|signal, _| state.options.passes_on_trap(signal));
    }
    let outer = (shell.scope.loops, shell.scope.in_subshell);
    // In zsh, a `break` ends the subshell.
    (shell.scope.loops, shell.scope.in_subshell) = (if state.is_zsh() { outer.0 } else { 0 }, true);
    let ends = run(shell, start);
    (shell.scope.loops, shell.scope.in_subshell) = outer;
    let ends = code::end_shell(shell, ends).into_iter().map(|end| state.after_child(end)).collect();
    shell.tidy(ends)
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
