//! The parts of a rule that every format builds alike.

use std::sync::Arc;

use crate::Decision;
use crate::effects::Span;
use crate::policy::pattern::{Anchor, Pattern, PatternKind};
use crate::policy::rule::{Permissions, Rule, Source};
use crate::text::glob::{Glob, Syntax};

impl Rule {
    pub(super) fn new(
        permissions: Permissions,
        pattern: Pattern,
        action: Decision,
        source: &Arc<Source>,
        span: &Span,
    ) -> Self {
        let (pattern, source) = (Arc::new(pattern), Arc::clone(source));
        Self { permissions, pattern, action, reason: None, source, span: span.clone() }
    }
}

/// A glob below an anchor, without the `.` and empty names that no resolved path has.
pub(super) fn path(anchor: Anchor, glob: &str) -> PatternKind {
    let mut clean = String::with_capacity(glob.len());
    clean.extend(glob.split_inclusive('/').filter(|name| !matches!(*name, "/" | "./" | ".")));
    PatternKind::Path { anchor, glob: clean }
}

/// The permissions whose names fit a wildcard. `names` are a host's words for bash, read and edit.
pub(super) fn permissions(wildcard: &str, names: [&str; 3]) -> Permissions {
    let glob = wildcard.contains(['*', '?']).then(|| Glob::new(wildcard, Syntax::Wildcard));
    let [bash, read, edit] =
        names.map(|name| glob.as_ref().map_or(wildcard == name, |glob| glob.matches(name)));
    Permissions { bash, read, edit, ..Permissions::default() }
}
