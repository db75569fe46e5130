//! A hook process that saves 1,000 small files, against `cp -r` of them.

use serde_json::json;

use crate::SHELLSCOPE;
use crate::measure;
use crate::workspace::Workspace;

const FILES: usize = 1_000;
const RUNS: usize = 20;

pub fn run() {
    let workspace = Workspace::new();
    let state = "/home/dev/runs";
    for number in 0..FILES {
        let path = format!("/ws/drafts/{}/{number}.txt", number % 20);
        workspace.write(&path, &format!("Line of draft {number}\n").repeat(50));
    }
    assert!(measure::tool("git", &workspace).args(["init", "-q"]).status().unwrap().success());
    let input = json!({ "command": "rm -r drafts" });
    let payload = json!({ "cwd": "/ws", "tool_name": "Bash", "tool_input": input });
    workspace.write("/home/dev/payload.json", &payload.to_string());
    workspace.write(&format!("{state}/.keep"), "");

    // Each run writes to a new place, so that no save finds its contents stored already.
    let (state, program) = (workspace.relocate(state), shell_words::quote(SHELLSCOPE));
    let place = format!("{}/$$", shell_words::quote(&state));
    let scripts = [
        format!("exec cp -r drafts {place}"),
        format!("export XDG_STATE_HOME={place}; exec {program} hook claude <~/payload.json"),
    ];
    let lines = scripts.map(|script| shell_words::join(["/bin/sh", "-c", &script]));
    let reply = measure::tool("sh", &workspace).args(["-c", &lines[1]]).output().unwrap().stdout;
    assert!(String::from_utf8(reply).unwrap().contains(&format!("saved {FILES} untracked files")));
    let [copy, save] = measure::hyperfine(&lines, RUNS, &workspace)[..] else { return };
    println!("\nSaving {FILES} small files (target: 2× `cp -r`)");
    println!("  {:6.2}×  median {:.1} ms, against {:.1} ms", save / copy, save * 1e3, copy * 1e3);
}
