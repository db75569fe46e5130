//! Gives each invocation its synonyms, among them the commands that it runs on another system.

use std::mem;

use super::expand::Fields;
use super::state::{Input, State};
use super::{Shell, code};
use crate::Context;
use crate::effects::{Deed, FileAccess, Likeness, Role, Synonym};
use crate::fs::{self, Disk};
use crate::programs::{self, Call, RemoteCommand, Synonyms};
use crate::text::{TextBuf, text};

/// Where a remote command is taken to start. Nothing is known of the place.
const REMOTE_DIRECTORY: &str = "/~";

pub(super) fn add_synonyms(shell: &mut Shell, fields: &Fields, invocation: usize, state: &State) {
    let input = state.input.as_ref();
    let call = Call {
        words: &fields.words,
        input: input.map(Input::rest),
        input_file: input.and_then(|input| input.file.as_deref()),
        directory: &state.directory.real,
        view: shell.disk.now(),
        certain: &state.past.certain,
        variable: &|_| None,
        wants_output: false,
        fresh_names: 0,
    };
    let Synonyms { mut list, remote } = programs::synonyms(&call, &mut shell.recorder.earlier);
    let input = remote.as_ref().and_then(|_| programs::whole_input(&call));
    list.extend(remote.into_iter().flat_map(|command| elsewhere(shell, &command, input.clone())));
    let bytes = list.iter().flat_map(|synonym| &synonym.words).map(|word| word.size()).sum();
    shell.spend(list.len(), bytes);
    shell.recorder.effects.add_synonyms(invocation, list);
}

/// Notes that the latest command runs code that is not known, which may have been fetched just before.
pub(super) fn note_unknown_code(shell: &mut Shell) {
    let effects = &mut shell.recorder.effects;
    let latest = effects.invocations.len().saturating_sub(1);
    effects.add_synonyms(latest, shell.recorder.earlier.running_download().into_iter().collect());
}

/// Follows a command in a shell of its own, which has no disk, and keeps only what it runs and removes.
fn elsewhere(shell: &mut Shell, command: &RemoteCommand, input: Option<TextBuf>) -> Vec<Synonym> {
    let Ok(context) = Context::new(REMOTE_DIRECTORY).map(Context::text_only) else { return Vec::new() };
    if shell.is_exhausted() {
        return Vec::new();
    }
    let disk = Disk::new(None);
    let mut there = Shell::new("", &context, &disk);
    (there.budget, there.scope.depth) = (mem::take(&mut shell.budget), shell.scope.depth);
    there.recorder.earlier = shell.recorder.earlier.elsewhere();
    for state in there.first_states() {
        if there.descend() {
            code::evaluate(
                &mut there,
                &command.script,
                State { input: input.clone().map(Input::new), ..state },
            );
        }
    }
    shell.budget = there.budget;
    // It has used up the share of this command, which is then unresolved.
    shell.is_exhausted();
    let mut effects = there.recorder.effects;
    effects.note_overwrites();
    let removed = effects.files.iter().filter(|file| command.is_lasting && removes_lasting_tree(file));
    let mut synonyms: Vec<_> = removed.map(|file| Deed::Remote.of(text!("rm -r {}", file.spelled))).collect();
    for invocation in effects.invocations.into_iter().filter(|invocation| !invocation.needs_no_allow) {
        let itself = Synonym::new(invocation.words.to_vec(), Likeness::Same);
        let all = [itself].into_iter().chain(invocation.synonyms);
        synonyms.extend(all.map(|synonym| Synonym { is_remote: true, ..synonym }));
    }
    synonyms
}

fn removes_lasting_tree(file: &FileAccess) -> bool {
    let path = file.path.text();
    let is_temporary = path.starts_with("/tmp/") || path.starts_with("/var/tmp/") || path.contains("/cache");
    let is_generated =
        || path.split('/').any(|name| fs::git::is_generated_folder(std::path::Path::new(name.coded())));
    file.role == Role::Remove && file.is_recursive() && !is_temporary && !is_generated()
}
