//! What holds for any command, however it is put together.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed, TestCaseResult, TestRunner};
use shellscope::{Decision, Level};

use crate::{GUARDS, Project, cases, policy};

const LEVELS: [Level; 3] = [Level::Read, Level::Write, Level::Project];

fn holds<S: Strategy>(inputs: S, law: impl Fn(&Project, S::Value) -> TestCaseResult) {
    let project = Project::new(false);
    let config = Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
    if let Err(failure) = TestRunner::new(config).run(&inputs, |input| law(&project, input)) {
        panic!("{failure}");
    }
}

fn command(is_approved: bool) -> impl Strategy<Value = &'static str> {
    let cases = cases().into_iter().filter(|(command, level)| {
        level.is_some() == is_approved && !command.contains(['⏎', '#']) && *command != "ls \""
    });
    select(cases.map(|(command, _)| command).collect::<Vec<_>>())
}

fn joint() -> impl Strategy<Value = &'static str> {
    select(&["\n", "; ", " && ", " || ", " | "][..])
}

/// A few commands, most of them harmless.
fn text() -> impl Strategy<Value = String> {
    let any = || prop_oneof![3 => command(true), 1 => command(false)];
    (any(), vec((joint(), any()), 0..2)).prop_map(|(first, rest)| {
        rest.into_iter().fold(first.to_owned(), |text, (joint, next)| [&text, joint, next].concat())
    })
}

#[test]
fn approval_implies_allow() {
    let rule = (
        select(&["ask", "deny"][..]),
        select(&["bash = ['git *']", "bash = ['ls *']", "read = ['*.md']", "edit = ['src/']"][..]),
    );
    holds((text(), rule), |project, (text, (action, subject))| {
        let policy = policy(&format!("{GUARDS}[[rule]]\naction = '{action}'\n{subject}"), Level::Project);
        let verdict = project.check(&policy, &text);
        prop_assert!(!verdict.is_approved() || verdict.decision() == Decision::Allow);
        Ok(())
    });
}

#[test]
fn adding_a_command_never_makes_a_text_approved() {
    let policies = LEVELS.map(|level| policy(GUARDS, level));
    holds((text(), joint(), command(true), 0..LEVELS.len()), |project, (text, joint, added, level)| {
        let is_approved = |text: &str| project.check(&policies[level], text).is_approved();
        let longer = format!("{{ {text}\n}}{joint}{added}");
        prop_assert!(is_approved(&text) || !is_approved(&longer));
        Ok(())
    });
}

#[test]
fn a_command_in_front_does_not_hide_an_opaque_one() {
    let policy = policy(GUARDS, Level::Project);
    let front = prop_oneof![
        command(true),
        select(&["exit", "false", "true", "cd nosuch", "exec ls", "set -e; false"][..])
    ];
    holds((front, joint()), |project, (front, joint)| {
        let text = format!("{front}{joint}frobnicate");
        prop_assert!(!project.check(&policy, &text).is_approved());
        Ok(())
    });
}

#[test]
fn a_lower_level_approves_no_more_than_a_higher_one() {
    let policies = LEVELS.map(|level| policy(GUARDS, level));
    holds(text(), |project, text| {
        prop_assert!(policies.iter().map(|policy| project.check(policy, &text).is_approved()).is_sorted());
        Ok(())
    });
}
