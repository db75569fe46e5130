//! The files that git puts back or stashes, against the rules for `edit` and `delete`.

use std::path::Path;

use super::Judge;
use super::paths::Stop;
use crate::effects::{Effect, EffectKind, Unresolved};
use crate::policy::rule::Permission;
use crate::policy::verdict::{Finding, Ground};
use crate::text::Text;
use crate::{Decision, work};

impl Judge<'_> {
    pub(super) fn repository(&self, effect: &Effect) -> Option<Finding> {
        let judge =
            |permission| self.changed_by(effect, permission).filter(|it| it.decision > Decision::Allow);
        [Permission::Delete, Permission::Edit].into_iter().filter_map(judge).max_by_key(|it| it.decision)
    }

    fn changed_by(&self, effect: &Effect, permission: Permission) -> Option<Finding> {
        let EffectKind::Repository(change) = &effect.kind else { return None };
        let rules = self.path_rules(permission);
        let stops: Vec<&Stop> = rules.stops.iter().collect();
        let first = stops.first()?.rule;
        let matters = |path: &Path| rules.is_suspect(&stops, &Text::from_os(path), false);
        let finding = Finding { permission, ..Finding::on_invocation(effect.invocation?, self.analysis) };
        let changed = match work::changed_files(change, effect, &self.analysis.disk, &matters) {
            Ok(changed) => changed,
            // A guard is on for everyone, and what git may do in some unknown place is too little for it.
            Err(_) if effect.from_disk || self.layer.guard.is_some() => return None,
            Err(cause) => {
                let ground = Ground::Unresolved(Unresolved { cause, span: effect.span() });
                return Some(finding.by(first, self.layer.unresolved, ground, self.index));
            }
        };
        let counted = changed.iter().filter(|(_, goes_away)| *goes_away || permission == Permission::Edit);
        let hits = counted.filter_map(|(path, _)| {
            let path = Text::from_os(path);
            rules.stop(&path, &path, false)
        });
        let hit = hits.rev().max_by_key(|hit| hit.rule.action)?;
        let shown = |path: &Text| path.display().into_owned();
        let subject = shown(self.roots.locate(&hit.real, false).authored().text());
        let finding = Finding { subject, path: Some(shown(&hit.real)), ..finding };
        Some(finding.by(hit.rule, hit.rule.action.min(self.layer.recursive), Ground::Reach, self.index))
    }
}
