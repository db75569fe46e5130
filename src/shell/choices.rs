//! Lets straight-line code follow several possibilities: it runs once for each way to choose.

use std::mem;
use std::ops::ControlFlow;

use super::Shell;
use super::state::{State, States};
use crate::fs::Name;
use crate::limits;
use crate::text::unknown;

/// Entries walked to spell out a listing. A larger one stays a mark, or is widened.
const LISTING_ENTRIES: usize = 20_000;

/// The choices of one run of one command.
#[derive(Debug, Default)]
pub(super) struct Choices {
    /// Each choice made, with how many there were to choose from.
    made: Vec<(usize, usize)>,
    next: usize,
}

impl Choices {
    /// Moves to the next way to choose, if there is one.
    fn advance(&mut self) -> bool {
        self.made.truncate(mem::take(&mut self.next));
        while let Some((taken, count)) = self.made.pop() {
            if taken + 1 < count {
                self.made.push((taken + 1, count));
                return true;
            }
        }
        false
    }
}

impl Shell<'_> {
    /// Calls `run` until it has been through every outcome of its calls to [`Self::choose`].
    pub(super) fn each_way(
        &mut self,
        state: &State,
        mut run: impl FnMut(&mut Self, State) -> States,
    ) -> States {
        let outer = mem::take(&mut self.choices);
        let mut ends = run(self, state.clone());
        while self.choices.advance() && !self.is_exhausted() {
            ends.extend(run(self, state.clone()));
        }
        self.choices = outer;
        ends
    }

    /// One of `count` possibilities. `None` when the command has too many already, and the caller
    /// must cover them all at once.
    pub(super) fn choose(&mut self, count: usize) -> Option<usize> {
        let Choices { made, next } = &mut self.choices;
        if count < 2 {
            return Some(0);
        }
        if made[..*next].iter().map(|(_, count)| count).product::<usize>() * count > limits::WAYS {
            return None;
        }
        if *next == made.len() {
            made.push((0, count));
        }
        *next += 1;
        Some(made[*next - 1].0.min(count - 1))
    }

    /// One of these texts, or a text that covers them all.
    pub(super) fn pick(&mut self, mut texts: Vec<String>) -> String {
        texts.sort();
        texts.dedup();
        match self.choose(texts.len()).filter(|_| !texts.is_empty()) {
            Some(chosen) => texts.swap_remove(chosen),
            None => unknown::any_of(&texts),
        }
    }

    /// Chooses one of the names of the first listing that the text mentions, if they are few.
    pub(super) fn choose_name(&mut self, text: &str) -> Option<Name> {
        unknown::first_listing(text)?;
        let mut names = Vec::new();
        let walked = self.disk.now().each_name(text, LISTING_ENTRIES, &mut |name| {
            names.push(name);
            if names.len() > limits::WAYS { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        walked.ok()?;
        if names.is_empty() {
            return Name::none_in(text);
        }
        names.sort();
        self.choose(names.len()).map(|chosen| names.swap_remove(chosen))
    }

    /// The text with a real name in place of each listing's mark, where the names are few.
    pub(super) fn pin(&mut self, mut text: String) -> String {
        while let Some(name) = self.choose_name(&text) {
            text = name.put_into(&text);
        }
        text
    }
}
