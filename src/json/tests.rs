use serde_json::{Value, json};

use super::JsonSession;

fn call(session: &JsonSession, call: &Value) -> Value {
    serde_json::from_str(&session.call(&call.to_string())).unwrap()
}

fn open(text: &str, offsets: &str) -> (JsonSession, Value) {
    let session = JsonSession::default();
    let source = json!({ "parse": { "text": text, "file": "p.toml" } });
    let reply = call(&session, &json!({ "open": { "source": source, "offsets": offsets } }));
    (session, reply)
}

fn check(command: &str, approvals: Option<String>) -> Value {
    json!({ "check": { "request": { "command": command }, "setting": { "workspace": "/ws" }, "approvals": approvals } })
}

#[test]
fn spans_count_as_the_caller_does() {
    for (offsets, start) in [("bytes", 13), ("utf16", 10), ("characters", 9)] {
        let (session, _) = open("[[rule]]\naction = 'deny'\nbash = ['rm *']", offsets);
        let reply = call(&session, &check("echo é😀; rm x", None));
        assert_eq!(reply["findings"][0]["span"], json!({ "start": start, "end": start + 4 }), "{offsets}");
    }
}

#[test]
fn what_is_suggested_lifts_the_ask() {
    let (session, _) = open("default = 'ask'", "bytes");
    let suggestions = &call(&session, &check("git status -s", None))["suggestions"];
    let stored = json!({ "version": 1, "approvals": suggestions }).to_string();
    assert_eq!(call(&session, &check("git status", Some(stored)))["decision"], "allow");
}

#[test]
fn every_failure_is_a_reply() {
    let (closed, reply) = open("\ndefualt = 'ask'", "bytes");
    assert_eq!((&reply["error"]["file"], &reply["error"]["line"]), (&json!("p.toml"), &json!(2)));
    let (session, _) = open("", "bytes");
    let cases = [
        (&closed, check("ls", None), "no policy is open"),
        (&session, json!({ "open": { "source": "starter" } }), "open already"),
        (&session, json!({ "lint": { "workspace": "ws" } }), "must be an absolute path"),
        (&session, json!({ "lint": { "workspace": "/ws", "cwd": "a" } }), "unknown field `cwd`"),
        (&session, check("ls", Some("{}".into())), "no format version"),
        (&session, json!([]), "invalid call"),
    ];
    for (session, request, message) in cases {
        let reply = call(session, &request);
        assert!(reply["error"]["message"].as_str().is_some_and(|it| it.contains(message)), "{reply}");
    }
}
