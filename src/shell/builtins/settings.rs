//! Builtins that set options, arguments, traps and aliases.

use std::rc::Rc;

use super::Call;
use crate::effects::Cause;
use crate::shell::Shell;
use crate::shell::state::{State, States, Status};
use crate::shell::variables::Array;
use crate::text::unknown::{self, ANY};

pub(super) fn set(shell: &mut Shell, call: &Call, mut state: State) -> States {
    let flags = call.flags();
    let (mut is_known, mut ends) = (true, States::new());
    for (letter, sign, value) in &flags.given {
        let name = match letter {
            'a' => "allexport",
            'B' => "braceexpand",
            'C' => "noclobber",
            'e' => "errexit",
            'f' => "noglob",
            'P' => "physical",
            'u' => "nounset",
            'x' => "xtrace",
            _ => value,
        };
        if !state.options.set(name, *sign == '-') {
            is_known = false;
            // Bash stops at a name that it does not know.
            ends.extend((*letter == 'o').then(|| state.clone().ending(Status::Failure)));
        }
        if name == "xtrace" {
            let prompt = state.variables.own("PS4").and_then(|prompt| prompt.scalar());
            prompt.into_iter().for_each(|prompt| drop(shell.expand_again(&prompt, &mut state)));
        }
    }
    if !flags.operands.is_empty() || call.words().get(flags.first - 1).is_some_and(|word| word == "--") {
        state.arguments = Rc::new(call.line.fields.array_from(flags.first));
    } else if flags.given.is_empty() {
        state.print(&ANY.to_string());
    }
    ends.push(state.ending(Status::success_if(is_known)));
    ends
}

pub(super) fn shopt(shell: &mut Shell, call: &Call, mut state: State) -> States {
    let flags = call.flags();
    if !flags.has('s') && !flags.has('u') {
        state.print(&ANY.to_string());
        return vec![state.ending(Status::Either)];
    }
    if !flags.operands.iter().all(|name| unknown::is_known(name)) {
        return shell.anything(Cause::Argument, state);
    }
    let known = flags.operands.iter().filter(|name| state.options.set(name, flags.has('s'))).count();
    vec![state.ending(Status::success_if(known == flags.operands.len()))]
}

pub(super) fn shift(_: &mut Shell, call: &Call, mut state: State) -> States {
    let count = call.arguments().first().map_or(Some(1), |word| word.parse::<usize>().ok());
    let values = state.arguments.values();
    let (arguments, status) = match count.filter(|_| !state.arguments.loose).map(|count| values.get(count..))
    {
        Some(Some(rest)) => (Array::new(rest.iter().cloned(), false), Status::SUCCESS),
        Some(None) => return vec![state.ending(Status::ERROR)],
        None => (Array::new(values.iter().cloned(), !values.is_empty()), Status::Either),
    };
    state.arguments = Rc::new(arguments);
    vec![state.ending(status)]
}

pub(super) fn trap(shell: &mut Shell, call: &Call, mut state: State) -> States {
    let flags = call.flags();
    let (action, signals) = match flags.operands {
        _ if !flags.given.is_empty() => ("", &[][..]),
        [signal] => ("-", std::slice::from_ref(signal)),
        [action, signals @ ..] => (action.as_str(), signals),
        [] => ("", &[][..]),
    };
    for signal in signals {
        let name = signal.to_uppercase();
        let name = if name == "0" { "EXIT" } else { name.trim_start_matches("SIG") };
        // The signal may have come while the old trap was set.
        if !matches!(name, "EXIT" | "ERR" | "DEBUG" | "RETURN") {
            shell.trap(name, state.clone());
        }
        let traps = &mut Rc::make_mut(&mut state.definitions).traps;
        match action {
            "" | "-" => traps.remove(name),
            _ => traps.insert(name.to_owned(), shell.scope.source.nested(action, &shell.scope.span, false)),
        };
    }
    let is_common = |signal: &String| matches!(signal.as_str(), "EXIT" | "ERR" | "INT" | "TERM" | "HUP");
    vec![state.ending(Status::success_if(!signals.is_empty() && signals.iter().all(is_common)))]
}

pub(super) fn alias(_: &mut Shell, call: &Call, mut state: State) -> States {
    for (name, value) in call.flags().operands.iter().filter_map(|word| word.split_once('=')) {
        Rc::make_mut(&mut state.definitions).aliases.insert(name.to_owned(), value.to_owned());
    }
    state.print(&ANY.to_string());
    vec![state.ending(Status::Either)]
}

/// Builtins with options that change what a name runs, or that run text from elsewhere.
pub(super) fn redefine(shell: &mut Shell, call: &Call, mut state: State) -> States {
    let flags = call.flags_with(if call.name() == "compgen" { "oAGWFCXPS" } else { "" });
    let is_harmless = match call.name() {
        "hash" => !flags.has('p'),
        "enable" => flags.operands.is_empty(),
        "fc" => flags.has('l'),
        _ => {
            !flags.has('C')
                && !flags.has('F')
                && !flags.value('W').is_some_and(|words| words.contains(['$', '`']))
        }
    };
    if !is_harmless {
        return shell.anything(Cause::Code, state);
    }
    state.print(&ANY.to_string());
    vec![state.ending(Status::Either)]
}
