//! The values of a JSON or TOML file, with their places in its text.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

use crate::Decision;
use crate::effects::Span;

#[derive(Debug)]
pub(super) struct Node<'a> {
    pub span: Span,
    pub value: Value<'a>,
}

#[derive(Debug)]
pub(super) enum Value<'a> {
    Text(Cow<'a, str>),
    Count(u64),
    Flag(bool),
    List(Vec<Node<'a>>),
    /// In written order, with any repeated keys.
    Table(Vec<TableEntry<'a>>),
    /// A kind of value that no policy uses.
    Other,
}

#[derive(Debug)]
pub(super) struct TableEntry<'a> {
    pub key: Cow<'a, str>,
    /// Of the key.
    pub span: Span,
    pub node: Node<'a>,
}

/// What is wrong at a place in a text.
#[derive(Debug)]
pub(super) struct Fault {
    pub offset: usize,
    pub cause: String,
}

impl Fault {
    pub fn new(span: &Span, cause: impl Into<String>) -> Self {
        Self { offset: span.start, cause: cause.into() }
    }

    pub fn unknown(span: &Span, what: &str, word: &str, known: &[&str]) -> Self {
        Self::new(span, unknown(what, word, known))
    }
}

/// Says that a word is none of the known ones, and which was probably meant.
pub(crate) fn unknown(what: &str, word: &str, known: &[&str]) -> String {
    match closest(word, known, word.len().div_ceil(3).min(3)) {
        Some(meant) => format!("unknown {what} `{word}`; did you mean `{meant}`?"),
        None => format!("unknown {what} `{word}`; expected one of `{}`", known.join("`, `")),
    }
}

impl<'a> Node<'a> {
    pub fn text(&self) -> Result<&str, Fault> {
        match &self.value {
            Value::Text(text) => Ok(text),
            _ => Err(self.expected("a string in quotes")),
        }
    }

    pub fn list(&self) -> Result<&[Self], Fault> {
        match &self.value {
            Value::List(nodes) => Ok(nodes),
            _ => Err(self.expected("a list in square brackets")),
        }
    }

    pub fn table(&self) -> Result<&[TableEntry<'a>], Fault> {
        match &self.value {
            Value::Table(entries) => Ok(entries),
            _ => Err(self.expected("keys with values")),
        }
    }

    pub fn action(&self) -> Result<Decision, Fault> {
        self.choice("action", [("allow", Decision::Allow), ("ask", Decision::Ask), ("deny", Decision::Deny)])
    }

    /// What one of a few words stands for, in any letter case.
    pub fn choice<T: Copy, const N: usize>(&self, what: &str, words: [(&str, T); N]) -> Result<T, Fault> {
        let names = words.map(|(name, _)| name);
        let word = self.text().map_err(|_| {
            let (last, others) = names.split_last().unwrap_or((&"", &[]));
            self.expected(&format!(r#""{}" or "{last}""#, others.join(r#"", ""#)))
        })?;
        let found = words.iter().find(|(name, _)| name.eq_ignore_ascii_case(word));
        found.map(|(_, value)| *value).ok_or_else(|| Fault::unknown(&self.span, what, word, &names))
    }

    pub fn flag(&self) -> Result<bool, Fault> {
        match self.value {
            Value::Flag(flag) => Ok(flag),
            _ => Err(self.expected("true or false, without quotes")),
        }
    }

    /// Every value of a key, if this is a table. No rule is lost to a repeated key.
    pub fn all<'s>(&'s self, key: &'s str) -> impl Iterator<Item = &'s Self> {
        let entries = if let Value::Table(entries) = &self.value { entries.as_slice() } else { &[] };
        entries.iter().filter(move |entry| entry.key == key).map(|entry| &entry.node)
    }

    /// The last value of a key, if this is a table.
    pub fn get<'s>(&'s self, key: &'s str) -> Option<&'s Self> {
        self.all(key).last()
    }

    pub fn expected(&self, what: &str) -> Fault {
        let found = match self.value {
            Value::Text(_) => ", found a string",
            Value::Count(_) => ", found a number",
            Value::Flag(_) => ", found a boolean",
            Value::List(_) => ", found a list",
            Value::Table(_) => ", found keys with values",
            Value::Other => "",
        };
        Fault::new(&self.span, format!("expected {what}{found}"))
    }
}

/// The known word that `word` is one slip away from, in any letter case.
pub(super) fn misspelt<'k>(word: &str, known: &[&'k str]) -> Option<&'k str> {
    closest(word, known, 1)
}

fn closest<'k>(word: &str, known: &[&'k str], slips: usize) -> Option<&'k str> {
    // Full-width letters look like the word, and are not.
    let word = if word.is_ascii() { Cow::Borrowed(word) } else { word.nfkc().collect() };
    known
        .iter()
        .filter(|known| known.len().abs_diff(word.len()) <= slips)
        .map(|known| (strsim::osa_distance(&word.to_lowercase(), &known.to_lowercase()), *known))
        .filter(|(distance, _)| *distance <= slips)
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, known)| known)
}
