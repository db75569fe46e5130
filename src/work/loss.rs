//! One thing that a request would lose.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};

use gix::ObjectId;
use gix::bstr::BString;

use crate::Analysis;
use crate::effects::{Cause, Effect, Span};
use crate::fs::git::{Stamp, Version};

/// What kind of work is lost. It displays as its name in JSON.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum LossKind {
    /// A tracked file with changes that are not staged.
    Changed,
    /// A file that git neither tracks nor ignores.
    Untracked,
    /// A secret or a database that git ignores.
    Ignored,
    /// A file outside any repository, or in one that cannot be read.
    Unversioned,
    /// The staged version of a file.
    Staged,
    /// A stash.
    Stash,
    /// Commits that no other ref reaches.
    Commits,
    /// A repository's `.git`, or a vital part of it.
    Repository,
    /// Something that cannot be known beforehand.
    Unknown,
}

impl fmt::Display for LossKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Changed => "changed",
            Self::Untracked => "untracked",
            Self::Ignored => "ignored",
            Self::Unversioned => "unversioned",
            Self::Staged => "staged",
            Self::Stash => "stash",
            Self::Commits => "commits",
            Self::Repository => "repository",
            Self::Unknown => "unknown",
        })
    }
}

/// Something that can be saved and brought back. `top` is that of its work tree.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) enum Item {
    /// With its stamp when it was judged, if it lies on the real disk.
    File {
        path: PathBuf,
        stamp: Option<Stamp>,
    },
    Staged {
        top: PathBuf,
        name: BString,
        version: Version,
    },
    Stash {
        top: PathBuf,
        name: String,
        commit: ObjectId,
        message: String,
    },
    /// `name` is a full one, or `HEAD`. `commits` are those that only it reaches.
    Ref {
        top: PathBuf,
        name: String,
        tip: ObjectId,
        commits: Vec<ObjectId>,
    },
}

/// The command that destroys something.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Blame {
    pub span: Span,
    pub invocation: Option<usize>,
    /// It is in a script on disk, where only definite findings count.
    pub from_disk: bool,
}

impl Blame {
    pub fn of(effect: &Effect, analysis: &Analysis) -> Self {
        let invocation = effect.invocation.and_then(|index| analysis.invocations().get(index));
        let span = invocation.map_or(effect.span(), |invocation| invocation.span());
        Self { span, invocation: effect.invocation, from_disk: effect.from_disk }
    }
}

/// Work that a request would destroy. It displays as a phrase: "the untracked file /ws/notes.txt".
#[derive(Debug, Clone)]
pub struct Loss {
    pub(crate) kind: LossKind,
    pub(crate) path: PathBuf,
    /// Neither a repository nor something unknown can be saved.
    pub(crate) item: Option<Item>,
    pub(crate) cause: Option<Cause>,
    pub(crate) blame: Blame,
}

impl Loss {
    /// What kind of work it is.
    pub fn kind(&self) -> LossKind {
        self.kind
    }

    /// The real path of the file; for a stash or commits, the top of the work tree. In the path of an unknown
    /// loss, `…` stands for an unknown part.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The stash, or the ref whose commits are lost: `stash@{0}`, `refs/heads/topic` or `HEAD`.
    pub fn name(&self) -> Option<&str> {
        match &self.item {
            Some(Item::Stash { name, .. } | Item::Ref { name, .. }) => Some(name),
            _ => None,
        }
    }

    /// The number of commits; 1 for any other kind.
    pub fn count(&self) -> usize {
        match &self.item {
            Some(Item::Ref { commits, .. }) => commits.len(),
            _ => 1,
        }
    }

    /// The bytes of the request that destroy it.
    pub fn span(&self) -> Range<usize> {
        self.blame.span.clone()
    }
}

impl fmt::Display for Loss {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (path, name) = (self.path.display(), self.name().unwrap_or_default());
        match self.kind {
            LossKind::Staged => write!(f, "the staged version of {path}"),
            LossKind::Stash => write!(f, "the stash {name}"),
            LossKind::Commits => {
                write!(
                    f,
                    "{} of {}",
                    counted(self.count(), self.kind),
                    name.trim_start_matches("refs/heads/")
                )
            }
            LossKind::Repository => write!(f, "the history in {path}"),
            LossKind::Unknown => write!(f, "whatever is at {path} ({})", self.cause.unwrap_or(Cause::Disk)),
            kind => write!(f, "the {kind} file {path}"),
        }
    }
}

/// The summary, with the names of the first few.
pub(crate) fn described(losses: &[&Loss]) -> String {
    const NAMED: usize = 3;
    if let [only @ Loss { item: None, .. }] = losses {
        return only.to_string();
    }
    let name = |loss: &&Loss| match loss.name() {
        Some(name) => name.trim_start_matches("refs/heads/").to_owned(),
        None => loss.path.display().to_string(),
    };
    let mut names: Vec<_> = losses.iter().take(NAMED).map(name).collect();
    names.dedup();
    names.extend((losses.len() > NAMED).then(|| "…".to_owned()));
    format!("{}: {}", summary(losses.iter().copied()), names.join(", "))
}

/// "1 changed and 2 untracked files"
pub(crate) fn summary<'a>(losses: impl IntoIterator<Item = &'a Loss>) -> String {
    let mut counts = BTreeMap::new();
    for loss in losses {
        *counts.entry(loss.kind).or_default() += loss.count();
    }
    let last_of_files = counts.keys().copied().rfind(|kind| *kind <= LossKind::Staged);
    let phrase = |(&kind, &count): (&LossKind, &usize)| match Some(kind) < last_of_files {
        true => format!("{count} {kind}"),
        false => counted(count, kind),
    };
    let mut phrases: Vec<_> = counts.iter().map(phrase).collect();
    let last = phrases.pop().unwrap_or_default();
    if phrases.is_empty() { last } else { format!("{} and {last}", phrases.join(", ")) }
}

fn counted(count: usize, kind: LossKind) -> String {
    let pick = |one: &str, many: &str| format!("{count} {}", if count == 1 { one } else { many });
    match kind {
        LossKind::Stash => pick("stash", "stashes"),
        LossKind::Commits => pick("commit", "commits"),
        LossKind::Repository => "a repository's history".to_owned(),
        LossKind::Unknown => "work that cannot be known beforehand".to_owned(),
        _ => pick(&format!("{kind} file"), &format!("{kind} files")),
    }
}
