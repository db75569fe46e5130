//! The workspaces in which a call is judged, and the rules that hold there.

use std::env;
use std::path::{Path, PathBuf};

use super::call::Call;
use super::stop::Stop;
use super::{Action, Host};
use crate::cli::{options, process};
use crate::policy::load::{HostRules, Policies};
use crate::{Context, Error};

/// A workspace with its rules.
pub(crate) struct Scope {
    pub context: Context,
    pub policies: Policies,
}

impl Scope {
    /// The scopes of a call, the session's first. `named` are the files of `--policy`.
    pub fn of(call: &Call, named: &[PathBuf]) -> Result<Vec<Self>, Error> {
        let start = session_directory(call);
        let mut scopes = Vec::new();
        for workspace in workspaces(&start, call.cwd.as_ref()) {
            let context = process::context(workspace)?.with_workdir(&call.workdir);
            let places = options::places(&context).started_in(&start);
            let mut policies = Policies::find(named, &places)?;
            if let Some(rules) = own_rules(call).filter(|_| scopes.is_empty()) {
                policies.add_host(rules, &places)?;
            }
            let context = Context { in_host: true, ..context };
            let context = if may_use_zsh(call.host) { context.with_zsh() } else { context };
            // The starter policy stands in for a missing policy; it is not added to the session's.
            if scopes.is_empty() || !policies.is_starter() {
                scopes.push(Self { context, policies });
            }
        }
        Ok(scopes)
    }

    pub fn stop(&self, call: &Call, action: &Action) -> Option<Stop> {
        Stop::of(call, action, &action.judge(&self.policies.policy, &self.context), &self.policies)
    }
}

/// Where the user started the host. The directory of a call may be the agent's choice.
fn session_directory(call: &Call) -> PathBuf {
    let directory = match call.host {
        Host::Claude | Host::Copilot | Host::Gemini => env::var_os("CLAUDE_PROJECT_DIR").map(PathBuf::from),
        Host::Codex => env::current_dir().ok(),
        Host::Opencode => None,
    };
    directory.filter(|directory| directory.is_absolute()).unwrap_or_else(|| call.cwd.clone().into())
}

/// The session's workspace, whose rules an agent cannot leave behind, and any other that it works in.
fn workspaces<'a>(start: &'a Path, cwd: &'a Path) -> Vec<&'a Path> {
    let session = process::workspace_of(start);
    let mut workspaces = vec![session];
    if start != session && start.join("shellscope.toml").exists() {
        workspaces.push(start);
    }
    if cwd != start {
        let current = process::workspace_of(cwd);
        if !workspaces.contains(&current) && (!cwd.starts_with(session) || is_project(current)) {
            workspaces.push(current);
        }
    }
    workspaces
}

fn is_project(directory: &Path) -> bool {
    [".git", "shellscope.toml"].iter().any(|name| directory.join(name).exists())
}

fn own_rules(call: &Call) -> Option<HostRules<'_>> {
    match call.host {
        Host::Claude => Some(HostRules::Claude),
        Host::Opencode => Some(HostRules::OpenCode { agent: call.agent.as_deref(), v2: call.can_ask }),
        Host::Codex | Host::Gemini | Host::Copilot => None,
    }
}

/// No payload names the shell.
fn may_use_zsh(host: Host) -> bool {
    let is_zsh = |name| env::var(name).is_ok_and(|shell| shell.contains("zsh"));
    match host {
        Host::Claude => is_zsh("SHELL") || is_zsh("CLAUDE_CODE_SHELL"),
        Host::Opencode => is_zsh("SHELL"),
        // Its agent picks a shell for each call.
        Host::Codex => true,
        Host::Gemini | Host::Copilot => false,
    }
}
