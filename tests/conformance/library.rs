//! The library's own options, and approvals.

use shellscope::Decision::{Allow, Ask, Deny};
use shellscope::{Approvals, Context, Decision, Policy, Reply, Request};

use crate::workspace::Workspace;

const RULES: &str = r#"{"permission": {
    "bash": {"*": "ask", "rm *": "deny", "git push *": "ask"},
    "read": {"*": "allow", "secret/*": "deny", "locked/*": "ask"}
}}"#;

fn policy() -> Policy {
    Policy::parse(RULES, "opencode.json").unwrap()
}

fn suggestions(command: &str) -> Vec<String> {
    let verdict = policy().check(Request::Command(command), &Context::new("/ws").unwrap());
    Approvals::suggest(&verdict).iter().map(ToString::to_string).collect()
}

#[test]
fn always_suggests_a_narrow_pattern() {
    assert_eq!(suggestions("git status -s && ls src"), ["git status *", "ls *"]);
    assert_eq!(suggestions("sudo git status"), ["sudo git status", "git status *"]);
    for exact in [
        "git",
        "git -C src status",
        "git push origin main",
        "python x.py",
        "npm run build",
        "X=1 ls",
        "tool *",
    ] {
        assert_eq!(suggestions(exact), [exact]);
    }
    assert_eq!(suggestions("python - <<'END'\nprint(1)\nEND"), [""; 0]);
    assert_eq!(suggestions("make; rm x"), [""; 0]);
}

#[test]
fn an_approval_lifts_an_ask_and_never_a_deny() {
    let workspace = Workspace::new();
    let (policy, context, mut approvals) = (policy(), crate::context(&workspace), Approvals::default());
    let check =
        |command, approvals: &Approvals| policy.check_with(Request::Command(command), &context, approvals);

    let asked = check("cat README.md", &approvals);
    assert_eq!([Reply::Once, Reply::Reject].map(|reply| approvals.reply(&asked, reply)), [Allow, Deny]);
    assert_eq!(approvals.reply(&check("rm x", &approvals), Reply::Always), Deny);
    assert_eq!(approvals.iter().count(), 0);

    approvals.reply(&asked, Reply::Always);
    approvals.reply(&check("tool *", &approvals), Reply::Always);
    let cases = [
        ("cat list.txt", Allow),
        ("tool *", Allow),
        ("tool x", Ask),
        ("'cat' list.txt", Ask),
        ("cat secret/key.txt", Deny),
        ("cat locked/config.txt", Ask),
        ("cat \"$FILE\"", Ask),
    ];
    cases
        .iter()
        .for_each(|(command, right)| assert_eq!(check(command, &approvals).decision(), *right, "{command}"));
}

