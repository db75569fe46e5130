//! One command of any kind, and the compound ones that branch.

use std::rc::Rc;
use std::sync::Arc;

use super::Shell;
use super::state::{Function, Input, State, States, Status, split};
use super::value::{Array, Variable};
use crate::effects::Cause;
use crate::effects::opaque::Opaque;
use crate::syntax::{CaseArm, CaseEnd, Command, CommandKind, List, Word};
use crate::text::Text;

/// Zsh calls these functions by itself, as it does those whose names start with `TRAP`.
const ZSH_HOOKS: [&str; 4] = ["chpwd", "zshexit", "command_not_found_handler", "zsh_directory_name"];

impl Shell<'_> {
    pub(super) fn command(&mut self, command: &Command, state: State) -> States {
        self.scoped(|shell| {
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
                    shell.simple(assignments, arguments, &command.redirects, state)
                }
                kind => {
                    shell.redirected(&command.redirects, state, |shell, state| shell.compound(kind, state))
                }
            })
        })
    }

    fn compound(&mut self, kind: &CommandKind, mut state: State) -> States {
        match kind {
            CommandKind::Simple { .. } => vec![state],
            CommandKind::Group(list) => self.list(list, vec![state]),
            CommandKind::Subshell(list) => {
                self.subshell(&state, |shell, state| shell.list(list, vec![state]))
            }
            CommandKind::If { branches, otherwise } => self.conditional(branches, otherwise.as_ref(), state),
            CommandKind::While { until, condition, body } => self.while_loop(condition, !until, body, state),
            CommandKind::For { select, name, words, body } => {
                self.for_loop(name, words.as_deref(), *select, body, state)
            }
            CommandKind::ArithmeticFor { start, condition, step, body } => {
                self.counting_loop([start, condition, step], body, state)
            }
            CommandKind::Case { subject, arms } => self.case(subject, arms, state),
            CommandKind::Function { name, body } => self.define(name, body, state),
            CommandKind::Coprocess { name, body } => {
                self.note(Some(Opaque::Program("coproc".into())), &state);
                self.coprocess(name.as_deref(), body, state)
            }
            CommandKind::Arithmetic(word) => {
                let status =
                    Status::of(self.expander(&mut state).arithmetic_word(word).map(|value| value != 0));
                vec![state.ending(status)]
            }
            CommandKind::Test(test) => {
                let status = Status::of(self.expander(&mut state).test(test));
                vec![state.ending(status)]
            }
            CommandKind::Unparsed(cause) => self.anything(*cause, state),
        }
    }

    fn conditional(&mut self, branches: &[(List, List)], otherwise: Option<&List>, state: State) -> States {
        let (mut undecided, mut ends, mut is_settled) = (vec![state.clone()], States::new(), false);
        let start = [state];
        for (condition, body) in branches {
            if undecided.is_empty() {
                self.pass_over_list(condition, is_settled, &start);
            }
            let (tested, by_disk) =
                self.settles(|shell| shell.testing(true, |shell| shell.list(condition, undecided)));
            is_settled = by_disk || is_settled && tested.is_empty();
            let (taken, others) = split(tested, true);
            ends.extend(self.branch(
                body,
                taken,
                is_settled,
                if others.is_empty() { &start } else { &others },
            ));
            undecided = others;
        }
        ends.extend(match otherwise {
            Some(body) => self.branch(body, undecided, is_settled, &start),
            None => self.each(undecided, |_, state| vec![state.ending(Status::SUCCESS)]),
        });
        ends
    }

    /// Runs a branch in the states that take it. If none does, the `others` pass it over.
    fn branch(&mut self, body: &List, taken: States, is_settled: bool, others: &[State]) -> States {
        if taken.is_empty() {
            self.pass_over_list(body, is_settled, others);
        }
        self.list(body, taken)
    }

    fn case(&mut self, subject: &Word, arms: &[CaseArm], mut state: State) -> States {
        // A body that has run may have changed the variable.
        let is_item = arms.iter().all(|arm| arm.end != CaseEnd::TestNext)
            && self.expander(&mut state).item(subject).is_some();
        let text = if is_item { Text::ANY.into() } else { self.expander(&mut state).text(subject) };
        let start = [state];
        let (mut unmatched, mut falling, mut ends) = (start.to_vec(), States::new(), States::new());
        for arm in arms {
            let tested = self.each(unmatched, |shell, state| {
                shell.each_way(&state, |shell, mut state| {
                    let mut expander = shell.expander(&mut state);
                    let narrowed = is_item.then(|| expander.narrow(subject, &arm.patterns)).flatten();
                    let status = Status::of(narrowed.or_else(|| expander.matches_any(&text, &arm.patterns)));
                    vec![state.ending(status)]
                })
            });
            let (matched, others) = split(tested, true);
            unmatched = others;
            // The body sees the status from before.
            let status = if arm.body.is_empty() { Status::SUCCESS } else { start[0].status };
            falling.extend(matched.into_iter().map(|state| state.ending(status)));
            let ran = self.branch(&arm.body, std::mem::take(&mut falling), false, &start);
            match arm.end {
                CaseEnd::Stop => ends.extend(ran),
                CaseEnd::RunNext => falling = ran,
                CaseEnd::TestNext => {
                    // No later arm need match, and then this one's status is the last.
                    let failed = ran.iter().filter(|state| state.status != Status::SUCCESS);
                    ends.extend(failed.cloned());
                    unmatched.extend(ran);
                }
            }
        }
        ends.extend(falling);
        ends.extend(self.each(unmatched, |_, state| vec![state.ending(Status::SUCCESS)]));
        ends
    }

    fn define(&mut self, name: &str, body: &Arc<Command>, mut state: State) -> States {
        let function = Function { body: body.clone(), source: self.scope.source.clone(), exported: false };
        let call = |shell: &mut Self, state| shell.call_function(&function, Array::of_any(Text::ANY), state);
        if name == "command_not_found_handle" {
            call(self, state.clone());
        }
        if state.is_zsh() && (name.starts_with("TRAP") || ZSH_HOOKS.contains(&name)) {
            call(self, state.clone());
            self.unresolved(Cause::Code);
        }
        self.pass_over(Some(body.span.clone()), false, std::slice::from_ref(&state), |shell, states| {
            shell.each(states, call)
        });
        Rc::make_mut(&mut state.definitions).functions.insert_mut(name.to_owned(), function);
        vec![state.ending(Status::SUCCESS)]
    }

    fn coprocess(&mut self, name: Option<&str>, body: &Command, mut state: State) -> States {
        let start = State { input: Some(Input::new(Text::ANY)), output: None, ..state.clone() };
        self.subshell(&start, |shell, start| shell.command(body, start));
        let descriptors = Array::new([Text::NUMBER.into(), Text::NUMBER.into()], false);
        state.variables.insert(name.unwrap_or("COPROC"), Variable::array(descriptors));
        vec![state.ending(Status::SUCCESS)]
    }
}
