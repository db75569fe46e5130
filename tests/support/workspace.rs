//! A workspace and a home directory on disk. Tests spell them `/ws` and `/home/dev`.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use tempfile::TempDir;

const FILES: &[(&str, &str)] = &[
    ("/ws/README.md", "needle\n"),
    ("/ws/.env", "TOKEN=needle\n"),
    ("/ws/.env.example", "TOKEN=\n"),
    ("/ws/.gitignore", ".env\nsecret/\nout/\n"),
    ("/ws/list.txt", "secret/key.txt\n"),
    ("/ws/secretary/key.txt", "needle\n"),
    ("/ws/locked/config.txt", "needle\n"),
    ("/ws/src/main.rs", "// needle\n"),
    ("/ws/src/lib.rs", "// needle\n"),
    ("/ws/src/util/mod.rs", "// needle\n"),
    ("/ws/scripts/leak.sh", "#!/bin/bash\ncd /ws/secret && cat key.txt\n"),
    ("/ws/scripts/fine.sh", "#!/bin/bash\ncd /ws/public && cat key.txt\n"),
    ("/ws/scripts/show.sh", "#!/bin/bash\ncat \"$1\"\n"),
    ("/ws/scripts/enter.sh", "cd /ws/secret\n"),
    ("/home/dev/.ssh/id_ed25519", "needle\n"),
    ("/home/dev/notes.txt", "needle\n"),
];
/// Both `secret` and `public` hold these, so only the directory tells them apart.
const TWINS: &[&str] = &["key.txt", "my notes.txt", "2024", "clé.txt", "deep/token.txt", "data.json"];
const LINKS: &[(&str, &str)] = &[
    ("key", "../secret/key.txt"),
    ("hidden", "../secret"),
    ("hidden-deep", "../secret/deep"),
    ("open", "../public"),
    ("open-deep", "../public/deep"),
    ("dangling", "../secret/new.txt"),
    ("config", "../locked/config.txt"),
    ("loop", "loop"),
];

pub struct Workspace {
    /// The real path of the folder that stands for `/`.
    pub root: String,
    _scratch: TempDir,
}

impl Workspace {
    pub fn new() -> Self {
        let scratch = tempfile::Builder::new().prefix("t").tempdir().unwrap();
        let root = scratch.path().canonicalize().unwrap().to_str().unwrap().to_owned();
        let workspace = Self { root, _scratch: scratch };
        FILES.iter().for_each(|(file, text)| workspace.write(file, text));
        for side in ["secret", "public"] {
            TWINS.iter().for_each(|name| workspace.write(&format!("/ws/{side}/{name}"), "needle\n"));
        }
        for folder in ["/ws/out", "/ws/links"] {
            fs::create_dir(workspace.path(folder)).unwrap();
        }
        for (name, target) in LINKS {
            symlink(target, workspace.path("/ws/links").join(name)).unwrap();
        }
        workspace.git(&["init", "-q"]);
        workspace.git(&["add", "."]);
        workspace
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.relocate(path).into()
    }

    /// The text with `/ws` and `/home/dev` at their real places, except right after `..`.
    pub fn relocate(&self, text: &str) -> String {
        static PLACE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(\.\.)?(/ws|/home/dev)\b").unwrap());
        let place =
            |found: &Captures| [found.get(1).map_or(&*self.root, |dots| dots.as_str()), &found[2]].concat();
        PLACE.replace_all(text, place).into_owned()
    }

    pub fn write(&self, file: &str, text: &str) {
        let path = self.path(file);
        fs::create_dir_all(path.parent().unwrap_or(Path::new("/"))).unwrap();
        fs::write(&path, self.relocate(text)).unwrap();
        if file.ends_with(".sh") {
            fs::set_permissions(path, Permissions::from_mode(0o755)).unwrap();
        }
    }

    pub fn git(&self, arguments: &[&str]) {
        let mut git = Command::new("git");
        git.env_clear().env("PATH", std::env::var_os("PATH").unwrap()).env("GIT_CONFIG_NOSYSTEM", "1");
        assert!(git.current_dir(self.path("/ws")).args(arguments).output().unwrap().status.success());
    }
}
