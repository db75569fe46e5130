//! Text that spells a path. Nothing here resolves one.

use super::{Text, TextBuf};

impl Text {
    /// `path` as seen from this directory.
    pub fn join_path(&self, path: impl AsRef<Self>) -> TextBuf {
        let path = path.as_ref();
        if path.starts_with('/') || self.is_surely_empty() {
            return path.to_owned();
        }
        self.to_owned() + if self.ends_with('/') || path.is_surely_empty() { "" } else { "/" } + path
    }

    /// The last component as spelled, without trailing slashes.
    pub fn base_name(&self) -> &Self {
        self.trim_end_matches('/').after_last('/')
    }

    /// Whether it is shaped like a path, and not like prose, a pattern or a URL.
    pub fn looks_like_path(&self) -> bool {
        (self.contains('/') || self.starts_with('.'))
            && !self.contains("://")
            && !self.contains([' ', '\n', '*', '\\', '(', '|'])
    }

    /// Whether it names `/dev/null`, a terminal or an open descriptor, which are no files.
    pub fn is_stream(&self) -> bool {
        self.strip_prefix("/dev/").and_then(Self::known).is_some_and(|name| {
            matches!(name, "null" | "zero" | "tty" | "stdin" | "stdout" | "stderr")
                || name.strip_prefix("fd/").is_some_and(|number| number.parse::<u32>().is_ok())
        })
    }
}
