//! What nothing vouches for.

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) enum Opaque {}
