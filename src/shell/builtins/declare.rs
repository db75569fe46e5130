//! `declare` and its kin, `unset` and `let`.

use std::rc::Rc;

use super::{Call, Flags};
use crate::effects::Cause;
use crate::effects::flow::Sieve;
use crate::shell::expand::{Binding, Bound, Element, Subscript, Target, is_name};
use crate::shell::flows::Origins;
use crate::shell::state::{State, States, Status};
use crate::shell::value::{Array, Attributes, Key, Lifetime, Value, Variable};
use crate::shell::variables::{COUNTERS, Variables};
use crate::shell::{Shell, code};
use crate::text::{Text, TextBuf};

pub(super) fn declare(shell: &mut Shell, call: &Call, mut state: State) -> States {
    let flags = call.flags();
    // Neither read-only functions nor capitalised and inherited values are followed.
    let is_odd = flags.has('c') || flags.has('I') || flags.has('l') && flags.has('u');
    if flags.has('f') && (flags.has('r') || call.name() == "readonly") || is_odd {
        shell.unresolved(Cause::Code);
    }
    if flags.has('f') || flags.has('F') || flags.has('p') || flags.operands.is_empty() {
        return show(shell, call, &flags, state);
    }
    // What an attribute or a scope does to the variables that `cd` sets is not followed.
    if call.name() != "export" && flags.operands.iter().any(|it| it.before('=').is_one_of(&["PWD", "OLDPWD"]))
    {
        shell.unresolved(Cause::Code);
    }
    let function = shell.scope.function;
    let is_local = match call.name() {
        "declare" | "typeset" => !(state.is_zsh() && flags.has('x')),
        "readonly" => state.is_zsh(),
        name => name == "local",
    };
    let local = function.filter(|_| is_local && !flags.has('g'));
    if call.name() == "local" && function.is_none() && !state.is_zsh() || flags.has('n') && state.is_zsh() {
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
        let binding = written.or_else(|| Binding::parse(word, &call.line.fields.origins_of(index)));
        let name = binding.as_ref().map_or_else(|| Target::parse(word).name, |it| it.target.name.clone());
        let Some(name) = name.known() else {
            state.variables.forget(&call.line.fields.origins_of(index).scrambled());
            continue;
        };
        if name == "-" {
            state.options.localoptions |= local.is_some();
            continue;
        }
        // A reference to itself leads to an outer variable, and one that is ended is first assigned through.
        let is_itself = matches!(&binding, Some(Binding { value: Bound::Text(text), .. }) if text == name);
        let is_ended = flags.given.iter().any(|it| (it.0, it.1) == ('n', '+')) && binding.is_some();
        if flags.has('n') && is_itself && call.name() != "export" || is_ended {
            shell.unresolved(Cause::Code);
        }
        // These two refuse an element.
        let is_element = binding.as_ref().is_some_and(|binding| binding.target.index.is_some());
        if is_element && matches!(call.name(), "export" | "readonly") {
            worked = false;
            continue;
        }
        if exports {
            keep(shell, name, local.is_some(), &mut state);
        }
        let is_new = local.is_some_and(|depth| state.variables.depth_of(name) != Some(depth));
        if let Some(depth) = local {
            shadow(shell, name, depth, &mut state);
        }
        let mut binding = binding;
        if state.is_zsh() && binding.is_none() && !flags.has('a') && !flags.has('A') {
            // Zsh gives a new variable an empty value, and prints one that is there already.
            if is_new || state.variable(name, shell.context).value == Value::Unset {
                binding = Binding::parse(&(word.clone() + "="), &Origins::default());
            } else if flags.has('l') || flags.has('u') {
                // The letter case holds for the value that is there.
                binding = Binding::parse(&(word.clone() + "+="), &Origins::default());
            } else if flags.given.is_empty() && is_local {
                state.print(Text::ANY);
                let mut tracer = shell.tracer(&state, Some(call.invocation));
                tracer.write(&tracer.variable(name, false).named(name), 1);
            }
        }
        let hidden = (flags.has('g') && !state.is_zsh()).then(|| state.variables.enter_global(name));
        worked &= declare_one(shell, call, &flags, name, binding, &mut state);
        hidden.iter().for_each(|before| state.variables.leave_global(name, before));
    }
    let status = status(call, &flags, worked, state.is_zsh());
    vec![state.ending(status)]
}

