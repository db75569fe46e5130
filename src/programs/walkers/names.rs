//! Names of files as they flow from one program to the next.

use std::ops::ControlFlow;

use super::reach::Start;
use crate::fs::walk::{Admit, Descent, Links};
use crate::fs::{Change, Kind, Last, Moment, base_name};
use crate::programs::Reading;
use crate::text::unknown::{self, NamePart};

/// Named files that get a listing each. One is enough to tell that the number of lines is open.
const NAMED_LISTINGS: usize = 16;
/// Entries of a listing that are looked at before any rule needs them.
const SHORT_WALK: usize = 10_000;

impl Reading<'_> {
    /// The text that stands for any name that a descent takes.
    pub(in crate::programs) fn listed(&self, root: &str, descent: &Descent) -> String {
        match self.listing(root, descent.clone()) {
            Some(listing) => self.call.view.disk.add_listing(listing).to_string(),
            None => format!("{root}{}", unknown::PATH),
        }
    }

    /// The lines of a program that prints the names that a descent takes.
    pub(in crate::programs) fn print_listed(&mut self, starts: &[Start], descent: &Descent, end: char) {
        self.print(|it| {
            Some(starts.iter().map(|start| format!("{}{end}", it.listed(start.path, descent))).collect())
        });
    }

    /// The lines of a program that prints some of these names, in any order.
    pub(in crate::programs) fn some_of<'n>(
        &self,
        names: impl IntoIterator<Item = &'n str>,
        end: char,
    ) -> String {
        let itself = Descent::new(Links::Never).with(|_| Admit { take: true, enter: false });
        let line = |(index, name): (usize, &str)| {
            // What is not there yet may be built by then, and a listing would miss it.
            let is_there = || matches!(self.kind(name), Kind::File | Kind::Directory);
            let listed = (index < NAMED_LISTINGS && is_there()).then(|| self.listed(name, &itself));
            format!("{}{end}", listed.as_deref().unwrap_or(name))
        };
        names.into_iter().enumerate().map(line).collect()
    }

    /// Whether a word is the mark of a short listing of regular files.
    pub(in crate::programs) fn lists_only_files(&self, word: &str) -> bool {
        let mut only_files = unknown::first_listing(word).is_some();
        let walked = self.call.view.each_name(word, SHORT_WALK, &mut |name| {
            only_files = self.kind(&name.put_into(word)) == Kind::File;
            if only_files { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        only_files && walked.is_ok()
    }

    /// The names in a list such as that of `--files-from`.
    pub(in crate::programs) fn names_from(&self, list: &str) -> Vec<String> {
        self.list_text(list).split(['\n', '\0']).filter(|name| !name.is_empty()).map(str::to_owned).collect()
    }

    /// The text of a list, where `-` is standard input. Of files, only one that the command itself wrote
    /// is known: what another holds may be a secret, and would show in messages.
    pub(in crate::programs) fn list_text(&self, list: &str) -> String {
        let text = match list {
            "-" | "/dev/stdin" => self.call.input.map(str::to_owned),
            _ => self.written_text(list),
        };
        text.unwrap_or_else(|| unknown::ANY.into())
    }

    /// Every text that the command may have given a new file, one after the other.
    pub(in crate::programs) fn written_text(&self, path: &str) -> Option<String> {
        let view = self.call.view;
        let [file] = &view.resolve(&self.directory(), path, Last::Follow)[..] else { return None };
        let changes = view.changes_at(file);
        let is_new = view.disk.at(Moment::START).kind(file) == Kind::Missing && view.sources(file).len() == 1;
        let texts = changes.iter().map(|(_, change)| match change {
            Change::Written(text) | Change::Appended(text) if text.ends_with(['\n', '\0']) => Some(&**text),
            Change::Written(text) if text.is_empty() => Some(""),
            Change::Removed => Some(""),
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
pub(in crate::programs) fn base(path: &str) -> String {
    let name = base_name(path);
    let Some((at, mark)) = name.char_indices().rfind(|(_, c)| unknown::may_leave(*c)) else {
        return name.to_owned();
    };
    let mark = match unknown::listing_of(mark) {
        Some((listing, NamePart::Whole)) if at == 0 => unknown::listed(listing, NamePart::Base),
        _ => unknown::NAME,
    };
    std::iter::once(mark).chain(name[at..].chars().skip(1)).collect()
}

/// The directory of a path that may be partly unknown.
pub(in crate::programs) fn directory(path: &str) -> String {
    let path = path.trim_end_matches('/');
    let (start, name) = path.split_at(path.len() - base_name(path).len());
    match name.chars().find(|c| unknown::may_leave(*c)).map(unknown::listing_of) {
        Some(Some((listing, NamePart::Whole))) if name.chars().count() == 1 => {
            format!("{start}{}", unknown::listed(listing, NamePart::Directory))
        }
        Some(_) => format!("{start}{}", unknown::PATH),
        None if start.len() > 1 => start.trim_end_matches('/').to_owned(),
        None => if start.is_empty() { "." } else { start }.to_owned(),
    }
}
