//! The patterns of rules. None is compiled before a request needs it.

mod command;

use std::borrow::Cow;
use std::ops::Range;
use std::sync::OnceLock;

use ::regex::Regex;

pub(crate) use self::command::Vocabulary;
use super::options::OptionSet;
use crate::alias::{Roots, Spelling};
use crate::fs::AbsPath;
use crate::text::glob::{self, Glob, Syntax};
use crate::text::{Text, TextBuf, text};

#[derive(Debug)]
pub(crate) struct Pattern {
    /// For messages.
    pub written: String,
    pub kind: PatternKind,
    /// Holds in any letter case, on every file system.
    pub ignores_case: bool,
    /// Matches only paths in the workspace, and says nothing of where a link there leads.
    pub is_confined: bool,
    /// A part of its text that every match holds, unless it is a regular expression.
    pub(super) literal: Range<usize>,
    pub(super) compiled: OnceLock<Box<Compiled>>,
    pub(super) usual: OnceLock<Option<Box<Self>>>,
}

#[derive(Debug, Default)]
pub(super) struct Compiled {
    /// As it is, and in any letter case.
    globs: [OnceLock<Glob>; 2],
    regex: OnceLock<Option<Regex>>,
    options: OnceLock<Option<OptionSet>>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum PatternKind {
    /// `*` and `?` on a whole command or path. A leading `~` or `$HOME` is the home directory.
    Wildcard {
        text: String,
        /// A final ` *` also matches nothing.
        optional_tail: bool,
    },
    /// A regular expression of valid syntax, searched for in a command.
    Regex(String),
    /// A gitignore glob below an anchor, without a leading slash. It covers all that lies below what
    /// it matches, and a final slash restricts it to directories. Empty, it is the anchor itself.
    Path { anchor: Anchor, glob: String },
    /// OpenCode's `external_directory`: a wildcard on `DIRECTORY/*`, for paths outside the workspace.
    External(String),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Anchor {
    /// At any depth, inside the workspace or outside it.
    Anywhere,
    Workspace,
    Home,
    Directory(AbsPath),
}

/// How a pattern is held against a text.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Test {
    /// It is enough that some value of the text's unknown parts matches.
    pub may: bool,
    pub ignores_case: bool,
}

impl Pattern {
    pub fn new(written: impl Into<String>, kind: PatternKind, ignores_case: bool) -> Self {
        let (written, compiled, usual) = (written.into(), OnceLock::new(), OnceLock::new());
        let pattern =
            Self { written, kind, ignores_case, is_confined: false, literal: 0..0, compiled, usual };
        Self { literal: longest_literal(pattern.text()), ..pattern }
    }

    pub fn wildcard(text: &str) -> Self {
        Self::new(text, PatternKind::Wildcard { text: text.to_owned(), optional_tail: true }, false)
    }

    /// The pattern without its anchor.
    pub fn text(&self) -> &str {
        match &self.kind {
            PatternKind::Wildcard { text, .. } | PatternKind::Regex(text) | PatternKind::External(text) => {
                text
            }
            PatternKind::Path { glob, .. } => glob,
        }
    }

    /// A text that every matching path holds.
    pub fn literal(&self) -> &str {
        &self.text()[self.literal.clone()]
    }

    pub fn is_blanket(&self) -> bool {
        let is_anchored =
            matches!(&self.kind, PatternKind::Path { anchor, .. } if *anchor != Anchor::Anywhere);
        !is_anchored && !self.text().is_empty() && self.text().bytes().all(|byte| byte == b'*')
    }

    /// Whether it is a directory with all below it, such as `./` or `~/`.
    pub fn is_whole_anchor(&self) -> bool {
        matches!(&self.kind, PatternKind::Path { glob, .. } if glob.is_empty())
    }

    pub fn matches_path(&self, spelling: &Spelling, test: Test) -> bool {
        let location = &spelling.location;
        let text = match &self.kind {
            PatternKind::Regex(_) => None,
            _ if self.is_confined && location.in_workspace.is_none() => None,
            PatternKind::External(_) if location.in_workspace.is_some() => None,
            PatternKind::Wildcard { text, .. } | PatternKind::External(text)
                if below_home(text).is_some() =>
            {
                location.in_home.filter(|_| !spelling.is_relative)
            }
            PatternKind::Wildcard { .. } | PatternKind::External(_) => Some(spelling.bare()),
            PatternKind::Path { anchor: Anchor::Anywhere, .. } => {
                location.in_workspace.or(location.absolute.strip_prefix('/'))
            }
            PatternKind::Path { anchor: Anchor::Workspace, .. } => location.in_workspace,
            PatternKind::Path { anchor: Anchor::Home, .. } => location.in_home,
            PatternKind::Path { anchor: Anchor::Directory(directory), .. } => {
                directory.leads_in_any_case_to(location.absolute, self.ignores_case || test.ignores_case)
            }
        };
        let Some(text) = text else { return false };
        if matches!(self.kind, PatternKind::External(_)) {
            let directory = if location.is_directory { text } else { text.split_after_last('/').0 };
            return self.holds(&directory.join_path("*"), test);
        }
        self.holds(text, test)
            || location.is_directory && !text.is_surely_empty() && self.holds(&text!("{text}/"), test)
    }

