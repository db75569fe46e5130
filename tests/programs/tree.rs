//! A temporary tree that shows, by its access times and contents, what a command did to it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File, FileTimes};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::process::{Command, Output, Stdio};
use std::time::{Duration, SystemTime};

use tempfile::TempDir;

const FILES: [(&str, &str); 14] = [
    ("a", "one\n"),
    ("b", "two\n"),
    ("c.json", "{\"a\": 1}\n"),
    ("d/a", "one\n"),
    ("d/e/f.txt", "one\n"),
    ("d/.hidden", "one\n"),
    ("out/kept", "one\n"),
    ("list", "a\n"),
    ("dot", ".\n"),
    ("s.sed", "p\n"),
    ("s.sh", "cat \"$1\"\n"),
    ("m.c", "int main(void) { return 0; }\n"),
    ("fix.diff", "--- a/d/a\n+++ b/d/a\n@@ -1 +1 @@\n-one\n+uno\n"),
    (".gitignore", "b\n"),
];
/// Programs read it on their own.
const IMPLICIT: &str = ".gitignore";
/// An access time this old is updated by the next read, even under `relatime`.
const LONG_AGO: Duration = Duration::from_secs(1_000_000_000);

pub struct Tree {
    root: TempDir,
    home: TempDir,
}

/// What a command did. Files are named from the root of the tree.
pub struct Run {
    pub failure: Option<String>,
    /// The files that were there before or after.
    pub all: BTreeSet<String>,
    /// Those for which a read would show.
    pub readable: BTreeSet<String>,
    pub read: BTreeSet<String>,
    pub changed: BTreeSet<String>,
}

struct State {
    is_read: bool,
    /// Inode, mode, size and time of modification.
    identity: (u64, u32, u64, i64),
}

impl Tree {
    pub fn new(has_repository: bool) -> Self {
        // Shared memory records access times even where the disks are mounted not to.
        let root = tempfile::tempdir_in("/dev/shm").or_else(|_| tempfile::tempdir()).unwrap();
        let tree = Self { root, home: tempfile::tempdir().unwrap() };
        for (name, text) in FILES {
            let path = tree.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(&path, text).unwrap();
            let time = SystemTime::UNIX_EPOCH + LONG_AGO;
            File::open(&path).unwrap().set_times(FileTimes::new().set_modified(time)).unwrap();
        }
        if has_repository {
            // Resetting the access times must not make git read the files again.
            let start =
                "git init -q && git config core.trustctime false && git add . && git commit -qm start";
            assert!(tree.bash(start).status.success());
        }
        tree
    }

    pub fn path(&self) -> &Path {
        self.root.path()
    }

    fn bash(&self, command: &str) -> Output {
        let git = ["GIT_AUTHOR_NAME", "GIT_AUTHOR_EMAIL", "GIT_COMMITTER_NAME", "GIT_COMMITTER_EMAIL"];
        Command::new("bash")
            .args(["-c", command])
            .current_dir(self.path())
            .env_clear()
            .env("PATH", std::env::var_os("PATH").unwrap())
            .env("HOME", self.home.path())
            .envs(git.map(|name| (name, "test")))
            .stdin(Stdio::null())
            .output()
            .unwrap()
    }

    pub fn run(self, command: &str) -> Run {
        for (name, _) in FILES {
            let times = FileTimes::new().set_accessed(SystemTime::UNIX_EPOCH);
            File::open(self.path().join(name)).unwrap().set_times(times).unwrap();
        }
        let before = self.states();
        let output = self.bash(command);
        let after = self.states();
        let all: BTreeSet<_> = before.keys().chain(after.keys()).cloned().collect();
        let is_kept = |name: &&String| {
            before.get(*name).zip(after.get(*name)).is_some_and(|(old, new)| old.identity == new.identity)
        };
        let readable: BTreeSet<_> =
            all.iter().filter(is_kept).filter(|name| *name != IMPLICIT).cloned().collect();
        Run {
            failure: (!output.status.success()).then(|| String::from_utf8_lossy(&output.stderr).into_owned()),
            read: readable.iter().filter(|name| after[*name].is_read).cloned().collect(),
            changed: all.iter().filter(|name| !is_kept(name)).cloned().collect(),
            readable,
            all,
        }
    }

    fn states(&self) -> BTreeMap<String, State> {
        let mut states = BTreeMap::new();
        let mut directories = vec![self.path().to_owned()];
        while let Some(directory) = directories.pop() {
            for entry in
                fs::read_dir(directory).unwrap().map(Result::unwrap).filter(|it| it.file_name() != ".git")
            {
                let status = entry.metadata().unwrap();
                if status.is_dir() {
                    directories.push(entry.path());
                    continue;
                }
                let name = entry.path().strip_prefix(self.path()).unwrap().to_str().unwrap().to_owned();
                let identity = (status.ino(), status.mode(), status.size(), status.mtime());
                states.insert(name, State { is_read: status.atime() != 0, identity });
            }
        }
        states
    }
}
