//! What runs beside the rest of the text: `&`, coprocesses and process substitutions.

use std::mem;

use super::flows::Descriptors;
use super::lists::subshell;
use super::state::{Input, State, States, Status};
use super::value::Variable;
use super::{Scope, Shell};
use crate::text::Text;

type Run = dyn Fn(&mut Shell, State) -> States;

/// All that it takes to follow a job again.
pub(super) struct Job {
    run: Box<Run>,
    start: State,
    scope: Scope,
    descriptors: Descriptors,
    /// How many the disk had once it was followed.
    surprises: usize,
}

impl Shell<'_> {
    /// Follows a job in the subshell that starts in `start`, and keeps it.
    pub(super) fn start_job(
        &mut self,
        start: State,
        run: impl Fn(&mut Shell, State) -> States + 'static,
    ) -> States {
        let (scope, descriptors) = (self.scope.clone(), self.flows.descriptors.clone());
        let ends = run(self, start.clone());
        let surprises = self.disk.surprises();
        self.jobs.push(Job { run: Box::new(run), start, scope, descriptors, surprises });
        ends
    }

    /// A job may still be running when a later command makes a link or a script, so it is followed once more.
    pub(super) fn catch_up_on_jobs(&mut self) {
        for Job { run, start, scope, descriptors, surprises } in mem::take(&mut self.jobs) {
            // Each has its own share, and a limit is noted for the job that meets it.
            (self.scope, self.flows.descriptors) = (scope, descriptors);
            self.budget.start_command();
            if surprises < self.disk.surprises() && !self.is_exhausted() {
                run(self, start);
            }
        }
    }
}

/// Runs something with `&`, and returns how the shell goes on.
pub(super) fn in_background(
    shell: &mut Shell,
    state: &State,
    run: impl Fn(&mut Shell, State) -> States + 'static,
) -> States {
    let ends = subshell(shell, state, |shell, start| shell.start_job(start, run));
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
