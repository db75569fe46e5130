//! Rules that never decide, because the last match wins.
//!
//! A pattern covers another if it must match that one's text with the wildcards taken as unknown.

use std::sync::Arc;

use super::{Kind, Problem, directory_of, with_home};
use crate::glob::{self, Glob, Syntax};
use crate::policy::format::Format;
use crate::policy::pattern::{Anchor, PatternKind};
use crate::policy::rule::{Permission, Permissions, Rule};
use crate::unknown::{ANY, NAME};
use crate::{Context, Decision};

pub(super) fn check(rules: &[Rule], format: Format, context: &Context) -> Vec<Problem> {
    let shapes: Vec<_> = rules.iter().map(|rule| Shape::new(rule, context)).collect();
    let actions = [Decision::Allow, Decision::Ask, Decision::Deny];
    // Most rules of a long policy share one action, and those need not be compared.
    let others =
        actions.map(|action| Vec::from_iter((0..rules.len()).filter(|at| rules[*at].action != action)));
    let shadow_of = |at: usize, permission| {
        let covers =
            |later: &usize| rules[*later].permissions.has(permission) && shapes[*later].covers(&shapes[at]);
        let others = &others[rules[at].action as usize];
        let last = others.iter().copied().rev().take_while(|later| *later > at).find(covers)?;
        (!(last + 1..rules.len()).any(|later| covers(&later))).then_some(&rules[last])
    };
    let problems = rules.iter().enumerate().filter_map(|(at, rule)| {
        let permissions = [Permission::Bash, Permission::Read, Permission::Edit].into_iter();
        let mut shadows = permissions.filter(|it| rule.permissions.has(*it)).map(|it| shadow_of(at, it));
        let shadow = shadows.next()??;
        // `"*": "ask"` also stands for the host's other tools.
        let is_shadowed = shadows.all(|shadow| shadow.is_some()) && !is_catch_all(rule, shadow);
        is_shadowed.then(|| shadowed(rule, shadow, format))
    });
    problems.collect()
}

fn is_catch_all(rule: &Rule, shadow: &Rule) -> bool {
    rule.permissions == Permissions::ALL && shadow.permissions != rule.permissions
}

fn shadowed(rule: &Rule, shadow: &Rule, format: Format) -> Problem {
    let (action, pattern) = (shadow.action, shadow.pattern());
    let is_written_later = Arc::ptr_eq(&rule.source, &shadow.source) && shadow.span.start > rule.span.start;
    let fix = match format {
        Format::Claude => {
            format!(
                "deny beats ask and ask beats allow in any order: narrow `{pattern}`, or remove this rule"
            )
        }
        Format::OpenCode if !is_written_later => format!(
            "OpenCode V1 merges its configs, and a repeated key keeps its first position: \
             put `{pattern}` above this rule in the first file that has either"
        ),
        Format::Native | Format::OpenCode => format!("the last match wins: move this rule below `{pattern}`"),
    };
    let cause = format!("{} `{}` is overridden by {action} `{pattern}`", rule.action, rule.pattern());
    Problem { other: Some(shadow.clone()), ..Problem::new(Kind::Shadowed, rule, cause, fix) }
}

/// To change a default or to tighten a rule is what a second config is for; to lose a narrow stop is not.
pub(super) fn replaced(lost: &Rule, winner: &Rule) -> Option<Problem> {
    let in_one_file = Arc::ptr_eq(&lost.source, &winner.source);
    let is_narrow_stop = lost.pattern() != "*" && lost.action > winner.action;
    (is_narrow_stop || in_one_file && lost.action != winner.action).then(|| {
        let cause = format!("{} `{}` is lost, as its key is given again", lost.action, lost.pattern());
        let fix = "the later value replaces the earlier one: keep one of the two";
        Problem { other: Some(winner.clone()), ..Problem::new(Kind::Shadowed, lost, cause, fix) }
    })
}

/// A pattern, prepared for comparing.
enum Shape<'a> {
    Wildcard {
        glob: Glob,
        samples: Vec<String>,
    },
    /// `glob` and `sample` are absolute, and `below` is the sample from its anchor on.
    Path {
        glob: Glob,
        is_anywhere: bool,
        sample: String,
        below: String,
    },
    Regex(&'a str),
}

impl<'a> Shape<'a> {
    fn new(rule: &'a Rule, context: &Context) -> Self {
        match &rule.pattern.kind {
            PatternKind::Wildcard { text, optional_tail } => {
                wildcard(&with_home(text, context), *optional_tail)
            }
            PatternKind::External(text) => wildcard(&with_home(text, context), false),
            PatternKind::Path { anchor, glob } => path(anchor, glob, context),
            PatternKind::Regex(text) => Self::Regex(text),
        }
    }

    fn covers(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Wildcard { glob, .. }, Self::Wildcard { samples, .. }) => {
                samples.iter().all(|sample| glob.matches(sample))
            }
            (Self::Wildcard { glob, .. }, _) => glob.matches_everything(),
            (Self::Path { glob, is_anywhere, .. }, Self::Path { sample, below, .. }) => {
                glob.matches(if *is_anywhere { below } else { sample })
            }
            (Self::Regex(a), Self::Regex(b)) => a == b,
            _ => false,
        }
    }
}

fn wildcard(text: &str, optional_tail: bool) -> Shape<'static> {
    let bare = text.strip_suffix(" *");
    let glob = match bare {
        Some(_) if !optional_tail => Glob::new(&format!("{text}*"), Syntax::Wildcard),
        _ => Glob::new(text, Syntax::Wildcard),
    };
    // No pattern has a NUL, so only a wildcard matches it.
    let sample = |text: &str| text.replace('*', ANY.encode_utf8(&mut [0; 4])).replace('?', "\0");
    let samples = [Some(text), bare.filter(|_| optional_tail)];
    Shape::Wildcard { glob, samples: samples.into_iter().flatten().map(sample).collect() }
}

fn path(anchor: &Anchor, glob: &str, context: &Context) -> Shape<'static> {
    let is_anywhere = *anchor == Anchor::Anywhere;
    let directory = directory_of(anchor, context).map_or("~", |directory| directory.trim_end_matches('/'));
    let glob = if glob.is_empty() || glob.ends_with('/') { format!("{glob}**") } else { glob.to_owned() };
    let names: Vec<_> = glob.split('/').map(sample_name).collect();
    let below = format!("/{}", names.join("/"));
    let (start, sample) = if is_anywhere {
        ("**".into(), format!("{ANY}{below}"))
    } else {
        (glob::escape(directory), format!("{directory}{below}"))
    };
    let glob = Glob::new(&format!("{start}/{glob}"), Syntax::Path).or_followed_by('/');
    Shape::Path { glob, is_anywhere, sample, below }
}

fn sample_name(name: &str) -> String {
    match name {
        "**" => format!("\0{ANY}"),
        _ if name.contains('[') => NAME.to_string(),
        _ => glob::unescape(name).replace('*', NAME.encode_utf8(&mut [0; 4])).replace('?', "\0"),
    }
}
