//! Undo in place of a prompt.

use shellscope::{Context, Decision, Finding, Ground, Guard, Policy, Request, Save, Verdict};

use crate::process;

/// What has become of the work that a command puts at stake.
#[derive(Debug, Default)]
pub(crate) enum Saving {
    /// Nothing is at stake, or the call is stopped anyway.
    #[default]
    Unneeded,
    Done(Box<Save>),
    /// Why the prompt stays.
    Refused(String),
}

/// Whether a save answers a finding. A rule that someone wrote about losses stays.
pub(crate) fn is_answered(finding: &Finding) -> bool {
    finding.guard() == Some(Guard::Work) && *finding.ground() == Ground::Loss && finding.decision() == Decision::Ask
}

impl Saving {
    /// `judged` has a verdict for each scope, the session's first.
    pub fn attempt<'a>(
        command: &str,
        mut judged: impl Iterator<Item = (&'a Policy, &'a Context, &'a Verdict)> + Clone,
    ) -> Self {
        let allows_undo = judged.clone().all(|(policy, ..)| policy.allows_undo());
        let losing = judged.clone().find(|(.., verdict)| verdict.findings().iter().any(is_answered));
        let Some((_, context, verdict)) = losing.or_else(|| judged.next()).filter(|_| allows_undo) else {
            return Self::Unneeded;
        };
        let saved = match process::undo_store() {
            Some(store) => store.save(Request::Command(command), verdict, context).map_err(|it| it.to_string()),
            None => Err("neither HOME nor XDG_STATE_HOME is set".to_owned()),
        };
        match saved {
            Ok(Some(save)) => Self::Done(Box::new(save)),
            Err(cause) if losing.is_some() => Self::Refused(cause),
            _ => Self::Unneeded,
        }
    }

    /// For the user.
    pub fn notice(&self) -> Option<String> {
        let Self::Done(save) = self else { return None };
        Some(format!("shellscope saved {}. To bring it back: shellscope undo {}", save.summary(), save.id()))
    }
}
