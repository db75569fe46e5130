//! Carrying out a plan, and saying what was done.

use std::fmt;
use std::fs::{self, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;
use std::time::{Duration, SystemTime};

use super::collect::Collector;
use super::folder::Folder;
use super::manifest::{self, Record};
use super::objects::ObjectReader;
use super::plan::{Plan, RefMove, Replacement, RepositoryPlan};
use super::{Save, failed, git, objects};
use crate::Error;

/// One thing that a restore brings back. It displays as a path or a phrase: "the branch topic at 1a2b3c4".
#[derive(Debug, Clone)]
pub struct Restored {
    what: String,
    failure: Option<Error>,
}

impl Restored {
    /// Why it did not come back.
    pub fn failure(&self) -> Option<&Error> {
        self.failure.as_ref()
    }
}

impl fmt::Display for Restored {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.what)
    }
}

/// What a restore has done, or would do. It is empty when all is as it was saved.
#[derive(Debug, Clone, Default)]
pub struct Restoration {
    restored: Vec<Restored>,
    replaced: Option<Save>,
}

impl Restoration {
    /// What was brought back, or failed to be.
    pub fn restored(&self) -> &[Restored] {
        &self.restored
    }

    /// The save of the newer work that was in the way.
    pub fn replaced(&self) -> Option<&Save> {
        self.replaced.as_ref()
    }

    fn note(&mut self, what: String, outcome: Result<(), Error>) {
        self.restored.push(Restored { what, failure: outcome.err() });
    }
}

/// Without `writes`, it only tells.
pub(super) fn run(folder: &Folder, save: &Save, writes: bool) -> Result<Restoration, Error> {
    let manifest = save.manifest.as_ref().map_err(failed(&save.place))?;
    let text = fs::read(save.place.join(manifest::FILE)).map_err(failed(&save.place))?;
    let line = text
        .split(|byte| *byte == b'\n')
        .nth(1)
        .filter(|line| objects::hash(line).is_ok_and(|it| it == manifest.records));
    let records: Option<Vec<Record>> = line.and_then(|line| serde_json::from_slice(line).ok());
    let records = records.ok_or_else(|| objects::damaged(&save.place))?;
    let plan = Plan::new(save, &records, &ObjectReader::new(&save.place, &manifest.bundle)?, writes)?;
    let mut done = Restoration::default();
    if writes && !plan.replaced.is_empty() {
        let mut collector = Collector::new(folder, &save.workspace);
        collector.add_all(&plan.replaced.iter().collect::<Vec<_>>())?;
        done.replaced = Some(collector.finish(format!("shellscope undo {}", save.id), None, true)?);
    }
    let act = |action: &dyn Fn() -> Result<(), Error>| if writes { action() } else { Ok(()) };
    for (top, repository) in &plan.repositories {
        match repository {
            Some(repository) => restore_repository(repository, &act, &mut done),
            None => done.note("what git held".to_owned(), Err(failed(top)("no repository can be read here"))),
        }
    }

    let shown = |path: &Path| path.strip_prefix(&save.workspace).unwrap_or(path).display().to_string();
    let mut others = 0;
    // Deepest first, so that a directory is filled before it gets a mode that may forbid that.
    for (path, placing) in plan.files.iter().rev() {
        let outcome = act(&|| put(path, &placing.node).map_err(failed(path)));
        match &placing.displaced_from {
            Some(from) => {
                done.note(format!("{} as {}, for its place is taken", shown(from), shown(path)), outcome)
            }
            None if placing.is_work || outcome.is_err() => done.note(shown(path), outcome),
            None => others += 1,
        }
    }
    done.restored.sort_by(|a, b| a.what.cmp(&b.what));
    match others {
        0 => {}
        1 => done.note("1 other file or folder".to_owned(), Ok(())),
        _ => done.note(format!("{others} other files and folders"), Ok(())),
    }
    Ok(done)
}

type Act<'a> = &'a dyn Fn(&dyn Fn() -> Result<(), Error>) -> Result<(), Error>;

fn restore_repository(plan: &RepositoryPlan, act: Act, done: &mut Restoration) {
    let history = &plan.history;
    let versions: Vec<_> = plan.index.iter().map(|(name, (version, _))| (name.clone(), *version)).collect();
    let staged = if versions.is_empty() { Ok(()) } else { act(&|| git::stage(history, &versions)) };
    for (name, _) in plan.index.iter().filter(|(_, (_, is_work))| *is_work) {
        done.note(format!("the staged version of {name}"), staged.clone());
    }
    if staged.is_err() && plan.index.values().all(|(_, is_work)| !is_work) {
        done.note("the index".to_owned(), staged.clone());
    }
    for RefMove { name, from, to, renamed_from } in &plan.refs {
        let (short, at) = (name.trim_start_matches("refs/heads/"), to.to_hex_with_len(7));
        let what = match renamed_from {
            Some(old) => format!("the commits of {old}, as the new branch {short} at {at}"),
            None => format!("the {} {short} at {at}", if short == name { "ref" } else { "branch" }),
        };
        // The current branch must not move on without its index.
        let is_current = plan.checkout.branch().is_some_and(|branch| branch == short);
        let ready = if is_current { staged.clone() } else { Ok(()) };
        done.note(
            what,
            ready.and_then(|()| act(&|| git::set_ref(history, name, (*from, *to), "shellscope undo"))),
        );
    }
    // They were dropped oldest first, and so keep their order.
    for (commit, message) in &plan.stashes {
        let push = || git::set_ref(history, "refs/stash", (history.commit("refs/stash"), *commit), message);
        done.note(format!("the stash \"{message}\""), act(&push));
    }
}

/// Replaces whatever is at a path in one step.
fn put(path: &Path, node: &Replacement) -> io::Result<()> {
    let parent = path.parent().ok_or(io::ErrorKind::InvalidInput)?;
    fs::create_dir_all(parent)?;
    match node {
        Replacement::File { contents, mode, modified } => {
            let mut file = tempfile::NamedTempFile::new_in(parent)?;
            file.write_all(contents)?;
            file.as_file().set_permissions(Permissions::from_mode(*mode))?;
            let time =
                modified.map(|(seconds, nanoseconds)| Duration::new(seconds, nanoseconds % 1_000_000_000));
            if let Some(time) = time.and_then(|time| SystemTime::UNIX_EPOCH.checked_add(time)) {
                file.as_file().set_modified(time)?;
            }
            file.persist(path).map(drop).map_err(|error| error.error)
        }
        Replacement::Link(target) => {
            let link = tempfile::Builder::new().make_in(parent, |name| symlink(target, name))?;
            link.persist(path).map_err(|error| error.error)
        }
        Replacement::Directory { mode } => {
            fs::create_dir_all(path)?;
            fs::set_permissions(path, Permissions::from_mode(*mode))
        }
        Replacement::Nothing => fs::remove_file(path),
    }
}
