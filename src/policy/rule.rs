//! Rules, as every policy format is read into them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::citation::Citation;
pub(crate) use super::layer::Layer;
use super::pattern::{Pattern, PatternKind};
use crate::effects::Span;
use crate::{Decision, Request};

/// What a rule or a finding is about.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Permission {
    /// Running a command.
    Bash,
    /// Reading a file.
    Read,
    /// Writing, changing or removing a file.
    Edit,
    /// Letting a file's contents reach the agent or leave the machine.
    Show,
    /// Removing a file, or moving it away.
    Delete,
    /// Removing or replacing the only copy of some content.
    Lose,
}

impl Permission {
    pub(crate) const ALL: [Self; 6] =
        [Self::Bash, Self::Read, Self::Edit, Self::Show, Self::Delete, Self::Lose];

    /// Its key in a rule, and its name in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Bash => "bash",
            Self::Read => "read",
            Self::Edit => "edit",
            Self::Show => "show",
            Self::Delete => "delete",
            Self::Lose => "lose",
        }
    }

    /// The permission that a request asks for.
    pub fn of(request: Request) -> Self {
        match request {
            Request::Command(_) => Self::Bash,
            Request::Read(_) => Self::Read,
            Request::Edit(_) => Self::Edit,
        }
    }
}

/// The permissions that a rule is written under.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Permissions {
    pub bash: bool,
    pub read: bool,
    pub edit: bool,
    pub show: bool,
    pub delete: bool,
    pub lose: bool,
}

impl Permissions {
    const NONE: Self =
        Self { bash: false, read: false, edit: false, show: false, delete: false, lose: false };
    pub const BASH: Self = Self { bash: true, ..Self::NONE };
    pub const READ: Self = Self { read: true, ..Self::NONE };
    pub const EDIT: Self = Self { edit: true, ..Self::NONE };
    pub const SHOW: Self = Self { show: true, ..Self::NONE };
    pub const DELETE: Self = Self { delete: true, ..Self::NONE };
    pub const LOSE: Self = Self { lose: true, ..Self::NONE };
    pub const PATHS: Self = Self { read: true, ..Self::EDIT };
    /// The catch-all permission `"*"`, whose denies and asks do not reach the files of commands.
    pub const ALL: Self = Self { bash: true, ..Self::PATHS };

    pub fn has(self, permission: Permission) -> bool {
        match permission {
            Permission::Bash => self.bash,
            Permission::Read => self.read,
            Permission::Edit => self.edit,
            Permission::Show => self.show,
            Permission::Delete => self.delete,
            Permission::Lose => self.lose,
        }
    }
}

/// A policy file's name and text.
#[derive(Debug)]
pub(crate) struct Source {
    /// A path, or a name such as `<starter>`.
    pub file: PathBuf,
    pub text: String,
}

impl Source {
    /// The line of a byte offset, counted from 1.
    pub fn line(&self, offset: usize) -> usize {
        1 + self.text.bytes().take(offset).filter(|byte| *byte == b'\n').count()
    }
}

/// How a rule's pattern is read.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PatternStyle {
    /// `*` and `?` on a whole command or path.
    Wildcard,
    /// A regular expression.
    Regex,
    /// A gitignore glob.
    Path,
    /// A wildcard under OpenCode's `external_directory`.
    ExternalDirectory,
}

/// One rule of a policy, and where it is written.
#[derive(Debug, Clone)]
pub struct Rule {
    pub(crate) permissions: Permissions,
    pub(crate) pattern: Arc<Pattern>,
    pub(crate) action: Decision,
    pub(crate) reason: Option<Arc<str>>,
    pub(crate) source: Arc<Source>,
    /// The pattern in the source.
    pub(crate) span: Span,
}

impl Rule {
    pub(crate) fn stops(&self) -> bool {
        self.action > Decision::Allow
    }

    /// Whether it has a say on this permission. What may be read may be shown, what may be edited
    /// may be deleted, and what a rule lets be deleted by that name may be lost.
    pub(crate) fn is_for(&self, permission: Permission) -> bool {
        let wider = match permission {
            Permission::Show => self.permissions.read,
            Permission::Delete => self.permissions.edit,
            Permission::Lose => self.permissions.delete,
            _ => false,
        };
        self.permissions.has(permission) || wider && !self.stops()
    }

    /// Whether it holds for the files of commands. A catch-all or a blanket ask would stop them all.
    pub(crate) fn reaches_into_commands(&self) -> bool {
        let is_narrow = self.permissions.delete || self.permissions.lose;
        let is_blanket_ask = self.action == Decision::Ask && self.pattern.is_blanket() && !is_narrow;
        !self.stops() || self.permissions != Permissions::ALL && !is_blanket_ask
    }

    /// What the rule decides.
    pub fn action(&self) -> Decision {
        self.action
    }

    /// The pattern as written.
    pub fn pattern(&self) -> &str {
        &self.pattern.written
    }

    /// How the pattern is read.
    pub fn style(&self) -> PatternStyle {
        match self.pattern.kind {
            PatternKind::Wildcard { .. } => PatternStyle::Wildcard,
            PatternKind::Regex(_) => PatternStyle::Regex,
            PatternKind::Path { .. } => PatternStyle::Path,
            PatternKind::External(_) => PatternStyle::ExternalDirectory,
        }
    }

    /// Whether it is for commands, reads and edits alike, as `default` and OpenCode's `"*"` are.
    pub fn is_catch_all(&self) -> bool {
        self.permissions == Permissions::ALL
    }

    /// Where the pattern is written.
    pub fn citation(&self) -> Citation<'_> {
        Citation { source: &self.source, span: &self.span }
    }

    /// The reason that its author gave.
    pub fn reason(&self) -> Option<&str> {
        self.reason.as_deref()
    }

    /// The policy file; a name in angle brackets for a policy that has none.
    pub fn file(&self) -> &Path {
        &self.source.file
    }

    /// The line in that file, counted from 1.
    pub fn line(&self) -> usize {
        self.source.line(self.span.start)
    }
}
