//! `[[rule]]`: an action for lists of patterns.

use std::fmt::Display;
use std::sync::Arc;

use regex_syntax::ast;
use regex_syntax::hir::translate::Translator;

use super::Table;
use crate::fs::AbsPath;
use crate::policy::load::build;
use crate::policy::load::tree::{Fault, Node};
use crate::policy::pattern::{Anchor, Pattern, PatternKind};
use crate::policy::rule::{Permissions, Rule, Source};

/// A key of a rule that takes a list of patterns.
pub(crate) struct List {
    pub key: &'static str,
    pub permissions: Permissions,
    parse: fn(&str) -> Result<Pattern, String>,
}

const LISTS: &[List] = &[
    List { key: "paths", permissions: Permissions::PATHS, parse: path },
    List { key: "read", permissions: Permissions::READ, parse: path },
    List { key: "edit", permissions: Permissions::EDIT, parse: path },
    List { key: "show", permissions: Permissions::SHOW, parse: path },
    List { key: "delete", permissions: Permissions::DELETE, parse: path },
    List { key: "lose", permissions: Permissions::LOSE, parse: path },
    List { key: "bash", permissions: Permissions::BASH, parse: wildcard },
    List { key: "bash_regex", permissions: Permissions::BASH, parse: regex },
];

pub(super) fn keys() -> Vec<&'static str> {
    ["action", "reason"].into_iter().chain(LISTS.iter().map(|list| list.key)).collect()
}

/// One rule for each pattern, in written order.
pub(super) fn read(node: &Node, source: &Arc<Source>) -> Result<Vec<Rule>, Fault> {
    let table = Table::of(node, &keys())?;
    let action = table.required("action")?.action()?;
    let reason: Option<Arc<str>> = table.text("reason")?.map(Arc::from);
    let list_of = |key: &str| LISTS.iter().find(|list| list.key == key);
    let lists: Vec<_> = node.table()?.iter().filter_map(|it| Some((list_of(&it.key)?, &it.node))).collect();
    if lists.is_empty() {
        let keys: Vec<_> = LISTS.iter().map(|list| list.key).collect();
        return Err(Fault::new(&node.span, format!("the rule needs one of `{}`", keys.join("`, `"))));
    }
    let mut rules = Vec::new();
    for (list, patterns) in lists {
        for written in patterns.list()? {
            let pattern = list.pattern(written.text()?).map_err(|cause| Fault::new(&written.span, cause))?;
            let rule = Rule::new(list.permissions, pattern, action, source, &written.span);
            rules.push(Rule { reason: reason.clone(), ..rule });
        }
    }
    Ok(rules)
}

impl List {
    fn pattern(&self, text: &str) -> Result<Pattern, String> {
        if text.trim().is_empty() { Err("the pattern is empty".to_owned()) } else { (self.parse)(text) }
    }
}

fn wildcard(text: &str) -> Result<Pattern, String> {
    Ok(Pattern::wildcard(text))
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
