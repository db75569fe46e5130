//! The conditions on which the system's own programs are vouched for.

use super::Conduct;
use super::project::{is_outward_verb, leads_outward};
use super::variables::reading_variable;
use crate::programs::Reading;
use crate::programs::entry::Purpose;
use crate::text::{Hole, Text};

/// What `sh` reads otherwise than bash does, where it is dash.
const BASH_ONLY: [&str; 7] = ["[[", "$'", "&>", "\\0", "\\1", "function", "time "];

pub(in crate::programs) fn has_no_operands(reading: &Reading) -> bool {
    reading.line.operands.is_empty()
}

pub(in crate::programs) fn has_one_operand(reading: &Reading) -> bool {
    matches!(reading.line.operands[..], [only] if only.text.is_known())
}

/// `@FILE` stands for the options in that file.
pub(in crate::programs) fn has_no_option_file(reading: &Reading) -> bool {
    !reading.call.words.iter().any(|word| word.starts_with('@') || word.first_listing().is_some())
}

/// For a program that reads an attached value as more options, unless it is a number.
pub(in crate::programs) fn values_are_plain(reading: &Reading) -> bool {
    reading.line.options.iter().all(|option| {
        let attached = option.value.filter(|value| value.word == option.words.start);
        let is_long = reading.call.words[option.words.start].starts_with("--");
        is_long || attached.is_none_or(|value| value.text.consists_of(|c| c.is_ascii_digit()))
    })
}

/// A last word that stands for many names would make one of them the target.
pub(in crate::programs) fn has_target(reading: &Reading) -> bool {
    let is_one = |text: &Text| text.as_hole().is_none();
    reading.has("--target-directory")
        || matches!(reading.line.operands[..], [_, .., last] if is_one(last.text))
}

/// A hard link would hide from later commands which file they change.
pub(in crate::programs) fn link(reading: &Reading) -> bool {
    reading.has("--symbolic") && has_target(reading)
}

/// Nothing is made to run as its owner.
pub(in crate::programs) fn mode(reading: &Reading) -> bool {
    let is_plain = |mode: &str| {
        let is_number = mode.bytes().all(|byte| byte.is_ascii_digit());
        if is_number {
            mode.trim_start_matches('0').len() <= 3
        } else {
            mode.chars().all(|c| "ugoa+-=,rwxX".contains(c))
        }
    };
    reading.operands_for(Purpose::Text).iter().all(|mode| mode.text.known().is_some_and(is_plain))
}

/// `%n` sets a variable, and zsh takes the argument of a numeric conversion for arithmetic.
pub(in crate::programs) fn printf(reading: &Reading) -> bool {
    let mut words = reading.call.words[1..].iter().skip_while(|word| *word == "--");
    let Some(format) = words.next() else { return true };
    if format.may_be_option() || format.holes().any(|hole| hole.may_hold('%')) {
        return false;
    }
    let format = format.replace("%%", "");
    let is_modifier = |c: char| c.is_ascii_digit() || "-+ #.'$hlL".contains(c);
    let conversions = || format.split('%').skip(1).map(|rest| rest.trim_start_matches(is_modifier));
    let is_number = |word: &Text| !word.may_hold('[') && !word.may_hold('=');
    conversions().all(|rest| rest.starts_with(|c| "sbqcdiuoxXfeEgG*".contains(c)) && !rest.starts_with("*n"))
        && (conversions().all(|rest| rest.starts_with(['s', 'b', 'q', 'c']))
            || words.all(|word| is_number(word)))
}

/// Any other operand sets the clock.
pub(in crate::programs) fn date(reading: &Reading) -> bool {
    reading.line.operands.iter().all(|operand| operand.text.starts_with('+'))
}

pub(in crate::programs) fn printenv(reading: &Reading) -> bool {
    let names = &reading.line.operands;
    !names.is_empty() && names.iter().all(|name| reading_variable(name.text).is_none())
}

/// Without a command it prints the environment, and `-` empties that.
pub(in crate::programs) fn env(reading: &Reading) -> bool {
    reading.line.operands.iter().find(|word| !word.text.contains('=')).is_some_and(|word| word.text != "-")
}

