//! Word expansion, with one entry point for each context: fields, plain text, an assignment, a pattern.

mod arithmetic;
mod braces;
mod fields;
mod operators;
mod parameter;
mod pathname;
mod substitution;

pub(super) use self::fields::Fields;
use self::fields::{Piece, Quoting};
use super::Shell;
use super::state::State;
use crate::effects::Cause;
use crate::fs;
use crate::limits::{self, Limit};
use crate::syntax::{self, Assigned, Assignment, Expansion, Part, Word};
use crate::text::glob;
use crate::text::unknown::{self, ANY, NUMBER};

/// Where in a word a tilde is expanded.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Tildes {
    Start,
    /// Also after each `:`.
    Value,
    /// Also after the first `=`, as in `if=~/file`.
    Assignment,
}

impl Shell<'_> {
    /// Adds the words that a word of a command expands to.
    pub(super) fn expand(&mut self, word: &Word, state: &mut State, fields: &mut Fields) {
        match &*word.parts {
            [Part::Quoted(text)] => fields.push(text.clone(), &word.span),
            [Part::Bare(text)] if !text.contains(['{', '~', '*', '?', '[', '(']) => {
                fields.push(text.clone(), &word.span)
            }
            _ => self.expand_parts(word, state, fields),
        }
        if self.is_too_large(fields) {
            self.too_many(Limit::Expansion, word, fields);
        }
    }

    fn is_too_large(&self, fields: &Fields) -> bool {
        fields.words.len() > self.allowed(limits::EXPANSION)
            || fields.bytes > self.allowed(limits::TEXT_BYTES) * 16
    }

    fn expand_parts(&mut self, word: &Word, state: &mut State, fields: &mut Fields) {
        let alternatives = if state.options.nobraces { Ok(None) } else { braces::expand(&word.parts) };
        let alternatives = match alternatives {
            Ok(alternatives) => alternatives,
            Err(limit) => return self.too_many(limit, word, fields),
        };
        let all = alternatives.as_ref().map_or(vec![&word.parts], |all| all.iter().collect());
        self.budget.steps += all.len() / 8;
        for parts in all {
            let is_assignment = alternatives.is_none() && looks_like_assignment(parts);
            let tildes = if is_assignment { Tildes::Assignment } else { Tildes::Start };
            let pieces = self.pieces(parts, tildes, state);
            if alternatives.is_some() && pieces.iter().any(|piece| piece.text.contains(NUMBER)) {
                fields.loosen();
            }
            self.add_fields(pieces, &word.span, state, fields);
            if self.is_too_large(fields) {
                return;
            }
        }
    }

    fn too_many(&mut self, limit: Limit, word: &Word, fields: &mut Fields) {
        self.overflow(limit);
        fields.forget(&word.span, self.allowed(limits::EXPANSION) / 2);
    }

    /// The one text that a word gives where nothing is split or globbed.
    pub(super) fn text(&mut self, word: &Word, state: &mut State) -> String {
        joined(self.pieces(&word.parts, Tildes::Start, state))
    }

    pub(super) fn assigned_text(&mut self, word: &Word, state: &mut State) -> String {
        joined(self.pieces(&word.parts, Tildes::Value, state))
    }

    /// A word as a pattern, in which what was quoted is escaped.
    pub(super) fn pattern(&mut self, word: &Word, state: &mut State) -> String {
        let pieces = self.pieces(&word.parts, Tildes::Start, state).into_iter();
        pieces
            .map(
                |piece| if piece.quoting == Quoting::Quoted { glob::escape(&piece.text) } else { piece.text },
            )
            .collect()
    }

    /// Expands a value as if it stood in double quotes, as bash does with subscripts and prompts.
    pub(super) fn expand_again(&mut self, text: &str, state: &mut State) -> String {
        let source = self.scope.source.nested(text, &self.scope.span, false);
        self.scoped(|shell| {
            if !shell.descend() || shell.is_exhausted() {
                return ANY.into();
            }
            (shell.scope.source, shell.scope.span) = (source, 0..text.len());
            shell.text(&syntax::parse_quoted(text, shell.deadline), state)
        })
    }

    fn pieces(&mut self, parts: &[Part], tildes: Tildes, state: &mut State) -> Vec<Piece> {
        let mut pieces = Vec::with_capacity(parts.len());
        let mut bytes = 0;
        for (index, part) in parts.iter().enumerate() {
            let before = pieces.len();
            match part {
                Part::Quoted(text) => pieces.push(Piece::new(text, Quoting::Quoted)),
                Part::Bare(text) if text.contains('~') => {
                    self.with_tildes(
                        text,
                        (index == 0, index + 1 == parts.len()),
                        tildes,
                        state,
                        &mut pieces,
                    );
                }
                Part::Bare(text) => pieces.push(Piece::new(text, Quoting::Bare)),
                Part::Expansion { kind, quoted, .. } => self.expansion(kind, *quoted, state, &mut pieces),
            }
            bytes += pieces[before..].iter().map(|piece| piece.text.len()).sum::<usize>();
            if bytes > self.allowed(limits::TEXT_BYTES) {
                self.overflow(Limit::Text);
                (pieces, bytes) = (vec![Piece::new(ANY, Quoting::Split)], 0);
            }
        }
        self.spend(0, bytes);
        pieces
    }

    fn expansion(&mut self, kind: &Expansion, quoted: bool, state: &mut State, pieces: &mut Vec<Piece>) {
        let text = match kind {
            Expansion::Parameter(parameter) => return self.parameter(parameter, quoted, state, pieces),
            Expansion::Command(list) => self.substitute(state, |shell, state| shell.list(list, vec![state])),
            Expansion::Backticks(text) => self.substitute(state, |shell, state| shell.evaluate(text, state)),
            Expansion::Process { writes, body } => {
                return pieces.push(Piece::new(self.open_pipe(body, *writes, state), Quoting::Quoted));
            }
            Expansion::Arithmetic(word) => {
                self.arithmetic_word(word, state).map_or(NUMBER.into(), |value| value.to_string())
            }
            // Another shell, or a later bash, may give it a meaning.
            Expansion::Invalid(word) => {
                self.text(word, state);
                self.unresolved(Cause::Syntax);
                ANY.into()
            }
            Expansion::Unparsed(cause) => {
                self.unresolved(*cause);
                ANY.into()
            }
        };
        pieces.push(Piece::new(text, Quoting::of_expansion(quoted)));
    }

    /// `ends` tells whether the text starts and whether it ends its word.
    fn with_tildes(
        &self,
        text: &str,
        ends: (bool, bool),
        tildes: Tildes,
        state: &State,
        pieces: &mut Vec<Piece>,
    ) {
        let first_equals = text.find('=').filter(|_| ends.0 && tildes == Tildes::Assignment);
        let mut done = 0;
        for (at, _) in text.match_indices('~') {
            let applies = match text[..at].chars().next_back() {
                None => ends.0,
                Some(':') => tildes != Tildes::Start,
                Some(_) => first_equals == Some(at - 1),
            };
            let length =
                applies.then(|| text[at..].find(['/', ':']).or(ends.1.then_some(text.len() - at))).flatten();
            if let Some((length, directory)) =
                length.and_then(|length| Some((length, self.tilde(&text[at + 1..at + length], state)?)))
            {
                pieces.extend([
                    Piece::new(&text[done..at], Quoting::Bare),
                    Piece::new(directory, Quoting::Quoted),
                ]);
                done = at + length;
            }
        }
        pieces.push(Piece::new(&text[done..], Quoting::Bare));
    }

    fn tilde(&self, name: &str, state: &State) -> Option<String> {
        let home = self.context.home.as_ref().map(|home| home.path.to_string());
        let is_ours = |home: &String| {
            fs::base_name(home) == name || self.context.variables.get("USER").is_some_and(|user| user == name)
        };
        match name {
            "" => self.variable("HOME", state).scalar().or(home).or(Some(unknown::PATH.into())),
            "+" => self.variable("PWD", state).scalar(),
            "-" => self.variable("OLDPWD", state).scalar(),
            _ if name.trim_start_matches(['+', '-']).parse::<usize>().is_ok() => state.stack_entry(name),
            _ if !name.chars().all(|c| c.is_alphanumeric() || "._-".contains(c)) => None,
            "root" => home.filter(is_ours).or(Some("/root".to_owned())),
            _ if home.as_ref().is_some_and(is_ours) => home,
            // Another user's home is taken to lie beside ours. Without one, the word stays as it is.
            _ => {
                let beside = self.context.home.as_ref()?.path.parent().join(name);
                (self.kind(&beside, &beside, state) != fs::Kind::Missing).then(|| beside.to_string())
            }
        }
    }
}

