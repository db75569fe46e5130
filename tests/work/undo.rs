//! The store: what it keeps, what it refuses, and how it restores.

use crate::scene::Scene;

const TREE: &str = r"find src -printf '%p %y %m %l\n' | sort; find src -type f -exec cksum {} + | sort";

fn refusal(scene: &Scene, command: &str) -> String {
    scene.try_save(command).unwrap_err().to_string()
}

#[test]
fn a_tree_comes_back_with_its_modes_links_and_empty_folders() {
    let scene = Scene::project(
        "put src/run; chmod 750 src/run; mkdir -m 700 src/empty; ln -s ../nowhere src/link; : >src/blank
        put src/$'\\xff'/$'a\\nb\\xfe' 1",
    );
    let (before, save) = (scene.print(TREE), scene.lose("rm -r src"));
    assert_eq!(scene.store().preview(&save).unwrap().restored().len(), 3);
    assert!(!scene.workspace.join("src").exists());
    scene.restore(&save);
    assert_eq!(scene.print(TREE), before);
    assert_eq!(scene.restore(&save), [""; 0]);
}

#[test]
fn saving_writes_nothing_into_the_repository_and_is_the_owners_alone() {
    let scene = Scene::project("echo a >>README.md; git commit -qam a; echo b >>README.md; git add .");
    let listing = "find . -printf '%p %s %T@\n' | sort";
    let before = scene.print(listing);
    scene.try_save("git reset --hard HEAD~1").unwrap().unwrap();
    assert_eq!(scene.print(listing), before);
    assert_eq!(scene.print("find ~/state -perm /077"), "");
}

#[test]
fn a_hard_reset_is_taken_back_whole() {
    let scene = Scene::project(
        "put new.py; git rm -q src/util.py; echo a >>README.md; git add .; git commit -qm a
        echo b >>docs/guide.md; put added.py; git add .; echo c >>docs/guide.md; echo d >>README.md",
    );
    let state = "git symbolic-ref HEAD; git rev-parse HEAD; git diff --cached; git diff; git status --short";
    let (before, save) = (scene.print(state), scene.lose("git reset --hard HEAD~1"));
    scene.restore(&save);
    assert_eq!(scene.print(state), before);
}

#[test]
fn a_branch_that_has_moved_on_comes_back_under_a_new_name() {
    let scene = Scene::project("put a; git add .; git commit -qm a");
    let (tip, save) = (scene.print("git rev-parse main"), scene.lose("git reset --hard HEAD~1"));
    let newer = scene.print("put b; git add .; git commit -qm b; git rev-parse main");
    scene.restore(&save);
    assert_eq!(
        scene.print(&format!("git rev-parse main main-undo-{}", save.id())),
        format!("{newer}\n{tip}")
    );
    assert_eq!(scene.restore(&save), [""; 0]);
}

#[test]
fn stashes_come_back_in_order_even_after_git_has_pruned_them() {
    let scene =
        Scene::project("for n in 1 2; do put README.md $n; put new u$n; git stash push -qum $n; done");
    let (before, save) = (scene.print("git stash list"), scene.lose("git stash clear"));
    scene.run("git gc -q --prune=now");
    scene.restore(&save);
    assert_eq!(scene.print("git stash list"), before);
    assert_eq!(scene.print("git stash pop -q; cat README.md new"), "2\nu2");
}

#[test]
fn a_stash_with_an_empty_tree_leaves_git_sound() {
    let scene = Scene::project("put README.md 1; git stash -qu");
    let save = scene.lose("git stash drop");
    scene.run("git gc -q --prune=now; git prune");
    scene.restore(&save);
    assert!(scene.run("git fsck --connectivity-only --no-reflogs").0);
}

#[test]
fn newer_work_is_saved_before_it_is_replaced() {
    let scene = Scene::project("put notes.txt old; put src/new");
    let save = scene.lose("rm -r notes.txt src");
    scene.run("put notes.txt newer; put src/app.py newer");
    let restoration = scene.store().restore(&save).unwrap();
    assert_eq!(scene.print("cat notes.txt src/app.py"), "old\nnewer");
    scene.restore(restoration.replaced().unwrap());
    assert_eq!(scene.print("cat notes.txt"), "newer");
}

