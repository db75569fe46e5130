//! A whole hook process against `/bin/true`, and rippy beside it when it is installed.

use serde_json::json;

use crate::measure::{self, median};
use crate::workspace::Workspace;
use crate::{SHELLSCOPE, policies};

/// Commands taken from the corpus, at even distances.
const SAMPLES: usize = 40;
/// Runs for one command. Short turns keep a change in the machine's load out of the ratio.
const RUNS: usize = 30;
const PAYLOAD: &str = "/home/dev/payload.json";

pub fn run(commands: &[String]) {
    let workspace = Workspace::new();
    workspace.write("/ws/shellscope.toml", policies::SMALL);
    workspace.write("/home/dev/large.toml", &policies::with_rules(1_000));
    let (small, large) =
        (workspace.relocate("/ws/shellscope.toml"), workspace.relocate("/home/dev/large.toml"));
    let rippy = measure::installed("rippy");
    let mut programs = vec![
        ("/bin/true", vec!["/bin/true"]),
        ("small policy", vec![SHELLSCOPE, "hook", "claude", "--policy", &small]),
        // Found in the workspace, it has the starter beside it.
        ("small + starter", vec![SHELLSCOPE, "hook", "claude"]),
        ("1,000 rules", vec![SHELLSCOPE, "hook", "claude", "--policy", &large]),
    ];
    programs.extend(rippy.as_ref().map(|rippy| ("rippy", vec![rippy.to_str().unwrap(), "--mode", "claude"])));
    let lines: Vec<_> = programs.iter().map(|(_, words)| through_sh(words, &workspace)).collect();

    let (mut turns, mut peaks) = (Vec::new(), vec![0.0_f64; programs.len()]);
    for command in commands.iter().step_by(commands.len().div_ceil(SAMPLES)) {
        workspace.write(PAYLOAD, &payload(command));
        turns.push(measure::hyperfine(&lines, RUNS, &workspace));
        for (peak, (_, words)) in peaks.iter_mut().zip(&programs) {
            *peak = peak.max(measure::peak_memory(words, PAYLOAD, &workspace));
        }
    }

    println!("\nA hook process, over {} commands (targets: 1.5×, 3× with 1,000 rules, 10 MB)", turns.len());
    for (index, (name, _)) in programs.iter().enumerate() {
        let ratio = median(&turns.iter().map(|turn| turn[index] / turn[0]).collect::<Vec<_>>());
        let time = median(&turns.iter().map(|turn| turn[index] * 1e3).collect::<Vec<_>>());
        println!("  {name:<16}{ratio:6.2}×  median {time:.2} ms, at most {:.1} MB", peaks[index] / 1024.0);
    }
}

/// As a host starts its hook.
fn through_sh(words: &[&str], workspace: &Workspace) -> String {
    let input = workspace.relocate(PAYLOAD);
    let script = format!("exec {} < {}", shell_words::join(words), shell_words::quote(&input));
    shell_words::join(["/bin/sh", "-c", &script])
}

fn payload(command: &str) -> String {
    let input = json!({ "command": command });
    json!({ "hook_event_name": "PreToolUse", "cwd": "/ws", "tool_name": "Bash", "tool_input": input })
        .to_string()
}
