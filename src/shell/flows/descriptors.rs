//! Where each open descriptor leads.
//!
//! They are the same in every state. A redirection holds for one command; `exec` may or may not have run, so it
//! only adds to what a descriptor may be.

use std::rc::Rc;
use std::sync::Arc;

use super::Origins;
use crate::effects::Directory;
use crate::shell::Shell;
use crate::text::{Text, TextBuf};

/// Stands for every descriptor whose number the shell picks.
pub(in crate::shell) const PICKED: u32 = u32::MAX;

#[derive(Debug, Clone, PartialEq)]
pub(in crate::shell) enum Stream {
    /// What the request was started with.
    Agent,
    Closed,
    Network,
    /// A command that was followed before anything was written to it.
    Unknown,
    /// An index in the pipes.
    Pipe(usize),
    /// A file that is written.
    File(Arc<Directory>, TextBuf),
    /// Something that is read.
    Holding(Origins),
}

/// What a redirection does to its descriptor.
#[derive(Debug, Clone)]
pub(in crate::shell) enum Route {
    To(Stream),
    Like(u32),
    /// Where this descriptor leads already, and there too.
    Also(u32, Box<Route>),
}

impl Route {
    /// For a path that names no file.
    pub fn of_device(path: &Text) -> Option<Self> {
        let number = ["/dev/fd/", "/proc/self/fd/"].into_iter().find_map(|start| path.strip_prefix(start));
        Some(match path.coded() {
            "/dev/stdin" => Self::Like(0),
            "/dev/stdout" => Self::Like(1),
            "/dev/stderr" => Self::Like(2),
            "/dev/null" | "/dev/zero" => Self::To(Stream::Closed),
            "/dev/tty" => Self::To(Stream::Agent),
            _ if path.starts_with("/dev/tcp/") || path.starts_with("/dev/udp/") => Self::To(Stream::Network),
            _ => Self::Like(number?.parse().unwrap_or(PICKED)),
        })
    }

    /// For the word after `>&` or `<&`.
    pub fn of_number(word: &Text) -> Self {
        if word == "-" {
            Self::To(Stream::Closed)
        } else {
            Self::Like(word.trim_end_matches('-').parse().unwrap_or(PICKED))
        }
    }
}

#[derive(Debug, Clone, Default)]
pub(in crate::shell) struct Descriptors(Rc<Vec<(u32, Stream)>>);

impl Descriptors {
    /// One that nothing has opened is the agent's.
    pub fn streams(&self, number: u32) -> Vec<Stream> {
        let open: Vec<_> =
            self.0.iter().filter(|(at, _)| *at == number).map(|(_, stream)| stream.clone()).collect();
        if open.is_empty() { vec![Stream::Agent] } else { open }
    }

    pub fn reached(&self, route: &Route) -> Vec<Stream> {
        match route {
            Route::To(stream) => vec![stream.clone()],
            Route::Like(other) => self.streams(*other),
            Route::Also(own, route) => {
                let mut streams = self.streams(*own);
                let more: Vec<_> =
                    self.reached(route).into_iter().filter(|it| !streams.contains(it)).collect();
                streams.extend(more);
                streams
            }
        }
    }

    pub fn set(&mut self, number: u32, streams: Vec<Stream>) {
        let all = Rc::make_mut(&mut self.0);
        all.retain(|(at, _)| *at != number);
        all.extend(streams.into_iter().map(|stream| (number, stream)));
    }

    fn after(&self, routes: &[(u32, Route)]) -> Self {
        routes.iter().fold(self.clone(), |mut descriptors, (number, route)| {
            descriptors.set(*number, descriptors.reached(route));
            descriptors
        })
    }
}

impl Shell<'_> {
    /// Runs `run` with these redirections.
    pub(in crate::shell) fn routed<T>(
        &mut self,
        routes: &[(u32, Route)],
        run: impl FnOnce(&mut Self) -> T,
    ) -> T {
        if routes.is_empty() {
            return run(self);
        }
        let before = self.flows.descriptors.clone();
        self.flows.descriptors = before.after(routes);
        let result = run(self);
        routes.iter().for_each(|(number, _)| self.flows.descriptors.set(*number, before.streams(*number)));
        result
    }
}

impl super::Flows {
    /// Lets redirections stay, as `exec` does. A descriptor above 2 is of no use until it is opened.
    pub fn keep(&mut self, routes: &[(u32, Route)]) {
        let after = self.descriptors.after(routes);
        for (number, _) in routes {
            let is_open = *number <= 2 || self.descriptors.0.iter().any(|(at, _)| at == number);
            let streams = if is_open { self.descriptors.streams(*number) } else { Vec::new() };
            let new: Vec<_> = after.streams(*number).into_iter().filter(|it| !streams.contains(it)).collect();
            self.descriptors.set(*number, [streams, new].concat());
        }
    }

    /// Opens the descriptor of a process substitution.
    pub fn open(&mut self, number: u32, stream: Stream) {
        self.descriptors.set(number, vec![stream]);
    }
}
