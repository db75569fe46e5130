use super::{Renderer, lowered};

/// The source of every command, assignment, redirection, word and expansion, outermost first.
fn sources(text: &str) -> Vec<&str> {
    let mut renderer = Renderer::default();
    renderer.statements(&lowered(text));
    renderer.spans.into_iter().map(|span| &text[span]).collect()
}

#[test]
fn a_command_spans_its_assignments_and_redirections() {
    let expected = ["é=1 x 2> \"$f\"", "é=1", "x", "2> \"$f\"", "\"$f\"", "$f"];
    assert_eq!(sources("  é=1 x 2> \"$f\"  # note"), expected);
    assert_eq!(sources("a=1 b\\\n ;"), ["a=1 b", "a=1", "1", "b"]);
}

#[test]
fn a_compound_command_spans_its_keywords() {
    assert_eq!(sources("f() { a; } >b ; c"), ["f() { a; } >b", "{ a; } >b", "a", "a", ">b", "b", "c", "c"]);
    assert_eq!(sources("time -p  a"), ["time -p", "a", "a"]);
}

#[test]
fn a_here_document_is_outside_its_command() {
    assert_eq!(sources("a <<'E' b\nbody\nE\n"), ["a <<'E' b", "a", "b", "<<'E'", "body\n"]);
}

#[test]
fn commands_keep_their_place_when_characters_before_them_are_removed() {
    assert!(sources("a <<-E\n\tone\n\t$(cat  key)\n\tE").contains(&"cat  key"));
    assert!(sources("\0a; \0\0cat  key").contains(&"cat  key"));
}

#[test]
fn unparsed_text_spans_its_line_only() {
    assert_eq!(sources("a\nfi\nb"), ["a", "a", "fi\n", "b", "b"]);
}
