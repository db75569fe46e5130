//! `shellscope.toml`. It is strict: whatever it does not know is an error, and so is free for a later release.

use std::fmt::Display;
use std::path::PathBuf;
use std::sync::Arc;

use regex_syntax::ast;
use regex_syntax::hir::translate::Translator;

use super::toml::{self, Section};
use super::tree::{Entry, Fault, Node, Value};
use super::{Format, Origin, Places, Policies, build};
use crate::effects::Span;
use crate::fs::AbsPath;
use crate::policy::pattern::{Anchor, Pattern, PatternKind};
use crate::policy::rule::{Layer, Permission, Permissions, Rule, Source};
use crate::{Decision, Error};

const VERSION: u64 = 1;
const LOG_BYTES: u64 = 10_000_000;

const TOP_KEYS: &[&str] = &["default", "unresolved", "recursive", "version", "rule", "test", "log"];
const RULE_KEYS: &[&str; 7] = &["action", "paths", "read", "edit", "bash", "bash_regex", "reason"];
const TEST_KEYS: &[&str; 5] = &["command", "read", "edit", "workdir", "expect"];
const LOG_KEYS: &[&str; 2] = &["file", "max_bytes"];

/// A request with the decision that the policy's author expects.
#[derive(Debug)]
pub(crate) struct Test {
    pub permission: Permission,
    /// The command or path.
    pub text: String,
    pub workdir: Option<String>,
    pub expect: Decision,
    pub source: Arc<Source>,
    /// Of the command or path.
    pub span: Span,
}

/// Where the hook records its decisions.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Log {
    /// Absolute.
    pub file: PathBuf,
    pub max_bytes: u64,
}

pub(super) fn add(
    policies: &mut Policies,
    source: &Arc<Source>,
    origin: Origin,
    places: Option<&Places>,
) -> Result<(), Error> {
    let mut reader = Reader { policies, source, origin, places, layer: Layer::default(), seen: Vec::new() };
    toml::read(&source.text, |section| reader.section(section)).map_err(|fault| source.error(fault))?;
    let layer = reader.layer;
    policies.add_layer(layer, origin, Format::Native)
}

struct Reader<'a> {
    policies: &'a mut Policies,
    source: &'a Arc<Source>,
    origin: Origin,
    places: Option<&'a Places<'a>>,
    layer: Layer,
    /// The top-level keys that may not come again.
    seen: Vec<String>,
}

