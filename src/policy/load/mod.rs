//! Policy files to layers.
//!
//! `json` and `toml` turn text into a `tree`; `native`, `opencode` and `claude` turn a tree into rules.
//! A hook loads its policy on every call, so nothing here compiles a pattern or counts lines.

mod admit;
mod build;
mod claude;
mod discover;
mod json;
mod native;
mod opencode;
mod source;
#[cfg(test)]
pub(crate) mod tests;
mod toml;
mod tree;
mod typing;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use self::discover::Discovery;
pub use self::native::{Log, PolicyTest};
use self::opencode::{Installation, Product};
pub(super) use self::tree::unknown;
use self::tree::{Fault, Node, Value};
pub(crate) use super::layer::{Format, Origin};
use super::rule::{Layer, Rule, Source};
use crate::effects::Span;
use crate::{Error, Policy};

/// The built-in policy, and what `init` writes.
pub(crate) const STARTER: &str = include_str!("starter.toml");

impl Policy {
    /// The text of [`Policy::starter`], with comments for a user to edit.
    pub const STARTER_TEXT: &'static str = STARTER;

    /// Reads a `shellscope.toml`, an OpenCode config or Claude Code settings.
    ///
    /// # Errors
    /// When the file cannot be read, or [`Policy::parse`] refuses its text.
    pub fn load(file: impl AsRef<Path>) -> Result<Self, Error> {
        Self::from_source(Source::read(file.as_ref())?)
    }

    /// Reads a policy from text. `file` appears in messages and need not exist. Its extension tells TOML
    /// from JSON; with another extension, the text does.
    ///
    /// ```
    /// let text = r#"{"permission": {"bash": {"*": "allow", "rm *": "deny"}}}"#;
    /// let policy = shellscope::Policy::parse(text, "opencode.json")?;
    /// # Ok::<(), shellscope::Error>(())
    /// ```
    ///
    /// # Errors
    /// When the text is malformed, or has a key, action or pattern that means nothing. A rule that uses
    /// OpenCode's `{env:NAME}` is an error too, as the library does not read the environment.
    pub fn parse(text: &str, file: impl AsRef<Path>) -> Result<Self, Error> {
        Self::from_source(Source::new(file.as_ref(), text.to_owned()))
    }

    /// The built-in policy: all four guards, and the rest is allowed.
    pub fn starter() -> Self {
        // The text is constant and tested. Were it refused, a policy without layers would ask.
        Self::from_source(Source::starter()).unwrap_or_else(|_| Self::empty())
    }

    fn from_source(source: Arc<Source>) -> Result<Self, Error> {
        Policies::of(&source).map(Policies::into_policy)
    }
}

/// The rules of a native file that is built in.
pub(super) fn built_in_rules(name: &str, text: &str) -> Result<Vec<Rule>, Error> {
    Ok(native::read(&Source::new(name, text.to_owned()))?.layer.rules)
}

/// A host whose own rules can be read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum HostRules<'a> {
    /// Claude Code's managed, user, project and local settings.
    Claude,
    /// OpenCode's configs.
    OpenCode {
        /// The agent at work. Without one, the configured default is taken.
        agent: Option<&'a str>,
        /// Whether to combine the configs as V2 does.
        v2: bool,
    },
    /// Kilo's configs.
    Kilo {
        /// The agent at work. Without one, the configured default is taken.
        agent: Option<&'a str>,
    },
}

/// Something in a policy file that has no effect, and that its format lets pass.
#[derive(Debug)]
pub(crate) struct Unused {
    pub source: Arc<Source>,
    pub span: Span,
    pub cause: String,
    pub fix: String,
}

/// All that was read from the policy files in force: the [`Policy`], and the files, tests and log.
///
/// ```no_run
/// use shellscope::{Discovery, HostRules, Policies};
///
/// let discovery = Discovery::new("/ws".as_ref(), &|name| std::env::var(name).ok());
/// let mut policies = Policies::find(&[], &discovery)?;
/// policies.add_host(HostRules::Claude, &discovery)?;
/// let policy = policies.into_policy();
/// # Ok::<(), shellscope::Error>(())
/// ```
#[derive(Debug)]
pub struct Policies {
    pub(crate) policy: Policy,
    pub(crate) files: Vec<(Origin, PathBuf)>,
    pub(crate) tests: Vec<PolicyTest>,
    pub(crate) log: Option<Log>,
    pub(crate) unused: Vec<Unused>,
    /// Rules lost in OpenCode's merge, each with the rule that took its place.
    pub(crate) replaced: Vec<(Rule, Rule)>,
    /// The rules that hold for one OpenCode agent alone.
    pub(crate) agent_rules: Vec<Rule>,
    /// The user's or the machine's policy has set `guards` or `default`.
    guards_are_chosen: bool,
    /// A file has set `approve`, so that another can only lower it.
    approval_is_chosen: bool,
}

impl Policies {
    fn new() -> Self {
        Self {
            policy: Policy::empty(),
            files: Vec::new(),
            tests: Vec::new(),
            log: None,
            unused: Vec::new(),
            replaced: Vec::new(),
            agent_rules: Vec::new(),
            guards_are_chosen: false,
            approval_is_chosen: false,
        }
    }

