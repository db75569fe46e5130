//! What a request would lose, against the rules for `lose`.

use std::collections::BTreeMap;
use std::path::Path;

use super::Judge;
use crate::policy::rule::{Layer, Permission, Rule};
use crate::policy::verdict::{Finding, Ground};
use crate::text::{Text, TextBuf};
use crate::{Guard, Loss, LossKind, work};

impl<'a> Judge<'a> {
    /// One finding for each command and rule.
    pub(super) fn losses(&self) -> Vec<Finding> {
        if !self.is_command || !self.layer.minds_losses() {
            return Vec::new();
        }
        let mut groups = BTreeMap::<_, (&Rule, Vec<&Loss>)>::new();
        for loss in work::losses(self.analysis, self.context) {
            if let Some(rule) = self.rule_against(loss) {
                let key = (loss.blame.span.start, loss.blame.span.end, rule.action, rule.span.start);
                groups.entry(key).or_insert((rule, Vec::new())).1.push(loss);
            }
        }
        let finding = |(rule, losses): (&Rule, Vec<&Loss>)| {
            let first = losses.first()?;
            let finding = match first.blame.invocation {
                Some(index) => Finding::on_invocation(index, self.analysis),
                None => Finding::on_text(Permission::Lose, first.span(), self.text),
            };
            let (path, loses) = (first.path().to_string_lossy().into_owned(), work::described(&losses));
            let event = Some(format!("would lose {loses}"));
            let finding = Finding { permission: Permission::Lose, path: Some(path), event, ..finding };
            Some(finding.by(rule, rule.action, Ground::Loss, self.index))
        };
        groups.into_values().filter_map(finding).collect()
    }

    fn rule_against(&self, loss: &Loss) -> Option<&'a Rule> {
        let rules = self.path_rules(Permission::Lose);
        let strictest = || rules.stops.iter().map(|stop| stop.rule).max_by_key(|rule| rule.action);
        let judge = |path: &Path, is_directory| {
            // A name that is not UTF-8 is judged as it is shown.
            let path = TextBuf::from(&*Text::from_os(path).display());
            rules.stop(&path, &path, is_directory).map(|hit| hit.rule)
        };
        match loss.kind() {
            LossKind::Unknown if loss.path().to_string_lossy().contains('…') => strictest(),
            LossKind::Stash | LossKind::Commits => judge(&loss.path().join(".git"), true),
            kind => judge(loss.path(), matches!(kind, LossKind::Repository | LossKind::Unknown)),
        }
    }
}

impl Layer {
    /// It does not parse a guard.
    pub(super) fn minds_losses(&self) -> bool {
        self.guard == Some(Guard::Work) || self.rules.iter().any(|rule| rule.stops() && rule.permissions.lose)
    }
}
