//! The owned form of a script. Spans are byte ranges in the text that was parsed.

use std::sync::Arc;

use crate::effects::{Cause, Span};

/// Commands separated by `;`, `&` or newlines.
pub(crate) type List = Vec<Arc<Statement>>;

/// Pipelines joined by `&&` and `||`, which bind equally and from the left.
#[derive(Debug)]
pub(crate) struct Statement {
    pub first: Pipeline,
    pub rest: Vec<(Connector, Pipeline)>,
    /// Ends in `&`.
    pub background: bool,
}

impl Statement {
    pub fn last(&self) -> &Pipeline {
        self.rest.last().map_or(&self.first, |(_, pipeline)| pipeline)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Connector {
    And,
    Or,
}

/// `|&` is lowered to `2>&1 |`.
#[derive(Debug)]
pub(crate) struct Pipeline {
    pub negated: bool,
    /// The `time` keyword with its options, when the pipeline has one.
    pub time: Option<Span>,
    /// Empty only after a lone `time` or `!`.
    pub stages: Vec<Command>,
}

#[derive(Debug)]
pub(crate) struct Command {
    pub kind: CommandKind,
    pub redirects: Vec<Redirect>,
    /// With assignments and redirections, without here-document bodies.
    pub span: Span,
}

#[derive(Debug)]
pub(crate) enum CommandKind {
    Simple {
        assignments: Vec<Assignment>,
        arguments: Vec<Argument>,
    },
    Group(List),
    Subshell(List),
    /// Each `if` or `elif` condition with its body.
    If {
        branches: Vec<(List, List)>,
        otherwise: Option<List>,
    },
    While {
        until: bool,
        condition: List,
        body: List,
    },
    /// `for` and `select`. Without `in`, there are no `words`.
    For {
        select: bool,
        name: String,
        words: Option<Vec<Word>>,
        body: List,
    },
    /// `for ((start; condition; step))`.
    ArithmeticFor {
        start: Word,
        condition: Word,
        step: Word,
        body: List,
    },
    Case {
        subject: Word,
        arms: Vec<CaseArm>,
    },
    Function {
        name: String,
        body: Arc<Command>,
    },
    Coprocess {
        name: Option<String>,
        body: Arc<Command>,
    },
    /// `(( ))`.
    Arithmetic(Word),
    /// `[[ ]]`.
    Test(Test),
    /// Text that could not be lowered. It may do anything.
    Unparsed(Cause),
}

#[derive(Debug)]
pub(crate) struct CaseArm {
    pub patterns: Vec<Word>,
    pub body: List,
    pub end: CaseEnd,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum CaseEnd {
    /// `;;`
    Stop,
    /// `;&`
    RunNext,
    /// `;;&`
    TestNext,
}

/// A lone word is lowered to `-n word`.
#[derive(Debug)]
pub(crate) enum Test {
    Unary(String, Word),
    Binary(Word, String, Word),
    Not(Box<Test>),
    All(Vec<Test>),
    Any(Vec<Test>),
}

#[derive(Debug)]
pub(crate) enum Argument {
    Word(Word),
    /// An unquoted `name=value` after `declare`, `typeset`, `local`, `export` or `readonly`.
    Assignment(Assignment),
}

#[derive(Debug)]
pub(crate) struct Assignment {
    pub name: String,
    pub index: Option<Word>,
    /// `+=`.
    pub append: bool,
    pub value: Assigned,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) enum Assigned {
    Scalar(Word),
    /// `(a [2]=b)`: each element with its index, if it has one.
    Array(Vec<(Option<Word>, Word)>),
}

#[derive(Debug)]
pub(crate) struct Redirect {
    pub descriptor: Descriptor,
    pub operator: RedirectOperator,
    /// The file, descriptor, here-string or here-document body. A body holds quoted parts only.
    pub target: Word,
    /// The operator and its word; for a here-document, the delimiter.
    pub span: Span,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Descriptor {
    Default,
    Number(u32),
    /// `{name}>file`.
    Variable(String),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum RedirectOperator {
    /// `<`
    Read,
    /// `>` and `>|`
    Write,
    /// `>>`
    Append,
    /// `<>`
    ReadWrite,
    /// `&>`
    WriteBoth,
    /// `&>>`
    AppendBoth,
    /// `<&`
    DuplicateInput,
    /// `>&`, which writes a file when its word is no descriptor
    DuplicateOutput,
    /// `<<` and `<<-`
    HereDocument,
    /// `<<<`
    HereString,
}

#[derive(Debug, Clone)]
pub(crate) struct Word {
    pub parts: Vec<Part>,
    pub span: Span,
}

#[derive(Debug, Clone)]
pub(crate) enum Part {
    /// Unquoted text, in which braces, a tilde and glob characters are still to be expanded.
    Bare(String),
    /// Text that stands for itself: quoted, escaped or decoded from `$'..'`. Empty for `""`.
    Quoted(String),
    Expansion {
        kind: Arc<Expansion>,
        /// Inside double quotes or a here-document.
        quoted: bool,
        span: Span,
    },
}

#[derive(Debug)]
pub(crate) enum Expansion {
    Parameter(Parameter),
    /// `$( )`.
    Command(List),
    /// The text between backticks, unescaped. Bash parses it only when it runs.
    Backticks(String),
    /// `<( )`, or `>( )` when `writes`.
    Process {
        writes: bool,
        body: List,
    },
    /// `$(( ))` and `$[ ]`.
    Arithmetic(Word),
    /// A `${..}` that bash rejects when it gets there; the word holds what was inside.
    Invalid(Word),
    /// Text that could not be lowered. It may do anything.
    Unparsed(Cause),
}

#[derive(Debug)]
pub(crate) struct Parameter {
    /// A variable, a position, or one of `@ * # ? - $ !`.
    pub name: String,
    /// `[..]`; `@` and `*` come as one bare part.
    pub index: Option<Word>,
    /// `${!name}`.
    pub indirect: bool,
    pub operator: Operator,
    pub modes: Modes,
}

impl Parameter {
    /// `$name`.
    pub fn plain(name: String) -> Self {
        Self { name, index: None, indirect: false, operator: Operator::Value, modes: Modes::default() }
    }
}

/// What zsh's signs and flags before a name ask for.
#[derive(Debug, Default)]
pub(crate) struct Modes {
    /// `$=name`.
    pub splits: bool,
    /// `$~name`.
    pub globs: bool,
    /// `(@)`.
    pub keeps_elements: bool,
    /// `(s:x:)` or `(f)`.
    pub separator: Option<String>,
    /// `(j:x:)`.
    pub joiner: Option<String>,
}

/// The words of patterns and replacements keep their own quoting, even inside double quotes.
#[derive(Debug)]
pub(crate) enum Operator {
    Value,
    /// `${#name}`.
    Length,
    /// `${!name[@]}`.
    Keys,
    /// `${!prefix*}`.
    Names,
    /// `-`, `=`, `?` and `+`; with a `colon`, an empty value counts as unset.
    Fallback {
        kind: Fallback,
        colon: bool,
        word: Word,
    },
    /// `#`, `##`, `%` and `%%`.
    Trim {
        suffix: bool,
        longest: bool,
        pattern: Word,
    },
    Replace {
        place: Occurrence,
        pattern: Word,
        with: Word,
    },
    Slice {
        offset: Word,
        length: Option<Word>,
    },
    /// `^`, `^^`, `,` and `,,`.
    Case {
        upper: bool,
        all: bool,
        pattern: Word,
    },
    /// `${name@Q}` and its kin; `~` for the case toggles.
    Transform(char),
    /// The letters of zsh's `:t:r` and their kin; `?` for one that may take in the rest of the word.
    Modify(String),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Fallback {
    Default,
    Assign,
    Error,
    Alternative,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Occurrence {
    First,
    All,
    Start,
    End,
}
