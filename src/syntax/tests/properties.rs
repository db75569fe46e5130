use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::{Renderer, lowered, rendered};
use crate::Dialect;
use crate::syntax::parse_quoted;

const FRAGMENTS: &str = "a é 2 - = += x= x[ ] [[ ]] =~ if then elif else fi for in do done while case esac { } ( ) \
    (( )) ! time coproc function declare ; ;; ;& & && || | |& < > >& <<E <<-E <<'E' <<< E $ $x $( $(( $[ ${ ${x :- \
    / # @ $' \" ' ` \\ \\x \\c <( @(";

fn shell_like_text() -> impl Strategy<Value = String> {
    let fragment = select(FRAGMENTS.split(' ').collect::<Vec<_>>()).prop_map(String::from);
    let fragment = prop_oneof![20 => fragment, 1 => any::<char>().prop_map(String::from)];
    let gap = select(&["", "", "", " ", " ", "\n", "\n\t", "\\\n"]);
    let pieces = prop::collection::vec((fragment, gap), 0..24);
    pieces.prop_map(|pieces| pieces.into_iter().map(|(fragment, gap)| fragment + gap).collect())
}

/// A valid script in which the command `marker` stands somewhere.
fn script_with_marker() -> impl Strategy<Value = String> {
    let frames = [
        "a && M",
        "M\nb | c",
        "( M )",
        "{ M; } >f",
        "if M; then a; fi",
        "until a; do M; done",
        "for i in 1; { M; }",
        "case a in (b) ;; *) M;; esac",
        "f() { M; }",
        "echo \"${x:-$( M )}\"",
        "x=( <( M ) )",
        "[[ -n $( M ) ]]",
        "(( $( M ) + 1 ))",
    ];
    let frames = prop::collection::vec(select(frames.to_vec()), 0..10);
    frames
        .prop_map(|frames| frames.iter().fold("marker".to_owned(), |inner, frame| frame.replace('M', &inner)))
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 3_000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_text_lowers_with_spans_inside_it(text in shell_like_text()) {
        let mut renderer = Renderer::default();
        renderer.statements(&lowered(&text));
        renderer.statements(&crate::syntax::parse(&text, Dialect::Zsh));
        for dialect in [Dialect::Bash, Dialect::Zsh] {
            renderer.word(&parse_quoted(&text, dialect));
        }
        for span in renderer.spans {
            prop_assert!(text.get(span.clone()).is_some(), "{span:?}");
        }
    }

    #[test]
    fn constructs_nest_freely_and_lose_no_command(text in script_with_marker()) {
        let found = rendered(&text).join("\n");
        prop_assert!(found.contains("[marker]") && !found.contains("UNPARSED"), "{found}");
    }

    #[test]
    fn later_lines_never_change_a_complete_one(first in script_with_marker(), rest in shell_like_text()) {
        prop_assume!(!rest.contains('\0'));
        let (alone, together) = (rendered(&first), rendered(&format!("{first}\n{rest}")));
        prop_assert!(together.starts_with(&alone));
    }
}
