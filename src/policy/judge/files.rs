//! File accesses against the rules for `read` and `edit`.

use std::ops::ControlFlow;

use super::Judge;
use super::paths::{Hit, PathRules};
use crate::effects::{Cause, Reach, Role, Unresolved};
use crate::fs::Kind;
use crate::policy::rule::{Permission, Rule};
use crate::policy::verdict::{Finding, Ground};
use crate::text::TextBuf;
use crate::{Decision, FileAccess, limits};

/// What a layer has against one access.
pub(super) enum Objection<'a> {
    /// To a path that the request names.
    Named(Hit<'a>),
    /// To a file that is reached from there, with the option that would avoid it.
    Reached(Hit<'a>, Option<String>),
    /// The rule could apply to something unknown, such as this file.
    Possible(&'a Rule, Cause, Option<TextBuf>),
}

impl Objection<'_> {
    fn strictness(&self) -> (bool, Decision) {
        match self {
            Self::Named(hit) | Self::Reached(hit, _) => (true, hit.rule.action),
            Self::Possible(rule, ..) => (false, rule.action),
        }
    }
}

/// The objections to one access: the strictest of each kind, as the layer's settings may rank them anew.
#[derive(Default)]
pub(super) struct Objections<'a> {
    found: Vec<Objection<'a>>,
    keeps_all: bool,
}

impl<'a> IntoIterator for Objections<'a> {
    type Item = Objection<'a>;
    type IntoIter = std::vec::IntoIter<Objection<'a>>;

    fn into_iter(self) -> Self::IntoIter {
        self.found.into_iter()
    }
}

impl<'a> Objections<'a> {
    /// Keeps every objection, and so never ends a walk.
    pub fn all() -> Self {
        Self { found: Vec::new(), keeps_all: true }
    }

    pub fn is_empty(&self) -> bool {
        self.found.is_empty()
    }

    pub fn add(&mut self, objection: Objection<'a>) {
        let is_alike =
            |old: &&mut Objection| std::mem::discriminant(*old) == std::mem::discriminant(&objection);
        match (!self.keeps_all).then(|| self.found.iter_mut().find(is_alike)).flatten() {
            Some(old) if old.strictness() < objection.strictness() => *old = objection,
            Some(_) => {}
            None => self.found.push(objection),
        }
    }

    /// Whether looking further could find nothing stricter.
    pub fn are_final(&self, rules: &PathRules) -> bool {
        let strictest = rules.stops.iter().map(|stop| stop.rule.action).max();
        !self.keeps_all
            && self
                .found
                .iter()
                .any(|objection| Some(objection.strictness()) >= strictest.map(|action| (true, action)))
    }

    /// What these would be objections to is one of many things that an unknown path may be.
    pub fn into_possible(self, cause: Cause) -> impl Iterator<Item = Objection<'a>> {
        self.into_iter().map(move |objection| match objection {
            Objection::Named(hit) | Objection::Reached(hit, _) => {
                Objection::Possible(hit.rule, cause, Some(hit.real))
            }
            possible => possible,
        })
    }
}

impl<'a> Judge<'a> {
    pub(super) fn file(&self, file: &FileAccess) -> Vec<Finding> {
        let permissions = match file.role {
            Role::Metadata => &[][..],
            Role::Read | Role::List | Role::Mention { may_edit: false } => &[Permission::Read],
            Role::Edit | Role::Remove if file.goes_away() => &[Permission::Delete, Permission::Edit],
            Role::Edit | Role::Remove => &[Permission::Edit],
            Role::Mention { may_edit: true } => &[Permission::Read, Permission::Edit],
        };
        if !self.is_command {
            return permissions.iter().filter_map(|permission| self.opened(file, *permission)).collect();
        }
        let guarded = permissions.iter().filter(|permission| !self.path_rules(**permission).stops.is_empty());
        let findings = guarded.filter_map(|permission| self.used(file, *permission));
        findings.min_by_key(|finding| std::cmp::Reverse(finding.decision)).into_iter().collect()
    }

    /// A request for one path. It is allowed only if the path and a link's target both are.
    fn opened(&self, file: &FileAccess, permission: Permission) -> Option<Finding> {
        let (rules, view) = (self.path_rules(permission), self.analysis.disk.now());
        let mut targets = file.targets(view.disk);
        targets.extend(targets.is_empty().then(|| file.path.clone()));
        let hits =
            targets.iter().flat_map(|real| rules.judge(&file.path, real, view.kind(real) == Kind::Directory));
        let rank = |hit: &Option<Hit>| {
            hit.as_ref()
                .map_or((false, true, Decision::Allow), |hit| (hit.rule.stops(), false, hit.rule.action))
        };
        let hit = hits.rev().max_by_key(rank)??;
        let ground = if hit.alias.is_some() { Ground::Alias } else { Ground::Authored };
        let finding = Finding {
            spelling: hit.alias.map(shown),
            path: Some(shown(hit.real)),
            ..self.on_file(file, permission)
        };
        Some(finding.by(hit.rule, hit.rule.action, ground, self.index))
    }

