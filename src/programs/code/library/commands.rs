//! Functions that run a command, or more code.

use super::files::option;
use crate::programs::code::lower::lower;
use crate::programs::code::machine::{Act, Arguments, Destination, Machine};
use crate::programs::code::value::{GAP, Origin, Shape, Value};
use crate::programs::code::{Language, form::Expr};
use crate::programs::{Run, Script, quoted};
use crate::text::{Text, TextBuf, text};

/// What the shell's following of one command costs.
const COMMAND_STEPS: usize = 500;
/// Command lines that are made of one list whose words have several values.
const LINES: usize = 8;

pub(super) fn arguments(machine: &mut Machine, _: &Arguments) -> Value {
    machine.outcome.took_arguments = true;
    let code = machine.code;
    let script = match (machine.language, code.path) {
        (_, Some(path)) => Some(path),
        (Language::JavaScript, None) if !code.is_input => None,
        _ => Some(Text::new("-")),
    };
    let program = (machine.language == Language::JavaScript).then_some(Text::new("node"));
    let words = program.into_iter().chain(script).chain(code.arguments.iter().map(|word| &**word));
    let is_exact = code.arguments.iter().all(|word| !word.holes().any(|hole| hole.may_be_empty()));
    machine.list(
        words.map(|word| Value::text(word).made_from((!word.is_known()).then_some(Origin::Shell))),
        is_exact,
    )
}

/// Takes a command line for a shell.
pub(super) fn shell(machine: &mut Machine, it: &Arguments) -> Value {
    let line = it.get(0, "args");
    let line = machine.items(&line).map_or(line, |words| words.into_iter().take(1).collect());
    for text in line.texts().into_iter().filter(|text| !text.starts_with(GAP)) {
        run(machine, it, &line, Run::in_shell(text));
    }
    finish(machine, it, &line)
}

/// Takes a list of words, or a program and then its arguments; with `shell`, a command line.
pub(super) fn program(machine: &mut Machine, it: &Arguments) -> Value {
    let mut words = Vec::new();
    let given = if machine.language == Language::Python { 1 } else { 2 };
    for value in (0..given).map(|place| it.get(place, "args")).filter(|value| !value.is_absent()) {
        match &machine.objects_in(&value)[..] {
            [] if matches!(value.only(), Some(Shape::Closure(_))) => {}
            [] => words.push(value),
            objects => words.extend(objects.iter().filter(|it| !it.is_mapping).flat_map(|it| it.values())),
        }
    }
    if !option(machine, it, "shell").may_hold() {
        return run_words(machine, it, words);
    } else if machine.language == Language::Python {
        return shell(machine, it);
    }
    let spaced: Vec<_> = words.into_iter().flat_map(|word| [Value::text(" "), word]).skip(1).collect();
    let line = super::texts::concatenate(machine, &Arguments::of(spaced));
    shell(
        machine,
        &Arguments {
            listed: [line].into_iter().chain(it.listed.iter().skip(1).cloned()).collect(),
            ..it.clone()
        },
    )
}

/// `os.execvp` and its kin take the program, then all words as a list or one by one.
pub(super) fn replace_process(machine: &mut Machine, it: &Arguments) -> Value {
    let mut words = machine.items(&it.at(1)).unwrap_or_else(|| it.listed.iter().skip(1).cloned().collect());
    words.splice(..words.len().min(1), [it.at(0)]);
    run_words(machine, it, words)
}

/// Takes the words one by one.
pub(super) fn words(machine: &mut Machine, it: &Arguments) -> Value {
    run_words(machine, it, it.listed.clone())
}

fn run_words(machine: &mut Machine, it: &Arguments, words: Vec<Value>) -> Value {
    let choices: Vec<_> = words.iter().map(Value::texts).collect();
    let all = machine.list(words, true);
    let count = choices.iter().try_fold(1, |count: usize, texts| count.checked_mul(texts.len()));
    let lines: Vec<Vec<TextBuf>> = match count.filter(|count| *count <= LINES) {
        Some(_) => choices.iter().fold(vec![Vec::new()], |lines, texts| {
            let longer = |line: Vec<TextBuf>| {
                texts.iter().map(move |text| [&line[..], std::slice::from_ref(text)].concat())
            };
            lines.into_iter().flat_map(longer).collect()
        }),
        // Each value of each word is still in some line.
        None => (0..choices.iter().map(Vec::len).max().unwrap_or(0))
            .map(|round| choices.iter().map(|texts| texts[round % texts.len()].clone()).collect())
            .collect(),
    };
    for words in lines {
        match words.first().filter(|program| !program.base_name().contains(GAP)) {
            Some(_) => run(machine, it, &all, Run::Program { words, spelled_by: None }),
            None => machine.mention(&all, true),
        }
    }
    finish(machine, it, &all)
}

