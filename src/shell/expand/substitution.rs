//! Command and process substitution.

use std::rc::Rc;

use crate::fs::{AbsPath, Change};
use crate::shell::Shell;
use crate::shell::state::{Input, State, States, Status};
use crate::syntax::List;
use crate::text::unknown::{self, ANY};

/// Bash numbers the pipes of process substitutions down from here.
const FIRST_PIPE: usize = 63;

impl Shell<'_> {
    /// What a command prints, without the newlines at its end.
    pub(super) fn substitute(
        &mut self,
        state: &mut State,
        run: impl FnOnce(&mut Self, State) -> States,
    ) -> String {
        let (mut text, status) = self.capture(state, run);
        (self.substituted, state.status) = (Some(status), status);
        text.retain(|c| c != '\0');
        text.truncate(text.trim_end_matches('\n').len());
        text
    }

    fn capture(
        &mut self,
        state: &mut State,
        run: impl FnOnce(&mut Self, State) -> States,
    ) -> (String, Status) {
        let mut start = State { output: Some(Rc::default()), ..state.clone() };
        start.options.errexit &= start.options.inherit_errexit;
        start.options.errors_join_output = false;
        let mut ends = self.subshell(&start, run);
        let output = |end: &State| end.output.as_deref().cloned().unwrap_or_default();
        match self.choose(ends.len()).filter(|_| !ends.is_empty()) {
            Some(chosen) => {
                let end = ends.swap_remove(chosen);
                let text = output(&end);
                (state.certain, state.input) = (end.certain, end.input);
                (text, end.status)
            }
            None if ends.is_empty() => (ANY.into(), Status::Either),
            None => (unknown::any_of(&ends.iter().map(output).collect::<Vec<_>>()), Status::Either),
        }
    }

    /// The name of the pipe to or from a command.
    pub(super) fn open_pipe(&mut self, body: &List, writes: bool, state: &mut State) -> String {
        let name = format!("/dev/fd/{}", FIRST_PIPE.saturating_sub(self.scope.pipes));
        self.scope.pipes += 1;
        if writes {
            let start = State { input: Some(Input::new(ANY)), ..state.clone() };
            self.subshell(&start, |shell, start| shell.list(body, vec![start]));
            state.print(&ANY.to_string());
        } else {
            let (text, _) = self.capture(state, |shell, start| shell.list(body, vec![start]));
            self.change(&AbsPath::root(), &name, Change::Written(text.into()), true, state);
        }
        name
    }
}
