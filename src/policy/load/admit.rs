//! What counts of a native file, by whose it is, and what holds where no file has a say.

use std::panic::UnwindSafe;
use std::path::PathBuf;
use std::sync::{Arc, LazyLock};

use super::native::{self, NativeFile, Placed};
use super::{Discovery, Format, Origin, Policies, build};
use crate::fs::AbsPath;
use crate::policy::guards::Guard;
use crate::policy::layer::{LateRules, Layer};
use crate::policy::pattern::{Anchor, Pattern};
use crate::policy::rule::{Permissions, Rule, Source};
use crate::text::glob;
use crate::{Decision, Error};

impl Policies {
    /// Adds files to the guard `self`, where it holds: the program and its hooks, which only the caller
    /// knows. A relative path stands for that name in any directory. An allow rule lifts them as it does
    /// the guard's own. `files` is called at most once, when a request first needs them.
    pub fn protect(&mut self, files: impl FnOnce() -> Vec<PathBuf> + Send + UnwindSafe + 'static) {
        let rules: LateRules = Arc::new(LazyLock::new(Box::new(|| rules_against_edits(&files()))));
        for layer in self.policy.layers.iter_mut().filter(|layer| layer.guard == Some(Guard::Itself)) {
            layer.protected.push(Arc::clone(&rules));
        }
    }

    pub(super) fn admit(
        &mut self,
        file: NativeFile,
        source: &Arc<Source>,
        origin: Origin,
        discovery: Option<&Discovery>,
    ) -> Result<(), Error> {
        let NativeFile { mut layer, guards, tests, approve, undo, observes, log } = file;
        let is_owners = matches!(origin, Origin::Machine | Origin::User);
        self.guards_are_chosen |= is_owners && (guards.is_some() || layer.default.is_some());
        self.tests.extend(tests);

        // A workspace's file may be a stranger's.
        let is_trusted = origin != Origin::Workspace;
        if let Some(level) = self.counted(approve, is_trusted, source) {
            self.policy.settings.approve =
                if self.approval_is_chosen { level.min(self.policy.settings.approve) } else { level };
            self.approval_is_chosen = true;
        }
        self.policy.settings.undo &= self.counted(undo, is_trusted, source).unwrap_or(true);
        layer.observes = self.counted(observes, is_trusted, source).unwrap_or(false);

        // So may a named one, and a stranger must not choose what the hook writes to.
        let may_log = log.is_some()
            && (is_owners
                || origin == Origin::Named && discovery.is_some_and(|it| it.is_owners_policy(&source.file)));
        if let Some(log) = self.counted(log, may_log, source).filter(|_| self.log.is_none()) {
            self.log = log.resolve(discovery.and_then(Discovery::home).as_deref());
        }

        let named: Vec<_> = guards.iter().flatten().map(|guard| guard_of(*guard, &layer, origin)).collect();
        self.add_layer(layer, origin, Format::Native)?;
        named.into_iter().for_each(|guard| self.add_guard(guard));
        Ok(())
    }

    fn counted<T>(&mut self, setting: Placed<T>, counts: bool, source: &Arc<Source>) -> Option<T> {
        let (value, span) = setting?;
        if !counts {
            let cause =
                format!("only the user's or the machine's policy can set `{}`", &source.text[span.clone()]);
            let fix = "move it to shellscope/policy.toml in the user's config directory".to_owned();
            self.note_unused(source, &span, cause, fix);
        }
        counts.then_some(value)
    }

    /// Keeps what the starter gave, so that a file which only turns on the log takes nothing away.
    pub(super) fn add_defaults(&mut self) -> Result<(), Error> {
        let written: Vec<_> = self.layers().map(|(layer, ..)| layer).collect();
        let (projects, owners): (Vec<&Layer>, Vec<_>) =
            written.iter().partition(|it| it.origin == Origin::Workspace);
        // Nothing would be approved where every layer abstains.
        let needs_default = written.iter().all(|layer| layer.default.is_none())
            && (self.policy.settings.approve.is_some()
                || projects.is_empty() && owners.iter().all(|it| it.rules.is_empty()));
        if !self.guards_are_chosen {
            let settings = owners.last().map_or_else(Layer::default, |layer| (*layer).clone());
            let owners = Layer {
                rules: owners.iter().flat_map(|layer| layer.rules.clone()).collect(),
                observes: owners.iter().any(|layer| layer.observes),
                ..settings
            };
            let own_files: Vec<_> =
                projects.iter().flat_map(|layer| &layer.rules).filter_map(confined).collect();
            for guard in Guard::all() {
                let mut layer = guard_of(guard, &owners, Origin::Starter);
                layer.rules.extend(own_files.iter().filter(|_| guard == Guard::Secrets).cloned());
                self.add_guard(layer);
            }
        }
        if needs_default {
            self.add_layer(native::read(&Source::starter())?.layer, Origin::Starter, Format::Native)?;
        }
        Ok(())
    }

    /// Adds a guard's layer, unless one that is there stops all that it would.
    fn add_guard(&mut self, new: Layer) {
        let covers = |old: &Layer| {
            (old.guard, old.observes) == (new.guard, false)
                && old.rules.is_empty()
                && old.unresolved >= new.unresolved
                && old.recursive >= new.recursive
        };
        if !self.policy.layers.iter().any(covers) {
            self.policy.layers.push(new);
        }
    }
}

fn rules_against_edits(files: &[PathBuf]) -> Vec<Rule> {
    let names: Vec<_> = files.iter().map(|file| file.to_string_lossy()).collect();
    let source = Arc::new(Source { file: "<guard self, installed files>".into(), text: names.join("\n") });
    let reason = Some(Arc::from("This file sets what the agent may do"));
    let mut start = 0;
    let rule = |name: &str| {
        let span = start..start + name.len();
        start = span.end + 1;
        let anchor =
            if name.starts_with('/') { Anchor::Directory(AbsPath::root()) } else { Anchor::Anywhere };
        let pattern = Pattern::new(name, build::path(anchor, &glob::escape(name)), false);
        Rule {
            reason: reason.clone(),
            ..Rule::new(Permissions::EDIT, pattern, Decision::Ask, &source, &span)
        }
    };
    names.iter().map(|name| &**name).map(rule).collect()
}

/// A guard as a file names it. Where a rule of the file allows or asks, the guard leaves it to that rule.
fn guard_of(guard: Guard, file: &Layer, origin: Origin) -> Layer {
    let lifts = file.rules.iter().filter(|rule| rule.action < Decision::Deny && rule.reaches_into_commands());
    Layer {
        guard: Some(guard),
        rules: lifts.map(|rule| Rule { action: Decision::Allow, ..rule.clone() }).collect(),
        default: None,
        only_tightens: true,
        origin,
        protected: Vec::new(),
        ..*file
    }
}

/// An allow of paths, for those in the workspace alone. Otherwise a clone could expose `~/.ssh`.
fn confined(rule: &Rule) -> Option<Rule> {
    (!rule.stops() && !rule.permissions.bash).then(|| {
        let pattern = Pattern::new(rule.pattern(), rule.pattern.kind.clone(), false);
        Rule { pattern: Arc::new(Pattern { is_confined: true, ..pattern }), ..rule.clone() }
    })
}
