//! The fields of a JSON object, decoded only on demand.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::value::RawValue;

use crate::failure::Failure;

/// A JSON object. A field that is never asked for costs no memory and cannot fail, whatever it holds.
#[derive(Debug, Deserialize)]
pub(super) struct Fields<'a>(#[serde(borrow)] BTreeMap<String, &'a RawValue>);

impl<'a> Fields<'a> {
    pub fn parse(json: &'a [u8]) -> Result<Self, Failure> {
        serde_json::from_slice(json).map_err(|error| Failure::new(format!("not a JSON object: {error}")))
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    /// Whether one of these fields is `true`.
    pub fn is_true(&self, names: &[&str]) -> bool {
        names.iter().filter_map(|name| self.0.get(*name)).any(|json| json.get() == "true")
    }

    /// The first of these fields that is there and not null.
    pub fn optional<T: Deserialize<'a>>(&self, names: &[&str]) -> Result<Option<T>, Failure> {
        let given = |name| Some((name, self.0.get(name).copied()?.get())).filter(|(_, json)| *json != "null");
        let decode = |(name, json)| {
            serde_json::from_str(json).map_err(|error| Failure::new(format!("bad `{name}`: {error}")))
        };
        names.iter().copied().find_map(given).map(decode).transpose()
    }

    pub fn required<T: Deserialize<'a>>(&self, names: &[&str]) -> Result<T, Failure> {
        self.optional(names)?.ok_or_else(|| Failure::new(format!("no `{}`", names.join("` or `"))))
    }

    /// The strings in all of these fields, each of which may hold one or a list. Empty ones are left out.
    pub fn strings(&self, names: &[&str]) -> Result<Vec<String>, Failure> {
        let mut strings = Vec::new();
        for name in names {
            match self.optional::<Vec<String>>(&[name]) {
                Ok(list) => strings.extend(list.unwrap_or_default()),
                Err(_) => strings.push(self.required(&[name])?),
            }
        }
        strings.retain(|string| !string.is_empty());
        Ok(strings)
    }
}
