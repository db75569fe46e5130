//! The benchmarks. Each figure is a ratio within one run; `docs/performance.md` has the method.
//!
//! ```text
//! cargo bench --bench speed -- [hook] [check] [monorepo] [scaling] [bindings] [undo] [CORPUS.jsonl]
//! ```

#![allow(clippy::unwrap_used, clippy::expect_used, reason = "a benchmark that cannot be set up just stops")]

mod bindings;
mod check;
mod corpus;
mod hook;
mod measure;
mod monorepo;
mod policies;
mod scaling;
mod undo;
#[path = "../../tests/support/workspace.rs"]
mod workspace;

use std::env;

const SHELLSCOPE: &str = env!("CARGO_BIN_EXE_shellscope");
const NAMES: [&str; 6] = ["hook", "check", "monorepo", "scaling", "bindings", "undo"];

fn main() {
    let (flags, words): (Vec<_>, Vec<_>) = env::args().skip(1).partition(|word| word.starts_with("--"));
    // `cargo test --all-targets` runs this too, unoptimised and without the flag.
    if !flags.iter().any(|flag| flag == "--bench") {
        return;
    }
    let (names, files): (Vec<_>, Vec<_>) =
        words.iter().map(String::as_str).partition(|it| NAMES.contains(it));
    let commands = files.first().map_or_else(corpus::own, |file| corpus::read(file));
    let is_wanted = |name| names.is_empty() || names.contains(&name);
    if is_wanted("hook") {
        hook::run(&commands);
    }
    if is_wanted("check") {
        check::run(&commands);
    }
    if is_wanted("monorepo") {
        monorepo::run(&commands);
    }
    if is_wanted("undo") {
        undo::run();
    }
    if is_wanted("scaling") {
        scaling::run();
    }
    // It builds the packages, which takes minutes.
    if names.contains(&"bindings") {
        bindings::run(&commands);
    }
}
