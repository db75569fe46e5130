//! From code to its [form](super::form), through the language's tree-sitter grammar.

mod javascript;
mod python;

use std::collections::HashSet;
use std::ops::ControlFlow;

use tree_sitter::{Node, ParseOptions, ParseState, Parser, Tree};

use super::Language;
use super::form::Expr;
use crate::limits;
use crate::text::{Piece, Text};

/// Times that the parser may report progress, which it does every hundred operations.
const PARSER_STEPS: usize = 10_000;
/// Widths of indentation. With some 380 of them, Python's scanner writes past the end of its buffer.
const INDENTS: usize = 200;

/// `None` for code that is too long, too deep or not well formed.
pub(super) fn lower(code: &Text, language: Language) -> Option<Expr> {
    let code = code.strip_prefix('\u{FEFF}').unwrap_or(code);
    if code.size() > limits::CODE_BYTES || language == Language::Python && indents(code.coded()) > INDENTS {
        return None;
    }
    let tree = parse(&with_names_for_holes(code), language)?;
    let root = Syntax { node: tree.root_node(), source: code.coded(), depth: 0 };
    match language {
        Language::Python => python::lower(root),
        Language::JavaScript => javascript::lower(root),
    }
}

/// What the shell puts into code is most often a number or part of a string. Either parses as a name does.
fn with_names_for_holes(code: &Text) -> String {
    let coded = code.coded().chars().zip(code.pieces());
    coded.fold(String::with_capacity(code.size()), |mut text, (c, piece)| {
        match piece {
            Piece::Known(_) => text.push(c),
            Piece::Unknown(_) => text.extend(std::iter::repeat_n('_', c.len_utf8())),
        }
        text
    })
}

/// How many different widths the runs of blanks have.
fn indents(code: &str) -> usize {
    let code = code.replace("\\\r\n", "").replace("\\\n", "").replace("\\\r", "");
    let width = |run: &str| run.len() + 7 * run.matches('\t').count();
    code.split(|c| c != ' ' && c != '\t').map(width).filter(|width| *width > 1).collect::<HashSet<_>>().len()
}

/// Gives up at the first error, since recovery can take quadratic time.
fn parse(text: &str, language: Language) -> Option<Tree> {
    let grammar = match language {
        Language::Python => tree_sitter_python::LANGUAGE,
        Language::JavaScript => tree_sitter_javascript::LANGUAGE,
    };
    let mut parser = Parser::new();
    parser.set_language(&grammar.into()).ok()?;
    let mut steps = 0;
    let mut progress = |state: &ParseState| {
        steps += 1;
        if state.has_error() || steps > PARSER_STEPS {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    };
    // A scanner that looks far ahead again and again finds the text at an end, and so an error.
    let mut allowance = 64 * text.len() + (1 << 16);
    let mut read = |at: usize, _| {
        let rest = text.as_bytes().get(at..).unwrap_or_default();
        let chunk = &rest[..rest.len().min(256).min(allowance)];
        allowance -= chunk.len();
        chunk
    };
    let options = ParseOptions::new().progress_callback(&mut progress);
    let tree = parser.parse_with_options(&mut read, None, Some(options))?;
    (allowance > 0 && !tree.root_node().has_error()).then_some(tree)
}

/// A node, with its text and its depth.
#[derive(Clone, Copy)]
struct Syntax<'t> {
    node: Node<'t>,
    source: &'t str,
    depth: usize,
}

impl<'t> Syntax<'t> {
    /// `None` past the limit on nesting, which ends the lowering.
    fn kind(self) -> Option<&'t str> {
        (self.depth <= limits::NESTING).then(|| self.node.kind())
    }

    fn is(self, kind: &str) -> bool {
        self.node.kind() == kind
    }

    fn text(self) -> &'t str {
        self.source.get(self.node.byte_range()).unwrap_or_default()
    }

    fn name(self) -> Expr {
        Expr::Name(self.text().into())
    }

    fn number(self) -> Expr {
        self.text().parse().map_or(Expr::Unknown, Expr::Number)
    }

    fn below(self, node: Node<'t>) -> Self {
        Self { node, depth: self.depth + 1, ..self }
    }

    fn field(self, name: &str) -> Option<Self> {
        self.node.child_by_field_name(name).map(|node| self.below(node))
    }

    fn fields(self, name: &str) -> Vec<Self> {
        let mut cursor = self.node.walk();
        self.node.children_by_field_name(name, &mut cursor).map(|node| self.below(node)).collect()
    }

    /// With its punctuation, but without comments.
    fn tokens(self) -> Vec<Self> {
        let mut cursor = self.node.walk();
        self.node.children(&mut cursor).filter(|node| !node.is_extra()).map(|node| self.below(node)).collect()
    }

    fn children(self) -> Vec<Self> {
        self.tokens().into_iter().filter(|child| child.node.is_named()).collect()
    }

    fn first(self) -> Option<Self> {
        self.children().first().copied()
    }

    fn each<T>(self, lower: impl FnMut(Self) -> Option<T>) -> Option<Vec<T>> {
        self.children().into_iter().map(lower).collect()
    }
}

/// A comparison or another operator of two operands, by the name that both languages' spellings share.
fn operation(operator: &str, left: Expr, right: Expr) -> Expr {
    match operator {
        "and" | "&&" => Expr::And(Box::new(left), Box::new(right)),
        "or" | "||" | "??" => Expr::call("||", [left, right]),
        "==" | "===" | "is" => Expr::call("==", [left, right]),
        "!=" | "!==" | "is not" => Expr::call("!", [Expr::call("==", [left, right])]),
        "not in" => Expr::call("!", [Expr::call("in", [left, right])]),
        "<" | "<=" | ">" | ">=" | "<>" | "instanceof" => Expr::call("<", [left, right]),
        "+" | "/" | "%" | "in" | "|" => Expr::call(operator, [left, right]),
        _ => Expr::call("*", [left, right]),
    }
}
