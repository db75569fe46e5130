//! `shellscope lint`: rules that do not do what they seem to, drawn on their lines.

use std::ops::Range;
use std::process::ExitCode;

use annotate_snippets::{Annotation, AnnotationKind, Level, Renderer, Snippet};
use serde::Serialize;
use shellscope::{Citation, HostRules, Origin, Policies, Problem};

use super::excerpt::{self, Excerpt};
use super::options::{PolicyArgs, WorkspaceArgs};
use crate::failure::Outcome;
use crate::output::{self, escape, shorten};
use crate::process;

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
    policies: PolicyArgs,

    #[command(flatten)]
    root: WorkspaceArgs,
}

#[derive(Serialize)]
struct Report<'a> {
    findings: &'a [Problem],
}

pub(super) fn run(args: &Args) -> Outcome {
    let context = args.root.context()?;
    let mut policies = args.policies.read(&context)?;
    if args.policies.files.is_empty() {
        for host in [HostRules::Claude, HostRules::OpenCode { agent: None, v2: false }] {
            policies.add_host(host, &process::discovery(&context))?;
        }
    }
    let problems = policies.lint(&context);
    output::print(&if args.json {
        output::json_line(&Report { findings: &problems })?
    } else {
        problems.iter().take(MOST_DRAWN).map(draw).collect::<String>() + &summary(problems.len(), &policies)
    })?;
    Ok(ExitCode::from(u8::from(!problems.is_empty())))
}

fn summary(count: usize, policies: &Policies) -> String {
    let files = policies.files().filter(|(origin, _)| *origin != Origin::Starter || policies.is_starter());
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
    let other = problem.overridden_by().into_iter().filter_map(|rule| {
        snippet(rule.citation(), |span| AnnotationKind::Context.span(span).label("this one decides"))
    });
    let report = Level::WARNING
        .primary_title(shorten(problem.message(), WIDTH))
        .id(problem.kind())
        .elements(snippet(problem.citation(), |span| AnnotationKind::Primary.span(span)))
        .elements(other)
        .element(Level::HELP.message(shorten(problem.fix(), WIDTH)));
    Renderer::styled().term_width(WIDTH).render(&[report]) + "\n\n"
}

/// The line of a policy file on which a span starts.
pub(super) fn snippet<'a>(
    citation: Citation<'_>,
    mark: impl FnOnce(Range<usize>) -> Annotation<'a>,
) -> Option<Snippet<'a, Annotation<'a>>> {
    let (text, span) = (citation.text(), citation.span());
    // The carriage return of a line end is no hidden character to show.
    let end = text.get(span.start..)?.find(['\r', '\n']).map_or(text.len(), |at| span.start + at);
    let excerpt = Excerpt::new(&text[..end], span, excerpt::WIDTH)?;
    let path = escape(&citation.file().to_string_lossy()).into_owned();
    Some(Snippet::source(excerpt.text).path(path).line_start(excerpt.line).annotation(mark(excerpt.span)))
}
