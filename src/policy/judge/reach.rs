//! What a recursive command reaches on disk.

use super::files::{Objection, Objections};
use super::paths::{Hit, PathRules, Stop};
use crate::FileAccess;
use crate::effects::{Cause, Reach, Role};
use crate::fs::walk::{Descent, Links, Listing, Visit, WalkEntry};
use crate::fs::{AbsPath, Kind, Last, View};
use crate::text::{NamePart, Text, TextBuf};

/// One walk, and what it is after.
struct Walk<'w> {
    listing: &'w Listing,
    /// The disk when the walk is made, and when its entries are used.
    listed: View<'w>,
    view: View<'w>,
    role: Role,
    purpose: Purpose,
    /// Where the root is, or goes to in a copy: as spelled, and really.
    spelled: &'w AbsPath,
    real: &'w AbsPath,
    /// Nothing is there yet, so no link is in the way.
    is_new: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    /// The program that walks acts on the entries.
    Own,
    /// Another program gets their names, and follows the links among them.
    Names,
    /// Each is written at its place below another root.
    Copy,
}

impl Walk<'_> {
    /// Whether the access means anything for an entry of this kind.
    fn counts(&self, entry: &WalkEntry) -> bool {
        match self.role {
            Role::List if entry.kind == Kind::Link => self.purpose == Purpose::Names,
            Role::List => entry.is_directory() && (entry.depth == 0 || self.purpose == Purpose::Names),
            Role::Read | Role::Mention { .. } if entry.kind == Kind::Link => self.purpose == Purpose::Names,
            Role::Read | Role::Mention { .. } => !entry.is_directory(),
            _ => !entry.is_directory() || self.purpose != Purpose::Copy,
        }
    }

    /// Whether a link may take the access away from what lies below the root.
    fn may_leave(&self) -> bool {
        match self.purpose {
            Purpose::Copy => !self.is_new,
            Purpose::Names if self.role != Role::Remove || self.is_stale() => true,
            _ => self.listing.descent.links == Links::Always,
        }
    }

    /// Whether the command may have changed the disk since the walk.
    fn is_stale(&self) -> bool {
        self.listed.moment != self.view.moment
    }

    /// Where the access to an entry really lands, unless that is the entry itself.
    fn targets(&self, entry: &WalkEntry) -> Option<Vec<AbsPath>> {
        let last = if self.role == Role::Remove { Last::Keep } else { Last::Follow };
        match self.purpose {
            Purpose::Copy if self.is_new => Some(vec![self.real.join(entry.below)]),
            Purpose::Copy => Some(self.view.resolve(self.real, entry.below, last)),
            Purpose::Names if self.is_stale() || entry.kind == Kind::Link && last == Last::Follow => {
                Some(self.view.resolve(&self.listing.directory, entry.spelled, last))
            }
            _ => None,
        }
    }
}

fn listing(file: &FileAccess, root: &Text, descent: &Descent) -> Listing {
    Listing { directory: file.directory.real.clone(), root: root.to_owned(), descent: descent.clone() }
}

impl<'a> PathRules<'a> {
    /// Whether a recursive program's own filters keep it from the very path that it is given.
    pub fn is_spared(&self, file: &FileAccess) -> bool {
        let Reach::Tree(descent) = &file.reach else { return false };
        file.spelled.is_known()
            && listing(file, &file.spelled, descent).spares_root(self.disk.at(file.moment))
    }

    /// Adds the objections to what lies below a known path.
    pub fn examine_below(
        &self,
        file: &FileAccess,
        real: &AbsPath,
        kind: Kind,
        objections: &mut Objections<'a>,
    ) {
        let view = self.disk.at(file.moment);
        let (root, descent) = match &file.reach {
            Reach::Tree(descent) if matches!(kind, Kind::Directory | Kind::Unknown | Kind::Link) => {
                (&file.spelled, descent)
            }
            Reach::Mirror { source, descent } => (source, descent),
            _ => return,
        };
        let is_copy = matches!(file.reach, Reach::Mirror { .. });
        if is_copy && !root.is_known() {
            // Of an unknown source, only a directory that a rule names is known to be at risk.
            let inside = real.join(Text::PATH);
            let at_risk = self.possible(&inside, false).into_iter().find(|stop| !stop.starts.is_empty());
            return self.note_failure(Err(Cause::Path), at_risk.map(|stop| stop.rule), objections);
        }
        let (listing, purpose) =
            (&listing(file, root, descent), if is_copy { Purpose::Copy } else { Purpose::Own });
        let (spelled, is_new) = (&file.path, kind == Kind::Missing);
        let walk = Walk { listing, listed: view, view, role: file.role, purpose, spelled, real, is_new };
        self.walk(&walk, objections);
    }

