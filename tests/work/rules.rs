//! Rules for `delete`, `edit` and `lose`, and what a verdict says of losses.

use shellscope::{Decision, Policy, Request};

use crate::scene::{GUARD, Scene};

fn expect(scene: &Scene, policy: &str, cases: &[(&str, Decision)]) {
    let found: Vec<_> = cases.iter().map(|(it, _)| (*it, scene.check_under(policy, it).decision())).collect();
    assert_eq!(found, cases);
}

fn rule(action: &str, list: &str) -> String {
    format!("[[rule]]\naction = '{action}'\n{list}\n")
}

#[test]
fn delete_rules_hold_for_removing_and_moving_away() {
    let policy = format!("default = 'allow'\n{}", rule("deny", "delete = ['./docs/']"));
    let scene = Scene::project("put docs/new.md; git add .; put docs/untracked.md");
    let denied = [
        "rm docs/guide.md",
        "rm -r .",
        "mv docs manual",
        "git mv docs/guide.md .",
        "gzip docs/guide.md",
        "shred -u docs/guide.md",
        "find . -name '*.md' | xargs rm",
        "git rm docs/guide.md",
        "git clean -f",
        "git reset --hard",
        "rsync -a --delete src/ docs/",
    ];
    expect(&scene, &policy, &denied.map(|command| (command, Decision::Deny)));
    let allowed = [
        "sed -i s/a/b/ docs/guide.md",
        "mv README.md docs/guide.md",
        "ln -sf a docs/guide.md",
        "git checkout .",
        "git rm --cached docs/guide.md",
        "rm -r src",
    ];
    expect(&scene, &policy, &allowed.map(|command| (command, Decision::Allow)));
    expect(&scene, &policy, &[("rm \"$file\"", Decision::Ask)]);
    let everywhere = format!("default = 'allow'\n{}", rule("ask", "delete = ['/']"));
    expect(&scene, &everywhere, &[("rm README.md", Decision::Ask), ("touch a", Decision::Allow)]);
}

#[test]
fn edit_rules_hold_for_what_git_puts_back() {
    let policy = format!("default = 'allow'\n{}", rule("deny", "edit = ['./docs/']"));
    let commands =
        ["git reset --hard", "git checkout .", "git stash", "git checkout -f", "git restore -SW ."];
    let under = |decision| commands.map(|command| (command, decision));
    expect(&Scene::project("echo a >>docs/guide.md"), &policy, &under(Decision::Deny));
    expect(&Scene::project("rm docs/guide.md"), &policy, &under(Decision::Deny));
    expect(&Scene::project("echo a >>README.md; touch docs/guide.md"), &policy, &under(Decision::Allow));
    let staged = Scene::project("echo a >>docs/guide.md; git add .");
    expect(&staged, &policy, &[("git stash", Decision::Deny), ("git checkout .", Decision::Allow)]);
    let committed = Scene::project("echo a >>docs/guide.md; git commit -qam a");
    let cases = [("git reset --hard HEAD~1", Decision::Deny), ("git reset --soft HEAD~1", Decision::Allow)];
    expect(&committed, &policy, &cases);
}

#[test]
fn an_allow_of_delete_lifts_the_guard() {
    let policy = format!("{GUARD}{}", rule("allow", "delete = ['./scratch/']"));
    let scene = Scene::project("put scratch/a; put notes.txt");
    expect(&scene, &policy, &[("rm -r scratch", Decision::Allow), ("git clean -fd", Decision::Ask)]);
}

#[test]
fn a_verdict_says_what_is_lost() {
    let scene = Scene::project("echo a >>src/app.py; put src/a; put src/b");
    let verdict = scene.check("ls; rm -r src");
    assert!(verdict.findings()[0].event().starts_with("would lose 1 changed and 2 untracked files"));
    let loss = serde_json::to_value(&verdict).unwrap()["losses"][1].clone();
    let (path, span) = (scene.workspace.join("src/app.py"), serde_json::json!({"start": 4, "end": 13}));
    assert_eq!(loss, serde_json::json!({"kind": "changed", "path": path, "span": span}));
}

#[test]
fn state_that_cannot_be_read_counts_as_work() {
    let scene = Scene::project("echo broken >.git/index");
    expect(&scene, GUARD, &[("rm README.md", Decision::Ask), ("git reset --hard", Decision::Ask)]);
    let emptied = Scene::project("rm -r .git/objects/*");
    expect(&emptied, GUARD, &[("rm README.md", Decision::Ask), ("git reset --hard", Decision::Ask)]);
    let (policy, blind) = (Policy::parse(GUARD, "policy.toml").unwrap(), scene.context().text_only());
    for (command, decision) in
        [("rm a", Decision::Ask), ("git checkout .", Decision::Ask), ("ls", Decision::Allow)]
    {
        assert_eq!(policy.check(Request::Command(command), &blind).decision(), decision, "{command}");
    }
}

#[test]
fn no_program_that_a_repository_configures_is_run() {
    let scene = Scene::project(
        "echo a >>README.md; touch src/app.py; echo '* filter=mark' >.gitattributes
        for key in core.fsmonitor filter.mark.clean filter.mark.smudge; do git config $key 'touch ~/ran'; done",
    );
    let save = scene.try_save("git reset --hard && rm -r src").unwrap().unwrap();
    scene.run("rm README.md");
    assert_eq!(scene.restore(&save)[0], "README.md");
    assert!(!scene.home.join("ran").exists());
}
