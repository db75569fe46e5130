//! The first words of a guard's patterns on commands, read off its text. They tell for most commands that the
//! guard need not be parsed.

use memchr::memmem;

use crate::text::TextBuf;

/// What stands before a wildcard, and before a regular expression.
const OPENINGS: [(&[u8], bool); 2] = [(b"\"", false), (b"'^", true)];

/// Whether a pattern in these rules could match the words. Every pattern starts with a letter of its program.
pub(super) fn may_be_about(rules: &str, words: &[TextBuf]) -> bool {
    let Some((program, arguments)) = words.split_first() else { return false };
    let program = program.base_name().coded().to_ascii_lowercase();
    let Some(letter) = program.as_bytes().get(..1) else { return false };
    OPENINGS.into_iter().any(|(opening, is_regex)| {
        memmem::find_iter(rules.as_bytes(), &[opening, letter].concat())
            .any(|at| may_fit(&rules[at + opening.len()..], is_regex, &program, arguments))
    })
}

/// Goes by the first two words of a pattern, each up to its first special character.
fn may_fit(pattern: &str, is_regex: bool, program: &str, arguments: &[TextBuf]) -> bool {
    let (name, rest) = literal(pattern);
    let is_whole = rest.starts_with([' ', '"', '\'']);
    let next = rest.strip_prefix(' ').filter(|next| !is_regex && !next.starts_with('-'));
    let (next, _) = literal(next.unwrap_or_default());
    (program == name || !is_whole && program.starts_with(name))
        && (next.is_empty() || arguments.iter().any(|word| word.starts_with(next) || !word.is_known()))
}

fn literal(text: &str) -> (&str, &str) {
    let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || b"-_:".contains(byte);
    text.split_at(text.bytes().take_while(is_plain).count())
}
