//! `declare` and its kin, `unset` and `let`.

use std::rc::Rc;

use super::{Call, Flags};
use crate::effects::Cause;
use crate::shell::Shell;
use crate::shell::assign::{Binding, Bound, Place, Subscript};
use crate::shell::expand::is_name;
use crate::shell::state::{State, States, Status};
use crate::shell::variables::{Array, Attributes, Lifetime, Value, Variable, Variables};
use crate::text::unknown::{self, ANY};

pub(super) fn declare(shell: &mut Shell, call: &Call, mut state: State) -> States {
    let flags = call.flags();
    // Whether a later definition or `unset` then works is not followed.
    if flags.has('f') && (flags.has('r') || call.name() == "readonly") {
        shell.unresolved(Cause::Code);
    }
    if flags.has('f') || flags.has('F') || flags.has('p') || flags.operands.is_empty() {
        return show(call, &flags, state);
    }
    let is_local =
        matches!(call.name(), "local" | "declare" | "typeset") && !flags.has('g') && state.locals.is_some();
    if call.name() == "local" && state.locals.is_none() {
        return vec![state.ending(Status::ERROR)];
    }
    let exports = match call.name() {
        "export" | "readonly" => !flags.has('n'),
        _ => flags.has('x') || flags.has('r'),
    };
    let mut worked = true;
    for (index, word) in (flags.first..).zip(flags.operands) {
        let written =
            call.line.fields.bindings.iter().find(|(at, _)| *at == index).map(|(_, binding)| binding.clone());
        let binding = written.or_else(|| Binding::parse(word));
        let name = binding
            .as_ref()
            .map_or(word.as_str(), |binding| &binding.target)
            .split('[')
            .next()
            .unwrap_or_default()
            .to_owned();
        if !unknown::is_known(&name) {
            state.variables = Variables::forgotten();
            continue;
        }
        if exports {
            keep(shell, &name, is_local, &mut state);
        }
        if is_local {
            shadow(shell, &name, &mut state);
        }
        worked &= declare_one(shell, call, &flags, &name, binding, &mut state);
    }
    vec![state.ending(status(&flags, worked))]
}

fn status(flags: &Flags, worked: bool) -> Status {
    let is_valid =
        |word: &String| word.split(['=', '[']).next().is_some_and(|name| is_name(name.trim_end_matches('+')));
    let is_usual = flags.given.iter().all(|(letter, ..)| "aAfgnrx".contains(*letter))
        && flags.operands.iter().all(is_valid);
    if worked { Status::success_if(is_usual) } else { Status::ERROR }
}

/// The forms that only print, or that are about functions.
fn show(call: &Call, flags: &Flags, mut state: State) -> States {
    if flags.has('f') && (call.name() == "export" || flags.has('x')) {
        let functions = &mut Rc::make_mut(&mut state.definitions).functions;
        for name in flags.operands {
            functions.get_mut(name).into_iter().for_each(|function| function.exported = !flags.has('n'));
        }
    } else {
        state.print(&ANY.to_string());
    }
    vec![state.ending(Status::Either)]
}

/// Lets a variable that was assigned in front of a command outlast it. Whether a local declaration does so
/// depends on the call that it was assigned for, so both outcomes are followed.
fn keep(shell: &mut Shell, name: &str, is_local: bool, state: &mut State) {
    let is_temporary = |variable: &&Variable| variable.attributes.lifetime == Lifetime::Temporary;
    if let Some(mut variable) = state.variables.own(name).filter(is_temporary).cloned()
        && (!is_local || shell.choose(2) != Some(0))
    {
        variable.attributes.lifetime = Lifetime::Kept;
        state.variables.insert(name, variable);
    }
}

