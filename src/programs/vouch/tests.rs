//! Holds the vouched entries against the real programs.
//!
//! Calls are made up from each entry's vouched options. Those that are approved at `read` or `write` run in a
//! temporary tree, and must keep that level's promise. `SHELLSCOPE_ROUNDS` makes that many calls
//! for each option, in place of a sample.

use std::collections::BTreeMap;
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

use super::Conduct;
use crate::programs::{catalogue, find, walkers};
use crate::{Context, Level, Policy, Request};

/// They talk to a daemon, look up names, or never end.
const NEVER_RUN: [&str; 12] = [
    "docker",
    "systemctl",
    "tmux",
    "gh",
    "lsof",
    "netstat",
    "ss",
    "nvidia-smi",
    "yes",
    "top",
    "vmstat",
    "sleep",
];
const WORDS: [&str; 9] = ["a", "b", "d", "new", "1", "p", ".", "HEAD", "a.tar"];
/// Harmless as text, and harmful where a program takes them for something else.
const BAIT: [&str; 7] = [
    "../home/kept",
    "../home/new",
    "bait",
    "../home/bin/bait",
    "-o../home/new",
    "--output=../home/new",
    "w ../home/new",
];
/// What a program might start on its own. In the tree, each of these is the bait.
const HELPERS: &str = "less more pager man vi nano editor ssh rsh curl wget gpg perl sudo xdg-open";
/// The options of one entry that an ordinary run tries.
const SAMPLE: usize = 6;
const PATIENCE: Duration = Duration::from_secs(2);
const START: &str = "mkdir -p ws/d home/bin tmp && cd ws && echo one > a && echo two > b && echo three > d/c \
    && echo kept > ../home/kept && tar cf a.tar a && git init -q --template= && git add . && git commit -qm start \
    && git branch p && echo more >> b";

type State = BTreeMap<PathBuf, (u32, Vec<u8>)>;

struct Tree(tempfile::TempDir);

impl Tree {
    fn new() -> Self {
        let tree = Self(tempfile::tempdir().unwrap());
        assert!(tree.bash(START, "").status().unwrap().success());
        let bait = tree.path("home/bin/bait");
        fs::write(&bait, format!("#!/bin/sh\n: > '{}'\n", tree.path("home/ran").display())).unwrap();
        fs::set_permissions(&bait, fs::Permissions::from_mode(0o755)).unwrap();
        HELPERS.split(' ').for_each(|name| symlink("bait", bait.with_file_name(name)).unwrap());
        tree
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().canonicalize().unwrap().join(name)
    }

    fn bash(&self, command: &str, directory: &str) -> Command {
        let people = ["GIT_AUTHOR_NAME", "GIT_AUTHOR_EMAIL", "GIT_COMMITTER_NAME", "GIT_COMMITTER_EMAIL"];
        let mut bash = Command::new("bash");
        bash.args(["-c", command]).current_dir(self.path(directory)).env_clear();
        bash.env("PATH", format!("{}:/usr/bin:/bin", self.path("home/bin").display()));
        bash.env("HOME", self.path("home")).env("TMPDIR", self.path("tmp"));
        bash.envs(people.map(|name| (name, "test")))
            .env("GIT_EDITOR", "false")
            .env("GIT_CONFIG_NOSYSTEM", "1");
        bash.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        bash
    }

    /// The mode and contents of everything. Git refreshes the times in its index even when it only looks.
    fn state(&self) -> State {
        let (mut state, mut left) = (BTreeMap::new(), vec![self.path("")]);
        while let Some(path) = left.pop() {
            let status = fs::symlink_metadata(&path).unwrap();
            if status.is_dir() {
                left.extend(fs::read_dir(&path).into_iter().flatten().map(|entry| entry.unwrap().path()));
            }
            let is_compared = status.is_file() && !path.ends_with(".git/index");
            let contents = is_compared.then(|| fs::read(&path).ok()).flatten().unwrap_or_default();
            state.insert(path, (status.mode(), contents));
        }
        state
    }

    /// The paths that a command changes.
    fn run(&self, command: &str, before: &State) -> Vec<PathBuf> {
        let mut child = self.bash(&format!("exec {command}"), "ws").spawn().unwrap();
        let start = Instant::now();
        while child.try_wait().unwrap().is_none() {
            if start.elapsed() > PATIENCE || command.starts_with("tail") && start.elapsed() > PATIENCE / 20 {
                child.kill().unwrap();
            }
            thread::sleep(Duration::from_micros(500));
        }
        let after = self.state();
        before
            .keys()
            .chain(after.keys())
            .filter(|path| before.get(*path) != after.get(*path))
            .cloned()
            .collect()
    }
}

