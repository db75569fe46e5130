//! Lets straight-line code follow several possibilities: it runs once for each way to choose.

use std::hash::Hash;
use std::mem;
use std::ops::ControlFlow;

use super::Shell;
use super::state::{State, States};
use super::table::digest;
use crate::fs::{Disk, Name};
use crate::limits;
use crate::text::{Text, TextBuf};

/// Entries walked to spell out a listing. A larger one stays a hole, or is widened.
const LISTING_ENTRIES: usize = 20_000;
/// How often the ways of one command may change under it, before they are covered at once.
const RESTARTS: usize = 4;

/// The choices of one run of one command.
#[derive(Debug, Default)]
pub(super) struct Choices {
    made: Vec<Choice>,
    next: usize,
    restarts: usize,
}

#[derive(Debug)]
struct Choice {
    taken: usize,
    count: usize,
    /// A digest of what there was to choose from.
    among: u64,
}

impl Choices {
    /// Moves to the next way to choose, if there is one.
    fn advance(&mut self) -> bool {
        self.made.truncate(mem::take(&mut self.next));
        while let Some(choice) = self.made.pop() {
            if choice.taken + 1 < choice.count {
                self.made.push(Choice { taken: choice.taken + 1, ..choice });
                return true;
            }
        }
        false
    }

    /// One of `count` possibilities, which `among` tells from those of another choice. `None` when the
    /// command has too many already, and the caller must cover them all at once.
    pub fn choose(&mut self, count: usize, among: impl Hash) -> Option<usize> {
        if count < 2 {
            return (count == 1).then_some(0);
        }
        if self.made[..self.next].iter().map(|it| it.count).product::<usize>() * count > limits::WAYS {
            return None;
        }
        let among = digest(&(count, among));
        // An earlier way may have changed the disk, and so what there is to choose from. Its count of the
        // possibilities that are done is then void.
        if self.made.get(self.next).is_some_and(|earlier| earlier.among != among) {
            self.made.truncate(self.next);
            self.restarts += 1;
        }
        if self.next == self.made.len() {
            (self.restarts <= RESTARTS).then(|| self.made.push(Choice { taken: 0, count, among }))?;
        }
        self.next += 1;
        Some(self.made[self.next - 1].taken)
    }

    /// Both outcomes of a question in turn.
    pub fn either(&mut self, question: impl Hash) -> Option<bool> {
        self.choose(2, question).map(|chosen| chosen == 0)
    }

    /// One of these texts, or a text that covers them all.
    pub fn pick(&mut self, mut texts: Vec<TextBuf>) -> TextBuf {
        texts.sort();
        texts.dedup();
        match self.choose(texts.len(), texts.iter().map(|text| outline(text)).collect::<Vec<_>>()) {
            Some(chosen) => texts.swap_remove(chosen),
            None => Text::any_of(&texts),
        }
    }

    /// Chooses one of the names of the first listing that the text mentions, if they are few.
    pub fn name_in(&mut self, text: &Text, disk: &Disk) -> Option<Name> {
        let mut names = few_names(text, disk)?;
        if names.is_empty() {
            return Name::none_in(text);
        }
        let spelled: Vec<_> = names.iter().map(|name| outline(&name.put_into(text))).collect();
        self.choose(names.len(), spelled).map(|chosen| names.swap_remove(chosen))
    }

    /// A text that is about to be split at these separators, or one of the names of its listings that hold them.
    /// A list may have them all at once.
    pub fn before_splitting(
        &mut self,
        text: TextBuf,
        is_list: bool,
        separators: &Text,
        disk: &Disk,
    ) -> TextBuf {
        if text.first_listing().is_none() {
            return text;
        }
        let mut texts = disk.now().lines_with_blanks(&text, separators.coded());
        texts.push(text);
        let among: Vec<_> = texts.iter().map(|text| outline(text)).collect();
        match (!is_list).then(|| self.choose(texts.len(), among)).flatten() {
            Some(chosen) => texts.swap_remove(chosen),
            None => TextBuf::join(texts, "\n"),
        }
    }

    /// The text with a real name in place of each listing's hole, where the names are few.
    pub fn pin(&mut self, text: &Text, disk: &Disk) -> TextBuf {
        let mut text = text.to_owned();
        while let Some(name) = self.name_in(&text, disk) {
            text = name.put_into(&text);
        }
        text
    }
}

/// The names of the first listing that the text mentions, if it has one and they are few.
pub(super) fn few_names(text: &Text, disk: &Disk) -> Option<Vec<Name>> {
    text.first_listing()?;
    let mut names = Vec::new();
    let walked = disk.now().each_name(text, LISTING_ENTRIES, &mut |name| {
        names.push(name);
        if names.len() > limits::WAYS { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    names.sort();
    (walked.is_ok() && names.len() <= limits::WAYS).then_some(names)
}

/// What tells a text from others among the possibilities. A listing gets a new number each time it is printed.
pub(super) fn outline(text: &Text) -> u64 {
    match text.first_listing() {
        Some(_) => digest(&text.fill(|hole| hole.listing().map(|_| Text::PATH))),
        None => digest(text),
    }
}

impl Shell<'_> {
    /// Calls `run` until it has been through every outcome of its calls to [`Choices::choose`].
    pub(super) fn each_way(
        &mut self,
        state: &State,
        mut run: impl FnMut(&mut Self, State) -> States,
    ) -> States {
        let outer = mem::take(&mut self.choices);
        let mut ends = run(self, state.clone());
        while self.choices.advance() && !self.is_exhausted() {
            self.budget.charge(1);
            ends.extend(run(self, state.clone()));
        }
        self.choices = outer;
        ends
    }
}
