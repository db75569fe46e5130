//! What a binding may ask. An unknown key is an error, lest a misspelt option pass unheard.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Deserialize;

use crate::{HostRules, Request};

pub(super) type Variables = BTreeMap<String, String>;

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Message {
    Open(Open),
    Check(Question),
    Analyze(Question),
    Lint(Situation),
    Test(Situation),
    Approvals(String),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Open {
    pub source: Source,
    #[serde(default)]
    pub env: Variables,
    #[serde(default)]
    pub offsets: Offsets,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
pub(super) enum Source {
    Starter,
    Parse { text: String, file: PathBuf },
    Find(PolicySearch),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct PolicySearch {
    pub workspace: PathBuf,
    #[serde(default)]
    pub workdir: PathBuf,
    /// In place of those in force.
    #[serde(default)]
    pub files: Vec<PathBuf>,
    host: Option<HostName>,
    agent: Option<String>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum HostName {
    Claude,
    OpenCode,
    OpenCode2,
    Kilo,
}

impl PolicySearch {
    pub fn host_rules(&self) -> Option<HostRules<'_>> {
        let agent = self.agent.as_deref();
        self.host.map(|host| match host {
            HostName::Claude => HostRules::Claude,
            HostName::OpenCode => HostRules::OpenCode { agent, v2: false },
            HostName::OpenCode2 => HostRules::OpenCode { agent, v2: true },
            HostName::Kilo => HostRules::Kilo { agent },
        })
    }
}

/// What the caller's language counts in a string.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Offsets {
    #[default]
    Bytes,
    Utf16,
    Characters,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Question {
    pub request: OwnedRequest,
    pub setting: Situation,
    pub approvals: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum OwnedRequest {
    Command(String),
    Read(String),
    Edit(String),
}

impl OwnedRequest {
    pub fn borrowed(&self) -> Request<'_> {
        match self {
            Self::Command(text) => Request::Command(text),
            Self::Read(path) => Request::Read(path),
            Self::Edit(path) => Request::Edit(path),
        }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Situation {
    pub workspace: PathBuf,
    pub workdir: Option<PathBuf>,
    pub shell: Option<Shell>,
    pub env: Option<Variables>,
}

#[derive(PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Shell {
    Bash,
    Zsh,
}
