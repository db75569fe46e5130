//! The names behind the mark of a listing.

use std::borrow::Cow;
use std::ops::ControlFlow;

use super::walk::Visit;
use super::{View, base_name, join};
use crate::effects::Cause;
use crate::limits::Limit;
use crate::text::unknown::{self, NAME, NamePart, PATH};

/// One name of one listing.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Name {
    listing: usize,
    spelled: String,
}

impl Name {
    /// A harmless stand-in for the first listing in a text, when that listing is empty.
    pub fn none_in(text: &str) -> Option<Self> {
        unknown::first_listing(text).map(|(listing, _)| Self { listing, spelled: "/dev/null".to_owned() })
    }

    /// The text with this name, or the wanted part of it, in place of its listing's marks.
    pub fn put_into(&self, text: &str) -> String {
        let mut filled = String::with_capacity(text.len() + self.spelled.len());
        for c in text.chars() {
            match unknown::listing_of(c).filter(|(listing, _)| *listing == self.listing) {
                Some((_, NamePart::Whole)) => filled.push_str(&self.spelled),
                Some((_, NamePart::Base)) => filled.push_str(base_name(&self.spelled)),
                Some((_, NamePart::Directory)) => filled.push_str(self.directory()),
                None => filled.push(c),
            }
        }
        filled
    }

    fn directory(&self) -> &str {
        match self.spelled.trim_end_matches('/').rsplit_once('/') {
            Some(("", _)) => "/",
            Some((directory, _)) => directory,
            None => ".",
        }
    }
}

impl View<'_> {
    /// A path in a form that can be joined to a directory: a listing's mark becomes what lies below its
    /// root, and a path with an unknown start may be absolute.
    pub fn anchored<'a>(&self, path: &'a str) -> Cow<'a, str> {
        if unknown::is_known(path) {
            return path.into();
        }
        let widen = |c: char| match self.disk.listing(c) {
            Some((_, NamePart::Base)) => NAME.into(),
            Some((listing, _)) => {
                join(if listing.root.is_empty() { "." } else { &listing.root }, &PATH.to_string())
            }
            None => c.to_string(),
        };
        let path: String = path.chars().map(widen).collect();
        if path.starts_with(unknown::may_leave) { format!("/{path}") } else { path }.into()
    }

    /// Visits the names of the first listing that the text mentions, looking at no more than `entries`.
    pub fn each_name(
        &self,
        text: &str,
        mut entries: usize,
        visit: &mut dyn FnMut(Name) -> ControlFlow<()>,
    ) -> Result<(), Cause> {
        let Some((index, mark)) = unknown::first_listing(text) else { return Ok(()) };
        let (listing, _) = self.disk.listing(mark).ok_or(Cause::Path)?;
        listing.walk(self.disk.when_listed(index), &mut |entry, taken| {
            entries = entries.saturating_sub(1);
            let name = || Name { listing: index, spelled: entry.spelled.to_owned() };
            if entries == 0 || taken && visit(name()).is_break() { Visit::Stop } else { Visit::Continue }
        })?;
        if entries == 0 { Err(Cause::Limit(Limit::DiskEntries)) } else { Ok(()) }
    }
}
