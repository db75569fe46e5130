//! The variables that are vouched for. A `*` at either end of a name stands for any text.

use super::project::are_lint_flags;
use crate::effects::opaque::Opaque;
use crate::text::Text;

/// They change how programs word or colour their output, or pick among a project's own modes.
const HARMLESS: &str = "LANG LANGUAGE LC_* TZ COLUMNS LINES TERM IFS NO_COLOR FORCE_COLOR CLICOLOR CLICOLOR_FORCE \
    CI DEBUG VERBOSE V LOG_LEVEL NODE_NO_WARNINGS RUST_BACKTRACE RUST_LOG RUST_TEST_THREADS CARGO_TERM_COLOR \
    CARGO_INCREMENTAL CGO_ENABLED GOOS GOARCH GOMAXPROCS PYTHONUNBUFFERED PYTHONDONTWRITEBYTECODE PYTHONHASHSEED \
    PYTHONUTF8 CUDA_VISIBLE_DEVICES OMP_NUM_THREADS GIT_OPTIONAL_LOCKS GIT_TERMINAL_PROMPT GIT_AUTHOR_* \
    GIT_COMMITTER_* GH_NO_UPDATE_NOTIFIER GH_PROMPT_DISABLED PORT PYTHONIOENCODING PYTHONFAULTHANDLER RUST_MIN_STACK \
    CARGO_BUILD_JOBS CARGO_NET_OFFLINE GO111MODULE INSTA_UPDATE UPDATE_SNAPSHOTS DO_NOT_TRACK *_TELEMETRY_DISABLED \
    MKL_NUM_THREADS SOURCE_DATE_EPOCH";
/// They name a folder for a build's results, which is harmless in the project or among the temporary files.
const CACHES: &str =
    "GOCACHE GOLANGCI_LINT_CACHE CARGO_TARGET_DIR UV_CACHE_DIR RUFF_CACHE_DIR MYPY_CACHE_DIR";
/// They name a project's environment. The live one is not for tests.
const MODES: &str = "NODE_ENV RAILS_ENV RACK_ENV MIX_ENV APP_ENV";
/// They name a program, and are harmless if it is one that does nothing.
const HELPERS: &str = "PAGER GIT_PAGER GH_PAGER EDITOR GIT_EDITOR GIT_SEQUENCE_EDITOR";
/// Shells act on these, or programs do, and the environment may hold them already: then a plain assignment
/// is passed on.
const STEERING: &str = "PATH CDPATH FPATH MANPATH HOME PWD OLDPWD SHELL ENV TMPDIR TMP TEMP TMPPREFIX ZDOTDIR \
    BASH* SHELLOPTS POSIXLY_CORRECT GLOBIGNORE EXECIGNORE PS0 PS1 PS2 PS3 PS4 PROMPT* HIST* FUNCNEST TEXTDOMAIN* \
    OPTIND RANDOM SRANDOM SECONDS LINENO MAILCHECK NULLCMD READNULLCMD STTY ARGV0 SHLVL UID EUID GID EGID USERNAME \
    SAVEHIST KEYTIMEOUT LISTMAX TMOUT ERRNO TRY_BLOCK_* \
    path cdpath fpath manpath module_path commands functions aliases galiases saliases options \
    LD_* DYLD_* XDG_* GIT_* GH_* GITHUB_* SSH_* GPG_* GNUPG* *PAGER *EDITOR VISUAL BROWSER LESS* *_PROXY *_proxy \
    *_HOME *_ROOT *_PREFIX *_OPTIONS *_OPTS *FLAGS *_CONFIG *_CONFIG_PATH *_CONFIG_FILE *LIBRARY_PATH *CLASSPATH \
    CC CXX CPATH MAKE* GO* CARGO_* RUST* NODE_* NPM_* npm_* NVM_* YARN_* PNPM_* BUN_* PYTHON* PYENV_* PIP_* UV_* \
    VIRTUAL_ENV CONDA_* PERL* RUBY* GEM_* BUNDLE_* MISE_* ASDF_* DOCKER_* KUBECONFIG AWK* *SSL_* TAR_* GZIP";
