//! Written scripts: rare features, and shrunk ones on which bash and the analysis once differed.
//! They run unguarded: keep them in the tree.

use crate::compare;
use crate::rig::{BASH, RealShell, Rig, ZSH};
use crate::script::Level::{self, Exact, Known, Open};
use crate::script::Script;

/// Enough for the first few probes to fail and to succeed.
const SEEDS: u64 = 8;

const SCRIPTS: &[(Level, &str)] = &[
    (Exact, "cd missing/.. || probe 1"),
    (Exact, "cd 'c d'; probe link/../*"),
    (Exact, r#"OLDPWD=/ws/a cd -; probe "$OLDPWD""#),
    (Known, r#"env -C /ws/link bash -c 'probe "$(pwd)"'"#),
    (Known, r#"PWD=/ws/a; bash -c 'probe "$PWD"'"#),
    (Exact, r#"x=ab; probe "${x[@]:1}""#),
    (Open, "probe ~nosuchuser"),
    (Exact, "case $x in a) :;& b) :;;& ?) cd a;; esac; probe 1"),
    (Exact, "cd; { :; } > missing/out1 || probe 1"),
    (Known, "echo 'return; probe 1' > out.sh; bash out.sh"),
    (Exact, r#"arr+=(a); probe "${arr[@]}""#),
    (Known, "CDPATH=/ws/link cd link/..; probe 1"),
    (Exact, "dirs -c || probe 1"),
    (Exact, "set -P; cd '' || probe 1"),
    (Exact, "eval 'shopt -s nullglob'; probe 1 nothing*"),
    (Exact, ": <(probe 1); probe 2 */k"),
    (Exact, r#"export x={a,b}; probe "$x""#),
    (Exact, "probe 1 & wait || probe 2"),
    (Exact, r#"cd a/b; for x in b; do :; done > link/../out1; probe "$x""#),
    (Known, r#"CDPATH=/ws/a; cd "$(cd a && pwd)"; probe 1"#),
    (Known, "{ probe 1 *; } > ./out3"),
    (Exact, r#"x=$'a\tb'; probe 1 "${x@Q}""#),
    (Known, "CDPATH=/ws/link/.. cd moving; probe 1"),
    (Known, "CDPATH=/ws/link/.. cd a//b/../.; probe 1"),
    (Exact, r#"CDPATH=/ws/a; cd "" && probe 1"#),
    (Exact, "set -eo pipefail; cd a >/dev/null | cd a && cd a; probe 1"),
    (Open, ": <(: <<E\nE\nprobe 1; probe 2)"),
    (Exact, r#"export x={a,~}; probe "$x""#),
    (Exact, r#"f() { export x="$x"; }; x=b f; probe "$x"; x=k eval export x; probe "$x""#),
    (Open, "for x in $hidden a; do ! cd ~+/a && probe 1; done"),
    (Exact, "cd -x a; probe $?"),
    (Known, "cd /ws/moving; ln -sfn /ws/a /ws/moving; bash -c 'probe ~+'"),
    (Exact, "readonly y; for y in a b; do cd b; done; probe 1"),
    (Known, r#"cd /ws/moving; ln -sfn /ws/a /ws/moving; probe "$(pwd -P)""#),
    (Known, r#"cd /proc/self/cwd/..; cd /ws/a; probe "$OLDPWD""#),
    (Open, "probe 1 $(which nosuch; sync) a"),
    (Open, r#"x="$(cat /ws/k)"; probe 1 $x; x="$(seq 40)"; probe 2 $x"#),
    (Open, r#"probe "$(cd missing 2>&1)"; probe "$({ : < missing; } 2>&1)""#),
];

#[test]
fn earlier_differences_stay_mended() {
    check(&BASH, SCRIPTS.iter().map(|(level, text)| (*level, (*text).to_owned())), SEEDS);
}

#[test]
fn rare_features_are_followed_or_left_open() {
    check(&BASH, scripts(include_str!("features.txt")).map(|text| (Open, text)), 1);
}

#[test]
fn zsh_is_followed_or_left_open() {
    let with_level =
        |text: String| text.strip_prefix("[open] ").map_or((Known, text.clone()), |it| (Open, it.into()));
    if !ZSH.is_missing() {
        check(&ZSH, scripts(include_str!("zsh.txt")).map(with_level), 1);
    }
}

fn scripts(file: &str) -> impl Iterator<Item = String> {
    file.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).map(|line| line.replace('⏎', "\n"))
}

fn check(shell: &'static RealShell, scripts: impl Iterator<Item = (Level, String)>, seeds: u64) {
    let rig = Rig::new(shell);
    let differs = |(level, text): (Level, String)| {
        let reshapes = ["mkdir ", "rmdir ", "rm ", "ln "].iter().any(|program| text.contains(program));
        let script =
            Script { text: text.clone(), guarded: text.clone(), level, reshapes, blurs_globs: false };
        let result =
            (0..seeds).map(|seed| compare(&rig, &script, seed)).find(|it| !matches!(it, Ok(Some(_))))?;
        Some(rig.abbreviate(&format!("{text:?}: {result:?}")))
    };
    let failures: Vec<_> = scripts.filter_map(differs).collect();
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}
