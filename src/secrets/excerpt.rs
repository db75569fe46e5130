//! What is left of a protected text after some sieves.

use std::collections::HashMap;

use super::line::SecretLine;
use super::mask::secrets_in;
use super::settings::{Row, Setting, is_settings_file, rows};
use crate::effects::flow::{Replacement, Search, Sieve};
use crate::fs::{AbsPath, Change, Kind, Moment, View};
use crate::limits;
use crate::text::{Expression, Text};

/// Stands for a value that is not known. It holds most characters that a value may.
const SPECIMEN: &str = "aB3-x_Y9/z+Q.7";
/// Bytes of a file that count as one directory entry against the budget of the disk.
const BYTES_PER_ENTRY: usize = 64;

/// The lines never leave this type: it tells only whether something shows, and the names of settings.
#[derive(Clone, Default)]
pub(crate) struct Excerpt {
    lines: Vec<SecretLine>,
    /// The lines only stand for some that cannot be looked at, so no search rules them out.
    is_specimen: bool,
    /// Parts of the lines were cut away, so that what is left shows only if it is secret itself.
    is_reduced: bool,
    /// Other lines may lie between these.
    is_mingled: bool,
    /// The lines start with numbers, of which only the length is right.
    is_numbered: bool,
    /// These are all of some settings with their names, or all of a private key.
    is_bulk: bool,
    /// What later sieves get is not known.
    is_scrambled: bool,
}

impl Excerpt {
    pub fn of_text(text: &str) -> Self {
        let rows: Vec<_> = rows(text.trim_start_matches('\u{FEFF}').split_terminator('\n')).collect();
        let has_settings = rows.iter().any(|(_, row)| matches!(row, Row::Setting(_)));
        let lines = rows.iter().map(|(line, row)| match row {
            Row::Setting(setting) => SecretLine::of_setting(line, setting),
            Row::Remark if has_settings => SecretLine::with_secret(line, secrets_in(line)),
            _ => SecretLine::all_secret(line).marked(!line.contains(['/', '.', ' '])),
        });
        Self { lines: lines.collect(), ..Self::default() }
    }

    /// Text that cannot be looked at: settings of this name, or else a bare secret.
    pub fn unknown(name: Option<&str>) -> Self {
        let prefix = name.map(|name| format!("{name}=")).unwrap_or_default();
        Self {
            lines: vec![SecretLine::all_secret(SPECIMEN).prefixed(&prefix)],
            is_specimen: true,
            ..Self::default()
        }
    }

    /// A variable, as `env` prints it.
    pub fn of_variable(name: &str, value: &str) -> Self {
        let mut lines: Vec<_> = value.split('\n').map(SecretLine::all_secret).collect();
        let first = format!("{name}={}", lines[0].text);
        lines[0] = match Setting::parse(&first).filter(|_| !super::is_secret_name(name)) {
            Some(setting) => SecretLine::of_setting(&first, &setting),
            None => lines[0].prefixed(&format!("{name}=")),
        };
        let lines = lines.into_iter().map(|line| line.marked(true)).collect();
        Self { lines, is_mingled: true, ..Self::default() }
    }

    /// All that the file at a real path may hold that the request has not spelled out itself.
    pub fn of_file(real: &AbsPath, view: View) -> Self {
        let (text, has_settings) = (file_text(real, view), is_settings_file(real.name().coded()));
        let is_key =
            real.name().starts_with("id_") || text.as_ref().is_some_and(|it| it.starts_with("-----BEGIN"));
        let excerpt =
            text.map_or_else(|| Self::unknown(has_settings.then_some("NAME")), |it| Self::of_text(&it));
        Self { is_bulk: has_settings || is_key, is_mingled: is_changed(real, view), ..excerpt }
    }

    /// Whether a search of the whole file may find something.
    pub fn may_hold(&self, pattern: &Expression) -> bool {
        self.is_specimen
            || self.is_mingled
            || self.lines.iter().any(|it| pattern.test(&it.text) != Some(false))
    }

    /// `name` is what a search would call the file.
    pub fn sifted(mut self, sieves: &[Sieve], name: Option<&str>) -> Self {
        for sieve in sieves {
            let needs_form = !matches!(sieve, Sieve::Credential | Sieve::Bulk);
            if !(self.lines.is_empty() || self.is_scrambled && needs_form) {
                self.is_scrambled |= self.sift(sieve, name).is_none();
            }
            self.is_mingled = true;
            self.is_bulk = matches!(sieve, Sieve::Prefix(_));
        }
        self
    }

