//! The hook as a plugin: a JavaScript file of our own.

use super::{Registration, hook_command};
use crate::failure::Failure;

/// What all plugins share. It takes the place of their import, so that a plugin is one file.
const SHARED: &str = include_str!("../plugins/hook.js");
const IMPORT: &str = "import { check } from \"./hook.js\";\n";
const MARK: &str = "// Managed by shellscope";
const PROGRAM: &str = "const PROGRAM = ";

pub(super) fn is_ours(text: &str) -> bool {
    text.contains(MARK)
}

pub(super) fn with_hook(file: &Registration, template: &str, program: &str) -> Result<String, Failure> {
    if file.text.as_deref().is_some_and(|text| !is_ours(text)) {
        return Err(file.error("shellscope did not write this file; move it away first", None));
    }
    let shared = SHARED
        .replace("\nexport ", "\n")
        .replacen("HOST = \"opencode\"", &format!("HOST = \"{}\"", file.host.name), 1)
        .replacen("PROGRAM = \"shellscope\"", &format!("PROGRAM = {}", serde_json::Value::from(program)), 1);
    Ok(template.replacen(IMPORT, &shared, 1))
}

pub(super) fn command(file: &Registration) -> Option<String> {
    let text = file.text.as_deref().filter(|text| is_ours(text))?;
    Some(hook_command(file.host, &program_of(text)?))
}

pub(super) fn fault(file: &Registration, template: &str) -> Option<&'static str> {
    let text = file.text.as_deref()?;
    let is_current = text.lines().eq(with_hook(file, template, &program_of(text)?).ok()?.lines());
    (!is_current).then_some("the plugin was edited or comes from another release; install it again")
}

fn program_of(text: &str) -> Option<String> {
    let literal = text.lines().find_map(|line| line.strip_prefix(PROGRAM))?;
    serde_json::from_str(literal.trim_end_matches(';')).ok()
}
