//! `[[test]]`: a request with the decision that the policy's author expects.

use std::path::PathBuf;
use std::sync::Arc;

use super::Table;
use crate::effects::Span;
use crate::policy::load::tree::{Fault, Node, Value};
use crate::policy::rule::{Permission, Source};
use crate::{Citation, Context, Decision, MemoryFileSystem, Request};

/// A `[[test]]` of a policy: a request, and the decision that its author expects.
#[derive(Debug, Clone)]
pub struct PolicyTest {
    pub(crate) permission: Permission,
    /// The command or path.
    pub(crate) text: String,
    pub(crate) workdir: Option<String>,
    /// Names and contents. A name with a final slash is a directory.
    pub(crate) files: Vec<(String, String)>,
    /// What `workdir` and `files` start from, if not the workspace.
    pub(crate) directory: Option<PathBuf>,
    pub(crate) expect: Decision,
    pub(crate) source: Arc<Source>,
    /// Of the command or path.
    pub(crate) span: Span,
}

impl PolicyTest {
    /// What is asked for.
    pub fn request(&self) -> Request<'_> {
        match self.permission {
            Permission::Bash => Request::Command(&self.text),
            Permission::Read => Request::Read(&self.text),
            _ => Request::Edit(&self.text),
        }
    }

    /// The context to check it in: that of a workspace, with the test's directory and files.
    pub fn context(&self, workspace: &Context) -> Context {
        let directory = self.directory.as_deref().unwrap_or(workspace.workspace.path.as_path());
        let context =
            workspace.clone().with_workdir(directory.join(self.workdir.as_deref().unwrap_or_default()));
        if self.files.is_empty() {
            return context;
        }
        let mut files = MemoryFileSystem::over(Arc::clone(&workspace.workspace.system));
        for (name, contents) in &self.files {
            let path = match name.strip_prefix("~/").zip(workspace.home.as_ref()) {
                Some((below, home)) => home.path.as_path().join(below),
                None => directory.join(name),
            };
            files = if name.ends_with('/') {
                files.with_directory(path)
            } else {
                files.with_file(path, &**contents)
            };
        }
        context.with_file_system(files)
    }

    /// The decision that passes.
    pub fn expected(&self) -> Decision {
        self.expect
    }

    /// Where the request is written.
    pub fn citation(&self) -> Citation<'_> {
        Citation { source: &self.source, span: &self.span }
    }

    pub(super) fn read(node: &Node, source: &Arc<Source>) -> Result<Self, Fault> {
        let table = Table::of(node, &["command", "read", "edit", "workdir", "files", "expect"])?;
        let (permission, request) = match ["command", "read", "edit"].map(|key| node.get(key)) {
            [Some(command), None, None] => (Permission::Bash, command),
            [None, Some(path), None] => (Permission::Read, path),
            [None, None, Some(path)] => (Permission::Edit, path),
            _ => {
                return Err(Fault::new(
                    &node.span,
                    "the test needs exactly one of `command`, `read` and `edit`",
                ));
            }
        };
        Ok(Self {
            permission,
            text: request.text()?.to_owned(),
            workdir: table.text("workdir")?.map(str::to_owned),
            files: node.get("files").map(files).transpose()?.unwrap_or_default(),
            directory: None,
            expect: table.required("expect")?.action()?,
            source: Arc::clone(source),
            span: request.span.clone(),
        })
    }
}

/// A list of names, or names with their contents.
fn files(node: &Node) -> Result<Vec<(String, String)>, Fault> {
    let file = |name: &str, contents: &str, span: &Span| match name {
        "" => Err(Fault::new(span, "the file's name is empty")),
        _ => Ok((name.to_owned(), contents.to_owned())),
    };
    match &node.value {
        Value::Table(entries) => entries.iter().map(|it| file(&it.key, it.node.text()?, &it.span)).collect(),
        _ => node.list()?.iter().map(|name| file(name.text()?, "", &name.span)).collect(),
    }
}
