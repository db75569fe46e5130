//! Rules, as every policy format is read into them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::pattern::Pattern;
use crate::effects::Span;
use crate::{Decision, Request};

/// The rules of one policy file, or of several that their host merges. Each layer is judged alone.
#[derive(Debug, Clone)]
pub(crate) struct Layer {
    /// The last match wins.
    pub rules: Vec<Rule>,
    /// For requests that no rule matches, as a rule that matches everything. Without it, the layer abstains.
    pub default: Option<Rule>,
    /// What something unresolved gets when a deny or ask rule could apply to it.
    pub unresolved: Decision,
    /// The most that a recursive reach into a protected file gets.
    pub recursive: Decision,
    /// Its allows only lift its own rules: it abstains where it would allow.
    pub only_tightens: bool,
}

impl Default for Layer {
    fn default() -> Self {
        Self {
            rules: Vec::new(),
            default: None,
            unresolved: Decision::Ask,
            recursive: Decision::Deny,
            only_tightens: false,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Permission {
    Bash,
    Read,
    Edit,
}

impl Permission {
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
}

impl Permissions {
    pub const BASH: Self = Self { bash: true, read: false, edit: false };
    pub const READ: Self = Self { bash: false, read: true, edit: false };
    pub const EDIT: Self = Self { bash: false, read: false, edit: true };
    pub const PATHS: Self = Self { bash: false, read: true, edit: true };
    /// The catch-all permission `"*"`, whose denies and asks do not reach the files of commands.
    pub const ALL: Self = Self { bash: true, read: true, edit: true };

    pub fn has(self, permission: Permission) -> bool {
        match permission {
            Permission::Bash => self.bash,
            Permission::Read => self.read,
            Permission::Edit => self.edit,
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

    /// Whether it holds for the files of commands. A catch-all or a blanket ask would stop them all.
    pub(crate) fn reaches_into_commands(&self) -> bool {
        let is_blanket_ask = self.action == Decision::Ask && self.pattern.is_blanket();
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
