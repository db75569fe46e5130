//! Changes to a git repository, as far as they decide where work is kept.
//!
//! Revisions and pathspecs are as git takes them, in the directory of the effect. No pathspec means the whole
//! work tree.

use crate::text::TextBuf;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) enum RepositoryChange {
    /// Files go into the index.
    Stage { paths: Vec<TextBuf>, takes: Takes },
    /// What the index has at these paths goes into a commit.
    Commit(Vec<TextBuf>),
    /// What a revision holds becomes part of the current branch.
    Merge(TextBuf),
    /// The commit that has just been made stands in the place of the one before it.
    Rewrite,
    /// The current branch moves onto a revision, and leaves behind the commits that `upstream` reaches.
    Transplant { onto: TextBuf, upstream: TextBuf },
    /// Files or their staged versions are put back to another version.
    Restore(Restore),
    /// Untracked files are removed. Those that are untracked already are file accesses as well.
    Clean(Vec<TextBuf>),
    /// Changes move out of the work tree, into a new stash.
    Stash { paths: Vec<TextBuf>, takes: Takes, keeps_index: bool },
    /// A stash such as `stash@{1}` or `1` is applied, and then perhaps dropped.
    ApplyStash { stash: TextBuf, pops: bool },
    /// That stash is dropped, or all of them.
    DropStash(Option<TextBuf>),
    /// A ref, by its full name or as `HEAD`, is set to a revision or deleted.
    SetRef { name: TextBuf, to: Option<TextBuf>, manner: Manner },
    /// A branch, by its full name or as `HEAD`, gives way to the one that has just been set to it.
    Rename { from: TextBuf, to: TextBuf },
    /// HEAD goes to a branch or a revision. `start` makes that branch first.
    Switch { to: TextBuf, detaches: bool, start: Option<(TextBuf, Manner)> },
    /// A linked work tree goes, with its index and its HEAD. Its files are a file access.
    RemoveWorktree { path: TextBuf, is_forced: bool },
    /// Something is discarded in a repository that is not the directory's own.
    Elsewhere,
}

/// As the goal of a switch, the branch that a rebase is under way for.
pub(crate) const REBASED: &str = "@{rebased}";

/// Which files a command takes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Takes {
    Tracked,
    Untracked,
    /// Only the names of untracked files.
    Names,
    Ignored,
}

/// How a ref that exists is treated.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Manner {
    /// It is left alone.
    New,
    /// It moves, and what its commits held stays in the index and the files.
    Soft,
    Forced,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Restore {
    /// A revision, or else the index. An empty one has no files.
    pub source: Option<TextBuf>,
    pub paths: Vec<TextBuf>,
    pub files: bool,
    pub index: bool,
    /// Tracked files that the source does not have are left alone.
    pub overlays: bool,
    /// Submodules are put back as a whole.
    pub submodules: bool,
    pub only: Only,
}

/// What limits a restore.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(crate) enum Only {
    #[default]
    Always,
    /// It happens unless this word names a revision.
    NoRevision(TextBuf),
    /// It takes only paths that are staged or in conflict.
    Merged,
    /// It ends a merge, a rebase or their kind, if one is under way. `whole` takes unstaged changes too.
    Aborting { whole: bool },
}

impl RepositoryChange {
    /// Whether it may destroy something, leaving a detached HEAD aside.
    pub fn discards(&self) -> bool {
        match self {
            Self::Restore(_)
            | Self::Clean(_)
            | Self::DropStash(_)
            | Self::Transplant { .. }
            | Self::RemoveWorktree { .. }
            | Self::Elsewhere => true,
            Self::SetRef { manner, .. } | Self::Switch { start: Some((_, manner)), .. } => {
                *manner == Manner::Forced
            }
            _ => false,
        }
    }
}
