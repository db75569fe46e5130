//! The tool calls in Claude Code's and Codex's transcripts.
//!
//! Each is turned into the payload that the hook would have got, so that both see the same requests.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::{Value, json};

use crate::cli::lines::{Damage, InputLine};
use crate::failure::Failure;
use crate::hosts::call::ToolCall;
use crate::hosts::{CLAUDE, CODEX};
use crate::process;

/// What the earlier lines of a transcript have said.
#[derive(Debug, Default)]
pub(super) struct Session {
    /// The project in which the session began.
    pub workspace: Option<PathBuf>,
    cwd: Option<String>,
}

struct ToolUse {
    name: String,
    input: Value,
    workdir: Option<String>,
}

impl Session {
    /// The calls in a line of this type. Most lines have none.
    pub fn calls(&mut self, kind: &str, line: &InputLine, here: &Path) -> Result<Vec<ToolCall>, Damage> {
        let (host, uses) = match kind {
            "assistant" => {
                let ClaudeLine { cwd, message } = line.parse()?;
                self.enter(cwd);
                (&CLAUDE, claude_uses(message["content"].as_array().map_or(&[], Vec::as_slice)))
            }
            "session_meta" | "turn_context" | "response_item" => {
                let mut item = line.parse::<CodexLine>()?.payload;
                self.enter(item.cwd.take());
                (&CODEX, item.into_use()?.into_iter().collect())
            }
            _ => return Ok(Vec::new()),
        };
        let cwd = self.cwd.as_deref().map_or(here, Path::new);
        let call = |ToolUse { name, input, workdir }| {
            let cwd = workdir.map_or(cwd.to_owned(), |workdir| cwd.join(workdir));
            let payload =
                json!({ "cwd": cwd.to_string_lossy(), "tool_name": name, "tool_input": input }).to_string();
            ToolCall::read(host, payload.as_bytes()).transpose()
        };
        Ok(uses.into_iter().filter_map(call).collect::<Result<_, Failure>>()?)
    }

    fn enter(&mut self, cwd: Option<String>) {
        if let Some(cwd) = cwd {
            self.workspace.get_or_insert_with(|| process::workspace_of(Path::new(&cwd)).to_owned());
            self.cwd = Some(cwd);
        }
    }
}

#[derive(Deserialize)]
struct ClaudeLine {
    cwd: Option<String>,
    message: Value,
}

fn claude_uses(content: &[Value]) -> Vec<ToolUse> {
    let tool_use = |block: &Value| {
        Some(ToolUse {
            name: block["name"].as_str()?.to_owned(),
            input: block["input"].clone(),
            workdir: None,
        })
    };
    content.iter().filter(|block| block["type"] == "tool_use").filter_map(tool_use).collect()
}

#[derive(Deserialize)]
struct CodexLine {
    payload: CodexItem,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct CodexItem {
    r#type: String,
    cwd: Option<String>,
    name: Option<String>,
    /// Of a function: JSON within a string.
    arguments: Value,
    /// Of a custom tool: plain text.
    input: Value,
    /// Of the model's built-in shell tool.
    action: Value,
}

impl CodexItem {
    fn into_use(self) -> Result<Option<ToolUse>, Damage> {
        let name = self.name.unwrap_or_default();
        let arguments = || serde_json::from_str(self.arguments.as_str().unwrap_or_default());
        Ok(Some(match (self.r#type.as_str(), name.as_str()) {
            ("function_call", "exec_command" | "shell_command" | "shell" | "container.exec") => {
                ShellCall::deserialize::<Value>(arguments()?)?.into_use()
            }
            ("local_shell_call", _) => ShellCall::deserialize(self.action)?.into_use(),
            ("function_call", "apply_patch" | "view_image") => {
                ToolUse { input: arguments()?, name, workdir: None }
            }
            ("custom_tool_call", "apply_patch") => ToolUse { name, input: self.input, workdir: None },
            _ => return Ok(None),
        }))
    }
}

#[derive(Deserialize)]
struct ShellCall {
    #[serde(alias = "cmd")]
    command: ShellInput,
    #[serde(alias = "working_directory")]
    workdir: Option<String>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "the command is neither text nor a list of words")]
enum ShellInput {
    Text(String),
    Words(Vec<String>),
}

impl ShellCall {
    fn into_use(self) -> ToolUse {
        let is_shell =
            |program: &str| ["bash", "sh", "zsh"].iter().any(|name| Path::new(program).ends_with(name));
        let (name, text) = match self.command {
            ShellInput::Text(text) => ("Bash", text),
            ShellInput::Words(words) => match words.as_slice() {
                [program, patch] if program == "apply_patch" => ("apply_patch", patch.clone()),
                [program, option, text] if is_shell(program) && matches!(option.as_str(), "-c" | "-lc") => {
                    ("Bash", text.clone())
                }
                _ => ("Bash", shell_words::join(words)),
            },
        };
        ToolUse { name: name.to_owned(), input: json!({ "command": text }), workdir: self.workdir }
    }
}
