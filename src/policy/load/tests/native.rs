use proptest::prelude::*;

use super::{assert_errors, rules, seeded};
use crate::{Decision, Policy};

#[test]
fn a_path_gets_its_anchor() {
    let cases = [
        (".env*", "<Anywhere>.env*"),
        ("secret/", "<Anywhere>secret/"),
        ("secret/  ", "<Anywhere>secret/"),
        ("**/a/b", "<Anywhere>a/b"),
        ("**", "<Anywhere>*"),
        ("a/b", "<Workspace>a/b"),
        ("./a", "<Workspace>a"),
        ("./a//./я/", "<Workspace>a/я/"),
        (".", "<Workspace>"),
        ("~/.ssh/", "<Home>.ssh/"),
        ("$HOME/x", "<Home>x"),
        ("~", "<Home>"),
        ("/etc/shadow", "</>etc/shadow"),
        ("/", "</>"),
    ];
    for (pattern, expected) in cases {
        let text = format!("[[rule]]\naction = 'deny'\npaths = ['{pattern}']");
        assert_eq!(rules("p.toml", &text), [format!("deny re {expected}")]);
    }
}

#[test]
fn every_toml_spelling_gives_the_same_rules() {
    let texts = [
        "[[rule]]\naction = \"ask\"\nread = [\"a\"]\nbash = [\"b *\", \"[c]\"]\n[[rule]]\naction = 'deny'\nbash_regex = ['\\d']",
        "\u{FEFF}# c\r\n  [[ rule ]] # [x]\r\n'action' = '''ask'''\r\nread = [\"\\u0061\"]\r\nbash = [\r\n'b *', # c\r\n\"\"\"\r\n[c]\"\"\",\r\n]\r\n\r\n\t[[\"rule\"]]\r\nbash_regex = [\"\\\\d\"]\r\naction = 'deny'\r\n",
        "rule = [\n{action = 'ask', read = ['a'], bash = ['b *', '[c]']},\n{action = 'deny', bash_regex = ['\\d']},\n]",
    ];
    for text in texts {
        assert_eq!(
            rules("p.toml", text),
            ["ask r <Anywhere>a", "ask b b *", "ask b [c]", r"deny b regex \d"]
        );
    }
}

#[test]
fn settings_reasons_and_lines_are_kept() {
    let text = "default = 'ask'\nunresolved = 'deny'\nrecursive = 'allow'\n\
                [[rule]]\naction = 'deny'\nedit = [\n'a',\n'b']\nreason = 'Why'";
    let layer = Policy::parse(text, "p.toml").unwrap().layers.remove(0);
    assert_eq!((layer.unresolved, layer.recursive), (Decision::Deny, Decision::Allow));
    assert_eq!(layer.default.map(|rule| (rule.action(), rule.line())), Some((Decision::Ask, 1)));
    let rules: Vec<_> = layer.rules.iter().map(|rule| (rule.line(), rule.reason())).collect();
    assert_eq!(rules, [(7, Some("Why")), (8, Some("Why"))]);
}

#[test]
fn an_error_names_its_line_and_cause() {
    assert_errors(
        "p.toml",
        &[
            ("\ndefualt = 'ask'", "2: unknown key `defualt`; did you mean `default`?"),
            ("default = 'Denny'", "1: unknown action `Denny`; did you mean `deny`?"),
            ("default = 'block'", "1: unknown action `block`; expected one of `allow`, `ask`, `deny`"),
            ("default = deny", "1: invalid TOML: string values must be quoted"),
            ("default = true", r#"1: expected "allow", "ask" or "deny", found a boolean"#),
            ("default = 'ask'\ndefault = 'ask'", "2: `default` is given twice"),
            ("default =", "1: invalid TOML"),
            ("default", "1: invalid TOML: key with no value"),
            ("[[rule]]\nread\naction = 'ask'", "2: invalid TOML: key with no value"),
            ("rule = [{action = 'ask', bash = ['a'], read}]", "1: invalid TOML"),
            ("new = 1\nversion = 2", "2: the policy has version 2"),
            ("action = 'deny'", "1: `action` belongs under a `[[rule]]` header"),
            ("[[rules]]", "1: unknown table `rules`; did you mean `rule`?"),
            ("[[rule.x]]", "1: unknown table `rule.x`"),
            ("[[rule]\naction = 'deny'", "1: invalid TOML"),
            ("[rule]", "1: write `[[rule]]`"),
            ("rule = []\n[[rule]]", "2: `rule` is given twice"),
            ("\n[[rule]]\npaths = ['a']", "2: `action` is missing"),
            ("[[rule]]\naction = 'deny'", "1: the rule needs `paths`"),
            ("[[rule]]\npath = ['a']", "2: unknown key `path`; did you mean `paths`?"),
            ("[[rule]]\nread = ['a']\nread = ['b']", "3: `read` is given twice"),
            ("[[rule]]\ndefault = 'ask'", "2: `default` belongs at the top"),
            ("[[rule]]\nread = ['a'\n[[rule]]", "3: invalid TOML"),
            ("[[test]]\nread = 'a'\nedit = 'a'", "1: the test needs exactly one"),
            ("[[test]]\nread = 'a'", "1: `expect` is missing"),
            ("[log]\nfile = 'log'", "2: the log's path must start with"),
            ("[log]\nfile = '/log'\nmax_bytes = 0", "3: `max_bytes` must be"),
        ],
    );
}

#[test]
fn a_pattern_that_means_nothing_is_an_error() {
    let cases = [
        ("paths = 'a'", "expected a list in square brackets, found a string"),
        ("paths = [1]", "expected a string in quotes, found a number"),
        ("bash = [' ']", "the pattern is empty"),
        ("paths = [' a']", "the pattern ` a` starts or ends with a space"),
        ("paths = ['!a']", "a pattern cannot start with `!`"),
        ("paths = ['../a']", "a pattern cannot hold `..`"),
        ("paths = ['$XDG_CONFIG_HOME/a']", "`$XDG_CONFIG_HOME` is not expanded"),
        ("bash_regex = ['(a']", "invalid regular expression `(a`: unclosed group"),
        (r"bash_regex = ['\p{Nope}']", r"invalid regular expression `\p{Nope}`: Unicode property not found"),
        ("bash_regex = ['(?-u).']", "invalid regular expression `(?-u).`: pattern can match invalid UTF-8"),
    ];
    for (line, cause) in cases {
        assert_errors("p.toml", &[(&format!("[[rule]]\naction = 'deny'\n{line}"), &format!("3: {cause}"))]);
    }
}

proptest! {
    #![proptest_config(seeded(4_000))]

    /// We drive the parser ourselves, and must not take what the `toml` crate would refuse.
    #[test]
    fn only_valid_toml_is_accepted(at in 0..200_usize, cut in 0..12_usize, junk in 0..JUNK.len()) {
        let text = "default = 'ask' # c\nlog.file = '/l'\ntest = [{read = 'a', expect = 'ask'}]\n\
                    [[rule]]\naction = \"deny\"\nread = [\n'a', 'b',\n]\nedit = ['c']\n[[rule]]\nbash = []\naction = 'ask'";
        let at = at % text.len();
        let text = [&text[..at], JUNK[junk], text.get(at + cut..).unwrap_or_default()].concat();
        prop_assert!(Policy::parse(&text, "p.toml").is_err() || toml::de::DeTable::parse(&text).is_ok(), "{text}");
    }
}

const JUNK: &[&str] = &["", " ", "\n", "\r", ",", ".", "=", "[", "]", "{", "}", "'", "#", "x", "\0"];
