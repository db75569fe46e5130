//! cp, mv and scp.

use super::alter::remove_tree;
use super::names::base;
use super::pattern::shape;
use super::reach::{Start, contents};
use crate::effects::Fate;
use crate::fs::walk::{Descent, Links};
use crate::fs::{Change, Kind, Last};
use crate::programs::entry::{Purpose, entry, table};
use crate::programs::line::Argument;
use crate::programs::vouch::usual;
use crate::programs::{Reach, Reading, Role};
use crate::text::{Text, TextBuf};

table! {
    "cp" => entry(
        "+gnu +silent +vouched <text>...",
        "-r|-R|--recursive -a|--archive -d -H -L|--dereference -P|--no-dereference -p --preserve=? \
         --no-preserve= ^--parents ^-l|--link ^-s|--symbolic-link --reflink=? --sparse= --remove-destination \
         -x|--one-file-system --attributes-only",
    ).and(PLACING).then(cp).provided(usual::has_target),
    "gcp" => entry(
        "+gnu +silent <text>...",
        "-r|-R|--recursive -a|--archive -d -H -L|--dereference -P|--no-dereference -p --preserve=? \
         --no-preserve= --parents -l|--link -s|--symbolic-link --reflink=? --sparse= --remove-destination \
         -x|--one-file-system --attributes-only",
    ).and(PLACING).then(cp),
    "mv" => entry("+gnu +silent +vouched <text>...", "^--exchange").and(PLACING).then(mv)
        .provided(usual::has_target),
    "gmv" => entry("+gnu +silent <text>...", "--exchange").and(PLACING).then(mv),
    "git mv" => entry("+silent +stages <text>...", "-f|--force -k -n|--dry-run -v|--verbose").then(mv)
        .provided(usual::has_target),
    "scp" => entry(
        "+network <text>...",
        "-r -p -q -v -C -3 -4 -6 -A -B -O -R -T -P= -i=read -o= -c= -l= -J= -X= -D= -F=read -S=shell",
    ).then(scp),
}

const PLACING: &str = "-t|--target-directory= -T|--no-target-directory -f|--force -i|--interactive \
    -n|--no-clobber -u --update=? ^-b ^--backup=? ^-S|--suffix= -v|--verbose --strip-trailing-slashes --help \
    --version";

/// The sources of a call, and where they go.
pub(super) struct Transfer<'a> {
    pub sources: Vec<Argument<'a>>,
    pub destination: Argument<'a>,
    /// Whether the destination is a directory to put things in; `None` if it may or may not be.
    pub is_directory: Option<bool>,
}

impl<'a> Transfer<'a> {
    pub fn of(reading: &Reading<'a>) -> Option<Self> {
        let mut sources = reading.operands();
        let named = reading.value("--target-directory");
        // A lone word with a hole may be both the sources and the destination.
        let lone = sources.first().copied().filter(|only| sources.len() == 1 && only.text.may_leave());
        let destination = named.or(lone).or_else(|| sources.pop()).filter(|it| !it.text.is_surely_empty())?;
        sources.retain(|source| !source.text.is_surely_empty());
        let is_directory = match reading.kind(destination.text) {
            _ if reading.has("--no-target-directory") => Some(false),
            _ if named.is_some() || sources.len() > 1 => Some(true),
            Kind::Directory => Some(true),
            // A file cannot be copied to such a name, so the directory will be there by then.
            _ if destination.text.ends_with('/')
                && sources.iter().all(|it| reading.kind(it.text) != Kind::Directory) =>
            {
                Some(true)
            }
            Kind::Unknown => None,
            _ => Some(false),
        };
        Some(Self { sources, destination, is_directory })
    }

    /// The paths that something of this name may end up at.
    pub fn targets(&self, name: &Text) -> Vec<TextBuf> {
        let name = if name == ".." { Text::new(".") } else { name.trim_start_matches('/') };
        let inside = (self.is_directory != Some(false)).then(|| self.destination.text.join_path(name));
        inside
            .into_iter()
            .chain((self.is_directory != Some(true)).then(|| self.destination.text.into()))
            .collect()
    }

    pub fn word(&self) -> Option<usize> {
        Some(self.destination.word)
    }
}

/// With a suffix, a file that is replaced is kept under another name.
fn back_up(reading: &mut Reading, target: &Text) {
    if let Some(suffix) = reading.value("--suffix").filter(|_| reading.kind(target) != Kind::Missing) {
        reading.apply_to(target.to_owned() + suffix.text, suffix, Purpose::Write);
    }
}

/// Writes `target` as a copy of what a descent takes from `source`.
pub(super) fn mirror(reading: &mut Reading, source: &Text, target: Start, descent: &Descent) {
    let reach = match reading.kind(source) {
        Kind::Directory | Kind::Unknown => {
            Reach::Mirror { source: source.to_owned(), descent: descent.clone() }
        }
        _ => Reach::Itself,
    };
    let fate = reading.replacing(target.path, Some(source));
    reading.with_fate(fate, |it| it.reach(target.path, target.word, Role::Edit, reach));
}

