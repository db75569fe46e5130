//! Writes down each effect once.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::Shell;
use super::expand::Fields;
use crate::effects::{
    Cause, Directory, Effect, EffectKind, Effects, Fate, FileAccess, Invocation, Reach, Role, Span,
    Unresolved,
};
use crate::fs::Moment;
use crate::programs::{Earlier, FileUse};
use crate::text::{SharedText, Text, TextBuf};

type InvocationKey = (Span, SharedText, Arc<[TextBuf]>, Arc<Directory>, Option<usize>, bool, bool);
type FileKey = (Span, TextBuf, Role, bool, Arc<Directory>, Moment, Option<usize>, bool);

#[derive(Default)]
pub(super) struct Recorder {
    pub effects: Effects,
    pub earlier: Earlier,
    invocations: HashMap<InvocationKey, usize>,
    files: HashSet<FileKey>,
    unresolved: HashSet<Unresolved>,
    listed: HashSet<Effect>,
    /// Counts the invocations that need an allow, repeats too.
    pub commands_run: usize,
    /// Counts the pipelines that have read from the input around them.
    pub inputs_read: usize,
    /// Whether any of the invocations was no builtin.
    pub programs_run: bool,
}

/// A command with its words expanded.
pub(super) struct Line {
    pub text: Arc<str>,
    /// In the current source.
    pub span: Span,
    pub fields: Fields,
}

impl Line {
    /// The part of its text without the assignments and redirections at either end.
    fn spelled(&self) -> Span {
        let (Some(first), Some(last)) = (self.fields.spans.first(), self.fields.spans.last()) else {
            return 0..0;
        };
        let is_whole = *first == self.span;
        if is_whole {
            0..self.text.len()
        } else {
            first.start.saturating_sub(self.span.start)..last.end.saturating_sub(self.span.start)
        }
    }
}

impl Shell<'_> {
    /// Notes that the current command may do anything.
    pub(super) fn unresolved(&mut self, cause: Cause) {
        let unresolved = Unresolved { cause, span: self.scope.source.in_request(&self.scope.span) };
        if !self.scope.source.from_disk && self.recorder.unresolved.insert(unresolved.clone()) {
            self.recorder.effects.unresolved.push(unresolved);
        }
    }

    /// Returns the index of the invocation.
    pub(super) fn record_invocation(
        &mut self,
        line: &Line,
        directory: &Arc<Directory>,
        needs_no_allow: bool,
    ) -> usize {
        self.spend(line.fields.words.len(), line.text.len());
        let Recorder { effects, invocations, commands_run, .. } = &mut self.recorder;
        *commands_run += usize::from(!needs_no_allow);
        let (source, outer) = (&self.scope.source, self.scope.outer);
        let (span, words) = (source.in_request(&line.span), Arc::<[TextBuf]>::from(&*line.fields.words));
        let text = SharedText::from(&*line.text);
        let key = (
            span.clone(),
            text.clone(),
            words.clone(),
            directory.clone(),
            outer,
            source.from_disk,
            needs_no_allow,
        );
        let index = *invocations.entry(key).or_insert_with(|| {
            effects.invocations.push(Invocation {
                text,
                span,
                words,
                spelled: line.spelled(),
                unordered: 0..0,
                synonyms: Vec::new(),
                directory: directory.clone(),
                outer,
                files: 0..0,
                needs_no_allow,
                from_disk: source.from_disk,
            });
            effects.invocations.len() - 1
        });
        if let Some(words) = line.fields.unordered.clone() {
            effects.invocations[index].unordered = words;
        }
        self.record_effect(EffectKind::Run(index), directory, &line.span, Some(index));
        index
    }

    /// Adds an effect to the list. `span` is in the current source.
    pub(super) fn record_effect(
        &mut self,
        kind: EffectKind,
        directory: &Arc<Directory>,
        span: &Span,
        invocation: Option<usize>,
    ) {
        let source = &self.scope.source;
        let (span, from_disk, directory) = (source.in_request(span), source.from_disk, directory.clone());
        // An invocation is the same at any moment.
        let moment = if matches!(kind, EffectKind::Run(_)) { Moment::START } else { self.disk.now().moment };
        let effect = Effect { kind, span, invocation, directory, moment, from_disk };
        if self.recorder.listed.insert(effect.clone()) {
            self.recorder.effects.list.push(effect);
        }
    }

    /// Records the files that an invocation's words name.
    pub(super) fn record_arguments(
        &mut self,
        line: &Line,
        invocation: usize,
        directory: &Arc<Directory>,
        uses: impl IntoIterator<Item = FileUse>,
    ) {
        let first = self.recorder.effects.files.len();
        for file in uses {
            let span = file.word.and_then(|word| line.fields.spans.get(word)).unwrap_or(&line.span);
            self.record_file(directory, file, span, Some(invocation));
        }
        let Effects { invocations, files, .. } = &mut self.recorder.effects;
        if let Some(invocation) = invocations.get_mut(invocation).filter(|found| found.files.is_empty()) {
            invocation.files = first..files.len();
        }
    }

    /// Records a path that is no invocation's argument.
    pub(super) fn record_path(&mut self, directory: &Arc<Directory>, path: &Text, role: Role, span: &Span) {
        self.record_file(directory, plain_use(path, None, role), span, None);
    }

    pub(super) fn file_access(
        &self,
        directory: &Arc<Directory>,
        FileUse { path, word, role, reach, fate }: FileUse,
        place: &Span,
        invocation: Option<usize>,
    ) -> FileAccess {
        let (view, source, spelled) = (self.disk.now(), &self.scope.source, path);
        let (span, from_disk, moment) = (source.in_request(place), source.from_disk, view.moment);
        let (path, directory) =
            (view.spell(&directory.logical, &directory.real, &spelled), directory.clone());
        FileAccess { role, reach, fate, spelled, path, directory, moment, span, word, invocation, from_disk }
    }

    pub(super) fn record_file(
        &mut self,
        directory: &Arc<Directory>,
        file: FileUse,
        place: &Span,
        invocation: Option<usize>,
    ) {
        let file = self.file_access(directory, file, place, invocation);
        let FileAccess { span, spelled, role, moment, from_disk, .. } = &file;
        let deep = file.is_recursive();
        let key =
            (span.clone(), spelled.clone(), *role, deep, directory.clone(), *moment, invocation, *from_disk);
        // Two descents from one word may differ in their filters, which cannot be compared.
        if !spelled.is_surely_empty() && (self.recorder.files.insert(key) || deep && self.scope.loops == 0) {
            let (index, directory) = (self.recorder.effects.files.len(), file.directory.clone());
            self.recorder.effects.files.push(file);
            self.record_effect(EffectKind::File(index), &directory, place, invocation);
        }
    }
}

pub(super) fn plain_use(path: &Text, word: Option<usize>, role: Role) -> FileUse {
    FileUse { path: path.to_owned(), word, role, reach: Reach::Itself, fate: Fate::of(role) }
}
