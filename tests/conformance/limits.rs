//! Input at and past the limits gets the right answer on a small stack.

use std::process::Command;
use std::thread;

use shellscope::{Decision, Policy, Request, Verdict};

use crate::cases::PERMISSION;
use crate::workspace::Workspace;

const DENIED: &str = "cat secret/key.txt";

fn verdict_in(workspace: &Workspace, command: &str) -> Verdict {
    let config = workspace.relocate(&format!(r#"{{"permission": {PERMISSION}}}"#));
    let (policy, context) = (Policy::parse(&config, "opencode.json").unwrap(), crate::context(workspace));
    thread::scope(|scope| {
        let check = || policy.check(Request::Command(command), &context);
        thread::Builder::new().stack_size(2 << 20).spawn_scoped(scope, check).unwrap().join().unwrap()
    })
}

fn decide(command: &str) -> Decision {
    verdict_in(&Workspace::new(), command).decision()
}

#[track_caller]
fn names_a_limit(command: &str, limit: &str) {
    let verdict = verdict_in(&Workspace::new(), command);
    let said: Vec<_> = verdict.findings().iter().map(ToString::to_string).collect();
    assert_eq!(verdict.decision(), Decision::Ask, "{said:?}");
    assert!(said.iter().any(|text| text.contains("limit") && text.contains(limit)), "{said:?}");
}

fn numbered(count: usize, piece: impl Fn(usize) -> String) -> String {
    (0..count).map(piece).collect()
}

fn nested(depth: usize, open: &str, inside: &str, close: &str) -> String {
    format!("{}{inside}{}", open.repeat(depth), close.repeat(depth))
}

#[test]
fn scripts_and_tasks_that_run_themselves_fit_the_stack() {
    let workspace = Workspace::new();
    workspace.write("/ws/again.sh", "bash again.sh\n");
    workspace.write("/ws/again.py", "import os; os.system('python3 again.py')\n");
    workspace.write("/ws/Makefile", "again:\n\tmake\n");
    workspace.write("/ws/package.json", r#"{"scripts": {"again": "npm run again"}}"#);
    for command in ["bash again.sh", "python3 again.py", "make", "npm run again"] {
        assert_eq!(verdict_in(&workspace, command).decision(), Decision::Allow, "{command}");
        let then_denied = format!("{command}; {DENIED}");
        assert_eq!(verdict_in(&workspace, &then_denied).decision(), Decision::Deny, "{command}");
    }
}

#[test]
fn a_large_here_document_is_text() {
    let body = "a | b $ c $x | ${y} |\n".repeat(41_000);
    assert_eq!(decide(&format!("cat > out/notes <<'END'\n{body}END")), Decision::Allow);
    assert_eq!(decide(&format!("cat > out/notes <<END\n{body}END")), Decision::Allow);
}

#[test]
fn a_deny_at_the_end_of_a_long_text_is_found() {
    for joint in ["; ", " && ", " || ", "\n", " & "] {
        assert_eq!(
            decide(&(numbered(5_000, |n| format!("make {n}{joint}")) + DENIED)),
            Decision::Deny,
            "{joint}"
        );
    }
    assert_eq!(decide(&(numbered(5_000, |n| format!("v{n}={n}; ")) + DENIED)), Decision::Deny);
    assert_eq!(decide(&(numbered(5_000, |n| format!("echo {n} >> out/log; ")) + DENIED)), Decision::Deny);
    assert_eq!(decide(&format!("cat {}.env", numbered(2_000, |n| format!("file{n} ")))), Decision::Deny);
}

#[test]
fn a_long_array_is_exact_and_a_deep_stack_loses_no_directory() {
    let appends = numbered(5_000, |n| format!("a+=(file{n}); "));
    assert_eq!(decide(&format!("{appends}a+=(.env); cat ${{a[5000]}}")), Decision::Deny);
    assert_eq!(decide(&format!("{appends}a+=(.env); cat ${{a[4999]}}")), Decision::Allow);
    let (pushes, pops) = ("pushd ../public; ".repeat(200), "popd; ".repeat(200));
    assert_eq!(decide(&format!("cd secret; {pushes}cat key.txt")), Decision::Allow);
    assert_eq!(decide(&format!("cd secret; {pushes}{pops}cat key.txt")), Decision::Deny);
}

#[test]
fn many_uncertain_directories_are_widened() {
    let turns = numbered(300, |n| format!("cd place{n}; "));
    assert_eq!(decide(&format!("{turns}{DENIED}")), Decision::Deny);
    assert_eq!(decide(&format!("{turns}echo done")), Decision::Allow);
    let turns = numbered(300, |n| format!("make && cd place{n}; "));
    assert_ne!(decide(&format!("{turns}cd /ws; cd secret; cat key.txt")), Decision::Allow);
}

#[test]
fn many_uncertain_values_are_widened() {
    let branches = numbered(300, |n| format!("make && v{n}=x; "));
    assert_eq!(decide(&format!("{branches}cat README.md")), Decision::Allow);
    assert_eq!(decide(&format!("{branches}{DENIED}")), Decision::Deny);
}

#[test]
fn a_long_pipeline_is_refused() {
    assert_eq!(decide(&"a|".repeat(16_000)), Decision::Ask);
    names_a_limit(&("a|".repeat(16_000) + "b"), "pipeline");
    assert_eq!(decide(&("a|".repeat(900) + DENIED)), Decision::Deny);
}

#[test]
fn deep_nesting_is_refused() {
    for (open, close) in
        [("( ", " )"), ("$(echo ", ")"), ("{ ", "; }"), ("if a; then ", "; fi"), ("echo ${x:-", "}")]
    {
        names_a_limit(&nested(50_000, open, "true", close), "nesting");
    }
    for wrapper in ["env ", "eval ", "command ", "timeout 1 "] {
        names_a_limit(&nested(2_000, wrapper, "true", ""), "nesting");
    }
    names_a_limit(&format!("x='{}'; echo $((x))", nested(50_000, "(", "1", ")")), "nesting");
    names_a_limit(&format!("echo {}", nested(5_000, "{a,", "b", "}")), "nesting");
    assert_eq!(decide(&format!("{DENIED}\n{}", "(".repeat(50_000))), Decision::Deny);
}

#[test]
fn nesting_below_the_limit_is_followed() {
    for (open, close) in
        [("( ", " )"), ("echo \"$(", ")\""), ("for a in 1; do ", "; done"), ("env ", ""), ("eval ", "")]
    {
        assert_eq!(decide(&nested(30, open, DENIED, close)), Decision::Deny, "{open}");
    }
}

#[test]
fn doubling_is_refused() {
    names_a_limit(&format!("cat {}", "{a,b}".repeat(60)), "expansion");
    names_a_limit(&format!("x=a; {}cat $x", "x=$x$x; ".repeat(60)), "text");
    names_a_limit(&format!("set -- a; {}cat \"$@\"", "set -- \"$@\" \"$@\"; ".repeat(60)), "expansion");
    names_a_limit(&format!("x=(a); {}", "x+=(\"${x[@]}\"); ".repeat(60)), "expansion");
    assert_eq!(decide(&format!("echo {}; {DENIED}", "{a,b}".repeat(60))), Decision::Deny);
    assert_eq!(decide(&format!("x=a; {}{DENIED}", "x=$x$x; ".repeat(60))), Decision::Deny);
}

#[test]
fn nested_loops_are_widened() {
    let loops =
        |body: &str| numbered(8, |n| format!("for i{n} in {{1..99}}; do ")) + body + &"; done".repeat(8);
    assert_eq!(decide(&loops("echo $i0$i7 > out/$i3.log")), Decision::Allow);
    assert_eq!(decide(&loops(DENIED)), Decision::Deny);
    assert_eq!(decide(&format!("{}; {DENIED}", loops("echo $i7"))), Decision::Deny);
}

#[test]
fn endless_recursion_is_refused() {
    for text in [
        "f() { f; }; f",
        ":(){ :|:& };:",
        "f() { f; f; }; f",
        "x='eval \"$x\"'; eval \"$x\"",
        "f() { echo \"$(f)\"; }; f",
        "x=x; echo $((x))",
        "x='a[$((x))]'; echo $((x))",
    ] {
        names_a_limit(text, "nesting");
        assert_eq!(decide(&format!("{text}; {DENIED}")), Decision::Deny, "{text}");
    }
    names_a_limit("echo '. out/s' > out/s; . out/s", "nesting");
}

#[test]
fn a_fifo_a_device_or_a_loop_given_as_a_script_is_not_opened() {
    let workspace = Workspace::new();
    assert!(Command::new("mkfifo").arg(workspace.path("/ws/out/pipe")).status().unwrap().success());
    workspace.write("/ws/out/again.sh", ". out/again.sh; . out/again.sh\n");
    for command in ["bash out/pipe", ". out/pipe", "sh < out/pipe", "bash /dev/zero", ". /dev/urandom"] {
        assert_eq!(verdict_in(&workspace, command).decision(), Decision::Ask, "{command}");
    }
    for command in [
        "bash links/loop",
        "cat links/loop/a",
        "cd links/loop; ls",
        ". out/again.sh",
        "bash /dev/null",
        "out/pipe",
    ] {
        assert_eq!(verdict_in(&workspace, command).decision(), Decision::Allow, "{command}");
    }
}

#[test]
fn text_past_the_limit_or_with_a_nul_is_never_allowed() {
    names_a_limit(&"echo a\n".repeat(7_500_000), "1 MiB");
    assert_eq!(decide("echo a\0b"), Decision::Ask);
    assert_eq!(decide("cat \u{FDD5}"), Decision::Ask);
}

#[test]
fn a_deny_before_too_long_a_comment_is_found() {
    let comment = "x".repeat(2 << 20);
    for text in [format!("{DENIED} #{comment}"), format!("{DENIED}\n# {comment}")] {
        assert_eq!(decide(&text), Decision::Deny);
    }
    let workspace = Workspace::new();
    workspace.write("/ws/out/long.sh", &format!("{DENIED}\n# {comment}"));
    assert_eq!(verdict_in(&workspace, "sh out/long.sh").decision(), Decision::Deny);
}

#[test]
fn independent_branches_stay_exact() {
    let branches = numbered(800, |n| format!("if make; then v{n}=README.md; else v{n}=file{n}; fi\n"));
    assert_eq!(decide(&format!("{branches}cat $v0 $v400 $v799")), Decision::Allow);
    assert_eq!(decide(&format!("make && v=.env\n{branches}cat $v $v799")), Decision::Deny);
}

#[test]
fn a_costly_command_hides_nothing_that_follows_it() {
    let workspace = Workspace::new();
    workspace.write("/ws/configure", &numbered(3_000, |n| format!("make && cd d{n} || set -- {n}\n")));
    workspace.write("/ws/deploy.sh", DENIED);
    workspace.write("/ws/both.sh", "./configure && ./deploy.sh");
    for text in ["./configure && ./deploy.sh", "./both.sh", "f() { f; f; }; f; ./deploy.sh"] {
        assert_eq!(verdict_in(&workspace, text).decision(), Decision::Deny, "{text}");
    }
    assert_eq!(decide(&format!("f() {{ f; f; }}; g() {{ {DENIED}; }}; f; g")), Decision::Deny);
}

#[test]
fn without_a_home_its_rules_ask() {
    let workspace = Workspace::new();
    let policy =
        Policy::parse("default = 'allow'\n[[rule]]\naction = 'deny'\npaths = ['~/.ssh/']", "p.toml").unwrap();
    let context = shellscope::Context::new(workspace.path("/ws")).unwrap();
    let decide = |request| policy.check(request, &context).decision();
    for command in ["cat ~/.ssh/id", "cat $HOME/.ssh/*", "cat /home/dev/.ssh/id", "grep -r x /home"] {
        assert_eq!(decide(Request::Command(command)), Decision::Ask, "{command}");
    }
    assert_eq!(decide(Request::Read("/home/dev/.ssh/id")), Decision::Ask);
    assert_eq!(decide(Request::Command("cat /etc/hosts; grep -r x .")), Decision::Allow);
}

#[test]
fn links_that_multiply_in_a_loop_come_to_an_end() {
    let tangle = "while make; do ln -sf a/a a; ln -sf ../a a/b; ln -sf .. b/a; cd a; done; cat a/b/k";
    names_a_limit(&format!("mkdir out/a out/b; cd out; {tangle}"), "disk entries");
    assert_eq!(decide("for i in {1..40}; do ln -sfn r$i out/last; cat out/last/x; done"), Decision::Allow);
    assert_eq!(decide("while make; do cd out; ln -sfn ../links/open/.. /ws/out/up; done"), Decision::Allow);
}

#[test]
fn a_costly_job_hides_no_later_one() {
    let workspace = Workspace::new();
    let costly = nested(4, "for i in {1..30}; do ", "cd $i; make", "; done");
    workspace.write("/ws/scripts/costly.sh", &format!("{costly} &\n"));
    let command = "bash scripts/costly.sh; { sleep 1; cat out/e; } & ln -s ../.env out/e";
    assert_eq!(verdict_in(&workspace, command).decision(), Decision::Deny);
}
