//! `shellscope lint`: rules that do not do what they seem to, drawn on their lines.

use std::borrow::Cow;
use std::process::ExitCode;

use annotate_snippets::{Annotation, AnnotationKind, Level, Renderer, Snippet};
use serde::Serialize;

use super::Outcome;
use super::excerpt::{self, Excerpt};
use super::json::{self, RuleJson};
use super::options::{self, Policies, Workspace};
use super::output::{self, escape, shorten};
use crate::effects::Span;
use crate::policy::lint::{Problem, lint};
use crate::policy::load::{self, HostRules, Origin};
use crate::policy::rule::Source;

const EXAMPLES: &str = "\
Without --policy, it also checks the rules of Claude Code and OpenCode, merged as they merge them.
Exit status: 0 without findings, 1 with, 2 for an error.

Examples:
  shellscope lint
  shellscope lint --policy shellscope.toml --json
  shellscope lint --policy .claude/settings.json";

/// The most characters of a title or a fix.
const WIDTH: usize = 240;
/// Findings drawn before the rest is only counted.
const MOST_DRAWN: usize = 200;

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// Print the findings as JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    policies: Policies,

    #[command(flatten)]
    root: Workspace,
}

#[derive(Serialize)]
struct Report<'a> {
    findings: Vec<ProblemJson<'a>>,
}

#[derive(Serialize)]
struct ProblemJson<'a> {
    kind: &'static str,
    file: Cow<'a, str>,
    line: usize,
    message: &'a str,
    fix: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    overridden_by: Option<RuleJson<'a>>,
}

impl<'a> From<&'a Problem> for ProblemJson<'a> {
    fn from(problem: &'a Problem) -> Self {
        Self {
            kind: problem.kind.name(),
            file: problem.source.file.to_string_lossy(),
            line: problem.source.line(problem.span.start),
            message: &problem.cause,
            fix: &problem.fix,
            overridden_by: problem.other.as_ref().map(RuleJson::from),
        }
    }
}

pub(super) fn run(args: &Args) -> Outcome {
    let context = args.root.context()?;
    let mut policies = args.policies.read(&context)?;
    if args.policies.files.is_empty() {
        for host in [HostRules::Claude, HostRules::OpenCode { agent: None, v2: false }] {
            policies.add_host(host, &options::places(&context))?;
        }
    }
    let problems = lint(&policies, &context);
    output::print(&if args.json {
        json::line(&Report { findings: problems.iter().map(ProblemJson::from).collect() })?
    } else {
        problems.iter().take(MOST_DRAWN).map(draw).collect::<String>() + &summary(problems.len(), &policies)
    })?;
    Ok(ExitCode::from(u8::from(!problems.is_empty())))
}

fn summary(count: usize, policies: &load::Policies) -> String {
    let files =
        policies.files.iter().filter(|(origin, _)| *origin != Origin::Starter || policies.is_starter());
    let files: Vec<_> = files.map(|(_, file)| file.to_string_lossy()).collect();
    let findings = match count {
        0 => "No findings".to_owned(),
        1 => "1 finding".to_owned(),
        2..=MOST_DRAWN => format!("{count} findings"),
        _ => format!("{count} findings (--json lists all)"),
    };
    format!("{findings} in {}\n", escape(&files.join(", ")))
}

fn draw(problem: &Problem) -> String {
    let other = problem.other.iter().filter_map(|rule| {
        snippet(&rule.source, &rule.span, |span| AnnotationKind::Context.span(span).label("this one decides"))
    });
    let report = Level::WARNING
        .primary_title(shorten(&problem.cause, WIDTH))
        .id(problem.kind.name())
        .elements(snippet(&problem.source, &problem.span, |span| AnnotationKind::Primary.span(span)))
        .elements(other)
        .element(Level::HELP.message(shorten(&problem.fix, WIDTH)));
    Renderer::styled().term_width(WIDTH).render(&[report]) + "\n\n"
}

/// The line of a policy file on which a span starts.
pub(super) fn snippet<'a>(
    source: &Source,
    span: &Span,
    mark: impl FnOnce(Span) -> Annotation<'a>,
) -> Option<Snippet<'a, Annotation<'a>>> {
    // The carriage return of a line end is no hidden character to show.
    let end =
        source.text.get(span.start..)?.find(['\r', '\n']).map_or(source.text.len(), |at| span.start + at);
    let excerpt = Excerpt::new(&source.text[..end], span.clone(), excerpt::WIDTH)?;
    let path = escape(&source.file.to_string_lossy()).into_owned();
    Some(Snippet::source(excerpt.text).path(path).line_start(excerpt.line).annotation(mark(excerpt.span)))
}
