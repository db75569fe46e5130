//! One command of any kind, and the compound ones that branch.

use std::rc::Rc;
use std::sync::Arc;

use super::state::{Function, Input, State, States, Status, split};
use super::value::{Array, Variable};
use super::{Shell, code, jobs, lists, loops, redirect, simple};
use crate::effects::Cause;
use crate::effects::opaque::Opaque;
use crate::syntax::{CaseArm, CaseEnd, Command, CommandKind, List, Word};
use crate::text::Text;

/// Zsh calls these functions by itself, as it does those whose names start with `TRAP`.
const ZSH_HOOKS: [&str; 4] = ["chpwd", "zshexit", "command_not_found_handler", "zsh_directory_name"];

pub(super) fn run_command(shell: &mut Shell, command: &Command, state: State) -> States {
    shell.scoped(|shell| {
        shell.scope.span = command.span.clone();
        if !shell.descend() {
            return vec![state.ending(Status::Either)];
        }
        // The rest of a long script on disk is out of sight.
        if shell.scope.source.from_disk && shell.budget.is_over() {
            return States::new();
        }
        shell.each_way(&state, |shell, state| match &command.kind {
            CommandKind::Simple { assignments, arguments } => {
                simple::run_simple(shell, assignments, arguments, &command.redirects, state)
            }
            kind => redirect::redirected(shell, &command.redirects, state, |shell, state| {
                run_compound(shell, kind, state)
            }),
        })
    })
}

fn run_compound(shell: &mut Shell, kind: &CommandKind, mut state: State) -> States {
    match kind {
        CommandKind::Simple { .. } => vec![state],
        CommandKind::Group(list) => lists::run_list(shell, list, vec![state]),
        CommandKind::Subshell(list) => {
            lists::subshell(shell, &state, |shell, state| lists::run_list(shell, list, vec![state]))
        }
        CommandKind::If { branches, otherwise } => conditional(shell, branches, otherwise.as_ref(), state),
        CommandKind::While { until, condition, body } => {
            loops::while_loop(shell, condition, !until, body, state)
        }
        CommandKind::For { select, name, words, body } => {
            loops::for_loop(shell, name, words.as_deref(), *select, body, state)
        }
        CommandKind::ArithmeticFor { start, condition, step, body } => {
            loops::counting_loop(shell, [start, condition, step], body, state)
        }
        CommandKind::Case { subject, arms } => run_case(shell, subject, arms, state),
        CommandKind::Function { name, body } => define(shell, name, body, state),
        CommandKind::Coprocess { name, body } => {
            shell.note(Some(Opaque::Program("coproc".into())), &state);
            coprocess(shell, name.as_deref(), body, state)
        }
        CommandKind::Arithmetic(word) => {
            let status = Status::of(shell.expander(&mut state).arithmetic_word(word).map(|value| value != 0));
            vec![state.ending(status)]
        }
        CommandKind::Test(test) => {
            let status = Status::of(shell.expander(&mut state).test(test));
            vec![state.ending(status)]
        }
        CommandKind::Unparsed(cause) => code::run_anything(shell, *cause, state),
    }
}

fn conditional(
    shell: &mut Shell,
    branches: &[(List, List)],
    otherwise: Option<&List>,
    state: State,
) -> States {
    let (mut undecided, mut ends, mut is_settled) = (vec![state.clone()], States::new(), false);
    let start = [state];
    for (condition, body) in branches {
        if undecided.is_empty() {
            shell.pass_over_list(condition, is_settled, &start);
        }
        let (tested, by_disk) =
            shell.settles(|shell| shell.testing(true, |shell| lists::run_list(shell, condition, undecided)));
        is_settled = by_disk || is_settled && tested.is_empty();
        let (taken, others) = split(tested, true);
        ends.extend(run_branch(
            shell,
            body,
            taken,
            is_settled,
            if others.is_empty() { &start } else { &others },
        ));
        undecided = others;
    }
    ends.extend(match otherwise {
        Some(body) => run_branch(shell, body, undecided, is_settled, &start),
        None => shell.each(undecided, |_, state| vec![state.ending(Status::SUCCESS)]),
    });
    ends
}