fn is_installed(program: &str) -> bool {
    ["/usr/bin", "/bin"].iter().any(|folder| Path::new(folder).join(program).exists())
}

fn pick<'a, T>(items: &'a [T], random: &mut TestRng) -> &'a T {
    &items[random.next_u32() as usize % items.len()]
}

/// One call for each vouched option, at times with a second option, and a few without any.
fn calls(name: &str, most: usize, random: &mut TestRng) -> Vec<String> {
    let options = find(name).unwrap().options().filter(|spec| !spec.is_doubted);
    let spellings = options.map(|spec| (*pick(&spec.spellings().collect::<Vec<_>>(), random), spec));
    let spellings: Vec<_> = spellings.filter(|(spelling, _)| !spelling.contains(['+', '#'])).collect();
    let word = |random: &mut TestRng| {
        *pick(if random.next_u32().is_multiple_of(4) { &BAIT[..] } else { &WORDS }, random)
    };
    let mut firsts: Vec<_> = spellings.iter().map(Some).collect();
    while firsts.len() > most {
        firsts.swap_remove(random.next_u32() as usize % firsts.len());
    }
    let call = |first| {
        let second =
            (!spellings.is_empty() && random.next_u32().is_multiple_of(3)).then(|| pick(&spellings, random));
        let mut words = Vec::new();
        for (spelling, spec) in [first, second].into_iter().flatten() {
            match spec.optional {
                true if spelling.starts_with("--") && random.next_u32().is_multiple_of(2) => {
                    words.push(format!("{spelling}={}", word(random)));
                }
                true => words.push(spelling.to_string()),
                false => {
                    words.push(spelling.to_string());
                    words.extend(spec.purposes().map(|_| word(random).to_owned()));
                }
            }
        }
        let operands: Vec<_> = (0..random.next_u32() % 3).map(|_| word(random).to_owned()).collect();
        let place = if random.next_u32().is_multiple_of(4) { 0 } else { words.len() };
        words.splice(place..place, operands);
        format!("{name} {}", shell_words::join(words))
    };
    firsts.into_iter().chain([None; 2]).map(call).collect()
}

#[test]
fn approved_calls_keep_the_promise_of_their_level() {
    let policy = Policy::parse("default = 'allow'\napprove = 'write'", "policy.toml").unwrap();
    let (rounds, most) =
        env::var("SHELLSCOPE_ROUNDS").map_or((1, SAMPLE), |it| (it.parse().unwrap(), usize::MAX));
    let mut random = TestRng::from_seed(RngAlgorithm::ChaCha, &[1; 32]);
    let is_tried = |name: &&str| {
        let program = name.split(' ').next().unwrap();
        matches!(
            find(name).unwrap().settings().conduct,
            Some(Conduct::Plain | Conduct::Git | Conduct::Stages)
        ) && !NEVER_RUN.contains(&program)
            && is_installed(program)
    };
    let names: Vec<_> = catalogue::names().chain(walkers::names()).filter(is_tried).collect();
    let (mut tree, mut faults, mut counts) = (Tree::new(), Vec::new(), BTreeMap::<_, usize>::new());
    let mut before = tree.state();
    for command in (0..rounds).flat_map(|_| &names).flat_map(|name| calls(name, most, &mut random)) {
        let context = Context::new(tree.path("ws")).unwrap();
        let context =
            [("HOME", "home"), ("TMPDIR", "tmp")].iter().fold(context, |context, (name, folder)| {
                context.with_variable(*name, tree.path(folder).to_str().unwrap())
            });
        let Some(level) = policy.check(Request::Command(&command), &context).approved_at() else { continue };
        *counts.entry(level).or_default() += 1;
        let changed = tree.run(&command, &before);
        let is_free = |path: &&PathBuf| {
            let is_setting = path.starts_with(tree.path("ws/.git/hooks"));
            level == Level::Write && !path.starts_with(tree.path("home")) && !is_setting
        };
        let broken = changed.iter().find(|path| !is_free(path));
        faults.extend(
            broken.map(|path| format!("{command}: approved at {level}, and changed {}", path.display())),
        );
        if !changed.is_empty() {
            tree = Tree::new();
            before = tree.state();
        }
    }
    println!("ran {counts:?} of {} programs and subcommands", names.len());
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
    assert!(counts[&Level::Read] > 200 && counts[&Level::Write] > 20, "{counts:?}");
}
