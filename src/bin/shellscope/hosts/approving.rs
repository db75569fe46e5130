//! When the hook says yes, so that the host skips its prompt.

use shellscope::{Level, Verdict};

use super::Action;
use super::call::ToolCall;
use super::fields::Fields;
use super::scope::Scope;

/// How a host's hook can skip a prompt without lifting one of the host's rules, or its sandbox.
#[derive(Debug, Clone, Copy)]
pub(super) struct Approving {
    /// Whether that holds for this payload, and this input of the shell tool.
    pub is_safe: fn(&Fields<'_>, &Fields<'_>) -> bool,
    /// The host prompts only where a rule asks, and a yes lifts any such rule. So the hook answers only the
    /// rule that asks about every command.
    pub only_for_catch_all: bool,
}

/// The level at which each scope approves an action. There is a verdict for each.
pub(super) fn level(
    action: &Action,
    call: &ToolCall,
    scopes: &[Scope],
    verdicts: &[Verdict],
) -> Option<Level> {
    let approving = call.approving?;
    let session = scopes.first()?;
    let policy = session.policies.policy();
    policy.approval_level()?;
    let in_session = if approving.only_for_catch_all {
        action.judge(&policy.without_catch_all()?, &session.context).approved_at()
    } else {
        verdicts.first()?.approved_at()
    };
    verdicts
        .iter()
        .skip(1)
        .try_fold(in_session?, |highest, verdict| Some(highest.max(verdict.approved_at()?)))
}
