//! Loops: unrolled while each round is certain, otherwise run until nothing new turns up.

use super::expand::{Expander, Fields, is_name};
use super::flows::Origins;
use super::state::{Jump, State, States, Status, split};
use super::value::{Value, Variable};
use super::variables::Joining;
use super::{Shell, lists};
use crate::Context;
use crate::limits::Limit;
use crate::syntax::{List, Word};
use crate::text::{Text, TextBuf};

/// Rounds that are followed exactly while none of them can be the last.
const CERTAIN_ROUNDS: usize = 512;
/// Uncertain rounds after which values are widened, then directories, and then the loop is given up.
const WIDEN_VALUES: usize = 3;
const WIDEN_DIRECTORIES: usize = 16;
const LAST_ROUND: usize = 48;
/// Words of an uncertain list that are followed in every order.
const UNORDERED_WORDS: usize = 8;

/// What a loop's variable may be, where that comes from, and whether a listing in it was split into its names.
type Values<'v> = (&'v [TextBuf], &'v Origins, bool);

/// How one round of a loop ended.
#[derive(Default)]
struct Round {
    again: States,
    left: States,
}

pub(super) fn while_loop(
    shell: &mut Shell,
    condition: &List,
    on_success: bool,
    body: &List,
    state: State,
) -> States {
    repeat(shell, vec![state.ending(Status::SUCCESS)], |shell, states| {
        let status = last_status(&states);
        let tested = shell.settles(|shell| shell.testing(true, |shell| loop_body(shell, condition, states)));
        guarded(shell, tested, on_success, status, body)
    })
}

pub(super) fn counting_loop(
    shell: &mut Shell,
    [start, condition, step]: [&Word; 3],
    body: &List,
    state: State,
) -> States {
    let evaluate = |shell: &mut Shell, word: &Word, states: States, tests: bool| {
        shell.each(states, |shell, state| {
            shell.each_way(&state, |shell, mut state| {
                let is_blank = shell.scope.source.slice(&word.span).trim().is_empty();
                let truth =
                    shell.expander(&mut state).arithmetic_word(word).map(|value| value != 0 || is_blank);
                vec![if tests { state.ending(Status::of(truth)) } else { state }]
            })
        })
    };
    let states = evaluate(shell, start, vec![state.ending(Status::SUCCESS)], false);
    repeat(shell, states, |shell, states| {
        let status = last_status(&states);
        let tested = Round { again: evaluate(shell, condition, states, true), left: States::new() };
        let Round { again, left } = guarded(shell, (tested, false), true, status, body);
        Round { again: evaluate(shell, step, again, false), left }
    })
}

/// Runs the body where the test came out as wanted. The others leave with the last body's status.
fn guarded(
    shell: &mut Shell,
    (tested, is_settled): (Round, bool),
    on_success: bool,
    status: Status,
    body: &List,
) -> Round {
    let (taken, others) = split(tested.again, on_success);
    if taken.is_empty() {
        shell.pass_over_list(body, is_settled, &others);
    }
    let mut round = loop_body(shell, body, taken);
    round.left.extend(tested.left);
    round.left.extend(shell.each(others, |_, state| vec![state.ending(status)]));
    round
}

pub(super) fn for_loop(
    shell: &mut Shell,
    name: &str,
    words: Option<&[Word]>,
    select: bool,
    body: &List,
    mut state: State,
) -> States {
    let (mut fields, is_settled) = shell.settles(|shell| loop_words(shell, words, &mut state));
    let is_refused =
        state.variable(name, shell.context).attributes.readonly || !state.is_zsh() && !is_name(name);
    if is_refused || fields.words.is_empty() {
        let mut inside = state.clone();
        inside.variables.insert(name, Variable::unknown(Text::PATH));
        shell.pass_over_list(body, is_settled, &[inside]);
    }
    if is_refused {
        return vec![state.ending(Status::Either)];
    }
    if select {
        shell.expander(&mut state).set(Text::new("REPLY"), Text::ANY.into());
        fields.words.push(TextBuf::default());
        fields.loose_from = Some(0);
    }
    // The first round sees the status from before, and a loop without one succeeds.
    let status = match fields.loose_from {
        _ if fields.words.is_empty() => Status::SUCCESS,
        Some(0) => state.status.join(Status::SUCCESS),
        _ => state.status,
    };
    let mut round = Round { again: vec![state.ending(status)], left: States::new() };
    let mut rest = &fields.words[..];
    while !rest.is_empty() && !round.again.is_empty() {
        let unrolls = shell.budget.may_unroll() || rest.len() == 1;
        let is_loose = fields.loose_from.is_some_and(|loose| loose + rest.len() <= fields.words.len());
        let is_few = rest.len() <= UNORDERED_WORDS;
        let (taken, others) = rest.split_at(if !unrolls || is_loose && is_few { rest.len() } else { 1 });
        let values = if is_few || unrolls { taken.to_vec() } else { vec![Text::any_of(taken)] };
        let states = std::mem::take(&mut round.again);
        let is_optional = if unrolls { is_loose } else { fields.loose_from.is_some() };
        let skipping = if is_optional { states.clone() } else { States::new() };
        let first = fields.words.len() - rest.len();
        let origins = Origins::all(fields.origins.iter().skip(first).take(taken.len()));
        let values = (&values[..], &origins, is_loose);
        let states = with_variable(shell, name, values, states);
        let mut next = if unrolls && !is_loose {
            loop_body(shell, body, states)
        } else {
            rounds_with(shell, name, values, body, states)
        };
        next.again.extend(skipping);
        round.left.extend(next.left);
        round = Round { again: shell.tidy(next.again), left: shell.tidy(round.left) };
        rest = others;
    }
    round.again.extend(round.left);
    round.again
}

