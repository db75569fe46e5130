//! What ten times the input costs in time and memory.

use shellscope::{Decision, Policy, Request};

use crate::measure::{self, least, seconds};
use crate::workspace::Workspace;
use crate::{SHELLSCOPE, policies};

const ROUNDS: usize = 15;
const LAST: &str = "cat secret/key.txt";

/// A policy and a command of some size. The command's last part is denied, so all of it must be read.
type Input = fn(usize) -> (String, String);

const INPUTS: [(&str, usize, Input); 4] = [
    ("list", 1_000, |size| repeated(size, |index| format!("cat src/file{index}.rs && "))),
    ("pipeline", 99, |size| repeated(size, |index| format!("grep -v word{index} | "))),
    ("here-document", 2_000, |size| {
        let body = "a | b costs $price and ${more}\n".repeat(size);
        (policies::SMALL.to_owned(), format!("cat > out/notes <<END\n{body}END\n{LAST}"))
    }),
    ("rules", 1_000, |size| (policies::with_rules(size), format!("git log | head; {LAST}"))),
];

fn repeated(size: usize, part: fn(usize) -> String) -> (String, String) {
    (policies::SMALL.to_owned(), (0..size).map(part).collect::<String>() + LAST)
}

pub fn run() {
    let workspace = Workspace::new();
    println!("\nTen times the input (target: 12× the time and memory)");
    for (name, size, input) in INPUTS {
        let [(time, memory), (more_time, more_memory)] =
            [size, 10 * size].map(|it| cost(input(it), &workspace));
        println!(
            "  {name:<16}{:6.2}×  {time:.2} to {more_time:.2} ms, {:.2}× {memory:.1} to {more_memory:.1} MB, \
             from a size of {size}",
            more_time / time,
            more_memory / memory,
        );
    }
}

/// The milliseconds for loading the policy and checking, and the peak megabytes of a process that does so.
fn cost((policy, command): (String, String), workspace: &Workspace) -> (f64, f64) {
    let context = measure::context(workspace);
    let check = || {
        let verdict =
            Policy::parse(&policy, "policy.toml").unwrap().check(Request::Command(&command), &context);
        assert_eq!(verdict.decision(), Decision::Deny);
    };
    let time = least(ROUNDS, || seconds(check));
    workspace.write("/ws/shellscope.toml", &policy);
    workspace.write("/home/dev/command", &command);
    let memory = measure::peak_memory(&[SHELLSCOPE, "check", "-"], "/home/dev/command", workspace);
    (time * 1e3, memory / 1024.0)
}
