//! The path by which a host calls this program.

use std::path::{Path, PathBuf};
use std::{env, fs};

use super::file;
use crate::failure::Failure;
use crate::hosts::layout::HookLevel;
use crate::process;

/// Where package managers keep a program for good, and across upgrades.
const LASTING: [&str; 3] = ["/lib/node_modules/", "/uv/tools/", "/pipx/venvs/"];
/// uv's cache, and any package of npx or of a project.
const FLEETING: [&str; 2] = ["/archive-v", "/node_modules/"];
const MACHINE_COPY: &str = "/usr/local/lib/shellscope/shellscope";

/// This program, in a place that lasts.
pub(crate) struct Program {
    /// Absolute.
    pub path: String,
    /// Where it is now, if `path` is to be a copy.
    original: Option<PathBuf>,
}

impl Program {
    /// Where a hook on this level is to call it. A link on `PATH` is preferred: package managers keep
    /// that across upgrades.
    pub fn locate(level: HookLevel) -> Result<Self, Failure> {
        let real = env::current_exe().and_then(|path| path.canonicalize());
        let real = real.map_err(|error| Failure::new(format!("cannot find this program's path: {error}")))?;
        // Other users may be unable to run a file in someone's home, and its owner can replace it.
        let is_private = |path: &Path| {
            level == HookLevel::System
                && ["/home", "/Users", "/root"].iter().any(|homes| path.starts_with(homes))
        };
        let (path, original) = if is_fleeting(&real) || is_private(&real) {
            (place_of_copy(level)?, Some(real))
        } else {
            let leads_here = |link: &PathBuf| link.canonicalize().is_ok_and(|target| target == real);
            let link = process::on_path("shellscope").filter(|link| !is_private(link)).find(leads_here);
            (link.unwrap_or(real), None)
        };
        let path = path.into_os_string().into_string();
        Ok(Self {
            path: path.map_err(|path| Failure::in_file(path.as_ref(), "the path is not UTF-8"))?,
            original,
        })
    }

    /// Makes the copy, if one is needed, and says whether it did.
    pub fn settle(&self) -> Result<bool, Failure> {
        let Some(original) = &self.original else { return Ok(false) };
        let copied =
            fs::read(original).and_then(|bytes| file::replace(self.path.as_ref(), &bytes, Some(0o755)));
        copied
            .map(|()| true)
            .map_err(|error| Failure::in_file(self.path.as_ref(), format!("cannot write: {error}")))
    }
}

/// Whether a program may be gone tomorrow, with its cache or its Python environment.
fn is_fleeting(program: &Path) -> bool {
    let is_in = |folders: &[&str]| folders.iter().any(|folder| program.to_string_lossy().contains(folder));
    let is_in_environment = || program.ancestors().nth(2).is_some_and(|top| top.join("pyvenv.cfg").exists());
    !is_in(&LASTING) && (is_in(&FLEETING) || is_in_environment())
}

/// Whether a hook's command calls a copy that is not of this program, and so has missed an upgrade.
pub(crate) fn is_stale_copy(command: &str, level: HookLevel) -> bool {
    let is_called = |copy: &PathBuf| {
        shell_words::split(command)
            .is_ok_and(|words| words.first().is_some_and(|first| copy == Path::new(first)))
    };
    let copy = place_of_copy(level).ok().filter(is_called).and_then(|copy| fs::read(copy).ok());
    copy.is_some_and(|copy| env::current_exe().and_then(fs::read).is_ok_and(|own| own != copy))
}

pub(crate) fn place_of_copy(level: HookLevel) -> Result<PathBuf, Failure> {
    if level == HookLevel::System {
        return Ok(MACHINE_COPY.into());
    }
    let data = process::directory("XDG_DATA_HOME")
        .or_else(|| Some(process::directory("HOME")?.join(".local/share")));
    Ok(data.ok_or_else(|| Failure::new("set HOME or XDG_DATA_HOME first"))?.join("shellscope/bin/shellscope"))
}
