//! Rules that are judged together.

use std::panic::UnwindSafe;
use std::sync::{Arc, LazyLock};

use super::guards::Guard;
use super::rule::{PatternStyle, Permission, Rule};
use crate::Decision;

/// Rules that are made when they are first needed.
pub(crate) type LateRules = Arc<LazyLock<Vec<Rule>, Box<dyn FnOnce() -> Vec<Rule> + Send + UnwindSafe>>>;

/// The rules of one policy file, of several that their host merges, or of one guard. Each layer is
/// judged alone.
#[derive(Debug, Clone)]
pub(crate) struct Layer {
    /// Its rules come before `rules`, which then are the allows that lift them.
    pub guard: Option<Guard>,
    /// Rules against edits that the caller has added to the guard's.
    pub protected: Vec<LateRules>,
    /// The last match wins.
    pub rules: Vec<Rule>,
    /// For requests that no rule matches, as a rule that matches everything. Without it, the layer abstains.
    pub default: Option<Rule>,
    /// What something unresolved gets when a deny or ask rule could apply to it.
    pub unresolved: Decision,
    /// The most that a recursive reach into a protected file gets.
    pub recursive: Decision,
    /// Its allows only lift its own rules: it abstains where it would allow.
    pub only_tightens: bool,
    /// What it would stop is noted, and passes.
    pub observes: bool,
    /// For a guard, that of the file that names it.
    pub origin: Origin,
    pub format: Format,
}

impl Default for Layer {
    fn default() -> Self {
        Self {
            guard: None,
            protected: Vec::new(),
            rules: Vec::new(),
            default: None,
            unresolved: Decision::Ask,
            recursive: Decision::Deny,
            only_tightens: false,
            observes: false,
            origin: Origin::Named,
            format: Format::Native,
        }
    }
}

impl Layer {
    /// The rules that have a say on a permission. The last match wins.
    pub fn rules_for(&self, permission: Permission) -> impl Iterator<Item = &Rule> {
        let guarding = self.guard.map_or(&[][..], |guard| guard.rules_about(permission));
        let protected = self.protected.iter().filter(move |_| permission == Permission::Edit);
        let guarding = guarding.iter().chain(protected.flat_map(|rules| rules.iter()));
        self.default
            .iter()
            .chain(guarding)
            .chain(&self.rules)
            .filter(move |rule| self.applies(rule, permission))
    }

    /// The author of a host's deny on reading means that the agent must not see the file, as a `show` rule does.
    fn applies(&self, rule: &Rule, permission: Permission) -> bool {
        let hides = self.origin == Origin::Host && rule.action == Decision::Deny && rule.is_on_reads();
        if hides { permission == Permission::Show } else { rule.is_for(permission) }
    }
}

impl Rule {
    /// Whether a host has it under reading, and not under everything or a place.
    pub(super) fn is_on_reads(&self) -> bool {
        self.permissions.read && !self.is_catch_all() && self.style() != PatternStyle::ExternalDirectory
    }
}

/// Where a policy file comes from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Origin {
    /// Built in.
    Starter,
    /// `/etc/shellscope/policy.toml`.
    Machine,
    /// `shellscope/policy.toml` in the user's config directory.
    User,
    /// A `shellscope.toml` in or around the workspace.
    Workspace,
    /// A file or text that the caller gave.
    Named,
    /// An agent host's own settings.
    Host,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Format {
    Native,
    OpenCode,
    Claude,
}
