//! Which of the files that a flow starts from are protected, and would really be shown.

use std::collections::HashSet;

use super::needs_lines;
use crate::effects::flow::{Flow, Sink};
use crate::effects::{Effect, Role};
use crate::fs::{AbsPath, Kind, Moment};
use crate::policy::judge::Judge;
use crate::policy::judge::files::{Objection, Objections};
use crate::policy::judge::paths::Hit;
use crate::policy::rule::{Permission, Rule};
use crate::policy::verdict::{Finding, Ground};
use crate::secrets::{Excerpt, is_also_a_word, is_harmless_if_committed, test_of_harmlessness};
use crate::text::{NamePart, Text, TextBuf};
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
        let shows = |hit: &Hit| self.comes_out(hit, file, effect, flow) && !self.is_left_out(hit);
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
        siblings.filter(|other| other.needs_walk()).for_each(|other| rules.examine(other, &mut objections));
        let (mut hints, mut seen) = (Vec::new(), HashSet::new());
        for objection in objections {
            if let Objection::Reached(_, Some(hint)) = objection
                && seen.insert(hint.clone())
            {
                hints.push(hint);
            }
        }
        (!hints.is_empty()).then(|| hints.join(" "))
    }

    /// Whether a file that a guard's rule matches plainly holds no secret.
    pub(super) fn is_left_out(&self, hit: &Hit) -> bool {
        let (disk, real) = (&self.analysis.disk, AbsPath::root().join(&hit.real));
        if self.layer.guard.is_none() || !real.is_known() {
            return false;
        }
        let is_harmless = |test: fn(&str) -> bool| {
            let is_replaced = disk.now().sources(&real).len() > 1;
            !is_replaced && disk.at(Moment::START).read(&real, |_| true).is_some_and(|text| test(&text))
        };
        if hit.rule.pattern().starts_with('~') {
            let is_named = hit.rule.pattern().ends_with(real.name().coded()) && !real.name().ends_with("rc");
            return is_named && test_of_harmlessness(&real).is_some_and(is_harmless);
        }
        let is_committed = || {
            let checkout = disk.checkout(real.parent().as_path());
            checkout.and_then(|checkout| checkout.is_committed(real.as_path())) == Some(true)
        };
        !hit.rule.pattern().contains('/') && self.is_named_after_directory(hit, &real)
            || test_of_harmlessness(&real).is_some_and(is_harmless)
            || is_harmless_if_committed(real.name().coded()) && is_committed()
    }

    /// Whether a pattern for the names of files has only met a directory, such as `.env/` or `src/api_key/`.
    fn is_named_after_directory(&self, hit: &Hit, real: &AbsPath) -> bool {
        let rules = self.path_rules(Permission::Show);
        let matches =
            |path: &Text| rules.matches(hit.rule, &self.roots.locate(path, false).authored(), false);
        self.analysis.disk.now().kind(real) == Kind::Directory
            || matches(&real.parent())
                && !rules.stops.iter().any(|stop| {
                    let alone = AbsPath::root().join(real.name());
                    rules.matches(stop.rule, &self.roots.locate(&alone, false).authored(), false)
                })
    }

    /// Whether anything of one file gets to a place that no rule covers.
    fn comes_out(&self, hit: &Hit, file: &FileAccess, effect: &Effect, flow: &Flow) -> bool {
        let (view, real) = (self.analysis.disk.at(effect.moment), AbsPath::root().join(&hit.real));
        if self.layer.guard.is_some()
            && is_also_a_word(real.name().coded())
            && view.kind(&real) == Kind::Missing
        {
            return false;
        }
        let is_named = !file.is_recursive() || file.targets(view.disk).contains(&real);
        let roots = if is_named { Vec::new() } else { file.targets(view.disk) };
        let below =
            if is_named { Some(Text::EMPTY) } else { roots.iter().find_map(|root| root.leads_to(&real)) };
        let sink = match (&flow.sink, file.spelled.as_hole()) {
            // As in `cp {} {}.bak`.
            (Sink::File(path), Some(_)) => &Sink::File(with_name(path, file, &real)),
            (Sink::Copy(path), Some(_)) => &Sink::Copy(with_name(path, file, &real)),
            (sink, _) => sink,
        };
        if self.is_kept(effect, sink, below.unwrap_or(real.name())) || self.is_not_listed(file, &real) {
            return false;
        }
        // What the request has made itself may hold nothing else.
        let is_new = view.has_changes() && view.disk.at(Moment::START).kind(&real) == Kind::Missing;
        if !needs_lines(&flow.sieves) && (!is_new || view.sources(&real).len() > 1) {
            return !is_new || self.is_copy_of_secret(&real, effect);
        }
        let name = below.zip(file.spelled.known()).map(|(below, root)| match root {
            _ if below.is_surely_empty() => root.into(),
            "." if file.word.is_none() => below.to_owned(),
            _ => file.spelled.join_path(below),
        });
        self.excerpts
            .borrow_mut()
            .of_file(&real, view, &flow.sieves, name.as_deref().map(Text::coded))
            .shows()
    }

    /// Whether a new file may be more than a copy of files that no rule covers.
    fn is_copy_of_secret(&self, real: &AbsPath, effect: &Effect) -> bool {
        let (view, rules) = (self.analysis.disk.at(effect.moment), self.path_rules(Permission::Show));
        let is_protected =
            |source: &AbsPath| !source.is_known() || rules.stop(source, source, false).is_some();
        view.changes_at(real).len() > 1 || view.sources(real)[1..].iter().any(is_protected)
    }

    /// Whether the path is a name that a search has listed, and the search cannot have found this file.
    fn is_not_listed(&self, file: &FileAccess, real: &AbsPath) -> bool {
        let (disk, hole) = (&self.analysis.disk, file.spelled.as_hole());
        let Some((listing, NamePart::Whole)) = hole.and_then(|hole| disk.listing(hole)) else { return false };
        let wanted = listing.descent.holding.as_ref().filter(|_| listing.directory == file.directory.real);
        wanted.is_some_and(|pattern| !Excerpt::of_file(real, disk.at(file.moment)).may_hold(pattern))
    }
}

/// A path that starts with the name from a listing that `file` is, for one of the listed files.
fn with_name(path: &Text, file: &FileAccess, real: &AbsPath) -> TextBuf {
    let name = &file.spelled;
    let rest = path.strip_prefix(name).filter(|_| name.first_listing().is_some());
    rest.map_or_else(|| path.to_owned(), |rest| real.text().to_owned() + rest)
}
