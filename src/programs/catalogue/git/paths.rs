//! The paths among git's operands.

use super::{tracked, values};
use crate::effects::Fate;
use crate::fs::Kind;
use crate::programs::entry::Purpose;
use crate::programs::line::Argument;
use crate::programs::{Reading, Role, walkers};
use crate::text::{Text, TextBuf};

/// Options that leave the contents of files out of a diff.
const SUMMARIES: [&str; 8] =
    ["--stat", "--numstat", "--shortstat", "--name-only", "--name-status", "--raw", "--quiet", "--no-patch"];

pub(super) fn diff(reading: &mut Reading) {
    if reading.has("--no-index") || names_outside(reading) {
        for side in reading.operands() {
            reading.apply(side, if reading.is_link(side.text) { Purpose::Metadata } else { Purpose::Tree });
        }
        return;
    }
    read_objects(reading);
    if reading.has("--patch") || !reading.has_any(&SUMMARIES) {
        let is_of_index = reading.line.name == "git diff" && !reading.has("--cached");
        use_pathspecs(reading, Purpose::Read, is_of_index);
    } else if reading.call.wants_output && prints_names(reading) {
        let pathspecs =
            reading.operands().split_off(reading.line.separator.unwrap_or(reading.line.operands.len()));
        let has_revisions = pathspecs.len() < reading.line.operands.len() || reading.has("--cached");
        tracked::print_tracked(reading, &pathspecs, !has_revisions);
        super::lines::add_columns(reading);
    } else {
        name_pathspecs(reading);
    }
}

/// Two paths of which one lies outside the work tree are compared as with `--no-index`.
fn names_outside(reading: &Reading) -> bool {
    let is_outside = |side: &Argument| {
        let path = reading.directory().join(side.text);
        reading.kind(side.text) != Kind::Missing
            && values::top(reading).is_none_or(|top| top.leads_to(&path).is_none())
    };
    let sides = &reading.line.operands;
    let is_pair = reading.line.name == "git diff" && sides.len() == 2 && reading.call.view.disk.is_used();
    is_pair && sides.iter().all(|side| side.text.is_known()) && sides.iter().any(is_outside)
}

/// Names start at the top, so they are those of a listing only there.
fn prints_names(reading: &Reading) -> bool {
    let is_bare = reading.value("--format").is_some_and(|format| format.text.is_one_of(&["", "format:"]));
    let is_diff = reading.line.name.starts_with("git diff") || is_bare;
    let is_here = reading.has("--relative") || values::top(reading) == Some(reading.directory());
    let is_list = match reading.last_of(&SUMMARIES) {
        Some("--name-status" | "--numstat") => !reading.has("-z"),
        summary => summary == Some("--name-only"),
    };
    is_diff && is_here && is_list
}

pub(super) fn log(reading: &mut Reading) {
    if reading.has_any(&["--patch", "--unified", "--word-diff", "--cc"]) {
        use_pathspecs(reading, Purpose::Read, false);
    } else {
        name_pathspecs(reading);
    }
    for range in reading.values("-L") {
        use_path(reading, range.text.after_last(':'), range, Purpose::Read);
    }
    values::history(reading);
}

pub(super) fn cat_file(reading: &mut Reading) {
    if !reading.has_any(&["-t", "-s", "-e"]) {
        read_objects(reading);
    }
}

pub(super) fn blame(reading: &mut Reading) {
    if reading.line.operands.len() == 1 {
        reading.line.separator = Some(0);
    }
    use_pathspecs(reading, Purpose::Read, true);
}

pub(super) fn ls_tree(reading: &mut Reading) {
    let is_plain = walkers::has_only(reading, &["-r", "-z", "--name-only"]);
    if reading.call.wants_output && is_plain && reading.has("-r") && reading.has("--name-only") {
        tracked::print_tracked(reading, reading.operands().get(1..).unwrap_or_default(), false);
    }
}

pub(super) fn commit(reading: &mut Reading) {
    reading.line.separator = Some(0);
    use_pathspecs(reading, Purpose::Input, true);
}

/// For a subcommand that opens none of the paths that it is given.
pub(super) fn name_pathspecs(reading: &mut Reading) {
    use_pathspecs(reading, Purpose::Metadata, false);
}

pub(super) fn checkout(reading: &mut Reading) {
    // Alone, a word is a branch sooner than a directory.
    let may_be_branch = |word: &Text| !word.contains('/') && reading.kind(word) != Kind::File;
    let is_branch = matches!(reading.operands()[..], [only] if may_be_branch(only.text));
    if reading.line.separator.is_some() || !is_branch && !reading.has_any(&["-b", "-B"]) {
        use_pathspecs(reading, Purpose::Edit, true);
    }
}

pub(super) fn restore(reading: &mut Reading) {
    if reading.has("--worktree") || !reading.has("--staged") {
        reading.line.separator = Some(0);
        use_pathspecs(reading, Purpose::Edit, !reading.has_any(&["--source", "--staged"]));
    }
}

pub(super) fn stash(reading: &mut Reading) {
    let operands = reading.operands();
    let pathspecs =
        match operands.first().map(|verb| verb.text.coded()).filter(|_| reading.line.separator != Some(0)) {
            None => 0,
            Some("push") => 1,
            Some("save") => operands.len(),
            Some(_) => return,
        };
    reading.line.separator = Some(pathspecs);
    use_pathspecs(reading, Purpose::Edit, true);
    if reading.has_any(&["--include-untracked", "--all"]) {
        tracked::stash_untracked(reading, &operands[pathspecs..], reading.has("--all"));
    }
}

