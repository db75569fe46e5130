//! Where a program lets its files, its input and its words go.
//!
//! [`conduct`] says that for most programs in a word. One that it does not list prints the files that its entry
//! reads, and anything else that it is handed goes out of sight.

mod conduct;
mod credentials;
mod environment;
mod filters;
mod search;
mod transfers;

use std::collections::{HashMap, HashSet};

use self::conduct::Conduct;
pub(super) use self::search::sought;
use super::entry::Purpose;
use super::{Reading, Role};
use crate::effects::flow::Sieve;
use crate::text::{Text, TextBuf};

/// An option whose name holds one of these hands a file over as the program's settings or key.
const SETTINGS: [&str; 13] = [
    "env",
    "key",
    "config",
    "cert",
    "identity",
    "pass",
    "secret",
    "credential",
    "netrc",
    "cookie",
    "var-file",
    "ignore",
    "exclude",
];

/// Something that a program takes in.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) enum Inlet {
    /// One of the meaning's files, as an index.
    File(usize),
    /// A file by its path, which need not be among those.
    Path(TextBuf),
    Input,
    /// A word of the call, as an index.
    Word(usize),
    /// The value of a variable in its environment.
    Variable(TextBuf),
    /// All of those variables, as lines `NAME=value`.
    Environment,
    /// What it fetches from its own store; `false` if that only may be a secret.
    Credentials(bool),
}

/// Where a program puts it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Outlet {
    /// It is only used, counted or hashed.
    Nowhere,
    Output,
    Errors,
    File(TextBuf),
    /// The path becomes a copy of the file or directory.
    Copy(TextBuf),
    Network,
    Commit,
    /// Code that is out of sight.
    Unknown,
    /// Its own environment and that of the commands that it runs, as settings.
    Environment,
    /// The words of the commands that it runs.
    Arguments,
}

#[derive(Debug, Clone)]
pub(crate) struct Passage {
    pub from: Inlet,
    pub sieves: Vec<Sieve>,
    pub to: Outlet,
}

impl Passage {
    /// Whether it makes the output out of a file or the input.
    pub fn passes_lines(&self) -> bool {
        matches!(self.from, Inlet::File(_) | Inlet::Input) && self.to == Outlet::Output
    }
}

impl Reading<'_> {
    /// Says that something may come out, in any form. For a path or the input, what an entry says takes the
    /// place of what would be assumed.
    pub(in crate::programs) fn flow(&mut self, from: Inlet, to: Outlet) {
        self.flow_through([from], &[Sieve::Scramble], &[to]);
    }

    pub(in crate::programs) fn flow_through(
        &mut self,
        inlets: impl IntoIterator<Item = Inlet>,
        sieves: &[Sieve],
        outlets: &[Outlet],
    ) {
        for from in inlets {
            let passage =
                |to: &Outlet| Passage { from: from.clone(), sieves: sieves.to_vec(), to: to.clone() };
            self.meaning.passages.extend(outlets.iter().map(passage));
        }
    }
}

/// What a call is handed, and where it writes.
struct Handed {
    /// The files that it reads, other than its settings and keys.
    files: Vec<Inlet>,
    /// Those that it may read.
    mentions: Vec<Inlet>,
    /// Standard input, unless the entry has said where that goes.
    input: Option<Inlet>,
    /// The files that it writes.
    written: Vec<Outlet>,
}

impl Handed {
    fn of(reading: &Reading) -> Self {
        let stated: HashSet<_> = reading.meaning.passages.iter().map(|passage| &passage.from).collect();
        let settings = settings_words(reading);
        let input = Some(Inlet::Input).filter(|input| !stated.contains(input));
        let mut handed = Self { files: Vec::new(), mentions: Vec::new(), input, written: Vec::new() };
        for (index, file) in reading.meaning.files.iter().enumerate() {
            let is_accounted_for = || {
                file.word.is_some_and(|word| settings.contains_key(&word))
                    || !stated.is_empty() && stated.contains(&Inlet::Path(file.path.clone()))
            };
            match file.role {
                Role::Read if !is_accounted_for() => handed.files.push(Inlet::File(index)),
                Role::Mention { .. } if !is_accounted_for() => handed.mentions.push(Inlet::File(index)),
                Role::Edit => handed.written.push(Outlet::File(file.path.clone())),
                _ => {}
            }
        }
        handed
    }

