//! Verdicts as JSON. Fields may be added, but none may change: `docs/cli.md` promises them.

use std::borrow::Cow;
use std::ops::Range;

use serde::{Serialize, Serializer};

use super::lint::Problem;
use crate::{Decision, Finding, Guard, Loss, LossKind, Permission, Rule, Unapproved, Unresolved, Verdict};

/// As `shellscope check --json` prints it.
impl Serialize for Verdict {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Fields<'a> {
            decision: Decision,
            findings: &'a [Finding],
            #[serde(skip_serializing_if = "<[_]>::is_empty")]
            observed: &'a [Finding],
            #[serde(skip_serializing_if = "std::ops::Not::not")]
            approved: bool,
            #[serde(skip_serializing_if = "Option::is_none")]
            unapproved: Option<&'a Unapproved>,
            #[serde(skip_serializing_if = "<[_]>::is_empty")]
            losses: &'a [Loss],
        }
        Fields {
            decision: self.decision(),
            findings: self.findings(),
            observed: self.observed(),
            approved: self.is_approved(),
            unapproved: self.unapproved(),
            losses: self.losses(),
        }
        .serialize(serializer)
    }
}

impl Serialize for Unapproved {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Fields {
            span: Range<usize>,
            reason: String,
        }
        Fields { span: self.span(), reason: self.to_string() }.serialize(serializer)
    }
}

impl Serialize for Finding {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Fields<'a> {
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
            rule: Option<&'a Rule>,
            #[serde(skip_serializing_if = "Option::is_none")]
            guard: Option<&'static str>,
            #[serde(skip_serializing_if = "Option::is_none")]
            unresolved: Option<&'static str>,
            #[serde(skip_serializing_if = "Option::is_none")]
            hint: Option<&'a str>,
        }
        let fields = Fields {
            decision: self.decision(),
            permission: self.permission(),
            ground: self.ground().name(),
            message: self.to_string(),
            span: self.span(),
            subject: self.subject(),
            spelling: self.spelling(),
            directory: self.directory(),
            path: self.path(),
            rule: self.rule(),
            guard: self.guard().map(Guard::name),
            unresolved: self.unresolved().map(Unresolved::kind),
            hint: self.hint(),
        };
        fields.serialize(serializer)
    }
}

impl Serialize for Loss {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Fields<'a> {
            kind: String,
            path: Cow<'a, str>,
            #[serde(skip_serializing_if = "Option::is_none")]
            name: Option<&'a str>,
            #[serde(skip_serializing_if = "Option::is_none")]
            count: Option<usize>,
            span: Range<usize>,
        }
        let (kind, path) = (self.kind().to_string(), self.path().to_string_lossy());
        let count = (self.kind() == LossKind::Commits).then(|| self.count());
        Fields { kind, path, name: self.name(), count, span: self.span() }.serialize(serializer)
    }
}

impl Serialize for Rule {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Fields<'a> {
            action: Decision,
            pattern: &'a str,
            file: Cow<'a, str>,
            line: usize,
            #[serde(skip_serializing_if = "Option::is_none")]
            reason: Option<&'a str>,
        }
        let (file, line) = (self.file().to_string_lossy(), self.line());
        Fields { action: self.action(), pattern: self.pattern(), file, line, reason: self.reason() }
            .serialize(serializer)
    }
}

/// As `shellscope lint --json` lists it.
impl Serialize for Problem {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Fields<'a> {
            kind: &'static str,
            file: Cow<'a, str>,
            line: usize,
            message: &'a str,
            fix: &'a str,
            #[serde(skip_serializing_if = "Option::is_none")]
            overridden_by: Option<&'a Rule>,
        }
        let fields = Fields {
            kind: self.kind(),
            file: self.citation().file().to_string_lossy(),
            line: self.citation().line(),
            message: self.message(),
            fix: self.fix(),
            overridden_by: self.overridden_by(),
        };
        fields.serialize(serializer)
    }
}
