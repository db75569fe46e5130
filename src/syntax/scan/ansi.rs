//! The escapes of `$'..'`, in a UTF-8 locale.

use crate::text::Text;

/// Bytes that are not UTF-8 become unknown text, and so does an escape that spells a mark.
pub(super) fn decode(text: &str) -> String {
    let mut decoded = String::with_capacity(text.len());
    // The bytes of neighbouring escapes, which may form one character.
    let mut bytes = Vec::new();
    let mut rest = text;
    while let Some(c) = rest.chars().next() {
        if let Some(length) = rest.strip_prefix('\\').and_then(|code| escape(code.as_bytes(), &mut bytes)) {
            rest = rest.get(1 + length..).unwrap_or_default();
        } else {
            flush(&mut bytes, &mut decoded);
            decoded.push(c);
            rest = &rest[c.len_utf8()..];
        }
    }
    flush(&mut bytes, &mut decoded);
    // Bash keeps its strings as C does.
    decoded.truncate(decoded.find('\0').unwrap_or(decoded.len()));
    decoded
}

fn flush(bytes: &mut Vec<u8>, decoded: &mut String) {
    for chunk in bytes.utf8_chunks() {
        decoded.push_str(Text::from_outside(chunk.valid()).coded());
        if !chunk.invalid().is_empty() {
            decoded.push_str(Text::ANY.coded());
        }
    }
    bytes.clear();
}

/// Decodes what follows a backslash, and returns its length.
fn escape(code: &[u8], bytes: &mut Vec<u8>) -> Option<usize> {
    const INVALID: u8 = 0xFF;
    let (byte, length) = match code {
        [b'a', ..] => (0x07, 1),
        [b'b', ..] => (0x08, 1),
        [b'e' | b'E', ..] => (0x1B, 1),
        [b'f', ..] => (0x0C, 1),
        [b'n', ..] => (b'\n', 1),
        [b'r', ..] => (b'\r', 1),
        [b't', ..] => (b'\t', 1),
        [b'v', ..] => (0x0B, 1),
        [byte @ (b'\\' | b'\'' | b'"' | b'?'), ..] => (*byte, 1),
        [b'0'..=b'7', ..] => number(code, 8, 3).map(|(value, length)| (value as u8, length))?,
        [b'x', b'{', digits @ ..] => {
            let (value, length) = number(digits, 16, usize::MAX).unwrap_or_default();
            (value as u8, 2 + length + usize::from(digits.get(length) == Some(&b'}')))
        }
        [b'x', digits @ ..] => number(digits, 16, 2).map(|(value, length)| (value as u8, 1 + length))?,
        [letter @ (b'u' | b'U'), digits @ ..] => {
            let (value, length) = number(digits, 16, if *letter == b'u' { 4 } else { 8 })?;
            match char::from_u32(value) {
                Some(c) => bytes.extend(c.encode_utf8(&mut [0; 4]).bytes()),
                None => bytes.push(INVALID),
            }
            return Some(1 + length);
        }
        [b'c', b'?', ..] => (0x7F, 2),
        [b'c', b'\\', b'\\', ..] => (0x1C, 3),
        [b'c', byte, ..] if byte.is_ascii() => (byte & 0x1F, 2),
        [b'c', byte, ..] => (INVALID, 1 + byte.leading_ones() as usize),
        _ => return None,
    };
    bytes.push(byte);
    Some(length)
}

/// The value and length of the number that `digits` starts with.
fn number(digits: &[u8], radix: u32, longest: usize) -> Option<(u32, usize)> {
    let digits = digits.iter().take(longest).map_while(|digit| char::from(*digit).to_digit(radix));
    let (value, length) =
        digits.fold((0u32, 0), |(value, length), digit| (value.wrapping_mul(radix) | digit, length + 1));
    (length > 0).then_some((value, length))
}
