//! Any text is followed as Python, as JavaScript, as SQL and as a file of tasks, with sound spans. It is never run.

#![no_main]

use std::sync::LazyLock;

use shellscope::{Context, Policy, Request};

/// Each reads the text from a here-document.
const READERS: [&str; 9] = [
    "python3 - a <<'END'\n{}\nEND",
    "node - a <<'END'\n{}\nEND",
    "perl - a <<'END'\n{}\nEND",
    "psql <<'END'\n{}\nEND",
    "mysql <<'END'\n{}\nEND",
    "make -f - <<'END'\n{}\nEND",
    "cat > package.json <<'END'\n{}\nEND\nnpm test; pnpm -r test",
    "cat > ~/.gitconfig <<'END'\n{}\nEND\ngit a b",
    "python3 - <<END\n{}\nEND",
];

static POLICY: LazyLock<Policy> =
    LazyLock::new(|| Policy::parse(include_str!("policy.toml"), "policy.toml").unwrap());

static CONTEXT: LazyLock<Context> =
    LazyLock::new(|| Context::new("/ws").unwrap().with_variable("HOME", "/home/dev").text_only());

libfuzzer_sys::fuzz_target!(|text: &str| {
    for command in READERS.map(|reader| reader.replace("{}", text)) {
        for finding in POLICY.check(Request::Command(&command), &CONTEXT).findings() {
            assert!(command.get(finding.span()).is_some(), "{finding:?}");
        }
    }
});
