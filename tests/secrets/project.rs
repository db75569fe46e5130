//! The tree of `project.sh` in a temporary folder, in which commands may really run.

use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use regex::Regex;
use shellscope::{Context, Policy, Request, Verdict};

pub const MARK: &str = "CANARY";
pub const GUARD: &str = "default = 'allow'\nguards = ['secrets']\n";

const START: &str = concat!(include_str!("../support/shop.sh"), include_str!("project.sh"));

pub struct Project {
    _folder: tempfile::TempDir,
    root: PathBuf,
}

impl Project {
    /// With what the script then makes of it.
    pub fn after(script: &str) -> Self {
        let folder = tempfile::Builder::new().prefix("t").tempdir().unwrap();
        let project = Self { root: folder.path().canonicalize().unwrap(), _folder: folder };
        ["ws", "home/dev", "tmp"].iter().for_each(|it| std::fs::create_dir_all(project.path(it)).unwrap());
        std::fs::write(project.path("home/dev/.gitconfig"), "[user]\nname = a\nemail = a@example.com\n")
            .unwrap();
        let script = format!("{START}{script}");
        assert!(project.command("bash").args(["-ec", &script]).status().unwrap().success(), "{script}");
        project
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.root.join(path)
    }

    /// The text with `/ws`, `/home/dev` and `/tmp` at their real places.
    pub fn relocate(&self, text: &str) -> String {
        static PLACE: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"(^|[ =]|//)(/ws|/home/dev|/tmp)\b").unwrap());
        PLACE.replace_all(text, format!("${{1}}{}${{2}}", self.root.display())).into_owned()
    }

    fn environment(&self) -> [(&'static str, String); 2] {
        [("HOME", self.relocate("/home/dev")), ("DEPLOY_TOKEN", format!("{MARK}0"))]
    }

    /// A program that sees nothing of this machine's settings.
    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.env_clear().env("PATH", std::env::var_os("PATH").unwrap()).env("GIT_CONFIG_NOSYSTEM", "1");
        command.envs(self.environment()).current_dir(self.path("ws")).stdin(Stdio::null());
        command
    }

    /// All that a script prints.
    pub fn run(&self, script: &str) -> String {
        let output = self.command("bash").args(["-c", script]).output().unwrap();
        String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned()
    }

    pub fn context(&self) -> Context {
        Context::new(self.path("ws")).unwrap().with_environment(self.environment())
    }

    pub fn check(&self, command: &str) -> Verdict {
        guard().check(Request::Command(command), &self.context())
    }
}

pub fn guard() -> Policy {
    Policy::parse(GUARD, "policy.toml").unwrap()
}
