//! Paths and all disk access of an analysis. Knows nothing of the IR or of rules.

mod absolute;
mod changes;
mod compare;
mod disk;
pub(crate) mod git;
mod names;
mod resolve;
pub(crate) mod system;
pub(crate) mod walk;

pub(crate) use absolute::AbsPath;
pub(crate) use changes::{Change, Moment};
pub(crate) use disk::{Disk, Kind, Root};
pub(crate) use names::Name;
pub(crate) use resolve::{Last, View};
