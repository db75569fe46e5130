//! What holds for a whole policy, and not for one layer.

/// How much is approved without a prompt. Each level includes those before it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Level {
    Read,
    Write,
    Project,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Settings {
    pub approve: Option<Level>,
    /// Work may be saved for undo, in place of a prompt.
    pub undo: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self { approve: None, undo: true }
    }
}

impl Settings {
    /// Takes over whatever the other sets more strictly.
    pub fn tighten(&mut self, other: Self) {
        self.approve = self.approve.min(other.approve.or(self.approve));
        self.undo &= other.undo;
    }
}
