//! Removing, moving and replacing files.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::ledger::Ledger;
use super::reach::{self, Found};
use super::worth;
use crate::effects::{Cause, Fate, Reach, Role};
use crate::fs::walk::{Descent, GitFiles, Listing, Tracked, Visit};
use crate::fs::{AbsPath, Change, Disk, Kind, Last, Moment, View};
use crate::text::Text;
use crate::{Analysis, FileAccess};

/// Whether an access may destroy anything. It asks only what the analysis has asked already.
pub(super) fn destroys(file: &FileAccess, disk: &Disk) -> bool {
    let view = disk.at(file.moment);
    let may_exist = |real: &AbsPath| !real.is_stream() && view.kind(real) != Kind::Missing;
    !matches!(file.fate, Fate::Kept | Fate::Moved) && file.targets(disk).iter().any(may_exist)
}

pub(super) struct Files<'a> {
    analysis: &'a Analysis,
    /// The paths that the request reads, each with its invocations.
    read: OnceCell<HashMap<&'a Path, Vec<Option<usize>>>>,
    /// The paths that are removed as a whole.
    removed: HashSet<PathBuf>,
}

impl<'a> Files<'a> {
    pub fn new(analysis: &'a Analysis) -> Self {
        Self { analysis, read: OnceCell::new(), removed: HashSet::new() }
    }

    /// `is_followed` tells that something is destroyed later, so that copies matter.
    pub fn play(&mut self, file: &FileAccess, is_followed: bool, ledger: &mut Ledger) {
        if file.spelled.first_listing().is_some() && file.fate != Fate::Moved {
            let listed =
                reach::each_listed(file, ledger, &mut |ledger, it| self.play(it, is_followed, ledger));
            return note(listed, &file.path, ledger);
        }
        let view = self.analysis.disk.at(file.moment);
        for real in file.targets(view.disk).iter().filter(|real| !real.is_stream()) {
            let played = match (&file.fate, &file.reach) {
                (Fate::Removed, _) => self.remove(file, real, None, ledger),
                (Fate::Replaced { by }, Reach::Tree(_)) => {
                    self.remove(file, real, source(file, by.as_deref(), view).as_ref(), ledger)
                }
                // Where an unknown path leads is no more likely to hold work than any new name. What is put in a
                // temporary folder is followed all the same, for that is often removed.
                _ if !real.is_known() && !reach::is_temporary(real, ledger) => Ok(()),
                (Fate::Replaced { .. }, Reach::Mirror { source, descent }) => {
                    self.mirror(file, real, (source, descent), is_followed, ledger)
                }
                (Fate::Replaced { by }, _) => {
                    self.replace(file, real, source(file, by.as_deref(), view), is_followed, ledger);
                    Ok(())
                }
                (Fate::Overwritten, _) => {
                    self.overwrite(file, real, ledger);
                    Ok(())
                }
                // What a filter picks is moved along with its copy, or by git.
                (Fate::Moved, Reach::Tree(descent)) if !descent.filters.is_empty() => Ok(()),
                (Fate::Moved, _) => {
                    ledger.holders_below(real.as_path()).iter().for_each(|path| ledger.hold(path, None));
                    Ok(())
                }
                (Fate::Kept, _) => Ok(()),
            };
            note(played, real, ledger);
        }
    }

    /// What has a counterpart below `model` stays.
    fn remove(
        &mut self,
        file: &FileAccess,
        real: &AbsPath,
        model: Option<&AbsPath>,
        ledger: &mut Ledger,
    ) -> Result<(), Cause> {
        let (view, text) = (self.analysis.disk.at(file.moment), real);
        if matches!(&file.reach, Reach::Tree(descent) if descent.filters.is_empty()) {
            moved_histories(real, view).iter().for_each(|git| ledger.lose_history(git));
        }
        if !text.is_known() {
            ledger.holders_below(real.as_path()).iter().for_each(|held| _ = ledger.destroy(held));
            let is_made = view.changes_at(real).iter().any(|(_, change)| *change != Change::Removed);
            if is_made && !text.may_leave() || reach::is_harmless(real, view, ledger) {
                return Ok(());
            } else if text.may_leave() {
                return Err(Cause::Path);
            }
        } else if ledger.appraiser.lies_in_waste(real.as_path())
            && ledger.holders_below(real.as_path()).is_empty()
        {
            self.removed.insert(real.as_path().to_owned());
            return Ok(());
        }
        let listing = reach::removal(file, real);
        if listing.descent.filters.is_empty() || !file.is_recursive() {
            self.removed.insert(real.as_path().to_owned());
        }
        let is_gits = listing.descent.ignore_files.as_ref().is_some_and(|files| files.git == GitFiles::AsGit);
        reach::walk(&listing, view, ledger, &mut |ledger, found| {
            let Found { path, entry, is_taken, .. } = found;
            let stays = model
                .is_some_and(|it| ledger.appraiser.kind(&it.as_path().join(found.below)) != Kind::Missing);
            if found.is_waste {
                ledger.holders_below(path).iter().for_each(|held| _ = ledger.destroy(held));
            } else if let Some(git) = worth::history_at(path) {
                // The `.git` of a linked worktree or a submodule only points to the history.
                let is_pointer = entry.depth > 0 && ledger.appraiser.kind(git) == Kind::File;
                if is_taken && !stays && !is_pointer && ledger.appraiser.kind(path) != Kind::Missing {
                    ledger.lose_history(git);
                }
                return Visit::Skip;
            } else if entry.is_directory() {
                let is_cleaned = is_gits && entry.tracked == Tracked::No;
                if is_cleaned && ledger.appraiser.kind(&path.join(".git")) == Kind::Directory {
                    ledger.lose_history(&path.join(".git"));
                } else if is_taken || is_cleaned {
                    ledger.note_companion(path);
                }
            } else if is_taken && !stays && ledger.destroy(path) {
                ledger.note_companion(path);
            }
            Visit::Continue
        })
    }

