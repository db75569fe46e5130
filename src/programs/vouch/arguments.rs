//! What the arguments of any vouched call must be like.

use super::{Conduct, project};
use crate::effects::opaque::Opaque;
use crate::fs::Kind;
use crate::programs::entry::Purpose;
use crate::programs::line::Argument;
use crate::programs::{FileUse, Reading};
use crate::text::{Piece, Text, TextBuf};

/// What may join a path to other text in one word.
const JOINERS: &str = "=,:;@\"'`(){}[]<>|&";
/// Options whose value often starts with a dash, and is the next word in every program that has them.
const DASHED: [&str; 6] = ["--regexp", "-e", "--message", "--date", "--sort", "-ldflags"];
const LOCAL_ADDRESSES: [&str; 2] = ["http://localhost:", "http://127.0.0.1:"];

pub(super) fn examine(reading: &Reading, conduct: Conduct, strays: &mut Strays) -> Result<(), Opaque> {
    let line = &reading.line;
    if may_hide_option(reading) || may_shift(reading) {
        return Err(Opaque::Argument);
    }
    let usage = || Opaque::Usage(line.name.as_ref().into());
    if may_write_to_option(reading) || may_take_value_for_option(reading) {
        return Err(usage());
    }
    if conduct == Conduct::Project && runs_outward_script(reading) {
        return Err(usage());
    }
    let values = line.options.iter().filter_map(|option| Some((option.value?, false)));
    for (Argument { text, purpose, .. }, is_operand) in
        values.chain(line.operands.iter().map(|it| (*it, true)))
    {
        let is_checked = match purpose {
            // How the program starts it, and with what input, is not followed.
            Purpose::Shell | Purpose::Code => return Err(Opaque::Code),
            Purpose::Command => false,
            Purpose::Mention | Purpose::Input => true,
            _ if conduct == Conduct::Project => true,
            _ => is_operand && !matches!(conduct, Conduct::Plain | Conduct::Queries),
        };
        let is_source = matches!(purpose, Purpose::Read | Purpose::Input);
        let is_foreign_code = text == "-" || text.starts_with("data:") || text.starts_with('{');
        if is_source && (text.contains("://") || conduct == Conduct::Project && is_foreign_code) {
            return Err(usage());
        }
        if is_checked {
            strays.add(reading, text)?;
        }
    }
    Ok(())
}

/// An interpreter takes one file, and hands it the other operands.
fn runs_outward_script(reading: &Reading) -> bool {
    let [script, rest @ ..] = &reading.line.operands[..] else { return false };
    let is_script = script.purpose == Purpose::Read && reading.line.entry.slots().count() > 1;
    is_script
        && (project::leads_outward(script.text.base_name())
            || rest.first().is_some_and(|verb| project::is_outward_verb(verb.text)))
}

fn may_hide_option(reading: &Reading) -> bool {
    let line = &reading.line;
    let count = match line.settings {
        settings if settings.raw => 0,
        settings if settings.ordered => line.separator.unwrap_or(1),
        _ => line.separator.unwrap_or(usize::MAX),
    };
    let mut operands = line.operands.iter().take(count).filter(|it| it.purpose != Purpose::Command);
    operands.any(|operand| operand.text.may_be_option())
}

/// Whether a word that may turn out to be none, or many, would give its neighbours another meaning.
fn may_shift(reading: &Reading) -> bool {
    let line = &reading.line;
    let is_loose = |text: &Text| !text.is_known() && text.pieces().all(|it| matches!(it, Piece::Unknown(_)));
    let is_separate = |value: &Argument| reading.call.words[value.word] == value.text;
    let values = || line.options.iter().filter_map(|option| option.value).filter(is_separate);
    let single = line.entry.slots().filter(|slot| !slot.unless.split(',').any(|name| reading.has(name)));
    let single = single.take_while(|slot| !slot.repeats && slot.purpose != Purpose::Command).count();
    // Such a value would take the next word, and set free what that one holds back.
    let holds_back = line.separator.is_some() || values().any(|value| value.text.starts_with('-'));
    let is_last = |value: &Argument| value.word + 1 == reading.call.words.len();
    line.operands.iter().take(single).any(|operand| is_loose(operand.text) && line.entry.slots().count() > 1)
        || values().any(|value| {
            let takes_operand = single > 0 && !is_last(&value);
            is_loose(value.text) && (holds_back || takes_operand || value.text.first_listing().is_some())
        })
}

/// Another version of the program may take a value only if it is attached, and then the next word is an option.
fn may_take_value_for_option(reading: &Reading) -> bool {
    let is_like_option = |text: &Text| {
        text.strip_prefix('-').is_some_and(|rest| !rest.consists_of(|c| c.is_ascii_digit()) && rest != "")
    };
    reading.line.options.iter().filter(|option| !DASHED.contains(&&*option.name)).any(|option| {
        option.value.is_some_and(|value| value.word > option.words.start && is_like_option(value.text))
    })
}

/// On some systems options end at the first operand, so that `uniq a -c` fills the file `-c`.
fn may_write_to_option(reading: &Reading) -> bool {
    let line = &reading.line;
    let is_late = |first: &Argument| line.options.iter().any(|option| option.words.start > first.word);
    line.entry.slots().any(|slot| slot.purpose == Purpose::Write)
        && line.operands.first().is_some_and(is_late)
}

/// The paths in a call's arguments that lead away from its directory.
#[derive(Default)]
pub(super) struct Strays(Vec<TextBuf>);

impl Strays {
    /// Takes in an argument whose use is not known exactly.
    pub fn add(&mut self, reading: &Reading, text: &Text) -> Result<(), Opaque> {
        if text.holes().any(|hole| hole.may_leave() && hole.listing().is_none()) {
            return Err(Opaque::Argument);
        }
        if text.contains("://") && !LOCAL_ADDRESSES.iter().any(|address| text.contains(*address)) {
            return Err(Opaque::Handed(text.to_owned()));
        }
        for piece in text.split(|c: char| c.is_whitespace() || JOINERS.contains(c)) {
            // A path may be attached to an option.
            let is_letter = |c: char| c == '-' || c.is_ascii_alphabetic();
            let path = if piece.starts_with('-') { piece.trim_start_matches(is_letter) } else { piece };
            if leads_away(reading, path) {
                self.0.push(path.to_owned());
            }
        }
        Ok(())
    }

    /// The first of them that is not among the call's files, where it would be judged.
    pub fn unaccounted(self, files: &[FileUse]) -> Option<Opaque> {
        let judged: std::collections::HashSet<_> =
            self.0.first().map(|_| files)?.iter().map(|it| &it.path).collect();
        self.0.into_iter().find(|path| !judged.contains(path)).map(Opaque::Handed)
    }
}

fn leads_away(reading: &Reading, path: &Text) -> bool {
    if path.starts_with('~') || path.starts_with("$HOME") || path.split('/').any(|name| name == "..") {
        return true;
    }
    // `/api/users` is no path on a machine that has no `/api`.
    let Some(rest) = path.strip_prefix('/') else { return false };
    let top = TextBuf::from("/") + rest.trim_start_matches('/').before('/');
    !path.is_stream() && reading.directory().leads_to(path).is_none() && reading.kind(top) != Kind::Missing
}
