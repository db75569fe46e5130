//! What Python and JavaScript do to files, told by the calls that they make.
//!
//! [`lower`] parses code into one [`form`], the [`machine`] evaluates that with the tables of [`library`], and
//! [`report`] adds what it found to the program's meaning. Code that cannot be followed is scanned for literals.

mod condition;
mod form;
mod library;
mod lower;
mod machine;
mod report;
mod start;
mod value;

pub(super) use start::{interpret, run_by_name, run_script};

use super::{Inlet, Outlet, Reading, mention};
use crate::limits;
use crate::text::{Text, TextBuf};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Language {
    Python,
    JavaScript,
}

/// Code that an interpreter is given.
#[derive(Clone, Copy)]
struct Code<'a> {
    /// `None` for any language that is only scanned.
    language: Option<Language>,
    text: &'a Text,
    /// The word that holds it or names it.
    word: Option<usize>,
    /// The script that it is.
    path: Option<&'a Text>,
    arguments: &'a [TextBuf],
    /// It was on disk before the request, so only definite findings count.
    is_on_disk: bool,
    /// It comes from standard input, which so has nothing else to give.
    is_input: bool,
    /// The interpreter prints the value of its last expression.
    prints_result: bool,
    /// It is imported, and not run as the main program.
    is_module: bool,
    /// The pieces of code that have loaded it, one by the other.
    loaders: usize,
}

/// Adds what some code does. Returns whether that includes all that it does with its arguments.
fn follow(reading: &mut Reading, code: &Code) -> bool {
    let (disk, share) = (reading.call.view.disk, code.path.map_or("", Text::coded));
    let language = code.language.filter(|_| disk.draw(share, code.text.size()));
    let program = language.and_then(|language| Some((language, lower::lower(code.text, language)?)));
    let outcome = program.map(|(language, program)| machine::Machine::run(reading, code, language, &program));
    let (is_complete, took_arguments) = outcome.map_or((false, false), |outcome| {
        disk.draw(share, outcome.steps.min(limits::CODE_STEPS));
        report::report(reading, code, outcome.acts);
        (outcome.is_complete, outcome.took_arguments)
    });
    match (is_complete, code.is_on_disk) {
        (true, _) => reading.flow_through(code.is_input.then_some(Inlet::Input), &[], &[Outlet::Nowhere]),
        (false, true) => mention::in_script(reading, code.text, code.word),
        (false, false) => {
            mention::in_code(reading, code.text, code.word);
            reading.flow_through(code.word.map(Inlet::Word), &[], &[Outlet::Unknown]);
        }
    }
    is_complete && took_arguments
}
