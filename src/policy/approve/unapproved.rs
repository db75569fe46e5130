//! What stands in the way of approval.

use std::fmt;
use std::ops::Range;

use crate::Analysis;
use crate::effects::opaque::Opaque;
use crate::effects::{Effect, EffectKind, Span};

/// A longer command is unlikely to come again word for word.
const RULE_BYTES: usize = 80;

/// The first part of a command that keeps it from being approved. It displays as the reason.
#[derive(Debug, Clone)]
pub struct Unapproved {
    span: Span,
    reason: String,
    rule: Option<String>,
}

impl Unapproved {
    pub(super) fn new(span: Span, reason: String) -> Self {
        Self { span, reason, rule: None }
    }

    pub(super) fn by(effect: &Effect, reason: String, analysis: &Analysis) -> Self {
        let mut unapproved = Self::new(effect.span(), reason);
        let call =
            effect.invocation.map(|index| &analysis.invocations()[index]).filter(|_| !effect.from_disk);
        let (Some(call), EffectKind::Opaque(opaque)) = (call, &effect.kind) else { return unapproved };
        let authored = call.text.coded().get(call.spelled.clone()).unwrap_or_default();
        let is_simple = |c: char| c.is_ascii_alphanumeric() || " _-./:=@,+".contains(c);
        let is_repeatable = (1..=RULE_BYTES).contains(&authored.len()) && authored.chars().all(is_simple);
        unapproved.rule = match opaque {
            Opaque::Family(name) if authored.starts_with(&**name) => Some(format!("{name} *")),
            Opaque::Program(_) | Opaque::Family(_) | Opaque::Usage(_) | Opaque::Option(_) => {
                is_repeatable.then(|| authored.to_owned())
            }
            _ => None,
        };
        unapproved
    }

    /// For a text that starts this far into the request.
    pub(super) fn moved_by(self, offset: usize) -> Self {
        Self { span: offset + self.span.start..offset + self.span.end, ..self }
    }

    /// The bytes of the request that are in the way.
    pub fn span(&self) -> Range<usize> {
        self.span.clone()
    }

    /// The pattern of a narrow `bash` allow rule that would vouch for this call, if there is one.
    pub fn rule(&self) -> Option<&str> {
        self.rule.as_deref()
    }
}

impl fmt::Display for Unapproved {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.reason)
    }
}
