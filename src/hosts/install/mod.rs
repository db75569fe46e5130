//! Registering the hook with a host.

mod file;
mod plugin;
mod settings;

use std::env;
use std::path::{Path, PathBuf};

use super::Host;
use crate::Error;

/// The file in which a host finds the hook, as it is on disk.
#[derive(Debug)]
pub(crate) struct Registration {
    host: Host,
    pub path: PathBuf,
    /// `None` while there is no such file.
    pub text: Option<String>,
}

impl Registration {
    /// The registration that holds in all of the user's projects.
    pub fn of_user(host: Host) -> Result<Self, Error> {
        let (variable, default, file) = match host {
            Host::Claude => ("CLAUDE_CONFIG_DIR", ".claude", "settings.json"),
            Host::Codex => ("CODEX_HOME", ".codex", "hooks.json"),
            Host::Gemini => ("GEMINI_CLI_HOME", "", ".gemini/settings.json"),
            Host::Copilot => ("COPILOT_HOME", ".copilot", "hooks/shellscope.json"),
            Host::Opencode => ("XDG_CONFIG_HOME", ".config", "opencode/plugins/shellscope.js"),
        };
        let directory = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
        let directory = directory(variable).or_else(|| Some(directory("HOME")?.join(default)));
        let directory = directory.ok_or_else(|| Error::new(format!("neither HOME nor {variable} is set")))?;
        Self::read(host, directory.join(file))
    }

    pub fn of_project(host: Host, workspace: &Path) -> Result<Self, Error> {
        let file = match host {
            Host::Claude => ".claude/settings.json",
            Host::Codex => ".codex/hooks.json",
            Host::Gemini => ".gemini/settings.json",
            Host::Copilot => ".github/hooks/shellscope.json",
            Host::Opencode => ".opencode/plugins/shellscope.js",
        };
        Self::read(host, workspace.join(file))
    }

    fn read(host: Host, path: PathBuf) -> Result<Self, Error> {
        let text = file::read(&path).map_err(|error| Error::new(error.to_string()).in_file(&path, None))?;
        Ok(Self { host, path, text })
    }

    /// The file's text with the hook in it, calling `program`.
    pub fn with_hook(&self, program: &str) -> Result<String, Error> {
        match self.host {
            Host::Opencode => plugin::with_hook(self, program),
            _ => settings::with_hook(self, program),
        }
    }

    /// The file's text without the hook; `None` when the file has no other use.
    pub fn without_hook(&self, program: &str) -> Result<Option<String>, Error> {
        match self.host {
            Host::Opencode => Ok(self.text.clone().filter(|text| !plugin::is_ours(text))),
            _ => settings::without_hook(self, program),
        }
    }

    /// The shell command with which the host calls the hook, if it is installed.
    pub fn command(&self, program: &str) -> Result<Option<String>, Error> {
        match self.host {
            Host::Opencode => Ok(plugin::command(self)),
            _ => settings::command(self, program),
        }
    }

    /// What may keep the host from calling an installed hook.
    pub fn obstacle(&self, program: &str) -> Option<&'static str> {
        match self.host {
            Host::Opencode => plugin::obstacle(self),
            _ => settings::obstacle(self, program),
        }
    }

    /// Replaces the file in one step, or removes it.
    pub fn save(&mut self, text: Option<String>) -> Result<(), Error> {
        let saved = match &text {
            Some(text) => file::replace(&self.path, text),
            None => std::fs::remove_file(&self.path),
        };
        self.text = text;
        saved.map_err(|error| self.error(format!("cannot write: {error}"), None))
    }

    fn error(&self, cause: impl Into<String>, line: Option<usize>) -> Error {
        Error::new(cause).in_file(&self.path, line)
    }
}

/// The absolute path of this program. A link on `PATH` is preferred: package managers keep it across upgrades.
pub(crate) fn program() -> Result<String, Error> {
    let real = env::current_exe().and_then(|path| path.canonicalize());
    let real = real.map_err(|error| Error::new(format!("cannot find this program's path: {error}")))?;
    let on_path = env::split_paths(&env::var_os("PATH").unwrap_or_default())
        .map(|directory| directory.join("shellscope"))
        .find(|link| link.is_absolute() && link.canonicalize().is_ok_and(|target| target == real));
    let path = on_path.unwrap_or(real).into_os_string();
    path.into_string().map_err(|path| Error::new("the path is not UTF-8").in_file(path.as_ref(), None))
}

fn hook_command(host: Host, program: &str) -> String {
    shell_words::join([program, "hook", host.name()])
}
