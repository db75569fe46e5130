//! Patterns on commands.

use std::borrow::Cow;

use ::regex::{Regex, RegexBuilder};

use super::{Pattern, PatternKind, Test, below_home};
use crate::fs::AbsPath;
use crate::policy::options::OptionSet;
use crate::policy::regex;
use crate::programs;
use crate::text::Text;
use crate::text::glob::{Glob, Syntax};

const VOCABULARY_CHARACTERS: usize = 512;

impl Pattern {
    pub fn matches_command(&self, text: impl AsRef<Text>, home: Option<&AbsPath>, test: Test) -> bool {
        let (text, coded) = (text.as_ref(), text.as_ref().coded());
        match &self.kind {
            PatternKind::Wildcard { text: pattern, .. } => match below_home(pattern) {
                Some(_) => {
                    let rest = below_home(coded).map(Text::new).or_else(|| home?.leads_to(text));
                    rest.is_some_and(|rest| self.holds(rest, test))
                }
                None => self.may_start_with(text) && self.holds(text, test),
            },
            PatternKind::Regex(pattern)
                if !test.may && !self.ignores_case && !text.contains(regex::required_text(pattern)) =>
            {
                false
            }
            PatternKind::Regex(pattern) => match self.regex() {
                Some(regex) => regex.is_match(coded) || test.may && regex::may_match(pattern, text),
                None => test.may,
            },
            PatternKind::Path { .. } | PatternKind::External(_) => false,
        }
    }

    /// A quick test that nothing is compiled for: whether a match could start with this word.
    pub fn may_start_with(&self, word: impl AsRef<Text>) -> bool {
        let start = match &self.kind {
            PatternKind::Wildcard { text, .. } => text,
            PatternKind::Regex(text) if text.starts_with('^') => regex::required_text(text),
            _ => return true,
        };
        let differs = |(ours, theirs): &(u8, u8)| {
            !ours.eq_ignore_ascii_case(theirs) || !ours.is_ascii() || *ours == b' '
        };
        let first = start.bytes().zip(word.as_ref().coded().bytes()).find(differs);
        first.is_none_or(|(ours, theirs)| {
            ours == theirs || b"*?~$".contains(&ours) || !ours.is_ascii() || !theirs.is_ascii()
        })
    }

    /// Whether its first word could be this program, taken as one word. A name is no path: another alias has the
    /// program without its directory.
    pub fn may_be_about(&self, program: &Text) -> bool {
        let is_bare = !program.contains('/');
        let first = match &self.kind {
            PatternKind::Wildcard { text, .. } if below_home(text).is_none() => text,
            PatternKind::Regex(text) if text.starts_with('^') => {
                let start = regex::required_text(text);
                return start.is_empty() || start.contains('/') || is_bare && self.may_start_with(program);
            }
            _ => return true,
        };
        let first = first.split(' ').next().unwrap_or_default();
        let word = first.split_once('*').map_or(first.into(), |(start, _)| Cow::from(format!("{start}*")));
        (is_bare || first.contains('/') || first.starts_with('*'))
            && Glob::new(&word, Syntax::Wildcard).ignoring_case().may_match(program.coded())
    }

    /// The same wildcard with the usual names of its program and of home, if that is another.
    pub fn usual(&self) -> Option<&Self> {
        let PatternKind::Wildcard { text, optional_tail } = &self.kind else { return None };
        let usual = self.usual.get_or_init(|| {
            let at_home = text.contains('$').then(|| text.replace(" $HOME", " ~").replace(" ${HOME}", " ~"));
            let at_home = at_home.filter(|at_home| at_home != text);
            let text = programs::usual_pattern(at_home.as_ref().unwrap_or(text)).or(at_home)?;
            let kind = PatternKind::Wildcard { text, optional_tail: *optional_tail };
            Some(Box::new(Self::new("", kind, self.ignores_case)))
        });
        usual.as_deref()
    }

    /// The options that it asks for, in any spelling and order.
    pub fn options(&self) -> Option<&OptionSet> {
        let PatternKind::Wildcard { text, .. } = &self.kind else { return None };
        self.compiled().options.get_or_init(|| OptionSet::of(text)).as_ref()
    }

    /// What it asks for that no plain name holds, outside its set of options: `--force` in `*--force*`.
    pub fn marked_words(&self) -> impl Iterator<Item = &str> {
        let is_plain = matches!(self.kind, PatternKind::Wildcard { .. }) && self.options().is_none();
        let words = self.text().split(' ').skip(1).filter(move |_| is_plain);
        let literals = words.filter_map(|word| word.trim_start_matches('*').split(['*', '?']).next());
        literals.filter(|literal| literal.starts_with(['-', '+', ':']) && *literal != "-")
    }

    /// Whether anything but a final wildcard leaves open what it matches.
    pub fn has_inner_wildcard(&self) -> bool {
        matches!(self.kind, PatternKind::Regex(_)) || self.text().trim_end_matches('*').contains('*')
    }

    /// Whether it spells out a command's name as a word of its own.
    pub fn names(&self, name: &str) -> bool {
        words(&self.plain_text()).any(|word| word == name)
    }

    /// How many of its words a text has too.
    pub fn bearing_on(&self, text: &Vocabulary) -> usize {
        words(&self.plain_text()).filter(|word| text.0.binary_search(word).is_ok()).count()
    }

    /// Its words in their order, with their wildcards. Of a regular expression, what stands between its operators.
    pub fn spelled_words(&self) -> Vec<String> {
        let text = match &self.kind {
            PatternKind::Regex(_) => {
                self.plain_text().replace(r"\s", " ").replace(|c| "^$()|+".contains(c), " ")
            }
            _ => self.text().to_owned(),
        };
        text.split_whitespace().map(|word| word.replace(r"\.", ".")).collect()
    }

    fn plain_text(&self) -> Cow<'_, str> {
        match &self.kind {
            PatternKind::Regex(text) => text.replace(r"\b", " ").into(),
            _ => self.text().into(),
        }
    }

    /// A regular expression that has turned out too large to compile may match anything.
    pub fn is_usable(&self) -> bool {
        !matches!(self.compiled.get().and_then(|compiled| compiled.regex.get()), Some(None))
    }

    fn regex(&self) -> Option<&Regex> {
        let build = || RegexBuilder::new(self.text()).case_insensitive(self.ignores_case).build().ok();
        self.compiled().regex.get_or_init(build).as_ref()
    }
}

/// The first words of a text, sorted.
pub(crate) struct Vocabulary<'a>(Vec<&'a str>);

impl<'a> Vocabulary<'a> {
    pub fn of(text: &'a str) -> Self {
        let end = text.char_indices().nth(VOCABULARY_CHARACTERS).map_or(text.len(), |(at, _)| at);
        let mut words: Vec<_> = words(&text[..end]).collect();
        words.sort_unstable();
        Self(words)
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && !"._-+".contains(c)).filter(|word| !word.is_empty())
}
