//! What the code does outside itself.

use super::Machine;
use crate::fs::Change;
use crate::programs::code::form::Binding;
use crate::programs::code::value::{GAP, Origin, Shape, Value};
use crate::programs::{Role, Run, walkers};
use crate::text::{Hole, NamePart, Text, TextBuf};

/// The variable that holds the working directory. No code can spell it.
const DIRECTORY: &str = "<directory>";
/// What one act costs, as the shell and the rules go through each.
const ACT_STEPS: usize = 16;

/// Paths are seen from the program's directory.
#[derive(Debug, Clone)]
pub(in crate::programs::code) enum Act {
    /// Where a file is read, the flows say what becomes of its contents.
    Use(TextBuf, Role),
    Change(TextBuf, Change),
    /// A file that is opened for writing is emptied first.
    Empty(TextBuf),
    /// Text that may be a path or a command, in the directory that it would be seen from.
    Mention {
        text: TextBuf,
        directory: TextBuf,
        may_edit: bool,
    },
    /// It does to files what this command would.
    Like(Vec<TextBuf>),
    /// It runs a command in a directory.
    Run(Run, TextBuf),
    /// It runs or imports a file of code in its own language.
    Load {
        path: TextBuf,
        is_module: bool,
    },
    Flow(Origin, Destination),
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::programs::code) enum Destination {
    Nowhere,
    Output,
    Network,
    /// The variables of the code, and of the commands that it runs.
    Environment,
    File(TextBuf),
    /// A function or a program that nothing is known of.
    Unknown,
}

/// A symbolic link that the code has made.
pub(super) struct Link {
    path: TextBuf,
    target: TextBuf,
}

impl Link {
    /// Where a path leads, if it goes through this link.
    fn leading(&self, path: &Text) -> Option<TextBuf> {
        let rest =
            path.strip_prefix(&self.path).filter(|rest| rest.is_surely_empty() || rest.starts_with('/'))?;
        Some(self.target.clone() + rest)
    }
}

