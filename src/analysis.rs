//! What a request would do, worked out without any rules.

use std::collections::HashSet;
use std::sync::{Arc, OnceLock};

use crate::alias::Roots;
use crate::effects::{Effect, Effects, FileAccess, Invocation, Role, Unresolved};
use crate::fs::Disk;
use crate::shell::{Net, Parsed};
use crate::work::Stakes;
use crate::{Context, Dialect, alias, shell};

/// Something that an agent wants to do.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Request<'a> {
    /// Run this text in the shell.
    Command(&'a str),
    /// Read this file. A relative path starts from the working directory.
    Read(&'a str),
    /// Write, change or remove this file.
    Edit(&'a str),
}

impl<'a> Request<'a> {
    /// The longest command that is followed to its end. A longer one is never allowed.
    pub const MOST_BYTES: usize = crate::limits::TEXT_BYTES;

    /// The command or path, which spans refer to.
    pub fn text(self) -> &'a str {
        match self {
            Self::Command(text) | Self::Read(text) | Self::Edit(text) => text,
        }
    }
}

/// Works out what a request would do, without running it and without any rules.
///
/// ```
/// use shellscope::{Access, Context, Request, analyze};
///
/// let analysis = analyze(Request::Command("cd secret && cat key.txt"), &Context::new("/ws")?);
/// let read = analysis.files().iter().find(|file| file.access() == Access::Read);
/// assert_eq!(read.and_then(|file| file.path()), Some("/ws/secret/key.txt"));
/// # Ok::<(), shellscope::Error>(())
/// ```
pub fn analyze(request: Request<'_>, context: &Context) -> Analysis {
    let (path, role) = match request {
        Request::Command(text) => return of_command(text, context),
        Request::Read(path) => (path, Role::Read),
        Request::Edit(path) => (path, Role::Edit),
    };
    let disk = new_disk(context);
    Analysis::new(shell::open(path, role, context, &disk), disk)
}

fn of_command(text: &str, context: &Context) -> Analysis {
    let first = if context.dialect.is_zsh() { Dialect::Zsh } else { Dialect::Bash };
    let script = Parsed::new(text, first);
    let mut analysis = of_script(&script, context);
    if context.dialect == Dialect::Either && !script.is_portable(context) {
        let in_zsh = of_script(&Parsed::new(text, Dialect::Zsh), context);
        analysis.in_zsh = (!in_zsh.is_like(&analysis)).then(|| in_zsh.into());
    }
    analysis
}

fn of_script(script: &Parsed, context: &Context) -> Analysis {
    let disk = new_disk(context);
    let (effects, net) = script.run(context, &disk, Net::default());
    let with_dead_code = net.map(|net| {
        let disk = new_disk(context);
        Box::new(Analysis::new(script.run(context, &disk, net).0.only_definite(), disk))
    });
    Analysis { with_dead_code, ..Analysis::new(effects, disk) }
}

fn new_disk(context: &Context) -> Disk {
    Disk::new(context.uses_disk.then(|| (context.workspace.clone(), context.home.clone())))
}

/// The paths that a patch in the format of `apply_patch` changes, for a host that has it as a tool.
pub fn patched_paths(patch: &str) -> impl Iterator<Item = &str> {
    crate::programs::patched_paths(patch)
}

/// Everything that a request may do, on any branch. Under [`Dialect::Either`] it is what bash would do, and
/// [`Self::in_zsh`] has the rest.
#[derive(Debug)]
pub struct Analysis {
    pub(crate) effects: Effects,
    pub(crate) disk: Disk,
    /// Worked out when someone asks.
    pub(crate) stakes: OnceLock<Arc<Stakes>>,
    /// The same with the commands that no state reached, if there are any.
    pub(crate) with_dead_code: Option<Box<Analysis>>,
    in_zsh: Option<Box<Analysis>>,
}

impl Analysis {
    fn new(effects: Effects, disk: Disk) -> Self {
        Self { effects, disk, stakes: OnceLock::new(), with_dead_code: None, in_zsh: None }
    }

    /// What zsh would do, if the shell may be either and that differs from what bash would.
    pub fn in_zsh(&self) -> Option<&Self> {
        self.in_zsh.as_deref()
    }

    /// This one, and zsh's if there is one.
    pub(crate) fn readings(&self) -> impl Iterator<Item = &Self> {
        std::iter::once(self).chain(self.in_zsh())
    }

    /// All that is judged besides this one: zsh's reading, and each with its dead code.
    pub(crate) fn others(&self) -> impl Iterator<Item = &Self> {
        self.in_zsh().into_iter().chain(self.readings().filter_map(|it| it.with_dead_code.as_deref()))
    }

    /// Whether every rule would say the same of both.
    fn is_like(&self, other: &Self) -> bool {
        let calls = |it: &'_ Self| {
            Vec::from_iter(it.invocations().iter().map(|it| (it.words.clone(), it.synonyms.clone())))
        };
        let uses = |it: &'_ Self| {
            Vec::from_iter(it.files().iter().map(|it| (it.spelled.clone(), it.role, it.is_recursive())))
        };
        let (ours, theirs) = (&self.effects, &other.effects);
        (&ours.list, &ours.unresolved, &ours.unreached)
            == (&theirs.list, &theirs.unresolved, &theirs.unreached)
            && calls(self) == calls(other)
            && uses(self) == uses(other)
            && match (&self.with_dead_code, &other.with_dead_code) {
                (Some(ours), Some(theirs)) => ours.is_like(theirs),
                (ours, theirs) => ours.is_none() && theirs.is_none(),
            }
    }

    /// All that the request may do, in the order met. A program that nothing vouches for has an effect of the
    /// kind `opaque`. The list is whole only if nothing is [unresolved](Self::unresolved).
    pub fn effects(&self) -> &[Effect] {
        &self.effects.list
    }

    /// Each command that may run, once for each directory and list of words that it may have.
    pub fn invocations(&self) -> &[Invocation] {
        &self.effects.invocations
    }

    /// Each path that the request names, with what it does to it.
    pub fn files(&self) -> &[FileAccess] {
        &self.effects.files
    }

    /// The places where anything at all may run. A word or path that is merely not known in full
    /// shows as `None` in its invocation or file.
    pub fn unresolved(&self) -> &[Unresolved] {
        &self.effects.unresolved
    }

    /// The other spellings of one of this analysis's invocations, which deny and ask rules also match.
    pub fn aliases(
        &self,
        invocation: &Invocation,
        context: &Context,
    ) -> impl Iterator<Item = String> + use<> {
        let spellers =
            alias::Wording::new(invocation, self, Roots::new(context, &self.disk)).spellers(|_| true);
        let mut seen = HashSet::from([invocation.text().into_owned()]);
        let texts =
            spellers.iter().flat_map(alias::Speller::aliases).map(|alias| alias.text.display().into_owned());
        texts.filter(|text| seen.insert(text.clone())).collect::<Vec<_>>().into_iter()
    }
}

impl Effects {
    /// As if they came from a script on disk, where only definite findings count.
    fn only_definite(mut self) -> Self {
        self.unresolved.clear();
        self.list.iter_mut().for_each(|effect| effect.from_disk = true);
        self.invocations.iter_mut().for_each(|invocation| invocation.from_disk = true);
        self.files.iter_mut().for_each(|file| file.from_disk = true);
        self
    }
}
