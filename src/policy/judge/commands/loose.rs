//! Words whose number and order are open: the names of a listing, or the elements of an unordered array.
//! They have too many orders to try, so each pattern picks those that it asks for.

use std::borrow::Cow;
use std::ops::ControlFlow;

use crate::effects::{Likeness, Synonym};
use crate::policy::judge::Judge;
use crate::policy::pattern::Pattern;
use crate::policy::rule::Rule;
use crate::text::glob::{Glob, Syntax};
use crate::text::{Text, TextBuf};
use crate::{Invocation, limits};

/// The words of a pattern that only the loose words can supply, each with the first that fits it.
struct Wanted(Vec<(Glob, Option<TextBuf>)>);

impl Wanted {
    fn new(pattern: &Pattern, before: &[TextBuf], after: &[TextBuf]) -> Self {
        let words = pattern.spelled_words();
        let globs = words.iter().skip(before.len().min(1)).filter(|word| *word != "*");
        let globs: Vec<_> = globs.map(|word| (Glob::new(word, Syntax::Wildcard), None)).collect();
        let mut rest = &globs[..];
        for word in before.iter().skip(1) {
            rest = &rest[usize::from(rest.first().is_some_and(|(glob, _)| glob.may_match(word.coded())))..];
        }
        for word in after.iter().rev() {
            let fits = rest.last().is_some_and(|(glob, _)| glob.may_match(word.coded()));
            rest = &rest[..rest.len() - usize::from(fits)];
        }
        Self(rest.to_vec())
    }

    fn offer(&mut self, word: &Text) {
        for (glob, taken) in &mut self.0 {
            if taken.is_none() && glob.may_match(word.coded()) {
                *taken = Some(word.to_owned());
            }
        }
    }
}

impl Judge<'_> {
    /// The invocation with one more synonym for each rule, in which its loose words come closest to that rule.
    pub(super) fn with_picks<'i>(&self, invocation: &'i Invocation, stops: &[&Rule]) -> Cow<'i, Invocation> {
        let (words, range) = (&invocation.words, invocation.unordered.clone());
        // A pair of these is already taken for any words.
        let is_pair = |words: &[TextBuf]| words.len() > 1 && words.iter().all(|word| word == Text::ANY);
        let Some(loose) = words.get(range.clone()).filter(|it| !it.is_empty() && !is_pair(it)) else {
            return Cow::Borrowed(invocation);
        };
        // A guard has fewer doubts.
        if self.layer.guard.is_some() && loose.iter().any(|word| !word.is_known()) {
            return Cow::Borrowed(invocation);
        }
        let (before, after) = (&words[..range.start], &words[range.end..]);
        let mut all: Vec<_> = stops.iter().map(|rule| Wanted::new(&rule.pattern, before, after)).collect();
        let (known, unknown): (Vec<_>, Vec<_>) = loose.iter().partition(|word| word.is_known());
        // A lone word is tried as it is anyway.
        let is_worth_trying = loose.len() > 1 || all.iter().any(|wanted| wanted.0.len() > 1);
        for word in known.into_iter().chain(unknown.into_iter().filter(|_| is_worth_trying)) {
            self.each_value(word, &mut |value| all.iter_mut().for_each(|wanted| wanted.offer(value)));
        }
        let picked = all.into_iter().map(|wanted| wanted.0.into_iter().filter_map(|(_, word)| word));
        let mut picks: Vec<Vec<_>> = picked.map(Iterator::collect).collect();
        picks.sort();
        picks.dedup();
        let synonyms =
            picks.iter().map(|words| Synonym::new([before, words, after].concat(), Likeness::Same));
        let mut picking = invocation.clone();
        picking.synonyms.extend(synonyms);
        Cow::Owned(picking)
    }

    /// Visits the word with each name of its listing, or as it is if it has none or the disk cannot say.
    fn each_value(&self, word: &Text, visit: &mut dyn FnMut(&Text)) {
        let walked = self.analysis.disk.now().each_name(word, limits::DISK_ENTRIES, &mut |name| {
            name.put_into(word).split_whitespace().for_each(&mut *visit);
            ControlFlow::Continue(())
        });
        if word.first_listing().is_none() || walked.is_err() {
            visit(word);
        }
    }
}
