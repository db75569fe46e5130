//! Writing for people and programs. Text from a user goes through [`escape`] before it reaches a terminal.

use std::borrow::Cow;
use std::collections::HashSet;
use std::fmt::Display;
use std::io::{self, Write};

use annotate_snippets::renderer::AnsiColor;
use serde::Serialize;

use shellscope::{Decision, Rule};

/// Writes text to standard output, without its colours unless that is a terminal that wants them.
/// A closed pipe is no error, so the exit code still tells the result.
pub(crate) fn print(text: &str) -> io::Result<()> {
    let mut out = anstream::stdout().lock();
    match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result,
    }
}

/// Writes `label: message` to standard error.
pub(crate) fn tell(label: &str, message: impl Display) {
    let lines: Vec<_> = message.to_string().lines().map(|line| escape(line).into_owned()).collect();
    // Nowhere is left to report that standard error is closed.
    let _ = writeln!(io::stderr(), "{label}: {}", lines.join("\n  "));
}

/// A decision in its colour, five columns wide.
pub(crate) fn paint(decision: Decision) -> String {
    let colour = match decision {
        Decision::Allow => AnsiColor::BrightGreen,
        Decision::Ask => AnsiColor::Yellow,
        Decision::Deny => AnsiColor::BrightRed,
    };
    let style = colour.on_default().bold();
    format!("{style}{decision:<5}{style:#}")
}

/// A rule and where it is written, not yet escaped.
pub(crate) fn cite(rule: &Rule) -> String {
    format!("{} `{}` at {}:{}", rule.action(), rule.pattern(), rule.file().display(), rule.line())
}

/// The texts in their order, without repeats.
pub(crate) fn distinct(texts: impl Iterator<Item = String>) -> impl Iterator<Item = String> {
    let mut seen = HashSet::new();
    texts.filter(move |text| seen.insert(text.clone()))
}

/// Whether a character could move the cursor, reorder the text around it or go unseen.
pub(crate) fn is_hidden(c: char) -> bool {
    c.is_control()
        || matches!(c,
            '\u{AD}' | '\u{61C}' | '\u{200B}'..='\u{200F}' | '\u{2028}'..='\u{202E}'
            | '\u{2060}'..='\u{206F}' | '\u{FEFF}' | '\u{E0000}'..='\u{E007F}')
}

/// The text on one line, with its hidden characters spelled out: `\n`, `\u{1b}`.
pub(crate) fn escape(text: &str) -> Cow<'_, str> {
    if !text.contains(is_hidden) {
        return Cow::Borrowed(text);
    }
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        if is_hidden(c) { escaped.extend(c.escape_default()) } else { escaped.push(c) }
    }
    Cow::Owned(escaped)
}

/// The text escaped, with its middle left out if it has more than `width` characters.
pub(crate) fn shorten(text: &str, width: usize) -> String {
    let text = escape(text);
    let head = text.char_indices().nth(width * 2 / 3).map(|(index, _)| index);
    let tail = text.char_indices().nth_back((width / 3).saturating_sub(4)).map(|(index, _)| index);
    match head.zip(tail) {
        Some((head, tail)) if text.chars().nth(width).is_some() => {
            format!("{}...{}", &text[..head], &text[tail..])
        }
        _ => text.into_owned(),
    }
}

/// A value as one line of JSON, with its newline, that is safe to show on a terminal.
pub(crate) fn json_line(value: &impl Serialize) -> io::Result<String> {
    let mut bytes = Vec::new();
    value.serialize(&mut serde_json::Serializer::with_formatter(&mut bytes, EscapeHidden))?;
    bytes.push(b'\n');
    String::from_utf8(bytes).map_err(io::Error::other)
}

/// Also escapes the hidden characters that JSON would let stand.
struct EscapeHidden;

impl serde_json::ser::Formatter for EscapeHidden {
    fn write_string_fragment<W: ?Sized + Write>(&mut self, out: &mut W, mut text: &str) -> io::Result<()> {
        while let Some((index, hidden)) = text.match_indices(is_hidden).next() {
            out.write_all(&text.as_bytes()[..index])?;
            hidden.encode_utf16().try_for_each(|unit| write!(out, "\\u{unit:04x}"))?;
            text = &text[index + hidden.len()..];
        }
        out.write_all(text.as_bytes())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hidden_characters_are_spelled_out() {
        assert_eq!(escape("a\x1b[2J\r\n\u{9b}\u{202E}é\\"), r"a\u{1b}[2J\r\n\u{9b}\u{202e}é\");
    }

    #[test]
    fn long_text_keeps_both_ends() {
        assert_eq!(shorten("0123456789abcdé", 15), "0123456789abcdé");
        assert_eq!(shorten("0123456789abcdéf", 15), "0123456789...éf");
    }

    #[test]
    fn hidden_characters_in_json_are_escaped_and_come_back() {
        let text = "é\x1b\x7f\u{2028}\u{E0041}.";
        let line = json_line(&text).unwrap();
        assert_eq!(line, "\"é\\u001b\\u007f\\u2028\\udb40\\udc41.\"\n");
        assert_eq!(serde_json::from_str::<String>(&line).unwrap(), text);
    }
}
