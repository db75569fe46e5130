//! Bash rules that keep one program from a file, and let every other read it.

use super::{Kind, Problem, command_of, with_home};
use crate::policy::load::Format;
use crate::policy::rule::Rule;
use crate::text::Text;
use crate::{Context, Decision, Policy, Request, programs};

pub(super) fn check(rule: &Rule, format: Format, policy: &Policy, context: &Context) -> Option<Problem> {
    let words = shell_words::split(command_of(rule).filter(|_| rule.action > Decision::Allow)?).ok()?;
    let (program, arguments) = words.split_first()?;
    let path = arguments.iter().rfind(|word| !word.starts_with('-') && word.contains(char::is_alphabetic))?;
    let program = Text::new(program).base_name().coded();
    let is_written = arguments.iter().any(|word| word.contains('>'));
    if !programs::shows_file(program, path) || is_written || is_guarded(path, rule.action, policy, context) {
        return None;
    }
    let action = rule.action;
    let read_rule = match format {
        Format::Native => format!("`read = [{path:?}]`"),
        Format::OpenCode => format!(r#"`"read": {{{path:?}: "{action}"}}`"#),
        Format::Claude if path.starts_with('/') => format!("`Read(/{path})`"),
        Format::Claude => format!("`Read({path})`"),
    };
    let cause = format!("`{}` guards `{path}` from `{program}` alone", rule.pattern());
    Some(Problem::new(Kind::OneProgram, rule, cause, format!("{read_rule} holds for every program")))
}

/// Whether a rule on reads stops a path that fits the wildcard.
fn is_guarded(wildcard: &str, action: Decision, policy: &Policy, context: &Context) -> bool {
    ["", "x"].iter().any(|filler| {
        let path = with_home(wildcard, context).replace('*', filler);
        let verdict = policy.check(Request::Read(&path), context);
        verdict.findings().iter().any(|finding| finding.decision() >= action && finding.rule().is_some())
    })
}
