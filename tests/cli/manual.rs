use crate::project::Project;

#[test]
fn help() {
    snapshot!(Project::new().session(&[&["-h"], &["check", "--help"], &["replay", "--help"]]));
}

#[test]
fn completions_know_the_options_of_subcommands() {
    let project = Project::new();
    for shell in ["bash", "zsh", "fish"] {
        assert!(project.run(&["completions", shell]).out.contains("against"), "{shell}");
    }
}

#[test]
fn each_subcommand_has_a_man_page() {
    let project = Project::new();
    assert!(project.run(&["man"]).out.contains(r"shellscope\-replay(1)"));
    assert_eq!(project.run(&["man", "--into", "out/man1"]).status, 0);
    let page = std::fs::read_to_string(project.workspace.path("/ws/out/man1/shellscope-replay.1")).unwrap();
    assert!(page.contains(r"\-\-against"));
}
