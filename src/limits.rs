//! Every limit in one place. None is a time, so no verdict depends on the load. Past one, the answer is unresolved and names it.

use std::fmt;

/// Bytes of one command, script or expanded word.
pub(crate) const TEXT_BYTES: usize = 1 << 20;
/// Bytes at the start of a longer text that are still followed, so that a deny there is found.
pub(crate) const HEAD_BYTES: usize = 64 << 10;
/// Constructs, substitutions, calls and nested shells inside one another.
pub(crate) const NESTING: usize = 64;
/// Commands in one pipeline.
pub(crate) const PIPELINE: usize = 1_000;
/// Words of one command, once expanded.
pub(crate) const EXPANSION: usize = 100_000;
/// Bytes of all expanded words of one request.
pub(crate) const EXPANDED_BYTES: usize = 64 << 20;
/// Shell states followed side by side.
pub(crate) const STATES: usize = 32;
/// Values that one variable of one state may have, before they are widened.
pub(crate) const ALTERNATIVES: usize = 32;
/// Directories on the stack of `pushd` whose order is kept.
pub(crate) const STACK: usize = 32;
/// Commands followed in one request, counting each loop round and state. Each of its own commands may take
/// half of what is left.
pub(crate) const STEPS: usize = 200_000;
/// Steps that a command of the request gets even so, until as many again are spent.
pub(crate) const LEAST_STEPS: usize = 1_000;
/// Ways in which one command is expanded, before its values are widened.
pub(crate) const WAYS: usize = 128;
/// Steps after which loops are widened instead of unrolled.
pub(crate) const UNROLLED_STEPS: usize = 10_000;
/// Steps spent on one script on disk. The rest of it is out of sight.
pub(crate) const SCRIPT_STEPS: usize = 5_000;
/// Bytes of Python or JavaScript that are parsed. Longer code is scanned for literals.
pub(crate) const CODE_BYTES: usize = 256 << 10;
/// Steps in which one piece of such code is evaluated. If they do not suffice, it is scanned as well.
pub(crate) const CODE_STEPS: usize = 200_000;
/// Bytes read and steps taken for one script or file of tasks, however often it is run; and for all inline code.
pub(crate) const SCRIPT_SHARE: usize = 2 << 20;
/// Directory entries looked at in one request.
pub(crate) const DISK_ENTRIES: usize = 1_000_000;
/// Looks at the request's own changes that cost one step, and behind a link one directory entry.
pub(crate) const LOOKS_PER_STEP: usize = 512;
pub(crate) const LOOKS_PER_ENTRY: usize = 16;
/// Entries of a listing that are searched for names with blanks, before any rule needs them.
pub(crate) const DIVIDED_ENTRIES: usize = 2_000;
/// Entries that each further walk gets even so, until as many again are spent.
pub(crate) const LEAST_DISK_ENTRIES: usize = 20_000;
/// Commits that one ref alone reaches and that are looked at. More are a loss that is not known in full.
pub(crate) const COMMITS: usize = 1_000;
/// Files whose loss is counted in one request. More are a loss that is not known in full.
pub(crate) const LOST_FILES: usize = 20_000;
/// Names of listings and walks that approval checks in one request. With more, the host prompts as usual.
pub(crate) const PROVED_NAMES: usize = 20_000;
/// The same for the files that are changed.
pub(crate) const PROVED_CHANGES: usize = 1_000;
/// Bytes of one policy file. A larger one is an error.
pub(crate) const POLICY_BYTES: usize = 16 << 20;

/// A limit that a request went past.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Limit {
    Text,
    Nesting,
    Pipeline,
    Expansion,
    ExpandedText,
    States,
    Steps,
    DiskEntries,
    LostFiles,
    Parsing,
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text => write!(f, "{} MiB of text", TEXT_BYTES >> 20),
            Self::Nesting => write!(f, "{NESTING} levels of nesting"),
            Self::Pipeline => write!(f, "{PIPELINE} commands in a pipeline"),
            Self::Expansion => write!(f, "{EXPANSION} words in a command or expansion"),
            Self::ExpandedText => write!(f, "{} MiB of expanded text", EXPANDED_BYTES >> 20),
            Self::States => write!(f, "{STATES} possible shell states"),
            Self::Steps => write!(f, "{STEPS} steps"),
            Self::LostFiles => write!(f, "{LOST_FILES} lost files"),
            Self::DiskEntries => write!(f, "{DISK_ENTRIES} disk entries"),
            Self::Parsing => f.write_str("steps for parsing a text of its length"),
        }
    }
}
