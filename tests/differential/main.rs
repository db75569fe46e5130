//! The analysis against real bash and zsh, on generated scripts.
//!
//! Every call and redirection that bash makes must be predicted or marked unresolved. For a script with
//! no run-time input the prediction must be exact: each predicted event has to happen for some
//! combination of the probes' exit statuses. A `cd` into a missing directory may go either way, so a
//! script in which bash complains may have more predictions.
//!
//! Zsh gets the same scripts, with forms of its own mixed in. Many hold what only bash has, so there it is
//! enough that nothing is missed.
//!
//! `SHELLSCOPE_SCRIPTS` sets the number of scripts, and `SHELLSCOPE_SEED` the seed of the first.

#![allow(clippy::unwrap_used, clippy::expect_used)]

mod prediction;
mod regressions;
mod rig;
mod script;

use std::collections::{BTreeMap, BTreeSet};
use std::env;

use fastrand::Rng;
use shellscope::{Dialect, Request, analyze};

use self::rig::{BASH, RealShell, Rig, ZSH};
use self::script::{Level, Node, Script};

/// The runs of a script within which each prediction must come true. Most need one.
const MOST_RUNS: u64 = 1_500;
/// Each failure doubles the states to follow, and past their limit the analysis may widen.
const MOST_COMPLAINTS: usize = 3;
const MOST_REPORTED: usize = 20;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fault {
    /// Bash did something that was neither predicted nor unresolved.
    Missed,
    /// Something that follows from the text was left unresolved.
    Vague,
    /// Something was predicted that bash never does.
    Extra,
}

/// The level at which a script was compared; `None` if [`Rig::run`] gave up on it.
/// The seed picks the probes' exit statuses.
fn compare(rig: &Rig, script: &Script, seed: u64) -> Result<Option<Level>, (Fault, String)> {
    let (text, context) = (rig.relocate(&script.text), rig.context());
    let analysis = analyze(Request::Command(&text), &context);
    let mut unseen = prediction::events(&analysis);
    let mut level = script.level;
    for round in seed..seed + MOST_RUNS {
        let mut predicted = BTreeSet::new();
        let Some(run) = rig.run(script, &tape(round), || predicted = prediction::events(&analysis)) else {
            return Ok(None);
        };
        level = level.max(match run.complaints {
            0 => Level::Exact,
            1..=MOST_COMPLAINTS => Level::Known,
            _ => Level::Open,
        });
        for event in run.events.difference(&predicted) {
            let is_covered = prediction::leaves_open(&analysis, event, script.blurs_globs)
                || level == Level::Open && prediction::is_rearranged(&analysis, &text, &context, event);
            if !is_covered {
                return Err((Fault::Missed, format!("{event:?}")));
            } else if level < Level::Open {
                return Err((Fault::Vague, format!("{event:?}")));
            } else if script.has_shapes() && prediction::slips_through(&text, &context, event) {
                return Err((Fault::Missed, format!("the shape of {event:?}")));
            }
        }
        unseen.retain(|event| !run.events.contains(event));
        let is_proven = unseen.is_empty() && prediction::gap(&analysis).is_none();
        if level > Level::Exact || is_proven {
            return Ok(Some(level));
        }
    }
    Err(match prediction::gap(&analysis) {
        Some(gap) => (Fault::Vague, gap),
        None => (Fault::Extra, format!("{:?}", unseen.first().unwrap())),
    })
}

/// The probes' exit statuses in a round: none, few, half or most of them fail.
fn tape(round: u64) -> String {
    let failing = [0.0, 0.15, 0.5, 0.85][round as usize % 4];
    let mut rng = Rng::with_seed(round);
    (0..100).map(|_| if rng.f32() < failing { "1\n" } else { "0\n" }).collect()
}

fn setting(name: &str, default: u64) -> u64 {
    env::var(name).map_or(default, |value| value.parse().expect(name))
}

#[test]
fn bash_does_what_the_analysis_predicts() {
    compare_generated(&BASH);
}

#[test]
fn zsh_does_what_the_analysis_predicts() {
    if !ZSH.is_missing() {
        compare_generated(&ZSH);
    }
}

fn compare_generated(shell: &'static RealShell) {
    let is_zsh = shell.dialect == Dialect::Zsh;
    let (first, count) = (setting("SHELLSCOPE_SEED", 0), setting("SHELLSCOPE_SCRIPTS", 500));
    let rig = Rig::new(shell);
    let mut compared = BTreeMap::<_, u64>::new();
    let mut failures = BTreeSet::new();
    for seed in first..first + count {
        let tree = Node::generate(seed, is_zsh);
        match compare(&rig, &tree.script(), seed) {
            Ok(level) => *compared.entry(level).or_default() += 1,
            Err((fault, _)) => {
                let shrunk =
                    tree.shrink(|script| compare(&rig, script, seed).is_err_and(|it| it.0 <= fault)).script();
                if failures.insert(shrunk.text.clone()) {
                    let report =
                        format!("seed {seed}: {:?}: {:?}", shrunk.text, compare(&rig, &shrunk, seed));
                    println!("{}", rig.abbreviate(&report));
                }
            }
        }
        if failures.len() == MOST_REPORTED {
            break;
        }
    }
    println!("scripts by level: {compared:?}");
    assert!(failures.is_empty(), "the shell and the analysis differ on {} scripts", failures.len());
    let at = |level| compared.get(&level).copied().unwrap_or_default();
    assert!(count < 100 || at(None) < count / 5, "too many scripts could not be compared");
    assert!(
        count < 100 || is_zsh || at(Some(Level::Exact)) > count / 8,
        "too few scripts were compared exactly"
    );
}
