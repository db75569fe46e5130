//! Builtins that put what they read or format into variables.

use std::rc::Rc;

use super::{Call, Flags, zsh};
use crate::effects::flow::{Separator, Sieve};
use crate::shell::expand::{Binding, Bound, Expander, Target};
use crate::shell::flows::{Origins, Route};
use crate::shell::state::{Input, State, States, Status};
use crate::shell::value::Variable;
use crate::shell::{Shell, choices, code, program};
use crate::text::{Piece, Text, TextBuf};

/// Letters of options that may come before a value in one word.
const CLUSTER: usize = 8;

/// The character that ends a line, or `None` where the input is read in some other way.
fn delimiter(flags: &Flags) -> Option<char> {
    let is_plain = !"nNuOs".chars().any(|letter| flags.value(letter).is_some_and(|it| !it.is_surely_empty()));
    let first = |text: &Text| text.known().map(|text| text.chars().next().unwrap_or('\0'));
    flags.value('d').map_or(Some('\n'), first).filter(|c| is_plain && c.is_ascii())
}

pub(super) fn read(shell: &mut Shell, call: &Call, mut state: State) -> States {
    let mut flags = call.flags();
    let mut ends = States::new();
    let names: Vec<TextBuf> = flags.operands.iter().map(|name| name.before('?').into()).collect();
    if state.is_zsh() {
        // It refuses bash's options, or reads them in another way.
        if "apN".chars().any(|letter| flags.has(letter)) {
            names
                .iter()
                .map(|it| &**it)
                .chain(flags.value('a'))
                .for_each(|it| zsh::leave_unset(shell, it, &mut state));
            return vec![state.ending(Status::ERROR)];
        }
        // A prompt may follow the first name.
        flags.operands = &names;
        if flags.has('A') {
            flags.given.push(('a', '-', names.first().map_or(Text::new("reply"), |name| name)));
        }
    }
    // With a time limit of zero it only looks, and any other may run out.
    if let Some(seconds) = flags.value('t') {
        ends.extend((seconds.parse::<f32>() <= Some(0.0)).then(|| state.clone().ending(Status::Either)));
        ends.push(store(shell, &flags, Text::EMPTY, state.clone()).ending(Status::Failure));
    }
    let (Some(input), Some(delimiter)) = (state.input.clone(), delimiter(&flags)) else {
        let input = state.input.as_ref().map(|_| Input::new(Text::ANY));
        ends.push(store(shell, &flags, Text::ANY, State { input, ..state }).ending(Status::Either));
        return ends;
    };
    let mut at = input.at;
    loop {
        let rest = input.text.past(at);
        let (line, next) = rest
            .split_once(delimiter)
            .map_or((rest, None), |(line, _)| (line, Some(at + line.size() + delimiter.len_utf8())));
        let from = |at: usize| State { input: Some(Input { at, ..input.clone() }), ..state.clone() };
        // What a search prints after a file's name stays on its line.
        let is_open = line.contains(Text::ANY) && line.before(Text::ANY).first_listing().is_none();
        if is_open || line.ends_with('\\') && !flags.has('r') {
            ends.push(store(shell, &flags, Text::ANY, from(at)).ending(Status::Either));
            return ends;
        }
        if line.is_known() {
            let status = Status::of(Some(next.is_some()));
            ends.push(store(shell, &flags, line, from(next.unwrap_or(input.text.size()))).ending(status));
            return ends;
        }
        // A line with a hole stands for any number of lines: it may come again, or not at all.
        let status = if next.is_some() { Status::SUCCESS } else { Status::Either };
        ends.push(store(shell, &flags, line, from(at)).ending(status));
        at = next.unwrap_or(input.text.size());
    }
}

