//! What a directory holds: on disk, and after the command's own changes.

use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use crate::effects::Cause;
use crate::fs::{AbsPath, Change, Disk, Kind, Moment, View};

/// One thing that a name may be. The command's changes can give a name several.
#[derive(Debug)]
pub(super) struct Child {
    pub name: OsString,
    pub kind: Kind,
    pub changed: bool,
}

/// The children of the directory `real`, sorted by name. `bytes` is its path as the system spells it.
pub(super) fn of(view: View, real: &AbsPath, bytes: &Path) -> Result<Vec<Child>, Cause> {
    let mut children = on_disk(view.disk, bytes)?;
    if view.moment > Moment::START {
        add_changes(view, real, &mut children)?;
    }
    children.sort_unstable_by(|a, b| order(a).cmp(&order(b)));
    children.dedup_by(|later, first| later.name == first.name && later.kind == first.kind);
    Ok(children)
}

/// Of two children that are otherwise alike, the changed one comes first.
fn order(child: &Child) -> (&[u8], u8, bool) {
    (child.name.as_bytes(), child.kind as u8, !child.changed)
}

fn on_disk(disk: &Disk, directory: &Path) -> Result<Vec<Child>, Cause> {
    let entries = disk.entries(directory)?.into_iter();
    Ok(entries.map(|(name, kind)| Child { name, kind: kind.into(), changed: false }).collect())
}

fn add_changes(view: View, real: &AbsPath, children: &mut Vec<Child>) -> Result<(), Cause> {
    for (index, source) in view.sources(real).iter().enumerate() {
        if index > 0 {
            let copied = on_disk(view.disk, source.as_path())?;
            children.extend(copied.into_iter().map(|child| Child { changed: true, ..child }));
        }
        let changed = view.changed_below(source);
        view.disk.spend(changed.len())?;
        let mut names: Vec<_> =
            changed.iter().filter_map(|path| Some(source.leads_to(path)?.before('/'))).collect();
        names.dedup();
        for name in names {
            let kinds = kinds(view, &real.join(name));
            children.extend(kinds.into_iter().map(|kind| Child {
                name: name.coded().into(),
                kind,
                changed: true,
            }));
        }
    }
    Ok(())
}

/// Each thing that may be at a real path. A removal takes none away, for it may not happen.
pub(super) fn kinds(view: View, path: &AbsPath) -> Vec<Kind> {
    let mut kinds = Vec::new();
    for source in view.sources(path) {
        kinds.push(view.disk.kind(&source));
        kinds.extend(view.changes_at(&source).iter().map(|(_, change)| match change {
            Change::Directory => Kind::Directory,
            Change::Link(_) => Kind::Link,
            Change::Written(_) | Change::Appended(_) => Kind::File,
            Change::Built => Kind::Unknown,
            Change::Removed | Change::CopyOf(_) => Kind::Missing,
        }));
        if view.disk.changes().below(&source, view.moment).next().is_some() {
            kinds.push(Kind::Directory);
        }
    }
    kinds.retain(|kind| *kind != Kind::Missing);
    kinds.sort_unstable_by_key(|kind| *kind as u8);
    kinds.dedup();
    kinds
}

/// Whether the command may have changed a real path, or anything below it.
pub(super) fn is_changed(view: View, path: &AbsPath) -> bool {
    view.moment > Moment::START
        && (!view.changes_at(path).is_empty()
            || view.sources(path).len() > 1
            || view.disk.changes().below(path, view.moment).next().is_some())
}
