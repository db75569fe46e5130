//! Places where the text does not say what would happen.

use std::fmt;
use std::ops::Range;

use crate::limits::Limit;

/// A byte range in a text.
pub(crate) type Span = Range<usize>;

/// Why something is unresolved.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Cause {
    Syntax,
    Code,
    Program,
    Argument,
    Path,
    Directory,
    Disk,
    Home,
    Limit(Limit),
}

impl Cause {
    /// A stable name, for JSON and for grouping.
    pub fn name(self) -> &'static str {
        match self {
            Self::Syntax => "syntax",
            Self::Code => "code",
            Self::Program => "program",
            Self::Argument => "argument",
            Self::Path => "path",
            Self::Directory | Self::Home => "directory",
            Self::Disk => "disk",
            Self::Limit(_) => "limit",
        }
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Syntax => f.write_str("the text has syntax that is wrong or not followed"),
            Self::Code => f.write_str("it runs shell code that is known only at run time"),
            Self::Program => f.write_str("the program is known only at run time"),
            Self::Argument => f.write_str("an argument is known only at run time"),
            Self::Path => f.write_str("the path is known only at run time"),
            Self::Directory => f.write_str("the directory is known only at run time"),
            Self::Disk => f.write_str("it depends on files that were not looked at"),
            Self::Home => f.write_str("HOME is not set, so any directory may be the one that `~` stands for"),
            Self::Limit(limit) => write!(f, "it goes past the limit of {limit}"),
        }
    }
}

/// A part of a request whose effect cannot be known beforehand. It displays as its cause.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Unresolved {
    pub(crate) cause: Cause,
    pub(crate) span: Span,
}

impl Unresolved {
    /// The kind of cause: `syntax`, `code`, `program`, `argument`, `path`, `directory`, `disk` or
    /// `limit`. Later releases may add more.
    pub fn kind(&self) -> &'static str {
        self.cause.name()
    }

    /// The bytes of the request that it comes from.
    pub fn span(&self) -> Range<usize> {
        self.span.clone()
    }
}

impl fmt::Display for Unresolved {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.cause.fmt(f)
    }
}
