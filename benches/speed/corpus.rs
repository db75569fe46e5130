//! The commands that are measured. None is ever run.

use std::fs;

use serde::Deserialize;

const OWN: &[&str] = &[
    "git status --short",
    "git log --oneline -10",
    "git diff HEAD~1 -- src/lib.rs | head -80",
    "git add -A && git commit -m 'Fix the parser' && git log -1",
    "ls -la src/",
    "cat README.md",
    "sed -n '1,120p' src/main.rs",
    "grep -rn \"needle\" src --include='*.rs' | head -20",
    "find . -name '*.rs' -not -path './target/*' | xargs wc -l",
    "cd src && cargo test --lib 2>&1 | tail -n 30",
    "cd public && timeout 60 python3 run.py --verbose > ../out/log.txt 2>&1",
    "npm run build && npm test",
    "mkdir -p out/docs && cp README.md out/docs/",
    "for file in src/*.rs; do echo \"== $file\"; head -n 3 \"$file\"; done",
    "python3 -c 'import json; print(json.load(open(\"public/data.json\")))'",
    "cat > out/notes.md <<'END'\n# Notes\n\nThe parser needs a test.\nEND",
    "cd secret && cat key.txt",
];

#[derive(Deserialize)]
struct Line {
    command: String,
}

/// For a run without a corpus file.
pub fn own() -> Vec<String> {
    OWN.iter().map(ToString::to_string).collect()
}

/// Reads a file with one `{"command": ...}` a line.
pub fn read(file: &str) -> Vec<String> {
    let text = fs::read_to_string(file).expect("an argument is a benchmark's name or a corpus file");
    serde_json::Deserializer::from_str(&text).into_iter::<Line>().map(|line| line.unwrap().command).collect()
}
