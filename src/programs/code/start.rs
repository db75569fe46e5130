//! Finds the code that an interpreter is given: inline, on standard input, or in a script.

use super::{Code, Language, follow};
use crate::fs::Kind;
use crate::programs::entry::Purpose;
use crate::programs::{Reading, Run, find, interpreter, interpreter_words, mention};
use crate::text::{Hole, Text, TextBuf};

/// Files of code that load one another.
const LOADERS: usize = 3;

impl Language {
    fn of(interpreter: &str) -> Option<Self> {
        match interpreter.split(' ').next()?.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.') {
            "python" | "pypy" | "ipython" | "py" | "uv" | "coverage" => Some(Self::Python),
            "node" | "nodejs" | "tsx" | "ts-node" | "bun" | "deno" | "zx" => Some(Self::JavaScript),
            _ => None,
        }
    }

    /// What is added to a name that is no file, to find the code that it stands for.
    fn endings(self, is_module: bool) -> &'static [&'static str] {
        match self {
            Self::Python if is_module => &[".py", "/__init__.py"],
            Self::Python => &[".py", "/__main__.py"],
            Self::JavaScript => &[".js", "/index.js"],
        }
    }
}

impl<'a> Code<'a> {
    fn new(reading: &Reading, text: &'a Text, arguments: &'a [TextBuf]) -> Self {
        let language = Language::of(&reading.line.name);
        Self {
            language,
            text,
            arguments,
            word: None,
            path: None,
            is_on_disk: false,
            is_input: false,
            prints_result: false,
            is_module: false,
            loaders: 0,
        }
    }
}

/// Follows inline code, or else the script that the first operand names, or else standard input.
pub(in crate::programs) fn interpret(reading: &mut Reading) {
    let is_parsed = Language::of(&reading.line.name).is_some();
    let values = reading.line.options.iter_mut().filter_map(|option| option.value.as_mut());
    let given = values.chain(&mut reading.line.operands).filter(|value| value.purpose == Purpose::Code);
    let mut inline = Vec::new();
    for code in given {
        inline.push(*code);
        code.purpose = if is_parsed { Purpose::Text } else { Purpose::Code };
    }
    let arguments: Vec<_> =
        reading.operands_for(Purpose::Mention).iter().map(|it| it.text.to_owned()).collect();
    let prints_result =
        reading.has_any(&["--print", "-p"]) || reading.call.words.iter().any(|word| word == "-pe");
    for given in &inline {
        let code =
            Code { word: Some(given.word), prints_result, ..Code::new(reading, given.text, &arguments) };
        note_if_unknown(reading, given.text);
        let took_arguments = is_parsed && follow(reading, &code);
        settle_arguments(reading, given.text, took_arguments);
    }
    match reading.line.operands.first().copied() {
        _ if !inline.is_empty() => {}
        Some(script) if script.purpose == Purpose::Mention => {}
        Some(script) if script.text.starts_with("/dev/fd/") => {
            note_if_unknown(reading, &reading.supplied_text(script.text));
            run_script(reading, script.text, Some(script.word), &arguments);
        }
        Some(script) if script.text != "-" => run_script(reading, script.text, Some(script.word), &arguments),
        _ => {
            for script in reading.script_texts(Text::new("-")) {
                let code = Code::new(reading, &script.text, &arguments);
                let took_arguments =
                    follow(reading, &Code { is_on_disk: script.is_on_disk, is_input: true, ..code });
                settle_arguments(reading, &script.text, took_arguments && !script.is_on_disk);
            }
        }
    }
}

/// Code that is known only at run time is as unresolved as that of `sh -c "$code"`.
fn note_if_unknown(reading: &mut Reading, code: &Text) {
    if matches!(code.trim().as_hole(), Some(Hole::ANY | Hole::PATH)) {
        reading.run_shell(Text::ANY);
    }
}

/// Arguments stay mentions unless all that the code does with them is known.
fn settle_arguments(reading: &mut Reading, code: &Text, are_followed: bool) {
    if are_followed {
        reading.repurpose(Purpose::Mention, Purpose::Text);
    } else if reading.line.operands.iter().any(|it| it.purpose == Purpose::Mention)
        && code.is_known()
        && !mention::writes(code)
    {
        reading.repurpose(Purpose::Mention, Purpose::Input);
    }
}

/// Follows a script in the language of the program.
pub(in crate::programs) fn run_script(
    reading: &mut Reading,
    path: &Text,
    word: Option<usize>,
    arguments: &[TextBuf],
) {
    follow_file(reading, path, &Code { word, ..Code::new(reading, Text::EMPTY, arguments) });
}

/// Follows a file that some code runs or imports. What the functions of a module do is out of sight.
pub(super) fn load(reading: &mut Reading, loader: &Code, path: &Text, is_module: bool) {
    if loader.loaders < LOADERS {
        let loaders = loader.loaders + 1;
        follow_file(
            reading,
            path,
            &Code { is_module, loaders, is_input: false, prints_result: false, ..*loader },
        );
    }
}

/// `how` gives all but the text and its place.
fn follow_file(reading: &mut Reading, name: &Text, how: &Code) {
    let is_whole_name =
        reading.kind(name) == Kind::File && !(how.is_module && how.language == Some(Language::Python));
    let endings = how.language.filter(|_| !is_whole_name).map_or(&[][..], |it| it.endings(how.is_module));
    let exact = (is_whole_name || !how.is_module).then_some(&"");
    for path in exact.into_iter().chain(endings).map(|ending| name.to_owned() + *ending) {
        for script in reading.script_texts(&path) {
            follow(
                reading,
                &Code { text: &script.text, path: Some(&path), is_on_disk: script.is_on_disk, ..*how },
            );
        }
    }
}

/// Follows the program itself, if it is a script at this path whose first line names another interpreter than a shell.
pub(in crate::programs) fn run_by_name(reading: &mut Reading, path: &Text) {
    let arguments = reading.call.words.get(1..).unwrap_or_default();
    for script in reading.script_texts(path) {
        let Some(name) = interpreter(script.text.coded()).filter(|name| !name.ends_with("sh")) else {
            continue;
        };
        let language = Language::of(name);
        if language.is_none() && !script.is_on_disk {
            let first = interpreter_words(script.text.coded()).map(TextBuf::from).chain([path.to_owned()]);
            let words = first.chain(arguments.iter().cloned()).collect();
            reading.run(Run::Program { words, spelled_by: None });
        } else if language.is_some() || find(name).is_some() {
            let code = Code { language, ..Code::new(reading, &script.text, arguments) };
            follow(reading, &Code { path: Some(path), is_on_disk: script.is_on_disk, ..code });
        }
    }
}
