//! A temporary home and workspace, in which the program runs with an empty environment.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_shellscope");
pub const HOSTS: [&str; 11] =
    ["claude", "codex", "gemini", "copilot", "opencode", "cursor", "qwen", "kimi", "droid", "pi", "kilo"];

const POLICY: &str = r#"default = "allow"

[[rule]]
action = "deny"
paths = ["./secret/", "~/.ssh/"]
reason = "Keys stay private"

[[rule]]
action = "ask"
bash = ["git push *"]
"#;

pub struct Machine {
    root: PathBuf,
    _directory: TempDir,
}

#[derive(Debug)]
pub struct Ran {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Machine {
    /// The workspace `ws` denies `secret/` and asks about `git push`.
    pub fn new() -> Self {
        let directory = tempfile::tempdir().unwrap();
        let machine = Self { root: directory.path().canonicalize().unwrap(), _directory: directory };
        for file in ["ws/secret/key.txt", "ws/public/a.md", "home/.ssh/id", "elsewhere/file"] {
            machine.write(file, "text\n");
        }
        machine.write("ws/.git/HEAD", "ref: refs/heads/main\n");
        for folder in ["ws/.git/objects", "ws/.git/refs"] {
            fs::create_dir(machine.path(folder)).unwrap();
        }
        machine.write("ws/shellscope.toml", POLICY);
        machine
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.root.join(path)
    }

    pub fn write(&self, path: &str, text: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), text).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    pub fn json(&self, path: &str) -> Value {
        serde_json::from_str(&self.read(path)).unwrap()
    }

    pub fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command.env_clear().env("HOME", self.path("home")).current_dir(self.path("ws"));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn run(&self, args: &[&str]) -> Ran {
        self.feed(self.command(PROGRAM).args(args), "")
    }

    /// Runs a command. In its output, this machine's root is left out of paths.
    pub fn feed(&self, command: &mut Command, input: impl AsRef<[u8]>) -> Ran {
        let mut child = command.spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_ref()).unwrap();
        let output = child.wait_with_output().unwrap();
        let text = |bytes| {
            let text = String::from_utf8(bytes).unwrap();
            text.replace(self.root.to_str().unwrap(), "").replace(PROGRAM, "/bin/shellscope")
        };
        Ran { status: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) }
    }

    /// Records the user's trust in the hook, as Codex does.
    pub fn trust_codex_hook(&self) {
        let key = json!(format!("{}:pre_tool_use:0:0", self.path("home/.codex/hooks.json").display()));
        self.write("home/.codex/config.toml", format!("[hooks.state.{key}]\ntrusted_hash = 'sha256:0'\n"));
    }

    /// A payload in the shape that the host sends.
    pub fn payload(&self, host: &str, tool: &str, input: Value) -> Value {
        let cwd = self.path("ws");
        let event = if host == "gemini" { "BeforeTool" } else { "PreToolUse" };
        match host {
            "copilot" => {
                json!({"sessionId": "s", "timestamp": 1, "cwd": cwd, "toolName": tool, "toolArgs": input})
            }
            "cursor" => {
                json!({"conversation_id": "s", "cursor_version": "2.4.0", "hook_event_name": "preToolUse",
                               "cwd": "", "workspace_roots": [cwd], "tool_name": tool, "tool_input": input})
            }
            "opencode" | "kilo" | "pi" => {
                json!({"cwd": cwd, "tool_name": tool, "tool_input": input, "can_ask": false})
            }
            _ => json!({"session_id": "s", "cwd": cwd, "hook_event_name": event, "effort": {"level": "low"},
                        "tool_name": tool, "tool_input": input, "tool_use_id": "call"}),
        }
    }

    pub fn shell_payload(&self, host: &str, command: &str) -> Value {
        let tool = match host {
            "claude" | "codex" | "kimi" => "Bash",
            "cursor" => "Shell",
            "droid" => "Execute",
            "gemini" | "qwen" => "run_shell_command",
            _ => "bash",
        };
        self.payload(host, tool, json!({"command": command, "description": "d"}))
    }

    pub fn hook(&self, host: &str, payload: &Value) -> Ran {
        self.feed(self.command(PROGRAM).args(["hook", host]), payload.to_string())
    }

    pub fn shell(&self, host: &str, command: &str) -> Ran {
        self.hook(host, &self.shell_payload(host, command))
    }

    pub fn tool(&self, host: &str, tool: &str, input: Value) -> Ran {
        self.hook(host, &self.payload(host, tool, input))
    }
}

impl Ran {
    /// A hook's decision, or "silent".
    #[track_caller]
    pub fn decision(&self) -> String {
        assert_eq!((self.status, self.err.as_str()), (0, ""));
        // Cursor needs the second in place of silence. A notice for the user decides nothing.
        let is_notice = self.out.starts_with(r#"{"systemMessage":"#) && self.out.matches("\":").count() == 1;
        if self.out.is_empty() || self.out.trim() == r#"{"permission":"allow"}"# || is_notice {
            return "silent".to_owned();
        }
        self.field(["permissionDecision", "decision", "permission"])
    }

    #[track_caller]
    pub fn reason(&self) -> String {
        self.field(["permissionDecisionReason", "reason", "agent_message"])
    }

    #[track_caller]
    pub fn assert_fails(&self, cause: &str) {
        assert_eq!((self.status, self.out.as_str()), (2, ""), "{self:?}");
        assert!(self.err.contains(cause), "{self:?}");
    }

    #[track_caller]
    fn field(&self, names: [&str; 3]) -> String {
        let reply: Value = serde_json::from_str(&self.out).unwrap();
        let reply = reply.get("hookSpecificOutput").unwrap_or(&reply);
        names.iter().find_map(|name| reply.get(name)).unwrap().as_str().unwrap().to_owned()
    }
}
