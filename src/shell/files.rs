//! The files as one state sees them: the disk, and what the text itself has surely or maybe done to it.

use super::Shell;
use super::flows::script_on_disk;
use super::state::{Input, State};
use crate::fs::{AbsPath, Change, Disk, Kind, Last, Moment};
use crate::text::{Text, TextBuf};
use crate::{Context, limits};

/// Different texts that one file is taken to have, before they are widened.
const VERSIONS: usize = 8;

/// What a file may hold.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Contents {
    /// What this real file held before the command.
    OnDisk(AbsPath),
    /// What the command has written, perhaps after what a real file held.
    Written(TextBuf),
}

pub(super) struct Files<'a> {
    disk: &'a Disk,
    context: &'a Context,
    state: &'a State,
}

impl<'a> Shell<'a> {
    pub(super) fn files<'s>(&self, state: &'s State) -> Files<'s>
    where
        'a: 's,
    {
        Files { disk: self.disk, context: self.context, state }
    }

    /// The text that reading a file gives.
    pub(super) fn read_value(&mut self, path: &Text, state: &State) -> TextBuf {
        let texts = self.files(state).texts(path);
        self.choices.pick(texts)
    }
}

impl State {
    /// Notes a change to `path` as seen from the real directory `from`.
    pub fn change(&mut self, disk: &Disk, from: &AbsPath, path: &Text, change: Change, surely: bool) {
        let view = disk.now();
        let last =
            if matches!(change, Change::Removed | Change::Link(_)) { Last::Keep } else { Last::Follow };
        let changes = match change {
            Change::CopyOf(source) => view
                .resolve(from, &source, Last::Follow)
                .iter()
                .map(|real| Change::CopyOf(real.text().into()))
                .collect(),
            other => vec![other],
        };
        let reals = view.resolve(from, &*view.anchored(path), last);
        // What is left to read of a file is no longer what it held when it was opened.
        if let Some(input) = self.input.as_mut().filter(|input| *input.text != *Text::ANY)
            && let Some(file) = input.file.clone()
            && view.resolve(from, &*file, Last::Follow).iter().any(|real| reals.contains(real))
        {
            *input = Input { file: Some(file), ..Input::new(Text::ANY) };
        }
        for (real, change) in reals.iter().flat_map(|real| changes.iter().map(move |change| (real, change))) {
            if *change == Change::Removed && real.text().may_leave() {
                disk.record(&real.known_directory(), Change::Removed);
            }
            let moment = disk.record(real, change.clone());
            if surely && reals.len() == 1 {
                self.past.be_certain_of(moment);
            }
        }
    }
}

