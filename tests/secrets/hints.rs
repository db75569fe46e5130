//! What a denial tells the agent to do must pass, and must show nothing.

use shellscope::Decision;

use crate::project::{MARK, Project};

const MORE: &str =
    "put 'web/a b.pem' TOKEN_KEY=CANARY; put 'x[1].env' B=CANARY; put web/.envrc 'export TOKEN=CANARY'";

#[test]
fn a_hint_leaves_out_every_protected_file_at_once() {
    let project = Project::after(MORE);
    let commands = [
        "grep -rn HINT API_KEY .",
        "grep -r HINT -v nothing web .",
        "rg -uu HINT STRIPE",
        "git grep --no-index -e = -- . HINT",
        "find . -type f HINT | xargs grep -n STRIPE",
        "tar cf - HINT .",
    ];
    for command in commands {
        let verdict = project.check(&command.replace("HINT", ""));
        assert_eq!(verdict.decision(), Decision::Deny, "{command}");
        let second =
            command.replace("HINT", verdict.findings()[0].hint().unwrap_or_else(|| panic!("{command}")));
        assert_eq!(project.check(&second).decision(), Decision::Allow, "{second}");
        assert!(!project.run(&second).contains(MARK), "{second}");
    }
}

#[test]
fn a_denial_tells_the_way_that_works() {
    let project = Project::after("");
    let told = |command: &str| project.check(command).findings()[0].to_string();
    assert!(told("cat .env").ends_with("load it with `source .env`; list its names with `cut -d= -f1 .env`"));
    for command in [
        "cat web/.env.local",
        "cat ~/.ssh/id_ed25519",
        "env",
        "echo $DEPLOY_TOKEN",
        ". .env; echo $API_KEY",
        "gh auth token",
    ] {
        let told = told(command);
        let ways: Vec<_> = told.split_once("; ").unwrap().1.split('`').skip(1).step_by(2).collect();
        assert!(!ways.is_empty(), "{told}");
        ways.iter().for_each(|way| assert_eq!(project.check(way).decision(), Decision::Allow, "{told}"));
    }
}
