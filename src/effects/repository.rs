//! Changes to a git repository.

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) enum RepositoryChange {}
