//! A command that may run, and where.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use super::{FileAccess, Reach, Role, Span, Synonym};
use crate::Analysis;
use crate::fs::AbsPath;
use crate::text::{SharedText, Text, TextBuf};

/// A working directory.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Directory {
    /// The way that the shell took there, which `cd ..` and `$PWD` go by.
    pub logical: AbsPath,
    /// Where it really is, which programs go by.
    pub real: AbsPath,
}

impl Directory {
    /// A directory that was entered by its real path.
    pub fn physical(real: AbsPath) -> Self {
        Self { logical: real.clone(), real }
    }
}

/// One command that may run.
#[derive(Debug, Clone)]
pub struct Invocation {
    /// The authored spelling.
    pub(crate) text: SharedText,
    pub(crate) span: Span,
    /// The part of `text` from its first word to its last.
    pub(crate) spelled: Range<usize>,
    /// Empty for a bare redirection.
    pub(crate) words: Arc<[TextBuf]>,
    /// The words that may come in any order, and any number of times.
    pub(crate) unordered: Range<usize>,
    /// Other commands that do what it does.
    pub(crate) synonyms: Vec<Synonym>,
    pub(crate) directory: Arc<Directory>,
    /// The invocation that runs this one, as an index.
    pub(crate) outer: Option<usize>,
    /// Its arguments among the files of the analysis.
    pub(crate) files: Range<usize>,
    /// `cd` and its kin, and functions, whose bodies are judged instead.
    pub(crate) needs_no_allow: bool,
    /// Comes from a script on disk, where only definite findings count.
    pub(crate) from_disk: bool,
}

impl Invocation {
    /// The authored spelling: its source text, with assignments and redirections.
    pub fn text(&self) -> Cow<'_, str> {
        self.text.display()
    }

    /// The bytes of the request that it comes from.
    pub fn span(&self) -> Range<usize> {
        self.span.clone()
    }

    /// The program and its arguments, expanded. `None` stands for any number of words that are known
    /// only at run time.
    pub fn words(&self) -> impl Iterator<Item = Option<&str>> {
        self.words.iter().map(|word| word.known())
    }

    /// A path as this invocation would read it.
    pub(crate) fn file(&self, spelled: &Text, analysis: &Analysis) -> FileAccess {
        let (view, directory) = (analysis.disk.now(), self.directory.clone());
        FileAccess {
            role: Role::Read,
            reach: Reach::Itself,
            fate: super::Fate::Kept,
            spelled: spelled.to_owned(),
            path: view.spell(&directory.logical, &directory.real, spelled),
            directory,
            moment: view.moment,
            span: self.span(),
            word: None,
            invocation: None,
            from_disk: self.from_disk,
        }
    }

    /// The real directory that it runs in, if known.
    pub fn directory(&self) -> Option<&str> {
        self.directory.real.known()
    }
}
