//! The programs of awk that are vouched for: those that only print to standard output.

use super::{Token, tokens};
use crate::programs::Reading;
use crate::programs::entry::Purpose;
use crate::text::Hole;

/// Looked for in the whole text, strings too, so that no reading of it can hide them.
const OUTSIDE: [&str; 7] = ["extension(", "system", "getline", "ENVIRON", "ARGV", "SYMTAB", "@"];

pub(super) fn only_prints(reading: &Reading) -> bool {
    let is_plain = reading.operands_for(Purpose::Text).iter().all(|program| {
        let text = program.text.coded();
        program.text.holes().all(|hole| hole == Hole::NUMBER)
            && !OUTSIDE.iter().any(|word| text.replace("\\\n", "").contains(word))
            && !may_redirect(text)
    });
    is_plain && !reading.operands_for(Purpose::Read).iter().any(|file| file.text.contains("ARGV"))
}

fn may_redirect(text: &str) -> bool {
    if !text.split_once("print").is_some_and(|(_, rest)| rest.contains(['>', '|'])) {
        return false;
    }
    let (mut depth, mut printing_at) = (0_usize, None);
    let tokens = tokens(text);
    tokens.iter().enumerate().any(|(index, token)| {
        match *token {
            // Awks disagree on whether a slash divides or starts a pattern, and on where a pattern ends.
            Token::Symbol('/') => {
                let is_number = |it: &str| it.starts_with(|c: char| c.is_ascii_digit());
                return !matches!(tokens[..index].last(), Some(Token::Name(name)) if is_number(name));
            }
            Token::Pattern(pattern) => {
                return pattern.contains(['"', '/', '#', '>', ';']) || pattern.contains("print");
            }
            Token::Symbol('(' | '[') => depth += 1,
            Token::Symbol(')' | ']') => depth = depth.saturating_sub(1),
            Token::Symbol(';' | '}') => printing_at = None,
            Token::Name(name) if name.contains("print") && name != "sprintf" => printing_at = Some(depth),
            Token::Symbol('>') => return printing_at.is_some_and(|start| depth <= start),
            Token::Symbol('|') => return true,
            _ => {}
        }
        false
    })
}
