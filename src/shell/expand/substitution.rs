//! Command and process substitution.

use std::rc::Rc;

use super::Expander;
use crate::fs::{AbsPath, Change};
use crate::shell::choices::outline;
use crate::shell::flows::{Origins, Route, Stream};
use crate::shell::state::{Input, State, States, Status};
use crate::shell::{Shell, lists};
use crate::syntax::List;
use crate::text::{Text, TextBuf, text};

/// Bash numbers the pipes of process substitutions down from here.
const FIRST_PIPE: usize = 63;

impl<'a> Expander<'_, 'a> {
    /// What a command prints, without the newlines at its end.
    pub(super) fn substitute(&mut self, run: impl FnOnce(&mut Shell<'a>, State) -> States) -> TextBuf {
        let (text, status, origins) = self.capture(run);
        self.carried.add(&origins);
        (self.shell.substituted, self.state.status) = (Some(status), status);
        // To zsh, a NUL is one more separator.
        let text = text.replace('\0', if self.state.is_zsh() { "\n" } else { "" });
        let mut texts = text.without_last_newlines();
        // A listing may turn out empty.
        if text.first_listing().is_some() {
            let others = text.lines().filter(|line| line.first_listing().is_none());
            texts.extend(TextBuf::join(others, "\n").without_last_newlines());
        }
        self.shell.choices.pick(texts)
    }

    fn capture(&mut self, run: impl FnOnce(&mut Shell<'a>, State) -> States) -> (TextBuf, Status, Origins) {
        let pipe = self.shell.flows.new_pipes(1);
        let routes = [(1, Route::To(Stream::Pipe(pipe)))];
        let (text, status) = self.output_of(|shell, start| shell.routed(&routes, |shell| run(shell, start)));
        (text, status, self.shell.flows.in_pipe(pipe))
    }

    fn output_of(&mut self, run: impl FnOnce(&mut Shell<'a>, State) -> States) -> (TextBuf, Status) {
        let mut start = State { output: Some(Rc::default()), ..self.state.clone() };
        start.options.errexit &= start.options.inherit_errexit || start.options.posix;
        start.options.errors_join_output = false;
        // Here alone, a `break` still counts the loops outside.
        let loops = self.shell.scope.loops;
        let mut ends = lists::subshell(self.shell, &start, |shell, start| {
            shell.scope.loops = loops;
            run(shell, start)
        });
        let mut outcomes: Vec<_> =
            ends.iter().map(|end| (end.output.as_deref().cloned().unwrap_or_default(), end.status)).collect();
        let among: Vec<_> = outcomes.iter().map(|(text, status)| (outline(text), *status)).collect();
        if let Some(chosen) = self.shell.choices.choose(ends.len(), among) {
            let end = ends.swap_remove(chosen);
            (self.state.past, self.state.input) = (end.past, end.input);
            return outcomes.swap_remove(chosen);
        }
        ends.iter().for_each(|end| self.state.past.join(&end.past));
        let texts =
            outcomes.iter().map(|(text, _)| text.without_last_newlines()).collect::<Vec<_>>().concat();
        (if ends.is_empty() { Text::ANY.into() } else { Text::any_of(texts) }, Status::Either)
    }

    /// The name of the pipe to or from a command.
    pub(super) fn open_pipe(&mut self, body: &List, writes: bool) -> TextBuf {
        let number = FIRST_PIPE.saturating_sub(self.shell.scope.pipes);
        let name = text!("/dev/fd/{number}");
        self.shell.scope.pipes += 1;
        let body = body.clone();
        let job = |shell: &mut Shell, start| {
            shell.start_job(start, move |shell, start| lists::run_list(shell, &body, vec![start]))
        };
        if writes {
            let start = State { input: Some(Input::new(Text::ANY)), ..self.state.clone() };
            lists::subshell(self.shell, &start, job);
            self.state.print(Text::ANY);
            self.shell.flows.open(number as u32, Stream::Unknown);
        } else {
            let (text, _, origins) = self.capture(job);
            self.shell.flows.open(number as u32, Stream::Holding(origins));
            let written = Change::Written(text.into());
            self.state.change(self.shell.disk, &AbsPath::root(), &name, written, true);
        }
        name
    }
}
