//! Where the contents of files and variables go.

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) enum Flow {}
