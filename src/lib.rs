//! Decides whether a coding agent may run a bash command or open a file.

#![allow(dead_code, unused_imports)]

mod alias;
mod analysis;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod commands;
mod context;
mod error;
mod glob;
#[cfg(feature = "cli")]
mod hosts;
mod limits;
mod path;
mod policy;
mod shell;
mod syntax;
mod unknown;
mod unresolved;

pub use analysis::{Access, Analysis, FileAccess, Invocation, Request, analyze};
pub use context::Context;
pub use error::Error;
pub use policy::Policy;
pub use policy::approval::{Approval, Approvals, Reply};
pub use policy::rule::Rule;
pub use policy::verdict::{Decision, Finding, Verdict};
#[cfg(fuzzing)]
pub use syntax::fuzzing::lowered_spans;
pub use unresolved::Unresolved;