fn store(shell: &mut Shell, flags: &Flags, line: &Text, mut state: State) -> State {
    let (mut line, all) = (line.replace('\0', ""), shell.expander(&mut state).separators());
    if flags.operands.len() > 1 || flags.has('a') {
        line = shell.choices.before_splitting(line, false, &all, shell.disk);
    }
    let pieces = unescaped(&line, flags.has('r'));
    let line: TextBuf = pieces.iter().map(|(piece, _)| *piece).collect();
    let origins = origins_of_input(shell, flags);
    let is_whole =
        |separators: &&str| !line.holes().any(|hole| separators.chars().any(|c| hole.may_split_at(c)));
    let separators = all.known().filter(|it| is_whole(it) || flags.operands.len() == 1 && !flags.has('a'));
    if let Some(name) = flags.value('a') {
        let mut words = separators
            .map_or_else(|| line.parts(), |separators| split(&pieces, separators, usize::MAX, false));
        // Zsh counts what follows the last separator.
        let has_empty_end = line.is_surely_empty() || line.ends_with(|c| all.contains(c));
        words.extend((flags.has('A') && has_empty_end).then(TextBuf::default));
        assign_list(
            shell.expander(&mut state).carrying(origins.scrambled()),
            name,
            words,
            separators.is_none() || flags.has('A') && !line.consists_of(|c| c.is_alphanumeric() || c == ' '),
        );
    } else if flags.operands.is_empty() {
        shell.expander(&mut state).carrying(origins).set_item(Text::new("REPLY"), line);
    } else {
        let mut words = separators
            .map(|separators| split(&pieces, separators, flags.operands.len(), state.is_zsh()).into_iter());
        // As for `cut`, a listed name that a colon follows is taken to hold none itself.
        let file = line.split_once(':').map(|(file, _)| file);
        let file = file.filter(|file| file.first_listing().is_some() && file.holes().count() == 1);
        for (number, name) in (1..).zip(flags.operands) {
            let origins = origins.through(field(number, flags.operands.len(), &all).as_slice());
            let word = match &mut words {
                Some(words) => words.next().unwrap_or_default(),
                None if number == 1 && all == ":" && file.is_some() => {
                    file.map(Text::to_owned).unwrap_or_default()
                }
                None => shell.choices.pick(line.parts()),
            };
            shell.expander(&mut state).carrying(origins).set_item(name, word);
        }
    }
    state
}

fn origins_of_input(shell: &Shell, flags: &Flags) -> Origins {
    let origins =
        shell.flows.behind(&flags.value('u').map_or(Route::Like(0), Route::of_number)).unless_other();
    if "dnN".chars().any(|letter| flags.has(letter)) { origins.scrambled() } else { origins }
}

/// What one of `count` variables gets of a line. The last takes the rest.
fn field(number: usize, count: usize, separators: &Text) -> Option<Sieve> {
    let separator = match (separators.parse(), separators.known()) {
        _ if count == 1 => return None,
        (_, Some(" \t\n")) => Separator::Blanks,
        (Some(c), _) if !char::is_whitespace(c) => Separator::Character(c),
        _ => return Some(Sieve::Scramble),
    };
    Some(Sieve::fields(separator, number, if number == count { usize::MAX } else { number }))
}

/// Each piece of a line, and whether a backslash has made it plain.
fn unescaped(line: &Text, is_raw: bool) -> Vec<(Piece, bool)> {
    let mut pieces = line.pieces();
    let next = || match pieces.next()? {
        Piece::Known('\\') if !is_raw => Some((pieces.next()?, true)),
        piece => Some((piece, false)),
    };
    std::iter::from_fn(next).filter(|piece| *piece != (Piece::Known('\n'), true)).collect()
}

/// Splits a line into at most `count` words; the last one takes the rest, and if it `keeps_end` even a lone
/// separator after it.
fn split(line: &[(Piece, bool)], separators: &str, count: usize, keeps_end: bool) -> Vec<TextBuf> {
    let is_separator = |it: &(Piece, bool)| matches!(it, (Piece::Known(c), false) if separators.contains(*c));
    let is_space = |it: &(Piece, bool)| is_separator(it) && matches!(it.0, Piece::Known(' ' | '\t' | '\n'));
    let spaces = |from: usize| from + line[from..].iter().take_while(|it| is_space(it)).count();
    let end = line.len() - line.iter().rev().take_while(|it| is_space(it)).count();
    let (mut words, mut at) = (Vec::new(), spaces(0));
    while at < end {
        let stop = at + line[at..end].iter().take_while(|it| !is_separator(it)).count();
        let after = spaces(stop);
        let after = spaces(after + usize::from(line.get(after).is_some_and(is_separator)));
        let is_last = words.len() + 1 == count;
        words.push(
            line[at..if is_last && (after < end || keeps_end) { end } else { stop }]
                .iter()
                .map(|it| it.0)
                .collect(),
        );
        at = if is_last { end } else { after };
    }
    words
}

fn assign_list(mut expander: Expander, name: &Text, words: Vec<TextBuf>, loose: bool) {
    let value = Bound::List(words.into_iter().map(|word| (None, word)).collect(), loose);
    expander.assign(Binding {
        target: Target::parse(name),
        append: false,
        value,
        origins: expander.carried().clone(),
    });
}

