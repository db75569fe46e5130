//! Programs that apply patches, and the files that a patch names.

use std::collections::BTreeSet;

use crate::fs::Last;
use crate::programs::entry::{Purpose, entry, table};
use crate::programs::reading::written;
use crate::programs::{Reach, Reading, Role};
use crate::text::Text;

table! {
    "patch" => entry(
        "+gnu +stacks <update> <read>",
        "-i|--input=read -o|--output=write -r|--reject-file=write -d|--directory=chdir -p|--strip= \
         -F|--fuzz= -D|--ifdef= -B|--prefix= -Y|--basename-prefix= -z|--suffix= -V|--version-control= \
         --version -g|--get= -R|--reverse -N|--forward -f|--force -s|--silent|--quiet -b|--backup \
         -C|--dry-run|--check",
    ).then(patch),
    "apply_patch" | "applypatch" => entry("<text>", "").then(apply_patch),
}

fn patch(reading: &mut Reading) {
    let only_reads = reading.has_any(&["--dry-run", "--output"]);
    if !reading.line.operands.is_empty() {
        return reading.repurpose(Purpose::Update, if only_reads { Purpose::Read } else { Purpose::Update });
    }
    let strip = reading.value("--strip").and_then(|strip| strip.text.parse());
    let file = reading.value("--input").map_or(Text::new("-"), |file| file.text);
    apply_diff(reading, file, Stripping { components: strip, directory: Text::EMPTY }, only_reads);
}

/// How the names in a patch become paths.
#[derive(Clone, Copy)]
pub(super) struct Stripping<'a> {
    /// `None` keeps only the base name.
    pub components: Option<usize>,
    pub directory: &'a Text,
}

/// Uses the files that the patch in `file` names, as far as its text can be seen.
pub(super) fn apply_diff(reading: &mut Reading, file: &Text, stripping: Stripping, only_reads: bool) {
    let file = reading.call.input_file.filter(|_| file == "-").unwrap_or(file);
    let mut text = reading.supplied_text(file);
    if file != "-" {
        let view = reading.call.view;
        let files = view.resolve(&reading.directory(), file, Last::Follow);
        text.extend(files.iter().filter_map(|file| view.read(file, |_| true)));
    }
    let names = names(text.coded());
    if names.is_empty() && !only_reads {
        reading.reach(Text::new(".").join_path(stripping.directory), None, Role::Edit, Reach::Inside);
    }
    for name in names {
        let path = match stripping.components {
            Some(count) => name.splitn(count.saturating_add(1), '/').last().unwrap_or(name),
            None => Text::new(name).base_name().coded(),
        };
        let path = stripping.directory.join_path(path);
        if only_reads { reading.file(&path, None, Role::Read) } else { edit(reading, &path) }
    }
}

fn names(patch: &str) -> BTreeSet<&str> {
    let mut names = BTreeSet::new();
    for (line, next) in patch.lines().zip(patch.lines().skip(1).chain([""])) {
        match (line.split_at_checked(4), next.split_at_checked(4)) {
            (Some(("--- ", old)), Some(("+++ ", new))) => names.extend([old, new]),
            (Some(("*** ", old)), Some(("--- ", new))) if !old.ends_with("****") => names.extend([old, new]),
            _ => {
                let both =
                    line.strip_prefix("diff --git ").and_then(|rest| Some(rest.split_at(rest.find(" b/")?)));
                names.extend(both.into_iter().flat_map(|(old, new)| [old, new]));
            }
        }
    }
    let names = names.into_iter().filter_map(|name| name.split('\t').next());
    names
        .map(|name| name.trim().trim_matches('"'))
        .filter(|name| !matches!(*name, "" | "/dev/null"))
        .collect()
}

fn edit(reading: &mut Reading, path: &Text) {
    if reading.meaning.files.last().is_none_or(|last| last.path != path) {
        reading.file(path, None, Role::Edit);
        reading.change(path, written(None));
    }
}

fn apply_patch(reading: &mut Reading) {
    let text =
        reading.line.operands.first().map(|patch| patch.text).or(reading.call.input).unwrap_or_default();
    patched_paths(text.coded()).for_each(|path| edit(reading, Text::new(path)));
}

/// The paths that a patch in the format of `apply_patch` makes, changes or removes.
///
/// Codex takes an indented header too, so a context line that looks like one counts as well.
pub(crate) fn patched_paths(patch: &str) -> impl Iterator<Item = &str> {
    const HEADERS: [&str; 4] = ["*** Add File:", "*** Update File:", "*** Delete File:", "*** Move to:"];
    let path = |line| HEADERS.iter().find_map(|header| str::trim(line).strip_prefix(header));
    patch.lines().filter_map(path).map(str::trim).filter(|path| !path.is_empty())
}

#[cfg(test)]
mod tests {
    use crate::programs::testing::{Bench, check};

    #[test]
    fn every_header_names_a_path_and_added_text_does_not() {
        let patch = "*** Begin Patch\r\n*** Add File: a b.txt \r\n+*** Add File: text\r\n  *** Delete File: old\n\
                     *** Update File: from\n*** Move to: /to\n@@\n-x\n*** End Patch";
        assert_eq!(super::patched_paths(patch).collect::<Vec<_>>(), ["a b.txt", "old", "from", "/to"]);
    }

    #[test]
    fn a_patch_names_its_files() {
        check(&[
            ("patch a p", "read a, edit a, read p, a=written"),
            ("patch --dry-run a p", "read a, read p"),
        ]);
        Bench::new().with_input("--- a/d/x\t2020\n+++ b/d/x\n@@ -1 +1 @@\n--- y\n+z\n").check(&[
            ("patch -p1 -d src", "in src, edit d/x, d/x=written"),
            ("patch", "edit x, x=written"),
            ("git apply --directory=e", "edit e/d/x, e/d/x=written"),
        ]);
        Bench::new()
            .with_input("*** Begin Patch\n*** Update File: a\n")
            .check(&[("apply_patch", "edit a, a=written")]);
    }
}
