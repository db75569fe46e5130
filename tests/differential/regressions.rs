//! Shrunk scripts on which bash and the analysis once differed. They run unguarded: keep them in the tree.

use crate::bash::Rig;
use crate::compare;
use crate::script::Level::{self, Exact};
use crate::script::Script;

/// Enough for the first few probes to fail and to succeed.
const SEEDS: u64 = 8;

const SCRIPTS: &[(Level, &str)] = &[(Exact, "cd link && probe 1 > out1; cd ..; take < k")];

#[test]
fn earlier_differences_stay_mended() {
    let rig = Rig::new();
    let differs = |&(level, text): &(Level, &str)| {
        let reshapes = ["mkdir ", "rmdir ", "rm ", "ln "].iter().any(|program| text.contains(program));
        let script = Script { text: text.to_owned(), guarded: text.to_owned(), level, reshapes };
        let result =
            (0..SEEDS).map(|seed| compare(&rig, &script, seed)).find(|it| !matches!(it, Ok(Some(_))))?;
        Some(rig.abbreviate(&format!("{text:?}: {result:?}")))
    };
    let failures: Vec<_> = SCRIPTS.iter().filter_map(differs).collect();
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}
