//! What holds for a whole policy, and not for one layer.

use std::fmt;

/// How much is approved without a prompt. Each level includes those before it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Level {
    /// Looking at the workspace, git and the system's state.
    Read,
    /// Changes in the workspace that lose no work.
    Write,
    /// The project's own tests, builds and scripts. This rests on trust in its code.
    Project,
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Read => "read",
            Self::Write => "write",
            Self::Project => "project",
        })
    }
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
