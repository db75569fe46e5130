//! The spellings of a path.

use crate::fs::{AbsPath, Disk, Root};
use crate::text::{Text, TextBuf, text};
use crate::{Context, FileAccess};

/// The workspace and home, each as it is spelled and as it really is.
#[derive(Clone, Copy)]
pub(crate) struct Roots<'a> {
    pub workspace: [&'a AbsPath; 2],
    pub home: Option<[&'a AbsPath; 2]>,
    ignores_case: bool,
}

/// An absolute path, with what leads to it from the roots that it lies in.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Location<'a> {
    pub absolute: &'a Text,
    pub in_workspace: Option<&'a Text>,
    pub in_home: Option<&'a Text>,
    pub is_directory: bool,
}

/// One way to write a location.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Spelling<'a> {
    pub location: Location<'a>,
    pub is_relative: bool,
}

/// A path through a link, and where it really leads. What lies there can be spelled either way.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Detour {
    pub spelled: AbsPath,
    pub real: AbsPath,
}

impl<'a> Roots<'a> {
    pub fn new(context: &'a Context, disk: &Disk) -> Self {
        let both = |root: &'a Root| [&root.path, disk.real(root)];
        Self {
            workspace: both(&context.workspace),
            home: context.home.as_ref().map(both),
            ignores_case: disk.ignores_case(),
        }
    }

    pub fn locate<'p>(&self, absolute: &'p Text, is_directory: bool) -> Location<'p> {
        let below = |both: [&AbsPath; 2]| {
            both.iter().find_map(|root| root.leads_in_any_case_to(absolute, self.ignores_case))
        };
        Location {
            absolute,
            in_workspace: below(self.workspace),
            in_home: self.home.and_then(below),
            is_directory,
        }
    }

    /// Each way to write a file's path, the authored one first.
    pub fn spellings(&self, file: &FileAccess, disk: &Disk, detours: &[Detour]) -> Vec<TextBuf> {
        let mut paths = vec![file.path.clone()];
        for real in file.targets(disk) {
            paths.extend(detoured(&real, detours));
            paths.push(real);
        }
        let mut texts = Vec::new();
        for location in paths.iter().map(|path| self.locate(path, false)) {
            let in_home = location.in_home.map(|rest| Text::new("~").join_path(rest));
            for text in location.spellings().map(|spelling| spelling.text().to_owned()).chain(in_home) {
                if !texts.contains(&text) {
                    texts.push(text);
                }
            }
        }
        texts
    }

    /// A command with each absolute path into the workspace replaced: by one beside the workspace, and by a
    /// relative one, both called `name`. `None` if it has no such path.
    pub fn moved_out(&self, command: &Text, name: &str) -> Option<[TextBuf; 2]> {
        let words: Vec<_> = command.split(' ').map(|word| (word, self.above_workspace(word))).collect();
        let moved = |is_relative: bool| {
            let words = words.iter().map(|(word, above)| match above {
                Some(_) if is_relative => name.into(),
                Some(above) => text!("{above}/{name}"),
                None => (*word).to_owned(),
            });
            TextBuf::join(words, " ")
        };
        words.iter().any(|(_, above)| above.is_some()).then(|| [false, true].map(moved))
    }

    /// The part of a word that leads to the directory above the workspace, if the word leads on into it.
    fn above_workspace<'w>(&self, word: &'w Text) -> Option<&'w Text> {
        let word = word.trim_end_matches(['"', '\'', '/']);
        let path = word.trim_start_matches(['"', '\'']);
        let absolute = match path.strip_prefix("~/").zip(self.home) {
            Some((rest, [home, _])) => home.join_path(rest),
            None => path.starts_with('/').then(|| path.to_owned())?,
        };
        let inside = self.locate(&absolute, false).in_workspace.filter(|_| !path.contains("/.."))?;
        Some(word.strip_suffix(inside)?.trim_end_matches('/').rsplit_once('/')?.0)
    }
}

impl<'a> Location<'a> {
    /// Relative inside the workspace, absolute outside it.
    pub fn authored(self) -> Spelling<'a> {
        Spelling { location: self, is_relative: self.in_workspace.is_some() }
    }

    /// The authored spelling, then the absolute one if that is another.
    pub fn spellings(self) -> impl Iterator<Item = Spelling<'a>> {
        let absolute = self.in_workspace.map(|_| Spelling { location: self, is_relative: false });
        std::iter::once(self.authored()).chain(absolute)
    }
}

impl<'a> Spelling<'a> {
    /// Empty for the workspace itself.
    pub fn bare(&self) -> &'a Text {
        self.location.in_workspace.filter(|_| self.is_relative).unwrap_or(self.location.absolute)
    }

    pub fn text(&self) -> &'a Text {
        if self.bare().is_surely_empty() { Text::new(".") } else { self.bare() }
    }
}

/// The spellings of a real path that go through these links.
pub(crate) fn detoured<'a>(real: &'a Text, detours: &'a [Detour]) -> impl Iterator<Item = AbsPath> + 'a {
    detours.iter().filter_map(|detour| Some(detour.spelled.join(detour.real.leads_to(real)?)))
}
