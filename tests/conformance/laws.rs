//! What holds for any rules and any spelling.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed, TestCaseResult, TestRunner};
use regex::Regex;
use serde_json::json;
use shellscope::Decision::{self, Allow, Ask, Deny};
use shellscope::{Context, Policy, Request, analyze};

use crate::workspace::Workspace;

type Rule = (&'static str, String, Decision);

fn holds<S: Strategy>(inputs: S, law: impl Fn(&Workspace, &Context, S::Value) -> TestCaseResult) {
    let workspace = Workspace::new();
    let context = crate::context(&workspace);
    let config = Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
    if let Err(failure) = TestRunner::new(config).run(&inputs, |input| law(&workspace, &context, input)) {
        panic!("{failure}");
    }
}

fn policy(rules: &[Rule]) -> Policy {
    let entry = |(permission, pattern, action): &Rule| json!({"action": permission.replace("bash", "shell"), "resource": pattern, "effect": action});
    let config = json!({"permissions": rules.iter().map(entry).collect::<Vec<_>>()});
    Policy::parse(&config.to_string(), "opencode.json").unwrap()
}

/// The last rule that matches the text as written, worked out apart from the library.
fn by_text_alone(rules: &[Rule], text: &str) -> Decision {
    let matches = |pattern: &str| {
        let (head, tail) = pattern.strip_suffix(" *").map_or((pattern, ""), |head| (head, "( .*)?"));
        let head = regex::escape(head).replace(r"\*", ".*").replace(r"\?", ".");
        Regex::new(&format!("(?s)^{head}{tail}$")).unwrap().is_match(text)
    };
    rules.iter().rfind(|(_, pattern, _)| matches(pattern)).map_or(Ask, |rule| rule.2)
}

/// A path that leads from the workspace to `secret/key.txt`.
fn secret_path() -> impl Strategy<Value = String> {
    let start = select(&["", "/ws/", "../ws/", "/home/dev/../../ws/"][..]);
    let detour =
        select(&["./", ".//", "src/../", "src/util/../../", "links/open/../", "links/open-deep/../../"][..]);
    let end = select(
        &[
            "secret/key.txt",
            "secret/deep/../key.txt",
            "links/key",
            "links/hidden/key.txt",
            "links/hidden-deep/../key.txt",
        ][..],
    );
    (start, vec(detour, 0..3), end).prop_map(|(start, detours, end)| [start, &detours.concat(), end].concat())
}

fn any_path() -> impl Strategy<Value = String> {
    let other =
        select(&["README.md", "./public/key.txt", "links/open/2024", "/ws/.env", "src", "missing/x"][..]);
    prop_oneof![secret_path(), other.prop_map(str::to_owned)]
}

fn quoted(path: impl Strategy<Value = String>) -> impl Strategy<Value = String> {
    (path, 0..5).prop_map(|(path, style)| match style {
        0 => path,
        1 => format!("'{path}'"),
        2 => format!("\"{path}\""),
        3 => format!("$'{path}'"),
        _ => path.replace("key", r#"k\e""y"#),
    })
}

fn simple_command() -> impl Strategy<Value = String> {
    let program =
        select(&["cat", "cat  -n", "/bin/cat", "A=1 head", "rm -f", "ls", "git -C src add", "mytool"][..]);
    (program, vec(quoted(any_path()), 1..3))
        .prop_map(|(program, paths)| format!("{program} {}", paths.join(" ")))
}

fn rules(permission: &'static str, patterns: &'static [&str]) -> impl Strategy<Value = Vec<Rule>> {
    let rule = (select(patterns), select(&[Allow, Ask, Deny][..]));
    vec(rule.prop_map(move |(pattern, action)| (permission, pattern.to_owned(), action)), 1..6)
}

fn relocated(rules: Vec<Rule>, workspace: &Workspace) -> Vec<Rule> {
    rules
        .into_iter()
        .map(|(permission, pattern, action)| (permission, workspace.relocate(&pattern), action))
        .collect()
}

#[test]
fn an_alias_never_loosens_the_verdict_on_a_command() {
    let patterns = &[
        "*",
        "cat *",
        "cat /ws/*",
        "cat secret/*",
        "* /ws/secret/*",
        "*key.txt",
        "head *",
        "git add *",
        "*\"",
    ];
    holds((rules("shell", patterns), simple_command()), |workspace, context, (rules, command)| {
        let (rules, command) = (relocated(rules, workspace), workspace.relocate(&command));
        let decision = policy(&rules).check(Request::Command(&command), context).decision();
        prop_assert!(decision >= by_text_alone(&rules, &command));
        Ok(())
    });
}

#[test]
fn an_alias_never_loosens_the_verdict_on_a_path() {
    let patterns = &["*", "/ws/*", "/ws/secret/*", "secret/*", "links/*", "public/*", "*.txt", "links/key"];
    let paths = select(&["secret/key.txt", "links/key", "links/open/key.txt", "README.md"][..]);
    holds((rules("read", patterns), paths), |workspace, context, (rules, path)| {
        let rules = relocated(rules, workspace);
        prop_assert!(
            policy(&rules).check(Request::Read(path), context).decision() >= by_text_alone(&rules, path)
        );
        Ok(())
    });
}

#[test]
fn an_alias_matches_a_deny_but_no_allow() {
    holds((simple_command(), any::<Index>()), |workspace, context, (command, index)| {
        let command = workspace.relocate(&command);
        let analysis = analyze(Request::Command(&command), context);
        let aliases = analysis.aliases(&analysis.invocations()[0], context);
        let aliases: Vec<_> = aliases.filter(|alias| *alias != command).collect();
        let decide = |first, last| {
            let rules = [("shell", "*".to_owned(), first), ("shell", index.get(&aliases).clone(), last)];
            policy(&rules).check(Request::Command(&command), context).decision()
        };
        prop_assert_eq!([decide(Deny, Allow), decide(Ask, Allow), decide(Allow, Deny)], [Deny, Ask, Deny]);
        Ok(())
    });
}

#[test]
fn a_respelled_operand_stays_denied_unless_a_later_allow_names_that_spelling() {
    holds((vec(quoted(secret_path()), 1..4), any::<Index>()), |workspace, context, (paths, index)| {
        let commands: Vec<_> = paths.iter().map(|path| workspace.relocate(&format!("cat {path}"))).collect();
        let (command, named) = (index.get(&commands), &commands[1..]);
        let mut rules =
            vec![("shell", "*".to_owned(), Allow), ("shell", workspace.relocate("cat /ws/secret/*"), Deny)];
        rules.extend(named.iter().map(|command| ("shell", command.clone(), Allow)));
        let decision = policy(&rules).check(Request::Command(command), context).decision();
        prop_assert_eq!(decision, if named.contains(command) { Allow } else { Deny });
        Ok(())
    });
}

#[test]
fn a_respelled_path_stays_denied_under_allows_that_do_not_name_it() {
    let denied = select(&["/ws/secret/*", "secret/*", "*/secret/key.txt", "/ws/links/hidden/*"][..]);
    let allowed = vec(select(&["links/*", "src/*", "public/*", "./*", "/ws/public/*"][..]), 0..3);
    holds((secret_path(), denied, allowed), |workspace, context, (path, denied, allowed)| {
        let mut rules = vec![("*", "*".to_owned(), Allow), ("read", denied.to_owned(), Deny)];
        rules.extend(allowed.iter().map(|pattern| ("read", (*pattern).to_owned(), Allow)));
        let (policy, path) = (policy(&relocated(rules, workspace)), workspace.relocate(&path));
        for request in [Request::Read(&path), Request::Command(&format!("cat {path}"))] {
            prop_assert_eq!(policy.check(request, context).decision(), Deny, "{:?}", request);
        }
        Ok(())
    });
}

/// Pieces of bash, between `·`. None leads to the root, whose walk would take long.
const TOKENS: &str = " · ·\n·;·&&·|·&·(·)·{ · }·{·}·,·'·\"·`·\\·$·$(·${·$((·))·[[ · ]]·[·]·<·>·<<·<<<·#·%·:·-·=·~·a/·*·?·!·@·\
    é·\u{FDD0}·\u{10FFFD}·\0·\r·x·1·1..9·99999999999999999999·cd ·cat ·eval ·sh -c ·env -S ·find . -exec ·xargs ·\
    grep -r ·printf ·pushd +·if ·; then ·; fi·for x in ·; do ·; done·case · in · esac·f() ·secret·.env·links/loop";

#[test]
fn any_text_gets_a_verdict_whose_spans_lie_in_it() {
    let soup = vec(select(TOKENS.split('·').collect::<Vec<_>>()), 0..20).prop_map(|tokens| tokens.concat());
    let policy = Policy::starter()
        .and(policy(&[("shell", "rm *".to_owned(), Deny), ("*", "*secret*".to_owned(), Ask)]));
    holds(vec(prop_oneof![4 => soup, 1 => any::<String>()], 2), |_, context, texts| {
        for request in texts.iter().flat_map(|text| [Request::Command(text), Request::Read(text)]) {
            for context in [context, &context.clone().text_only()] {
                for finding in policy.check(request, context).findings() {
                    prop_assert!(request.text().get(finding.span()).is_some(), "{:?}: {}", request, finding);
                }
            }
        }
        Ok(())
    });
}
