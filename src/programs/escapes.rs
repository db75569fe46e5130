//! Backslash escapes, as `echo -e`, `printf` and most languages read them.

use crate::text::Text;

/// Whose escapes they are.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Escapes {
    /// `\0NNN`, and `\c` ends the output.
    Echo,
    /// `\0NNN` or `\NNN`, and `\c` ends the output: an argument of `%b`.
    Argument,
    /// `\NNN`, and quotes may be escaped: a format, or a string of another language.
    Format,
}

/// Appends the decoded text. Returns `false` if `\c` ended it.
pub(super) fn decode(text: &str, kind: Escapes, output: &mut String) -> bool {
    let mut bytes = Vec::with_capacity(text.len());
    let mut rest = text;
    let mut goes_on = true;
    while let Some((plain, escape)) = rest.split_once('\\') {
        bytes.extend(plain.as_bytes());
        goes_on = !escape.starts_with('c') || kind == Escapes::Format;
        rest = if goes_on { decode_one(escape, kind, &mut bytes) } else { "" };
    }
    bytes.extend(rest.as_bytes());
    output
        .push_str(&String::from_utf8_lossy(&bytes).replace(char::REPLACEMENT_CHARACTER, Text::NAME.coded()));
    goes_on
}

/// Decodes what follows a backslash, and returns the rest.
fn decode_one<'a>(escape: &'a str, kind: Escapes, bytes: &mut Vec<u8>) -> &'a str {
    let first = escape.bytes().next().unwrap_or_default();
    let (skip, radix, most) = match first {
        b'0' if kind != Escapes::Format => (0, 8, 4),
        b'0'..=b'7' if kind != Escapes::Echo => (0, 8, 3),
        b'x' => (1, 16, 2),
        b'u' => (1, 16, 4),
        b'U' => (1, 16, 8),
        _ => {
            let byte = simple(first, kind);
            bytes.push(byte.unwrap_or(b'\\'));
            return &escape[usize::from(byte.is_some())..];
        }
    };
    let end = skip + escape[skip..].chars().take(most).take_while(|c| c.is_digit(radix)).count();
    let Ok(code) = u32::from_str_radix(&escape[skip..end], radix) else {
        bytes.push(b'\\');
        return escape;
    };
    if matches!(first, b'u' | b'U') {
        let c = char::from_u32(code).map(String::from);
        bytes.extend(c.as_deref().map_or(Text::ANY.into(), Text::from_outside).coded().as_bytes());
    } else {
        // Bytes from 0xEF up could spell a mark.
        bytes.push(Some(code as u8).filter(|byte| *byte < 0xEF).unwrap_or(0xFF));
    }
    &escape[end..]
}

fn simple(letter: u8, kind: Escapes) -> Option<u8> {
    Some(match letter {
        b'a' => 7,
        b'b' => 8,
        b'e' | b'E' => 27,
        b'f' => 12,
        b'n' => b'\n',
        b'r' => b'\r',
        b't' => b'\t',
        b'v' => 11,
        b'\\' => letter,
        b'"' | b'\'' | b'?' if kind == Escapes::Format => letter,
        _ => return None,
    })
}

/// The value of a string literal's contents.
pub(super) fn unescaped(text: &str) -> String {
    let mut value = String::new();
    decode(text, Escapes::Format, &mut value);
    value
}
