//! Undo in place of a prompt.

use std::cmp::Reverse;

use shellscope::{Decision, Finding, Ground, Guard, Request, Save, Verdict};

use super::scope::Scope;
use crate::process;

/// What has become of the work that a command puts at stake.
#[derive(Debug, Default)]
pub(crate) enum Saving {
    /// Nothing is at stake, undo is off, or the call is stopped anyway.
    #[default]
    Untried,
    Done(Box<Save>),
    /// Why it cannot be saved.
    Failed(String),
}

/// Whether a save answers a finding. A rule that someone wrote about losses stays.
pub(super) fn is_answered(finding: &Finding) -> bool {
    (finding.guard(), finding.ground(), finding.decision())
        == (Some(Guard::Work), &Ground::Loss, Decision::Ask)
}

impl Saving {
    /// There is a verdict for each scope.
    pub(super) fn attempt(command: &str, scopes: &[Scope], verdicts: &[Verdict]) -> Self {
        let allows_undo = scopes.iter().all(|scope| scope.policies.policy().allows_undo());
        let worst = scopes.iter().zip(verdicts).min_by_key(|(_, verdict)| Reverse(verdict.losses().len()));
        let Some((scope, verdict)) = worst.filter(|_| allows_undo) else { return Self::Untried };
        let saved =
            process::undo_store().map(|store| store.save(Request::Command(command), verdict, &scope.context));
        match saved {
            Some(Ok(Some(save))) => Self::Done(Box::new(save)),
            Some(Ok(None)) => Self::Untried,
            Some(Err(error)) => Self::Failed(error.to_string()),
            None => Self::Failed("neither HOME nor XDG_STATE_HOME is set".to_owned()),
        }
    }

    /// For the user.
    pub(super) fn notice(&self) -> Option<String> {
        let Self::Done(save) = self else { return None };
        Some(format!("shellscope saved {}. To bring it back: shellscope undo {}", save.summary(), save.id()))
    }

    /// A line to add to a prompt about a loss.
    pub(super) fn excuse(&self) -> Option<String> {
        let Self::Failed(cause) = self else { return None };
        Some(format!("\nUndo cannot cover it: {}.", crate::output::escape(cause)))
    }
}