    /// Whether a whole line is left, or a secret part of one.
    pub fn shows(&self) -> bool {
        self.lines.iter().any(|line| line.has_secret() || !self.is_reduced && !line.text.trim().is_empty())
    }

    /// The names that a shell would set by running the lines, and whether it would export each. `None` if it
    /// might do anything else.
    pub fn settings(&self) -> Option<Vec<(String, bool)>> {
        let mut settings = Vec::new();
        for (_, row) in rows(self.lines.iter().map(|line| line.text.as_str())) {
            match row {
                Row::Setting(setting) if setting.is_commented_out => {}
                Row::Setting(setting) if setting.is_inert => {
                    settings.push((setting.name.to_owned(), setting.is_exported))
                }
                Row::More | Row::Remark => {}
                Row::Setting(_) | Row::Other => return None,
            }
        }
        (!self.is_specimen && !self.is_scrambled).then_some(settings)
    }

    /// `None` if the lines are no longer known one by one; they then hold at least what may come out.
    fn sift(&mut self, sieve: &Sieve, name: Option<&str>) -> Option<()> {
        match sieve {
            Sieve::Search(search) => return self.search(search),
            Sieve::Columns(columns) => self.reduce(|line| Some(line.columns(columns)))?,
            Sieve::Replace(replacement) => self.replace(replacement)?,
            Sieve::Setting(name) => self.keep_value(name)?,
            Sieve::Credential => self.lines.retain(|line| line.is_credential),
            Sieve::Bulk => self.lines.retain(|_| self.is_bulk),
            Sieve::Prefix(prefix) => self.lines[0] = self.lines[0].prefixed(prefix),
            Sieve::FileName => self.label(&[format!("{}:", name?)]),
            Sieve::Number { .. } if self.is_numbered => return None,
            Sieve::Number { width, separator } => {
                self.label(&[1, 10, 100].map(|number| format!("{number:width$}{separator}")));
                self.is_numbered = true;
            }
            Sieve::Join | Sieve::Pack | Sieve::Unpack | Sieve::Scramble => return None,
        }
        Some(())
    }

    /// Each line may have any of the labels in front.
    fn label(&mut self, labels: &[String]) {
        self.lines = self.lines.iter().flat_map(|line| labels.iter().map(|it| line.prefixed(it))).collect();
    }

    /// Whether a pattern does to these lines what it would to the real ones.
    fn can_try(&self, pattern: &Expression) -> bool {
        !self.is_numbered || !pattern.minds_digits()
    }

    fn reduce(&mut self, change: impl Fn(&SecretLine) -> Option<SecretLine>) -> Option<()> {
        self.lines = self.lines.iter().map(change).collect::<Option<_>>()?;
        self.is_reduced = true;
        Some(())
    }

    fn search(&mut self, search: &Search) -> Option<()> {
        let Search { pattern, inverts, before, after, .. } = search;
        if !self.can_try(pattern) {
            return (!search.only_matching).then_some(());
        }
        if search.is_multiline {
            let text: String = self.lines.iter().flat_map(|line| [&line.text, "\n"]).collect();
            let is_ruled_out = !self.is_specimen && !self.is_mingled && !inverts && !pattern.may_match(&text);
            return is_ruled_out.then(|| self.lines.clear());
        }
        if search.only_matching && !inverts {
            return self.keep_matches(search);
        }
        if self.is_specimen || self.is_mingled && before.max(after) > &0 {
            return Some(());
        }
        let mut is_kept = vec![false; self.lines.len()];
        let mut done = 0;
        for (at, _) in
            self.lines.iter().enumerate().filter(|(_, line)| pattern.test(&line.text) != Some(*inverts))
        {
            let end = at.saturating_add(*after).saturating_add(1).min(is_kept.len());
            is_kept[at.saturating_sub(*before).max(done)..end].fill(true);
            done = end;
        }
        let mut is_kept = is_kept.into_iter();
        self.lines.retain(|_| is_kept.next() == Some(true));
        Some(())
    }

    fn keep_matches(&mut self, search: &Search) -> Option<()> {
        let (mut parts, mut are_exact) = (Vec::new(), true);
        for line in self.lines.iter().filter(|line| search.pattern.test(&line.text) != Some(false)) {
            let whole = 0..line.text.len();
            let (matches, is_exact) = search.pattern.matches_in(&line.text).unwrap_or((vec![whole], false));
            parts.extend(matches.into_iter().map(|part| line.part(part)));
            are_exact &= is_exact;
        }
        // What does not match a specimen may still match the real thing.
        if parts.is_empty() && self.is_specimen {
            return None;
        }
        (self.lines, self.is_reduced) = (parts, true);
        are_exact.then_some(())
    }

