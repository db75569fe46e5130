//! The uses of git that are vouched for, where the operands decide.

use crate::fs::Kind;
use crate::programs::Reading;
use crate::programs::vouch::Conduct;
use crate::text::Text;

/// Options that make `git branch` and `git tag` take their operands for patterns or commits.
const LISTING: [&str; 7] =
    ["--list", "--contains", "--no-contains", "--merged", "--no-merged", "--points-at", "-n"];

/// Most settings can name a program, or a file of more settings.
pub(super) fn settings_are_harmless(reading: &Reading) -> bool {
    let settings = reading.line.options.iter().filter(|option| option.global && option.name == "-c");
    settings.filter_map(|option| option.value).all(|setting| {
        let (key, value) = setting.text.split_once('=').unwrap_or((setting.text, Text::EMPTY));
        let key = key.to_ascii_lowercase();
        key.starts_with("color.")
            || key.starts_with("advice.")
            || key.is_one_of(&["core.quotepath", "user.name", "user.email"])
            || key.is_one_of(&["core.pager", "core.editor"]) && value.is_one_of(&["", "cat", "true"])
    })
}

pub(super) fn reflog(reading: &Reading) -> bool {
    let is_verb = |word: &Text| !word.is_known() || word.is_one_of(&["expire", "delete", "drop", "write"]);
    !reading.line.operands.iter().any(|operand| is_verb(operand.text))
}

/// Its options end at the first operand: `git config a.b --get` sets a value.
pub(super) fn config(reading: &Reading) -> bool {
    let Some(first) = reading.line.operands.first() else { return reading.has("--list") };
    let is_ordered = reading.line.options.iter().all(|option| option.words.start < first.word);
    let is_one_key = reading.line.operands.len() == 1 && first.text.is_known() && first.text.contains('.');
    first.text.is_one_of(&["get", "list"]) || is_ordered && (reading.has("--get") || is_one_key)
}

fn listing(reading: &Reading, changing: &[&str]) -> Option<Conduct> {
    let lists = reading.line.operands.is_empty() || reading.has_any(&LISTING);
    Some(if lists && !reading.has_any(changing) { Conduct::Git } else { Conduct::Stages })
}

pub(super) fn branch(reading: &Reading) -> Option<Conduct> {
    listing(reading, &["--delete", "--move", "--copy", "--set-upstream-to", "--unset-upstream"])
}

pub(super) fn tag(reading: &Reading) -> Option<Conduct> {
    listing(reading, &["--annotate", "--message", "--file"])
}

pub(super) fn stash(reading: &Reading) -> Option<Conduct> {
    let next = reading.call.words.get(reading.line.subcommand.last()? + 1);
    match next.filter(|word| !word.starts_with('-')).map_or(Some("push"), |verb| verb.known())? {
        "list" | "show" => Some(Conduct::Git),
        "push" | "save" | "pop" | "apply" if !reading.has("--patch") => Some(Conduct::Stages),
        _ => None,
    }
}

/// Given a path or a pattern in place of a branch, it throws changes away.
pub(super) fn checks_out_a_branch(reading: &Reading) -> bool {
    let is_ref = |word: &Text| {
        let is_plain = word.consists_of(|c| c.is_alphanumeric() || "_-./~^@".contains(c));
        is_plain
            && !word.starts_with(['.', '/'])
            && (reading.has("-b") || reading.kind(word) == Kind::Missing)
    };
    let operands = &reading.line.operands;
    reading.line.separator.is_none() && operands.len() <= 1 && operands.iter().all(|it| is_ref(it.text))
}

/// A URL or a path leads to a repository that the settings do not name, and `+` overwrites a branch.
pub(super) fn names_a_remote(reading: &Reading) -> bool {
    let [remote, refs @ ..] = &reading.line.operands[..] else { return true };
    let is_name = remote.text.consists_of(|c| c.is_ascii_alphanumeric() || c == '_' || c == '-');
    // Pruning by such a pattern removes local branches.
    let is_mild = |it: &Text| !(it.starts_with('+') || it.contains(':') && it.contains('*'));
    is_name && reading.kind(remote.text) == Kind::Missing && refs.iter().all(|it| is_mild(it.text))
}

/// `--cached` shares its name with the options that only check.
pub(super) fn only_checks(reading: &Reading) -> bool {
    reading.has("--check") && !reading.call.words.iter().any(|word| word == "--cached")
}

pub(super) fn is_dry_run(reading: &Reading) -> bool {
    reading.has("--dry-run")
}
