//! JSON, with comments and trailing commas, to a tree.

use std::borrow::Cow;

use jsonc_parser::ast::{self, ObjectPropName};
use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, ParseOptions};

use super::tree::{Fault, Node, TableEntry, Value};
use crate::effects::Span;

/// An empty text is an empty object, as it is for the hosts.
pub(super) fn parse(text: &str) -> Result<Node<'_>, Fault> {
    // The hosts refuse these, so a verdict on such a file would be on rules that are not in force.
    let options = ParseOptions {
        allow_loose_object_property_names: false,
        allow_missing_commas: false,
        allow_single_quoted_strings: false,
        ..ParseOptions::default()
    };
    let parsed = jsonc_parser::parse_to_ast(text, &CollectOptions::default(), &options).map_err(|error| {
        Fault { offset: error.range().start, cause: format!("invalid JSON: {}", error.kind()) }
    })?;
    Ok(parsed.value.map_or(Node { span: 0..0, value: Value::Table(Vec::new()) }, node))
}

/// The parser bounds the depth.
fn node(parsed: ast::Value<'_>) -> Node<'_> {
    let span = span(&parsed);
    let value = match parsed {
        ast::Value::StringLit(text) => Value::Text(text.value),
        ast::Value::BooleanLit(flag) => Value::Flag(flag.value),
        ast::Value::NumberLit(number) => number.value.parse().map_or(Value::Other, Value::Count),
        ast::Value::NullKeyword(_) => Value::Other,
        ast::Value::Array(array) => Value::List(array.elements.into_iter().map(node).collect()),
        ast::Value::Object(object) => Value::Table(object.properties.into_iter().map(entry).collect()),
    };
    Node { span, value }
}

fn entry(property: ast::ObjectProp<'_>) -> TableEntry<'_> {
    let span = span(&property.name);
    let key = match property.name {
        ObjectPropName::String(name) => name.value,
        ObjectPropName::Word(name) => Cow::Borrowed(name.value),
    };
    TableEntry { key, span, node: node(property.value) }
}

fn span(parsed: &impl Ranged) -> Span {
    parsed.start()..parsed.end()
}
