//! Simple commands and redirections.

use super::assignment::Placement;
use super::keyword::is_keyword;
use super::word::plain;
use super::{Scanner, continues_name, is_name};
use crate::syntax::ir::*;
use crate::syntax::token::{Prefix, TokenKind};

/// Longer spellings stand before those that they start with.
const OPERATORS: [(&str, RedirectOperator); 11] = [
    (">&", RedirectOperator::DuplicateOutput),
    (">>", RedirectOperator::Append),
    (">|", RedirectOperator::Write),
    (">", RedirectOperator::Write),
    ("<<<", RedirectOperator::HereString),
    ("<<", RedirectOperator::HereDocument),
    ("<&", RedirectOperator::DuplicateInput),
    ("<>", RedirectOperator::ReadWrite),
    ("<", RedirectOperator::Read),
    ("&>>", RedirectOperator::AppendBoth),
    ("&>", RedirectOperator::WriteBoth),
];

impl Scanner<'_> {
    /// Reads a simple command, or the name of a function or coprocess, which starts like one.
    pub(super) fn simple_command(&mut self, start: usize) {
        let (mut assignments, mut arguments, mut redirects) = (Vec::new(), Vec::new(), Vec::new());
        let mut setting = Some(Placement::Leading);
        let mut end = start;
        while self.skip_blanks().is_some() {
            if let Some(redirect) = self.redirect() {
                redirects.push(redirect);
                if !assignments.is_empty() || !arguments.is_empty() {
                    setting = setting.and_then(Placement::after_redirect);
                }
            } else if !self.sees_any_word() || self.is_zsh() && self.sees_word("}") {
                break;
            } else {
                let argument = self.argument(setting);
                if let (true, Argument::Word(word)) = (self.is_zsh(), &argument) {
                    self.check_zsh_word(word, arguments.is_empty());
                }
                match argument {
                    // It only keeps zsh from correcting the spelling.
                    Argument::Word(word)
                        if self.is_zsh() && arguments.is_empty() && plain(&word) == Some("nocorrect") => {}
                    Argument::Assignment(assignment) if arguments.is_empty() => assignments.push(assignment),
                    Argument::Word(word) if arguments.is_empty() => {
                        if assignments.is_empty() && redirects.is_empty() && self.definition(&word, start) {
                            return;
                        }
                        setting = self.program(&word, !redirects.is_empty());
                        arguments.push(Argument::Word(word));
                    }
                    argument => arguments.push(argument),
                }
            }
            end = self.position;
        }
        self.position = end;
        arguments.shrink_to_fit();
        let kind = CommandKind::Simple { assignments, arguments };
        self.push(TokenKind::Command(Command { kind, redirects, span: self.span_from(start) }), start);
    }

    /// How the words after this first one are read.
    fn program(&mut self, word: &Word, after_redirect: bool) -> Option<Placement> {
        let program = plain(word)?;
        // Bash reprints a substitution with the redirections last, and runs that text.
        if after_redirect && self.line.in_substitution && is_keyword(program) {
            self.reject();
        }
        Placement::after_program(program)
    }

    /// Takes a command's first word as the name of a function or coprocess, if it is one.
    fn definition(&mut self, word: &Word, start: usize) -> bool {
        if self.empty_parentheses() {
            let name = self.name_of(word);
            self.push(TokenKind::Prefix(Prefix::Function(name)), start);
            return true;
        }
        if !matches!(self.line.last(), Some(TokenKind::Prefix(Prefix::Coprocess(None)))) {
            return false;
        }
        let end = self.position;
        self.skip_blanks();
        let named = self.sees_compound();
        if named {
            let name = self.name_of(word);
            self.line.replace_last(TokenKind::Prefix(Prefix::Coprocess(Some(name))));
        } else if self.next_keyword().is_some()
            || !self.eat_while(continues_name).is_empty() && self.sees("[")
        {
            // Bash reads the second word as it would a first.
            self.reject();
        }
        self.position = end;
        named
    }

    fn argument(&mut self, setting: Option<Placement>) -> Argument {
        let argument = match setting {
            Some(setting) => self.assignment_or_word(setting),
            None => Argument::Word(self.word()),
        };
        // `{name[index]}>file` stores a descriptor in an array, for which the IR has no form.
        if let Argument::Word(Word { parts, .. }) = &argument
            && matches!(self.peek(), Some(b'<' | b'>'))
            && matches!(parts.first(), Some(Part::Bare(first)) if first.starts_with('{'))
            && matches!(parts.last(), Some(Part::Bare(last)) if last.ends_with("]}"))
        {
            self.reject();
        }
        argument
    }

    pub(super) fn redirect(&mut self) -> Option<Redirect> {
        if !matches!(self.peek()?, b'<' | b'>' | b'&' | b'{' | b'0'..=b'9') {
            return None;
        }
        let start = self.position;
        let descriptor = self.descriptor().unwrap_or(Descriptor::Default);
        if self.sees_process() || self.number_range().is_some() {
            self.position = start;
            return None;
        }
        let operator = if self.is_zsh() && self.eat(">>&") {
            RedirectOperator::AppendBoth
        } else {
            self.eat_any(&OPERATORS)?
        };
        if self.slice(start..self.position).contains('>') {
            self.skip_clobber_sign();
        }
        let target = match operator {
            RedirectOperator::HereDocument => self.announce_document(),
            RedirectOperator::DuplicateInput | RedirectOperator::DuplicateOutput => self.duplicated(),
            _ => self.required_word(),
        };
        Some(Redirect { descriptor, operator, target, span: self.span_from(start) })
    }

    /// Takes a number or `{name}` that touches a redirection operator.
    pub(super) fn descriptor(&mut self) -> Option<Descriptor> {
        let start = self.position;
        let descriptor = if self.eat("{") {
            let name = self.eat_while(continues_name);
            let is_whole = is_name(&name) && self.eat("}");
            // In zsh, a name need not touch it.
            let is_zsh = self.is_zsh();
            self.eat_while(|byte| is_zsh && matches!(byte, b' ' | b'\t'));
            is_whole.then_some(Descriptor::Variable(name))
        } else {
            let number = self.eat_while(|byte| byte.is_ascii_digit()).parse::<i32>();
            // Zsh takes more digits than one for a word.
            let number = number.ok().filter(|_| !self.is_zsh() || self.position == start + 1);
            number.map(|number| Descriptor::Number(number.unsigned_abs()))
        };
        if descriptor.is_some()
            && (matches!(self.peek(), Some(b'<' | b'>')) || self.is_zsh() && self.sees("&>"))
            && !self.sees_process()
            && self.number_range().is_none()
        {
            return descriptor;
        }
        self.position = start;
        None
    }

    /// The word after `>&` or `<&`. A `-` is complete by itself: `>&-ls` runs `ls`.
    fn duplicated(&mut self) -> Word {
        let next = self.skip_blanks();
        let start = self.position;
        if self.eat("-") {
            return Word { parts: vec![Part::Bare("-".into())], span: self.span_from(start) };
        }
        if next.is_some_and(|byte| byte.is_ascii_digit()) { self.word() } else { self.required_word() }
    }
}
