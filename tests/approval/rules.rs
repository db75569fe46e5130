//! What the user's allow rules vouch for.

use shellscope::Level;

use crate::{Project, policy};

const RULES: &str = "default = 'allow'
[[rule]]
action = 'allow'
bash = ['*', '* --help', 'frob list *', 'npm test', 'npm run build', 'xargs *', 'bash *', 'rm -rf /tmp/*', './scripts/*']";

#[test]
fn a_rule_vouches_for_the_call_and_nothing_around_it() {
    let (project, policy) = (Project::new(true), policy(RULES, Level::Read));
    let approved = [
        "cd web && npm test 2>&1 | tail",
        "CI=1 timeout 60 npm test",
        "npm run build",
        "frob list ~/Documents",
        "for x in a b; do frob list $x; done",
        "./scripts/test.sh --all",
        "rm -rf /tmp/shellscope-a /tmp/shellscope-b",
    ];
    let refused = [
        "frob drop",
        "frob --help",
        "npm test -- --update",
        "npm test > out.txt",
        "frob list < ~/Documents/thesis.md",
        "X=1 frob list",
        "frob list $DATABASE_URL",
        "cd ~/other && npm test",
        "x=list; frob $x",
        "npm() { frob drop; }; npm test",
        "echo a | xargs frob drop",
        "bash -c 'source ~/other/run.sh'",
        "./scripts/../../other/run.sh",
        "rm -rf /tmp/x /usr/share/doc",
        "rm -rf /tmp/x/../../home/dev/Documents",
        "rm -rf /tmp/$(cat notes.txt)",
        "rm -rf /tmp/",
    ];
    for (commands, expected) in [(&approved[..], true), (&refused, false)] {
        for command in commands {
            let verdict = project.check(&policy, command);
            assert_eq!(verdict.is_approved(), expected, "{command}: {:?}", verdict.unapproved());
        }
    }
}
