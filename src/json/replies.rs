//! What a binding is told. Fields may be added, but none may change.

use std::iter;

use serde::Serialize;
use serde_json::{Value, json};

use super::calls::Offsets;
use super::encode;
use crate::{Access, Analysis, Approval, Decision, Error, PolicyTest, Verdict};

#[derive(Serialize)]
pub(super) struct Checked {
    #[serde(flatten)]
    pub verdict: Verdict,
    pub suggestions: Vec<Approval>,
}

#[derive(Serialize)]
pub(super) struct Tested {
    passed: bool,
    file: String,
    line: usize,
    request: String,
    expect: Decision,
    decision: Decision,
}

impl Tested {
    pub fn new(test: &PolicyTest, decision: Decision) -> Self {
        Self {
            passed: decision == test.expected(),
            file: test.citation().file().to_string_lossy().into_owned(),
            line: test.citation().line(),
            request: test.request().text().to_owned(),
            expect: test.expected(),
            decision,
        }
    }
}

pub(super) fn analysis(analysis: &Analysis) -> Value {
    let invocations = analysis.invocations().iter().map(|it| {
        let words: Vec<_> = it.words().collect();
        json!({ "text": it.text(), "words": words, "directory": it.directory(), "span": it.span() })
    });
    let files = analysis.files().iter().map(|it| {
        json!({ "access": access(it.access()), "path": it.path(), "recursive": it.is_recursive(), "span": it.span() })
    });
    let unresolved = analysis
        .unresolved()
        .iter()
        .map(|it| json!({ "kind": it.kind(), "message": it.to_string(), "span": it.span() }));
    json!({
        "invocations": invocations.collect::<Value>(),
        "files": files.collect::<Value>(),
        "unresolved": unresolved.collect::<Value>(),
    })
}

fn access(access: Access) -> &'static str {
    match access {
        Access::Read => "read",
        Access::Edit => "edit",
        Access::List => "list",
        Access::Metadata => "metadata",
        Access::Mention => "mention",
    }
}

impl Offsets {
    /// Encodes a reply whose spans are bytes of `text`.
    pub fn encode(self, reply: &impl Serialize, text: &str) -> Result<String, Error> {
        if self == Self::Bytes || text.is_ascii() {
            return encode(reply);
        }
        let (mut by_byte, mut units) = (Vec::with_capacity(text.len() + 1), 0);
        for character in text.chars() {
            by_byte.extend(iter::repeat_n(units, character.len_utf8()));
            units += if self == Self::Utf16 { character.len_utf16() } else { 1 };
        }
        by_byte.push(units);
        let mut reply = json!(reply);
        recount(&mut reply, &by_byte);
        encode(&reply)
    }
}

fn recount(value: &mut Value, by_byte: &[usize]) {
    match value {
        Value::Array(values) => values.iter_mut().for_each(|value| recount(value, by_byte)),
        Value::Object(fields) => {
            for end in fields
                .get_mut("span")
                .and_then(Value::as_object_mut)
                .into_iter()
                .flat_map(|span| span.values_mut())
            {
                *end = json!(end.as_u64().and_then(|byte| by_byte.get(byte as usize)).or(by_byte.last()));
            }
            fields.values_mut().for_each(|value| recount(value, by_byte));
        }
        _ => {}
    }
}
