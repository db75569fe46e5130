use super::{Machine, assert_errors, rules};
use crate::policy::load::HostRules;

const V1: HostRules = HostRules::OpenCode { agent: None, v2: false };
const V2: HostRules = HostRules::OpenCode { agent: None, v2: true };

#[test]
fn a_block_keeps_its_written_order() {
    let text = r#"{"permission": {"*": "ask", "webfetch": "deny", "bash": {"b": "deny", "a": "allow"}, "*ad": "allow"}}"#;
    assert_eq!(rules("opencode.json", text), ["ask bre *", "deny b b", "allow b a", "allow r *"]);
}

#[test]
fn a_list_has_shell_for_bash() {
    let text = r#"{"permissions": [
        {"action": "*", "resource": "*", "effect": "ask"},
        {"action": "sh*", "resource": "rm *", "effect": "deny"},
        {"action": "bash", "resource": "ignored", "effect": "allow"},
        {"action": "edit", "resource": "a", "effect": "allow"}]}"#;
    assert_eq!(rules("opencode.json", text), ["ask bre *", "deny b rm *", "allow e a"]);
}

#[test]
fn external_directory_is_a_layer_that_only_tightens() {
    let text = r#"{"permission": {"*": "ask", "external_directory": {"*": "deny", "~/x/*": "allow"}}}"#;
    let layers = crate::Policy::parse(text, "opencode.json").unwrap().layers;
    assert_eq!(Vec::from_iter(layers.iter().map(|layer| layer.only_tightens)), [false, true]);
    assert_eq!(rules("opencode.json", text), ["ask bre *", "deny re external *", "allow re external ~/x/*"]);
}

