//! Claude Code's settings.

use std::borrow::Cow;
use std::fs;
use std::path::{self, Path, PathBuf};
use std::sync::Arc;

use super::tree::{self, Fault, Node};
use super::{Discovery, Format, Origin, Policies, build, json};
use crate::fs::AbsPath;
use crate::policy::pattern::{Anchor, Pattern, PatternKind};
use crate::policy::rule::{Layer, Permissions, Rule, Source};
use crate::{Decision, Error};

/// Deny beats ask beats allow wherever they are written, so the last match wins in this order.
const LISTS: [(&str, Decision); 3] =
    [("allow", Decision::Allow), ("ask", Decision::Ask), ("deny", Decision::Deny)];
const TOOLS: [&str; 3] = ["Bash", "Read", "Edit"];
/// Each tool, and the names that people invent for it.
const INVENTED: [(&str, &[&str]); 3] = [
    ("Bash", &["Shell", "Exec", "Execute", "Run", "Command", "Terminal", "Sh"]),
    ("Read", &["View", "Open", "FileRead"]),
    ("Edit", &["Delete", "Remove", "Move", "Rename", "Copy", "Create", "Update", "FileWrite", "FileEdit"]),
];

/// The host takes the union of its files, in which the strictest rule wins: a layer for each does the same.
pub(super) fn add_host(policies: &mut Policies, discovery: &Discovery) -> Result<(), Error> {
    for file in files(discovery) {
        let Some(source) = Source::read_if_present(&file)? else { continue };
        let anchors = Anchors::new(&file, Some(discovery));
        let mut reader = Reader { policies, source: &source, origin: Origin::Host, anchors };
        reader.add(&json::parse(&source.text).map_err(|fault| source.error(fault))?)?;
        policies.files.push((Origin::Host, file));
    }
    Ok(())
}

pub(super) fn add_file(
    policies: &mut Policies,
    source: &Arc<Source>,
    root: &Node,
    discovery: Option<&Discovery>,
) -> Result<(), Error> {
    let anchors = Anchors::new(&source.file, discovery);
    Reader { policies, source, origin: Origin::Named, anchors }.add(root)
}

fn files(discovery: &Discovery) -> Vec<PathBuf> {
    let managed = discovery.managed("ClaudeCode", "claude-code");
    let drop_ins = fs::read_dir(managed.join("managed-settings.d")).into_iter().flatten().flatten();
    let mut files: Vec<_> = drop_ins.map(|entry| entry.path()).collect();
    files.retain(|file| file.extension().is_some_and(|extension| extension == "json"));
    files.push(managed.join("managed-settings.json"));
    files.extend(user_directory(discovery).map(|directory| directory.join("settings.json")));
    files.push(discovery.start.join(".claude/settings.json"));
    files.extend([discovery.start, discovery.workspace].map(|root| root.join(".claude/settings.local.json")));
    files.sort();
    files.dedup();
    files
}

fn user_directory(discovery: &Discovery) -> Option<PathBuf> {
    discovery.directory("CLAUDE_CONFIG_DIR").or_else(|| Some(discovery.home()?.join(".claude")))
}

/// What the patterns of one settings file start from.
struct Anchors {
    /// For `/path`: the user's settings directory for the user's rules, else the project.
    settings: Anchor,
    /// For `path` and `./path`.
    start: Anchor,
}

impl Anchors {
    fn new(file: &Path, discovery: Option<&Discovery>) -> Self {
        let anchor = |directory: &Path| {
            let is_workspace = discovery.is_some_and(|discovery| discovery.workspace == directory);
            let directory = directory.to_str().filter(|_| !is_workspace).and_then(AbsPath::new);
            directory.map_or(Anchor::Workspace, Anchor::Directory)
        };
        let start = discovery.map_or(Anchor::Workspace, |discovery| anchor(discovery.start));
        // Only the command line may ask the process where a relative name starts.
        let file = discovery.and_then(|_| path::absolute(file).ok()).unwrap_or_else(|| file.to_owned());
        let settings = match file.parent() {
            Some(directory) if discovery.and_then(user_directory).as_deref() == Some(directory) => {
                Some(directory)
            }
            Some(directory) if directory.ends_with(".claude") => directory.parent(),
            _ => None,
        };
        Self { settings: settings.map_or_else(|| start.clone(), anchor), start }
    }
}

