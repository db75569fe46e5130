//! What a request would do, worked out without any rules.

use std::borrow::Cow;
use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;

use crate::alias::Roots;
use crate::commands::{Reach, Role};
use crate::path::{AbsPath, Disk, Last, Moment};
use crate::unresolved::{Span, Unresolved};
use crate::{Context, alias, shell, unknown};

/// Something that an agent wants to do.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Request<'a> {
    /// Run this text in bash.
    Command(&'a str),
    /// Read this file. A relative path starts from the working directory.
    Read(&'a str),
    /// Write, change or remove this file.
    Edit(&'a str),
}

impl<'a> Request<'a> {
    /// The command or path, which spans refer to.
    pub fn text(self) -> &'a str {
        match self {
            Self::Command(text) | Self::Read(text) | Self::Edit(text) => text,
        }
    }
}

/// Works out what a request would do, without running it and without any rules.
///
/// ```
/// use shellscope::{Access, Context, Request, analyze};
///
/// let analysis = analyze(Request::Command("cd secret && cat key.txt"), &Context::new("/ws")?);
/// let read = analysis.files().iter().find(|file| file.access() == Access::Read);
/// assert_eq!(read.and_then(|file| file.path()), Some("/ws/secret/key.txt"));
/// # Ok::<(), shellscope::Error>(())
/// ```
pub fn analyze(request: Request<'_>, context: &Context) -> Analysis {
    let disk = Disk::new(context.uses_disk.then(|| (context.workspace.clone(), context.home.clone())));
    let effects = match request {
        Request::Command(text) => shell::run(text, context, &disk),
        Request::Read(path) => shell::open(path, Role::Read, context, &disk),
        Request::Edit(path) => shell::open(path, Role::Edit, context, &disk),
    };
    Analysis { effects, disk }
}

/// Everything that a request may do, on any branch.
#[derive(Debug)]
pub struct Analysis {
    pub(crate) effects: Effects,
    pub(crate) disk: Disk,
}

#[derive(Debug, Default)]
pub(crate) struct Effects {
    pub invocations: Vec<Invocation>,
    pub files: Vec<FileAccess>,
    /// Places where anything at all may run.
    pub unresolved: Vec<Unresolved>,
}

impl Analysis {
    /// Each command that may run, once for each directory and list of words that it may have.
    pub fn invocations(&self) -> &[Invocation] {
        &self.effects.invocations
    }

    /// Each path that the request names, with what it does to it.
    pub fn files(&self) -> &[FileAccess] {
        &self.effects.files
    }

    /// The places where anything at all may run. A word or path that is merely not known in full
    /// shows as `None` in its invocation or file.
    pub fn unresolved(&self) -> &[Unresolved] {
        &self.effects.unresolved
    }

    /// The other spellings of one of this analysis's invocations, which deny and ask rules also match.
    pub fn aliases(
        &self,
        invocation: &Invocation,
        context: &Context,
    ) -> impl Iterator<Item = String> + use<> {
        let command = alias::Command::new(invocation, self, Roots::new(context, &self.disk), None);
        let mut seen = HashSet::from([invocation.text().into_owned()]);
        let texts = command.aliases().map(|alias| unknown::display(&alias.text).into_owned());
        texts.filter(|text| seen.insert(text.clone())).collect::<Vec<_>>().into_iter()
    }
}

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
    pub(crate) text: Arc<str>,
    pub(crate) span: Span,
    /// Empty for a bare redirection.
    pub(crate) words: Arc<[String]>,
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
        unknown::display(&self.text)
    }

    /// The bytes of the request that it comes from.
    pub fn span(&self) -> Range<usize> {
        self.span.clone()
    }

    /// The program and its arguments, expanded. `None` stands for any number of words that are known
    /// only at run time.
    pub fn words(&self) -> impl Iterator<Item = Option<&str>> {
        self.words.iter().map(|word| known(word))
    }

    /// A path as this invocation would read it.
    pub(crate) fn file(&self, spelled: &str, analysis: &Analysis) -> FileAccess {
        let (view, directory) = (analysis.disk.now(), self.directory.clone());
        FileAccess {
            role: Role::Read,
            reach: Reach::Itself,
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
        known(&self.directory.real)
    }
}

/// What is done to a file.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Access {
    /// Its contents are read.
    Read,
    /// It is written, made, changed or removed.
    Edit,
    /// The names in it are listed.
    List,
    /// Only its name or status is used.
    Metadata,
    /// It is handed to an unknown program or quoted in inline code, and may be no path at all.
    Mention,
}

/// One use of a path.
#[derive(Debug, Clone)]
pub struct FileAccess {
    pub(crate) role: Role,
    pub(crate) reach: Reach,
    /// As the program gets it.
    pub(crate) spelled: String,
    /// `spelled` from the logical directory, by its text alone.
    pub(crate) path: AbsPath,
    pub(crate) directory: Arc<Directory>,
    pub(crate) moment: Moment,
    pub(crate) span: Span,
    /// The word of its invocation that it comes from.
    pub(crate) word: Option<usize>,
    /// The invocation that it belongs to, as an index.
    pub(crate) invocation: Option<usize>,
    pub(crate) from_disk: bool,
}

impl FileAccess {
    /// What is done to the file.
    pub fn access(&self) -> Access {
        match self.role {
            Role::Read => Access::Read,
            Role::Edit | Role::Remove => Access::Edit,
            Role::List => Access::List,
            Role::Metadata => Access::Metadata,
            Role::Mention { .. } => Access::Mention,
        }
    }

    /// The absolute path, if it is known in full. Links are not resolved, except before a `..`.
    pub fn path(&self) -> Option<&str> {
        known(&self.path)
    }

    /// Whether the access goes on to files below the path.
    pub fn is_recursive(&self) -> bool {
        !matches!(self.reach, Reach::Itself)
    }

    /// The bytes of the request that it comes from.
    pub fn span(&self) -> Range<usize> {
        self.span.clone()
    }

    /// Where the path may really lead.
    pub(crate) fn targets(&self, disk: &Disk) -> Vec<AbsPath> {
        let view = disk.at(self.moment);
        view.resolve(&self.directory.real, &view.anchored(&self.spelled), self.last())
    }

    /// The same use of another path.
    pub(crate) fn respelled(&self, spelled: String, disk: &Disk) -> Self {
        let path = disk.at(self.moment).spell(&self.directory.logical, &self.directory.real, &spelled);
        Self { spelled, path, ..self.clone() }
    }

    /// Whether judging it may take a search of the disk.
    pub(crate) fn needs_walk(&self) -> bool {
        self.is_recursive() || self.path().is_none()
    }

    pub(crate) fn last(&self) -> Last {
        if self.role == Role::Remove { Last::Keep } else { Last::Follow }
    }
}

fn known(text: &str) -> Option<&str> {
    unknown::is_known(text).then_some(text)
}