/// In BSD's syntax, which `-x` switches to, `e` prints the environment of each process.
pub(in crate::programs) fn processes(reading: &Reading) -> bool {
    let is_plain = |letters: &Text| letters.consists_of(|c| c.is_ascii_digit() || "auxwfjlr".contains(c));
    let names_environment =
        reading.values("--format").iter().any(|it| !it.text.is_known() || it.text.contains("env"));
    reading.line.operands.iter().all(|operand| is_plain(operand.text) || operand.text == Text::NUMBER)
        && !(reading.has("-e") && reading.has_any(&["-x", "-u"]))
        && !names_environment
}

/// What lies behind the links below a directory may be anywhere.
pub(in crate::programs) fn follows_no_link_down(reading: &Reading) -> bool {
    !(reading.has("--recursive") && reading.has("--dereference"))
}

/// A name after `@` is looked up, which tells it to the network.
pub(in crate::programs) fn names_no_host(reading: &Reading) -> bool {
    !reading.call.words.iter().any(|word| word.may_hold('@'))
}

pub(in crate::programs) fn sets_nothing(reading: &Reading) -> bool {
    reading.line.operands.iter().all(|operand| !operand.text.may_hold('='))
}

pub(in crate::programs) fn shell(reading: &Reading) -> Option<Conduct> {
    let is_usual = |name: &Text| name.is_one_of(&["errexit", "nounset", "pipefail", "xtrace"]);
    let is_portable = |text: &Text| {
        let is_arithmetic = text.replace("$((", "").contains("((");
        reading.line.name == "bash" || !is_arithmetic && !BASH_ONLY.iter().any(|it| text.contains(*it))
    };
    if !reading.values("-o").iter().chain(&reading.values("+o")).all(|name| is_usual(name.text)) {
        return None;
    }
    match reading.line.operands.first().map(|first| first.text) {
        Some(text) if reading.has("--command") => is_portable(text).then_some(Conduct::Plain),
        Some(_) if reading.has("--noexec") => (!reading.has("+o")).then_some(Conduct::Plain),
        Some(file) if !reading.has("-s") && file != "-" => {
            let is_outward = reading.line.operands.get(1).is_some_and(|verb| is_outward_verb(verb.text));
            (!is_outward && !leads_outward(file.base_name())).then_some(Conduct::Project)
        }
        _ if reading.call.input_file.is_some() => None,
        _ => is_portable(reading.call.input?).then_some(Conduct::Plain),
    }
}

/// Whether a filter of jq's kind is known, and keeps to its input.
pub(super) fn keeps_to_input(filter: &Text) -> bool {
    let is_outside = |word: &Text| {
        word.is_one_of(&[
            "env",
            "ENV",
            "strenv",
            "envsubst",
            "import",
            "include",
            "modulemeta",
            "eval",
            "system",
        ]) || word.starts_with("load")
    };
    // After a dot, a word is a key.
    let mut words = filter.split(|c: char| !c.is_ascii_alphanumeric() && c != '_' && c != '.');
    filter.holes().all(|hole| matches!(hole, Hole::NUMBER | Hole::HEX))
        && !words.any(|word| is_outside(word.before('.')))
}

pub(in crate::programs) fn filter(reading: &Reading) -> bool {
    reading.line.operands.iter().take(1).all(|filter| keeps_to_input(filter.text))
}

/// To the yq in Go, `-s` means to write a file for each result.
pub(in crate::programs) fn yq(reading: &Reading) -> bool {
    let operands = reading.line.operands.iter().take(2).filter(|word| word.text != "eval");
    let filters = operands.copied().chain(reading.values("--expression"));
    !reading.has("--slurp") && filters.into_iter().all(|filter| keeps_to_input(filter.text))
}

/// A colon in the archive's name makes it a file on another machine.
pub(in crate::programs) fn tar(reading: &Reading) -> bool {
    let archives = reading.values("--file");
    let is_local = archives.iter().all(|archive| archive.text.is_known() && !archive.text.contains(':'));
    reading.has_any(&["--list", "--create"])
        && !archives.is_empty()
        && is_local
        && has_no_option_file(reading)
}

/// Its options count only before the archive.
pub(in crate::programs) fn unzip(reading: &Reading) -> bool {
    let first = reading.line.operands.first().map_or(0, |archive| archive.word);
    reading.has_any(&["-l", "-t", "-p", "-v"])
        && reading.line.options.iter().all(|option| option.words.start < first)
}
