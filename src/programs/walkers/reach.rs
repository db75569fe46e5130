//! What the recursive programs have in common.

use crate::fs::git::is_generated_folder;
use crate::fs::walk::{Admit, Descent, Listing, Visit, WalkEntry};
use crate::fs::{Change, Kind, Last};
use crate::programs::line::Argument;
use crate::programs::{Reach, Reading, Role};
use crate::text::glob;
use crate::text::{Text, TextBuf};

/// Removals that are recorded one by one. Past this, anything below the root may be gone.
const REMOVALS: usize = 256;

/// A path that a program starts from, and the word that names it.
#[derive(Debug, Clone, Copy)]
pub(in crate::programs) struct Start<'a> {
    pub path: &'a Text,
    pub word: Option<usize>,
}

impl<'a> Start<'a> {
    pub fn implied(path: &'a (impl AsRef<Text> + ?Sized)) -> Self {
        Self { path: path.as_ref(), word: None }
    }

    /// The empty path, which stands for the directory itself in a listing, as a path to open.
    pub fn openable(self) -> &'a Text {
        if self.path.is_surely_empty() { Text::new(".") } else { self.path }
    }
}

impl<'a> From<Argument<'a>> for Start<'a> {
    fn from(argument: Argument<'a>) -> Self {
        Self { path: argument.text, word: Some(argument.word) }
    }
}

/// The operands as starts, or else the default.
pub(in crate::programs) fn starts_or<'a>(
    operands: impl IntoIterator<Item = Argument<'a>>,
    default: &'a str,
) -> Vec<Start<'a>> {
    let mut operands = operands.into_iter().peekable();
    let default = operands.peek().is_none().then_some(Start::implied(default));
    operands.filter(|operand| !operand.text.is_surely_empty()).map(Start::from).chain(default).collect()
}

/// A filter for programs that use what files hold, and leave alone the links that they do not follow.
pub(in crate::programs) fn contents(entry: &WalkEntry) -> Admit {
    Admit::take(!matches!(entry.kind, Kind::Link | Kind::Directory))
}

/// A filter that goes no deeper than `depth`.
pub(in crate::programs) fn down_to(depth: usize) -> impl Fn(&WalkEntry) -> Admit {
    move |entry| Admit { take: entry.depth <= depth, enter: entry.depth < depth }
}

/// A name as a pattern for just that name, quoted for the shell.
pub(in crate::programs) fn quoted_pattern(before: &str, name: &str, after: &str) -> String {
    let literal = if name.contains(['*', '?', '[', '\\']) { glob::escape(name) } else { name.to_owned() };
    let pattern = format!("{before}{}{after}", Text::new(&literal).filled_with("*"));
    let quoted = shell_words::quote(&pattern);
    // An interactive shell would expand a bare `!`.
    if quoted.starts_with('!') { format!("'{quoted}'") } else { quoted.into_owned() }
}

/// The `--exclude` option that keeps most programs from an entry.
pub(in crate::programs) fn exclude(entry: &WalkEntry) -> String {
    format!("--exclude={}", quoted_pattern("", entry.name().coded(), ""))
}

impl Reading<'_> {
    /// The last value of an option, if it is a number.
    pub(in crate::programs) fn count(&self, name: &str) -> Option<usize> {
        self.value(name)?.text.parse()
    }

    pub(in crate::programs) fn listing(&self, root: &Text, descent: Descent) -> Option<Listing> {
        let directory = self.directory();
        let is_known = root.is_known() && directory.is_known();
        is_known.then(|| Listing { directory, root: root.to_owned(), descent })
    }

    /// Uses what a descent takes, from a path down.
    pub(in crate::programs) fn descend(&mut self, start: Start, role: Role, descent: &Descent) {
        self.reach(start.openable(), start.word, role, Reach::Tree(descent.clone()));
    }

    /// Removes what a descent picks out, and leaves later commands sure of the rest.
    pub(in crate::programs) fn remove_some(&mut self, start: Start, descent: &Descent) {
        self.descend(start, Role::Remove, descent);
        let mut removed = Vec::new();
        let disk = self.call.view.disk;
        let mut visit = |entry: &WalkEntry, taken: bool| {
            // Any of the files in a folder of dependencies may be gone: there are too many to tell.
            let path = entry.system_path();
            let is_passed = entry.is_directory()
                && is_generated_folder(path)
                && disk.checkout(path).is_some_and(|checkout| checkout.is_generated(path));
            removed.extend((taken || is_passed).then(|| TextBuf::from(entry.real)));
            match is_passed {
                _ if removed.len() > REMOVALS => Visit::Stop,
                true => Visit::Skip,
                false => Visit::Continue,
            }
        };
        let walked = self.listing(start.path, descent.clone()).map(|it| it.walk(self.call.view, &mut visit));
        if walked != Some(Ok(())) || removed.len() > REMOVALS {
            removed = vec![start.openable().to_owned()];
        }
        removed.iter().for_each(|path| self.change(path, Change::Removed));
    }

    /// Whether a path is surely a symbolic link.
    pub(in crate::programs) fn is_link(&self, path: &Text) -> bool {
        let view = self.call.view;
        matches!(&view.resolve(&self.directory(), path, Last::Keep)[..], [only] if view.kind(only) == Kind::Link)
    }

    /// The patterns in a file such as that of `--exclude-from`; none if its text is not sure.
    pub(in crate::programs) fn patterns_in(&self, path: &Text) -> Option<Vec<TextBuf>> {
        let view = self.call.view;
        let [file] = &view.resolve(&self.directory(), path, Last::Follow)[..] else { return None };
        let is_unchanged = view.changes_at(file).is_empty() && view.sources(file).len() == 1;
        let text = view.read(file, |_| is_unchanged && path != "-")?;
        Some(text.split('\n').filter(|line| !line.is_empty()).map(TextBuf::from).collect())
    }
}