fn loop_words(shell: &mut Shell, words: Option<&[Word]>, state: &mut State) -> Fields {
    let mut fields = Fields::default();
    let Some(words) = words else {
        fields.origins =
            (0..state.arguments.elements.size()).map(|at| state.arguments.origins_at(Some(at))).collect();
        (fields.words, fields.loose_from) = (state.arguments.values(), state.arguments.loose.then_some(0));
        return fields;
    };
    words.iter().for_each(|word| shell.expander(state).fields(word, &mut fields));
    // A variable of the environment is often a list here.
    let open = fields.words.iter().position(|word| word == Text::PATH);
    fields.loose_from = open.into_iter().chain(fields.loose_from).min();
    // An earlier program may have made a file that matches, so the body is not dead.
    if fields.words.is_empty() && state.options.nullglob && shell.recorder.programs_run {
        let mut literal = state.clone();
        literal.options.nullglob = false;
        fields.loosen();
        words.iter().for_each(|word| shell.expander(&mut literal).fields(word, &mut fields));
    }
    fields
}

/// The states with the loop's variable set to each of these values.
fn with_variable(
    shell: &mut Shell,
    name: &str,
    (values, origins, is_split): Values,
    states: States,
) -> States {
    shell.each(states, |shell, state| {
        let with = |value: &TextBuf| {
            let (mut state, old) = (state.clone(), state.variable(name, shell.context));
            if old.attributes.reference {
                state
                    .variables
                    .insert(name, Variable { value: Value::Text(value.clone()), ..(*old).clone() });
                return vec![state];
            }
            shell.each_way(&state, |shell, mut state| {
                let mut expander = shell.expander(&mut state).carrying(origins.clone());
                let set = if is_split { Expander::set_item } else { Expander::set };
                // An earlier round may have made it read-only.
                if !set(&mut expander, Text::new(name), value.clone()) && state.jump.is_none() {
                    state.abort(Jump::Break(1));
                }
                vec![state]
            })
        };
        values.iter().flat_map(with).collect()
    })
}

/// One or more rounds, each with any of these values.
fn rounds_with(shell: &mut Shell, name: &str, values: Values, body: &List, states: States) -> Round {
    let mut left = States::new();
    let again = repeat(shell, states, |shell, states| {
        let round = loop_body(shell, body, states);
        left.extend(round.left);
        Round { again: with_variable(shell, name, values, round.again.clone()), left: round.again }
    });
    Round { again, left }
}

fn loop_body(shell: &mut Shell, body: &List, states: States) -> Round {
    shell.scope.loops += 1;
    let ends = lists::run_list(shell, body, states);
    shell.scope.loops -= 1;
    let mut round = Round::default();
    for mut end in ends {
        let goes_on = matches!(end.jump, None | Some(Jump::Continue(1)));
        end.jump = match end.jump {
            Some(Jump::Break(1) | Jump::Continue(1)) => None,
            Some(Jump::Break(loops)) => Some(Jump::Break(loops - 1)),
            Some(Jump::Continue(loops)) => Some(Jump::Continue(loops - 1)),
            other => other,
        };
        if goes_on { round.again.push(end) } else { round.left.push(end) }
    }
    round
}

/// Runs rounds until every state that could start one has done so. Returns the states that left.
fn repeat<'a>(
    shell: &mut Shell<'a>,
    mut states: States,
    mut run: impl FnMut(&mut Shell<'a>, States) -> Round,
) -> States {
    let (mut ends, mut seen) = (States::new(), States::new());
    let (mut certain, mut uncertain) = (0, 0);
    while !states.is_empty() {
        let surprises = shell.disk.surprises();
        let Round { again, left } = run(shell, states.clone());
        let is_cheap = certain < CERTAIN_ROUNDS && shell.budget.may_unroll();
        if left.is_empty() && is_cheap && uncertain == 0 {
            certain += 1;
            seen.clear();
        } else {
            uncertain += if is_cheap { 1 } else { WIDEN_VALUES };
        }
        ends.extend(left);
        ends = shell.tidy(ends);
        // With a new link, script or directory on disk, the same state may reach other files.
        if shell.disk.surprises() == surprises || uncertain > WIDEN_VALUES {
            seen.extend(states);
        }
        let again = shell.tidy(again);
        states =
            again.into_iter().filter_map(|state| unseen(state, &seen, uncertain, shell.context)).collect();
        if uncertain > LAST_ROUND && !states.is_empty() {
            shell.give_up(Limit::States);
        }
        if shell.is_exhausted() {
            ends.append(&mut states);
        }
    }
    // A signal or a closed pipe ends a loop that has no way out.
    if ends.is_empty() { seen.into_iter().map(|state| state.ending(Status::Either)).collect() } else { ends }
}

/// The state to start another round with, widened as the rounds go by; `None` if it adds nothing.
fn unseen(state: State, seen: &[State], rounds: usize, context: &Context) -> Option<State> {
    let covers = |old: &State, new: &State| old.is_like(new) && old.status.join(new.status) == old.status;
    if seen.iter().any(|old| covers(old, &state)) {
        return None;
    }
    let is_near = |old: &&State| {
        old.can_join(&state) && (old.directory == state.directory || rounds >= WIDEN_DIRECTORIES)
    };
    match seen.iter().rev().find(is_near).filter(|_| rounds >= WIDEN_VALUES) {
        Some(old) => Some(old.join(&state, Joining::Rounds, context)).filter(|joined| !covers(old, joined)),
        None => Some(state),
    }
}

fn last_status(states: &[State]) -> Status {
    states.iter().map(|state| state.status).reduce(Status::join).unwrap_or(Status::SUCCESS)
}