struct Reader<'a> {
    policies: &'a mut Policies,
    source: &'a Arc<Source>,
    origin: Origin,
    anchors: Anchors,
}

impl Reader<'_> {
    fn add(&mut self, root: &Node) -> Result<(), Error> {
        let layer = self.layer(root).map_err(|fault| self.source.error(fault))?;
        self.policies.add_layer(layer, self.origin, Format::Claude)
    }

    fn layer(&mut self, root: &Node) -> Result<Layer, Fault> {
        root.table()?;
        root.all("permissions").try_for_each(|block| self.check_keys(block))?;
        let mut layer = Layer::default();
        for (key, action) in LISTS {
            let start = layer.rules.len();
            for list in root.all("permissions").flat_map(|block| block.all(key)) {
                for node in list.list()? {
                    layer.rules.extend(self.rule(node, action)?);
                }
            }
            // A `!pattern` lifts only the relative patterns before it, so the anchored ones go last.
            if layer.rules[start..].iter().any(|rule| rule.action != action) {
                layer.rules[start..].sort_by_key(|rule| !is_relative(rule.pattern()));
            }
        }
        Ok(layer)
    }

    fn check_keys(&mut self, block: &Node) -> Result<(), Fault> {
        for entry in block.table()? {
            let fix = match tree::misspelt(&entry.key, &["allow", "ask", "deny", "bash", "read", "edit"]) {
                Some("bash" | "read" | "edit") => "for OpenCode's rules, call the block `permission`".into(),
                Some(meant) if meant != entry.key => format!("did you mean `{meant}`?"),
                _ => continue,
            };
            let cause = format!("Claude Code ignores the key `{}`", entry.key);
            self.policies.note_slip(self.source, &entry.span, self.origin, cause, fix)?;
        }
        Ok(())
    }

    fn rule(&mut self, node: &Node, mut action: Decision) -> Result<Option<Rule>, Fault> {
        let written = node.text()?;
        let Some((tool, specifier)) = split(written.trim()) else {
            let (cause, fix) = (format!("`{written}` is malformed"), "write `Tool(pattern)`".to_owned());
            // The host saves approvals by itself, and to lose one of those only prompts again.
            if action > Decision::Allow {
                return Err(Fault::new(&node.span, format!("{cause}; {fix}")));
            }
            self.policies.note_unused(self.source, &node.span, cause, fix);
            return Ok(None);
        };
        let mut permissions = build::permissions(tool, TOOLS);
        // The host takes no wildcard for the tool of an allow.
        if permissions == Permissions::default() || action == Decision::Allow && !TOOLS.contains(&tool) {
            return self.other_tool(node, tool, specifier).map(|()| None);
        }
        let pattern = match specifier {
            None => Pattern { written: written.to_owned(), ..Pattern::wildcard("*") },
            Some(text) if permissions.bash => Pattern::new(written, command(&unescape(text)), false),
            Some(text) => {
                let (text, stops) = (unescape(text), action > Decision::Allow);
                permissions.edit |= action == Decision::Deny;
                let pattern = Pattern::new(written, self.path(text.trim_start_matches('!'), stops), stops);
                match text.starts_with('!') {
                    true if stops => action = Decision::Allow,
                    true => return Ok(None),
                    false => {}
                }
                pattern
            }
        };
        Ok(Some(Rule::new(permissions, pattern, action, self.source, &node.span)))
    }

    /// Rules for other tools are the host's own business, unless they were meant for files or commands.
    fn other_tool(&mut self, node: &Node, tool: &str, specifier: Option<&str>) -> Result<(), Fault> {
        let consulted = match tool {
            "Write" | "MultiEdit" | "NotebookEdit" => Some("Edit"),
            "Glob" => Some("Read"),
            _ => None,
        };
        if let Some((consulted, path)) = consulted.zip(specifier) {
            let cause = format!("Claude Code never consults a path rule for `{tool}`");
            self.policies.note_unused(self.source, &node.span, cause, format!("write `{consulted}({path})`"));
        } else if let Some((meant, _)) = INVENTED.iter().find(|(_, names)| names.contains(&tool)) {
            let fix = format!("write `{meant}({})`", specifier.unwrap_or("*"));
            self.policies.note_unused(
                self.source,
                &node.span,
                format!("Claude Code has no tool `{tool}`"),
                fix,
            );
        } else if let Some(meant) = tree::misspelt(tool, &TOOLS) {
            let (cause, fix) =
                (format!("Claude Code has no tool `{tool}`"), format!("did you mean `{meant}`?"));
            self.policies.note_slip(self.source, &node.span, self.origin, cause, fix)?;
        }
        Ok(())
    }

    fn path(&self, text: &str, stops: bool) -> PatternKind {
        let (anchor, glob) = match text.split_once('/').unwrap_or((text, "")) {
            ("", rest) if rest.starts_with('/') => (Anchor::Directory(AbsPath::root()), rest),
            ("", rest) => (self.anchors.settings.clone(), rest),
            ("~", rest) => (Anchor::Home, rest),
            (".", rest) => (self.anchors.start.clone(), rest),
            _ => (self.anchors.start.clone(), text),
        };
        let name = glob.strip_suffix("/**").filter(|_| stops).unwrap_or(glob).trim_end_matches('/');
        if !text.starts_with(['/', '~']) && !name.contains('/') && !matches!(name, "" | "**" | "..") {
            return build::path(anchor, &format!("**/{glob}"));
        }
        build::path(anchor, glob)
    }
}

