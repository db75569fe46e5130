//! A policy written in code.

use std::collections::BTreeMap;
use std::fmt;

use serde_json::Value;

use crate::{Decision, Error, Guard, Level, Permission, Policy};

impl Policy {
    /// Starts a policy without guards or rules, under which everything asks.
    ///
    /// ```
    /// use shellscope::{Context, Decision, Guard, Permission, Policy, Request};
    ///
    /// let policy = Policy::builder()
    ///     .guards(Guard::all())
    ///     .default(Decision::Allow)
    ///     .rule(Decision::Deny, Permission::Bash, ["git push *"])
    ///     .because("Only people push")
    ///     .build()?;
    /// let verdict = policy.check(Request::Command("g=git; $g push"), &Context::new("/ws")?);
    /// assert_eq!(verdict.findings()[0].rule().and_then(|rule| rule.reason()), Some("Only people push"));
    /// # Ok::<(), shellscope::Error>(())
    /// ```
    pub fn builder() -> PolicyBuilder {
        PolicyBuilder { settings: BTreeMap::new(), rules: String::new() }
    }
}

/// Builds one layer of a [`Policy`]. It displays as the `shellscope.toml` that means the same, whose lines
/// its rules and errors cite.
#[derive(Debug, Clone)]
#[must_use]
pub struct PolicyBuilder {
    settings: BTreeMap<&'static str, Value>,
    rules: String,
}

impl PolicyBuilder {
    /// Puts these guards before the rules.
    pub fn guards(self, guards: impl IntoIterator<Item = Guard>) -> Self {
        self.set("guards", guards.into_iter().map(Guard::name).collect::<Value>())
    }

    /// Sets the action when no rule matches.
    pub fn default(self, action: Decision) -> Self {
        self.set("default", action.to_string())
    }

    /// Sets the action when a deny or ask rule could apply to something known only at run time.
    pub fn unresolved(self, action: Decision) -> Self {
        self.set("unresolved", action.to_string())
    }

    /// Sets the most that `grep -r` and the like get for reaching a protected file.
    pub fn recursive(self, action: Decision) -> Self {
        self.set("recursive", action.to_string())
    }

    /// Approves the commands that are harmless at this level.
    pub fn approve(self, level: Level) -> Self {
        self.set("approve", level.to_string())
    }

    /// Adds a rule: wildcards for [`Permission::Bash`], else path patterns. The last match wins.
    pub fn rule(
        mut self,
        action: Decision,
        permission: Permission,
        patterns: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        let patterns: Value = patterns.into_iter().map(Into::<String>::into).collect();
        self.rules.push_str("\n[[rule]]\n");
        self.rules.extend([line("action", &action.to_string().into()), line(permission.name(), &patterns)]);
        self
    }

    /// Gives the last rule the reason that the agent is told.
    pub fn because(mut self, reason: &str) -> Self {
        self.rules.push_str(&line("reason", &reason.into()));
        self
    }

    /// Makes the policy.
    ///
    /// # Errors
    /// When a pattern means nothing, or a reason has no rule of its own.
    pub fn build(&self) -> Result<Policy, Error> {
        Policy::parse(&self.to_string(), "<code>")
    }

    fn set(mut self, key: &'static str, value: impl Into<Value>) -> Self {
        self.settings.insert(key, value.into());
        self
    }
}

impl fmt::Display for PolicyBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.settings.iter().try_for_each(|(key, value)| f.write_str(&line(key, value)))?;
        f.write_str(&self.rules)
    }
}

/// JSON's strings and lists are TOML's too, but for one character that TOML wants escaped.
fn line(key: &str, value: &Value) -> String {
    format!("{key} = {value}\n").replace('\x7f', r"\u007f")
}

#[cfg(test)]
mod tests {
    use crate::{Decision, Permission, Policy};

    #[test]
    fn any_text_stays_one_pattern() {
        let text = "a\"]\n[[rule]]\\ \x7f\0\u{1F600}'";
        let builder = Policy::builder().rule(Decision::Ask, Permission::Bash, [text]).because(text);
        let rules = builder.build().unwrap().layers.remove(0).rules;
        assert_eq!(
            rules.iter().map(|it| (it.pattern(), it.reason())).collect::<Vec<_>>(),
            [(text, Some(text))]
        );
    }

    #[test]
    fn a_pattern_that_means_nothing_is_an_error() {
        let error = Policy::builder().rule(Decision::Deny, Permission::Read, ["../x"]).build().unwrap_err();
        assert!(error.to_string().starts_with("<code>:4: a pattern cannot hold `..`"), "{error}");
    }
}
