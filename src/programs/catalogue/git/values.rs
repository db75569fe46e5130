//! What git prints.

use crate::fs::{AbsPath, Kind};
use crate::programs::Reading;
use crate::text::{Text, text};

/// The top of the working tree, if the disk shows it.
pub(super) fn top(reading: &Reading) -> Option<AbsPath> {
    let mut directory = reading.directory();
    if let Some(tree) =
        reading.value("--work-tree").map(|tree| tree.text.to_owned()).or(reading.variable("GIT_WORK_TREE"))
    {
        return Some(directory.join(&tree));
    }
    let is_elsewhere = reading.value("--git-dir").is_some() || reading.variable("GIT_DIR").is_some();
    if is_elsewhere || !directory.is_known() {
        return None;
    }
    loop {
        match reading.call.view.kind(&directory.join(".git")) {
            Kind::Missing if !directory.is_root() => directory = directory.parent(),
            Kind::Missing | Kind::Unknown => return None,
            _ => return Some(directory),
        }
    }
}

fn print_shape(reading: &mut Reading, shape: &Text) {
    reading.print(|_| Some(shape.line()));
}

pub(super) fn hash(reading: &mut Reading) {
    print_shape(reading, Text::HEX);
}

/// A ref may hold slashes, but no `..`; it is taken for a plain name.
pub(super) fn reference(reading: &mut Reading) {
    print_shape(reading, Text::NAME);
}

/// For the subcommands that can print nothing but the names of refs or remotes.
pub(super) fn names(reading: &mut Reading) {
    let is_bare =
        reading.value("--format").is_some_and(|it| it.text.is_one_of(&["%(refname)", "%(refname:short)"]));
    let prints_names = match &*reading.line.name {
        "git remote" => !reading.has("--verbose"),
        "git name-rev" => reading.has("--name-only"),
        _ => is_bare || reading.has("--show-current"),
    };
    if prints_names {
        reference(reading);
    }
}

pub(super) fn rev_list(reading: &mut Reading) {
    if !reading.has_any(&["--objects", "--format", "--oneline", "--header"]) {
        print_shape(reading, if reading.has("--count") { Text::NUMBER } else { Text::HEX });
    }
}

pub(super) fn history(reading: &mut Reading) {
    let is_bare = reading
        .line
        .options
        .iter()
        .all(|option| !option.name.contains("stat") && !option.name.contains("name"));
    if is_bare && !reading.has("--patch") {
        match reading.value("--format").map(|format| format.text.trim_start_matches("format:").coded()) {
            Some("%H" | "%h") => hash(reading),
            Some("%at" | "%ct") => print_shape(reading, Text::NUMBER),
            _ => {}
        }
    }
}

pub(super) fn rev_parse(reading: &mut Reading) {
    reading.print(|reading| {
        let mut questions =
            reading.line.options.iter().filter(|option| !option.global).map(|option| &*option.name);
        let question = questions
            .find(|name| !matches!(*name, "--short" | "--verify" | "-q" | "--quiet" | "--path-format"));
        let top = || top(reading);
        let names_file = || reading.line.operands.iter().any(|it| reading.kind(it.text) == Kind::File);
        let answer = match question
            .filter(|_| questions.next().is_none() || !reading.line.operands.is_empty())
        {
            // A word that is no revision is printed back.
            None if question.is_none() && reading.line.separator.is_none() && !names_file() => {
                Text::HEX.to_owned()
            }
            Some("--show-toplevel") => top().map_or(text!("/{}", Text::PATH), |top| top.text().to_owned()),
            Some("--show-prefix") => top()?
                .leads_to(&reading.directory())?
                .split_terminator('/')
                .map(|name| format!("{name}/"))
                .collect(),
            Some("--show-cdup") => {
                "../".repeat(top()?.leads_to(&reading.directory())?.split_terminator('/').count()).into()
            }
            Some("--git-dir" | "--git-common-dir" | "--absolute-git-dir") => {
                let directory =
                    top().map(|top| top.join(".git")).filter(|it| reading.kind(it) == Kind::Directory);
                directory.map_or(text!("/{0}/.git{0}", Text::PATH), |directory| directory.text().to_owned())
            }
            Some("--abbrev-ref" | "--symbolic-full-name") => Text::NAME.to_owned(),
            _ => return None,
        };
        Some(answer + "\n")
    });
}

#[cfg(test)]
mod tests {
    use crate::programs::testing::{Bench, check_output};

    #[test]
    fn the_top_is_found_on_disk() {
        let tree = tempfile::tempdir().unwrap();
        for directory in [".git", "a/b"] {
            std::fs::create_dir_all(tree.path().join(directory)).unwrap();
        }
        let bench = Bench::on_disk(tree.path());
        bench.check_output(&[
            ("git -C a/b rev-parse --show-toplevel", &format!("{}\n", bench.directory)),
            ("git rev-parse --git-dir", &format!("{}/.git\n", bench.directory)),
            ("git -C a/b rev-parse --show-prefix", "a/b/\n"),
            ("git -C a/b rev-parse --show-cdup", "../../\n"),
        ]);
    }

    #[test]
    fn hashes_and_names_have_their_shape() {
        check_output(&[
            ("git rev-parse --show-toplevel", "/…\n"),
            ("git rev-parse --short HEAD", "…\n"),
            ("git rev-parse -- a", "?"),
            ("git log -1 --format=%h", "…\n"),
            ("git log -1 --format=%s", "?"),
            ("git branch --show-current", "…\n"),
        ]);
    }
}
