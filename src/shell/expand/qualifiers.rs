//! Zsh's patterns, put in the terms of bash's, and the qualifiers at the end of its globs.

use super::{Expander, Fields};
use crate::effects::{Cause, Span};
use crate::fs::{Kind, Last};
use crate::shell::options::Options;
use crate::text::{Text, TextBuf};

/// What the `(..)` at the end of a glob asks for.
#[derive(Default)]
struct Qualifiers {
    kind: Option<Kind>,
    sees_dots: bool,
    may_be_empty: bool,
    /// Some matches are left out, or put in another order, in a way that is not followed.
    is_inexact: bool,
    modifiers: Vec<char>,
}

impl Qualifiers {
    /// `None` for any that is not understood. Some of those run code.
    fn parse(mut text: &str) -> Option<Self> {
        let (mut all, mut is_compound) = (Self::default(), false);
        while let Some(letter) = text.chars().next() {
            text = &text[letter.len_utf8()..];
            all.is_inexact |= !"./@ND:".contains(letter) || all.kind.is_some() && "./@".contains(letter);
            match letter {
                '.' => all.kind = Some(Kind::File),
                '/' => all.kind = Some(Kind::Directory),
                '@' => all.kind = Some(Kind::Link),
                'N' => all.may_be_empty = true,
                'D' => all.sees_dots = true,
                '^' | '-' | ',' => is_compound = true,
                'o' | 'O' => text = text.strip_prefix(|key| "nLlamcdN".contains(key))?,
                '[' => text = text.trim_start_matches(|c| "0123456789,-".contains(c)).strip_prefix(']')?,
                'a' | 'c' | 'm' | 'L' | 'l' | 'Y' => {
                    let number = text.strip_prefix(|unit| "MwhmsdkKgGp".contains(unit)).unwrap_or(text);
                    let digits = number.strip_prefix(['+', '-']).unwrap_or(number);
                    text = Some(digits.trim_start_matches(|c: char| c.is_ascii_digit()))
                        .filter(|it| *it != digits)?;
                }
                ':' => {
                    let letter =
                        |text: &str| text.parse().ok().filter(|letter| "htreulaAP".contains(*letter));
                    all.modifiers =
                        std::mem::take(&mut text).split(':').map(letter).collect::<Option<_>>()?;
                }
                _ => "*=p%FrwxAIERWXsStUGn".contains(letter).then_some(())?,
            }
        }
        Some(Self { kind: all.kind.filter(|_| !is_compound), ..all })
    }
}

/// A glob without its qualifiers, and their text. A group with alternatives is part of the pattern.
fn without_qualifiers(pattern: &Text) -> (&Text, &str) {
    let is_escaped = |before: &Text| (before.size() - before.trim_end_matches('\\').size()) % 2 == 1;
    let group = pattern.strip_suffix(')').filter(|it| !is_escaped(it)).and_then(|it| it.rsplit_once('('));
    match group {
        Some((start, inside)) if is_escaped(start) => (pattern, if inside.contains('|') { "" } else { "e" }),
        Some((start, inside)) if !inside.contains(['|', ')']) => (start, inside.coded()),
        _ => (pattern, ""),
    }
}

/// A pattern of zsh's as bash would write it.
pub(super) struct Translation {
    pub pattern: TextBuf,
    /// It may match more than the original.
    pub is_wider: bool,
}