    /// A file that a command uses.
    fn used(&self, file: &FileAccess, permission: Permission) -> Option<Finding> {
        let mut objections = Objections::default();
        self.path_rules(permission).examine(file, &mut objections);
        let findings = objections.into_iter().map(|objection| self.finding(file, permission, objection));
        let is_definite = |finding: &Finding| finding.unresolved().is_none();
        let findings = findings.filter(|finding| {
            finding.decision > Decision::Allow && (!file.from_disk || is_definite(finding))
        });
        findings
            .max_by_key(|finding| (finding.decision, is_definite(finding), finding.ground == Ground::File))
    }

    pub(super) fn finding(&self, file: &FileAccess, permission: Permission, objection: Objection) -> Finding {
        let finding = self.on_file(file, permission);
        let (hit, hint, most, ground) = match objection {
            Objection::Possible(rule, cause, example) => {
                let text = file.invocation.map(|index| self.analysis.invocations()[index].text());
                let subject = text
                    .unwrap_or_else(|| self.text.get(file.span()).unwrap_or_default().into())
                    .into_owned();
                let ground = Ground::Unresolved(Unresolved { cause, span: file.span() });
                return Finding { subject, path: example.map(shown), ..finding }.by(
                    rule,
                    self.layer.unresolved,
                    ground,
                    self.index,
                );
            }
            Objection::Named(hit) | Objection::Reached(hit, _)
                if matches!(file.role, Role::Mention { .. }) =>
            {
                (hit, None, Decision::Ask, Ground::Mention)
            }
            Objection::Named(hit) => (hit, None, Decision::Deny, Ground::File),
            Objection::Reached(hit, hint) => (hit, hint, self.layer.recursive, Ground::Reach),
        };
        let reached = (ground == Ground::Reach)
            .then(|| shown(self.roots.locate(&hit.real, false).authored().text().to_owned()));
        let subject = reached.unwrap_or_else(|| finding.subject.clone());
        Finding { subject, spelling: hit.alias.map(shown), path: Some(shown(hit.real)), hint, ..finding }.by(
            hit.rule,
            hit.rule.action.min(most),
            ground,
            self.index,
        )
    }

    fn on_file(&self, file: &FileAccess, permission: Permission) -> Finding {
        let subject = self.roots.locate(&file.path, false).authored().text().display().into_owned();
        let directory = self.is_command.then(|| file.directory.real.display().into_owned());
        Finding { directory, invocation: file.invocation, ..Finding::new(permission, file.span(), subject) }
    }
}

fn shown(text: TextBuf) -> String {
    text.display().into_owned()
}

impl<'a> PathRules<'a> {
    /// Adds what the rules have against an access by a command.
    pub fn examine(&self, file: &FileAccess, objections: &mut Objections<'a>) {
        if file.spelled.first_listing().is_some() {
            return self.examine_listed(file, objections);
        }
        let view = self.disk.at(file.moment);
        for real in file.targets(self.disk).iter().filter(|real| !real.is_stream()) {
            let kind = view.kind(real);
            let is_directory = kind == Kind::Directory
                || matches!(file.reach, Reach::Inside)
                || kind == Kind::Unknown && file.role == Role::List;
            let counts = match file.role {
                Role::Read => kind != Kind::Directory,
                Role::List => kind != Kind::File && (kind != Kind::Missing || file.spelled.ends_with('/')),
                Role::Mention { .. } => kind != Kind::Missing || file.spelled.looks_like_path(),
                _ => kind != Kind::Directory || !matches!(file.reach, Reach::Mirror { .. }),
            };
            if counts
                && let Some(hit) = self.stop(&file.path, real, is_directory)
                && !self.is_spared(file)
            {
                objections.add(Objection::Named(hit));
            }
            if objections.are_final(self) {
                return;
            } else if real.is_known() {
                self.examine_below(file, real, kind, objections);
            } else if !matches!(file.role, Role::Mention { .. }) && !file.from_disk {
                self.examine_unknown(file, real, objections);
            }
        }
    }

    /// A path that stands for each name of a listing.
    fn examine_listed(&self, file: &FileAccess, objections: &mut Objections<'a>) {
        if self.examine_listing(file, objections) {
            return;
        }
        // Several lines name a file only when the others are absent, so pairs of names need not be tried.
        if file.spelled.contains('\n') {
            let lines = file.spelled.lines().map(|line| file.respelled(line.to_owned(), self.disk));
            return lines.for_each(|line| self.examine(&line, objections));
        }
        let walked = self.disk.at(file.moment).each_name(&file.spelled, limits::DISK_ENTRIES, &mut |name| {
            let mut found = Objections::default();
            self.examine(&file.respelled(name.put_into(&file.spelled), self.disk), &mut found);
            for objection in found {
                objections.add(if let Objection::Named(hit) = objection {
                    Objection::Reached(hit, None)
                } else {
                    objection
                });
            }
            if objections.are_final(self) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        self.note_failure(walked, self.stops.first().map(|stop| stop.rule), objections);
    }

    pub fn note_failure(
        &self,
        walked: Result<(), Cause>,
        rule: Option<&'a Rule>,
        objections: &mut Objections<'a>,
    ) {
        if let (Err(cause), Some(rule)) = (walked, rule) {
            objections.add(Objection::Possible(rule, cause, None));
        }
    }
}
