//! The cases of `cases.txt`: the guard names just the losses that the real commands cause.

use shellscope::Decision;

use crate::scene::Scene;

/// The kinds of a command's losses, in order.
fn kinds(scene: &Scene, command: &str) -> String {
    let verdict = scene.check(command);
    assert_eq!(verdict.decision() == Decision::Allow, verdict.losses().is_empty(), "{command}");
    let mut kinds: Vec<_> = verdict.losses().iter().map(|loss| loss.kind()).collect();
    kinds.sort();
    kinds.dedup();
    let names: Vec<_> = kinds.iter().map(ToString::to_string).collect();
    if names.is_empty() { "-".to_owned() } else { names.join(",") }
}

/// Each case with the script that leads to its state.
fn cases() -> Vec<(&'static str, Vec<(&'static str, &'static str)>)> {
    let mut groups: Vec<(_, Vec<_>)> = Vec::new();
    for line in include_str!("cases.txt").lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        match line.split_once(' ').unwrap() {
            ("after", script) => groups.push((script, Vec::new())),
            (expected, command) => groups.last_mut().unwrap().1.push((expected, command.trim_start())),
        }
    }
    groups
}

#[test]
fn the_guard_names_what_is_lost() {
    let mut failures = Vec::new();
    for (script, cases) in cases() {
        let scene = Scene::project(script);
        for (expected, command) in cases {
            let found = kinds(&scene, command);
            if found != expected.trim_end_matches('?') {
                failures.push(format!("after `{script}`, `{command}` loses {found}, not {expected}"));
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn the_real_commands_agree_and_undo_takes_them_back() {
    let mut failures = Vec::new();
    for (script, cases) in cases() {
        let scene = Scene::project(script);
        let before = scene.versions();
        let (copy, home) = (tempfile::tempdir().unwrap(), scene.home.display());
        let spare = copy.path().display();
        assert!(scene.run(&format!("cp -a '{home}/.' '{spare}'")).0);
        for (expected, command) in cases.into_iter().filter(|(expected, _)| !expected.ends_with('?')) {
            let save = scene.try_save(command);
            scene.run(command);
            std::fs::create_dir_all(&scene.workspace).unwrap();
            if before.is_subset(&scene.versions()) != (expected == "-") {
                failures.push(format!("after `{script}`, `{command}` does not really lose {expected}"));
            } else if let Ok(Some(save)) = save {
                scene.restore(&save);
                if !before.is_subset(&scene.versions()) {
                    failures.push(format!("after `{script}`, undo does not take back `{command}`"));
                }
            }
            // Some git commands refuse to work on a copy until the index is refreshed.
            let refresh = "{ git -C ws update-index -q --refresh; true; }";
            assert!(scene.run(&format!("cd '{home}' && rm -rf ./* && cp -a '{spare}/.' . && {refresh}")).0);
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