    /// What a filter goes through: its files, or else its input.
    fn data(&self, reading: &Reading) -> Vec<Inlet> {
        let reads_input =
            self.files.is_empty() || reading.line.operands.iter().any(|operand| operand.text == "-");
        let input = self.input.iter().filter(|_| reads_input);
        self.files.iter().chain(&self.mentions).chain(input).cloned().collect()
    }

    /// Where a filter puts it: the files that it writes, or else its output.
    fn results(&self) -> Vec<Outlet> {
        if self.written.is_empty() { vec![Outlet::Output] } else { self.written.clone() }
    }
}

/// The words that name settings or keys, each with its option. Of a program without an entry, none does.
fn settings_words<'r>(reading: &'r Reading) -> HashMap<usize, &'r str> {
    let options = reading.line.options.iter().filter(|option| {
        let name = option.name.to_ascii_lowercase();
        SETTINGS.iter().any(|part| name.contains(part))
    });
    let values = options.filter_map(|option| Some((option.value?, &*option.name)));
    values
        .filter(|(value, _)| value.purpose != Purpose::Mention)
        .map(|(value, name)| (value.word, name))
        .collect()
}

/// The words that may come from a secret: those that are not known.
fn open_words(reading: &Reading) -> impl Iterator<Item = Inlet> + use<> {
    let files: HashSet<_> = reading.meaning.files.iter().filter_map(|file| file.word).collect();
    let words = reading.call.words.iter().enumerate().skip(1);
    let open = words.filter(|(at, word)| !word.is_known() && !files.contains(at));
    open.map(|(at, _)| Inlet::Word(at)).collect::<Vec<_>>().into_iter()
}

/// Adds the passages that the entry has not stated itself.
pub(super) fn trace(reading: &mut Reading) {
    let handed = Handed::of(reading);
    let runs_another = !reading.meaning.inner.is_empty();
    match conduct::of(&reading.line.name) {
        Some(Conduct::Passes) => reading.flow_through(handed.data(reading), &[], &handed.results()),
        Some(Conduct::Rewrites) => rewrite(reading, &handed),
        Some(Conduct::Echoes) => reading.flow_through(
            open_words(reading).chain(handed.files),
            &[Sieve::Scramble],
            &[Outlet::Output],
        ),
        Some(Conduct::Reduces | Conduct::Uses) => {}
        Some(Conduct::Sends) => transfers::send(reading, &handed, Outlet::Network),
        Some(Conduct::Own(trace)) => trace(reading, &handed),
        None => {
            let is_login =
                |name: &str| name.ends_with("-stdin") || matches!(name, "--with-token" | "--with-api-key");
            let takes_login = reading.line.options.iter().any(|option| is_login(&option.name));
            let input =
                handed.input.iter().filter(|_| !runs_another && !takes_login && handed.files.is_empty());
            reading.flow_through(handed.mentions.iter().chain(input).cloned(), &[], &[Outlet::Unknown]);
            reading.flow_through(
                open_words(reading).filter(|_| !runs_another),
                &[Sieve::Bulk],
                &[Outlet::Unknown],
            );
            reading.flow_through(handed.files.clone(), &[Sieve::Scramble], &handed.results());
        }
    }
    environment::load(reading);
    credentials::print(reading);
    name_in_errors(reading);
}

fn rewrite(reading: &mut Reading, handed: &Handed) {
    let inlets = handed.data(reading).into_iter().chain(open_words(reading));
    reading.flow_through(inlets, &[Sieve::Scramble], &handed.results());
}

/// A complaint about a missing program or file spells out its name.
fn name_in_errors(reading: &mut Reading) {
    let is_open = |word: &usize| reading.call.words.get(*word).is_some_and(|word| !word.is_known());
    let files = reading.meaning.files.iter().filter(|file| !matches!(file.role, Role::Mention { .. }));
    let words: Vec<_> =
        files.filter_map(|file| file.word).chain([0]).filter(is_open).map(Inlet::Word).collect();
    reading.flow_through(words, &[Sieve::Credential], &[Outlet::Errors]);
    let lists = ["--files-from", "--files0-from"].map(|option| reading.values(option)).concat();
    let lists: Vec<_> = lists.iter().map(|list| Inlet::Path(list.text.to_owned())).collect();
    reading.flow_through(lists, &[Sieve::Credential], &[Outlet::Errors]);
}

/// The first operand, which many programs take for a subcommand.
fn verb<'a>(reading: &Reading<'a>) -> &'a str {
    reading.line.operands.first().map(|operand| operand.text).and_then(Text::known).unwrap_or_default()
}
