//! Clocks, peak memory and medians.

use std::fs::{self, File};
use std::hint::black_box;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Instant;
use std::{env, iter};

use serde::Deserialize;
use shellscope::Context;

use crate::workspace::Workspace;

/// The seconds that one call takes.
pub fn seconds<T>(work: impl FnOnce() -> T) -> f64 {
    let start = Instant::now();
    black_box(work());
    start.elapsed().as_secs_f64()
}

/// The least of several measures, which is the one that the machine disturbed least.
pub fn least(rounds: usize, measure: impl FnMut() -> f64) -> f64 {
    iter::repeat_with(measure).take(rounds).fold(f64::INFINITY, f64::min)
}

pub fn median(values: &[f64]) -> f64 {
    percentile(values, 50)
}

pub fn percentile(values: &[f64], percent: usize) -> f64 {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[sorted.len() * percent / 100]
}

pub fn context(workspace: &Workspace) -> Context {
    Context::new(workspace.path("/ws")).unwrap().with_variable("HOME", workspace.relocate("/home/dev"))
}

/// Where a program is installed, if it is.
pub fn installed(name: &str) -> Option<PathBuf> {
    env::split_paths(&env::var_os("PATH")?).map(|directory| directory.join(name)).find(|file| file.is_file())
}

/// A program in the workspace, with nothing in its environment but the workspace's home.
pub fn tool(name: &str, workspace: &Workspace) -> Command {
    let mut command = Command::new(installed(name).ok_or(name).expect("the benchmark needs this program"));
    command.current_dir(workspace.path("/ws")).env_clear().env("HOME", workspace.path("/home/dev"));
    command
}

/// The peak resident memory of a program that reads the file `input`, in kilobytes, from GNU time.
pub fn peak_memory(words: &[&str], input: &str, workspace: &Workspace) -> f64 {
    let mut time = tool("time", workspace);
    time.args(["--quiet", "--format=%M"]).args(words).stdin(File::open(workspace.path(input)).unwrap());
    let report = time.stdout(Stdio::null()).output().unwrap().stderr;
    String::from_utf8(report).unwrap().lines().last().unwrap().parse().unwrap()
}

#[derive(Deserialize)]
struct Export {
    results: Vec<Timing>,
}

#[derive(Deserialize)]
struct Timing {
    median: f64,
}

/// The median seconds of each command line, from hyperfine. A failing command stops the benchmark.
pub fn hyperfine(lines: &[String], runs: usize, workspace: &Workspace) -> Vec<f64> {
    let export = workspace.path("/home/dev/hyperfine.json");
    let mut hyperfine = tool("hyperfine", workspace);
    hyperfine.args(["--shell=none", "--style=none", "--warmup=3", &format!("--runs={runs}")]);
    let output = hyperfine.arg("--export-json").arg(&export).args(lines).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let export: Export = serde_json::from_slice(&fs::read(export).unwrap()).unwrap();
    export.results.iter().map(|timing| timing.median).collect()
}
