//! The paths of a work tree that some pathspecs pick.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::path::Path;

use gix::ObjectId;
use gix::bstr::{BStr, BString};
use gix::pathspec::Search;

use super::system;
use crate::effects::Effect;
use crate::fs::Disk;
use crate::fs::git::{Checkout, History, Versions};
use crate::limits;
use crate::text::{Piece, Text, TextBuf};

/// More pathspecs than this pick everything.
const PATHSPECS: usize = 2_000;

/// `None` picks everything.
pub(super) struct PathScope(Option<Search>);

impl PathScope {
    pub const WHOLE: Self = Self(None);

    /// What cannot be understood picks everything.
    pub fn new(paths: &[TextBuf], effect: &Effect, checkout: &Checkout, disk: &Disk) -> Self {
        let search = || {
            let mut patterns = Vec::new();
            for path in paths {
                for path in listed(path, effect, disk)? {
                    patterns.push(gix::pathspec::parse(pattern(&path)?.as_bytes(), Default::default()).ok()?);
                }
            }
            let start = system(&effect.directory.real).strip_prefix(checkout.top()).ok()?;
            (1..=PATHSPECS).contains(&patterns.len()).then_some(())?;
            Search::from_specs(patterns, Some(start).filter(|it| *it != Path::new("")), checkout.top()).ok()
        };
        Self(search())
    }

    pub fn has(&mut self, name: &BStr, is_directory: bool) -> bool {
        self.0.as_mut().is_none_or(|search| {
            let found =
                search.pattern_matching_relative_path(name, Some(is_directory), &mut |_, _, _, _| true);
            found.is_some_and(|found| !found.is_excluded())
        })
    }

    pub fn may_enter(&self, directory: &BStr) -> bool {
        directory.is_empty()
            || self.0.as_ref().is_none_or(|it| it.can_match_relative_path(directory, Some(true)))
    }

    /// The names in the index that it picks, and that git does not leave alone.
    pub fn indexed(&mut self, checkout: &Checkout) -> Option<BTreeSet<BString>> {
        let entries = checkout.index()?.below("".into()).filter(|it| !it.is_skipped());
        let picked = entries.filter(|it| self.has(it.name, it.version().is_submodule()));
        Some(picked.map(|it| it.name.to_owned()).collect())
    }

    /// What it picks in a commit, directories too.
    pub fn committed(&mut self, commit: ObjectId, history: &History) -> Option<Versions> {
        let mut versions = history.added(None, commit, &|directory| self.may_enter(directory))?;
        versions.retain(|name, version| self.has(name.as_ref(), version.is_tree() || version.is_submodule()));
        Some(versions)
    }
}

/// The pathspec once for each name of the listing in it. An empty listing gives one that picks nothing.
fn listed(path: &Text, effect: &Effect, disk: &Disk) -> Option<Vec<TextBuf>> {
    if path.first_listing().is_none() {
        return Some(vec![path.to_owned()]);
    }
    let mut paths = vec![TextBuf::from(".git")];
    let walked = disk.at(effect.moment).each_name(path.coded(), limits::DISK_ENTRIES, &mut |name| {
        paths.push(Text::new(&name.put_into(path.coded())).to_owned());
        if paths.len() > PATHSPECS { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    walked.ok().map(|()| paths)
}

/// With a wildcard for each hole, unless it could be any pathspec at all.
fn pattern(path: &Text) -> Option<String> {
    let written = |piece| if let Piece::Known(c) = piece { c } else { '*' };
    (!path.may_leave() || !path.known_start().is_empty()).then(|| path.pieces().map(written).collect())
}