/// Those of `STEERING` that commands use for their own ends, and that no environment holds.
const PROJECT_PLACES: &str = "PROJECT_ROOT REPO_ROOT WORKSPACE_ROOT";
/// Their values are no secret.
const PUBLIC: &str = "PATH HOME PWD OLDPWD SHELL USER LOGNAME HOSTNAME HOSTTYPE OSTYPE MACHTYPE TMPDIR TERM_PROGRAM \
    BASH_VERSION BASH_VERSINFO BASH_SOURCE BASH_REMATCH BASH_SUBSHELL BASHPID ZSH_VERSION FUNCNAME PIPESTATUS REPLY \
    RANDOM SRANDOM SECONDS EPOCHSECONDS EPOCHREALTIME LINENO SHLVL OPTIND PPID UID EUID VIRTUAL_ENV CONDA_PREFIX \
    CONDA_DEFAULT_ENV GOPATH GOROOT PYTHONPATH *_HOME CLAUDE_PROJECT_DIR";

fn lists(list: &str, name: &str) -> bool {
    list.split_ascii_whitespace().any(|item| match (item.strip_prefix('*'), item.strip_suffix('*')) {
        (Some(rest), Some(_)) => name.contains(rest.trim_end_matches('*')),
        (Some(end), None) => name.ends_with(end),
        (None, Some(start)) => name.starts_with(start),
        (None, None) => item == name,
    })
}

/// What is opaque about giving a variable a value, or taking it away. It `is_exported` if programs get it.
pub(crate) fn setting_variable(name: &Text, value: &Text, is_exported: bool) -> Option<Opaque> {
    let opaque = || Some(Opaque::Variable(name.display().into()));
    let Some(name) = name.known() else { return opaque() };
    let is_below = |path: &Text| {
        path.is_known() && !path.starts_with(['/', '~']) && path.split('/').all(|name| name != "..")
    };
    match name {
        "IFS" => None,
        _ if lists(HARMLESS, name) => {
            if is_plain(value) {
                None
            } else {
                opaque()
            }
        }
        _ if lists(CACHES, name) && is_below(value.strip_prefix("/tmp/").unwrap_or(value)) => {
            Some(Opaque::Project)
        }
        "RUSTFLAGS" | "RUSTDOCFLAGS" if value.is_known() && are_lint_flags(value.split_whitespace()) => None,
        _ if lists(MODES, name) && value.is_one_of(&["test", "dev", "development"]) => None,
        "NODE_ENV" if value == "production" => None,
        _ if lists(HELPERS, name) && value.is_one_of(&["", "cat", "true", ":"]) => None,
        "PYTHONPATH" | "NODE_PATH" if value.split(':').all(is_below) => Some(Opaque::Project),
        "NODE_OPTIONS" if value.split(' ').all(is_harmless_for_node) => None,
        _ if is_exported || lists(STEERING, name) && !lists(PROJECT_PLACES, name) => opaque(),
        _ => None,
    }
}

/// A time zone may be given as a file, zsh takes `COLUMNS` for arithmetic, and unknown text may be more words.
fn is_plain(value: &Text) -> bool {
    !value.holes().any(|hole| hole.may_hold('['))
        && !value.contains('[')
        && !value.starts_with(['/', ':'])
        && !value.contains("..")
}

fn is_harmless_for_node(option: &Text) -> bool {
    let names =
        ["--max-old-space-size", "--experimental-vm-modules", "--enable-source-maps", "--no-warnings"];
    option.is_known() && option.before('=').is_one_of(&names)
}

/// What is opaque about using a variable of the environment, which may hold a secret under any name. By
/// custom, a name without capitals is not from there.
pub(crate) fn reading_variable(name: &Text) -> Option<Opaque> {
    let is_public = |name: &str| {
        !name.contains(|c: char| c.is_ascii_uppercase())
            && !crate::is_secret_variable(name, "unknown value")
            && !lists(STEERING, name)
            || [PUBLIC, HARMLESS, MODES, HELPERS].iter().any(|list| lists(list, name))
    };
    (!name.known().is_some_and(is_public)).then(|| Opaque::Environment(name.display().into()))
}
