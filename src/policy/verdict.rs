//! The answer to a request.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use super::rule::{Permission, Rule};
use crate::effects::{Span, Unresolved};
use crate::work::Stakes;
use crate::{Analysis, Guard, Level, Loss, Origin, Policy, Unapproved};

const SUBJECT_CHARACTERS: usize = 4096;

/// What to do with a request. Decisions are ordered by strictness, so combining them is `max`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Decision {
    /// Go ahead.
    Allow,
    /// Ask the user first.
    Ask,
    /// Refuse.
    Deny,
}

impl fmt::Display for Decision {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Allow => "allow",
            Self::Ask => "ask",
            Self::Deny => "deny",
        })
    }
}

/// A decision with its grounds.
#[derive(Debug, Clone, Default)]
pub struct Verdict {
    findings: Vec<Finding>,
    observed: Vec<Finding>,
    /// `None` unless it is about a command, and the policy approves any.
    pub(crate) approval: Option<Result<Level, Unapproved>>,
    pub(crate) stakes: Option<Arc<Stakes>>,
}

impl Verdict {
    pub(crate) fn new(mut findings: Vec<Finding>) -> Self {
        findings.sort_by_key(|finding| std::cmp::Reverse(finding.decision));
        let observed = findings.extract_if(.., |finding| finding.is_observed).collect();
        Self { findings, observed, approval: None, stakes: None }
    }

    pub(crate) fn into_findings(self) -> Vec<Finding> {
        self.findings.into_iter().chain(self.observed).collect()
    }

    /// The strictest decision of the findings. A request that does nothing is allowed.
    pub fn decision(&self) -> Decision {
        self.findings.first().map_or(Decision::Allow, Finding::decision)
    }

    /// Whether the command is proved harmless enough to run without a prompt. No rule stops such a command.
    pub fn is_approved(&self) -> bool {
        self.approved_at().is_some()
    }

    /// The lowest level that approves the command, if the policy's level does.
    pub fn approved_at(&self) -> Option<Level> {
        self.approval.as_ref()?.as_ref().ok().copied()
    }

    /// What keeps a command from being approved, under a policy that approves any.
    pub fn unapproved(&self) -> Option<&Unapproved> {
        self.approval.as_ref()?.as_ref().err()
    }

    /// The grounds, strictest first.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// The work that the request would destroy. It is looked for only under the guard `work` or a rule for `lose`.
    pub fn losses(&self) -> &[Loss] {
        self.stakes.as_ref().map_or(&[], |stakes| &stakes.losses)
    }

    /// What would have stopped the request, were its policy not in observe mode. Strictest first.
    pub fn observed(&self) -> &[Finding] {
        &self.observed
    }
}

/// The decision on one invocation, file or unresolved spot. It displays as one sentence.
#[derive(Debug, Clone)]
pub struct Finding {
    pub(crate) decision: Decision,
    pub(crate) ground: Ground,
    pub(crate) permission: Permission,
    pub(crate) span: Span,
    pub(crate) subject: String,
    pub(crate) spelling: Option<String>,
    pub(crate) directory: Option<String>,
    pub(crate) path: Option<String>,
    pub(crate) rule: Option<Rule>,
    pub(crate) hint: Option<String>,
    /// What happens, where the ground and the path do not say it.
    pub(crate) event: Option<String>,
    /// The way that works.
    pub(crate) advice: Option<String>,
    /// The layer that decided, as an index. A subject has a finding for each layer that stops it.
    pub(crate) layer: Option<usize>,
    /// The invocation that it is about, or whose file it is about, as an index in the analysis.
    pub(crate) invocation: Option<usize>,
    pub(crate) origin: Option<Origin>,
    pub(crate) guard: Option<Guard>,
    pub(crate) is_observed: bool,
    /// It is about a command that no state reached.
    pub(crate) is_unreached: bool,
}

/// How a finding came about.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ground {
    /// A rule or default matched the request as written, as a host that knew the rule would see too.
    Authored,
    /// A rule matched another spelling, a link's target, or a command that another one runs.
    Alias,
    /// A command reads, lists or changes the path.
    File,
    /// A recursive command reaches the path.
    Reach,
    /// The path is handed to an unknown program, or quoted in inline code.
    Mention,
    /// The command destroys work: see [`Verdict::losses`].
    Loss,
    /// The rule could apply to something unresolved.
    Unresolved(Unresolved),
    /// Every layer abstained.
    NoRule,
    /// An "always" approval lifted an ask.
    Approved,
}

impl Ground {
    /// Its name in JSON.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Authored => "authored",
            Self::Alias => "alias",
            Self::File => "file",
            Self::Reach => "recursive",
            Self::Mention => "mention",
            Self::Loss => "loss",
            Self::Unresolved(_) => "unresolved",
            Self::NoRule => "no-rule",
            Self::Approved => "approved",
        }
    }
}

impl Finding {
    /// The finding on a subject that no rule matches.
    pub(crate) fn new(permission: Permission, span: Span, subject: String) -> Self {
        Self {
            decision: Decision::Ask,
            ground: Ground::NoRule,
            permission,
            span,
            subject,
            spelling: None,
            directory: None,
            path: None,
            rule: None,
            hint: None,
            event: None,
            advice: None,
            layer: None,
            invocation: None,
            origin: None,
            guard: None,
            is_observed: false,
            is_unreached: false,
        }
    }

