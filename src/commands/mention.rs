//! Paths that may be meant by a word or by inline code.

use super::line::Argument;
use super::{Reading, Role};

pub(super) fn in_word(reading: &mut Reading, argument: Argument, may_edit: bool) {
    reading.file(argument.text, Some(argument.word), Role::Mention { may_edit });
}

pub(super) fn in_code(reading: &mut Reading, code: &str, word: Option<usize>) {
    for literal in code.split(['"', '\'']).skip(1).step_by(2) {
        reading.file(literal, word, Role::Mention { may_edit: false });
    }
}
