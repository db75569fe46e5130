//! One policy in each format, saved in the ways that people save files.

use crate::project::Project;

const NATIVE: &str = r#"default = "allow"
[[rule]]
action = "ask"
bash = ["git push *"]
[[rule]]
action = "deny"
paths = ["secret/clé.txt", "~/.ssh/"]
"#;
const OPENCODE_V1: &str = r#"{"permission": {
"*": "allow",
"bash": {"git push *": "ask"},
"read": {"secret/clé.txt": "deny", "~/.ssh/*": "deny"}
}}
"#;
const OPENCODE_V2: &str = r#"{"permissions": [
{"action": "*", "resource": "*", "effect": "allow"},
{"action": "shell", "resource": "git push *", "effect": "ask"},
{"action": "read", "resource": "secret/clé.txt", "effect": "deny"},
{"action": "read", "resource": "~/.ssh/*", "effect": "deny"}
]}
"#;
const CLAUDE: &str = r#"{"permissions": {
"deny": ["Read(/secret/clé.txt)", "Read(~/.ssh/**)"],
"ask": ["Bash(git push:*)"],
"allow": ["Bash", "Read"]
}}
"#;
const POLICIES: [(&str, &str); 4] = [
    ("/ws/règles.toml", NATIVE),
    ("/ws/opencode.json", OPENCODE_V1),
    ("/ws/opencode.jsonc", OPENCODE_V2),
    ("/ws/.claude/settings.json", CLAUDE),
];

const REQUESTS: &str = r#"{"command": "cd secret && cat clé.txt"}
{"read": "links/hidden/clé.txt"}
{"command": "cat ~/.ssh/id_ed25519"}
{"command": "git push"}
{"command": "cat public/clé.txt"}
{"read": "secret/key.txt"}
"#;
const DECISIONS: [&str; 6] = ["deny", "deny", "deny", "ask", "allow", "allow"];

#[test]
fn the_verdicts_do_not_depend_on_how_a_file_is_saved() {
    let project = Project::without_policy();
    for (file, text) in POLICIES {
        let comment = if text == NATIVE { " # é \"[\n" } else { " /* é */ // \"{\n" };
        let variants = [
            text.to_owned(),
            format!("\u{FEFF}{}", text.replace('\n', "\r\n")),
            format!("\n\n{}", text.replace('\n', " \n\n\t")),
            format!("{comment}{}", text.replace('\n', comment)),
            text.replace("\"]", "\",]").replace("\"}", "\",}"),
            text.replace(r#" "deny""#, r#" "DENY""#).replace(r#" "ask""#, r#" "Ask""#),
            text.replace('é', "e\u{301}"),
            text.replace('é', r"\u00e9").trim_end().to_owned(),
        ];
        for variant in variants {
            project.workspace.write(file, &variant);
            let ran = project.feed(&["check", "--batch", "--policy", file], REQUESTS);
            let decisions: Vec<_> = ran.json_lines().iter().map(|reply| reply["decision"].clone()).collect();
            assert_eq!(decisions, DECISIONS, "{variant}\n{ran}");
        }
    }
}

#[test]
fn a_key_or_tool_in_other_letter_case_is_named() {
    let project = Project::without_policy();
    for (file, text) in POLICIES {
        for word in ["bash", "shell", "Read", "permission"].into_iter().filter(|it| text.contains(it)) {
            project.workspace.write(file, &text.replace(word, &word.to_uppercase()));
            let ran = project.run(&["check", "--policy", file, "ls"]);
            assert!(ran.status == 2 && ran.err.contains(&format!("did you mean `{word}")), "{file}: {ran}");
        }
    }
}

#[test]
fn a_pasted_no_break_space_is_named() {
    let project = Project::without_policy();
    for (file, text) in POLICIES {
        project.workspace.write(file, &text.replace("git push", "git\u{A0}push"));
        let ran = project.run(&["check", "--policy", file, "ls"]);
        assert!(ran.status == 2 && ran.err.contains("U+00A0"), "{file}: {ran}");
    }
}

#[test]
fn claude_codes_denies_hold_in_any_letter_case() {
    let project = Project::without_policy();
    project.workspace.write("/ws/settings.json", &CLAUDE.replace("secret/clé", "Secret/CLÉ"));
    assert_eq!(project.run(&["check", "--policy", "settings.json", "--read", "secret/clé.txt"]).status, 1);
}

#[test]
fn external_directory_holds_outside_the_workspace_only() {
    let project = Project::without_policy();
    let text = r#"{"permission": {"*": "allow", "external_directory": {"*": "deny", "~/open/*": "allow"}}}"#;
    project.workspace.write("/ws/opencode.json", text);
    let status = |command| project.run(&["check", "--policy", "opencode.json", command]).status;
    assert_eq!(["cat README.md", "cat ~/open/a", "cat ~/notes.txt"].map(status), [0, 0, 1]);
}
