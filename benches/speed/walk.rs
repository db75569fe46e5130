//! A recursive reach over 100,000 files against `rg --files -uu`, both as whole processes.

use std::fs::{self, File};

use crate::measure;
use crate::workspace::Workspace;
use crate::{SHELLSCOPE, policies};

const RUNS: usize = 15;

pub fn run() {
    let workspace = Workspace::new();
    workspace.write("/ws/shellscope.toml", policies::SMALL);
    for folder in 0..5_000 {
        let folder = workspace.path(&format!("/ws/tree/package{}/module{}", folder / 50, folder % 50));
        fs::create_dir_all(&folder).unwrap();
        for file in 0..20 {
            File::create(folder.join(format!("file{file}.rs"))).unwrap();
        }
    }
    let rg = measure::installed("rg").expect("the benchmark needs ripgrep");
    // No protected file is there, so the walk must see every entry, and `check` exits 0.
    let lines = [
        shell_words::join([SHELLSCOPE, "check", "grep -r needle tree"]),
        shell_words::join([rg.to_str().unwrap(), "--files", "-uu", "tree"]),
    ];
    let times = measure::hyperfine(&lines, RUNS, &workspace);
    let (ours, theirs) = (times[0] * 1e3, times[1] * 1e3);
    println!("\nA recursive reach (target: 1.5× rg --files -uu)");
    println!("  {:<16}{:6.2}×  median {ours:.1} ms against {theirs:.1} ms", "100,000 files", ours / theirs);

    workspace.write("/ws/tree/package50/module25/.env", "");
    let mut check = measure::tool(SHELLSCOPE, &workspace);
    let status = check.args(["check", "grep -r needle tree"]).output().unwrap().status;
    assert_eq!(status.code(), Some(1), "the measured command must look at the files");
}
