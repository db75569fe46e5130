//! A small tree on disk, and a real shell running in it.

use std::collections::BTreeSet;
use std::fs::{self, Permissions};
use std::io::Write;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};

use shellscope::{Context, Dialect};
use tempfile::TempDir;

use crate::script::Script;

const DIRECTORIES: &[&str] = &[
    "ws",
    "ws/a",
    "ws/a/a",
    "ws/a/b",
    "ws/a/b/a",
    "ws/b",
    "ws/b/a",
    "ws/b/b",
    "ws/c d",
    "home/dev",
    "home/dev/a",
];
const LINKS: &[(&str, &str)] = &[
    ("ws/link", "a/b"),
    ("ws/a/link", "../b/a"),
    ("ws/b/link", "../a"),
    ("ws/loop", "loop"),
    ("ws/moving", "b"),
];
const FILES: &[(&str, &str)] = &[
    ("ws/.hidden", ""),
    ("ws/enter.sh", "x=sourced\ncd \"$1\" || return\nprobe enter\n"),
    ("ws/visit.sh", "#!/usr/bin/env bash\ncd \"$1\"\nprobe visit \"$x\"\n"),
];
const REVEALED: &[(&str, &str)] = &[
    ("HOME", "/home/dev"),
    ("OLDPWD", "/ws/b"),
    ("x", "a"),
    ("y", "b k"),
    ("d", "/ws/b"),
    ("arr", "k"),
    ("LC_ALL", "C.UTF-8"),
];
const HIDDEN: &[(&str, &str)] = &[("hidden", "a b"), ("hidden_dir", "/ws/a"), ("hidden_code", "cd /ws/b")];

const PROBE: &str = r#"#!/bin/sh
cd -P . 2>/dev/null || PWD=outside
printf '%s\0' "$PWD" "$#" "$@" >>"$RIG/events"
read -r status <&9
exit "${status:-0}"
"#;

/// Something that bash did, or that the analysis says it may do. Paths are real ones.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Event {
    Call { directory: String, words: Vec<String> },
    Read(String),
    Write(String),
}

#[derive(Debug)]
pub struct Run {
    pub events: BTreeSet<Event>,
    /// The error messages: one for each `cd` that failed, among others.
    pub complaints: usize,
}

/// The shell that the analysis is compared with.
pub struct RealShell {
    /// The program, and the options that come before a script's text.
    pub command: &'static [&'static str],
    /// What it says of a text that it cannot parse.
    pub syntax_error: &'static str,
    pub dialect: Dialect,
}

pub const BASH: RealShell = RealShell {
    command: &["bash", "--norc", "-c"],
    syntax_error: "syntax error near",
    dialect: Dialect::Bash,
};

pub const ZSH: RealShell =
    RealShell { command: &["zsh", "-c"], syntax_error: "parse error", dialect: Dialect::Zsh };

impl RealShell {
    /// Outside CI, a test passes without a shell that is not installed, and says so.
    pub fn is_missing(&self) -> bool {
        let is_missing = Command::new(self.command[0]).arg("--version").output().is_err();
        if is_missing {
            assert!(std::env::var_os("CI").is_none(), "CI needs {}", self.command[0]);
            // Past the capture of the test harness, which would hide it.
            _ = writeln!(std::io::stderr(), "left out: {} is not installed", self.command[0]);
        }
        is_missing
    }
}

pub struct Rig {
    shell: &'static RealShell,
    scratch: TempDir,
    /// Holds `ws` and `home`, far enough down that few scripts climb out of the scratch folder.
    root: String,
    /// A fork in another thread would keep a newly written program open, and so from running.
    _alone: MutexGuard<'static, ()>,
}

impl Rig {
    pub fn new(shell: &'static RealShell) -> Self {
        static ALONE: Mutex<()> = Mutex::new(());
        let alone = ALONE.lock().unwrap_or_else(PoisonError::into_inner);
        let scratch = tempfile::Builder::new().prefix("rig").tempdir().unwrap();
        let root = scratch.path().canonicalize().unwrap().join("u/u/u/u/u/u").to_str().unwrap().to_owned();
        fs::write(scratch.path().join(".zshenv"), include_str!("prelude.sh")).unwrap();
        write_program(&scratch.path().join("probe"), PROBE);
        let rig = Self { shell, scratch, root, _alone: alone };
        rig.plant();
        rig
    }

