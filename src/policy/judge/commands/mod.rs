//! Invocations against the rules for `bash`.

mod fit;
mod loose;

use std::ops::ControlFlow;

use self::fit::Fitting;
use super::Judge;
use super::order::{self, Ruling};
use super::paths::detour;
use crate::alias::{Alias, Detour, Wording};
use crate::effects::{Cause, Unresolved};
use crate::fs::Name;
use crate::policy::load::Format;
use crate::policy::pattern::{PatternKind, Test, Vocabulary};
use crate::policy::rule::{Permission, Rule};
use crate::policy::verdict::{Finding, Ground};
use crate::text::{Text, TextBuf};
use crate::{Decision, Invocation, limits};

const SURELY: Test = Test { may: false, ignores_case: false };
const POSSIBLY: Test = Test { may: true, ignores_case: false };

type Found<'a> = Option<Ruling<'a, Alias>>;

struct Outcome<'a> {
    ruling: Found<'a>,
    /// A rule that could apply to what is unknown of the words.
    doubt: Option<(&'a Rule, Cause)>,
}

impl<'a> Judge<'a> {
    pub(super) fn invocation(&self, index: usize) -> Option<Finding> {
        let findings = self.outside(index).into_iter().chain(self.command(index));
        findings.max_by_key(|finding| finding.decision)
    }

    /// OpenCode's `external_directory` also holds for where a command runs.
    fn outside(&self, index: usize) -> Option<Finding> {
        let invocation = &self.analysis.invocations()[index];
        let is_open_code = self.layer.format == Format::OpenCode && !invocation.needs_no_allow;
        let directory = Some(&invocation.directory.real).filter(|real| is_open_code && real.is_known())?;
        self.roots.locate(directory, true).in_workspace.is_none().then_some(())?;
        let hit = self.path_rules(Permission::Read).stop(directory, directory, true)?;
        let finding =
            Finding { path: Some(hit.real.into_coded()), ..Finding::on_invocation(index, self.analysis) };
        matches!(hit.rule.pattern.kind, PatternKind::External(_))
            .then(|| finding.by(hit.rule, hit.rule.action, Ground::File, self.index))
    }

