//! The decision: every invocation, file and unresolved spot of an analysis against every layer.

mod commands;
mod files;
mod homeless;
mod losses;
mod order;
mod paths;
mod reach;
mod repository;
mod screen;
mod search;
mod show;
#[cfg(test)]
mod tests;

use std::cell::{OnceCell, RefCell};
use std::collections::HashSet;

use self::paths::PathRules;
use super::guards::Guard;
use super::pattern::Test;
use super::rule::{Layer, Permission, Rule};
use super::verdict::{Finding, Ground};
use crate::alias::Roots;
use crate::effects::flow::Flow;
use crate::effects::{Cause, Effect, EffectKind, Unresolved};
use crate::secrets::Excerpts;
use crate::{Analysis, Context, Decision, Policy, Request, Verdict, work};

/// What is judged of a command.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Extent {
    Everything,
    Files,
}

pub(super) fn request(
    policy: &Policy,
    request: Request,
    analysis: &Analysis,
    context: &Context,
    scope: Extent,
) -> Verdict {
    let mut all = findings(policy, request, analysis, context, scope);
    for more in analysis.others() {
        let seen: HashSet<_> = all.iter().map(|it| (it.span.clone(), it.event(), it.decision)).collect();
        let is_seen = |it: &Finding, decision| seen.contains(&(it.span.clone(), it.event(), decision));
        let is_live = analysis.in_zsh().is_some_and(|in_zsh| std::ptr::eq(in_zsh, more));
        let stops = findings(policy, request, more, context, scope).into_iter().map(|it| match is_live {
            true => Finding { invocation: None, ..it },
            false => it.in_dead_code(),
        });
        all.extend(stops.filter(|it| {
            it.decision > Decision::Allow && !is_seen(it, it.decision) && !is_seen(it, Decision::Deny)
        }));
    }
    let mut verdict = Verdict::new(all.into_iter().map(|finding| finding.credited(policy)).collect());
    verdict.stakes =
        policy.layers.iter().any(Layer::minds_losses).then(|| work::stakes(analysis, context)).flatten();
    verdict
}

fn findings(
    policy: &Policy,
    request: Request,
    analysis: &Analysis,
    context: &Context,
    scope: Extent,
) -> Vec<Finding> {
    let is_command = matches!(request, Request::Command(_));
    let roots = Roots::new(context, &analysis.disk);
    let judges: Vec<_> = policy
        .layers
        .iter()
        .enumerate()
        .map(|(index, layer)| Judge {
            layer,
            index,
            analysis,
            context,
            roots,
            text: request.text(),
            is_command,
            command_rules: OnceCell::new(),
            path_rules: Default::default(),
            excerpts: RefCell::default(),
        })
        .collect();

    let mut findings = Findings::default();
    let invocations =
        (0..analysis.invocations().len()).filter(|_| scope == Extent::Everything).map(Subject::Invocation);
    // Walks come last, so that running out of entries in one hides nothing else.
    let files = |walks: bool| {
        (0..analysis.files().len())
            .filter(move |at| analysis.files()[*at].needs_walk() == walks)
            .map(Subject::File)
    };
    let flows = analysis.effects.list.iter().filter_map(|effect| match &effect.kind {
        EffectKind::Flow(flow) => Some(Subject::Flow(effect, flow)),
        EffectKind::Repository(_) => Some(Subject::Repository(effect)),
        _ => None,
    });
    let subjects = invocations
        .chain(files(false))
        .chain(analysis.unresolved().iter().map(Subject::Unresolved))
        .chain(flows)
        .chain([Subject::Losses])
        .chain(files(true));
    subjects.for_each(|subject| findings.decide(&judges, &subject, analysis, request));
    findings.all
}

