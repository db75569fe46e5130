//! The walk itself: breadth first, with one system call for many entries.

use std::borrow::Cow;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::mpsc;
use std::thread;

use super::children::{self, Child};
use super::ignores::{Ignores, Ruleset};
use super::{Links, Listing, Tracked, Visit, WalkEntry};
use crate::effects::Cause;
use crate::fs::{AbsPath, Kind, Last, View};
use crate::text::{Text, TextBuf};

/// Waiting directories that are taken up together.
const BATCH: usize = 2_048;
/// With this many waiting, a second thread reads most of them.
const WORTH_A_THREAD: usize = 128;
/// The first thread, which also runs the filters and the visitor, then reads one in so many.
const OWN_SHARE: usize = 4;
/// Directories that the second thread may be ahead by.
const READ_AHEAD: usize = 256;

/// A directory that the program enters.
#[derive(Clone)]
struct Directory {
    below: TextBuf,
    real: AbsPath,
    /// The real path as the system spells it, which need not be UTF-8.
    bytes: PathBuf,
    depth: usize,
    parent: Option<usize>,
    scope: Ruleset,
}

struct Walker<'a> {
    listing: &'a Listing,
    view: View<'a>,
    visit: &'a mut dyn FnMut(&WalkEntry, bool) -> Visit,
    ignores: Option<Ignores<'a>>,
    /// Every directory met so far, in the order in which they are read.
    directories: Vec<Directory>,
    /// Some part could not be looked at. The walk goes on, for the rest may still settle the matter.
    has_gap: bool,
}

/// Breaks with the outcome of the whole walk.
type Progress = ControlFlow<Result<(), Cause>>;

pub(super) fn walk(
    listing: &Listing,
    view: View,
    visit: &mut dyn FnMut(&WalkEntry, bool) -> Visit,
) -> Result<(), Cause> {
    view.disk.start_walk();
    view.disk.spend(1)?;
    let mut walker = Walker { listing, view, visit, ignores: None, directories: Vec::new(), has_gap: false };
    match roots(listing, view).iter().try_for_each(|(real, kind)| walker.walk_from(real, *kind)) {
        ControlFlow::Break(outcome) => outcome,
        ControlFlow::Continue(()) if walker.has_gap => Err(Cause::Disk),
        ControlFlow::Continue(()) => Ok(()),
    }
}

fn roots(listing: &Listing, view: View) -> Vec<(AbsPath, Kind)> {
    let find = |last: Last| ends(view, &listing.directory, &listing.root, last);
    let followed = if listing.descent.links == Links::Never { Vec::new() } else { find(Last::Follow) };
    if followed.is_empty() { find(Last::Keep) } else { followed }
}

/// All that exists where a path may lead.
fn ends(view: View, from: &AbsPath, path: &Text, last: Last) -> Vec<(AbsPath, Kind)> {
    let mut ends = Vec::new();
    for end in view.resolve(from, path, last) {
        let mut kinds = children::kinds(view, &end);
        kinds.retain(|kind| last == Last::Keep || *kind != Kind::Link);
        ends.extend(kinds.into_iter().map(|kind| (end.clone(), kind)));
    }
    ends
}