impl Files<'_> {
    /// What `path` leads to from the current directory.
    pub fn kind_here(&self, path: &Text) -> Kind {
        self.kind(&self.state.directory.real, path)
    }

    /// What `path` leads to from the real directory `from`.
    pub fn kind(&self, from: &AbsPath, path: &Text) -> Kind {
        let path = path.coded();
        // A `..` leads somewhere only from a directory.
        let ways = path.match_indices("/..").map(|(end, _)| &path[..end]).filter(|way| !way.is_empty());
        let mut kinds = ways.take(limits::NESTING).map(|way| self.kind_at(from, way));
        match kinds.find(|kind| *kind != Kind::Directory) {
            None => self.kind_at(from, path),
            Some(Kind::Unknown) => Kind::Unknown,
            Some(_) => Kind::Missing,
        }
    }

    fn kind_at(&self, from: &AbsPath, path: &str) -> Kind {
        let view = self.disk.now();
        match view.resolve(from, path, Last::Follow).as_slice() {
            [] => Kind::Missing,
            [real] => match view.kind(real) {
                Kind::Unknown if self.is_surely_made(real) => Kind::Directory,
                kind => kind,
            },
            _ => Kind::Unknown,
        }
    }

    fn is_surely_made(&self, directory: &AbsPath) -> bool {
        let (view, certain) = (self.disk.now(), &self.state.past.certain);
        let is_made = |path: &AbsPath| {
            view.changes_at(path).iter().any(|(moment, change)| {
                *change == Change::Directory
                    && certain.contains(moment)
                    && view.last_removal(path) < Some(*moment)
            })
        };
        !certain.is_empty()
            && (is_made(directory) || view.changed_below(directory).iter().take(VERSIONS).any(is_made))
    }

    /// Whether a new directory or file can be made: its parent is there, or `with_parents` one further up,
    /// in a place where users write.
    pub fn can_make(&self, from: &AbsPath, path: &Text, with_parents: bool) -> bool {
        let way = path.rsplit_once("/..").map_or(".".into(), |(way, _)| way.to_owned() + "/");
        if self.kind(from, &way) != Kind::Directory {
            return false;
        }
        let mut parent = self.disk.now().spell(from, from, path).parent();
        while with_parents && !parent.is_root() && self.kind(from, parent.text()) == Kind::Missing {
            parent = parent.parent();
        }
        let roots = std::iter::once(&self.context.workspace).chain(&self.context.home);
        let mut places = roots.flat_map(|root| [&root.path, self.disk.real(root)]);
        let is_ours = places.any(|place| place.leads_to(&parent).is_some())
            || parent.split('/').any(|name| name == "tmp");
        is_ours && self.kind(from, parent.text()) == Kind::Directory
    }

    /// The files under other names that the text has linked or copied to `path`.
    pub fn originals(&self, path: &Text) -> Vec<TextBuf> {
        if self.disk.links_made() == 0 {
            return Vec::new();
        }
        let (view, from) = (self.disk.now(), &self.state.directory.real);
        let before = self.disk.at(Moment::START).resolve(from, path, Last::Follow);
        let files = view.resolve(from, path, Last::Follow).into_iter().flat_map(|real| view.sources(&real));
        let is_other = |file: &AbsPath| !before.contains(file) && file.base_name() != path.base_name();
        files.filter(is_other).map(|file| file.text().into()).collect()
    }

    /// All that the file at `path` may hold. Nothing for one that is missing or that a compiler made.
    pub fn contents(&self, path: &Text) -> Vec<Contents> {
        let view = self.disk.now();
        let reals = view.resolve(&self.state.directory.real, path, Last::Follow);
        let of_file = |real: &AbsPath| {
            let copied: Vec<_> =
                view.sources(real).iter().skip(1).flat_map(|it| self.versions(it, &[])).collect();
            [self.versions(real, &copied), copied].concat()
        };
        reals.iter().flat_map(of_file).collect()
    }

    /// `copied` is what may have been copied there, and so appended to.
    fn versions(&self, real: &AbsPath, copied: &[Contents]) -> Vec<Contents> {
        self.disk.watch(real);
        let mut versions = vec![Contents::OnDisk(real.clone())];
        for (moment, change) in self.disk.now().changes_at(real) {
            let newer = match change {
                Change::Written(text) => vec![Contents::Written((&*text).into())],
                Change::Appended(text) => versions.iter().map(|old| self.appended(old, &text)).collect(),
                Change::CopyOf(_) => {
                    versions.extend_from_slice(copied);
                    continue;
                }
                _ => continue,
            };
            if self.state.past.certain.contains(&moment) {
                versions.clear();
            }
            versions.extend(newer);
            if versions.len() > VERSIONS {
                return vec![Contents::OnDisk(real.clone()), Contents::Written(Text::ANY.into())];
            }
        }
        versions
    }

    fn appended(&self, old: &Contents, more: &Text) -> Contents {
        let start = match old {
            Contents::Written(text) => text.clone(),
            Contents::OnDisk(real) => script_on_disk(real, self.disk.now(), |_| true).unwrap_or_default(),
        };
        let is_too_long = start.size() + more.size() > limits::TEXT_BYTES;
        Contents::Written(if is_too_long { Text::ANY.into() } else { start + more })
    }

    /// What reading a file may give. What was on disk stays unknown, so that no secret reaches a verdict.
    fn texts(&self, path: &Text) -> Vec<TextBuf> {
        let view = self.disk.now();
        let had_text = |real: &AbsPath| self.disk.at(Moment::START).kind(real) != Kind::Missing;
        let reals = view.resolve(&self.state.directory.real, path, Last::Follow);
        let is_appended_to = reals.iter().any(|real| {
            had_text(real)
                && view.changes_at(real).iter().any(|(_, change)| matches!(change, Change::Appended(_)))
        });
        let texts = self.contents(path).into_iter().map(|contents| match contents {
            Contents::Written(text) if !is_appended_to => Some(text),
            _ => None,
        });
        let may_be_gone = reals.iter().any(|real| {
            let written =
                view.changes_at(real).into_iter().filter(|(_, it)| matches!(it, Change::Written(_)));
            let surely = written.map(|(moment, _)| moment).filter(|it| self.state.past.certain.contains(it));
            view.last_removal(real) > surely.max()
        });
        match texts.collect::<Option<Vec<_>>>() {
            _ if path == "/dev/null" => vec![TextBuf::default()],
            // What is appended to a file that was removed stands alone.
            Some(texts) if !texts.is_empty() && may_be_gone => [texts, vec![Text::ANY.into()]].concat(),
            Some(texts) if !texts.is_empty() => texts,
            _ => vec![Text::ANY.into()],
        }
    }
}
