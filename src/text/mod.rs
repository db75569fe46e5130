//! Partly known text, and patterns over it.

pub(crate) mod glob;
pub(crate) mod unknown;
