//! One description for each host. To add a host, write its file and name it here.

mod claude;
mod codex;
mod copilot;
mod cursor;
mod droid;
mod gemini;
mod kilo;
mod kimi;
mod opencode;
mod pi;
mod qwen;
mod vscode;

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

pub(crate) use self::claude::HOST as CLAUDE;
pub(crate) use self::codex::HOST as CODEX;
use super::Host;
use super::install::{Format, JsonShape};
use super::layout::{HookLevel, Layout};
use super::protocol::{Protocol, ShellChoice, Start};
use super::site::{HostSetting, Site};
use super::tool::Tool::{self, *};
use super::tool::{PathHabits, SearchHabits};

pub(crate) static ALL: [&Host; 11] = [
    &claude::HOST,
    &codex::HOST,
    &gemini::HOST,
    &copilot::HOST,
    &opencode::HOST,
    &cursor::HOST,
    &qwen::HOST,
    &kimi::HOST,
    &droid::HOST,
    &pi::HOST,
    &kilo::HOST,
];
