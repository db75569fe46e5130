//! find. Each of its actions gets the descent that takes the entries which may reach that action.

mod expression;
mod parse;

use std::ops::Range;
use std::sync::Arc;

use expression::{Action, Query};

use super::names;
use super::reach::{Start, quoted_pattern, starts_or};
use super::xargs::{filled, with_many};
use crate::fs::walk::{Descent, Links, WalkEntry};
use crate::programs::entry::{entry, table};
use crate::programs::{Reading, Role, Run};
use crate::text::{Text, TextBuf, text};

table! {
    "find" => entry("+raw +vouched <text>...", "").then(search).provided(parse::is_understood),
    "gfind" | "bfs" => entry("+raw <text>...", "").then(search),
}

/// Pairs of a start and an action that are told apart. Past this, the starts count as one unknown path.
const PAIRS: usize = 10_000;

fn search(reading: &mut Reading) {
    let parsed = parse::parse(&reading.operands());
    parsed.files.iter().for_each(|(file, purpose)| reading.apply(*file, *purpose));
    let listed = parsed.starts_from.map(|list| reading.names_from(list)).unwrap_or_default();
    let mut starts = starts_or(parsed.starts, ".");
    if parsed.starts_from.is_some() {
        starts = listed.iter().map(Start::implied).collect();
    }
    for start in &starts {
        let is_left_shut = parsed.search.links == Links::Never && reading.is_link(start.path);
        let role = if is_left_shut || *parsed.search.depths.end() == 0 { Role::Metadata } else { Role::List };
        reading.file(start.path, start.word, role);
    }
    let anywhere = Text::PATH;
    if starts.len() * parsed.actions.len() > PAIRS {
        starts = vec![Start::implied(&anywhere)];
    }

    let search = Arc::new(parsed.search);
    let mut output = Some(TextBuf::default());
    for (index, action) in parsed.actions.iter().enumerate() {
        let descent = descent(&search, index);
        let names = |reading: &Reading| -> Vec<TextBuf> {
            starts.iter().flat_map(|start| found(reading, start.path, &search, index, &descent)).collect()
        };
        match action {
            Action::Print(_) if !reading.call.wants_output => output = None,
            Action::Print(format) => {
                let lines: Option<TextBuf> =
                    names(reading).iter().map(|name| printed(format, name)).collect();
                output = output.zip(lines).map(|(before, lines)| before + &lines);
            }
            Action::Delete => starts.iter().for_each(|start| reading.remove_some(*start, &descent)),
            Action::Run { words, in_directory, takes_many } => {
                for name in names(reading) {
                    run(reading, words.clone(), *in_directory, *takes_many, &name);
                }
            }
        }
    }
    reading.meaning.output = output;
}

fn descent(search: &Arc<Query>, action: usize) -> Descent {
    let (links, search) = (search.links, Arc::clone(search));
    Descent::new(links).avoided_by(avoid).with(move |entry| search.admit(entry, action))
}

fn avoid(entry: &WalkEntry) -> String {
    match entry.is_directory() {
        true => format!("-not -path {}", quoted_pattern("", entry.spelled.coded(), "/*")),
        false => format!("-not -name {}", quoted_pattern("", entry.name().coded(), "")),
    }
}

/// What stands for the names that reach an action. Below an unknown start, `-name` still tells their ends.
fn found(reading: &Reading, root: &Text, search: &Query, action: usize, descent: &Descent) -> Vec<TextBuf> {
    let is_known = root.is_known() && reading.directory().is_known();
    match (!is_known).then(|| search.endings(action)).flatten() {
        Some(endings) => endings.iter().map(|ending| text!("{root}{}{ending}", Text::PATH)).collect(),
        None => vec![reading.listed(root, descent)],
    }
}

/// The line that a format of `-printf` gives for a name.
fn printed(format: &Text, name: &Text) -> Option<TextBuf> {
    let values = [
        ("%p", name.to_owned()),
        ("%P", Text::PATH.to_owned()),
        ("%f", names::base(name)),
        ("%h", names::directory(name)),
        ("%s", Text::NUMBER.to_owned()),
        ("%T@", text!("{0}.{0}", Text::NUMBER)),
        ("\\t", "\t".into()),
        ("\\n", "\n".into()),
        ("\\0", "\0".into()),
    ];
    let line = filled(format, &values.map(|(directive, value)| (directive.into(), value)));
    // Without a hole, the line would not stand for any number of lines.
    let is_understood = line.ends_with(['\n', '\0']) && !line.contains(['%', '\\']) && !line.is_known();
    is_understood.then_some(line)
}

fn run(reading: &mut Reading, words: Range<usize>, in_directory: bool, takes_many: bool, name: &Text) {
    let value = [("{}".into(), if in_directory { text!("./{}", names::base(name)) } else { name.into() })];
    let spelled_by = Some(words.clone());
    let words = reading.call.words.get(words).unwrap_or_default().iter().map(|word| filled(word, &value));
    let words = if takes_many { with_many(words.collect()) } else { words.collect() };
    let inner = reading.run(Run::Program { words, spelled_by });
    inner.directory = in_directory.then(|| names::directory(name));
}
