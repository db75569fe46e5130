//! Reserved words, and the words that belong to them.

use super::word::plain;
use super::{Scanner, is_separator};
use crate::syntax::ir::{Command, CommandKind, Redirect, Word};
use crate::syntax::token::{Closer, Heading, Prefix, TokenKind};

const STARTING: [&str; 8] = ["if", "for", "while", "until", "case", "select", "{", "[["];
const OTHERS: [&str; 14] =
    ["then", "elif", "else", "fi", "do", "done", "esac", "}", "!", "time", "function", "coproc", "in", "]]"];

pub(super) fn is_keyword(word: &str) -> bool {
    STARTING.contains(&word) || OTHERS.contains(&word)
}

impl Scanner<'_> {
    /// Reads what stands where a command may start.
    pub(super) fn command(&mut self, start: usize) {
        if self.peek() == Some(b'(') {
            return self.parenthesis(start);
        }
        let Some(keyword) = self.next_keyword() else { return self.simple_command(start) };
        self.eat(keyword);
        let heading = match keyword {
            "{" => Heading::Brace,
            "if" => Heading::If,
            "then" => Heading::Then,
            "elif" => Heading::Elif,
            "else" => Heading::Else,
            "do" => Heading::Do,
            "while" | "until" => Heading::While { until: keyword == "until" },
            "for" | "select" => return self.for_loop(keyword == "select", start),
            "case" => return self.case(start),
            "}" => return self.close(Closer::Brace, start),
            "fi" => return self.close(Closer::Fi, start),
            "done" => return self.close(Closer::Done, start),
            "esac" => return self.close(Closer::Esac, start),
            "!" => return self.push(TokenKind::Prefix(Prefix::Not), start),
            "coproc" => return self.push(TokenKind::Prefix(Prefix::Coprocess(None)), start),
            "time" => return self.time(start),
            "function" => return self.function(start),
            "[[" => {
                let kind = self.test_command();
                return self.push_with_redirects(kind, start);
            }
            _ => return self.reject(),
        };
        self.push(TokenKind::Heading(heading), start);
    }

    pub(super) fn next_keyword(&mut self) -> Option<&'static str> {
        let first = self.peek()?;
        let mut candidates = STARTING.into_iter().chain(OTHERS);
        let keyword = candidates.find(|keyword| keyword.as_bytes()[0] == first && self.sees_word(keyword))?;
        // Anywhere but at the start of a pipeline, `time` is a program.
        let inside = matches!(
            self.line.last(),
            Some(TokenKind::Pipe { .. } | TokenKind::Prefix(Prefix::Coprocess(_) | Prefix::Function(_)))
        );
        (keyword != "time" || !inside).then_some(keyword)
    }

    pub(super) fn sees_compound(&mut self) -> bool {
        self.peek() == Some(b'(') || STARTING.iter().any(|keyword| self.sees_word(keyword))
    }

    pub(super) fn sees_word(&mut self, word: &str) -> bool {
        let Some(end) = self.end_of(word) else { return false };
        let end = self.past_continuations(end);
        match self.byte(end) {
            Some(b'<' | b'>') => self.byte(self.past_continuations(end + 1)) != Some(b'('),
            next => next.is_none_or(is_separator),
        }
    }

    pub(super) fn eat_word(&mut self, word: &str) -> bool {
        self.sees_word(word) && self.eat(word)
    }

    fn parenthesis(&mut self, start: usize) {
        if let Some(expression) = self.double_parentheses(false) {
            return self.push_with_redirects(CommandKind::Arithmetic(expression), start);
        }
        self.expect("(");
        self.push(TokenKind::Heading(Heading::Parenthesis), start);
    }

    fn push_with_redirects(&mut self, kind: CommandKind, start: usize) {
        let redirects = self.trailing_redirects();
        self.push(TokenKind::Command(Command { kind, redirects, span: self.span_from(start) }), start);
    }

    pub(super) fn close(&mut self, mut closer: Closer, start: usize) {
        if self.line.open.last().is_some_and(|open| open.braced_loop) {
            if closer != Closer::Brace {
                self.reject();
            }
            closer = Closer::Done;
        }
        let redirects = self.trailing_redirects();
        self.push(TokenKind::Close(closer, redirects), start);
    }

    fn trailing_redirects(&mut self) -> Vec<Redirect> {
        let mut redirects = Vec::new();
        let mut end = self.position;
        while let Some(redirect) = self.skip_blanks().and_then(|_| self.redirect()) {
            redirects.push(redirect);
            end = self.position;
        }
        // After a redirection's word, bash no longer recognises a keyword.
        if !redirects.is_empty() && self.sees_any_word() {
            self.reject();
        }
        self.position = end;
        redirects
    }

    fn time(&mut self, start: usize) {
        for option in ["-p", "--"] {
            let end = self.position;
            self.skip_blanks();
            if !self.eat_word(option) {
                self.position = end;
            }
        }
        self.push(TokenKind::Prefix(Prefix::Time), start);
    }

    fn function(&mut self, start: usize) {
        let word = self.required_word();
        let name = self.name_of(&word);
        self.empty_parentheses();
        self.push(TokenKind::Prefix(Prefix::Function(name)), start);
    }

    pub(super) fn empty_parentheses(&mut self) -> bool {
        let before = self.position;
        self.skip_blanks();
        let found = self.eat("(") && self.skip_blanks().is_some() && self.eat(")");
        if !found {
            self.position = before;
        }
        found
    }

    /// The name of a function, a coprocess or a loop's variable, which is never expanded.
    pub(super) fn name_of(&mut self, word: &Word) -> String {
        if plain(word).is_none_or(|name| self.is_zsh() && name.contains(['(', '{', '<'])) {
            self.reject();
        }
        plain(word).unwrap_or_default().to_owned()
    }

    fn for_loop(&mut self, select: bool, start: usize) {
        self.skip_blanks();
        let heading = if !select && self.eat("((") {
            let expressions = self.loop_expressions();
            self.skip_blanks();
            self.eat(";");
            Heading::ArithmeticFor(expressions.into())
        } else {
            let word = self.required_word();
            Heading::For { select, name: self.name_of(&word), words: self.loop_words() }
        };
        self.push(TokenKind::Heading(heading), start);
        self.skip_lines();
        let start = self.position;
        let braced = self.eat_word("{");
        if !braced && !self.eat_word("do") {
            return self.reject();
        }
        self.push(TokenKind::Heading(Heading::Do), start);
        if let Some(open) = self.line.open.last_mut() {
            open.braced_loop = braced;
        }
    }

    fn loop_words(&mut self) -> Option<Vec<Word>> {
        self.skip_blanks();
        if self.sees_word("{") {
            self.reject();
        }
        if self.eat(";") {
            return None;
        }
        self.skip_lines();
        if !self.eat_word("in") {
            return None;
        }
        let mut words = Vec::new();
        while self.skip_blanks().is_some() && self.sees_any_word() {
            words.push(self.word());
        }
        self.eat(";");
        Some(words)
    }

    fn case(&mut self, start: usize) {
        let subject = self.required_word();
        self.skip_lines();
        if !self.eat_word("in") {
            self.reject();
        }
        self.push(TokenKind::Heading(Heading::Case(subject)), start);
        self.case_patterns();
    }

    /// Reads the start of a `case` arm, unless `esac` comes first.
    pub(super) fn case_patterns(&mut self) {
        if self.skip_lines().is_none() || self.sees_word("esac") {
            return;
        }
        let start = self.position;
        self.eat("(");
        let mut patterns = vec![self.required_word()];
        while self.skip_blanks().is_some() && self.eat("|") {
            patterns.push(self.required_word());
        }
        self.expect(")");
        self.push(TokenKind::Heading(Heading::Patterns(patterns)), start);
    }
}
