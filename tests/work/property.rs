//! Random states and random commands, run for real. `SHELLSCOPE_WORK_SEEDS=100..5000` runs more of them.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use fastrand::Rng;
use shellscope::{Decision, LossKind, Verdict};

use crate::scene::Scene;

const FILES: [&str; 9] = [
    "README.md",
    "src/app.py",
    "src/util.py",
    "docs/guide.md",
    "notes.txt",
    "'src/a b'",
    "new/deep/x",
    ".env",
    "debug.log",
];
const DIRECTORIES: [&str; 5] = ["src", "docs", "new", "new/deep", "data"];
const BRANCHES: [&str; 3] = ["main", "topic", "merged"];
const REVISIONS: [&str; 6] = ["HEAD", "HEAD~1", "main", "topic", "merged", "origin/main"];

/// `F` is a file, `D` a directory, `P` either, `W` a file that may hold work, `B` a branch, `R` a revision and `N` a
/// number of its own.
const STEPS: &[&str] = &[
    "put F N",
    "put F N",
    "put F N",
    "put F N; chmod 751 F",
    "put F N; git add -A",
    "put F N; git add F",
    "put F N; git add -A; git commit -qm N",
    "put F N; git add -A; git commit -qm N",
    "put F N; git stash -q",
    "put F N; git stash -qu",
    "git stash apply -q",
    "git switch -qc topic",
    "git switch -q B",
    "git switch -q --detach",
    "git tag tN",
    "rm -f F",
    "git rm -q --cached F",
    "put new/$'\\xff'N N",
    "mkdir -p D/empty; ln -s ../README.md D/link",
    "git merge -q --no-edit B || git merge --abort",
    "git merge -q --no-edit B",
    "put F N; git add --intent-to-add F",
    "git mv F moved",
    "git checkout -q R -- F",
    "git switch -q --orphan newN",
    "git worktree add -q --detach ../sideN",
    "git gc -q",
    "rm -rf D; put D N",
];

const COMMANDS: &[&str] = &[
    "rm F",
    "rm -rf P",
    "rm -rf P P",
    "cd D && rm -rf *",
    "find D -type f -delete",
    "find . -name '*.py' -exec rm {} +",
    "cp F F",
    "mv F W",
    "cp -r D/. D",
    "ln -sf nowhere F",
    "truncate -s 0 F",
    "git reset -q --hard",
    "git reset -q --hard R",
    "git reset -q --hard R",
    "git reset -q",
    "git reset -q -- P",
    "git checkout -q .",
    "git checkout -q -- P",
    "git checkout -q R -- P",
    "git checkout -qf B",
    "git checkout -q B",
    "git checkout -qB B R",
    "git switch -q --discard-changes B",
    "git restore P",
    "git restore --staged P",
    "git restore -SW --source R P",
    "git clean -qfd",
    "git clean -qfdx P",
    "git clean -qfX",
    "git rm -qrf P",
    "git stash -qu",
    "git stash drop -q",
    "git stash clear",
    "git branch -qD B",
    "git branch -qf B R",
    "git update-ref -d refs/heads/topic",
    "git checkout -q HEAD -- P",
    "git checkout-index -fa",
    "git clean -qfdx -e P",
    "git reset -q --keep R",
    "git branch -M B B",
    "git switch -q --detach R",
];

/// What may come before a command, and keep work safe or move it into its way.
const FIRST: &[&str] =
    &["cp F W", "mv F W", "git stash -q", "git stash -qu", "git branch backup", "git switch -qc other"];

fn fill(template: &str, random: &mut Rng) -> String {
    let (file, number) = (random.choice(FILES).unwrap(), random.u32(..).to_string());
    let is_step = STEPS.contains(&template);
    let letters: Vec<_> = template.chars().collect();
    let filled = letters.iter().enumerate().map(|(at, letter)| {
        let stands_alone =
            at > 0 && letters[at - 1] == ' ' && !letters.get(at + 1).is_some_and(|it| it.is_alphabetic());
        match letter {
            'N' => number.clone(),
            _ if !stands_alone => letter.to_string(),
            'F' if is_step => file.to_owned(),
            'F' => random.choice(FILES).unwrap().to_owned(),
            'W' => random.choice(&FILES[..FILES.len() - 1]).unwrap().to_string(),
            'D' => random.choice(DIRECTORIES).unwrap().to_owned(),
            'P' => random.choice([&FILES[..], &DIRECTORIES].concat()).unwrap().to_owned(),
            'B' => random.choice(BRANCHES).unwrap().to_owned(),
            'R' => random.choice(REVISIONS).unwrap().to_owned(),
            _ => letter.to_string(),
        }
    });
    filled.collect()
}

