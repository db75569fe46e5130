//! The files that an access reaches, without a look into caches and dependencies.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use super::ledger::Ledger;
use super::worth;
use crate::FileAccess;
use crate::effects::{Cause, Reach};
use crate::fs::walk::{Admit, Descent, Links, Listing, Visit, WalkEntry};
use crate::fs::{AbsPath, Kind, Moment, View};
use crate::limits::{self, Limit};
use crate::text::{Hole, NamePart, Piece, Text};

/// One thing that a walk comes upon.
pub(super) struct Found<'a> {
    pub path: &'a Path,
    /// The way down from the root.
    pub below: &'a Path,
    pub entry: &'a WalkEntry<'a>,
    /// Otherwise it is a directory that the program only goes through.
    pub is_taken: bool,
    /// It is a folder of waste, which is not entered.
    pub is_waste: bool,
}

/// Visits what a listing reaches, but does not enter waste or `.git`.
pub(super) fn walk(
    listing: &Listing,
    view: View,
    ledger: &mut Ledger,
    visit: &mut dyn FnMut(&mut Ledger, Found) -> Visit,
) -> Result<(), Cause> {
    listing.walk(view, &mut |entry, is_taken| {
        let path = entry.system_path();
        let start = path.components().count().saturating_sub(entry.depth);
        let below: PathBuf = path.components().skip(start).collect();
        let is_waste = match entry.depth {
            0 => ledger.appraiser.lies_in_waste(path),
            _ => entry.kind != Kind::File && ledger.appraiser.is_waste(path),
        };
        let wish = visit(ledger, Found { path, below: &below, entry, is_taken, is_waste });
        match wish {
            _ if ledger.is_full() => Visit::Stop,
            Visit::Continue if is_waste || path.ends_with(".git") => Visit::Skip,
            wish => wish,
        }
    })?;
    if ledger.is_full() { Err(Cause::Limit(Limit::LostFiles)) } else { Ok(()) }
}

/// Plays an access once for each name of the listing in its path.
pub(super) fn each_listed(
    file: &FileAccess,
    ledger: &mut Ledger,
    play: &mut dyn FnMut(&mut Ledger, &FileAccess),
) -> Result<(), Cause> {
    let (disk, spelled) = (ledger.appraiser.disk, &file.spelled);
    let whole = spelled.as_hole().and_then(|hole| Some((hole.listing()?.0, disk.listing(hole)?)));
    match whole {
        Some((index, (listing, NamePart::Whole))) if listing.directory == file.directory.real => {
            walk(&listing, disk.when_listed(index), ledger, &mut |ledger, found| {
                if found.is_taken {
                    play(ledger, &file.respelled(found.entry.spelled.to_owned(), disk));
                }
                Visit::Continue
            })
        }
        // Several lines name a file only when the others are absent.
        _ if spelled.contains('\n') => {
            spelled.lines().for_each(|line| play(ledger, &file.respelled(line.to_owned(), disk)));
            Ok(())
        }
        _ => disk.at(file.moment).each_name(&file.spelled, limits::DISK_ENTRIES, &mut |name| {
            play(ledger, &file.respelled(name.put_into(&file.spelled), disk));
            if ledger.is_full() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        }),
    }
}

/// What the removal of one real path goes through. A partly known one may be any file of its shape.
pub(super) fn removal(file: &FileAccess, real: &AbsPath) -> Listing {
    let directory = file.directory.real.clone();
    let descent = match &file.reach {
        Reach::Tree(descent) => Some(descent.clone()),
        _ => None,
    };
    if real.is_known() {
        let alone = || Descent::new(Links::Never).with(|it| Admit { take: !it.is_directory(), enter: false });
        // Filters may look at the path as it is spelled.
        let root = if descent.is_some() { file.spelled.clone() } else { real.text().to_owned() };
        return Listing { directory, root, descent: descent.unwrap_or_else(alone) };
    }
    let (root, is_deep) = (real.known_directory(), descent.is_some());
    let parts: Vec<_> = root.leads_to(real).unwrap_or_default().split('/').map(Text::to_owned).collect();
    let shaped = move |entry: &WalkEntry| {
        let part = entry.depth.checked_sub(1).and_then(|at| parts.get(at));
        let fits = part.is_none_or(|part| may_be(part, entry.name()));
        let is_reached = entry.depth >= parts.len();
        Admit {
            take: fits && is_reached && (is_deep || !entry.is_directory()),
            enter: fits && (is_deep || !is_reached),
        }
    };
    Listing { directory, root: root.text().to_owned(), descent: Descent::new(Links::Never).with(shaped) }
}

/// Whether a name fits a partly known one.
fn may_be(shape: &Text, name: &Text) -> bool {
    // How much of the name the shape so far can have taken.
    let name: Vec<_> = name.pieces().collect();
    let mut ends: Vec<bool> = (0..=name.len()).map(|end| end == 0).collect();
    for piece in shape.pieces() {
        let takes = |at: usize| match (piece, name[at]) {
            (Piece::Unknown(hole), Piece::Known(c)) => hole.may_hold(c),
            (Piece::Unknown(hole), Piece::Unknown(_)) => hole == Hole::NAME,
            (known, other) => known == other,
        };
        let mut next = vec![false; ends.len()];
        for at in 0..name.len() {
            next[at + 1] = takes(at) && (ends[at] || next[at] && matches!(piece, Piece::Unknown(_)));
        }
        ends = next;
    }
    ends.last() == Some(&true)
}

/// Whether a partly known real path surely lies in a temporary folder, as one from `mktemp` does.
pub(super) fn is_temporary(real: &AbsPath, ledger: &Ledger) -> bool {
    !real.may_leave() && lies_in_waste(real, ledger)
}

/// Any name in its known directory stands for the unknown one.
fn lies_in_waste(real: &AbsPath, ledger: &Ledger) -> bool {
    ledger.appraiser.lies_in_waste(&real.known_directory().as_path().join("…"))
}

/// Whether a partly known real path is no work, whatever the rest of it is.
pub(super) fn is_harmless(real: &AbsPath, view: View, ledger: &Ledger) -> bool {
    let (known, end) = (real.known_directory(), Path::new(real.known_end()));
    lies_in_waste(real, ledger)
        || view.disk.at(Moment::START).kind(&known) == Kind::Missing && view.sources(&known).len() == 1
        || worth::is_litter(end)
        || end
            .ancestors()
            .any(|above| above.parent().is_some_and(|it| it != "") && worth::is_tool_folder(above))
}
