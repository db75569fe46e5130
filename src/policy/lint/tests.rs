use serde_json::json;

use super::lint;
use crate::policy::load::tests::Machine;
use crate::policy::load::{HostRules, STARTER};

/// Each problem as `kind: fix`.
fn problems(machine: &Machine, named: &[&str], host: Option<HostRules>) -> Vec<String> {
    let problems = lint(&machine.read(named, host).unwrap(), &machine.context());
    problems.iter().map(|it| format!("{}: {}", it.kind.name(), it.fix).replace(machine.root(), "")).collect()
}

/// Expects one problem that starts as given, or none for an empty expectation.
#[track_caller]
fn check(file: &str, text: &str, expected: &str) {
    let found = problems(&Machine::with(&[(file, text), ("ws/docs/a", "")]), &[file], None);
    assert_eq!(found.len(), usize::from(!expected.is_empty()), "{text}\ngave {found:?}");
    assert!(found.iter().all(|found| found.starts_with(expected)), "{text}\ngave {found:?}");
}

/// Rules are written `action key pattern`.
#[track_caller]
fn native(rules: &[&str], expected: &str) {
    let table = |rule: &&str| {
        let [action, key, pattern] = rule.splitn(3, ' ').collect::<Vec<_>>()[..] else { panic!("{rule}") };
        format!("[[rule]]\naction = '{action}'\n{key} = [{pattern:?}]\n")
    };
    check("ws/p.toml", &rules.iter().map(table).collect::<String>(), expected);
}