impl Machine<'_> {
    pub fn record(&mut self, act: Act) {
        if self.spend(ACT_STEPS) {
            self.outcome.acts.push(act);
        }
    }

    /// Where the code may be, as seen from the program's directory.
    pub fn directories(&self) -> Vec<TextBuf> {
        self.variables.get(DIRECTORY).map_or_else(|| vec![TextBuf::default()], Value::texts)
    }

    pub fn enter(&mut self, directory: &Value) {
        self.mention(&Value::data(directory.origins.clone()), false);
        let directories = self.located(directory).iter().map(Value::text).collect();
        if self.variables.get(DIRECTORY).is_none() {
            self.variables.set(Binding::Nearest, &DIRECTORY.into(), Value::text(""));
        }
        self.variables.set(Binding::Nearest, &DIRECTORY.into(), directories);
    }

    /// Each text of a value as a path, from each directory that the code may be in.
    pub fn located(&mut self, value: &Value) -> Vec<TextBuf> {
        let (directories, texts) = (self.directories(), value.texts());
        self.spend(directories.len() * texts.len());
        let texts = texts.into_iter().filter(|text| !text.is_surely_empty()).map(|text| self.walked(text));
        let mut paths: Vec<_> = texts
            .flat_map(|text| directories.iter().map(move |directory| directory.join_path(&text)))
            .collect();
        if self.spend(paths.len() * self.links.len()) {
            let behind =
                paths.iter().flat_map(|path| self.links.iter().filter_map(|link| link.leading(path)));
            paths.extend(behind.collect::<Vec<_>>());
        }
        paths
    }

    /// Notes a link for the rest of the code. The disk shows it only to later commands.
    pub fn note_link(&mut self, target: &Value, link: &Value) {
        for path in self.located(link) {
            let targets =
                target.texts().into_iter().map(|target| walkers::directory(&path).join_path(target));
            let links: Vec<_> = targets.map(|target| Link { path: path.clone(), target }).collect();
            self.links.extend(links);
        }
    }

    /// Only the request's own code is followed into the modules that it imports.
    pub fn load(&mut self, name: &Value, is_module: bool) {
        for path in self.located(name).into_iter().filter(|path| path.is_known()) {
            if !is_module || !self.code.is_on_disk {
                self.record(Act::Load { path, is_module });
            }
        }
    }

    /// A directory that a walk has reached, joined to a name from there, is one of the walk's files.
    fn walked(&self, path: TextBuf) -> TextBuf {
        let Some((directory, name)) = path.rsplit_once('/') else { return path };
        match name.as_hole().and_then(Hole::listing) {
            Some((listing, NamePart::Base))
                if directory.first_listing().is_some()
                    && self.walks.contains(&self.narrowing.source(listing)) =>
            {
                Hole::listed(listing, NamePart::Whole).to_text()
            }
            _ => path,
        }
    }

    /// Whether a path is known well enough to count as a program's argument would.
    pub fn is_definite(&self, path: &Text) -> bool {
        let is_open =
            |hole: Hole| hole.listing().is_none() && (self.code.is_on_disk || hole == Hole::LETTERS);
        !path.holes().any(is_open)
    }

    /// The paths that a value surely may be. Any other that it may have been made from is mentioned.
    pub fn paths(&mut self, value: &Value, may_edit: bool) -> Vec<TextBuf> {
        let (paths, vague): (Vec<_>, _) =
            self.located(value).into_iter().partition(|it| self.is_definite(it));
        let objects = value.shapes.iter().filter(|shape| matches!(shape, Shape::Object(_))).cloned();
        self.mention(&objects.collect::<Value>().made_from(value.origins.clone()), may_edit);
        for text in vague {
            self.record(Act::Mention { text: without_gaps(&text), directory: TextBuf::default(), may_edit });
        }
        paths
    }

    /// Uses a file, and returns the paths that it may have.
    pub fn use_file(&mut self, value: &Value, role: Role) -> Vec<TextBuf> {
        let paths = self.paths(value, role != Role::Read && role != Role::List);
        paths.iter().for_each(|path| self.record(Act::Use(path.clone(), role)));
        paths
    }

    /// Reads a file, and returns its contents.
    pub fn read(&mut self, path: &Value) -> Value {
        if path.number() == Some(0) || path.known() == Some("/dev/stdin") {
            return self.input();
        }
        Value::data(self.use_file(path, Role::Read).into_iter().map(Origin::File))
    }

    /// Standard input. Its first lines may be names of files.
    pub fn input(&mut self) -> Value {
        const LINES: usize = 64;
        self.record(Act::Flow(Origin::Input, Destination::Nowhere));
        let input = self.reading.call.input.filter(|_| !self.code.is_input).unwrap_or_default();
        let lines =
            input.split(['\n', '\0']).take(LINES).filter_map(|line| Shape::Text(line.to_owned()).literal());
        Value::data(lines.chain([Origin::Input]))
    }

    /// Opens a file for writing. What it then holds is out of sight, unless known text is written to it.
    pub fn open_to_write(&mut self, path: &Value) -> Value {
        let paths = self.use_file(path, Role::Edit);
        paths.iter().for_each(|path| self.record(Act::Change(path.clone(), Change::Built)));
        let elsewhere = paths.is_empty().then(|| Text::PATH.to_owned());
        paths.into_iter().chain(elsewhere).map(Shape::Handle).collect()
    }

    /// Notes that a file which has just been opened is written anew.
    pub fn empty(&mut self, file: &Value) {
        for shape in &file.shapes {
            if let Shape::Handle(path) = shape {
                self.record(Act::Empty(path.clone()));
            }
        }
    }

    /// Writes to an open file or a stream.
    pub fn write(&mut self, file: &Value, data: &Value) {
        for shape in &file.shapes {
            match shape {
                Shape::Handle(path) if !path.is_stream() => {
                    self.flow(data, &Destination::File(path.clone()));
                    if let Some(text) = data.known().filter(|_| path.is_known() && !self.code.is_on_disk) {
                        self.record(Act::Change(path.clone(), Change::Appended(text.into())));
                    }
                }
                Shape::Handle(path) if path == "/dev/null" => {}
                _ => self.flow(data, &Destination::Output),
            }
        }
    }

    pub fn flow(&mut self, value: &Value, destination: &Destination) {
        for origin in self.contents(value).1.into_iter().filter(|it| !matches!(it, Origin::Literal(_))) {
            self.record(Act::Flow(origin, destination.clone()));
        }
    }

    /// Notes that the texts in a value may be paths, which something unknown is given.
    pub fn mention(&mut self, value: &Value, may_edit: bool) {
        let (shapes, origins) = self.contents(value);
        let directories = self.directories();
        for origin in shapes.iter().filter_map(Shape::literal).chain(origins) {
            let Origin::Literal(text) = origin else { continue };
            for directory in directories.iter().cloned() {
                self.record(Act::Mention {
                    text: without_gaps(&self.walked(text.clone())),
                    directory,
                    may_edit,
                });
            }
        }
    }
}

/// An unknown start of a path is likely the directory that the code works in.
fn without_gaps(path: &Text) -> TextBuf {
    let rest = path.strip_prefix(GAP).map_or(path, |rest| rest.strip_prefix('/').unwrap_or_default());
    let is_vague = rest.split_once(GAP).is_some_and(|(start, _)| !start.contains('/'));
    if is_vague { TextBuf::default() } else { rest.replace(GAP, Text::NAME) }
}
