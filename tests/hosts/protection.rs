//! The guard `self`, with the places that only the program knows.

use std::fs;
use std::os::unix::fs::symlink;

use serde_json::json;

use crate::machine::{HOSTS, Machine, PROGRAM};

fn edit(machine: &Machine, path: &str) -> String {
    machine.tool("claude", "Write", json!({"file_path": machine.path(path)})).decision()
}

#[test]
fn every_file_that_install_writes_is_guarded_wherever_a_variable_moves_it() {
    let machine = Machine::new();
    let variables = "CLAUDE_CONFIG_DIR CODEX_HOME GEMINI_CLI_HOME COPILOT_HOME XDG_CONFIG_HOME QWEN_HOME \
                     KIMI_CODE_HOME FACTORY_HOME_OVERRIDE PI_CODING_AGENT_DIR";
    let moved: Vec<_> =
        variables.split(' ').map(|name| (name, machine.path("moved [1]").join(name))).collect();
    for variables in [&moved[..], &[]] {
        let run = |args: &[&str], input: String| {
            machine.feed(machine.command(PROGRAM).args(args).envs(variables.iter().cloned()), input)
        };
        for host in HOSTS {
            let out = run(&["install", host], String::new()).out;
            let file = out.lines().next().unwrap().split_once(" in /").unwrap().1.trim_end_matches('.');
            assert_eq!(file.starts_with("moved"), !variables.is_empty() && host != "cursor", "{file}");
            let payload = machine.payload("claude", "Write", json!({"file_path": machine.path(file)}));
            assert_eq!(run(&["hook", "claude"], payload.to_string()).decision(), "ask", "{file}");
        }
    }
}

#[test]
fn settings_are_guarded_in_any_folder_and_their_neighbours_are_not() {
    let machine = Machine::new();
    for path in [
        "ws/web/.claude/settings.local.json",
        "ws/.codex/config.toml",
        "home/.copilot/config.json",
        "ws/a/shellscope.toml",
    ] {
        assert_eq!(edit(&machine, path), "ask", "{path}");
    }
    for path in
        ["ws/CLAUDE.md", "ws/.claude/agents/a.md", "ws/.vscode/settings.json", "home/.claude/plans/a.md"]
    {
        assert_eq!(edit(&machine, path), "silent", "{path}");
    }
}

#[test]
fn the_file_behind_a_link_is_guarded() {
    let machine = Machine::new();
    let links =
        ["home/.claude/settings.json", "home/.config/shellscope/policy.toml", "ws/.qwen/settings.json"];
    for (link, target) in links.into_iter().zip(["elsewhere/a", "elsewhere/b", "elsewhere/c"]) {
        machine.write(target, if link.ends_with("json") { "{}" } else { "" });
        fs::create_dir_all(machine.path(link).parent().unwrap()).unwrap();
        symlink(machine.path(target), machine.path(link)).unwrap();
        assert_eq!(edit(&machine, target), "ask", "{link}");
    }
    symlink(machine.path("elsewhere"), machine.path("home/.cursor")).unwrap();
    assert_eq!([edit(&machine, "elsewhere/hooks.json"), edit(&machine, "elsewhere/file")], ["ask", "silent"]);
}

#[test]
fn the_program_may_be_run_but_not_replaced() {
    let machine = Machine::new();
    let program = shell_words::quote(PROGRAM);
    let cases =
        [("rm @", "ask"), ("cp /bin/true @", "ask"), ("@ uninstall", "ask"), ("@ doctor; ls -l @", "silent")];
    for (command, expected) in cases {
        assert_eq!(
            machine.shell("claude", &command.replace('@', &program)).decision(),
            expected,
            "{command}"
        );
    }
}
