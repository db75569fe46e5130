//! Programs that copy, pack, commit, send or encrypt what they are handed.

use std::collections::HashMap;

use super::environment::print_remotely;
use super::{Handed, Inlet, Outlet, open_words};
use crate::effects::flow::Sieve;
use crate::fs::Change;
use crate::programs::{Reach, Reading, Role};
use crate::text::Text;

/// The options of curl and wget that make a request's body.
const BODIES: [&str; 12] = [
    "--data",
    "--data-binary",
    "--data-raw",
    "--data-urlencode",
    "--json",
    "--form",
    "--form-string",
    "--upload-file",
    "--post-data",
    "--post-file",
    "--body-data",
    "--body-file",
];
/// The options whose text is stored for others to read.
const MESSAGES: [&str; 8] =
    ["--message", "--body", "--title", "--notes", "--description", "--field", "--raw-field", "--desc"];

pub(super) fn send(reading: &mut Reading, handed: &Handed, to: Outlet) {
    let inlets = handed.files.iter().chain(&handed.mentions).chain(&handed.input).cloned();
    reading.flow_through(inlets, &[], &[to]);
}

/// One token in an address, a header or a remote command is used. A whole file of settings there is sent.
pub(super) fn smuggle(reading: &mut Reading) {
    reading.flow_through(open_words(reading), &[Sieve::Bulk], &[Outlet::Network]);
}

/// The words that hold the values of these options.
fn values(reading: &Reading, names: &[&str]) -> Vec<usize> {
    let options = reading.line.options.iter().filter(|option| names.contains(&&*option.name));
    options.filter_map(|option| Some(option.value?.word)).collect()
}

/// The files that operands name, or options other than those that take settings and keys.
fn files_of(reading: &Reading, handed: &Handed, is_wanted: impl Fn(Option<usize>) -> bool) -> Vec<Inlet> {
    let is_wanted =
        |inlet: &&Inlet| matches!(inlet, Inlet::File(at) if is_wanted(reading.meaning.files[*at].word));
    handed.files.iter().filter(is_wanted).cloned().collect()
}

fn operand_files(reading: &Reading, handed: &Handed) -> Vec<Inlet> {
    let options: Vec<_> = reading.line.options.iter().filter_map(|option| Some(option.value?.word)).collect();
    files_of(reading, handed, |word| word.is_none_or(|word| !options.contains(&word)))
}

pub(super) fn copy(reading: &mut Reading, handed: &Handed) {
    let mut targets: HashMap<&Text, Vec<Outlet>> = HashMap::new();
    let copied = reading.meaning.changes.iter().filter_map(|(target, change)| match change {
        Change::CopyOf(source) => Some((&**source, target)),
        _ => None,
    });
    let mirrored = reading.meaning.files.iter().filter_map(|file| match &file.reach {
        Reach::Mirror { source, .. } => Some((&**source, &file.path)),
        _ => None,
    });
    copied
        .chain(mirrored)
        .for_each(|(source, target)| targets.entry(source).or_default().push(Outlet::Copy(target.clone())));
    // A hard link and a filtered copy are noted only as the files that they make.
    let made = reading.meaning.files.iter().filter(|file| matches!(file.role, Role::Edit | Role::Remove));
    let mut otherwise: Vec<_> = made.take(1).map(|file| Outlet::Copy(file.path.clone())).collect();
    if reading.line.operands.last().is_some_and(|last| last.text.before('/').may_hold(':'))
        && matches!(&*reading.line.name, "scp" | "rsync")
    {
        (targets, otherwise) = (HashMap::new(), vec![Outlet::Network]);
    }
    let outlets = |inlet: Inlet| match inlet {
        Inlet::File(at) => {
            Some((inlet, targets.get(&*reading.meaning.files[at].path).unwrap_or(&otherwise).clone()))
        }
        _ => None,
    };
    let passages: Vec<_> = operand_files(reading, handed).into_iter().filter_map(outlets).collect();
    passages.into_iter().for_each(|(inlet, outlets)| reading.flow_through([inlet], &[], &outlets));
}

