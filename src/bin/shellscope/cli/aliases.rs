//! `shellscope aliases`: the spellings that rules are matched against.

use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use serde::Serialize;
use shellscope::{Analysis, Context, FileAccess, Invocation, Request, analyze};

use super::input;
use super::options::{LocationArgs, PolicyArgs};
use crate::failure::Outcome;
use crate::output::{self, distinct, escape};

const EXAMPLES: &str = "\
An allow rule is matched against the authored spelling alone; deny and ask rules against the aliases too.

Examples:
  shellscope aliases 'cd secret && cat key.txt'
  shellscope aliases --read src/../.env";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES, mut_arg("files", |policy| policy.hide(true)))]
pub(super) struct Args {
    #[command(flatten)]
    request: input::Args,

    /// Print a line of JSON for each invocation or path
    #[arg(long)]
    json: bool,

    // Aliases depend on no rule. This only lets `aliases` take the place of `check` in a command line.
    #[command(flatten)]
    _policies: PolicyArgs,

    #[command(flatten)]
    location: LocationArgs,
}

#[derive(Debug, Serialize)]
struct Spellings {
    authored: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    directory: Option<String>,
    aliases: Vec<String>,
}

pub(super) fn run(args: &Args) -> Outcome {
    let context = args.location.context()?;
    let input = args.request.input()?;
    let analysis = analyze(input.request(), &context);
    input.flaw.iter().for_each(|flaw| output::tell("warning", flaw));
    let causes = analysis.unresolved().iter().map(ToString::to_string);
    distinct(causes).for_each(|cause| output::tell("unresolved", cause));

    let mut out = BufWriter::new(io::stdout().lock());
    let mut write = |spellings: Spellings| {
        out.write_all(if args.json { output::json_line(&spellings)? } else { spellings.to_text() }.as_bytes())
    };
    match input.request() {
        Request::Command(_) => {
            analysis.invocations().iter().try_for_each(|it| write(of_invocation(it, &analysis, &context)))?;
        }
        _ => analysis.files().iter().try_for_each(|file| write(of_file(file, &analysis, &context)))?,
    }
    out.flush()?;
    Ok(ExitCode::SUCCESS)
}

fn of_invocation(invocation: &Invocation, analysis: &Analysis, context: &Context) -> Spellings {
    let spellings = [invocation.text().into_owned()].into_iter().chain(analysis.aliases(invocation, context));
    Spellings::new(spellings, Some(invocation.shown_directory()))
}

fn of_file(file: &FileAccess, analysis: &Analysis, context: &Context) -> Spellings {
    Spellings::new(analysis.spellings(file, context), None)
}

impl Spellings {
    /// The authored spelling comes first.
    fn new(spellings: impl Iterator<Item = String>, directory: Option<String>) -> Self {
        let mut spellings = distinct(spellings);
        Self { authored: spellings.next().unwrap_or_default(), directory, aliases: spellings.collect() }
    }

    fn to_text(&self) -> String {
        let place = self.directory.as_ref().map(|directory| format!("    # in {}", escape(directory)));
        let authored = format!("{}{}\n", escape(&self.authored), place.unwrap_or_default());
        self.aliases.iter().fold(authored, |text, alias| text + "  " + &escape(alias) + "\n")
    }
}
