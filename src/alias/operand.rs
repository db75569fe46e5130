//! The paths among a command's words, each with its spellings.

use std::borrow::Cow;

use super::{Speller, Wording};
use crate::FileAccess;
use crate::effects::Role;
use crate::fs::Kind;
use crate::text::{Piece, Text, TextBuf, text};

/// A path that a command names or defaults to.
pub(super) struct Operand {
    /// The word that holds it, and the text before it there. A default is added at the end.
    pub word: Option<(usize, TextBuf)>,
    /// Never empty.
    pub spellings: Vec<TextBuf>,
}

impl Speller<'_> {
    pub(super) fn find_operands(&self) -> Vec<Operand> {
        let Wording { invocation, analysis, .. } = self.wording;
        let mut files: Vec<_> =
            analysis.files().get(invocation.files.clone()).unwrap_or_default().iter().collect();
        // A word may have several roles, and a program may derive more paths from it.
        files.sort_by_key(|file| file.word.unwrap_or(usize::MAX));
        files.dedup_by(|next, first| next.word == first.word && next.spelled == first.spelled);
        // Of the paths from one word, the last is the one that is spelled in its place.
        let is_last = |at: usize| files.get(at + 1).is_none_or(|next| next.word != files[at].word);
        (0..files.len()).filter_map(|at| self.operand(files[at], is_last(at))).collect()
    }

    fn operand(&self, file: &FileAccess, is_last: bool) -> Option<Operand> {
        let disk = &self.wording.analysis.disk;
        let file = self.wording.name.map_or(Cow::Borrowed(file), |name| {
            Cow::Owned(file.respelled(name.put_into(&file.spelled), disk))
        });
        let spelled = &file.spelled;
        let word = match file.word {
            Some(word) => Some(self.place_of(word)?),
            None => (spelled == ".").then_some(None)?,
        };
        let is_there = || disk.at(file.moment).kind_from(&file.directory.real, spelled) != Kind::Missing;
        if matches!(file.role, Role::Mention { .. }) && !spelled.looks_like_path() && !is_there() {
            return None;
        }
        let mut spellings = self.spellings(&file);
        let Some(at) = word else { return Some(Operand { word: None, spellings }) };
        let before = match self.words[at].strip_suffix(spelled) {
            Some(before) => before,
            // `cp a dir` names `dir/a` by `dir`, and that is a path too.
            None if spelled.starts_with(&self.words[at]) => {
                let directory =
                    is_last.then(|| self.spellings(&file.respelled(self.words[at].to_owned(), disk)));
                spellings.extend(directory.into_iter().flatten());
                Text::EMPTY
            }
            None => return None,
        };
        Some(Operand { word: Some((at, before.to_owned())), spellings })
    }

    /// Where a word of the invocation is among these. A synonym keeps those at the end.
    fn place_of(&self, word: usize) -> Option<usize> {
        let own = &self.wording.invocation.words;
        let at = (word + self.words.len()).checked_sub(own.len()).filter(|at| *at < self.words.len())?;
        let is_same = || at > 0 && (self.wording.name.is_some() || self.words[at] == own[word]);
        (self.synonym.is_none() || is_same()).then_some(at)
    }

    fn spellings(&self, file: &FileAccess) -> Vec<TextBuf> {
        let Wording { analysis, roots, detours, quotes, .. } = self.wording;
        let spelled = file.spelled.to_owned();
        if spelled.first_listing().is_some() {
            return vec![spelled];
        }
        let mut spellings = roots.spellings(file, &analysis.disk, detours);
        if !spellings.contains(&spelled) {
            spellings.push(spelled);
        }
        spellings.iter_mut().filter(|path| path.starts_with('-')).for_each(|path| *path = text!("./{path}"));
        let quoted: Vec<_> = spellings.iter().filter(|_| quotes).flat_map(|path| quoted(path)).collect();
        spellings.extend(quoted);
        spellings
    }
}

fn quoted(path: &Text) -> impl Iterator<Item = TextBuf> + use<> {
    let escaped = |special: &dyn Fn(char) -> bool| -> TextBuf {
        let escape = |piece| matches!(piece, Piece::Known(c) if special(c)).then_some(Piece::Known('\\'));
        path.pieces().flat_map(|piece| escape(piece).into_iter().chain([piece])).collect()
    };
    let double = text!("\"{}\"", escaped(&|c| "\"\\$`".contains(c)));
    let single = text!("'{}'", path.replace('\'', r"'\''"));
    let backslashed = escaped(&|c| c.is_ascii() && !c.is_ascii_alphanumeric() && !"/._-+,:=@%~".contains(c));
    [double, single].into_iter().chain(Some(backslashed).filter(|text| *text != path))
}
