//! The paths of a work tree that some pathspecs pick.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::path::Path;

use gix::ObjectId;
use gix::bstr::{BStr, BString};
use gix::pathspec::Search;

use crate::effects::Effect;
use crate::fs::Disk;
use crate::fs::git::{Checkout, History};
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
            let start = effect.directory.real.as_path().strip_prefix(checkout.top()).ok()?;
            let parse = |text: &str| gix::pathspec::parse(text.as_bytes(), Default::default()).ok();
            let mut patterns = Vec::new();
            for path in paths {
                for path in listed(path, effect, disk)? {
                    let parsed = parse(&pattern(&path)?)?;
                    // gix takes the `.` that stands for the top to be the start of all names.
                    let is_top = parsed.clone().normalize(start, checkout.top()).ok()?.is_nil();
                    patterns.push(if is_top && !parsed.is_excluded() { parse(":/*")? } else { parsed });
                }
            }
            (1..=PATHSPECS).contains(&patterns.len()).then_some(())?;
            Search::from_specs(patterns, Some(start), checkout.top()).ok()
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

    /// The names in the index that it picks and whose files may differ, unless git leaves them alone.
    pub fn touched(&mut self, checkout: &Checkout) -> Option<BTreeSet<BString>> {
        let entries = checkout.index()?.below("".into()).filter(|it| !it.is_skipped());
        let picked: Vec<_> = entries.filter(|it| self.has(it.name, it.version().is_submodule())).collect();
        Some(checkout.touched(&picked)?.iter().map(|it| it.name.to_owned()).collect())
    }

    /// The files that it picks and that the index and a commit do not have alike.
    pub fn differences(
        &mut self,
        checkout: &Checkout,
        commit: Option<ObjectId>,
        history: &History,
    ) -> Option<BTreeSet<BString>> {
        let mut names = checkout.differences(commit, history, &|directory| self.may_enter(directory))?;
        names.retain(|name| self.has(name.as_ref(), false));
        Some(names)
    }

    /// The names in the index that it picks, of some paths.
    pub fn indexed<'a>(
        &mut self,
        checkout: &Checkout,
        paths: impl Iterator<Item = &'a Path>,
    ) -> Option<Vec<BString>> {
        let index = checkout.index()?;
        let names = paths.filter_map(|path| index.get(checkout.name_of(path)?)).filter(|it| !it.is_skipped());
        Some(names.filter(|it| self.has(it.name, false)).map(|it| it.name.to_owned()).collect())
    }
}

/// The pathspec once for each name of the listing in it. An empty listing gives one that picks nothing.
fn listed(path: &Text, effect: &Effect, disk: &Disk) -> Option<Vec<TextBuf>> {
    if path.first_listing().is_none() {
        return Some(vec![path.to_owned()]);
    }
    let mut paths = vec![TextBuf::from(".git")];
    let walked = disk.at(effect.moment).each_name(path, limits::DISK_ENTRIES, &mut |name| {
        paths.push(name.put_into(path));
        if paths.len() > PATHSPECS { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    walked.ok().map(|()| paths)
}

/// With a wildcard for each hole, unless it could be any pathspec at all.
fn pattern(path: &Text) -> Option<String> {
    let written = |piece| if let Piece::Known(c) = piece { c } else { '*' };
    (!path.may_leave() || !path.known_start().is_empty()).then(|| path.pieces().map(written).collect())
}
