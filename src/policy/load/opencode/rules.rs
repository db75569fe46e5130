//! The rules of one OpenCode config.

use std::borrow::Cow;
use std::sync::Arc;

use super::merge::Group;
use super::{Version, substitute};
use crate::Decision;
use crate::effects::Span;
use crate::policy::load::tree::{self, Fault, Node, TableEntry, Value};
use crate::policy::load::{Discovery, Policies, build};
use crate::policy::pattern::{Pattern, PatternKind};
use crate::policy::rule::{Permissions, Rule, Source};

const EXTERNAL: &str = "external_directory";

/// The rules of a config, or of one agent in it, in each of the three ways to write them.
#[derive(Default)]
pub(super) struct Written {
    /// The oldest: `"tools": {"bash": false}`.
    pub tools: Vec<Group>,
    /// V1's `permission`.
    pub block: Vec<Group>,
    /// V2's `permissions`.
    pub list: Vec<Rule>,
}

pub(super) struct Reader<'a> {
    pub policies: &'a mut Policies,
    pub source: &'a Arc<Source>,
    pub version: Version,
    pub discovery: Option<&'a Discovery<'a>>,
}

impl Reader<'_> {
    /// Adds the rules of a config's root or of an agent to `written`.
    pub fn read(&mut self, holder: &Node, is_agent: bool, written: &mut Written) -> Result<(), Fault> {
        // The tools of a root go beneath the blocks of all configs; an agent's, beneath its own only.
        let groups = if is_agent { &mut written.block } else { &mut written.tools };
        for tools in holder.all("tools") {
            tools.table()?.iter().try_for_each(|tool| self.tool(tool, groups))?;
        }
        for block in holder.all("permission") {
            match &block.value {
                Value::Text(_) => written.block.push(self.group("*", &block.span, block)?),
                Value::Table(entries) => {
                    for entry in entries {
                        written.block.push(self.group(&entry.key, &entry.span, &entry.node)?);
                    }
                }
                _ => return Err(block.expected("an action, or permissions with their rules")),
            }
        }
        for list in holder.all("permissions") {
            list.list()?.iter().try_for_each(|item| self.item(item, &mut written.list))?;
        }
        Ok(())
    }

    fn tool(&self, tool: &TableEntry, groups: &mut Vec<Group>) -> Result<(), Fault> {
        let Value::Flag(is_on) = tool.node.value else { return Err(tool.node.expected("true or false")) };
        let name = if matches!(&*tool.key, "write" | "patch") { "edit" } else { &tool.key };
        let action = if is_on { Decision::Allow } else { Decision::Deny };
        let mut rules = Vec::new();
        self.push(Target::of(name), "*", &tool.span, action, &mut rules)?;
        groups.push(Group { name: name.to_owned(), rules, has_patterns: false });
        Ok(())
    }

    fn group(&mut self, name: &str, span: &Span, node: &Node) -> Result<Group, Fault> {
        let target = self.target(name, span)?;
        let mut rules = Vec::new();
        match &node.value {
            Value::Table(entries) => {
                rules.reserve(entries.len());
                for entry in entries {
                    self.push(target, &entry.key, &entry.span, self.action(&entry.node)?, &mut rules)?;
                }
            }
            Value::Text(_) => self.push(target, "*", span, self.action(node)?, &mut rules)?,
            _ => return Err(node.expected("an action, or patterns with their actions")),
        }
        // V1 ignores this name, so for a file of unknown version its allows cannot be relied on.
        if self.version == Version::Either && v2_synonym(name).is_some() {
            rules.retain(|rule| rule.action > Decision::Allow);
        }
        Ok(Group { name: name.to_owned(), rules, has_patterns: matches!(node.value, Value::Table(_)) })
    }

    /// What a name in a `permission` block stands for.
    fn target(&mut self, name: &str, span: &Span) -> Result<Target, Fault> {
        let target = Target::of(name);
        if let Some(known) = v2_synonym(name) {
            if self.version != Version::V2 {
                let cause = format!("OpenCode V1 never consults `{name}`");
                self.policies.note_unused(self.source, span, cause, format!("write `{known}`"));
            }
            return Ok(if self.version == Version::V1 { target } else { Target::of(known) });
        }
        self.check_spelling(name, span, target, "bash").map(|()| target)
    }

    fn check_spelling(&mut self, name: &str, span: &Span, target: Target, bash: &str) -> Result<(), Fault> {
        let is_unknown = target == Target::default();
        match is_unknown.then(|| tree::misspelt(name, &[bash, "read", "edit", EXTERNAL])).flatten() {
            Some(meant) => {
                let (cause, fix) =
                    (format!("unknown permission `{name}`"), format!("did you mean `{meant}`?"));
                self.policies.note_slip(self.source, span, self.version.origin(), cause, fix)
            }
            None => Ok(()),
        }
    }

    fn item(&mut self, item: &Node, rules: &mut Vec<Rule>) -> Result<(), Fault> {
        const KEYS: [&str; 3] = ["action", "resource", "effect"];
        let entries = item.table()?;
        let field = |key| {
            item.get(key).ok_or_else(|| match entries.iter().find(|entry| !KEYS.contains(&&*entry.key)) {
                Some(entry) => Fault::unknown(&entry.span, "key", &entry.key, &KEYS),
                None => Fault::new(&item.span, format!("`{key}` is missing from this rule")),
            })
        };
        let (name, resource, effect) = (field("action")?, field("resource")?, field("effect")?);
        let (word, effect) = (name.text()?, self.action(effect)?);
        let mut target = Target::of(v2_synonym(word).unwrap_or(word));
        target.permissions.bash |= build::permissions(word, ["shell", "", ""]).bash;
        self.check_spelling(word, &name.span, target, "shell")?;
        if word == "bash" || target.permissions == Permissions::EDIT && v2_synonym(word).is_some() {
            let cause = format!("OpenCode V2 never consults `{word}` in `permissions`");
            let fix = format!("write `{}`", if word == "bash" { "shell" } else { "edit" });
            self.policies.note_unused(self.source, &name.span, cause, fix);
            // What the host ignores may stop a request, but cannot be relied on to allow one.
            if effect == Decision::Allow {
                return Ok(());
            }
        }
        self.push(target, resource.text()?, &resource.span, effect, rules)
    }

    fn action(&self, node: &Node) -> Result<Decision, Fault> {
        node.action().or_else(|fault| {
            let Ok(text) = node.text() else { return Err(fault) };
            let value = Value::Text(self.fill(text, &node.span)?);
            Node { span: node.span.clone(), value }.action().map_err(|_| {
                let written = self.unfilled(&node.span).unwrap_or(text);
                Fault::unknown(&node.span, "action", written, &["allow", "ask", "deny"])
            })
        })
    }

    fn push(
        &self,
        target: Target,
        text: &str,
        span: &Span,
        action: Decision,
        rules: &mut Vec<Rule>,
    ) -> Result<(), Fault> {
        let written = self.unfilled(span).unwrap_or(text);
        let mut add = |permissions, kind| {
            rules.push(Rule::new(permissions, Pattern::new(written, kind, false), action, self.source, span));
        };
        if target.permissions != Permissions::default() {
            let text = self.fill(text, span)?.into_owned();
            add(target.permissions, PatternKind::Wildcard { text, optional_tail: true });
        }
        if let Some(permissions) = target.external {
            add(permissions, PatternKind::External(self.fill(text, span)?.into_owned()));
        }
        Ok(())
    }

    fn fill<'t>(&self, text: &'t str, span: &Span) -> Result<Cow<'t, str>, Fault> {
        substitute::fill(text, span, &self.source.file, self.discovery)
    }

    /// The string as the file has it, if it has placeholders. Their values may be secret.
    fn unfilled(&self, span: &Span) -> Option<&str> {
        let written = self.source.text.get(span.clone())?.trim_matches('"');
        (written.contains('{') && (written.contains("{env:") || written.contains("{file:")))
            .then_some(written)
    }
}

/// What a permission name, itself a wildcard, applies to.
#[derive(Clone, Copy, Default, PartialEq)]
struct Target {
    permissions: Permissions,
    /// If it covers `external_directory`, the permissions that it has there.
    external: Option<Permissions>,
}

impl Target {
    fn of(name: &str) -> Self {
        let permissions = build::permissions(name, ["bash", "read", "edit"]);
        let external = build::permissions(name, [EXTERNAL; 3]) == Permissions::ALL;
        let there = if permissions == Permissions::ALL { permissions } else { Permissions::PATHS };
        Self { permissions, external: external.then_some(there) }
    }
}

fn v2_synonym(name: &str) -> Option<&'static str> {
    match name {
        "shell" => Some("bash"),
        "write" | "patch" | "apply_patch" => Some("edit"),
        _ => None,
    }
}
