//! Which finding stops a call, and how to tell the agent.

use std::borrow::Borrow;
use std::cmp::Reverse;

use shellscope::{Decision, Finding, Ground, HostRules, Origin, PatternStyle, Permission, Rule};

use super::call::ToolCall;
use super::tool::excluding_glob;
use super::{Action, ActionKind};
use crate::output::shorten;

const QUOTE_WIDTH: usize = 120;
const FINDING_WIDTH: usize = 600;
/// A hint works only if it is whole.
const HINT_WIDTH: usize = 4000;

/// Why an action may not simply go ahead.
#[derive(Debug, Clone)]
pub(crate) struct Stop<'a> {
    action: &'a Action,
    /// It asks or denies.
    pub finding: Finding,
}

impl<'a> Stop<'a> {
    /// The first of an action's findings that the hook must act on, and cannot leave to the host.
    pub fn among(findings: &[Finding], action: &'a Action, call: &ToolCall) -> Option<Self> {
        let is_own = |finding: &Finding| finding.origin() == Some(Origin::Host);
        // Left to OpenCode, its own prompts still work where the hook cannot ask, and so does "always".
        let is_opencode = (call.protocol.own_rules)(call).is_some_and(|rules| rules != HostRules::Claude);
        let prompts = findings.iter().filter(|it| is_opencode && is_own(it) && opencode_prompts(action, it));
        let mut prompts: Vec<_> = prompts.map(Finding::span).collect();
        prompts.sort_by_key(|span| span.start);
        let is_prompted = |finding: &Finding| {
            let before = prompts.partition_point(|span| span.start <= finding.span().start);
            prompts[..before].iter().rev().any(|span| finding.span().end <= span.end)
        };
        let stops = |finding: &&Finding| match (finding.decision(), finding.ground()) {
            (Decision::Allow, _) | (_, Ground::NoRule) => false,
            (Decision::Deny, Ground::Reach) => !(is_own(finding) && call.skips_denied_files()),
            (Decision::Deny, _) => true,
            (Decision::Ask, _) => !is_prompted(finding),
        };
        Some(Self { action, finding: findings.iter().find(stops)?.clone() })
    }

    /// The first of the strictest stops.
    pub fn strictest<T: Borrow<Self>>(stops: impl Iterator<Item = T>) -> Option<T> {
        stops.min_by_key(|stop| Reverse(stop.borrow().decision()))
    }

    pub fn decision(&self) -> Decision {
        self.finding.decision()
    }

    /// One line on what stops the call, and perhaps one on how to go on.
    pub fn reason(&self, call: &ToolCall) -> String {
        let cause = self.cause(call, str::to_owned);
        match advice(call, &self.finding) {
            Some(advice) => format!("{cause}\n{advice}"),
            None => cause,
        }
    }

    /// One line on what stops the call. Text from the request goes through `shown` before it is cut.
    pub(super) fn cause(&self, call: &ToolCall, shown: impl Fn(&str) -> String) -> String {
        let Self { action, finding } = self;
        let is_command = action.kind == ActionKind::Command;
        // Of a long command, the agent needs to know which part it is, unless the finding names that anyway.
        let is_telling = |text: &&str| is_command && !finding.event().contains(text);
        let subject = match action.text.get(finding.span()).filter(is_telling) {
            Some(text) => format!("`{}`", shorten(&shown(text), QUOTE_WIDTH)),
            None => format!("this {} call", call.tool),
        };
        let verb = if self.decision() == Decision::Deny { "denies" } else { "asks about" };
        let sentence = shorten(&shown(&finding.clone().without_hint().to_string()), FINDING_WIDTH);
        let hint = finding.hint().and_then(|hint| match is_command {
            true => Some(format!("; add {hint} to leave it out")),
            // The hint is an option of the command that a tool merely resembles.
            false => {
                excluding_glob(hint).map(|glob| format!("; search with the glob `{glob}` to leave it out"))
            }
        });
        format!(
            "shellscope {verb} {subject}: {sentence}{}",
            shorten(&shown(&hint.unwrap_or_default()), HINT_WIDTH)
        )
    }
}

/// Whether OpenCode sees for itself that one of its rules asks.
fn opencode_prompts(action: &Action, finding: &Finding) -> bool {
    let is_plain = *finding.ground() == Ground::Authored;
    // It matches paths as seen from the worktree, and so misses a rule on an absolute one.
    let sees_subject = finding.permission() == Permission::Bash || !finding.subject().starts_with('/');
    let sees = |rule: &Rule| match rule.style() {
        PatternStyle::ExternalDirectory => {
            is_plain || action.kind == ActionKind::FilesOf && is_named(action, finding)
        }
        PatternStyle::Wildcard => {
            is_plain && (sees_subject || rule.pattern().starts_with('*') || rule.is_catch_all())
        }
        _ => false,
    };
    finding.decision() == Decision::Ask && finding.rule().is_some_and(sees)
}

/// Whether the file is where the request says, and not behind a link.
fn is_named(action: &Action, finding: &Finding) -> bool {
    let named = action.text.get(finding.span()).map(|word| word.trim_matches('\'').trim_end_matches('/'));
    named.zip(finding.path()).is_some_and(|(named, path)| path.starts_with(named))
}

/// How the agent can go on. A prompt is for the user, and needs none.
fn advice(call: &ToolCall, finding: &Finding) -> Option<String> {
    let remedy = match (finding.ground(), finding.decision()) {
        (_, Decision::Ask) if call.can_ask => return None,
        (Ground::Reach, _) => "Narrow it with a path or a filter that leaves this file out, or ask the user.",
        (Ground::Unresolved(_), _) => "Write it with literal commands and paths, or ask the user to run it.",
        (_, Decision::Ask) => "Ask the user to do it, or to allow it in the policy.",
        _ if finding.permission() == Permission::Show => {
            "Programs may use it. Do not look for another way to see or send it; ask the user if that is needed."
        }
        _ => "Do not look for another way to the same end; ask the user if it is needed.",
    };
    let host = call.protocol.title;
    Some(match finding.decision() {
        Decision::Ask => format!("It needs approval, which a hook cannot ask for in {host}. {remedy}"),
        _ => remedy.to_owned(),
    })
}
