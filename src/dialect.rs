//! Which shell runs a command.

/// The shell that runs a command. A script or a `bash -c` inside it is read as its own shell would.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Dialect {
    /// Bash 5.
    #[default]
    Bash,
    /// Zsh 5.9 with its default options.
    Zsh,
    /// One of the two. A command is judged as each would run it, and approved only if both readings are.
    Either,
}

impl Dialect {
    pub(crate) fn is_zsh(self) -> bool {
        self == Self::Zsh
    }
}
