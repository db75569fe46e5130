//! Rules on `~/` when the home directory is not known. Any directory may be it.

use super::Judge;
use crate::effects::{Cause, Role, Unresolved};
use crate::policy::pattern::{Anchor, PatternKind};
use crate::policy::rule::{Permission, Rule};
use crate::policy::verdict::{Finding, Ground};
use crate::text::Text;
use crate::text::glob::{Glob, Syntax};
use crate::{Decision, FileAccess};

impl Judge<'_> {
    pub(super) fn without_home(&self, file: &FileAccess) -> Option<Finding> {
        match file.role {
            Role::Metadata => None,
            Role::Edit | Role::Remove => self.homeless(file, Permission::Edit),
            _ => self.homeless(file, Permission::Read),
        }
    }

    pub(super) fn homeless(&self, file: &FileAccess, permission: Permission) -> Option<Finding> {
        if self.roots.home.is_some() || file.from_disk || self.layer.unresolved == Decision::Allow {
            return None;
        }
        let paths = [vec![file.path.clone()], file.targets(&self.analysis.disk)].concat();
        let could_apply = |rule: &&Rule| {
            let below = match &rule.pattern.kind {
                PatternKind::Path { anchor: Anchor::Home, glob } => Some(&**glob),
                _ => ["~/", "$HOME/"].iter().find_map(|home| rule.pattern.text().strip_prefix(home)),
            };
            let Some(below) = below else { return false };
            let glob = Glob::new(&format!("*/{}", below.trim_end_matches(['/', '*'])), Syntax::Wildcard);
            let glob =
                if below.ends_with('*') { glob.followed_by_anything() } else { glob.or_followed_by('/') };
            let is_outside =
                |path: &Text| self.roots.workspace.iter().all(|root| root.leads_to(path).is_none());
            paths.iter().any(|path| {
                is_outside(path) && (file.is_recursive() || below.is_empty() || glob.matches(path.coded()))
            })
        };
        let rule = self
            .path_rules(permission)
            .rules
            .iter()
            .copied()
            .filter(|rule| rule.stops())
            .find(could_apply)?;
        let ground = Ground::Unresolved(Unresolved { cause: Cause::Home, span: file.span() });
        let finding = Finding::on_text(permission, file.span(), self.text);
        Some(finding.by(rule, self.layer.unresolved, ground, self.index))
    }
}
