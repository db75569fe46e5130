//! What stands in the way of approval.

use std::fmt;
use std::ops::Range;

use crate::effects::opaque::{Contact, Opaque};
use crate::effects::{Effect, EffectKind, Span};
use crate::{Analysis, Invocation};

/// A longer command is unlikely to come again word for word.
const RULE_BYTES: usize = 80;

/// The first part of a command that keeps it from being approved. It displays as the reason.
#[derive(Debug, Clone)]
pub struct Unapproved {
    span: Span,
    reason: String,
    command: Option<String>,
    rule: Option<String>,
}

impl Unapproved {
    pub(super) fn new(span: Span, reason: String) -> Self {
        Self { span, reason, command: None, rule: None }
    }

    pub(super) fn by(effect: &Effect, reason: String, analysis: &Analysis) -> Self {
        let mut unapproved = Self::new(effect.span(), reason);
        let call =
            effect.invocation.map(|index| &analysis.invocations()[index]).filter(|_| !effect.from_disk);
        let (Some(call), EffectKind::Opaque(opaque)) = (call, &effect.kind) else { return unapproved };
        let name = match opaque {
            Opaque::Program(name) | Opaque::Usage(name) => with_verb(name, call),
            Opaque::Option(_) | Opaque::Code | Opaque::Handed(_) => {
                with_verb(&call.shown_words().next().unwrap_or_default(), call)
            }
            _ => return unapproved,
        };
        let is_networked = analysis.effects.list.iter().any(|other| {
            other.invocation == effect.invocation && other.kind == EffectKind::Network(Contact::Any)
        });
        let authored = call.text.coded().get(call.spelled.clone()).unwrap_or_default();
        let is_simple = |c: char| c.is_ascii_alphanumeric() || " _-./:=@,+".contains(c);
        // A wildcard would also cover the options that make a known program dangerous.
        let is_family = matches!(opaque, Opaque::Program(known) if **known != name) && !is_networked;
        let rule =
            if is_family && authored.starts_with(&name) { format!("{name} *") } else { authored.to_owned() };
        let is_usable = rule.len() <= RULE_BYTES && rule.trim_end_matches(" *").chars().all(is_simple);
        unapproved.rule =
            (is_usable && !rule.is_empty() && (is_family || !rule.contains('*'))).then_some(rule);
        unapproved.command = Some(name);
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

    /// The program and subcommand that nothing vouches for, if that is the reason.
    pub fn command(&self) -> Option<&str> {
        self.command.as_deref()
    }

    /// The pattern of a narrow `bash` allow rule that would vouch for this call, if there is one.
    pub fn rule(&self) -> Option<&str> {
        self.rule.as_deref()
    }
}

/// A program's name with its next word, if that looks like a subcommand.
fn with_verb(name: &str, call: &Invocation) -> String {
    let is_verb = |word: &&str| {
        word.starts_with(|c: char| c.is_ascii_lowercase())
            && word.chars().all(|c| c.is_ascii_lowercase() || c == '-')
    };
    match call.words().nth(1).flatten().filter(is_verb) {
        Some(verb) if !name.contains(' ') => format!("{name} {verb}"),
        _ => name.to_owned(),
    }
}

impl fmt::Display for Unapproved {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.reason)
    }
}
