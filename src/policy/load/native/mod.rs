//! `shellscope.toml`. It is strict: whatever it does not know is an error, and so is free for a later release.

mod log;
mod rules;
mod test;

use std::path::Path;
use std::sync::Arc;

pub use self::log::Log;
use self::log::WrittenLog;
pub use self::test::PolicyTest;
use super::toml;
use super::tree::{Fault, Node, TableEntry, Value};
use crate::Error;
use crate::effects::Span;
use crate::fs::AbsPath;
use crate::policy::guards::{self, Guard};
use crate::policy::layer::Layer;
use crate::policy::pattern::{Anchor, Pattern, PatternKind};
use crate::policy::rule::{Permissions, Rule, Source};
use crate::policy::settings::Level;

const VERSION: u64 = 1;

const SETTINGS: &[&str] =
    &["default", "unresolved", "recursive", "guards", "approve", "undo", "mode", "version"];
const TABLES: &[&str] = &["rule", "test", "log"];
const LEVELS: [(&str, Option<Level>); 4] = [
    ("off", None),
    ("read", Some(Level::Read)),
    ("write", Some(Level::Write)),
    ("project", Some(Level::Project)),
];

/// A value that does not count in every file, and the span of its key.
pub(super) type Placed<T> = Option<(T, Span)>;

/// What a file says. How much of that counts depends on whose file it is.
#[derive(Default)]
pub(super) struct NativeFile {
    pub layer: Layer,
    pub guards: Option<Vec<Guard>>,
    pub tests: Vec<PolicyTest>,
    pub approve: Placed<Option<Level>>,
    pub undo: Placed<bool>,
    pub observes: Placed<bool>,
    pub log: Placed<WrittenLog>,
}

pub(super) fn read(source: &Arc<Source>) -> Result<NativeFile, Error> {
    let file = toml::parse(&source.text).and_then(|entries| NativeFile::of(&entries, source));
    file.map_err(|fault| source.error(fault))
}

impl NativeFile {
    fn of(entries: &[TableEntry], source: &Arc<Source>) -> Result<Self, Fault> {
        // A newer file may have keys that this release does not know, so its version comes first.
        entries.iter().filter(|entry| entry.key == "version").try_for_each(|entry| version(&entry.node))?;
        let mut file = Self::default();
        entries.iter().try_for_each(|entry| file.set(entry, source))?;
        Ok(file)
    }

    fn set(
        &mut self,
        TableEntry { key, span, node }: &TableEntry,
        source: &Arc<Source>,
    ) -> Result<(), Fault> {
        let refuse = |cause: String| Err(Fault::new(span, cause));
        match (&**key, &node.value) {
            ("version", _) => {}
            ("default", _) => {
                let pattern = Pattern { written: "default".to_owned(), ..Pattern::wildcard("*") };
                self.layer.default =
                    Some(Rule::new(Permissions::ALL, pattern, node.action()?, source, &node.span));
            }
            ("unresolved", _) => self.layer.unresolved = node.action()?,
            ("recursive", _) => self.layer.recursive = node.action()?,
            ("guards", _) => {
                let guards = node.list()?.iter().map(|name| name.choice("guard", guards::NAMES));
                self.guards = Some(guards.collect::<Result<_, _>>()?);
            }
            ("approve", _) => self.approve = Some((node.choice("level", LEVELS)?, span.clone())),
            ("undo", _) => self.undo = Some((node.flag()?, span.clone())),
            ("mode", _) => {
                self.observes =
                    Some((node.choice("mode", [("enforce", false), ("observe", true)])?, span.clone()));
            }
            ("rule" | "test", Value::Table(_)) => {
                return refuse(format!("write `[[{key}]]`, in double brackets"));
            }
            ("log", Value::List(_)) => return refuse("write `[log]`, in single brackets".to_owned()),
            ("rule", _) => {
                for rule in node.list()? {
                    self.layer.rules.extend(rules::read(rule, source)?);
                }
            }
            ("test", _) => {
                self.tests = node
                    .list()?
                    .iter()
                    .map(|test| PolicyTest::read(test, source))
                    .collect::<Result<_, _>>()?;
            }
            ("log", _) => self.log = Some((WrittenLog::read(node)?, span.clone())),
            (key, _) if rules::keys().contains(&key) => {
                return refuse(format!("`{key}` belongs under a `[[rule]]` header"));
            }
            (key, _) if source.text[..span.start].trim_end_matches(' ').ends_with('[') => {
                return Err(Fault::unknown(span, "table", key, TABLES));
            }
            (key, _) => return Err(Fault::unknown(span, "key", key, &[SETTINGS, TABLES].concat())),
        }
        Ok(())
    }

    /// Makes its relative paths start from its own directory, where that is not the workspace.
    pub fn move_to(&mut self, directory: &Path) -> Result<(), Error> {
        let anchor = directory.to_str().and_then(AbsPath::new);
        let anchor = anchor.ok_or_else(|| Error::new("the name is not UTF-8").in_file(directory, None))?;
        for rule in &mut self.layer.rules {
            if let PatternKind::Path { anchor: Anchor::Workspace, glob } = &rule.pattern.kind {
                let kind =
                    PatternKind::Path { anchor: Anchor::Directory(anchor.clone()), glob: glob.clone() };
                rule.pattern = Arc::new(Pattern::new(rule.pattern(), kind, false));
            }
        }
        self.tests.iter_mut().for_each(|test| test.directory = Some(directory.to_owned()));
        Ok(())
    }
}

/// A table below a header, all of whose keys are known.
struct Table<'a>(&'a Node<'a>);

impl<'a> Table<'a> {
    fn of(node: &'a Node<'a>, keys: &[&str]) -> Result<Self, Fault> {
        match node.table()?.iter().find(|entry| !keys.contains(&&*entry.key)) {
            None => Ok(Self(node)),
            Some(TableEntry { key, span, .. }) if SETTINGS.contains(&&**key) => {
                Err(Fault::new(span, format!("`{key}` belongs at the top of the file, above every header")))
            }
            Some(TableEntry { key, span, .. }) => Err(Fault::unknown(span, "key", key, keys)),
        }
    }

    fn required(&self, key: &'a str) -> Result<&'a Node<'a>, Fault> {
        self.0.get(key).ok_or_else(|| Fault::new(&self.0.span, format!("`{key}` is missing from this table")))
    }

    fn text(&self, key: &'a str) -> Result<Option<&'a str>, Fault> {
        self.0.get(key).map(Node::text).transpose()
    }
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
