//! What a program prints. It may fail or print nothing, so no shape proves that its output is there.

use super::state::{State, States, Status};
use crate::programs::Reliance;
use crate::text::{Hole, Text, TextBuf};

/// The only way from a program's description into a state. It cannot be read as one text.
pub(super) struct Output {
    shape: Option<TextBuf>,
    reliance: Reliance,
}

impl Output {
    /// `shape` is what the program prints if it works; `None` for anything at all.
    pub fn new(shape: Option<TextBuf>, reliance: Reliance) -> Self {
        Self { shape, reliance }
    }

    /// The states after each way in which the printing may go.
    pub fn print(self, state: State) -> States {
        if state.output.is_none() {
            return vec![state];
        }
        let after = |text: &Text| {
            let mut end = state.clone();
            end.print(text);
            end
        };
        let Some(shape) = self.shape else {
            return vec![after(Text::ANY)];
        };
        let is_success = self.reliance == Reliance::OnlyIfItSucceeds;
        let mut ends = vec![after(&shape).ending(if is_success { Status::SUCCESS } else { state.status })];
        // A line of a listing or of any text already stands for any number of them, or none.
        let is_open = |line: &Text| line.holes().any(|hole| hole == Hole::ANY || hole.listing().is_some());
        let is_counted = |line: &&Text| !line.is_surely_empty() && !is_open(line);
        if self.reliance != Reliance::Sure && shape.split(['\n', '\0']).any(|line| is_counted(&line)) {
            ends.push(after(Text::EMPTY));
        }
        if self.reliance == Reliance::AnyNumberOfLines
            && let Some(last) = shape.lines().next_back().filter(|line| is_counted(line) && !line.is_known())
            && !shape.has_open_lines()
        {
            ends.push(after(&(shape.clone() + last.line())));
        }
        ends
    }
}
