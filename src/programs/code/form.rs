//! The form that Python and JavaScript share. Statements are expressions, and operators are calls.

use std::rc::Rc;

use crate::text::TextBuf;

pub(super) type Symbol = Rc<str>;

#[derive(Debug, Clone)]
pub(super) enum Expr {
    /// `None`, `null`, `undefined`, or a statement that does nothing.
    Nothing,
    /// A value that is no text, such as a fraction.
    Unknown,
    Truth(bool),
    Number(i64),
    Text(TextBuf),
    /// A regular expression.
    Pattern(Symbol),
    Name(Symbol),
    /// A module, or an operator.
    Library(Symbol),
    /// `self` or `this`.
    Instance,
    Member(Box<Expr>, Symbol),
    Index(Box<Expr>, Box<Expr>),
    Call(Box<Expr>, Vec<Item>),
    List(Vec<Item>),
    Mapping(Vec<Item>),
    Function(Rc<Function>),
    /// The second runs only if the first holds.
    And(Box<Expr>, Box<Expr>),
    /// Conditions, each with what runs if it is the first to hold.
    If(Vec<(Expr, Expr)>),
    /// It may run in part, or not at all.
    Maybe(Box<Expr>),
    /// Gives the list of the body's values.
    Each(Box<Loop>),
    /// Gives the value of the last.
    Block(Vec<Expr>),
    /// The target is a name, a member, an index, or a list or mapping of targets.
    Assign(Binding, Box<Expr>, Box<Expr>),
    /// A target, and its value if it gets none.
    Default(Box<Expr>, Box<Expr>),
    Return(Box<Expr>),
    /// `break` or `continue`.
    Skip,
    /// `global x`
    Outer(Symbol),
    /// `from x import *`
    ImportAll(Symbol),
}

/// Which variable a name means when it is assigned to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Binding {
    Local,
    Nearest,
}

/// An argument, a parameter, or an entry of a list or mapping.
#[derive(Debug, Clone)]
pub(super) enum Item {
    Plain(Expr),
    Keyed(Expr, Expr),
    /// `*x`, `**x` or `...x`
    Spread(Expr),
}

#[derive(Debug)]
pub(super) struct Function {
    pub parameters: Vec<Item>,
    pub body: Expr,
}

#[derive(Debug, Clone)]
pub(super) struct Loop {
    pub target: Expr,
    pub source: Expr,
    pub body: Expr,
}

impl Expr {
    pub fn call(name: &str, arguments: impl IntoIterator<Item = Self>) -> Self {
        Self::Call(Box::new(Self::Library(name.into())), arguments.into_iter().map(Item::Plain).collect())
    }

    pub fn member(self, name: &str) -> Self {
        Self::Member(Box::new(self), name.into())
    }

    pub fn assign(self, binding: Binding, value: Self) -> Self {
        Self::Assign(binding, Box::new(self), Box::new(value))
    }

    pub fn or_default(self, value: Self) -> Self {
        Self::Default(Box::new(self), Box::new(value))
    }

    pub fn maybe(self) -> Self {
        Self::Maybe(Box::new(self))
    }

    pub fn returned(self) -> Self {
        Self::Return(Box::new(self))
    }

    pub fn function(parameters: Vec<Item>, body: Self) -> Self {
        Self::Function(Rc::new(Function { parameters, body }))
    }

    pub fn each(target: Self, source: Self, body: Self) -> Self {
        Self::Each(Box::new(Loop { target, source, body }))
    }

    /// A loop of an unknown number of rounds.
    pub fn repeated(body: Vec<Self>) -> Self {
        Self::each(Self::Nothing, Self::Unknown, Self::Block(body))
    }

    /// Whether what follows it in its block is surely skipped.
    pub fn leaves(&self) -> bool {
        match self {
            Self::Return(_) | Self::Skip => true,
            Self::Block(statements) => statements.last().is_some_and(Self::leaves),
            _ => false,
        }
    }
}
