//! What a recursive command reaches on disk.

use super::files::{Objection, Objections};
use super::guard::{Guard, Stop};
use crate::FileAccess;
use crate::commands::{Reach, Role};
use crate::path::walk::{Descent, Entry, Links, Listing, Visit};
use crate::path::{self, AbsPath, Kind, Last, View};
use crate::unknown::{self, NamePart, PATH};
use crate::unresolved::Cause;

/// One walk, and what it is after.
struct Walk<'w> {
    listing: &'w Listing,
    view: View<'w>,
    role: Role,
    /// Where an entry is, or goes to in a copy: the root as spelled, and as it really is.
    roots: (&'w AbsPath, &'w AbsPath),
    is_copy: bool,
    /// A link that the walk only names is followed by the program that gets the name.
    follows_names: bool,
}

fn listing(file: &FileAccess, root: &str, descent: &Descent) -> Listing {
    Listing { directory: file.directory.real.clone(), root: root.to_owned(), descent: descent.clone() }
}

impl<'a> Guard<'a> {
    /// Whether a recursive program's own filters keep it from the very path that it is given.
    pub fn is_spared(&self, file: &FileAccess) -> bool {
        let Reach::Tree(descent) = &file.reach else { return false };
        unknown::is_known(&file.spelled)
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
        if is_copy && !unknown::is_known(root) {
            // Of an unknown source, only a directory that a rule names is known to be at risk.
            let inside = real.join(&PATH.to_string());
            let at_risk = self.possible(&inside, false).into_iter().find(|stop| !stop.starts.is_empty());
            return self.note_failure(Err(Cause::Path), at_risk.map(|stop| stop.rule), objections);
        }
        let listing = listing(file, root, descent);
        self.walk(
            &Walk {
                listing: &listing,
                view,
                role: file.role,
                roots: (&file.path, real),
                is_copy,
                follows_names: is_copy,
            },
            objections,
        );
    }

    /// Judges a path that is just the names of a listing, in one walk. Returns whether it is such a path.
    pub fn examine_listing(&self, file: &FileAccess, objections: &mut Objections<'a>) -> bool {
        let listing = file.spelled.parse().ok().and_then(|mark| self.disk.listing(mark));
        let Some((listing, NamePart::Whole)) = listing else { return false };
        let view = self.disk.at(file.moment);
        let reals = view.resolve(&listing.directory, &listing.root, Last::Follow);
        let ([real], Reach::Itself, true) = (&*reals, &file.reach, listing.directory == file.directory.real)
        else {
            return false;
        };
        let roots = (&view.spell(&file.directory.logical, &listing.directory, &listing.root), real);
        self.walk(
            &Walk {
                listing: &listing,
                view,
                role: file.role,
                roots,
                is_copy: false,
                follows_names: file.role != Role::Remove,
            },
            objections,
        );
        true
    }

    fn walk(&self, walk: &Walk, objections: &mut Objections<'a>) {
        let (spelled, real) = walk.roots;
        let links = &walk.listing.descent.links;
        let may_leave = *links == Links::Always || walk.follows_names && !walk.is_copy;
        let stops: Vec<&Stop> = self
            .stops
            .iter()
            .filter(|stop| may_leave || stop.reaches_below(real) || stop.reaches_below(spelled))
            .collect();
        let Some(first) = stops.first() else { return };
        let is_direct = spelled == real && !walk.is_copy;
        let walked = walk.listing.walk(walk.view, &mut |entry, taken| {
            let is_directory = entry.kind == Kind::Directory;
            let counts = match walk.role {
                Role::List => is_directory && (entry.depth == 0 || walk.follows_names),
                Role::Read | Role::Mention { .. } => {
                    !is_directory && (entry.kind != Kind::Link || walk.follows_names)
                }
                _ => !is_directory || !walk.is_copy,
            };
            let is_plain =
                is_direct && *links != Links::Always && (entry.kind != Kind::Link || !walk.follows_names);
            if taken && counts && (!is_plain || self.is_suspect(&stops, entry.real, is_directory)) {
                if let Some(hit) = self.entry(walk, entry, &stops) {
                    objections.add(Objection::Reached(hit, self.hint(walk, entry)));
                }
                if objections.are_final(self) {
                    return Visit::Stop;
                }
            }
            let is_dead_end = is_directory
                && is_direct
                && !may_leave
                && !stops.iter().any(|stop| stop.reaches_below(entry.real));
            if is_dead_end { Visit::Skip } else { Visit::Continue }
        });
        self.note_failure(walked, Some(first.rule), objections);
    }

    /// The option that avoids an entry, or the highest protected directory that it lies in.
    fn hint(&self, walk: &Walk, entry: &Entry) -> Option<String> {
        let avoid = walk.listing.descent.avoid.filter(|_| entry.depth > 0)?;
        let (spelled, real) = walk.roots;
        let mut above = entry.below.match_indices('/').map(|(end, _)| &entry.below[..end]);
        let protected = above.find(|below| {
            let reals = walk.view.resolve(real, below, Last::Follow);
            reals.iter().any(|real| self.stop(&path::join(spelled, below), real, true).is_some())
        });
        Some(avoid(&protected.map_or(*entry, |below| {
            let spelled = &entry.spelled[..entry.spelled.len() - entry.below.len() + below.len()];
            Entry { spelled, below, kind: Kind::Directory, ..*entry }
        })))
    }

    fn entry(&self, walk: &Walk, entry: &Entry, stops: &[&Stop]) -> Option<super::guard::Hit<'a>> {
        let (spelled, real) = walk.roots;
        let path = path::join(spelled, entry.below);
        let reals = match entry.kind {
            _ if walk.is_copy => walk.view.resolve(real, entry.below, Last::Follow),
            Kind::Link if walk.follows_names => walk.view.resolve(&AbsPath::root(), entry.real, Last::Follow),
            _ => vec![AbsPath::root().join(entry.real)],
        };
        reals.iter().find_map(|real| {
            let is_directory = entry.kind == Kind::Directory
                || entry.kind == Kind::Link && walk.view.kind(real) == Kind::Directory;
            let is_suspect =
                [real, path.as_str()].iter().any(|path| self.is_suspect(stops, path, is_directory));
            (is_suspect && !(is_directory && walk.role == Role::Read))
                .then(|| self.stop(&path, real, is_directory))?
        })
    }
}
