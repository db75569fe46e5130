//! What cannot be seen through, and why.

use std::fmt;
use std::sync::Arc;

use crate::text::TextBuf;

/// Names here are for people.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) enum Opaque {
    /// No entry vouches for this program, subcommand or builtin.
    Program(Arc<str>),
    /// The same for a program that is not known at all, with what looks like its subcommand.
    Family(Arc<str>),
    Option(Arc<str>),
    /// It is vouched for, but not with these arguments.
    Usage(Arc<str>),
    /// An unknown word may be an option, or a path that is out of sight.
    Argument,
    /// This text may name something elsewhere, and what the program does with it is not known.
    Handed(TextBuf),
    /// An argument is code that the program runs in its own way.
    Code,
    /// A variable is set that may change what a program does.
    Variable(Arc<str>),
    /// A variable of the environment is used.
    Environment(Arc<str>),
    /// The shell evaluates unknown text, as arithmetic or as a name. A subscript in it would run commands.
    Evaluation,
    /// A redirection may open a file anew through one of its descriptors.
    Descriptor,
    /// The file at this path is run.
    Script(TextBuf),
    /// What the files in the directory call for is run: tests, a build, a task.
    Project,
    /// The repository's hooks are run.
    Hooks,
}

impl fmt::Display for Opaque {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Program(name) | Self::Family(name) => write!(f, "nothing vouches for `{name}`"),
            Self::Option(name) => write!(f, "nothing vouches for the option `{name}`"),
            Self::Usage(name) => write!(f, "nothing vouches for this use of `{name}`"),
            Self::Argument => f.write_str("an argument is known only at run time"),
            Self::Handed(text) => write!(f, "it hands `{}` to code that is out of sight", text.display()),
            Self::Code => f.write_str("an argument is code"),
            Self::Variable(name) => write!(f, "nothing vouches for setting `{name}`"),
            Self::Environment(name) => write!(f, "the variable `{name}` may hold a secret"),
            Self::Evaluation => f.write_str("the shell evaluates text that is known only at run time"),
            Self::Descriptor => f.write_str("it may write to a file through a descriptor that reads it"),
            Self::Script(path) => write!(f, "it runs the file {}", path.display()),
            Self::Project => f.write_str("it runs the project's code"),
            Self::Hooks => f.write_str("it runs the repository's hooks"),
        }
    }
}

/// How a program reaches the network.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Contact {
    /// It asks the repository's forge a question.
    Query,
    /// It takes commits from one of the repository's remotes.
    Fetch,
    /// It may send anything anywhere.
    Any,
}

impl fmt::Display for Contact {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Query => "it queries the repository's forge",
            Self::Fetch => "it fetches from a remote",
            Self::Any => "it reaches the network",
        })
    }
}