#[track_caller]
fn opencode(block: &str, expected: &str) {
    check("ws/opencode.json", &format!(r#"{{"permission": {{{block}}}}}"#), expected);
}

#[track_caller]
fn claude(permissions: serde_json::Value, expected: &str) {
    check("ws/.claude/settings.json", &json!({"permissions": permissions}).to_string(), expected);
}

#[test]
fn the_starter_is_sound() {
    check("ws/shellscope.toml", STARTER, "");
    assert_eq!(problems(&Machine::with(&[("ws/shellscope.toml", STARTER)]), &[], None), [""; 0]);
}

#[test]
fn a_rule_is_shadowed_by_a_later_one_that_covers_it() {
    let covered = [
        ("bash git push *", "bash git *"),
        ("bash git", "bash git *"),
        ("bash rm -r? *", "bash rm -r? *"),
        ("bash_regex ^rm", "bash *"),
        ("paths .env.example", "paths .env*"),
        ("paths secret/a.txt", "paths secret/"),
        ("paths secret/", "paths secret"),
        ("read ./a/b/*.rs", "paths ./a/**"),
        ("read ~/.ssh/", "read /"),
        ("read *.pem", "read *"),
    ];
    for (first, second) in covered {
        native(&[&format!("deny {first}"), &format!("ask {second}")], "shadowed: the last match wins");
        native(&[&format!("deny {first}"), &format!("deny {second}")], "");
    }
    let not_covered = [
        ("bash git *", "bash git push *"),
        ("bash git*", "bash git *"),
        ("bash rm *", "bash rm ?"),
        ("paths .env*", "paths .env.example"),
        ("paths .env", "paths ./.env"),
        ("paths .env", "paths ./"),
        ("paths secret", "paths secret/"),
        ("paths secret/", "read secret/"),
        ("paths ./a/**/b", "paths ./a/*/b"),
        ("paths ./a", "paths ws/"),
    ];
    for (first, second) in not_covered {
        native(&[&format!("deny {first}"), &format!("ask {second}")], "");
    }
    native(&["deny bash rm -r *", "ask bash rm *", "deny bash rm -*"], "");
}

#[test]
fn the_hosts_orders_shadow_too() {
    opencode(r#""bash": {"rm *": "deny", "*": "allow"}"#, "shadowed: the last match wins");
    opencode(r#""bash": {"rm *": "deny"}, "*": "allow""#, "shadowed");
    opencode(r#""bash": {"rm *": "deny", "rm *": "ask"}"#, "shadowed: the later value replaces");
    opencode(r#""read": {"$ROOT/ws/a/*": "deny", "a*": "allow"}"#, "shadowed");
    opencode(r#""external_directory": {"~/a/*": "allow", "*": "ask"}"#, "shadowed");
    opencode(r#""external_directory": {"*": "ask", "~/a/*": "allow"}"#, "");
    opencode(r#""*": "ask", "bash": "allow", "read": "allow", "edit": "allow""#, "");
    check("ws/p.json", r#"{"permission": "ask", "agent": {"build": {"permission": "allow"}}}"#, "");
    claude(json!({"deny": ["Bash(git:*)"], "allow": ["Bash(git status)"]}), "shadowed: deny beats ask");
    claude(json!({"deny": ["Read(.env*)"], "allow": ["Read(.env.example)"]}), "shadowed");
    claude(json!({"deny": ["Bash(git push:*)"], "allow": ["Bash(git:*)"]}), "");
}

#[test]
fn a_merge_of_sound_configs_can_shadow() {
    let merged = |global: &str, project: &str| {
        let [global, project] = [global, project].map(|it| format!(r#"{{"permission": {{"bash": {it}}}}}"#));
        let files = [("home/.config/opencode/opencode.json", &*global), ("ws/opencode.json", &*project)];
        problems(&Machine::with(&files), &[], Some(HostRules::OpenCode { agent: None, v2: false })).concat()
    };
    let global = r#"{"rm *": "ask"}"#;
    assert!(merged(global, r#"{"*": "allow", "rm *": "deny"}"#).starts_with("shadowed: OpenCode V1 merges"));
    assert!(merged(global, r#"{"*": "allow"}"#).starts_with("shadowed: OpenCode V1 merges"));
    assert!(merged(global, r#""allow""#).starts_with("shadowed: the later value replaces"));
    assert_eq!(merged(r#"{"*": "ask", "rm *": "ask"}"#, r#"{"*": "allow", "rm *": "deny"}"#), "");
}

#[test]
fn a_pattern_for_several_commands_never_matches() {
    for pattern in ["bash curl * | sh", "bash cd * && rm *", "bash a; b", r"bash_regex curl.*\|\s*sh"] {
        native(&[&format!("deny {pattern}")], "never-matches: write a rule for each command");
    }
    for pattern in
        ["bash rg 'a|b' *", r"bash find * \;", "bash * >| *", "bash echo $(a | b)", "bash_regex ^(a|b)[^|]"]
    {
        native(&[&format!("deny {pattern}")], "");
    }
}

#[test]
fn a_path_in_the_wrong_notation_never_matches() {
    opencode(r#""read": {"$ROOT/ws/docs/*": "allow"}"#, "never-matches: write `docs/*`");
    opencode(r#""read": {"$ROOT/ws/docs/*": "deny", "$ROOT/wsx/*": "allow"}"#, "");
    opencode(r#""read": {"./.env": "deny"}"#, "never-matches: write `.env`");
    opencode(r#""read": {"./{env:HOME}": "deny"}"#, "");
    opencode(r#""edit": {"docs/": "deny"}"#, "never-matches: write `docs/*`");
    opencode(r#""write": "deny""#, "never-matches: write `edit`");
    claude(json!({"deny": ["Read(/etc/shadow)"]}), "never-matches: write `Read(//etc/shadow)`");
    claude(json!({"deny": ["Read(//etc/shadow)", "Edit(/docs/**)", "Edit(/dist/**)", "Write"]}), "");
    claude(json!({"deny": ["Write(docs/**)"]}), "never-matches: write `Edit(docs/**)`");
    native(&["deny paths /docs/"], "never-matches: write `./docs/`");
    native(&["deny paths *.{pem,key}"], "never-matches: write a pattern for each");
}

#[test]
fn a_slip_in_a_hosts_own_file_is_reported() {
    let text = json!({"permissions": {"deny": ["Bash( rm *)", "bash(rm *)"]}}).to_string();
    let found =
        problems(&Machine::with(&[("ws/.claude/settings.json", &text)]), &[], Some(HostRules::Claude));
    assert_eq!(found, ["never-matches: remove the space", "never-matches: did you mean `Bash`?"]);
}

#[test]
fn an_allow_can_be_too_broad() {
    for pattern in ["bash *", "python *", "python3.12 -c *", "/bin/sh *", "node*", "* --version"] {
        native(&[&format!("allow bash {pattern}")], "too-broad");
        native(&[&format!("ask bash {pattern}")], "");
    }
    for pattern in ["*", "git *", "git status*", "python -m pytest *", "python", "./scripts/*", "env *"] {
        native(&[&format!("allow bash {pattern}")], "");
    }
    native(&["allow bash git*"], "too-broad: write `git *`");
    claude(json!({"allow": ["Bash(sudo:*)"]}), "too-broad: name the command");
}

#[test]
fn a_bash_rule_guards_a_path_from_one_program() {
    native(&["deny bash cat secret/*"], r#"one-program: `read = ["secret/*"]`"#);
    opencode(r#""bash": {"grep * .env": "ask"}"#, r#"one-program: `"read": {".env": "ask"}`"#);
    claude(json!({"deny": ["Bash(head /etc/shadow:*)"]}), "one-program: `Read(//etc/shadow)`");
    native(&["deny bash cat secret/*", "deny read secret/"], "");
    native(&["deny bash cat *", "ask bash tail -f *", "deny bash rm -rf /", "deny bash grep token *"], "");
}

#[test]
fn a_slip_in_claudes_notation_never_matches() {
    let cases = [
        ("Bash(rm :*)", "write `Bash(rm *)`"),
        ("Bash(dd if=:*)", "write `Bash(dd if=*)`"),
        ("Bash(./scripts/:*)", "write `Bash(./scripts/*)`"),
        ("Bash(git:* push)", "write `Bash(git * push)`"),
        ("Bash(command:rm *)", "write `Bash(rm *)`"),
        ("Read(path:.env)", "write `Read(.env)`"),
        ("Read($HOME/.aws/**)", "write `~` for home"),
        ("Delete(x)", "write `Edit(x)`"),
    ];
    for (rule, fix) in cases {
        claude(json!({"deny": [rule]}), &format!("never-matches: {fix}"));
    }
    let sound =
        ["Bash(rm -rf /:*)", "Bash(command:*)", "Bash(npm run db:* -y)", "Read(a:b)", "Agent(Explore)"];
    claude(json!({"deny": sound}), "");
    opencode(r#""bash": {"rm:*": "deny"}"#, "never-matches: write `rm *`");
    native(&["deny bash sql:*", "deny bash npm run db:*"], "");
}

#[test]
fn a_bare_name_misses_the_calls_with_arguments() {
    opencode(r#""bash": {"yarn": "deny"}"#, "never-matches: write `yarn *`");
    opencode(r#""bash": {"yarn": "allow"}"#, "never-matches: write `yarn *`");
    opencode(r#""bash": {"git push": "ask"}"#, "never-matches: write `git push *`");
    claude(json!({"deny": ["Bash(sudo)"]}), "never-matches: write `Bash(sudo *)`");
    opencode(r#""bash": {"yarn": "deny", "yarn *": "deny", "env": "deny", "set": "deny"}"#, "");
    opencode(r#""bash": {"pwd": "allow", "git status": "allow", "rm -rf /": "deny", "reboot": "deny"}"#, "");
    claude(json!({"allow": ["Bash(yarn)"]}), "");
}

#[test]
fn a_wildcard_in_a_path_also_covers_further_operands() {
    for pattern in ["rm -rf /tmp/*", "rm build/*", "chmod +x scripts/*", "mv /tmp/*"] {
        native(&[&format!("allow bash {pattern}")], "too-broad: keep");
    }
    native(&["allow bash ls src/*", "allow bash rm -rf /tmp/x", "ask bash rm -rf /var/*"], "");
}

#[test]
fn only_options_that_take_code_run_any() {
    native(&["allow bash php -m *", "allow bash node -c *", "allow bash bash -n *"], "");
    native(&["allow bash php -r *"], "too-broad");
    native(&["allow bash python3 -m *"], "too-broad");
}

#[test]
fn one_fault_is_reported_once() {
    let rules: String = (0..66).map(|number| format!("\"tool{number} *\": \"deny\",\n")).collect();
    let text = format!(r#"{{"permission": {{"bash": {{{rules} "*": "allow"}}}}}}"#);
    let machine = Machine::with(&[("ws/opencode.json", &text)]);
    let found = lint(&machine.read(&["ws/opencode.json"], None).unwrap(), &machine.context());
    let messages: Vec<_> = found.iter().map(super::Problem::message).collect();
    assert_eq!(messages, ["deny `tool0 *` is overridden by allow `*`; likewise 65 more, on lines 2-66"]);
}

#[test]
fn a_rule_that_the_file_has_is_not_advised() {
    claude(json!({"deny": ["Write(docs/**)", "Edit(docs/**)"]}), "never-matches: remove it");
    claude(json!({"deny": ["Bash(rm :*)", "Bash(rm:*)"]}), "never-matches: remove it");
    native(&["allow bash git*", "allow bash git *"], "too-broad: remove it");
}
