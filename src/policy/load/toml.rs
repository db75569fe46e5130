//! TOML to a tree.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::tree::{Fault, Node, TableEntry, Value};

pub(super) fn parse(text: &str) -> Result<Vec<TableEntry<'_>>, Fault> {
    let root = DeTable::parse(text).map_err(|error| {
        let span = error.span().unwrap_or_default();
        let cause = match (error.message(), text.get(span.clone())) {
            ("duplicate key", Some(key)) => format!("`{key}` is given twice; keep one"),
            (message, _) => format!("invalid TOML: {message}"),
        };
        Fault::new(&span, cause)
    })?;
    Ok(entries(root.into_inner()))
}

fn entries(table: DeTable<'_>) -> Vec<TableEntry<'_>> {
    let entries = table.into_iter();
    entries
        .map(|(key, value)| TableEntry { span: key.span(), key: key.into_inner(), node: node(value) })
        .collect()
}

/// The parser bounds the depth.
fn node(parsed: Spanned<DeValue<'_>>) -> Node<'_> {
    let span = parsed.span();
    let value = match parsed.into_inner() {
        DeValue::String(text) => Value::Text(text),
        DeValue::Boolean(flag) => Value::Flag(flag),
        DeValue::Integer(number) => {
            u64::from_str_radix(number.as_str(), number.radix()).map_or(Value::Other, Value::Count)
        }
        DeValue::Float(_) | DeValue::Datetime(_) => Value::Other,
        DeValue::Array(values) => Value::List(values.into_iter().map(node).collect()),
        DeValue::Table(table) => Value::Table(entries(table)),
    };
    Node { span, value }
}
