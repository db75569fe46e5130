//! The structure of a line, from tree-sitter.
//!
//! The skeleton that it parses avoids the grammar's faults:
//!
//! - A command is `x` and any other word is `w`. There are no redirections, which it binds to whole lists.
//! - `|` and `||` are written `&&`. It nests lists inside pipelines, and takes quadratic time on a long one.
//! - Every list ends in `;`: it swallows some newlines, and wants a separator in `fi done`.
//! - Each loop and `case` arm has the one form that it always accepts.
//!
//! It also takes a misplaced keyword for a program, so its commands must be exactly ours.

use std::cell::RefCell;
use std::ops::{ControlFlow, Range};

use tree_sitter::{Node, ParseOptions, ParseState, Parser, Tree};

use super::token::{Closer, Heading, Token, TokenKind};
use crate::effects::Cause;
use crate::limits::Limit;

const COMMAND: &str = "x ";

thread_local! {
    static PARSER: RefCell<Option<Parser>> = RefCell::new(bash_parser());
}

fn bash_parser() -> Option<Parser> {
    let mut parser = Parser::new();
    parser.set_language(&tree_sitter_bash::LANGUAGE.into()).ok()?;
    Some(parser)
}

/// A compound command.
pub(super) struct Construct {
    pub shape: Shape,
    /// The indices of its tokens.
    pub tokens: Range<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Shape {
    Group,
    Subshell,
    If,
    Loop,
    Case,
}

/// The compound commands of a line, in the order in which they start.
pub(super) fn constructs(tokens: &[Token]) -> Result<Vec<Construct>, Cause> {
    let skeleton = Skeleton::of(tokens);
    // The parser reports after every hundred operations, and needs a few for each byte.
    let mut reports = 64 + skeleton.text.len();
    match parse(&skeleton.text, &mut reports) {
        Some(tree) => skeleton.read(&tree).ok_or(Cause::Syntax),
        None if reports == 0 => Err(Cause::Limit(Limit::Parsing)),
        None => Err(Cause::Syntax),
    }
}

/// Gives up at the first error, since recovery can take quadratic time.
fn parse(text: &str, reports: &mut usize) -> Option<Tree> {
    let mut progress = |state: &ParseState| {
        *reports = reports.saturating_sub(1);
        if state.has_error() || *reports == 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    let mut read = |at: usize, _| text.as_bytes().get(at..).unwrap_or_default();
    let options = ParseOptions::new().progress_callback(&mut progress);
    let run = |parser: &RefCell<Option<Parser>>| {
        let mut parser = parser.try_borrow_mut().ok()?;
        let parser = parser.as_mut()?;
        let tree = parser.parse_with_options(&mut read, None, Some(options));
        if tree.is_none() {
            // It would otherwise resume this text when given the next.
            parser.reset();
        }
        tree
    };
    PARSER.try_with(run).ok()?.filter(|tree| !tree.root_node().has_error())
}

struct Skeleton {
    text: String,
    /// Where each token's spelling ends.
    ends: Vec<usize>,
    commands: usize,
}

impl Skeleton {
    fn of(tokens: &[Token]) -> Self {
        let text = String::with_capacity(tokens.len() * 4);
        let mut skeleton = Self { text, ends: Vec::with_capacity(tokens.len()), commands: 0 };
        let mut after_command = false;
        for Token { kind, .. } in tokens {
            if after_command && kind.ends_list() {
                skeleton.text.push_str("; ");
            }
            after_command = kind.ends_command();
            let spelling = spelling(kind);
            skeleton.commands += usize::from(spelling == COMMAND);
            skeleton.text.push_str(spelling);
            skeleton.ends.push(skeleton.text.len());
        }
        skeleton
    }

    /// Walks without recursion: a chain of `&&` is as deep as it is long.
    fn read(&self, tree: &Tree) -> Option<Vec<Construct>> {
        let mut constructs = Vec::new();
        let mut commands = 0;
        let mut cursor = tree.walk();
        loop {
            let node = cursor.node();
            let kind = if node.is_named() { node.kind() } else { "" };
            if kind == "command" {
                commands += 1;
                if self.text.get(node.byte_range())? != COMMAND.trim_end() {
                    return None;
                }
            } else {
                constructs.extend(shape(kind).map(|shape| Construct { shape, tokens: self.tokens_of(node) }));
                if cursor.goto_first_child() {
                    continue;
                }
            }
            while !cursor.goto_next_sibling() {
                if !cursor.goto_parent() {
                    return (commands == self.commands).then_some(constructs);
                }
            }
        }
    }

    fn tokens_of(&self, node: Node<'_>) -> Range<usize> {
        let token_at = |byte: usize| self.ends.partition_point(|end| *end <= byte);
        token_at(node.start_byte())..token_at(node.end_byte()) + 1
    }
}

fn shape(kind: &str) -> Option<Shape> {
    match kind {
        "compound_statement" => Some(Shape::Group),
        "subshell" => Some(Shape::Subshell),
        "if_statement" => Some(Shape::If),
        "while_statement" | "for_statement" => Some(Shape::Loop),
        "case_statement" => Some(Shape::Case),
        _ => None,
    }
}

fn spelling(kind: &TokenKind) -> &'static str {
    match kind {
        TokenKind::Command(_) | TokenKind::Nothing => COMMAND,
        TokenKind::Prefix(_) => "",
        TokenKind::Connector(_) | TokenKind::Pipe { .. } => "&& ",
        TokenKind::End { .. } => "; ",
        TokenKind::Heading(heading) => match heading {
            Heading::Brace => "{ ",
            Heading::Parenthesis => "( ",
            Heading::If => "if ",
            Heading::Then => "then ",
            Heading::Elif => "elif ",
            Heading::Else => "else ",
            Heading::While { .. } => "while ",
            Heading::For { .. } | Heading::ArithmeticFor(_) => "for w ; ",
            Heading::Do => "do ",
            Heading::Case(_) => "case w in ",
            Heading::Patterns(_) => "w ) ",
            Heading::ArmEnd(_) => ";; ",
        },
        TokenKind::Close(closer, _) => match closer {
            Closer::Brace => "} ",
            Closer::Parenthesis => ") ",
            Closer::Fi => "fi ",
            Closer::Done => "done ",
            Closer::Esac => "esac ",
        },
    }
}
