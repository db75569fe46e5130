use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};

use serde_json::json;

use crate::machine::{HOSTS, Machine, PROGRAM};

const CLAUDE: &str = "home/.claude/settings.json";
const KIMI: &str = "home/.kimi-code/config.toml";
const FILES: [[&str; 2]; 11] = [
    [CLAUDE, "ws/.claude/settings.json"],
    ["home/.codex/hooks.json", "ws/.codex/hooks.json"],
    ["home/.gemini/settings.json", "ws/.gemini/settings.json"],
    ["home/.copilot/hooks/shellscope.json", "ws/.github/hooks/shellscope.json"],
    ["home/.config/opencode/plugins/shellscope.js", "ws/.opencode/plugins/shellscope.js"],
    ["home/.cursor/hooks.json", "ws/.cursor/hooks.json"],
    ["home/.qwen/settings.json", "ws/.qwen/settings.json"],
    [KIMI, ""],
    ["home/.factory/settings.json", "ws/.factory/settings.json"],
    ["home/.pi/agent/extensions/shellscope.js", "ws/.pi/extensions/shellscope.js"],
    ["home/.config/kilo/plugins/shellscope.js", "ws/.kilo/plugins/shellscope.js"],
];

const SETTINGS: &str = r#"{
    "model": "é",
    "hooks": {
        "PreToolUse": [
            { "matcher": "Bash", "hooks": [{ "type": "command", "command": "other hook claude" }] }
        ]
    },
    "count": 1.50
}
"#;

#[test]
fn every_host_installs_once_and_uninstalls() {
    for (host, files) in HOSTS.into_iter().zip(FILES) {
        for (file, scope) in files.into_iter().filter(|file| !file.is_empty()).zip([None, Some("--project")])
        {
            let machine = Machine::new();
            let run = |verb| machine.run(&[&[verb, host], scope.as_slice()].concat());
            assert!(run("uninstall").out.contains("is not installed") && !machine.path(file).exists());
            assert!(run("install").out.contains("is now installed"));
            let installed = machine.read(file);
            assert!(installed.contains(PROGRAM), "{installed}");
            assert!(run("install").out.contains("is already installed"));
            assert_eq!(machine.read(file), installed);
            assert!(run("uninstall").out.contains("is now removed"));
            let left = fs::read_to_string(machine.path(file)).ok();
            let is_ours = file.contains("shellscope") || host == "cursor";
            let empty = if file == KIMI { "" } else { "{}\n" };
            assert_eq!(left.as_deref(), (!is_ours).then_some(empty), "{file}");
        }
    }
}

#[test]
fn entries_have_the_shape_and_time_unit_of_their_host() {
    let machine = Machine::new();
    let entry = |index: usize, pointer| {
        let ran = machine.run(&["install", HOSTS[index]]);
        assert_eq!(ran.out.contains("/hooks.\n"), HOSTS[index] == "codex");
        machine.json(FILES[index][0]).pointer(pointer).unwrap().clone()
    };
    let command = |host| shell_words::join([PROGRAM, "hook", host]);
    let claude =
        json!({"type": "command", "command": command("claude"), "timeout": 30, "onFailure": "block"});
    assert_eq!(entry(0, "/hooks/PreToolUse/0/hooks/0"), claude);
    assert_eq!(entry(1, "/hooks/PreToolUse/0/matcher"), "Bash|apply_patch|view_image");
    assert_eq!(entry(2, "/hooks/BeforeTool/0/hooks/0/timeout"), 30_000);
    let copilot = json!({"type": "command", "bash": command("copilot"), "timeoutSec": 30});
    assert_eq!(entry(3, ""), json!({"version": 1, "hooks": {"preToolUse": [copilot]}}));
    let cursor = json!({"type": "command", "command": command("cursor"), "timeout": 30, "failClosed": true});
    assert_eq!(entry(5, ""), json!({"version": 1, "hooks": {"preToolUse": [cursor]}}));
}