impl Reader<'_> {
    fn section(&mut self, section: &Section) -> Result<(), Fault> {
        let Some(header) = &section.header else { return self.top(&section.entries) };
        let (name, span) = (&*header.name, &header.span);
        match (name, header.repeats) {
            _ if self.seen.iter().any(|seen| seen == name) => Err(repeated(span, name)),
            ("rule", true) => self.rule(&section.entries, span),
            ("test", true) => self.test(&section.entries, span),
            ("log", false) => {
                self.seen.push(name.to_owned());
                self.log(section.entries.iter(), span)
            }
            ("rule" | "test", false) => {
                Err(Fault::new(span, format!("write `[[{name}]]`, in double brackets")))
            }
            ("log", true) => Err(Fault::new(span, "write `[log]`, in single brackets")),
            _ => Err(Fault::unknown(span, "table", name, &["rule", "test", "log"])),
        }
    }

    fn top(&mut self, entries: &[Entry]) -> Result<(), Fault> {
        // A newer file may have keys that this release does not know, so its version comes first.
        entries.iter().filter(|entry| entry.key == "version").try_for_each(|entry| version(&entry.node))?;
        // `log.file = ...` and `log.max_bytes = ...` are two entries of one table.
        let (mut log, mut log_span) = (Vec::new(), None);
        for Entry { key, span, node } in entries {
            match &**key {
                "log" => {
                    log.extend(node.table()?);
                    if log_span.replace(span).is_some() {
                        continue;
                    }
                }
                key if self.seen.iter().any(|seen| seen == key) => return Err(repeated(span, key)),
                "version" => {}
                "default" => self.layer.default = Some(self.default_rule(node)?),
                "unresolved" => self.layer.unresolved = node.action()?,
                "recursive" => self.layer.recursive = node.action()?,
                "rule" => node.list()?.iter().try_for_each(|rule| self.rule(rule.table()?, &rule.span))?,
                "test" => node.list()?.iter().try_for_each(|test| self.test(test.table()?, &test.span))?,
                key if RULE_KEYS.contains(&key) => {
                    return Err(Fault::new(span, format!("`{key}` belongs under a `[[rule]]` header")));
                }
                key => return Err(Fault::unknown(span, "key", key, TOP_KEYS)),
            }
            self.seen.push(key.to_string());
        }
        log_span.map_or(Ok(()), |span| self.log(log.into_iter(), span))
    }

    fn default_rule(&self, node: &Node) -> Result<Rule, Fault> {
        let pattern = Pattern { written: "default".to_owned(), ..Pattern::wildcard("*") };
        Ok(Rule::new(Permissions::ALL, pattern, node.action()?, self.source, &node.span))
    }

    fn rule(&mut self, entries: &[Entry], span: &Span) -> Result<(), Fault> {
        let [action, lists @ .., reason] = fields(entries.iter(), RULE_KEYS)?;
        let action = required(action, "action", span)?.action()?;
        let reason: Option<Arc<str>> = reason.map(Node::text).transpose()?.map(Arc::from);
        if lists.iter().all(Option::is_none) {
            return Err(Fault::new(span, "the rule needs `paths`, `read`, `edit`, `bash` or `bash_regex`"));
        }
        for entry in entries {
            let (permissions, pattern): (_, fn(&str) -> _) = match &*entry.key {
                "paths" => (Permissions::PATHS, path),
                "read" => (Permissions::READ, path),
                "edit" => (Permissions::EDIT, path),
                "bash" => (Permissions::BASH, |text| Ok(Pattern::wildcard(text))),
                "bash_regex" => (Permissions::BASH, regex),
                _ => continue,
            };
            for node in entry.node.list()? {
                let pattern = match node.text()? {
                    text if text.trim().is_empty() => Err("the pattern is empty".to_owned()),
                    text => pattern(text),
                };
                let pattern = pattern.map_err(|cause| Fault::new(&node.span, cause))?;
                let rule = Rule::new(permissions, pattern, action, self.source, &node.span);
                self.layer.rules.push(Rule { reason: reason.clone(), ..rule });
            }
        }
        Ok(())
    }

    fn test(&mut self, entries: &[Entry], span: &Span) -> Result<(), Fault> {
        let [command, read, edit, workdir, expect] = fields(entries.iter(), TEST_KEYS)?;
        let (permission, request) = match (command, read, edit) {
            (Some(command), None, None) => (Permission::Bash, command),
            (None, Some(path), None) => (Permission::Read, path),
            (None, None, Some(path)) => (Permission::Edit, path),
            _ => return Err(Fault::new(span, "the test needs exactly one of `command`, `read` and `edit`")),
        };
        self.policies.tests.push(Test {
            permission,
            text: request.text()?.to_owned(),
            workdir: workdir.map(Node::text).transpose()?.map(str::to_owned),
            expect: required(expect, "expect", span)?.action()?,
            source: Arc::clone(self.source),
            span: request.span.clone(),
        });
        Ok(())
    }

    fn log<'e>(&mut self, entries: impl Iterator<Item = &'e Entry<'e>>, span: &Span) -> Result<(), Fault> {
        let [file, max_bytes] = fields(entries, LOG_KEYS)?;
        let file = required(file, "file", span)?;
        let file = match file.text()? {
            path if path.starts_with('/') => Some(PathBuf::from(path)),
            path => {
                let relative = || Fault::new(&file.span, "the log's path must start with `/` or `~/`");
                let below = path.strip_prefix("~/").ok_or_else(relative)?;
                self.places.and_then(Places::home).map(|home| home.join(below))
            }
        };
        let max_bytes = match max_bytes {
            None => LOG_BYTES,
            Some(Node { value: Value::Count(bytes @ 1..), .. }) => *bytes,
            Some(node) => return Err(Fault::new(&node.span, "`max_bytes` must be a whole number above 0")),
        };
        // Any other file could be a stranger's, who must not choose what the hook writes to.
        let is_named_as_users = || {
            self.origin == Origin::Named && self.places.is_some_and(|it| it.is_user_policy(&self.source.file))
        };
        if self.origin == Origin::User || is_named_as_users() {
            self.policies.log = file.map(|file| Log { file, max_bytes });
        } else {
            let cause = "only the user's own policy can turn the log on".to_owned();
            let fix = "move it to shellscope/policy.toml in the user's config directory".to_owned();
            self.policies.note_unused(self.source, span, cause, fix);
        }
        Ok(())
    }
}

