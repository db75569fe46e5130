use super::{assert_errors, rules};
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
            ("[[rule.x]]", "1: write `[[rule]]`"),
            ("[[rule]\naction = 'deny'", "1: invalid TOML"),
            ("[rule]", "1: write `[[rule]]`"),
            ("rule = []\n[[rule]]", "2: `rule` is given twice"),
            ("\n[[rule]]\npaths = ['a']", "2: `action` is missing"),
            ("[[rule]]\naction = 'deny'", "1: the rule needs one of `paths`"),
            ("[[rule]]\npath = ['a']", "2: unknown key `path`; did you mean `paths`?"),
            ("[[rule]]\nread = ['a']\nread = ['b']", "3: `read` is given twice"),
            ("[[rule]]\ndefault = 'ask'", "2: `default` belongs at the top"),
            ("[[rule]]\nread = ['a'\n[[rule]]", "3: invalid TOML"),
            ("[[test]]\nread = 'a'\nedit = 'a'", "1: the test needs exactly one"),
            ("[[test]]\nread = 'a'", "1: `expect` is missing"),
            ("guards = ['secret']", "1: unknown guard `secret`; did you mean `secrets`?"),
            ("guards = 'work'", "1: expected a list"),
            ("approve = true", r#"1: expected "off", "read", "write" or "project", found a boolean"#),
            ("undo = 'false'", "1: expected true or false"),
            ("mode = 'watch'", "1: unknown mode `watch`"),
            ("[log]\nfile = '/log'\nguards = []", "3: `guards` belongs at the top"),
            ("[[test]]\nread = 'a'\nexpect = 'ask'\nfiles = ['']", "4: the file's name is empty"),
            ("[[log]]", "1: write `[log]`"),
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