#[test]
fn the_rest_of_a_file_stays_byte_for_byte() {
    let variants = [
        SETTINGS.to_owned(),
        SETTINGS.replace('\n', "\r\n"),
        SETTINGS.replace("    ", "\t"),
        SETTINGS.trim_end().to_owned(),
        format!("\u{FEFF}{SETTINGS}"),
        format!("// mine\n{}", SETTINGS.replace("1.50", "1.50, /* why */")),
    ];
    for (host, file) in [("claude", CLAUDE), ("gemini", FILES[2][0])] {
        for text in &variants {
            let machine = Machine::new();
            machine.write(file, text);
            assert_eq!(machine.run(&["install", host]).status, 0);
            let installed = machine.read(file);
            assert!(installed.contains(PROGRAM) && installed.starts_with(text.lines().next().unwrap()));
            assert!(!text.contains('\r') || !installed.replace("\r\n", "").contains('\n'), "{installed:?}");
            machine.run(&["uninstall", host]);
            assert_eq!(&machine.read(file), text);
        }
    }
}

#[test]
fn comments_that_the_host_would_not_read_bring_a_warning() {
    let machine = Machine::new();
    machine.write(CLAUDE, "{ // mine\n}");
    assert!(machine.run(&["install", "claude"]).err.contains("comments"));
}

#[test]
fn a_linked_file_keeps_its_link_and_its_mode() {
    let machine = Machine::new();
    machine.write("home/dotfiles/claude.json", "{}");
    fs::set_permissions(machine.path("home/dotfiles/claude.json"), Permissions::from_mode(0o660)).unwrap();
    fs::create_dir(machine.path("home/.claude")).unwrap();
    symlink("../dotfiles/claude.json", machine.path(CLAUDE)).unwrap();
    machine.run(&["install", "claude"]);
    assert!(machine.path(CLAUDE).is_symlink() && machine.read(CLAUDE).contains(PROGRAM));
    assert_eq!(fs::metadata(machine.path(CLAUDE)).unwrap().permissions().mode() & 0o777, 0o660);
    assert_eq!(fs::read_dir(machine.path("home/dotfiles")).unwrap().count(), 1);
}