fn run(machine: &mut Machine, it: &Arguments, command: &Value, run: Run) {
    let start = match &run {
        Run::Program { words, .. } => words.first().map(|program| program.base_name()),
        Run::Shell { script: Script::Text(text), .. } => text.split_whitespace().next(),
        Run::Shell { .. } => None,
    };
    if start.is_some_and(|program| program == "echo" || program == "printf") {
        machine.flow(command, &Destination::Output);
    }
    let run = with_input(run, &option(machine, it, "input"));
    let directory = option(machine, it, "cwd");
    let directories = if directory.is_absent() { machine.directories() } else { machine.located(&directory) };
    for directory in directories {
        if machine.spend(COMMAND_STEPS) {
            machine.record(Act::Run(run.clone(), directory));
        }
    }
}

/// Known input may be commands or statements, so the command gets it.
fn with_input(run: Run, input: &Value) -> Run {
    let (command, input) = match (&run, input.known()) {
        (Run::Program { words, .. }, Some(input)) => (quoted(words.iter().map(|word| &**word)), input),
        (Run::Shell { script: Script::Text(text), .. }, Some(input)) => (text.clone(), input),
        _ => return run,
    };
    Run::in_shell(text!("{{ {command}\n}} <<< {}", quoted([Text::new(input)])))
}

/// What a command is made from, or is given as input, goes to it.
fn finish(machine: &mut Machine, it: &Arguments, command: &Value) -> Value {
    let origins = machine.contents(command).1;
    let input = option(machine, it, "input").or(option(machine, it, "stdin"));
    machine.mention(&Value::data(origins.clone()), true);
    if command.texts().iter().any(|text| text.starts_with(GAP)) && machine.items(command).is_none() {
        machine.mention(
            &command.map(|text| Shape::Text(TextBuf::from("cat ") + text.trim_start_matches(GAP))),
            true,
        );
    }
    machine.flow(&input.made_from(origins), &Destination::Unknown);
    machine.call_back(it, &Shape::Data.into());
    Shape::Data.into()
}

/// `exec` and `eval`.
pub(super) fn evaluate(machine: &mut Machine, it: &Arguments) -> Value {
    let code = it.at(0);
    for origin in &code.origins {
        if let Origin::File(path) = origin {
            machine.record(Act::Load { path: path.clone(), is_module: false });
        }
    }
    let result = |text: TextBuf| {
        let is_worth_parsing = text.as_hole().is_none() && machine.spend(COMMAND_STEPS + text.size());
        if text == Text::PATH && !machine.code.is_on_disk {
            shell(machine, &Arguments::of([Value::text(Text::ANY)]));
        }
        let program = is_worth_parsing.then(|| lower(&text, machine.language)).flatten();
        machine.evaluate(&program.unwrap_or(Expr::Unknown))
    };
    let results: Value = code.texts().into_iter().map(result).collect();
    machine.mention(&Value::data(code.origins.clone()), true);
    results.made_from(code.origins)
}

/// `getattr(owner, name)`
pub(super) fn attribute(machine: &mut Machine, it: &Arguments) -> Value {
    match it.at(1).known() {
        Some(name) => machine.member(&it.at(0), name).or(it.at(2)),
        None => Value::from(Shape::Foreign).made_from(it.at(0).origins),
    }
}

/// An address is sent, and so is a body. Headers carry keys as they are meant to be used.
pub(super) fn request(machine: &mut Machine, it: &Arguments) -> Value {
    let url = it.get(0, "url");
    let local =
        url.map(|url| url.strip_prefix("file://").map_or(Shape::Data, |path| Shape::Text(path.to_owned())));
    let bodies = ["data", "json", "files", "body", "content"].map(|name| option(machine, it, name));
    let is_body = |value: &&Value| {
        machine.language == Language::Python || !matches!(value.only(), Some(Shape::Object(_)))
    };
    let listed: Vec<_> = it.listed.iter().skip(1).take(1).filter(is_body).cloned().collect();
    bodies.iter().chain(&listed).for_each(|body| machine.flow(body, &Destination::Network));
    machine.flow(&url, &Destination::Unknown);
    let contents = machine.read(&Value { origins: Default::default(), ..local });
    machine.call_back(it, &Shape::Foreign.into());
    Value::from(Shape::Library("connection".into())).or(contents)
}
