//! Tells the linker that Node.js supplies its own symbols.

fn main() {
    napi_build::setup();
}