#[test]
fn stored_approvals_of_version_1_open() {
    let stored = r#"{"approvals":[{"pattern":"git status *","permission":"bash"},{"exact":"locked/a","permission":"read"}],"version":1}"#;
    let approvals = Approvals::from_json(stored).unwrap();
    assert_eq!(Approvals::from_json(&approvals.to_json()).unwrap(), approvals);
    for request in [Request::Command("git status"), Request::Read("locked/a")] {
        assert_eq!(policy().check_with(request, &Context::new("/ws").unwrap(), &approvals).decision(), Allow);
    }
    let error = |text: &str| Approvals::from_json(text).unwrap_err().to_string();
    assert!(error(r#"{"version": 2, "approvals": []}"#).contains("version 2"));
    assert!(error("[]").contains("no format version"));
    assert!(error(r#"{"version": 1, "approvals": [{"permission": "bash"}]}"#).contains("damaged"));
}

fn decide(command: &str, context: &Context) -> Decision {
    let rules = r#"{"permission": {"bash": "allow", "read": {"secret/*": "deny"}}}"#;
    Policy::parse(rules, "opencode.json").unwrap().check(Request::Command(command), context).decision()
}

#[test]
fn text_only_keeps_both_outcomes_and_asks_where_the_disk_would_tell() {
    let workspace = Workspace::new();
    let context = crate::context(&workspace).text_only();
    assert_eq!(decide("cd secret; cd ../public; cat key.txt", &context), Deny);
    for command in ["cat s*/key.txt", "grep -r needle .", "cat \"$FILE\""] {
        assert_eq!(decide(command, &context), Ask, "{command}");
    }
    for command in ["cat links/key", "cat src/*.rs", "grep -r needle src", "cd public && cat key.txt"] {
        assert_eq!(decide(command, &context), Allow, "{command}");
    }
}

#[test]
fn zsh_keeps_the_last_stage_and_recurses() {
    let workspace = Workspace::new();
    let context = crate::context(&workspace);
    for command in ["true | cd secret; cat key.txt", "cat **/token.txt"] {
        assert_eq!([decide(command, &context), decide(command, &context.clone().with_zsh())], [Allow, Deny]);
    }
}

#[test]
fn an_activation_script_on_disk_never_prompts() {
    let workspace = Workspace::new();
    let script = "eval \"$(tool init)\"\n[ -n \"${OLD:-}\" ] && PATH=$OLD\n\"$JAVA\" -jar \"$(cat where)\" \"$@\"\necho \"unclosed";
    workspace.write("/ws/out/activate", script);
    assert_eq!(
        decide(". out/activate && bash out/activate && cat README.md", &crate::context(&workspace)),
        Allow
    );
}

#[test]
fn a_policy_can_be_shared_between_threads() {
    let (policy, context) = (policy(), Context::new("/ws").unwrap());
    let check = || policy.check(Request::Command("rm x"), &context);
    assert_eq!(std::thread::scope(|scope| scope.spawn(check).join().unwrap()).decision(), Deny);
}

#[test]
fn a_finding_on_a_set_of_options_shows_them() {
    let rules = r#"{"permission": {"bash": {"*": "allow", "git push --force *": "deny"}}}"#;
    let policy = Policy::parse(rules, "opencode.json").unwrap();
    let verdict = policy.check(Request::Command("git -C app push -f origin"), &Context::new("/ws").unwrap());
    assert_eq!(verdict.findings()[0].spelling(), "git push origin -f");
}

#[test]
fn a_patch_on_disk_names_its_files_on_standard_input_too() {
    let workspace = Workspace::new();
    workspace.write("/ws/out/fix.diff", "--- a/locked/config.txt\n+++ b/locked/config.txt\n");
    let rules = r#"{"permission": {"bash": "allow", "edit": {"locked/*": "deny"}}}"#;
    let (policy, context) = (Policy::parse(rules, "opencode.json").unwrap(), crate::context(&workspace));
    for (command, decision) in [
        ("patch -p1 < out/fix.diff", Deny),
        ("cat out/fix.diff | git apply", Deny),
        ("patch < out/fix.diff", Allow),
    ] {
        assert_eq!(policy.check(Request::Command(command), &context).decision(), decision, "{command}");
    }
}

#[test]
fn an_allow_of_the_whole_workspace_spares_a_walk_only_there() {
    let workspace = Workspace::new();
    let rule = |action, path| format!("[[rule]]\naction = '{action}'\nread = ['{path}']\n");
    let rules = format!(
        "default = 'allow'\n{}{}{}",
        rule("deny", "*.txt"),
        rule("allow", "./"),
        rule("ask", "token.txt")
    );
    let (policy, context) = (Policy::parse(&rules, "shellscope.toml").unwrap(), crate::context(&workspace));
    for (command, decision) in [
        ("grep -r x locked", Allow),
        ("grep -r x public", Ask),
        ("grep -r x ~", Deny),
        ("ln -s ~ out/home; grep -R x out", Deny),
        ("ln -s ~ out/home; grep -r x out/home", Deny),
    ] {
        assert_eq!(policy.check(Request::Command(command), &context).decision(), decision, "{command}");
    }
}

#[test]
fn cd_may_take_an_option_that_only_zsh_knows() {
    let workspace = Workspace::new();
    let (context, request) = (crate::context(&workspace), Request::Command("cd -q secret; cat key.txt"));
    assert_ne!(policy().check(request, &context).decision(), Deny);
    assert_eq!(policy().check(request, &context.with_zsh()).decision(), Deny);
}
