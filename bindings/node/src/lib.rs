//! `JsonSession` for Node.js. `index.js` makes an API of it.

use napi_derive::napi;
use shellscope::JsonSession;

#[cfg(panic = "abort")]
compile_error!("a panic would end the host's process: build with `--profile bindings`");

#[napi]
#[derive(Default)]
pub struct Session(JsonSession);

#[napi]
impl Session {
    #[napi(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    #[napi]
    pub fn call(&self, call: String) -> String {
        stacker::maybe_grow(JsonSession::STACK_BYTES, JsonSession::STACK_BYTES, || self.0.call(&call))
    }
}
