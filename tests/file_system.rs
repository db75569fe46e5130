//! A file system in memory gives the verdicts that the same files give on disk.
#![allow(clippy::unwrap_used, reason = "a test")]

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;

use shellscope::Decision::{Allow, Deny};
use shellscope::{Context, Discovery, MemoryFileSystem, Policies, Policy, Request};

const RULES: &str = "default = 'allow'\n[[rule]]\naction = 'deny'\npaths = ['./secret/', '*.pem']";
const FILES: [(&str, &str); 6] = [
    ("secret/key", "k"),
    ("src/main.rs", "m"),
    ("src/deep/a.pem", ""),
    ("src/.ignore", "deep\n"),
    ("docs/index.md", "i"),
    ("leak.sh", "cat secret/key\n"),
];
const LINKS: [(&str, &str); 3] = [("docs/up", "../secret"), ("short", "docs/up/key"), ("loop", "loop")];

#[test]
fn memory_and_disk_agree() {
    let folder = tempfile::tempdir().unwrap();
    let on_disk = folder.path();
    // Nothing is at this path on disk, and it is reached through a link.
    let mut memory = MemoryFileSystem::new().with_link("/elsewhere", "/in/memory");
    for (name, text) in FILES {
        fs::create_dir_all(on_disk.join(name).parent().unwrap()).unwrap();
        fs::write(on_disk.join(name), text).unwrap();
        memory = memory.with_file(Path::new("/elsewhere").join(name), text);
    }
    for (name, target) in LINKS {
        symlink(target, on_disk.join(name)).unwrap();
        memory = memory.with_link(Path::new("/elsewhere").join(name), target);
    }
    let contexts =
        [Context::new(on_disk).unwrap(), Context::new("/elsewhere").unwrap().with_file_system(memory)];
    let policy = Policy::parse(RULES, "shellscope.toml").unwrap();
    let cases = [
        ("cat s*/k*", Deny),
        ("cat short", Deny),
        ("cat docs/up/../src/main.rs", Allow),
        ("cd docs/up && cat key", Deny),
        ("grep -r x docs", Allow),
        ("grep -R x docs", Deny),
        ("grep -r x src", Deny),
        ("rg x src", Allow),
        ("bash leak.sh", Deny),
        ("find src -type f -empty -exec cat {} +", Deny),
        ("find src -type f -size +0 -exec cat {} +", Allow),
        ("cat loop/x docs/*.md", Allow),
    ];
    for (command, expected) in cases {
        let decisions =
            contexts.each_ref().map(|context| policy.check(Request::Command(command), context).decision());
        assert_eq!(decisions, [expected; 2], "{command}");
    }
}

#[test]
fn a_policys_test_brings_files_for_itself_alone() {
    let test =
        |files: &str| format!("\n[[test]]\ncommand = 'grep -r x . ~/'\nexpect = 'deny'\nfiles = {files}");
    let text = [RULES, &test("['a/b.pem']"), &test("['empty/']"), &test("{ '~/c.pem' = 'x' }")].concat();
    let (workspace, home) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    fs::write(workspace.path().join("shellscope.toml"), text).unwrap();

    let discovery = Discovery::new(workspace.path(), &|_| None);
    let policies = Policies::find(&[discovery.workspace_policy()], &discovery).unwrap();
    let context =
        Context::new(workspace.path()).unwrap().with_variable("HOME", home.path().to_str().unwrap());
    let verdicts =
        policies.tests().iter().map(|test| policies.policy().check(test.request(), &test.context(&context)));
    assert_eq!(verdicts.map(|verdict| verdict.decision()).collect::<Vec<_>>(), [Deny, Allow, Deny]);
    assert!(!workspace.path().join("a").exists());
}
