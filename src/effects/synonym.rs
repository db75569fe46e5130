//! Other commands that do what an invocation does.

use std::collections::HashSet;

use super::{Effects, Invocation, Role};
use crate::text::{Text, TextBuf, text};

/// A command that deny and ask rules are held against besides the invocation's own words.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Synonym {
    pub words: Vec<TextBuf>,
    pub likeness: Likeness,
    /// It runs on another machine or in a container, where its paths mean other files.
    pub is_remote: bool,
}

impl Synonym {
    pub fn new(words: Vec<TextBuf>, likeness: Likeness) -> Self {
        Self { words, likeness, is_remote: false }
    }
}

/// How a synonym relates to its invocation.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Likeness {
    /// The same command under another name: `npm install` for `npm i`.
    Same,
    /// The same job for another tool, which so many words name: `docker` for `podman`. A rule on that tool as
    /// a whole is there to make people use this one, so it does not hold.
    Kin(usize),
    /// No command line, but a description of what it does: `sql: DROP TABLE t`.
    Deed,
}

/// The kinds of deed. A deed starts with its label and a colon, which no program's name does.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Deed {
    /// A statement that a database is given.
    Sql,
    /// Code from the network is run.
    Download,
    /// A tree is removed on another machine.
    Remote,
    /// A device, or a file of the system's settings, is written.
    Overwrite,
    /// A push goes to the default branch.
    DefaultBranch,
}

const LABELS: [&str; 5] = ["sql", "download", "remote", "overwrite", "default-branch"];

impl Deed {
    pub fn of(self, what: impl AsRef<Text>) -> Synonym {
        let words = vec![text!("{}:", LABELS[self as usize]), what.as_ref().to_owned()];
        Synonym::new(words, Likeness::Deed)
    }

    pub fn is_label(word: &str) -> bool {
        LABELS.contains(&word)
    }
}

impl Invocation {
    /// Its own words, then those of each synonym.
    pub(crate) fn wordings(&self) -> impl Iterator<Item = &[TextBuf]> {
        [&*self.words].into_iter().chain(self.synonyms.iter().map(|synonym| &*synonym.words))
    }
}

impl Effects {
    /// An invocation may be reached again, with other input.
    pub fn add_synonyms(&mut self, invocation: usize, mut more: Vec<Synonym>) {
        let Some(invocation) = self.invocations.get_mut(invocation).filter(|_| !more.is_empty()) else {
            return;
        };
        let mut seen: HashSet<_> = invocation.synonyms.iter().cloned().collect();
        more.retain(|synonym| seen.insert(synonym.clone()));
        invocation.synonyms.append(&mut more);
    }

    /// Gives a deed to each invocation that writes a device or a file of the system's settings.
    pub fn note_overwrites(&mut self) {
        for file in self.files.iter().filter(|file| matches!(file.role, Role::Edit | Role::Remove)) {
            let path = file.path.text();
            let is_systems = (path.starts_with("/dev/") || path.starts_with("/etc/")) && !path.is_stream();
            if let Some(invocation) =
                file.invocation.filter(|_| is_systems).and_then(|at| self.invocations.get_mut(at))
            {
                invocation.synonyms.push(Deed::Overwrite.of(path));
            }
        }
    }
}
