//! The builtins that zsh has besides bash's, or in another form.

use std::rc::Rc;

use super::{Builtin, Call, directory};
use crate::effects::Cause;
use crate::shell::expand::Fields;
use crate::shell::options::{Options, Switched};
use crate::shell::record::Line;
use crate::shell::redirect::Streams;
use crate::shell::state::{State, States, Status};
use crate::shell::value::Variable;
use crate::shell::{Shell, code, inner, program, simple};
use crate::syntax::PlainCommand;
use crate::text::{Text, TextBuf};

pub(super) fn find(name: &str) -> Option<Builtin> {
    Some(match name {
        "setopt" | "unsetopt" => setopt,
        "emulate" => emulate,
        "noglob" | "-" => precommand,
        "which" => which,
        "chdir" => directory::cd,
        "unfunction" => unfunction,
        "mapfile" | "readarray" | "shopt" | "compgen" => missing,
        "print" | "autoload" | "zmodload" | "functions" | "integer" | "float" | "private" | "disable"
        | "sched" | "vared" | "getln" | "pushln" | "r" | "unhash" | "zparseopts" | "zformat"
        | "zregexparse" | "zstyle" | "zcompile" | "zle" | "bye" | "logout" => {
            |shell, _, state| code::run_anything(shell, Cause::Code, state)
        }
        _ => return None,
    })
}

/// Whether a builtin of both shells is used in a way that only zsh has, and that is not followed.
pub(super) fn is_unfollowed(call: &Call) -> bool {
    let flags = call.flags();
    let letters = match call.name() {
        "declare" | "typeset" | "local" | "export" | "readonly" => {
            let has_base = flags.operands.first().is_some_and(|first| first.parse::<u32>().is_some());
            if has_base || flags.given.iter().any(|it| matches!(it, ('l' | 'u', '+', _))) {
                return true;
            }
            "aAfgilnprux"
        }
        "dirs" => return !flags.operands.is_empty(),
        "printf" => return flags.operands.first().is_some_and(|format| format.contains(r"\c")),
        "unset" => "fnv",
        "read" => "aAdnNprstu",
        "set" => "aCefFouvx",
        "alias" => "Lp",
        "hash" => {
            return !flags.given.iter().all(|it| it.0 == 'r')
                || flags.operands.iter().any(|it| it.may_hold('='));
        }
        // Their argument is arithmetic, whose subscripts may hold commands.
        "exit" | "return" => return flags.operands.iter().any(|it| it.contains('[')),
        // It shifts any array that it is given.
        "shift" => {
            return !flags.given.is_empty()
                || flags.operands.iter().any(|it| it.contains(char::is_alphabetic));
        }
        _ => return false,
    };
    flags.given.iter().any(|(letter, ..)| !letters.contains(*letter))
}

/// Whether both shells surely do the same for a command.
pub(in crate::shell) fn is_portable(PlainCommand { words, is_piped }: &PlainCommand) -> bool {
    match &words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["cd", target] => !is_piped && !target.starts_with(['-', '+']),
        ["echo", words @ ..] => !words.iter().any(|word| *word == "-" || word.contains('\\')),
        ["true" | "false" | ":" | "pwd"] => true,
        ["which", ..] => !is_piped,
        [name, ..] => find(name).or(super::of_bash(name)).is_none(),
        [] => false,
    }
}

/// Whether `printf` may print something else than in bash: it counts characters and not bytes, and its `%q` has
/// other ways with a missing word and with a few characters.
pub(super) fn may_format_otherwise(operands: &[TextBuf]) -> bool {
    let Some((format, values)) = operands.split_first() else { return false };
    let counts = format.contains("%c") || format.contains(|c: char| c.is_ascii_digit());
    let is_odd = |word: &TextBuf| word.contains(|c: char| c.is_control() || ",=#~^!".contains(c));
    counts && values.iter().any(|word| word.has_wide_characters())
        || format.contains("%q")
            && (values.is_empty() || format.split('%').count() > 2 || values.iter().any(is_odd))
}