/// The expected lists are what `opencode debug agent build` (1.19.5) and `opencode debug agents` (2.2.5)
/// print for these files, less the built-in defaults.
fn many_configs() -> Machine {
    let bash = |pattern: &str| format!(r#"{{"permission": {{"bash": {{"{pattern}": "deny"}}}}}}"#);
    let mut machine = Machine::with(&[
        (
            "home/.config/opencode/config.json",
            r#"{"tools": {"bash": false, "write": false}, "permission": {"read": {"a": "deny"}}}"#,
        ),
        (
            "home/.config/opencode/opencode.json",
            r#"{"permission": {"bash": {"rm *": "ask", "g": "deny"}, "edit": {"x": "deny"}, "external_directory": "deny"},
                "agent": {"build": {"permission": {"bash": {"ag *": "ask"}}}}}"#,
        ),
        (
            "home/.config/opencode/opencode.jsonc",
            "\u{FEFF}// c\r\n{\"permission\": {\"read\": {\"{env:P}/*\": \"{env:A}\", \"{file:pat.txt}\": \"ask\",},},}",
        ),
        ("home/.config/opencode/pat.txt", "from-file\n"),
        ("named.json", &bash("named")),
        ("opencode.json", &bash("above")),
        ("ws/opencode.json", r#"{"permission": {"bash": {"*": "allow", "rm *": "deny"}, "edit": "ask"}}"#),
        (
            "ws/sub/opencode.jsonc",
            r#"{"permission": {"bash": {"sub": "deny"}},
                "agent": {"build": {"tools": {"read": false}, "permission": {"bash": {"ag2": "deny", "ag *": "deny"}}}}}"#,
        ),
        ("ws/sub/.opencode/opencode.json", &bash("subdot")),
        ("ws/.opencode/opencode.json", &bash("wsdot")),
        (
            "home/.opencode/opencode.json",
            r#"{"permission": {"bash": {"homedot": "deny"}, "edit": {"~/y": "deny"}}}"#,
        ),
    ]);
    machine.start = "ws/sub";
    machine
        .set("P", "pp")
        .set("A", "deny")
        .set("OPENCODE_CONFIG", "$ROOT/named.json")
        .set("OPENCODE_CONFIG_CONTENT", r#"{"permission": {"bash": {"content": "ask"}}}"#)
        .set("OPENCODE_PERMISSION", r#"{"bash": {"last": "deny"}}"#)
}

const EXTERNAL: &str = "deny re external *, allow re external /home/.local/share/opencode/tool-output/*";

#[test]
fn v1_merges_its_configs() {
    let expected = "deny b rm *, deny b g, deny b named, allow b *, deny b sub, deny b subdot, deny b wsdot, \
        deny b homedot, ask b content, deny b last, deny e ~/y, deny r a, deny r pp/*, ask r from-file, \
        deny b ag *, deny b ag2, deny r *";
    assert_eq!(many_configs().host_rules(V1).join(", "), format!("{expected}, {EXTERNAL}"));
}

#[test]
fn v2_appends_its_configs() {
    let expected = "ask b rm *, deny b g, deny e x, deny r pp/*, ask r from-file, deny b named, deny b above, \
        allow b *, deny b rm *, ask e *, deny b sub, deny b wsdot, deny b subdot, ask b content, ask b ag *, \
        deny r *, deny b ag2, deny b ag *";
    assert_eq!(many_configs().host_rules(V2).join(", "), format!("{expected}, {EXTERNAL}"));
}

#[test]
fn only_the_agent_at_work_adds_its_rules() {
    let text = r#"{"default_agent": "docs", "permission": {"edit": "ask"},
        "agent": {"docs": {"permission": {"edit": "allow"}}},
        "agents": {"audit": {"permissions": [{"action": "shell", "resource": "*", "effect": "deny"}]}}}"#;
    let machine = Machine::with(&[("ws/opencode.json", text)]);
    assert_eq!(machine.host_rules(V1), ["ask e *", "allow e *"]);
    assert_eq!(
        machine.host_rules(HostRules::OpenCode { agent: Some("audit"), v2: true }),
        ["ask e *", "deny b *"]
    );
    assert_eq!(machine.set("OPENCODE_DISABLE_PROJECT_CONFIG", "1").host_rules(V1), [""; 0]);
}

#[test]
fn a_name_that_v1_ignores_counts_in_v2() {
    let text = r#"{"permission": {"write": {"*": "deny", "a": "allow"}, "Read": "deny"}}"#;
    let machine = Machine::with(&[("ws/opencode.json", text)]);
    assert_eq!(machine.host_rules(V1), [""; 0]);
    assert_eq!(machine.host_rules(V2), ["deny e *", "allow e a"]);
    assert_eq!(rules("opencode.json", &text.replace("Read", "task")), ["deny e *"]);
}

#[test]
fn a_variable_neither_moves_a_line_nor_shows_its_value() {
    let text = "{\"port\": {env:PORT}, \"key\": \"{file:absent}\",\n\"permission\": {\"read\": {\n\"{env:TOKEN}\": \"deny\"}}}";
    let machine = Machine::with(&[("ws/p.json", text), ("ws/bad.json", r#"{"permission": "{env:TOKEN}"}"#)]);
    let machine = machine.set("PORT", "\n\n4096\n\n").set("TOKEN", "hunter2");
    let rule = machine.read(&["ws/p.json"], None).unwrap().policy.layers.remove(0).rules.remove(0);
    assert_eq!((rule.line(), rule.pattern()), (3, "{env:TOKEN}"));
    assert_eq!(super::describe(&rule), "deny r hunter2");
    let error = machine.read(&["ws/bad.json"], None).unwrap_err().to_string();
    assert!(error.contains("unknown action `{env:TOKEN}`"), "{error}");
}

#[test]
fn an_error_names_its_line_and_cause() {
    assert_errors(
        "opencode.json",
        &[
            (
                "{\"permission\": {\"bash\": {\n\"a\": \"dney\"}}}",
                "2: unknown action `dney`; did you mean `deny`?",
            ),
            (r#"{"permission": {"bash": ["a"]}}"#, "1: expected an action, or patterns"),
            (r#"{"permission": null}"#, "1: expected an action, or permissions"),
            (r#"{"permission": {"Bash": "deny"}}"#, "1: unknown permission `Bash`; did you mean `bash`?"),
            (r#"{"permission": {"read": {"{env:A}": "deny"}}}"#, "1: the environment is not read"),
            (r#"{"permission": {"read": {"{file:absent}": "deny"}}}"#, "1: absent: cannot be read"),
            (r#"{"permissions": [{"action": "read", "effect": "deny"}]}"#, "1: `resource` is missing"),
            (r#"{"permissions": [{"action": "read", "resources": "a"}]}"#, "1: unknown key `resources`"),
        ],
    );
}

const AGENT: &str = "---\ndescription: Reviews: with care, é\ntools:\n  write: false\npermission:\n  # why\n  bash:\n    \
                     \"rm *\": allow\n\n    git push *: ask\nmode: subagent\n---\npermission: deny\n";

#[test]
fn an_agent_in_markdown_follows_the_configs() {
    let config = r#"{"permission": {"bash": {"rm *": "deny"}}}"#;
    for text in [AGENT.to_owned(), format!("\u{FEFF}{}", AGENT.replace('\n', "\r\n"))] {
        let machine =
            Machine::with(&[("ws/opencode.json", config), ("ws/.opencode/agents/team/review.md", &text)]);
        let host = HostRules::OpenCode { agent: Some("team/review"), v2: false };
        assert_eq!(machine.host_rules(host), ["deny b rm *", "deny e *", "allow b rm *", "ask b git push *"]);
        assert_eq!(machine.read(&[], Some(host)).unwrap().agent_rules.last().unwrap().line(), 10);
        assert_eq!(machine.host_rules(V1), ["deny b rm *"]);
    }
}

#[test]
fn an_agents_settings_may_be_missing_but_not_broken() {
    let read = |text| Machine::with(&[("home/.config/opencode/agent/build.md", text)]).read(&[], Some(V2));
    for text in ["", "permission: x", "---\n---", "---\npermission:\n---", "---\nmodel: x\n"] {
        assert!(read(text).unwrap().agent_rules.is_empty(), "{text}");
    }
    let list = "---\npermissions:\n- action: shell\n  resource: rm *\n  effect: deny\n---";
    assert_eq!(read(list).unwrap().agent_rules.len(), 1);
    let deep = format!("---\npermission: {}", "[".repeat(200) + &"]".repeat(200));
    for text in
        ["---\npermission: {bash: nope}\n---", "---\npermission: *x\n---", "---\ntools: }\n---", &deep]
    {
        assert_eq!(read(text).unwrap_err().line(), Some(2), "{text}");
    }
}

#[test]
fn kilo_has_its_own_names() {
    let bash = |pattern: &str| format!(r#"{{"permission": {{"bash": {{"{pattern}": "deny"}}}}}}"#);
    let machine = Machine::with(&[
        ("home/.config/opencode/opencode.json", &bash("other")),
        ("home/.config/kilo/kilo.jsonc", &bash("global")),
        ("ws/kilo.json", &bash("project")),
        ("ws/.kilo/agent/code.md", "---\npermission: {read: ask}\n---"),
    ])
    .set("KILO_CONFIG_CONTENT", &bash("inline"));
    let rules = machine.host_rules(HostRules::Kilo { agent: None });
    assert_eq!(rules, ["deny b global", "deny b project", "deny b inline", "ask r *"]);
}
