//! `shellscope test`: the `[[test]]` entries of a policy, judged as any request is.

use std::borrow::Cow;
use std::process::ExitCode;

use annotate_snippets::{AnnotationKind, Level, Renderer};
use serde::Serialize;

use super::input::{Answer, Input};
use super::json::{self, Reply};
use super::options::{Policies, Workspace};
use super::{Outcome, explain, lint, output};
use crate::policy::load::Test;
use crate::policy::rule::Permission;
use crate::{Context, Decision, Policy};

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
    policies: Policies,

    #[command(flatten)]
    root: Workspace,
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
    file: Cow<'a, str>,
    line: usize,
    permission: Permission,
    request: &'a str,
    expect: Decision,
    #[serde(flatten)]
    reply: Reply<'a>,
}

pub(super) fn run(args: &Args) -> Outcome {
    let context = args.root.context()?;
    let policies = args.policies.read(&context)?;
    let runs: Vec<_> = policies.tests.iter().map(|test| Run::new(test, &policies.policy, &context)).collect();
    let failures: Vec<_> = runs.iter().filter(|run| !run.passed()).collect();
    let (passed, failed) = (runs.len() - failures.len(), failures.len());
    if runs.is_empty() {
        output::tell("note", "the policy has no `[[test]]`; `shellscope test --help` shows one");
    }
    output::print(&if args.json {
        json::line(&Report { passed, failed, tests: runs.iter().map(Run::to_json).collect() })?
    } else {
        failures.into_iter().map(Run::draw).collect::<String>()
            + &format!("{passed} passed, {failed} failed\n")
    })?;
    Ok(ExitCode::from(u8::from(failed > 0)))
}

/// A test with its result.
struct Run<'a> {
    test: &'a Test,
    input: Input,
    answer: Answer,
}

impl<'a> Run<'a> {
    fn new(test: &'a Test, policy: &Policy, context: &Context) -> Self {
        let input = Input::new(test.permission, test.text.clone());
        let context = context.clone().with_workdir(test.workdir.as_deref().unwrap_or_default());
        Self { test, answer: input.check(policy, &context), input }
    }

    fn passed(&self) -> bool {
        self.answer.decision() == self.test.expect
    }

    fn draw(&self) -> String {
        let Test { expect, source, span, .. } = self.test;
        let report = Level::ERROR
            .with_name("failed")
            .primary_title(format!("expected {expect}, got {}", self.answer.decision()))
            .elements(lint::snippet(source, span, |span| AnnotationKind::Primary.span(span)));
        let explanation = explain::draw(self.input.request(), &self.answer);
        format!("{}\n{explanation}\n", Renderer::styled().render(&[report]))
    }

    fn to_json(&self) -> RunJson<'_> {
        let Test { permission, text, expect, source, span, .. } = self.test;
        RunJson {
            passed: self.passed(),
            file: source.file.to_string_lossy(),
            line: source.line(span.start),
            permission: *permission,
            request: text,
            expect: *expect,
            reply: Reply::from(&self.answer),
        }
    }
}
