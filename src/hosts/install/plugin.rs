//! The hook as OpenCode's plugin: a file of our own.

use super::{Registration, hook_command};
use crate::Error;

const TEMPLATE: &str = include_str!("../opencode/plugin.js");
const MARK: &str = "// Managed by shellscope";
const PROGRAM: &str = "const PROGRAM = ";

pub(super) fn is_ours(text: &str) -> bool {
    text.contains(MARK)
}

pub(super) fn with_hook(file: &Registration, program: &str) -> Result<String, Error> {
    if file.text.as_deref().is_some_and(|text| !is_ours(text)) {
        return Err(file.error("shellscope did not write this file; move it away first", None));
    }
    Ok(calling(program))
}

pub(super) fn command(file: &Registration) -> Option<String> {
    let text = file.text.as_deref().filter(|text| is_ours(text))?;
    Some(hook_command(file.host, &program_of(text)?))
}

pub(super) fn obstacle(file: &Registration) -> Option<&'static str> {
    let text = file.text.as_deref()?;
    let is_current = text.lines().eq(calling(&program_of(text)?).lines());
    (!is_current).then_some("the plugin was edited or comes from another release; install it again")
}

fn calling(program: &str) -> String {
    let literal = serde_json::Value::from(program);
    TEMPLATE.replacen(&format!("{PROGRAM}\"shellscope\""), &format!("{PROGRAM}{literal}"), 1)
}

fn program_of(text: &str) -> Option<String> {
    let literal = text.lines().find_map(|line| line.strip_prefix(PROGRAM))?;
    serde_json::from_str(literal.trim_end_matches(';')).ok()
}
