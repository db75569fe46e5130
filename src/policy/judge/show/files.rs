//! Which of the files that a flow starts from are protected, and would really be shown.

use std::path::Path;

use super::needs_lines;
use crate::effects::flow::{Flow, Sink};
use crate::effects::{Effect, Role};
use crate::fs::{AbsPath, Kind, Last, Moment};
use crate::policy::judge::Judge;
use crate::policy::judge::files::{Objection, Objections};
use crate::policy::judge::paths::Hit;
use crate::policy::rule::{Permission, Rule};
use crate::policy::verdict::{Finding, Ground};
use crate::secrets::{Excerpt, test_of_harmlessness};
use crate::text::Text;
use crate::{Decision, FileAccess};

impl<'a> Judge<'a> {
    /// A rule that protects some file that exists.
    pub(in crate::policy::judge) fn anything_to_show(&self) -> Option<&'a Rule> {
        let (rules, is_protected) = (self.path_rules(Permission::Show), |hit: &Hit| !self.is_left_out(hit));
        let found = rules.heeding(&is_protected).anything_to_read(self.analysis.disk.now())?;
        rules.rules.iter().copied().find(|rule| std::ptr::eq(*rule, found))
    }

    pub(super) fn shown_file(&self, file: &FileAccess, effect: &Effect, flow: &Flow) -> Option<Finding> {
        let rules = self.path_rules(Permission::Show);
        let mut objections = Objections::default();
        if !file.needs_walk() {
            rules.examine(file, &mut objections);
        }
        if rules.stops.is_empty() || !file.needs_walk() && objections.is_empty() {
            return None;
        }
        let shows = |hit: &Hit| !self.is_left_out(hit) && self.comes_out(hit, file, effect, flow);
        let (rules, mut objections) = (rules.heeding(&shows), Objections::default());
        rules.examine(file, &mut objections);
        let findings =
            objections.into_iter().map(|objection| self.finding(file, Permission::Show, objection));
        let mut finding =
            findings.max_by_key(|finding| (finding.decision, finding.unresolved().is_none()))?;
        if flow.sink == Sink::Unknown && finding.unresolved().is_none() {
            (finding.decision, finding.ground) = (finding.decision.min(Decision::Ask), Ground::Mention);
        }
        if matches!(&flow.sink, Sink::File(path) | Sink::Copy(path) if !path.base_name().is_known()) {
            finding.decision = finding.decision.min(Decision::Ask);
        }
        finding.hint = finding.hint.and_then(|_| self.hint_for_all(file));
        // The contents may have come a long way from the word that names the file.
        if effect.invocation != file.invocation {
            (finding.span, finding.invocation) = (effect.span(), effect.invocation);
        }
        Some(finding)
    }

    /// The options that leave out every protected file, so that a second try passes whatever it searches for.
    fn hint_for_all(&self, file: &FileAccess) -> Option<String> {
        let is_protected = |hit: &Hit| !self.is_left_out(hit);
        let (rules, mut objections) =
            (self.path_rules(Permission::Show).heeding(&is_protected), Objections::all());
        let files = self.analysis.files().iter();
        let siblings = files.filter(|other| other.invocation == file.invocation && other.role == Role::Read);
        siblings.filter(|other| other.is_recursive()).for_each(|other| rules.examine(other, &mut objections));
        let mut hints = Vec::new();
        for objection in objections {
            if let Objection::Reached(_, Some(hint)) = objection
                && !hints.contains(&hint)
            {
                hints.push(hint);
            }
        }
        (!hints.is_empty()).then(|| hints.join(" "))
    }

    /// Whether a file that a guard's rule for any place matches plainly holds no secret.
    pub(in crate::policy::judge) fn is_left_out(&self, hit: &Hit) -> bool {
        let (disk, real) = (&self.analysis.disk, AbsPath::root().join(hit.real.as_str()));
        if self.layer.guard.is_none() || hit.rule.pattern().starts_with('~') || !real.is_known() {
            return false;
        }
        if real.name().starts_with(".env.") {
            let checkout = disk.checkout(Path::new(&*real.parent()));
            return checkout.and_then(|checkout| checkout.is_committed(Path::new(&*real))) == Some(true);
        }
        test_of_harmlessness(real.name()).is_some_and(|is_harmless| {
            let is_replaced = disk.now().sources(&real).len() > 1;
            !is_replaced
                && disk.at(Moment::START).read(&real, |_| true).is_some_and(|text| is_harmless(&text))
        })
    }

    /// Whether anything of one file gets to a place that no rule covers.
    fn comes_out(&self, hit: &Hit, file: &FileAccess, effect: &Effect, flow: &Flow) -> bool {
        let (view, real) = (self.analysis.disk.at(effect.moment), AbsPath::root().join(hit.real.as_str()));
        let is_named = !file.is_recursive() || file.targets(view.disk).contains(&real);
        let roots = if is_named { Vec::new() } else { file.targets(view.disk) };
        let below = if is_named { Some("") } else { roots.iter().find_map(|root| root.leads_to(&real)) };
        if self.is_kept(effect, &flow.sink, below.unwrap_or(real.name())) {
            return false;
        }
        // What the request has made itself may hold nothing else.
        let is_new = view.has_changes() && view.disk.at(Moment::START).kind(&real) == Kind::Missing;
        if !needs_lines(&flow.sieves) && (!is_new || view.sources(&real).len() > 1) {
            return !is_new || self.is_copy_of_secret(&real, effect);
        }
        let name = below.zip(Text::new(&file.spelled).known()).map(|(below, root)| match root {
            _ if below.is_empty() => root.to_owned(),
            "." if file.word.is_none() => below.to_owned(),
            _ => crate::fs::join(root, below),
        });
        Excerpt::of_file(&real, view).sifted(&flow.sieves, name.as_deref()).shows()
    }

    /// Whether a new file may be more than a copy of files that no rule covers.
    fn is_copy_of_secret(&self, real: &AbsPath, effect: &Effect) -> bool {
        let (view, rules) = (self.analysis.disk.at(effect.moment), self.path_rules(Permission::Show));
        let is_protected =
            |source: &AbsPath| !source.is_known() || rules.stop(source, source, false).is_some();
        view.changes_at(real).len() > 1 || view.sources(real)[1..].iter().any(is_protected)
    }

    /// Whether a sink is a place that a rule covers. `below` is a file's way from the root of a copy.
    pub(super) fn is_kept(&self, effect: &Effect, sink: &Sink, below: &str) -> bool {
        let path = match sink {
            Sink::File(path) => path.clone(),
            Sink::Copy(root) => root.join_path(below),
            _ => return false,
        };
        let (view, directory) = (self.analysis.disk.at(effect.moment), &effect.directory);
        let is_covered = |real: &AbsPath| {
            let stops =
                [Permission::Show, Permission::Read].map(|it| self.path_rules(it).stop(real, real, false));
            // With a secret in them, settings are protected; a committed file or a certificate still is not.
            stops.iter().flatten().any(|hit| !self.is_left_out(hit) || real.name().ends_with("rc"))
        };
        let reals = view.resolve(&directory.real, &*view.anchored(path.coded()), Last::Follow);
        !reals.is_empty() && reals.iter().all(is_covered)
    }
}
