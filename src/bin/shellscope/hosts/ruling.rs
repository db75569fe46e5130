//! From the verdicts on a call to the hook's answer.

use serde_json::{Value, json};
use shellscope::{Decision, Finding, Level, Verdict};

use super::call::ToolCall;
use super::saving::{self, Saving};
use super::scope::Scope;
use super::stop::Stop;
use super::{Action, ActionKind, Host, approving};

/// One action of a call, judged in each of the call's scopes.
pub(crate) struct Judged<'a> {
    pub action: &'a Action,
    pub stop: Option<Stop<'a>>,
    /// What would stop it, were no policy in observe mode.
    pub observed: Option<Stop<'a>>,
    /// The level at which it needs no prompt.
    pub approved: Option<Level>,
    saving: Saving,
}

impl<'a> Judged<'a> {
    /// If only a loss of work stops a command, this saves the work instead.
    pub fn new(action: &'a Action, call: &ToolCall, scopes: &[Scope]) -> Self {
        let verdicts: Vec<_> = scopes.iter().map(|scope| scope.judge(action)).collect();
        let strictest = |findings: fn(&Verdict) -> &[Finding]| {
            Stop::strictest(
                verdicts.iter().filter_map(|verdict| Stop::among(findings(verdict), action, call)),
            )
        };
        let approved = approving::level(action, call, scopes, &verdicts);
        // All that can stop an approved command is the host's catch-all.
        let stop = strictest(Verdict::findings).filter(|_| approved.is_none());
        let is_stopped_otherwise = |verdict: &Verdict| {
            let others = verdict.findings().iter().filter(|finding| !saving::is_answered(finding));
            Stop::among(&others.cloned().collect::<Vec<_>>(), action, call).is_some()
        };
        let saves = matches!(action.kind, ActionKind::Command | ActionKind::FilesOf)
            && (stop.is_none() || !verdicts.iter().any(is_stopped_otherwise));
        let saving = if saves { Saving::attempt(&action.text, scopes, &verdicts) } else { Saving::Untried };
        let stop = stop.filter(|_| !matches!(saving, Saving::Done(_)));
        Self { action, stop, observed: strictest(Verdict::observed), approved, saving }
    }
}

/// What the hook says to a host.
#[derive(Debug, Default)]
pub(crate) struct Ruling {
    /// With its reason. Without one, the host decides.
    pub decision: Option<(Decision, String)>,
    /// For the user, where the host has a way to show it.
    pub notice: Option<String>,
}

impl Ruling {
    pub fn on(call: &ToolCall, actions: &[Judged<'_>]) -> Self {
        let stop = Stop::strictest(actions.iter().filter_map(|judged| judged.stop.as_ref()));
        let decision = |stop: &Stop<'_>| if call.can_ask { stop.decision() } else { Decision::Deny };
        let reason = |stop: &Stop<'_>| {
            let excuse = actions.iter().filter(|it| it.stop.is_some()).find_map(|it| it.saving.excuse());
            stop.reason(call) + &excuse.unwrap_or_default()
        };
        let notice = actions.iter().find_map(|judged| judged.saving.notice());
        let approval = match actions {
            [Judged { approved: Some(level), .. }] => {
                Some((Decision::Allow, format!("shellscope approves it at the level `{level}`")))
            }
            _ => None,
        };
        Self { decision: stop.map(|stop| (decision(stop), reason(stop))).or(approval), notice }
    }

    /// The hook's standard output, if any.
    pub fn reply(&self, call: &ToolCall) -> Option<String> {
        let mut reply =
            self.decision.as_ref().map(|(decision, reason)| (call.protocol.reply)(*decision, reason));
        if let Some((field, notice)) = call.protocol.notice.zip(self.notice.as_deref()) {
            reply.get_or_insert(json!({}))[field] = notice.into();
        }
        reply.as_ref().map(Value::to_string).or_else(|| pass(call.host))
    }
}

/// The standard output that leaves a call to the host, if that takes any.
pub(crate) fn pass(host: &Host) -> Option<String> {
    host.protocol.pass.map(str::to_owned)
}
