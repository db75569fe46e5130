//! A request as it comes from outside, and the answer to it.

use std::ffi::OsString;
use std::io::{self, Read};

use clap::ValueHint;
use shellscope::{Context, Decision, Finding, Permission, Policy, Request, Verdict};

use crate::failure::Failure;
use crate::hosts::{Action, ActionKind};
use serde::{Serialize, Serializer};

// The request on a command line.
#[derive(Debug, clap::Args)]
#[group(id = "request", required = true, multiple = false)]
pub(crate) struct Args {
    /// The bash command, as one argument; `-` takes it from standard input
    command: Option<OsString>,

    /// Reading this file, instead of a command
    #[arg(long, value_name = "PATH", value_hint = ValueHint::AnyPath)]
    read: Option<OsString>,

    /// Changing this file, instead of a command
    #[arg(long, value_name = "PATH", value_hint = ValueHint::AnyPath)]
    edit: Option<OsString>,
}

impl Args {
    pub fn input(&self) -> Result<Input, Failure> {
        let (permission, text) = match (&self.command, &self.read, &self.edit) {
            (Some(command), ..) if command == "-" => return Ok(Input::from_stdin()?),
            (Some(command), ..) => (Permission::Bash, command),
            (_, Some(path), _) => (Permission::Read, path),
            (.., Some(path)) => (Permission::Edit, path),
            _ => return Err(Failure::new("give a command, --read or --edit")),
        };
        Ok(Input::from_bytes(permission, text.as_encoded_bytes()))
    }
}

/// Why a request's text cannot be taken as it is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Flaw {
    #[error("the request goes past the limit of {} MiB of text", Request::MOST_BYTES >> 20)]
    TooLong,
    #[error("the request is not valid UTF-8")]
    NotUtf8,
    #[error("the request holds a NUL character")]
    Nul,
}

/// A request that owns its text.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Input {
    pub permission: Permission,
    text: String,
    /// The command stands for a host's tool that reaches the same files, so no `bash` rule applies.
    pub files_only: bool,
    pub flaw: Option<Flaw>,
}

impl Input {
    pub fn new(permission: Permission, text: String) -> Self {
        let too_long = (text.len() > Request::MOST_BYTES).then_some(Flaw::TooLong);
        Self {
            permission,
            flaw: too_long.or(text.contains('\0').then_some(Flaw::Nul)),
            text,
            files_only: false,
        }
    }

    fn from_bytes(permission: Permission, bytes: &[u8]) -> Self {
        let input = Self::new(permission, String::from_utf8_lossy(bytes).into_owned());
        Self { flaw: input.flaw.or((input.text.as_bytes() != bytes).then_some(Flaw::NotUtf8)), ..input }
    }

    /// Reads no further than it takes to know that the text is too long.
    fn from_stdin() -> io::Result<Self> {
        let mut bytes = Vec::new();
        io::stdin().take(Request::MOST_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        Ok(Self::from_bytes(Permission::Bash, &bytes))
    }

    pub fn request(&self) -> Request<'_> {
        match self.permission {
            Permission::Bash => Request::Command(&self.text),
            Permission::Read => Request::Read(&self.text),
            _ => Request::Edit(&self.text),
        }
    }

    pub fn check(&self, policy: &Policy, context: &Context) -> Answer {
        self.answer(if self.files_only {
            policy.check_files_of(&self.text, context)
        } else {
            policy.check(self.request(), context)
        })
    }

    pub fn answer(&self, verdict: Verdict) -> Answer {
        Answer { verdict, error: self.flaw.map(|flaw| flaw.to_string()) }
    }
}

impl From<Action> for Input {
    fn from(Action { kind, text }: Action) -> Self {
        let permission = match kind {
            ActionKind::Command | ActionKind::FilesOf => Permission::Bash,
            ActionKind::Read => Permission::Read,
            ActionKind::Edit => Permission::Edit,
        };
        Self { files_only: kind == ActionKind::FilesOf, ..Self::new(permission, text) }
    }
}

/// The verdict on as much of a request as could be read, and what was wrong with it.
#[derive(Debug)]
pub(crate) struct Answer {
    pub verdict: Verdict,
    pub error: Option<String>,
}

impl Answer {
    pub fn unreadable(error: impl ToString) -> Self {
        Self { verdict: Verdict::default(), error: Some(error.to_string()) }
    }

    /// A flawed request is never allowed, and a deny found in it still wins.
    pub fn decision(&self) -> Decision {
        let least = if self.error.is_some() { Decision::Ask } else { Decision::Allow };
        self.verdict.decision().max(least)
    }

    /// Strictest first.
    pub fn findings(&self) -> &[Finding] {
        self.verdict.findings()
    }

    /// The findings that deny or ask, strictest first.
    pub fn stops(&self) -> impl Iterator<Item = &Finding> {
        self.findings().iter().filter(|finding| finding.decision() != Decision::Allow)
    }
}

/// As the verdict, whose decision a flaw can only make stricter.
impl Serialize for Answer {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Flawed<'a> {
            decision: Decision,
            error: &'a str,
            findings: &'a [Finding],
        }
        match &self.error {
            Some(error) => {
                Flawed { decision: self.decision(), error, findings: self.findings() }.serialize(serializer)
            }
            None => self.verdict.serialize(serializer),
        }
    }
}
