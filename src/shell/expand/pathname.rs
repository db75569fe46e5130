//! Globs, matched on disk.

use super::Fields;
use crate::effects::{Cause, Span};
use crate::fs::{self, AbsPath, Kind, Last, View};
use crate::limits::{self, Limit};
use crate::shell::Shell;
use crate::shell::state::{Options, State};
use crate::text::glob::{self, Glob, Syntax};
use crate::text::unknown::{self, NAME, PATH};

impl Shell<'_> {
    /// Adds the paths that match a pattern, or `text` if none does.
    pub(super) fn add_paths(
        &mut self,
        pattern: &str,
        text: String,
        span: &Span,
        state: &State,
        fields: &mut Fields,
    ) {
        let search = Search { view: self.disk.now(), from: &state.directory.real, options: state.options };
        let can_look =
            unknown::is_known(pattern) && (pattern.starts_with('/') || unknown::is_known(search.from));
        let found = if can_look { search.paths(pattern) } else { Err(Cause::Path) };
        let Ok(paths) = found else {
            if let Err(cause @ Cause::Limit(_)) = found {
                self.unresolved(cause);
            }
            fields.loosen();
            return fields.push(widened(pattern), span);
        };
        let is_doubtful = |path: &String| search.view.kind_from(search.from, path) == Kind::Unknown;
        let may_ignore = state.variables.own("GLOBIGNORE").is_some();
        if may_ignore || search.view.has_changes() && paths.iter().any(is_doubtful) {
            fields.loosen();
        }
        if paths.is_empty() && !state.options.nullglob {
            fields.push(text, span);
        }
        paths.into_iter().for_each(|path| fields.push(path, span));
    }
}

/// What any match of the pattern looks like.
fn widened(pattern: &str) -> String {
    let name = |name: &str| {
        let start = name.find(['*', '?', '[', '(']).filter(|_| glob::has_wildcards(name));
        let Some((start, end)) =
            start.zip(name.rfind(['*', '?', ']', ')'])).filter(|(start, end)| start <= end)
        else {
            return glob::unescape(name);
        };
        let mark = if name == "**" || name[start..end].contains(unknown::may_leave) { PATH } else { NAME };
        let before = name[..start].trim_end_matches(['+', '@', '!', '\\']);
        format!("{}{mark}{}", glob::unescape(before), glob::unescape(&name[end + 1..]))
    };
    pattern.split('/').map(name).collect::<Vec<_>>().join("/")
}

struct Search<'a> {
    view: View<'a>,
    from: &'a AbsPath,
    options: Options,
}

impl Search<'_> {
    fn paths(&self, pattern: &str) -> Result<Vec<String>, Cause> {
        // Each path so far is empty or ends in a slash, until the last name is added.
        let mut paths = vec![String::new()];
        let mut names = pattern.split('/').peekable();
        while let Some(name) = names.next() {
            let slash = if names.peek().is_some() { "/" } else { "" };
            let mut next = Vec::new();
            for path in &paths {
                if name == "**" && self.options.globstar {
                    next.extend(self.descendants(path, slash.is_empty())?);
                } else if glob::has_wildcards(name) {
                    next.extend(self.matches(path, name)?.iter().map(|found| [path, found, slash].concat()));
                } else if name != ".." || self.exists(path) {
                    next.push([path, &*glob::unescape(name), slash].concat());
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
        paths.retain(|path| !path.is_empty());
        paths.sort();
        paths.dedup();
        Ok(paths)
    }

    fn exists(&self, path: &str) -> bool {
        let wanted = |kind: Kind| {
            if path.ends_with('/') {
                matches!(kind, Kind::Directory | Kind::Unknown)
            } else {
                kind != Kind::Missing
            }
        };
        self.view.resolve(self.from, path, Last::Keep).iter().any(|real| wanted(self.view.kind(real)))
    }

    fn matches(&self, directory: &str, pattern: &str) -> Result<Vec<String>, Cause> {
        let glob = Glob::new(pattern, Syntax::Shell);
        let glob = if self.options.nocaseglob { glob.ignoring_case() } else { glob };
        let sees_dots = self.options.dotglob
            || pattern.trim_start_matches('\\').starts_with('.')
            || pattern.contains("(.")
            || pattern.contains("|.");
        let mut names = Vec::new();
        for real in self.view.resolve(self.from, directory, Last::Follow) {
            names.extend(self.view.names(&real)?);
        }
        names.retain(|name| (sees_dots || !name.starts_with('.')) && glob.may_match(name));
        Ok(names)
    }

    /// What `**` matches: the directory and those below it, and at the end of a pattern their files too.
    fn descendants(&self, directory: &str, is_last: bool) -> Result<Vec<String>, Cause> {
        let (mut found, mut pending) = (vec![directory.to_owned()], vec![directory.to_owned()]);
        while let Some(directory) = pending.pop() {
            for name in self.matches(&directory, "*")? {
                let path = fs::join(&directory, &name);
                let is = |kind: Kind| {
                    self.view
                        .resolve(self.from, &path, Last::Keep)
                        .iter()
                        .any(|real| self.view.kind(real) == kind)
                };
                let is_directory =
                    is(Kind::Directory) || is(Kind::Unknown) && path.matches('/').count() < limits::NESTING;
                pending.extend(is_directory.then(|| format!("{path}/")));
                // A link to a directory is matched, but not searched further.
                if is_last {
                    found.push(path);
                } else if is_directory
                    || !directory.is_empty() && is(Kind::Link) && directory.starts_with(['.', '/'])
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
