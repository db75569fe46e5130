//! Going through each name that a listing or a recursive command stands for.

use std::cell::Cell;
use std::ops::ControlFlow;

use super::Proof;
use crate::effects::Cause;
use crate::fs::walk::{Descent, Listing, Visit, WalkEntry};
use crate::fs::{Moment, Name};
use crate::text::Text;
use crate::{FileAccess, limits};

/// Files checked so far. Approval saves a prompt, which is not worth a long wait.
pub(super) struct Count {
    seen: Cell<usize>,
    most: usize,
}

impl Count {
    pub fn up_to(most: usize) -> Self {
        Self { seen: Cell::new(0), most }
    }

    pub fn one_more(&self) -> Result<(), String> {
        self.seen.set(self.seen.get() + 1);
        if self.seen.get() > self.most {
            Err(format!("it takes more than {} files", self.most))
        } else {
            Ok(())
        }
    }
}

impl Proof<'_> {
    /// The names that a word stands for must stay operands, however the shell or `xargs` divides them.
    pub(super) fn listed_words(&self, word: &Text) -> Result<(), String> {
        if word.first_listing().is_none() {
            return Ok(());
        }
        self.each_name(word, self.analysis.disk.now().moment, |name| {
            let hole = word.first_listing().map(|(_, hole)| hole.to_text()).unwrap_or_default();
            let name = name.put_into(&hole);
            let mut later = name.split(char::is_whitespace).skip(1);
            let is_odd = word.starts_with(hole.coded()) && name.starts_with(['-', '+', '@'])
                || name.contains(['\'', '"', '\\', '*', '?', '\n'])
                || !name.is_known()
                || later.any(|part| part.starts_with(['-', '/', '.']));
            if is_odd {
                Err(format!("the name `{}` may be taken for other arguments", name.display()))
            } else {
                Ok(())
            }
        })
    }

    pub(super) fn each_name(
        &self,
        text: &Text,
        moment: Moment,
        mut check: impl FnMut(&Name) -> Result<(), String>,
    ) -> Result<(), String> {
        let mut outcome = Ok(());
        let walked = self.analysis.disk.at(moment).each_name(text, limits::DISK_ENTRIES, &mut |name| {
            outcome = self.names.one_more().and_then(|()| check(&name));
            if outcome.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        outcome.and(walked.map_err(|cause| cause.to_string()))
    }

    /// Checks each entry that a descent from `root` takes.
    pub(super) fn walk(
        &self,
        file: &FileAccess,
        root: &Text,
        descent: &Descent,
        check: impl Fn(&WalkEntry) -> Result<(), String>,
    ) -> Result<(), String> {
        if !root.is_known() || !file.directory.real.is_known() {
            return Err(Cause::Path.to_string());
        }
        let listing = Listing {
            directory: file.directory.real.clone(),
            root: root.to_owned(),
            descent: descent.clone(),
        };
        let mut outcome = Ok(());
        let walked = listing.walk(self.analysis.disk.at(file.moment), &mut |entry, is_taken| {
            outcome = if is_taken { self.names.one_more().and_then(|()| check(entry)) } else { Ok(()) };
            if outcome.is_ok() { Visit::Continue } else { Visit::Stop }
        });
        outcome.and(walked.map_err(|cause| cause.to_string()))
    }
}
