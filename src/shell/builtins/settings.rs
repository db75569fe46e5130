//! Builtins that set options, arguments, traps and aliases.

use std::rc::Rc;

use super::Call;
use crate::effects::Cause;
use crate::shell::options::Switched;
use crate::shell::state::{State, States, Status};
use crate::shell::value::Array;
use crate::shell::{Shell, code};
use crate::text::{Text, TextBuf};

/// Parameters for which each count of a `shift` is followed, if that is unknown.
const SHIFTED_PARAMETERS: usize = 16;

pub(super) fn set(shell: &mut Shell, call: &Call, mut state: State) -> States {
    let flags = call.flags();
    let (mut is_known, mut ends) = (true, States::new());
    for (letter, sign, value) in &flags.given {
        let name = match letter {
            'a' => "allexport",
            'B' => "braceexpand",
            'C' => "noclobber",
            'e' => "errexit",
            'E' if !state.is_zsh() => "errtrace",
            'T' if !state.is_zsh() => "functrace",
            'f' if state.is_zsh() => continue,
            'f' => "noglob",
            'F' if state.is_zsh() => "noglob",
            'k' => "keyword",
            'm' => "monitor",
            'P' => "physical",
            'r' => "restricted",
            'u' => "nounset",
            'v' => "verbose",
            'x' => "xtrace",
            _ => match value.known() {
                Some(name) => name,
                None => return code::run_anything(shell, Cause::Argument, state),
            },
        };
        if !set_option(shell, name, *sign == '-', &mut state) {
            is_known = false;
            // Bash stops at a name that it does not know.
            ends.extend((*letter == 'o').then(|| state.clone().ending(Status::Failure)));
        }
    }
    let ends_options = call.words().get(flags.first - 1).is_some_and(|word| word == "--");
    // A lone `-` ends the options too, and a lone `+` is passed over.
    let signs = flags.operands.iter().take_while(|word| *word == "+").count();
    let is_dash = flags.operands.get(signs).is_some_and(|word| word == "-");
    let skipped = if ends_options { 0 } else { signs + usize::from(is_dash) };
    if let Some(first) = flags.operands.get(skipped) {
        if !ends_options && !is_dash && signs > 0 && first.starts_with(['-', '+']) {
            shell.unresolved(Cause::Argument);
        }
        state.arguments = Rc::new(call.line.fields.array_from(flags.first + skipped));
    } else if ends_options {
        state.arguments = Rc::new(call.line.fields.array_from(flags.first));
    } else if call.arguments().is_empty()
        || flags.given.iter().any(|it| it.0 == 'o' && it.2.is_surely_empty())
    {
        state.print(Text::ANY);
        let mut tracer = shell.tracer(&state, Some(call.invocation));
        call.arguments().is_empty().then(|| tracer.write(&tracer.variables(false), 1));
    }
    ends.push(state.ending(Status::success_if(is_known)));
    ends
}

/// Returns whether bash surely knows the option.
fn set_option(shell: &mut Shell, name: &str, on: bool, state: &mut State) -> bool {
    // What bash has read by now has had its aliases expanded.
    let drops_aliases = name == "expand_aliases" && !on && !state.definitions.aliases.is_empty();
    let setting = state.options.set(name, on);
    if setting == Switched::Unfollowed || drops_aliases {
        shell.unresolved(Cause::Code);
    } else if name == "xtrace" {
        shell.expander(state).trace_prompt();
    }
    setting == Switched::Done
}

pub(super) fn shopt(shell: &mut Shell, call: &Call, mut state: State) -> States {
    let flags = call.flags();
    if !flags.has('s') && !flags.has('u') {
        state.print(Text::ANY);
        return vec![state.ending(Status::Either)];
    }
    if !flags.operands.iter().all(|name| name.is_known()) {
        return code::run_anything(shell, Cause::Argument, state);
    }
    let names = flags.operands.iter().filter_map(|name| name.known());
    let known = names.filter(|name| set_option(shell, name, flags.has('s'), &mut state)).count();
    vec![state.ending(Status::success_if(known == flags.operands.len()))]
}

