//! Each operation on partly known text covers what the same operation gives for any text that it stands for.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

use super::{Occurrence, Outcomes, Piece, Text, TextBuf, Trim};

const KNOWN: &[&str] = &["a", "b", "A", ".", "/", "1", "-", " ", "é", "\n", "ab", "/."];
const PATTERNS: &[&str] = &[
    "a", "*", "?", "*/", "/*", ".*", "*.", "[ab]", "[!a]*", "a*b", "??", "*1", "[0-9]", "+(a|b)", "!(a)",
    "-", "",
];
/// Each hole, and texts that it stands for.
const HOLES: &[(&Text, &[&str])] = &[
    (Text::ANY, &["", "a b", "/a.b", "\n", "*", "A1", "a\n"]),
    (Text::PATH, &["", "a", "/a/b", "b.a", "a/", "1"]),
    (Text::NAME, &["", "a", ".b", "a.1", "é"]),
    (Text::LETTERS, &["a", "Ab", "z-1"]),
    (Text::HEX, &["a", "1b", "f-0"]),
    (Text::NUMBER, &["1", "-1", "101"]),
];

/// A text, and a known one that it stands for.
fn pair() -> impl Strategy<Value = (TextBuf, TextBuf)> {
    let known = select(KNOWN).prop_map(|text| (Text::new(text), text));
    let hole = select(HOLES).prop_flat_map(|(hole, texts)| (Just(hole), select(texts)));
    prop::collection::vec(prop_oneof![2 => known, 1 => hole], 0..5).prop_map(|pieces| {
        (pieces.iter().map(|(open, _)| *open).collect(), pieces.iter().map(|(_, real)| *real).collect())
    })
}

fn pattern() -> impl Strategy<Value = &'static Text> {
    select(PATTERNS).prop_map(Text::new)
}

/// Written apart from the pattern engine, which the operations themselves use.
fn stands_for(open: &Text, real: &str) -> bool {
    match open.split_first() {
        None => real.is_empty(),
        Some((Piece::Known(c), rest)) => real.strip_prefix(c).is_some_and(|real| stands_for(rest, real)),
        Some((Piece::Unknown(hole), rest)) => {
            let held = real.char_indices().take_while(|(_, c)| hole.may_hold(*c));
            let mut ends = held.map(|(at, c)| at + c.len_utf8()).chain(hole.may_be_empty().then_some(0));
            ends.any(|end| stands_for(rest, &real[end..]))
        }
    }
}

fn covers(
    (open, real): &(TextBuf, TextBuf),
    operation: impl Fn(&Text) -> Outcomes,
) -> Result<(), TestCaseError> {
    let outcomes = operation(open);
    if let [result] = &operation(real)[..]
        && let Some(result) = result.known()
    {
        prop_assert!(outcomes.iter().any(|it| stands_for(it, result)), "{result:?} is none of {outcomes:?}");
    }
    Ok(())
}

fn agrees(open: Option<bool>, real: Option<bool>) -> bool {
    open.is_none() || open == real
}

proptest! {
    #![proptest_config(Config { cases: 2_000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn cutting(texts in pair(), pattern in pattern(), suffix: bool, longest: bool) {
        covers(&texts, |text| text.trimmed(pattern, Trim { suffix, longest }))?;
    }

    #[test]
    fn slicing(texts in pair(), offset in -4..5i64, length in prop::option::of(-3..4i64)) {
        covers(&texts, |text| text.substring(offset, length))?;
        covers(&texts, |text| vec![text.length()])?;
    }

    #[test]
    fn replacing(
        texts in pair(),
        pattern in pattern(),
        with in select(&["", "x", "/", "x&"][..]),
        place in select(&[Occurrence::First, Occurrence::All, Occurrence::Start, Occurrence::End][..]),
    ) {
        let with: Vec<_> = with.split('&').map(TextBuf::from).collect();
        covers(&texts, |text| text.replaced(pattern, &with, place))?;
    }

    #[test]
    fn rewriting(texts in pair(), pattern in pattern(), upper: bool, all: bool) {
        covers(&texts, |text| text.in_case(upper, all, pattern))?;
        covers(&texts, |text| vec![text.quoted()])?;
        covers(&texts, Text::without_last_newlines)?;
    }

    #[test]
    fn widening((open, real) in pair(), (other, _) in pair(), start in 0..4usize, count in 0..4usize) {
        prop_assert!(stands_for(&open.either(&other), real.coded()));
        prop_assert!(stands_for(&other.either(&open), real.coded()));
        let part: String = real.coded().chars().skip(start).take(count).collect();
        prop_assert!(open.parts().iter().any(|it| stands_for(it, &part)));
    }

    #[test]
    fn testing((open, real) in pair(), (other, its) in pair(), pattern in pattern(), ignores_case: bool) {
        prop_assert!(agrees(open.is_filled(), real.is_filled()));
        prop_assert!(agrees(open.equals(&other), real.equals(&its)));
        prop_assert!(agrees(open.equals(&real), Some(true)));
        prop_assert!(agrees(open.fits(pattern, ignores_case), real.fits(pattern, ignores_case)));
        prop_assert!(open.may_be_empty() || !real.is_surely_empty());
        for c in real.coded().chars() {
            prop_assert!(open.may_hold(c) && (open.may_start_with(c) || !real.starts_with(c)));
        }
    }
}
