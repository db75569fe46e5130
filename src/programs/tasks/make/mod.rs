//! The recipes of a plain Makefile: explicit rules, their prerequisites, and simple variables.

mod expand;
mod parse;

use std::collections::{HashMap, HashSet};

use self::expand::Variable;
use super::run_task;
use crate::fs::Kind;
use crate::limits;
use crate::programs::Reading;
use crate::text::{Text, TextBuf, text};

/// The first of these that is there is read.
const NAMES: [&str; 3] = ["GNUmakefile", "makefile", "Makefile"];
/// Variables that are handed to each command.
const EXPORTED: usize = 64;
/// A longer value is a list of flags or sources, and is left unknown.
const EXPORTED_BYTES: usize = 512;

#[derive(Default)]
struct Makefile {
    variables: HashMap<TextBuf, Variable>,
    rules: HashMap<TextBuf, Rule>,
    first_target: Option<TextBuf>,
    /// The variables that recipes inherit.
    exported: Vec<TextBuf>,
    /// What `$(shell ...)` has run so far.
    commands: Vec<TextBuf>,
    /// Included files that are no makefiles, such as `.env`. The shell loads these, which keeps their values unseen.
    settings: Vec<TextBuf>,
    /// Bytes that were read or expanded.
    spent: usize,
}

#[derive(Default, Clone)]
struct Rule {
    prerequisites: Vec<TextBuf>,
    recipe: Vec<TextBuf>,
    /// Assignments that hold for this target alone.
    assignments: Vec<TextBuf>,
    /// What the `%` of its pattern stands for.
    stem: TextBuf,
}

pub(in crate::programs) fn run_recipes(reading: &mut Reading) {
    if reading.has_any(&["--version", "--help"]) {
        return;
    }
    let mut files: Vec<_> = reading.values("--file").iter().map(|file| file.text).collect();
    if files.is_empty() {
        files.extend(NAMES.into_iter().find(|name| reading.kind(name) != Kind::Missing).map(Text::new));
    }
    let texts: Vec<_> = files.into_iter().map(|file| reading.script_texts(file)).collect();
    // A file that the command has written may have either text.
    for version in 0..texts.iter().map(Vec::len).fold(1, usize::max) {
        let mut makefile = Makefile::default();
        let words = reading.operands().into_iter().map(|operand| operand.text);
        let (assignments, goals): (Vec<_>, Vec<_>) = words.partition(|word| word.contains('='));
        assignments.iter().for_each(|assignment| makefile.assign_for_good(reading, assignment));
        reading.values("--eval").iter().for_each(|text| makefile.read(reading, text.text, 0));
        texts
            .iter()
            .filter_map(|texts| texts.get(version).or(texts.last()))
            .for_each(|it| makefile.read(reading, &it.text, 0));
        let mut commands: Vec<_> = makefile.settings.iter().map(|file| loading(file)).collect();
        let default = makefile.expand(reading, Text::new("$(.DEFAULT_GOAL)"));
        let default = Some(default)
            .filter(|goal| !goal.starts_with('$') && !goal.is_surely_empty())
            .or(makefile.first_target.clone());
        let goals = if goals.is_empty() {
            Vec::from_iter(default)
        } else {
            goals.into_iter().map(Text::to_owned).collect()
        };
        goals.iter().for_each(|goal| makefile.apply_pattern(goal));
        let mut environment = makefile.environment(reading);
        for target in makefile.in_order(&goals) {
            makefile.make(reading, &target);
        }
        commands.append(&mut makefile.commands);
        let given = assignments.iter().filter_map(|it| it.split_once('='));
        environment.extend(given.map(|(name, value)| (name.to_string(), Some(value.to_owned()))));
        for command in commands {
            run_task(reading, &command, Text::EMPTY)
                .into_iter()
                .for_each(|inner| inner.environment.clone_from(&environment));
        }
    }
}

fn loading(file: &Text) -> TextBuf {
    super::with_arguments(Text::new("set -a; ."), [&*Text::new(".").join_path(file)]) + "; set +a\n"
}

impl Makefile {
    fn has_steps_left(&mut self, bytes: usize) -> bool {
        self.spent = self.spent.saturating_add(bytes + 16);
        self.spent <= 2 * limits::TEXT_BYTES
    }

