//! The lines of `git status`, `git diff` and `git grep`, from which names are cut.

use std::collections::HashSet;
use std::sync::{Arc, LazyLock};

use super::tracked::{Pick, is_ignored, may_be_tracked, may_be_untracked, picks, top};
use crate::fs::git::Checkout;
use crate::fs::walk::WalkEntry;
use crate::programs::Reading;
use crate::programs::walkers::has_only;
use crate::text::{Text, TextBuf, text};

/// The letters before a name that git knows, and before one that it does not know yet.
const CHANGED: [&str; 8] = [" M", "M ", "MM", "A ", "AM", " D", "UU", "R "];
const NEW: [&str; 2] = ["??", "A "];

/// In its short form it prints two letters and a name. Each common pair gets a line, so that filters can pick.
pub(super) fn status(reading: &mut Reading) {
    super::paths::name_pathspecs(reading);
    if !reading.call.wants_output || !has_only(reading, &["--short", "--porcelain", "--untracked-files"]) {
        return;
    }
    // Names in the porcelain form start at the top.
    let top = top(reading);
    let is_short = match reading.has("--porcelain") {
        true => {
            reading.value("--porcelain").is_none_or(|it| it.text.ends_with('1')) && top == reading.directory()
        }
        false => reading.has("--short"),
    };
    if !is_short {
        return;
    }
    let (checkout, operands) = (reading.call.view.disk.checkout(top.as_path()), reading.operands());
    let staged = LazyLock::new(move || checkout.and_then(staged));
    let is_staged =
        move |entry: &WalkEntry| staged.as_ref().is_none_or(|paths| paths.contains(entry.real.coded()));
    let changed = picks(reading, &operands, Some(":/"), move |it| {
        may_be_tracked(it) && (!it.is_clean() || is_staged(it))
    });
    let new = picks(reading, &operands, Some(":/"), |it| may_be_untracked(it) && !is_ignored(it));
    let lines = |picks: &[Pick], pairs: &[&str]| -> TextBuf {
        let line = |pair: &str, name: &Text| match pair {
            "R " => text!("{pair} {name} -> {name}\n"),
            _ => text!("{pair} {name}\n"),
        };
        let names = picks.iter().map(|pick| reading.listed(&pick.root, &pick.descent));
        names.flat_map(|name| pairs.iter().map(move |pair| line(pair, &name))).collect()
    };
    reading.meaning.output = Some(lines(&changed, &CHANGED) + lines(&new, &NEW));
}

/// The real paths whose version in the index is not that of the last commit.
fn staged(checkout: Arc<Checkout>) -> Option<HashSet<String>> {
    let history = checkout.history()?;
    let head = history.head()??;
    let entries = checkout.index()?.below("".into());
    let differing = entries.filter(|entry| history.version(head, entry.name) != Some(Some(entry.version())));
    Some(differing.map(|entry| checkout.path_of(entry.name).to_string_lossy().into_owned()).collect())
}

/// Puts the status or the counts of a diff before each name that it prints. A renamed file has two names.
pub(super) fn add_columns(reading: &mut Reading) {
    let lines: fn(&Text) -> TextBuf = match reading.last_of(&["--name-only", "--name-status", "--numstat"]) {
        Some("--name-status") => {
            |name| text!("{0}\t{name}\nR{1}\t{name}\t{name}\n", Text::LETTERS, Text::NUMBER)
        }
        Some("--numstat") => |name| text!("{0}\t{0}\t{name}\n", Text::NUMBER),
        _ => return,
    };
    reading.meaning.output = reading.meaning.output.take().map(|names| names.lines().map(lines).collect());
}

/// `NAME:NUMBER:TEXT`, or a count.
pub(super) fn matches(reading: &Reading, picks: &[Pick]) -> Option<TextBuf> {
    let plain = "-e -I --ignore-case --line-number --word-regexp --extended-regexp --fixed-strings --perl-regexp \
        --count --untracked --only-matching";
    let end = match (reading.has("--count"), reading.has("--line-number")) {
        (true, _) => Text::NUMBER.line(),
        (_, true) => text!("{}:{}\n", Text::NUMBER, Text::ANY),
        _ => Text::ANY.line(),
    };
    let lines = picks.iter().map(|pick| text!("{}:{end}", reading.listed(&pick.root, &pick.descent)));
    has_only(reading, &plain.split(' ').collect::<Vec<_>>()).then(|| lines.collect())
}
