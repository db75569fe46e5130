//! The kinds of tool that hosts have, and what a call of each one does.

mod caller;
mod search;

use std::path::Path;

pub(super) use self::caller::{Caller, PathHabits};
pub(super) use self::search::{SearchHabits, excluding_glob};
use super::fields::Fields;
use super::{Action, ActionKind};
use crate::failure::Failure;
use crate::process;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Tool {
    Shell,
    /// Follows the output of a command, or of something that is not one.
    Monitor,
    Read,
    Edit,
    /// An edit that, when its file is missing, looks for one of that name in the directories below.
    Replace,
    Delete,
    Patch,
    Grep,
    Glob,
    List,
    /// A prompt for another agent, into which the host puts each file that it names as `@path`.
    Prompt,
}

const FILE: &[&str] = &["file_path", "filePath", "notebook_path", "path", "files"];

impl Tool {
    /// What a call does. A shell tool that names its own directory moves `caller` there.
    pub fn actions(self, input: &Fields<'_>, caller: &mut Caller) -> Result<Vec<Action>, Failure> {
        let each = |kind, paths: Vec<String>| paths.into_iter().map(|path| Action::new(kind, path)).collect();
        Ok(match self {
            Self::Monitor if input.optional::<String>(&["command"])?.is_none() => Vec::new(),
            Self::Shell | Self::Monitor => {
                if let Some(directory) = input.strings(caller.protocol.workdir)?.first() {
                    caller.enter(directory);
                }
                vec![Action::new(ActionKind::Command, input.required::<String>(&["command"])?)]
            }
            Self::Read => each(ActionKind::Read, files(input, caller)?),
            Self::Edit => each(ActionKind::Edit, files(input, caller)?),
            Self::Replace => {
                let paths = files(input, caller)?;
                let searches = paths.iter().filter_map(|path| search_by_name(path, caller)).collect();
                [each(ActionKind::Edit, paths), searches].concat()
            }
            Self::Delete => {
                files(input, caller)?.iter().map(|it| Action::files_of(["rm", "-r", "--", it])).collect()
            }
            Self::Patch => on_patch(&input.required::<String>(&["command", "patchText", "input"])?, caller),
            Self::Grep => vec![search::grep(input, caller)?],
            Self::Glob => vec![search::glob(input, caller)?],
            Self::List => vec![search::list(input, caller)?],
            Self::Prompt => each(ActionKind::Read, mentioned(&input.strings(&["prompt"])?.concat(), caller)),
        })
    }
}

/// Every file that the host may take the call's paths for.
fn files(input: &Fields<'_>, caller: &Caller) -> Result<Vec<String>, Failure> {
    let mut paths = input.strings(FILE)?;
    for part in input.optional::<Vec<Fields<'_>>>(&["replacements"])?.unwrap_or_default() {
        paths.extend(part.strings(FILE)?);
    }
    if paths.is_empty() {
        return Err(Failure::new("no path"));
    }
    Ok(paths.iter().flat_map(|path| caller.readings(path)).collect())
}

pub(super) fn on_patch(text: &str, caller: &Caller) -> Vec<Action> {
    let paths = shellscope::patched_paths(text).flat_map(|path| caller.readings(path));
    paths.map(|path| Action::new(ActionKind::Edit, path)).collect()
}

fn search_by_name(path: &str, caller: &Caller) -> Option<Action> {
    let path =
        Some(Path::new(path)).filter(|path| path.is_relative() && !caller.workdir.join(path).exists())?;
    let name = path.file_name()?.to_string_lossy().replace('[', "[[]");
    Some(Action::files_of(["find", ".", "-type", "f", "-name", &name, "-exec", "touch", "{}", "+"]))
}

/// The files that a prompt names as `@path`. OpenCode starts from the git root, or else from `/`.
fn mentioned(prompt: &str, caller: &Caller) -> Vec<String> {
    let root = Some(process::workspace_of(&caller.workdir)).filter(|root| root.join(".git").exists());
    let is_apart =
        |at: &usize| !prompt[..*at].ends_with(|c: char| c.is_ascii_alphanumeric() || "_`".contains(c));
    let (mut paths, mut end) = (Vec::new(), 0);
    for at in prompt.match_indices('@').map(|(at, _)| at).filter(is_apart) {
        if at < end {
            continue;
        }
        let name = mention(&prompt[at + 1..]);
        end = at + name.len();
        let path = root.unwrap_or(Path::new("/")).join(caller.below_home(name).as_deref().unwrap_or(name));
        let path = caller.by_text(&path);
        paths.extend((!name.is_empty() && path.exists()).then(|| path.to_string_lossy().into_owned()));
    }
    paths
}

/// A name ends at a space, a comma, a backquote, or a dot that no more of a name follows.
fn mention(text: &str) -> &str {
    let ends = |c: char| c.is_whitespace() || ",`".contains(c);
    let is_last_dot = |at: usize| at > 0 && text[at + 1..].chars().next().is_none_or(|c| ends(c) || c == '.');
    let end = text.char_indices().find(|(at, c)| ends(*c) || *c == '.' && is_last_dot(*at));
    &text[..end.map_or(text.len(), |(at, _)| at)]
}
