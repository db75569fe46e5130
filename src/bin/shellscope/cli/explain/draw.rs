//! A verdict, drawn as a compiler draws an error.

use std::collections::HashSet;

use annotate_snippets::renderer::AnsiColor;
use annotate_snippets::{AnnotationKind, Group, Level, Message, Renderer, Snippet};
use shellscope::{Decision, Finding, Ground, Permission, Request, Verdict};

use crate::cli::excerpt::{self, Excerpt};
use crate::cli::input::Answer;
use crate::output::{cite, shorten};

const MOST_DRAWN: usize = 8;
/// The most characters of a title or a note.
const WIDTH: usize = 240;

/// Each reason to stop a request, strictest first, in colour and with a final newline.
pub(crate) fn draw(request: Request<'_>, answer: &Answer) -> String {
    let mut seen = HashSet::new();
    let mut stops = answer.stops().filter(|stop| seen.insert((stop.span(), stop.event())));
    let mut groups: Vec<_> = stops.by_ref().take(MOST_DRAWN).map(|stop| finding(request, stop)).collect();
    match stops.count() {
        0 => {}
        more => groups.push(Group::with_title(Level::NOTE.primary_title(format!("and {more} more")))),
    }
    groups.extend(answer.error.iter().map(|error| titled(Decision::Ask, error)));
    if groups.is_empty() {
        let allow = answer.findings().first().filter(|_| !matches!(request, Request::Command(_)));
        groups.push(
            allow.map_or_else(|| titled(Decision::Allow, "no rule stops it"), |it| finding(request, it)),
        );
    }
    if answer.decision() == Decision::Allow {
        groups.extend(approval(request, &answer.verdict));
    }
    groups.extend(answer.verdict.observed().iter().take(MOST_DRAWN).map(|it| {
        let title = format!("out of observe mode, this would {}: {it}", it.decision());
        Group::with_title(Level::NOTE.primary_title(shorten(&title, WIDTH)))
    }));
    let renderer = Renderer::styled().info(AnsiColor::BrightGreen.on_default().bold()).term_width(WIDTH);
    let drawn: Vec<_> = groups.into_iter().map(|group| renderer.render(&[group]) + "\n").collect();
    drawn.join("\n")
}

/// Under a policy that approves: the level that a command needs, or what stands in the way.
fn approval(request: Request<'_>, verdict: &Verdict) -> Option<Group<'static>> {
    if let Some(level) = verdict.approved_at() {
        let title = format!("it needs no prompt from the level `{level}` up");
        return Some(Group::with_title(Level::INFO.with_name("approved").primary_title(title)));
    }
    let obstacle = verdict.unapproved()?;
    let snippet = Excerpt::new(request.text(), obstacle.span(), excerpt::WIDTH).map(|excerpt| {
        let mark = AnnotationKind::Primary.span(excerpt.span);
        Snippet::source(excerpt.text).line_start(excerpt.line).annotation(mark)
    });
    let help =
        obstacle.rule().map(|rule| format!("an allow rule of yours with bash = ['{rule}'] vouches for it"));
    let title = Level::NOTE.with_name("not approved").primary_title(shorten(&obstacle.to_string(), WIDTH));
    Some(Group::with_title(title).elements(snippet).elements(help.map(|help| Level::HELP.message(help))))
}

fn titled(decision: Decision, title: &str) -> Group<'static> {
    let level = match decision {
        Decision::Allow => Level::INFO,
        Decision::Ask => Level::WARNING,
        Decision::Deny => Level::ERROR,
    };
    Group::with_title(level.with_name(decision.to_string()).primary_title(shorten(title, WIDTH)))
}

fn finding(request: Request<'_>, finding: &Finding) -> Group<'static> {
    let snippet = Excerpt::new(request.text(), finding.span(), excerpt::WIDTH).map(|excerpt| {
        let label = finding.directory().map(|directory| format!("in {}", shorten(directory, WIDTH / 3)));
        let label = label.filter(|_| matches!(request, Request::Command(_)));
        let mark = AnnotationKind::Primary.span(excerpt.span).label(label);
        Snippet::source(excerpt.text).line_start(excerpt.line).annotation(mark)
    });
    titled(finding.decision(), &finding.event()).elements(snippet).elements(notes(finding))
}

fn notes(finding: &Finding) -> impl Iterator<Item = Message<'static>> + use<> {
    let rule = match (finding.rule(), finding.ground()) {
        (Some(rule), Ground::Unresolved(_)) => Some(format!("{} could apply", cite(rule))),
        (Some(rule), _) => Some(cite(rule)),
        (None, Ground::NoRule) => Some("none matches, and the policy has no default".to_owned()),
        (None, _) => None,
    };
    let is_respelled =
        finding.spelling() != finding.subject() && !finding.event().ends_with(finding.spelling());
    let alias =
        (is_respelled && finding.permission() != Permission::Bash).then(|| finding.spelling().to_owned());
    let reason = finding.rule().and_then(|rule| rule.reason()).map(str::to_owned);
    let hint = finding.hint().map(|hint| format!("add {hint} to leave it out"));
    let help = hint.or(finding.advice().map(str::to_owned));
    let notes = [("rule", rule), ("matched as", alias), ("reason", reason), ("help", help)];
    notes
        .into_iter()
        .filter_map(|(name, text)| Some(Level::NOTE.with_name(name).message(shorten(&text?, WIDTH))))
}
