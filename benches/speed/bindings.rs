//! A check through each binding, against the same in Rust. It builds and installs the packages first.

use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Stdio};

use shellscope::{Policy, Request};

use crate::measure::{self, least, median, seconds};
use crate::workspace::Workspace;

const ROUNDS: usize = 5;
const INSTALL: &str = r#"
    "$0/packaging/build" packages
    cp "$0/bindings/node/test/speed.mjs" "$0/bindings/python/tests/speed.py" .
    npm install --prefix . --offline --no-audit --no-fund ./packages/*.tgz
    python3 -m venv venv
    venv/bin/pip install --quiet --no-index packages/*.whl"#;

pub fn run(commands: &[String]) {
    let (workspace, folder) = (Workspace::new(), tempfile::tempdir().unwrap());
    let folder = folder.path();
    let mut install = Command::new("bash");
    install.args(["-ec", INSTALL, env!("CARGO_MANIFEST_DIR")]).current_dir(folder).stdout(Stdio::null());
    assert!(install.status().unwrap().success());
    fs::write(folder.join("commands.json"), serde_json::to_string(commands).unwrap()).unwrap();

    let policy = Policy::starter();
    // A binding makes a context for each check.
    let check = |text| policy.check(Request::Command(text), &measure::context(&workspace));
    let times: Vec<_> = commands.iter().map(|text| least(ROUNDS, || seconds(|| check(text))) * 1e6).collect();
    let rust = median(&times);

    println!("\nA check through a binding, over {} commands (target: 2× Rust)", commands.len());
    let node = measure::installed("node").expect("the benchmark needs node");
    for (name, program, script) in
        [("Node.js", node, "speed.mjs"), ("Python", folder.join("venv/bin/python"), "speed.py")]
    {
        let time = microseconds(&program, script, folder, &workspace);
        println!("  {name:<16}{:6.2}×  median {time:.1} µs against {rust:.1} µs", time / rust);
    }
}

fn microseconds(program: &Path, script: &str, folder: &Path, workspace: &Workspace) -> f64 {
    let mut run = Command::new(program);
    run.arg(folder.join(script))
        .arg(workspace.path("/ws"))
        .env_clear()
        .env("HOME", workspace.path("/home/dev"));
    let output = run
        .stdin(File::open(folder.join("commands.json")).unwrap())
        .stderr(Stdio::inherit())
        .output()
        .unwrap();
    String::from_utf8(output.stdout).unwrap().trim().parse().unwrap()
}
