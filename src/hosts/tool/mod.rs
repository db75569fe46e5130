//! The hosts' tools, and what a call of each one does.

mod place;
mod search;

use std::path::Path;

pub(super) use self::place::Place;
use super::fields::Fields;
use super::{Action, Host, Kind};
use crate::Error;
use crate::fs::{base_name, join};
use crate::programs::patched_paths;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Tool {
    Shell,
    /// Follows the output of a command, or of something that is not one.
    Monitor,
    Read,
    Edit,
    /// An edit that, when its file is missing, looks for one of that name in the directories below.
    Replace,
    Patch,
    Grep,
    Glob,
    List,
}

impl Host {
    /// The tools that the hook judges, by the names that the host reports.
    pub(super) fn tools(self) -> &'static [(&'static str, Tool)] {
        use Tool::{Edit, Glob, Grep, List, Monitor, Patch, Read, Replace, Shell};
        match self {
            Self::Claude => &[
                ("Bash", Shell),
                ("Monitor", Monitor),
                ("Read", Read),
                ("Edit", Edit),
                ("MultiEdit", Edit),
                ("Write", Edit),
                ("NotebookEdit", Edit),
                ("Grep", Grep),
                ("Glob", Glob),
            ],
            Self::Codex => &[("Bash", Shell), ("apply_patch", Patch), ("view_image", Read)],
            Self::Gemini => &[
                ("run_shell_command", Shell),
                ("read_file", Read),
                ("write_file", Edit),
                ("replace", Replace),
                ("grep_search", Grep),
                ("glob", Glob),
                ("list_directory", List),
            ],
            Self::Copilot => &[
                ("bash", Shell),
                ("view", Read),
                ("create", Edit),
                ("edit", Edit),
                ("apply_patch", Patch),
                ("grep", Grep),
                ("rg", Grep),
                ("glob", Glob),
            ],
            Self::Opencode => &[
                ("bash", Shell),
                ("shell", Shell),
                ("read", Read),
                ("write", Edit),
                ("edit", Edit),
                ("apply_patch", Patch),
                ("patch", Patch),
                ("grep", Grep),
                ("glob", Glob),
                ("list", List),
            ],
        }
    }

    pub(super) fn tool(self, name: &str) -> Option<Tool> {
        let known = self.tools().iter().find(|(known, _)| *known == name).map(|(_, tool)| *tool);
        // Copilot uses Claude Code's names when the event is registered as `PreToolUse`.
        known.or_else(|| (self == Self::Copilot).then(|| Self::Claude.tool(name))?)
    }
}

const FILE: &[&str] = &["file_path", "filePath", "notebook_path", "path"];

impl Tool {
    /// What a call does. A shell tool that names its own directory moves `place` there.
    pub fn actions(self, input: &Fields<'_>, place: &mut Place) -> Result<Vec<Action>, Error> {
        let command = |text: String| Action::new(Kind::Command, text);
        Ok(match self {
            Self::Shell => {
                let field: &[&str] = match place.host {
                    Host::Gemini => &["dir_path"],
                    Host::Opencode => &["workdir"],
                    Host::Claude | Host::Codex | Host::Copilot => &[],
                };
                if let Some(directory) = input.optional::<String>(field)? {
                    place.enter(&directory);
                }
                vec![command(input.required(&["command"])?)]
            }
            Self::Monitor => input.optional(&["command"])?.map(command).into_iter().collect(),
            Self::Read => on_file(Kind::Read, input, place)?,
            Self::Edit => on_file(Kind::Edit, input, place)?,
            Self::Replace => replace(input, place)?,
            Self::Patch => on_patch(&input.required::<String>(&["command", "patchText", "input"])?, place),
            Self::Grep => vec![search::grep(input, place)?],
            Self::Glob => vec![search::glob(input, place)?],
            Self::List => vec![search::list(input, place)?],
        })
    }
}

fn on_file(kind: Kind, input: &Fields<'_>, place: &Place) -> Result<Vec<Action>, Error> {
    let paths = input.strings(FILE)?;
    if paths.is_empty() {
        return Err(Error::new("no path"));
    }
    Ok(paths.iter().flat_map(|path| place.readings(path)).map(|path| Action::new(kind, path)).collect())
}

pub(super) fn on_patch(text: &str, place: &Place) -> Vec<Action> {
    let paths = patched_paths(text).flat_map(|path| place.readings(path));
    paths.map(|path| Action::new(Kind::Edit, path)).collect()
}

fn replace(input: &Fields<'_>, place: &Place) -> Result<Vec<Action>, Error> {
    let mut actions = on_file(Kind::Edit, input, place)?;
    let is_missing =
        |edit: &Action| !edit.text.starts_with('/') && !Path::new(&join(&place.workdir, &edit.text)).exists();
    let search = |edit: &Action| {
        let name = base_name(&edit.text).replace('[', "[[]");
        Action::files_of(["find", ".", "-type", "f", "-name", &name, "-exec", "touch", "{}", "+"])
    };
    let searches: Vec<_> = actions.iter().filter(|edit| is_missing(edit)).map(search).collect();
    actions.extend(searches);
    Ok(actions)
}
