//! What the program takes from its own process: the directory and the environment.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use shellscope::{Context, Discovery, Error, UndoStore};

/// The root of the git work tree that holds `directory`, else `directory` itself.
pub(crate) fn workspace_of(directory: &Path) -> &Path {
    directory.ancestors().find(|above| above.join(".git").exists()).unwrap_or(directory)
}

/// The absolute path in a variable.
pub(crate) fn directory(variable: &str) -> Option<PathBuf> {
    env::var_os(variable).map(PathBuf::from).filter(|path| path.is_absolute())
}

/// Where the hook saves work.
pub(crate) fn undo_store() -> Option<UndoStore> {
    let state = directory("XDG_STATE_HOME").or_else(|| Some(directory("HOME")?.join(".local/state")))?;
    Some(UndoStore::at(state.join("shellscope/undo")))
}

/// Each place where a program of this name could be on `PATH`.
pub(crate) fn on_path(name: &str) -> impl Iterator<Item = PathBuf> {
    let directories: Vec<_> = env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect();
    directories
        .into_iter()
        .filter(|directory| directory.is_absolute())
        .map(move |directory| directory.join(name))
}

/// Where this process looks for the policy files that hold in a context.
pub(crate) fn discovery(context: &Context) -> Discovery<'_> {
    Discovery::new(context.workspace(), &|name| env::var(name).ok()).started_in(context.workdir())
}

/// A context in the root of `workspace` that knows this process's environment.
pub(crate) fn context(workspace: &Path) -> Result<Context, Error> {
    let text = |(name, value): (OsString, OsString)| name.into_string().ok().zip(value.into_string().ok());
    let context = Context::new(workspace)?.with_environment(env::vars_os().filter_map(text));
    // Without HOME, a shell takes `~` from the user database, and so must the rules.
    let home = env::var_os("HOME").is_none().then(env::home_dir).flatten();
    Ok(home.iter().filter_map(|home| home.to_str()).fold(context, |it, home| it.with_variable("HOME", home)))
}
