//! The calls that the user's own allow rules vouch for.

use std::collections::HashSet;

use super::Proof;
use super::places::Zone;
use crate::effects::opaque::Opaque;
use crate::effects::{Effect, EffectKind, Span};
use crate::fs::{Last, Moment};
use crate::policy::layer::Format;
use crate::policy::pattern::{PatternKind, Test};
use crate::{Analysis, Decision, Invocation, Origin, PatternStyle, Permission, Policy, Rule};

pub(super) struct Vouchers<'a> {
    analysis: &'a Analysis,
    /// As indexes of invocations.
    calls: HashSet<usize>,
    spans: HashSet<Span>,
}

impl<'a> Vouchers<'a> {
    /// A workspace's policy may have come with the repository, and a guard's allows only lift its own rules.
    pub fn find(policy: &Policy, proof: &Proof<'a>) -> Self {
        let is_users =
            |origin| matches!(origin, Origin::User | Origin::Machine | Origin::Named | Origin::Host);
        let layers = policy.layers.iter().filter(|layer| layer.guard.is_none() && is_users(layer.origin));
        let rules: Vec<_> =
            layers.flat_map(|layer| &layer.rules).filter(|rule| names_a_program(rule)).collect();
        let invocations = proof.analysis.invocations();
        let is_vouched = |call: &Invocation| {
            !call.from_disk
                && rules.iter().any(|rule| proof.vouches(rule, call))
                && matches!(proof.places.zone(&call.directory.real), Zone::Workspace | Zone::Worktree)
        };
        let calls: HashSet<_> =
            (0..invocations.len()).filter(|index| is_vouched(&invocations[*index])).collect();
        // One spot may be several calls, as in a loop.
        let mut spans: HashSet<_> = calls.iter().map(|index| invocations[*index].span()).collect();
        for (index, other) in invocations.iter().enumerate() {
            if !other.from_disk && !calls.contains(&index) {
                spans.remove(&other.span);
            }
        }
        Self { analysis: proof.analysis, calls, spans }
    }

    /// A rule vouches for what the program does, and not for what the shell does around it.
    pub fn cover(&self, effect: &Effect) -> bool {
        if effect.from_disk {
            return self.cover_span(&effect.span);
        }
        let Some(index) = effect.invocation.filter(|index| self.calls.contains(index)) else { return false };
        let call = &self.analysis.invocations()[index];
        match &effect.kind {
            EffectKind::File(file) => {
                let file = &self.analysis.files()[*file];
                file.word.is_some()
                    || file.span == call.span
                    || call.words.first().is_some_and(|name| *name == file.spelled)
            }
            EffectKind::Opaque(Opaque::Variable(_) | Opaque::Environment(_) | Opaque::Evaluation) => false,
            _ => true,
        }
    }

    /// Whether a part of the request is such a call as a whole.
    pub fn cover_span(&self, span: &Span) -> bool {
        self.spans.contains(span)
    }
}

pub(in crate::policy) fn without_catch_all(policy: &Policy) -> Option<Policy> {
    let asks_about_all = |rule: &Rule| {
        let is_wildcard = rule.style() == PatternStyle::Wildcard;
        rule.permissions.bash && rule.action == Decision::Ask && is_wildcard && rule.pattern.is_blanket()
    };
    let (index, end) = policy.layers.iter().enumerate().find_map(|(index, layer)| {
        let is_opencodes = layer.origin == Origin::Host && layer.format == Format::OpenCode;
        Some((index, layer.rules.iter().rposition(asks_about_all).filter(|_| is_opencodes)?))
    })?;
    let mut rest = policy.clone();
    // The last match wins, so the rules for commands before it count for nothing.
    rest.layers[index].rules.extract_if(..=end, |rule| rule.permissions.bash).for_each(drop);
    Some(rest)
}

/// A rule that starts with a wildcard says what is not to be stopped, and nothing of what is harmless.
fn names_a_program(rule: &Rule) -> bool {
    let text = rule.pattern.text();
    let is_named = match rule.pattern.kind {
        PatternKind::Regex(_) => text
            .trim_start_matches("(?s)")
            .strip_prefix('^')
            .is_some_and(|it| it.starts_with(char::is_alphanumeric)),
        _ => !text.starts_with(['*', '?']),
    };
    !rule.stops() && rule.is_for(Permission::Bash) && is_named
}

impl Proof<'_> {
    fn vouches(&self, rule: &Rule, call: &Invocation) -> bool {
        let authored = call.text.coded().get(call.spelled.clone()).unwrap_or_default();
        !authored.is_empty()
            && rule.pattern.matches_command(authored, self.places.home, Test::default())
            && self.keeps_below_paths(rule, call)
    }

    /// `rm -rf /tmp/*` matches `rm -rf /tmp/../etc` and `rm -rf /tmp/x /etc` as text.
    fn keeps_below_paths(&self, rule: &Rule, call: &Invocation) -> bool {
        let PatternKind::Wildcard { text: pattern, .. } = &rule.pattern.kind else { return true };
        let words: Vec<_> = pattern.split(' ').map(|word| word.trim_matches(['"', '\''])).collect();
        let folder_of =
            |word: &'_ str| Some(word.split_once(['*', '?'])?.0.rsplit_once('/')?.0.to_owned() + "/");
        let folders: Vec<_> = words.iter().filter_map(|word| folder_of(word)).collect();
        if folders.is_empty() {
            return true;
        }
        // The arguments of `./scripts/*` are the script's business.
        let count = if folders.len() == 1 && folder_of(words[0]).is_some() { 1 } else { usize::MAX };
        let disk = &self.analysis.disk;
        let resolved = |moment, path: &str| {
            let in_home =
                ["~/", "$HOME/"].iter().find_map(|start| path.strip_prefix(start)).zip(self.places.home);
            let (path, from) = in_home.unwrap_or((path, &call.directory.real));
            disk.at(moment).resolve(from, path, Last::Follow)
        };
        let folders: Vec<_> = folders.iter().flat_map(|folder| resolved(Moment::START, folder)).collect();
        call.words.iter().take(count).filter(|word| !words.contains(&word.coded())).all(|word| {
            let ends = resolved(disk.now().moment, word.coded());
            let is_below = |end| {
                folders.iter().any(|folder| folder.leads_to(end).is_some_and(|rest| !rest.is_surely_empty()))
            };
            !word.holes().any(|hole| hole.may_hold('.'))
                && word.split('/').all(|name| name != "..")
                && !ends.is_empty()
                && ends.iter().all(|end| is_below(&**end))
        })
    }
}
