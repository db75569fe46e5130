//! Finds the secrets that a command or a script spells out.

use std::borrow::Cow;
use std::ops::Range;

use super::names::{is_in_token, is_plain_setting, is_secret_name, is_token, url_password};

/// A plain word, so that the command parses as it did.
const MASK: &str = "MASKED";
/// No URL's user and password are longer.
const AUTHORITY_BYTES: usize = 512;

/// The command with `MASKED` in place of each secret that it spells out: the value of a variable, option,
/// header or field whose name marks one, a URL's password, a well-known kind of token, a private key.
///
/// ```
/// let masked = shellscope::mask_secrets("API_KEY=abc123 curl -H 'Authorization: Bearer xyz' https://a:bc@host");
/// assert_eq!(masked, "API_KEY=MASKED curl -H 'Authorization: Bearer MASKED' https://a:MASKED@host");
/// ```
pub fn mask_secrets(command: &str) -> Cow<'_, str> {
    let secrets = secrets_in(command);
    if secrets.is_empty() {
        return command.into();
    }
    let (mut masked, mut done) = (String::new(), 0);
    for secret in secrets {
        masked.extend([&command[done..secret.start], MASK]);
        done = secret.end;
    }
    (masked + &command[done..]).into()
}

/// In order, and apart from each other.
pub(crate) fn secrets_in(text: &str) -> Vec<Range<usize>> {
    let (mut secrets, mut at) = (Vec::new(), 0);
    while let Some(start) = text[at..].find(is_in_token).map(|skipped| at + skipped) {
        let end = text[start..].find(|c| !is_in_token(c)).map_or(text.len(), |length| start + length);
        let secret = secret_from(text, start..end);
        at = secret.as_ref().map_or(end, |secret| secret.end.max(end));
        secrets.extend(secret);
    }
    secrets
}

/// The secret that a word is, or that it announces.
fn secret_from(text: &str, word: Range<usize>) -> Option<Range<usize>> {
    let (name, rest) = (&text[word.clone()], &text[word.end..]);
    let found = match name {
        _ if is_token(name) => return Some(word),
        "-----BEGIN" => private_key(rest),
        "-u" | "--user" | "--proxy-user" => after_user(rest),
        "Bearer" | "bearer" => value(rest, rest.strip_prefix(' ')?).filter(|token| token.len() >= 8),
        _ if rest.starts_with("://") => url_password(rest.get(..AUTHORITY_BYTES).unwrap_or(rest))
            .filter(|it| !is_computed(&rest[it.clone()])),
        _ if text[..word.start].ends_with(['$', '{']) && !rest.starts_with(": ") => None,
        _ => named_value(name, rest),
    };
    found.map(|range| word.end + range.start..word.end + range.end)
}

/// `NAME=value`, `--name value`, `Name: value` or `"name": "value"`.
fn named_value(name: &str, rest: &str) -> Option<Range<usize>> {
    let closed = rest.trim_start_matches(['\\', '"', '\'']);
    let after = match closed.trim_start_matches(' ').strip_prefix([':', '=']) {
        Some(after) if rest.starts_with('=') => after,
        Some(after) => after.trim_start_matches(' '),
        None => rest.strip_prefix(' ').filter(|after| name.starts_with("--") && !after.starts_with('-'))?,
    };
    let schemes = ["Bearer ", "bearer ", "Basic ", "token ", "Token "];
    let after = schemes.iter().find_map(|scheme| after.strip_prefix(scheme)).unwrap_or(after);
    is_secret_name(name).then(|| value(rest, after))?
}

/// The literal value that `start`, an end of `rest`, begins with.
fn value(rest: &str, start: &str) -> Option<Range<usize>> {
    let unescaped = start.strip_prefix('\\').unwrap_or(start);
    let quote = unescaped.chars().next().filter(|c| "\"'".contains(*c));
    let inside = quote.map_or(start, |_| &unescaped[1..]);
    // A quote before a blank closes a text, as in `grep 'TOKEN=' file`.
    if inside.starts_with(char::is_whitespace) {
        return None;
    }
    let length = match quote {
        Some(quote) => inside.find([quote, '\n']),
        None => inside.find(|c: char| c.is_whitespace() || "\"';&|<>()".contains(c)),
    };
    let value = inside[..length.unwrap_or(inside.len())].trim_end_matches('\\');
    let is_literal = quote == Some('\'') || !is_computed(value);
    let is_secret = is_literal && !is_plain_setting(value) && value.contains(char::is_alphanumeric);
    let from = rest.len() - inside.len();
    is_secret.then_some(from..from + value.len())
}

/// Whether the shell puts the text together, which then is no secret by itself.
fn is_computed(value: &str) -> bool {
    value.starts_with(['$', '`']) || value.contains("$(") || value.contains("${")
}

/// The password in ` user:password`, unless these are the numbers of a user and a group.
fn after_user(rest: &str) -> Option<Range<usize>> {
    let user = value(rest, rest.strip_prefix([' ', '='])?)?;
    let (_, password) = rest[user.clone()].split_once(':')?;
    let is_secret =
        !is_computed(password) && !password.starts_with('/') && !password.chars().all(char::is_numeric);
    is_secret.then_some(user.end - password.len()..user.end)
}

/// What lies between the lines that open and close a private key.
fn private_key(rest: &str) -> Option<Range<usize>> {
    let title = rest.find("-----").filter(|end| rest[..*end].contains("PRIVATE KEY"))?;
    let body = rest[title..].trim_start_matches(['-', '\n']);
    let length = body.find(['-', '"', '\'']).unwrap_or(body.len());
    let start = rest.len() - body.len();
    Some(start..start + body[..length].trim_end().len()).filter(|key| !key.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn secrets_are_masked_where_they_stand() {
        let token = format!("ghp_{}", "a1".repeat(18));
        let cases = [
            "export DB_PASSWORD='«a b»'; GH_TOKEN=«abc» make",
            "tool --api-key «abc» --password=\"«a;b»\" --token --next",
            "curl -u me:«abc» -H 'X-Api-Key: «abc»' 'https://h/?access_token=«abc»&page=2'",
            r#"curl -d '{"user": "me", "password": "«a b»"}' -d "{\"client_secret\":\"«abc»\"}""#,
            "psql postgres://app:«a@b»@localhost/app",
            &format!("git clone https://«{token}»@h/r && echo «{token}»"),
            "cat >k <<E\n-----BEGIN RSA PRIVATE KEY-----\n«abc\ndef»\n-----END RSA PRIVATE KEY-----\nE",
        ];
        for case in cases {
            let pieces = case.split(['«', '»']).enumerate();
            let masked: String = pieces.map(|(at, piece)| if at % 2 == 1 { MASK } else { piece }).collect();
            assert_eq!(mask_secrets(&case.replace(['«', '»'], "")), masked);
        }
    }

    #[test]
    fn what_spells_no_secret_stays() {
        let commands = [
            "GH_TOKEN=$(gh auth token) API_KEY=\"$KEY\" make",
            "curl -H \"Authorization: Bearer $TOKEN\" -u \"me:$PASS\" https://h:8080/a",
            "grep 'API_KEY=' .env; echo \"${API_KEY:-unset}\"; sed 's/TOKEN=.*//' é",
            "docker run -u 1000:1000 -e API_KEY= image; git push -u origin main",
            "pip install sk-learn-and-some-other-words",
        ];
        commands.iter().for_each(|command| assert_eq!(mask_secrets(command), *command));
    }
}
