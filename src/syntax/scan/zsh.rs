//! What zsh reads in another way than bash. A form of its own that the IR lacks is rejected.

use super::word::{Parts, Quoting, plain};
use super::{Scanner, continues_name, is_name, starts_name};
use crate::effects::Cause;
use crate::syntax::ir::{Expansion, Modes, Operator, Parameter, Part, Word};

/// Reserved words that start a construct which bash lacks.
const KEYWORDS: [&str; 3] = ["repeat", "foreach", "end"];
/// The letters that change a value after a colon, and those that say how the next one is applied.
const MODIFIERS: &str = "aAcehlPqQrsStu&";
const MODIFIER_PREFIXES: [char; 5] = ['g', 'f', 'F', 'w', 'W'];

impl Scanner<'_> {
    pub(super) fn is_zsh(&self) -> bool {
        self.dialect.is_zsh()
    }

    /// Whether the `(` of a pattern's group or of glob qualifiers comes next.
    pub(super) fn sees_group(&mut self) -> bool {
        self.is_zsh() && self.sees("(") && !self.rest()[1..].trim_start_matches([' ', '\t']).starts_with(')')
    }

    /// The length of a pattern such as `<1-9>`, if one comes next.
    pub(super) fn number_range(&self) -> Option<usize> {
        let digits = |text: &'_ str| text.bytes().take_while(u8::is_ascii_digit).count();
        let low = self.rest().strip_prefix('<').filter(|_| self.is_zsh())?;
        let high = low[digits(low)..].strip_prefix('-')?;
        high[digits(high)..].starts_with('>').then(|| digits(low) + digits(high) + "<->".len())
    }

    /// Reads a piece of a word that only zsh has. Returns whether there was one.
    pub(super) fn zsh_piece(&mut self, parts: &mut Parts) -> bool {
        let start = self.position;
        if parts.is_empty() && self.is_zsh() && self.eat("=(") {
            let kind = self.expand_nested(|it| Expansion::Process { writes: false, body: it.substitution() });
            parts.expansion(kind, Quoting::Bare, self.span_from(start));
        } else if self.sees_group() {
            self.extended_pattern(parts);
        } else if let Some(length) = self.number_range() {
            parts.bare(&self.rest()[..length]);
            self.position += length;
        } else {
            return false;
        }
        true
    }

    /// Rejects a word of a simple command that is more than a word to zsh.
    pub(super) fn check_zsh_word(&mut self, word: &Word, is_first: bool) {
        let bare = |part: Option<&'_ Part>| match part {
            Some(Part::Bare(text)) => text.clone(),
            _ => String::new(),
        };
        let count = |c| word.parts.iter().map(|part| bare(Some(part)).matches(c).count()).sum::<usize>();
        let closes_group = bare(word.parts.last()).ends_with('}') && count('}') > count('{');
        let start = bare(word.parts.first());
        // Positions, and names beyond ASCII, can be assigned to.
        let assigns = start.split_once('=').is_some_and(|(name, _)| {
            !name.is_empty() && name.trim_end_matches('+').chars().all(|c| c.is_alphanumeric() || c == '_')
        });
        let is_keyword = plain(word).is_some_and(|word| KEYWORDS.contains(&word));
        if closes_group || is_first && (assigns || is_keyword || start.starts_with('{')) {
            self.reject();
        }
    }

    /// Takes what may follow `>`, `>>` or their kin to overrule `noclobber`.
    pub(super) fn skip_clobber_sign(&mut self) {
        if self.is_zsh() && !self.eat("!") {
            self.eat("|");
        }
    }

    /// Reads what follows a `$` without braces; `None` if that is no parameter.
    pub(super) fn zsh_parameter(&mut self) -> Option<Expansion> {
        let start = self.position;
        let (modes, is_understood) = self.signs(Modes::default());
        let names = |byte: u8| continues_name(byte) || matches!(byte, b'@' | b'*') || !byte.is_ascii();
        let is_length = self.peek_second().is_some_and(names) && self.eat("#");
        if self.position > start && !self.peek().is_some_and(names) {
            self.position = start;
            return None;
        }
        let name = self.zsh_name(false)?;
        let is_position = name.starts_with(|c: char| c.is_ascii_digit());
        let index = (!is_position && self.eat("[")).then(|| self.zsh_subscript());
        let modifiers = self.modifiers();
        let operator = match (is_length, modifiers.is_empty()) {
            (true, true) => Operator::Length,
            (false, true) => Operator::Value,
            (false, false) => Operator::Modify(modifiers),
            (true, false) => return Some(Expansion::Unparsed(Cause::Syntax)),
        };
        let parameter = Parameter { name, index, indirect: false, operator, modes };
        Some(if is_understood { Expansion::Parameter(parameter) } else { Expansion::Unparsed(Cause::Syntax) })
    }

    /// A name may hold any letter, and a position has all its digits.
    pub(super) fn zsh_name(&mut self, braced: bool) -> Option<String> {
        let first = self.peek()?;
        if first.is_ascii() && !starts_name(first) {
            return self.parameter_name(braced || first.is_ascii_digit());
        }
        let name: String = self.rest().chars().take_while(|c| c.is_alphanumeric() || *c == '_').collect();
        self.position += name.len();
        (!name.is_empty()).then_some(name)
    }

    /// Reads what follows a `[`, and its `]`.
    fn zsh_subscript(&mut self) -> Word {
        let index = self.subscript(|byte| matches!(byte, b'\n' | b';'));
        self.expect("]");
        index
    }

    /// Flags in a subscript search the array. Quotes are part of a key.
    pub(super) fn as_zsh_subscript(&mut self, index: Word, source: &str) -> Word {
        if source.starts_with('(') {
            self.reject();
        }
        let Some(quote) = source.get(..1).filter(|first| matches!(*first, "\"" | "'")) else { return index };
        let (mut parts, span) = (Parts::default(), index.span.clone());
        parts.quoted(quote);
        parts.extend(index);
        parts.quoted(quote);
        parts.into_word(span)
    }

    /// Reads the flags and signs at the start of `${..}`, and tells whether all are understood.
    pub(super) fn modes(&mut self) -> (Modes, bool) {
        let mut modes = Modes::default();
        if !self.is_zsh() {
            return (modes, true);
        }
        let mut is_understood = true;
        if self.eat("(") {
            while is_understood && !self.eat(")") {
                match self.eat_any(&[("@", '@'), ("f", 'f'), ("s", 's'), ("j", 'j')]) {
                    Some('@') => modes.keeps_elements = true,
                    Some('f') => modes.separator = Some("\n".to_owned()),
                    Some(flag) => {
                        let argument = self.flag_argument();
                        is_understood = argument.is_some();
                        *if flag == 's' { &mut modes.separator } else { &mut modes.joiner } = argument;
                    }
                    None => is_understood = false,
                }
            }
        }
        let (modes, has_known_signs) = self.signs(modes);
        (modes, is_understood && has_known_signs)
    }

    fn flag_argument(&mut self) -> Option<String> {
        let delimiter = self.rest().chars().next().filter(|c| ":./_|,".contains(*c))?;
        let (argument, _) = self.rest()[1..].split_once(delimiter)?;
        let is_plain = !argument.is_empty() && !argument.contains(['$', '`', '\\', '"', '\'', '{', '}', ')']);
        self.position += if is_plain { argument.len() + 2 } else { 0 };
        is_plain.then(|| argument.to_owned())
    }

    fn signs(&mut self, modes: Modes) -> (Modes, bool) {
        match self.eat_while(|byte| b"=~^+".contains(&byte)).as_str() {
            "=" => (Modes { splits: true, ..modes }, true),
            "~" => (Modes { globs: true, ..modes }, true),
            signs => (modes, signs.is_empty()),
        }
    }

    /// Takes modifiers such as `:t:r`, and returns their letters. `?` stands for one with an argument, which
    /// may reach to the end of the word.
    fn modifiers(&mut self) -> String {
        let mut letters = String::new();
        while let Some(rest) = self.rest().strip_prefix(':') {
            let unprefixed = rest.trim_start_matches(MODIFIER_PREFIXES);
            let Some(letter) = unprefixed.chars().next().filter(|c| MODIFIERS.contains(*c)) else { break };
            if unprefixed.len() < rest.len() || "sS&".contains(letter) {
                return letters + "?";
            }
            letters.push(letter);
            self.position += 2;
        }
        letters
    }

    /// Reads the operator of `${..}` if it is zsh's own. The error is one that is not understood.
    pub(super) fn zsh_operator(&mut self) -> Result<Option<Operator>, ()> {
        let Some(rest) = self.rest().strip_prefix(':').filter(|_| self.is_zsh()) else { return Ok(None) };
        if rest.starts_with(['#', '|', '*', '^', '/', ':', '&']) {
            return Err(());
        }
        if !rest.starts_with(|c: char| MODIFIERS.contains(c) || MODIFIER_PREFIXES.contains(&c)) {
            return Ok(None);
        }
        let letters = self.modifiers();
        if self.sees("}") && !letters.contains('?') { Ok(Some(Operator::Modify(letters))) } else { Err(()) }
    }

    /// Whether zsh ends an operator's words where bash does, and takes them for the same.
    pub(super) fn has_plain_operands(operator: &Operator) -> bool {
        let nests =
            |word: &Word| word.parts.iter().any(|it| matches!(it, Part::Bare(it) if it.contains('{')));
        let modifies = |word: &Word| matches!(word.parts.first(), Some(Part::Quoted(it)) if it.get(..1).is_some_and(is_name));
        match operator {
            Operator::Fallback { word, .. } | Operator::Trim { pattern: word, .. } => !nests(word),
            Operator::Replace { pattern, with, .. } => !nests(pattern) && !nests(with),
            Operator::Slice { length, .. } => !length.as_ref().is_some_and(modifies),
            _ => true,
        }
    }
}

pub(in crate::syntax) fn is_zsh_keyword(word: &str) -> bool {
    KEYWORDS.contains(&word) || word == "nocorrect"
}

/// Whether `$'..'` has only escapes on which the two shells agree.
pub(super) fn has_common_escapes(text: &str) -> bool {
    let is_common = |escape: &str| {
        escape.starts_with(|c: char| c.is_ascii_digit() || "abeEfnrtvxuU'\"".contains(c))
            && !escape.starts_with("x{")
    };
    text.replace(r"\\", "").split('\\').skip(1).all(is_common)
}
