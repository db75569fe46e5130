//! The search tools, as the commands that reach the same files.

use super::Place;
use crate::Error;
use crate::fs::join;
use crate::hosts::fields::Fields;
use crate::hosts::{Action, Host};

/// Every host searches with ripgrep, each with options of its own.
pub(super) fn grep(input: &Fields<'_>, place: &Place) -> Result<Action, Error> {
    let mut words = vec!["rg".to_owned()];
    if place.host != Host::Gemini {
        words.push("--hidden".to_owned());
    } else if input.optional(&["no_ignore"])? == Some(true) {
        words.push("--no-ignore".to_owned());
    }
    for filter in input.strings(&["glob", "include", "include_pattern"])? {
        let globs = if place.host == Host::Claude { split_globs(&filter) } else { vec![filter.as_str()] };
        words.extend(globs.into_iter().map(glob_option));
    }
    words.extend(input.strings(&["type"])?.iter().map(|name| type_option(name)));
    words.extend(["--glob=!.git", "--regexp=.", "--"].map(String::from));
    words.extend(roots(input, place)?);
    Ok(Action::files_of(words))
}

/// Names seen from above are no read, so only the directory that the pattern starts in counts.
pub(super) fn glob(input: &Fields<'_>, place: &Place) -> Result<Action, Error> {
    let pattern: String = input.optional(&["pattern"])?.unwrap_or_default();
    let literal = pattern.split(['*', '?', '[', '{']).next().unwrap_or_default();
    let start = literal.rfind('/').map_or("", |slash| &literal[..=slash]);
    Ok(listing(roots(input, place)?.iter().map(|root| join(root, start))))
}

pub(super) fn list(input: &Fields<'_>, place: &Place) -> Result<Action, Error> {
    Ok(listing(roots(input, place)?))
}

fn listing(directories: impl IntoIterator<Item = String>) -> Action {
    Action::files_of(["ls", "--"].map(String::from).into_iter().chain(directories))
}

fn roots(input: &Fields<'_>, place: &Place) -> Result<Vec<String>, Error> {
    let given = input.strings(&["path", "paths", "dir_path"])?;
    if given.is_empty() {
        return Ok(vec![".".to_owned()]);
    }
    Ok(given.iter().flat_map(|path| place.readings(path)).collect())
}

/// Claude Code takes several globs in one, apart by spaces, or by commas where there are no braces.
fn split_globs(filter: &str) -> Vec<&str> {
    let parts = filter.split_whitespace();
    let globs = parts.flat_map(|part| part.split(|c| c == ',' && !part.contains('{')));
    globs.filter(|glob| !glob.is_empty()).collect()
}

/// ripgrep anchors a glob with a slash where it is started, and the hosts differ in that.
fn glob_option(glob: &str) -> String {
    if glob.contains('/') && !glob.starts_with(['!', '/']) && !glob.starts_with("**/") {
        return format!("--glob=**/{glob}");
    }
    format!("--glob={glob}")
}

/// Copilot takes two names that ripgrep does not know.
fn type_option(name: &str) -> String {
    let name = if matches!(name, "tsx" | "jsx") { name.trim_end_matches('x') } else { name };
    format!("--type={name}")
}