    pub(crate) fn on_invocation(index: usize, analysis: &Analysis) -> Self {
        let invocation = &analysis.invocations()[index];
        Self {
            directory: Some(invocation.directory.real.display().into_owned()),
            invocation: Some(index),
            ..Self::new(Permission::Bash, invocation.span(), invocation.text().into_owned())
        }
    }

    /// The finding on a part of the request. Of a long one, the subject is the start.
    pub(crate) fn on_text(permission: Permission, span: Span, request: &str) -> Self {
        let mut characters = request.get(span.clone()).unwrap_or_default().chars();
        let mut subject: String = characters.by_ref().take(SUBJECT_CHARACTERS).collect();
        subject.extend(characters.next().map(|_| '…'));
        Self::new(permission, span, subject)
    }

    pub(crate) fn by(self, rule: &Rule, decision: Decision, ground: Ground, layer: usize) -> Self {
        Self { rule: Some(rule.clone()), decision, ground, layer: Some(layer), ..self }
    }

    /// Takes over what its layer says of all its findings.
    pub(crate) fn credited(self, policy: &Policy) -> Self {
        let Some(layer) = self.layer.and_then(|index| policy.layers.get(index)) else { return self };
        let is_observed = layer.observes && self.decision > Decision::Allow;
        Self { origin: Some(layer.origin), guard: layer.guard, is_observed, ..self }
    }

    /// What it is about.
    pub fn permission(&self) -> Permission {
        self.permission
    }

    /// How it came about.
    pub fn ground(&self) -> &Ground {
        &self.ground
    }

    /// The invocation that it is about, or whose file it is about, as an index in [`Analysis::invocations`].
    pub fn invocation(&self) -> Option<usize> {
        self.invocation
    }

    /// Whose policy decided, if one did.
    pub fn origin(&self) -> Option<Origin> {
        self.origin
    }

    /// The guard that decided, if one did.
    pub fn guard(&self) -> Option<Guard> {
        self.guard
    }

    /// The decision on this part of the request.
    pub fn decision(&self) -> Decision {
        self.decision
    }

    /// The bytes of the request that it is about.
    pub fn span(&self) -> Range<usize> {
        self.span.clone()
    }

    /// The authored spelling of the invocation or path.
    pub fn subject(&self) -> &str {
        &self.subject
    }

    /// The spelling that the rule matched: the authored one or an alias.
    pub fn spelling(&self) -> &str {
        self.spelling.as_deref().unwrap_or(&self.subject)
    }

    /// The directory that the command runs in; `…` stands for an unknown part.
    pub fn directory(&self) -> Option<&str> {
        self.directory.as_deref()
    }

    /// The absolute path of the file concerned; `…` stands for an unknown part.
    pub fn path(&self) -> Option<&str> {
        self.path.as_deref()
    }

    /// The rule that decided, or that could apply to something unresolved.
    pub fn rule(&self) -> Option<&Rule> {
        self.rule.as_ref()
    }

    /// What could not be known, if that is the ground.
    pub fn unresolved(&self) -> Option<&Unresolved> {
        match &self.ground {
            Ground::Unresolved(unresolved) => Some(unresolved),
            _ => None,
        }
    }

    /// A way that works, for the agent to try instead. Its wording may change.
    pub fn advice(&self) -> Option<&str> {
        self.advice.as_deref()
    }

    /// An option that would keep a recursive command away from the file, such as `--exclude=.env`.
    pub fn hint(&self) -> Option<&str> {
        self.hint.as_deref()
    }

    /// The same without its hint, for a request that was no command to add an option to.
    #[must_use]
    pub fn without_hint(self) -> Self {
        Self { hint: None, ..self }
    }

    /// The same for a command that no state reached, which asks at most.
    pub(crate) fn in_dead_code(self) -> Self {
        Self { decision: self.decision.min(Decision::Ask), invocation: None, is_unreached: true, ..self }
    }

    /// What happens, without the rule: "reads /ws/.env".
    pub fn event(&self) -> String {
        if let Some(event) = &self.event {
            return event.clone();
        }
        let path = self.path().unwrap_or(self.spelling());
        let verb = match self.permission {
            Permission::Edit => "changes",
            Permission::Delete => "removes",
            _ => "reads",
        };
        match &self.ground {
            Ground::Unresolved(cause) if self.path.is_some() => format!("{cause}, and may be {path}"),
            Ground::Unresolved(cause) => cause.to_string(),
            Ground::Reach => format!("recursively {verb} {path}"),
            Ground::Mention => format!("hands {path} to code that is out of sight"),
            _ if self.permission == Permission::Bash => format!("runs `{}`", self.spelling()),
            _ => format!("{verb} {path}"),
        }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.event())?;
        f.write_str(if self.is_unreached { ", in a part that seems never to run" } else { "" })?;
        match (&self.ground, &self.rule) {
            (Ground::Approved, _) => f.write_str(", which was approved")?,
            (Ground::NoRule, _) => f.write_str(", which no rule matches")?,
            (_, None) => {}
            (_, Some(rule)) => {
                let (action, pattern) = (rule.action, rule.pattern());
                write!(f, " ({action} `{pattern}` at {}:{})", rule.file().display(), rule.line())?;
                rule.reason().map_or(Ok(()), |reason| write!(f, ": {reason}"))?;
            }
        }
        self.advice.iter().try_for_each(|advice| write!(f, "; {advice}"))?;
        self.hint().map_or(Ok(()), |hint| write!(f, "; add {hint} to leave it out"))
    }
}
