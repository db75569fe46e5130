//! Marks: characters that stand in a string for text that is known only at run time.
//!
//! `out/run-$RANDOM.log` is the string `out/run-`, [`NUMBER`], `.log`. A partly known value thus keeps
//! its prefix and suffix through every string operation, and through a nested shell's parser.
//! Marks are noncharacters and private code points; a request that holds one itself is unresolved.
//!
//! In a program's output, a line with a mark stands for any number of such lines, or none.

use std::borrow::Cow;

/// Any text, even none.
pub(super) const ANY: char = '\u{FDD0}';
/// Any text, even none, that stays one word: a path, or a variable of the user's environment.
pub(super) const PATH: char = '\u{FDD1}';
/// One word without a slash.
pub(super) const NAME: char = '\u{FDD2}';
/// Letters, digits, `_` and `-`.
pub(super) const LETTERS: char = '\u{FDD3}';
/// Hexadecimal digits and `-`: a hash or a UUID.
pub(super) const HEX: char = '\u{FDD4}';
/// Digits and `-`.
pub(super) const NUMBER: char = '\u{FDD5}';

const FIRST_LISTED: u32 = 0x10_F000;
const LISTINGS: usize = 1_000;

/// The part of a listed file's name that a mark stands for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum NamePart {
    Whole,
    Directory,
    Base,
}

/// The mark for "one of the files of this listing"; see `Disk::add_listing`.
pub(super) fn listed(listing: usize, part: NamePart) -> char {
    let offset = (listing < LISTINGS).then(|| listing as u32 * 3 + part as u32);
    offset.and_then(|offset| char::from_u32(FIRST_LISTED + offset)).unwrap_or(PATH)
}

pub(super) fn listing_of(mark: char) -> Option<(usize, NamePart)> {
    let offset = u32::from(mark).checked_sub(FIRST_LISTED)? as usize;
    Some((offset / 3, [NamePart::Whole, NamePart::Directory, NamePart::Base][offset % 3]))
}

pub(super) fn is_mark(c: char) -> bool {
    (ANY..=NUMBER).contains(&c) || u32::from(c) >= FIRST_LISTED
}

pub(super) fn is_known(text: &str) -> bool {
    text.is_ascii() || !text.contains(is_mark)
}

/// Whether the text behind a mark may hold this character.
pub(super) fn may_hold(mark: char, c: char) -> bool {
    match mark {
        NUMBER => c.is_ascii_digit() || c == '-',
        HEX => c.is_ascii_hexdigit() || c == '-',
        LETTERS => c.is_ascii_alphanumeric() || c == '_' || c == '-',
        NAME => c != '/',
        _ => c != '/' || !matches!(listing_of(mark), Some((_, NamePart::Base))),
    }
}

/// Whether a character is a mark whose text may hold a slash, and so lead anywhere.
pub(super) fn may_leave(c: char) -> bool {
    is_mark(c) && may_hold(c, '/')
}

/// Whether a character is a mark whose text may hold shell syntax.
pub(super) fn may_be_code(c: char) -> bool {
    is_mark(c) && may_hold(c, ';')
}

/// Text from outside, with any character that would pass for a mark widened to [`ANY`].
pub(super) fn disarm(text: &str) -> Cow<'_, str> {
    replace_marks(text, ANY)
}

/// The text for people, with `…` for what is unknown.
pub(super) fn display(text: &str) -> Cow<'_, str> {
    replace_marks(text, '…')
}

fn replace_marks(text: &str, with: char) -> Cow<'_, str> {
    if is_known(text) {
        return Cow::Borrowed(text);
    }
    text.chars().map(|c| if is_mark(c) { with } else { c }).collect()
}

/// A value that covers both, keeping what they start and end with.
pub(super) fn either(a: &str, b: &str) -> String {
    if a == b {
        return a.to_owned();
    }
    let start = shared_bytes(a.chars(), b.chars());
    let end = shared_bytes(a[start..].chars().rev(), b[start..].chars().rev());
    let middles = [&a[start..a.len() - end], &b[start..b.len() - end]];
    let fits = |mark: char| {
        let narrower = |c: char| (mark..=NUMBER).contains(&c) || mark == PATH && c != ANY;
        let held =
            |c: char| if is_mark(c) { narrower(c) } else { may_hold(mark, c) && !" \t\n*?[".contains(c) };
        middles.iter().all(|middle| (mark == PATH || !middle.is_empty()) && middle.chars().all(held))
    };
    let hides_option = start == 0 && (is_option(a) || is_option(b));
    let mark = [NUMBER, HEX, LETTERS, NAME, PATH]
        .into_iter()
        .find(|mark| !hides_option && fits(*mark))
        .unwrap_or(ANY);
    let open = |c: char| c == mark || c == ANY;
    let (before, after) = (&a[..start], &a[a.len() - end..]);
    // An unbounded mark absorbs its like, so that repeated widening comes to rest.
    if matches!(mark, ANY | PATH) && (before.ends_with(open) || after.starts_with(open)) {
        return format!("{before}{after}");
    }
    format!("{before}{mark}{after}")
}

/// A value that covers any part of this text.
pub(super) fn part_of(text: &str) -> String {
    let covers = |mark: &char| {
        text.chars().all(|c| match c {
            ' ' | '\t' | '\n' | '*' | '?' | '[' | ANY => false,
            _ if is_mark(c) => (*mark..=NUMBER).contains(&c) || *mark == PATH,
            _ => may_hold(*mark, c),
        })
    };
    [NUMBER, HEX, LETTERS, NAME, PATH]
        .into_iter()
        .find(covers)
        .filter(|_| !is_option(text))
        .unwrap_or(ANY)
        .into()
}

/// Rules take no mark but [`ANY`] for an option, so only that may stand for one.
fn is_option(text: &str) -> bool {
    text.strip_prefix('-').is_some_and(|rest| rest.starts_with(|c: char| c == '-' || c.is_ascii_alphabetic()))
}

fn shared_bytes(a: impl Iterator<Item = char>, b: impl Iterator<Item = char>) -> usize {
    a.zip(b).take_while(|(a, b)| a == b).map(|(c, _)| c.len_utf8()).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn either_keeps_the_ends_and_the_narrowest_shape() {
        assert_eq!(either("run-1.log", "run-22.log"), format!("run-{NUMBER}.log"));
        assert_eq!(either("a/x/k", "a/y.z/k"), format!("a/{NAME}/k"));
        assert_eq!(either("/ws", "/ws/src"), format!("/ws{PATH}"));
        assert_eq!(either("a", "a b"), format!("a{ANY}"));
        assert_eq!(either(&format!("a{ANY}"), &format!("a{ANY} b")), format!("a{ANY}"));
    }
}