pub(super) fn shift(shell: &mut Shell, call: &Call, mut state: State) -> States {
    let count = match call.arguments() {
        [] => Some(1),
        [word] => word.parse::<usize>(),
        _ => None,
    };
    let values = state.arguments.values();
    // The parameters keep their order whatever the count is.
    let is_open = count.is_none() && !state.arguments.loose && values.len() <= SHIFTED_PARAMETERS;
    let count = if is_open { shell.choices.choose(values.len() + 2, &values) } else { count };
    let (arguments, status) = match count.filter(|_| !state.arguments.loose).map(|count| values.get(count..))
    {
        Some(Some(rest)) => (Array::new(rest.iter().cloned(), false), Status::SUCCESS),
        Some(None) => return vec![state.ending(Status::ERROR)],
        None => (Array::new(values.iter().cloned(), !values.is_empty()), Status::Either),
    };
    let passed = count.filter(|_| !state.arguments.loose).unwrap_or(0);
    state.arguments = Rc::new(Array {
        origins: state.arguments.origins.iter().skip(passed).cloned().collect(),
        ..arguments
    });
    vec![state.ending(status)]
}

pub(super) fn trap(shell: &mut Shell, call: &Call, mut state: State) -> States {
    let flags = call.flags();
    let (action, signals) = match flags.operands {
        _ if !flags.given.is_empty() => (Text::EMPTY, &[][..]),
        [signal] => (Text::EMPTY, std::slice::from_ref(signal)),
        [action, signals @ ..] => (&**action, signals),
        [] => (Text::EMPTY, &[][..]),
    };
    if signals.is_empty() {
        state.print(Text::ANY);
    }
    // A trap that is not about ending the shell may run at any time from here on, and what it changes stays.
    let mut interrupted = States::new();
    for signal in signals {
        let name = signal.known().unwrap_or("ANY").to_uppercase();
        let name = if name.parse() == Ok(0) { "EXIT" } else { name.trim_start_matches("SIG") };
        // The signal may have come while the old trap was set.
        if !matches!(name, "EXIT" | "ERR" | "DEBUG" | "RETURN") {
            code::run_trap(shell, name, state.clone());
        }
        if !matches!(name, "EXIT" | "INT" | "TERM" | "HUP" | "QUIT")
            && !action.is_one_of(&["", "-"])
            && interrupted.is_empty()
        {
            interrupted = code::evaluate(shell, action, state.clone());
        }
        let traps = &mut Rc::make_mut(&mut state.definitions).traps;
        match action.known() {
            Some("" | "-") => traps.remove(name),
            _ => traps.insert(name.to_owned(), shell.scope.source.nested(action, &shell.scope.span, false)),
        };
    }
    let is_common =
        |signal: &TextBuf| matches!(signal.known(), Some("EXIT" | "ERR" | "INT" | "TERM" | "HUP"));
    let status = Status::success_if(!signals.is_empty() && signals.iter().all(is_common));
    let changed = interrupted.into_iter().filter(|end| end.jump.is_none());
    let changed: States = changed
        .map(|end| State { directory: end.directory, variables: end.variables, ..state.clone() })
        .collect();
    [state].into_iter().chain(changed).map(|end| end.ending(status)).collect()
}

pub(super) fn alias(shell: &mut Shell, call: &Call, mut state: State) -> States {
    for (name, value) in call.flags().operands.iter().filter_map(|word| word.split_once('=')) {
        let aliases = &mut Rc::make_mut(&mut state.definitions).aliases;
        let old = name.known().map(|name| aliases.insert(name.to_owned(), value.to_owned()));
        // Bash expands an alias when it reads a line, so what it has read keeps the old value.
        let is_redefined = old.is_none_or(|old| old.is_some_and(|old| old != value));
        // After a final blank, it goes on to expand the next word, and what that gives.
        if state.options.expand_aliases && (is_redefined || value.ends_with([' ', '\t'])) {
            shell.unresolved(Cause::Code);
        }
    }
    state.print(Text::ANY);
    vec![state.ending(Status::Either)]
}

/// Builtins with options that change what a name runs, or that run text from elsewhere.
pub(super) fn redefine(shell: &mut Shell, call: &Call, mut state: State) -> States {
    let flags = call.flags_with(if call.name() == "compgen" { "oAGWFCXPS" } else { "" });
    let is_harmless = match call.name() {
        "hash" => !flags.has('p'),
        "enable" => flags.operands.is_empty(),
        "fc" => flags.has('l'),
        "jobs" => !flags.has('x'),
        _ => {
            !flags.has('C')
                && !flags.has('F')
                && !flags.value('W').is_some_and(|words| words.contains(['$', '`']))
        }
    };
    if !is_harmless {
        return code::run_anything(shell, Cause::Code, state);
    }
    state.print(Text::ANY);
    vec![state.ending(Status::Either)]
}
