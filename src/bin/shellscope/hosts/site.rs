//! A host's settings as they are in one directory: what may keep it from calling an installed hook.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::Host;
use super::install::{Registration, file};
use super::layout::HookLevel;
use crate::process;

/// A host, as if started in a directory.
pub(crate) struct Site<'a> {
    host: &'static Host,
    pub(super) directory: &'a Path,
    /// The highest precedence first. A file that cannot be read counts for as little as in the host.
    settings: Vec<(HookLevel, PathBuf, Value)>,
}

/// The value of a key in one file.
pub(super) struct HostSetting<'a> {
    pub level: HookLevel,
    pub file: &'a Path,
    pub value: &'a Value,
}

impl<'a> Site<'a> {
    pub fn new(host: &'static Host, directory: &'a Path) -> Self {
        let mut site = Self { host, directory, settings: Vec::new() };
        for level in [HookLevel::User, HookLevel::Project, HookLevel::System] {
            let projects = if level == HookLevel::Project { site.projects() } else { vec![directory] };
            let files = projects.into_iter().flat_map(|project| host.layout.files(level, project));
            for file in files.flat_map(files_at) {
                site.settings.extend(read(&file).map(|value| (level, file, value)));
            }
        }
        site.settings.reverse();
        site
    }

    /// Why the host, started here, would not call the hook in this file.
    pub fn dormancy(&self, hook: &Registration) -> Option<String> {
        let is_read = |project: &&Path| self.host.layout.files(hook.level, project).contains(&hook.path);
        if !self.projects().iter().any(is_read) {
            return Some(format!(
                "{} reads a project's hook only when it starts in the project's root, and this is a folder \
                 below; run `shellscope install {}` to cover every folder",
                self.host, self.host.name
            ));
        }
        (self.host.dormancy)(self, hook.level, &hook.path)
    }

    /// The same host, started in the root of the workspace.
    pub(super) fn at_root(&self) -> Self {
        Self::new(self.host, process::workspace_of(self.directory))
    }

    /// The folders whose project files the host reads, from the top.
    fn projects(&self) -> Vec<&'a Path> {
        let top =
            if self.host.layout.looks_up { process::workspace_of(self.directory) } else { self.directory };
        let mut projects: Vec<_> = self.directory.ancestors().filter(|it| it.starts_with(top)).collect();
        projects.reverse();
        projects
    }

    /// The values of a key such as `a.b`, the one that counts first.
    pub(super) fn values(&self, key: &str) -> impl Iterator<Item = HostSetting<'_>> {
        self.settings.iter().filter_map(move |(level, file, root)| {
            let value = key.split('.').try_fold(root, |value, name| value.get(name))?;
            Some(HostSetting { level: *level, file, value })
        })
    }

    /// Says so if a key has the value that turns off hooks.
    pub(super) fn switch(&self, key: &str, off: bool) -> Option<String> {
        self.values(key).next()?.says(key, off)
    }

    /// As `switch`, for a key that only the machine's settings can set.
    pub(super) fn system_switch(&self, key: &str, off: bool) -> Option<String> {
        self.values(key).find(|setting| setting.level == HookLevel::System)?.says(key, off)
    }

    /// The contents of a file in the user's folder.
    pub(super) fn user_file(&self, name: &str) -> Option<Value> {
        read(&self.host.layout.user_folder()?.join(name))
    }

    /// Of values that are each about a folder, the one whose folder is nearest above this directory.
    pub(super) fn nearest<T>(&self, folders: impl Iterator<Item = (PathBuf, T)>) -> Option<T> {
        let real = folders.map(|(folder, value)| (folder.canonicalize().unwrap_or(folder), value));
        let above = real.filter(|(folder, _)| folder.is_absolute() && self.directory.starts_with(folder));
        above.max_by_key(|(folder, _)| folder.as_os_str().len()).map(|(_, value)| value)
    }

    pub(super) fn untrusted(&self) -> String {
        format!(
            "{0} does not trust this folder, and so skips the hook; start {0} here and trust it",
            self.host
        )
    }
}

impl HostSetting<'_> {
    pub fn says(&self, key: &str, off: bool) -> Option<String> {
        (*self.value == off).then(|| format!("`{key}` is {off} in {}", self.file.display()))
    }
}

/// The file itself, or the files in a folder.
fn files_at(path: PathBuf) -> Vec<PathBuf> {
    let Ok(entries) = path.read_dir() else { return vec![path] };
    let mut files: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
    files.sort();
    files
}

fn read(path: &Path) -> Option<Value> {
    let text = file::read(path).ok()??;
    let text = text.trim_start_matches('\u{FEFF}');
    match path.extension()?.to_str()? {
        "toml" => toml::from_str(text).ok(),
        "json" | "jsonc" => Some(to_value(jsonc_parser::parse_to_value(text, &Default::default()).ok()??)),
        _ => None,
    }
}

/// No number matters here.
fn to_value(value: jsonc_parser::JsonValue<'_>) -> Value {
    use jsonc_parser::JsonValue::{Array, Boolean, Null, Number, Object, String};
    match value {
        Null | Number(_) => Value::Null,
        Boolean(value) => value.into(),
        String(text) => text.into(),
        Array(items) => items.into_iter().map(to_value).collect(),
        Object(fields) => fields.into_iter().map(|(name, value)| (name, to_value(value))).collect(),
    }
}