/// The values of a table in the order of `keys`, which are all that it may have.
fn fields<'e, const N: usize>(
    entries: impl Iterator<Item = &'e Entry<'e>>,
    keys: &[&str; N],
) -> Result<[Option<&'e Node<'e>>; N], Fault> {
    let mut nodes = [None; N];
    for Entry { key, span, node } in entries {
        let Some(index) = keys.iter().position(|known| known == key) else {
            return Err(match &**key {
                "default" | "unresolved" | "recursive" | "version" => {
                    Fault::new(span, format!("`{key}` belongs at the top of the file, above every header"))
                }
                _ => Fault::unknown(span, "key", key, keys),
            });
        };
        if nodes[index].replace(node).is_some() {
            return Err(repeated(span, key));
        }
    }
    Ok(nodes)
}

fn required<'e>(node: Option<&'e Node<'e>>, key: &str, table: &Span) -> Result<&'e Node<'e>, Fault> {
    node.ok_or_else(|| Fault::new(table, format!("`{key}` is missing from this table")))
}

fn repeated(span: &Span, key: &str) -> Fault {
    Fault::new(span, format!("`{key}` is given twice; keep one"))
}

fn version(node: &Node) -> Result<(), Fault> {
    match node.value {
        Value::Count(VERSION) => Ok(()),
        Value::Count(newer @ 1..) => Err(Fault::new(
            &node.span,
            format!("the policy has version {newer} and this release reads {VERSION}; update shellscope"),
        )),
        _ => Err(Fault::new(&node.span, format!("`version` must be the number {VERSION}"))),
    }
}

fn regex(text: &str) -> Result<Pattern, String> {
    let invalid = |cause: &dyn Display| format!("invalid regular expression `{text}`: {cause}");
    let ast = ast::parse::Parser::new().parse(text).map_err(|error| invalid(error.kind()))?;
    // Translating costs several times as much as parsing, and can only fail on a Unicode class or a flag.
    if [r"\p", r"\P", "(?"].iter().any(|start| text.contains(start)) {
        Translator::new().translate(text, &ast).map_err(|error| invalid(error.kind()))?;
    }
    Ok(Pattern::new(text, PatternKind::Regex(text.to_owned()), false))
}

fn path(text: &str) -> Result<Pattern, String> {
    // As in gitignore, spaces at the end count only after a backslash.
    let trimmed = if text.ends_with("\\ ") { text } else { text.trim_end() };
    let (first, rest) = trimmed.split_once('/').unwrap_or((trimmed, ""));
    let (anchor, glob) = match first {
        "" => (Anchor::Directory(AbsPath::root()), rest),
        "." => (Anchor::Workspace, rest),
        "~" | "$HOME" => (Anchor::Home, rest),
        "**" => (Anchor::Anywhere, if rest.is_empty() { "*" } else { rest }),
        _ if first.starts_with('!') => {
            return Err("a pattern cannot start with `!`; put the exception in a later allow rule".into());
        }
        _ if first.starts_with(['~', '$']) && !rest.is_empty() => {
            return Err(format!("`{first}` is not expanded; start with `/`, `~/` or `./`"));
        }
        _ if rest.is_empty() => (Anchor::Anywhere, trimmed),
        _ => (Anchor::Workspace, trimmed),
    };
    if glob.as_bytes().split(|byte| *byte == b'/').any(|name| name == b"..") {
        return Err("a pattern cannot hold `..`; start with `/` or `~/` instead".into());
    }
    Ok(Pattern::new(text, build::path(anchor, glob), false))
}
