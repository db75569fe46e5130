//! Word expansion, with one entry point for each context: fields, plain text, an assignment, a pattern.

mod arithmetic;
mod assign;
mod braces;
mod condition;
mod fields;
mod narrowing;
mod operators;
mod origins;
mod parameter;
mod pathname;
mod qualifiers;
mod substitution;
mod target;
mod tilde;
mod zsh;

pub(super) use self::assign::{Binding, Bound};
pub(super) use self::fields::Fields;
use self::fields::{Fragment, Quoting};
pub(super) use self::narrowing::Narrowing;
pub(super) use self::target::{Element, Subscript, Target};
use self::tilde::Tildes;
use super::flows::Origins;
use super::options::Options;
use super::state::State;
use super::{Shell, code, listed, lists};
use crate::Dialect;
use crate::effects::Cause;
use crate::limits::{self, Limit};
use crate::syntax::{self, Assigned, Assignment, Expansion, Part, Word};
use crate::text::{Text, TextBuf};

/// Expands words and assigns values in one state. Where there are several possibilities it chooses one, and
/// is run again for the others.
pub(super) struct Expander<'s, 'a> {
    shell: &'s mut Shell<'a>,
    state: &'s mut State,
    /// Of what was expanded so far, and of what [`Self::set`] assigns.
    carried: Origins,
}

impl<'a> Shell<'a> {
    pub(super) fn expander<'s>(&'s mut self, state: &'s mut State) -> Expander<'s, 'a> {
        Expander { shell: self, state, carried: Origins::default() }
    }
}

impl Expander<'_, '_> {
    /// Adds the words that a word of a command expands to.
    pub fn fields(&mut self, word: &Word, fields: &mut Fields) {
        match &*word.parts {
            _ if !self.shell.scope.embedded.is_empty() => self.expand_traced(word, fields),
            [Part::Quoted(text)] => fields.push(text.as_str().into(), &word.span),
            [Part::Bare(text)]
                if !text.contains(['{', '~', '*', '?', '[', '(', '<', '^', '#'])
                    && !text.starts_with('=') =>
            {
                fields.push(text.as_str().into(), &word.span)
            }
            _ => self.expand_traced(word, fields),
        }
        if self.is_too_large(fields) {
            self.too_many(Limit::Expansion, word, fields);
        }
        fields.end_word();
    }

    fn is_too_large(&self, fields: &Fields) -> bool {
        fields.words.len() > self.shell.budget.allowed(limits::EXPANSION)
            || fields.bytes > self.shell.budget.allowed(limits::TEXT_BYTES) * 16
    }

    fn expand_parts(&mut self, word: &Word, fields: &mut Fields) {
        let Options { dialect, nobraces, .. } = self.state.options;
        let has_braces = word.parts.iter().any(|part| matches!(part, Part::Bare(text) if text.contains('{')));
        let nobraces = nobraces || has_braces && self.may_be_dash();
        if has_braces && braces::closes_twice(&word.parts) {
            self.shell.unresolved(Cause::Syntax);
        }
        let alternatives = match dialect.is_zsh().then(|| self.open_sequence(&word.parts)).flatten() {
            None if !nobraces => braces::expand(&word.parts, dialect),
            words => Ok(words),
        };
        let alternatives = match alternatives {
            Ok(alternatives) => alternatives,
            Err(limit) => return self.too_many(limit, word, fields),
        };
        let all = alternatives.as_ref().map_or(vec![&word.parts], |all| all.iter().collect());
        self.shell.budget.charge(all.len() / 8);
        let first = fields.words.len();
        for parts in all {
            let is_assignment = alternatives.is_none() && !dialect.is_zsh() && looks_like_assignment(parts);
            let mut fragments =
                self.fragments(parts, if is_assignment { Tildes::Assignment } else { Tildes::Start });
            if dialect.is_zsh() {
                self.expand_equals(&mut fragments);
                // A tilde that names no directory is an error.
                if fragments.first().is_some_and(|it| it.quoting == Quoting::Bare && it.text.starts_with('~'))
                {
                    self.may_discard();
                }
                // An empty alternative is a word too.
                fragments.extend(parts.is_empty().then(|| Fragment::new("", Quoting::Quoted)));
            }
            // Beside an array without elements, empty values may make no word even between quotes.
            let is_blank = (1..parts.len()).contains(&fragments.len())
                && fragments.iter().all(|it| it.text.is_surely_empty())
                && parts.iter().all(|part| matches!(part, Part::Expansion { .. }));
            if is_blank && self.shell.choices.either("blank") == Some(false) {
                continue;
            }
            if alternatives.is_some() && fragments.iter().any(|it| it.text.contains(Text::NUMBER)) {
                fields.loosen();
            }
            // Zsh expands braces last, in each word that is there by then.
            let may_divide = fragments.iter().any(|it| matches!(it.quoting, Quoting::Split | Quoting::Break));
            let before = fields.words.len();
            self.add_fields(fragments, &word.span, fields);
            if dialect.is_zsh() && alternatives.is_some() && may_divide && fields.words.len() > before + 1 {
                fields.loosen_from(first);
            }
            if self.is_too_large(fields) {
                return;
            }
        }
    }