    /// Of the denies and asks that unknown code could meet, the first of those that have most in common with its
    /// text, or else with the request; and whether they have anything.
    pub(super) fn most_telling(&self, rules: &[&'a Rule], subject: &str) -> Option<(&'a Rule, bool)> {
        let texts = [subject, self.text].map(Vocabulary::of);
        let stops = rules.iter().copied().filter(|rule| rule.stops());
        let ranked = stops.map(|rule| (rule, texts.each_ref().map(|text| rule.pattern.bearing_on(text))));
        let (rule, bearing) = ranked.rev().max_by_key(|(rule, bearing)| (*bearing, rule.action))?;
        Some((rule, bearing != [0, 0]))
    }

    fn command(&self, index: usize) -> Option<Finding> {
        let invocation = &self.analysis.invocations()[index];
        if self.layer.guard.is_some_and(|guard| invocation.needs_no_allow || !guard.may_be_about(invocation))
        {
            return None;
        }
        let (rules, name) = (self.command_rules(), invocation.name());
        let applies = |rule: &Rule| match rule.stops() {
            true if invocation.needs_no_allow => rule.pattern.names(name),
            true if invocation.from_disk => !rule.pattern.is_blanket(),
            _ => true,
        };
        // A guard goes by the words, which tell a dry run.
        let reads_text = |rule: &Rule| self.layer.guard.is_none() || !rule.stops();
        let own = rules.iter().rposition(|rule| {
            reads_text(rule) && self.matches_text(rule, &invocation.text, SURELY) && applies(rule)
        });
        let authored = own.max(self.cover(invocation));
        let could_match = |rule: &&Rule| {
            let is_about = invocation.unordered.contains(&0)
                || rule.pattern.may_start_with(&invocation.text)
                || invocation.wordings().any(|words| self.may_be_about(rule, words));
            is_about && applies(rule)
        };
        let stops: Vec<_> = order::later_stops(rules, authored).filter(could_match).collect();
        let authored = authored.map(|index| rules[index]);

        let finding = Finding::on_invocation(index, self.analysis);
        let Outcome { ruling, doubt } = self.with_aliases(invocation, authored, &stops);
        let action = ruling.as_ref().map_or(Decision::Allow, |ruling| ruling.rule.action);
        if let Some((rule, cause)) = doubt.filter(|_| self.layer.unresolved > action && !invocation.from_disk)
        {
            let ground = Ground::Unresolved(Unresolved { cause, span: invocation.span() });
            return Some(finding.by(rule, self.layer.unresolved, ground, self.index));
        }
        let Ruling { rule, alias } = ruling.filter(|_| action > Decision::Allow || !invocation.from_disk)?;
        let ground =
            if alias.is_some() || invocation.outer.is_some() { Ground::Alias } else { Ground::Authored };
        let spelling = alias.map(|alias| alias.text.display().into_owned());
        Some(Finding { spelling, ..finding.by(rule, action, ground, self.index) })
    }

    /// The last allow on a wrapper that spells out this command's name.
    fn cover(&self, invocation: &Invocation) -> Option<usize> {
        let (rules, all) = (self.command_rules(), self.analysis.invocations());
        let wrappers = std::iter::successors(Some(invocation), |inner| all.get(inner.outer?)).skip(1);
        let decisive = wrappers
            .filter_map(|outer| rules.iter().rposition(|rule| self.matches_text(rule, &outer.text, SURELY)));
        decisive
            .filter(|index| !rules[*index].stops() && rules[*index].pattern.names(invocation.name()))
            .max()
    }

    fn with_aliases(
        &self,
        invocation: &Invocation,
        authored: Option<&'a Rule>,
        stops: &[&'a Rule],
    ) -> Outcome<'a> {
        if stops.is_empty() {
            return Outcome { ruling: authored.map(|rule| Ruling { rule, alias: None }), doubt: None };
        }
        // That an unknown word may be absent is only a doubt.
        let is_open = |word: &TextBuf| word.holes().any(|hole| hole.listing().is_none());
        let picking = self.with_picks(invocation, stops);
        let has_open =
            invocation.words.get(invocation.unordered.clone()).is_some_and(|it| it.iter().any(is_open));
        let ruling = self.decide(if has_open { invocation } else { &picking }, None, authored, stops, SURELY);
        let invocation = &*picking;
        let known_words = invocation.words.iter().all(|word| word.is_known());
        let is_known = known_words
            && invocation.directory().is_some()
            && stops.iter().all(|rule| rule.pattern.is_usable());
        let possible = (!is_known).then(|| self.possible(invocation, stops)).flatten();
        let cause = if known_words { Cause::Directory } else { Cause::Argument };
        match (possible, invocation.words.iter().find(|word| word.first_listing().is_some())) {
            (Some(possible), Some(listed)) => self
                .with_names(invocation, listed, ruling, stops)
                .unwrap_or_else(|(ruling, cause)| Outcome { ruling, doubt: Some((possible.rule, cause)) }),
            (possible, _) => Outcome { ruling, doubt: possible.map(|possible| (possible.rule, cause)) },
        }
    }

    /// A rule that could apply. Of several, it is the first of those that have most in common with the command.
    fn possible(&self, invocation: &Invocation, stops: &[&'a Rule]) -> Found<'a> {
        self.decide(invocation, None, None, stops, POSSIBLY)?;
        let (mut stops, words) = (stops.to_vec(), Vocabulary::of(invocation.text.coded()));
        stops.reverse();
        stops.sort_by_cached_key(|rule| rule.pattern.bearing_on(&words));
        self.decide(invocation, None, None, &stops, POSSIBLY)
    }

    /// Tries each name of the listing in the word `listed`. Fails, with the ruling so far, if the disk cannot say.
    fn with_names(
        &self,
        invocation: &Invocation,
        listed: &Text,
        mut ruling: Found<'a>,
        stops: &[&'a Rule],
    ) -> Result<Outcome<'a>, (Found<'a>, Cause)> {
        let (mut doubt, mut is_empty) = (None, true);
        let walked = self.analysis.disk.now().each_name(listed, limits::DISK_ENTRIES, &mut |name| {
            is_empty = false;
            let found = self.decide(
                invocation,
                Some(&name),
                ruling.as_ref().map(|ruling| ruling.rule),
                stops,
                SURELY,
            );
            ruling = found.filter(|found| found.alias.is_some()).or(ruling.take());
            if doubt.is_none() && invocation.words.iter().any(|word| !name.put_into(word).is_known()) {
                let possible = self.decide(invocation, Some(&name), None, stops, POSSIBLY);
                doubt = possible.map(|possible| (possible.rule, Cause::Argument));
            }
            let is_denied = ruling.as_ref().is_some_and(|ruling| ruling.rule.action == Decision::Deny);
            if is_denied { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        // Among loose words, a listing without names leaves the others.
        let loose = invocation.words.get(invocation.unordered.clone()).unwrap_or_default();
        let has_others = loose.iter().any(|word| !word.is_known() && word.first_listing().is_none());
        if let Some(none) = Name::none_in(listed).filter(|_| is_empty && has_others) {
            let possible = self.decide(invocation, Some(&none), None, stops, POSSIBLY);
            doubt = possible.map(|possible| (possible.rule, Cause::Argument));
        }
        match walked {
            Ok(()) => Ok(Outcome { ruling, doubt }),
            Err(cause) => Err((ruling, cause)),
        }
    }

    fn decide(
        &self,
        invocation: &Invocation,
        name: Option<&Name>,
        authored: Option<&'a Rule>,
        stops: &[&'a Rule],
        test: Test,
    ) -> Found<'a> {
        // Only the aliases that these rules could match are prepared.
        let quotes = stops.iter().any(|rule| rule.pattern.text().contains(['"', '\'', '\\']));
        let detours = &self.detours(stops);
        let wording =
            Wording { name, detours, quotes, ..Wording::new(invocation, self.analysis, self.roots) };
        let spellers = wording.spellers(|it| stops.iter().any(|rule| self.may_be_about(rule, &it.words)));
        let test = Test { ignores_case: self.analysis.disk.ignores_case(), ..test };
        let fitting = |speller| Fitting::new(speller, self.roots, test, self.layer.guard.is_some());
        let fittings: Vec<_> = spellers.into_iter().map(fitting).collect();
        let aliases = fittings.iter().flat_map(|it| it.speller.aliases().map(move |alias| (it, alias)));
        let fits = |rule: &Rule, (fitting, alias): &(&Fitting, Alias)| fitting.fits(&rule.pattern, alias);
        let Ruling { rule, alias } = order::decide(authored, stops.iter().copied(), aliases, fits)?;
        // A set of options is matched beside the bare alias, so a message needs both.
        let alias = alias.map(|(fitting, mut alias)| {
            if alias.is_bare && !self.matches_text(rule, &alias.text, test) {
                alias.text.extend(fitting.speller.options().flat_map(|option| [Text::new(" "), option]));
            }
            alias
        });
        Some(Ruling { rule, alias })
    }

    /// A quick test whether a rule could match an alias of these words.
    fn may_be_about(&self, rule: &Rule, words: &[TextBuf]) -> bool {
        let Some(program) = words.first() else { return false };
        let usual = if self.layer.guard.is_some() { None } else { rule.pattern.usual() };
        // A path has many spellings, and may be a link to any program.
        program.contains('/') && self.layer.guard.is_none()
            || [&*rule.pattern].into_iter().chain(usual).any(|it| it.may_start_with(program.base_name()))
    }

    /// The links that the paths in these rules go through.
    fn detours(&self, stops: &[&Rule]) -> Vec<Detour> {
        let words =
            stops.iter().filter(|_| self.layer.guard.is_none()).flat_map(|it| it.pattern.text().split(' '));
        let paths = words.filter(|word| word.contains('/'));
        let paths = paths.filter_map(|word| word.trim_matches(['"', '\'']).split(['*', '?']).next());
        let starts = paths.map(|path| match self.roots.home.zip(path.strip_prefix("~/")) {
            Some(([home, _], rest)) => home.join_path(rest),
            None => self.roots.workspace[0].join_path(path),
        });
        starts.flat_map(|start| detour(&start, self.analysis.disk.now())).collect()
    }

    fn matches_text(&self, rule: &Rule, text: &Text, test: Test) -> bool {
        rule.pattern.matches_command(text, self.roots.home.map(|[home, _]| home), test)
    }
}

impl Invocation {
    /// Without the version that a package runner takes.
    fn name(&self) -> &str {
        self.words.first().map_or("", |program| program.base_name().before('@').coded())
    }
}
