//! Runs `grammar-tests/`, and the cases that its notation cannot hold.

use std::fs;
use std::path::Path;

use super::{Renderer, rendered};
use crate::syntax::parse_quoted;
use crate::text::Text;

const ANY: &Text = Text::ANY;
const NAME: &Text = Text::NAME;

#[derive(Default)]
struct Case {
    place: String,
    input: Vec<String>,
    expected: Vec<String>,
}

fn cases_in(file: &Path) -> Vec<Case> {
    let mut cases: Vec<Case> = Vec::new();
    for (index, line) in fs::read_to_string(file).unwrap().lines().enumerate() {
        let place = format!("{}:{}", file.display(), index + 1);
        let text = line.get(2..).unwrap_or_default();
        match line.chars().next() {
            None | Some('#') => {}
            Some('$') => cases.push(Case { place, input: vec![with_controls(text)], ..Case::default() }),
            Some('>') => cases.last_mut().unwrap().input.push(with_controls(text)),
            Some('=') => cases.last_mut().unwrap().expected.push(text.to_owned()),
            Some(_) => panic!("{place}: a line must start with #, $, > or ="),
        }
    }
    assert!(!cases.is_empty(), "{} holds no case", file.display());
    cases
}

fn with_controls(text: &str) -> String {
    text.chars().map(|c| if ('␀'..='␠').contains(&c) { char::from(c as u8) } else { c }).collect()
}

#[test]
fn every_case_gives_its_ir() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("grammar-tests");
    let files = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let files = files.filter(|file| file.extension().is_some_and(|extension| extension == "txt"));
    let cases: Vec<Case> = files.flat_map(|file| cases_in(&file)).collect();
    assert!(!cases.is_empty());
    let failure = |case: &Case| {
        let found = rendered(&case.input.join("\n"));
        (found != case.expected).then(|| format!("{} gives\n= {}", case.place, found.join("\n= ")))
    };
    let failures: Vec<String> = cases.iter().filter_map(failure).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}

#[test]
fn marks_are_word_characters() {
    let found = rendered(&format!("cat a{NAME} $b{ANY} $'{NAME}'"));
    assert_eq!(found, [r#"[cat a\u{fdd2} ‹$b›\u{fdd0} "\u{fdd2}"]"#]);
}

#[test]
fn characters_that_mislead_or_crash_the_grammar_are_word_characters() {
    assert_eq!(rendered("\u{feff}ls {\u{e0001}"), [r"[\u{feff}ls {\u{e0001}]"]);
}

#[test]
fn quoted_text_expands_but_has_no_quotes() {
    let quoted = |text| Renderer::default().word(&parse_quoted(text, crate::Dialect::Bash));
    assert_eq!(quoted("a['$(id)'] * \\$x $y"), r#""a['"‹"run {[id]}"›"'] * $x "‹"$y"›"#);
    assert_eq!(quoted("$(id"), r#"‹"run {[id]}"›‹"UNPARSED Syntax"›"#);
}
