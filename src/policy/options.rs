//! The options of a command pattern as a set, so that `rm -rf *` also catches `rm x --force -R`.

use crate::programs::{self, OptionUse};
use crate::text::glob::{Glob, Syntax};
use crate::text::{Hole, Piece, Text, TextBuf};

#[derive(Debug)]
pub(crate) struct OptionSet {
    /// The name of each option, and its value.
    wanted: Vec<(Glob, Option<Glob>)>,
    /// The pattern without them.
    pub rest: Glob,
}

impl OptionSet {
    /// `None` for a pattern without options, or that does not name its program.
    pub fn of(pattern: &str) -> Option<Self> {
        let words: Vec<_> = shell_words::split(pattern).ok()?.into_iter().map(TextBuf::from).collect();
        words.first().filter(|first| !first.contains(['*', '?']))?;
        let options = Some(programs::form(&words).options).filter(|options| !options.is_empty())?;
        let is_left = |(at, word): &(usize, &TextBuf)| {
            **word != "--" && !options.iter().any(|option| option.words.contains(at))
        };
        let mut rest: Vec<_> =
            words.iter().enumerate().filter(is_left).map(|(_, word)| word.coded()).collect();
        // The `*` at the end may have been read as part of the last option.
        if pattern.ends_with('*')
            && options.iter().any(|option| option.words.end == words.len())
            && rest.last() != Some(&"*")
        {
            rest.push("*");
        }
        let glob = |text: &str| Glob::new(text, Syntax::Wildcard);
        // A `*` in a cluster of letters stands for more of them.
        let named = options.iter().filter(|option| option.name != "-*" || options.len() == 1);
        let wanted = named
            .map(|option| (glob(&option.name), option.value.as_ref().map(|value| glob(value.coded()))))
            .collect();
        Some(Self { wanted, rest: glob(&rest.join(" ")) })
    }

    pub fn is_among(&self, given: &[OptionUse]) -> bool {
        self.wanted.iter().all(|(name, value)| {
            given.iter().any(|option| {
                name.matches(&option.name)
                    && value.as_ref().is_none_or(|value| {
                        value.matches(option.value.as_deref().unwrap_or_default().coded())
                    })
            })
        })
    }

    /// Whether the unknown words of a command could hold the options that it lacks. A variable of the
    /// environment at the very end is taken for an operand.
    pub fn may_hide_in(words: &[TextBuf], given: &[OptionUse]) -> bool {
        let before_operands = words.iter().enumerate().take_while(|(_, word)| **word != "--");
        let is_value =
            |at: &usize| given.iter().any(|option| option.words.start < *at && *at < option.words.end);
        let is_open = |option: &OptionUse| Text::new(&option.name).holes().any(|hole| hole != Hole::NUMBER);
        given.iter().any(is_open)
            || before_operands.skip(1).filter(|(at, _)| !is_value(at)).any(|(at, word)| {
                match word.trim_start_matches('-').pieces().next() {
                    Some(Piece::Unknown(Hole::ANY)) => true,
                    Some(Piece::Unknown(Hole::PATH)) => {
                        !word.contains('/') && (at + 1 < words.len() || word.starts_with('-'))
                    }
                    _ => false,
                }
            })
    }
}
