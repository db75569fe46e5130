//! Checks the program table against the real programs.
//!
//! Each line of `samples.txt` runs in a fresh tree. A rule that protects one file of that tree from reading,
//! or from editing, must stop the line exactly if the line really read, or changed, that file.

#![allow(clippy::unwrap_used, clippy::expect_used)]

mod tree;

use std::collections::BTreeSet;
use std::io::Write;
use std::process::Command;

use shellscope::{Context, Decision, Policy, Request};
use tree::Tree;

struct Sample {
    /// The programs that it needs.
    programs: &'static str,
    command: &'static str,
    /// The table may name more files than the programs use.
    may_overshoot: bool,
}

fn samples() -> Vec<Sample> {
    let mut programs = "";
    let mut samples = Vec::new();
    for line in include_str!("samples.txt").lines().filter(|line| !line.is_empty() && !line.starts_with('#'))
    {
        match line.strip_prefix('[').and_then(|line| line.strip_suffix(']')) {
            Some(names) => programs = names,
            None => samples.push(Sample {
                programs,
                command: line.trim_start_matches("~ "),
                may_overshoot: line.starts_with("~ "),
            }),
        }
    }
    samples
}

/// `gnu` stands for the GNU builds of the basic tools.
fn is_installed(program: &str) -> bool {
    let probe = match program {
        "gnu" => {
            "for tool in ls sed grep find tar diff; do $tool --version | grep -q GNU || exit; done".to_owned()
        }
        _ => format!("command -v {program}"),
    };
    Command::new("bash").args(["-c", &probe]).output().expect("bash is needed").status.success()
}

/// The files whose protection would stop a command.
fn predicted<'a>(
    tree: &Tree,
    command: &str,
    permission: &str,
    files: &'a BTreeSet<String>,
) -> BTreeSet<&'a String> {
    let context = Context::new(tree.path()).unwrap();
    let is_stopped = |file: &&String| {
        let text = format!("default = 'allow'\n[[rule]]\naction = 'deny'\n{permission} = ['./{file}']");
        let policy = Policy::parse(&text, "policy.toml").unwrap();
        policy.check(Request::Command(command), &context).decision() != Decision::Allow
    };
    files.iter().filter(is_stopped).collect()
}

fn faults(sample: &Sample) -> Vec<String> {
    let Sample { command, may_overshoot, .. } = *sample;
    let has_repository = sample.programs.contains("git");
    let run = Tree::new(has_repository).run(command);
    let mut faults = Vec::from_iter(run.failure.map(|failure| format!("{command}: failed: {failure}")));
    let fresh = Tree::new(has_repository);
    for (permission, files, real) in [("read", &run.readable, &run.read), ("edit", &run.all, &run.changed)] {
        let predicted = predicted(&fresh, command, permission, files);
        let missed = real.iter().filter(|file| files.contains(*file) && !predicted.contains(file));
        faults.extend(missed.map(|file| format!("{command}: missed the {permission} of {file}")));
        let needless = predicted.iter().filter(|file| !may_overshoot && !real.contains(**file));
        faults.extend(needless.map(|file| format!("{command}: there is no {permission} of {file}")));
    }
    faults
}

#[test]
fn the_table_names_the_files_that_programs_use() {
    let samples = samples();
    let needed: BTreeSet<_> = samples.iter().flat_map(|sample| sample.programs.split(' ')).collect();
    let missing: Vec<_> = needed.into_iter().filter(|program| !is_installed(program)).collect();
    let (left_out, present): (Vec<_>, Vec<_>) = samples
        .iter()
        .partition(|sample| sample.programs.split(' ').any(|program| missing.contains(&program)));
    if !missing.is_empty() {
        // Written past the capture of the test harness, so that it shows when the test passes.
        let note = format!("left out {} samples, for want of: {}", left_out.len(), missing.join(", "));
        assert!(std::env::var_os("CI").is_none(), "{note}");
        writeln!(std::io::stderr(), "{note}").unwrap();
    }
    let faults: Vec<_> = present.into_iter().flat_map(faults).collect();
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}
