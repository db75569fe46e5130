//! Works a filter out line by line, also for the names behind a listing.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::sync::Arc;

use crate::fs::walk::{Admit, Descent, Links, Visit, WalkEntry};
use crate::limits;
use crate::programs::Reading;
use crate::text::unknown::{self, ANY};

/// Directory entries that are looked at to spell out one listing.
const ENTRIES: usize = 50_000;

impl Reading<'_> {
    /// The output of a filter, given the lines that it prints for one line of standard input.
    pub(in crate::programs) fn each_line(&self, filter: impl Fn(&str) -> Option<String>) -> Option<String> {
        let mut output = String::new();
        for line in self.call.input.filter(|input| !input.contains('\0'))?.split_terminator('\n') {
            // Unknown text may hold more lines, unless it ends a line that a search has numbered or named.
            if output.len() > limits::TEXT_BYTES || line.chars().find(|c| unknown::is_mark(*c)) == Some(ANY) {
                return None;
            } else if unknown::is_known(line) {
                output += &filter(line)?;
            } else {
                let lines: Option<String> = self.spelled_out(line)?.iter().map(|line| filter(line)).collect();
                output += &self.any_lines(&lines?);
            }
        }
        Some(output)
    }

    /// A text with each name of its first listing in turn, or else the text itself.
    fn spelled_out(&self, text: &str) -> Option<Vec<String>> {
        if unknown::first_listing(text).is_none() {
            return Some(vec![text.to_owned()]);
        }
        let (mut texts, mut bytes) = (Vec::new(), 0);
        let walked = self.call.view.each_name(text, ENTRIES, &mut |name| {
            let text = name.put_into(text);
            bytes += text.len();
            texts.push(text);
            if bytes > limits::TEXT_BYTES { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        (walked.is_ok() && bytes <= limits::TEXT_BYTES).then_some(texts)
    }

    /// One line that stands for any of some lines.
    pub(in crate::programs) fn any_lines(&self, text: &str) -> String {
        let lines: BTreeSet<_> = text.split_terminator('\n').map(str::to_owned).collect();
        if lines.is_empty() {
            return String::new();
        }
        let lines = Arc::new(lines);
        self.listed_exactly(&lines).unwrap_or_else(|| unknown::any_of(&Vec::from_iter((*lines).clone())))
            + "\n"
    }

    /// The mark of a listing of just these names, if all of them are on disk.
    fn listed_exactly(&self, names: &Arc<BTreeSet<String>>) -> Option<String> {
        let (first, last) = (names.first()?, names.last()?);
        let mut directories = first.rmatch_indices('/').map(|(slash, _)| &first[..=slash]);
        let root = directories.find(|directory| last.starts_with(directory)).unwrap_or_default();
        if !names.iter().all(|name| unknown::is_known(name)) {
            return None;
        }
        let wanted = Arc::clone(names);
        let descent = Descent::new(Links::Never).with(move |entry: &WalkEntry| {
            let start = format!("{}/", entry.spelled);
            let leads_on = wanted.range(start.clone()..).next().is_some_and(|name| name.starts_with(&start));
            Admit { take: wanted.contains(entry.spelled), enter: entry.depth == 0 || leads_on }
        });
        let mut found = 0;
        let mut count = |_: &WalkEntry, taken: bool| {
            found += usize::from(taken);
            Visit::Continue
        };
        self.listing(root, descent.clone())?.walk(self.call.view, &mut count).ok()?;
        (found == names.len()).then(|| self.listed(root, &descent))
    }
}

/// The fields of a line up to the first that may hold a separator of its own, and whether that is all.
pub(in crate::programs) fn fields(line: &str, separator: char) -> (Vec<&str>, bool) {
    let may_split = |field: &&str| {
        field.contains(|c| match separator {
            ' ' => unknown::may_leave(c),
            _ => unknown::is_mark(c) && unknown::may_hold(c, separator),
        })
    };
    let mut fields: Vec<_> = line.split(separator).collect();
    let open = fields.iter().position(may_split);
    fields.truncate(open.unwrap_or(usize::MAX));
    (fields, open.is_none())
}
