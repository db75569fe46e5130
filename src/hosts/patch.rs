//! The patch format of the `apply_patch` tools.

const HEADERS: [&str; 4] = ["*** Add File:", "*** Update File:", "*** Delete File:", "*** Move to:"];

/// The paths that a patch makes, changes or removes.
///
/// Codex takes an indented header too, so a context line that looks like one counts as well.
pub(crate) fn paths(patch: &str) -> impl Iterator<Item = &str> {
    let path = |line| HEADERS.iter().find_map(|header| str::trim(line).strip_prefix(header));
    patch.lines().filter_map(path).map(str::trim).filter(|path| !path.is_empty())
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_header_names_a_path_and_added_text_does_not() {
        let patch = "*** Begin Patch\r\n*** Add File: a b.txt \r\n+*** Add File: text\r\n  *** Delete File: old\n\
                     *** Update File: from\n*** Move to: /to\n@@\n-x\n*** End Patch";
        assert_eq!(super::paths(patch).collect::<Vec<_>>(), ["a b.txt", "old", "from", "/to"]);
    }
}