    fn mirror(
        &self,
        file: &FileAccess,
        target: &AbsPath,
        (source, descent): (&Text, &Descent),
        is_followed: bool,
        ledger: &mut Ledger,
    ) -> Result<(), Cause> {
        let view = self.analysis.disk.at(file.moment);
        let real = self::source(file, Some(source), view);
        if !real.as_ref().is_some_and(|real| may_be_directory(real, view)) {
            self.replace(file, target, real, is_followed, ledger);
            return Ok(());
        }
        let is_waste = ledger.appraiser.lies_in_waste(target.as_path());
        let listing = Listing {
            directory: file.directory.real.clone(),
            root: source.to_owned(),
            descent: descent.clone(),
        };
        reach::walk(&listing, view, ledger, &mut |ledger, found| {
            let copy: PathBuf = target.as_path().components().chain(found.below.components()).collect();
            let is_taken_up = !is_waste && ledger.appraiser.kind(&copy) != Kind::Missing;
            if found.entry.is_directory() || found.is_waste {
                // A folder of waste may still be copied over work, or hold what the request has put there.
                let may_replace = is_taken_up && !ledger.appraiser.is_waste(&copy);
                let may_carry =
                    is_followed && (!found.is_waste || !ledger.holders_below(found.path).is_empty());
                if found.is_waste && (may_replace || may_carry) {
                    let copied = copy_waste(found.path, &copy, view, ledger);
                    note(copied, target, ledger);
                }
                return if may_replace || may_carry { Visit::Continue } else { Visit::Skip };
            }
            if found.is_taken {
                put(&copy, Some(found.path), is_followed, ledger);
            }
            Visit::Continue
        })
    }

    fn replace(
        &self,
        file: &FileAccess,
        target: &AbsPath,
        source: Option<AbsPath>,
        is_followed: bool,
        ledger: &mut Ledger,
    ) {
        let view = self.analysis.disk.at(file.moment);
        if may_be_directory(target, view) {
            return;
        }
        if let Some(source) = &source {
            // An earlier program may make the source, out of sight.
            if view.kind(source) == Kind::Missing && file.invocation == Some(0) {
                return;
            }
            // `sort a >b && mv b a` changes a file in place.
            let is_written =
                |(_, change): &(Moment, Change)| matches!(change, Change::Written(_) | Change::Built);
            if view.changes_at(source).iter().any(is_written) && self.readers(&file.path).is_some() {
                return ledger.stakes.overwritten.push(target.as_path().to_owned());
            }
        }
        put(target.as_path(), source.as_deref().map(Text::as_path), is_followed, ledger);
    }

    fn overwrite(&self, file: &FileAccess, real: &AbsPath, ledger: &mut Ledger) {
        let path = real.as_path();
        if ledger.appraiser.kind(path) != Kind::File {
            // It holds nothing, or a copy.
            if ledger.files.contains_key(path) {
                ledger.hold(path, None);
            }
        } else if path.starts_with(ledger.appraiser.workspace) {
            ledger.stakes.overwritten.extend((!worth::is_litter(path)).then(|| path.to_owned()));
        } else if file.word.is_none()
            || !self.readers(&file.path).is_some_and(|it| it.contains(&file.invocation))
        {
            put(path, None, false, ledger);
        }
    }

    fn readers(&self, path: &AbsPath) -> Option<&Vec<Option<usize>>> {
        let read = self.read.get_or_init(|| {
            let mut read = HashMap::<_, Vec<_>>::new();
            let reads = |file: &&FileAccess| matches!(file.role, Role::Read | Role::Mention { .. });
            for file in self.analysis.files().iter().filter(reads) {
                read.entry(file.path.as_path()).or_default().push(file.invocation);
            }
            read
        });
        read.get(path.as_path())
    }

