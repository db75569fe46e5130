//! What a save holds, as it is stored. A later release must still read this.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};

pub(super) const VERSION: u32 = 1;
pub(super) const FILE: &str = "manifest.json";

/// One line of JSON. The records follow on a second, so that a list of saves need not read them.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Manifest {
    pub version: u32,
    pub workspace: OsText,
    pub request: String,
    pub summary: String,
    pub of_restore: bool,
    /// The object that holds all small contents.
    pub bundle: String,
    /// The hash of the second line.
    pub records: String,
}

/// A path or a name, which need not be UTF-8.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(untagged)]
pub(super) enum OsText {
    Text(String),
    Bytes(Vec<u8>),
}

impl OsText {
    pub fn new(bytes: &[u8]) -> Self {
        str::from_utf8(bytes)
            .map_or_else(|_| Self::Bytes(bytes.to_owned()), |text| Self::Text(text.to_owned()))
    }

    pub fn of(path: &Path) -> Self {
        Self::new(path.as_os_str().as_bytes())
    }

    pub fn bytes(&self) -> &[u8] {
        match self {
            Self::Text(text) => text.as_bytes(),
            Self::Bytes(bytes) => bytes,
        }
    }

    pub fn path(&self) -> &Path {
        Path::new(OsStr::from_bytes(self.bytes()))
    }

    /// As a path below a directory, unless it would leave it.
    pub fn below(&self, directory: &Path) -> Option<PathBuf> {
        let stays = self.path().components().all(|part| matches!(part, Component::Normal(_)));
        stays.then(|| directory.components().chain(self.path().components()).collect())
    }
}

/// Where some bytes are stored.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(untagged)]
pub(super) enum Stored {
    /// The start and the length in the bundle.
    Bundled(usize, usize),
    Object(String),
}

/// Paths lead down from the workspace; `top` is that of a work tree. A `spare` file was no work, and comes
/// back only where nothing is.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Record {
    File {
        path: OsText,
        mode: u32,
        modified: (u64, u32),
        contents: Stored,
        spare: bool,
    },
    Link {
        path: OsText,
        target: OsText,
        spare: bool,
    },
    Directory {
        path: OsText,
        mode: u32,
    },
    /// One of git's, which git may prune before the save is restored.
    Object {
        top: OsText,
        kind: String,
        contents: Stored,
    },
    Staged {
        top: OsText,
        name: OsText,
        mode: u32,
        id: String,
    },
    Stash {
        top: OsText,
        commit: String,
        message: String,
    },
    Ref {
        top: OsText,
        name: String,
        tip: String,
    },
}
