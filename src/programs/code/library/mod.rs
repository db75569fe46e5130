//! What the functions of the languages' libraries do, as tables; `docs/code.md` describes the notation.

mod collections;
mod commands;
mod files;
mod javascript;
mod listings;
mod methods;
mod python;
mod texts;

pub(super) use methods::{method, stores};

use super::Language;
use super::machine::{Act, Arguments, Destination, Machine};
use super::value::{GAP, Shape, Value};
use crate::programs::Role;
use crate::text::{Text, TextBuf, text};

/// Works out what the notation cannot say, and gives the result.
type Special = fn(&mut Machine, &Arguments) -> Value;

/// What one function does.
#[derive(Clone, Copy)]
pub(super) struct Known {
    parameters: &'static str,
    like: &'static str,
    gives: &'static str,
    special: Option<Special>,
    /// It is not called, but stands for its result, as `sys.argv` does.
    pub is_value: bool,
    /// A method that means the same on an object that nothing is known of.
    pub fits_any_object: bool,
}

/// `parameters` holds items such as `path:read`, or a bare name for what is harmless. `*` takes all the rest.
const fn takes(parameters: &'static str) -> Known {
    Known { parameters, like: "", gives: "", special: None, is_value: false, fits_any_object: false }
}

const fn special(special: Special) -> Known {
    takes("").then(special)
}

const fn value(special: Special) -> Known {
    Known { is_value: true, ..self::special(special) }
}

/// It neither uses a path nor gives back what it is given: a test, a count or a hash.
const HARMLESS: Known = takes("");
/// Its result is made of its arguments.
const PASSES: Known = takes("*:pass");
const SHOWS: Known = takes("*:show");

impl Known {
    /// It does to its `operand`s what this command does.
    const fn like(self, like: &'static str) -> Self {
        Self { like, ..self }
    }

    /// Its result has the members of this name in the table.
    const fn gives(self, gives: &'static str) -> Self {
        Self { gives, ..self }
    }

    const fn then(self, special: Special) -> Self {
        Self { special: Some(special), ..self }
    }

    const fn anywhere(self) -> Self {
        Self { fits_any_object: true, ..self }
    }

    pub fn shows(&self) -> bool {
        self.parameters == SHOWS.parameters
    }

    /// Each argument that is given, with its purpose.
    fn purposes(&self, arguments: &Arguments) -> Vec<(&'static str, Value)> {
        let parameters =
            || self.parameters.split_ascii_whitespace().map(|it| it.split_once(':').unwrap_or((it, "")));
        let mut purposes = Vec::new();
        let mut is_past_rest = false;
        for (place, (name, purpose)) in parameters().enumerate() {
            if name == "*" {
                let named = arguments.named.iter().filter(|(name, _)| parameters().all(|it| it.0 != name));
                let rest = arguments.listed.iter().skip(place).chain(named.map(|(_, value)| value));
                purposes.extend(rest.chain([&arguments.rest]).map(|value| (purpose, value.clone())));
                is_past_rest = true;
            } else {
                purposes.push((purpose, arguments.get(if is_past_rest { usize::MAX } else { place }, name)));
            }
        }
        purposes.retain(|(purpose, value)| *purpose == "operand" || !value.shapes.is_empty());
        purposes
    }

    pub fn apply(&self, machine: &mut Machine, arguments: &Arguments) -> Value {
        let (mut passed, mut operands, mut file) = (Vec::new(), Vec::new(), Value::default());
        for (purpose, value) in self.purposes(arguments) {
            match purpose {
                "pass" => passed.push(value),
                "operand" => operands.push(value),
                "read" => passed.push(machine.read(&value)),
                "write" => {
                    file = machine.open_to_write(&value);
                    machine.empty(&file);
                }
                "stream" => file = value,
                "data" => machine.write(&file, &value),
                "edit" => _ = machine.use_file(&value, Role::Edit),
                "run" => {
                    machine.read(&value);
                    machine.load(&value, false);
                }
                "enter" => machine.enter(&value),
                "show" => machine.flow(&value, &Destination::Output),
                "send" => machine.flow(&value, &Destination::Network),
                "mention" => machine.mention(&value, false),
                _ => {}
            }
        }
        if !self.like.is_empty() {
            like(machine, self.like, &operands);
        }
        if let Some(special) = self.special {
            return special(machine, arguments);
        }
        let mut result = machine.derived(&passed);
        if !self.gives.is_empty() {
            result.shapes = vec![Shape::Library(self.gives.into())];
        }
        let more = machine.call_back(arguments, &result);
        result.made_from(more.origins)
    }
}

/// Does to some paths what a command would. To remove an unknown path is as unresolved as `rm "$path"`.
fn like(machine: &mut Machine, command: &str, operands: &[Value]) {
    let start: Vec<TextBuf> = command.split(' ').map(TextBuf::from).collect();
    let removes = command.starts_with("rm") && !machine.code.is_on_disk;
    let mut lines = vec![start];
    for (place, operand) in operands.iter().enumerate() {
        let mut paths = machine.paths(operand, place + 1 == operands.len() || command.starts_with("mv"));
        if removes {
            let vague = machine.located(operand).into_iter().filter(|path| !machine.is_definite(path));
            paths.extend(vague.map(|path| {
                path.strip_prefix(GAP).map_or(path.clone(), |rest| Text::PATH.to_owned() + rest)
            }));
        } else if paths.is_empty() && operands.len() > 1 {
            // This operand is out of sight, but what is known of the other still counts.
            paths.push(text!("/tmp/{}", Text::HEX));
        }
        if !machine.spend(lines.len() * paths.len()) {
            return;
        }
        let longer = |line: &Vec<TextBuf>| {
            paths.iter().map(|path| [&line[..], std::slice::from_ref(path)].concat()).collect::<Vec<_>>()
        };
        lines = lines.iter().flat_map(longer).collect();
    }
    lines.into_iter().for_each(|words| machine.record(Act::Like(words)));
}

impl Language {
    /// A function, a value or an operator, by its dotted name.
    pub(super) fn known(self, name: &str) -> Option<Known> {
        let own = match self {
            Self::Python => python::find(name),
            Self::JavaScript => javascript::find(name),
        };
        own.or_else(|| methods::operator(name))
    }

    /// A member of a path, or of text and collections, that is not called.
    pub(super) fn property(self, name: &str, of_path: bool) -> Option<Known> {
        let own = of_path.then(|| self.known(&format!("Path.{name}"))).flatten();
        own.filter(|known| known.is_value)
            .or(matches!(name, "length" | "size" | "byteLength").then_some(HARMLESS))
    }
}
