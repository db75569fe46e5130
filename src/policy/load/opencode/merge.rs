//! The deep merge of `permission` blocks, in which a repeated key keeps its first position.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::mem;

use super::is_external;
use crate::policy::rule::Rule;

/// The rules under one permission name.
pub(super) struct Group {
    pub name: String,
    pub rules: Vec<Rule>,
    /// Written as patterns with actions, and not as one action. Only two such groups merge.
    pub has_patterns: bool,
}

/// The rules of the groups in the host's order. What a repeated key overwrites goes to `replaced`.
pub(super) fn merge(groups: Vec<Group>, replaced: &mut Vec<(Rule, Rule)>) -> Vec<Rule> {
    let mut merged: Vec<Group> = Vec::new();
    let mut positions = HashMap::new();
    for group in groups {
        match positions.entry(group.name.clone()) {
            Entry::Vacant(position) => {
                position.insert(merged.len());
                merged.push(group);
            }
            Entry::Occupied(position) => overlay(&mut merged[*position.get()], group, replaced),
        }
    }
    let groups = merged.into_iter().map(|group| merge_patterns(group.rules, replaced));
    groups
        .reduce(|mut all, rules| {
            all.extend(rules);
            all
        })
        .unwrap_or_default()
}

fn overlay(old: &mut Group, new: Group, replaced: &mut Vec<(Rule, Rule)>) {
    if old.has_patterns && new.has_patterns {
        return old.rules.extend(new.rules);
    }
    let lost = mem::replace(old, new);
    if let Some(first) = old.rules.first() {
        replaced.extend(lost.rules.into_iter().map(|rule| (rule, first.clone())));
    }
}

fn merge_patterns(mut rules: Vec<Rule>, replaced: &mut Vec<(Rule, Rule)>) -> Vec<Rule> {
    let mut positions = HashMap::with_capacity(rules.len());
    let firsts: Vec<usize> =
        rules.iter().enumerate().map(|(at, rule)| *positions.entry(key(rule)).or_insert(at)).collect();
    for (at, &first) in firsts.iter().enumerate().filter(|(at, first)| at != *first) {
        replaced.push((rules[first].clone(), rules[at].clone()));
        rules.swap(first, at);
    }
    let mut is_first = firsts.iter().enumerate().map(|(at, first)| at == *first);
    rules.retain(|_| is_first.next() == Some(true));
    rules
}

/// One key of the catch-all permission gives two rules: for requests, and for external directories.
fn key(rule: &Rule) -> (&str, bool) {
    (rule.pattern(), is_external(rule))
}
