//! The files as one state sees them: the disk, and what the text itself has surely or maybe done to it.

use super::Shell;
use super::state::State;
use crate::fs::{AbsPath, Change, Kind, Last};
use crate::limits;
use crate::text::unknown::{self, ANY};

/// Different texts that one file is taken to have, before they are widened.
const VERSIONS: usize = 8;

/// What a file may hold.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Contents {
    /// What this real file held before the command.
    OnDisk(AbsPath),
    /// What the command has written, perhaps after what a real file held.
    Written(String),
}

impl Shell<'_> {
    /// What `path` leads to from the real directory `from`.
    pub(super) fn kind(&self, from: &AbsPath, path: &str, state: &State) -> Kind {
        // A `..` leads somewhere only from a directory.
        let ways = path.match_indices("/..").map(|(end, _)| &path[..end]).filter(|way| !way.is_empty());
        let mut kinds = ways.take(limits::NESTING).map(|way| self.kind_at(from, way, state));
        match kinds.find(|kind| *kind != Kind::Directory) {
            None => self.kind_at(from, path, state),
            Some(Kind::Unknown) => Kind::Unknown,
            Some(_) => Kind::Missing,
        }
    }

    fn kind_at(&self, from: &AbsPath, path: &str, state: &State) -> Kind {
        let view = self.disk.now();
        match view.resolve(from, path, Last::Follow).as_slice() {
            [] => Kind::Missing,
            [real] => match view.kind(real) {
                Kind::Unknown if self.is_surely_made(real, state) => Kind::Directory,
                kind => kind,
            },
            _ => Kind::Unknown,
        }
    }

    fn is_surely_made(&self, directory: &AbsPath, state: &State) -> bool {
        let view = self.disk.now();
        let is_made = |path: &AbsPath| {
            view.changes_at(path).iter().any(|(moment, change)| {
                *change == Change::Directory
                    && state.certain.contains(moment)
                    && view.last_removal(path) < Some(*moment)
            })
        };
        !state.certain.is_empty()
            && (is_made(directory) || view.changed_below(directory).iter().take(VERSIONS).any(is_made))
    }

    /// Notes a change to `path` as seen from the real directory `from`.
    pub(super) fn change(&self, from: &AbsPath, path: &str, change: Change, surely: bool, state: &mut State) {
        let view = self.disk.now();
        let last =
            if matches!(change, Change::Removed | Change::Link(_)) { Last::Keep } else { Last::Follow };
        let changes = match change {
            Change::CopyOf(source) => view
                .resolve(from, &source, Last::Follow)
                .iter()
                .map(|real| Change::CopyOf(real.to_string()))
                .collect(),
            other => vec![other],
        };
        let reals = view.resolve(from, &view.anchored(path), last);
        for (real, change) in reals.iter().flat_map(|real| changes.iter().map(move |change| (real, change))) {
            if *change == Change::Removed && real.contains(unknown::may_leave) {
                self.disk.record(&real.known_directory(), Change::Removed);
            }
            let moment = self.disk.record(real, change.clone());
            if surely && reals.len() == 1 {
                state.be_certain_of(moment);
            }
        }
    }

    /// Whether a new directory or file can be made: its parent is there, or `with_parents` one further up,
    /// in a place where users write.
    pub(super) fn can_make(&self, from: &AbsPath, path: &str, with_parents: bool, state: &State) -> bool {
        let way = path.rfind("/..").map_or(".", |end| &path[..=end]);
        if self.kind(from, way, state) != Kind::Directory {
            return false;
        }
        let mut parent = self.disk.now().spell(from, from, path).parent();
        while with_parents && parent.len() > 1 && self.kind(from, &parent, state) == Kind::Missing {
            parent = parent.parent();
        }
        let roots = std::iter::once(&self.context.workspace).chain(&self.context.home);
        let mut places = roots.flat_map(|root| [&root.path, self.disk.real(root)]);
        let is_ours = places.any(|place| place.leads_to(&parent).is_some())
            || parent.split('/').any(|name| name == "tmp");
        is_ours && self.kind(from, &parent, state) == Kind::Directory
    }

    /// All that the file at `path` may hold. Nothing for one that is missing or that a compiler made.
    pub(super) fn contents(&self, path: &str, state: &State) -> Vec<Contents> {
        let view = self.disk.now();
        let reals = view.resolve(&state.directory.real, path, Last::Follow);
        let sources = reals.iter().flat_map(|real| view.sources(real));
        sources.flat_map(|real| self.versions(&real, state)).collect()
    }

    fn versions(&self, real: &AbsPath, state: &State) -> Vec<Contents> {
        let view = self.disk.now();
        let mut versions = vec![Contents::OnDisk(real.clone())];
        for (moment, change) in view.changes_at(real) {
            let newer = match change {
                Change::Written(text) => vec![Contents::Written(text.to_string())],
                Change::Appended(text) => versions.iter().map(|old| self.appended(old, &text)).collect(),
                _ => continue,
            };
            if state.certain.contains(&moment) {
                versions.clear();
            }
            versions.extend(newer);
            if versions.len() > VERSIONS {
                return vec![Contents::OnDisk(real.clone()), Contents::Written(ANY.into())];
            }
        }
        versions
    }

    fn appended(&self, old: &Contents, more: &str) -> Contents {
        let start = match old {
            Contents::Written(text) => text.clone(),
            Contents::OnDisk(real) => self.disk.now().read(real, |_| true).unwrap_or_default(),
        };
        Contents::Written(if start.len() + more.len() > limits::TEXT_BYTES {
            ANY.into()
        } else {
            start + more
        })
    }

    /// The text that reading a file gives. What was on disk stays unknown, so that no secret reaches a verdict.
    pub(super) fn read_value(&mut self, path: &str, state: &State) -> String {
        let view = self.disk.now();
        let had_text = |real: &AbsPath| self.disk.at(crate::fs::Moment::START).kind(real) != Kind::Missing;
        let is_appended_to = view.resolve(&state.directory.real, path, Last::Follow).iter().any(|real| {
            had_text(real)
                && view.changes_at(real).iter().any(|(_, change)| matches!(change, Change::Appended(_)))
        });
        let texts = self.contents(path, state).into_iter().map(|contents| match contents {
            Contents::Written(text) if !is_appended_to => Some(text),
            _ => None,
        });
        match texts.collect::<Option<Vec<_>>>() {
            _ if path == "/dev/null" => String::new(),
            Some(texts) if !texts.is_empty() => self.pick(texts),
            _ => ANY.into(),
        }
    }
}