pub(super) fn mapfile(shell: &mut Shell, call: &Call, mut state: State) -> States {
    let flags = call.flags();
    let input = state.input.as_ref().map(Input::rest).filter(|text| !text.contains(Text::ANY));
    let mut lines: Vec<TextBuf> = match input.zip(delimiter(&flags)) {
        Some((text, end)) => {
            let kept = if flags.has('t') || end == '\0' { String::new() } else { end.into() };
            let mut lines: Vec<_> = text.split(end).map(|line| line.to_owned() + &kept).collect();
            lines.pop();
            lines.extend(Some(text.after_last(end).to_owned()).filter(|last| !last.is_surely_empty()));
            lines
        }
        None => vec![Text::ANY.into()],
    };
    if let Some(callback) = flags.value('C') {
        code::evaluate(shell, &(callback.to_owned() + " 0 \"" + Text::PATH + "\""), state.clone());
    }
    let loose = !lines.iter().all(|line| line.is_known());
    // A line that stands for no name would hide the commands that the array is used in.
    let disk = shell.disk;
    let is_void = |line: &TextBuf| choices::few_names(line, disk).is_some_and(|names| names.is_empty());
    if lines.iter().any(is_void) && shell.choices.either("void") == Some(true) {
        lines.retain(|line| !is_void(line));
    }
    state.input = state.input.map(|_| Input::new(if loose { Text::ANY } else { Text::EMPTY }));
    let name = flags.operands.first().map_or(Text::new("MAPFILE"), |name| name);
    let origins = origins_of_input(shell, &flags).scrambled();
    assign_list(shell.expander(&mut state).carrying(origins), name, lines, loose);
    vec![state.ending(Status::Either)]
}

pub(super) fn printf(shell: &mut Shell, call: &Call, mut state: State) -> States {
    let flags = call.flags();
    // `%n` assigns to the variable that its argument names.
    if flags.operands.first().is_some_and(|format| format.contains("%n")) {
        state.variables.forget(&Origins::default());
    }
    let is_unknown = state.is_zsh() && zsh::may_format_otherwise(flags.operands);
    let Some(name) = flags.value('v') else {
        let mut ends = program::run_program(shell, call.line, call.invocation, state.clone());
        state.print(Text::ANY);
        ends.extend(is_unknown.then(|| state.ending(Status::Either)));
        return ends;
    };
    let words = [&["printf".into(), "--".into()], flags.operands].concat();
    let capturing = State { output: Some(Rc::default()), ..state.clone() };
    let text = program::describe(shell, &words, None, &capturing)
        .output
        .filter(|_| !is_unknown)
        .unwrap_or(Text::ANY.into());
    shell
        .expander(&mut state)
        .carrying(call.line.fields.all_origins().scrambled())
        .set(name, text.before('\0').to_owned());
    vec![state.ending(Status::Either)]
}

pub(super) fn wait(shell: &mut Shell, call: &Call, mut state: State) -> States {
    if let Some(name) = call.flags_with("p").value('p') {
        shell.expander(&mut state).set(name, Text::NAME.into());
    }
    vec![state.ending(Status::success_if(call.arguments().is_empty()))]
}

pub(super) fn getopts(shell: &mut Shell, call: &Call, mut state: State) -> States {
    let [letters, name, given @ ..] = call.arguments() else { return vec![state.ending(Status::Either)] };
    let arguments = if given.is_empty() { state.arguments.values() } else { given.to_vec() };
    let is_fresh =
        state.variables.own("OPTIND").is_none_or(|it| it.scalar().is_some_and(|index| index == "1"));
    let is_zsh = state.is_zsh();
    let may_be_option = |word: &TextBuf| word.may_start_with('-') || is_zsh && word.may_start_with('+');
    let has_none = is_fresh && !state.arguments.loose && !arguments.first().is_some_and(may_be_option);
    // After the last option, zsh leaves the variables as they are.
    let mut last = state.clone().ending(Status::ERROR);
    let mut expander = shell.expander(&mut last);
    expander.set(Text::new("OPTIND"), if has_none { "1".into() } else { Text::NUMBER.into() });
    if !is_zsh {
        expander.set(name, "?".into());
        last.variables.insert("OPTARG", Variable::default());
    }
    if has_none {
        return vec![last];
    }
    // A value is a whole argument, or what follows its option's letter.
    let clusters = arguments.iter().filter_map(|word| word.strip_prefix(['-', '+']));
    let attached = clusters.flat_map(|word| {
        let letters = word.known_start().bytes().take(CLUSTER).take_while(u8::is_ascii_alphanumeric).count();
        (1..=letters).map(|letters| word.past(letters).to_owned())
    });
    // In its silent mode, it gives the letter that it does not know.
    let unknown = arguments.iter().filter_map(|word| word.strip_prefix('-')?.split_first());
    let unknown =
        unknown.filter(|_| letters.may_start_with(':')).map(|(letter, _)| [letter].into_iter().collect());
    let value = shell
        .choices
        .pick(attached.chain(unknown).chain(arguments.clone()).chain([TextBuf::default()]).collect());
    let origins = call.line.fields.all_origins().and(&state.arguments.origins_at(None)).scrambled();
    let mut expander = shell.expander(&mut state);
    // Zsh keeps the `+` of an option.
    expander.set(name, if is_zsh { Text::ANY } else { Text::NAME }.into());
    expander.set(Text::new("OPTIND"), Text::NUMBER.into());
    expander.carrying(origins).set(Text::new("OPTARG"), value);
    vec![state.ending(Status::Either), last]
}
