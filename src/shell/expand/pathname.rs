//! Globs, matched on disk.

use super::{Expander, Fields};
use crate::effects::{Cause, Span};
use crate::fs::{AbsPath, Kind, Last, View};
use crate::limits::{self, Limit};
use crate::shell::options::Options;
use crate::text::glob::{self, Glob, Syntax};
use crate::text::{Text, TextBuf, text};

impl Expander<'_, '_> {
    /// Adds the paths that match a pattern, or `text` if none does.
    pub(super) fn add_paths(&mut self, pattern: &Text, text: TextBuf, span: &Span, fields: &mut Fields) {
        // Setting this drops some matches, and lets hidden names in.
        let may_ignore = self.state.variables.own("GLOBIGNORE").is_some() && !self.state.is_zsh();
        let search = Globber {
            view: self.shell.disk.now(),
            from: &self.state.directory.real,
            options: Options { dotglob: self.state.options.dotglob || may_ignore, ..self.state.options },
            may_count_bytes: !self.knows_characters(),
        };
        let known = pattern.known().filter(|it| it.starts_with('/') || search.from.text().is_known());
        self.shell.disk.start_walk();
        let found = known.map_or(Err(Cause::Path), |pattern| search.paths(pattern));
        let options = search.options;
        let is_doubtful = |path: &TextBuf| search.view.kind_from(search.from, path) == Kind::Unknown;
        let has_doubts = search.view.has_changes() && found.iter().flatten().any(is_doubtful);
        let (start, _) = pattern.split_before(['*', '?', '[', '(']);
        let matched = found.iter().flatten().map(|path| path.split_after_last('/').0.to_owned());
        let mut folders: Vec<_> = matched.chain([start.split_after_last('/').0.unescaped()]).collect();
        folders.extend(found.is_err().then(|| widened(pattern)));
        folders.dedup();
        for folder in folders.iter().filter(|folder| !folder.is_surely_empty()) {
            self.shell.note_peek(folder, self.state);
        }
        let Ok(mut paths) = found else {
            if let Err(cause @ Cause::Limit(_)) = found {
                self.shell.unresolved(cause);
            }
            fields.loosen();
            return fields.push(widened(pattern), span);
        };
        if may_ignore || has_doubts {
            fields.loosen();
        }
        if may_ignore && self.shell.choices.either("ignored") == Some(false) {
            paths.clear();
        }
        if paths.is_empty() && !options.nullglob {
            fields.push(text, span);
        }
        if paths.is_empty() && options.failglob {
            self.may_discard();
        }
        self.shell.net.settled += usize::from(paths.is_empty());
        self.shell.budget.charge(paths.len() / 8);
        paths.into_iter().for_each(|path| fields.push(path, span));
    }
}

/// What any match of the pattern looks like.
fn widened(pattern: &Text) -> TextBuf {
    let name = |name: &Text| {
        let start = name.split_once(['*', '?', '[', '(']).filter(|_| name.has_wildcards());
        let Some(((before, _), (_, after))) = start.zip(name.rsplit_once(['*', '?', ']', ')'])) else {
            return name.unescaped();
        };
        let Some(middle) = name.strip_prefix(before).and_then(|rest| rest.strip_suffix(after)) else {
            return name.unescaped();
        };
        let hole = if name == "**" || middle.may_leave() { Text::PATH } else { Text::NAME };
        before.trim_end_matches(['+', '@', '!', '\\']).unescaped() + hole + after.unescaped()
    };
    TextBuf::join(pattern.split('/').map(name), "/")
}

struct Globber<'a> {
    view: View<'a>,
    from: &'a AbsPath,
    options: Options,
    /// The locale may be one in which `?` matches a byte.
    may_count_bytes: bool,
}

