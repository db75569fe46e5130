//! What the program takes from its own process: the directory and the environment.

use std::env;
use std::path::{Path, PathBuf};

use shellscope::{Context, Discovery, Error};

/// The root of the git work tree that holds `directory`, else `directory` itself.
pub(crate) fn workspace_of(directory: &Path) -> &Path {
    directory.ancestors().find(|above| above.join(".git").exists()).unwrap_or(directory)
}

/// The absolute path in a variable.
pub(crate) fn directory(variable: &str) -> Option<PathBuf> {
    env::var_os(variable).map(PathBuf::from).filter(|path| path.is_absolute())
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

/// A context in the root of `workspace` that knows this process's path-like variables.
pub(crate) fn context(workspace: &Path) -> Result<Context, Error> {
    // Known to be missing, these leave `${TMPDIR:-/tmp}` with one value.
    let places = ["TMPDIR", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"];
    let mut context =
        places.iter().fold(Context::new(workspace)?, |context, name| context.with_variable(*name, ""));
    for (name, value) in env::vars_os() {
        if let Some(name) = name.to_str().filter(|name| is_path_like(name))
            && let Some(value) = value.to_str()
        {
            context = context.with_variable(name, value);
        }
    }
    Ok(context)
}

/// Any other variable may hold a token, which must not reach an explanation or a log.
fn is_path_like(name: &str) -> bool {
    let names_a_place = || ["_HOME", "_DIR", "_DIRS"].iter().any(|end| name.ends_with(end));
    matches!(name, "HOME" | "TMPDIR" | "USER" | "CDPATH") || name.starts_with("XDG_") && names_a_place()
}