    fn replace(&mut self, replacement: &Replacement) -> Option<()> {
        let address = replacement.address.iter().map(|address| &address.pattern);
        address.chain([&replacement.pattern]).all(|pattern| self.can_try(pattern)).then_some(())?;
        let most =
            limits::TEXT_BYTES / self.lines.len() + self.lines.iter().map(|line| line.text.len()).max()?;
        self.reduce(|line| match &replacement.address {
            Some(address) if address.pattern.test(&line.text)? == address.inverts => Some(line.clone()),
            _ => line.replaced(replacement, most),
        })
    }

    fn keep_value(&mut self, name: &str) -> Option<()> {
        let values = self.values().filter(|(own, _)| *own == name || self.is_specimen);
        let lines: Vec<_> = values.map(|(_, line)| line).collect();
        (!lines.is_empty()).then(|| (self.lines, self.is_reduced) = (lines, true))
    }

    /// Each line of each setting's value, with the setting's name.
    fn values(&self) -> impl Iterator<Item = (&str, SecretLine)> {
        let mut name = None;
        let texts = self.lines.iter().map(|line| line.text.as_str());
        self.lines.iter().zip(rows(texts)).filter_map(move |(line, (_, row))| match row {
            Row::Setting(setting) => {
                name = Some(setting.name).filter(|_| !setting.is_commented_out);
                Some((name?, line.part(setting.value)))
            }
            Row::More | Row::Other => Some((name?, line.clone())),
            Row::Remark => None,
        })
    }
}

/// Remembers the values in the last file of settings, as each variable that is loaded from it flows by itself.
#[derive(Default)]
pub(crate) struct Excerpts {
    last: Option<(AbsPath, Moment)>,
    values: HashMap<String, Excerpt>,
}

impl Excerpts {
    /// What is left of a file. `name` is what a search would call it.
    pub fn of_file(&mut self, real: &AbsPath, view: View, sieves: &[Sieve], name: Option<&str>) -> Excerpt {
        if let [Sieve::Setting(setting), rest @ ..] = sieves
            && let Some(value) = self.values_in(real, view).get(&**setting)
        {
            return value.clone().sifted(rest, name);
        }
        Excerpt::of_file(real, view).sifted(sieves, name)
    }

    fn values_in(&mut self, real: &AbsPath, view: View) -> &HashMap<String, Excerpt> {
        let key = Some((real.clone(), view.moment));
        if self.last != key {
            (self.last, self.values) = (key, HashMap::new());
            let file = Excerpt::of_file(real, view);
            for (name, line) in file.values().filter(|_| !file.is_specimen) {
                let empty = Excerpt { is_reduced: true, is_mingled: true, ..Excerpt::default() };
                self.values.entry(name.to_owned()).or_insert(empty).lines.push(line);
            }
        }
        &self.values
    }
}

/// Whether the request may have added to a file, or put another in its place.
fn is_changed(real: &AbsPath, view: View) -> bool {
    view.has_changes() && (view.sources(real).len() > 1 || !view.changes_at(real).is_empty())
}

/// What the file held at the start, with what the request may have copied there. `None` if that is not known,
/// as for a file that is missing and that the request does not make.
fn file_text(real: &AbsPath, view: View) -> Option<String> {
    let (start, mut text, mut exists) = (view.disk.at(Moment::START), String::new(), false);
    for source in view.sources(real) {
        for (_, change) in view.changes_at(&source) {
            match change {
                Change::Written(written) | Change::Appended(written) => {
                    exists |= Text::new(written.coded()).known().map(|_| true)?
                }
                Change::Built => return None,
                _ => {}
            }
        }
        if start.kind(&source) != Kind::Missing {
            // UTF-16 starts with two bytes that are no UTF-8.
            let held = start.read(&source, |start| !start.starts_with("\u{FFFD}\u{FFFD}"))?;
            view.disk.spend(held.len() / BYTES_PER_ENTRY).ok()?;
            let held = Text::new(&held).known().filter(|held| held.len() <= limits::TEXT_BYTES)?;
            text.extend([held, if held.ends_with('\n') { "" } else { "\n" }]);
            exists = true;
        }
    }
    exists.then_some(text)
}
