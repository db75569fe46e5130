//! The names behind the hole of a listing.

use std::borrow::Cow;
use std::ops::ControlFlow;

use super::View;
use super::walk::Visit;
use crate::effects::Cause;
use crate::limits::Limit;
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
