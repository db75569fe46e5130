//! OpenCode's `{env:NAME}` and `{file:path}`.

use std::borrow::Cow;
use std::path::Path;

use crate::effects::Span;
use crate::limits::TEXT_BYTES;
use crate::policy::load::tree::{Fault, Node, Value};
use crate::policy::load::{Discovery, json};
use crate::policy::rule::Source;

/// A config's text with its variables filled in. The host does that before it parses, so one may stand
/// outside any string.
pub(in crate::policy::load) struct Substituted<'a> {
    text: Cow<'a, str>,
    /// Where each value ends in `text`, and where its placeholder ends in the file.
    ends: Vec<(usize, usize)>,
}

impl<'a> Substituted<'a> {
    /// Without discovery the variables are unknown, and stay as they are.
    pub fn new(written: &'a str, discovery: Option<&Discovery>) -> Self {
        let Some(discovery) = discovery.filter(|_| written.contains("{env:")) else {
            return Self { text: Cow::Borrowed(written), ends: Vec::new() };
        };
        let (mut text, mut ends, mut rest) = (String::new(), Vec::new(), written);
        while let Some((before, name, after)) = placeholder(rest, "{env:") {
            text.extend([before, &discovery.variable(name).unwrap_or_default()]);
            ends.push((text.len(), written.len() - after.len()));
            rest = after;
        }
        Self { text: Cow::Owned(text + rest), ends }
    }

    pub fn is_as_written(&self) -> bool {
        self.ends.is_empty()
    }

    /// The spans are those of the file, so that no message shows the value of a variable.
    pub fn parse(&self) -> Result<Node<'_>, Fault> {
        let mut root = json::parse(&self.text)
            .map_err(|fault| Fault { offset: self.written_offset(fault.offset), ..fault })?;
        if !self.is_as_written() {
            self.move_spans(&mut root);
        }
        Ok(root)
    }

    fn move_spans(&self, node: &mut Node) {
        node.span = self.written_span(&node.span);
        match &mut node.value {
            Value::List(nodes) => nodes.iter_mut().for_each(|node| self.move_spans(node)),
            Value::Table(entries) => {
                for entry in entries {
                    entry.span = self.written_span(&entry.span);
                    self.move_spans(&mut entry.node);
                }
            }
            _ => {}
        }
    }

    fn written_span(&self, span: &Span) -> Span {
        self.written_offset(span.start)..self.written_offset(span.end)
    }

    fn written_offset(&self, offset: usize) -> usize {
        let passed = self.ends.partition_point(|(end, _)| *end <= offset);
        let moved = self.ends[..passed].last().map_or(offset, |(end, written)| written + (offset - end));
        self.ends.get(passed).map_or(moved, |(_, next)| moved.min(*next))
    }
}

/// A string of a rule with its files filled in. Only rules are, so a file with an API key is never opened.
pub(super) fn fill<'t>(
    text: &'t str,
    span: &Span,
    config: &Path,
    discovery: Option<&Discovery>,
) -> Result<Cow<'t, str>, Fault> {
    if !text.contains('{') {
        return Ok(Cow::Borrowed(text));
    }
    if let Some((_, name, _)) = placeholder(text, "{env:").filter(|_| discovery.is_none()) {
        let cause = format!("the environment is not read, so `{{env:{name}}}` is unknown; write its value");
        return Err(Fault::new(span, cause));
    }
    let (mut filled, mut rest) = (String::new(), text);
    while let Some((before, path, after)) = placeholder(rest, "{file:") {
        let file = match path.strip_prefix("~/").zip(discovery.and_then(Discovery::home)) {
            Some((below, home)) => home.join(below),
            None => config.with_file_name(path),
        };
        let content = Source::read(&file).map_err(|error| Fault::new(span, error.to_string()))?;
        filled.extend([before, content.text.trim()]);
        if filled.len() > TEXT_BYTES {
            return Err(Fault::new(span, "the files named here are too large"));
        }
        rest = after;
    }
    Ok(Cow::Owned(filled + rest))
}

/// The text before the first placeholder, its argument, and the text after it.
fn placeholder<'t>(text: &'t str, opening: &str) -> Option<(&'t str, &'t str, &'t str)> {
    let (before, rest) = text.split_once(opening)?;
    let (argument, after) = rest.split_once('}')?;
    Some((before, argument, after))
}
