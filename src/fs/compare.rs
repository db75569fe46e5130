//! Looks at files whose names need not be UTF-8.

use std::io::Read;
use std::path::Path;

use super::{Disk, Kind};
use crate::text::Text;

/// Larger files count as different.
const COMPARED_BYTES: u64 = 16 << 20;

impl Disk {
    /// Whether it is this machine's own, where git's state can be read.
    pub fn is_local(&self) -> bool {
        self.is_used() && self.system().is_local()
    }

    /// What is at a real path before the command runs. A final link is not followed.
    pub fn kind_of(&self, path: &Path) -> Kind {
        match path.to_str().map(Text::new).filter(|path| path.is_known()) {
            Some(path) => self.kind(path),
            None => self.system().status(path).map_or(Kind::Missing, |status| status.kind.into()),
        }
    }

    /// Whether two real paths are regular files with the same contents.
    pub fn have_same_bytes(&self, one: &Path, other: &Path) -> bool {
        let size = |path| {
            let status = self.system().status(path).ok()?;
            (Kind::from(status.kind) == Kind::File && status.bytes <= COMPARED_BYTES).then_some(status.bytes)
        };
        let read = |path| {
            let mut bytes = Vec::new();
            self.system()
                .open(path)
                .ok()?
                .take(COMPARED_BYTES + 1)
                .read_to_end(&mut bytes)
                .ok()
                .map(|_| bytes)
        };
        size(one).is_some_and(|bytes| size(other) == Some(bytes))
            && read(one).is_some_and(|bytes| read(other) == Some(bytes))
    }
}
