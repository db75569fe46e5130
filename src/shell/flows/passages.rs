//! Carries out what the catalogue says of a program's flows.

use std::sync::Arc;

use super::{ContentKey, Loaded, Origins, Route, Spring, Tracer};
use crate::effects::Directory;
use crate::effects::flow::{Content, Sieve, Sink};
use crate::programs::{FileUse, Inlet, Outlet, Passage};
use crate::secrets::mask_secrets;
use crate::shell::record::Line;
use crate::shell::state::State;
use crate::text::TextBuf;

/// What a program gives to the commands that it runs.
#[derive(Default)]
pub(in crate::shell) struct Handover {
    pub settings: Vec<Loaded>,
    /// What the unknown parts of their words may be.
    pub arguments: Origins,
}

impl<'s> Tracer<'s, '_> {
    /// Follows the passages of a program that works in `directory`.
    pub fn program(
        self,
        line: &Line,
        directory: &'s Arc<Directory>,
        (files, passages): (&[FileUse], &[Passage]),
        handover: &mut Handover,
    ) {
        let mut tracer = Tracer { directory, ..self };
        let (loads, others): (Vec<_>, Vec<_>) = passages.iter().partition(|it| it.to == Outlet::Environment);
        for passage in &loads {
            let origins = tracer.inlet(&passage.from, line, files).through(&passage.sieves);
            handover.settings.push(tracer.loaded(origins));
        }
        let loaded = (!loads.is_empty()).then(|| {
            let mut state = State::clone(tracer.state);
            handover
                .settings
                .iter()
                .for_each(|settings| settings.apply(&mut state, true, tracer.shell.context));
            state
        });
        let mut tracer = Tracer { state: loaded.as_ref().unwrap_or(tracer.state), ..tracer };
        for Passage { from, sieves, to } in others.into_iter().filter(|it| it.to != Outlet::Nowhere) {
            // In a stream, anything may lie next to a line.
            let is_stream = match from {
                Inlet::File(index) => files.get(*index).is_none_or(|it| Route::of_device(&it.path).is_some()),
                _ => true,
            };
            let origins = match (tracer.inlet(from, line, files), sieves.first()) {
                (origins, Some(Sieve::Search(search))) if is_stream && search.sees_neighbours() => {
                    origins.scrambled()
                }
                (origins, _) => origins.through(sieves),
            };
            match to {
                Outlet::Arguments => handover.arguments.add(&origins),
                _ => tracer.outlet(&origins, to),
            }
        }
    }

    fn inlet(&mut self, inlet: &Inlet, line: &Line, files: &[FileUse]) -> Origins {
        match inlet {
            Inlet::File(index) => files.get(*index).map_or_else(Origins::default, |file| {
                self.file(file, file.word.and_then(|word| line.fields.spans.get(word)).unwrap_or(&line.span))
            }),
            Inlet::Path(path) => self.path(path, &line.span),
            Inlet::Input => self.shell.flows.behind(&Route::Like(0)),
            Inlet::Word(word) => line.fields.origins_of(*word),
            Inlet::Variable(name) => match name.known() {
                Some(name) => self.variable(name, true),
                None => self.variables(true).scrambled(),
            },
            Inlet::Environment => self.variables(true),
            Inlet::Credentials(is_sure) => {
                let words = TextBuf::join(&line.fields.words, " ");
                let command: Arc<str> = mask_secrets(&words.display()).into();
                let content = Content::Credentials { command: command.clone(), is_sure: *is_sure };
                Origins::of(Spring::Content(self.content(ContentKey::Credentials(command), content)))
            }
        }
    }

    fn outlet(&mut self, origins: &Origins, outlet: &Outlet) {
        let sink = match outlet {
            Outlet::Output => return self.write(origins, 1),
            Outlet::Errors => return self.write(origins, 2),
            Outlet::File(path) | Outlet::Copy(path) => match (Route::of_device(path), outlet) {
                (Some(route), _) => return self.send(origins, &route),
                (None, Outlet::Copy(_)) => Sink::Copy(path.clone()),
                (None, _) => Sink::File(path.clone()),
            },
            Outlet::Network => Sink::Network,
            Outlet::Commit => Sink::Commit,
            Outlet::Unknown => Sink::Unknown,
            Outlet::Nowhere | Outlet::Environment | Outlet::Arguments => return,
        };
        self.record(origins, &sink, self.directory);
    }

    /// What a file tool opens goes to the agent.
    pub fn open(&mut self, path: &crate::text::Text) {
        let origins = self.path(path, &self.shell.scope.span.clone());
        self.write(&origins, 1);
    }
}