    /// The directories in which, or with which, things are removed, whether or not they exist yet.
    pub fn swept(&self) -> Vec<PathBuf> {
        let sweeps = self
            .analysis
            .files()
            .iter()
            .filter(|it| it.is_recursive() && it.fate != Fate::Moved && it.goes_away());
        let reals = sweeps.flat_map(|file| file.targets(&self.analysis.disk));
        reals.filter(|real| real.is_known()).map(|real| real.as_path().to_owned()).collect()
    }

    /// Whether the workspace is removed, or all that a `*` finds in it.
    pub fn empty(&self, workspace: &AbsPath) -> bool {
        let names = self.analysis.disk.at(Moment::START).names(workspace).unwrap_or_default();
        let shown: Vec<_> = names.iter().filter(|name| !name.starts_with('.')).collect();
        workspace.as_path().ancestors().any(|above| self.removed.contains(above))
            || shown.len() > 1
                && shown.iter().all(|name| self.removed.contains(&workspace.as_path().join(name.as_path())))
    }
}

fn note(played: Result<(), Cause>, path: &AbsPath, ledger: &mut Ledger) {
    if let Err(cause) = played {
        ledger.lose_unknown(Path::new(&*path.display()), cause);
    }
}

/// Each `.git` that the request has moved to a path, or below it.
fn moved_histories(real: &AbsPath, view: View) -> Vec<PathBuf> {
    let places = view.changed_below(real).into_iter().chain([real.clone()]);
    let sources = places.flat_map(|place| view.sources(&place).into_iter().skip(1));
    let gits = sources.map(|source| if source.name() == ".git" { source } else { source.join(".git") });
    let is_moved = |git: &AbsPath| {
        view.last_removal(git).is_some() && view.disk.at(Moment::START).kind(git) == Kind::Directory
    };
    gits.filter(is_moved).map(|git| git.as_path().to_owned()).collect()
}

/// The real path that a copy is made from, if it is certain.
fn source(file: &FileAccess, spelled: Option<&Text>, view: View) -> Option<AbsPath> {
    let ends = view.resolve(&file.directory.real, spelled?.known()?, Last::Follow);
    <[AbsPath; 1]>::try_from(ends).ok().map(|[only]| only).filter(|only| only.is_known())
}

/// Whether it is a directory on disk, or one that the request makes or copies.
fn may_be_directory(path: &AbsPath, view: View) -> bool {
    view.sources(path).iter().any(|source| {
        view.disk.at(Moment::START).kind(source) == Kind::Directory
            || view.changes_at(source).iter().any(|(_, change)| *change == Change::Directory)
    })
}

/// Copies a folder that is not worth a walk, by going through what it could replace instead.
fn copy_waste(source: &Path, target: &Path, view: View, ledger: &mut Ledger) -> Result<(), Cause> {
    let root = target.to_str().ok_or(Cause::Path)?.into();
    let listing = Listing { directory: AbsPath::root(), root, descent: Descent::default() };
    reach::walk(&listing, view.disk.at(Moment::START), ledger, &mut |ledger, found| {
        let original = source.join(found.below);
        match ledger.appraiser.kind(&original) {
            Kind::Missing => return Visit::Skip,
            Kind::Directory => {}
            _ => put(found.path, Some(&original), false, ledger),
        }
        Visit::Continue
    })?;
    for held in ledger.holders_below(source) {
        let copy: PathBuf =
            target.components().chain(held.components().skip(source.components().count())).collect();
        put(&copy, Some(&held), true, ledger);
    }
    Ok(())
}

/// Puts a copy of `source`, or something new, in the place of a file.
fn put(target: &Path, source: Option<&Path>, is_followed: bool, ledger: &mut Ledger) {
    let held = |path: &Path, ledger: &mut Ledger| {
        let is_worth_a_look = ledger.files.contains_key(path) || !ledger.appraiser.lies_in_waste(path);
        is_worth_a_look.then(|| ledger.held_at(path))
    };
    let is_new = ledger.appraiser.kind(target) == Kind::Missing && !ledger.files.contains_key(target);
    let was = if is_new { None } else { held(target, ledger) };
    let old = was.flatten();
    let is_original = |path: &Path, ledger: &Ledger| {
        ledger
            .files
            .get(path)
            .is_none_or(|piece| piece.is_some_and(|piece| ledger.pieces[piece].path == path))
    };
    let is_same = source.is_some_and(|source| {
        source == target
            || old.is_some()
                && is_original(source, ledger)
                && is_original(target, ledger)
                && ledger.appraiser.disk.have_same_bytes(source, target)
    });
    let new = source.filter(|_| is_followed).and_then(|source| held(source, ledger)?);
    if old.is_some() && !is_same {
        ledger.destroy(target);
        // If it is moved here, undo must bring it back along with what it replaces.
        source.into_iter().for_each(|source| ledger.note_companion(source));
    }
    if (new.is_some() || was.is_some()) && !is_same {
        ledger.hold(target, new);
    }
}
