use std::ffi::OsStr;
use std::io;
use std::os::unix::ffi::OsStrExt;

use crate::project::Project;

#[test]
fn verdicts() {
    snapshot!(Project::new().session(&[
        &["check", "cat README.md"],
        &["check", "cd secret && cat \"key.txt\""],
        &["check", "git -C src push; cat .env"],
        &["check", "git push"],
        &["check", "cat \"$FILE\""],
        &["check", "--workdir", "locked", "rm config.txt"],
        &["check", "--read", "links/key"],
        &["check", "--edit", "src/main.rs"],
        &["check", ""],
    ]));
}

#[test]
fn the_shell_can_be_named() {
    let command = "files=(README.md .env); cat $files";
    snapshot!(Project::new().session(&[&["check", command], &["check", "--shell", "zsh", command]]));
}

#[test]
fn json() {
    snapshot!(
        Project::new().run(&["check", "--json", "cd secret && cat key.txt; grep -r x .. \"$DIR\""]).pretty()
    );
}

#[test]
fn errors() {
    let project = Project::new();
    project.workspace.write("/ws/action.toml", "[[rule]]\naction = \"block\"\npaths = [\"a\"]\n");
    project.workspace.write("/ws/broken.json", "{\n  \"permission\": {\n");
    snapshot!(project.session(&[
        &["check"],
        &["check", "ls", "--read", "a"],
        &["check", "--batch", "ls"],
        &["check", "--policy", "missing.toml", "ls"],
        &["check", "--json", "--policy", "action.toml", "ls"],
        &["explain", "--policy", "broken.json", "ls"],
    ]));
}

#[test]
fn the_starter_policy_applies_and_says_so() {
    snapshot!(
        Project::without_policy()
            .session(&[&["check", "cd ~/.ssh && cat id_ed25519"], &["check", "cat .env.example"],])
    );
}

#[test]
fn a_request_starts_in_the_current_directory_unless_the_workspace_is_given() {
    let project = Project::new();
    let from_secret = |arguments: &[&str]| {
        project
            .finish(project.command(arguments).current_dir(project.workspace.path("/ws/secret")), b"")
            .status
    };
    assert_eq!(from_secret(&["check", "cat key.txt"]), 1);
    assert_eq!(from_secret(&["check", "--workdir", "public", "cat key.txt"]), 0);
    assert_eq!(from_secret(&["check", "--workspace", "..", "cat key.txt"]), 0);
    assert_eq!(from_secret(&["check", "--workspace", "..", "cat secret/key.txt"]), 1);
}

#[test]
fn only_path_like_variables_are_revealed() {
    let project = Project::new();
    let mut command =
        project.command(&["explain", "--json", r#"echo "$TMPDIR" "$XDG_DATA_HOME" "$TOKEN" "$XDG_TOKEN""#]);
    command.envs([("TMPDIR", "/t"), ("XDG_DATA_HOME", "/d"), ("TOKEN", "hunter2"), ("XDG_TOKEN", "hunter2")]);
    let words = &project.finish(&mut command, b"").json_lines()[0]["invocations"][0]["words"];
    assert_eq!(*words, serde_json::json!(["echo", "/t", "/d", "…", "…"]));
}

#[test]
fn flawed_text_is_never_allowed_and_a_deny_in_it_wins() {
    let project = Project::new();
    project.workspace.write("/ws/open.toml", "default = \"allow\"\nunresolved = \"allow\"\n");
    let longest = format!("true #{}", "x".repeat((1 << 20) - 6));
    let check = |text: &[u8]| project.feed(&["check", "--policy", "open.toml", "-"], text).to_string();
    assert_eq!(check(longest.as_bytes()), "allow\n");
    let too_long = "ask: the request goes past the limit of 1 MiB of text\n[exit 3]\n";
    assert_eq!(check(format!("{longest}x").as_bytes()), too_long);
    assert_eq!(check(b"ls\0"), "ask: the request holds a NUL character\n[exit 3]\n");
    assert_eq!(check(b"ls \xff"), "ask: the request is not valid UTF-8\n[exit 3]\n");
    assert_eq!(
        project.finish(project.command(&["check"]).arg(OsStr::from_bytes(b"echo \xff")), b"").status,
        3
    );
    assert_eq!(project.feed(&["check", "-"], b"cat .env; echo \xff").status, 1);
}

#[test]
fn a_closed_pipe_is_quiet_and_keeps_the_status() {
    let project = Project::new();
    let lines: [(&[&str], _); 6] = [
        (&["check", "cat .env"], 1),
        (&["check", "--batch"], 0),
        (&["explain", "cat .env"], 0),
        (&["aliases", "cat .env"], 0),
        (&["replay", "-"], 0),
        (&["completions", "bash"], 0),
    ];
    for (arguments, status) in lines {
        let (_, closed) = io::pipe().unwrap();
        let ran = project.finish(project.command(arguments).stdout(closed), br#"{"command": "ls"}"#);
        assert_eq!((ran.status, ran.err.as_str()), (status, ""), "{arguments:?}");
    }
}
