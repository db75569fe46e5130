//! Hook protocols and installers of the agent hosts.

mod action;
pub(crate) mod call;
mod fields;
pub(crate) mod install;
pub(crate) mod log;
pub(crate) mod probe;
pub(crate) mod scope;
pub(crate) mod stop;
mod tool;

use std::fmt;

pub(crate) use self::action::{Action, Kind};

/// A coding agent that can call a hook before it uses a tool.
#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Host {
    /// Claude Code
    Claude,
    /// Codex CLI
    Codex,
    /// Gemini CLI
    Gemini,
    /// GitHub Copilot CLI
    Copilot,
    /// OpenCode, versions 1 and 2
    Opencode,
}

impl Host {
    pub const ALL: [Self; 5] = [Self::Claude, Self::Codex, Self::Gemini, Self::Copilot, Self::Opencode];

    /// Its name on our command line and in the log.
    pub fn name(self) -> &'static str {
        match self {
            Self::Claude => "claude",
            Self::Codex => "codex",
            Self::Gemini => "gemini",
            Self::Copilot => "copilot",
            Self::Opencode => "opencode",
        }
    }

    /// The event that it raises before a tool call.
    fn event(self) -> &'static str {
        match self {
            Self::Claude | Self::Codex => "PreToolUse",
            Self::Gemini => "BeforeTool",
            Self::Copilot => "preToolUse",
            Self::Opencode => "execute.before",
        }
    }
}

impl fmt::Display for Host {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Claude => "Claude Code",
            Self::Codex => "Codex",
            Self::Gemini => "Gemini CLI",
            Self::Copilot => "Copilot CLI",
            Self::Opencode => "OpenCode",
        })
    }
}