    /// The absolute text that every matching path starts with; `None` if they can be anywhere.
    pub fn start(&self, roots: &Roots) -> Option<TextBuf> {
        let (workspace, home) = (roots.workspace[0], roots.home.map(|[home, _]| home));
        let (from, text) = match &self.kind {
            _ if self.is_confined => return None,
            PatternKind::Regex(_) | PatternKind::Path { anchor: Anchor::Anywhere, .. } => return None,
            PatternKind::Wildcard { text, .. } | PatternKind::External(text) => match below_home(text) {
                Some(rest) => (home?, rest),
                None if text.starts_with(['*', '?']) => return None,
                None => (workspace, text.as_str()),
            },
            PatternKind::Path { anchor: Anchor::Workspace, glob } => (workspace, glob.as_str()),
            PatternKind::Path { anchor: Anchor::Home, glob } => (home?, glob.as_str()),
            PatternKind::Path { anchor: Anchor::Directory(directory), glob } => (directory, glob.as_str()),
        };
        let is_glob = matches!(self.kind, PatternKind::Path { .. });
        let end = text.find(|c| matches!(c, '*' | '?') || is_glob && c == '[');
        let literal = &text[..end.unwrap_or(text.len())];
        let literal = if is_glob && literal.contains('\\') {
            glob::unescape(literal).into()
        } else {
            Cow::from(literal)
        };
        let start = from.with_slash().join_path(&*literal);
        Some(if start.ends_with('/') || end.is_some() { start } else { start + "/" })
    }

    fn compiled(&self) -> &Compiled {
        self.compiled.get_or_init(Box::default)
    }

    fn holds(&self, text: &Text, test: Test) -> bool {
        let folds = self.ignores_case || test.ignores_case;
        let is_exact = !folds && (!test.may || text.is_known());
        if is_exact && !text.contains(self.literal()) {
            return false;
        }
        let glob = self.compiled().globs[usize::from(folds)]
            .get_or_init(|| if folds { self.glob().ignoring_case() } else { self.glob() });
        if test.may { glob.may_match(text.coded()) } else { glob.matches(text.coded()) }
    }

    fn glob(&self) -> Glob {
        match &self.kind {
            PatternKind::Path { glob, .. } if glob.is_empty() => Glob::new("*", Syntax::Wildcard),
            PatternKind::Path { anchor, glob } => {
                let depth = if *anchor == Anchor::Anywhere { "**/" } else { "" };
                let whole = Glob::new(&format!("{depth}{glob}"), Syntax::Path);
                if glob.ends_with('/') { whole.followed_by_anything() } else { whole.or_followed_by('/') }
            }
            PatternKind::Wildcard { text, optional_tail: false } if text.ends_with(" *") => {
                Glob::new(&format!("{}*", below_home(text).unwrap_or(text)), Syntax::Wildcard)
            }
            _ => Glob::new(below_home(self.text()).unwrap_or(self.text()), Syntax::Wildcard),
        }
    }
}

/// The longest run of characters that stand for themselves, and cannot be left out, in any glob syntax.
fn longest_literal(text: &str) -> Range<usize> {
    let rest = below_home(text).unwrap_or(text);
    let (mut longest, mut at) = (0..0, text.len() - rest.len());
    let is_special =
        |byte: &u8| !matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'A'..=b'Z' | b'.' | b'_' | b'-');
    for run in rest.as_bytes().split(is_special) {
        if run.len() > longest.len() {
            longest = at..at + run.len();
        }
        at += run.len() + 1;
        if text.as_bytes().get(at - 1) == Some(&b'[') {
            break;
        }
    }
    longest
}

/// What follows a leading `~/` or `$HOME/`.
fn below_home(text: &str) -> Option<&str> {
    let rest = text.strip_prefix('~').or_else(|| text.strip_prefix("$HOME"))?;
    rest.strip_prefix('/').or(rest.is_empty().then_some(rest))
}

#[cfg(test)]
mod tests {
    use super::longest_literal;

    #[test]
    fn the_literal_is_one_that_every_match_holds() {
        let cases = [
            ("git status *", "status"),
            ("**/a/*.pem", ".pem"),
            ("$HOME/a", "a"),
            ("id[abcdef]x", "id"),
            ("é\\*clé", "cl"),
            ("*", ""),
        ];
        for (pattern, literal) in cases {
            assert_eq!(&pattern[longest_literal(pattern)], literal);
        }
    }
}