fn shadow(shell: &Shell, name: &str, state: &mut State) {
    let Variable { value, attributes: old, .. } = &*shell.variable(name, state);
    if let Some(locals) = state
        .locals
        .as_mut()
        .filter(|locals| !old.readonly && locals.iter().all(|(local, _)| **local != *name))
    {
        let attributes = Attributes { exported: old.exported, ..Attributes::default() };
        // A local starts with a value that was assigned in front of the call.
        let value = if old.lifetime == Lifetime::Usual { Value::Unset } else { value.clone() };
        Rc::make_mut(locals)
            .push(state.variables.insert(name, Variable { value, attributes, may_be_unset: false }));
    }
}

fn declare_one(
    shell: &mut Shell,
    call: &Call,
    flags: &Flags,
    name: &str,
    binding: Option<Binding>,
    state: &mut State,
) -> bool {
    let is_export = call.name() == "export";
    let is_reference = flags.has('n') && !is_export;
    let is_array = flags.has('a') || flags.has('A');
    let place = if flags.given.iter().any(|(letter, ..)| *letter == 'n') {
        name.to_owned()
    } else {
        shell.place(name, state).name
    };
    let mut variable = Variable::clone(&shell.variable(&place, state));
    let attributes = &mut variable.attributes;
    attributes.exported = if is_export { !flags.has('n') } else { attributes.exported };
    for (letter, sign, _) in &flags.given {
        let on = *sign == '-';
        match letter {
            'x' => attributes.exported = on,
            'i' => attributes.integer = on,
            'l' => attributes.lower = on,
            'u' => attributes.upper = on,
            'A' => attributes.associative = on,
            'n' if !is_export => attributes.reference = false,
            _ => {}
        }
    }
    if is_array && state.variables.own(&place).is_none() {
        (variable.value, variable.may_be_unset) = (Value::Array(Array::default()), false);
    }
    state.variables.insert(&place, variable);
    let worked = binding.is_none_or(|binding| match &binding.value {
        // A quoted list is read as shell text when it is assigned to an array.
        Bound::Text(text) if is_array && text.starts_with('(') => {
            shell.evaluate(&binding.to_word(), state.clone());
            shell.assign(Binding { value: Bound::List(vec![(None, ANY.into())], true), ..binding }, state)
        }
        _ => shell.assign(binding, state),
    });
    if is_reference || flags.has('r') || call.name() == "readonly" {
        let mut variable = Variable::clone(&shell.variable(&place, state));
        variable.attributes.reference |= is_reference;
        variable.attributes.readonly |= flags.has('r') || call.name() == "readonly";
        state.variables.insert(&place, variable);
    }
    worked
}

pub(super) fn unset(shell: &mut Shell, call: &Call, mut state: State) -> States {
    let flags = call.flags();
    let mut worked = true;
    for word in flags.operands {
        let is_function = flags.has('f') || !flags.has('v') && state.variables.own(word).is_none();
        if is_function && state.definitions.functions.contains_key(word) {
            Rc::make_mut(&mut state.definitions).functions.remove_mut(word);
        } else if !flags.has('f') {
            let place = if flags.has('n') {
                Place { name: word.clone(), subscript: Subscript::None }
            } else {
                shell.place(word, &mut state)
            };
            worked &= unset_variable(shell, place, &mut state);
        }
    }
    vec![state.ending(status(&flags, worked))]
}

fn unset_variable(shell: &Shell, Place { name, subscript }: Place, state: &mut State) -> bool {
    let mut variable = Variable::clone(&shell.variable(&name, state));
    match (&mut variable.value, subscript) {
        _ if variable.attributes.readonly => return false,
        _ if !unknown::is_known(&name) => state.variables = Variables::forgotten(),
        (Value::Array(array), Subscript::Key(key)) if !array.loose => _ = array.elements.remove_mut(&key),
        (Value::Array(array), Subscript::Key(_) | Subscript::Unknown) => array.loose = true,
        _ => variable = Variable::default(),
    }
    state.variables.insert(&name, variable);
    true
}

pub(super) fn arithmetic(shell: &mut Shell, call: &Call, mut state: State) -> States {
    let last = call.arguments().iter().fold(None, |_, expression| shell.arithmetic(expression, &mut state));
    vec![state.ending(Status::of(last.map(|value| value != 0)))]
}
