//! The agents that can call the hook: what they send, what they take for an answer, and where they keep it.
//!
//! All that differs between them is in `agents/`, one file each. The rest reads those descriptions.

mod action;
mod agents;
mod approving;
pub(crate) mod call;
mod fields;
pub(crate) mod install;
pub(crate) mod layout;
pub(crate) mod log;
pub(crate) mod probe;
mod protocol;
pub(crate) mod ruling;
mod saving;
pub(crate) mod scope;
pub(crate) mod site;
pub(crate) mod stop;
mod tool;

use std::fmt;
use std::path::Path;

use clap::builder::PossibleValue;

pub(crate) use self::action::{Action, ActionKind};
pub(crate) use self::agents::{ALL, CLAUDE, CODEX};
use self::install::Format;
use self::layout::{HookLevel, Layout};
use self::protocol::Protocol;
use self::site::Site;

/// A coding agent that can call a hook before it uses a tool.
#[derive(Debug)]
pub(crate) struct Host {
    /// On our command line and in the log.
    pub name: &'static str,
    protocol: Protocol,
    /// Other programs that run this host's hooks, and send payloads of their own.
    guests: &'static [&'static Protocol],
    pub layout: Layout,
    format: Format,
    /// Why the host would not call the hook in this file, which is on this level.
    dormancy: fn(&Site<'_>, HookLevel, &Path) -> Option<String>,
    /// What the user must know, and `doctor` cannot see.
    pub caveat: Option<&'static str>,
}

impl Host {
    /// Whether its hook can skip a prompt without lifting one of its own rules, or its sandbox.
    pub fn approves(&self) -> bool {
        self.protocol.approving.is_some()
    }
}

impl fmt::Display for Host {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.protocol.title)
    }
}

impl clap::ValueEnum for &'static Host {
    fn value_variants<'a>() -> &'a [Self] {
        &ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.name).help(self.protocol.title))
    }
}
