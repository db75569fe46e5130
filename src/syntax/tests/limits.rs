//! Long and deep input. Each test runs on a thread with the 2 MB stack that a caller may have.

use std::thread;

use super::{Renderer, rendered};
use crate::limits::{NESTING, PIPELINE, TEXT_BYTES};
use crate::syntax::parse_quoted;

fn outcome(text: String) -> String {
    let thread = thread::Builder::new().stack_size(2 << 20).spawn(move || rendered(&text).join("\n"));
    thread.unwrap().join().unwrap()
}

#[test]
fn long_input_within_the_limits_is_lowered_to_its_end() {
    let long = [
        format!("cat <<E\n{}E\nlast", "a | $b $ |\n".repeat(82_000)),
        "a && ".repeat(5_000) + "last",
        "a; ".repeat(5_000) + "last",
        "a\n".repeat(5_000) + "last",
        "a | ".repeat(PIPELINE - 1) + "last",
        format!("cat {}; last", "a ".repeat(2_000)),
        format!("case a in {} esac; last", "a|b) c;; ".repeat(2_000)),
    ];
    for text in long {
        let found = outcome(text);
        assert!(found.contains("[last]") && !found.contains("UNPARSED"));
    }
}

#[test]
fn a_long_pipeline_names_the_limit_and_keeps_its_commands() {
    for text in [
        "a | ".repeat(PIPELINE) + "last",
        "{ a; b; } | ".repeat(PIPELINE) + "last",
        "a|".repeat(16_000) + "last|",
    ] {
        assert!(outcome(text).ends_with("[last]}]\n[UNPARSED Limit(Pipeline)]"));
    }
}

#[test]
fn every_kind_of_nesting_is_bounded() {
    let kinds = [
        ("( ", " )"),
        ("{ ", "; }"),
        ("if a; then ", "; fi"),
        ("f() { ", "; }"),
        ("x=($(", "))"),
        ("b \"$(", ")\""),
        ("b <(", ")"),
        ("${x:-", "}"),
        ("${x[", "]}"),
        ("$((", "))"),
        ("[[ a =~ (\"$( ", " )\") ]]"),
    ];
    for (open, close) in kinds {
        let nest = |depth| outcome(format!("{}a{}", open.repeat(depth), close.repeat(depth)));
        assert!(!nest(NESTING).contains("UNPARSED"), "{open}");
        assert!(nest(NESTING + 1).ends_with("[UNPARSED Limit(Nesting)]"), "{open}");
        assert!(nest(20_000).ends_with("[UNPARSED Limit(Nesting)]"), "{open}");
    }
    assert!(outcome(format!("[[ {}", "( ".repeat(50_000))).ends_with("[UNPARSED Limit(Nesting)]"));
    assert!(outcome("a <<E\n$(".repeat(NESTING + 1)).contains("UNPARSED Limit(Nesting)"));
    assert!(outcome("(".repeat(50_000)).ends_with("[UNPARSED Syntax]"));
}

#[test]
fn subshells_that_start_like_arithmetic_are_not_retried_at_each_level() {
    let found = outcome(format!("{}last{}", "$((".repeat(30), ") )".repeat(30)));
    assert!(found.contains("[last]") && !found.contains("UNPARSED"));
}

#[test]
fn text_past_the_limit_is_refused() {
    let text = "a".repeat(TEXT_BYTES + 1);
    assert_eq!(rendered(&text), ["[UNPARSED Limit(Text)]"]);
    let word = parse_quoted(&text, crate::Dialect::Bash);
    assert_eq!(Renderer::default().word(&word), "‹\"UNPARSED Limit(Text)\"›");
}

#[test]
fn reading_a_text_again_and_again_runs_out_of_steps() {
    let levels: String = (0..30).map(|level| format!("a <<E{level}\n$(")).collect();
    assert!(outcome(levels + &"b ".repeat(50_000)).contains("UNPARSED Limit(Parsing)"));
}
