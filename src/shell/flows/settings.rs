//! Loads files of settings by their names alone: the values stay unknown, so that none can reach a verdict.

use super::{Origins, Spring, Tracer};
use crate::Context;
use crate::effects::flow::{Content, Sieve};
use crate::fs::{AbsPath, Change, Last, View};
use crate::secrets::{Excerpt, is_bare_data, is_settings_file, without_secrets};
use crate::shell::expand::is_name;
use crate::shell::state::State;
use crate::shell::value::{Attributes, Variable};
use crate::text::{Text, TextBuf};

/// Lines that are read as settings.
pub(in crate::shell) struct Loaded {
    pub origins: Origins,
    /// Each name, and whether its line exports it. `None` if they are not known.
    pub names: Option<Vec<(String, bool)>>,
}

impl Loaded {
    pub fn apply(&self, state: &mut State, exports_all: bool, context: &Context) {
        let Some(names) = &self.names else { return state.variables.add_unnamed(&self.origins) };
        for (name, is_exported) in names {
            let old = state.variable(name, context).attributes;
            let exported = old.exported || *is_exported || exports_all || state.options.allexport;
            let (attributes, origins) = (Attributes { exported, ..old }, self.origins.value_of(name));
            if !old.readonly {
                state.variables.insert(name, Variable { attributes, origins, ..Variable::text(Text::PATH) });
            }
        }
    }
}

impl Tracer<'_, '_> {
    /// Reads the names, if these are nothing but whole lines of settings from files on disk.
    pub fn loaded(&self, origins: Origins) -> Loaded {
        let unjoined = origins.unjoined();
        let names: Option<Vec<_>> =
            unjoined.strands().map(|(spring, sieves)| self.names(spring, sieves)).collect();
        let mut names = names.filter(|_| !origins.is_empty()).map(|names| names.concat());
        names.iter_mut().for_each(|names| names.retain(|(name, _)| is_name(name)));
        Loaded { origins: if names.is_some() { unjoined } else { origins }, names }
    }

    fn names(&self, spring: &Spring, sieves: &[Sieve]) -> Option<Vec<(String, bool)>> {
        let Spring::Content(index) = spring else { return None };
        let Content::File(file) = self.shell.recorder.effects.contents.get(*index)? else { return None };
        let view = self.shell.disk.now();
        let [real] =
            &Some(file).filter(|file| is_settings_file(file.path.name().coded()))?.targets(view.disk)[..]
        else {
            return None;
        };
        Excerpt::of_file(real, view).sifted(sieves, None).settings()
    }

    /// The same for text that is run as code, which the request must not have added to.
    pub fn only_settings(&self, origins: Origins) -> Option<Loaded> {
        let view = self.shell.disk.now();
        let is_changed = |(spring, _): &super::origins::Strand| match spring {
            Spring::Content(index) => matches!(self.shell.recorder.effects.contents.get(*index),
                Some(Content::File(file)) if file.targets(view.disk).iter().any(|real| is_written(real, view))),
            _ => true,
        };
        let is_unchanged = !origins.strands().any(is_changed);
        is_unchanged.then(|| self.loaded(origins)).filter(|loaded| loaded.names.is_some())
    }

    /// What running a file loads. It is printed under `set -x` or `set -v`, or if it is no script at all.
    pub fn sourced(&mut self, path: &Text) -> Loaded {
        let origins = self.path(path, &self.shell.scope.span.clone());
        let view = self.shell.disk.now();
        let is_data = |real: &AbsPath| {
            is_bare_data(real.name().coded(), "")
                && view.read(real, |_| true).is_some_and(|it| is_bare_data(real.name().coded(), &it))
        };
        let reals = view.resolve(&self.state.directory.real, path, Last::Follow);
        let is_echoed = self.state.options.verbose
            || self.state.options.xtrace && is_settings_file(path.base_name().coded());
        if is_echoed || reals.iter().any(is_data) {
            self.write(&origins.scrambled(), 2);
        }
        if path.is_stream() {
            return self
                .only_settings(origins.clone())
                .inspect(|it| self.trace(&it.origins))
                .unwrap_or(Loaded { origins, names: None });
        }
        self.loaded(origins)
    }
}

fn is_written(real: &AbsPath, view: View) -> bool {
    view.has_changes()
        && view.sources(real).iter().any(|source| {
            view.changes_at(source)
                .iter()
                .any(|(_, change)| matches!(change, Change::Written(_) | Change::Appended(_)))
        })
}

/// The code in a file on disk, if `wanted` accepts its start. Its secrets are holes, and a file of mere settings has none.
pub(in crate::shell) fn script_on_disk(
    real: &AbsPath,
    view: View,
    wanted: impl Fn(&str) -> bool,
) -> Option<TextBuf> {
    let text = view.read(real, wanted)?;
    let is_inert = is_settings_file(real.name().coded()) && Excerpt::of_text(&text).settings().is_some();
    Some(if is_inert { "\n".into() } else { without_secrets(real.name().coded(), &text) })
}