enum Subject<'a> {
    Invocation(usize),
    File(usize),
    Flow(&'a Effect, &'a Flow),
    Repository(&'a Effect),
    Losses,
    Unresolved(&'a Unresolved),
}

#[derive(Default)]
struct Findings {
    all: Vec<Finding>,
    stops: HashSet<(usize, Result<Guard, usize>, Decision, String)>,
}

impl Findings {
    /// Each layer that stops the subject gives a finding. Otherwise the first allow does, and where an
    /// allow is needed and there is none, it asks.
    fn decide(&mut self, judges: &[Judge], subject: &Subject, analysis: &Analysis, request: Request) {
        let (mut allow, mut is_stopped) = (None, false);
        for judge in judges {
            for finding in judge.judge(subject) {
                if finding.decision > Decision::Allow {
                    is_stopped = true;
                    // Several files may name one guard, which then speaks once.
                    let speaker = judge.layer.guard.filter(|_| !judge.layer.observes).ok_or(judge.index);
                    let key = (finding.span.start, speaker, finding.decision, finding.event());
                    self.all.extend(self.stops.insert(key).then_some(finding));
                } else if !judge.layer.only_tightens {
                    allow.get_or_insert(finding);
                }
            }
        }
        if !is_stopped {
            self.all.extend(allow.or_else(|| without_rule(subject, analysis, request)));
        }
    }
}

fn without_rule(subject: &Subject, analysis: &Analysis, request: Request) -> Option<Finding> {
    let permission = Permission::of(request);
    match subject {
        Subject::Invocation(index) => {
            let invocation = &analysis.invocations()[*index];
            (!invocation.needs_no_allow && !invocation.from_disk)
                .then(|| Finding::on_invocation(*index, analysis))
        }
        Subject::Flow(..) | Subject::Repository(_) | Subject::Losses => None,
        Subject::File(_) if permission == Permission::Bash => None,
        Subject::File(index) => {
            Some(Finding::on_text(permission, analysis.files()[*index].span(), request.text()))
        }
        Subject::Unresolved(spot) => Some(Finding::on_text(permission, spot.span(), request.text())),
    }
}

/// One layer at work on one request.
struct Judge<'a> {
    layer: &'a Layer,
    index: usize,
    analysis: &'a Analysis,
    context: &'a Context,
    roots: Roots<'a>,
    text: &'a str,
    is_command: bool,
    command_rules: OnceCell<Vec<&'a Rule>>,
    /// By permission.
    path_rules: [OnceCell<PathRules<'a>>; Permission::ALL.len()],
    excerpts: RefCell<Excerpts>,
}

impl<'a> Judge<'a> {
    /// Nothing when the layer abstains.
    fn judge(&self, subject: &Subject) -> Vec<Finding> {
        match subject {
            Subject::Invocation(index) => self.invocation(*index).into_iter().collect(),
            Subject::File(index) => {
                let file = &self.analysis.files()[*index];
                self.file(file).into_iter().chain(self.without_home(file)).collect()
            }
            Subject::Flow(effect, flow) => self.flow(effect, flow).into_iter().collect(),
            Subject::Repository(effect) => self.repository(effect).into_iter().collect(),
            Subject::Losses => self.losses(),
            Subject::Unresolved(spot) => self.anything(spot).into_iter().collect(),
        }
    }

    fn rules(&self, permission: Permission) -> impl Iterator<Item = &'a Rule> + use<'a> {
        self.layer.rules_for(permission)
    }

    fn command_rules(&self) -> &[&'a Rule] {
        self.command_rules.get_or_init(|| order::in_force(self.rules(Permission::Bash)))
    }

    fn path_rules(&self, permission: Permission) -> &PathRules<'a> {
        self.path_rules[permission as usize].get_or_init(|| {
            let rules = self.rules(permission).filter(|rule| rule.on_values().is_none());
            let rules = rules.filter(|rule| !self.is_command || rule.reaches_into_commands());
            let rules = PathRules::new(order::in_force(rules), self.roots, &self.analysis.disk);
            if self.layer.guard.is_some() { rules.of_guard(self.context) } else { rules }
        })
    }

    /// A place where anything may run stops only if some rule could stop something.
    fn anything(&self, spot: &Unresolved) -> Option<Finding> {
        // Agents call programs through variables all day, and a guard is on for everyone.
        if self.layer.guard.is_some() && spot.cause == Cause::Program {
            return None;
        }
        let permission = if self.is_command { Permission::Bash } else { Permission::Read };
        let finding = Finding::on_text(permission, spot.span(), self.text);
        let rules = self.command_rules();
        let home = self.roots.home.map(|[home, _]| home);
        let written = rules
            .iter()
            .rev()
            .find(|rule| rule.pattern.matches_command(&finding.subject, home, Test::default()));
        if let Some(rule) =
            written.filter(|rule| spot.cause == Cause::Syntax && rule.action > self.layer.unresolved)
        {
            return Some(finding.by(rule, rule.action, Ground::Authored, self.index));
        }
        let stop = |rules: &[&'a Rule]| {
            rules.iter().copied().filter(|rule| rule.stops()).max_by_key(|rule| rule.action)
        };
        let telling = self.most_telling(rules, &finding.subject);
        // A guard's reason would mislead where its rule has nothing to do with the text.
        let is_cited = self.layer.guard.is_none() || telling.is_none_or(|(_, bears)| bears);
        let applicable = telling
            .map(|(rule, _)| rule)
            .or_else(|| stop(&self.path_rules(Permission::Edit).rules))
            .or_else(|| stop(&self.path_rules(Permission::Delete).rules))
            .or_else(|| self.path_rules(Permission::Read).anything_to_read(self.analysis.disk.now()))
            .or_else(|| self.anything_to_show());
        let ground = Ground::Unresolved(spot.clone());
        match applicable.filter(|_| self.layer.unresolved > Decision::Allow) {
            Some(rule) => {
                let finding = finding.by(rule, self.layer.unresolved, ground, self.index);
                Some(Finding { rule: finding.rule.filter(|_| is_cited), ..finding })
            }
            // A narrower allow says nothing of what else the text may run.
            None => written
                .filter(|rule| rule.stops() || rule.pattern.is_blanket())
                .map(|rule| finding.by(rule, rule.action, ground, self.index)),
        }
    }
}
