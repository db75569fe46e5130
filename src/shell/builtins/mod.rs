//! The commands that change the shell itself. `echo` and `printf` print as the program table says.

mod declare;
mod directory;
mod flow;
mod input;
mod settings;
mod vouch;
mod zsh;

pub(super) use self::zsh::{as_in_bash, is_portable};
use super::record::Line;
use super::state::{State, States, Status};
use super::{Shell, code};
use crate::Dialect;
use crate::effects::flow::Sieve;
use crate::effects::{Cause, EffectKind};
use crate::text::{Text, TextBuf};

pub(super) struct Call<'a> {
    pub line: &'a Line,
    pub invocation: usize,
}

pub(super) type Builtin = fn(&mut Shell, &Call, State) -> States;

pub(super) fn find(name: &str, dialect: Dialect) -> Option<Builtin> {
    dialect.is_zsh().then(|| zsh::find(name)).flatten().or_else(|| of_bash(name))
}

fn of_bash(name: &str) -> Option<Builtin> {
    Some(match name {
        ":" | "true" => |_, _, state| vec![state.ending(Status::SUCCESS)],
        "false" => |_, _, state| vec![state.ending(Status::ERROR)],
        "cd" => directory::cd,
        "pushd" => directory::pushd,
        "popd" => directory::popd,
        "dirs" => directory::dirs,
        "pwd" => directory::pwd,
        "declare" | "typeset" | "local" | "export" | "readonly" => declare::declare,
        "unset" => declare::unset,
        "let" => declare::arithmetic,
        "break" | "continue" => flow::leave_loop,
        "exit" | "return" => flow::leave,
        "eval" => flow::eval,
        "source" | "." => flow::source,
        "command" | "builtin" | "exec" => flow::run_through,
        "test" | "[" => flow::test,
        "read" => input::read,
        "mapfile" | "readarray" => input::mapfile,
        "printf" => input::printf,
        "getopts" => input::getopts,
        "wait" => input::wait,
        "set" => settings::set,
        "shopt" => settings::shopt,
        "shift" => settings::shift,
        "trap" => settings::trap,
        "alias" => settings::alias,
        "hash" | "enable" | "fc" | "jobs" | "compgen" => settings::redefine,
        _ => return None,
    })
}

/// The options that bash knows for a builtin which changes the shell: flags, and letters that take a value.
fn known_options(name: &str) -> Option<(&'static str, &'static str)> {
    Some(match name {
        "break" | "continue" | "exit" | "return" | "shift" | "eval" | "source" | "." | "builtin" => ("", ""),
        "cd" => ("LPe", ""),
        "pushd" | "popd" => ("n", ""),
        "dirs" => ("clpv", ""),
        "declare" | "typeset" | "local" => ("aAfFgiIlnprtux", ""),
        "export" => ("aAfnp", ""),
        "readonly" => ("aAfp", ""),
        "unset" => ("fnv", ""),
        "command" => ("pvV", ""),
        "exec" => ("cl", "a"),
        "read" => ("ers", "adinNptu"),
        "mapfile" | "readarray" => ("t", "dnOsuCc"),
        "printf" => ("", "v"),
        "set" => ("abefhkmnptuvxBCEHPT", "o"),
        "shopt" => ("opqsu", ""),
        "trap" => ("lp", ""),
        _ => return None,
    })
}

/// The options of a builtin.
struct Flags<'a> {
    /// Each letter with its sign, `-` or `+`, and its value.
    given: Vec<(char, char, &'a Text)>,
    /// The index of the first operand among the words.
    first: usize,
    operands: &'a [TextBuf],
}

impl<'a> Call<'a> {
    /// Bash does nothing for an option that it does not know, or for `--help`. Another shell may go ahead.
    pub fn run(&self, builtin: Builtin, shell: &mut Shell, state: State) -> States {
        if let Some(opaque) = self.opaque(&state) {
            let kind = EffectKind::Opaque(opaque);
            shell.record_effect(kind, &state.directory, &self.line.span, Some(self.invocation));
        }
        // The errors of these quote the word.
        if matches!(self.name(), "cd" | "pushd" | "exit" | "return" | "shift" | "unset" | "alias") {
            let quoted = self.line.fields.all_origins().through(&[Sieve::Credential]);
            shell.tracer(&state, Some(self.invocation)).write(&quoted, 2);
        }
        if state.is_zsh() && zsh::is_unfollowed(self) {
            return code::run_anything(shell, Cause::Code, state);
        }
        let refused = self.may_be_refused().then(|| state.clone().ending(Status::Code(2)));
        let mut ends = builtin(shell, self, state);
        ends.extend(refused);
        let may_complain = |end: &&mut State| end.options.errors_join_output && end.status != Status::SUCCESS;
        ends.iter_mut().filter(may_complain).for_each(|end| end.print(Text::ANY));
        ends
    }

    fn may_be_refused(&self) -> bool {
        if known_options(self.name()).is_none() {
            return false;
        }
        let flags = self.flags();
        let is_odd = |word: &TextBuf| {
            word.strip_prefix('-')
                .is_some_and(|rest| !rest.is_surely_empty() && rest.parse::<u32>().is_none())
        };
        self.has_unknown_letter(&flags)
            || flags.operands.first().is_some_and(is_odd) && self.words()[flags.first - 1] != "--"
    }

    fn has_unknown_letter(&self, flags: &Flags) -> bool {
        let (plain, valued) = known_options(self.name()).unwrap_or_default();
        flags.given.iter().any(|(letter, ..)| !plain.contains(*letter) && !valued.contains(*letter))
    }

    fn words(&self) -> &'a [TextBuf] {
        &self.line.fields.words
    }

    fn name(&self) -> &'a str {
        self.words().first().and_then(|name| name.known()).unwrap_or_default()
    }

    fn arguments(&self) -> &'a [TextBuf] {
        self.words().get(1..).unwrap_or_default()
    }

    /// Reads the options as [`known_options`] declares them.
    fn flags(&self) -> Flags<'a> {
        self.flags_with(known_options(self.name()).unwrap_or_default().1)
    }

    /// Reads the options. The letters in `valued` take a value.
    fn flags_with(&self, valued: &str) -> Flags<'a> {
        let words = self.words();
        let (mut given, mut first) = (Vec::new(), 1);
        while let Some(word) = words.get(first) {
            let letters = word
                .strip_prefix(['-', '+'])
                .filter(|rest| rest.starts_with(|c: char| c.is_ascii_alphabetic()));
            first += usize::from(letters.is_some() || word == "--");
            let Some(letters) = letters else { break };
            let sign = if word.starts_with('+') { '+' } else { '-' };
            for (at, letter) in letters.known_start().char_indices() {
                if !valued.contains(letter) {
                    given.push((letter, sign, Text::EMPTY));
                    continue;
                }
                let attached = letters.past(at + letter.len_utf8());
                let next = || words.get(first).map_or(Text::EMPTY, |next| next);
                given.push((letter, sign, if attached.is_surely_empty() { next() } else { attached }));
                first += usize::from(attached.is_surely_empty());
                break;
            }
        }
        let first = first.min(words.len());
        Flags { given, first, operands: words.get(first..).unwrap_or_default() }
    }
}

impl<'a> Flags<'a> {
    fn value(&self, wanted: char) -> Option<&'a Text> {
        self.given
            .iter()
            .rev()
            .find(|(letter, sign, _)| *letter == wanted && *sign == '-')
            .map(|(.., value)| *value)
    }

    fn has(&self, letter: char) -> bool {
        self.value(letter).is_some()
    }
}