fn status(call: &Call, flags: &Flags, worked: bool, is_zsh: bool) -> Status {
    let is_valid =
        |word: &TextBuf| word.before(['=', '[']).trim_end_matches('+').known().is_some_and(is_name);
    // What a reference may refer to is not checked here.
    let usual = if matches!(call.name(), "export" | "unset") { "aAfgnrx" } else { "aAfgrx" };
    // Zsh has no element of that number.
    let is_element =
        is_zsh && call.name() == "unset" && flags.operands.iter().any(|word| word.contains("[0]"));
    let is_usual = !is_element
        && flags.given.iter().all(|(letter, ..)| usual.contains(*letter))
        && flags.operands.iter().all(is_valid);
    if worked { Status::success_if(is_usual) } else { Status::ERROR }
}

/// The forms that only print, or that are about functions.
fn show(shell: &mut Shell, call: &Call, flags: &Flags, mut state: State) -> States {
    if flags.has('f') && (call.name() == "export" || flags.has('x')) {
        let functions = &mut Rc::make_mut(&mut state.definitions).functions;
        for name in flags.operands.iter().filter_map(|name| name.known()) {
            functions.get_mut(name).into_iter().for_each(|function| function.exported = !flags.has('n'));
        }
    } else {
        state.print(Text::ANY);
        let (mut tracer, only_exported) =
            (shell.tracer(&state, Some(call.invocation)), call.name() == "export" || flags.has('x'));
        let named = |name: &TextBuf| {
            name.known()
                .map_or_else(|| tracer.variables(false), |name| tracer.variable(name, false).named(name))
        };
        let origins = match flags.operands {
            _ if flags.has('f') || flags.has('F') => Origins::default(),
            [] if call.name() == "readonly" || call.name() == "local" => tracer.own_variables(),
            [] => tracer.variables(only_exported),
            names => Origins::all(&names.iter().map(named).collect::<Vec<_>>()),
        };
        tracer.write(&origins.through(&[Sieve::Prefix("declare -x ".into())]), 1);
    }
    vec![state.ending(Status::Either)]
}

/// Lets a variable that was assigned in front of a command outlast it. Whether a local declaration does so
/// depends on the call that it was assigned for, so both outcomes are followed.
fn keep(shell: &mut Shell, name: &str, is_local: bool, state: &mut State) {
    let is_temporary = |variable: &&Variable| variable.attributes.lifetime == Lifetime::Temporary;
    if let Some(mut variable) = state.variables.own(name).filter(is_temporary).cloned()
        && (!is_local || shell.choices.either(name) != Some(true))
    {
        variable.attributes.lifetime = Lifetime::Kept;
        state.variables.insert(name, variable);
    }
}