    fn too_many(&mut self, limit: Limit, word: &Word, fields: &mut Fields) {
        self.shell.overflow(limit);
        fields.forget(&word.span, self.shell.budget.allowed(limits::EXPANSION) / 2);
    }

    /// The one text that a word gives where nothing is split or globbed.
    pub fn text(&mut self, word: &Word) -> TextBuf {
        joined(self.fragments(&word.parts, Tildes::Start))
    }

    /// Chooses whether the shell is dash, which lacks much of bash.
    pub fn may_be_dash(&mut self) -> bool {
        self.state.options.may_be_dash && self.shell.choices.either("dash") == Some(false)
    }

    fn index_text(&mut self, word: &Word) -> TextBuf {
        joined(self.fragments(&word.parts, Tildes::Nowhere))
    }

    fn assigned_text(&mut self, word: &Word) -> TextBuf {
        let mut fragments = self.fragments(&word.parts, Tildes::Value);
        if self.state.is_zsh() {
            self.expand_equals(&mut fragments);
        }
        joined(fragments)
    }

    /// A word as a pattern, in which what was quoted is escaped.
    fn pattern(&mut self, word: &Word) -> TextBuf {
        let (fragments, options) = (self.fragments(&word.parts, Tildes::Start), self.state.options);
        let is_understood = !fragments.iter().any(|fragment| fragment.has_extended_operators(options));
        let escaped = |it: Fragment| if it.is_literal(options) { it.text.escaped() } else { it.text };
        let pattern: TextBuf = fragments.into_iter().map(escaped).collect();
        if !options.dialect.is_zsh() {
            return pattern;
        }
        let exact =
            qualifiers::translated(&pattern, options, false).filter(|it| is_understood && !it.is_wider);
        exact.map_or(Text::ANY.into(), |it| it.pattern)
    }

    /// Expands a value as if it stood in double quotes, as bash does with subscripts and prompts.
    pub fn again(&mut self, text: &Text) -> TextBuf {
        self.shell.note_evaluation(text, self.state);
        let source = self.shell.scope.source.nested(text, &self.shell.scope.span, false);
        self.shell.scoped(|shell| {
            if !shell.descend() || shell.is_exhausted() {
                return Text::ANY.into();
            }
            (shell.scope.source, shell.scope.span) = (source, 0..text.size());
            let word = syntax::parse_quoted(text.coded(), self.state.options.dialect);
            shell.expander(self.state).text(&word)
        })
    }

    fn fragments(&mut self, parts: &[Part], tildes: Tildes) -> Vec<Fragment> {
        let mut fragments = Vec::with_capacity(parts.len());
        let (outer, mut bytes) = (std::mem::take(&mut self.carried), 0);
        let mut end = None;
        for (index, part) in parts.iter().enumerate() {
            let before = fragments.len();
            let is_blank = || fragments.iter().all(|it: &Fragment| it.text.is_surely_empty());
            let is_first = index == 0 || self.state.is_zsh() && is_blank();
            match part {
                // Zsh reads the name after a tilde once the rest is expanded.
                Part::Bare(text)
                    if self.state.is_zsh()
                        && is_first
                        && index + 1 < parts.len()
                        && text.starts_with('~')
                        && !text.contains('/') =>
                {
                    match &parts[index + 1] {
                        Part::Quoted(next) if next.starts_with('/') => {
                            self.with_tildes(text, (true, true), tildes, &mut fragments)
                        }
                        _ => {
                            fragments.push(Fragment::new(Text::PATH, Quoting::Quoted));
                            end = end.or(Some(fragments.len()));
                        }
                    }
                }
                Part::Quoted(text) => fragments.push(Fragment::new(text.as_str(), Quoting::Quoted)),
                Part::Bare(text) if text.contains('~') && tildes != Tildes::Nowhere => {
                    self.with_tildes(text, (is_first, index + 1 == parts.len()), tildes, &mut fragments);
                }
                Part::Bare(text) => fragments.push(Fragment::new(text.as_str(), Quoting::Bare)),
                Part::Expansion { kind, quoted, .. } => {
                    self.expansion(kind, *quoted, &mut fragments);
                    // The rest of the word sticks to the first and the last, and any may be those.
                    if parts.len() > 1 && self.are_unordered(&fragments[before..]) {
                        let any = || Fragment::new(Text::ANY, Quoting::Split);
                        let gap = || Fragment::new("", Quoting::Break);
                        fragments.splice(before..before, [any(), gap()]);
                        fragments.extend([gap(), any()]);
                    }
                }
            }
            end = end.or(zsh::takes_rest(part).then_some(fragments.len()));
            bytes += fragments[before..].iter().map(|it| it.text.size()).sum::<usize>();
            if bytes > self.shell.budget.allowed(limits::TEXT_BYTES) {
                self.shell.overflow(Limit::Text);
                (fragments, bytes) = (vec![Fragment::new(Text::ANY, Quoting::Split)], 0);
            }
        }
        fragments.truncate(end.unwrap_or(usize::MAX));
        self.shell.budget.charge(parts.len() / 8);
        self.shell.spend(0, bytes);
        self.carry_word(outer, parts);
        fragments
    }

