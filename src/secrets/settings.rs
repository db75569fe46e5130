//! Files of settings: `NAME=value`, a line each.

use std::ops::Range;

use super::mask::secrets_in;
use crate::text::{Text, TextBuf};

/// No name of a setting is longer.
const NAME_BYTES: usize = 200;

/// A line that gives a name a value.
pub(crate) struct Setting<'a> {
    pub name: &'a str,
    /// Within the line, without quotes or a comment.
    pub value: Range<usize>,
    pub is_exported: bool,
    pub is_commented_out: bool,
    /// The quote that the value goes on in, on the next line.
    pub open_quote: Option<char>,
    /// A shell would only assign it, and run nothing.
    pub is_inert: bool,
}

impl<'a> Setting<'a> {
    pub fn parse(line: &'a str) -> Option<Self> {
        let uncommented = line.trim_start().trim_start_matches('#').trim_start();
        let start = uncommented.strip_prefix("export ").map_or(uncommented, str::trim_start);
        let (name, value) = start.split_once('=')?;
        let (name, value) = (name.trim_end(), value.trim());
        let is_in_name = |c: char| {
            c.is_ascii_alphanumeric()
                || "_.-".contains(c)
                || name.starts_with(['/', '@']) && "/:@".contains(c)
        };
        // Base64 ends in `=`.
        let is_padding = value.chars().all(|c| c == '=')
            && name.contains(char::is_lowercase)
            && !name.contains(['_', '.']);
        if name.is_empty() || name.len() > NAME_BYTES || !name.chars().all(is_in_name) || is_padding {
            return None;
        }
        let quote = value.chars().next().filter(|c| "\"'".contains(*c));
        let inside = &value[usize::from(quote.is_some())..];
        let closing = quote.and_then(|quote| closing_quote(inside, quote));
        let is_whole = |end: &usize| inside[end + 1..].trim_start().chars().next().is_none_or(|c| c == '#');
        let length = match quote {
            Some(_) => closing.filter(is_whole),
            None => inside.find(" #"),
        };
        let text = &inside[..length.unwrap_or(inside.len())];
        let from = line.trim_end().len() - inside.len();
        let substitutes = quote != Some('\'') && (text.contains("$(") || text.contains('`'));
        let goes_on = closing.is_some() != length.is_some() && quote.is_some()
            || quote.is_none() && text.contains([';', '|', '>', '<']);
        Some(Self {
            name,
            value: from..from + text.len(),
            is_exported: start.len() < uncommented.len(),
            is_commented_out: line.trim_start().starts_with('#'),
            open_quote: quote.filter(|_| closing.is_none()),
            is_inert: !substitutes && !goes_on,
        })
    }
}

pub(super) fn closing_quote(text: &str, quote: char) -> Option<usize> {
    let is_escaped = |at: usize| {
        quote == '"' && text[..at].bytes().rev().take_while(|byte| *byte == b'\\').count() % 2 == 1
    };
    text.match_indices(quote).map(|(at, _)| at).find(|at| !is_escaped(*at))
}

/// What a line is, in a file of settings.
pub(super) enum Row<'a> {
    Setting(Setting<'a>),
    /// A further line of the last setting's value.
    More,
    /// A comment, a blank line or the title of a section.
    Remark,
    Other,
}

pub(super) fn rows<'a>(lines: impl Iterator<Item = &'a str>) -> impl Iterator<Item = (&'a str, Row<'a>)> {
    let mut open = None;
    lines.map(move |line| {
        if let Some(quote) = open {
            open = closing_quote(line, quote).is_none().then_some(quote);
            return (line, Row::More);
        }
        let row = match (Setting::parse(line), line.trim()) {
            (Some(setting), _) => {
                open = setting.open_quote.filter(|_| !setting.is_commented_out);
                Row::Setting(setting)
            }
            (_, rest) if rest.is_empty() || rest.starts_with('#') => Row::Remark,
            (_, rest) if rest.starts_with('[') && rest.ends_with(']') && !rest.contains(['"', ',']) => {
                Row::Remark
            }
            _ => Row::Other,
        };
        (line, row)
    })
}

