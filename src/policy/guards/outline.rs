//! The first words of a guard's patterns on commands, read off its text. They tell for most commands that the
//! guard need not be parsed.

use crate::text::TextBuf;

/// The start of a pattern: its first two words, each up to its first special character.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Start {
    program: &'static str,
    /// Whether the program's name ends there.
    is_whole: bool,
    next: &'static str,
}

impl Start {
    pub fn of(pattern: &'static str, is_regex: bool) -> Self {
        let literal = |text: &'static str| {
            let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || b"-_:".contains(byte);
            text.split_at(text.bytes().take_while(is_plain).count())
        };
        let pattern = if is_regex { pattern.strip_prefix('^').unwrap_or_default() } else { pattern };
        let (program, rest) = literal(pattern);
        let next = rest.strip_prefix(' ').filter(|next| !is_regex && !next.starts_with('-'));
        Self {
            program,
            is_whole: rest.is_empty() || rest.starts_with(' '),
            next: literal(next.unwrap_or("")).0,
        }
    }

    pub fn may_fit(&self, words: &[TextBuf]) -> bool {
        let Some((program, rest)) = words.split_first() else { return false };
        let program = program.base_name().coded().as_bytes();
        let start = if self.is_whole { Some(program) } else { program.get(..self.program.len()) };
        start.is_some_and(|start| start.eq_ignore_ascii_case(self.program.as_bytes()))
            && (self.next.is_empty()
                || rest.iter().any(|word| word.starts_with(self.next) || !word.is_known()))
    }
}

/// The patterns under `bash` and `bash_regex`, with which of the two it is.
pub(super) fn patterns(text: &'static str) -> impl Iterator<Item = (&'static str, bool)> {
    let mut key = "";
    text.lines().flat_map(move |line| {
        if !line.starts_with(' ') {
            key = line.split(' ').next().unwrap_or_default();
        }
        let is_regex = key == "bash_regex";
        let listed = if key.starts_with("bash") && !line.trim_start().starts_with('#') { line } else { "" };
        listed
            .split(if is_regex { '\'' } else { '"' })
            .skip(1)
            .step_by(2)
            .map(move |pattern| (pattern, is_regex))
    })
}
