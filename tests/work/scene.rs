//! A temporary home with a workspace in it, in which commands really run.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use shellscope::{Context, Policy, Request, Save, UndoStore, Verdict};

pub const GUARD: &str = "default = 'allow'\nguards = ['work']\n";

const PRELUDE: &str = r#"put() { mkdir -p "$(dirname "$1")"; printf '%s\n' "${2-$1}" >"$1"; }"#;

/// All committed, and known to a remote.
pub const PROJECT: &str = "git init -qb main
    put README.md; put docs/guide.md; put src/app.py; put src/util.py
    printf '%s\\n' .env '*.log' '*.db' node_modules/ build/ data/ >.gitignore
    put .env; put debug.log; put node_modules/left/key.pem; put build/app; put data/rows.csv; put data/app.db
    git add .; git commit -qm Start; echo more >>README.md; git commit -qam More
    git branch merged; git update-ref refs/remotes/origin/main main";

/// Git's id for each text that a file holds, or that a ref, a stash or an index reaches.
const VERSIONS: &str = r"cd; find . -name .git -prune | while read -r git; do (
        cd ${git%/.git}
        git rev-list --objects --all --indexed-objects $(git log -g --format=%H refs/stash) | cut -c-40 |
            git cat-file --batch-check='%(objecttype) %(objectsize) %(objectname)' | sed -n 's/^blob [1-9][0-9]* //p'
    ) done
    find . \( -name .git -o -name node_modules -o -name build -o -name .cache -o -name state -o -name '*.log' \
        -o -name '*.csv' \) -prune -o -type f -size +0 -exec git hash-object {} +";

pub struct Scene {
    _folder: tempfile::TempDir,
    pub home: PathBuf,
    pub workspace: PathBuf,
}

impl Scene {
    pub fn new(script: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let home = folder.path().canonicalize().unwrap();
        let scene = Self { _folder: folder, workspace: home.join("ws"), home };
        std::fs::create_dir(&scene.workspace).unwrap();
        let settings = "[user]\nname = a\nemail = a@example.com\n[protocol \"file\"]\nallow = always\n\
                        [maintenance]\nauto = false\n[init]\ntemplateDir =\n";
        std::fs::write(scene.home.join(".gitconfig"), settings).unwrap();
        assert!(scene.run(&format!("set -e\n{script}")).0, "{script}");
        scene
    }

    pub fn project(script: &str) -> Self {
        Self::new(&format!("{PROJECT}\n{script}"))
    }

    /// A program that sees nothing of this machine's settings.
    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.env_clear().env("PATH", std::env::var_os("PATH").unwrap()).env("HOME", &self.home);
        command.env("GIT_CONFIG_NOSYSTEM", "1").env("GIT_CEILING_DIRECTORIES", &self.home);
        command.current_dir(&self.workspace).stdin(Stdio::null());
        command
    }

    /// Whether it succeeds, and what it prints.
    pub fn run(&self, script: &str) -> (bool, String) {
        let output = self.command("bash").args(["-c", &format!("{PRELUDE}\n{script}")]).output().unwrap();
        (output.status.success(), String::from_utf8_lossy(&output.stdout).into_owned())
    }

    pub fn print(&self, script: &str) -> String {
        self.run(script).1.trim_end().to_owned()
    }

    pub fn versions(&self) -> BTreeSet<String> {
        self.run(VERSIONS).1.lines().map(str::to_owned).collect()
    }

    pub fn context(&self) -> Context {
        Context::new(&self.workspace).unwrap().with_variable("HOME", self.home.to_str().unwrap())
    }

    pub fn check_under(&self, policy: &str, command: &str) -> Verdict {
        Policy::parse(policy, "policy.toml").unwrap().check(Request::Command(command), &self.context())
    }

    pub fn check(&self, command: &str) -> Verdict {
        self.check_under(GUARD, command)
    }

    pub fn store(&self) -> UndoStore {
        UndoStore::at(self.home.join("state"))
    }

    pub fn try_save(&self, command: &str) -> Result<Option<Save>, shellscope::Error> {
        self.store().save(Request::Command(command), &self.check(command), &self.context())
    }

    /// Saves what a command would lose, and runs it.
    pub fn lose(&self, command: &str) -> Save {
        let save = self.try_save(command).unwrap().unwrap();
        assert!(self.run(command).0, "{command}");
        save
    }

    /// What came back.
    pub fn restore(&self, save: &Save) -> Vec<String> {
        let restoration = self.store().restore(save).unwrap();
        let failures: Vec<_> = restoration.restored().iter().filter_map(|it| it.failure()).collect();
        assert!(failures.is_empty(), "{failures:?}");
        restoration.restored().iter().map(ToString::to_string).collect()
    }
}
