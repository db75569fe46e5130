//! Builtins that put what they read or format into variables.

use std::rc::Rc;

use super::{Call, Flags};
use crate::shell::Shell;
use crate::shell::assign::{Binding, Bound};
use crate::shell::state::{Input, State, States, Status};
use crate::text::unknown::{self, ANY, NAME};

/// The character that ends a line, or `None` where the input is read in some other way.
fn delimiter(flags: &Flags) -> Option<char> {
    let is_plain = !"nNuOs".chars().any(|letter| flags.value(letter).is_some_and(|value| !value.is_empty()));
    flags
        .value('d')
        .map_or(Some('\n'), |text| text.chars().next().or(Some('\0')))
        .filter(|c| is_plain && !unknown::is_mark(*c))
}

pub(super) fn read(shell: &mut Shell, call: &Call, state: State) -> States {
    let flags = call.flags();
    let (Some(input), Some(delimiter)) = (state.input.clone(), delimiter(&flags)) else {
        let input = state.input.as_ref().map(|_| Input::new(ANY));
        return vec![store(shell, &flags, &ANY.to_string(), State { input, ..state }).ending(Status::Either)];
    };
    let mut ends = States::new();
    let mut at = input.at;
    loop {
        let rest = input.text.get(at..).unwrap_or_default();
        let (line, next) = rest
            .split_once(delimiter)
            .map_or((rest, None), |(line, _)| (line, Some(at + line.len() + delimiter.len_utf8())));
        let from = |at: usize| State { input: Some(Input { at, ..input.clone() }), ..state.clone() };
        if line.contains(ANY) || line.ends_with('\\') && !flags.has('r') {
            ends.push(store(shell, &flags, &ANY.to_string(), from(at)).ending(Status::Either));
            return ends;
        }
        if unknown::is_known(line) {
            let status = Status::of(Some(next.is_some()));
            ends.push(store(shell, &flags, line, from(next.unwrap_or(input.text.len()))).ending(status));
            return ends;
        }
        // A line with a mark stands for any number of lines: it may come again, or not at all.
        let status = if next.is_some() { Status::SUCCESS } else { Status::Either };
        ends.push(store(shell, &flags, line, from(at)).ending(status));
        at = next.unwrap_or(input.text.len());
    }
}

fn store(shell: &mut Shell, flags: &Flags, line: &str, mut state: State) -> State {
    let line = if flags.has('r') { line.to_owned() } else { crate::text::glob::unescape(line) };
    let separators = shell.separators(&state);
    let is_exact = unknown::is_known(&separators)
        && !line.chars().any(|c| {
            unknown::is_mark(c)
                && separators.chars().any(|s| c == ANY || !s.is_whitespace() && unknown::may_hold(c, s))
        });
    if let Some(name) = flags.value('a') {
        let words =
            if is_exact { split(&line, &separators, usize::MAX) } else { vec![unknown::part_of(&line)] };
        assign_list(shell, name, words, !is_exact, &mut state);
    } else if flags.operands.is_empty() {
        shell.set_variable("REPLY", line, &mut state);
    } else {
        let mut words = split(&line, &separators, flags.operands.len()).into_iter();
        for name in flags.operands {
            let is_whole = is_exact || flags.operands.len() == 1 && unknown::is_known(&separators);
            let word = if is_whole { words.next().unwrap_or_default() } else { unknown::part_of(&line) };
            shell.set_variable(name, word, &mut state);
        }
    }
    state
}

/// Splits a line into at most `count` words; the last one takes the rest.
fn split(line: &str, separators: &str, count: usize) -> Vec<String> {
    let is_separator = |c: char| separators.contains(c);
    let is_space = |c: char| is_separator(c) && c.is_ascii_whitespace();
    let (mut words, mut rest) = (Vec::new(), line.trim_matches(is_space));
    while !rest.is_empty() {
        let (word, after) = rest.split_at(rest.find(is_separator).unwrap_or(rest.len()));
        let after = after.trim_start_matches(is_space);
        let after = after.strip_prefix(is_separator).unwrap_or(after).trim_start_matches(is_space);
        let is_last = words.len() + 1 == count;
        words.push(if is_last && !after.is_empty() { rest } else { word }.to_owned());
        rest = if is_last { "" } else { after };
    }
    words
}

fn assign_list(shell: &mut Shell, name: &str, words: Vec<String>, loose: bool, state: &mut State) {
    let value = Bound::List(words.into_iter().map(|word| (None, word)).collect(), loose);
    shell.assign(Binding { target: name.to_owned(), append: false, value }, state);
}

pub(super) fn mapfile(shell: &mut Shell, call: &Call, mut state: State) -> States {
    let flags = call.flags();
    let input = state.input.as_ref().map(Input::rest).filter(|text| !text.contains(ANY));
    let lines: Vec<String> = match input.zip(delimiter(&flags)) {
        Some((text, end)) if flags.has('t') || end == '\0' => {
            text.split_terminator(end).map(str::to_owned).collect()
        }
        Some((text, end)) => text.split_inclusive(end).map(str::to_owned).collect(),
        None => vec![ANY.into()],
    };
    if let Some(callback) = flags.value('C') {
        shell.evaluate(&format!("{callback} 0 \"$REPLY\""), state.clone());
    }
    let loose = !lines.iter().all(|line| unknown::is_known(line));
    state.input = state.input.map(|_| Input::new(if loose { ANY.to_string() } else { String::new() }));
    assign_list(shell, flags.operands.first().map_or("MAPFILE", String::as_str), lines, loose, &mut state);
    vec![state.ending(Status::Either)]
}

pub(super) fn printf(shell: &mut Shell, call: &Call, mut state: State) -> States {
    let flags = call.flags();
    let Some(name) = flags.value('v') else { return shell.program(call.line, call.invocation, state) };
    let words = [&["printf".to_owned(), "--".to_owned()], flags.operands].concat();
    let capturing = State { output: Some(Rc::default()), ..state.clone() };
    let text = shell.describe(&words, None, &capturing).output.unwrap_or(ANY.into());
    shell.set_variable(name, text, &mut state);
    vec![state.ending(Status::Either)]
}

/// `getopts`, and `wait -p`.
pub(super) fn set_unknown(shell: &mut Shell, call: &Call, mut state: State) -> States {
    if call.words() == ["wait"] {
        return vec![state.ending(Status::SUCCESS)];
    } else if call.name() == "wait" {
        call.flags_with("p")
            .value('p')
            .into_iter()
            .for_each(|name| shell.set_variable(name, unknown::NUMBER.into(), &mut state));
    } else if let [_, name, given @ ..] = call.arguments() {
        let arguments = if given.is_empty() { state.arguments.values() } else { given.to_vec() };
        if !arguments.first().is_some_and(|first| first.starts_with('-') || !unknown::is_known(first))
            && !state.arguments.loose
        {
            shell.set_variable("OPTIND", "1".to_owned(), &mut state);
            return vec![state.ending(Status::ERROR)];
        }
        // A value is a whole argument, or what follows its option's letter.
        let attached =
            arguments.iter().filter_map(|word| word.strip_prefix('-')?.get(1..)).map(str::to_owned).collect();
        let value = shell.pick([arguments, attached].concat());
        for (name, value) in
            [(name.as_str(), NAME.into()), ("OPTARG", value), ("OPTIND", unknown::NUMBER.into())]
        {
            shell.set_variable(name, value, &mut state);
        }
    }
    vec![state.ending(Status::Either)]
}