/// Reads the path of each `REVISION:PATH`, which starts at the top unless it starts with dots.
fn read_objects(reading: &mut Reading) {
    for object in reading.operands().into_iter().take(reading.line.separator.unwrap_or(usize::MAX)) {
        let name = object.text.after_last('}');
        let Some((_, path)) =
            name.split_once(':').filter(|(_, path)| !path.starts_with(['/', '!', '^', '(']))
        else {
            continue;
        };
        let path = ["0:", "1:", "2:", "3:"].iter().find_map(|stage| path.strip_prefix(stage)).unwrap_or(path);
        let is_relative = path.starts_with("./") || path.starts_with("../");
        let path = if is_relative { path.to_owned() } else { from_top(reading, path) };
        use_path(reading, &path, object, Purpose::Read);
    }
}

fn from_top(reading: &Reading, path: &Text) -> TextBuf {
    match values::top(reading).filter(|top| *top != reading.directory()) {
        Some(top) if path.contains(char::is_alphanumeric) => top.text().join_path(path),
        _ => path.to_owned(),
    }
}

/// The operands after `--` are paths. Without it, git takes those that exist. A subcommand that `uses_index`
/// passes over untracked files, unless it is given a revision, which may hold them.
fn use_pathspecs(reading: &mut Reading, purpose: Purpose, uses_index: bool) {
    let separator = reading.line.separator;
    let mut has_revision = separator.is_some_and(|count| count > 0) && reading.line.name != "git stash";
    let tree = reading.value("--work-tree").and_then(|_| values::top(reading));
    let is_outside = tree.is_some_and(|tree| tree.leads_to(&reading.directory()).is_none());
    for operand in reading.operands().into_iter().skip(separator.unwrap_or(0)) {
        let path = match operand.text.strip_prefix(':') {
            Some(magic) => match magic.strip_prefix('/').or_else(|| magic.strip_prefix("(top)")) {
                Some(path) => from_top(reading, path),
                None => magic.strip_prefix("(literal)").unwrap_or_default().to_owned(),
            },
            None if is_outside => from_top(reading, operand.text),
            None => operand.text.to_owned(),
        };
        if separator.is_some() && purpose == Purpose::Edit && !path.is_known() {
            reading.apply_to(&path, operand, purpose);
        } else if separator.is_some() || !path.contains(':') && reading.kind(&path) != Kind::Missing {
            if uses_index && !has_revision && tracked::is_untracked(reading, &path) {
                reading.apply_to(&path, operand, Purpose::Metadata);
            } else if purpose == Purpose::Edit
                && reading.kind(&path) == Kind::Directory
                && !reading.is_link(&path)
            {
                reading.apply_to(&path, operand, purpose);
            } else {
                use_path(reading, &path, operand, purpose);
            }
        } else {
            has_revision = true;
        }
    }
}

/// Git sticks to tracked files, so a directory, a pattern or an unknown path is no more than a mention.
/// It follows no link.
fn use_path(reading: &mut Reading, path: &Text, operand: Argument, purpose: Purpose) {
    let is_one_file = path.is_known() && !path.contains('*') && reading.kind(path) != Kind::Directory;
    let purpose = match purpose {
        Purpose::Metadata => purpose,
        Purpose::Edit if reading.is_link(path) => {
            return reading.with_fate(Fate::Kept, |it| it.file(path, Some(operand.word), Role::Remove));
        }
        _ if reading.is_link(path) => Purpose::Metadata,
        _ if is_one_file => purpose,
        Purpose::Read | Purpose::Input => Purpose::Input,
        _ => Purpose::Mention,
    };
    reading.apply_to(path, operand, purpose);
}

#[cfg(test)]
mod tests {
    use crate::programs::testing::Bench;

    #[test]
    fn paths_are_told_from_revisions() {
        let tree = tempfile::tempdir().unwrap();
        for directory in [".git", "d"] {
            std::fs::create_dir(tree.path().join(directory)).unwrap();
        }
        // With an index that cannot be read, any file may be tracked.
        for file in ["a", ".git/index"] {
            std::fs::write(tree.path().join(file), "?").unwrap();
        }
        let bench = Bench::on_disk(tree.path());
        bench.check(&[
            ("git diff main...HEAD a", "read a"),
            ("git diff a -- b ':!c' '*.env'", "read b"),
            ("git diff --stat a", "metadata a"),
            ("git diff … -- …", ""),
            ("git diff --no-index a b", "read a/**, read b/**"),
            ("git log -p -3 a", "read a"),
            ("git log -L 1,5:b", "read b"),
            ("git show HEAD:b :2:c 'HEAD@{1:00}' …:e", "read b, read c, read e"),
            ("git -C d show HEAD:b HEAD:./c", &format!("in d, read {}/b, read ./c", bench.directory)),
            ("git cat-file -e HEAD:b", ""),
            ("git blame -L 1,2 b", "read b"),
            ("git checkout d", ""),
            ("git checkout main a", "edit a"),
            ("git checkout -- d", "edit d"),
            ("git restore -s main b", "edit b"),
            ("git restore --staged b", ""),
            ("git restore …", "edit …"),
            ("git --work-tree=/t restore b", "edit /t/b, metadata /t"),
            ("git stash push -m x b", "edit b"),
        ]);
    }
}
