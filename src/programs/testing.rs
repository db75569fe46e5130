//! Describes command lines in a compact notation, for tests.
//!
//! In a command line, `…` is unknown text. A meaning is a list such as `in src, read a, edit b, b=written`:
//! the directory, the files, the changes and the inner commands. `read a/**` is a tree, `edit a/?` files of
//! unknown names, and `edit b<-a` a mirror. `mention` may be edited and `input` may not.

use super::{Call, FileUse, Inner, Meaning, Reach, Role, Run, Script, describe};
use crate::fs::{AbsPath, Change, Disk, Root};
use crate::text::{Text, TextBuf};

/// Where commands are described: by default in `/ws`, without a disk or an input.
pub(super) struct Bench {
    pub disk: Disk,
    pub directory: AbsPath,
    pub input: Option<TextBuf>,
    pub variables: Vec<(&'static str, TextBuf)>,
}

impl Bench {
    pub fn new() -> Self {
        let directory = AbsPath::root().join("ws");
        Self { disk: Disk::new(None), directory, input: None, variables: vec![("HOME", "/home/dev".into())] }
    }

    pub fn on_disk(directory: &std::path::Path) -> Self {
        let directory = AbsPath::new(directory.canonicalize().unwrap().to_str().unwrap()).unwrap();
        Self { disk: Disk::new(Some((Root::new(directory.clone()), None))), directory, ..Self::new() }
    }

    pub fn with_input(self, input: &str) -> Self {
        Self { input: Some(marked(input).into()), ..self }
    }

    pub fn meaning(&self, command: &str) -> Meaning {
        let variable = |name: &str| self.variables.iter().find(|it| it.0 == name).map(|it| it.1.clone());
        describe(&Call {
            input_file: None,
            words: &words(command),
            input: self.input.as_deref(),
            directory: &self.directory,
            view: self.disk.now(),
            certain: &[],
            variable: &variable,
            wants_output: true,
            fresh_names: 0,
        })
    }

    /// Requires each command's meaning, and reports all that differ.
    #[track_caller]
    pub fn check(&self, cases: &[(&str, &str)]) {
        compare(cases, |command| notation(&self.meaning(command)));
    }

    /// Requires each command's output; `?` is anything at all.
    #[track_caller]
    pub fn check_output(&self, cases: &[(&str, &str)]) {
        compare(cases, |command| self.meaning(command).output.map_or("?".to_owned(), TextBuf::into_coded));
    }
}

#[track_caller]
pub(super) fn check(cases: &[(&str, &str)]) {
    Bench::new().check(cases);
}

#[track_caller]
pub(super) fn check_output(cases: &[(&str, &str)]) {
    Bench::new().check_output(cases);
}

/// Requires that each filter is predicted to print for an input just what the real program prints.
#[track_caller]
pub(super) fn check_filter(input: &str, commands: &[&str]) {
    for command in commands {
        let script = format!("printf %s \"$0\" | {command}");
        let real = std::process::Command::new("bash").args(["-c", &script, input]).output().unwrap().stdout;
        assert_eq!(
            Bench::new().with_input(input).meaning(command).output,
            String::from_utf8(real).ok().map(TextBuf::from),
            "{command}"
        );
    }
}

#[track_caller]
pub(super) fn compare(cases: &[(&str, &str)], describe: impl Fn(&str) -> String) {
    let wrong = cases.iter().filter_map(|(command, expected)| {
        let found = Text::new(&describe(command)).display().into_owned();
        (found != *expected).then(|| format!("{command}\n  expected {expected:?}\n     found {found:?}\n"))
    });
    let wrong: String = wrong.collect();
    assert!(wrong.is_empty(), "\n{wrong}");
}

pub(super) fn words(command: &str) -> Vec<TextBuf> {
    shell_words::split(&marked(command)).unwrap().into_iter().map(TextBuf::from).collect()
}

fn marked(text: &str) -> String {
    text.replace('…', Text::ANY.coded())
}

fn notation(meaning: &Meaning) -> String {
    let mut items: Vec<_> = meaning.directory.iter().map(|directory| format!("in {directory}")).collect();
    items.extend(meaning.files.iter().map(file));
    items.extend(meaning.changes.iter().map(|(path, it)| format!("{path}={}", change(it))));
    items.extend(meaning.inner.iter().map(inner));
    items.join(", ")
}

fn file(FileUse { path, role, reach, .. }: &FileUse) -> String {
    let role = match role {
        Role::Mention { may_edit: true } => "mention".to_owned(),
        Role::Mention { may_edit: false } => "input".to_owned(),
        _ => format!("{role:?}").to_lowercase(),
    };
    match reach {
        Reach::Itself => format!("{role} {path}"),
        Reach::Tree(_) => format!("{role} {path}/**"),
        Reach::Mirror { source, .. } => format!("{role} {path}<-{source}"),
        Reach::Inside => format!("{role} {path}/?"),
    }
}

fn change(change: &Change) -> String {
    match change {
        Change::Link(target) => format!("link({target})"),
        Change::CopyOf(source) => format!("copy({source})"),
        Change::Written(text) if **text == *Text::ANY => "written".to_owned(),
        Change::Written(text) => format!("written({text})"),
        Change::Appended(text) => format!("appended({text})"),
        _ => format!("{change:?}").to_lowercase(),
    }
}

fn inner(inner: &Inner) -> String {
    let mut parts = vec![match &inner.run {
        Run::Program { words, .. } => format!("run [{}]", TextBuf::join(words, "|")),
        Run::Shell { script: Script::Text(text), .. } => format!("shell [{text}]"),
        Run::Shell { script: Script::File(path), .. } => format!("script {path}"),
        Run::Shell { script: Script::StandardInput, .. } => "script -".to_owned(),
    }];
    if let Run::Shell { arguments, options, .. } = &inner.run {
        parts.extend(arguments.iter().skip(1).map(ToString::to_string));
        parts.extend(options.iter().map(|option| format!("+{option}")));
    }
    parts.extend(inner.directory.iter().map(|directory| format!("in {directory}")));
    parts.extend(inner.clears_environment.then(|| "cleared".to_owned()));
    parts.extend(inner.environment.iter().map(|(name, value)| match value {
        Some(value) => format!("{name}={value}"),
        None => format!("-{name}"),
    }));
    parts.join(" ")
}
