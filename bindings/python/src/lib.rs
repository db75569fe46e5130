//! `JsonSession` for Python. The package `shellscope` makes an API of it.

use pyo3::prelude::*;
use shellscope::JsonSession;

#[cfg(panic = "abort")]
compile_error!("a panic would end the host's process: build with `--profile bindings`");

#[pyclass(frozen, module = "shellscope._native")]
struct Session(JsonSession);

#[pymethods]
impl Session {
    #[new]
    fn new() -> Self {
        Self(JsonSession::default())
    }

    /// Other threads run meanwhile.
    fn call(&self, python: Python<'_>, call: &str) -> String {
        python.detach(|| {
            stacker::maybe_grow(JsonSession::STACK_BYTES, JsonSession::STACK_BYTES, || self.0.call(call))
        })
    }
}

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Session>()
}
