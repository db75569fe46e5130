use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use super::{Checkout, Checkouts};

/// A home, with a repository `ws` in which a script has run.
struct Scene {
    _folder: tempfile::TempDir,
    home: PathBuf,
}

impl Scene {
    fn new(script: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let home = folder.path().canonicalize().unwrap();
        let start = "git config --global user.name a; git config --global user.email a@example.com
            git init -qb main ws; cd ws";
        let mut bash = Command::new("bash");
        bash.env_clear().envs(std::env::var_os("PATH").map(|path| ("PATH", path))).env("HOME", &home);
        let output = bash.current_dir(&home).args(["-ec", &format!("{start}\n{script}")]).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        Self { _folder: folder, home }
    }

    fn checkout(&self, directory: &str) -> Arc<Checkout> {
        Checkouts::new(Some(self.home.clone())).around(&self.home.join(directory)).unwrap()
    }

    /// Those of the paths in `ws` that pass a test.
    fn those(&self, paths: &str, test: impl Fn(&Checkout, &Path) -> bool) -> String {
        let checkout = self.checkout("ws");
        let passing = paths.split(' ').filter(|path| test(&checkout, &self.home.join("ws").join(path)));
        passing.collect::<Vec<_>>().join(" ")
    }
}

#[test]
fn ignore_rules_come_from_every_list() {
    let scene = Scene::new(
        r"mkdir -p sub ~/.config/git; printf '\xef\xbb\xbf*.log\r\nout/\r\n!out/kept\r\n' >.gitignore
        printf '!kept.log\n/here\n' >sub/.gitignore; echo own >>.git/info/exclude; echo mine >~/.config/git/ignore",
    );
    let paths = "a a.log out out/kept sub/kept.log sub/b.log sub/here here own sub/mine";
    let ignored = scene.those(paths, |checkout, path| checkout.is_ignored(path, false));
    assert_eq!(ignored, "a.log out/kept sub/b.log sub/here own sub/mine");
}

#[test]
fn a_generated_folder_is_ignored_and_holds_nothing_tracked() {
    let scene = Scene::new(
        "printf 'node_modules\ndata\nbuild' >.gitignore; mkdir build; : >build/a; git add -f build",
    );
    assert_eq!(scene.those("node_modules data build dist", Checkout::is_generated), "node_modules");
}

#[test]
fn tracked_is_not_yet_committed() {
    let scene = Scene::new("mkdir d; touch d/a b c; git add d; git commit -qm 1; git add b");
    assert_eq!(scene.those("d d/a b c d/b", |it, path| it.is_tracked(path).unwrap()), "d d/a b");
    assert_eq!(scene.those("d/a b c", |it, path| it.is_committed(path).unwrap()), "d/a");
}

#[test]
fn a_file_that_is_only_touched_is_unchanged() {
    let scene = Scene::new(
        "for f in a b c; do echo 1 >$f; done; ln -s a l; git add .; touch -t 200101010000 a
        cp -p b ../b; echo 2 >b; touch -r ../b b",
    );
    let unchanged = scene.those("a b c l", |checkout, path| {
        let index = checkout.index().unwrap();
        let indexed = index.get(checkout.name_of(path).unwrap()).unwrap();
        index.is_unchanged(indexed, path, &path.symlink_metadata().unwrap())
    });
    assert_eq!(unchanged, "a c l");
}

#[test]
fn head_may_be_unborn_or_detached() {
    let unborn = Scene::new("");
    assert_eq!(unborn.checkout("ws").branch().as_deref(), Some("main"));
    assert_eq!(unborn.checkout("ws").history().unwrap().head(), Some(None));
    let detached = Scene::new("git commit -qm 1 --allow-empty; git checkout -q --detach");
    let history = detached.checkout("ws").history().unwrap();
    assert_eq!(detached.checkout("ws").branch(), None);
    assert_eq!(history.head(), Some(history.commit("main")));
}

#[test]
fn linked_worktrees_and_submodules_are_checkouts_of_their_own() {
    let scene = Scene::new(
        "touch a; git add a; git commit -qm 1; git worktree add -qb side ../linked; git clone -q . ../clone
        git -c protocol.file.allow=always submodule -q add ../clone sub",
    );
    let (linked, sub) = (scene.checkout("linked"), scene.checkout("ws/sub/deeper"));
    assert_eq!(linked.branch().as_deref(), Some("side"));
    assert_eq!(linked.worktrees(), ["linked", "ws"].map(|top| scene.home.join(top)));
    assert_eq!(linked.is_committed(&scene.home.join("linked/a")), Some(true));
    assert_eq!(sub.top(), scene.home.join("ws/sub"));
    assert_eq!(sub.is_committed(&scene.home.join("ws/sub/a")), Some(true));
    assert_eq!(scene.checkout("clone").default_branch("origin").as_deref(), Some("main"));
    assert_eq!(linked.default_branch("origin"), None);
}

#[test]
fn a_broken_index_says_nothing() {
    let scene = Scene::new("touch a; git add a; echo DIRC >.git/index");
    assert_eq!(scene.checkout("ws").is_tracked(&scene.home.join("ws/a")), None);
}
