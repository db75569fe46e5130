//! Tokens and the constructs around them to statements.

use std::mem;
use std::sync::Arc;

use super::grammar::{Construct, Shape};
use super::ir::*;
use super::token::{Heading, Prefix, Token, TokenKind};
use crate::effects::{Cause, Span};

/// The statements of a line, and whether it keeps the rules of bash that the grammar lacks.
pub(super) fn statements(tokens: Vec<Token>, constructs: Vec<Construct>) -> (List, bool) {
    let mut lowering = Lowering::default();
    let mut constructs = constructs.into_iter().peekable();
    for (index, token) in tokens.into_iter().enumerate() {
        let starting = constructs.next_if(|construct| construct.tokens.start == index);
        lowering.take(index, token, starting);
    }
    let list = lowering.finish_list();
    (list, !lowering.invalid && lowering.open.is_empty())
}

/// The commands of a line whose structure is unknown, one after the other.
pub(super) fn loose_commands(tokens: Vec<Token>) -> List {
    let command = |token: Token| match token.kind {
        TokenKind::Command(command) => Some(alone(command)),
        _ => None,
    };
    tokens.into_iter().filter_map(command).collect()
}

/// Marks text as unparsed. The subshell keeps an `exit` in what was `read` from hiding the mark.
pub(super) fn broken(read: List, cause: Cause, span: Span) -> List {
    let read = (!read.is_empty()).then_some(CommandKind::Subshell(read));
    let statement = |kind| alone(Command { kind, redirects: Vec::new(), span: span.clone() });
    read.into_iter().chain([CommandKind::Unparsed(cause)]).map(statement).collect()
}

fn alone(command: Command) -> Arc<Statement> {
    let first = Pipeline { negated: false, time: None, stages: vec![command] };
    Arc::new(Statement { first, rest: Vec::new(), background: false })
}

#[derive(Default)]
struct Lowering {
    list: ListBuilder,
    open: Vec<Compound>,
    invalid: bool,
}

/// A compound command whose end is still to come.
struct Compound {
    construct: Construct,
    start: usize,
    sections: Vec<(Heading, List)>,
    /// The list that it stands in.
    outer: ListBuilder,
}

impl Lowering {
    fn take(&mut self, index: usize, Token { kind, span }: Token, starting: Option<Construct>) {
        match kind {
            TokenKind::Command(command) => self.push(command),
            TokenKind::Nothing => _ = self.list.pipeline(),
            TokenKind::Prefix(prefix) => self.invalid |= !self.list.prefix(prefix, span),
            TokenKind::Connector(connector) => self.list.connect(connector),
            TokenKind::Pipe { errors: true } => self.list.pipe_errors(span),
            TokenKind::Pipe { errors: false } => {}
            TokenKind::End { background } => self.list.end_statement(background),
            TokenKind::Heading(heading) => match starting {
                Some(construct) => {
                    let (sections, outer) = (vec![(heading, List::new())], mem::take(&mut self.list));
                    self.open.push(Compound { construct, start: span.start, sections, outer });
                }
                None => self.next_section(Some(heading)),
            },
            TokenKind::Close(_, redirects) => {
                self.next_section(None);
                self.close(index, redirects, span.end);
            }
        }
    }

    fn next_section(&mut self, heading: Option<Heading>) {
        let list = self.finish_list();
        let Some(compound) = self.open.last_mut() else {
            self.invalid = true;
            self.list.statements = list;
            return;
        };
        if let Some((_, body)) = compound.sections.last_mut() {
            *body = list;
        }
        compound.sections.extend(heading.map(|heading| (heading, List::new())));
    }

    fn close(&mut self, index: usize, redirects: Vec<Redirect>, end: usize) {
        let Some(Compound { construct, start, sections, outer }) = self.open.pop() else { return };
        self.list = outer;
        let kind = compound(construct.shape, sections).filter(|_| construct.tokens.end == index + 1);
        self.invalid |= kind.is_none();
        let kind = kind.unwrap_or(CommandKind::Unparsed(Cause::Syntax));
        self.push(Command { kind, redirects, span: start..end });
    }

    fn push(&mut self, mut command: Command) {
        if let Some((prefix, start)) = self.list.wrapper.take() {
            let span = start..command.span.end;
            let kind = match prefix {
                Wrapper::Function(name) => {
                    self.invalid |= matches!(command.kind, CommandKind::Simple { .. });
                    CommandKind::Function { name, body: command.into() }
                }
                Wrapper::Coprocess(name) => CommandKind::Coprocess { name, body: command.into() },
            };
            command = Command { kind, redirects: Vec::new(), span };
        }
        self.list.pipeline().stages.push(command);
    }

    fn finish_list(&mut self) -> List {
        self.list.end_statement(false);
        mem::take(&mut self.list).statements
    }
}

