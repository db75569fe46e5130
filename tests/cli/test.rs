use crate::project::Project;

const POLICY: &str = r#"default = "allow"

[[rule]]
action = "deny"
read = ["secret/"]

[[test]]
command = "cat key.txt"
workdir = "secret"
expect = "deny"

[[test]]
read = "links/key"
expect = "allow"

[[test]]
edit = "secret/key.txt"
expect = "deny"
"#;

fn project() -> Project {
    let project = Project::without_policy();
    project.workspace.write("/ws/shellscope.toml", POLICY);
    project
}

#[test]
fn a_failure_is_explained() {
    snapshot!(project().session(&[&["test"]]));
}

#[test]
fn results_as_json() {
    let ran = project().run(&["test", "--json"]);
    assert_eq!(ran.status, 1);
    snapshot!(ran.pretty());
}

#[test]
fn tests_start_in_the_workspace_wherever_the_program_does() {
    let project = project();
    let from_below =
        project.finish(project.command(&["test"]).current_dir(project.workspace.path("/ws/src")), b"");
    assert_eq!(from_below, project.run(&["test"]));
}

#[test]
fn a_policy_without_tests_says_so() {
    snapshot!(Project::new().session(&[&["test"]]));
}
