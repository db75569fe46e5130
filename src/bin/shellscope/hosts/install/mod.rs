//! Registering the hook with a host.

pub(crate) mod file;
mod json;
mod plugin;
pub(crate) mod program;
mod toml;
pub(crate) mod toml_file;

use std::path::{Path, PathBuf};

pub(super) use self::json::JsonShape;
use super::Host;
use super::layout::HookLevel;
use crate::failure::Failure;

/// Well past the hook's own deadline, because most hosts let a call run when its hook times out.
const TIMEOUT_SECONDS: u32 = 30;

/// How a host is told of the hook.
#[derive(Debug)]
pub(super) enum Format {
    /// An entry in its JSON settings.
    Json(JsonShape),
    /// A `[[hooks]]` table in its TOML settings.
    Toml,
    /// A JavaScript file of our own, with this text.
    Plugin(&'static str),
}

/// The file in which a host finds the hook, as it is on disk.
#[derive(Debug)]
pub(crate) struct Registration {
    pub host: &'static Host,
    pub level: HookLevel,
    pub path: PathBuf,
    /// `None` while there is no such file.
    pub text: Option<String>,
}

impl Registration {
    pub fn read(host: &'static Host, level: HookLevel, project: &Path) -> Result<Self, Failure> {
        let path = host.layout.files(level, project).into_iter().next().ok_or_else(|| match level {
            HookLevel::User => Failure::new("HOME is not set to an absolute path"),
            HookLevel::Project => Failure::new(format!("{host} takes no hook from a project")),
            HookLevel::System => Failure::new(format!("{host} has no machine-wide place for a hook")),
        })?;
        let rival = match &host.format {
            Format::Json(shape) if level != HookLevel::System => shape.winning_rival(&path),
            _ => None,
        };
        let path = rival.unwrap_or(path);
        let text = file::read(&path).map_err(|error| Failure::in_file(&path, error))?;
        Ok(Self { host, level, path, text })
    }

    /// The file's text with the hook in it, calling `program`.
    pub fn with_hook(&self, program: &str) -> Result<String, Failure> {
        match &self.host.format {
            Format::Json(shape) => json::with_hook(self, shape, program),
            Format::Toml => toml::with_hook(self, program),
            Format::Plugin(template) => plugin::with_hook(self, template, program),
        }
    }

    /// The file's text without the hook; `None` when the file has no other use.
    pub fn without_hook(&self, program: &str) -> Result<Option<String>, Failure> {
        match &self.host.format {
            Format::Json(shape) => json::without_hook(self, shape, program),
            Format::Toml => toml::without_hook(self, program),
            Format::Plugin(_) => Ok(self.text.clone().filter(|text| !plugin::is_ours(text))),
        }
    }

    /// The shell command with which the host calls the hook, if it is installed.
    pub fn command(&self, program: &str) -> Result<Option<String>, Failure> {
        match &self.host.format {
            Format::Json(shape) => json::command(self, shape, program),
            Format::Toml => toml::command(self, program),
            Format::Plugin(_) => Ok(plugin::command(self)),
        }
    }

    /// What is wrong with an installed hook, in this file itself.
    pub fn fault(&self, program: &str) -> Option<&'static str> {
        match &self.host.format {
            Format::Json(shape) => json::fault(self, shape, program),
            Format::Toml => toml::fault(self, program),
            Format::Plugin(template) => plugin::fault(self, template),
        }
    }

    /// Replaces the file in one step, or removes it.
    pub fn save(&mut self, text: Option<String>) -> Result<(), Failure> {
        let shared = (self.level == HookLevel::System).then_some(0o644);
        let saved = match &text {
            Some(text) => file::replace(&self.path, text.as_bytes(), shared),
            None => std::fs::remove_file(&self.path),
        };
        self.text = text;
        saved.map_err(|error| self.error(format!("cannot write: {error}"), None))
    }

    fn error(&self, cause: impl std::fmt::Display, line: Option<usize>) -> Failure {
        let line = line.map(|line| format!(":{line}")).unwrap_or_default();
        Failure::new(format!("{}{line}: {cause}", self.path.display()))
    }
}

fn hook_command(host: &Host, program: &str) -> String {
    shell_words::join([program, "hook", host.name])
}

/// A command in a host's settings that calls our hook.
struct HookCommand {
    text: String,
    program: String,
    /// What the user added after the host's name.
    options: String,
}

impl HookCommand {
    fn parse(text: &str, host: &Host, this_program: &str) -> Option<Self> {
        let (program, options) = text.split_once(&format!(" hook {}", host.name))?;
        let [program] = <[String; 1]>::try_from(shell_words::split(program).ok()?).ok()?;
        let is_ours = Path::new(&program).ends_with("shellscope") || program == this_program;
        is_ours.then(|| Self { text: text.to_owned(), program, options: options.to_owned() })
    }

    /// The command that calls `program` instead, if that is another one.
    fn moved_to(&self, host: &Host, program: &str) -> Option<String> {
        (self.program != program).then(|| hook_command(host, program) + &self.options)
    }
}

const NARROW_MATCHER: &str = "the hook's `matcher` leaves out some tools; install it again";

fn matcher(host: &Host) -> String {
    host.protocol.tools.iter().map(|(name, _)| *name).collect::<Vec<_>>().join("|")
}

fn covers_tools(matcher: &str, host: &Host) -> bool {
    let is_named = |tool: &str| matcher.split('|').any(|name| name == tool);
    matches!(matcher, "" | "*" | ".*") || host.protocol.tools.iter().all(|(tool, _)| is_named(tool))
}