enum Wrapper {
    Function(String),
    Coprocess(Option<String>),
}

/// Groups commands by bash's precedence: `|`, then `&&` and `||`, then `;` and `&`.
#[derive(Default)]
struct ListBuilder {
    statements: List,
    /// The one that may still grow.
    unfinished: Option<Statement>,
    /// What the next command is the body of, and where that starts.
    wrapper: Option<(Wrapper, usize)>,
}

impl ListBuilder {
    fn pipeline(&mut self) -> &mut Pipeline {
        let empty = || Statement { first: empty_pipeline(), rest: Vec::new(), background: false };
        let Statement { first, rest, .. } = self.unfinished.get_or_insert_with(empty);
        rest.last_mut().map_or(first, |(_, pipeline)| pipeline)
    }

    /// Whether the prefix may stand here.
    fn prefix(&mut self, prefix: Prefix, span: Span) -> bool {
        let unwrapped = self.wrapper.is_none();
        let pipeline = self.pipeline();
        let first = pipeline.stages.is_empty();
        let wrapper = match prefix {
            Prefix::Not => {
                pipeline.negated ^= true;
                return unwrapped && first;
            }
            Prefix::Time => {
                pipeline.time = Some(span);
                return unwrapped && first;
            }
            Prefix::Function(name) => Wrapper::Function(name),
            Prefix::Coprocess(name) => Wrapper::Coprocess(name),
        };
        self.wrapper = Some((wrapper, span.start));
        unwrapped
    }

    fn connect(&mut self, connector: Connector) {
        if let Some(statement) = &mut self.unfinished {
            statement.rest.push((connector, empty_pipeline()));
        }
    }

    fn pipe_errors(&mut self, span: Span) {
        if let Some(command) = self.pipeline().stages.last_mut() {
            let target = Word { parts: vec![Part::Bare("1".into())], span: span.clone() };
            let operator = RedirectOperator::DuplicateOutput;
            command.redirects.push(Redirect { descriptor: Descriptor::Number(2), operator, target, span });
        }
    }

    fn end_statement(&mut self, background: bool) {
        self.statements
            .extend(self.unfinished.take().map(|statement| Arc::new(Statement { background, ..statement })));
    }
}

fn empty_pipeline() -> Pipeline {
    Pipeline { negated: false, time: None, stages: Vec::with_capacity(1) }
}

fn compound(shape: Shape, sections: Vec<(Heading, List)>) -> Option<CommandKind> {
    let mut sections = sections.into_iter();
    let (heading, list) = sections.next()?;
    let kind = match (shape, heading) {
        (Shape::Group, Heading::Brace) => CommandKind::Group(filled(list)?),
        (Shape::Subshell, Heading::Parenthesis) => CommandKind::Subshell(filled(list)?),
        (Shape::If, Heading::If) => conditional(list, &mut sections)?,
        (Shape::Case, Heading::Case(subject)) => CommandKind::Case { subject, arms: arms(&mut sections)? },
        (Shape::Loop, heading) => {
            let (Heading::Do, body) = sections.next()? else { return None };
            repetition(heading, list, filled(body)?)?
        }
        _ => return None,
    };
    sections.next().is_none().then_some(kind)
}

/// Only a `case` arm may be empty.
fn filled(list: List) -> Option<List> {
    (!list.is_empty()).then_some(list)
}

fn conditional(first: List, sections: impl Iterator<Item = (Heading, List)>) -> Option<CommandKind> {
    let (mut condition, mut branches, mut otherwise) = (filled(first), Vec::new(), None);
    for (heading, list) in sections {
        let list = filled(list)?;
        match heading {
            Heading::Then => branches.push((condition.take()?, list)),
            Heading::Elif => condition = Some(list),
            Heading::Else => otherwise = Some(list),
            _ => return None,
        }
    }
    Some(CommandKind::If { branches, otherwise })
}

fn repetition(heading: Heading, condition: List, body: List) -> Option<CommandKind> {
    match heading {
        Heading::While { until } => Some(CommandKind::While { until, condition: filled(condition)?, body }),
        Heading::For { select, name, words } => Some(CommandKind::For { select, name, words, body }),
        Heading::ArithmeticFor(expressions) => {
            let [start, condition, step] = *expressions;
            Some(CommandKind::ArithmeticFor { start, condition, step, body })
        }
        _ => None,
    }
}

fn arms(sections: impl Iterator<Item = (Heading, List)>) -> Option<Vec<CaseArm>> {
    let mut arms = Vec::new();
    for (heading, body) in sections {
        match heading {
            Heading::Patterns(patterns) => arms.push(CaseArm { patterns, body, end: CaseEnd::Stop }),
            Heading::ArmEnd(end) if body.is_empty() => arms.last_mut()?.end = end,
            _ => return None,
        }
    }
    Some(arms)
}
