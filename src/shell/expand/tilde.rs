//! Tilde expansion.

use super::{Expander, Fragment, Quoting};
use crate::fs::Kind;
use crate::text::{Text, TextBuf};

/// Where in a word a tilde is expanded.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Tildes {
    Nowhere,
    Start,
    /// Also after each `:`.
    Value,
    /// Also after the first `=`, as in `if=~/file`.
    Assignment,
}

impl Expander<'_, '_> {
    /// `ends` tells whether the text starts and whether it ends its word.
    pub(super) fn with_tildes(&self, text: &str, ends: (bool, bool), tildes: Tildes, to: &mut Vec<Fragment>) {
        let first_equals = text.find('=').filter(|_| ends.0 && tildes == Tildes::Assignment);
        let mut done = 0;
        for (at, _) in text.match_indices('~') {
            let applies = match text[..at].chars().next_back() {
                None => ends.0,
                Some(':') => tildes != Tildes::Start,
                Some(_) => first_equals == Some(at - 1),
            };
            let length =
                applies.then(|| text[at..].find(['/', ':']).or(ends.1.then_some(text.len() - at))).flatten();
            if let Some((length, directory)) =
                length.and_then(|length| Some((length, self.tilde(&text[at + 1..at + length])?)))
            {
                to.extend([
                    Fragment::new(&text[done..at], Quoting::Bare),
                    Fragment::new(directory, Quoting::Quoted),
                ]);
                done = at + length;
            }
        }
        to.push(Fragment::new(&text[done..], Quoting::Bare));
    }

    fn tilde(&self, name: &str) -> Option<TextBuf> {
        let context = self.shell.context;
        let value = |name| self.state.variable(name, context).scalar();
        let home = context.home.as_ref().map(|home| TextBuf::from(&*home.path));
        let is_ours = |home: &TextBuf| {
            home.base_name() == name || context.variables.get("USER").is_some_and(|user| user == name)
        };
        match name {
            "" => value("HOME").or(home).or(Some(Text::PATH.into())),
            "+" if self.state.is_zsh() => Some((&*self.state.directory.logical).into()),
            "+" => value("PWD"),
            "-" => self.state.previous_directory(context),
            _ if !Text::new(name).is_known() => Some(Text::PATH.into()),
            _ if name.trim_start_matches(['+', '-']).parse::<usize>().is_ok() => self.state.stack_entry(name),
            _ if !name.chars().all(|c| c.is_alphanumeric() || "._-".contains(c)) => None,
            // In zsh, a variable that holds an absolute path names it.
            _ if self.state.is_zsh() && value(name).is_some_and(|it| it.starts_with('/')) => value(name),
            "root" => home.filter(is_ours).or(Some("/root".into())),
            _ if home.as_ref().is_some_and(is_ours) => home,
            // Another user's home is taken to lie beside ours. Without one, the word stays as it is.
            _ => {
                let beside = context.home.as_ref()?.path.parent().join(name);
                let kind = self.shell.files(self.state).kind(&beside, beside.text());
                (kind != Kind::Missing).then(|| (&*beside).into())
            }
        }
    }
}
