//! Bash text to an owned IR. Knows nothing of paths or rules.

mod ir;

pub(crate) use ir::*;

use crate::limits::Deadline;
use crate::unresolved::Cause;

/// Lowers a script. Total: what cannot be lowered becomes an `Unparsed` node beside the rest.
pub(crate) fn parse(text: &str, _deadline: Deadline) -> List {
    let command =
        Command { kind: CommandKind::Unparsed(Cause::Syntax), redirects: Vec::new(), span: 0..text.len() };
    let first = Pipeline { negated: false, time: None, stages: vec![command] };
    vec![Statement { first, rest: Vec::new(), background: false }]
}

/// Reads text as bash reads an array subscript or a prompt at run time: as if in double quotes.
pub(crate) fn parse_quoted(text: &str, _deadline: Deadline) -> Word {
    let span = 0..text.len();
    let kind = Expansion::Unparsed(Cause::Syntax).into();
    Word { parts: vec![Part::Expansion { kind, quoted: true, span: span.clone() }], span }
}
