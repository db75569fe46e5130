//! The library as JSON in and JSON out, which every binding shares.

mod calls;
mod replies;
#[cfg(test)]
mod tests;

use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::sync::OnceLock;

use serde::Serialize;
use serde_json::json;

use self::calls::{Message, Offsets, Open, Question, Situation, Variables};
use self::replies::{Checked, Tested};
use crate::policy::rule::Source;
use crate::{Approvals, Context, Discovery, Error, Guard, Policies, PolicyTest, analyze};

/// One policy behind one function from JSON to JSON, for bindings to other languages.
///
/// A call is an object with one key. Its reply is an object too, whose one key is `error` (with `message`,
/// and perhaps `file` and `line`) if it failed.
///
/// | Call | Fields | Reply |
/// |---|---|---|
/// | `open`, first and once | `source`; `env`; `offsets`, the unit of spans: `"bytes"`, `"utf16"` or `"characters"` | `files`, `guards` |
/// | `check` | `request`, `setting`; `approvals`, as stored | a [`Verdict`](crate::Verdict), and the `suggestions` that "always" would approve |
/// | `analyze` | `request`, `setting` | `invocations`, `files`, `unresolved` |
/// | `lint` | those of a setting | `findings` |
/// | `test` | those of a setting | `tests` |
/// | `approvals` | the text that was stored | the same as an object |
///
/// A `source` is `"starter"`, `{"parse": {text, file}}` or `{"find": {workspace, workdir, files, host, agent}}`.
/// A `request` has one of `command`, `read` and `edit`. A `setting` has `workspace`, and may have
/// `workdir`, `shell` and an `env` of its own.
///
/// ```
/// let session = shellscope::JsonSession::default();
/// session.call(r#"{"open": {"source": "starter", "env": {"HOME": "/home/dev"}}}"#);
/// let reply = session.call(r#"{"check": {"request": {"read": ".env"}, "setting": {"workspace": "/ws"}}}"#);
/// assert!(reply.starts_with(r#"{"decision":"deny""#));
/// ```
#[derive(Debug, Default)]
pub struct JsonSession(OnceLock<Opened>);

#[derive(Debug)]
struct Opened {
    policies: Policies,
    /// The environment, sorted once.
    template: Context,
    offsets: Offsets,
}

impl JsonSession {
    /// Stack enough for any call. Another language's threads may have less.
    pub const STACK_BYTES: usize = 2 << 20;

    /// Answers one call. Where panics unwind, even a fault of the library's own becomes an `error`.
    pub fn call(&self, call: &str) -> String {
        let reply = panic::catch_unwind(AssertUnwindSafe(|| self.answer(call)));
        reply.unwrap_or_else(|_| Err(Error::new("shellscope failed; please report this"))).unwrap_or_else(
            |error| {
                let file = error.file().map(Path::to_string_lossy);
                json!({ "error": { "message": error.to_string(), "file": file, "line": error.line() } })
                    .to_string()
            },
        )
    }

    fn answer(&self, call: &str) -> Result<String, Error> {
        let call =
            serde_json::from_str(call).map_err(|error| Error::new(format!("invalid call: {error}")))?;
        let opened = || self.0.get().ok_or_else(|| Error::new("no policy is open"));
        match call {
            Message::Open(open) => {
                self.0.set(Opened::new(open)?).map_err(|_| Error::new("a policy is open already"))?;
                opened()?.describe()
            }
            Message::Check(question) => opened()?.check(&question),
            Message::Analyze(Question { request, setting, .. }) => {
                let analysis = analyze(request.borrowed(), &opened()?.context(&setting)?);
                opened()?.offsets.encode(&replies::analysis(&analysis), request.borrowed().text())
            }
            Message::Lint(setting) => {
                encode(&json!({ "findings": opened()?.policies.lint(&opened()?.context(&setting)?) }))
            }
            Message::Test(setting) => opened()?.test(&setting),
            Message::Approvals(stored) => Ok(Approvals::from_json(&stored)?.to_json()),
        }
    }
}

impl Opened {
    fn new(Open { source, env, offsets }: Open) -> Result<Self, Error> {
        let policies = match source {
            calls::Source::Starter => Policies::of(&Source::starter())?,
            calls::Source::Parse { text, file } => Policies::of(&Source::new(file, text))?,
            calls::Source::Find(search) => {
                let start = Context::new(&search.workspace)?.with_workdir(&search.workdir).workdir;
                let variable = |name: &str| env.get(name).cloned();
                let discovery = Discovery::new(&search.workspace, &variable).started_in(start.as_path());
                let mut policies = Policies::find(&search.files, &discovery)?;
                search.host_rules().map_or(Ok(()), |host| policies.add_host(host, &discovery))?;
                policies
            }
        };
        Ok(Self { policies, template: template(&env)?, offsets })
    }

    fn describe(&self) -> Result<String, Error> {
        let files = self
            .policies
            .files()
            .map(|(origin, file)| json!({ "origin": origin, "file": file.to_string_lossy() }));
        let guards: Vec<_> = self.policies.policy().guards().map(Guard::name).collect();
        encode(&json!({ "files": files.collect::<Vec<_>>(), "guards": guards }))
    }

    fn check(&self, Question { request, setting, approvals }: &Question) -> Result<String, Error> {
        let (policy, request, context) = (self.policies.policy(), request.borrowed(), self.context(setting)?);
        let verdict = match approvals {
            Some(stored) => policy.check_with(request, &context, &Approvals::from_json(stored)?),
            None => policy.check(request, &context),
        };
        self.offsets.encode(&Checked { suggestions: Approvals::suggest(&verdict), verdict }, request.text())
    }

    fn test(&self, setting: &Situation) -> Result<String, Error> {
        let (policy, context) = (self.policies.policy().clone().enforcing(), self.context(setting)?);
        let run = |test: &PolicyTest| {
            Tested::new(test, policy.check(test.request(), &test.context(&context)).decision())
        };
        encode(&json!({ "tests": self.policies.tests().iter().map(run).collect::<Vec<_>>() }))
    }

    /// A new one for each call, as links on the way to the workspace may change.
    fn context(&self, setting: &Situation) -> Result<Context, Error> {
        let template = setting.env.as_ref().map_or_else(|| Ok(self.template.clone()), template)?;
        let Context { workspace, workdir, .. } = Context::new(&setting.workspace)?;
        let home = template.home.as_ref().map(|home| crate::fs::Root::new(home.path.clone()));
        let context = Context { workspace, workdir, home, ..template };
        let context = setting.workdir.iter().fold(context, Context::with_workdir);
        Ok(if setting.shell == Some(calls::Shell::Zsh) {
            context.with_dialect(crate::Dialect::Zsh)
        } else {
            context
        })
    }
}

fn template(env: &Variables) -> Result<Context, Error> {
    Ok(Context::new("/")?.with_environment(env))
}

fn encode(reply: &impl Serialize) -> Result<String, Error> {
    serde_json::to_string(reply).map_err(|error| Error::new(error.to_string()))
}