/// Notes for later commands that `target` is a copy of `source`. A link that is not followed stays a
/// link, and its text then leads from the new place.
pub(super) fn note_copy(reading: &mut Reading, source: &Text, target: &Text, links: Links) {
    let view = reading.call.view;
    if links == Links::Never {
        let sources = view.resolve(&reading.directory(), source, Last::Keep);
        let texts = sources.iter().flat_map(|source| view.link_targets(source));
        texts.for_each(|text| reading.change(target, Change::Link(text)));
    }
    if links != Links::Never || !reading.is_link(source) {
        reading.change(target, Change::CopyOf(source.to_owned()));
    }
}

/// Whether `-n` leaves a target as it is.
fn is_spared(reading: &Reading, target: &Text) -> bool {
    reading.last_of(&["--no-clobber", "--force", "--interactive"]) == Some("--no-clobber")
        && reading.kind(target) == Kind::File
}

fn cp(reading: &mut Reading) {
    let Some(transfer) = Transfer::of(reading) else { return };
    let is_recursive = reading.has_any(&["--recursive", "--archive"]);
    let links = match reading.last_of(&["--dereference", "-H", "--no-dereference", "-d", "--archive"]) {
        Some("--dereference") => Links::Always,
        Some("-H") => Links::Root,
        None if !is_recursive => Links::Root,
        // Hard links are made to what the links point to.
        None if reading.has("--link") => Links::Always,
        _ => Links::Never,
    };
    let descent = Descent::new(links);
    let only_links = reading.has("--symbolic-link");
    for source in &transfer.sources {
        if is_recursive && !only_links {
            reading.descend((*source).into(), Role::Read, &descent.clone().with(contents));
        } else {
            let is_read = !only_links && (links != Links::Never || !reading.is_link(source.text));
            reading.file(source.text, Some(source.word), if is_read { Role::Read } else { Role::Metadata });
        }
        let name = if reading.has("--parents") { source.text.to_owned() } else { base(source.text) };
        for path in transfer.targets(&name) {
            if is_spared(reading, &path) {
                continue;
            }
            back_up(reading, &path);
            if is_recursive {
                mirror(reading, source.text, Start { path: &path, word: transfer.word() }, &descent);
            } else {
                let replaces = only_links || reading.has_any(&["--remove-destination", "--link"]);
                let role = if replaces { Role::Remove } else { Role::Edit };
                let fate = reading.replacing(&path, (!only_links).then_some(source.text));
                reading.with_fate(fate, |it| it.file(&path, transfer.word(), role));
            }
            if only_links {
                reading.change(&path, Change::Link(source.text.to_owned()));
            } else {
                note_copy(reading, source.text, &path, links);
            }
        }
    }
}

fn mv(reading: &mut Reading) {
    let Some(transfer) = Transfer::of(reading).filter(|_| !reading.has("--dry-run")) else { return };
    let descent = Descent::new(Links::Never);
    for source in &transfer.sources {
        // Under another name, a file would be out of its rules' sight, so a move counts as a read.
        reading.descend((*source).into(), Role::Read, &descent.clone().with(contents));
        for path in transfer.targets(&base(source.text)) {
            if is_spared(reading, &path) {
                continue;
            }
            back_up(reading, &path);
            if reading.kind(source.text) == Kind::File || reading.is_link(source.text) {
                let fate = reading.replacing(&path, (!reading.is_link(source.text)).then_some(source.text));
                reading.with_fate(fate, |it| it.file(&path, transfer.word(), Role::Remove));
            } else {
                mirror(reading, source.text, Start { path: &path, word: transfer.word() }, &descent);
            }
            note_copy(reading, source.text, &path, Links::Never);
        }
        reading.with_fate(Fate::Moved, |it| remove_tree(it, (*source).into()));
    }
    if reading.has("--exchange") {
        reading.descend(transfer.destination.into(), Role::Read, &descent.with(contents));
    }
}

/// The path of `host:path`, as scp and rsync tell it from a local name.
pub(super) fn remote(operand: &Text) -> Option<&Text> {
    operand.split_once(':').filter(|(host, _)| *host != "" && !host.contains('/')).map(|(_, path)| path)
}

/// Brings a path of another machine to the destination.
pub(super) fn fetch(reading: &mut Reading, transfer: &Transfer, path: &Text, is_recursive: bool) {
    let name =
        if path.ends_with('/') && reading.line.name == "rsync" { TextBuf::default() } else { base(path) };
    for target in transfer.targets(&shape(&name, Text::NAME)) {
        reading.apply_to(&target, transfer.destination, Purpose::Write);
        if is_recursive && reading.kind(&target) != Kind::File {
            reading.apply_to(&target, transfer.destination, Purpose::Inside);
        }
    }
}

fn scp(reading: &mut Reading) {
    let Some(transfer) = Transfer::of(reading) else { return };
    let is_recursive = reading.has("-r");
    let descent = Descent::new(Links::Always);
    let stays_here = remote(transfer.destination.text).is_none();
    for source in &transfer.sources {
        match remote(source.text) {
            Some(path) if stays_here => fetch(reading, &transfer, path, is_recursive),
            Some(_) => {}
            None => {
                let reach =
                    if is_recursive { Reach::Tree(descent.clone().with(contents)) } else { Reach::Itself };
                reading.reach(source.text, Some(source.word), Role::Read, reach);
                for path in transfer.targets(&base(source.text)).iter().filter(|_| stays_here) {
                    mirror(reading, source.text, Start { path, word: transfer.word() }, &descent);
                    note_copy(reading, source.text, path, Links::Always);
                }
            }
        }
    }
}
