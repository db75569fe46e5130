//! The hook's save, and `shellscope undo`.

use serde_json::{Value, json};

use crate::scene::Scene;

const PROGRAM: &str = env!("CARGO_BIN_EXE_shellscope");

/// The hook's reply, after some shell code that sets the scene for it.
fn hook(scene: &Scene, before: &str, command: &str) -> Value {
    let payload = json!({"cwd": scene.workspace, "tool_name": "Bash", "tool_input": {"command": command}});
    std::fs::write(scene.home.join("payload"), payload.to_string()).unwrap();
    let (has_answered, reply) = scene.run(&format!("{before}\n'{PROGRAM}' hook claude <~/payload"));
    assert!(has_answered);
    serde_json::from_str(&reply).unwrap_or_default()
}

fn reason(reply: &Value) -> &str {
    assert_eq!(reply["hookSpecificOutput"]["permissionDecision"], "ask", "{reply}");
    assert_eq!(reply["systemMessage"], Value::Null);
    reply["hookSpecificOutput"]["permissionDecisionReason"].as_str().unwrap()
}

#[test]
fn a_save_takes_the_place_of_the_prompt() {
    let scene = Scene::project("put src/app.py changed");
    let undo = |arguments: &str| scene.run(&format!("cd docs; '{PROGRAM}' undo {arguments}"));
    assert!(!undo("").0);
    let reply = hook(&scene, "", "git reset --hard");
    assert_eq!(reply["hookSpecificOutput"], Value::Null);
    let (notice, id) = reply["systemMessage"].as_str().unwrap().rsplit_once(' ').unwrap();
    assert_eq!(notice, "shellscope saved 1 changed file. To bring it back: shellscope undo");
    scene.run("git reset --hard");
    assert_eq!(undo("--list").1, format!("{id}        just now  `git reset --hard`: 1 changed file\n"));
    let title = format!("Save {id}, made just now before `git reset --hard`\n");
    assert_eq!(undo("--dry-run"), (true, format!("{title}  would restore src/app.py\n")));
    assert_eq!(undo(""), (true, format!("{title}  restored src/app.py\n")));
    assert_eq!(undo(&id[..4]), (true, format!("{title}  All of it is there already.\n")));
    assert_eq!(scene.print("cat src/app.py"), "changed");
    assert!(!undo("nothing").0);
}

#[test]
fn a_save_that_fails_ends_in_a_prompt() {
    let scene = Scene::project("head -c 100000 /dev/urandom >notes; put a");
    let full = hook(&scene, "trap '' XFSZ; ulimit -f 8", "rm notes");
    assert!(reason(&full).contains("Undo cannot cover it"), "{full}");
    assert_eq!(scene.print("find ~/.local/state -type f"), "");
    assert!(reason(&hook(&scene, "export XDG_STATE_HOME=$PWD/a", "rm notes")).contains("would lose"));
    assert_eq!(hook(&scene, "export XDG_STATE_HOME=$PWD/a", "echo x > notes"), Value::Null);
}

#[test]
fn without_undo_it_always_asks() {
    let scene = Scene::project("put notes; put ~/.config/shellscope/policy.toml 'undo = false'");
    assert!(reason(&hook(&scene, "", "rm notes")).contains("would lose 1 untracked file"));
    assert!(!scene.home.join(".local").exists());
}

#[test]
fn a_call_that_is_stopped_anyway_is_not_saved() {
    let scene = Scene::project("put notes");
    let rule = "printf '[[rule]]\\naction = \"ask\"\\nbash = [\"rm *\"]\\n' >shellscope.toml";
    reason(&hook(&scene, rule, "rm notes"));
    assert!(!scene.home.join(".local").exists());
}

#[test]
fn undo_takes_no_save_of_a_workspace_inside_this_one() {
    let scene = Scene::project("put notes; git init -q inner; put inner/a");
    hook(&scene, "", "rm notes");
    let inner = "sed 's|/ws\"|/ws/inner\"|; s/rm notes/rm a/' ~/payload";
    assert!(scene.print(&format!("{inner} | '{PROGRAM}' hook claude")).contains("saved 1 untracked file"));
    scene.run(&format!("rm notes inner/a; '{PROGRAM}' undo"));
    assert_eq!(scene.print("cat notes inner/a"), "notes");
}