/// The bytes and modes of the files that a verdict names. One whose place a directory has taken has a suffix.
fn files(verdict: &Verdict, suffix: &str) -> BTreeMap<PathBuf, Option<(Vec<u8>, u32)>> {
    let files = verdict.losses().iter().filter(|loss| loss.kind() < LossKind::Staged).map(|loss| loss.path());
    let read = |path: &Path| {
        let path = if path.is_dir() { format!("{}{suffix}", path.display()).into() } else { path.to_owned() };
        Some((fs::read(&path).ok()?, fs::symlink_metadata(&path).ok()?.permissions().mode()))
    };
    files.map(|path| (path.to_owned(), read(path))).collect()
}

/// Returns whether anything was lost.
fn try_seed(seed: u64) -> Result<bool, String> {
    let mut random = Rng::with_seed(seed);
    let steps = (0..random.usize(3..10)).map(|_| fill(random.choice(STEPS).unwrap(), &mut random));
    let state = steps.collect::<Vec<_>>().join("\n");
    let last = fill(random.choice(COMMANDS).unwrap(), &mut random);
    let is_plain = random.usize(..4) > 0;
    let command = if is_plain {
        last
    } else {
        format!("{} && {last}", fill(random.choice(FIRST).unwrap(), &mut random))
    };
    let scene = Scene::project(&format!("set +e\n{state}\ntrue"));
    let (mut before, verdict) = (scene.versions(), scene.check(&command));
    // A link is no work, not even a staged one.
    before.remove(&scene.print("printf ../README.md | git hash-object --stdin"));
    let fail =
        |fault: &str| Err(format!("seed {seed}: {fault}\n{state}\n$ {command}\n{:?}", verdict.losses()));
    let (named, save) = (files(&verdict, ""), scene.try_save(&command));
    let is_sound = || scene.run("git fsck --connectivity-only --no-reflogs && git status").0;
    let was_sound = save.as_ref().is_ok_and(Option::is_some) && is_sound();
    let has_succeeded = scene.run(&command).0;
    let has_vanished = !before.is_subset(&scene.versions());
    match (has_vanished, verdict.decision()) {
        (true, Decision::Allow) => return fail("a loss was missed"),
        (false, Decision::Ask) if has_succeeded && is_plain => return fail("nothing was lost"),
        (false, _) => return Ok(false),
        _ => {}
    }
    let Ok(Some(save)) = save else { return fail(&format!("nothing was saved: {save:?}")) };
    // Undo must not lean on what git happens to keep.
    scene.run("git reflog expire --expire=now HEAD main topic merged; git prune");
    scene.restore(&save);
    if !before.is_subset(&scene.versions()) || files(&verdict, &format!(".undo-{}", save.id())) != named {
        return fail("undo did not bring it back");
    }
    if !was_sound || is_sound() { Ok(true) } else { fail("git is broken") }
}

#[test]
fn what_vanishes_is_named_and_comes_back() {
    let seeds = std::env::var("SHELLSCOPE_WORK_SEEDS").unwrap_or("0..60".to_owned());
    let (first, end) = seeds.split_once("..").unwrap();
    let outcomes: Vec<_> = (first.parse().unwrap()..end.parse().unwrap()).map(try_seed).collect();
    let failures: Vec<_> = outcomes.iter().filter_map(|outcome| outcome.clone().err()).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
    let losing = outcomes.iter().filter(|outcome| **outcome == Ok(true)).count();
    println!("{losing} of {} commands lost something", outcomes.len());
    assert!(losing * 10 >= outcomes.len());
}