    fn plant(&self) {
        for directory in DIRECTORIES.iter().map(|directory| self.path(directory)) {
            fs::create_dir_all(&directory).unwrap();
            fs::write(directory.join(".tree"), "").unwrap();
            fs::write(directory.join("k"), format!("{}/k\n", directory.display())).unwrap();
        }
        fs::create_dir(self.path("ws/empty")).unwrap();
        LINKS.iter().for_each(|(link, target)| symlink(target, self.path(link)).unwrap());
        FILES.iter().for_each(|(file, text)| write_program(&self.path(file), text));
    }

    fn path(&self, below_root: &str) -> PathBuf {
        Path::new(&self.root).join(below_root)
    }

    /// The text with `/ws` and `/home/dev` at their real places.
    pub fn relocate(&self, text: &str) -> String {
        text.replace("/ws", &format!("{}/ws", self.root))
            .replace("/home/dev", &format!("{}/home/dev", self.root))
    }

    pub fn abbreviate(&self, text: &str) -> String {
        text.replace(&self.root, "")
    }

    pub fn context(&self) -> Context {
        let reveal = |context: Context, (name, value): &(&str, &str)| {
            context.with_variable(*name, self.relocate(value))
        };
        REVEALED.iter().fold(Context::new(self.path("ws")).unwrap().with_dialect(self.shell.dialect), reveal)
    }

    /// Runs a script whose probes exit with the statuses on the tape. `inspect` sees the tree as the
    /// script left it. `None` if the script left the tree, is not valid or does not end.
    pub fn run(&self, script: &Script, tape: &str, inspect: impl FnOnce()) -> Option<Run> {
        let scratch = self.scratch.path();
        fs::write(scratch.join("tape"), tape).unwrap();
        fs::write(scratch.join("events"), "").unwrap();
        let output = Command::new(self.shell.command[0])
            .args(&self.shell.command[1..])
            .arg(self.relocate(&script.guarded))
            .current_dir(self.path("ws"))
            .env_clear()
            .envs(REVEALED.iter().chain(HIDDEN).map(|(name, value)| (name, self.relocate(value))))
            .env("PATH", format!("{}:{}", scratch.display(), std::env::var("PATH").unwrap()))
            .envs([("RIG", scratch), ("ZDOTDIR", scratch), ("BASH_ENV", &scratch.join(".zshenv"))])
            .envs([("TIMEFORMAT", ""), ("RESHAPES", if script.reshapes { "yes" } else { "" })])
            .stdin(Stdio::null())
            .output()
            .expect("this test needs the shell that it compares with");
        let mut events = self.events(script);
        inspect();
        if script.text.contains('>') {
            let written = take_outputs(Path::new(&self.root));
            events.iter_mut().for_each(|events| events.extend(written.clone()));
        }
        if script.reshapes {
            fs::remove_dir_all(&self.root).unwrap();
            self.plant();
        }
        let errors = String::from_utf8_lossy(&output.stderr);
        let events =
            events.filter(|_| !errors.contains(self.shell.syntax_error) && output.status.code().is_some())?;
        Some(Run { events, complaints: errors.lines().count() })
    }

    /// The log is a list of fields that end in NUL: a place, a count, and that many words.
    fn events(&self, script: &Script) -> Option<BTreeSet<Event>> {
        let log = String::from_utf8(fs::read(self.scratch.path().join("events")).unwrap()).ok()?;
        let mut fields = log.split_terminator('\0').map(str::to_owned);
        let mut events = BTreeSet::new();
        while let Some(place) = fields.next() {
            let count = fields.next()?.parse().ok()?;
            let words: Vec<_> = fields.by_ref().take(count).collect();
            let directory = match place.as_str() {
                "outside" => return None,
                "read" => {
                    events.insert(Event::Read(words.concat()));
                    continue;
                }
                _ if script.reshapes => place,
                _ => fs::canonicalize(place).ok()?.to_str()?.to_owned(),
            };
            // Names outside the tree change while the test runs.
            directory.starts_with(&self.root).then_some(())?;
            events.insert(Event::Call { directory, words });
        }
        Some(events)
    }
}

fn write_program(file: &Path, text: &str) {
    fs::write(file, text).unwrap();
    fs::set_permissions(file, Permissions::from_mode(0o755)).unwrap();
}

/// Removes the files that redirections made, and tells where they were.
fn take_outputs(directory: &Path) -> Vec<Event> {
    let mut written = Vec::new();
    for entry in fs::read_dir(directory).unwrap().map(Result::unwrap) {
        if entry.file_type().unwrap().is_dir() {
            written.extend(take_outputs(&entry.path()));
        } else if entry.file_name().to_string_lossy().starts_with("out") {
            fs::remove_file(entry.path()).unwrap();
            written.push(Event::Write(entry.path().to_str().unwrap().to_owned()));
        }
    }
    written
}