    /// What one text holds, with nothing known of the machine.
    pub(crate) fn of(source: &Arc<Source>) -> Result<Self, Error> {
        let mut policies = Self::new();
        policies.add_file(source, Origin::Named, None)?;
        Ok(policies)
    }

    /// Adds a host's own rules, found and merged as the host does it. They can only tighten.
    ///
    /// # Errors
    /// When one of the host's files is there and cannot be used.
    pub fn add_host(&mut self, host: HostRules, discovery: &Discovery) -> Result<(), Error> {
        match host {
            HostRules::Claude => claude::add_host(self, discovery),
            HostRules::OpenCode { agent, v2 } => {
                opencode::add_host(self, &Installation { product: &Product::OPENCODE, discovery, v2 }, agent)
            }
            HostRules::Kilo { agent } => opencode::add_host(
                self,
                &Installation { product: &Product::KILO, discovery, v2: false },
                agent,
            ),
        }
    }

    /// The policy that all the files make together.
    pub fn policy(&self) -> &Policy {
        &self.policy
    }

    /// Keeps the policy alone.
    pub fn into_policy(self) -> Policy {
        self.policy
    }

    /// The files that were read.
    pub fn files(&self) -> impl Iterator<Item = (Origin, &Path)> {
        self.files.iter().map(|(origin, file)| (*origin, file.as_path()))
    }

    /// The `[[test]]` entries of all files.
    pub fn tests(&self) -> &[PolicyTest] {
        &self.tests
    }

    /// The machine's log, else the user's.
    pub fn log(&self) -> Option<&Log> {
        self.log.as_ref()
    }

    /// The layers that people wrote, without the guards.
    pub(crate) fn layers(&self) -> impl Iterator<Item = (&Layer, Origin, Format)> {
        let written = self.policy.layers.iter().filter(|layer| layer.guard.is_none());
        written.map(|layer| (layer, layer.origin, layer.format))
    }

    fn add_layer(&mut self, mut layer: Layer, origin: Origin, format: Format) -> Result<(), Error> {
        for rule in &layer.rules {
            if let Some((cause, fix)) = typing::slip(rule) {
                let noted = self.note_slip(&rule.source, &rule.span, origin, cause, fix.to_owned());
                noted.map_err(|fault| rule.source.error(fault))?;
            }
        }
        typing::add_other_accents(&mut layer.rules);
        layer.only_tightens |= origin == Origin::Host;
        // A host without rules must cost a request nothing.
        if !(layer.only_tightens && layer.rules.is_empty()) {
            self.policy.layers.push(Layer { origin, format, ..layer });
        }
        Ok(())
    }

    fn note_unused(&mut self, source: &Arc<Source>, span: &Span, cause: String, fix: String) {
        self.unused.push(Unused { source: Arc::clone(source), span: span.clone(), cause, fix });
    }

    /// A slip of the pen is an error in a file named as a policy. A host's file works for the host as it
    /// is, and the word may be the name of someone's own tool, so there it is left to `lint`.
    fn note_slip(
        &mut self,
        source: &Arc<Source>,
        span: &Span,
        origin: Origin,
        cause: String,
        fix: String,
    ) -> Result<(), Fault> {
        if origin != Origin::Host {
            return Err(Fault::new(span, format!("{cause}; {fix}")));
        }
        self.note_unused(source, span, cause, fix);
        Ok(())
    }

    /// Adds a file of any format.
    fn add_file(
        &mut self,
        source: &Arc<Source>,
        origin: Origin,
        discovery: Option<&Discovery>,
    ) -> Result<(), Error> {
        self.files.push((origin, source.file.clone()));
        let failed = |fault| source.error(fault);
        if !source.is_json() {
            return self.admit(native::read(source)?, source, origin, discovery);
        }
        let text = opencode::Substituted::new(&source.text, discovery);
        let root = text.parse().map_err(failed)?;
        refuse_stray_rules(&root).map_err(failed)?;
        if !is_claude(&root) {
            return opencode::add_file(self, source, &root, discovery);
        }
        // Claude Code substitutes nothing.
        let root = if text.is_as_written() { root } else { json::parse(&source.text).map_err(failed)? };
        claude::add_file(self, source, &root, discovery)
    }
}

fn is_claude(root: &Node) -> bool {
    matches!(root.get("permissions"), Some(Node { value: Value::Table(_), .. }))
}

/// The hosts' files hold much besides rules, so an unknown key is no error, unless it looks like rules.
fn refuse_stray_rules(root: &Node) -> Result<(), Fault> {
    let is_claude = is_claude(root);
    for entry in root.table()? {
        let cause = match &*entry.key {
            "permission" if is_claude => {
                "OpenCode's `permission` beside Claude Code's `permissions`; keep one format a file".into()
            }
            "permission" | "permissions" => continue,
            key @ ("bash" | "read" | "edit") => format!("`{key}` belongs inside `permission`"),
            key @ ("allow" | "ask" | "deny") => format!("`{key}` belongs inside `permissions`"),
            "rule" => "shellscope's own format is TOML; put these rules in a .toml file".into(),
            key => match tree::misspelt(key, &["permission", "permissions"]) {
                Some(meant) => format!("unknown key `{key}`; did you mean `{meant}`?"),
                None => continue,
            },
        };
        return Err(Fault::new(&entry.span, cause));
    }
    Ok(())
}