/// With `is_path`, a slash ends each name. `None` for what bash cannot say.
pub(super) fn translated(pattern: &Text, options: Options, is_path: bool) -> Option<Translation> {
    let (mut rest, mut written) = (pattern.coded(), String::new());
    let (mut depth, mut negations, mut is_wider) = (0usize, 0, false);
    while let Some(c) = rest.chars().next() {
        let mut length = c.len_utf8();
        match c {
            '\\' => {
                length += rest[1..].chars().next().map_or(0, char::len_utf8);
                written += &rest[..length];
            }
            '[' => {
                let first = 2 + usize::from(rest[1..].starts_with(['!', '^']));
                length = rest.get(first..).and_then(|it| it.find(']')).map_or(1, |end| first + end + 1);
                written += &rest[..length];
            }
            '<' if number_range(rest).is_some() => {
                (length, is_wider) = (number_range(rest)?, true);
                written += "+([0-9])";
            }
            '^' if options.extendedglob => {
                (depth == 0 && !is_wider && number_range_in(rest).is_none()).then_some(())?;
                negations += 1;
                written += "!(";
            }
            '/' if is_path => {
                (depth == 0).then_some(())?;
                written += &(")".repeat(std::mem::take(&mut negations)) + "/");
            }
            '(' => {
                depth += 1;
                written += "@(";
            }
            '|' if depth == 0 => return None,
            _ => {
                depth = depth.checked_sub(usize::from(c == ')'))?;
                written.push(c);
            }
        }
        rest = &rest[length..];
    }
    (depth == 0).then(|| Translation { pattern: (written + &")".repeat(negations)).into(), is_wider })
}

/// The length of the `<1-9>` that a text starts with.
fn number_range(text: &str) -> Option<usize> {
    let digits = |c: char| c.is_ascii_digit();
    let rest = text.strip_prefix('<')?.trim_start_matches(digits).strip_prefix('-')?;
    Some(text.len() - rest.trim_start_matches(digits).strip_prefix('>')?.len())
}

fn number_range_in(text: &str) -> Option<usize> {
    text.match_indices('<').find_map(|(at, _)| number_range(&text[at..]))
}

impl Expander<'_, '_> {
    /// Adds a word, or the paths that match it if it is a glob.
    pub(super) fn add_paths_in_zsh(
        &mut self,
        pattern: &Text,
        text: TextBuf,
        span: &Span,
        fields: &mut Fields,
    ) {
        let options = self.state.options;
        let (glob, qualifiers) = without_qualifiers(pattern);
        let translation = translated(glob, options, true).filter(|_| !glob.contains("***/"));
        let Some((Translation { pattern, is_wider }, wanted)) =
            translation.zip(Qualifiers::parse(qualifiers))
        else {
            self.shell.unresolved(Cause::Syntax);
            return fields.push(Text::ANY.into(), span);
        };
        if qualifiers.is_empty() && !pattern.has_wildcards() {
            return fields.push(text, span);
        }
        // Only before a slash does `**` descend.
        let pattern = pattern.strip_suffix("**").map_or(pattern.clone(), |start| start.to_owned() + "*");
        let mut found = Fields::default();
        self.state.options =
            Options { dotglob: options.dotglob || wanted.sees_dots, nullglob: true, ..options };
        self.add_paths(&pattern, text.clone(), span, &mut found);
        self.state.options = options;
        let (view, from) = (self.shell.disk.now(), &self.state.directory.real);
        let may_be = |path: &Text, kind| {
            let reals = view.resolve(from, path, Last::Keep);
            !path.is_known() || reals.iter().any(|real| [kind, Kind::Unknown].contains(&view.kind(real)))
        };
        found.words.retain(|path| wanted.kind.is_none_or(|kind| may_be(path, kind)));
        let is_loose =
            is_wider || wanted.is_inexact || found.loose_from.is_some() || !wanted.modifiers.is_empty();
        if is_loose {
            fields.loosen();
        }
        if !options.nullglob && !wanted.may_be_empty && (found.words.is_empty() || is_loose) {
            if options.nonomatch && self.shell.choices.either("unmatched") == Some(true) {
                return fields.push(text, span);
            }
            // No match is an error, but an earlier program may have made one, for which the pattern stands.
            found.words.extend(found.words.is_empty().then(|| glob.unescaped()));
            if !options.nonomatch {
                self.may_discard();
            }
        }
        for letter in wanted.modifiers {
            found.words = found.words.iter().flat_map(|path| self.modified(path, letter)).collect();
            found.words.sort();
        }
        found.words.into_iter().for_each(|path| fields.push(path, span));
        fields.globbed = fields.words.len();
    }
}
