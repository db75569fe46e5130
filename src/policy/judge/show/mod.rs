//! Flows against the rules for `show`.

mod files;
mod places;
mod wording;

use super::Judge;
use crate::Decision;
use crate::effects::flow::{Content, Flow, Sieve, Sink};
use crate::effects::{Cause, Effect, Unresolved};
use crate::policy::rule::{Permission, Rule};
use crate::policy::verdict::{Finding, Ground};
use crate::secrets::{Excerpt, is_secret_name};
use crate::text::Text;
use crate::text::glob::{Glob, Syntax};

impl Rule {
    /// The wildcard of a rule on variables (`$NAME`) or on commands that print credentials (`$(COMMAND)`).
    pub(crate) fn on_values(&self) -> Option<&str> {
        let rest = self.pattern().strip_prefix('$').filter(|_| self.permissions.show)?;
        (rest.starts_with('(') || !rest.contains('/') && !matches!(rest, "HOME" | "{HOME}")).then_some(rest)
    }
}

impl<'a> Judge<'a> {
    pub(super) fn flow(&self, effect: &Effect, flow: &Flow) -> Option<Finding> {
        // A script on disk counts only for what it surely does.
        if effect.from_disk && flow.sink == Sink::Unknown {
            return None;
        }
        let content = self.analysis.effects.contents.get(flow.content)?;
        let finding = match content {
            Content::File(file) => {
                self.shown_file(file, effect, flow).or_else(|| self.homeless(file, Permission::Show))
            }
            Content::Variable(name) => self.shown_variable(name, effect, flow),
            Content::Credentials { command, is_sure } => {
                let rule = self.rule_on_value(&format!("({command})"), true)?;
                let excerpt = Excerpt::unknown((!is_sure).then_some("NAME"));
                self.shown_value(
                    (rule, *is_sure),
                    format!("the output of `{command}`"),
                    excerpt,
                    effect,
                    flow,
                )
            }
        }?;
        let counts =
            finding.decision > Decision::Allow && (!effect.from_disk || finding.unresolved().is_none());
        counts.then(|| wording::told(finding, content, flow, self))
    }

    /// A variable that the environment is not known to hold may have been set in the shell by an earlier call.
    fn shown_variable(&self, name: &str, effect: &Effect, flow: &Flow) -> Option<Finding> {
        let value = self.context.secrets.get(name);
        let is_secret = value.is_some() || is_secret_name(name) && !name.contains(char::is_lowercase);
        let rule = self.rule_on_value(name, is_secret)?;
        let excerpt = match value {
            Some(value) => Excerpt::of_variable(name, &value.0),
            None => Excerpt::unknown(Some(name)),
        };
        self.shown_value((rule, value.is_some() || !is_secret), format!("${name}"), excerpt, effect, flow)
    }

    /// The stop that decides. One of a bare `*` holds only for what `is_secret` by itself.
    fn rule_on_value(&self, subject: &str, is_secret: bool) -> Option<&'a Rule> {
        // A guard has only such rules, and need not be parsed for every other variable.
        if !is_secret && self.layer.guard.is_some() {
            return None;
        }
        let fits = |rule: &&Rule| {
            rule.on_values().filter(|_| !rule.pattern.is_confined).is_some_and(|wildcard| {
                wildcard.starts_with('(') == subject.starts_with('(')
                    && (is_secret || wildcard != "*")
                    && Glob::new(wildcard, Syntax::Wildcard).matches(subject)
            })
        };
        self.layer.rules_for(Permission::Show).filter(fits).last().filter(|rule| rule.stops())
    }

    fn shown_value(
        &self,
        (rule, is_sure): (&Rule, bool),
        subject: String,
        excerpt: Excerpt,
        effect: &Effect,
        flow: &Flow,
    ) -> Option<Finding> {
        if self.is_kept(effect, &flow.sink, Text::EMPTY) || !excerpt.sifted(&flow.sieves, None).shows() {
            return None;
        }
        let (most, ground) = match flow.sink {
            _ if !is_sure => (
                self.layer.unresolved,
                Ground::Unresolved(Unresolved { cause: Cause::Argument, span: effect.span() }),
            ),
            Sink::Unknown => (Decision::Ask, Ground::Mention),
            _ => (Decision::Deny, Ground::File),
        };
        let finding = Finding {
            invocation: effect.invocation,
            ..Finding::new(Permission::Show, effect.span(), subject)
        };
        Some(finding.by(rule, rule.action.min(most), ground, self.index))
    }
}

/// Whether some sieve depends on what the lines hold.
fn needs_lines(sieves: &[Sieve]) -> bool {
    sieves.first().is_some_and(|first| !matches!(first, Sieve::Join | Sieve::Scramble))
}
