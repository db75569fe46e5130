//! The fuzzer's way into the lowering.

#[path = "tests/render.rs"]
mod render;

use crate::Dialect;
use crate::effects::Span;

/// Lowers a text as a script and as a quoted word, and gives every span in both.
pub fn lowered_spans(text: &str) -> Vec<Span> {
    let mut renderer = render::Renderer::default();
    for dialect in [Dialect::Bash, Dialect::Zsh] {
        renderer.statements(&super::parse(text, dialect));
        renderer.word(&super::parse_quoted(text, dialect));
    }
    renderer.spans
}