#[test]
fn a_file_without_a_sure_place_for_the_hook_is_refused() {
    let machine = Machine::new();
    let cases = [
        ("{\n\"a\": 1\n\"b\": 2}", "not valid JSON"),
        ("[]", "not a JSON object"),
        (r#"{"hooks": []}"#, "`hooks` is not an object"),
        (r#"{"hooks": {}, "hooks": {}}"#, "more than once"),
        (r#"{"hooks": {"PreToolUse": {}}}"#, "`PreToolUse` is not a list"),
        (&"[".repeat(100_000), "not valid JSON"),
    ];
    for (text, cause) in cases {
        machine.write(CLAUDE, text);
        machine.run(&["install", "claude"]).assert_fails(cause);
        machine.run(&["uninstall", "claude"]).assert_fails("settings.json");
        assert_eq!(machine.read(CLAUDE), text);
    }
}

#[test]
fn a_plugin_of_the_same_name_is_left_alone() {
    let machine = Machine::new();
    machine.write(FILES[4][0], "// mine");
    machine.run(&["install", "opencode"]).assert_fails("did not write this file");
    machine.run(&["uninstall", "opencode"]);
    assert_eq!(machine.read(FILES[4][0]), "// mine");
}

#[test]
fn a_dry_run_changes_nothing() {
    let machine = Machine::new();
    assert!(machine.run(&["install", "claude", "--dry-run"]).out.contains("/bin/shellscope hook claude"));
    assert!(!machine.path("home/.claude").exists());
    machine.run(&["install", "copilot"]);
    assert!(machine.run(&["uninstall", "copilot", "--dry-run"]).out.starts_with("Would remove"));
    assert!(machine.path(FILES[3][0]).exists());
}

#[test]
fn installing_again_mends_the_path_and_matcher_and_keeps_added_options() {
    let machine = Machine::new();
    let old =
        json!({"type": "command", "command": "/old/shellscope hook claude --policy \"$P\"", "timeout": 9});
    machine
        .write(CLAUDE, json!({"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [old]}]}}).to_string());
    machine.run(&["install", "claude"]);
    let groups = &machine.json(CLAUDE)["hooks"]["PreToolUse"];
    let command = format!("{} hook claude --policy \"$P\"", shell_words::quote(PROGRAM));
    assert_eq!(groups[0]["hooks"], json!([{"type": "command", "command": command, "timeout": 9}]));
    assert!(groups[0]["matcher"].as_str().unwrap().contains("|Read|") && groups[1].is_null());
}

#[test]
fn a_program_path_with_spaces_and_quotes_works() {
    let machine = Machine::new();
    let directory = machine.path("my \"tools\" it's \\ $x");
    fs::create_dir(&directory).unwrap();
    symlink(PROGRAM, directory.join("shellscope")).unwrap();
    for host in HOSTS {
        machine.feed(machine.command(PROGRAM).args(["install", host]).env("PATH", &directory), "");
    }
    assert!(machine.read(CLAUDE).contains("tools"));
    machine.trust_codex_hook();
    let ran = machine.run(&["doctor"]);
    assert_eq!((ran.status, ran.out.matches("denied the test call").count()), (0, HOSTS.len()), "{ran:?}");
}

#[test]
fn a_host_may_keep_its_settings_elsewhere() {
    let machine = Machine::new();
    let mut install = machine.command(PROGRAM);
    machine.feed(install.args(["install", "claude"]).env("CLAUDE_CONFIG_DIR", machine.path("elsewhere")), "");
    assert!(machine.path("elsewhere/settings.json").exists());
    machine.feed(machine.command(PROGRAM).args(["install", "codex"]).env_clear(), "").assert_fails("HOME");
}

#[test]
fn the_rest_of_a_toml_file_stays_byte_for_byte() {
    let plain = "# Mine\nmodel = 'é'  # why\n\n[[hooks]]\nevent = 'Stop'\ncommand = 'say'\n\n[models.m]\nsize = 1_000\n";
    let inline = "hooks = [{ event = 'Stop', command = 'say' }]\n";
    for text in [plain, &plain.replace('\n', "\r\n"), &format!("\u{FEFF}{plain}"), inline, "a = 1\n# Last\n"]
    {
        let machine = Machine::new();
        machine.write(KIMI, text);
        machine.run(&["install", "kimi"]);
        assert_eq!(machine.run(&["doctor"]).status, 0, "{}", machine.read(KIMI));
        machine.run(&["uninstall", "kimi"]);
        assert_eq!(machine.read(KIMI), text);
    }
    let machine = Machine::new();
    for (text, cause) in
        [("a = 1\nb =", "config.toml:2: not valid TOML"), ("[hooks]", "`hooks` is not a list")]
    {
        machine.write(KIMI, text);
        machine.run(&["install", "kimi"]).assert_fails(cause);
    }
}

#[test]
fn a_hook_that_shares_a_narrow_matcher_gets_a_group_of_its_own() {
    let machine = Machine::new();
    let hooks = json!([{"command": "other"}, {"command": "shellscope hook claude --policy p"}]);
    machine
        .write(CLAUDE, json!({"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": hooks}]}}).to_string());
    machine.run(&["install", "claude"]);
    let groups = &machine.json(CLAUDE)["hooks"]["PreToolUse"];
    assert_eq!(groups[0], json!({"matcher": "Bash", "hooks": [{"command": "other"}]}));
    assert!(groups[1]["hooks"][0]["command"].as_str().unwrap().ends_with(" hook claude --policy p"));
}

#[test]
fn droids_hook_goes_into_the_file_that_it_reads() {
    const RIVAL: &str = "home/.factory/hooks.json";
    let machine = Machine::new();
    machine.run(&["install", "droid"]);
    machine.write(RIVAL, r#"{"PreToolUse": []}"#);
    assert_eq!(machine.run(&["doctor"]).status, 1);
    machine.run(&["install", "droid"]);
    assert!(machine.json(RIVAL)["PreToolUse"][0]["hooks"].is_array() && machine.run(&["doctor"]).status == 0);
    machine.run(&["uninstall", "droid"]);
    assert_eq!([machine.json(RIVAL), machine.json("home/.factory/settings.json")], [json!({}), json!({})]);
}
