//! Invocations against the rules for `bash`.

use std::ops::ControlFlow;

use super::Judge;
use super::order::{self, Ruling};
use super::paths::detour;
use crate::alias::{Alias, Speller};
use crate::effects::{Cause, Unresolved};
use crate::fs::{self, Name, base_name};
use crate::policy::options::OptionSet;
use crate::policy::pattern::Test;
use crate::policy::rule::Rule;
use crate::policy::verdict::{Finding, Ground};
use crate::text::unknown;
use crate::{Decision, Invocation, limits};

/// Their unknown arguments are only text, so a rule such as `* ~/.ssh/*` has nothing to fear from them.
const TEXT_ONLY: [&str; 8] = ["echo", "printf", "test", "[", ":", "export", "local", "declare"];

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
        let invocation = &self.analysis.invocations()[index];
        let (rules, name) = (self.command_rules(), invocation.name());
        let applies = |rule: &Rule| match rule.stops() {
            true if invocation.needs_no_allow => rule.pattern.names(name),
            true if invocation.from_disk => !rule.pattern.is_blanket(),
            _ => true,
        };
        let own =
            rules.iter().rposition(|rule| self.matches_text(rule, &invocation.text, SURELY) && applies(rule));
        let authored = own.max(self.cover(invocation));
        let program = invocation.words.first().map_or("", String::as_str);
        let is_path = program.contains('/');
        let could_match = |rule: &&Rule| {
            let starts = [&invocation.text, name, program];
            (is_path || starts.iter().any(|start| rule.pattern.may_start_with(start))) && applies(rule)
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
        let spelling = alias.map(|alias| unknown::display(&alias.text).into_owned());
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
        let ruling = self.decide(invocation, None, authored, stops, SURELY);
        let known_words = invocation.words.iter().all(|word| unknown::is_known(word));
        let is_known = known_words
            && unknown::is_known(&invocation.directory.real)
            && stops.iter().all(|rule| rule.pattern.is_usable());
        let possible = if is_known { None } else { self.decide(invocation, None, None, stops, POSSIBLY) };
        let cause = if known_words { Cause::Directory } else { Cause::Argument };
        match (possible, invocation.words.iter().find(|word| unknown::first_listing(word).is_some())) {
            (Some(possible), Some(listed)) => self
                .with_names(invocation, listed, ruling, stops)
                .unwrap_or_else(|(ruling, cause)| Outcome { ruling, doubt: Some((possible.rule, cause)) }),
            (possible, _) => Outcome { ruling, doubt: possible.map(|possible| (possible.rule, cause)) },
        }
    }

    /// Tries each name of the listing in the word `listed`. Fails, with the ruling so far, if the disk cannot say.
    fn with_names(
        &self,
        invocation: &Invocation,
        listed: &str,
        mut ruling: Found<'a>,
        stops: &[&'a Rule],
    ) -> Result<Outcome<'a>, (Found<'a>, Cause)> {
        let mut doubt = None;
        let walked = self.analysis.disk.now().each_name(listed, limits::DISK_ENTRIES, &mut |name| {
            let found = self.decide(
                invocation,
                Some(&name),
                ruling.as_ref().map(|ruling| ruling.rule),
                stops,
                SURELY,
            );
            ruling = found.filter(|found| found.alias.is_some()).or(ruling.take());
            if doubt.is_none() && invocation.words.iter().any(|word| !unknown::is_known(&name.put_into(word)))
            {
                let possible = self.decide(invocation, Some(&name), None, stops, POSSIBLY);
                doubt = possible.map(|possible| (possible.rule, Cause::Argument));
            }
            let is_denied = ruling.as_ref().is_some_and(|ruling| ruling.rule.action == Decision::Deny);
            if is_denied { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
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
        let command = self.command(invocation, name, stops);
        let matches = |rule: &Rule, alias: &Alias| self.matches_alias(rule, alias, &command, test);
        let mut ruling = order::decide(authored, stops.iter().copied(), command.aliases(), matches)?;
        // A set of options is matched beside the bare alias, so a message needs both.
        if let Some(alias) = &mut ruling.alias
            && alias.is_bare
            && !self.matches_text(ruling.rule, &alias.text, test)
        {
            alias.text.extend(command.options().flat_map(|option| [" ", option]));
        }
        Some(ruling)
    }

    /// Prepares only the aliases that these rules could match.
    fn command<'c>(
        &'c self,
        invocation: &'c Invocation,
        name: Option<&'c Name>,
        stops: &[&Rule],
    ) -> Speller<'c> {
        let mut command = Speller::new(invocation, self.analysis, self.roots, name);
        command.quotes = stops.iter().any(|rule| rule.pattern.text().contains(['"', '\'', '\\']));
        let paths =
            stops.iter().flat_map(|rule| rule.pattern.text().split(' ')).filter(|word| word.contains('/'));
        for path in paths.filter_map(|word| word.trim_matches(['"', '\'']).split(['*', '?']).next()) {
            let from_home = self.roots.home.zip(path.strip_prefix("~/"));
            let start = from_home.map_or_else(
                || fs::join(self.roots.workspace[0], path),
                |([home, _], rest)| fs::join(home, rest),
            );
            command.detours.extend(detour(&start, self.analysis.disk.now()));
        }
        command
    }

    fn matches_text(&self, rule: &Rule, text: &str, test: Test) -> bool {
        rule.pattern.matches_command(text, self.roots.home.map(|[home, _]| home), test)
    }

    fn matches_alias(&self, rule: &Rule, alias: &Alias, command: &Speller, test: Test) -> bool {
        let name = command.words.first().map_or("", String::as_str);
        if test.may && TEXT_ONLY.contains(&name) && !rule.pattern.names(name) {
            return false;
        }
        let set = rule.pattern.options();
        let is_given = |set: &OptionSet| set.is_among(&command.form.options);
        match set {
            // Whether an unknown word could be an option is for the set to say, and not for the text.
            Some(set) if test.may => {
                alias.is_bare
                    && (is_given(set)
                        || OptionSet::may_hide_in(
                            &command.words.iter().map(|word| word.as_str().into()).collect::<Vec<_>>(),
                            &command.form.options,
                        ))
                    && set.rest.may_match(&alias.text)
            }
            Some(set) if alias.is_bare && is_given(set) && set.rest.matches(&alias.text) => true,
            _ => {
                let ignores_case = self.analysis.disk.ignores_case();
                self.matches_text(rule, &alias.text, Test { ignores_case, ..test })
            }
        }
    }
}

impl Invocation {
    fn name(&self) -> &str {
        self.words.first().map_or("", |program| base_name(program))
    }
}