fn shadow(shell: &mut Shell, name: &str, depth: usize, state: &mut State) {
    let Variable { value, attributes: old, origins, .. } = &*state.variable(name, shell.context);
    if !old.readonly && state.variables.depth_of(name) != Some(depth) {
        let attributes = Attributes { exported: old.exported && !state.is_zsh(), ..Attributes::default() };
        // A local starts with a value that was assigned in front of the call.
        let value = if old.lifetime == Lifetime::Usual { Value::Unset } else { value.clone() };
        let origins = if value == Value::Unset { Origins::default() } else { origins.clone() };
        // One that is assigned in front of this very command ends first.
        state.variables.uncover(name, shell.scope.depth);
        if state.variables.depth_of(name) > Some(depth) {
            shell.unresolved(Cause::Code);
        }
        state.make_local(name, depth, Variable { value, attributes, origins, ..Variable::default() });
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
    let is_named = flags.given.iter().any(|(letter, ..)| *letter == 'n') && !is_export;
    let referred = (!is_named).then(|| shell.expander(state).element(&Target::parse(Text::new(name))));
    let place = referred.flatten().map_or(name.to_owned(), |element| element.name);
    let is_replaced = binding.as_ref().is_some_and(|it| !it.append && it.target.index.is_none());
    let old = if is_replaced {
        state.variable(&place, shell.context)
    } else {
        shell.expander(state).variable(&place)
    };
    if flags.has('A')
        && matches!(old.value, Value::Array(_))
        && !old.attributes.associative
        && !state.is_zsh()
    {
        return false;
    }
    let mut variable = Variable::clone(&old);
    let attributes = &mut variable.attributes;
    attributes.exported = if is_export { !flags.has('n') } else { attributes.exported };
    for (letter, sign, _) in &flags.given {
        let on = *sign == '-';
        match letter {
            'x' => attributes.exported = on,
            'i' => attributes.integer = on,
            'l' => (attributes.lower, attributes.upper) = (on, attributes.upper && !on),
            'u' => (attributes.upper, attributes.lower) = (on, attributes.lower && !on),
            'A' => attributes.associative = on,
            'n' if !is_export => attributes.reference = false,
            _ => {}
        }
    }
    if is_array && state.variables.own(&place).is_none() && variable.may_be_unset {
        (variable.value, variable.may_be_unset) = (Value::Unset, false);
    }
    if is_array && !matches!(variable.value, Value::Array(_)) {
        let elements = variable.scalar().map(|text| (variable.first_key(), text)).into_iter().collect();
        variable.value = Value::Array(Array { elements, ..Array::new([], variable.may_be_unset) });
    }
    let takes_list = matches!(variable.value, Value::Array(_));
    state.variables.insert(&place, variable);
    let worked = binding.is_none_or(|binding| match &binding.value {
        // A quoted list is read as shell text when it is assigned to an array.
        Bound::Text(text) if takes_list && text.starts_with('(') => {
            code::evaluate(shell, &binding.to_word(), state.clone());
            let value = Bound::List(vec![(None, Text::ANY.into())], true);
            shell.expander(state).assign(Binding { value, ..binding })
        }
        _ => shell.expander(state).assign(binding),
    });
    if is_reference || flags.has('r') || call.name() == "readonly" {
        let mut variable = Variable::clone(&shell.expander(state).variable(&place));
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
        let Some(name) = word.known() else {
            if word.before('[').is_known() {
                worked &= unset_variable(shell, word, false, &mut state);
            } else {
                state.variables = Variables::forgotten();
            }
            continue;
        };
        let variable = state.variable(name, shell.context);
        let is_unset =
            variable.value == Value::Unset || variable.may_be_unset && state.variables.own(name).is_none();
        let is_function = flags.has('f') || !flags.has('v') && is_unset && !state.is_zsh();
        // It would become a variable like any other.
        if COUNTERS.contains(&name) {
            shell.unresolved(Cause::Code);
        }
        if is_function && state.definitions.functions.contains_key(name) {
            Rc::make_mut(&mut state.definitions).functions.remove_mut(name);
        } else if !flags.has('f') {
            worked &= unset_variable(shell, word, flags.has('n'), &mut state);
        }
    }
    let status = status(call, &flags, worked, state.is_zsh());
    vec![state.ending(status)]
}

/// With `is_reference`, a reference itself is meant, and any other variable stays.
fn unset_variable(shell: &mut Shell, word: &Text, is_reference: bool, state: &mut State) -> bool {
    let element = match word.known().filter(|_| is_reference) {
        Some(name) if !state.variable(name, shell.context).attributes.reference => return true,
        Some(name) => Some(Element { name: name.to_owned(), subscript: Subscript::None }),
        None => shell.expander(state).element(&Target::parse(word)),
    };
    let Some(Element { name, subscript }) = element else {
        state.variables = Variables::forgotten();
        return true;
    };
    let is_whole = matches!(subscript, Subscript::None);
    let old =
        if is_whole { state.variable(&name, shell.context) } else { shell.expander(state).variable(&name) };
    let mut variable = Variable::clone(&old);
    match (&mut variable.value, subscript) {
        _ if variable.attributes.readonly => return false,
        // Zsh leaves an empty element, and cuts characters from a text.
        (Value::Array(array), Subscript::Key(key @ Key::Index(_))) if state.is_zsh() && !array.loose => {
            array.elements.get_mut(&key).into_iter().for_each(|text| *text = TextBuf::default());
        }
        (Value::Text(text), _) if state.is_zsh() && !is_whole => *text = Text::ANY.into(),
        (Value::Array(array), Subscript::Key(key)) if !array.loose => _ = array.elements.remove_mut(&key),
        (Value::Array(array), Subscript::Key(_) | Subscript::Unknown | Subscript::All { .. }) => {
            array.loose = true
        }
        (_, Subscript::None | Subscript::Key(Key::Index(0))) => {
            // Only a local of the innermost function goes on hiding what is beneath it.
            match state
                .variables
                .depth_of(&name)
                .filter(|depth| Some(*depth) != shell.scope.function && !state.is_zsh())
            {
                Some(depth) => state.variables.uncover(&name, depth),
                None => state.variables.insert(&name, Variable::default()),
            }
            return true;
        }
        _ => variable.may_be_unset = true,
    }
    state.variables.insert(&name, variable);
    true
}

pub(super) fn arithmetic(shell: &mut Shell, call: &Call, mut state: State) -> States {
    let mut expander = shell.expander(&mut state);
    let last = call.arguments().iter().fold(None, |_, expression| expander.arithmetic(expression));
    vec![state.ending(Status::of(last.map(|value| value != 0)))]
}
