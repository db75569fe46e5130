//! Rules that name a command without a wildcard, and so miss it as it is really run.

use super::{Kind, Problem, as_rule, command_of};
use crate::policy::load::Format;
use crate::policy::pattern::Test;
use crate::policy::rule::{Layer, Rule};
use crate::programs;
use crate::text::{TextBuf, text};

pub(super) fn check(rule: &Rule, layer: &Layer) -> Option<Problem> {
    let command = command_of(rule).filter(|text| !text.contains(['*', '?']))?;
    let words: Vec<_> = command.split(' ').map(TextBuf::from).collect();
    // An exact allow is mostly meant so. OpenCode's look like the names of programs, and are taken for them.
    let is_suspect = rule.stops() || layer.format == Format::OpenCode && words.len() == 1;
    if !is_suspect || !programs::awaits_arguments(&words) {
        return None;
    }
    let longer = text!("{command} x");
    let mut others = layer.rules.iter().filter(|other| other.permissions.bash && !other.pattern.is_blanket());
    if others.any(|other| other.pattern.matches_command(&longer, None, Test::default())) {
        return None;
    }
    let cause = format!("`{}` never matches a call with arguments", rule.pattern());
    let fix = format!("write {}", as_rule(&format!("{command} *"), layer.format));
    Some(Problem::new(Kind::NeverMatches, rule, cause, fix))
}