/// Whether a file's name says that it holds settings for the environment.
pub(crate) fn is_settings_file(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    name.ends_with(".env")
        || [".env.", ".env-", ".env_", ".envrc", ".dev.vars"].iter().any(|start| name.starts_with(start))
}

/// Whether a file's name says that it holds credentials, and so no code.
pub(crate) fn is_credentials_file(name: &str) -> bool {
    let (stem, extension) = name.trim_start_matches('.').rsplit_once('.').unwrap_or((name, ""));
    is_settings_file(name)
        || matches!(extension, "pem" | "key" | "tfstate" | "tfvars")
        || extension.is_empty()
            && (stem.starts_with("id_")
                || ["secret", "credential", "token", "netrc", "pgpass"]
                    .iter()
                    .any(|word| stem.contains(word)))
}

/// Whether a file holds credentials and nothing for a shell to run, so that running it only quotes them.
pub(crate) fn is_bare_data(name: &str, text: &str) -> bool {
    is_credentials_file(name)
        && !is_settings_file(name)
        && !text.starts_with("#!")
        && !text.lines().any(|line| Setting::parse(line).is_some_and(|setting| setting.open_quote.is_none()))
}

/// The script of this name, with a hole for each secret that it spells out. In a file of settings or
/// credentials, every value counts as one.
pub(crate) fn without_secrets(name: &str, script: &str) -> TextBuf {
    if !is_credentials_file(name) || script.starts_with("#!") && !is_settings_file(name) {
        return with_holes(script);
    }
    let mut kept = TextBuf::default();
    for (line, row) in rows(if is_bare_data(name, script) { "" } else { script }.lines()) {
        match row {
            Row::Setting(setting) if setting.is_commented_out => {}
            Row::Setting(setting) if setting.is_inert => {
                kept.extend([if setting.is_exported { "export " } else { "" }, setting.name, "="]);
                kept.push(Text::PATH);
            }
            // A lone word with a digit is sooner a stray secret than a command.
            Row::Other if !line.trim().contains(' ') && line.contains(char::is_numeric) => {}
            Row::Setting(_) | Row::Other => kept.push(with_holes(line)),
            Row::More | Row::Remark => {}
        }
        kept.push("\n");
    }
    kept
}

fn with_holes(text: &str) -> TextBuf {
    let (mut kept, mut done) = (TextBuf::default(), 0);
    for secret in secrets_in(text) {
        kept.extend([Text::new(&text[done..secret.start]), Text::PATH]);
        done = secret.end;
    }
    kept + &text[done..]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_found_however_it_is_written() {
        let lines =
            ["A=b c", " export A = 'b c' # d\r", "A=\"b c\"", "# A=b c # d", "//host/:_authToken=b c"];
        for line in lines {
            assert_eq!(Setting::parse(line).map(|setting| &line[setting.value]), Some("b c"), "{line}");
        }
        ["c2VjcmV0cw==", "if [ a = b ]", "=a"]
            .iter()
            .for_each(|line| assert!(Setting::parse(line).is_none(), "{line}"));
    }

    #[test]
    fn a_script_keeps_its_commands_and_loses_its_secrets() {
        let script = "A=one\nexport B=\"two\nthree\"\n# C=four\nD=$(cat k)\ncurl -u me:five h";
        assert_eq!(
            without_secrets(".envrc", script).display(),
            "A=…\nexport B=…\n\n\nD=$(cat k)\ncurl -u me:… h\n"
        );
        assert_eq!(without_secrets("a.sh", "A=one; API_KEY=two").display(), "A=one; API_KEY=…");
        assert_eq!(without_secrets("id_rsa", "c2VjcmV0\n").display(), "");
    }
}
