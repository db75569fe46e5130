//! One layer's rules for reads, or for edits, and what they say of one path.

use std::path::Path;
use std::rc::Rc;

use super::order::{self, Ruling};
use super::screen::Screen;
use crate::Context;
use crate::alias::{self, Detour, Location, Roots, Spelling};
use crate::context::MOVABLE;
use crate::fs::git::is_generated_folder;
use crate::fs::{AbsPath, Disk, Last, Moment, View};
use crate::policy::pattern::{PatternKind, Test};
use crate::policy::rule::Rule;
use crate::text::{Text, TextBuf};

#[derive(Clone)]
pub(super) struct PathRules<'a> {
    pub rules: Vec<&'a Rule>,
    pub stops: Vec<Stop<'a>>,
    pub roots: Roots<'a>,
    pub disk: &'a Disk,
    detours: Vec<Detour>,
    screen: Rc<Screen>,
    /// A walk leaves out the dependencies and build output that git ignores.
    skips_generated: bool,
    /// Which of the files that a rule stops count.
    heeds: Option<&'a dyn Fn(&Hit) -> bool>,
}

/// A deny or ask rule, and where on disk it can match.
#[derive(Clone)]
pub(super) struct Stop<'a> {
    pub rule: &'a Rule,
    /// What its paths start with, as written and as they really are. Empty if they can be anywhere.
    pub starts: Vec<TextBuf>,
}

/// A rule that decides on a path.
pub(super) struct Hit<'a> {
    pub rule: &'a Rule,
    /// The spelling that it matched, unless that is the authored one.
    pub alias: Option<TextBuf>,
    pub real: TextBuf,
}

impl Stop<'_> {
    /// Whether it could match this directory or something below it.
    pub fn reaches_below(&self, directory: &Text) -> bool {
        let agree = |start: &TextBuf| {
            let mut pairs =
                start.coded().bytes().zip(directory.trim_end_matches('/').coded().bytes().chain([b'/']));
            pairs
                .find(|(a, b)| !a.eq_ignore_ascii_case(b))
                .is_none_or(|(a, b)| !a.is_ascii() && !b.is_ascii())
        };
        self.starts.is_empty() || self.starts.iter().any(agree)
    }
}

/// The link, if any, on the way to the directory that a pattern starts with.
pub(super) fn detour(start: &Text, view: View) -> Option<Detour> {
    let directory = start.split_after_last('/').0;
    if !view.has_changes() && view.disk.has_no_links(directory) {
        return None;
    }
    let spelled = AbsPath::new(directory)?;
    let real = view.resolve(&AbsPath::root(), &spelled, Last::Follow).pop()?;
    (real != spelled && real.is_known()).then_some(Detour { spelled, real })
}

impl<'a> PathRules<'a> {
    pub fn new(rules: Vec<&'a Rule>, roots: Roots<'a>, disk: &'a Disk) -> Self {
        let (mut stops, mut detours) = (Vec::new(), Vec::new());
        for rule in rules.iter().copied().filter(|rule| rule.stops()) {
            let mut starts: Vec<_> = rule.pattern.start(&roots).into_iter().collect();
            if let Some(detour) = starts.first().and_then(|start| detour(start, disk.at(Moment::START))) {
                let name = starts[0].after_last('/');
                starts.push(detour.real.with_slash().join_path(name));
                if !detours.contains(&detour) {
                    detours.push(detour);
                }
            }
            stops.push(Stop { rule, starts });
        }
        Self {
            rules,
            stops,
            roots,
            disk,
            detours,
            screen: Rc::default(),
            skips_generated: false,
            heeds: None,
        }
    }

    /// A guard's rules hold wherever the standard directories are, and do not search generated ones.
    pub fn of_guard(mut self, context: &Context) -> Self {
        for (variable, below, usual) in MOVABLE {
            let moved =
                context.variables.get(variable).and_then(|path| Some(AbsPath::new(path)?.join(below)));
            let Some((real, [home, _])) = moved.zip(self.roots.home) else { continue };
            let spelled = home.join(usual);
            for stop in self.stops.iter_mut().filter(|_| real != spelled) {
                let rest = stop.starts.first().and_then(|start| spelled.leads_to(start));
                stop.starts.extend(rest.map(|rest| real.with_slash().join_path(rest)));
            }
            self.detours.extend((real != spelled).then_some(Detour { spelled, real }));
        }
        Self { skips_generated: true, ..self }
    }

    /// The same rules, for only some of the files that they stop.
    pub fn heeding<'h>(&'h self, heeds: &'h dyn Fn(&Hit) -> bool) -> PathRules<'h> {
        PathRules { heeds: Some(heeds), ..self.clone() }
    }

    /// Whether a walk need not look inside a real directory.
    pub fn skips(&self, directory: &Text) -> bool {
        self.skips_generated
            && (directory.ends_with("/.git/objects") || self.is_generated(directory.as_path()))
    }

    /// Whether a walk need not start at a real directory, such as one package in `node_modules`.
    pub fn skips_all_of(&self, directory: &Text) -> bool {
        let workspace = self.roots.workspace[1].as_path();
        let mut above = directory.as_path().ancestors().skip(1);
        self.skips_generated
            && above.any(|it| it.starts_with(workspace) && it != workspace && self.is_generated(it))
    }

    fn is_generated(&self, directory: &Path) -> bool {
        is_generated_folder(directory)
            && self.disk.checkout(directory).is_some_and(|checkout| checkout.is_generated(directory))
    }

