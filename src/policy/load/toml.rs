//! TOML to trees, one section at a time.
//!
//! A whole document of a thousand tables takes longer to build than a hook may run. Here the parser's
//! events for one section become a small tree, which is handed on and dropped before the next is read.

use std::borrow::Cow;

use toml_parser::decoder::{Encoding, ScalarKind};
use toml_parser::lexer::{Token, TokenKind};
use toml_parser::parser::{EventReceiver, RecursionGuard, ValidateWhitespace, parse_document};
use toml_parser::{ErrorSink, Expected, ParseError, Raw, Source};

use super::tree::{Entry, Fault, Node, Value};
use crate::effects::Span;

/// Lists and inline tables inside one another, and parts of a dotted key.
const DEPTH: u32 = 8;

/// The keys under one header.
pub(super) struct Section<'a> {
    /// `None` for the keys before the first header.
    pub header: Option<Header<'a>>,
    pub entries: Vec<Entry<'a>>,
}

pub(super) struct Header<'a> {
    pub name: Cow<'a, str>,
    pub span: Span,
    /// Written `[[name]]`.
    pub repeats: bool,
}

/// Calls `take` with each section in turn. Whether a key may repeat is for `take` to say.
pub(super) fn read<'a>(
    text: &'a str,
    mut take: impl FnMut(&Section<'a>) -> Result<(), Fault>,
) -> Result<(), Fault> {
    let source = Source::new(text);
    let section = Section { header: None, entries: Vec::new() };
    let mut builder = Builder { text, section, keys: Vec::new(), open: Vec::new() };
    let mut finish = |tokens: &[Token]| {
        let mut error = None;
        let mut checked = ValidateWhitespace::new(&mut builder, source);
        parse_document(tokens, &mut RecursionGuard::new(&mut checked, DEPTH), &mut error);
        error.map_or_else(|| take(&builder.section), |error| Err(fault(&error, tokens)))?;
        builder.section.entries.clear();
        Ok(())
    };
    let (mut tokens, mut depth, mut starts_line) = (Vec::new(), 0_usize, true);
    for token in source.lex() {
        let kind = token.kind();
        if kind == TokenKind::LeftSquareBracket && depth == 0 && starts_line {
            finish(&tokens)?;
            tokens.clear();
        }
        match kind {
            TokenKind::LeftSquareBracket | TokenKind::LeftCurlyBracket => depth += 1,
            TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket => depth = depth.saturating_sub(1),
            _ => {}
        }
        starts_line = kind == TokenKind::Newline || starts_line && kind == TokenKind::Whitespace;
        tokens.push(token);
    }
    finish(&tokens)
}

fn fault(error: &ParseError, section: &[Token]) -> Fault {
    let expected = error.expected().unwrap_or_default().iter().filter_map(|expected| match expected {
        Expected::Literal(text) => Some(format!("`{}`", text.replace('\n', r"\n"))),
        Expected::Description(text) => Some((*text).to_owned()),
        _ => None,
    });
    let expected = expected.collect::<Vec<_>>().join(" or ");
    let separator = if expected.is_empty() { "" } else { "; expected " };
    Fault {
        offset: error
            .unexpected()
            .or(error.context())
            .or(section.last().map(Token::span))
            .map_or(0, |span| span.start()),
        cause: format!("invalid TOML: {}{separator}{expected}", error.description()),
    }
}

/// The parts of a dotted key.
type Keys<'a> = Vec<(Cow<'a, str>, Span)>;

struct Builder<'a> {
    text: &'a str,
    section: Section<'a>,
    /// The key that awaits its value.
    keys: Keys<'a>,
    /// Unfinished lists and tables, each with the number of key parts that were waiting when it began.
    open: Vec<(Node<'a>, usize)>,
}

impl<'a> Builder<'a> {
    fn raw(&self, span: toml_parser::Span, encoding: Option<Encoding>) -> Raw<'a> {
        Raw::new_unchecked(self.text.get(range(span)).unwrap_or_default(), encoding, span)
    }

    fn waiting_keys(&self) -> usize {
        self.open.last().map_or(0, |(_, keys)| *keys)
    }

    fn finish_header(&mut self, repeats: bool) {
        let name = self
            .keys
            .drain(..)
            .reduce(|(name, span), (part, end)| (Cow::Owned(format!("{name}.{part}")), span.start..end.end));
        self.section.header = name.map(|(name, span)| Header { name, span, repeats });
    }

    fn open(&mut self, span: toml_parser::Span, value: Value<'a>) -> bool {
        self.open.push((Node { span: range(span), value }, self.keys.len()));
        true
    }

    fn close(&mut self) {
        if let Some((node, _)) = self.open.pop() {
            self.finish_value(node);
        }
    }

    fn finish_value(&mut self, mut node: Node<'a>) {
        let waiting = self.waiting_keys().min(self.keys.len());
        let entries = match self.open.last_mut().map(|(parent, _)| &mut parent.value) {
            Some(Value::List(nodes)) => return nodes.push(node),
            Some(Value::Table(entries)) => entries,
            _ => &mut self.section.entries,
        };
        let mut keys = self.keys.drain(waiting..);
        let Some((key, span)) = keys.next() else { return };
        for (key, span) in keys.rev() {
            node = Node { span: span.clone(), value: Value::Table(vec![Entry { key, span, node }]) };
        }
        entries.push(Entry { key, span, node });
    }
}

impl EventReceiver for Builder<'_> {
    fn std_table_close(&mut self, _: toml_parser::Span, _: &mut dyn ErrorSink) {
        self.finish_header(false);
    }

    fn array_table_close(&mut self, _: toml_parser::Span, _: &mut dyn ErrorSink) {
        self.finish_header(true);
    }

    fn inline_table_open(&mut self, span: toml_parser::Span, _: &mut dyn ErrorSink) -> bool {
        self.open(span, Value::Table(Vec::new()))
    }

    fn inline_table_close(&mut self, _: toml_parser::Span, _: &mut dyn ErrorSink) {
        self.close();
    }

    fn array_open(&mut self, span: toml_parser::Span, _: &mut dyn ErrorSink) -> bool {
        self.open(span, Value::List(Vec::new()))
    }

    fn array_close(&mut self, _: toml_parser::Span, _: &mut dyn ErrorSink) {
        self.close();
    }

    fn simple_key(&mut self, span: toml_parser::Span, encoding: Option<Encoding>, error: &mut dyn ErrorSink) {
        if self.keys.len() >= DEPTH as usize {
            return error.report_error(ParseError::new("keys nest too deeply").with_unexpected(span));
        }
        // A bare key is itself, and an invalid one is refused as unknown.
        let raw = self.raw(span, encoding);
        let mut key = Cow::Borrowed(if encoding.is_none() { raw.as_str() } else { "" });
        if key.is_empty() {
            raw.decode_key(&mut key, error);
        }
        self.keys.push((key, range(span)));
    }

    fn scalar(&mut self, span: toml_parser::Span, encoding: Option<Encoding>, error: &mut dyn ErrorSink) {
        let mut text = Cow::Borrowed("");
        let value = match self.raw(span, encoding).decode_scalar(&mut text, error) {
            ScalarKind::String => Value::Text(text),
            ScalarKind::Boolean(flag) => Value::Flag(flag),
            ScalarKind::Integer(radix) => {
                u64::from_str_radix(&text, radix.value()).map_or(Value::Other, Value::Count)
            }
            ScalarKind::DateTime | ScalarKind::Float => Value::Other,
        };
        self.finish_value(Node { span: range(span), value });
    }
}

fn range(span: toml_parser::Span) -> Span {
    span.start()..span.end()
}