/// A call of `echo` or `print` as the call of bash's `echo` or `printf` that prints the same.
pub(in crate::shell) fn as_in_bash(line: &Line) -> Option<Line> {
    let (name, words) = line.fields.words.split_first()?;
    let letters = match name.known()? {
        "echo" => "neE",
        "print" => "lnrN",
        _ => return None,
    };
    let is_option = |word: &&TextBuf| {
        word.strip_prefix('-')
            .is_some_and(|it| !it.is_surely_empty() && it.consists_of(|c| letters.contains(c)))
    };
    let count = words.iter().take_while(is_option).count();
    let options = TextBuf::from_iter(&words[..count]).into_coded();
    let has_ended = words.get(count).is_some_and(|word| word == "-" || word == "--" && name == "print");
    let operands = &words[count + usize::from(has_ended)..];
    let has_dash = operands.first().is_some_and(|first| first.starts_with('-'));
    if name == "print"
        && !has_ended
        && operands.first().is_some_and(|first| has_dash || first.may_be_option())
    {
        return None;
    }
    let decodes = !options.contains('r') && (options.contains('e') || !options.contains('E'));
    let decodes = decodes && operands.iter().any(|word| word.contains('\\'));
    let (conversion, end) =
        (if decodes { "%b" } else { "%s" }, if options.contains('n') { "" } else { r"\n" });
    let start = if options.contains(['l', 'N']) {
        vec!["printf".to_owned(), conversion.to_owned() + if options.contains('N') { r"\0" } else { r"\n" }]
    } else if has_ended && has_dash {
        vec!["printf".to_owned(), vec![conversion; operands.len()].join(" ") + end]
    } else {
        let flags = [decodes.then_some("-e"), end.is_empty().then_some("-n")];
        ["echo"].into_iter().chain(flags.into_iter().flatten()).map(str::to_owned).collect()
    };
    let mut fields = Fields::of(start.into_iter().map(TextBuf::from).collect(), &line.span);
    fields.loose_from = line.fields.loose_from.map(|_| fields.words.len());
    for (at, word) in (line.fields.words.len() - operands.len()..).zip(operands) {
        // `print` has escapes of its own.
        let is_odd = |escape: &Text| !escape.starts_with(['n', 't']);
        let is_unknown = decodes && name == "print" && word.split('\\').skip(1).any(is_odd);
        fields.push(if is_unknown { Text::ANY.into() } else { word.clone() }, line.fields.spans.get(at)?);
        fields.set_origins(fields.words.len() - 1, &line.fields.origins_of(at));
    }
    Some(Line { text: line.text.clone(), span: line.span.clone(), fields })
}

fn setopt(shell: &mut Shell, call: &Call, mut state: State) -> States {
    for name in call.arguments() {
        let setting = name.known().map(|name| state.options.set(name, call.name() == "setopt"));
        if setting.is_none_or(|setting| setting == Switched::Unfollowed) {
            return code::run_anything(shell, Cause::Code, state);
        }
    }
    if call.arguments().is_empty() {
        state.print(Text::ANY);
    }
    vec![state.ending(Status::SUCCESS)]
}

/// Only the return to zsh's own ways is followed.
fn emulate(shell: &mut Shell, call: &Call, mut state: State) -> States {
    let flags = call.flags();
    if *flags.operands != ["zsh"] || flags.given.iter().any(|(letter, ..)| !matches!(letter, 'L' | 'R')) {
        return code::run_anything(shell, Cause::Code, state);
    }
    let Options { dialect, xtrace, verbose, physical, errors_join_output, .. } = state.options;
    let localoptions = flags.has('L');
    state.options =
        Options { xtrace, verbose, physical, errors_join_output, localoptions, ..Options::of(dialect) };
    vec![state.ending(Status::SUCCESS)]
}

/// What `noglob` does to the words has happened by now.
fn precommand(shell: &mut Shell, call: &Call, state: State) -> States {
    let line = inner::inner_line(shell, call.line, call.arguments().to_vec(), Some(1..call.words().len()));
    inner::wrapped(shell, call.invocation, state, |shell, state| {
        simple::run_line(shell, &line, &Streams::default(), true, state)
    })
}

/// It says on its output what it has not found.
fn which(shell: &mut Shell, call: &Call, state: State) -> States {
    let mut failed = state.clone().ending(Status::Failure);
    call.flags().operands.iter().for_each(|name| failed.print(name.clone() + " not found\n"));
    let mut ends = program::run_program(shell, call.line, call.invocation, state);
    ends.push(failed);
    ends
}

fn unfunction(shell: &mut Shell, call: &Call, mut state: State) -> States {
    for name in call.arguments() {
        let Some(name) = name.known().filter(|name| !name.starts_with('-')) else {
            return code::run_anything(shell, Cause::Code, state);
        };
        Rc::make_mut(&mut state.definitions).functions.remove_mut(name);
    }
    vec![state.ending(Status::Either)]
}

/// A builtin of bash's that zsh lacks. The array that it was to fill is taken to start out empty.
fn missing(shell: &mut Shell, call: &Call, mut state: State) -> States {
    if call.name() != "shopt" {
        call.flags().operands.iter().take(1).for_each(|name| leave_unset(shell, name, &mut state));
    }
    vec![state.ending(Status::Code(127))]
}

pub(super) fn leave_unset(shell: &Shell, name: &Text, state: &mut State) {
    let is_unknown =
        |name: &&str| state.variables.own(name).is_none() && !shell.context.variables.contains_key(*name);
    if let Some(name) = name.known().filter(is_unknown) {
        state.variables.insert(name, Variable::default());
    }
}