/// `Tool` or `Tool(specifier)`. A specifier that is empty or `*` is as good as none.
fn split(rule: &str) -> Option<(&str, Option<&str>)> {
    let Some((tool, rest)) = rule.split_once('(') else {
        return (!rule.contains([')', ' '])).then_some((rule, None));
    };
    let specifier = rest.strip_suffix(')').filter(|_| !tool.is_empty())?;
    Some((tool, Some(specifier).filter(|specifier| !matches!(*specifier, "" | "*"))))
}

fn is_relative(rule: &str) -> bool {
    matches!(split(rule), Some(("Read" | "Edit", Some(path))) if !path.starts_with(['/', '~']))
}

/// The host saves parentheses and backslashes in a specifier behind a backslash.
fn unescape(specifier: &str) -> Cow<'_, str> {
    if !specifier.contains('\\') {
        return Cow::Borrowed(specifier);
    }
    Cow::Owned(specifier.replace(r"\(", "(").replace(r"\)", ")").replace(r"\\", r"\"))
}

fn command(text: &str) -> PatternKind {
    let text = text.strip_suffix(":*").map_or_else(|| text.to_owned(), |prefix| [prefix, " *"].concat());
    let optional_tail = text.ends_with(" *") && text.matches('*').count() == 1 + text.matches(r"\*").count();
    if !text.contains('?') && !text.contains(r"\*") {
        return PatternKind::Wildcard { text, optional_tail };
    }
    // Here `?` and `\*` stand for themselves, which a wildcard cannot say.
    let (body, tail) = if optional_tail { (&text[..text.len() - 2], "( .*)?") } else { (&*text, "") };
    let stars = |part: &str| part.split('*').map(regex_syntax::escape).collect::<Vec<_>>().join(".*");
    let body = body.split(r"\*").map(stars).collect::<Vec<_>>().join(r"\*");
    PatternKind::Regex(format!("(?s)^{body}{tail}$"))
}
