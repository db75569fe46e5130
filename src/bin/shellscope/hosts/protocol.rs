//! How a host talks to its hook.

use std::env;

use serde_json::{Value, json};
use shellscope::{Decision, Dialect, HostRules};

use super::approving::Approving;
use super::call::ToolCall;
use super::fields::Fields;
use super::tool::{PathHabits, SearchHabits, Tool};

#[derive(Debug)]
pub(super) struct Protocol {
    /// The program's name, for people.
    pub title: &'static str,
    /// Fields that only this program sends, by which it is known as another host's guest.
    pub marks: &'static [&'static str],
    /// The tools that the hook judges, by the names that the host reports. The shell comes first.
    pub tools: &'static [(&'static str, Tool)],
    /// The fields in which a shell tool may name its directory.
    pub workdir: &'static [&'static str],
    pub start: Start,
    pub shell: ShellChoice,
    pub paths: PathHabits,
    pub search: SearchHabits,
    /// Whether the answer to this payload can make the host prompt the user.
    pub can_ask: fn(&Fields<'_>) -> bool,
    pub approving: Option<Approving>,
    /// The answer that gives this decision for this reason.
    pub reply: fn(Decision, &str) -> Value,
    /// The answer that leaves a call to the host, if silence does not.
    pub pass: Option<&'static str>,
    /// The field of an answer whose text the host shows to the user.
    pub notice: Option<&'static str>,
    /// The host's own permission rules, which the hook adds as a layer.
    pub own_rules: for<'a> fn(&'a ToolCall) -> Option<HostRules<'a>>,
}

impl Protocol {
    /// What most hosts do, after Claude Code's example.
    pub const USUAL: Self = Self {
        title: "",
        marks: &[],
        tools: &[],
        workdir: &[],
        start: Start::Cwd,
        shell: ShellChoice::Bash,
        paths: PathHabits::PLAIN,
        search: SearchHabits::RIPGREP,
        can_ask: |_| false,
        approving: None,
        reply: |decision, reason| {
            json!({ "hookSpecificOutput": {
                "hookEventName": "PreToolUse",
                "permissionDecision": decision,
                "permissionDecisionReason": reason,
            }})
        },
        pass: None,
        notice: None,
        own_rules: |_| None,
    };

    /// What our own plugins speak.
    pub const PLUGIN: Self = Self {
        can_ask: |payload| payload.is_true(&["can_ask"]),
        reply: |decision, reason| json!({ "decision": decision, "reason": reason }),
        ..Self::USUAL
    };

    pub fn tool(&self, name: &str) -> Option<Tool> {
        self.tools.iter().find(|(known, _)| *known == name).map(|(_, tool)| *tool)
    }
}

/// What tells where the user started the host. The directory of a call may be the agent's choice.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Start {
    /// The payload's `cwd`.
    Cwd,
    /// This variable of the hook's environment.
    Variable(&'static str),
    /// The directory of the hook's process.
    Process,
    /// The list in this field of the payload.
    Roots(&'static str),
}

/// Which shell runs a command. No payload says.
#[derive(Debug, Clone, Copy)]
pub(super) enum ShellChoice {
    Bash,
    /// The one that the first of these variables to be set names.
    Named(&'static [&'static str]),
    /// Bash or zsh, from call to call.
    Any,
}

impl ShellChoice {
    pub const LOGIN: Self = Self::Named(&["SHELL"]);

    /// A host may pass over the shell that a variable names, so zsh is never taken for sure.
    pub fn dialect(self) -> Dialect {
        let names_zsh = |name: &&str| env::var(name).is_ok_and(|it| it.contains("zsh"));
        match self {
            Self::Named(names) if names.iter().any(names_zsh) => Dialect::Either,
            Self::Named(_) | Self::Bash => Dialect::Bash,
            Self::Any => Dialect::Either,
        }
    }
}
