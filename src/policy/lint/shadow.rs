//! Rules that never decide, because the last match wins.
//!
//! A pattern covers another if it must match that one's text with the wildcards taken as unknown.

use std::sync::Arc;

use super::{Kind, Problem, directory_of, with_home};
use crate::alias::Roots;
use crate::fs::{AbsPath, Disk};
use crate::policy::load::Format;
use crate::policy::pattern::{Anchor, PatternKind, Test};
use crate::policy::rule::{Permission, Permissions, Rule};
use crate::text::{Text, TextBuf, glob, text};
use crate::{Context, Decision};

/// Stands for one character: no pattern holds a NUL, so only a wildcard matches it.
const ONE: &str = "\0";

pub(super) fn check(rules: &[Rule], format: Format, context: &Context) -> Vec<Problem> {
    let roots = Roots::new(context, &Disk::new(None));
    // Most rules of a long policy share one action, and those need not be compared.
    let with_other_action = [Decision::Allow, Decision::Ask, Decision::Deny]
        .map(|action| Vec::from_iter((0..rules.len()).filter(|at| rules[*at].action != action)));
    let shadow_of = |at: usize, permission| {
        let sample = Sample::new(&rules[at], permission, context)?;
        let covers =
            |later: &usize| rules[*later].permissions.has(permission) && sample.fits(&rules[*later], &roots);
        let rivals = with_other_action[rules[at].action as usize].iter().copied();
        let last = rivals.rev().take_while(|later| *later > at).find(covers)?;
        (!(last + 1..rules.len()).any(|later| covers(&later))).then_some(&rules[last])
    };
    let problems = rules.iter().enumerate().filter_map(|(at, rule)| {
        let permissions = [Permission::Bash, Permission::Read, Permission::Edit].into_iter();
        let mut shadows = permissions.filter(|it| rule.permissions.has(*it)).map(|it| shadow_of(at, it));
        let shadow = shadows.next()??;
        // The catch-all permission also stands for the host's other tools.
        let has_other_use = rule.permissions == Permissions::ALL && shadow.permissions != Permissions::ALL;
        (!has_other_use && shadows.all(|shadow| shadow.is_some())).then(|| shadowed(rule, shadow, format))
    });
    problems.collect()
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
    let topic = format!("{}:{}", shadow.file().display(), shadow.span.start);
    Problem { other: Some(shadow.clone()), topic, ..Problem::new(Kind::Shadowed, rule, cause, fix) }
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

/// All that a pattern matches, as requests with unknown parts.
enum Sample<'a> {
    Commands(Vec<TextBuf>),
    Regex(&'a str),
    Path(AbsPath),
}

impl<'a> Sample<'a> {
    fn new(rule: &'a Rule, permission: Permission, context: &Context) -> Option<Self> {
        let in_paths = |text: &str| unknown_parts(&with_home(text, context), Text::ANY);
        Some(match &rule.pattern.kind {
            PatternKind::Regex(text) => Self::Regex(text),
            PatternKind::Wildcard { text, optional_tail } if permission == Permission::Bash => {
                let texts = [Some(text.as_str()), text.strip_suffix(" *").filter(|_| *optional_tail)];
                Self::Commands(
                    texts.into_iter().flatten().map(|text| unknown_parts(text, Text::ANY)).collect(),
                )
            }
            PatternKind::Wildcard { text, .. } => Self::Path(context.workspace.path.join(in_paths(text))),
            PatternKind::External(text) => Self::Path(AbsPath::root().join(in_paths(text))),
            PatternKind::Path { anchor, glob } => {
                let mut path = match anchor {
                    Anchor::Anywhere => AbsPath::root().join(Text::ANY),
                    _ => directory_of(anchor, context)?.clone(),
                };
                glob.split('/').for_each(|name| path.push(unknown_name(name).coded()));
                Self::Path(path)
            }
        })
    }

    fn fits(&self, rule: &Rule, roots: &Roots) -> bool {
        let (pattern, must) = (&rule.pattern, Test::default());
        match (self, &pattern.kind) {
            (Self::Regex(ours), PatternKind::Regex(theirs)) => ours == theirs,
            (Self::Regex(_), _) => pattern.is_blanket(),
            // A regular expression would take an unknown part for one character.
            (Self::Commands(_), PatternKind::Regex(_)) => false,
            (Self::Commands(texts), _) => {
                texts.iter().all(|text| pattern.matches_command(text, roots.home.map(|[home, _]| home), must))
            }
            (Self::Path(path), _) => pattern.matches_path(&roots.locate(path, false).authored(), must),
        }
    }
}

fn unknown_parts(pattern: &str, star: &Text) -> TextBuf {
    Text::new(pattern).replace('*', star).replace('?', ONE)
}

/// One name of a glob. The empty one after a final slash is whatever the directory holds.
fn unknown_name(name: &str) -> TextBuf {
    match name {
        "" => text!("{ONE}{}", Text::NAME),
        "**" => text!("{ONE}{}", Text::ANY),
        _ if name.contains('[') => Text::NAME.to_owned(),
        _ => unknown_parts(&glob::unescape(name), Text::NAME),
    }
}
