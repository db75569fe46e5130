//! `install --approve`: the setting `approve` in the user's or the machine's policy.

use std::fmt;
use std::path::PathBuf;

use shellscope::Policy;

use crate::failure::Failure;
use crate::hosts::install::file;
use crate::hosts::install::toml_file::TomlFile;
use crate::hosts::layout::HookLevel;
use crate::process;

#[derive(Debug, Clone, Copy, clap::ValueEnum)]
pub(super) enum ApprovalSetting {
    /// Nothing
    Off,
    /// Commands that only look
    Read,
    /// Also changes in the workspace that lose no work
    Write,
    /// Also the project's tests, builds and scripts, which trusts its code
    Project,
}

/// A policy file as it is to be.
pub(super) struct PolicyText {
    pub path: PathBuf,
    pub text: String,
}

impl ApprovalSetting {
    /// The policy with this setting. A project's policy cannot approve, so the user's takes its place.
    pub fn policy(self, level: HookLevel) -> Result<PolicyText, Failure> {
        let context = process::context("/".as_ref())?;
        let discovery = process::discovery(&context);
        let path = if level == HookLevel::System {
            Some(discovery.machine_policy())
        } else {
            discovery.user_policy()
        };
        let path = path.ok_or_else(|| Failure::new("set HOME or XDG_CONFIG_HOME first"))?;
        let old = file::read(&path).map_err(|error| Failure::in_file(&path, error))?;
        let mut policy = TomlFile::parse(&path, old.as_deref().unwrap_or("version = 1\n"))?;
        let mut setting = toml_edit::Value::from(self.to_string());
        if let Some(old) = policy.document.get("approve").and_then(|old| old.as_value()) {
            *setting.decor_mut() = old.decor().clone();
        }
        policy.document["approve"] = setting.into();
        let text = policy.text();
        Policy::parse(&text, &path)?;
        Ok(PolicyText { path, text })
    }
}

impl PolicyText {
    pub fn save(&self, level: HookLevel) -> Result<(), Failure> {
        let saved =
            file::replace(&self.path, self.text.as_bytes(), (level == HookLevel::System).then_some(0o644));
        saved.map_err(|error| Failure::in_file(&self.path, format!("cannot write: {error}")))
    }
}

impl fmt::Display for ApprovalSetting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}
