//! Follows contents from files and variables to where they end up.
//!
//! Every word, variable and pipe has its [`Origins`]. When they reach anything else, that is an effect.

mod descriptors;
mod origins;
mod passages;
mod settings;

use std::collections::HashMap;
use std::sync::Arc;

pub(super) use self::descriptors::{Descriptors, PICKED, Route, Stream};
pub(super) use self::origins::Origins;
use self::origins::Spring;
pub(super) use self::passages::Handover;
pub(super) use self::settings::{Loaded, script_on_disk};
use super::Shell;
use super::state::State;
use super::value::Value;
use crate::effects::flow::{Content, Flow, Sieve, Sink};
use crate::effects::{Directory, EffectKind, Role, Span};
use crate::programs::FileUse;
use crate::text::{Text, TextBuf};

/// Strands that cost one step to pass on.
const STRANDS_PER_STEP: usize = 16;

#[derive(PartialEq, Eq, Hash)]
enum ContentKey {
    File(TextBuf, Arc<Directory>, Span, Option<usize>, Role, bool),
    Variable(Arc<str>),
    Credentials(Arc<str>),
}

/// What is known of flows, in all states together.
#[derive(Default)]
pub(super) struct Flows {
    pub descriptors: Descriptors,
    /// All that was written to each.
    pipes: Vec<Origins>,
    contents: HashMap<ContentKey, usize>,
}

impl Flows {
    /// Returns the index of the first.
    pub fn new_pipes(&mut self, count: usize) -> usize {
        self.pipes.resize(self.pipes.len() + count, Origins::default());
        self.pipes.len() - count
    }

    pub fn in_pipe(&self, pipe: usize) -> Origins {
        self.pipes.get(pipe).cloned().unwrap_or_default()
    }

    /// What reading a descriptor gives.
    pub fn behind(&self, route: &Route) -> Origins {
        let held = |stream: Stream| match stream {
            Stream::Pipe(pipe) => self.in_pipe(pipe),
            Stream::Holding(origins) => origins,
            _ => Origins::default(),
        };
        self.descriptors.reached(route).into_iter().map(held).fold(Origins::default(), |all, it| all.and(&it))
    }
}

/// Follows flows for one command in one state.
pub(super) struct Tracer<'s, 'a> {
    shell: &'s mut Shell<'a>,
    state: &'s State,
    /// Where the command opens its files.
    directory: &'s Arc<Directory>,
    invocation: Option<usize>,
}

impl<'a> Shell<'a> {
    pub(super) fn tracer<'s>(&'s mut self, state: &'s State, invocation: Option<usize>) -> Tracer<'s, 'a> {
        Tracer { shell: self, state, directory: &state.directory, invocation }
    }
}

impl Tracer<'_, '_> {
    /// What reading a path gives.
    pub fn path(&mut self, path: &Text, span: &Span) -> Origins {
        self.file(&super::record::plain_use(path, None, Role::Read), span)
    }

    fn file(&mut self, file: &FileUse, span: &Span) -> Origins {
        if let Some(route) = Route::of_device(&file.path) {
            return self.shell.flows.behind(&route);
        }
        let access = self.shell.file_access(self.directory, file.clone(), span, self.invocation);
        if access.path.starts_with("/proc/") && access.path.ends_with("/environ") {
            return self.variables(true).through(&[Sieve::Pack]);
        }
        let (path, directory, is_deep) = (file.path.clone(), self.directory.clone(), access.is_recursive());
        let key = ContentKey::File(path, directory, access.span(), self.invocation, file.role, is_deep);
        // Two descents from one word may differ in their filters, which cannot be compared.
        if is_deep && self.shell.scope.loops == 0 {
            self.shell.flows.contents.remove(&key);
        }
        Origins::of(Spring::Content(self.content(key, Content::File(Box::new(access)))))
    }

    /// A content that is met again keeps its index, and is seen as the disk is by now.
    fn content(&mut self, key: ContentKey, content: Content) -> usize {
        let contents = &mut self.shell.recorder.effects.contents;
        let index = *self.shell.flows.contents.entry(key).or_insert(contents.len());
        match contents.get_mut(index) {
            Some(known) => *known = content,
            None => contents.push(content),
        }
        index
    }

    /// The lines `NAME=value` of all variables, or of those that a program inherits.
    pub fn variables(&self, only_exported: bool) -> Origins {
        let (variables, context) = (&self.state.variables, self.shell.context);
        let own = variables.names();
        let names = own.iter().map(|name| &**name).chain(context.secrets.keys().map(String::as_str));
        names.fold(variables.unnamed().scrambled(), |all, name| {
            all.and(&self.variable(name, only_exported).named(name))
        })
    }

    /// The lines of the variables that the request has set.
    pub fn own_variables(&self) -> Origins {
        Origins::all(&Vec::from_iter(
            self.state.variables.names().iter().map(|name| self.variable(name, false).named(name)),
        ))
    }

    /// The value of one variable. One that is not known to be set may have been exported earlier.
    pub fn variable(&self, name: &str, only_exported: bool) -> Origins {
        let variable = self.state.variable(name, self.shell.context);
        let is_seen = variable.attributes.exported || variable.may_be_unset || !only_exported;
        if is_seen && variable.value != Value::Unset { variable.origins.clone() } else { Origins::default() }
    }

    /// Writes to a descriptor.
    pub fn write(&mut self, origins: &Origins, descriptor: u32) {
        self.send(origins, &Route::Like(descriptor));
    }

    /// Notes that the output holds text of any other kind.
    pub fn write_other(&mut self) {
        if !self.shell.flows.pipes.is_empty() {
            self.write(&Origins::other(), 1);
        }
    }

    /// Under `set -x`, what a word expands to is printed.
    pub fn trace(&mut self, origins: &Origins) {
        if self.state.options.xtrace {
            self.write(&origins.scrambled(), 2);
        }
    }

    fn send(&mut self, origins: &Origins, route: &Route) {
        if origins.is_empty() {
            return;
        }
        for stream in self.shell.flows.descriptors.reached(route) {
            match stream {
                Stream::Agent => self.record(origins, &Sink::Agent, self.directory),
                Stream::Network => self.record(origins, &Sink::Network, self.directory),
                Stream::Unknown => self.record(origins, &Sink::Unknown, self.directory),
                Stream::File(directory, path) => self.record(origins, &Sink::File(path), &directory),
                Stream::Pipe(pipe) => {
                    self.shell.flows.pipes.get_mut(pipe).into_iter().for_each(|it| it.add(origins))
                }
                Stream::Closed | Stream::Holding(_) => {}
            }
        }
    }

    fn record(&mut self, origins: &Origins, sink: &Sink, directory: &Arc<Directory>) {
        self.shell.budget.charge(origins.len() / STRANDS_PER_STEP);
        let span = self.shell.scope.span.clone();
        for (spring, sieves) in origins.strands() {
            let content = match spring {
                Spring::Content(index) => *index,
                Spring::Variable(name) => {
                    self.content(ContentKey::Variable(name.clone()), Content::Variable(name.clone()))
                }
                Spring::Other => continue,
            };
            let flow = Flow { content, sieves: sieves.clone(), sink: sink.clone() };
            self.shell.record_effect(EffectKind::Flow(flow), directory, &span, self.invocation);
        }
    }
}
