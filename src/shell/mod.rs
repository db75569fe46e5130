//! The abstract interpreter. Knows nothing of tree-sitter or of rules.

use crate::Context;
use crate::analysis::Effects;
use crate::commands::Role;
use crate::path::Disk;
use crate::unresolved::{Cause, Unresolved};

pub(crate) fn run(text: &str, _context: &Context, _disk: &Disk) -> Effects {
    Effects { unresolved: vec![Unresolved { cause: Cause::Code, span: 0..text.len() }], ..Effects::default() }
}

pub(crate) fn open(path: &str, _role: Role, context: &Context, disk: &Disk) -> Effects {
    run(path, context, disk)
}