fn joined(mut pieces: Vec<Piece>) -> String {
    match pieces.as_mut_slice() {
        [only] => std::mem::take(&mut only.text),
        _ => {
            pieces.dedup_by(|next, last| last.text.ends_with(ANY) && next.text.chars().eq([ANY]));
            pieces.into_iter().map(|piece| piece.text).collect()
        }
    }
}

/// An argument such as `x={a,b}` as the plain word that bash takes it for.
pub(super) fn with_braces(assignment: &Assignment) -> Option<Word> {
    let Assignment { name, index: None, append, value: Assigned::Scalar(word), span } = assignment else {
        return None;
    };
    let is_several =
        braces::expand(&word.parts).is_ok_and(|words| words.is_some_and(|words| words.len() > 1));
    let start = || Part::Bare(format!("{name}{}", if *append { "+=" } else { "=" }));
    is_several.then(|| Word { parts: [&[start()], &*word.parts].concat(), span: span.clone() })
}

fn looks_like_assignment(parts: &[Part]) -> bool {
    matches!(parts.first(), Some(Part::Bare(text)) if text.split_once('=').is_some_and(|(name, _)| is_name(name)))
}

pub(super) fn is_name(text: &str) -> bool {
    text.starts_with(|c: char| !c.is_ascii_digit()) && text.chars().all(is_name_character)
}

fn is_name_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}
