use crate::project::Project;

fn explain(commands: &[&str]) -> String {
    let lines: Vec<_> = commands.iter().map(|command| ["explain", command]).collect();
    Project::new().session(&lines.iter().map(|line| &line[..]).collect::<Vec<_>>())
}

#[test]
fn denials() {
    snapshot!(explain(&[
        "cd secret && cat \"key.txt\"",
        "cat links/key > out/copy",
        "cd locked; rm -f config.txt",
        "grep -r needle --exclude-dir=secret .",
        "for side in public secret; do\n\thead -n 1 $side/2024\ndone",
    ]));
}

#[test]
fn asks() {
    snapshot!(explain(&[
        "timeout 5 git push",
        "cat \"$FILE\"",
        "python3 -c 'open(\".env\")'",
        "ls; if true"
    ]));
}

#[test]
fn allows() {
    snapshot!(explain(&["cd missing; wc -l *.md", "{ date; } > out/log", "# nothing"]));
}

#[test]
fn files() {
    snapshot!(
        Project::new()
            .session(&[&["explain", "--read", "links/key"], &["explain", "--edit", "src/../new.rs"]])
    );
}

#[test]
fn json() {
    snapshot!(Project::new().run(&["explain", "--json", "cd src && cat ../links/key"]).pretty());
}

#[test]
fn hidden_characters() {
    let ran = Project::new().run(&["explain", "echo '\x1b[2J\r\u{9b}'; cat 'secret/\u{202E}txt.\x07\n'"]);
    assert!(ran.out.chars().all(|c| c == '\n' || c.is_ascii_graphic() || c == ' '), "{ran}");
    snapshot!(ran);
}

#[test]
fn long_commands() {
    let padding = "README.md ".repeat(30);
    let command = format!("cat <<EOF\n{}EOF\ncat {padding}.env {padding}", "a line\n".repeat(1_000));
    snapshot!(Project::new().run(&["explain", &command]));
}

#[test]
fn many_findings_are_counted_instead_of_drawn() {
    let command: String = (0..100).map(|index| format!("cat secret/{index}; ")).collect();
    let out = Project::new().run(&["explain", &command]).out;
    assert!(
        out.contains("note: and 92 more\n") && out.ends_with("and 60 more (--json lists all)\n"),
        "{out}"
    );
}

#[test]
fn colour_is_for_a_terminal_that_wants_it() {
    let project = Project::new();
    let is_coloured = |variables: &[&str]| {
        let mut command = project.command(&["explain", "cat .env"]);
        project.finish(command.envs(variables.iter().map(|name| (name, "1"))), b"").out.contains('\x1b')
    };
    assert!(!is_coloured(&[]));
    assert!(is_coloured(&["CLICOLOR_FORCE"]));
    assert!(!is_coloured(&["CLICOLOR_FORCE", "NO_COLOR"]));
}
