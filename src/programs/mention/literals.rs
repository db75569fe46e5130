//! Finds string literals in code of any common language.

/// A string literal, and the code around it.
#[derive(Debug, Clone, Copy)]
pub(super) struct Literal<'a> {
    pub before: &'a str,
    /// What stands between the quotes.
    pub text: &'a str,
    pub after: &'a str,
    /// The quote, or the closing bracket of Perl's `q(..)` and Ruby's `%w[..]`.
    pub quote: u8,
}

pub(super) fn literals(code: &str) -> Vec<Literal<'_>> {
    let bytes = code.as_bytes();
    let mut found = Vec::new();
    let mut index = 0;
    while let Some(&byte) = bytes.get(index) {
        let literal = match byte {
            b'"' | b'\'' | b'`' => quoted(code, index),
            b'(' | b'[' | b'{' => bracketed(code, index),
            _ => None,
        };
        index = match literal {
            Some(literal) => code.len() - literal.after.len(),
            None if byte == b'\\' => index + 2,
            None if starts_comment(bytes, index) => {
                code[index..].find('\n').map_or(code.len(), |end| index + end)
            }
            None => index + 1,
        };
        found.extend(literal);
    }
    found
}

/// `#` and `//` also mean other things, as in `$#a` and `a // 2`.
fn starts_comment(bytes: &[u8], index: usize) -> bool {
    let before = || bytes[..index].iter().rev();
    match bytes[index..] {
        [b'#', b' ', ..] => before().next().is_none_or(u8::is_ascii_whitespace),
        [b'#', ..] | [b'/', b'/', ..] => {
            before().find(|byte| !b" \t".contains(byte)).is_none_or(|byte| *byte == b'\n')
        }
        _ => false,
    }
}

/// A quote that its line does not close is taken for an apostrophe.
fn quoted(code: &str, start: usize) -> Option<Literal<'_>> {
    let bytes = code.as_bytes();
    let quote = bytes[start];
    let width = if bytes[start..].starts_with(&[quote; 3]) { 3 } else { 1 };
    let spans_lines = width == 3 || quote == b'`';
    let mut end = start + width;
    while !bytes.get(end..)?.starts_with(&bytes[start..start + width]) {
        match bytes.get(end)? {
            b'\n' if !spans_lines => return None,
            b'\\' => end += 2,
            _ => end += 1,
        }
    }
    Some(Literal {
        before: &code[..start],
        text: &code[start + width..end],
        after: &code[end + width..],
        quote,
    })
}

fn bracketed(code: &str, start: usize) -> Option<Literal<'_>> {
    let before = ["qq", "qw", "qx", "%q", "%Q", "%w", "%x", "q"]
        .iter()
        .find_map(|it| code[..start].strip_suffix(it))?;
    if before.ends_with(|c: char| c.is_alphanumeric() || "_.$@".contains(c)) {
        return None;
    }
    let quote = match code.as_bytes()[start] {
        b'(' => b')',
        b'[' => b']',
        _ => b'}',
    };
    let rest = &code[start + 1..];
    let (text, after) = rest.split_once(char::from(quote)).unwrap_or((rest, ""));
    Some(Literal { before: &code[..start], text, after, quote })
}

/// Short first arguments of calls, wherever they stand: inside an interpolation, a string for `eval`, or
/// text that a quote in a regular expression made look like a string.
pub(super) fn call_arguments(code: &str) -> impl Iterator<Item = Literal<'_>> {
    code.match_indices('(').filter_map(|(index, _)| {
        let start = index + 1 + usize::from(code[index + 1..].starts_with('\\'));
        let quote = *code.as_bytes().get(start).filter(|byte| b"\"'".contains(byte))?;
        let rest = &code[start + 1..];
        let (text, after) = rest.split_at(rest.find(|c: char| !c.is_alphanumeric() && !"./~_-".contains(c))?);
        let after = after.strip_prefix('\\').unwrap_or(after).strip_prefix(char::from(quote))?;
        Some(Literal { before: &code[..=index], text, after, quote })
    })
}
