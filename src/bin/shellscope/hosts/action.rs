//! What a tool call does, in the terms that a policy judges.

use shellscope::{Context, Policy, Request, Verdict};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum ActionKind {
    Command,
    Read,
    Edit,
    /// A tool that reaches the same files as this command would. No `bash` rule applies to it.
    FilesOf,
}

/// One thing that a tool call does.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Action {
    pub kind: ActionKind,
    /// The command or path.
    pub text: String,
}

impl Action {
    pub(super) fn new(kind: ActionKind, text: impl Into<String>) -> Self {
        Self { kind, text: text.into() }
    }

    pub(super) fn files_of(words: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        Self::new(ActionKind::FilesOf, shell_words::join(words))
    }

    pub fn judge(&self, policy: &Policy, context: &Context) -> Verdict {
        match self.kind {
            ActionKind::Command => policy.check(Request::Command(&self.text), context),
            ActionKind::Read => policy.check(Request::Read(&self.text), context),
            ActionKind::Edit => policy.check(Request::Edit(&self.text), context),
            ActionKind::FilesOf => policy.check_files_of(&self.text, context),
        }
    }
}
