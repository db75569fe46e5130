//! Verdicts through the library: the model-labelled cases, and the laws that hold for any rules.
//! No command is run.

#![allow(clippy::unwrap_used, clippy::panic)]

mod cases;
mod laws;
mod library;
mod limits;
#[path = "../support/workspace.rs"]
mod workspace;
mod written;

use shellscope::Context;

use self::workspace::Workspace;

fn context(workspace: &Workspace) -> Context {
    Context::new(workspace.path("/ws")).unwrap().with_variable("HOME", workspace.relocate("/home/dev"))
}