/// An archiver. Listing an archive shows none of it.
pub(super) fn pack(reading: &mut Reading, handed: &Handed) {
    if !reading.has_any(&["--list", "--diff", "--show-files"]) {
        reading.flow_through(handed.data(reading), &[Sieve::Scramble], &handed.results());
    }
}

pub(super) fn commit(reading: &mut Reading, handed: &Handed) {
    let only_hashes = reading.line.name == "git hash-object" && !reading.has("-w");
    if !only_hashes && !reading.has_any(&["--dry-run", "--intent-to-add"]) {
        reading.flow_through(values(reading, &MESSAGES).into_iter().map(Inlet::Word), &[], &[Outlet::Commit]);
        send(reading, handed, Outlet::Commit);
    }
}

/// The client of a forge: its files and messages are published, unless they set a variable.
pub(super) fn publish(reading: &mut Reading, handed: &Handed) {
    if !reading.call.words.iter().take(2).any(|word| word.is_one_of(&["auth", "variable"])) {
        reading.flow_through(
            values(reading, &MESSAGES).into_iter().map(Inlet::Word),
            &[],
            &[Outlet::Network],
        );
        send(reading, handed, Outlet::Network);
    }
}

/// A header, a login or a key is used. A body is sent, and a trace prints all of them.
pub(super) fn request(reading: &mut Reading, handed: &Handed) {
    let bodies = values(reading, &BODIES);
    let used = values(reading, &["--header", "--proxy-header"]);
    let local = reading.line.operands.iter().filter(|url| url.text.to_ascii_lowercase().starts_with("file:"));
    let local: Vec<_> = local.map(|url| url.word).collect();
    let sent = files_of(reading, handed, |word| {
        word.is_none_or(|word| !used.contains(&word) && !local.contains(&word))
    });
    let from_input =
        |word: &usize| reading.call.words[*word].ends_with('-') || reading.call.words[*word] == ".";
    let sends_input = bodies.iter().any(from_input) || !matches!(&*reading.line.name, "curl" | "wget");
    let inlets = sent.into_iter().chain(bodies.iter().copied().map(Inlet::Word));
    reading.flow_through(inlets.chain(handed.input.clone().filter(|_| sends_input)), &[], &[Outlet::Network]);
    let fetched = files_of(reading, handed, |word| word.is_some_and(|word| local.contains(&word)));
    reading.flow_through(fetched, &[], &handed.results());
    smuggle(reading);
    if reading.has_any(&["--verbose", "--trace", "--trace-ascii", "--debug"]) {
        reading.flow_through(open_words(reading), &[Sieve::Scramble], &[Outlet::Errors]);
    }
}

pub(super) fn remote_shell(reading: &mut Reading, handed: &Handed) {
    reading.flow_through(handed.input.clone(), &[], &[Outlet::Network]);
    smuggle(reading);
    print_remotely(reading);
}

/// What is encrypted, signed or only inspected stays unseen. Anything else may come out in the clear.
pub(super) fn cipher(reading: &mut Reading, handed: &Handed) {
    let has = |words: &[&str]| reading.call.words.iter().any(|word| word.is_one_of(words));
    let hides = match reading.line.name.strip_prefix("openssl ") {
        Some("rsa" | "ec" | "dsa" | "pkey") => {
            has(&["-pubout", "-RSAPublicKey_out"]) || has(&["-noout"]) && !has(&["-text"])
        }
        Some("enc") => has(&["-k", "-K", "-pass", "-kfile", "-pbkdf2"]) && !has(&["-d", "-none"]),
        Some(command) => !matches!(command, "base64" | "pkcs8" | "pkcs12" | "asn1parse" | "s_client"),
        None if reading.line.name == "age" => !has(&["-d", "--decrypt"]),
        None => has(&[
            "-e",
            "--encrypt",
            "encrypt",
            "-c",
            "--symmetric",
            "--import",
            "--verify",
            "-b",
            "--detach-sign",
        ]),
    };
    if !hides {
        reading.flow_through(handed.data(reading), &[Sieve::Scramble], &handed.results());
    }
}
