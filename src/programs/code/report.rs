//! From what code does to what its interpreter means.

use std::collections::HashSet;

use super::Code;
use super::machine::{Act, Destination};
use super::value::Origin;
use crate::effects::Fate;
use crate::effects::flow::{Columns, Separator, Sieve};
use crate::programs::{Call, FileUse, Inlet, Outlet, Passage, Reading, Role, describe, mention};
use crate::text::{Text, TextBuf};

pub(super) fn report(reading: &mut Reading, code: &Code, acts: Vec<Act>) {
    let mut seen = HashSet::new();
    // A file that is also read is changed in place.
    let mut emptied = HashSet::new();
    emptied.extend(
        acts.iter().filter_map(|act| if let Act::Empty(path) = act { Some(path.clone()) } else { None }),
    );
    acts.iter().for_each(|act| {
        if let Act::Use(path, Role::Read) = act {
            emptied.remove(path);
        }
    });
    for act in acts.into_iter().filter(|act| seen.insert(format!("{act:?}"))) {
        match act {
            Act::Use(path, Role::Edit) if emptied.contains(&path) => {
                reading.with_fate(Fate::Overwritten, |it| it.file(&path, code.word, Role::Edit));
            }
            Act::Empty(_) => {}
            Act::Use(path, role) => {
                reading.file(&path, code.word, role);
                if role == Role::Read {
                    reading.flow(Inlet::Path(path), Outlet::Nowhere);
                }
            }
            Act::Change(path, change) => reading.change(path, change),
            Act::Mention { text, directory, may_edit } => {
                mentioned(reading, code, &text, &directory, may_edit)
            }
            Act::Like(words) => like(reading, code, &words),
            Act::Load { path, is_module } => super::start::load(reading, code, &path, is_module),
            Act::Run(run, directory) => {
                let inner = reading.run(run);
                inner.directory = Some(directory).filter(|directory| !directory.is_surely_empty());
                inner.from_disk = code.is_on_disk;
            }
            Act::Flow(origin, destination) => flow(reading, code, origin, destination),
        }
    }
}

/// A function that nothing is known of uses a single value, as a program would. What it does with a whole file is
/// out of sight, which in a script is no definite finding.
fn flow(reading: &mut Reading, code: &Code, origin: Origin, destination: Destination) {
    let is_whole = matches!(origin, Origin::File(_) | Origin::Input);
    let outlet = match destination {
        Destination::Unknown if is_whole && !code.is_on_disk => Outlet::Unknown,
        Destination::Unknown | Destination::Nowhere => Outlet::Nowhere,
        Destination::Output => Outlet::Output,
        Destination::Network => Outlet::Network,
        Destination::File(path) => Outlet::File(path),
        Destination::Environment => Outlet::Environment,
    };
    let words = &reading.call.words;
    let (inlets, part) = match origin {
        Origin::Literal(_) => return,
        Origin::File(path) => (vec![Inlet::Path(path)], None),
        Origin::Setting(path, name) => (vec![Inlet::Path(path)], Some(Sieve::Setting(name.coded().into()))),
        Origin::Names(path) => {
            let names =
                Columns { separator: Separator::Character('='), kept: vec![(1, 1)], keeps_undivided: true };
            (vec![Inlet::Path(path)], Some(Sieve::Columns(names.into())))
        }
        Origin::Variable(name) => (vec![Inlet::Variable(name)], None),
        Origin::Environment => (vec![Inlet::Environment], None),
        Origin::Input => (vec![Inlet::Input], None),
        Origin::Shell => {
            let open = (1..words.len()).filter(|word| !words[*word].is_known()).map(Inlet::Word);
            (open.chain(code.is_input.then_some(Inlet::Input)).collect(), None)
        }
    };
    let sieves: Vec<_> =
        part.into_iter().chain((outlet != Outlet::Environment).then_some(Sieve::Scramble)).collect();
    reading.flow_through(inlets, &sieves, &[outlet]);
}

/// In a script, a bare word is too often something else.
fn mentioned(reading: &mut Reading, code: &Code, text: &Text, directory: &Text, may_edit: bool) {
    let is_command = !code.is_on_disk && mention::starts_like_command(text);
    let words = if is_command { mention::words_of(text).collect() } else { vec![text] };
    for path in words.into_iter().flat_map(|word| mention::paths(reading, word)).collect::<Vec<_>>() {
        if !code.is_on_disk || path.contains(['/', '.']) || path.first_listing().is_some() {
            reading.file(directory.join_path(&path), code.word, Role::Mention { may_edit });
        }
    }
}

/// Takes over what a command would do to files, without running it.
fn like(reading: &mut Reading, code: &Code, words: &[TextBuf]) {
    let directory = reading.directory();
    let meaning = describe(&Call { words, directory: &directory, wants_output: false, ..*reading.call });
    let first = reading.meaning.files.len();
    let read = meaning.files.iter().filter(|file| file.role == Role::Read);
    reading.flow_through(read.map(|file| Inlet::Path(file.path.clone())), &[], &[Outlet::Nowhere]);
    reading.meaning.passages.extend(meaning.passages.into_iter().filter_map(|passage| match passage.from {
        Inlet::File(index) => Some(Passage { from: Inlet::File(first + index), ..passage }),
        Inlet::Path(_) => Some(passage),
        _ => None,
    }));
    reading.meaning.files.extend(meaning.files.into_iter().map(|file| FileUse { word: code.word, ..file }));
    reading.meaning.changes.extend(meaning.changes);
}
