//! A workspace with a policy, and the program running in it.

use std::io::Write;
use std::process::{Command, Stdio};
use std::{fmt, thread};

use serde_json::Value;

use crate::workspace::Workspace;

const POLICY: &str = r#"default = "allow"

[[rule]]
action = "deny"
paths = ["secret/", "*.env"]
reason = "Credentials stay out of the agent's context"

[[rule]]
action = "ask"
bash = ["git push *"]

[[rule]]
action = "deny"
bash = ["rm /ws/locked/*"]
"#;

pub struct Project {
    pub workspace: Workspace,
}

/// What a run gave, with the workspace spelled `/ws`.
#[derive(Debug, PartialEq, Eq)]
pub struct Ran {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Project {
    pub fn new() -> Self {
        let project = Self::without_policy();
        project.workspace.write("/ws/shellscope.toml", POLICY);
        project
    }

    pub fn without_policy() -> Self {
        Self { workspace: Workspace::new() }
    }

    /// The program in the root of the workspace, with nothing but `HOME` set and all streams piped.
    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_shellscope"));
        command.args(arguments.iter().map(|argument| self.workspace.relocate(argument)));
        command
            .current_dir(self.workspace.path("/ws"))
            .env_clear()
            .env("HOME", self.workspace.path("/home/dev"));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Ran {
        self.feed(arguments, "")
    }

    pub fn feed(&self, arguments: &[&str], input: impl AsRef<[u8]>) -> Ran {
        self.finish(&mut self.command(arguments), input.as_ref())
    }

    pub fn finish(&self, command: &mut Command, input: &[u8]) -> Ran {
        let mut child = command.spawn().unwrap();
        let mut stdin = child.stdin.take().unwrap();
        let output = thread::scope(|scope| {
            // The program need not read all of it.
            scope.spawn(move || stdin.write_all(input).ok());
            child.wait_with_output().unwrap()
        });
        let text = |bytes| String::from_utf8(bytes).unwrap().replace(&self.workspace.root, "");
        Ran { status: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) }
    }

    /// Command lines with what they print, as on a terminal.
    pub fn session(&self, lines: &[&[&str]]) -> String {
        let show = |line: &&[&str]| format!("$ shellscope {}\n{}", shell_words::join(*line), self.run(line));
        lines.iter().map(show).collect::<Vec<_>>().join("\n")
    }
}

impl Ran {
    pub fn json_lines(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// The one line of JSON, indented. Its fields come out sorted.
    pub fn pretty(&self) -> String {
        serde_json::to_string_pretty(&serde_json::from_str::<Value>(&self.out).unwrap()).unwrap()
    }
}

impl fmt::Display for Ran {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.err.lines().try_for_each(|line| writeln!(f, "[stderr] {line}"))?;
        f.write_str(&self.out)?;
        if self.status == 0 { Ok(()) } else { writeln!(f, "[exit {}]", self.status) }
    }
}
