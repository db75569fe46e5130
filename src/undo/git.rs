//! The only writes to a repository: objects, refs and entries of the index.

use gix::ObjectId;
use gix::bstr::{BStr, BString};
use gix::index::entry::{Flags, Mode, Stat};
use gix::objs::{Exists, Write};
use gix::refs::Target;
use gix::refs::transaction::{LogChange, PreviousValue, RefEdit, RefLog};

use crate::Error;
use crate::fs::git::{History, Version};

fn plain(cause: impl std::fmt::Display) -> Error {
    Error::new(cause.to_string())
}

pub(super) fn write_object(history: &History, kind: &str, contents: &[u8]) -> Result<(), Error> {
    let kind = gix::objs::Kind::from_bytes(kind.as_bytes()).map_err(plain)?;
    let id = gix::objs::compute_hash(history.repository.object_hash(), kind, contents).map_err(plain)?;
    // The repository would claim to have the empty tree, which `git fsck` wants to see stored.
    if !history.repository.objects.exists(&id) {
        history.repository.objects.write_buf(kind, contents).map_err(plain)?;
    }
    Ok(())
}

/// Moves a ref, unless it is no longer `from`. For `refs/stash`, the line in its log is the stash.
pub(super) fn set_ref(
    history: &History,
    name: &str,
    (from, to): (Option<ObjectId>, ObjectId),
    message: &str,
) -> Result<(), Error> {
    // A ref to half a history would break the repository.
    let commits = history.only_in(to, &history.tips());
    if commits.is_none_or(|commits| commits.iter().any(|commit| history.brought_by(*commit).is_none())) {
        return Err(Error::new("the history that it builds on is gone"));
    }
    let expected = from.map_or(PreviousValue::MustNotExist, |id| PreviousValue::MustExistAndMatch(id.into()));
    let log = LogChange { mode: RefLog::AndReference, force_create_reflog: true, message: message.into() };
    let edit = RefEdit::update_with_log(name.try_into().map_err(plain)?, Target::Object(to), expected, log);
    let time = format!("{} +0000", gix::date::Time::now_utc().seconds);
    let signer = gix::actor::SignatureRef { name: "shellscope".into(), email: "".into(), time: &time };
    history.repository.edit_references_as([edit], Some(signer)).map(drop).map_err(plain)
}

/// Gives each name of the index that version, or none.
pub(super) fn stage(history: &History, versions: &[(BString, Option<Version>)]) -> Result<(), Error> {
    let repository = &history.repository;
    let opened = gix::index::File::at_or_default(
        repository.index_path(),
        repository.object_hash(),
        false,
        Default::default(),
    );
    let mut index = opened.map_err(plain)?;
    let mut folded =
        index.entries().iter().filter(|entry| entry.mode.is_sparse()).map(|entry| entry.path(&index));
    if folded.any(|directory| versions.iter().any(|(name, _)| name.starts_with(directory))) {
        return Err(Error::new("it lies outside the sparse checkout"));
    }
    let versions: std::collections::BTreeMap<&BStr, _> =
        versions.iter().map(|(name, it)| (name.as_ref(), *it)).collect();
    // A file cannot share its name with a directory.
    let taken: std::collections::HashSet<_> = versions.keys().flat_map(|name| directories_of(name)).collect();
    index.remove_entries(|_, name, _| {
        versions.contains_key(name)
            || taken.contains(name)
            || directories_of(name).any(|it| versions.get(it).is_some_and(Option::is_some))
    });
    for (name, version) in versions.iter().filter_map(|(name, version)| Some((name, (*version)?))) {
        let mode = Mode::from_bits_truncate(version.mode);
        index.dangerously_push_entry(Stat::default(), version.id, Flags::empty(), mode, name);
    }
    index.sort_entries();
    index.remove_tree();
    index.write(Default::default()).map_err(plain)
}

fn directories_of(name: &BStr) -> impl Iterator<Item = &BStr> {
    (0..name.len()).filter(|at| name[*at] == b'/').map(|end| &name[..end])
}
