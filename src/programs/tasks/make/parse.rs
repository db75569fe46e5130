//! Reads a Makefile line by line. What depends on an unknown condition is left out.

use super::Makefile;
use super::expand::{Variable, outside_references, tested};
use crate::fs::Kind;
use crate::programs::Reading;
use crate::text::{Text, TextBuf};

/// Makefiles that include one another.
const INCLUDES: usize = 8;

/// One `ifeq` and its kin: whether the lines at hand count, and whether those after an `else` may.
struct Conditional {
    holds: bool,
    is_open: bool,
}

/// The lines of a text, each with those that continue it.
pub(super) fn logical_lines(text: &Text) -> Vec<TextBuf> {
    let (mut lines, mut goes_on) = (Vec::<TextBuf>::new(), false);
    for line in text.lines() {
        match lines.last_mut().filter(|_| goes_on) {
            Some(last) => last.extend([Text::new("\n"), line.strip_prefix('\t').unwrap_or(line)]),
            None => lines.push(line.to_owned()),
        }
        goes_on = (line.size() - line.trim_end_matches('\\').size()) % 2 == 1;
    }
    lines
}

fn without_comment(line: &Text) -> TextBuf {
    let joined = TextBuf::join(line.split("\\\n").map(Text::trim), " ");
    let mut parts = Vec::new();
    for part in joined.split("\\#") {
        parts.push(part.before('#'));
        if part.contains('#') {
            break;
        }
    }
    TextBuf::join(parts, "#")
}

fn first_word(line: &Text) -> (&str, &Text) {
    let word = line.before([' ', '\t', '(']);
    (word.coded(), line.strip_prefix(word).unwrap_or_default().trim())
}

impl Makefile {
    pub(super) fn read(&mut self, reading: &Reading, text: &Text, depth: usize) {
        if depth > INCLUDES || !self.has_steps_left(text.size()) {
            return;
        }
        let mut lines = logical_lines(text).into_iter();
        let (mut conditionals, mut targets) = (Vec::<Conditional>::new(), Vec::new());
        while let Some(line) = lines.next() {
            let counts = conditionals.last().is_none_or(|last| last.holds);
            if let Some(command) = line.strip_prefix('\t').filter(|_| !targets.is_empty()) {
                targets.iter().filter(|_| counts).for_each(|target| self.add_command(target, command));
                continue;
            }
            let plain = without_comment(&line);
            match first_word(plain.trim()) {
                ("", rest) if rest.is_surely_empty() => {}
                (word @ ("ifeq" | "ifneq" | "ifdef" | "ifndef"), rest) => {
                    let holds = counts.then(|| self.holds(reading, word, rest)).flatten();
                    conditionals
                        .push(Conditional { holds: holds == Some(true), is_open: holds == Some(false) });
                }
                ("else", rest) => {
                    let Some(last) = conditionals.last_mut() else { continue };
                    let (word, rest) = first_word(rest);
                    let holds = last.is_open.then(|| self.holds(reading, word, rest)).flatten();
                    *last = Conditional { holds: holds == Some(true), is_open: holds == Some(false) };
                }
                ("endif", _) => _ = conditionals.pop(),
                ("define", name) => {
                    let body: Vec<_> =
                        lines.by_ref().take_while(|line| first_word(line.trim()).0 != "endef").collect();
                    let name = name.trim_end_matches(['=', ':', '?', '+', ' ']);
                    self.variables
                        .extend(counts.then(|| (name.to_owned(), Variable::lazy(TextBuf::join(body, "\n")))));
                }
                _ if !counts => {}
                ("include" | "-include" | "sinclude", files) => {
                    self.expand(reading, files)
                        .split_whitespace()
                        .for_each(|file| self.include(reading, file, depth));
                }
                ("export", rest) => {
                    self.exported.extend(
                        rest.before([':', '?', '+', '!', '=']).split_whitespace().map(Text::to_owned),
                    );
                    self.assign(reading, rest);
                    targets.clear();
                }
                _ if self.assign(reading, &plain) => targets.clear(),
                _ => targets = self.add_rule(reading, &plain),
            }
        }
    }

    fn add_command(&mut self, target: &TextBuf, command: &Text) {
        if self.has_steps_left(command.size()) {
            self.rules.entry(target.clone()).or_default().recipe.push(command.to_owned());
        }
    }

    /// Whether the test of a conditional holds, if that is known.
    fn holds(&mut self, reading: &Reading, word: &str, test: &Text) -> Option<bool> {
        let (left, right) = match word {
            "ifdef" | "ifndef" => (TextBuf::from("$(") + test + ")", TextBuf::default()),
            "ifeq" | "ifneq" => {
                let (left, right) = match test.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')) {
                    Some(both) => outside_references(both, ',')?,
                    None => test.split_once(' ')?,
                };
                [left, right].map(|side| side.trim().trim_matches(['"', '\'']).to_owned()).into()
            }
            _ => return Some(true),
        };
        let mut value = |side: &Text| tested(&self.expand(reading, side)).map(str::to_owned);
        Some((value(&left)? == value(&right)?) == matches!(word, "ifeq" | "ifndef"))
    }

    fn include(&mut self, reading: &Reading, file: &Text, depth: usize) {
        let name = file.base_name().to_ascii_lowercase();
        if name.contains("makefile") || [".mk", ".mak", ".make"].iter().any(|end| name.ends_with(end)) {
            reading.script_texts(file).iter().for_each(|it| self.read(reading, &it.text, depth + 1));
        } else if name.contains("env") && reading.kind(file) == Kind::File && self.settings.len() < INCLUDES {
            self.settings.push(file.to_owned());
        }
    }

    /// Returns its targets.
    fn add_rule(&mut self, reading: &Reading, line: &Text) -> Vec<TextBuf> {
        let Some((targets, rest)) = outside_references(line, ':') else {
            self.expand(reading, line);
            return Vec::new();
        };
        let targets: Vec<_> = self.expand(reading, targets).split_whitespace().map(Text::to_owned).collect();
        let rest = rest.trim_start_matches(':');
        let (needs, command) = outside_references(rest, ';').unwrap_or((rest, Text::EMPTY));
        let is_assignment = outside_references(needs, '=').is_some();
        let needs = if is_assignment { TextBuf::default() } else { self.expand(reading, needs) };
        for target in &targets {
            if !self.has_steps_left(rest.size() + 8 * needs.size()) {
                break;
            }
            let is_special = target.starts_with('.') && !target.contains('/') || target.contains('%');
            if self.first_target.is_none() && !is_special && !is_assignment {
                self.first_target = Some(target.clone());
            }
            let rule = self.rules.entry(target.clone()).or_default();
            rule.prerequisites.extend(needs.split_whitespace().filter(|it| *it != "|").map(Text::to_owned));
            match is_assignment {
                true => rule.assignments.push(rest.to_owned()),
                false => rule.recipe.extend((!command.is_surely_empty()).then(|| command.to_owned())),
            }
        }
        targets
    }
}
