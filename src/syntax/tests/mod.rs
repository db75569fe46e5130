mod cases;
mod limits;
mod properties;
mod render;
mod spans;

use super::{List, parse};
use render::Renderer;

fn lowered(text: &str) -> List {
    parse(text, crate::Dialect::Bash)
}

/// The IR of a script, a statement a line.
fn rendered(text: &str) -> Vec<String> {
    Renderer::default().statements(&lowered(text))
}
