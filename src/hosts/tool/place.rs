//! How a host reads the paths in a tool call.

use percent_encoding::percent_decode_str;

use crate::fs::{AbsPath, join};
use crate::hosts::Host;

/// Where a tool call is made.
#[derive(Debug)]
pub(in crate::hosts) struct Place {
    pub host: Host,
    pub home: Option<AbsPath>,
    /// Absolute.
    pub workdir: String,
}

impl Place {
    /// Moves to the directory that a shell tool names.
    pub fn enter(&mut self, directory: &str) {
        let directory = self.below_home(directory).unwrap_or_else(|| directory.to_owned());
        self.workdir = self.by_text(&directory);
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
        if self.host == Host::Gemini {
            add(&|path| Some(path.strip_prefix('@')?.trim_start_matches(['/', '\\']).to_owned()));
            add(&|path| Some(percent_decode_str(path).decode_utf8().ok()?.into_owned()));
        }
        add(&|path| Some(path.trim().to_owned()));
        add(&|path| self.below_home(path));
        // The kernel follows a link before `..`; a host that tidies the path first does not.
        add(&|path| path.split('/').any(|name| name == "..").then(|| self.by_text(path)));
        readings
    }

    fn below_home(&self, path: &str) -> Option<String> {
        let rest = path.strip_prefix('~').filter(|rest| rest.is_empty() || rest.starts_with('/'))?;
        Some(format!("{}{rest}", self.home.as_ref()?))
    }

    fn by_text(&self, path: &str) -> String {
        AbsPath::root().join(&join(&self.workdir, path)).to_string()
    }
}
