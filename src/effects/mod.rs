//! What a request may do. The shell and the programs write these types, and the policy reads them.

mod file;
pub(crate) mod flow;
mod invocation;
pub(crate) mod opaque;
pub(crate) mod repository;
mod unresolved;

use std::ops::Range;
use std::sync::Arc;

pub use self::file::{Access, FileAccess};
pub(crate) use self::file::{Reach, Role};
pub(crate) use self::invocation::Directory;
pub use self::invocation::Invocation;
pub use self::unresolved::Unresolved;
pub(crate) use self::unresolved::{Cause, Span};
use crate::fs::Moment;
use crate::text::unknown;

/// The effects of one request, with the tables that they refer to by index.
#[derive(Debug, Default)]
pub(crate) struct Effects {
    /// In the order met.
    pub list: Vec<Effect>,
    pub invocations: Vec<Invocation>,
    pub files: Vec<FileAccess>,
    /// Places where anything at all may run.
    pub unresolved: Vec<Unresolved>,
}

/// One thing that a request may do.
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
    /// The bytes of the request that it comes from.
    pub fn span(&self) -> Range<usize> {
        self.span.clone()
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) enum EffectKind {
    /// Runs the invocation with this index.
    Run(usize),
    /// Makes the file access with this index.
    File(usize),
    Flow(flow::Flow),
    /// Sets the variable of this name.
    Set(Arc<str>),
    Repository(repository::RepositoryChange),
    Network,
    Opaque(opaque::Opaque),
}

fn known(text: &str) -> Option<&str> {
    unknown::is_known(text).then_some(text)
}
