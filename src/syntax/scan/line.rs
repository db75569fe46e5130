//! Scripts, a line at a time. A line ends at the first newline outside any construct.

use std::mem;

use super::Scanner;
use super::document::Documents;
use crate::effects::Cause;
use crate::limits::{self, Limit};
use crate::syntax::ir::{CaseEnd, Connector, List};
use crate::syntax::token::{Closer, Heading, Prefix, Token, TokenKind};
use crate::syntax::{grammar, lower};

#[derive(Default)]
pub(super) struct Tokens {
    tokens: Vec<Token>,
    pub open: Vec<Open>,
    pub documents: Documents,
    /// Inside `$( )`, where a `)` that closes nothing else ends the script.
    pub in_substitution: bool,
    /// The body of a here-document has been read, on this line or an earlier one of the script.
    pub after_document: bool,
    /// The pipes so far in the current pipeline.
    pipes: usize,
}

/// A compound command whose end is still to come.
pub(super) struct Open {
    pub closer: Closer,
    /// A `for` loop whose body is in braces.
    pub braced_loop: bool,
    outer_pipes: usize,
}

impl Tokens {
    pub fn last(&self) -> Option<&TokenKind> {
        self.tokens.last().map(|token| &token.kind)
    }

    pub fn replace_last(&mut self, kind: TokenKind) {
        if let Some(token) = self.tokens.last_mut() {
            token.kind = kind;
        }
    }
}

