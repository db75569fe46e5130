//! Saying what becomes of a file's contents, where its role does not.

use super::Reading;
use super::entry::Purpose;
use crate::effects::{Fate, Role};
use crate::fs::Kind;
use crate::text::Text;

impl Reading<'_> {
    /// Gives a fate to the files that `describe` changes or removes.
    pub(super) fn with_fate(&mut self, fate: Fate, describe: impl FnOnce(&mut Self)) {
        let first = self.meaning.files.len();
        describe(self);
        let changed = self.meaning.files.iter_mut().skip(first);
        changed
            .filter(|it| matches!(it.role, Role::Edit | Role::Remove))
            .for_each(|it| it.fate = fate.clone());
    }

    /// The fate of a path that a copy of `source`, or something else, is put at.
    pub(super) fn replacing(&self, target: &Text, source: Option<&Text>) -> Fate {
        let spares = self.keeps_backups()
            || self.asks_first("--interactive")
            || self.last_of(&["--no-clobber", "--force"]) == Some("--no-clobber")
            || self.has_any(&["--ignore-existing", "--exchange", "--attributes-only"])
            || self.value("--update").is_some_and(|mode| mode.text.starts_with("none"));
        match spares && self.kind(target) != Kind::Missing {
            true => Fate::Kept,
            false => Fate::Replaced { by: source.map(ToOwned::to_owned) },
        }
    }

    pub(super) fn keeps_backups(&self) -> bool {
        self.has_any(&["-b", "--backup", "--backup-dir", "--suffix"])
    }

    /// Whether an option makes the program wait for a yes that the request does not give.
    pub(super) fn asks_first(&self, option: &str) -> bool {
        self.last_of(&[option, "--force"]) == Some(option) && self.call.input.is_none()
    }

    /// Applies a purpose to its operands, with a fate.
    pub(super) fn apply_all(&mut self, purpose: Purpose, fate: Fate) {
        let operands = self.claim(purpose);
        self.with_fate(fate, |reading| operands.into_iter().for_each(|it| reading.apply(it, purpose)));
    }
}
