//! Which rule decides: the one evaluator for commands and paths.

use crate::Decision;
use crate::policy::pattern::PatternKind;
use crate::policy::rule::Rule;

/// The rules from the last one on that matches everything. None before it can ever decide.
pub(super) fn in_force<'a>(rules: impl Iterator<Item = &'a Rule>) -> Vec<&'a Rule> {
    let mut rules: Vec<_> = rules.collect();
    let is_total = |rule: &&Rule| {
        rule.action == Decision::Allow
            && rule.pattern.is_blanket()
            && matches!(rule.pattern.kind, PatternKind::Wildcard { .. })
    };
    rules.drain(..rules.iter().rposition(is_total).unwrap_or(0));
    rules
}

/// The rules that an alias can bring to bear: the denies and asks after the one that `authored` indexes.
pub(super) fn later_stops<'a>(
    rules: &[&'a Rule],
    authored: Option<usize>,
) -> impl DoubleEndedIterator<Item = &'a Rule> + Clone {
    rules[authored.map_or(0, |index| index + 1)..].iter().copied().filter(|rule| rule.stops())
}

/// The rule that decides, with the alias that it matched unless that is the authored spelling.
pub(super) struct Ruling<'a, A> {
    pub rule: &'a Rule,
    pub alias: Option<A>,
}

/// Starts from the last rule that matches the authored spelling. Each alias then takes the last of
/// `stops` that matches it, and the strictest of all wins: an alias can only tighten.
pub(super) fn decide<'a, A>(
    authored: Option<&'a Rule>,
    stops: impl DoubleEndedIterator<Item = &'a Rule> + Clone,
    mut aliases: impl Iterator<Item = A>,
    matches: impl Fn(&Rule, &A) -> bool,
) -> Option<Ruling<'a, A>> {
    let mut ruling = authored.map(|rule| Ruling { rule, alias: None });
    let action = |ruling: &Option<Ruling<A>>| ruling.as_ref().map(|ruling| ruling.rule.action);
    let strictest = stops.clone().map(|rule| rule.action).max();
    while action(&ruling) < strictest
        && let Some(alias) = aliases.next()
    {
        let last = stops.clone().rev().find(|rule| matches(rule, &alias));
        if let Some(rule) = last.filter(|rule| Some(rule.action) > action(&ruling)) {
            ruling = Some(Ruling { rule, alias: Some(alias) });
        }
    }
    ruling
}
