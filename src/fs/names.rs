//! The names behind the hole of a listing.

use std::borrow::Cow;
use std::ops::ControlFlow;
use std::path::Path;

use super::walk::Visit;
use super::{Kind, View, git};
use crate::effects::Cause;
use crate::limits::{self, Limit};
use crate::text::{NamePart, Piece, Text, TextBuf, text};

/// One name of one listing.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Name {
    listing: usize,
    spelled: TextBuf,
}

impl Name {
    /// A harmless stand-in for the first listing in a text, when that listing is empty.
    pub fn none_in(text: &Text) -> Option<Self> {
        text.first_listing().map(|(listing, _)| Self { listing, spelled: "/dev/null".into() })
    }

    /// The text with this name, or the wanted part of it, in place of its listing's holes.
    pub fn put_into(&self, text: &Text) -> TextBuf {
        text.fill(|hole| match hole.listing().filter(|(listing, _)| *listing == self.listing)?.1 {
            NamePart::Whole => Some(&self.spelled),
            NamePart::Base => Some(self.spelled.base_name()),
            NamePart::Directory => Some(self.directory()),
        })
    }

    fn directory(&self) -> &Text {
        match self.spelled.trim_end_matches('/').rsplit_once('/') {
            Some((above, _)) if above.is_surely_empty() => Text::new("/"),
            Some((above, _)) => above,
            None => Text::new("."),
        }
    }
}

impl View<'_> {
    /// A path in a form that can be joined to a directory: a listing's hole becomes what lies below its
    /// root, and a path with an unknown start may be absolute.
    pub fn anchored<'a>(&self, path: &'a Text) -> Cow<'a, Text> {
        if path.is_known() {
            return path.into();
        }
        let mut wide = TextBuf::default();
        for piece in path.pieces() {
            match if let Piece::Unknown(hole) = piece { self.disk.listing(hole) } else { None } {
                Some((_, NamePart::Base)) => wide.push(Text::NAME),
                Some((listing, _)) if listing.root.is_surely_empty() => wide.push(text!("./{}", Text::PATH)),
                Some((listing, _)) => wide.push(listing.root.join_path(Text::PATH)),
                None => wide.push_piece(piece),
            }
        }
        let may_be_absolute = matches!(wide.pieces().next(), Some(Piece::Unknown(hole)) if hole.may_leave());
        if may_be_absolute { text!("/{wide}") } else { wide }.into()
    }

    /// Whether a text has a listing, and may come to more lines than one.
    pub fn has_several_names(&self, text: &Text) -> bool {
        let mut count = 0;
        let is_over = |line: &Text| {
            // A line without a listing counts too, and so does each further listing in a line.
            let first = line.first_listing().map(|(first, _)| first);
            count += usize::from(first.is_none());
            count += line.holes().filter(|hole| hole.listing().is_some_and(|it| Some(it.0) != first)).count();
            let walked = self.each_name(line, limits::DISK_ENTRIES, &mut |_| {
                count += 1;
                if count > 1 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            });
            count > 1 || walked.is_err()
        };
        text.first_listing().is_some() && text.lines().any(is_over)
    }

    /// Each line with a listing, once for each of its names that holds one of these blanks, and so falls apart.
    /// No rule has asked for this walk, so it is short, and stays out of dependency and build folders.
    pub fn lines_with_blanks(&self, text: &Text, blanks: &str) -> Vec<TextBuf> {
        let is_blank = |c: char| c.is_ascii_whitespace() && blanks.contains(c);
        let is_generated = |name: &Text| git::is_generated_folder(Path::new(name.coded()));
        let mut lines = Vec::new();
        for (line, hole) in text.split(['\n', '\0']).flat_map(|line| line.holes().map(move |it| (line, it))) {
            let Some(((index, _), (listing, _))) = hole.listing().zip(self.disk.listing(hole)) else {
                continue;
            };
            let mut entries = 0;
            // Whoever judges the listing finds out what keeps it from being walked.
            _ = listing.walk(self.disk.when_listed(index), &mut |entry, taken| {
                if taken && entry.spelled.contains(is_blank) {
                    lines.push(Name { listing: index, spelled: entry.spelled.to_owned() }.put_into(line));
                }
                entries += 1;
                match entry.kind {
                    _ if entries >= limits::DIVIDED_ENTRIES => Visit::Stop,
                    Kind::Directory if entry.spelled.split('/').any(is_generated) => Visit::Skip,
                    _ => Visit::Continue,
                }
            });
        }
        lines
    }

    /// Visits the names of the first listing that the text mentions, looking at no more than `entries`.
    pub fn each_name(
        &self,
        text: &Text,
        mut entries: usize,
        visit: &mut dyn FnMut(Name) -> ControlFlow<()>,
    ) -> Result<(), Cause> {
        let Some((index, hole)) = text.first_listing() else { return Ok(()) };
        let (listing, _) = self.disk.listing(hole).ok_or(Cause::Path)?;
        listing.walk(self.disk.when_listed(index), &mut |entry, taken| {
            entries = entries.saturating_sub(1);
            let name = || Name { listing: index, spelled: entry.spelled.to_owned() };
            if entries == 0 || taken && visit(name()).is_break() { Visit::Stop } else { Visit::Continue }
        })?;
        if entries == 0 { Err(Cause::Limit(Limit::DiskEntries)) } else { Ok(()) }
    }
}
