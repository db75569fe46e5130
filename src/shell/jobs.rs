//! What runs beside the rest of the text: `&`, coprocesses, and process substitutions that outlast their command.

use std::ops::Range;

use super::Shell;
use super::lists::subshell;
use super::state::{Input, State, States, Status};
use super::value::Variable;
use crate::syntax::Statement;
use crate::text::Text;

/// For each job, how many surprises the disk had when it was last followed.
#[derive(Default)]
pub(super) struct Jobs(Vec<usize>);

/// A statement that has started jobs, however deep inside.
pub(super) struct Starter<'s> {
    statement: &'s Statement,
    states: States,
    jobs: Range<usize>,
}

impl Shell<'_> {
    pub(super) fn note_job(&mut self) {
        self.jobs.0.push(self.disk.surprises());
    }

    /// Runs a statement, and keeps it if it starts a job.
    pub(super) fn noting_starter<'s, T>(
        &mut self,
        (statement, states): (&'s Statement, States),
        starters: &mut Vec<Starter<'s>>,
        run: impl FnOnce(&mut Self, States) -> T,
    ) -> T {
        let first = self.jobs.0.len();
        let ends = run(self, states.clone());
        let jobs = first..self.jobs.0.len();
        starters.extend((!jobs.is_empty()).then_some(Starter { statement, states, jobs }));
        ends
    }

    /// A job may still be running when a later command makes a link or a script, so it is followed once more.
    pub(super) fn catch_up(
        &mut self,
        starter: Starter,
        run: impl Fn(&mut Self, &Statement, States) -> States,
    ) {
        let (count, mut seen) =
            (self.jobs.0.len(), self.jobs.0.get(starter.jobs.clone()).into_iter().flatten());
        if seen.all(|seen| *seen == self.disk.surprises()) || self.is_exhausted() {
            return;
        }
        for state in &starter.states {
            subshell(self, state, |shell, it| run(shell, starter.statement, vec![it]));
        }
        self.jobs.0.truncate(count);
        self.jobs.0.get_mut(starter.jobs).unwrap_or_default().fill(self.disk.surprises());
    }
}

pub(super) fn run_job<'a>(
    shell: &mut Shell<'a>,
    state: &State,
    run: impl FnOnce(&mut Shell<'a>, State) -> States,
) -> States {
    shell.note_job();
    let ends = subshell(shell, state, run);
    let mut after = state.clone().ending(Status::SUCCESS);
    after.variables.insert("!", Variable::text(Text::NUMBER));
    ends.iter().for_each(|end| after.past.join(&end.past));
    ends.into_iter()
        .map(|end| State {
            output: end.output,
            input: if end.input == state.input { end.input } else { Some(Input::new(Text::ANY)) },
            ..after.clone()
        })
        .collect()
}

/// Of `a && b &`, zsh runs only `b` in the background.
pub(super) fn is_split_job(statement: &Statement, states: &[State]) -> bool {
    statement.background && !statement.rest.is_empty() && states.iter().any(State::is_zsh)
}
