//! What a request would lose. Work is content that exists in one place only.
//!
//! The effects are played in order on a [`ledger`], which knows where each piece of work is held. A piece
//! that some effect destroys, and that nothing holds at the end, is a loss. Knows nothing of rules.

mod changed;
mod files;
mod ledger;
mod loss;
mod reach;
mod refs;
mod repository;
mod scope;
mod settle;
mod staging;
mod stashes;
mod worth;

use std::collections::HashSet;
use std::hash::Hash;
use std::path::PathBuf;
use std::sync::Arc;

pub(crate) use self::changed::changed_files;
use self::files::Files;
use self::ledger::Ledger;
pub(crate) use self::loss::{Blame, Item, described, summary};
pub use self::loss::{Loss, LossKind};
use self::repository::Repositories;
use self::worth::Appraiser;
use crate::effects::repository::RepositoryChange;
use crate::effects::{Effect, EffectKind, Fate};
use crate::{Analysis, Context};

/// What one request puts at stake.
#[derive(Debug, Clone, Default)]
pub(crate) struct Stakes {
    pub losses: Vec<Loss>,
    /// Work that is safe only if an earlier command of the request succeeds, or only deep in the history.
    pub precautions: Vec<Item>,
    /// Files in the workspace that are written anew. They are no loss, and git has not been asked about them.
    pub overwritten: Vec<PathBuf>,
    /// What is removed along with the work and is none itself: clean files, links and directories.
    pub companions: Vec<PathBuf>,
    /// The directories in which, or with which, things are removed.
    pub swept: Vec<PathBuf>,
    pub empties_workspace: bool,
}

impl Stakes {
    fn add(&mut self, more: &Self) {
        add_new(&mut self.losses, &more.losses, |loss| (loss.kind, loss.path.clone(), loss.item.clone()));
        add_new(&mut self.precautions, &more.precautions, Item::clone);
        add_new(&mut self.overwritten, &more.overwritten, PathBuf::clone);
        add_new(&mut self.companions, &more.companions, PathBuf::clone);
        add_new(&mut self.swept, &more.swept, PathBuf::clone);
        self.empties_workspace |= more.empties_workspace;
    }
}

fn add_new<T: Clone, K: Eq + Hash>(list: &mut Vec<T>, more: &[T], key: impl Fn(&T) -> K) {
    let known: HashSet<_> = list.iter().map(&key).collect();
    list.extend(more.iter().filter(|it| !known.contains(&key(it))).cloned());
}

/// What the request would lose; nothing is looked at unless it removes, replaces or discards something.
pub(crate) fn losses<'a>(analysis: &'a Analysis, context: &Context) -> &'a [Loss] {
    &reckoned(analysis, context).losses
}

/// What is at stake, if anything, also in another shell and in commands that no state reached.
pub(crate) fn stakes(analysis: &Analysis, context: &Context) -> Option<Arc<Stakes>> {
    let mut stakes = reckoned(analysis, context).clone();
    analysis.others().for_each(|other| Arc::make_mut(&mut stakes).add(reckoned(other, context)));
    let Stakes { losses, precautions, overwritten, .. } = &*stakes;
    (!losses.is_empty() || !precautions.is_empty() || !overwritten.is_empty()).then_some(stakes)
}

fn reckoned<'a>(analysis: &'a Analysis, context: &Context) -> &'a Arc<Stakes> {
    analysis.stakes.get_or_init(|| reckon(analysis, context).into())
}

fn reckon(analysis: &Analysis, context: &Context) -> Stakes {
    let effects = &analysis.effects.list;
    let stray = repository::first_stray(effects);
    let destroys = |(position, effect): (usize, &Effect)| match &effect.kind {
        EffectKind::File(index) => files::destroys(&analysis.files()[*index], &analysis.disk),
        EffectKind::Repository(change) => {
            repository::destroys(change, effect, stray.is_some_and(|it| it < position), &analysis.disk)
        }
        _ => false,
    };
    let Some(last_loss) = effects.iter().enumerate().rposition(destroys) else { return Stakes::default() };
    // Staging the removal of a file destroys its staged version.
    let stages = |it: &Effect| matches!(it.kind, EffectKind::Repository(RepositoryChange::Stage { .. }));
    let last = effects.iter().rposition(stages).map_or(last_loss, |last| last.max(last_loss));
    let mut ledger = Ledger::new(Appraiser::new(context, &analysis.disk));
    let (mut files, mut repositories) = (Files::new(analysis), Repositories::default());
    // A command is recorded once for each state that reaches it, but it runs once.
    let mut played = HashSet::new();
    for (position, effect) in effects[..=last].iter().enumerate() {
        if position == last_loss + 1 && ledger.files.values().all(Option::is_some) {
            break;
        }
        ledger.blame = Blame::of(effect, analysis);
        let once = (&effect.span, effect.invocation, &effect.directory);
        match &effect.kind {
            EffectKind::File(index) => {
                let file = &analysis.files()[*index];
                let use_of = Some((&file.spelled, file.role, &file.fate));
                if file.fate == Fate::Removed
                    || file.fate != Fate::Kept && played.insert((once, use_of, None))
                {
                    files.play(file, position < last, &mut ledger);
                }
            }
            EffectKind::Repository(change) if played.insert((once, None, Some(change))) => {
                repositories.play(change, effect, &mut ledger);
            }
            _ => {}
        }
    }
    let mut stakes = settle::settle(ledger, &repositories);
    stakes.swept = files.swept();
    stakes.empties_workspace =
        !stakes.losses.is_empty() && files.empty(analysis.disk.real(&context.workspace));
    stakes
}
