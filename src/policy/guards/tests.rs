use super::{Guard, outline};
use crate::Policy;
use crate::policy::load::tests::Machine;
use crate::policy::rule::{PatternStyle, Permission};
use crate::text::TextBuf;

fn read(guard: Guard) -> crate::policy::load::Policies {
    Machine::with(&[("guard.toml", guard.text())]).read(&["guard.toml"], None).unwrap()
}

#[test]
fn every_guard_passes_its_own_tests() {
    let mut failures = Vec::new();
    for guard in Guard::all() {
        let policy = Policy::parse(&format!("default = 'allow'\nguards = ['{guard}']"), "p.toml").unwrap();
        let tests = read(guard).tests;
        assert!(!tests.is_empty(), "{guard}");
        for test in tests {
            let machine = Machine::with(&[("home/.profile", "")]);
            for (name, text) in &test.files {
                let name = name.strip_prefix("~/").map_or(format!("ws/{name}"), |it| format!("home/{it}"));
                let (path, is_directory) = (machine.path(&name), name.ends_with('/'));
                std::fs::create_dir_all(if is_directory { &path } else { path.parent().unwrap() }).unwrap();
                if !is_directory {
                    std::fs::write(path, text).unwrap();
                }
            }
            let decision = policy.check(test.request(), &test.context(&machine.context())).decision();
            if decision != test.expect {
                failures.push(format!("{guard}: `{}` got {decision}, not {}", test.text, test.expect));
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn parsing_on_demand_loses_no_rule() {
    for guard in Guard::all() {
        let whole = read(guard).policy.layers.remove(0).rules;
        assert_eq!(whole.len(), guard.rules().len(), "{guard}: the tests must come last");
        for permission in Permission::ALL {
            let is_needed = whole.iter().any(|rule| rule.permissions.has(permission));
            assert_eq!(is_needed, !guard.rules_about(permission).is_empty(), "{guard}: {permission:?}");
        }
    }
}

#[test]
fn every_stop_gives_its_reason() {
    for rule in Guard::all().flat_map(Guard::rules).filter(|rule| rule.stops()) {
        assert!(rule.reason().is_some(), "{}", rule.pattern());
    }
}

#[test]
fn the_outline_finds_every_pattern_on_commands() {
    for guard in Guard::all() {
        for rule in guard.rules().iter().filter(|rule| rule.permissions.bash) {
            let pattern = rule.pattern();
            let is_regex = rule.style() == PatternStyle::Regex;
            let plain = if is_regex { pattern.strip_prefix('^').unwrap() } else { pattern };
            assert!(plain.starts_with(|c: char| c.is_ascii_lowercase()), "{guard}: {pattern}");
            let words: Vec<_> = plain.split(' ').map(TextBuf::from).collect();
            assert!(outline::may_be_about(guard.rule_text(), &words), "{guard}: {pattern}");
        }
        assert!(!outline::may_be_about(guard.rule_text(), &["git".into(), "status".into()]), "{guard}");
    }
}
