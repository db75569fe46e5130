//! Agents written in Markdown, whose settings are YAML between two lines of `---`.

use saphyr_parser::{Event, Parser, ScalarStyle, StrInput};

use crate::effects::Span;
use crate::limits::NESTING;
use crate::policy::load::tree::{Fault, Node, TableEntry, Value};

const RULE_KEYS: [&str; 3] = ["permission", "permissions", "tools"];

/// The settings that hold rules. The host forgives much in the others, such as a colon in a description.
pub(super) fn parse(text: &str) -> Result<Node<'static>, Fault> {
    let mut lines = text
        .split_inclusive(['\r', '\n'])
        .scan(0, |at, line| Some((std::mem::replace(at, *at + line.len()), line)));
    let is_fence = |line: &str| line.trim_end() == "---";
    let has_settings = lines.next().is_some_and(|(_, line)| is_fence(line));
    let (mut yaml, mut offsets, mut is_kept) = (String::new(), Vec::new(), false);
    for (start, line) in lines.take_while(|(_, line)| has_settings && !is_fence(line)) {
        if !line.starts_with([' ', '\t', '\r', '\n', '#', '-', '}', ']']) {
            is_kept = line
                .split_once(':')
                .is_some_and(|(key, _)| RULE_KEYS.contains(&key.trim_matches(['"', '\'', ' '])));
        }
        if is_kept {
            yaml.push_str(line);
            offsets.extend(line.char_indices().map(|(at, _)| start + at));
        }
    }
    let mut reader = Yaml { events: Parser::new_from_str(&yaml), offsets };
    Ok(reader.node(0)?.unwrap_or(Node { span: 0..0, value: Value::Table(Vec::new()) }))
}

struct Yaml<'a> {
    events: Parser<'a, StrInput<'a>>,
    /// Where each character of the YAML is in the file.
    offsets: Vec<usize>,
}

impl Yaml<'_> {
    /// The next value, or `None` at the end of what holds it.
    fn node(&mut self, depth: usize) -> Result<Option<Node<'static>>, Fault> {
        let Some(event) = self.events.next() else { return Ok(None) };
        let (event, place) = event.map_err(|error| Fault {
            offset: self.offset(error.marker().index()),
            cause: format!("invalid YAML: {}", error.info()),
        })?;
        let span: Span = self.offset(place.start.index())..self.offset(place.end.index());
        let value = match event {
            Event::StreamStart | Event::DocumentStart(_) => return self.node(depth),
            _ if depth > NESTING => return Err(Fault::new(&span, "the values nest too deeply")),
            Event::Alias(_) => {
                return Err(Fault::new(&span, "YAML aliases are not read; write the value out"));
            }
            Event::Scalar(text, style, ..) => match (&*text, style) {
                ("true" | "True" | "TRUE", ScalarStyle::Plain) => Value::Flag(true),
                ("false" | "False" | "FALSE", ScalarStyle::Plain) => Value::Flag(false),
                ("" | "~" | "null", ScalarStyle::Plain) => Value::Table(Vec::new()),
                _ => Value::Text(text.into_owned().into()),
            },
            Event::SequenceStart(..) => Value::List(
                std::iter::from_fn(|| self.node(depth + 1).transpose()).collect::<Result<_, _>>()?,
            ),
            Event::MappingStart(..) => Value::Table(self.entries(depth + 1)?),
            _ => return Ok(None),
        };
        Ok(Some(Node { span, value }))
    }

    fn entries(&mut self, depth: usize) -> Result<Vec<TableEntry<'static>>, Fault> {
        let mut entries = Vec::new();
        while let Some(Node { span, value }) = self.node(depth)? {
            let key = match value {
                Value::Text(key) => key,
                Value::Flag(flag) => flag.to_string().into(),
                _ => return Err(Fault::new(&span, "put this key in quotes")),
            };
            entries.extend(self.node(depth)?.map(|node| TableEntry { key, span, node }));
        }
        Ok(entries)
    }

    fn offset(&self, character: usize) -> usize {
        self.offsets.get(character).or(self.offsets.last()).copied().unwrap_or_default()
    }
}
