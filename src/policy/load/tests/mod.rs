//! What each format is read into. The verdicts that follow are tested through the public API.

mod claude;
mod discover;
mod native;
mod opencode;

use std::fs;
use std::path::PathBuf;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tempfile::TempDir;

use super::{Discovery, HostRules, Policies, STARTER};
use crate::policy::pattern::{Anchor, PatternKind};
use crate::{Context, Error, Policy, Rule};

/// A machine with `etc`, `home` and the repository `ws`.
pub(crate) struct Machine {
    root: TempDir,
    variables: Vec<(&'static str, String)>,
    start: &'static str,
}

impl Machine {
    /// In texts, `$ROOT` stands for the machine's directory.
    pub fn with(files: &[(&str, &str)]) -> Self {
        let machine = Self { root: tempfile::tempdir().unwrap(), variables: Vec::new(), start: "ws" };
        for (name, text) in [("ws/.git/HEAD", "")].iter().chain(files) {
            fs::create_dir_all(machine.path(name).parent().unwrap()).unwrap();
            fs::write(machine.path(name), text.replace("$ROOT", machine.root())).unwrap();
        }
        machine.set("HOME", "$ROOT/home")
    }

    pub fn set(mut self, name: &'static str, value: &str) -> Self {
        self.variables.push((name, value.replace("$ROOT", self.root())));
        self
    }

    pub fn root(&self) -> &str {
        self.root.path().to_str().unwrap()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root.path().join(name)
    }

    pub fn context(&self) -> Context {
        Context::new(self.path("ws")).unwrap().with_variable("HOME", format!("{}/home", self.root()))
    }

    pub fn read(&self, named: &[&str], host: Option<HostRules>) -> Result<Policies, Error> {
        let variable = |name: &str| self.variables.iter().rfind(|it| it.0 == name).map(|it| it.1.clone());
        let (workspace, start, etc) = (self.path("ws"), self.path(self.start), self.path("etc"));
        let mut discovery = Discovery::new(&workspace, &variable).started_in(&start);
        discovery.etc = &etc;
        let named: Vec<_> = named.iter().map(|name| self.path(name)).collect();
        let mut policies = Policies::find(&named, &discovery)?;
        host.map_or(Ok(()), |host| policies.add_host(host, &discovery)).map(|()| policies)
    }

    fn host_rules(&self, host: HostRules) -> Vec<String> {
        let mut policy = self.read(&[], Some(host)).unwrap().policy;
        policy.layers.retain(|layer| layer.origin == super::Origin::Host);
        assert!(policy.layers.iter().all(|layer| layer.only_tightens));
        policy.layers.iter_mut().for_each(|layer| layer.rules.retain(|rule| !rule.permissions.show));
        list(&policy).iter().map(|rule| rule.replace(self.root(), "")).collect()
    }
}

fn list(policy: &Policy) -> Vec<String> {
    policy.layers.iter().flat_map(|layer| &layer.rules).map(describe).collect()
}

fn describe(rule: &Rule) -> String {
    let it = rule.permissions;
    let permissions = [(it.bash, "b"), (it.read, "r"), (it.edit, "e"), (it.show, "s"), (it.delete, "d")]
        .map(|(has, name)| if has { name } else { "" });
    let pattern = match &rule.pattern.kind {
        PatternKind::Wildcard { text, optional_tail: false } if text.ends_with(" *") => {
            format!("{text} (needed)")
        }
        PatternKind::Wildcard { text, .. } => text.clone(),
        PatternKind::Regex(text) => format!("regex {text}"),
        PatternKind::External(text) => format!("external {text}"),
        PatternKind::Path { anchor: Anchor::Directory(directory), glob } => format!("<{directory}>{glob}"),
        PatternKind::Path { anchor, glob } => format!("<{anchor:?}>{glob}"),
    };
    format!("{} {} {pattern}", rule.action, permissions.concat())
}

#[track_caller]
fn rules(file: &str, text: &str) -> Vec<String> {
    list(&Policy::parse(text, file).unwrap())
}

#[track_caller]
fn assert_errors(file: &str, cases: &[(&str, &str)]) {
    for (text, expected) in cases {
        let error = Policy::parse(text, file).expect_err(text).to_string();
        assert!(error.starts_with(&format!("{file}:{expected}")), "{text}\ngave {error}");
    }
}

#[test]
fn the_text_tells_the_format_when_the_name_does_not() {
    assert_eq!(rules("policy", "// c\n{\"permission\": \"ask\"}"), ["ask bre *"]);
    assert_eq!(rules("policy", "[[rule]]\naction = 'ask'\nbash = ['x']"), ["ask b x"]);
    assert_eq!(rules("POLICY.JSON", r#"{"permissions": {"deny": ["Bash"]}}"#), ["deny b *"]);
}

#[test]
fn rules_in_the_wrong_place_are_refused() {
    assert_errors(
        "p.json",
        &[
            (r#"{"permision": {}}"#, "1: unknown key `permision`; did you mean `permission`?"),
            (r#"{"Permissions": {}}"#, "1: unknown key `Permissions`; did you mean `permissions`?"),
            (r#"{"bash": "deny"}"#, "1: `bash` belongs inside `permission`"),
            (r#"{"deny": []}"#, "1: `deny` belongs inside `permissions`"),
            (r#"{"permission": {}, "permissions": {}}"#, "1: OpenCode's `permission` beside"),
            ("[]", "1: expected keys with values, found a list"),
            ("{\n\"a\": 1\n\"b\": 2}", "2: invalid JSON"),
        ],
    );
}

#[test]
fn nesting_is_bounded() {
    assert_eq!(rules("p.json", &format!("{}1{}", r#"{"a":"#.repeat(255), "}".repeat(255))), [""; 0]);
    let deepest = format!(r#"{{"a": {}{}}}"#, "[".repeat(510), "]".repeat(510));
    assert_eq!(rules("p.json", &deepest), [""; 0]);
    assert_errors("p.json", &[(&"[".repeat(100_000), "1: invalid JSON")]);
    for text in [format!("a = {}", "[".repeat(100_000)), format!("{}a = 1", "a.".repeat(100_000))] {
        assert_errors("p.toml", &[(&text, "1: invalid TOML")]);
    }
}

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn a_damaged_file_never_panics(at in 0..STARTER.len(), junk in r#"[\[\]{}=,."'#\n\r\\ aé]{0,6}"#) {
        let json = r#"{"permission": {"bash": {"{env:HOME} é": "deny", "*": "{file:x}"}}}"#;
        let claude = r#"{"permissions": {"deny": ["Bash(a\\(?:*)", "Read(!./é/**)", "Edit(//x)"]}}"#;
        for (name, text) in [("ws/p.toml", STARTER), ("ws/p.json", json), ("ws/p.json", claude)] {
            let Some((start, end)) = text.split_at_checked(at % text.len()) else { continue };
            if let Err(error) = Machine::with(&[(name, &[start, &junk, end].concat())]).read(&[name], None) {
                prop_assert!(error.line().is_some(), "{error}");
            }
        }
    }
}
