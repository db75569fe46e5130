//! One line of a protected text, which knows its secret parts through every change.

use std::ops::Range;

use super::mask::secrets_in;
use super::names::{is_plain_setting, is_secret_name, is_switch, url_password};
use super::settings::Setting;
use crate::effects::flow::{Columns, Replacement, Separator};

/// Digits of a port or a count.
const SMALL_NUMBER: usize = 5;

/// It has no `Debug`, so that it cannot end up in a message.
#[derive(Clone, Default)]
pub(super) struct SecretLine {
    pub text: String,
    secret: Vec<Range<usize>>,
    /// It is, or comes from, a value that is plainly a credential.
    pub is_credential: bool,
}

impl SecretLine {
    pub fn with_secret(text: &str, secret: impl IntoIterator<Item = Range<usize>>) -> Self {
        Self { text: text.to_owned(), secret: secret.into_iter().collect(), is_credential: false }
    }

    pub fn all_secret(text: &str) -> Self {
        Self::with_secret(text, Some(0..text.len()))
    }

    pub fn marked(self, is_credential: bool) -> Self {
        Self { is_credential, ..self }
    }

    /// Its name is no secret. Unless that name says otherwise, neither is a switch, a small number or the
    /// host of a URL.
    pub fn of_setting(text: &str, setting: &Setting) -> Self {
        let Range { start, end } = setting.value;
        let value = &text[start..end];
        let is_named = is_secret_name(setting.name);
        let is_small = value.len() <= SMALL_NUMBER && value.bytes().all(|byte| byte.is_ascii_digit());
        let after_host =
            value.split_once("://").map(|(_, rest)| rest.find('/').map_or("", |slash| &rest[slash + 1..]));
        let mut secret = match (url_password(value), after_host) {
            _ if is_switch(value) || !is_named && (is_small || is_plain_setting(value)) => Vec::new(),
            (Some(password), _) if !is_named && !value.contains('?') => {
                let password = start + password.start..start + password.end;
                vec![password]
            }
            (None, Some("")) if !is_named && !value.contains(['@', '?']) => Vec::new(),
            _ => Vec::from([setting.value.clone()]),
        };
        secret.extend(secrets_in(&text[end..]).into_iter().map(|found| end + found.start..end + found.end));
        Self::with_secret(text, secret).marked(super::is_secret_variable(setting.name, value))
    }

    pub fn has_secret(&self) -> bool {
        self.secret.iter().any(|part| self.text.get(part.clone()).is_none_or(|part| !part.trim().is_empty()))
    }

    /// An empty line to build a changed one in.
    fn blank(&self) -> Self {
        Self { is_credential: self.is_credential, ..Self::default() }
    }

    fn push_part(&mut self, other: &Self, part: Range<usize>) {
        let shifted = |at: usize| self.text.len() + at.clamp(part.start, part.end) - part.start;
        let secret: Vec<_> = other.secret.iter().map(|it| shifted(it.start)..shifted(it.end)).collect();
        self.secret.extend(secret.into_iter().filter(|it| !it.is_empty()));
        self.text += other.text.get(part).unwrap_or_default();
    }

    pub fn part(&self, part: Range<usize>) -> Self {
        let mut line = self.blank();
        line.push_part(self, part);
        line
    }

    pub fn prefixed(&self, prefix: &str) -> Self {
        let mut line = Self { text: prefix.to_owned(), ..self.blank() };
        line.push_part(self, 0..self.text.len());
        line
    }

    pub fn columns(&self, columns: &Columns) -> Self {
        let text = &self.text;
        let range = |part: &str| {
            let start = part.as_ptr() as usize - text.as_ptr() as usize;
            start..start + part.len()
        };
        let (parts, separator): (Vec<_>, _) = match columns.separator {
            Separator::Nothing => (text.char_indices().map(|(at, c)| at..at + c.len_utf8()).collect(), None),
            Separator::Blanks => (text.split_whitespace().map(range).collect(), Some(' ')),
            Separator::Character(c) if columns.keeps_undivided && !text.contains(c) => return self.clone(),
            Separator::Character(c) => (text.split(c).map(range).collect(), Some(c)),
        };
        let is_kept =
            |number: usize| columns.kept.iter().any(|(first, last)| (*first..=*last).contains(&number));
        let mut line = self.blank();
        for (count, (_, part)) in (1..).zip(parts).filter(|(number, _)| is_kept(*number)).enumerate() {
            line.text.extend(separator.filter(|_| count > 0));
            line.push_part(self, part);
        }
        line
    }

    /// `None` if that cannot be told, or the line would grow past `most` bytes.
    pub fn replaced(&self, replacement: &Replacement, most: usize) -> Option<Self> {
        let matches = replacement.pattern.exactly()?.captures_iter(&self.text);
        let (mut line, mut done) = (self.blank(), 0);
        for groups in matches.take(if replacement.is_global { usize::MAX } else { 1 }) {
            let whole = groups.get(0).filter(|_| line.text.len() <= most)?;
            line.push_part(self, done..whole.start());
            done = whole.end();
            let mut template = replacement.template.as_str();
            while let Some((before, after)) = template.split_once('$') {
                line.text += before;
                template = match after.strip_prefix('{').and_then(|rest| rest.split_once('}')) {
                    Some((number, rest)) => {
                        groups
                            .get(number.parse().ok()?)
                            .into_iter()
                            .for_each(|it| line.push_part(self, it.range()));
                        rest
                    }
                    None => {
                        line.text.push('$');
                        after.get(1..)?
                    }
                };
            }
            line.text += template;
        }
        line.push_part(self, done..self.text.len());
        Some(line)
    }
}
