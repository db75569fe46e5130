//! Whether a rule on commands holds for one alias.

use std::cell::OnceCell;

use crate::alias::{Alias, Roots, Speller};
use crate::effects::Likeness;
use crate::policy::options::OptionSet;
use crate::policy::pattern::{Pattern, Test};
use crate::programs;
use crate::text::{Hole, Text, TextBuf};

/// Stands for a word that only a wildcard matches, as no pattern holds a NUL.
const OTHER: &str = "\0";

/// An invocation or a synonym, as patterns are held against its aliases.
pub(super) struct Fitting<'a> {
    pub speller: Speller<'a>,
    roots: Roots<'a>,
    test: Test,
    /// A guard is on for everyone, so it passes dry runs and has fewer doubts.
    is_for_guard: bool,
    is_rehearsal: OnceCell<bool>,
}

impl<'a> Fitting<'a> {
    pub fn new(speller: Speller<'a>, roots: Roots<'a>, test: Test, is_for_guard: bool) -> Self {
        Self { speller, roots, test, is_for_guard, is_rehearsal: OnceCell::new() }
    }

    pub fn fits(&self, pattern: &Pattern, alias: &Alias) -> bool {
        let usual = if self.is_for_guard { None } else { pattern.usual() };
        let is_rehearsal = || *self.is_rehearsal.get_or_init(|| programs::is_rehearsal(&self.speller.words));
        let is_beside_the_point = |pattern: &Pattern| {
            self.test.may && !self.is_plausible(pattern, &alias.text)
                || self.is_about_other_tool(pattern)
                || self.is_about_the_surroundings(pattern, alias)
                || self.is_for_guard && is_rehearsal()
                || self.drops_what_is_exact(pattern, alias)
                    && (!pattern.text().contains(' ') || is_rehearsal())
        };
        let mut patterns = [pattern].into_iter().chain(usual);
        patterns
            .any(|pattern| self.matches(pattern, &alias.text, alias.is_bare) && !is_beside_the_point(pattern))
    }

    fn matches(&self, pattern: &Pattern, text: &Text, is_bare: bool) -> bool {
        let is_given = |set: &OptionSet| set.is_among(&self.speller.form.options);
        match pattern.options().filter(|_| self.speller.likeness() != Likeness::Deed) {
            // Whether an unknown word could be an option is for the set to say, and not for the text.
            Some(set) if self.test.may => {
                let may_hide = self.may_hide_options();
                is_bare && (is_given(set) || may_hide) && set.rest.may_match(text.coded())
                    || may_hide && self.matches_text(pattern, text)
            }
            Some(set) if is_bare && is_given(set) && set.rest.matches(text.coded()) => true,
            _ => self.matches_text(pattern, text),
        }
    }

    fn matches_text(&self, pattern: &Pattern, text: &Text) -> bool {
        let matches =
            |text: &Text| pattern.matches_command(text, self.roots.home.map(|[home, _]| home), self.test);
        matches(text) || self.test.may && recounted(text, pattern).iter().any(|text| matches(text))
    }

    fn may_hide_options(&self) -> bool {
        let Speller { words, form, .. } = &self.speller;
        let holes = || words.iter().filter(|word| !word.is_known()).map(|word| word.as_hole());
        let is_computed = || holes().eq([Some(Hole::ANY)]);
        OptionSet::may_hide_in(words, &form.options) && (!self.is_for_guard || is_computed())
    }

    /// The holes of a text may hold any characters. This says whether the words that they are could.
    fn is_plausible(&self, pattern: &Pattern, text: &Text) -> bool {
        let program = self.speller.program();
        if !self.speller.is_here()
            || self.is_for_guard && (!program.is_known() || pattern.has_inner_wildcard())
        {
            return false;
        }
        if programs::takes_only_text(program.coded()) && !pattern.names(program.coded()) {
            return false;
        }
        // An unknown directory before a known program holds no other command.
        let is_same_program = !program.is_known() || pattern.may_be_about(text.before(' '));
        // A name, such as that of a branch, is no option or refspec.
        let has_options =
            || pattern.marked_words().all(|word| text.contains(word)) || self.may_hide_options();
        is_same_program && has_options()
    }

    /// `docker *` is no rule on podman, though `docker volume rm *` is.
    fn is_about_other_tool(&self, pattern: &Pattern) -> bool {
        let Likeness::Kin(count) = self.speller.likeness() else { return false };
        let Speller { words, form, .. } = &self.speller;
        let subcommands = form.subcommand.iter().map(|at| &*words[*at]);
        let tool = [self.speller.program()].into_iter().chain(subcommands).take(count);
        self.matches_text(pattern, &TextBuf::join(tool.chain([Text::new(OTHER)]), " "))
    }

    /// `rm -rf /*` and `rm -rf ~/*` fit the absolute path of a file in the workspace, as they would that of
    /// any beside it. They are there to keep a command inside.
    fn is_about_the_surroundings(&self, pattern: &Pattern, alias: &Alias) -> bool {
        let Some([beside, relative]) =
            self.roots.moved_out(&alias.text, OTHER).filter(|_| self.speller.is_here())
        else {
            return false;
        };
        self.matches(pattern, &beside, alias.is_bare) && !self.matches(pattern, &relative, alias.is_bare)
    }

    /// Whether the pattern is a command's name alone, which the alias is only for want of its options. `set`
    /// is another command than `set -e`, while `git push -f` is still a `git push`.
    fn drops_what_is_exact(&self, pattern: &Pattern, alias: &Alias) -> bool {
        alias.is_bare && alias.text == pattern.text() && self.speller.options().next().is_some()
    }
}

/// Two like holes in a row stand for any number of words. Gives the text with none, with one, and with as many
/// as make it as long as the pattern.
fn recounted(text: &Text, pattern: &Pattern) -> Vec<TextBuf> {
    let words: Vec<_> = if text.is_known() { Vec::new() } else { text.split(' ').collect() };
    let is_open =
        |pair: &[&Text]| pair[0] == pair[1] && matches!(pair[0].as_hole(), Some(Hole::ANY | Hole::NUMBER));
    let Some(at) = words.windows(2).rposition(is_open) else { return Vec::new() };
    let fitting = (pattern.text().split(' ').count() + 2).saturating_sub(words.len());
    let with = |count| TextBuf::join([&words[..at], &vec![words[at]; count], &words[at + 2..]].concat(), " ");
    [0, 1, fitting].map(with).into()
}
