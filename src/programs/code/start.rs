//! Finds the code that an interpreter is given: inline, on standard input, or in a script.

use super::{Code, Language, follow};
use crate::programs::entry::Purpose;
use crate::programs::{Reading, find, interpreter, mention};
use crate::text::{Text, TextBuf};

impl Language {
    fn of(interpreter: &str) -> Option<Self> {
        match interpreter.split(' ').next()?.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.') {
            "python" | "pypy" | "ipython" | "py" | "uv" => Some(Self::Python),
            "node" | "nodejs" | "tsx" | "ts-node" | "bun" | "deno" | "zx" => Some(Self::JavaScript),
            _ => None,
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
        let took_arguments = is_parsed && follow(reading, &code);
        settle_arguments(reading, given.text, took_arguments);
    }
    match reading.line.operands.first().copied() {
        _ if !inline.is_empty() => {}
        Some(script) if script.purpose == Purpose::Mention => {}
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
    for script in reading.script_texts(path) {
        let code = Code::new(reading, &script.text, arguments);
        follow(reading, &Code { word, path: Some(path), is_on_disk: script.is_on_disk, ..code });
    }
}

/// Follows the program itself, if it is a script at this path whose first line names another interpreter than a shell.
pub(in crate::programs) fn run_by_name(reading: &mut Reading, path: &Text) {
    let arguments = reading.call.words.get(1..).unwrap_or_default();
    for script in reading.script_texts(path) {
        let name = interpreter(script.text.coded())
            .filter(|name| !name.ends_with("sh") && (Language::of(name).is_some() || find(name).is_some()));
        let Some(name) = name else { continue };
        let code = Code { language: Language::of(name), ..Code::new(reading, &script.text, arguments) };
        follow(reading, &Code { path: Some(path), is_on_disk: script.is_on_disk, ..code });
    }
}
