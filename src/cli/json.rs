//! The JSON that we print. Fields may be added, but none may change: `docs/cli.md` promises them.

use std::borrow::Cow;
use std::io::{self, Write};
use std::ops::Range;

use serde::Serialize;

use super::input::Answer;
use super::output;
use crate::policy::rule::Permission;
use crate::policy::verdict::Ground;
use crate::{Decision, Finding, Rule};

/// A value as one line of JSON, with its newline, that is safe to show on a terminal.
pub(crate) fn line(value: &impl Serialize) -> io::Result<String> {
    let mut bytes = Vec::new();
    value.serialize(&mut serde_json::Serializer::with_formatter(&mut bytes, EscapeHidden))?;
    bytes.push(b'\n');
    String::from_utf8(bytes).map_err(io::Error::other)
}

/// Also escapes the hidden characters that JSON would let stand.
struct EscapeHidden;

impl serde_json::ser::Formatter for EscapeHidden {
    fn write_string_fragment<W: ?Sized + Write>(&mut self, out: &mut W, mut text: &str) -> io::Result<()> {
        while let Some((index, hidden)) = text.match_indices(output::is_hidden).next() {
            out.write_all(&text.as_bytes()[..index])?;
            hidden.encode_utf16().try_for_each(|unit| write!(out, "\\u{unit:04x}"))?;
            text = &text[index + hidden.len()..];
        }
        out.write_all(text.as_bytes())
    }
}

#[derive(Debug, Serialize)]
pub(crate) struct Reply<'a> {
    decision: Decision,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<&'a str>,
    findings: Vec<FindingJson<'a>>,
}

impl<'a> From<&'a Answer> for Reply<'a> {
    fn from(answer: &'a Answer) -> Self {
        Self {
            decision: answer.decision(),
            error: answer.error.as_deref(),
            findings: answer.findings().iter().map(FindingJson::from).collect(),
        }
    }
}

#[derive(Debug, Serialize)]
struct FindingJson<'a> {
    decision: Decision,
    permission: Permission,
    ground: &'static str,
    message: String,
    span: Range<usize>,
    subject: &'a str,
    spelling: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    directory: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    path: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rule: Option<RuleJson<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    unresolved: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    hint: Option<&'a str>,
}

impl<'a> From<&'a Finding> for FindingJson<'a> {
    fn from(finding: &'a Finding) -> Self {
        Self {
            decision: finding.decision(),
            permission: finding.permission,
            ground: match finding.ground {
                Ground::Authored => "authored",
                Ground::Alias => "alias",
                Ground::File => "file",
                Ground::Reach => "recursive",
                Ground::Mention => "mention",
                Ground::Unresolved(_) => "unresolved",
                Ground::NoRule => "no-rule",
                Ground::Approved => "approved",
            },
            message: finding.to_string(),
            span: finding.span(),
            subject: finding.subject(),
            spelling: finding.spelling(),
            directory: finding.directory(),
            path: finding.path(),
            rule: finding.rule().map(RuleJson::from),
            unresolved: finding.unresolved().map(|unresolved| unresolved.kind()),
            hint: finding.hint(),
        }
    }
}

#[derive(Debug, Serialize)]
pub(crate) struct RuleJson<'a> {
    action: Decision,
    pattern: &'a str,
    file: Cow<'a, str>,
    line: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'a str>,
}

impl<'a> From<&'a Rule> for RuleJson<'a> {
    fn from(rule: &'a Rule) -> Self {
        Self {
            action: rule.action(),
            pattern: rule.pattern(),
            file: rule.file().to_string_lossy(),
            line: rule.line(),
            reason: rule.reason(),
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn hidden_characters_are_escaped_and_come_back() {
        let text = "é\x1b\x7f\u{2028}\u{E0041}.";
        let line = super::line(&text).unwrap();
        assert_eq!(line, "\"é\\u001b\\u007f\\u2028\\udb40\\udc41.\"\n");
        assert_eq!(serde_json::from_str::<String>(&line).unwrap(), text);
    }
}
