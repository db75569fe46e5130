//! What can be said of a regular expression without compiling it.

use regex_syntax::hir::Look;
use regex_syntax::hir::literal::Extractor;

use crate::programs;
use crate::text::{Hole, Text};

/// A text that every match holds: the plain characters at the start. It may be empty.
pub(super) fn required_text(pattern: &str) -> &str {
    let start =
        ["(?s)", "^", r"\b"].iter().fold(pattern, |rest, prefix| rest.strip_prefix(prefix).unwrap_or(rest));
    let plain =
        start.find(|c: char| !c.is_ascii_alphanumeric() && !" _-/".contains(c)).unwrap_or(start.len());
    let is_optional = start[plain..].starts_with(['?', '*', '{']);
    if may_alternate(pattern) { "" } else { &start[..plain.saturating_sub(usize::from(is_optional))] }
}

/// Whether a `|` may stand outside all groups.
fn may_alternate(pattern: &str) -> bool {
    // Escapes, classes and comments can hide a parenthesis.
    let is_plain_class = |rest: &str| {
        let class = rest.split_once(']').map_or("", |(class, _)| class);
        !matches!(class, "" | "^") && !class.contains(['(', ')', '\\', ':'])
    };
    let is_countable = !pattern.contains(r"\(")
        && !pattern.contains(r"\)")
        && !pattern.contains('#')
        && pattern.split('[').skip(1).all(is_plain_class);
    let mut depth = 0;
    pattern.chars().any(|c| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        c == '|' && (depth == 0 || !is_countable)
    })
}

/// Whether the unknown parts of a text could make it match.
pub(super) fn may_match(pattern: &str, text: &Text) -> bool {
    let Some((known, hole, _)) = text.split_at_hole() else { return false };
    let Ok(tree) = regex_syntax::parse(pattern) else { return true };
    let starts = Extractor::new().extract(&tree);
    let is_anchored = tree.properties().look_set_prefix().contains(Look::Start);
    let is_subcommand = programs::takes_subcommand(known.trim_end());
    let fits = |start: &[u8]| match is_anchored {
        true => start.starts_with(known.as_bytes()) || known.as_bytes().starts_with(start),
        // A computed subcommand may be where a match starts.
        false if hole == Hole::ANY && is_subcommand => true,
        // Otherwise a rule on a command is about the program, which is known by now.
        false => {
            let word = start.split(|byte| *byte == b' ').next().unwrap_or_default();
            !word.first().is_some_and(u8::is_ascii_alphabetic)
                || text.contains(&*String::from_utf8_lossy(word))
        }
    };
    starts.literals().is_none_or(|starts| starts.iter().any(|start| fits(start.as_bytes())))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::text;

    #[test]
    fn required_text_is_in_every_match() {
        let cases = [
            (r"^git push\b", "git push"),
            ("^rm (a|b)", "rm "),
            ("gits?", "git"),
            ("a|b", ""),
            ("a[(]|b", ""),
            ("(?i)rm", ""),
        ];
        cases.iter().for_each(|(pattern, text)| assert_eq!(required_text(pattern), *text, "{pattern}"));
    }

    #[test]
    fn an_unknown_argument_matters_only_to_a_rule_on_its_program() {
        for pattern in ["^git push", r"\bgit push"] {
            assert!(may_match(pattern, &text!("git {}", Text::ANY)));
            assert!(!may_match(pattern, &text!("echo {}", Text::ANY)));
        }
    }
}