/// Runs a branch in the states that take it. If none does, the `others` pass it over.
fn run_branch(shell: &mut Shell, body: &List, taken: States, is_settled: bool, others: &[State]) -> States {
    if taken.is_empty() {
        shell.pass_over_list(body, is_settled, others);
    }
    lists::run_list(shell, body, taken)
}

fn run_case(shell: &mut Shell, subject: &Word, arms: &[CaseArm], mut state: State) -> States {
    // A body that has run may have changed the variable.
    let is_item = arms.iter().all(|arm| arm.end != CaseEnd::TestNext)
        && shell.expander(&mut state).item(subject).is_some();
    let text = if is_item { Text::ANY.into() } else { shell.expander(&mut state).text(subject) };
    let start = [state];
    let (mut unmatched, mut falling, mut ends) = (start.to_vec(), States::new(), States::new());
    // What a body sees as the last status.
    let mut before = start[0].status;
    for arm in arms {
        let tested = shell.each(unmatched, |shell, state| {
            shell.each_way(&state, |shell, mut state| {
                let mut expander = shell.expander(&mut state);
                let narrowed = is_item.then(|| expander.narrow(subject, &arm.patterns)).flatten();
                let status = Status::of(narrowed.or_else(|| expander.matches_any(&text, &arm.patterns)));
                vec![state.ending(status)]
            })
        });
        let (matched, others) = split(tested, true);
        unmatched = others;
        let status = if arm.body.is_empty() { Status::SUCCESS } else { before };
        falling.extend(matched.into_iter().map(|state| state.ending(status)));
        let ran = run_branch(shell, &arm.body, std::mem::take(&mut falling), false, &start);
        match arm.end {
            CaseEnd::Stop => ends.extend(ran),
            CaseEnd::RunNext => falling = ran,
            CaseEnd::TestNext => {
                // No later arm need match, and then this one's status is the last.
                let failed = ran.iter().filter(|state| state.status != Status::SUCCESS);
                ends.extend(failed.cloned());
                before = ran.iter().fold(before, |status, state| status.join(state.status));
                unmatched.extend(ran);
            }
        }
    }
    ends.extend(falling);
    ends.extend(shell.each(unmatched, |_, state| vec![state.ending(Status::SUCCESS)]));
    ends
}

fn define(shell: &mut Shell, name: &str, body: &Arc<Command>, mut state: State) -> States {
    let exported =
        state.options.allexport || state.definitions.functions.get(name).is_some_and(|old| old.exported);
    let file = state.variable("BASH_SOURCE", shell.context);
    let function = Function { body: body.clone(), source: shell.scope.source.clone(), file, exported };
    let call =
        |shell: &mut Shell, state| simple::call_function(shell, &function, Array::of_any(Text::ANY), state);
    if name == "command_not_found_handle" {
        call(shell, state.clone());
    }
    if state.is_zsh() && (name.starts_with("TRAP") || ZSH_HOOKS.contains(&name)) {
        call(shell, state.clone());
        shell.unresolved(Cause::Code);
    }
    shell.pass_over(Some(body.span.clone()), false, std::slice::from_ref(&state), |shell, states| {
        shell.each(states, call)
    });
    Rc::make_mut(&mut state.definitions).functions.insert_mut(name.to_owned(), function);
    vec![state.ending(Status::SUCCESS)]
}

fn coprocess(shell: &mut Shell, name: Option<&str>, body: &Arc<Command>, mut state: State) -> States {
    let start = State { input: Some(Input::new(Text::ANY)), output: None, ..state.clone() };
    let body = body.clone();
    jobs::in_background(shell, &start, move |shell, start| run_command(shell, &body, start));
    let descriptors = Array::new([Text::NUMBER.into(), Text::NUMBER.into()], false);
    state.variables.insert(name.unwrap_or("COPROC"), Variable::array(descriptors));
    vec![state.ending(Status::SUCCESS)]
}
