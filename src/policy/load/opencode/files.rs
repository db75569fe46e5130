//! The files that OpenCode and its fork Kilo read, lowest precedence first.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::Error;
use crate::policy::load::Discovery;
use crate::policy::rule::Source;

/// The names by which the two differ.
pub(in crate::policy::load) struct Product {
    /// Of its directories.
    pub name: &'static str,
    pub default_agent: &'static str,
    /// Of its variables.
    prefix: &'static str,
    /// Of its configs, without the extension.
    stems: &'static [&'static str],
    hidden: &'static [&'static str],
}

impl Product {
    pub const OPENCODE: Self = Self {
        name: "opencode",
        default_agent: "build",
        prefix: "OPENCODE",
        stems: &["opencode"],
        hidden: &[".opencode"],
    };
    pub const KILO: Self = Self {
        name: "kilo",
        default_agent: "code",
        prefix: "KILO",
        stems: &["kilo", "opencode"],
        hidden: &[".kilocode", ".kilo"],
    };
}

pub(in crate::policy::load) struct Installation<'a> {
    pub product: &'a Product,
    pub discovery: &'a Discovery<'a>,
    pub v2: bool,
}

type Sources = Result<Vec<Arc<Source>>, Error>;

impl Installation<'_> {
    /// The user's and the project's configs.
    pub(super) fn configs(&self) -> Sources {
        let global = self.global();
        let mut files =
            Vec::from_iter(global.iter().filter(|_| !self.v2).map(|global| global.join("config.json")));
        files.extend(self.configs_in(global));
        files.extend(self.variable("CONFIG").map(|file| self.discovery.start.join(file)));
        files.extend(self.configs_in(self.upwards().iter().rev()));
        files.extend(self.configs_in(self.hidden()));
        read_present(files)
    }

    /// The Markdown files that define an agent.
    pub(super) fn agent_files(&self, agent: &str) -> Sources {
        let names = ["agent", "agents", "mode", "modes"].map(|folder| format!("{folder}/{agent}.md"));
        let directories = self.global().into_iter().chain(self.hidden());
        read_present(
            directories.flat_map(|directory| names.each_ref().map(|name| directory.join(name))).collect(),
        )
    }

    /// The configs that come after all others.
    pub(super) fn overrides(&self) -> Sources {
        let source = |name: &str, text| Source::new(format!("<{}_{name}>", self.product.prefix), text);
        let mut sources =
            Vec::from_iter(self.variable("CONFIG_CONTENT").map(|text| source("CONFIG_CONTENT", text)));
        sources.extend(read_present(
            self.configs_in([self.discovery.managed(self.product.name, self.product.name)]),
        )?);
        let block = self.variable("PERMISSION").filter(|_| !self.v2);
        sources.extend(block.map(|block| source("PERMISSION", format!(r#"{{"permission": {block}}}"#))));
        Ok(sources)
    }

    fn global(&self) -> Option<PathBuf> {
        self.named_directory()
            .filter(|_| self.v2)
            .or_else(|| Some(self.discovery.config()?.join(self.product.name)))
    }

    /// `.opencode/` and the like.
    fn hidden(&self) -> Vec<PathBuf> {
        let mut around = self.upwards();
        let home = self.discovery.home();
        if self.v2 {
            around.reverse();
        } else {
            around.extend(home.as_deref().filter(|home| !around.contains(home)));
        }
        let hidden =
            around.iter().flat_map(|directory| self.product.hidden.iter().map(|name| directory.join(name)));
        hidden.chain(self.named_directory().filter(|_| !self.v2)).collect()
    }

    /// From the start directory up. V1 stops at the root of a repository.
    fn upwards(&self) -> Vec<&Path> {
        let Discovery { workspace, start, .. } = self.discovery;
        let switch = self.variable("DISABLE_PROJECT_CONFIG").unwrap_or_default();
        if switch == "1" || switch.eq_ignore_ascii_case("true") {
            return Vec::new();
        }
        let is_bounded = !self.v2 && workspace.join(".git").exists();
        start.ancestors().filter(|directory| !is_bounded || directory.starts_with(workspace)).collect()
    }

    fn configs_in(&self, directories: impl IntoIterator<Item = impl AsRef<Path>>) -> Vec<PathBuf> {
        let names: Vec<_> = self
            .product
            .stems
            .iter()
            .flat_map(|stem| ["json", "jsonc"].map(|it| format!("{stem}.{it}")))
            .collect();
        directories
            .into_iter()
            .flat_map(|directory| names.iter().map(move |name| directory.as_ref().join(name)))
            .collect()
    }

    fn named_directory(&self) -> Option<PathBuf> {
        self.discovery.directory(&format!("{}_CONFIG_DIR", self.product.prefix))
    }

    fn variable(&self, name: &str) -> Option<String> {
        self.discovery.variable(&format!("{}_{name}", self.product.prefix))
    }
}

fn read_present(files: Vec<PathBuf>) -> Sources {
    files.iter().filter_map(|file| Source::read_if_present(file).transpose()).collect()
}
