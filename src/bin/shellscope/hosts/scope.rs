//! The workspaces in which a call is judged, and the rules that hold there.

use std::path::{self, Path, PathBuf};

use shellscope::{Context, Error, Origin, Policies, Verdict};

use super::call::ToolCall;
use super::{Action, Host, layout};
use crate::process;

/// A workspace with its rules.
pub(crate) struct Scope {
    pub context: Context,
    pub policies: Policies,
}

impl Scope {
    /// The scopes of a call, the session's first. `named` are the files of `--policy`.
    pub fn of(call: &ToolCall, named: &[PathBuf]) -> Result<Vec<Self>, Error> {
        let starts = call.starts();
        let mut scopes = Vec::new();
        for (workspace, directory) in places(&starts, [&call.cwd, &call.workdir]) {
            let context = process::context(workspace)?.with_workdir(directory);
            let mut policies = policies(named, &context)?;
            if let Some((rules, start)) = (call.protocol.own_rules)(call).zip(starts.first())
                && scopes.is_empty()
            {
                policies.add_host(rules, &process::discovery(&context).started_in(start))?;
            }
            let context = context.with_workdir(&call.workdir).in_host();
            let context = context.with_dialect(call.protocol.shell.dialect());
            // The starter policy stands in for a missing policy; it is not added to the session's.
            let is_new = |first: &Self| {
                let is_repository = workspace != first.context.workspace() && workspace.join(".git").exists();
                !policies.is_starter() && (is_repository || policies.files().any(|it| !first.has_read(it.1)))
            };
            if scopes.first().is_none_or(is_new) {
                scopes.push(Self { context, policies });
            }
        }
        Ok(scopes)
    }

    fn has_read(&self, file: &Path) -> bool {
        self.policies.files().any(|(_, read)| read == file)
    }

    pub fn judge(&self, action: &Action) -> Verdict {
        action.judge(self.policies.policy(), &self.context)
    }
}

/// The policies that hold in a context, with this program and the hosts' settings under the guard `self`.
pub(crate) fn policies(named: &[PathBuf], context: &Context) -> Result<Policies, Error> {
    let discovery = process::discovery(context);
    let mut policies = Policies::find(named, &discovery)?;
    let read = policies.files().filter(|(origin, _)| *origin != Origin::Starter);
    let files =
        read.filter_map(|(_, file)| path::absolute(file).ok()).chain(discovery.user_policy()).collect();
    let workspace = context.workspace().to_owned();
    policies.protect(move || layout::protected(files, &workspace));
    Ok(policies)
}

/// Adds the rules that the hook would take from a host's own settings.
pub(crate) fn add_own_rules(
    policies: &mut Policies,
    host: &'static Host,
    context: &Context,
) -> Result<(), Error> {
    let call = ToolCall::idle(host, context.workdir());
    (host.protocol.own_rules)(&call)
        .map_or(Ok(()), |rules| policies.add_host(rules, &process::discovery(context)))
}

/// Each workspace, with the directory from which its policies are looked for upwards. The session's
/// rules hold wherever the agent goes, and so do those of any place that it works in.
fn places<'a>(starts: &'a [PathBuf], worked_in: [&'a PathBuf; 2]) -> Vec<(&'a Path, &'a Path)> {
    let mut places: Vec<(&Path, &Path)> = Vec::new();
    for directory in starts.iter().chain(worked_in) {
        if places.iter().any(|(_, known)| known == directory) {
            continue;
        }
        let workspace = process::workspace_of(directory);
        // Outside a repository, a folder is no workspace of its own.
        let is_same = |known: &Path| known == workspace || !workspace.join(".git").exists();
        match places.iter_mut().find(|(known, above)| directory.starts_with(above) && is_same(known)) {
            Some((_, above)) => *above = directory,
            None => places.push((workspace, directory)),
        }
    }
    places
}