    pub fn matches(&self, rule: &Rule, spelling: &Spelling, may: bool) -> bool {
        rule.pattern
            .matches_path(spelling, Test { may, ignores_case: rule.stops() && self.disk.ignores_case() })
    }

    /// The index of the last rule that surely matches the authored spelling.
    pub fn authored(&self, location: Location) -> Option<usize> {
        self.rules.iter().rposition(|rule| self.matches(rule, &location.authored(), false))
    }

    /// Whether one of these rules matches some spelling of a path. It allocates nothing, so a walk asks this first.
    pub fn is_suspect(&self, stops: &[&Stop], path: &Text, is_directory: bool) -> bool {
        let matches = |path: &Text| {
            if self.screen.rules_out(&self.stops, path) {
                return false;
            }
            let location = self.roots.locate(path, is_directory);
            stops.iter().any(|Stop { rule, .. }| {
                // A glob with an anchor says the same of each spelling.
                let count =
                    if matches!(rule.pattern.kind, PatternKind::Path { .. }) { 1 } else { usize::MAX };
                location.spellings().take(count).any(|spelling| self.matches(rule, &spelling, false))
            })
        };
        matches(path) || alias::detoured(path, &self.detours).any(|path| matches(&path))
    }

    /// The rulings on a path that really leads to `real`: on the path, and on a link's target by itself.
    /// `None` stands for one that no rule matches.
    pub fn judge(&self, path: &Text, real: &Text, is_directory: bool) -> Vec<Option<Hit<'a>>> {
        let (location, target) =
            (self.roots.locate(path, is_directory), self.roots.locate(real, is_directory));
        let authored = self.authored(location);
        let mut hits = vec![self.decide(location, real, authored)];
        let is_same =
            path == real || location.in_workspace.is_some() && location.in_workspace == target.in_workspace;
        if !is_same {
            let cover = authored.filter(|index| self.spells_link(self.rules[*index], path, real));
            let hit = self.decide(target, real, self.authored(target).max(cover));
            hits.push(hit.map(|hit| Hit {
                alias: hit.alias.or_else(|| Some(target.authored().text().to_owned())),
                ..hit
            }));
        }
        hits
    }

    /// The strictest deny or ask on a path.
    pub fn stop(&self, path: &Text, real: &Text, is_directory: bool) -> Option<Hit<'a>> {
        let stops = self.judge(path, real, is_directory).into_iter().flatten().filter(|hit| hit.rule.stops());
        stops.rev().max_by_key(|hit| hit.rule.action).filter(|hit| self.heeds.is_none_or(|heeds| heeds(hit)))
    }

    fn decide(&self, location: Location, real: &Text, authored: Option<usize>) -> Option<Hit<'a>> {
        let others: Vec<_> = alias::detoured(real, &self.detours).collect();
        let others =
            others.iter().map(|path| &**path).chain([real]).filter(|path| *path != location.absolute);
        let locations = std::iter::once(location)
            .chain(others.map(|path| self.roots.locate(path, location.is_directory)));
        let aliases = locations.flat_map(Location::spellings).skip(1);
        let stops = order::later_stops(&self.rules, authored);
        let ruling = order::decide(authored.map(|index| self.rules[index]), stops, aliases, |rule, alias| {
            self.matches(rule, alias, false)
        });
        ruling.map(|Ruling { rule, alias }| Hit {
            rule,
            alias: alias.map(|alias| alias.text().to_owned()),
            real: real.to_owned(),
        })
    }

    /// Whether an allow spells out every link on the way from `path` to `real`.
    fn spells_link(&self, rule: &Rule, path: &Text, real: &Text) -> bool {
        let start = rule.pattern.start(&self.roots).filter(|_| !rule.stops());
        start.and_then(|start| detour(&start, self.disk.now())).is_some_and(
            |Detour { spelled, real: target }| {
                spelled.leads_to(path).is_some_and(|rest| *target.join(rest) == *real)
            },
        )
    }

    /// The deny and ask rules that could apply to a partly known real path.
    pub fn possible(&self, path: &Text, is_directory: bool) -> Vec<&Stop<'a>> {
        let location = self.roots.locate(path, is_directory);
        let detoured: Vec<_> = alias::detoured(path, &self.detours).collect();
        let locations = || {
            std::iter::once(location).chain(detoured.iter().map(|path| self.roots.locate(path, is_directory)))
        };
        let lifted = self.stops_through(self.authored(location));
        let may_apply = |stop: &&Stop| {
            locations().flat_map(Location::spellings).any(|spelling| self.matches(stop.rule, &spelling, true))
        };
        self.stops[lifted..].iter().filter(may_apply).collect()
    }

    /// How many of the stops are lifted for all below a directory, by a later allow such as `./`.
    pub fn lifted_below(&self, directory: &Text) -> usize {
        let root = self.roots.locate(directory, true).authored();
        let covers = |rule: &&Rule| {
            !rule.stops() && rule.pattern.is_whole_anchor() && self.matches(rule, &root, false)
        };
        self.stops_through(self.rules.iter().rposition(covers))
    }

    /// The number of stops among the rules up to an index.
    fn stops_through(&self, last: Option<usize>) -> usize {
        self.rules[..last.map_or(0, |index| index + 1)].iter().filter(|rule| rule.stops()).count()
    }

    /// The real directories that rules are written for behind a link.
    pub fn detour_targets(&self) -> impl Iterator<Item = &AbsPath> {
        self.detours.iter().map(|detour| &detour.real)
    }
}
