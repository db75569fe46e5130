//! What the user has answered "always" to.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::rule::Permission;
use super::verdict::{Finding, Ground};
use crate::programs;
use crate::text::TextBuf;
use crate::text::glob::{Glob, Syntax};
use crate::{Decision, Error, Verdict};

const VERSION: u64 = 1;

/// The user's answer to a prompt.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reply {
    /// Go ahead this time.
    Once,
    /// Go ahead, and do not ask about the like again.
    Always,
    /// Do not go ahead.
    Reject,
}

/// One standing approval. It displays as the pattern or the exact text that it allows.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Approval {
    permission: Permission,
    #[serde(flatten)]
    covers: Covers,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Covers {
    Pattern(String),
    Exact(String),
}

/// Standing approvals, for [`Policy::check_with`](crate::Policy::check_with). Each is an allow on the
/// authored spelling after all rules: it lifts an ask, never a deny.
///
/// ```
/// use shellscope::{Approvals, Context, Decision, Policy, Reply, Request};
///
/// let policy = Policy::parse(r#"default = "ask""#, "shellscope.toml")?;
/// let (context, mut approvals) = (Context::new("/ws")?, Approvals::default());
///
/// let verdict = policy.check_with(Request::Command("git status -s"), &context, &approvals);
/// assert_eq!(Approvals::suggest(&verdict)[0].to_string(), "git status *");
/// assert_eq!(approvals.reply(&verdict, Reply::Always), Decision::Allow);
///
/// let approvals = Approvals::from_json(&approvals.to_json())?;
/// let verdict = policy.check_with(Request::Command("git status"), &context, &approvals);
/// assert_eq!(verdict.decision(), Decision::Allow);
/// # Ok::<(), shellscope::Error>(())
/// ```
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Approvals(Vec<Approval>);

impl Approvals {
    /// What [`Reply::Always`] would approve. A command whose input is a here-document or that may do
    /// anything gets no wide pattern, and perhaps no approval at all.
    pub fn suggest(verdict: &Verdict) -> Vec<Approval> {
        let mut suggestions = Self::default();
        if verdict.decision() == Decision::Ask {
            let asks = verdict.findings().iter().filter(|finding| finding.decision == Decision::Ask);
            asks.filter_map(Approval::for_finding).for_each(|approval| suggestions.add(approval));
        }
        suggestions.0
    }

    /// Takes the user's reply to a verdict, and returns whether the request goes ahead. No reply lifts a deny.
    pub fn reply(&mut self, verdict: &Verdict, reply: Reply) -> Decision {
        if reply == Reply::Always {
            Self::suggest(verdict).into_iter().for_each(|approval| self.add(approval));
        }
        if reply == Reply::Reject || verdict.decision() == Decision::Deny {
            Decision::Deny
        } else {
            Decision::Allow
        }
    }

    /// The approvals, oldest first.
    pub fn iter(&self) -> impl Iterator<Item = &Approval> {
        self.0.iter()
    }

    /// Takes an approval back.
    pub fn remove(&mut self, approval: &Approval) {
        self.0.retain(|other| other != approval);
    }

    /// The approvals as JSON with a format version, which every later release reads.
    pub fn to_json(&self) -> String {
        serde_json::json!({ "version": VERSION, "approvals": self.0 }).to_string()
    }

    /// Reads what [`Self::to_json`] wrote.
    ///
    /// # Errors
    /// When the text is damaged, or comes from a later release with another format.
    pub fn from_json(text: &str) -> Result<Self, Error> {
        let damaged = |error: serde_json::Error| Error::new(format!("the approvals are damaged: {error}"));
        let mut stored: serde_json::Value =
            serde_json::from_str(text.trim_start_matches('\u{FEFF}')).map_err(damaged)?;
        match stored.get("version").and_then(serde_json::Value::as_u64) {
            Some(VERSION) => serde_json::from_value(stored["approvals"].take()).map(Self).map_err(damaged),
            Some(other) => Err(Error::new(format!(
                "the approvals have format version {other}, and this release reads {VERSION}"
            ))),
            None => Err(Error::new("the approvals have no format version")),
        }
    }

    fn add(&mut self, approval: Approval) {
        if !self.0.contains(&approval) {
            self.0.push(approval);
        }
    }

    pub(super) fn apply(&self, verdict: Verdict) -> Verdict {
        let lift = |finding: Finding| match finding.decision {
            Decision::Ask if self.0.iter().any(|approval| approval.lifts(&finding)) => Finding {
                decision: Decision::Allow,
                ground: Ground::Approved,
                rule: None,
                hint: None,
                ..finding
            },
            _ => finding,
        };
        Verdict::new(verdict.into_findings().into_iter().map(lift).collect())
    }
}

impl Approval {
    /// What it is for: the name of a [`Permission`].
    pub fn permission(&self) -> &'static str {
        self.permission.name()
    }

    fn for_finding(finding: &Finding) -> Option<Self> {
        let Finding { permission, subject, .. } = finding;
        // A rule that singles something out is lifted for no more than the user saw.
        let is_routine =
            finding.unresolved().is_none() && finding.rule().is_none_or(|rule| rule.pattern.is_blanket());
        let prefix = (*permission == Permission::Bash && is_routine).then(|| prefix(subject)).flatten();
        // The authored spelling leaves out a here-document's body, so it would stand for any body.
        let is_whole = !subject.contains('…') && !subject.replace("<<<", "").contains("<<");
        let covers = prefix
            .map(|prefix| Covers::Pattern(prefix + " *"))
            .or(is_whole.then(|| Covers::Exact(subject.clone())))?;
        Some(Self { permission: *permission, covers })
    }

    fn lifts(&self, finding: &Finding) -> bool {
        self.permission == finding.permission
            && match &self.covers {
                Covers::Exact(text) => *text == finding.subject,
                // What is unresolved could be something denied.
                Covers::Pattern(pattern) => {
                    finding.unresolved().is_none()
                        && Glob::new(pattern, Syntax::Wildcard).matches(&finding.subject)
                }
            }
    }
}

impl fmt::Display for Approval {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Covers::Pattern(text) | Covers::Exact(text)) = &self.covers;
        f.write_str(text)
    }
}

/// The words that say what a command does, whatever follows them.
fn prefix(command: &str) -> Option<String> {
    let words: Vec<_> = shell_words::split(command).ok()?.into_iter().map(TextBuf::from).collect();
    let named = programs::telling_words(&words)?;
    let is_plain = named.iter().all(|word| word.consists_of(|c| c.is_ascii_alphanumeric() || c == '-'));
    Some(TextBuf::join(named, " ").into_coded()).filter(|prefix| is_plain && command.starts_with(prefix))
}
