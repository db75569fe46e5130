//! The requests in a line, whichever format it has, each with the place where it was made.

use std::path::Path;

use serde::Deserialize;
use serde::de::IgnoredAny;
use shellscope::{Context, Permission};

use super::transcript::Session;
use crate::cli::input::Input;
use crate::cli::lines::{Damage, InputLine, RequestLine};
use crate::failure::Failure;
use crate::hosts::log;
use crate::process;

/// A past request.
#[derive(Debug)]
pub(super) struct Record {
    pub input: Input,
    pub context: Context,
}

/// Enough of a line to tell its format: only a transcript's lines have a type and no request.
#[derive(Deserialize)]
struct Shape {
    r#type: Option<serde_json::Value>,
    #[serde(alias = "read", alias = "edit")]
    command: Option<IgnoredAny>,
}

/// A request line, with what our log adds to it.
#[derive(Deserialize)]
struct LoggedRequest {
    #[serde(flatten)]
    request: RequestLine,
    version: Option<serde_json::Value>,
    workspace: Option<String>,
    #[serde(default)]
    files_only: bool,
}

pub(super) struct Records {
    /// For a line that does not say where it was made.
    here: Context,
    is_fixed: bool,
    /// The context of the workspace that was named last.
    latest: Context,
    session: Session,
}

impl Records {
    pub fn new(here: Context, is_fixed: bool) -> Self {
        Self { latest: here.clone(), here, is_fixed, session: Session::default() }
    }

    pub fn start_file(&mut self) {
        self.session = Session::default();
    }

    pub fn of(&mut self, line: &InputLine) -> Result<Vec<Record>, Damage> {
        match line.parse() {
            Ok(Shape { r#type: Some(serde_json::Value::String(kind)), command: None }) => {
                self.of_transcript(&kind, line)
            }
            _ => Ok(vec![self.of_log(line.parse()?)?]),
        }
    }

    fn of_log(&mut self, line: LoggedRequest) -> Result<Record, Damage> {
        if line.version.and_then(|version| version.as_u64()) > Some(log::VERSION.into()) {
            return Err(Damage::Newer);
        }
        let (mut input, workdir) = line.request.into_parts()?;
        input.files_only = line.files_only && input.permission == Permission::Bash;
        self.record(input, line.workspace.as_deref().map(Path::new), workdir.as_deref().map(Path::new))
    }

    fn of_transcript(&mut self, kind: &str, line: &InputLine) -> Result<Vec<Record>, Damage> {
        let mut records = Vec::new();
        for call in self.session.calls(kind, line, self.here.workdir())? {
            let workspace = self.session.workspace.clone();
            for action in call.actions {
                records.push(self.record(action.into(), workspace.as_deref(), Some(&call.workdir))?);
            }
        }
        Ok(records)
    }

    fn record(
        &mut self,
        input: Input,
        workspace: Option<&Path>,
        workdir: Option<&Path>,
    ) -> Result<Record, Damage> {
        let context = match workspace.filter(|_| !self.is_fixed) {
            Some(workspace) if workspace == self.latest.workspace() => &self.latest,
            Some(workspace) => {
                self.latest =
                    process::context(workspace).map_err(Failure::from)?.with_dialect(self.here.dialect());
                &self.latest
            }
            None => &self.here,
        };
        let context = workdir.into_iter().fold(context.clone(), Context::with_workdir);
        Ok(Record { input, context })
    }
}
