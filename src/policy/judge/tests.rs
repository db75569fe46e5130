//! What cannot be set up from outside the crate.

use crate::fs::{AbsPath, Root};
use crate::{Context, Decision, Policy, Request};

const RULES: &str = r#"
default = "allow"
[[rule]]
action = "deny"
paths = ["./secret/", "*.pem"]
bash = ["rm *"]
[[rule]]
action = "allow"
paths = ["./secret/open.txt"]
"#;

fn decide(request: Request, context: &Context) -> Decision {
    Policy::parse(RULES, "shellscope.toml").unwrap().check(request, context).decision()
}

#[test]
fn denies_follow_the_file_system_in_ignoring_case_and_allows_do_not() {
    let exact = Context::new("/ws").unwrap();
    let folding = Context { workspace: Root::ignoring_case(AbsPath::new("/ws").unwrap()), ..exact.clone() };
    let requests = [
        Request::Read("SECRET/key"),
        Request::Read("/WS/secret/key"),
        Request::Edit("a.PEM"),
        Request::Command("cat Secret/key"),
        Request::Command("RM x"),
        Request::Read("Secret/OPEN.txt"),
    ];
    for request in requests {
        assert_eq!(decide(request, &exact), Decision::Allow, "{request:?}");
        assert_eq!(decide(request, &folding), Decision::Deny, "{request:?}");
    }
}

#[test]
fn inside_a_host_the_text_may_go_on_despite_errexit() {
    let plain = Context::new("/ws").unwrap();
    let hosted = Context { in_host: true, ..plain.clone() };
    let command = Request::Command("set -e; false; rm x");
    assert_eq!([decide(command, &plain), decide(command, &hosted)], [Decision::Ask, Decision::Deny]);
    assert_eq!(decide(Request::Command("bash -ec 'false; rm x'"), &hosted), Decision::Ask);
}