impl Scanner<'_> {
    /// Reads the rest of the text as commands.
    pub fn script(&mut self) -> List {
        self.lines(false)
    }

    /// Reads commands up to and including the `)` of a substitution.
    pub(super) fn substitution(&mut self) -> List {
        let list = self.uncounted(|scanner| scanner.lines(true));
        self.expect(")");
        list
    }

    fn lines(&mut self, in_substitution: bool) -> List {
        let (outer, depth) = (mem::take(&mut self.line), self.depth);
        let mut list = List::new();
        while self.skip_blanks().is_some_and(|byte| !in_substitution || byte != b')') {
            let (start, earlier) = (self.position, self.fault.take());
            self.line.in_substitution = in_substitution;
            self.read_line();
            self.depth = depth;
            let after_document = self.line.after_document;
            let mut statements = self.lower_line();
            self.line.after_document = after_document;
            if let Some(cause) = self.fault {
                statements = lower::broken(statements, cause, self.span_from(start));
            }
            if list.is_empty() {
                list = statements;
            } else {
                list.append(&mut statements);
            }
            earlier.into_iter().for_each(|cause| self.note(cause));
        }
        self.line = outer;
        list
    }

    fn lower_line(&mut self) -> List {
        let Tokens { mut tokens, documents, .. } = mem::take(&mut self.line);
        documents.fill(&mut tokens);
        if tokens.is_empty() || matches!(self.fault, Some(Cause::Limit(_))) {
            return lower::loose_commands(tokens);
        }
        match grammar::constructs(&tokens) {
            Ok(constructs) => {
                let (list, valid) = lower::statements(tokens, constructs);
                if !valid {
                    self.reject();
                }
                list
            }
            Err(cause) => {
                self.note(cause);
                lower::loose_commands(tokens)
            }
        }
    }

    fn read_line(&mut self) {
        loop {
            self.spend(1);
            let next = self.skip_blanks();
            let start = self.position;
            match next {
                None => break,
                Some(b')') if self.line.in_substitution && self.line.open.is_empty() => {
                    // Bash would take the body from the lines after the substitution, with a warning.
                    if self.line.documents.are_awaited() {
                        self.reject();
                    }
                    break;
                }
                Some(b'\n') if self.end_of_line(start) => return,
                Some(b'\n') => {}
                Some(b';' | b'|' | b')') => self.operator(start),
                Some(b'&') if !self.sees("&>") => self.operator(start),
                Some(_) if self.may_lose_semicolon() => {
                    self.command(start);
                    if !self.line.last().is_some_and(TokenKind::ends_list) {
                        self.reject();
                    }
                }
                Some(_) => self.command(start),
            }
        }
        self.complete_prefix(self.position);
    }

    /// Bash 5.2 prints a substitution back to text before it runs it, and then loses a `;` that comes after
    /// a here-document. The next command becomes arguments of the one before.
    fn may_lose_semicolon(&self) -> bool {
        let Tokens { in_substitution, after_document, tokens, .. } = &self.line;
        *in_substitution
            && !self.is_zsh()
            && *after_document
            && tokens.last().is_some_and(|last| self.slice(last.span.clone()) == ";")
    }

    /// Takes a newline, and tells whether the line is complete.
    fn end_of_line(&mut self, start: usize) -> bool {
        if !matches!(self.line.last(), Some(TokenKind::Prefix(Prefix::Function(_)))) {
            self.complete_prefix(start);
        }
        if self.line.last().is_some_and(TokenKind::ends_command) {
            self.push(TokenKind::End { background: false }, start);
        }
        self.newline();
        self.line.open.is_empty() && matches!(self.line.last(), None | Some(TokenKind::End { .. }))
    }

    /// At the end of a statement, `time` and `!` may lack their command.
    fn complete_prefix(&mut self, start: usize) {
        match self.line.last() {
            Some(TokenKind::Prefix(Prefix::Not | Prefix::Time)) => self.push(TokenKind::Nothing, start),
            Some(TokenKind::Prefix(_)) => self.reject(),
            _ => {}
        }
    }

    /// Skips blank lines too, and returns the byte after them.
    pub(super) fn skip_lines(&mut self) -> Option<u8> {
        while self.skip_blanks()? == b'\n' {
            self.newline();
        }
        self.peek()
    }

    fn operator(&mut self, start: usize) {
        const ARM_ENDS: [(&str, CaseEnd); 3] =
            [(";;&", CaseEnd::TestNext), (";;", CaseEnd::Stop), (";&", CaseEnd::RunNext)];
        if let Some(connector) = self.eat_any(&[("&&", Connector::And), ("||", Connector::Or)]) {
            self.push(TokenKind::Connector(connector), start);
        } else if let Some(errors) = self.eat_any(&[("|&", true), ("|", false)]) {
            self.push(TokenKind::Pipe { errors }, start);
        } else if let Some(end) = self.eat_any(&ARM_ENDS) {
            self.push(TokenKind::Heading(Heading::ArmEnd(end)), start);
            match self.line.open.last() {
                Some(Open { closer: Closer::Esac, .. }) => self.case_patterns(),
                _ => self.reject(),
            }
        } else if self.is_zsh() && (self.eat("&!") || self.eat("&|")) {
            self.push(TokenKind::End { background: true }, start);
        } else if let Some(background) = self.eat_any(&[(";", false), ("&", true)]) {
            if !background {
                self.complete_prefix(start);
            }
            self.push(TokenKind::End { background }, start);
        } else {
            self.expect(")");
            self.close(Closer::Parenthesis, start);
        }
    }

    pub(super) fn push(&mut self, kind: TokenKind, start: usize) {
        // The grammar does not see prefixes, so it cannot tell when one is out of place.
        let misplaced = match (self.line.last(), &kind) {
            (Some(last), TokenKind::Prefix(_)) => last.ends_command(),
            (Some(TokenKind::Prefix(_)), TokenKind::Command(_) | TokenKind::Nothing) => false,
            (Some(TokenKind::Prefix(_)), TokenKind::Heading(heading)) => heading.closer().is_none(),
            (last, _) => matches!(last, Some(TokenKind::Prefix(_))),
        };
        if misplaced {
            self.reject();
        }
        self.count(&kind);
        let span = self.span_from(start);
        self.line.tokens.push(Token { kind, span });
    }

    /// Keeps track of nesting and of the length of the pipeline.
    fn count(&mut self, kind: &TokenKind) {
        let line = &mut self.line;
        match kind {
            TokenKind::Pipe { .. } => line.pipes += 1,
            TokenKind::Connector(_) | TokenKind::End { .. } => line.pipes = 0,
            TokenKind::Heading(heading) => {
                let outer_pipes = mem::take(&mut line.pipes);
                if let Some(closer) = heading.closer() {
                    line.open.push(Open { closer, braced_loop: false, outer_pipes });
                    self.depth += 1;
                }
            }
            TokenKind::Close(..) => {
                if let Some(open) = line.open.pop() {
                    line.pipes = open.outer_pipes;
                    self.depth -= 1;
                }
            }
            TokenKind::Command(_) | TokenKind::Nothing | TokenKind::Prefix(_) => {}
        }
        if self.line.pipes >= limits::PIPELINE {
            self.note(Cause::Limit(Limit::Pipeline));
        }
        if self.depth > limits::NESTING {
            self.note(Cause::Limit(Limit::Nesting));
        }
    }
}
