//! The pieces of a line, between which the grammar finds the structure.

use super::ir::{CaseEnd, Command, Connector, Redirect, Word};
use crate::effects::Span;

pub(super) struct Token {
    pub kind: TokenKind,
    pub span: Span,
}

pub(super) enum TokenKind {
    /// A command with no list in it: a simple one, `(( ))` or `[[ ]]`.
    Command(Command),
    /// The missing command after a lone `time` or `!`.
    Nothing,
    Prefix(Prefix),
    /// A token that a list follows.
    Heading(Heading),
    /// The end of a compound command, with the redirections after it.
    Close(Closer, Vec<Redirect>),
    Connector(Connector),
    /// `|`, or `|&` with `errors`.
    Pipe {
        errors: bool,
    },
    /// `;` or a newline, or `&` for the `background`.
    End {
        background: bool,
    },
}

/// What may stand before a command. The grammar takes these for programs, or allows them before too
/// few kinds of command, so they are kept from it.
pub(super) enum Prefix {
    Not,
    Time,
    Function(String),
    Coprocess(Option<String>),
}

pub(super) enum Heading {
    Brace,
    Parenthesis,
    If,
    Then,
    Elif,
    Else,
    While { until: bool },
    For { select: bool, name: String, words: Option<Vec<Word>> },
    ArithmeticFor(Box<[Word; 3]>),
    Do,
    Case(Word),
    Patterns(Vec<Word>),
    ArmEnd(CaseEnd),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Closer {
    Brace,
    Parenthesis,
    Fi,
    Done,
    Esac,
}

impl TokenKind {
    pub fn ends_command(&self) -> bool {
        matches!(self, Self::Command(_) | Self::Nothing | Self::Close(..))
    }

    pub fn ends_list(&self) -> bool {
        use Heading::{ArmEnd, Do, Elif, Else, Then};
        matches!(self, Self::Close(..) | Self::Heading(Then | Elif | Else | Do | ArmEnd(_)))
    }

    pub fn redirects_mut(&mut self) -> &mut [Redirect] {
        match self {
            Self::Command(Command { redirects, .. }) | Self::Close(_, redirects) => redirects,
            _ => &mut [],
        }
    }
}

impl Heading {
    /// What ends the compound command that this starts, if it starts one.
    pub fn closer(&self) -> Option<Closer> {
        match self {
            Self::Brace => Some(Closer::Brace),
            Self::Parenthesis => Some(Closer::Parenthesis),
            Self::If => Some(Closer::Fi),
            Self::While { .. } | Self::For { .. } | Self::ArithmeticFor(_) => Some(Closer::Done),
            Self::Case(_) => Some(Closer::Esac),
            Self::Then | Self::Elif | Self::Else | Self::Do | Self::Patterns(_) | Self::ArmEnd(_) => None,
        }
    }
}
