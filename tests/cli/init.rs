use crate::project::Project;

#[test]
fn a_new_policy_is_sound_and_never_overwritten() {
    let project = Project::without_policy();
    snapshot!(project.session(&[
        &["init"],
        &["lint"],
        &["test"],
        &["init"],
        &["init", "--user"],
        &["lint"],
        &["init", "--workspace", "/ws/absent"],
    ]));
}

#[test]
fn the_starter_protects_credentials_and_leaves_everyday_work_alone() {
    let cases = [
        ("deny", "cat .env"),
        ("deny", "cat src/../.env.production"),
        ("deny", "cd ~/.ssh && cat id_ed25519"),
        ("deny", "cat ~/.aws/credentials"),
        ("deny", "grep token < $HOME/.npmrc"),
        ("ask", "echo 'default = \"allow\"' > shellscope.toml"),
        ("ask", "sed -i /hooks/d ~/.claude/settings.json"),
        ("allow", "cat .env.example .env.local.sample ~/.ssh/id_ed25519.pub"),
        ("allow", "source .env/bin/activate"),
        ("allow", "cat shellscope.toml .claude/settings.json"),
        ("allow", "git add -A && git commit -m 'Ignore .env' && git push"),
        ("allow", "rm -rf out && cargo test 2>&1 | tail; rg needle; sed -i s/a/b/ src/*.rs"),
    ];
    let project = Project::without_policy();
    for setup in [&["--version"][..], &["init"], &["init", "--user"]] {
        assert_eq!(project.run(setup).status, 0);
        for (decision, command) in cases {
            let ran = project.run(&["check", command]);
            assert!(ran.out.starts_with(decision), "{command} after {setup:?}: {ran}");
        }
    }
}
