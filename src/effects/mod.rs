//! What a request may do. The shell and the programs write these types, and the policy reads them.

mod fate;
mod file;
pub(crate) mod flow;
mod invocation;
pub(crate) mod opaque;
pub(crate) mod repository;
mod synonym;
mod unresolved;

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

pub(crate) use self::fate::Fate;
pub use self::file::{Access, FileAccess};
pub(crate) use self::file::{Reach, Role};
pub(crate) use self::invocation::Directory;
pub use self::invocation::Invocation;
pub(crate) use self::synonym::{Deed, Likeness, Synonym};
pub use self::unresolved::Unresolved;
pub(crate) use self::unresolved::{Cause, Span};
use crate::fs::Moment;
use crate::text::{Text, TextBuf};

/// The effects of one request, with the tables that they refer to by index.
#[derive(Debug, Default)]
pub(crate) struct Effects {
    /// In the order met.
    pub list: Vec<Effect>,
    pub invocations: Vec<Invocation>,
    pub files: Vec<FileAccess>,
    /// What flows start from.
    pub contents: Vec<flow::Content>,
    /// Places where anything at all may run.
    pub unresolved: Vec<Unresolved>,
    /// The request's own commands that no state reached, in the order of the text.
    pub unreached: Vec<Span>,
}

/// One thing that a request may do. It displays as one sentence.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Effect {
    pub(crate) kind: EffectKind,
    pub(crate) span: Span,
    /// The invocation that it belongs to, as an index.
    pub(crate) invocation: Option<usize>,
    pub(crate) directory: Arc<Directory>,
    pub(crate) moment: Moment,
    /// Comes from a script on disk, where only definite findings count.
    pub(crate) from_disk: bool,
}

impl Effect {
    /// `run`, `file`, `peek`, `flow`, `set`, `repository`, `network`, or `opaque` for what nothing vouches for. Later
    /// releases may add more.
    pub fn kind(&self) -> &'static str {
        match self.kind {
            EffectKind::Run(_) => "run",
            EffectKind::File(_) => "file",
            EffectKind::Peek(_) => "peek",
            EffectKind::Flow(_) => "flow",
            EffectKind::Set(_) => "set",
            EffectKind::Repository(_) | EffectKind::UsesRepository { .. } => "repository",
            EffectKind::Network(_) => "network",
            EffectKind::Opaque(_) => "opaque",
        }
    }

    /// The invocation that it is or belongs to, as an index in [`crate::Analysis::invocations`].
    pub fn invocation(&self) -> Option<usize> {
        self.invocation
    }

    /// The access that it is, as an index in [`crate::Analysis::files`].
    pub fn file(&self) -> Option<usize> {
        if let EffectKind::File(index) = self.kind { Some(index) } else { None }
    }

    /// The bytes of the request that it comes from.
    pub fn span(&self) -> Range<usize> {
        self.span.clone()
    }
}

impl fmt::Display for Effect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.kind {
            EffectKind::Run(_) => f.write_str("it runs a command"),
            EffectKind::File(_) => f.write_str("it uses a file"),
            EffectKind::Peek(path) => write!(f, "the shell looks at {}", path.display()),
            EffectKind::Flow(_) => f.write_str("it passes on what a file or a variable holds"),
            EffectKind::Set(name) => write!(f, "it sets `{}`", Text::new(name).display()),
            EffectKind::UsesRepository { changes: false } => f.write_str("it reads the repository"),
            EffectKind::Repository(_) | EffectKind::UsesRepository { .. } => {
                f.write_str("it changes the repository")
            }
            EffectKind::Network(contact) => contact.fmt(f),
            EffectKind::Opaque(opaque) => opaque.fmt(f),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) enum EffectKind {
    /// Runs the invocation with this index.
    Run(usize),
    /// Makes the file access with this index.
    File(usize),
    /// The shell looks at this path for a glob or a test. No rule is about that.
    Peek(TextBuf),
    Flow(flow::Flow),
    /// Sets the variable of this name.
    Set(Arc<str>),
    Repository(repository::RepositoryChange),
    /// Acts on the repository in the directory, as its settings say.
    UsesRepository {
        changes: bool,
    },
    Network(opaque::Contact),
    Opaque(opaque::Opaque),
}
