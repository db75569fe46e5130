//! Where a request is made.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;
use std::sync::Arc;

use crate::fs::{AbsPath, Root};
use crate::text::{Text, TextBuf};
use crate::{Dialect, Error, FileSystem, is_secret_variable};

/// The directories that a variable may move: the way there from its value, and from home otherwise.
pub(crate) const MOVABLE: [(&str, &str, &str); 16] = [
    ("XDG_CACHE_HOME", "", ".cache"),
    ("XDG_CONFIG_HOME", "", ".config"),
    ("XDG_DATA_HOME", "", ".local/share"),
    ("XDG_STATE_HOME", "", ".local/state"),
    ("CLAUDE_CONFIG_DIR", "", ".claude"),
    ("CODEX_HOME", "", ".codex"),
    ("COPILOT_HOME", "", ".copilot"),
    ("FACTORY_HOME_OVERRIDE", ".factory", ".factory"),
    ("GEMINI_CLI_HOME", ".gemini", ".gemini"),
    ("KIMI_CODE_HOME", "", ".kimi-code"),
    ("PI_CODING_AGENT_DIR", "", ".pi/agent"),
    ("QWEN_HOME", "", ".qwen"),
    ("CARGO_HOME", "", ".cargo"),
    ("DOCKER_CONFIG", "", ".docker"),
    ("GH_CONFIG_DIR", "", ".config/gh"),
    ("GNUPGHOME", "", ".gnupg"),
];

/// Where a request is made: the workspace, the working directory, home, and the environment
/// variables that the caller chooses to reveal. The library reads no process state by itself.
///
/// A context remembers where the workspace and home really are on disk. Make a new one if they move.
///
/// ```
/// let context = shellscope::Context::new("/ws")?.with_workdir("src").with_variable("HOME", "/home/dev");
/// # Ok::<(), shellscope::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Context {
    pub(crate) workspace: Root,
    pub(crate) home: Option<Root>,
    /// Absolute, as spelled: a link in it comes before a `..`.
    pub(crate) workdir: TextBuf,
    pub(crate) variables: BTreeMap<String, String>,
    pub(crate) secrets: BTreeMap<String, Hidden>,
    pub(crate) uses_disk: bool,
    pub(crate) dialect: Dialect,
    /// A host may wrap the text, as in `eval TEXT && pwd`.
    pub(crate) in_host: bool,
}

/// A secret's value. Searches are tested on it, and nothing prints it.
#[derive(Clone)]
pub(crate) struct Hidden(pub String);

impl fmt::Debug for Hidden {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("…")
    }
}

impl Context {
    /// A context that works in the root of the workspace.
    ///
    /// # Errors
    /// When the path is not absolute, or not UTF-8.
    pub fn new(workspace: impl AsRef<Path>) -> Result<Self, Error> {
        let given = workspace.as_ref();
        let workspace = given.to_str().and_then(AbsPath::new).ok_or_else(|| {
            Error::new("the workspace must be an absolute path in UTF-8").in_file(given, None)
        })?;
        Ok(Self {
            workdir: workspace.text().to_owned(),
            workspace: Root::new(workspace),
            home: None,
            variables: BTreeMap::new(),
            secrets: BTreeMap::new(),
            uses_disk: true,
            dialect: Dialect::Bash,
            in_host: false,
        })
    }

    /// The root of the workspace.
    pub fn workspace(&self) -> &Path {
        self.workspace.path.as_path()
    }

    /// The absolute directory that the request starts in.
    pub fn workdir(&self) -> &Path {
        self.workdir.as_path()
    }

    /// Sets the directory that the request starts in. A relative one is resolved from the workspace.
    #[must_use]
    pub fn with_workdir(mut self, workdir: impl AsRef<Path>) -> Self {
        self.workdir = self.workspace.path.join_path(Text::from_os(workdir.as_ref()));
        self
    }

    /// Reveals an environment variable; the others count as unknown. `HOME` also gives `~` its meaning
    /// in rules. A revealed value may appear in verdicts, so reveal no secret.
    #[must_use]
    pub fn with_variable(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        let (name, value) = (name.into(), value.into());
        if name == "HOME" {
            self.home = AbsPath::new(&value).map(|home| Root::on(Arc::clone(&self.workspace.system), home));
        }
        self.variables.insert(name, value);
        self
    }

    /// Takes in the whole environment that requests start with. `HOME` and the variables that name standard
    /// directories are revealed. Those that [`is_secret_variable`] finds are known to be set, so that `env`
    /// shows them, but their values reach no analysis and no verdict. The others count as unknown.
    #[must_use]
    pub fn with_environment(
        mut self,
        environment: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>,
    ) -> Self {
        // Known to be missing, these leave `${TMPDIR:-/tmp}` with one value.
        for name in ["TMPDIR", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"] {
            self.variables.entry(name.to_owned()).or_default();
        }
        for (name, value) in environment {
            let (name, value) = (name.as_ref(), value.as_ref());
            if is_path_like(name) {
                self = self.with_variable(name, value);
            } else if is_secret_variable(name, value) {
                self.secrets.insert(name.to_owned(), Hidden(value.to_owned()));
            }
        }
        self
    }

    /// Judges requests against these files, in place of this machine's. Policy files are still read from
    /// this machine: [`Policy::parse`](crate::Policy::parse) takes one from anywhere.
    #[must_use]
    pub fn with_file_system(mut self, system: impl FileSystem + 'static) -> Self {
        let system: Arc<dyn FileSystem> = Arc::new(system);
        self.home = self.home.map(|home| Root::on(Arc::clone(&system), home.path));
        self.workspace = Root::on(system, self.workspace.path);
        self
    }

    /// Touches no disk: links are not followed, a `cd` may go either way, and globs are unresolved.
    #[must_use]
    pub fn text_only(mut self) -> Self {
        self.uses_disk = false;
        self
    }

    /// Allows for a host that wraps the text, as in `eval TEXT && pwd`, where `set -e` stops nothing.
    #[must_use]
    pub fn in_host(mut self) -> Self {
        self.in_host = true;
        self
    }

    /// Sets the shell that runs commands. It is bash unless set.
    #[must_use]
    pub fn with_dialect(mut self, dialect: Dialect) -> Self {
        self.dialect = dialect;
        self
    }

    /// The shell that runs commands.
    pub fn dialect(&self) -> Dialect {
        self.dialect
    }

    /// Allows for a shell that may be zsh: the same as [`Dialect::Either`].
    #[must_use]
    pub fn with_zsh(self) -> Self {
        self.with_dialect(Dialect::Either)
    }
}

/// Any other variable may hold a token, which must not reach an explanation or a log.
fn is_path_like(name: &str) -> bool {
    let names_a_place = || ["_HOME", "_DIR", "_DIRS"].iter().any(|end| name.ends_with(end));
    matches!(name, "HOME" | "TMPDIR" | "USER" | "CDPATH")
        || name.starts_with("XDG_") && names_a_place()
        || MOVABLE.iter().any(|(variable, ..)| *variable == name)
}