    /// The exported variables whose values are known.
    fn environment(&mut self, reading: &Reading) -> Vec<(String, Option<TextBuf>)> {
        let names = std::mem::take(&mut self.exported).into_iter().take(EXPORTED);
        let values = names.map(|name| (name.to_string(), self.expand(reading, &text!("$({name})"))));
        values
            .filter(|(_, it)| it.size() <= EXPORTED_BYTES && it.is_known() && !it.contains('$'))
            .map(|(name, it)| (name, Some(it)))
            .collect()
    }

    /// Gives a goal without a recipe that of the closest pattern, such as `deploy-%`.
    fn apply_pattern(&mut self, goal: &TextBuf) {
        if !self.has_steps_left(self.rules.len())
            || self.rules.get(goal).is_some_and(|it| !it.recipe.is_empty())
        {
            return;
        }
        let patterns =
            self.rules.iter().filter(|(pattern, rule)| pattern.contains('%') && !rule.recipe.is_empty());
        let fitting =
            patterns.filter_map(|(pattern, rule)| Some((expand::stem(goal, pattern)?, pattern, rule)));
        if let Some((stem, _, rule)) = fitting.min_by_key(|(stem, pattern, _)| (stem.size(), *pattern)) {
            let prerequisites = rule.prerequisites.iter().map(|it| it.replace('%', stem)).collect();
            let rule = Rule { prerequisites, stem: stem.to_owned(), ..rule.clone() };
            self.rules.insert(goal.clone(), rule);
        }
    }

    /// The goals and all that they need, each after its prerequisites.
    fn in_order(&self, goals: &[TextBuf]) -> Vec<TextBuf> {
        let (mut order, mut seen) = (Vec::new(), HashSet::new());
        let mut pending: Vec<_> = goals.iter().rev().map(|goal| (goal, false)).collect();
        while let Some((target, is_ready)) = pending.pop() {
            if is_ready {
                order.push(target.clone());
            } else if let Some(rule) = self.rules.get(target).filter(|_| seen.insert(target)) {
                pending.push((target, true));
                pending.extend(rule.prerequisites.iter().rev().map(|prerequisite| (prerequisite, false)));
            }
        }
        order
    }

    /// A file that needs nothing is up to date if it is there.
    fn is_up_to_date(&self, reading: &Reading, target: &TextBuf, rule: &Rule) -> bool {
        rule.prerequisites.is_empty()
            && !reading.has("--always-make")
            && matches!(reading.kind(target), Kind::File | Kind::Directory)
            && !self.rules.get(Text::new(".PHONY")).is_some_and(|phony| phony.prerequisites.contains(target))
    }

    fn make(&mut self, reading: &Reading, target: &TextBuf) {
        let Some(rule) =
            self.rules.get(target).filter(|rule| !self.is_up_to_date(reading, target, rule)).cloned()
        else {
            return;
        };
        let first = rule.prerequisites.first().cloned().unwrap_or_default();
        let all = TextBuf::join(&rule.prerequisites, " ");
        let automatic =
            [("@", target), ("*", &rule.stem), ("<", &first), ("^", &all), ("+", &all), ("?", &all)];
        for (name, value) in automatic {
            self.variables.insert(name.into(), Variable::fixed(value.clone()));
        }
        let outer = (!rule.assignments.is_empty() && self.has_steps_left(64 * self.variables.len()))
            .then(|| self.variables.clone());
        rule.assignments.iter().for_each(|assignment| _ = self.assign(reading, assignment));
        let only_prints = reading.has_any(&["--dry-run", "--question", "--touch"]);
        let mut lines = Vec::new();
        for written in &rule.recipe {
            let expanded = self.expand(reading, written);
            // A variable of several lines gives several commands.
            for line in parse::logical_lines(&expanded) {
                let command = line.trim_start_matches(['@', '-', '+', ' ', '\t']);
                let is_forced = line.strip_suffix(command).is_some_and(|signs| signs.contains('+'));
                lines.extend(
                    (!command.is_surely_empty() && (is_forced || !only_prints)).then(|| command.to_owned()),
                );
            }
        }
        if self.rules.contains_key(Text::new(".ONESHELL")) {
            lines = vec![TextBuf::join(lines, "\n")];
        }
        let loads: TextBuf = self.settings.iter().map(|file| loading(file)).collect();
        self.commands.extend(lines.into_iter().map(|line| text!("{loads}{line}")));
        self.variables = outer.unwrap_or_else(|| std::mem::take(&mut self.variables));
    }
}