#[test]
fn nothing_is_written_through_a_link_or_over_a_directory() {
    let scene = Scene::project("put d/a; put b");
    let save = scene.lose("rm -r d b");
    scene.run("mkdir ~/elsewhere; ln -s ~/elsewhere d; put b/kept");
    scene.restore(&save);
    assert_eq!(scene.print("ls ~/elsewhere; cat b/kept b.undo-* d.undo-*/a"), "b/kept\nb\nd/a");
}

#[test]
fn what_a_redirection_replaces_is_saved_unless_git_has_it() {
    let scene = Scene::project("put notes.txt old");
    assert!(scene.try_save("echo x > README.md; echo x > new; echo x >> notes.txt").unwrap().is_none());
    scene.restore(&scene.lose("echo x > notes.txt"));
    assert_eq!(scene.print("cat notes.txt"), "old");
}

#[test]
fn work_that_rests_on_an_earlier_command_is_saved_too() {
    let scene = Scene::project("put notes.txt old");
    scene.restore(&scene.lose("cp notes.txt missing/copy; rm notes.txt"));
    assert_eq!(scene.print("cat notes.txt"), "old");
}

#[test]
fn some_losses_are_not_for_undo() {
    let scene = Scene::project("put ~/plan; put notes.txt; truncate -s 100000001 large");
    assert_eq!(refusal(&scene, "rm ~/plan"), "the loss is outside the workspace");
    assert_eq!(refusal(&scene, "rm -rf ./*"), "it empties the workspace");
    assert_eq!(refusal(&scene, "rm -rf .git"), "it removes a repository");
    assert_eq!(refusal(&scene, "rm notes.txt \"$other\""), "the loss is not known in full");
    assert_eq!(refusal(&scene, "rm large"), "it is over 100 MB");
    assert!(!scene.home.join("state").exists());
}

#[test]
fn a_file_that_changes_after_the_verdict_is_not_promised() {
    let scene = Scene::project("put notes.txt");
    let verdict = scene.check("rm notes.txt");
    scene.run("echo more >>notes.txt");
    let saved = scene.store().save(shellscope::Request::Command("rm notes.txt"), &verdict, &scene.context());
    assert!(saved.unwrap_err().to_string().ends_with("it has changed meanwhile"));
}

#[test]
fn equal_contents_are_stored_once_even_by_many_at_once() {
    let scene = Scene::project("head -c 1000000 /dev/urandom >a; cp a b");
    std::thread::scope(|scope| {
        scene.try_save("rm a b").unwrap();
        (0..8).for_each(|_| _ = scope.spawn(|| scene.try_save("rm a b").unwrap()));
    });
    let saves = scene.store().saves(&scene.workspace).unwrap();
    assert_eq!(saves.len(), 9);
    assert!(scene.print("du -sk ~/state | cut -f1").parse::<u32>().unwrap() < 1_500);
    for save in &saves {
        scene.run("rm a b");
        assert_eq!(scene.restore(save), ["a", "b"]);
    }
}

#[test]
fn old_saves_and_the_drafts_of_killed_hooks_are_dropped() {
    let scene = Scene::project("put a; put b");
    scene.lose("rm a");
    scene.run("cd ~/state; mv saves/* saves/1000-old-1; put drafts/killed/half; touch -t 200101010000 drafts/killed");
    let save = scene.lose("rm b");
    let saves = scene.store().saves(&scene.workspace).unwrap();
    assert_eq!(saves.iter().map(|save| save.id()).collect::<Vec<_>>(), [save.id()]);
    assert_eq!(scene.print("cd ~/state; ls drafts; cat objects/*"), "b");
}

#[test]
fn a_full_store_drops_its_oldest_saves() {
    let scene = Scene::project("put a; put b");
    scene.lose("rm a");
    scene.run("cd ~/state/saves; truncate -s 2G $(ls)/large; mv * $(ls)000000000");
    let save = scene.lose("rm b");
    assert_eq!(scene.print("ls ~/state/saves | cut -d- -f2"), save.id());
}

