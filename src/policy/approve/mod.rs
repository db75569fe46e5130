//! Approval: the proof that a command needs no prompt.
//!
//! Each effect needs a level, or has none. A command needs the highest level of its effects, so a further
//! effect can only raise it, and a higher level approves all that a lower one does.

mod files;
mod names;
mod places;
mod rules;
mod scripts;
mod unapproved;

use std::collections::HashSet;

use self::names::Count;
use self::places::{Places, Zone};
use self::rules::Vouchers;
pub(super) use self::rules::without_catch_all;
pub use self::unapproved::Unapproved;
use crate::effects::opaque::{Contact, Opaque};
use crate::effects::repository::RepositoryChange;
use crate::effects::{Effect, EffectKind};
use crate::limits;
use crate::{Analysis, Context, Decision, Level, Policy, Request, Verdict, analyze};

/// Each is analysed once more, on its own.
const UNREACHED_PARTS: usize = 16;

/// The level that something needs, or the reason why none is enough.
type Need = Result<Level, String>;

/// The lowest level that approves a command, if `level` does.
pub(super) fn command(
    policy: &Policy,
    level: Level,
    verdict: &Verdict,
    (text, analysis): (&str, &Analysis),
    context: &Context,
) -> Result<Level, Unapproved> {
    let stops = verdict.findings().iter().chain(verdict.observed());
    if let Some(stop) = stops.filter(|it| it.decision > Decision::Allow).min_by_key(|it| it.span.start) {
        return Err(Unapproved::new(stop.span(), stop.to_string()));
    }
    let mut highest = effects(policy, level, (text, analysis), context)?;
    // What seems never to run must be harmless too, so that no slip in following a test approves it.
    let mut parts = analysis.effects.unreached.clone();
    for count in 0.. {
        let Some(span) = parts.get(count).cloned() else { break };
        let Some(part) = text.get(span.clone()).filter(|_| count < UNREACHED_PARTS) else {
            return Err(Unapproved::new(span, "too much of it seems never to run".to_owned()));
        };
        let alone = analyze(Request::Command(part), context);
        highest = highest
            .max(effects(policy, level, (part, &alone), context).map_err(|it| it.moved_by(span.start))?);
        parts.extend(
            alone.effects.unreached.iter().map(|inner| span.start + inner.start..span.start + inner.end),
        );
    }
    Ok(highest)
}

fn effects(
    policy: &Policy,
    level: Level,
    (text, analysis): (&str, &Analysis),
    context: &Context,
) -> Result<Level, Unapproved> {
    if let Some(spot) = analysis.unresolved().first() {
        return Err(Unapproved::new(spot.span(), spot.to_string()));
    }
    let proof = Proof::new((text, analysis), context);
    let vouchers = Vouchers::find(policy, &proof);
    let mut highest = Level::Read;
    let mut obstacles = Vec::new();
    for effect in analysis.effects.list.iter().filter(|effect| !vouchers.cover(effect)) {
        match proof.need(effect) {
            Ok(needed) if needed <= level => highest = highest.max(needed),
            Ok(needed) => {
                let reason = format!("{}, which takes the level `{needed}`", proof.describe(effect));
                obstacles.push((effect, reason));
            }
            Err(reason) => obstacles.push((effect, reason)),
        }
    }
    // Of one command's obstacles, that its program is opaque says the most.
    let place = |effect: &Effect| {
        let start =
            effect.invocation.map_or(effect.span.start, |index| analysis.invocations()[index].span.start);
        (start, !matches!(effect.kind, EffectKind::Opaque(_)))
    };
    if let Some((effect, reason)) = obstacles.into_iter().min_by_key(|(effect, _)| place(effect)) {
        return Err(Unapproved::by(effect, reason, analysis));
    }
    match crate::work::losses(analysis, context).iter().find(|loss| !vouchers.cover_span(&loss.span())) {
        Some(loss) => Err(Unapproved::new(loss.span(), "it would lose work".to_owned())),
        None => Ok(highest),
    }
}

fn swaps_files(kind: &EffectKind) -> bool {
    match kind {
        EffectKind::Repository(RepositoryChange::Switch { start: Some((start, _)), .. }) => start != "HEAD",
        EffectKind::Repository(change) => matches!(
            change,
            RepositoryChange::Switch { .. }
                | RepositoryChange::Stash { .. }
                | RepositoryChange::ApplyStash { .. }
        ),
        _ => false,
    }
}

