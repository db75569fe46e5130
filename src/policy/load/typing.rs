//! Patterns that look right on the screen, and would miss what they were typed for.

use std::mem;

use unicode_normalization::UnicodeNormalization;

use crate::Decision;
use crate::policy::pattern::{Pattern, PatternKind};
use crate::policy::rule::Rule;

/// Why a deny or ask is not what it looks like, and the fix.
pub(super) fn slip(rule: &Rule) -> Option<(String, &'static str)> {
    let (pattern, text) = (&rule.pattern, rule.pattern.text());
    if rule.action == Decision::Allow || matches!(pattern.kind, PatternKind::Regex(_)) {
        return None;
    }
    let is_unseen = |c: &char| !c.is_ascii() && c.is_whitespace() || matches!(c, '\u{200B}' | '\u{FEFF}');
    let (flaw, fix) = if let Some(c) = (!text.is_ascii()).then(|| text.chars().find(is_unseen)).flatten() {
        (format!("holds the unusual space U+{:04X}", u32::from(c)), "type a plain space, or `?` to match it")
    } else if text.starts_with(' ') || text.ends_with(' ') && !text.ends_with("\\ ") {
        ("starts or ends with a space".to_owned(), "remove the space")
    } else if pattern.written.is_empty() {
        ("is empty".to_owned(), "write `*` for everything")
    } else {
        return None;
    };
    Some((format!("the pattern `{}` {flaw}", pattern.written), fix))
}

/// Makes each deny and ask hold whether an accent is one character with its letter or follows it.
/// Editors and file systems differ in that, and macOS opens a file by either name.
pub(super) fn add_other_accents(rules: &mut Vec<Rule>) {
    if !rules.iter().any(has_accents) {
        return;
    }
    for rule in mem::take(rules) {
        let text = rule.pattern.text();
        let forms = has_accents(&rule).then(|| [text.nfc().collect::<String>(), text.nfd().collect()]);
        rules.extend(
            forms.into_iter().flatten().filter(|form| form != text).map(|form| respelled(&rule, form)),
        );
        rules.push(rule);
    }
}

/// In brackets or a regular expression, two characters do not mean what one did.
fn has_accents(rule: &Rule) -> bool {
    let text = rule.pattern.text();
    let is_plain = || !text.contains('[') && !matches!(rule.pattern.kind, PatternKind::Regex(_));
    rule.action > Decision::Allow && !text.is_ascii() && is_plain()
}

fn respelled(rule: &Rule, form: String) -> Rule {
    let mut kind = rule.pattern.kind.clone();
    let (PatternKind::Wildcard { text, .. }
    | PatternKind::Path { glob: text, .. }
    | PatternKind::External(text)
    | PatternKind::Regex(text)) = &mut kind;
    *text = form;
    Rule { pattern: Pattern::new(rule.pattern(), kind, rule.pattern.ignores_case).into(), ..rule.clone() }
}
