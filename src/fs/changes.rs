//! What the command itself may have done to the disk so far.

use std::collections::{BTreeMap, BTreeSet};

use super::AbsPath;
use crate::text::{SharedText, Text, TextBuf};

/// Writes to one file whose text is kept.
const TEXTS: usize = 32;

/// A change to one path.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Change {
    /// A directory is made, with its parents.
    Directory,
    /// It is removed or moved away, with all that is below it.
    Removed,
    /// A symbolic link is made, with this target as spelled.
    Link(TextBuf),
    /// A file is written with this text, which may be unknown.
    Written(SharedText),
    /// This text is added to a file.
    Appended(SharedText),
    /// It becomes a copy of this path, links and all.
    CopyOf(TextBuf),
    /// A compiler or an archiver fills it. What it then holds is out of sight, like any program.
    Built,
}

/// A point in the run of a command: how many changes came before it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Moment(usize);

impl Moment {
    pub const START: Self = Self(0);
}

/// Every change on any branch, in the order met. Each one may or may not have happened.
#[derive(Debug, Default)]
pub(super) struct Changes {
    by_path: BTreeMap<TextBuf, Vec<(Moment, Change)>>,
    count: usize,
    /// How many of them may have made a link.
    pub links: usize,
    /// The files whose text has been relied on, and the directories that a glob has looked into.
    pub watched: BTreeSet<TextBuf>,
    /// How many of them made a link, filled what is watched or made a directory there.
    pub surprises: usize,
    /// How often one of them, or a path without any, was looked up.
    pub looks: usize,
}

impl Changes {
    pub fn now(&self) -> Moment {
        Moment(self.count)
    }

    /// Returns the moment of the change. One that repeats the path's last is not recorded again, so
    /// that loops come to rest.
    pub fn record(&mut self, path: &AbsPath, change: Change) -> Moment {
        let history = self.by_path.entry(path.text().to_owned()).or_default();
        let is_text = matches!(change, Change::Written(_) | Change::Appended(_));
        let change =
            if is_text && history.len() >= TEXTS { Change::Written(Text::ANY.into()) } else { change };
        match history.last() {
            Some((moment, last)) if *last == change && !matches!(change, Change::Appended(_)) => *moment,
            _ => {
                let is_link = matches!(change, Change::Link(_) | Change::CopyOf(_));
                let is_watched = self.watched.contains(path.text())
                    || change == Change::Directory && self.watched.contains(path.parent().text());
                self.links += usize::from(is_link);
                self.surprises += usize::from(is_link || is_watched && change != Change::Removed);
                history.push((Moment(self.count), change));
                self.count += 1;
                Moment(self.count - 1)
            }
        }
    }

    pub fn at(&self, path: &Text, before: Moment) -> &[(Moment, Change)] {
        let history = self.by_path.get(path).map_or(&[][..], Vec::as_slice);
        &history[..history.partition_point(|(moment, _)| *moment < before)]
    }

    /// The paths strictly below a directory that were changed before a moment.
    pub fn below<'a>(
        &'a self,
        directory: &AbsPath,
        before: Moment,
    ) -> impl Iterator<Item = &'a Text> + use<'a> {
        let start = directory.with_slash().into_owned();
        let paths = self.by_path.range(start.clone()..).take_while(move |(path, _)| path.starts_with(&start));
        paths
            .filter(move |(_, history)| history.first().is_some_and(|(first, _)| *first < before))
            .map(|(path, _)| &**path)
    }
}