#[test]
fn a_damaged_or_later_save_is_refused_and_spoils_no_other() {
    let later = "a later release of shellscope has written this save";
    let damages = [
        ("for object in $(ls | grep -v json); do echo x >$object; done", "the save is damaged"),
        ("rm $(ls | grep -v json)", "the save is damaged"),
        (r#"sed '2s/"b"/"c"/' manifest.json >new; mv new manifest.json"#, "the save is damaged"),
        (": >manifest.json", "the save is damaged"),
        ("rm manifest.json", "the save is damaged"),
        (r#"echo '{"version": 2}' >manifest.json"#, later),
    ];
    for (damage, message) in damages {
        let scene = Scene::new("put a; put b");
        let (_, save) = (scene.lose("rm a"), scene.lose("rm b"));
        assert!(scene.run(&format!("cd ~/state/saves/*-{}-* && {damage}", save.id())).0);
        let saves = scene.store().saves(&scene.workspace).unwrap();
        assert!(scene.store().restore(&saves[0]).unwrap_err().to_string().ends_with(message), "{damage}");
        assert_eq!(scene.print("ls"), "");
        assert_eq!(scene.restore(&saves[1]), ["a"]);
    }
}

#[test]
fn a_file_that_is_moved_over_another_comes_back_too() {
    let scene = Scene::project("put a; put b");
    scene.restore(&scene.lose("mv a b"));
    assert_eq!(scene.print("cat a b"), "a\nb");
}

#[test]
fn what_a_failing_git_command_should_have_kept_is_saved() {
    let scene = Scene::project(
        "put README.md stashed; git stash -q; put a; git add a; put .git/hooks/pre-commit false; chmod +x .git/hooks/*",
    );
    let state = "git stash list; git status --short; cat a";
    let before = scene.print(state);
    let command =
        "git commit -qm a; git reset -q --hard; git stash apply --no-such-option; git stash drop -q";
    let save = scene.lose(command);
    assert_eq!(save.summary(), "1 file and 1 stash");
    scene.restore(&save);
    assert_eq!(scene.print(state), before);
}

#[test]
fn nothing_is_promised_if_the_store_goes_too() {
    let scene = Scene::project("put notes.txt");
    for command in ["rm notes.txt; rm -rf ~/state", "rm notes.txt; find ~/state/saves -type f -delete"] {
        scene.run("mkdir -p ~/state/saves");
        assert_eq!(refusal(&scene, command), "it may remove the saves too");
    }
    scene.run("rm -r ~/state");
    assert_eq!(refusal(&scene, "rm notes.txt; rm -rf ~/state"), "it may remove the saves too");
}

#[test]
fn a_locked_index_holds_the_branch_back_until_the_next_try() {
    let scene = Scene::project("put a; git add .; git commit -qm a");
    let (tip, save) = (scene.print("git rev-parse HEAD"), scene.lose("git reset --hard HEAD~1"));
    scene.run(": >.git/index.lock");
    let restoration = scene.store().restore(&save).unwrap();
    assert!(restoration.restored().iter().any(|it| it.failure().is_some()));
    scene.run("rm .git/index.lock");
    scene.restore(&save);
    assert_eq!(scene.print("git rev-parse HEAD; git status --short"), tip);
}

#[test]
fn no_branch_is_made_on_a_history_that_is_gone() {
    let scene =
        Scene::project("git switch -qc topic; put a; git add .; git commit -qm a; git switch -q main");
    let save = scene.lose("git branch -D topic");
    scene.run("rm -rf .git; git init -q");
    let restoration = scene.store().restore(&save).unwrap();
    assert_eq!(
        restoration.restored()[0].failure().unwrap().to_string(),
        "the history that it builds on is gone"
    );
    assert_eq!(scene.print("git for-each-ref"), "");
}

#[test]
fn a_linked_worktree_and_a_submodule_get_their_own_work_back() {
    let setups = [
        "git worktree add -qb side in; echo in >>.git/info/exclude",
        "git clone -q . ../lib; git submodule -q add ../lib in; git commit -qm L",
    ];
    for setup in setups {
        let work = "cd in; put a; git add a; git commit -qm a; put b; git add b; put README.md";
        let scene = Scene::project(&format!("mkdir -p .git/info; {setup}; {work}"));
        let state = "git status --short; cd in; git symbolic-ref HEAD; git rev-parse HEAD; git diff --cached; git diff";
        let (before, save) = (scene.print(state), scene.lose("git -C in reset -q --hard HEAD~1"));
        scene.restore(&save);
        assert_eq!(scene.print(state), before, "{setup}");
    }
}
