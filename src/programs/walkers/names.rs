//! Names of files as they flow from one program to the next.

use std::ops::ControlFlow;

use super::reach::Start;
use crate::fs::walk::{Admit, Descent, Links};
use crate::fs::{Change, Kind, Last, Moment};
use crate::programs::Reading;
use crate::text::{Hole, NamePart, Text, TextBuf, text};

/// Named files that get a listing each. One is enough to tell that the number of lines is open.
const NAMED_LISTINGS: usize = 16;
/// Entries of a listing that are looked at before any rule needs them.
const SHORT_WALK: usize = 10_000;

impl Reading<'_> {
    /// The text that stands for any name that a descent takes.
    pub(in crate::programs) fn listed(&self, root: &Text, descent: &Descent) -> TextBuf {
        match self.listing(root, descent.clone()) {
            Some(listing) => self.call.view.disk.add_listing(listing).to_text(),
            None => root.to_owned() + Text::PATH,
        }
    }

    /// The lines of a program that prints the names that a descent takes.
    pub(in crate::programs) fn print_listed(&mut self, starts: &[Start], descent: &Descent, end: char) {
        self.print(|it| {
            Some(starts.iter().map(|start| text!("{}{end}", it.listed(start.path, descent))).collect())
        });
    }

    /// The lines of a program that prints some of these names, in any order.
    pub(in crate::programs) fn some_of<'n>(
        &self,
        names: impl IntoIterator<Item = &'n Text>,
        end: char,
    ) -> TextBuf {
        let itself = Descent::new(Links::Never).with(|_| Admit { take: true, enter: false });
        let line = |(index, name): (usize, &Text)| {
            // What is not there yet may be built by then, and a listing would miss it.
            let is_there = || matches!(self.kind(name), Kind::File | Kind::Directory);
            let listed = (index < NAMED_LISTINGS && is_there()).then(|| self.listed(name, &itself));
            text!("{}{end}", listed.as_deref().unwrap_or(name))
        };
        names.into_iter().enumerate().map(line).collect()
    }

    /// Whether a word is the mark of a short listing of regular files.
    pub(in crate::programs) fn lists_only_files(&self, word: &Text) -> bool {
        let mut only_files = word.first_listing().is_some();
        let walked = self.call.view.each_name(word, SHORT_WALK, &mut |name| {
            only_files = self.kind(name.put_into(word)) == Kind::File;
            if only_files { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        only_files && walked.is_ok()
    }

    /// The names in a list such as that of `--files-from`.
    pub(in crate::programs) fn names_from(&self, list: impl AsRef<Text>) -> Vec<TextBuf> {
        self.list_text(list.as_ref())
            .split(['\n', '\0'])
            .filter(|name| *name != "")
            .map(Text::to_owned)
            .collect()
    }

    /// The text of a list, where `-` is standard input. Of files, only one that the command itself wrote
    /// is known: what another holds may be a secret, and would show in messages.
    pub(in crate::programs) fn list_text(&self, list: &Text) -> TextBuf {
        let text = match list.known() {
            Some("-" | "/dev/stdin") => self.call.input.map(Text::to_owned),
            _ => self.written_text(list),
        };
        text.unwrap_or_else(|| Text::ANY.to_owned())
    }

    /// Every text that the command may have given a new file, one after the other.
    pub(in crate::programs) fn written_text(&self, path: &Text) -> Option<TextBuf> {
        let view = self.call.view;
        let [file] = &view.resolve(&self.directory(), path, Last::Follow)[..] else { return None };
        view.disk.watch(file);
        let changes = view.changes_at(file);
        let is_new = view.disk.at(Moment::START).kind(file) == Kind::Missing && view.sources(file).len() == 1;
        let texts = changes.iter().map(|(_, change)| match change {
            Change::Written(text) | Change::Appended(text) if text.ends_with(['\n', '\0']) => Some(&**text),
            Change::Written(text) if text.is_surely_empty() => Some(Text::EMPTY),
            Change::Removed => Some(Text::EMPTY),
            _ => None,
        });
        (is_new && !changes.is_empty()).then(|| texts.collect())?
    }
}

/// The character that ends each name.
pub(in crate::programs) fn terminator(is_nul: bool) -> char {
    if is_nul { '\0' } else { '\n' }
}

/// The last component of a path that may be partly unknown.
pub(in crate::programs) fn base(path: &Text) -> TextBuf {
    let name = path.base_name();
    let Some((before, hole, after)) = name.split_at_last_hole(Hole::may_leave) else {
        return name.to_owned();
    };
    let hole = match hole.listing() {
        Some((listing, NamePart::Whole)) if before.is_surely_empty() => Hole::listed(listing, NamePart::Base),
        _ => Hole::NAME,
    };
    hole.to_text() + after
}

/// The directory of a path that may be partly unknown.
pub(in crate::programs) fn directory(path: &Text) -> TextBuf {
    let (start, name) = path.trim_end_matches('/').split_after_last('/');
    match name.as_hole().and_then(Hole::listing) {
        Some((listing, NamePart::Whole)) => {
            start.to_owned() + Hole::listed(listing, NamePart::Directory).to_text()
        }
        _ if name.may_leave() => start.to_owned() + Text::PATH,
        _ if start.is_surely_empty() => ".".into(),
        _ if start == "/" => start.to_owned(),
        _ => start.trim_end_matches('/').to_owned(),
    }
}
