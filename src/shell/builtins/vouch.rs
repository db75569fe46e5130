//! The uses of builtins that are vouched for. What they assign, evaluate or run is noted where that happens.

use super::{Call, Flags};
use crate::effects::opaque::Opaque;
use crate::programs::setting_variable;
use crate::shell::expand::{Bound, is_name};
use crate::shell::state::State;
use crate::shell::value::Value;
use crate::text::{Hole, Text, TextBuf};

const SHELL_OPTIONS: [&str; 9] =
    ["errexit", "nounset", "pipefail", "xtrace", "noglob", "noclobber", "nullglob", "globstar", "dotglob"];

/// The letters of the options that are vouched for. A builtin that is not here is opaque.
fn vouched_letters(name: &str) -> Option<&'static str> {
    Some(match name {
        "cd" | "pwd" => "LP",
        "dirs" => "lpv",
        "declare" | "typeset" | "local" => "aArx",
        "unset" => "fv",
        "command" => "vV",
        "read" => "rsadnNt",
        "mapfile" | "readarray" => "tdn",
        "set" => "aefuxCo",
        "shopt" => "su",
        "pushd" | "popd" | "export" | "readonly" | "let" | "break" | "continue" | "exit" | "return"
        | "shift" | "eval" | "source" | "." | "builtin" | "exec" | "printf" | "wait" | "trap" => "",
        _ => return None,
    })
}

impl Call<'_> {
    pub(super) fn opaque(&self, state: &State) -> Option<Opaque> {
        let (name, flags) = (self.name(), self.flags());
        match name {
            ":" | "true" | "false" | "noglob" | "which" => return None,
            "test" | "[" => return self.may_test_a_name().then_some(Opaque::Evaluation),
            _ => {}
        }
        let Some(letters) = vouched_letters(name) else { return Some(Opaque::Program(name.into())) };
        if let Some((letter, sign, _)) = flags.given.iter().find(|(letter, ..)| !letters.contains(*letter)) {
            return Some(Opaque::Option(format!("{sign}{letter}").into()));
        }
        let has_ended = self.words()[flags.first - 1] == "--";
        let is_open = |first: &TextBuf| first.may_be_option() || first.starts_with('-') && !first.is_known();
        let is_vague = |word: &TextBuf| word.starts_with(['-', '+']) && !word.is_known();
        if !has_ended && flags.operands.first().is_some_and(is_open)
            || self.words()[..flags.first].iter().any(is_vague)
        {
            return Some(Opaque::Argument);
        }
        let operands = flags.operands;
        let is_usual = match name {
            "declare" | "typeset" | "local" | "export" | "readonly" if !operands.is_empty() => {
                return (0..operands.len()).find_map(|index| self.declaration(&flags, index, state));
            }
            // Without operands they print the environment.
            "declare" | "typeset" | "local" | "export" | "readonly" => false,
            "unset" => {
                return operands
                    .iter()
                    .find_map(|name| setting_variable(name.before('['), Text::EMPTY, false));
            }
            "set" => {
                let mut named = flags.given.iter().filter(|(letter, ..)| *letter == 'o');
                !self.arguments().is_empty() && named.all(|(.., option)| option.is_one_of(&SHELL_OPTIONS))
            }
            "read" => flags.value('t').is_none_or(|seconds| !seconds.may_hold('[')),
            "shopt" => operands.iter().all(|option| option.is_one_of(&SHELL_OPTIONS)),
            "trap" => operands.iter().skip(1).all(|signal| signal.is_one_of(&["EXIT", "INT", "TERM", "HUP"])),
            // To zsh, their argument is arithmetic.
            "break" | "continue" | "exit" | "return" | "shift" => operands
                .iter()
                .all(|word| word.parse::<i32>().is_some() || word.as_hole() == Some(Hole::NUMBER)),
            _ => true,
        };
        (!is_usual).then(|| Opaque::Usage(name.into()))
    }

    /// `-v NAME[SUBSCRIPT]` evaluates the subscript, and zsh takes the operand of `-t` for arithmetic.
    fn may_test_a_name(&self) -> bool {
        let may_ask = |word: &TextBuf| {
            word.is_one_of(&["-v", "-R", "-t"])
                || word.may_be_option()
                || word.starts_with('-') && !word.is_known()
        };
        self.arguments().windows(2).any(|pair| may_ask(&pair[0]) && pair[1].may_hold('['))
    }

    fn declaration(&self, flags: &Flags, index: usize, state: &State) -> Option<Opaque> {
        let word = &flags.operands[index];
        let Some(name) = word.before('=').trim_end_matches('+').known().filter(|name| is_name(name)) else {
            return Some(Opaque::Evaluation);
        };
        let Some((_, value)) = word.split_once('=') else {
            return setting_variable(Text::new(name), Text::ANY, self.name() == "export" || flags.has('x'));
        };
        // Text in parentheses that is assigned to an array is read as shell text. Some arrays are bash's own.
        let mut written = self.line.fields.bindings.iter().filter(|(at, _)| *at == flags.first + index);
        let is_list = written.any(|(_, binding)| matches!(binding.value, Bound::List(..)));
        let may_be_array = flags.has('a')
            || flags.has('A')
            || name.contains(|c: char| c.is_ascii_uppercase()) && self.name() != "export"
            || state.variables.own(name).is_some_and(|old| matches!(old.value, Value::Array(_)));
        (may_be_array && !is_list && value.may_start_with('(')).then_some(Opaque::Evaluation)
    }
}
