//! Every public item of 0.1.0, with its types spelled out.

use std::borrow::Cow;
use std::fmt::{Debug, Display};
use std::fs;
use std::hash::Hash;
use std::ops::Range;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;
use shellscope::{
    Access, Analysis, Approval, Approvals, Context, Decision, Error, FileAccess, Finding, Invocation, Policy,
    Reply, Request, Rule, Unresolved, Verdict, analyze,
};

use crate::WRITTEN;

/// Compiles only if each type has the traits.
macro_rules! have {
    ($($kind:ty),+ => $($traits:tt)+) => {{
        fn has<T: $($traits)+>() {}
        $(has::<$kind>();)+
    }};
}

const _: fn() = || {
    have!(Access, Approval, Approvals, Context, Decision, Error, FileAccess, Finding, Invocation, Policy, Reply,
          Request, Rule, Unresolved, Verdict => Clone + Debug + Send + Sync + Unpin);
    have!(Access, Approval, Approvals, Context, Decision, Error, Finding, Invocation, Policy, Reply, Request, Rule,
          Unresolved, Verdict => UnwindSafe + RefUnwindSafe);
    have!(Analysis => Debug + Send + Sync + Unpin);
    have!(Access, Decision, Reply, Request => Copy);
    have!(Access, Approval, Approvals, Decision, Reply, Request, Unresolved => Eq);
    have!(Access, Decision, Unresolved => Hash);
    have!(Approval, Decision, Finding, Unresolved => Display);
    have!(Approval, Decision => Serialize + DeserializeOwned);
    have!(Decision => Ord);
    have!(Error => std::error::Error + 'static);
};

fn context() -> Context {
    Context::new("/ws").unwrap().with_workdir("src").with_variable("HOME", "/home/dev")
}

#[test]
fn a_verdict_gives_its_grounds() {
    let text = "default = 'allow'\n[[rule]]\naction = 'deny'\nbash = ['cat /ws/a']\nreason = 'Why'";
    let policy: Policy = Policy::parse(text, "p.toml").unwrap().and(Policy::starter());
    let verdict: Verdict = policy.check(Request::Command("cat ../a"), &context().with_zsh().text_only());
    let findings: &[Finding] = verdict.findings();
    let finding = &findings[0];
    assert_eq!([verdict.decision(), finding.decision()], [Decision::Deny; 2]);
    let (span, spellings): (Range<usize>, [&str; 2]) =
        (finding.span(), [finding.subject(), finding.spelling()]);
    assert_eq!((span, spellings), (0..8, ["cat ../a", "cat /ws/a"]));
    assert_eq!([finding.directory(), finding.path(), finding.hint()], [Some("/ws/src"), None, None]);
    assert_eq!(finding.unresolved(), None::<&Unresolved>);

    let rule: &Rule = finding.rule().unwrap();
    assert_eq!((rule.action(), rule.pattern(), rule.reason()), (Decision::Deny, "cat /ws/a", Some("Why")));
    assert_eq!((rule.file(), rule.line()), (Path::new("p.toml"), 4_usize));

    // A match on it needs no other arm.
    let name = |decision| match decision {
        Decision::Allow => "allow",
        Decision::Ask => "ask",
        Decision::Deny => "deny",
    };
    let decisions = [Decision::Allow, Decision::Ask, Decision::Deny];
    assert!(decisions.is_sorted());
    assert_eq!(serde_json::json!(decisions), serde_json::json!(decisions.map(name)));
    assert_eq!(decisions.map(|it| it.to_string()), decisions.map(name));
}

#[test]
fn an_analysis_lists_commands_files_and_doubts() {
    let request = Request::Command("cp -r a $X; eval \"$Y\"");
    let analysis: Analysis = analyze(request, &context());
    let invocations: &[Invocation] = analysis.invocations();
    let (text, words): (Cow<str>, Vec<Option<&str>>) =
        (invocations[0].text(), invocations[0].words().collect());
    assert_eq!((&*text, &*words), ("cp -r a $X", &[Some("cp"), Some("-r"), Some("a"), None][..]));
    assert_eq!(
        (&request.text()[invocations[0].span()], invocations[0].directory()),
        (&*text, Some("/ws/src"))
    );
    assert!(analysis.aliases(&invocations[0], &context()).any(|alias: String| alias.contains("/ws/src/a")));

    let file: &FileAccess = analysis.files().iter().find(|file| file.access() == Access::Read).unwrap();
    assert_eq!((file.path(), file.is_recursive(), file.span()), (Some("/ws/src/a"), true, 6..7));
    let doubt: &Unresolved = &analysis.unresolved()[0];
    assert_eq!((doubt.kind(), doubt.span().end), ("code", request.text().len()));

    let cases = [
        ("touch a", Access::Edit),
        ("ls a", Access::List),
        ("stat a", Access::Metadata),
        ("mystery ./a", Access::Mention),
    ];
    for (command, access) in cases {
        assert!(
            analyze(Request::Command(command), &context()).files().iter().any(|it| it.access() == access),
            "{command}"
        );
    }
}

#[test]
fn an_error_names_its_place() {
    let error: Error = Policy::parse("\nx", "p.toml").unwrap_err();
    assert_eq!((error.file(), error.line()), (Some(Path::new("p.toml")), Some(2_usize)));
    assert!(error.to_string().starts_with("p.toml:2: "));
}

#[test]
fn the_policy_that_init_wrote_keeps_its_strict_meaning() {
    let policy = Policy::load(Path::new(WRITTEN).join("shellscope.toml")).unwrap();
    let cases = [
        (Request::Command("source .env && npm test"), Decision::Deny),
        (Request::Command("ssh -i ~/.ssh/id_ed25519 box"), Decision::Deny),
        (Request::Command("git push --force"), Decision::Allow),
        (Request::Read(".env.example"), Decision::Allow),
        (Request::Edit(".env"), Decision::Deny),
        (Request::Edit("../shellscope.toml"), Decision::Ask),
    ];
    for (request, expected) in cases {
        assert_eq!(policy.check(request, &context()).decision(), expected, "{request:?}");
    }
}

#[test]
fn stored_approvals_open_whole_and_are_written_alike() {
    let stored = fs::read_to_string(Path::new(WRITTEN).join("approvals.json")).unwrap();
    let opened = Approvals::from_json(&stored).unwrap();
    let listed: Vec<(&'static str, String)> =
        opened.iter().map(|it| (it.permission(), it.to_string())).collect();
    let expected = [("bash", "git status *"), ("bash", "rm a"), ("read", "src/a"), ("edit", "src/b")];
    assert_eq!(listed, expected.map(|(permission, text)| (permission, text.to_owned())));

    let (policy, mut fresh) = (Policy::parse("default = 'ask'", "p.toml").unwrap(), Approvals::default());
    for request in [Request::Command("git status -s; rm a"), Request::Read("a"), Request::Edit("b")] {
        assert_eq!(policy.check_with(request, &context(), &opened).decision(), Decision::Allow);
        let verdict = policy.check_with(request, &context(), &fresh);
        let replies = [Reply::Reject, Reply::Once, Reply::Always].map(|reply| fresh.reply(&verdict, reply));
        assert_eq!(replies, [Decision::Deny, Decision::Allow, Decision::Allow]);
    }
    let value = |text: &str| serde_json::from_str::<serde_json::Value>(text).unwrap();
    assert_eq!(value(&fresh.to_json()), value(&stored));

    let suggested: Vec<Approval> = Approvals::suggest(&policy.check(Request::Edit("b"), &context()));
    fresh.remove(&suggested[0]);
    assert_eq!(fresh.iter().count(), 3);
}
