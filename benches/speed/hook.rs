//! A whole hook process against `/bin/true`, and rippy beside it when it is installed.

use std::process::{Command, Stdio};

use serde_json::json;

use crate::measure::{self, least, median, percentile, seconds};
use crate::workspace::Workspace;
use crate::{SHELLSCOPE, policies};

pub const HOOK: &[&str] = &[SHELLSCOPE, "hook", "claude"];
const ROUNDS: usize = 3;
const PAYLOAD: &str = "/home/dev/payload.json";

pub fn run(commands: &[String]) {
    let workspace = Workspace::new();
    workspace.write(policies::USER, policies::APPROVING);
    workspace.write("/home/dev/large.toml", &policies::with_rules(1_000));
    let large = workspace.relocate("/home/dev/large.toml");
    let rippy = measure::installed("rippy");
    let mut programs = vec![
        ("/bin/true", vec!["/bin/true"]),
        ("guards, approval", HOOK.to_vec()),
        ("1,000 rules", [HOOK, &["--policy", &large]].concat()),
    ];
    programs.extend(rippy.as_ref().map(|rippy| ("rippy", vec![rippy.to_str().unwrap(), "--mode", "claude"])));

    // The programs take turns on each command, which keeps a change in the load out of the ratio.
    let mut times = vec![Vec::new(); programs.len()];
    let mut peaks = vec![0.0_f64; programs.len()];
    for command in commands {
        offer(command, &workspace);
        for (index, (_, words)) in programs.iter().enumerate() {
            times[index].push(time(words, &workspace) * 1e3);
            peaks[index] = peaks[index].max(measure::peak_memory(words, PAYLOAD, &workspace) / 1024.0);
        }
    }

    println!("\nA hook process, over {} commands (targets: 2× /bin/true, 15 MB)", commands.len());
    for (((name, _), own), peak) in programs.iter().zip(&times).zip(peaks) {
        let (usual, slow) = (median(own), percentile(own, 99));
        let ratio = usual / median(&times[0]);
        println!(
            "  {name:<18}{ratio:6.2}×  median {usual:.2} ms, 99% within {slow:.2} ms, at most {peak:.1} MB"
        );
    }
}

/// Makes a command the input of the next processes.
pub fn offer(command: &str, workspace: &Workspace) {
    let input = json!({ "command": command });
    let payload =
        json!({ "hook_event_name": "PreToolUse", "cwd": "/ws", "tool_name": "Bash", "tool_input": input });
    workspace.write(PAYLOAD, &payload.to_string());
}

/// The seconds that a program takes, started through `sh` as a host starts its hook.
pub fn time(words: &[&str], workspace: &Workspace) -> f64 {
    let mut shell = through_sh(words, workspace);
    shell.stdout(Stdio::null());
    least(ROUNDS, || seconds(|| assert!(shell.status().unwrap().success(), "{words:?}")))
}

/// What the hook says to the offered command.
pub fn reply(workspace: &Workspace) -> String {
    String::from_utf8(through_sh(HOOK, workspace).output().unwrap().stdout).unwrap()
}

fn through_sh(words: &[&str], workspace: &Workspace) -> Command {
    let input = workspace.relocate(PAYLOAD);
    let mut shell = measure::tool("sh", workspace);
    shell.args(["-c", &format!("exec {} < {}", shell_words::join(words), shell_words::quote(&input))]);
    shell
}
