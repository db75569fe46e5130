//! Works a filter out line by line, also for the names behind a listing.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::sync::Arc;

use super::filters;
use crate::fs::walk::{Admit, Descent, Links, Visit, WalkEntry};
use crate::limits;
use crate::programs::Reading;
use crate::text::{Hole, Text, TextBuf};

/// Directory entries that are looked at to spell out one listing.
const ENTRIES: usize = 50_000;

impl Reading<'_> {
    /// The output of a filter, given the lines that it prints for one line of standard input.
    pub(in crate::programs) fn each_line(
        &self,
        filter: impl Fn(&Text) -> Option<TextBuf>,
    ) -> Option<TextBuf> {
        let mut output = TextBuf::default();
        let input = self.call.input.filter(|input| !input.contains('\0') && !input.joins_names())?;
        for line in input.split_terminator('\n') {
            // Unknown text may hold more lines, unless it ends a line that a search has numbered or named.
            if output.size() > limits::TEXT_BYTES || line.holes().next() == Some(Hole::ANY) {
                return None;
            } else if line.is_known() {
                output.push(filter(line)?);
            } else {
                let lines: Option<TextBuf> =
                    self.spelled_out(line)?.iter().map(|line| filter(line)).collect();
                output.push(self.any_lines(&lines?));
            }
        }
        // An earlier filter may have dropped any line, which only a hole among them tells.
        Some(if output.is_known() && !input.is_known() { self.any_lines(&output) } else { output })
    }

    /// A text with each name of its first listing in turn, or else the text itself.
    fn spelled_out(&self, text: &Text) -> Option<Vec<TextBuf>> {
        if text.first_listing().is_none() {
            return Some(vec![text.to_owned()]);
        }
        let (mut texts, mut bytes) = (Vec::new(), 0);
        let walked = self.call.view.each_name(text, ENTRIES, &mut |name| {
            let text = name.put_into(text);
            bytes += text.size();
            texts.push(text);
            if bytes > limits::TEXT_BYTES { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        (walked.is_ok() && bytes <= limits::TEXT_BYTES).then_some(texts)
    }

    /// One line that stands for any of some lines.
    pub(in crate::programs) fn any_lines(&self, text: &Text) -> TextBuf {
        let lines: BTreeSet<_> = text.split_terminator('\n').collect();
        if lines.is_empty() {
            return TextBuf::default();
        }
        let names: Option<_> = lines.iter().map(|line| Some(line.known()?.to_owned())).collect();
        let listed = names.and_then(|names| self.listed_exactly(&Arc::new(names)));
        listed.map_or_else(|| filters::any_of(text), |listed| listed.line())
    }

    /// The mark of a listing of just these names, if all of them are on disk.
    fn listed_exactly(&self, names: &Arc<BTreeSet<String>>) -> Option<TextBuf> {
        let (first, last) = (names.first()?, names.last()?);
        let mut directories = first.rmatch_indices('/').map(|(slash, _)| &first[..=slash]);
        let root = Text::new(directories.find(|directory| last.starts_with(directory)).unwrap_or_default());
        let wanted = Arc::clone(names);
        let descent = Descent::new(Links::Never).with(move |entry: &WalkEntry| {
            let start = format!("{}/", entry.spelled);
            let leads_on = wanted.range(start.clone()..).next().is_some_and(|name| name.starts_with(&start));
            Admit { take: wanted.contains(entry.spelled.coded()), enter: entry.depth == 0 || leads_on }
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
pub(in crate::programs) fn fields(line: &Text, separator: char) -> (Vec<&Text>, bool) {
    let may_split =
        |field: &&Text| if separator == ' ' { field.may_leave() } else { field.may_hold(separator) };
    let mut fields: Vec<_> = line.split(separator).collect();
    let open = fields.iter().position(may_split);
    fields.truncate(open.unwrap_or(usize::MAX));
    (fields, open.is_none())
}