impl Walker<'_> {
    fn walk_from(&mut self, real: &AbsPath, kind: Kind) -> Progress {
        let listing = self.listing;
        let files = listing.descent.ignore_files.as_deref();
        self.ignores = files.map(|files| Ignores::new(files, self.view, listing, real));
        self.directories.clear();
        self.has_gap |= !real.is_known();
        let changed = children::is_changed(self.view, real);
        let (ignored, tracked, system) = (None, Tracked::No, self.view.disk.system());
        let root = WalkEntry {
            spelled: &listing.root,
            below: Text::EMPTY,
            real,
            kind,
            depth: 0,
            ignored,
            tracked,
            changed,
            system,
            bytes: None,
        };
        let scope = self.ignores.as_ref().map(Ignores::outer_scope).unwrap_or_default();
        self.offer(root, None, scope)?;

        let mut next = 0;
        while next < self.directories.len() {
            let batch: Vec<_> = self.directories[next..].iter().take(BATCH).cloned().collect();
            self.read(next, &batch)?;
            next += batch.len();
        }
        ControlFlow::Continue(())
    }

    /// Offers what is in the directories from index `first` on. The order is the same with or without
    /// a second thread.
    fn read(&mut self, first: usize, batch: &[Directory]) -> Progress {
        let view = self.view;
        let read = move |directory: &Directory| children::of(view, &directory.real, &directory.bytes);
        let is_shared = |index: usize| batch.len() >= WORTH_A_THREAD && !index.is_multiple_of(OWN_SHARE);
        thread::scope(|scope| {
            let shared = batch.iter().enumerate().filter(move |(index, _)| is_shared(*index));
            let ahead = (batch.len() >= WORTH_A_THREAD).then(|| {
                let (sender, receiver) = mpsc::sync_channel(READ_AHEAD);
                let help =
                    move || shared.into_iter().all(|(_, directory)| sender.send(read(directory)).is_ok());
                // If no thread can be had, nothing arrives, and all is read here.
                _ = thread::Builder::new().spawn_scoped(scope, help);
                receiver
            });
            batch.iter().enumerate().try_for_each(|(index, directory)| {
                let received = ahead.as_ref().filter(|_| is_shared(index)).and_then(|it| it.recv().ok());
                match received.unwrap_or_else(|| read(directory)) {
                    Ok(children) => self.offer_all(first + index, directory, &children)?,
                    Err(Cause::Disk) => self.has_gap = true,
                    Err(limit) => return ControlFlow::Break(Err(limit)),
                }
                ControlFlow::Continue(())
            })
        })
    }

    fn offer_all(&mut self, index: usize, directory: &Directory, children: &[Child]) -> Progress {
        let scope = match &mut self.ignores {
            Some(ignores) => ignores.enter(directory.scope, &directory.below, &directory.real, children),
            None => directory.scope,
        };
        let mut below = directory.below.with_slash().into_owned();
        let mut spelled = self.listing.root.with_slash().into_owned() + &below;
        let mut real = directory.real.with_slash().into_owned();
        let is_in_odd = directory.bytes.as_os_str() != directory.real.coded();
        let sizes = [below.size(), spelled.size(), real.size()];
        for child in children {
            let name = Text::from_os(&child.name);
            for (path, size) in [&mut below, &mut spelled, &mut real].into_iter().zip(sizes) {
                path.truncate(size);
                path.push(&name);
            }
            let is_odd = is_in_odd || matches!(name, Cow::Owned(_));
            let bytes = is_odd.then(|| directory.bytes.join(&child.name));
            let entry = WalkEntry {
                spelled: &spelled,
                below: &below,
                real: &real,
                kind: child.kind,
                depth: directory.depth + 1,
                ignored: None,
                tracked: Tracked::No,
                changed: child.changed,
                system: self.view.disk.system(),
                bytes: bytes.as_deref(),
            };
            let follows = child.kind == Kind::Link && self.listing.descent.links == Links::Always;
            let targets = if follows { self.targets(directory, &name) } else { Vec::new() };
            if targets.is_empty() {
                self.offer(entry, Some(index), scope)?;
            }
            for (real, kind) in &targets {
                self.has_gap |= !real.is_known();
                if !self.leads_back(index, real) {
                    let changed = children::is_changed(self.view, real);
                    let entry = WalkEntry { real, kind: *kind, changed, bytes: None, ..entry };
                    self.offer(entry, Some(index), scope)?;
                }
            }
        }
        ControlFlow::Continue(())
    }

    fn targets(&self, directory: &Directory, link: &Text) -> Vec<(AbsPath, Kind)> {
        ends(self.view, &directory.real, link, Last::Follow)
    }

    /// Whether the way to a directory has been through `real`: programs stop at such a loop.
    fn leads_back(&self, index: usize, real: &AbsPath) -> bool {
        let parent = |directory: &&Directory| self.directories.get(directory.parent?);
        std::iter::successors(self.directories.get(index), parent).any(|directory| directory.real == *real)
    }

    /// Shows an entry to the filters and the visitor, and queues it if it is to be entered.
    fn offer(&mut self, mut entry: WalkEntry, parent: Option<usize>, scope: Ruleset) -> Progress {
        if let Some(ignores) = &mut self.ignores {
            (entry.ignored, entry.tracked) = ignores.judge(scope, &entry);
        }
        let admit = self.listing.descent.admit(&entry);
        let enters = admit.enter && matches!(entry.kind, Kind::Directory | Kind::Unknown);
        let wish = if admit.take || enters { (self.visit)(&entry, admit.take) } else { Visit::Skip };
        if wish == Visit::Stop {
            return ControlFlow::Break(Ok(()));
        }
        if enters && wish == Visit::Continue {
            self.directories.push(Directory {
                below: entry.below.to_owned(),
                real: AbsPath::root().join(entry.real),
                bytes: entry.system_path().to_owned(),
                depth: entry.depth,
                parent,
                scope: scope.inside(&entry),
            });
        }
        ControlFlow::Continue(())
    }
}