struct Proof<'a> {
    text: &'a str,
    analysis: &'a Analysis,
    places: Places<'a>,
    /// The invocations that run the project's code, and so may run what they read.
    trusting: HashSet<usize>,
    /// The invocations that use a repository.
    versioned: HashSet<usize>,
    /// Git puts other versions of files in place, and any of them may be a link.
    swaps_files: bool,
    names: Count,
    changes: Count,
}

impl<'a> Proof<'a> {
    fn new((text, analysis): (&'a str, &'a Analysis), context: &'a Context) -> Self {
        let calls_with = |is_wanted: fn(&EffectKind) -> bool| {
            let effects = analysis.effects().iter().filter(|effect| is_wanted(&effect.kind));
            effects.filter_map(|effect| effect.invocation).collect()
        };
        Self {
            text,
            analysis,
            places: Places::new(context, &analysis.disk),
            names: Count::up_to(limits::PROVED_NAMES),
            changes: Count::up_to(limits::PROVED_CHANGES),
            trusting: calls_with(|kind| *kind == EffectKind::Opaque(Opaque::Project)),
            versioned: calls_with(|kind| matches!(kind, EffectKind::UsesRepository { .. })),
            swaps_files: analysis.effects().iter().any(|effect| swaps_files(&effect.kind)),
        }
    }

    fn need(&self, effect: &Effect) -> Need {
        if effect.from_disk {
            return self.need_of_project(effect);
        }
        let directory = &effect.directory.real;
        match &effect.kind {
            EffectKind::Run(index) => self.run(*index),
            EffectKind::File(index) => {
                let file = &self.analysis.files()[*index];
                self.file(file).map(|level| if self.may_be_swapped(file) { Level::Project } else { level })
            }
            EffectKind::Peek(path) => self.peek(path, effect),
            // The files and variables that it starts from are effects of their own, and so is a variable
            // that matters.
            EffectKind::Flow(_) | EffectKind::Set(_) => Ok(Level::Read),
            EffectKind::Network(Contact::Query) => Ok(Level::Read),
            EffectKind::Network(Contact::Fetch) => Ok(Level::Write),
            EffectKind::UsesRepository { changes: false } => {
                self.places.trust_repository(directory, effect.moment).map(|()| Level::Read)
            }
            EffectKind::UsesRepository { changes: true } | EffectKind::Repository(_) => {
                self.places.trust_repository(directory, effect.moment)?;
                self.places.require_workspace(directory).map(|()| Level::Write)
            }
            EffectKind::Opaque(Opaque::Project | Opaque::Hooks) => {
                self.places.require_workspace(directory).map(|()| Level::Project)
            }
            EffectKind::Opaque(Opaque::Script(path)) => self.script(path, effect),
            EffectKind::Opaque(Opaque::Handed(path)) if self.is_in_workspace(path, effect) => {
                Ok(Level::Project)
            }
            EffectKind::Opaque(_) | EffectKind::Network(Contact::Any) => Err(effect.to_string()),
        }
    }

    /// The project's scripts are trusted, except where they are seen to act beyond the workspace.
    fn need_of_project(&self, effect: &Effect) -> Need {
        match &effect.kind {
            EffectKind::Network(Contact::Any) => return Err(effect.to_string()),
            EffectKind::File(index) => self.changes_by_script(&self.analysis.files()[*index])?,
            _ => {}
        }
        Ok(Level::Project)
    }

    fn run(&self, index: usize) -> Need {
        let invocation = &self.analysis.invocations()[index];
        let directory = &invocation.directory.real;
        // Programs take settings from where they run.
        if !invocation.needs_no_allow && self.places.zone(directory) == Zone::Elsewhere {
            return Err(self.places.outside("it runs in", directory));
        }
        invocation.words.iter().try_for_each(|word| self.listed_words(word))?;
        Ok(Level::Read)
    }

    fn describe(&self, effect: &Effect) -> String {
        match effect.kind {
            _ if effect.from_disk => Opaque::Project.to_string(),
            EffectKind::File(index) if self.may_be_swapped(&self.analysis.files()[index]) => {
                format!(
                    "it uses {} while git may put a link in its way",
                    self.analysis.files()[index].shown_path()
                )
            }
            EffectKind::File(index) => format!("it changes {}", self.analysis.files()[index].shown_path()),
            _ => effect.to_string(),
        }
    }
}
