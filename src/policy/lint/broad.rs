//! Allows that grant far more than they seem to.

use super::{Kind, Problem, command_of};
use crate::Decision;
use crate::fs::base_name;
use crate::policy::load::Format;
use crate::policy::rule::Rule;

/// Programs whose arguments are code, or name code to fetch and run; without version numbers.
const INTERPRETERS: &[&str] = &[
    "bash", "bun", "bunx", "dash", "deno", "eval", "fish", "ksh", "lua", "node", "npx", "perl", "php",
    "python", "ruby", "sh", "source", "uvx", "zsh",
];
/// We judge the command behind these on its own, but the hosts do not.
const WRAPPERS: &[&str] = &["command", "doas", "env", "exec", "nohup", "sudo", "xargs"];

pub(super) fn check(rule: &Rule, format: Format) -> Option<Problem> {
    let text = command_of(rule).filter(|text| rule.action == Decision::Allow && *text != "*")?;
    let (program, arguments) = text.split_once(' ').unwrap_or((text, ""));
    let stem = program.trim_end_matches('*');
    let name = base_name(stem).trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    let takes_anything =
        matches!(arguments, "*" | "-c *" | "-e *" | "-m *") || stem != program && arguments.is_empty();
    let example = |arguments: &str| match format {
        Format::Claude => format!("`Bash({stem} {arguments})`"),
        Format::Native | Format::OpenCode => format!("`{stem} {arguments}`"),
    };
    let (grant, fix): (String, String) = if stem.is_empty() && !arguments.is_empty() {
        ("any program with such arguments".into(), "name the program in place of the first `*`".into())
    } else if takes_anything && INTERPRETERS.contains(&name) {
        ("any code at all".into(), format!("name what it may run, as in {}", example("NAME *")))
    } else if takes_anything && format != Format::Native && WRAPPERS.contains(&name) {
        ("any command in the host itself".into(), format!("name the command, as in {}", example("NAME *")))
    } else if stem != program && stem.ends_with(char::is_alphanumeric) && !stem.contains('/') {
        let arguments = if arguments.is_empty() { "*" } else { arguments };
        (format!("every program whose name starts with `{stem}`"), format!("write {}", example(arguments)))
    } else {
        return None;
    };
    Some(Problem::new(Kind::TooBroad, rule, format!("`{}` allows {grant}", rule.pattern()), fix))
}