impl Globber<'_> {
    fn paths(&self, pattern: &str) -> Result<Vec<TextBuf>, Cause> {
        // Each path so far is empty or ends in a slash, until the last name is added.
        let mut paths = vec![TextBuf::default()];
        let mut names = pattern.split('/').peekable();
        while let Some(name) = names.next() {
            let slash = if names.peek().is_some() { "/" } else { "" };
            let mut next = Vec::new();
            for path in &paths {
                if name == "**" && self.options.globstar {
                    next.extend(self.descendants(path, slash.is_empty())?);
                } else if glob::has_wildcards(name) {
                    next.extend(self.matches(path, name)?.iter().map(|found| text!("{path}{found}{slash}")));
                } else if name != ".." || self.exists(path) {
                    next.push(text!("{path}{}{slash}", glob::unescape(name)));
                }
                if next.len() > limits::EXPANSION {
                    return Err(Cause::Limit(Limit::Expansion));
                }
            }
            paths = next;
        }
        if !glob::has_wildcards(pattern.rsplit('/').next().unwrap_or_default()) {
            self.view.disk.spend(paths.len())?;
            paths.retain(|path| self.exists(path));
        }
        paths.retain(|path| !path.is_surely_empty());
        paths.sort();
        paths.dedup();
        Ok(paths)
    }

    fn exists(&self, path: &Text) -> bool {
        let wanted = |kind: Kind| {
            if path.ends_with('/') {
                matches!(kind, Kind::Directory | Kind::Unknown)
            } else {
                kind != Kind::Missing
            }
        };
        let reals = self.view.resolve(self.from, path, Last::Keep);
        let exists = reals.iter().any(|real| wanted(self.view.kind(real)));
        reals.iter().filter(|_| !exists).for_each(|real| self.view.disk.watch(real));
        exists
    }

    fn matches(&self, directory: &Text, pattern: &str) -> Result<Vec<TextBuf>, Cause> {
        let glob = Glob::new(pattern, Syntax::Shell);
        let glob = if self.options.nocaseglob { glob.ignoring_case() } else { glob };
        let sees_dots = self.options.dotglob
            || pattern.trim_start_matches('\\').starts_with('.')
            || pattern.contains("(.")
            || pattern.contains("|.");
        let mut names = Vec::new();
        for real in self.view.resolve(self.from, directory, Last::Follow) {
            self.view.disk.watch(&real);
            names.extend(self.view.names(&real)?);
        }
        let in_bytes = |name: &Text| {
            self.may_count_bytes
                && name.has_wide_characters()
                && name.as_single_bytes().fits(&Text::new(pattern).as_single_bytes(), false) != Some(false)
        };
        names.retain(|name| {
            (sees_dots || !name.starts_with('.')) && (glob.may_match(name.coded()) || in_bytes(name))
        });
        Ok(names)
    }

    /// What `**` matches: the directory and those below it, and at the end of a pattern their files too.
    fn descendants(&self, directory: &Text, is_last: bool) -> Result<Vec<TextBuf>, Cause> {
        let (mut found, mut pending) = (vec![directory.to_owned()], vec![directory.to_owned()]);
        while let Some(directory) = pending.pop() {
            for name in self.matches(&directory, "*")? {
                let path = directory.join_path(&name);
                let is = |kind: Kind| {
                    self.view
                        .resolve(self.from, &path, Last::Keep)
                        .iter()
                        .any(|real| self.view.kind(real) == kind)
                };
                let is_directory = is(Kind::Directory)
                    || is(Kind::Unknown) && path.starts_before('/').count() < limits::NESTING;
                pending.extend(is_directory.then(|| text!("{path}/")));
                // A link to a directory is matched, but not searched further.
                if is_last {
                    found.push(path);
                } else if is_directory
                    || !self.options.dialect.is_zsh() && is(Kind::Link) && directory.starts_with(['.', '/'])
                {
                    found.push(path + "/");
                }
            }
            if found.len() > limits::EXPANSION {
                return Err(Cause::Limit(Limit::Expansion));
            }
        }
        Ok(found)
    }
}
