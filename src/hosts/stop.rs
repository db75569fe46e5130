//! From a verdict to the hook's answer. A hook only tightens: it stops a call, or says nothing.

use std::borrow::Borrow;
use std::cmp::Reverse;

use serde_json::json;

use super::call::Call;
use super::{Action, Host, Kind};
use crate::cli::output::shorten;
use crate::policy::load::{Origin, Policies};
use crate::policy::pattern::PatternKind;
use crate::policy::rule::Permission;
use crate::policy::verdict::Ground;
use crate::{Decision, Finding, Rule, Verdict};

const QUOTE_WIDTH: usize = 120;
const FINDING_WIDTH: usize = 600;

/// Why a call may not simply go ahead.
#[derive(Debug, Clone)]
pub(crate) struct Stop {
    /// The policy's decision: ask or deny.
    pub decision: Decision,
    /// One line on what stops the call, and perhaps one on how to go on.
    pub reason: String,
}

impl Stop {
    /// What stops one action of a call, if anything does.
    pub fn of(call: &Call, action: &Action, verdict: &Verdict, policies: &Policies) -> Option<Self> {
        let is_own =
            |finding: &Finding| finding.layer.and_then(|layer| policies.origin(layer)) == Some(Origin::Host);
        let findings = verdict.findings().iter();
        // Left to OpenCode, its own prompts still work where the hook cannot ask, and so does "always".
        let prompts = findings.clone().filter(|finding| {
            call.host == Host::Opencode && is_own(finding) && opencode_prompts(action, finding)
        });
        let mut prompts: Vec<_> = prompts.map(Finding::span).collect();
        prompts.sort_by_key(|span| span.start);
        let is_prompted = |finding: &Finding| {
            let before = prompts.partition_point(|span| span.start <= finding.span.start);
            prompts[..before].iter().rev().any(|span| finding.span.end <= span.end)
        };
        let stops = |finding: &&Finding| match (finding.decision, &finding.ground) {
            (Decision::Allow, _) | (_, Ground::NoRule) => false,
            (Decision::Deny, Ground::Reach) => !(is_own(finding) && call.skips_denied_files()),
            (Decision::Deny, _) => true,
            (Decision::Ask, _) => !is_prompted(finding),
        };
        let finding = findings.clone().find(stops)?;
        Some(Self { decision: finding.decision, reason: reason(call, action, finding) })
    }

    /// The first of the strictest stops.
    pub fn strictest<T: Borrow<Self>>(stops: impl Iterator<Item = T>) -> Option<T> {
        stops.min_by_key(|stop| Reverse(stop.borrow().decision))
    }

    /// The hook's standard output.
    pub fn reply(&self, call: &Call) -> String {
        let decision = if call.can_ask { self.decision } else { Decision::Deny };
        let reason = &self.reason;
        match call.host {
            Host::Claude | Host::Codex => json!({ "hookSpecificOutput": {
                "hookEventName": call.host.event(),
                "permissionDecision": decision,
                "permissionDecisionReason": reason,
            }}),
            Host::Copilot => json!({ "permissionDecision": decision, "permissionDecisionReason": reason }),
            Host::Gemini | Host::Opencode => json!({ "decision": decision, "reason": reason }),
        }
        .to_string()
    }
}

/// Whether a host takes this standard output of a hook for a deny.
pub(crate) fn denies(host: Host, reply: &[u8]) -> bool {
    let decision = match host {
        Host::Claude | Host::Codex => "/hookSpecificOutput/permissionDecision",
        Host::Copilot => "/permissionDecision",
        Host::Gemini | Host::Opencode => "/decision",
    };
    let reply = serde_json::from_slice::<serde_json::Value>(reply);
    reply.is_ok_and(|reply| reply.pointer(decision).is_some_and(|decision| decision == "deny"))
}

/// Whether OpenCode sees for itself that one of its rules asks.
fn opencode_prompts(action: &Action, finding: &Finding) -> bool {
    let is_plain = finding.ground == Ground::Authored;
    // It matches paths as seen from the worktree, and so misses a rule on an absolute one.
    let sees_subject = finding.permission == Permission::Bash || !finding.subject().starts_with('/');
    let sees = |rule: &Rule| match &rule.pattern.kind {
        PatternKind::External(_) => is_plain || action.kind == Kind::FilesOf && is_named(action, finding),
        PatternKind::Wildcard { text, .. } => is_plain && (sees_subject || text.starts_with('*')),
        PatternKind::Regex(_) | PatternKind::Path { .. } => false,
    };
    finding.decision == Decision::Ask && finding.rule().is_some_and(sees)
}

/// Whether the file is where the request says, and not behind a link.
fn is_named(action: &Action, finding: &Finding) -> bool {
    let named = action.text.get(finding.span()).map(|word| word.trim_matches('\'').trim_end_matches('/'));
    named.zip(finding.path()).is_some_and(|(named, path)| path.starts_with(named))
}

fn reason(call: &Call, action: &Action, finding: &Finding) -> String {
    // Of a long command, the agent needs to know which part it is, unless the finding names that anyway.
    let is_telling = |text: &&str| action.kind == Kind::Command && !finding.event().contains(text);
    let subject = match action.text.get(finding.span()).filter(is_telling) {
        Some(text) => format!("`{}`", shorten(text, QUOTE_WIDTH)),
        None => format!("this {} call", call.tool),
    };
    let verb = if finding.decision == Decision::Deny { "denies" } else { "asks about" };
    // The hint is an option of the command that a tool merely resembles.
    let shown =
        Finding { hint: finding.hint.clone().filter(|_| action.kind == Kind::Command), ..finding.clone() };
    let cause = format!("shellscope {verb} {subject}: {}", shorten(&shown.to_string(), FINDING_WIDTH));
    match advice(call, finding) {
        Some(advice) => format!("{cause}\n{advice}"),
        None => cause,
    }
}

/// How the agent can go on. A prompt is for the user, and needs none.
fn advice(call: &Call, finding: &Finding) -> Option<String> {
    let remedy = match (&finding.ground, finding.decision) {
        (_, Decision::Ask) if call.can_ask => return None,
        (Ground::Reach, _) => "Narrow it with a path or a filter that leaves this file out, or ask the user.",
        (Ground::Unresolved(_), _) => "Write it with literal commands and paths, or ask the user to run it.",
        (_, Decision::Ask) => "Ask the user to do it, or to allow it in the policy.",
        _ => "Do not look for another way to the same end; ask the user if it is needed.",
    };
    Some(match finding.decision {
        Decision::Ask => format!("It needs approval, which a hook cannot ask for in {}. {remedy}", call.host),
        _ => remedy.to_owned(),
    })
}