    /// Judges a path that is just the names of a listing, in one walk. Returns whether it is such a path.
    pub fn examine_listing(&self, file: &FileAccess, objections: &mut Objections<'a>) -> bool {
        let Some(hole) = file.spelled.as_hole() else { return false };
        let (Some((listing, NamePart::Whole)), Some((index, _))) = (self.disk.listing(hole), hole.listing())
        else {
            return false;
        };
        let (listed, view) = (self.disk.when_listed(index), self.disk.at(file.moment));
        let reals = listed.resolve(&listing.directory, &listing.root, Last::Follow);
        let ([real], Reach::Itself, true) = (&*reals, &file.reach, listing.directory == file.directory.real)
        else {
            return false;
        };
        let spelled = &view.spell(&file.directory.logical, &listing.directory, &listing.root);
        let (listing, purpose) = (&*listing, Purpose::Names);
        self.walk(
            &Walk { listing, listed, view, role: file.role, purpose, spelled, real, is_new: false },
            objections,
        );
        true
    }

    fn walk(&self, walk: &Walk, objections: &mut Objections<'a>) {
        let may_leave = walk.may_leave();
        let is_near =
            |stop: &&Stop| may_leave || stop.reaches_below(walk.real) || stop.reaches_below(walk.spelled);
        let lifted = self.lifted_below(walk.real).min(self.lifted_below(walk.spelled));
        let stops: Vec<&Stop> =
            self.stops[if may_leave { 0 } else { lifted }..].iter().filter(is_near).collect();
        let Some(first) = stops.first() else { return };
        // The entry as it is spelled from the root. One buffer serves the whole walk.
        let mut path = TextBuf::default();
        let walked = walk.listing.walk(walk.listed, &mut |entry, taken| {
            path.truncate(0);
            let slash = if !walk.spelled.is_root() && entry.depth > 0 { "/" } else { "" };
            path.extend([walk.spelled.text(), Text::new(slash), entry.below]);
            if taken
                && walk.counts(entry)
                && let Some(hit) = self.entry(walk, entry, &path, &stops)
            {
                objections.add(Objection::Reached(hit, self.hint(walk, entry)));
                if objections.are_final(self) {
                    return Visit::Stop;
                }
            }
            let leads_on = |stop: &&Stop| {
                stop.reaches_below(&path) || stop.reaches_below(&walk.real.join_path(entry.below))
            };
            let is_skipped = || self.skips(entry.real) || entry.depth == 0 && self.skips_all_of(entry.real);
            let is_dead_end =
                entry.is_directory() && (!may_leave && !stops.iter().any(leads_on) || is_skipped());
            if is_dead_end { Visit::Skip } else { Visit::Continue }
        });
        self.note_failure(walked, Some(first.rule), objections);
    }

    /// The option that avoids an entry, or the highest protected directory that it lies in.
    fn hint(&self, walk: &Walk, entry: &WalkEntry) -> Option<String> {
        let avoid = walk.listing.descent.avoid.filter(|_| entry.depth > 0)?;
        let Walk { spelled, real, .. } = walk;
        let protected = entry.below.starts_before('/').find(|below| {
            let reals = walk.view.resolve(real, below, Last::Follow);
            reals.iter().any(|real| self.stop(&spelled.join_path(below), real, true).is_some())
        });
        Some(avoid(&protected.map_or(*entry, |below| {
            let rest = entry.below.strip_prefix(below).unwrap_or_default();
            let spelled = entry.spelled.strip_suffix(rest).unwrap_or_default();
            WalkEntry { spelled, below, kind: Kind::Directory, ..*entry }
        })))
    }

    fn entry(&self, walk: &Walk, entry: &WalkEntry, path: &Text, stops: &[&Stop]) -> Option<Hit<'a>> {
        let judge = |real: &Text, is_directory: bool| {
            let is_suspect = |path: &Text| self.is_suspect(stops, path, is_directory);
            (is_suspect(real) || path != real && is_suspect(path))
                .then(|| self.stop(path, real, is_directory))?
        };
        let Some(targets) = walk.targets(entry) else { return judge(entry.real, entry.is_directory()) };
        targets.iter().find_map(|real| {
            let is_directory =
                entry.is_directory() || entry.kind == Kind::Link && walk.view.kind(real) == Kind::Directory;
            let is_idle = walk.role == if is_directory { Role::Read } else { Role::List };
            (!is_idle).then(|| judge(real, is_directory))?
        })
    }
}
