//! Notes what the shell itself does that nothing vouches for.

use super::Shell;
use super::state::State;
use crate::effects::EffectKind;
use crate::effects::opaque::Opaque;
use crate::programs;
use crate::text::{Hole, Text};

/// Shells call these functions by themselves, at moments and with arguments that are not followed.
const HOOK_FUNCTIONS: [&str; 6] = ["command_not_found_", "chpwd", "precmd", "preexec", "zsh", "TRAP"];

impl Shell<'_> {
    /// About the current command, and not about a program that it calls.
    pub(super) fn note(&mut self, opaque: Option<Opaque>, state: &State) {
        // A script on disk is trusted as a whole, or not at all.
        if let Some(opaque) = opaque.filter(|_| !self.scope.source.from_disk) {
            self.record_effect(EffectKind::Opaque(opaque), &state.directory, &self.scope.span.clone(), None);
        }
    }

    pub(super) fn note_assignment(&mut self, name: &Text, value: &Text, is_exported: bool, state: &State) {
        if !self.scope.source.from_disk {
            let span = self.scope.span.clone();
            self.record_effect(EffectKind::Set(name.coded().into()), &state.directory, &span, None);
            self.note(programs::setting_variable(name, value, is_exported), state);
        }
    }

    /// Text that is evaluated as arithmetic, or expanded once more.
    pub(super) fn note_evaluation(&mut self, text: &Text, state: &State) {
        self.note(text.holes().any(|hole| hole != Hole::NUMBER).then_some(Opaque::Evaluation), state);
    }

    /// The shell itself looks at a path, or at the names in it.
    pub(super) fn note_peek(&mut self, path: &Text, state: &State) {
        if !self.scope.source.from_disk {
            self.record_effect(
                EffectKind::Peek(path.to_owned()),
                &state.directory,
                &self.scope.span.clone(),
                None,
            );
        }
    }

    pub(super) fn note_function(&mut self, name: &str, state: &State) {
        let is_hook = HOOK_FUNCTIONS.iter().any(|start| name.starts_with(start));
        self.note(is_hook.then(|| Opaque::Program(name.into())), state);
    }

    /// It belongs to the command that runs the file.
    pub(super) fn note_script(&mut self, path: &Text, state: &State) {
        let (kind, span) = (EffectKind::Opaque(Opaque::Script(path.to_owned())), self.scope.span.clone());
        self.record_effect(kind, &state.directory, &span, self.scope.outer);
    }
}
