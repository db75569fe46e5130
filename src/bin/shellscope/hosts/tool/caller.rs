//! How a host reads the paths in a tool call.

use std::path::{Component, Path, PathBuf};

use percent_encoding::percent_decode_str;

use crate::hosts::protocol::Protocol;

/// What a host does to a path, besides trimming it and expanding `~`.
#[derive(Debug, Clone, Copy)]
pub(in crate::hosts) struct PathHabits {
    pub drops_at_sign: bool,
    pub decodes_percent: bool,
}

impl PathHabits {
    pub const PLAIN: Self = Self { drops_at_sign: false, decodes_percent: false };
}

/// Who makes a tool call, and where.
#[derive(Debug)]
pub(in crate::hosts) struct Caller {
    pub protocol: &'static Protocol,
    pub home: Option<PathBuf>,
    /// Absolute.
    pub workdir: PathBuf,
}

impl Caller {
    /// Moves to the directory that a shell tool names.
    pub fn enter(&mut self, directory: &str) {
        self.workdir = self.by_text(self.below_home(directory).as_deref().unwrap_or(directory).as_ref());
    }

    /// The path as given, then each other file that the host may take it for.
    pub fn readings(&self, path: &str) -> Vec<String> {
        let mut readings = vec![path.to_owned()];
        let mut add = |reading: &dyn Fn(&str) -> Option<String>| {
            let new: Vec<_> = readings.iter().filter_map(|path| reading(path)).collect();
            for path in new {
                if !path.is_empty() && !readings.contains(&path) {
                    readings.push(path);
                }
            }
        };
        let decoded = |path: &str| Some(percent_decode_str(path).decode_utf8().ok()?.into_owned());
        if self.protocol.paths.drops_at_sign {
            add(&|path| Some(path.strip_prefix('@')?.to_owned()));
            add(&|path| Some(path.strip_prefix('@')?.trim_start_matches(['/', '\\']).to_owned()));
        }
        if self.protocol.paths.decodes_percent {
            add(&decoded);
        }
        add(&|path| Some(path.trim().to_owned()));
        add(&|path| decoded(path.strip_prefix("file://")?));
        add(&|path| self.below_home(path));
        // The kernel follows a link before `..`; a host that tidies the path first does not.
        let tidied = |path: &str| self.by_text(path.as_ref()).to_string_lossy().into_owned();
        add(&|path| path.split('/').any(|name| name == "..").then(|| tidied(path)));
        readings
    }

    pub(super) fn below_home(&self, path: &str) -> Option<String> {
        let rest = path.strip_prefix('~').filter(|rest| rest.is_empty() || rest.starts_with('/'))?;
        Some(format!("{}{rest}", self.home.as_ref()?.display()))
    }

    /// The absolute path, with each `..` taking away the name before it.
    pub(super) fn by_text(&self, path: &Path) -> PathBuf {
        let mut tidy = PathBuf::new();
        for component in self.workdir.join(path).components() {
            match component {
                Component::ParentDir => drop(tidy.pop()),
                name => tidy.push(name),
            }
        }
        tidy
    }
}
