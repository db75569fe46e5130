use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::symlink;
use std::process::Command;

use super::*;
use crate::fs::{Change, Disk, Root};
use crate::limits::{self, Limit};
use crate::text::Text;

/// A temporary tree, and the disk that looks at it.
pub(crate) struct Tree {
    _folder: tempfile::TempDir,
    pub root: AbsPath,
    pub disk: Disk,
}

impl Tree {
    /// Each item is `file`, `file=text`, `directory/` or `link->target`.
    pub fn new(items: &[&str]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let root = AbsPath::new(folder.path().canonicalize().unwrap().to_str().unwrap()).unwrap().join("ws");
        for item in items {
            let link = item.split_once("->");
            let (name, text) = link.or(item.split_once('=')).unwrap_or((item, "needle\n"));
            let path = root.join(name);
            fs::create_dir_all(path.parent().as_path()).unwrap();
            match link {
                Some(_) => symlink(text, path.as_path()).unwrap(),
                None if name.ends_with('/') => fs::create_dir_all(path.as_path()).unwrap(),
                None => fs::write(path.as_path(), text).unwrap(),
            }
        }
        Self { disk: Disk::new(Some((Root::new(root.clone()), None))), root, _folder: folder }
    }

    /// Runs a real program in the tree, away from the user's configuration, and returns its output.
    pub fn run(&self, words: &[impl AsRef<OsStr>]) -> std::io::Result<String> {
        let mut command = Command::new(&words[0]);
        command
            .args(&words[1..])
            .current_dir(self.root.as_path())
            .env_clear()
            .env("HOME", self.root.parent().as_path());
        let output = command.env("PATH", std::env::var_os("PATH").unwrap()).output()?;
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    }

    fn listing(&self, root: &str, descent: Descent) -> Listing {
        Listing { directory: self.root.clone(), root: root.into(), descent }
    }

    /// What `show` makes of each entry taken, in order.
    fn show(&self, root: &str, descent: Descent, show: impl Fn(&WalkEntry) -> Option<String>) -> String {
        let mut shown = Vec::new();
        let mut visit = |entry: &WalkEntry, taken: bool| {
            shown.extend(show(entry).filter(|_| taken));
            Visit::Continue
        };
        self.listing(root, descent).walk(self.disk.now(), &mut visit).unwrap();
        shown.join(" ")
    }

    fn real_files(&self, root: &str, links: Links) -> String {
        self.show(root, Descent::new(links), |entry| {
            (!entry.is_directory()).then(|| self.root.leads_to(entry.real).unwrap().to_string())
        })
    }

    fn ignored(&self, root: &str, git: GitFiles) -> String {
        self.show(root, reading(git), |entry| {
            (entry.ignored == Some(true)).then(|| entry.spelled.to_string())
        })
    }
}

fn reading(git: GitFiles) -> Descent {
    let files = IgnoreFiles { names: vec![".ignore"], git, git_exclude: true, parents: true, named: vec![] };
    Descent::default().reading(files)
}

#[test]
fn shallow_entries_come_first_and_keep_the_spelling_of_the_root() {
    let tree = Tree::new(&["a/b/c", "a/z", "y"]);
    let spelled = |root| tree.show(root, Descent::default(), |entry| Some(entry.spelled.to_string()));
    assert_eq!(spelled("."), ". ./a ./y ./a/b ./a/z ./a/b/c");
    assert_eq!(spelled("a/"), "a/ a/b a/z a/b/c");
    assert_eq!(spelled(""), " a y a/b a/z a/b/c");
    assert_eq!(spelled("missing"), "");
}

#[test]
fn the_visitor_can_skip_and_stop() {
    let tree = Tree::new(&["a/x", "b/y", "b/z"]);
    let mut seen = Vec::new();
    let mut visit = |entry: &WalkEntry, _| {
        seen.push(entry.below.to_string());
        match entry.below.coded() {
            "a" => Visit::Skip,
            "b/y" => Visit::Stop,
            _ => Visit::Continue,
        }
    };
    tree.listing(".", Descent::default()).walk(tree.disk.now(), &mut visit).unwrap();
    assert_eq!(seen, ["", "a", "b", "b/y"]);
}

#[test]
fn a_wide_tree_is_walked_in_order_and_can_be_left_early() {
    let items: Vec<_> = (1_000..1_600).map(|number| format!("{number}/{number}")).collect();
    let tree = Tree::new(&items.iter().map(String::as_str).collect::<Vec<_>>());
    assert_eq!(tree.real_files(".", Links::Never), items.join(" "));
    let mut files = 0;
    let mut visit = |entry: &WalkEntry, _| {
        files += usize::from(entry.kind == Kind::File);
        if files == 3 { Visit::Stop } else { Visit::Continue }
    };
    tree.listing(".", Descent::default()).walk(tree.disk.now(), &mut visit).unwrap();
    assert_eq!(files, 3);
}

#[test]
fn links_are_followed_by_habit_and_loops_end() {
    let tree = Tree::new(&["data/key", "data/up->../top", "top/in->../data", "top/loop->loop", "door->top"]);
    assert_eq!(tree.real_files("door", Links::Never), "door");
    assert_eq!(tree.real_files("door/", Links::Never), "top/in top/loop");
    assert_eq!(tree.real_files("door", Links::Root), "top/in top/loop");
    assert_eq!(tree.real_files("door", Links::Always), "top/loop data/key");
}

#[test]
#[cfg(target_os = "linux")]
fn a_directory_whose_name_is_not_utf8_is_entered() {
    let tree = Tree::new(&["a/"]);
    let odd = tree.root.as_path().join(OsStr::from_bytes(b"a/x\xFF"));
    fs::create_dir(&odd).unwrap();
    fs::write(odd.join("key"), "").unwrap();
    assert_eq!(tree.real_files(".", Links::Never), format!("a/x{}/key", Text::NAME));
}

