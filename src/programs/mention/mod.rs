//! Paths that a word or some inline code may mean. Prose that names a path means none.

mod code;
mod constants;
mod literals;

pub(super) use code::{in_code, in_script, writes};

use super::line::Argument;
use super::{Reading, Role, find};
use crate::fs::Kind;
use crate::text::{Text, TextBuf};

/// No path is longer.
const PATH_BYTES: usize = 4096;
/// What joins a path to other text in one word: `key=PATH`, `@PATH`, `PATH:12`, `PATH,PATH`.
const JOINERS: [char; 4] = ['=', '@', ':', ','];

/// Notices the paths that an argument may hold.
pub(super) fn in_word(reading: &mut Reading, argument: Argument, may_edit: bool) {
    if is_left_out(reading.call.words, argument.word) {
        return;
    }
    let text = match argument.text.strip_prefix('-') {
        // An option of a script, which nothing has parsed.
        Some(option) if !argument.text.starts_with("--") && !option.contains('=') => option
            .coded()
            .get(1..)
            .map(Text::new)
            .filter(|value| value.contains(['/', '.']))
            .unwrap_or_default(),
        Some(option) => option.split_once('=').map_or(Text::EMPTY, |(_, value)| value),
        None => argument.text,
    };
    in_text(reading, text, Some(argument.word), may_edit);
}

/// Whether a word is the value of an option such as `--exclude` or `--ignore-dirs`, which name what is not used.
fn is_left_out(words: &[TextBuf], at: usize) -> bool {
    let attached =
        words.get(at).and_then(|word| word.strip_prefix("--")?.split_once('=')).map(|(name, _)| name);
    let Some(option) = attached.or_else(|| words.get(at.checked_sub(1)?)?.strip_prefix("--")) else {
        return false;
    };
    let (verb, what) = option.split_once('-').unwrap_or((option, Text::EMPTY));
    verb.is_one_of(&["exclude", "ignore", "skip"])
        && what.is_one_of(&["", "dir", "dirs", "files", "paths", "glob", "pattern", "patterns"])
}

/// Notices the paths among the words of a command that is run out of sight.
pub(super) fn in_command(reading: &mut Reading, command: &Text, word: Option<usize>, may_edit: bool) {
    words_of(command).for_each(|text| in_text(reading, text, word, may_edit));
}

/// The words of a command, and the values of its options.
pub(super) fn words_of(command: &Text) -> impl Iterator<Item = &Text> {
    let words = command.split(|c: char| c.is_whitespace() || ";&|<>()`'\"".contains(c));
    words.map(|word| if word.starts_with('-') { word.split_once('=').unwrap_or_default().1 } else { word })
}

/// Whether text starts with the name of a program and goes on.
pub(super) fn starts_like_command(text: &Text) -> bool {
    let first = text.split_once(' ').map(|(first, _)| first.base_name().coded());
    first.is_some_and(|first| matches!(first, "cd" | "source") || find(first).is_some())
}

fn in_text(reading: &mut Reading, text: &Text, word: Option<usize>, may_edit: bool) {
    for path in paths(reading, text) {
        reading.file(&path, word, Role::Mention { may_edit });
    }
}

/// The paths that a word may be, or hold.
pub(super) fn paths(reading: &Reading, text: &Text) -> Vec<TextBuf> {
    let text = text.strip_prefix("file://").unwrap_or(text);
    if text.size() > PATH_BYTES || text.contains('\n') || text.contains("://") && !text.contains("file://") {
        return Vec::new();
    }
    let mut paths = Vec::from_iter(path(reading, text));
    if text.replace("/@", "/").contains(JOINERS) && !text.contains(char::is_whitespace) {
        let value = text.split_once('=').map_or(text, |(_, value)| value);
        // `test:secret` is a name of its own, so a bare piece counts only as the whole of a value.
        let pieces = value
            .split(JOINERS)
            .filter(|piece| piece.contains(['/', '.']) || *piece == value.trim_start_matches('@'));
        paths.extend(pieces.filter_map(|piece| path(reading, piece)));
    }
    paths
}

/// The path that some text may be as a whole.
fn path(reading: &Reading, text: &Text) -> Option<TextBuf> {
    // `.` and `/` name no file, and a value that is all unknown is no more a path than any other word.
    if !text.contains(char::is_alphanumeric) && text.first_listing().is_none() {
        return None;
    }
    let home = || ["~/", "$HOME/", "${HOME}/"].into_iter().find_map(|start| text.strip_prefix(start));
    let mut path = match home().and_then(|rest| Some(reading.variable("HOME")?.join_path(rest))) {
        Some(path) => path,
        None => text.to_owned(),
    };
    if path
        .split_once('*')
        .is_some_and(|(start, _)| start.contains('/') && start.contains(char::is_alphanumeric))
    {
        path = path.replace("**", "*").replace('*', Text::NAME);
    }

    let is_plain = !path.contains(is_odd);
    (is_plain || path.is_known() && may_exist(reading, &path)).then_some(path)
}

/// Whether a character is more usual in other text than in paths.
fn is_odd(c: char) -> bool {
    c.is_whitespace() || JOINERS.contains(&c) || "*?|\\\"'`;<>{}()^$".contains(c)
}

/// Without a disk, text that starts like a path has to do.
fn may_exist(reading: &Reading, path: &Text) -> bool {
    match reading.kind(path) {
        Kind::Missing => false,
        Kind::Unknown => {
            let start = path.before(' ');
            start.contains('/') && !start.contains(is_odd)
        }
        _ => true,
    }
}

#[cfg(test)]
mod tests {
    use crate::programs::testing::{Bench, check};

    #[test]
    fn any_argument_of_an_unknown_program_may_be_a_path() {
        check(&[
            ("tool run --config=a -v -Ib/c -- d", "mention a, mention b/c, mention run, mention d"),
            (
                "tool key=a @b c.py::test d/e,f.g",
                "mention a, mention b, mention c.py, mention d/e, mention f.g",
            ),
            ("tool file:///a https://example.com/.env", "mention /a"),
            ("tool '~/a' 'b/*.c' '.*' . /", "mention /home/dev/a, mention b/….c"),
            ("tool … …/… a/…", "mention a/…"),
            ("python s.py --in=a -x -ob/c", "read s.py, mention a, mention b/c"),
        ]);
    }

    #[test]
    fn text_with_spaces_is_a_path_only_if_it_exists() {
        let tree = tempfile::tempdir().unwrap();
        std::fs::write(tree.path().join("my notes"), "").unwrap();
        Bench::on_disk(tree.path())
            .check(&[("tool 'my notes' 'never commit .env' 'a/b is gone'", "mention my notes")]);
    }
}
