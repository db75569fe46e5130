//! Any text gets a verdict that agrees with its findings. The text is only analysed, never run.

#![no_main]

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;
use std::sync::LazyLock;

use shellscope::{Context, Decision, Policy, Request, analyze};

const FILES: &[(&str, &str)] = &[
    ("ws/README.md", "text\n"),
    ("ws/.env", "TOKEN=text\n"),
    ("ws/.env.example", "TOKEN=\n"),
    ("ws/.gitignore", ".env\nsecret/\n"),
    ("ws/list.txt", "secret/key.txt\n"),
    ("ws/secret/key.txt", "text\n"),
    ("ws/secret/deep/token.txt", "text\n"),
    ("ws/public/key.txt", "text\n"),
    ("ws/locked/config.txt", "text\n"),
    ("ws/src/main.rs", "text\n"),
    ("ws/links/clé.txt", "text\n"),
    ("ws/scripts/leak.sh", "#!/bin/bash\ncd secret && cat key.txt\n"),
    ("ws/scripts/show.sh", "#!/bin/bash\ncat \"$1\"\n"),
    ("home/.ssh/id_ed25519", "text\n"),
];
const LINKS: &[(&str, &str)] = &[
    ("key", "../secret/key.txt"),
    ("hidden", "../secret"),
    ("hidden-deep", "../secret/deep"),
    ("open", "../public"),
    ("dangling", "../secret/new.txt"),
    ("loop", "loop"),
];

static POLICY: LazyLock<Policy> =
    LazyLock::new(|| Policy::parse(include_str!("policy.toml"), "policy.toml").unwrap());

/// On disk, by the text alone, and for zsh.
static CONTEXTS: LazyLock<[Context; 3]> = LazyLock::new(|| {
    // libFuzzer runs no destructor, so the workspace has one place, which `cargo clean` empties.
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("target/disk");
    fs::remove_dir_all(&root).ok();
    for (file, text) in FILES {
        let file = root.join(file);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, text).unwrap();
    }
    for (name, target) in LINKS {
        symlink(target, root.join("ws/links").join(name)).unwrap();
    }
    let home = root.join("home");
    let context = Context::new(root.join("ws")).unwrap().with_variable("HOME", home.to_str().unwrap());
    [context.clone(), context.clone().text_only(), context.with_zsh()]
});

libfuzzer_sys::fuzz_target!(|text: &str| {
    // The length picks the variant, so that an input stays plain shell text.
    let (request, context) = match text.len() % 16 {
        0 => (Request::Read(text), &CONTEXTS[0]),
        1 => (Request::Edit(text), &CONTEXTS[0]),
        2..=4 => (Request::Command(text), &CONTEXTS[1]),
        5..=7 => (Request::Command(text), &CONTEXTS[2]),
        _ => (Request::Command(text), &CONTEXTS[0]),
    };
    check_verdict(request, context);
    if text.len().is_multiple_of(5) {
        check_analysis(request, context);
    }
});

fn check_verdict(request: Request, context: &Context) {
    let verdict = POLICY.check(request, context);
    let strictest = verdict.findings().iter().map(|finding| finding.decision()).max();
    assert_eq!(verdict.decision(), strictest.unwrap_or(Decision::Allow));
    for finding in verdict.findings() {
        assert!(request.text().get(finding.span()).is_some(), "{finding:?}");
        assert!(!finding.to_string().is_empty());
        // The policy allows by default, so only one of its rules or guards can stop a request.
        let has_cause = finding.rule().is_some() || finding.guard().is_some();
        assert!(finding.decision() == Decision::Allow || has_cause, "{finding:?}");
    }
    assert!(!verdict.is_approved() || verdict.decision() == Decision::Allow);
    assert!(verdict.unapproved().is_none_or(|obstacle| request.text().get(obstacle.span()).is_some()));
}

fn check_analysis(request: Request, context: &Context) {
    let analysis = analyze(request, context);
    let spans = (analysis.invocations().iter().map(|invocation| invocation.span()))
        .chain(analysis.files().iter().map(|file| file.span()))
        .chain(analysis.unresolved().iter().map(|unresolved| unresolved.span()));
    for span in spans {
        assert!(request.text().get(span.clone()).is_some(), "{span:?}");
    }
    for path in analysis.files().iter().filter_map(|file| file.path()) {
        assert!(path.starts_with('/'), "{path}");
    }
    if let Some(invocation) = analysis.invocations().last() {
        assert!(analysis.aliases(invocation, context).all(|alias| alias != invocation.text()));
    }
}
