//! Allows that grant far more than they seem to.

use super::{Kind, Problem, as_rule, command_of};
use crate::policy::load::Format;
use crate::policy::rule::Rule;
use crate::text::Text;
use crate::{Access, Context, Decision, Request, analyze, programs};

/// An operand that a rule's author did not have in mind.
const FURTHER: &str = "/further";

pub(super) fn check(rule: &Rule, format: Format, context: &Context) -> Option<Problem> {
    let text = command_of(rule).filter(|text| rule.action == Decision::Allow && *text != "*")?;
    let (program, arguments) = text.split_once(' ').unwrap_or((text, ""));
    let stem = program.trim_end_matches('*');
    let name = Text::new(stem).base_name().coded();
    let takes_anything = arguments == "*" || stem != program && arguments.is_empty();
    let option = arguments.strip_suffix('*').map(str::trim_end).filter(|option| !option.is_empty());
    let example = |arguments: &str| as_rule(&format!("{stem} {arguments}"), format);
    let (grant, fix): (String, String) = if stem.is_empty() && !arguments.is_empty() {
        ("any program with such arguments".into(), "name the program in place of the first `*`".into())
    } else if (takes_anything || option.is_some()) && programs::runs_any_code(name, option) {
        ("any code at all".into(), format!("name what it may run, as in {}", example("NAME *")))
    } else if takes_anything && format != Format::Native && programs::is_wrapper(name) {
        // We judge the command behind it on its own, but the hosts do not.
        ("any command in the host itself".into(), format!("name the command, as in {}", example("NAME *")))
    } else if stem != program && stem.ends_with(char::is_alphanumeric) && !stem.contains('/') {
        let arguments = if arguments.is_empty() { "*" } else { arguments };
        (format!("every program whose name starts with `{stem}`"), format!("write {}", example(arguments)))
    } else if changes_further_operands(text, context) {
        let grant = "any further operand too, as `*` also matches spaces and `..`";
        (grant.into(), "keep to exact commands, or add an edit rule for the paths that must stay".into())
    } else {
        return None;
    };
    Some(Problem::new(Kind::TooBroad, rule, format!("`{}` allows {grant}", rule.pattern()), fix))
}

/// Whether a wildcard seems to confine a command to a directory, which then changes a path after that too.
fn changes_further_operands(wildcard: &str, context: &Context) -> bool {
    let last = wildcard.trim_end_matches(" *").rsplit_once(' ').map_or("", |(_, last)| last);
    if !last.contains('/') || !last.ends_with('*') {
        return false;
    }
    let command = format!("{} {FURTHER}", wildcard.replace('*', "x"));
    let analysis = analyze(Request::Command(&command), &context.clone().text_only());
    analysis.files().iter().any(|file| file.access() == Access::Edit && file.path() == Some(FURTHER))
}