    /// Whether these may be several words, in an order that is not known.
    fn are_unordered(&self, fragments: &[Fragment]) -> bool {
        fragments.iter().any(|Fragment { text, quoting }| match quoting {
            Quoting::Split => listed::is_list(self.shell, text),
            _ => *quoting == Quoting::Loose,
        })
    }

    fn expansion(&mut self, kind: &Expansion, quoted: bool, fragments: &mut Vec<Fragment>) {
        let text = match kind {
            Expansion::Parameter(parameter) => return self.parameter(parameter, quoted, fragments),
            Expansion::Command(list) => {
                self.substitute(|shell, state| lists::run_list(shell, list, vec![state]))
            }
            Expansion::Backticks(text) => {
                self.substitute(|shell, state| code::evaluate(shell, Text::new(text), state))
            }
            Expansion::Process { writes, body } => {
                return fragments.push(Fragment::new(self.open_pipe(body, *writes), Quoting::Quoted));
            }
            Expansion::Arithmetic(word) => {
                let expression = self.text(word);
                let is_fraction =
                    self.state.is_zsh() && (expression.contains('.') || expression.contains("**"));
                let value = self.required_number(&expression);
                if is_fraction { Text::NAME.into() } else { arithmetic::spelled(value) }
            }
            // Another shell, or a later bash, may give it a meaning.
            Expansion::Invalid(word) => {
                self.text(word);
                self.shell.unresolved(Cause::Syntax);
                Text::ANY.into()
            }
            Expansion::Unparsed(cause) => {
                self.shell.unresolved(*cause);
                Text::ANY.into()
            }
        };
        let is_whole = self.state.is_zsh() && matches!(kind, Expansion::Arithmetic(_));
        fragments.push(Fragment::new(text, Quoting::of_expansion(quoted || is_whole)));
    }

    /// Whether the locale surely takes UTF-8 for characters, and not for bytes.
    fn knows_characters(&self) -> bool {
        let settings =
            ["LC_ALL", "LC_CTYPE", "LANG"].map(|name| self.state.variable(name, self.shell.context));
        let first = settings.iter().filter_map(|it| it.scalar()).find(|text| !text.is_surely_empty());
        first.is_some_and(|text| text.is_known() && text.to_ascii_lowercase().ends_with(".utf-8"))
    }
}

fn joined(mut fragments: Vec<Fragment>) -> TextBuf {
    match fragments.as_mut_slice() {
        [only] => std::mem::take(&mut only.text),
        // Elements of unknown number and order make a text of which nothing is known.
        all if all.iter().any(|fragment| fragment.quoting == Quoting::Loose) => Text::ANY.into(),
        _ => {
            fragments.dedup_by(|next, last| last.text.ends_with(Text::ANY) && next.text == Text::ANY);
            fragments.into_iter().map(|fragment| fragment.text).collect()
        }
    }
}

/// An argument such as `x={a,b}` as the plain word that bash takes it for.
pub(super) fn with_braces(assignment: &Assignment) -> Option<Word> {
    let Assignment { name, index: None, append, value: Assigned::Scalar(word), span } = assignment else {
        return None;
    };
    let is_several = braces::expand(&word.parts, Dialect::Bash)
        .is_ok_and(|words| words.is_some_and(|words| words.len() > 1));
    let start = || Part::Bare(format!("{name}{}", if *append { "+=" } else { "=" }));
    is_several.then(|| Word { parts: [&[start()], &*word.parts].concat(), span: span.clone() })
}

fn looks_like_assignment(parts: &[Part]) -> bool {
    let is_target = |target: &str| is_name(target.split(['[', '+']).next().unwrap_or_default());
    matches!(parts.first(), Some(Part::Bare(text)) if text.split_once('=').is_some_and(|(it, _)| is_target(it)))
}

pub(super) fn is_name(text: &str) -> bool {
    text.starts_with(|c: char| !c.is_ascii_digit()) && text.chars().all(is_name_character)
}

fn is_name_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}