#[test]
fn what_the_command_made_counts() {
    let tree = Tree::new(&["data/key", "links/key->../data/key", "out/"]);
    tree.disk.record(&tree.root.join("out/new/file"), Change::Written("".into()));
    tree.disk.record(&tree.root.join("out/door"), Change::Link("../data".into()));
    tree.disk.record(&tree.root.join("copy"), Change::CopyOf(tree.root.join("links").text().into()));
    assert_eq!(tree.real_files("out", Links::Never), "out/door out/new/file");
    assert_eq!(tree.real_files("out", Links::Always), "data/key out/new/file");
    assert_eq!(tree.real_files("copy", Links::Always), "data/key");
}

#[test]
fn a_copy_under_an_unknown_name_leaves_no_gap() {
    let tree = Tree::new(&["out/"]);
    let anything = tree.root.join(Text::PATH).to_string();
    tree.disk.record(&tree.root.join(format!("out/{}", Text::NAME)), Change::CopyOf(anything.into()));
    assert_eq!(tree.real_files("out", Links::Always), format!("out/{}", Text::NAME));
}

#[test]
fn a_copy_into_itself_ends() {
    let tree = Tree::new(&["a/key"]);
    tree.disk.record(&tree.root.join("a/copy"), Change::CopyOf(tree.root.join("a").text().into()));
    assert!(tree.real_files("a", Links::Never).starts_with("a/key a/copy/key"));
}

#[test]
fn what_the_disk_cannot_say_is_an_error() {
    let tree = Tree::new(&["a/key"]);
    let walk = |disk: &Disk| {
        tree.listing(".", Descent::new(Links::Always)).walk(disk.now(), &mut |_, _| Visit::Continue)
    };
    assert_eq!(walk(&Disk::new(None)), Err(Cause::Disk));
    tree.disk.record(&tree.root.join("door"), Change::Link(Text::PATH.into()));
    assert_eq!(walk(&tree.disk), Err(Cause::Disk));
    _ = tree.disk.spend(limits::DISK_ENTRIES);
    assert_eq!(walk(&tree.disk), Err(Cause::Disk), "a later walk has a share of its own");
    _ = tree.disk.spend(limits::DISK_ENTRIES);
    assert_eq!(walk(&tree.disk), Err(Cause::Limit(Limit::DiskEntries)));
}

#[test]
fn ignore_files_rank_by_kind_then_by_nearness() {
    let files = ["a.log", "b.log", "c.tmp", "sub/a.log", "sub/d.log", "inner/.git/", "inner/e.log"];
    let rules = [".gitignore=\u{FEFF}*.log\r\n", ".ignore=!b.log", "sub/.gitignore=!a.log"];
    let tree = Tree::new(&[&files[..], &rules, &[".git/info/exclude=*.tmp"]].concat());
    assert_eq!(tree.ignored("", GitFiles::InRepository), "a.log c.tmp sub/d.log");
    assert_eq!(tree.ignored("sub", GitFiles::InRepository), "sub/d.log");
    assert_eq!(tree.ignored("", GitFiles::Unread), "");
}

#[test]
fn gitignore_needs_a_repository_where_the_program_says_so() {
    let tree = Tree::new(&[".gitignore=key", "key"]);
    assert_eq!(tree.ignored("", GitFiles::InRepository), "");
    assert_eq!(tree.ignored("", GitFiles::Anywhere), "key");
}

#[test]
fn an_ignore_file_that_the_command_changes_hides_only_what_it_hides_either_way() {
    let changed = |change: Change| {
        let tree = Tree::new(&[".ignore=a\nb\n", "a", "b", "c"]);
        tree.disk.record(&tree.root.join(".ignore"), change);
        tree.ignored("", GitFiles::Unread)
    };
    assert_eq!(changed(Change::Appended("c\n".into())), "a b");
    assert_eq!(changed(Change::Appended("!a\n".into())), "b");
    assert_eq!(changed(Change::Written("a\n".into())), "a");
    assert_eq!(changed(Change::Written(Text::ANY.into())), "");
    assert_eq!(changed(Change::Removed), "");
}

#[test]
fn a_fifo_is_no_ignore_file() {
    let tree = Tree::new(&["key"]);
    tree.run(&["mkfifo", ".ignore"]).unwrap();
    assert_eq!(tree.real_files(".", Links::Never), ".ignore key");
    assert_eq!(tree.ignored(".", GitFiles::Anywhere), "");
}

#[test]
fn every_form_of_index_tells_what_is_tracked() {
    for (hash, version) in [("sha1", "2"), ("sha1", "4"), ("sha256", "3")] {
        let tree = Tree::new(&[".gitignore=out/", "out/kept", "out/lost", "src/a", "src/ab", "src/new"]);
        tree.run(&["git", "init", "--object-format", hash]).unwrap();
        tree.run(&["git", "add", "-f", "out/kept", "src/a", "src/ab"]).unwrap();
        tree.run(&["git", "update-index", "--index-version", version]).unwrap();
        fs::write(tree.root.join("src/a").as_path(), "changed").unwrap();
        let those = |test: fn(&WalkEntry) -> bool| {
            tree.show("", reading(GitFiles::AsGit), |entry| test(entry).then(|| entry.below.to_string()))
        };
        assert_eq!(those(|entry| matches!(entry.tracked, Tracked::Yes(_))), "out src out/kept src/a src/ab");
        assert_eq!(those(|entry| entry.is_clean()), "out/kept src/ab");
        assert_eq!(tree.ignored("out/lost", GitFiles::AsGit), "out/lost");
    }
}
