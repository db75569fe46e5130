//! The guards: built-in policy files that a policy names.
//!
//! A hook loads its policy on every call, so a guard is parsed only when a request needs its rules.

mod outline;
#[cfg(test)]
mod tests;

use std::fmt;
use std::str::FromStr;
use std::sync::OnceLock;

use memchr::memmem;

use super::load;
use super::rule::{Permission, Rule};
use crate::{Error, Invocation};

/// A built-in set of rules. It displays as, and is parsed from, its name in a policy.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Guard {
    /// `secrets`: credentials may be used, but never shown.
    Secrets,
    /// `work`: the only copy of something is not lost.
    Work,
    /// `infra`: asks before what cannot be undone beyond the workspace's files.
    Infra,
    /// `self`: asks before a change to shellscope, its policies or its hooks.
    Itself,
}

pub(super) const NAMES: [(&str, Guard); 4] =
    [("secrets", Guard::Secrets), ("work", Guard::Work), ("infra", Guard::Infra), ("self", Guard::Itself)];

impl Guard {
    /// Every guard. Later releases may add more.
    pub fn all() -> impl Iterator<Item = Self> {
        NAMES.into_iter().map(|(_, guard)| guard)
    }

    /// Its name in a policy.
    pub fn name(self) -> &'static str {
        NAMES[self as usize].0
    }

    /// Its policy file, with reasons and tests.
    pub fn text(self) -> &'static str {
        match self {
            Self::Secrets => include_str!("secrets.toml"),
            Self::Work => include_str!("work.toml"),
            Self::Infra => include_str!("infra.toml"),
            Self::Itself => include_str!("self.toml"),
        }
    }

    /// Its rules, unless none of them is about this permission.
    pub(super) fn rules_about(self, permission: Permission) -> &'static [Rule] {
        if self.is_about(permission) { self.rules() } else { &[] }
    }

    /// A quick test that nothing is parsed for: whether a rule on commands could match an alias of this one.
    pub(super) fn may_be_about(self, invocation: &Invocation) -> bool {
        self.is_about(Permission::Bash)
            && invocation.wordings().any(|words| outline::may_be_about(self.rule_text(), words))
    }

    pub(crate) fn rules(self) -> &'static [Rule] {
        static RULES: [OnceLock<Vec<Rule>>; NAMES.len()] = [const { OnceLock::new() }; NAMES.len()];
        // The text is constant and tested.
        let parse = || load::built_in_rules(&format!("<guard {self}>"), self.rule_text()).unwrap_or_default();
        RULES[self as usize].get_or_init(parse)
    }

    /// The text before its tests, which come last.
    fn rule_text(self) -> &'static str {
        let text = self.text();
        &text[..memmem::find(text.as_bytes(), b"\n[[test]]").unwrap_or(text.len())]
    }

    fn is_about(self, permission: Permission) -> bool {
        match self {
            Self::Secrets => permission == Permission::Show,
            Self::Work => permission == Permission::Lose,
            Self::Infra => permission == Permission::Bash,
            Self::Itself => matches!(permission, Permission::Bash | Permission::Edit),
        }
    }
}

impl fmt::Display for Guard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Guard {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let unknown = || Error::new(load::unknown("guard", name, &NAMES.map(|(name, _)| name)));
        Self::all().find(|guard| guard.name().eq_ignore_ascii_case(name)).ok_or_else(unknown)
    }
}
