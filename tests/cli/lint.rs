use crate::project::Project;

const FAULTY: &str = r#"[[rule]]
action = "deny"
bash = ["git push *", "curl * | sh", "cat secret/*"]

[[rule]]
action = "allow"
bash = ["git *", "python *"]
"#;

fn faulty() -> Project {
    let project = Project::without_policy();
    project.workspace.write("/ws/shellscope.toml", &FAULTY.replace('\n', "\r\n"));
    project
}

#[test]
fn each_kind_is_drawn_on_its_line() {
    snapshot!(faulty().session(&[&["lint"]]));
}

#[test]
fn findings_as_json() {
    let ran = faulty().run(&["lint", "--json"]);
    assert_eq!(ran.status, 1);
    snapshot!(ran.pretty());
}

#[test]
fn the_hosts_rules_are_checked_as_merged() {
    let project = Project::without_policy();
    let write = |file, text| project.workspace.write(file, text);
    write("/home/dev/.config/opencode/opencode.json", r#"{"permission": {"bash": {"rm *": "ask"}}}"#);
    write("/ws/opencode.json", r#"{"permission": {"bash": {"*": "allow", "rm *": "deny"}}}"#);
    write("/ws/.claude/settings.json", r#"{"permissions": {"deny": ["Read(/etc/shadow)", "Write(é/**)"]}}"#);
    snapshot!(project.session(&[&["lint"], &["lint", "--policy", "opencode.json"]]));
}

#[test]
fn a_policys_text_cannot_drive_the_terminal() {
    let project = Project::without_policy();
    project
        .workspace
        .write("/ws/p.json", "{\"permission\": {\"bash\": {\"a\\u001b[2J\u{202E} | b\": \"deny\"}}}");
    let ran = project.run(&["lint", "--policy", "p.json"]);
    assert!(ran.out.contains(r"`a\u{1b}[2J\u{202e} | b`") && ran.out.is_ascii(), "{ran}");
}

#[test]
fn a_broken_policy_is_an_error() {
    let project = Project::without_policy();
    project.workspace.write("/ws/shellscope.toml", "[[rule]]\naction = 'deny'\npath = ['a']\n");
    snapshot!(project.session(&[&["lint"], &["test"], &["lint", "--policy", "absent.toml"]]));
}
