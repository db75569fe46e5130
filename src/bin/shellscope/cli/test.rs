//! `shellscope test`: the `[[test]]` entries of a policy, judged as any request is.

use std::process::ExitCode;

use annotate_snippets::{AnnotationKind, Level, Renderer};
use serde::Serialize;
use shellscope::{Context, Decision, Permission, Policy, PolicyTest};

use super::input::{Answer, Input};
use super::options::{PolicyArgs, WorkspaceArgs};
use super::{explain, lint};
use crate::failure::Outcome;
use crate::output;

const EXAMPLES: &str = r#"A test is a table in shellscope.toml. No command is run.
  [[test]]
  command = "cat key.txt"   # or read = "PATH", or edit = "PATH"
  workdir = "secret"        # optional
  expect = "deny"

Exit status: 0 if none fails, 1 if one does, 2 for an error.

Examples:
  shellscope test
  shellscope test --policy shellscope.toml --json"#;

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// Print every test's result as JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    policies: PolicyArgs,

    #[command(flatten)]
    root: WorkspaceArgs,
}

#[derive(Serialize)]
struct Report<'a> {
    passed: usize,
    failed: usize,
    tests: Vec<RunJson<'a>>,
}

#[derive(Serialize)]
struct RunJson<'a> {
    passed: bool,
    file: String,
    line: usize,
    permission: Permission,
    request: &'a str,
    expect: Decision,
    #[serde(flatten)]
    answer: &'a Answer,
}

pub(super) fn run(args: &Args) -> Outcome {
    let context = args.root.context()?;
    let policies = args.policies.read(&context)?;
    let policy = policies.policy().clone().enforcing();
    let runs: Vec<_> = policies.tests().iter().map(|test| Run::new(test, &policy, &context)).collect();
    let failures: Vec<_> = runs.iter().filter(|run| !run.passed()).collect();
    let (passed, failed) = (runs.len() - failures.len(), failures.len());
    if runs.is_empty() {
        output::tell("note", "the policy has no `[[test]]`; `shellscope test --help` shows one");
    }
    output::print(&if args.json {
        output::json_line(&Report { passed, failed, tests: runs.iter().map(Run::to_json).collect() })?
    } else {
        failures.into_iter().map(Run::draw).collect::<String>()
            + &format!("{passed} passed, {failed} failed\n")
    })?;
    Ok(ExitCode::from(u8::from(failed > 0)))
}

/// A test with its result.
struct Run<'a> {
    test: &'a PolicyTest,
    answer: Answer,
}

impl<'a> Run<'a> {
    fn new(test: &'a PolicyTest, policy: &Policy, context: &Context) -> Self {
        let input = Input::new(Permission::of(test.request()), test.request().text().to_owned());
        Self { test, answer: input.check(policy, &test.context(context)) }
    }

    fn passed(&self) -> bool {
        self.answer.decision() == self.test.expected()
    }

    fn draw(&self) -> String {
        let report = Level::ERROR
            .with_name("failed")
            .primary_title(format!("expected {}, got {}", self.test.expected(), self.answer.decision()))
            .elements(lint::snippet(self.test.citation(), |span| AnnotationKind::Primary.span(span)));
        let explanation = explain::draw(self.test.request(), &self.answer);
        format!("{}\n{explanation}\n", Renderer::styled().render(&[report]))
    }

    fn to_json(&self) -> RunJson<'_> {
        let (request, citation) = (self.test.request(), self.test.citation());
        RunJson {
            passed: self.passed(),
            file: citation.file().display().to_string(),
            line: citation.line(),
            permission: Permission::of(request),
            request: request.text(),
            expect: self.test.expected(),
            answer: &self.answer,
        }
    }
}
