//! Decides whether a coding agent may run a bash command or open a file: allow, ask or deny.
//!
//! It follows what the shell would do, and matches rules against every spelling of that. It never runs
//! the command, and it is not a sandbox: what a program does on its own is out of its sight.
//!
//! # Check a request
//!
//! ```
//! use shellscope::{Context, Decision, Policy, Request};
//!
//! let policy = Policy::parse(r#"{"permission": {"bash": {"*": "allow", "cat /ws/secret/*": "deny"}}}"#, "opencode.json")?;
//! let verdict = policy.check(Request::Command("cd secret && cat key.txt"), &Context::new("/ws")?);
//! assert_eq!(verdict.decision(), Decision::Deny);
//! assert_eq!(verdict.findings()[0].spelling(), "cat /ws/secret/key.txt");
//! # Ok::<(), shellscope::Error>(())
//! ```
//!
//! A [`Policy`] is `Send + Sync`: load it once and share it. [`Approvals`] keeps the user's answers to
//! prompts, and [`analyze`] tells what a request would do without any rules.
//!
//! The library reads no process state, so give the [`Context`] its `HOME`. It does not panic, and it does
//! not fail open: what cannot be known is [`Unresolved`], and asks when a rule could apply to it.
//!
//! # Features
//!
//! The default feature `cli` builds the `shellscope` program. Turn it off to leave out its dependencies.

mod alias;
mod analysis;
mod context;
mod dialect;
mod effects;
mod error;
mod fs;
mod json;
mod limits;
mod policy;
mod programs;
mod secrets;
mod shell;
mod shown;
mod syntax;
mod text;
mod undo;
mod work;

pub use analysis::{Analysis, Request, analyze, patched_paths};
pub use context::Context;
pub use dialect::Dialect;
pub use effects::{Access, Effect, FileAccess, Invocation, Unresolved};
pub use error::Error;
pub use fs::system::{DirectoryEntries, FileKind, FileStatus, FileSystem, LocalFileSystem, MemoryFileSystem};
pub use json::JsonSession;
pub use policy::approval::{Approval, Approvals, Reply};
pub use policy::approve::Unapproved;
pub use policy::guards::Guard;
pub use policy::layer::Origin;
pub use policy::lint::Problem;
pub use policy::load::{Discovery, HostRules, Log, Policies, PolicyTest};
pub use policy::rule::{PatternStyle, Permission, Rule};
pub use policy::settings::Level;
pub use policy::verdict::{Decision, Finding, Ground, Verdict};
pub use policy::{Citation, Policy, PolicyBuilder};
pub use secrets::{is_secret_variable, mask_secrets};
#[cfg(fuzzing)]
pub use syntax::fuzzing::lowered_spans;
pub use undo::{Restoration, Restored, Save, UndoStore};
pub use work::{Loss, LossKind};
